//! Toolkits leave many actions out, such as selecting a tab or setting a web page's field. A user's input does them all.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use diorama_compositor::{Button, Press, Window};
use tokio::time::{Instant, sleep};

use crate::Result;
use crate::aim::Survey;
use crate::call::Call;
use crate::controls::{Action, Answer, Deed, Node, Role, State, TREE_PACE};
use crate::display::{Hand, PRESS};
use crate::operations::input::parse_combo;

/// How long a drop-down list may take to open.
const LIST_PATIENCE: Duration = Duration::from_secs(5);
/// Anything longer belongs to `type`, which says how much arrived.
const MAX_TYPED_BYTES: usize = 1000;

pub(super) async fn perform(
    call: &Call,
    hand: &mut Hand<'_>,
    node: &Node,
    window: &Window,
    deed: &Deed,
) -> Result<Answer> {
    match deed {
        Deed::Invoke(Action::Collapse) if node.role == Role::Combobox => tap(hand, "Escape").await?,
        // A click would only select the row.
        Deed::Invoke(Action::Expand | Action::Collapse) if node.role == Role::Item => return Ok(Answer::Refused),
        Deed::Invoke(_) => click(hand, node).await?,
        Deed::Set(text) if node.is(State::Editable) && node.role != Role::Spinbox => {
            return retype(hand, node, text).await;
        }
        Deed::Set(choice) if node.role == Role::Combobox => return choose(call, hand, node, window, choice).await,
        Deed::Set(_) => return Ok(Answer::Refused),
    }
    Ok(Answer::Done)
}

async fn click(hand: &mut Hand<'_>, node: &Node) -> Result<()> {
    hand.move_to(node.rect.center()).await?;
    hand.button(Button::Left, Press::Down).await?;
    sleep(PRESS).await;
    hand.button(Button::Left, Press::Up).await.map(drop)
}

async fn tap(hand: &mut Hand<'_>, combo: &str) -> Result<()> {
    let keys = parse_combo(combo)?.keys;
    hand.press(&keys).await?;
    hand.unpress(&keys).await
}

async fn retype(hand: &mut Hand<'_>, field: &Node, text: &str) -> Result<Answer> {
    // Enter could send a form, and Tab would leave the field.
    if text.contains(char::is_control) || text.len() > MAX_TYPED_BYTES {
        return Ok(Answer::Refused);
    }
    click(hand, field).await?;
    tap(hand, "ctrl+a").await?;
    if text.is_empty() {
        tap(hand, "Delete").await?;
    }
    hand.display.ask(hand.display.compositor.type_text(text, hand.scope.clone(), &AtomicUsize::new(0))).await?;
    Ok(Answer::Done)
}

/// Opens the list and clicks the choice, or closes the list again.
async fn choose(call: &Call, hand: &mut Hand<'_>, combo: &Node, window: &Window, choice: &str) -> Result<Answer> {
    let display = hand.display;
    let deadline = Instant::now() + LIST_PATIENCE;
    let mut watch = display.watch(deadline);
    if !combo.is(State::Expanded) {
        click(hand, combo).await?;
    }
    // The list may slide into place, so two looks must agree.
    let mut earlier = Vec::new();
    loop {
        let scene = display.scene().await?;
        let mut items = Survey::take(call, &scene, Some(window)).await?.nodes;
        items.retain(|item| item.role.is_choice() && item.is_in_popup(&scene));
        let places: Vec<_> = items.iter().map(|item| item.rect).collect();
        if !places.is_empty() && places == earlier || Instant::now() >= deadline {
            match items.iter().find(|item| item.name.eq_ignore_ascii_case(choice) && !item.is_disabled()) {
                Some(item) => return click(hand, item).await.map(|()| Answer::Done),
                // With no list open, the key would close the dialog.
                None if items.is_empty() => return Ok(Answer::Refused),
                None => return tap(hand, "Escape").await.map(|()| Answer::Refused),
            }
        }
        watch.changed_before(Instant::now() + if places.is_empty() { TREE_PACE } else { PRESS }).await?;
        earlier = places;
    }
}

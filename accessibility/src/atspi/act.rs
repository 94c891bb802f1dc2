//! Invoking a control's action, or setting its value.

use std::time::Duration;

use atspi::Role as Native;
use diorama_toolkit::Quirks;
use futures::future::join_all;

use super::session::{ACCESSIBLE, ACTION, COMPONENT, Object, SELECTION, Session};
use super::{frames, scroll};
use crate::{Action, Interaction, Node, Role, State, WindowContext};

pub(super) const TIMEOUT: Duration = Duration::from_secs(5);
const EDITABLE_TEXT: &str = "org.a11y.atspi.EditableText";
const MAX_ACTIONS: i32 = 32;
const MAX_CHOICES: usize = 2000;
/// The wheel gets through a list of this length in a few seconds.
const MAX_SCROLLED_CHOICES: usize = 40;

/// `Some(true)` if the app accepted it.
pub(super) async fn perform(
    session: &Session,
    context: WindowContext<'_>,
    object: &Object,
    node: &Node,
    interaction: &Interaction,
) -> Option<bool> {
    let quirks = || frames::quirks(session, context.window, &object.app);
    match (interaction, node.role) {
        (Interaction::ScrollIntoView, _) => scroll::into_view(session, object, node, quirks().await).await,
        (Interaction::Focus, _) => session.call(object, COMPONENT, "GrabFocus", ()).await,
        (Interaction::Set(_), Role::Spinbox) if quirks().await.mishandles_values => Some(false),
        (Interaction::Invoke(action), _) => invoke(session, object, native_names(*action)).await,
        (Interaction::Set(number), Role::Slider | Role::Spinbox) if !node.is_date_editor => {
            let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite())?;
            let before = session.number(object, "CurrentValue").await;
            session.set_number(object, number).await?;
            let may_ignore = quirks().await.ignores_numbers_in_pages;
            Some(!(may_ignore && node.role == Role::Spinbox && has_ignored(session, object, before, number).await))
        }
        (Interaction::Set(choice), Role::Combobox) => choose(session, object, choice, quirks().await).await,
        (Interaction::Set(text), _) => {
            session.require(object, EDITABLE_TEXT).await?;
            // Many apps take a field's text only as the focus leaves it.
            if !node.is(State::Focused) {
                session.call::<bool>(object, COMPONENT, "GrabFocus", ()).await;
            }
            session.call(object, EDITABLE_TEXT, "SetTextContents", (text,)).await
        }
    }
}

/// Whether a box still has its earlier number, although neither its limits nor rounding explain that.
async fn has_ignored(session: &Session, object: &Object, before: Option<f64>, wanted: f64) -> bool {
    let number = |name| session.number(object, name);
    let (now, low, high) = tokio::join!(number("CurrentValue"), number("MinimumValue"), number("MaximumValue"));
    let is_allowed = low.zip(high).is_none_or(|(low, high)| low >= high || (low..=high).contains(&wanted));
    is_allowed && now == before && now.is_some_and(|now| (now - wanted).abs() >= 1.0)
}

/// What GTK, Qt, Swing and Chromium call an action, the best first.
fn native_names(action: Action) -> &'static [&'static str] {
    match action {
        Action::Click => &["click", "toggle", "press", "check", "uncheck", "jump", "showmenu"],
        Action::Select => &["select"],
        Action::Toggle => &["toggle", "check", "uncheck"],
        Action::Expand | Action::Collapse => &["expand or contract", "toggleexpand", "showmenu", "open", "press"],
    }
}

async fn invoke(session: &Session, object: &Object, wanted: &[&str]) -> Option<bool> {
    let count: i32 = session.property(object, ACTION, "NActions").await?;
    let names = (0..count.min(MAX_ACTIONS)).map(|index| session.call::<String>(object, ACTION, "GetName", (index,)));
    let names: Vec<_> = join_all(names).await.into_iter().map(Option::unwrap_or_default).collect();
    let index = wanted.iter().find_map(|wanted| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))?;
    session.call(object, ACTION, "DoAction", (i32::try_from(index).ok()?,)).await
}

async fn choose(session: &Session, combo: &Object, choice: &str, quirks: Quirks) -> Option<bool> {
    session.require(combo, SELECTION).await?;
    let names = choices(session, combo).await?;
    if quirks.mishandles_values && names.len() <= MAX_SCROLLED_CHOICES {
        return Some(false);
    }
    let index = Node::choice_among(&names.iter().map(String::as_str).collect::<Vec<_>>(), choice)?;
    session.call(combo, SELECTION, "SelectChild", (i32::try_from(index).ok()?,)).await
}

/// A combo box has its choices in a list or a menu, which is its child even while it is closed.
pub(super) async fn choices(session: &Session, combo: &Object) -> Option<Vec<String>> {
    let list = session.object(combo, ACCESSIBLE, "GetChildAtIndex", (0,)).await?;
    let mut items = session.children(&list).await;
    // Swing's menu holds them in a scroll pane.
    for wrapper in [Native::ScrollPane, Native::Viewport, Native::List] {
        match items.first() {
            Some(first) if session.role(first).await == Some(wrapper as u32) => items = session.children(first).await,
            _ => break,
        }
    }
    Some(join_all(items.iter().take(MAX_CHOICES).map(|item| session.name(item))).await)
}

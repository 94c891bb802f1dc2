//! `click`.

use std::time::Duration;

use diorama_accessibility::Control;
use diorama_compositor::{Press, Window, WindowId};
use diorama_display::{InputGuard, Intent, Locator, MenuLevel, PRESS, Place, Push, Reached, Selector, Target, pause};
use diorama_error::{Code, Result};
use diorama_vision::Match;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Acted, At, Doubt, MAX_HOLD_MS, Modifiers, MouseButton, button_suffix, hold_time, menu_path, receiver};
use crate::arguments::at_most_one;
use crate::call::{Call, Operation, Plan};
use crate::operations::targets::PlaceArguments;
use crate::properties::{Capability, Effect, Group, Properties};

/// The shortest press that still lasts until the app has taken it.
const TAP: Duration = Duration::from_millis(1);

/// Click a label (`text`, the best way: it waits for the label and never takes a near miss), a control, a field by its `label`,
/// a `menu` item, an `image`, or `x`, `y`. It scrolls to a control, and confirms the target as the press lands.
/// Answers once the screen has settled, with what `changed` (null if nothing did) and the windows that opened or closed.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Click {
    #[serde(flatten)]
    place: PlaceArguments,
    /// A path, such as "File > Export > As WAV".
    #[serde(default)]
    #[schemars(length(max = 20))]
    menu: Vec<String>,
    #[serde(default)]
    button: MouseButton,
    /// 2 is a double click.
    #[schemars(range(min = 1, max = 100))]
    count: Option<u32>,
    /// Keys to hold meanwhile, such as ctrl or shift.
    #[serde(default)]
    modifiers: Modifiers,
    /// How long the button stays down; 50 by default so that games see it, less on a control.
    #[schemars(range(max = MAX_HOLD_MS))]
    hold_ms: Option<u64>,
    /// down and up are the halves of a click.
    #[serde(default)]
    action: Action,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    Click,
    Down,
    Up,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Clicked {
    #[serde(flatten)]
    at: At,
    /// Null on the background.
    window: Option<Window>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    found: Option<Match>,
    /// The control, where one was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<Control>,
    #[serde(flatten)]
    doubt: Doubt,
}

impl Operation for Click {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::Click),
        everyday: &[
            "text",
            "ref",
            "role",
            "name",
            "label",
            "within",
            "row",
            "right_of",
            "below",
            "partial",
            "nth",
            "x",
            "y",
            "window",
            "menu",
            "button",
            "count",
            "modifiers",
            "timeout_ms",
            "screenshot",
        ],
        ..Properties::new("click", Group::Input, Effect::Operates, Some("text"))
    };

    type Reply = Acted<Clicked>;

    fn check(&self) -> Result<()> {
        if self.menu.is_empty() {
            return self.place.check().map(drop);
        }
        let has_place = self.place.locator.check()? || self.place.position.point()?.is_some();
        at_most_one(&[("`menu`", true), ("another place", has_place)])?;
        let is_plain = matches!(self.action, Action::Click) && self.count.unwrap_or(1) == 1;
        if !(is_plain && self.button == MouseButton::Left && self.modifiers.0.is_empty()) {
            return Err(Code::InvalidArgument.because("`menu` takes no `button`, `count`, `modifiers` or `action`."));
        }
        Selector::text(&menu_path(&self.menu)).map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let path = menu_path(&self.menu);
        let place = match path.first() {
            Some(title) => {
                let selector = Selector::text(std::slice::from_ref(title))?;
                let locator = Locator::new(selector, self.place.position.window.clone());
                self.place.locator.narrowed(locator).in_menu(MenuLevel::Bar).to(Intent::Press)
            }
            None => self.place.place(call, Intent::Press).await?,
        };
        let target = place.resolve(call.view()?).await?;
        let verb = match (self.action, self.count.unwrap_or(1)) {
            _ if path.len() > 1 => format!("choose {:?} from the menu", path[1..].join(" > ")),
            (Action::Down, _) => "press the button".to_owned(),
            (Action::Up, _) => "release the button".to_owned(),
            (Action::Click, 1) => "click".to_owned(),
            (Action::Click, count) => format!("click {count} times"),
        };
        let description = format!("{verb} {target}{}", button_suffix(self.button, &self.modifiers));
        let mut mark = self.place.locator.mark(call, &target).await?;
        // A caller who wants no settling wants no delay either.
        let may_look = matches!(self.action, Action::Click) && call.shared.settle_ms != Some(0) && !call.is_dry_run();
        if let (Some(point), None, true) = (target.point, &target.element, may_look)
            && let Some(locator) = call.view()?.name_point(point).await
        {
            mark.replace(&["x", "y", "relative"], json!(locator));
        }
        Ok(Plan::new(description, self.click(call, place, target)).marked(mark))
    }
}

impl Click {
    async fn click(self, call: &Call, place: Place, target: Target) -> Result<Acted<Clicked>> {
        let is_menu_path = menu_path(&self.menu).len() > 1;
        let (mut input, mut reached) = self.send(call, &place, target).await?;
        let at = input.display.compositor.last_scene().pointer.into();
        let (settling, view) = (input.finish().await?, call.view()?);
        let (unconfirmed, Reached { target, receiver: got_it, .. }) = (reached.doubt(view).await?, reached);

        let (window, mut found, mut node, mut note) = (receiver(&input, got_it, target.window), None, None, None);
        if let Some(element) = target.element {
            if settling.is_some_and(|it| it.answered.is_none()) && matches!(self.action, Action::Click) {
                element.check_not_ignored(view).await?;
            }
            element.record_click(view);
            // A button that the pointer has left changes too, which says nothing of the one that was clicked.
            let looks_disabled =
                element.found.faint && element.control.is_none() && element.looks_the_same(view).await?;
            note = match (settling.map(|settling| settling.changed), looks_disabled) {
                _ if settling.is_some_and(|it| it.answered.is_some()) => {
                    Some("The app has not answered yet. Wait for the effect, and do not click again.")
                }
                // Its menus have opened and closed. Tk closes them at a disabled item too.
                (Some(None), _) if is_menu_path && !element.found.faint => None,
                (Some(None), _) if element.control.is_some() => {
                    Some("Nothing changed yet, though the control is enabled.")
                }
                (Some(_), true) => Some("The label looks greyed out and did not react: it is probably disabled."),
                (Some(None), false) => {
                    Some("Nothing changed: the control may be disabled, or its effect may come later.")
                }
                _ => None,
            };
            match element.control.filter(|_| self.place.locator.control.is_given()) {
                Some(control)
                    if control.role.is_changed_by_click() && settling.is_some_and(|it| it.answered.is_none()) =>
                {
                    node = Some(view.describe(view.reread(control).await?));
                }
                Some(control) => node = Some(view.describe(control)),
                None => found = Some(element.found),
            }
        }
        let notes: Vec<_> = note.into_iter().chain(self.ignored_arguments()).collect();
        let doubt = Doubt::new(unconfirmed, (!notes.is_empty()).then(|| notes.join(" ")));
        Ok(Acted { reply: Clicked { at, window, found, node, doubt }, settling })
    }

    /// A sentence for each argument that was given, and that this kind of click does not use.
    fn ignored_arguments(&self) -> impl Iterator<Item = &'static str> {
        let (is_half, has_hold) = (!matches!(self.action, Action::Click), self.hold_ms.is_some());
        [
            (is_half && self.count.unwrap_or(1) > 1, "`count` has no effect with `action` down or up."),
            (is_half && has_hold, "`hold_ms` has no effect with `action` down or up."),
            (!self.menu.is_empty() && has_hold, "`hold_ms` has no effect with `menu`."),
        ]
        .into_iter()
        .filter_map(|(is_ignored, sentence)| is_ignored.then_some(sentence))
    }

    async fn send<'a>(&self, call: &'a Call, place: &Place, target: Target) -> Result<(InputGuard<'a>, Reached)> {
        let push = Push { button: self.button.into(), keys: self.modifiers.0.clone() };
        let is_instant = matches!((self.action, self.hold_ms, self.count), (Action::Click, Some(0), None | Some(1)));
        if let (Some(point), None, true) = (target.point, &target.element, is_instant && push.keys.is_empty()) {
            let (input, mut reached) = call.reach(place, target, None).await?;
            reached.receiver = input.click_at(point, push.button).await?;
            return Ok((input, reached));
        }
        if matches!(self.action, Action::Click) && self.count > Some(1) {
            call.display()?.await_new_click_series().await;
        }
        let is_pressed_at_once = self.menu.is_empty() && !matches!(self.action, Action::Up);
        let (input, mut reached) = call.reach(place, target, Some(&push).filter(|_| is_pressed_at_once)).await?;
        match (place, self.action) {
            (Place::Locator(title, _), _) if !self.menu.is_empty() => {
                reached = input.choose_from_menu(title, reached.target, &menu_path(&self.menu)[1..]).await?;
            }
            (_, Action::Down) => {}
            (_, Action::Up) => {
                input.move_onto(&reached.target).await?;
                input.press(&push.keys).await?;
                reached.receiver = input.button(push.button, Press::Up).await?;
            }
            (_, Action::Click) => {
                reached.receiver =
                    reached.receiver.or(self.complete(&input, self.hold(&input, &reached.target)).await?);
            }
        }
        input.release(&push.keys).await?;
        if matches!(self.action, Action::Click) {
            input.keep_submenu_open(&reached.target).await?;
            if self.count.unwrap_or(1) == 1 && self.button == MouseButton::Left {
                input.await_cell_editor(&reached.target).await?;
            }
        }
        Ok((input, reached))
    }

    /// An app that has an accessibility tree is driven by events, and so cannot miss a short press. But in a menu or a
    /// popup the button must stay down for a moment, or GTK 3 opens no submenu.
    fn hold(&self, input: &InputGuard<'_>, target: &Target) -> Duration {
        match target.element.as_ref().and_then(|element| element.control.as_ref()) {
            Some(control) if self.hold_ms.is_none() && !control.is_in_popup(&input.display.compositor.last_scene()) => {
                TAP
            }
            _ => hold_time(self.hold_ms),
        }
    }

    /// Releases the button, and sends the further clicks. Returns the first window that got one of those.
    async fn complete(&self, input: &InputGuard<'_>, hold: Duration) -> Result<Option<WindowId>> {
        let (button, count) = (self.button.into(), self.count.unwrap_or(1));
        let mut reached = None;
        for round in 0..count {
            if round > 0 {
                pause(hold.min(PRESS)).await;
                reached = reached.or(input.button(button, Press::Down).await?);
            }
            // Waiting for a slow app would turn a double click into two.
            if count == 1 {
                input.hold(hold).await?
            } else {
                pause(hold).await
            }
            input.button(button, Press::Up).await?;
        }
        Ok(reached)
    }
}

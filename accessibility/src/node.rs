//! One control of a window.

use std::fmt;

use diorama_compositor::{Scene, WindowId};
use diorama_error::shorten;
use diorama_geometry::Rect;

use crate::handle::Handle;
use crate::vocabulary::{Action, Role, State};

pub const MAX_TEXT_CHARACTERS: usize = 4096;
const MAX_NAME_IN_MESSAGE: usize = 80;

#[derive(Clone, Debug)]
pub struct Node {
    pub window: WindowId,
    pub handle: Handle,
    /// 0 for the window itself.
    pub depth: usize,
    pub role: Role,
    pub name: String,
    /// The name of a menu item without its shortcut, if the app has put that into `name`.
    pub name_before_shortcut: Option<String>,
    /// It has no name of its own, so its description stands in.
    pub is_named_by_description: bool,
    /// Its toolkit calls it a button, though it may have the role of a check box: a switch, or a box that is only drawn.
    pub is_also_button: bool,
    /// A button that is known to stay pressed, which makes it checked.
    pub is_toggle: bool,
    /// A spin box whose value is a date or a time, as it is shown.
    pub is_date_editor: bool,
    /// A text field that says that it takes several lines.
    pub is_multi_line: bool,
    /// A check box that is the frame around other controls, as a group box of Qt that can be ticked.
    pub is_group: bool,
    pub value: Option<String>,
    /// The accessible id, Qt's object name or the Win32 control id.
    pub control_id: Option<String>,
    pub description: Option<String>,
    /// The text of the label that the app relates to it.
    pub label: Option<String>,
    /// The hint that a text field with no name shows while it is empty.
    pub placeholder: Option<String>,
    pub states: Vec<State>,
    /// States that it may or may not have, since the app does not expose them.
    pub unknown_states: Vec<State>,
    /// A window or a dialog that keeps input from the app's other windows, or from the rest of its own.
    pub is_modal: bool,
    /// The part of it that shows, in screenshot pixels. For a control that is scrolled away, where all of it would be.
    pub rect: Rect,
    /// For a control of which nothing shows, the visible rect of the pane that has scrolled it away.
    pub scrolled_out_of: Option<Rect>,
    /// Only a part of it shows, since its pane cuts off the rest.
    pub is_cut_off: bool,
    pub actions: Vec<Action>,
}

impl Node {
    pub fn new(window: WindowId, handle: Handle, depth: usize, role: Role, rect: Rect) -> Self {
        let (name, value, control_id, description, label, states, unknown_states, actions) = Default::default();
        Self {
            window,
            handle,
            depth,
            role,
            name,
            name_before_shortcut: None,
            is_named_by_description: false,
            is_also_button: false,
            is_toggle: false,
            is_date_editor: false,
            is_multi_line: false,
            is_group: false,
            value,
            control_id,
            description,
            label,
            placeholder: None,
            states,
            unknown_states,
            is_modal: false,
            rect,
            scrolled_out_of: None,
            is_cut_off: false,
            actions,
        }
    }

    /// `None` if the app does not expose that state.
    pub fn has(&self, state: State) -> Option<bool> {
        (!self.unknown_states.contains(&state)).then(|| self.is(state))
    }

    pub fn is(&self, state: State) -> bool {
        self.states.contains(&state)
    }

    /// Whether it has a name that may be written on it.
    pub fn has_own_text(&self) -> bool {
        !(self.name.is_empty() || self.is_named_by_description)
    }

    /// Whether a caller who names this role may mean it.
    pub fn has_role(&self, role: Role) -> bool {
        role.includes(self.role) || role == Role::Button && self.is_also_button
    }

    pub fn is_disabled(&self) -> bool {
        self.is(State::Disabled)
    }

    /// Whether an open menu or list is drawn where its centre is.
    pub fn is_in_popup(&self, scene: &Scene) -> bool {
        scene.popups().any(|layer| layer.rect.contains(self.rect.center()))
    }

    /// For a list: its rows and cells that have a text, among the controls of a tree.
    pub fn rows_among<'a>(&'a self, tree: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        let inside = tree.iter().skip_while(|it| it.handle != self.handle).skip(1);
        inside.take_while(|it| it.depth > self.depth).filter(|it| it.role == Role::Item && !it.name.is_empty())
    }

    /// For a list: what is selected besides `row`. The cells of a row that is selected whole count as that row.
    pub fn selected_besides<'a>(&'a self, row: &Self, tree: &'a [Self]) -> Option<&'a Self> {
        let is_whole = self.rows_among(tree).all(|it| it.rect.y != row.rect.y || it.is(State::Selected));
        let is_other = |it: &Self| it.handle != row.handle && !(is_whole && it.rect.y == row.rect.y);
        self.rows_among(tree).find(|it| it.is(State::Selected) && is_other(it))
    }

    /// Whether a choice's name is the wanted text with a remark in brackets, as "Text (*.txt)" is for "Text".
    pub fn adds_remark(name: &str, wanted: &str) -> bool {
        // The remark may have brackets of its own, as in "Plot (f(x))".
        let parts = name.strip_suffix(')').and_then(|name| name.rsplit_once(" ("));
        parts.is_some_and(|(name, _)| name.to_lowercase() == wanted.to_lowercase())
    }

    /// Which of a list's choices is meant: that of this name, in its letter case if several have it, or else the only one
    /// that adds a remark to it.
    pub fn choice_among(names: &[&str], wanted: &str) -> Option<usize> {
        let indices = || 0..names.len();
        let whole = indices().filter(|&index| names[index].to_lowercase() == wanted.to_lowercase());
        let mut remarked = indices().filter(|&index| Self::adds_remark(names[index], wanted));
        let only = remarked.next().filter(|_| remarked.next().is_none());
        whole.min_by_key(|&index| names[index] != wanted).or(only)
    }

    /// Whether it is a field with an open list of completions: a popup of the same width just below or above it.
    pub fn has_completions(&self, popups: &[Rect]) -> bool {
        let own = self.rect;
        let is_attached = |list: Rect| {
            list.x.abs_diff(own.x).max(list.right().abs_diff(own.right())) <= own.height / 2
                && list.y.abs_diff(own.bottom()).min(list.bottom().abs_diff(own.y)) <= own.height
        };
        self.is(State::Editable) && popups.iter().copied().any(is_attached)
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.role, shorten(&self.name, MAX_NAME_IN_MESSAGE))
    }
}

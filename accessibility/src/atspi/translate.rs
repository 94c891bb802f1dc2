//! AT-SPI's roles and states in our vocabulary.

use atspi::{Role as Native, State as NativeState, StateSet};
use diorama_toolkit::Quirks;

use crate::{Action, Node, Role, State};

/// The first role that is newer than the atspi crate's list.
const SWITCH: u32 = 130;

pub(super) fn native_role(number: u32) -> Native {
    Native::try_from(number).unwrap_or(if number == SWITCH { Native::CheckBox } else { Native::Unknown })
}

/// `None` for a control that is left out, along with its descendants.
pub(super) fn role(native: Native, parent: Native, states: StateSet, quirks: Quirks) -> Option<Role> {
    use Native::*;
    Some(match native {
        ScrollBar | Separator | ToolTip | RedundantObject => return None,
        Button | ToggleButton | PushButtonMenu | ColumnHeader | TableColumnHeader => Role::Button,
        CheckBox => Role::Checkbox,
        RadioButton => Role::Radio,
        Text | Entry | Editbar | Terminal => Role::Textbox,
        PasswordText => Role::Password,
        ComboBox => Role::Combobox,
        SpinButton => Role::Spinbox,
        Slider | Dial => Role::Slider,
        ProgressBar | LevelBar => Role::Progress,
        Label if quirks.has_labels_for_rows && matches!(parent, List | Table | Tree | Label) => Role::Item,
        Label | Static | Heading | Caption | AcceleratorLabel => Role::Label,
        Link => Role::Link,
        Image | Icon => Role::Image,
        List | ListBox | Table => Role::List,
        Tree | TreeTable => Role::Tree,
        ListItem | TreeItem | TableCell | RowHeader | TableRowHeader => Role::Item,
        PageTabList => Role::Tabs,
        PageTab => Role::Tab,
        Menu => Role::Menu,
        MenuItem if parent == MenuBar => Role::Menu,
        MenuItem | CheckMenuItem | RadioMenuItem => Role::MenuItem,
        ToolBar => Role::Toolbar,
        DocumentWeb | DocumentFrame | DocumentText | DocumentSpreadsheet | DocumentPresentation => Role::Document,
        Section | Paragraph if states.contains(NativeState::Editable | NativeState::Focusable) => Role::Textbox,
        Section | Paragraph => Role::Label,
        _ => Role::Group,
    })
}

pub(super) fn is_disabled(states: StateSet) -> bool {
    !states.intersects(NativeState::Sensitive | NativeState::Enabled)
}

/// Adds what follows from the control's native states.
pub(super) fn with_states(node: Node, native: Native, states: StateSet, quirks: Quirks) -> Node {
    let (role, has) = (node.role, |state: NativeState| states.contains(state));
    // A progress bar is indeterminate too, and Swing calls an open menu checked.
    let takes_ticks = matches!(role, Role::Button | Role::Checkbox | Role::Radio | Role::MenuItem | Role::Item);
    let is_mixed = takes_ticks && has(NativeState::Indeterminate);
    let is_toggle = native == Native::ToggleButton || role == Role::Button && quirks.has_plain_toggle_buttons;
    let is_on = has(NativeState::Checked) && role != Role::Menu || is_toggle && has(NativeState::Pressed);
    let may_be_mixed =
        quirks.omits_mixed_in_rows && role == Role::Item && has(NativeState::Expandable) && !is_on && !is_mixed;
    let is_current_tab = quirks.calls_current_tab_focused && role == Role::Tab && has(NativeState::Focused);
    let is_stale = |of: Role, unless| quirks.inherits_states_of_strips && role == of && !has(unless);
    let is_focused = has(NativeState::Focused) && !is_stale(Role::Tab, NativeState::Selected);
    // The current tab of a strip of toggles is only checked.
    let is_selected =
        has(NativeState::Selected) && !is_stale(Role::Menu, NativeState::Checked) || role == Role::Tab && is_on;
    let all = [
        (State::Disabled, Some(is_disabled(states))),
        (State::Checked, (!may_be_mixed).then_some(is_on && !is_mixed)),
        (State::Mixed, (!may_be_mixed).then_some(is_mixed)),
        (State::Focused, (!is_current_tab).then_some(is_focused)),
        (State::Selected, Some(is_selected || is_current_tab)),
        (State::Expanded, Some(has(NativeState::Expanded))),
        (State::Editable, Some(has(NativeState::Editable) && !has(NativeState::ReadOnly))),
    ];
    let those = |wanted| all.iter().filter(|(_, holds)| *holds == wanted).map(|&(state, _)| state).collect();
    Node {
        states: those(Some(true)),
        unknown_states: those(None),
        is_toggle: role == Role::Button && (native == Native::ToggleButton || has(NativeState::Checkable) || is_on),
        is_multi_line: role == Role::Textbox && has(NativeState::MultiLine),
        is_modal: has(NativeState::Modal) && role == Role::Group,
        actions: actions(role, states, quirks),
        ..node
    }
}

/// Derived from role and state, since action names vary by toolkit and some are translated.
fn actions(role: Role, states: StateSet, quirks: Quirks) -> Vec<Action> {
    let is_open = states.contains(NativeState::Expanded);
    let opens = role == Role::Combobox || role == Role::Item && states.contains(NativeState::Expandable);
    let has_box =
        states.contains(NativeState::Checkable) || quirks.lacks_row_actions && states.contains(NativeState::Checked);
    let all = [
        (Action::Click, role.is_pressable() && role != Role::Tab),
        (Action::Select, role == Role::Tab || role == Role::Item && states.contains(NativeState::Selectable)),
        (Action::Toggle, role == Role::Item && has_box),
        (Action::Expand, opens && !is_open),
        (Action::Collapse, opens && is_open),
    ];
    all.into_iter().filter_map(|(action, applies)| applies.then_some(action)).collect()
}

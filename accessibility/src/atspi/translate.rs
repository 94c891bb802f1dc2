//! AT-SPI's roles and states in our vocabulary.

use atspi::{Role as Native, State as NativeState, StateSet};

use crate::{Action, Role, State};

/// The first role that is newer than the atspi crate's list.
const SWITCH: u32 = 130;

pub(super) fn native_role(number: u32) -> Native {
    Native::try_from(number).unwrap_or(if number == SWITCH { Native::CheckBox } else { Native::Unknown })
}

/// `None` for a control that is left out, along with its descendants.
pub(super) fn role(native: Native, parent: Native, states: StateSet) -> Option<Role> {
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

pub(super) fn states(native: Native, states: StateSet) -> Vec<State> {
    let is_toggled_on = native == Native::ToggleButton && states.contains(NativeState::Pressed);
    let all = [
        (State::Disabled, is_disabled(states)),
        (State::Checked, states.contains(NativeState::Checked) || is_toggled_on),
        (State::Focused, states.contains(NativeState::Focused)),
        (State::Selected, states.contains(NativeState::Selected)),
        (State::Expanded, states.contains(NativeState::Expanded)),
        (State::Editable, states.contains(NativeState::Editable) && !states.contains(NativeState::ReadOnly)),
    ];
    all.into_iter().filter_map(|(state, holds)| holds.then_some(state)).collect()
}

/// Derived from role and state, since action names vary by toolkit and some are translated.
pub(super) fn actions(role: Role, states: StateSet) -> Vec<Action> {
    let is_open = states.contains(NativeState::Expanded);
    let opens = role == Role::Combobox || role == Role::Item && states.contains(NativeState::Expandable);
    let all = [
        (Action::Click, role.is_pressable() && role != Role::Tab),
        (Action::Select, role == Role::Tab || role == Role::Item && states.contains(NativeState::Selectable)),
        (Action::Toggle, role == Role::Item && states.contains(NativeState::Checkable)),
        (Action::Expand, opens && !is_open),
        (Action::Collapse, opens && is_open),
    ];
    all.into_iter().filter_map(|(action, applies)| applies.then_some(action)).collect()
}

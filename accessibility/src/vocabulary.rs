//! The roles, states and actions that every toolkit's controls are described in.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// The aliases are what AT-SPI, Win32 and ARIA call the same things.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[serde(alias = "push_button", alias = "toggle_button")]
    Button,
    #[serde(alias = "check_box", alias = "switch")]
    Checkbox,
    #[serde(alias = "radio_button")]
    Radio,
    #[serde(alias = "text_box", alias = "entry", alias = "edit", alias = "text_field")]
    Textbox,
    #[serde(alias = "password_text")]
    Password,
    #[serde(alias = "combo_box")]
    Combobox,
    #[serde(alias = "spin_button")]
    Spinbox,
    Slider,
    #[serde(alias = "progress_bar", alias = "progressbar")]
    Progress,
    #[serde(alias = "static", alias = "heading")]
    Label,
    Link,
    Image,
    #[serde(alias = "table", alias = "list_box", alias = "listbox")]
    List,
    Tree,
    #[serde(alias = "list_item", alias = "tree_item", alias = "cell", alias = "option")]
    Item,
    #[serde(alias = "tab_list", alias = "tablist")]
    Tabs,
    #[serde(alias = "page_tab")]
    Tab,
    Menu,
    #[serde(alias = "menuitem")]
    MenuItem,
    #[serde(alias = "tool_bar")]
    Toolbar,
    Document,
    #[serde(alias = "panel")]
    Group,
    #[serde(alias = "dialog", alias = "frame")]
    Window,
}

impl Role {
    /// Whether turning the wheel over it changes its value.
    pub fn takes_wheel(self) -> bool {
        matches!(self, Self::Combobox | Self::Spinbox | Self::Slider | Self::Tab)
    }

    /// Whether a caller who asks for this role means controls of the `other` too.
    pub fn includes(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::Textbox, Self::Password) | (Self::MenuItem, Self::Menu))
    }

    /// Whether a control of this role is there to be pressed.
    pub fn is_pressable(self) -> bool {
        matches!(
            self,
            Self::Button | Self::Checkbox | Self::Radio | Self::Link | Self::Tab | Self::Menu | Self::MenuItem
        )
    }

    /// Whether its name is written on it, unless it has an icon in place of that.
    pub fn is_drawn_with_name(self) -> bool {
        self.is_pressable() || matches!(self, Self::Item | Self::Label)
    }

    /// Whether a click is meant to change its own state.
    pub fn is_changed_by_click(self) -> bool {
        matches!(self, Self::Checkbox | Self::Radio | Self::Item | Self::Tab | Self::Combobox | Self::Slider)
    }

    /// Whether it can be an entry of a menu or a drop-down list.
    pub fn is_choice(self) -> bool {
        matches!(self, Self::Item | Self::Menu | Self::MenuItem)
    }

    /// Whether it only shows something or holds other controls.
    pub fn is_passive(self) -> bool {
        matches!(self, Self::Label | Self::Image | Self::Group | Self::Tabs | Self::Toolbar | Self::Document)
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Disabled,
    Checked,
    // Partly ticked, and so neither checked nor unchecked.
    Mixed,
    Focused,
    Selected,
    Expanded,
    Editable,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Click,
    Select,
    Toggle,
    Expand,
    Collapse,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

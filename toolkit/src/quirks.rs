//! Where toolkits read the protocol differently.

use atspi::{CoordType, Role, State, StateSet};

use super::session::{Object, Session};

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    Chromium,
    Other,
}

impl Toolkit {
    pub async fn of(session: &Session, app: &Object) -> Self {
        match session.property::<String>(app, "org.a11y.atspi.Application", "ToolkitName").await.as_deref() {
            Some("gtk") => Self::Gtk3,
            Some("GTK") => Self::Gtk4,
            Some("Qt") => Self::Qt,
            Some("Chromium") => Self::Chromium,
            _ => Self::Other,
        }
    }

    /// Only the screen's coordinates are the same for a window and its menus, but GTK4 has none.
    pub fn origin(self) -> CoordType {
        if self == Self::Gtk4 { CoordType::Window } else { CoordType::Screen }
    }

    /// Chromium calls a control either enabled or read-only, and a disabled one neither.
    pub fn completed(self, mut states: StateSet) -> StateSet {
        if self == Self::Chromium && states.contains(State::ReadOnly) {
            states.insert(State::Enabled);
        }
        states
    }

    /// GTK 4.8 says this only of windows. It leaves hidden controls out of the tree.
    pub fn is_showing(self, states: StateSet) -> bool {
        self == Self::Gtk4 || states.contains(State::Showing)
    }

    /// Whether such a control never has children, which saves a fifth of the calls in a window full of them.
    pub fn is_leaf(self, role: Role) -> bool {
        self == Self::Gtk3 && matches!(role, Role::Button | Role::CheckBox | Role::RadioButton | Role::Label)
    }

    /// Whether a combo box's name is its current choice.
    pub fn names_combo_by_choice(self) -> bool {
        matches!(self, Self::Gtk3 | Self::Qt)
    }

    /// GTK 4.8 names a control that has no name after its class.
    pub fn is_stand_in(self, name: &str) -> bool {
        let class = ["Gtk", "Adw"].iter().find_map(|prefix| name.strip_prefix(prefix));
        self == Self::Gtk4 && class.is_some_and(|class| class.starts_with(char::is_uppercase) && !class.contains(' '))
    }
}

/// Qt uses the accessibility bus if it runs, and joins it when it starts, but never starts it.
pub(super) fn is_qt_process(pid: u32) -> bool {
    let libraries = std::fs::read_to_string(format!("/proc/{pid}/maps")).unwrap_or_default();
    ["/libQt5Gui", "/libQt6Gui"].iter().any(|library| libraries.contains(library))
}

//! The one table of what each kind of app needs. Code elsewhere asks for a quirk, never for a toolkit.

use crate::identify::{AppKind, Toolkit};

/// How to type a character beyond 16 bits, such as an emoji.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub enum Astral {
    #[default]
    OneKey,
    /// On X11, as its two UTF-16 surrogates.
    Surrogates,
    /// On Wayland, as Ctrl+Shift+U, its number and a space.
    HexInput,
}

#[derive(Clone, Copy, Default)]
pub struct Quirks {
    /// It answers a ping once it has queued its keys for another thread or process.
    pub acknowledges_keys_early: bool,
    /// It answers a ping while its input still waits in wineserver.
    pub queues_input_in_wineserver: bool,
    /// It holds only this many keys, and silently drops the rest.
    pub key_buffer: Option<usize>,
    pub astral: Astral,

    /// It joins the accessibility bus once that runs, but never starts it.
    pub waits_for_bus: bool,
    /// It publishes web pages only once it has been asked for a window's attributes.
    pub publishes_on_demand: bool,
    /// It gives positions only relative to the window.
    pub has_no_screen_coordinates: bool,
    /// A window's rect leaves out the border that is drawn in place of a shadow.
    pub omits_window_border: bool,
    /// It sets `SHOWING` only on windows, and leaves hidden controls out of the tree.
    pub omits_showing: bool,
    /// A control is either enabled or read-only, and a disabled one is neither.
    pub read_only_implies_enabled: bool,
    /// Buttons and labels have no children. Not asking saves a fifth of the calls in a window full of them.
    pub has_leaf_buttons: bool,
    /// An open menu has no object, only its title and its items do.
    pub has_no_menu_object: bool,
    /// A list clips its items. In a web page they may lie outside it.
    pub clips_list_items: bool,
    /// A combo box's name is its current choice.
    pub names_combo_by_choice: bool,
    /// A combo box's selection is kept in the list inside it.
    pub keeps_choice_in_list: bool,
    /// A control with no name is named after its class.
    pub names_by_class: bool,
    /// A button's name keeps the mnemonic's underscore, and may contain the label twice.
    pub repeats_label_in_name: bool,
    /// It exposes the text of a masked entry.
    pub reveals_masked_text: bool,
}

impl AppKind {
    /// Each comment names the version that showed the quirks.
    pub fn quirks(&self) -> Quirks {
        let usual = Quirks {
            // Wine 8 and 10
            queues_input_in_wineserver: self.wine_loader.is_some(),
            // DOSBox 0.74, which holds 32 scan codes
            key_buffer: self.is_emulator.then_some(2),
            ..Quirks::default()
        };
        // An unknown app may embed a browser.
        let web = Quirks { publishes_on_demand: true, keeps_choice_in_list: true, ..usual };
        match self.toolkit {
            // 3.24
            Toolkit::Gtk3 => {
                Quirks { has_leaf_buttons: true, has_no_menu_object: true, names_combo_by_choice: true, ..usual }
            }
            // 4.8
            Toolkit::Gtk4 => Quirks {
                has_no_screen_coordinates: true,
                omits_window_border: true,
                omits_showing: true,
                names_by_class: true,
                repeats_label_in_name: true,
                reveals_masked_text: true,
                ..usual
            },
            // 5.15
            Toolkit::Qt => Quirks { waits_for_bus: true, clips_list_items: true, names_combo_by_choice: true, ..usual },
            // 156
            Toolkit::Chromium => Quirks {
                acknowledges_keys_early: true,
                astral: Astral::HexInput,
                read_only_implies_enabled: true,
                ..web
            },
            // 153
            Toolkit::Firefox => Quirks { acknowledges_keys_early: true, ..web },
            // Java 17
            Toolkit::Awt => Quirks { acknowledges_keys_early: true, astral: Astral::Surrogates, ..web },
            Toolkit::Other => web,
        }
    }
}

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

/// Where an app's answer to "what is at this point?" can be trusted.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub enum HitTest {
    /// GTK, Qt and Swing compare rectangles, and may name a control that another one covers.
    #[default]
    Untrusted,
    OfPages,
    OfWindows,
}

#[derive(Clone, Copy, Default)]
pub struct Quirks {
    /// It answers a ping once it has queued its keys for another thread or process.
    pub acknowledges_keys_early: bool,
    /// It shows web pages, which draw their own dialogs and may cover a control with anything.
    pub shows_web_pages: bool,
    /// It can answer several pings in a row before it handles the keys that came before them.
    pub answers_pings_first: bool,
    /// Another thread or process than the one that answers handles the pointer, and draws some frames later.
    pub handles_input_elsewhere: bool,
    /// The start of the name of the thread that runs its handlers, where another thread reads its events.
    pub event_thread: Option<&'static str>,
    /// It moves the focus only after it has handled the keys that were queued behind a Tab.
    pub moves_focus_late: bool,
    /// It answers a ping while its input still waits in wineserver.
    pub queues_input_in_wineserver: bool,
    /// It holds only this many keys, and silently drops the rest.
    pub key_buffer: Option<usize>,
    pub astral: Astral,
    /// It drops or misreads a character that is mapped to a key such as a media key.
    pub needs_printable_keys: bool,
    /// On X11, a key that is pressed again in the millisecond of its release counts as held down. LyX 2.3 drops it then.
    pub takes_double_key_for_repeat: bool,
    /// A key that does not combine with a pending dead key is dropped, and the dead key stays.
    pub keeps_dead_key: bool,
    /// It tells the accessibility bus when the focus moves among its controls, and not while text is typed into one.
    pub reports_focus: bool,
    /// Another thread than the main one writes to the accessibility bus, and answers its pings.
    pub has_bus_thread: bool,
    /// While anybody listens for events, it passes each key to the registry and awaits the answer, at half its speed.
    pub slows_for_listeners: bool,
    /// While anybody listens for events, it handles each key only after the registry has seen it, and answers pings before.
    pub defers_keys_for_listeners: bool,

    /// It joins the accessibility bus once that runs, but never starts it.
    pub waits_for_bus: bool,
    /// It shows its windows at once, but lists them on the bus only when the registry has started and answered it.
    pub waits_for_registry: bool,
    /// It lists each of its windows on the bus only some time after that shows.
    pub lists_windows_late: bool,
    /// It publishes web pages only once it has been asked for a window's attributes.
    pub publishes_on_demand: bool,
    /// It gives positions only relative to the window.
    pub has_no_screen_coordinates: bool,
    /// A window's rect leaves out the border that is drawn in place of a shadow.
    pub omits_window_border: bool,
    /// On Wayland, a window with a shadow may claim more room to its right and below it than it draws on.
    pub overstates_shadowed_windows: bool,
    /// It sets `SHOWING` only on windows, and leaves hidden controls out of the tree.
    pub omits_showing: bool,
    /// A control is either enabled or read-only, and a disabled one is neither.
    pub read_only_implies_enabled: bool,
    /// Buttons and labels have no children. Not asking saves a fifth of the calls in a window full of them.
    pub has_leaf_buttons: bool,
    /// A menu that hangs on no menu bar or button is missing from its tree.
    pub omits_context_menus: bool,
    /// An open menu has no object, only its title and its items do.
    pub has_no_menu_object: bool,
    /// A list clips its items. In a web page they may lie outside it.
    pub clips_list_items: bool,
    /// A combo box's name is its current choice.
    pub names_combo_by_choice: bool,
    /// That name may also be its label's, with no relation between the two.
    pub may_name_combo_by_label: bool,
    /// A combo box's selection is kept in the list inside it.
    pub keeps_choice_in_list: bool,
    /// A control with no name is named after its class.
    pub names_by_class: bool,
    /// A button's name keeps the mnemonic's underscore, and may contain the label twice, or the texts of its open popup.
    pub repeats_label_in_name: bool,
    /// It exposes the text of a masked entry.
    pub reveals_masked_text: bool,
    pub hit_test: HitTest,
    /// It answers a hit test from rects, or from an earlier test, until the page's process has run the real one.
    pub guesses_first_hit_test: bool,
    /// It does not answer a request for all of a control's properties.
    pub gives_properties_singly: bool,
    /// A control's id is the object names, or else the classes, of its ancestors and itself, joined by dots.
    pub gives_id_as_path: bool,
    /// A scroll pane has the role of any other container, and what it has scrolled away counts as showing.
    pub has_plain_scroll_panes: bool,
    /// It gives only the size of a control that is scrolled away.
    pub hides_scrolled_positions: bool,
    /// The controls of one toolkit lie inside those of another, and their positions have another origin.
    pub has_nested_origins: bool,
    /// A popover has the role of any other container and the position of its parent. Only its layer tells it apart.
    pub tells_popups_by_layer: bool,
    /// A list that is a popup may have any parent, as an address bar's suggestions do.
    pub has_bare_popup_lists: bool,
    /// It makes a new object each time that a tree's cell is asked for.
    pub recreates_tree_cells: bool,
    /// The rows of its lists, tables and trees are labels, and new objects each time that they are asked for.
    pub has_labels_for_rows: bool,
    /// A menu's items give their positions as if the menu lay on its title. A menu that fits the window is drawn in it.
    pub misplaces_menu_items: bool,
    /// A dialog adds its owner's position to its own. Its root pane, and all inside that, give true ones.
    pub misplaces_dialogs: bool,
    /// A tab's page is said to start at the left edge of its tab. All inside the page give true positions.
    pub misplaces_tab_pages: bool,
    /// It lists the frames inside a window topmost first, and all their controls claim to show.
    pub stacks_inner_frames: bool,
    /// An item of a popover menu never says that it is ticked, and cannot be told from a box that would.
    pub omits_ticks_in_popovers: bool,
    /// A switch is a toggle button whose action is "toggle".
    pub calls_switch_a_button: bool,
    /// A group box that can be ticked has the role of a check box.
    pub calls_group_a_checkbox: bool,
    /// An editor of dates or times is a spin box whose number is always 0.
    pub calls_date_a_number: bool,
    /// The current tab is said to have the focus, and not always to be selected.
    pub calls_current_tab_focused: bool,
    /// Every tab has the focus while its strip does, and the menu that was used last stays selected.
    pub inherits_states_of_strips: bool,
    /// A list whose app draws a selection of its own looks like any other, with no row selected (Krusader 2.9).
    pub may_omit_selection: bool,
    /// A partly ticked row of a tree has the states of an unticked one.
    pub omits_mixed_in_rows: bool,
    /// A tree's indented cell keeps the width of its whole column, and so reaches into the next.
    pub overstates_indented_cells: bool,
    /// A toggle button has the role of any other button.
    pub has_plain_toggle_buttons: bool,
    /// The controls inside a disabled container do not say that they are disabled.
    pub omits_inherited_disabling: bool,
    /// Every tab has the name "Tab".
    pub names_tabs_alike: bool,
    /// A closed combo box may draw its choice as a list or a menu of one row.
    pub draws_choice_as_list: bool,
    /// An open drop-down may expose only the choices that are in view.
    pub omits_scrolled_choices: bool,
    /// On Wayland, a field's list of completions is a subsurface of its window, and no popup.
    pub completes_in_subsurface: bool,
    /// While a list of completions is open, Escape closes the dialog around it.
    pub passes_escape_to_dialog: bool,
    /// The controls in a container that has no size say that they show, with rects that lie over those of others.
    pub lists_controls_of_empty_panels: bool,
    /// A scrolled viewport says that it does not show.
    pub hides_scrolled_viewport: bool,
    /// A page that was once shown stays in the tree, with its rect. It only denies that it contains any point.
    pub keeps_hidden_pages: bool,
    /// A control's position leaves out the padding of each container around it.
    pub omits_padding: bool,
    /// A row of settings that has a spin box is missing from its list.
    pub omits_spin_rows: bool,
    /// A row of settings that has a switch is a check box itself, of the same name.
    pub has_switch_rows: bool,
    /// A dialog that is drawn inside a window covers all of it, and does not say that it is modal.
    pub omits_modal_in_window: bool,
    /// On Wayland nothing says whether one of its dialogs is modal.
    pub omits_modal_on_wayland: bool,
    /// A dialog is modal by a grab inside the app, which nothing outside it can see.
    pub omits_modal_on_x11: bool,
    /// The same may hold for a dialog that has a parent.
    pub may_omit_modal_on_x11: bool,
    /// A row that expands is wrapped in another row.
    pub wraps_expander_rows: bool,
    /// Such a row does not say whether it is expanded.
    pub omits_expanded_in_rows: bool,
    /// A row has no action that ticks or expands it: its "toggle" selects it. It may not say that it has a check box.
    pub lacks_row_actions: bool,
    /// F2 opens a cell's editor. A click on a selected cell may too, after the time for a double click.
    pub has_cell_editors: bool,
    /// It does not list a control that the app has put into a cell.
    pub omits_controls_in_cells: bool,
    /// A click on a cell that has the focus opens its editor at once. The cell's action `edit` does not.
    pub edits_focused_cell_at_click: bool,
    /// A text that is set through the tree is drawn, but the app gets no signal or key that says that the user has edited it.
    pub sets_text_silently: bool,
    /// Such a text comes with the signal for a change, but some apps check a form only at a key (Osmo 0.4).
    pub sets_text_without_key: bool,
    /// Its action on a box or a button that stays pressed changes the state, and tells the app of no click (KDiff3 1.12).
    pub toggles_silently: bool,
    /// It refuses a request to give a control the focus.
    pub cannot_give_focus: bool,
    /// A slider that is set through it does not send the signal for a user's change (Setzer 65).
    pub sets_sliders_silently: bool,
    /// Through the tree, a spin box or a slider takes no value, and a combo box first tells the app that nothing is chosen.
    pub mishandles_values: bool,
    /// A number field of a web page accepts a value through the tree, and keeps its old one.
    pub ignores_numbers_in_pages: bool,
    /// It discards the objects of all of a tree's cells when a branch opens or closes.
    pub replaces_tree_cells: bool,
    /// An expander is a button around all that it has opened.
    pub calls_expander_a_button: bool,
    /// A table's cell is named by its address, such as B2, and a sheet counts billions of them.
    pub has_sheets: bool,
    /// An open menu scrolls its items, with no scroll pane around them.
    pub has_scrolling_menus: bool,
    /// On Wayland a drop-down list is a surface of its window, and no popup. Its hit test gives what lies beneath.
    pub draws_menus_in_window: bool,
    /// A drop-down list that fits in its window is drawn there, over the other controls.
    pub draws_lists_in_window: bool,
    /// The open list of a page's combo box gives the rect of the box, and its items keep theirs when it scrolls.
    pub misplaces_drop_downs: bool,
    /// The Escape that closes a menu leaves its title active, which takes the next key or click.
    pub stays_in_menu_bar: bool,
    /// An open drop-down may expose no items, as the deprecated `GtkComboBox` does, so they are not waited for.
    pub may_omit_choices: bool,
    /// An open list may take a notch of the wheel for a click on the item under the pointer.
    pub may_choose_by_wheel: bool,
    /// It ignores a sideways wheel, and scrolls sideways at the other one with Shift.
    pub scrolls_across_with_shift: bool,
    /// A submenu opens under the pointer, and a click on its parent then closes it.
    pub toggles_submenus: bool,
    /// Asked to scroll to a control, it brings that only to the edge of the page. It can also scroll it to a point,
    /// which Firefox and WebKitGTK get wrong.
    pub scrolls_to_edge: bool,
    /// A press on a partly hidden button scrolls it into view, so that it moves before the release.
    pub scrolls_at_press: bool,
    /// On X11, if a popup opens under the pointer while a button is down, it takes each press for one outside the popup
    /// until the pointer has left and come back (GNOME Files 48).
    pub misses_pointer_in_new_popup: bool,
}

impl Quirks {
    /// For a web page that another process shows inside this app: WebKitGTK 2.50.
    pub fn of_embedded_page(self) -> Self {
        Self {
            has_no_screen_coordinates: self.has_no_screen_coordinates,
            keeps_choice_in_list: true,
            hit_test: HitTest::OfPages,
            ..Self::default()
        }
    }
}

impl AppKind {
    /// Each comment names the version that showed the quirks.
    pub fn quirks(&self) -> Quirks {
        let usual = Quirks {
            // Wine 8 and 10
            queues_input_in_wineserver: self.wine_loader.is_some(),
            needs_printable_keys: self.wine_loader.is_some(),
            stays_in_menu_bar: self.wine_loader.is_some(),
            // DOSBox 0.74, which holds 32 scan codes
            key_buffer: self.is_emulator.then_some(2),
            ..Quirks::default()
        };
        // An unknown app may embed a browser.
        let web = Quirks { publishes_on_demand: true, keeps_choice_in_list: true, has_bare_popup_lists: true, ..usual };
        // 3.24
        let gtk3 = Quirks {
            has_leaf_buttons: true,
            calls_expander_a_button: true,
            has_no_menu_object: true,
            names_combo_by_choice: true,
            hides_scrolled_positions: true,
            hides_scrolled_viewport: true,
            omits_mixed_in_rows: true,
            overstates_indented_cells: true,
            toggles_submenus: true,
            omits_ticks_in_popovers: true,
            sets_sliders_silently: true,
            ..usual
        };
        let is_early_gtk4 = self.version.is_some_and(|version| version < (4, 10));
        match self.toolkit {
            Toolkit::Gtk3 => Quirks {
                reports_focus: true,
                slows_for_listeners: true,
                completes_in_subsurface: true,
                calls_switch_a_button: true,
                edits_focused_cell_at_click: true,
                sets_text_without_key: true,
                ..gtk3
            },
            // 7.4
            Toolkit::LibreOffice => Quirks { has_nested_origins: true, has_sheets: true, ..gtk3 },
            // 4.8, and libadwaita 1.2
            Toolkit::Gtk4 => Quirks {
                waits_for_registry: true,
                has_no_screen_coordinates: true,
                keeps_dead_key: true,
                passes_escape_to_dialog: true,
                has_bus_thread: true,
                reports_focus: true,
                omits_window_border: true,
                omits_showing: true,
                names_by_class: true,
                repeats_label_in_name: true,
                reveals_masked_text: true,
                tells_popups_by_layer: true,
                omits_inherited_disabling: true,
                draws_choice_as_list: true,
                omits_scrolled_choices: true,
                wraps_expander_rows: true,
                scrolls_at_press: true,
                misses_pointer_in_new_popup: true,
                cannot_give_focus: true,
                may_omit_choices: true,
                has_plain_toggle_buttons: is_early_gtk4,
                names_tabs_alike: is_early_gtk4,
                keeps_hidden_pages: is_early_gtk4,
                omits_expanded_in_rows: is_early_gtk4,
                // 4.18, and libadwaita 1.7
                omits_padding: !is_early_gtk4,
                sets_sliders_silently: true,
                omits_spin_rows: !is_early_gtk4,
                has_switch_rows: !is_early_gtk4,
                overstates_shadowed_windows: !is_early_gtk4,
                omits_modal_in_window: true,
                ..usual
            },
            // 5.15
            Toolkit::Qt => Quirks {
                answers_pings_first: true,
                takes_double_key_for_repeat: true,
                waits_for_bus: true,
                waits_for_registry: true,
                has_bus_thread: true,
                reports_focus: true,
                defers_keys_for_listeners: true,
                omits_context_menus: true,
                clips_list_items: true,
                names_combo_by_choice: true,
                gives_properties_singly: true,
                has_plain_scroll_panes: true,
                recreates_tree_cells: true,
                calls_current_tab_focused: true,
                calls_group_a_checkbox: true,
                may_omit_selection: true,
                calls_date_a_number: true,
                omits_mixed_in_rows: true,
                omits_modal_on_wayland: self.version.is_none_or(|version| version < (6, 8)),
                // 6.8
                gives_id_as_path: true,
                lacks_row_actions: true,
                has_cell_editors: true,
                omits_controls_in_cells: true,
                toggles_silently: true,
                sets_text_silently: true,
                ignores_numbers_in_pages: true,
                replaces_tree_cells: self.version.is_none_or(|version| version >= (6, 0)),
                ..usual
            },
            // 156
            Toolkit::Chromium => Quirks {
                shows_web_pages: true,
                acknowledges_keys_early: true,
                handles_input_elsewhere: true,
                astral: Astral::HexInput,
                needs_printable_keys: true,
                reports_focus: true,
                read_only_implies_enabled: true,
                scrolls_to_edge: true,
                misplaces_drop_downs: true,
                hit_test: HitTest::OfPages,
                guesses_first_hit_test: true,
                ..web
            },
            // 153
            Toolkit::Firefox => Quirks {
                shows_web_pages: true,
                // 153.9, at some starts
                has_plain_toggle_buttons: true,
                acknowledges_keys_early: true,
                handles_input_elsewhere: true,
                draws_choice_as_list: true,
                reports_focus: true,
                has_scrolling_menus: true,
                draws_menus_in_window: true,
                hit_test: HitTest::OfWindows,
                ..web
            },
            // Java 17
            Toolkit::Awt => Quirks {
                acknowledges_keys_early: true,
                handles_input_elsewhere: true,
                event_thread: Some("AWT-EventQueue"),
                moves_focus_late: true,
                lists_windows_late: self.has_java_bridge,
                astral: Astral::Surrogates,
                has_labels_for_rows: true,
                omits_scrolled_choices: true,
                misplaces_menu_items: true,
                misplaces_dialogs: true,
                misplaces_tab_pages: true,
                stacks_inner_frames: true,
                inherits_states_of_strips: true,
                may_name_combo_by_label: true,
                has_no_menu_object: true,
                names_combo_by_choice: true,
                sets_text_silently: true,
                mishandles_values: true,
                draws_lists_in_window: true,
                lists_controls_of_empty_panels: true,
                scrolls_across_with_shift: true,
                ..usual
            },
            // 8.6
            Toolkit::Tk => Quirks { omits_modal_on_x11: true, ..web },
            // FOX 1.6
            Toolkit::Other if self.wine_loader.is_none() => {
                Quirks { may_omit_modal_on_x11: true, may_choose_by_wheel: true, ..web }
            }
            Toolkit::Other => web,
        }
    }
}

//! What a control takes from those inside it, once all of them have been read.

use atspi::Role as Native;
use diorama_geometry::Rect;
use diorama_toolkit::Quirks;

use crate::{Action, Node, Role, State};

/// A control that has yet to be completed from those inside it.
pub(super) struct Found {
    pub node: Node,
    pub native: Native,
    pub quirks: Quirks,
    pub popup_depth: usize,
    pub has_popup: bool,
    /// The part of it that shows if anything inside it does.
    pub visible: Option<Rect>,
}

/// Fills in the name, value and state that come from a control's descendants.
pub(super) fn complete(found: &mut Found, inside: &mut [Found]) {
    let (node, quirks) = (&mut found.node, found.quirks);
    if let Some(visible) = found
        .visible
        .filter(|_| node.scrolled_out_of.is_some() && inside.iter().any(|inner| inner.node.scrolled_out_of.is_none()))
    {
        (node.rect, node.scrolled_out_of) = (visible, None);
    }
    if matches!(node.role, Role::List | Role::Tree) && node.scrolled_out_of.is_none() {
        cut_rows_at_header(node.rect, inside);
    }
    if quirks.omits_ticks_in_popovers && found.native == Native::Panel && node.is_modal {
        doubt_ticks(inside);
    }
    if node.role == Role::Combobox {
        return complete_combo(found, inside);
    }
    // An expander row of libadwaita is a row around its heading row and the list that this opens.
    if let Some(heading) = inside.iter_mut().find(|inner| inner.node.role == Role::Item)
        && (node.role, node.name.as_str()) == (Role::Item, "")
        && heading.popup_depth == found.popup_depth
        && quirks.wraps_expander_rows
    {
        heading.node.unknown_states.extend(quirks.omits_expanded_in_rows.then_some(State::Expanded));
        (node.role, node.actions) = (Role::Group, Vec::new());
    }
    let mut own_parts = inside.iter().filter(|inner| inner.popup_depth == found.popup_depth);
    let label = own_parts.find_map(text_of).filter(|_| node.role.is_pressable() || node.role == Role::Item);
    if let Some(label) = label {
        let name = node.name.replace('_', "");
        let repeats = quirks.repeats_label_in_name
            && (name.replace(label, "").trim().is_empty() || found.has_popup && name.starts_with(label));
        if node.name.is_empty() || repeats || node.role == Role::Tab && quirks.names_tabs_alike {
            node.name = label.to_owned();
        }
    }
}

/// Rows scroll on beneath the header, which takes any click there. A cell also ends where its column does.
fn cut_rows_at_header(list: Rect, inside: &mut [Found]) {
    let is_shown = |inner: &Found| inner.node.scrolled_out_of.is_none();
    let is_header = |inner: &&Found| matches!(inner.native, Native::ColumnHeader | Native::TableColumnHeader);
    let headers: Vec<_> = inside.iter().filter(is_header).filter(|it| is_shown(it)).map(|it| it.node.rect).collect();
    for row in inside.iter_mut().filter(|inner| inner.node.role == Role::Item && is_shown(inner)) {
        let mut rect = row.node.rect;
        let column = headers.iter().find(|header| (header.x..header.right()).contains(&rect.x));
        if let Some(column) = column.filter(|_| row.quirks.overstates_indented_cells && row.native == Native::TableCell)
        {
            rect = Rect::from_edges(rect.x, rect.y, rect.right().min(column.right()), rect.bottom());
            row.node.rect = rect;
        }
        match headers.iter().find(|header| header.y <= rect.y && header.intersection(rect).is_some()) {
            Some(header) if header.bottom() < rect.bottom() => {
                row.node.rect = Rect::from_edges(rect.x, header.bottom(), rect.right(), rect.bottom());
            }
            Some(header) => {
                let below = Rect::from_edges(list.x, header.bottom(), list.right(), list.bottom());
                (row.node.scrolled_out_of, row.visible) = (Some(below), None);
            }
            None => {}
        }
    }
}

fn complete_combo(combo: &mut Found, inside: &mut [Found]) {
    let node = &mut combo.node;
    let is_on_box = |inner: &Found| inner.popup_depth == combo.popup_depth;
    if combo.quirks.draws_choice_as_list {
        let is_drawn_on_box = |it: &Node| it.scrolled_out_of.is_some() || node.rect.contains(it.rect.center());
        let rows = inside.iter_mut().filter(|inner| is_on_box(inner) && is_drawn_on_box(&inner.node));
        for inner in rows.filter(|inner| inner.node.role == Role::List || inner.node.role.is_choice()) {
            (inner.node.role, inner.node.name) = (Role::Group, String::new());
        }
    }
    let on_box = || inside.iter().filter(|inner| is_on_box(inner));
    // A row of libadwaita has its title and subtitle before its choice.
    let texts = on_box().take_while(|inner| !inner.node.role.is_choice()).filter_map(text_of);
    let drawn = texts.skip_while(|&text| Some(text) == node.label.as_deref()).last().map(str::to_owned);
    let field = on_box().map(|inner| &inner.node).find(|inner| inner.is(State::Editable));
    node.value = field.map_or(node.value.take().or(drawn), |field| field.value.clone());
    node.states.extend(field.filter(|_| !node.states.contains(&State::Editable)).map(|_| State::Editable));
    // GTK does not say that the list is open.
    let is_open = inside.iter().any(|inner| inner.node.role.is_choice() && inner.node.scrolled_out_of.is_none());
    if is_open && !node.is(State::Expanded) {
        node.states.push(State::Expanded);
        node.actions = vec![Action::Collapse];
    }
}

fn text_of(found: &Found) -> Option<&str> {
    Some(found.node.name.as_str()).filter(|name| found.node.role == Role::Label && !name.is_empty())
}

/// Makes it unknown whether the boxes in a popover are checked, except for those that are like one which says that it is.
fn doubt_ticks(inside: &mut [Found]) {
    let kind = |it: &Found| (it.native, it.node.rect.height);
    let telling: Vec<_> = inside.iter().filter(|it| it.node.is(State::Checked)).map(kind).collect();
    for inner in inside.iter_mut().filter(|it| matches!(it.native, Native::CheckBox | Native::RadioButton)) {
        if inner.node.has(State::Checked) == Some(false) && !telling.contains(&kind(inner)) {
            inner.node.unknown_states.push(State::Checked);
        }
    }
}

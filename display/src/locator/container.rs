//! The groups, tab pages, lists and toolbars that `within` names.

use diorama_accessibility::{Node, Ref, Role, State};
use diorama_compositor::WindowId;
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, frame_of};

use super::candidate::{Candidate, keep_best};
use super::control::WHOLE;
use super::observation::{NodeIndex, Observation};
use super::text;
use super::words::Words;
use crate::view::View;

pub(super) struct Container {
    node: Option<NodeIndex>,
    /// Win32's group boxes and tab pages are not the parents of what they show, so the area counts too.
    area: Option<Rect>,
    window: Option<WindowId>,
    pub is_named_whole: bool,
    /// It has no edges, and is known only by the indenting below a heading, so it may be cut short.
    pub is_section: bool,
}

/// How far below its title a list or its field may start, in heights of the title.
const MAX_GAP: i32 = 2;

impl Container {
    pub fn holds(&self, seen: &Observation, candidate: &Candidate) -> bool {
        if let Some((node, container)) = candidate.node.zip(self.node).filter(|(node, own)| node >= own) {
            if node == container {
                return false;
            } else if seen.is_inside(node, container) {
                return true;
            }
        }
        let (point, own_pane) = (candidate.found.point(), self.node.and_then(|it| seen.node(it).scrolled_out_of));
        let is_in_area = |area: Rect| match (candidate.scrolled_out_of(seen), own_pane) {
            (None, None) => area.contains(point) && seen.is_in_popup(point) == seen.is_in_popup(area.center()),
            (Some(pane), None) => area.intersection(pane) == Some(pane),
            (pane, own) => pane == own && area.contains(point),
        };
        candidate.window == self.window && self.area.is_some_and(is_in_area)
    }

    /// A frame that only the pixels show may seem larger than it is.
    pub fn is_control(&self) -> bool {
        self.node.is_some()
    }

    /// Its middle, as a place to turn the wheel.
    pub fn candidate(&self, name: &str, seen: &Observation) -> Option<Candidate> {
        match self.node.filter(|&index| seen.node(index).role != Role::Tab) {
            Some(index) => Some(Candidate::of_node(seen, index, WHOLE)),
            None => Some(Candidate::of_pixels(seen, Match::whole(name, self.area?, 1.0))),
        }
    }

    fn of_node(seen: &Observation, index: NodeIndex) -> Self {
        let node = seen.node(index);
        let area = if node.role == Role::Tab { page_of(seen, index) } else { Some(node.rect) };
        Self { node: Some(index), area, window: Some(node.window), is_named_whole: true, is_section: false }
    }
}

/// The containers that have this name or ref. The error is a sentence that says why there is none.
pub(super) fn find(name: &str, view: Option<View<'_>>, seen: &Observation) -> Result<Vec<Container>, String> {
    let words = Words::new(name, false);
    let by_ref = Ref::try_from(name.to_owned()).ok().and_then(|id| {
        let refs = view?.screen.state().refs.lock();
        seen.snapshot.nodes.iter().position(|node| refs.names(id, node))
    });
    if let Some(index) = by_ref {
        return Ok(vec![Container::of_node(seen, index)]);
    }
    let containers = seen.nodes().filter(|(_, node)| is_container(node));
    let mut named: Vec<_> =
        containers.filter_map(|(index, node)| Some((words.fit_start(&node.name)?, index))).collect();
    // A row of a sidebar, a strip of tabs or a window often has the name of the group that it shows.
    keep_best(&mut named, |&(quality, it)| {
        (quality, matches!(seen.node(it).role, Role::Item | Role::Menu | Role::Tabs | Role::Window))
    });
    let is_whole = |&((fit, _), index): &(_, NodeIndex)| fit == Fit::Whole && seen.node(index).role != Role::Item;
    let titled = if named.iter().any(is_whole) { Vec::new() } else { under_title(&words, seen) };
    if !titled.is_empty() {
        return Ok(titled);
    }
    if let Some(lists) = Some(lists_with_column(&words, seen)).filter(|it| named.is_empty() && !it.is_empty()) {
        return Ok(lists);
    }
    let is_closed = |node: &Node| node.role == Role::Tab && node.has(State::Selected) == Some(false);
    let open = named.iter().filter(|&&(_, index)| !is_closed(seen.node(index)));
    let open: Vec<_> = open
        .map(|&((fit, _), index)| Container { is_named_whole: fit == Fit::Whole, ..Container::of_node(seen, index) })
        .collect();
    match (open.is_empty(), named.is_empty()) {
        (false, _) => Ok(open),
        (true, false) => Err(format!("The tab {name:?} is not the current one: click it first.")),
        (true, true) => Err(format!("No group, current tab or list is named {name:?}. Try `below`, `row` or `nth`.")),
    }
}

pub(super) fn is_container(node: &Node) -> bool {
    use Role::*;
    matches!(node.role, Group | List | Tree | Toolbar | Tabs | Tab | Document | Window | Item | Menu)
}

/// The lists below a title, and the frames that the pixels show around or below it or else what is indented below it.
fn under_title(title: &Words, seen: &Observation) -> Vec<Container> {
    let mut titles = text::candidates(title, seen, &mut Vec::new());
    titles.retain(|it| it.found.fit == Fit::Whole && it.scrolled_out_of(seen).is_none());
    titles.retain(|it| it.control(seen).is_none_or(|control| control.role.is_passive()));
    keep_best(&mut titles, |it| it.found.spelling);
    let area = |title: &Candidate| {
        let frame = frame_of(&seen.capture.image, title.found.rect, seen.pane_at(title.found.point()));
        // To the pixels, the first heading of a page is the title of all that page.
        let is_inside = |frame: Rect| frame.intersection(title.found.rect) == Some(title.found.rect);
        let section = title.control(seen).filter(|_| frame.is_none_or(is_inside)).and_then(|it| section_of(seen, it));
        let area = section.and_then(|it| it.intersection(frame.unwrap_or(it))).or(frame)?;
        let is_section = section.is_some();
        Some(Container { node: None, area: Some(area), window: title.window, is_named_whole: true, is_section })
    };
    let list = |title: &Candidate| Some(Container::of_node(seen, list_below(seen, title)?));
    titles.iter().filter_map(list).chain(titles.iter().filter_map(area)).collect()
}

/// The lists that have a column with this heading, which toolkits list as a button at the list's top.
fn lists_with_column(heading: &Words, seen: &Observation) -> Vec<Container> {
    let list_of = |(index, node): (NodeIndex, &Node)| {
        let parent = seen.ancestors(index).next()?;
        let list = seen.node(parent);
        let is_at_top = node.rect.y.abs_diff(list.rect.y) < node.rect.height / 2;
        (matches!(list.role, Role::List | Role::Tree) && is_at_top).then(|| Container::of_node(seen, parent))
    };
    seen.nodes().filter(|(_, it)| it.role == Role::Button && heading.fits_whole(&it.name)).filter_map(list_of).collect()
}

/// The rows that are indented below a heading, as far as the next column. That starts level with the heading or above.
fn section_of(seen: &Observation, heading: &Node) -> Option<Rect> {
    let rows = indented_below(seen, heading)?;
    let is_beside = |other: &&Node| {
        let is_in_view = other.window == heading.window && other.scrolled_out_of.is_none();
        is_in_view && other.rect.x > max_indent(heading) && other.rect.y < heading.rect.bottom()
    };
    let column = |other: &Node| match other.role {
        Role::Label => Some(indented_below(seen, other).unwrap_or(other.rect)),
        _ => (is_container(other) || other.role == Role::Textbox).then_some(other.rect),
    };
    let columns = seen.snapshot.nodes.iter().filter(is_beside).filter_map(column);
    let next_column = columns.filter(|it| it.bottom() > rows.y).map(|it| it.x).min();
    let right = next_column.unwrap_or(seen.window(Some(heading.window))?.rect.right());
    Some(Rect::from_edges(rows.x, rows.y, right, rows.bottom()))
}

fn max_indent(heading: &Node) -> i32 {
    heading.rect.x + MAX_GAP * heading.rect.height as i32
}

/// A label together with the first control of each row below it, down to one that is not indented. `None` with no rows.
fn indented_below(seen: &Observation, heading: &Node) -> Option<Rect> {
    let (own, height) = (Some(heading.rect).filter(|_| heading.role == Role::Label)?, heading.rect.height as i32);
    let is_below = |node: &&Node| {
        let is_in_line = node.rect.x <= max_indent(heading) && node.rect.right() > own.x;
        node.window == heading.window && node.scrolled_out_of.is_none() && is_in_line && node.rect.y > own.center().y
    };
    let mut below: Vec<_> = seen.snapshot.nodes.iter().filter(is_below).map(|node| node.rect).collect();
    below.sort_by_key(|rect| (rect.y, rect.x));
    below.first().filter(|first| first.y <= own.bottom() + MAX_GAP * height)?;
    let rows = below.into_iter().take_while(|rect| rect.x >= own.x + height / 4).reduce(Rect::union)?;
    Some(own.union(rows))
}

/// The list that starts right below a title, or below a field that shows its choice, as in a font dialog.
fn list_below(seen: &Observation, title: &Candidate) -> Option<NodeIndex> {
    let (text, height) = (title.found.rect, title.found.rect.height as i32);
    let next_below = |top: i32, gap: i32| {
        let is_below = |(_, node): &(NodeIndex, &Node)| {
            let is_in_line = (node.rect.x - height..node.rect.x + MAX_GAP * height).contains(&text.x);
            let is_in_view = Some(node.window) == title.window && node.scrolled_out_of.is_none();
            let is_content = !node.role.is_passive() || node.role == Role::Label;
            is_in_view && is_content && is_in_line && (top - 2..=top + gap).contains(&node.rect.y)
        };
        seen.nodes().filter(is_below).min_by_key(|(_, node)| node.rect.y)
    };
    let (index, node) = match next_below(text.bottom(), MAX_GAP * height)? {
        (_, field) if field.role == Role::Textbox => next_below(field.rect.bottom(), height / 2)?,
        first => first,
    };
    matches!(node.role, Role::List | Role::Tree).then_some(index)
}

/// The area of a tab's page. Most toolkits count it to the control that has the tabs; Qt does not. GTK 3 has its controls
/// inside the tab.
fn page_of(seen: &Observation, index: NodeIndex) -> Option<Rect> {
    let tab = seen.node(index).rect;
    let tabs = seen.ancestors(index).next().map(|parent| seen.node(parent)).filter(|parent| parent.role == Role::Tabs);
    let whole =
        tabs.map(|tabs| tabs.rect).filter(|whole| whole.area() > 8 * tab.area() && whole.height > 2 * tab.height);
    let inside = seen.snapshot.nodes[index + 1..].iter().take_while(|it| it.depth > seen.node(index).depth);
    let content = inside.filter(|it| it.scrolled_out_of.is_none() && !tab.contains(it.rect.center())).map(|it| it.rect);
    whole.or_else(|| frame_of(&seen.capture.image, tab, seen.pane_at(tab.center()))).or(content.reduce(Rect::union))
}

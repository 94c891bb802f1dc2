//! What a label stands for where no field follows it: a chooser, a check box with a text of its own, a value that cannot
//! be edited, or the field before it.

use diorama_accessibility::{Node, Role};
use diorama_vision::{Fit, Page, Query, QueryOptions, has_arrow};

use super::Purpose;
use super::adjacent::{MAX_GAP, field_near, is_level, labels_leading_to};
use super::candidate::Candidate;
use super::control::{Holds, WHOLE};
use super::field::{has_no_name, has_own_label};
use super::observation::{NodeIndex, Observation};
use super::words::Words;

/// In heights of the label. What is taller is beside the form, as a preview is.
const MAX_FORM_ROW_HEIGHT: u32 = 5;

pub(super) fn candidate(
    seen: &Observation,
    (words, label): (&Words, &Candidate),
    holds: Holds,
    purpose: Purpose,
) -> Option<Candidate> {
    let is_named = |title: &Node| label.found.fit == Fit::Whole || Node::adds_remark(&title.name, words.text);
    let title = label.control(seen).filter(|it| it.role == Role::Label && is_named(it))?;
    let row = rest_of_row(seen, title);
    let ends_its_row = row.first().is_none_or(|(_, next)| next.role == Role::Label);
    let index = match (title.name.ends_with(':'), holds) {
        (true, Holds::Tick) => only_check_box(seen, &row),
        (true, _) => button_with_choice(seen, &row),
        (false, Holds::Anything | Holds::Text | Holds::TextOrTick) if ends_its_row => field_before(seen, title),
        _ => None,
    };
    let is_read = holds == Holds::Text && purpose != Purpose::Action;
    let index = index.or_else(|| is_read.then(|| read_only_value(seen, title, &row))?);
    let index = index.filter(|&index| !has_own_label(seen, index))?;
    let field = Candidate::of_node(seen, index, (label.found.fit, label.found.spelling));
    Some(Candidate { label: Some(label.found.rect), ..field.into_last_choice(seen) })
}

/// The label itself, if GTK 3 has scrolled it away. The places of such controls are estimates, so its field can be told
/// only once it has been scrolled to.
pub(super) fn to_scroll_to(label: &Words, seen: &Observation) -> Option<Candidate> {
    let is_estimated = |node: &Node| {
        let window = seen.window(Some(node.window));
        node.scrolled_out_of.is_some() && window.is_some_and(|it| it.app_kind().quirks().hides_scrolled_positions)
    };
    let labels = seen.nodes().filter(|(_, node)| node.role == Role::Label && is_estimated(node));
    let mut labels = labels.filter(|(_, node)| label.fits_whole(&node.name));
    let (index, node) = labels.next().filter(|_| labels.next().is_none())?;
    Some(Candidate::of_node(seen, index, label.fit(&node.name)?))
}

/// The controls to the right of a label, nearest first.
fn rest_of_row<'a>(seen: &'a Observation, title: &Node) -> Vec<(NodeIndex, &'a Node)> {
    let is_in_row = |(_, node): &(NodeIndex, &Node)| {
        is_level(node, title)
            && node.rect.x > title.rect.center().x
            && node.rect.height <= MAX_FORM_ROW_HEIGHT * title.rect.height
    };
    let mut row: Vec<_> = seen.nodes().filter(is_in_row).collect();
    row.sort_by_key(|(_, node)| node.rect.x);
    row
}

/// The one control before the next label.
fn only_control<'a>(row: &[(NodeIndex, &'a Node)]) -> Option<(NodeIndex, &'a Node)> {
    let &[only] = row.split(|(_, node)| node.role == Role::Label).next()? else { return None };
    Some(only)
}

/// A button that has no text of its own, as one that chooses a folder, a colour or a font. It is named by the label. Or
/// it is named by its group box, and is all that follows a label with a colon. Or it has no name, is too wide for an icon, and is
/// all that follows the label.
pub(super) fn chooser(seen: &Observation, label: &Candidate) -> Option<NodeIndex> {
    let title = label.control(seen).filter(|it| it.role == Role::Label)?;
    let (row, has_colon) = (&rest_of_row(seen, title), label.found.fit == Fit::Whole && title.name.ends_with(':'));
    let by_label = row.iter().copied().find(|(_, node)| node.role == Role::Button && node.name == title.name);
    let by_group = || only_control(row).filter(|&(index, _)| has_colon && is_button_named_by_group(seen, index));
    let is_swatch =
        |node: &Node| node.role == Role::Button && node.name.is_empty() && node.rect.width > 2 * node.rect.height;
    let unnamed = || only_control(row).filter(|(_, node)| label.found.fit == Fit::Whole && is_swatch(node));
    by_label.or_else(by_group).or_else(unnamed).map(|(index, _)| index)
}

/// A button right below a label, which has given it its name. GTK 4.8 puts the button's own text before that.
pub(super) fn button_below(seen: &Observation, label: &Candidate) -> Option<NodeIndex> {
    let (text, title) = (label.found.rect, label.control(seen).filter(|it| it.has_own_text())?);
    // The button's own text is then a label inside it.
    let is_own_text = |text: &str, button: &Node| {
        seen.nodes().any(|(_, it)| it.role == Role::Label && it.name == text && button.rect.contains(it.rect.center()))
    };
    let is_named_by_it = |button: &Node| {
        button.name.strip_suffix(&title.name).is_some_and(|own| own.is_empty() || is_own_text(own.trim_end(), button))
    };
    let is_its_button = |node: &Node| {
        (node.role, node.window) == (Role::Button, title.window)
            && is_named_by_it(node)
            && (0..=MAX_GAP * text.height as i32).contains(&(node.rect.y - text.bottom()))
            && node.rect.x < text.right()
            && text.x < node.rect.right()
    };
    seen.nodes().find(|(_, node)| is_its_button(node)).map(|(index, _)| index)
}

/// Qt gives a button with no text the title of its group box. Only the pixels tell it from one that has the same text.
fn is_button_named_by_group(seen: &Observation, index: NodeIndex) -> bool {
    let button = seen.node(index);
    let is_its_group = |it: &Node| it.role == Role::Group && !it.name.is_empty() && it.name == button.name;
    let shows_no_name = |page: &Page| {
        let query = Query::new(&button.name, QueryOptions::default());
        query.is_ok_and(|query| !page.find(&query).iter().any(|it| button.rect.contains(it.point())))
    };
    button.role == Role::Button
        && seen.ancestors(index).any(|it| is_its_group(seen.node(it)))
        && seen.page.as_ref().is_some_and(shows_no_name)
}

/// A drop-down list that an app has built from a toggle button, which shows the choice and an arrow.
fn button_with_choice(seen: &Observation, row: &[(NodeIndex, &Node)]) -> Option<NodeIndex> {
    let &(index, first) = row.first()?;
    let is_in_sight = first.is_toggle && first.has_own_text() && seen.shows_at(first, first.rect.center());
    (is_in_sight && has_arrow(&seen.capture.image, first.rect)).then_some(index)
}

/// A label that heads a column of check boxes stands for none of them.
fn only_check_box(seen: &Observation, row: &[(NodeIndex, &Node)]) -> Option<NodeIndex> {
    let (index, own) = only_control(row).filter(|(_, node)| node.role == Role::Checkbox)?;
    let (rect, reach) = (own.rect, 2 * own.rect.height as i32);
    let is_next = |it: &&Node| {
        (it.role, it.window) == (own.role, own.window)
            && (rect.x - 2..rect.right()).contains(&it.rect.x)
            && (rect.center().y..rect.bottom() + reach).contains(&it.rect.y)
    };
    let has_label = |next: &Node| {
        let mut labels = seen.snapshot.nodes.iter().filter(|it| it.role == Role::Label && it.name.ends_with(':'));
        labels.any(|it| is_level(next, it) && it.rect.center().x < next.rect.x)
    };
    seen.snapshot.nodes.iter().filter(is_next).min_by_key(|it| it.rect.y).is_none_or(has_label).then_some(index)
}

/// A text that follows a label in its row, as in a list of properties.
fn read_only_value(seen: &Observation, title: &Node, row: &[(NodeIndex, &Node)]) -> Option<NodeIndex> {
    let &(index, value) = row.first()?;
    // In GTK 3 a tab's whole page is inside the tab, and outside its rect.
    let holds_title = |group: &Node| group.role == Role::Tab || group.rect.contains(title.rect.center());
    let is_in_same_group = seen.ancestors(index).next().is_some_and(|it| holds_title(seen.node(it)));
    let is_label = value.name.ends_with(':')
        || field_near(seen, &Candidate::of_node(seen, index, WHOLE)).is_some_and(|it| is_level(seen.node(it), value));
    // With no colon, it may be one of a row of texts, such as headings or counts.
    let is_before = |it: &Node| {
        let gap = title.rect.x - it.rect.right();
        it.role == Role::Label && is_level(it, title) && (-1..=MAX_GAP * title.rect.height as i32).contains(&gap)
    };
    let is_one_of_many = !title.name.ends_with(':')
        && (row[1..].iter().any(|(_, it)| it.role == Role::Label) || seen.snapshot.nodes.iter().any(is_before));
    (value.role == Role::Label && is_in_same_group && !is_label && !is_one_of_many).then_some(index)
}

/// A field right before a label or right above it, to which no other label leads.
fn field_before(seen: &Observation, title: &Node) -> Option<NodeIndex> {
    let (text, gap) = (title.rect, title.rect.height as i32);
    let is_adjacent = |node: &Node| {
        let is_left = is_level(node, title) && (0..=gap).contains(&(text.x - node.rect.right()));
        let is_above = (0..=gap / 2).contains(&(text.y - node.rect.bottom()))
            && (node.rect.x..node.rect.right()).contains(&text.center().x);
        node.window == title.window && node.scrolled_out_of.is_none() && (is_left || is_above)
    };
    let takes_value =
        |node: &Node| matches!(node.role, Role::Textbox | Role::Spinbox | Role::Combobox) && node.placeholder.is_none();
    let mut fields = seen.nodes().filter(|&(index, it)| takes_value(it) && is_adjacent(it) && has_no_name(seen, index));
    let (index, _) = fields.next().filter(|_| fields.next().is_none())?;
    labels_leading_to(seen, index).next().is_none().then_some(index)
}

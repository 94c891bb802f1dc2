//! Finding a text in pixels and in controls, and merging the matches that are the same thing.
//!
//! OCR knows where a text really is, but misreads it. The tree has the exact text, but its rects may be wrong.

use diorama_accessibility::{Node, Role, State, is_shortcut, split_remark};
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, Page, Spelling, is_blank};

use super::candidate::{Candidate, Pixels, Precedence};
use super::name_forms::unit_of;
use super::observation::{NodeIndex, Observation};
use super::unread::advice_on_unit;
use super::words::{Quality, Words, resembles};

/// An app that draws its own title bar has buttons with these names in it. A caller who waits for a "Close" that is
/// yet to come must not have the window closed instead.
const TITLE_BUTTONS: [&str; 4] = ["close", "maximize", "minimize", "restore"];
/// A row may be blank this far from its top, at scale 1.
const MAX_ROW_PADDING: f64 = 20.0;
/// With which OCR overrules the name of a cell.
const MIN_CONFIDENCE: f32 = 0.85;
const MIN_PHRASE_WORDS: usize = 3;
const MAX_ABBREVIATION_BYTES: usize = 4;
/// How many labels that resemble the text are checked against the controls.
const MAX_NEAR_MISSES: usize = 50;
/// The least area that a legible character takes, in pixels at scale 1.
const CHARACTER_AREA: f64 = 60.0;
/// The least height of a control whose text shows, at scale 1.
const MIN_LINE_HEIGHT: f64 = 9.0;

/// A control whose name or value has the text.
struct Carrier {
    index: NodeIndex,
    quality: Quality,
    is_value: bool,
    is_merged: bool,
}

/// `notes` gets a sentence for each match of OCR that the tree contradicts.
pub(super) fn candidates(words: &Words, seen: &Observation, notes: &mut Vec<String>) -> Vec<Candidate> {
    let carrier = |(index, node): (NodeIndex, &Node)| {
        let by_name = words.fit_name_of(node).map(|quality| (quality, false));
        let by_value = node.value.as_deref().and_then(|value| words.fit(value)).map(|quality| (quality, true));
        let (quality, is_value) = by_name.into_iter().chain(by_value).min()?;
        Some(Carrier { index, quality, is_value, is_merged: false })
    };
    let mut carriers: Vec<_> = seen.nodes().filter(|(_, node)| can_show_text(node)).filter_map(carrier).collect();
    let read = seen.page.iter().zip(&words.query).flat_map(|(page, query)| page.find(query));
    let mut candidates: Vec<_> = read.filter_map(|found| merge(seen, found, &mut carriers, notes)).collect();

    carriers.retain(|carrier| !carrier.is_merged);
    let page = seen.page.as_ref().filter(|_| !carriers.is_empty());
    let near = page.map(|page| page.nearest(words.text, MAX_NEAR_MISSES)).unwrap_or_default();
    let unread: Vec<_> =
        carriers.iter().filter_map(|carrier| unread(words, seen, carrier, &near, &candidates)).collect();
    candidates.extend(unread);
    if candidates.is_empty() {
        let advice = carriers.iter().find_map(|carrier| advice_on(seen, seen.node(carrier.index)));
        notes.extend(advice.or_else(|| advice_on_unit(words, seen)));
    }
    for candidate in &mut candidates {
        let name = candidate.control(seen).map(|node| node.name.as_str());
        candidate.is_identical = name == Some(words.text) || candidate.found.text == words.text;
    }
    candidates
}

/// How to reach a control that has the text and is no match.
fn advice_on(seen: &Observation, node: &Node) -> Option<String> {
    let is_covered = seen.window_at(node.rect.center()).is_some_and(|it| it != node.window);
    match node.scrolled_out_of {
        _ if is_title_button(seen, node) => {
            Some("A button in the title bar has that name. Give `role` and `name` to press it.".to_owned())
        }
        None if is_covered => Some(format!("It is in {}, behind another window. Name that `window`.", node.window)),
        None if node.is_cut_off => Some("Its control is partly out of view: use `scroll` with `until`.".to_owned()),
        _ => None,
    }
}

/// False for a row of which only an edge has been scrolled into view. It can be pressed, but its text does not show.
pub(super) fn counts_as_shown(seen: &Observation, candidate: &Candidate) -> bool {
    let is_too_low = |node: &Node| f64::from(node.rect.height) < MIN_LINE_HEIGHT * seen.scale();
    let shows_no_text = |node: &Node| {
        let has_none = |page: &Page| page.lines().iter().all(|line| line.rect.intersection(node.rect).is_none());
        let is_edge = node.is_cut_off && f64::from(node.rect.height) <= MAX_ROW_PADDING * seen.scale();
        is_edge && node.role == Role::Item && seen.page.as_ref().is_some_and(has_none)
    };
    let is_hidden = |node: &Node| is_too_low(node) || shows_no_text(node) || shows_other_number(seen, node);
    candidate.pixels == Pixels::Agree || !candidate.control(seen).is_some_and(is_hidden)
}

/// Whether OCR plainly reads another number in a cell. GTK 3 keeps a cell's old name if the app announces no change.
fn shows_other_number(seen: &Observation, cell: &Node) -> bool {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    let is_other = |line: &Match| {
        cell.rect.contains(line.point())
            && line.confidence >= MIN_CONFIDENCE
            && is_number(&line.text)
            && !resembles(&line.text, &cell.name)
    };
    cell.role == Role::Item
        && is_number(&cell.name)
        && unformatted_number(seen, cell).is_none()
        && seen.page.as_ref().is_some_and(|page| page.lines().iter().any(is_other))
}

fn can_show_text(node: &Node) -> bool {
    !matches!(node.role, Role::Window | Role::Document | Role::Password)
}

/// A widget that draws a number itself, as a calculator's display does, is a group with that number as its name.
fn writes_name(node: &Node) -> bool {
    let is_number = node.name.contains(char::is_numeric) && !node.name.contains(char::is_alphabetic);
    node.role.is_drawn_with_name() || node.role == Role::Group && is_number
}

/// A match of OCR, with the control that it is on. `None` if that control shows that OCR has misread.
fn merge(seen: &Observation, mut found: Match, carriers: &mut [Carrier], notes: &mut Vec<String>) -> Option<Candidate> {
    let point = found.point();
    let mut beneath: Vec<_> = carriers.iter_mut().filter(|it| seen.shows_at(seen.node(it.index), point)).collect();
    beneath.iter_mut().for_each(|carrier| carrier.is_merged = true);
    let order = |carrier: &&&mut Carrier| {
        let node = seen.node(carrier.index);
        // A row may hold a button that is named by all of its texts.
        let has_longer_name = found.fit == Fit::Whole && carrier.quality.0 != Fit::Whole;
        (precedence_of(node), node.is_disabled(), has_longer_name, node.rect.area())
    };
    let Some(carrier) = beneath.iter().min_by_key(order) else {
        let there = seen.snapshot.nodes.iter().filter(|node| can_show_text(node) && seen.shows_at(node, point));
        let written =
            there.filter_map(|node| Some((node, writes_name(node).then_some(&node.name).or(node.value.as_ref())?)));
        // A label may be as large as the button around it, which it follows.
        let innermost = written.rev().min_by_key(|(node, _)| node.rect.area());
        // OCR often reads an icon as one character. If another button has that very name, that button is meant.
        let is_elsewhere = |it: &Carrier| it.quality.0 == Fit::Whole && seen.node(it.index).role.is_pressable();
        let is_symbol = found.line.chars().count() == 1 && carriers.iter().any(is_elsewhere);
        let is_misread = |(node, text): &(&Node, &String)| match unformatted_number(seen, node) {
            Some(number) => drops_sign_or_point(&found.text, number),
            None if is_symbol && node.role.is_pressable() => !text.is_empty(),
            None if node.role.is_pressable() && abbreviates(&found.line, text) => false,
            None if node.role == Role::Item && unit_of(&found.text, text).is_some() => false,
            // The text goes on in the next label.
            None if **text == found.line && found.spelling != Spelling::Misread => false,
            None => !text.is_empty() && (resembles(text, &found.text) || resembles(text, &found.line)),
        };
        let Some((_, actual)) = innermost.filter(is_misread) else { return Some(Candidate::of_pixels(seen, found)) };
        notes.push(format!("What looks like {:?} at {point} is {actual:?}, the app says.", found.line));
        return None;
    };
    let (node, (fit, spelling)) = (seen.node(carrier.index), carrier.quality);
    // The name of a row, or of a button with two lines, joins texts that are labels of their own on the screen.
    found.fit = if node.role.is_pressable() && fit <= Fit::Start { fit } else { fit.min(found.fit) };
    // An editor's line number is read as the start of its line.
    let unnumbered = found.line.trim_start_matches(|it: char| it.is_ascii_digit()).trim_start();
    if unnumbered == found.text && node.value.iter().flat_map(|value| value.lines()).any(|it| it.trim() == unnumbered) {
        found.fit = Fit::Whole;
    }
    (found.spelling, found.partial) = (spelling, found.fit != Fit::Whole);
    // OCR may have added the button's icon.
    if node.role.is_pressable() && fit == Fit::Whole && !carrier.is_value && found.text.len() > node.name.len() {
        found.text.clone_from(&node.name);
    }
    let index = control_showing(seen, carrier.index);
    let (window, precedence) = (Some(node.window), precedence_of(seen.node(index)));
    Some(Candidate { node: Some(index), window, precedence, ..Candidate::of_pixels(seen, found) })
}

/// A key that shows "sin" may be named "Sine". OCR would have had to misread both ends of that name.
fn abbreviates(read: &str, name: &str) -> bool {
    let is_short_word = read.len() <= MAX_ABBREVIATION_BYTES && read.chars().all(char::is_lowercase);
    is_short_word && !name.starts_with(read) && name.to_lowercase().strip_prefix(read).is_some_and(|it| !it.is_empty())
}

/// The number in a spreadsheet's cell, which may be drawn rounded, with a currency or in any other format.
fn unformatted_number<'a>(seen: &Observation, node: &'a Node) -> Option<&'a str> {
    let has_sheets = seen.quirks(node.window).has_sheets;
    (has_sheets && node.role == Role::Item && node.name.parse::<f64>().is_ok()).then_some(&node.name)
}

/// Whether OCR has read a plain number that no format makes of this one.
fn drops_sign_or_point(read: &str, number: &str) -> bool {
    let has_lost_sign = number.starts_with('-') && !read.starts_with('-');
    read.parse::<f64>().is_ok() && (has_lost_sign || number != read && number.replace('.', "") == read)
}

/// A label inside a button or a row stands for that.
fn control_showing(seen: &Observation, index: NodeIndex) -> NodeIndex {
    let is_control = |&parent: &NodeIndex| precedence_of(seen.node(parent)) == Precedence::Control;
    // In GTK 3 a tab's whole page is inside the tab.
    let holds_it = |&parent: &NodeIndex| seen.node(parent).rect.contains(seen.node(index).rect.center());
    let parent = seen.node(index).role.is_passive().then(|| seen.ancestors(index).next()).flatten();
    let is_frame = |parent: &Node| {
        let is_expander = parent.role == Role::Button
            && parent.is(State::Expanded)
            && parent.has_own_text()
            && seen.quirks(parent.window).calls_expander_a_button;
        parent.is_group || is_expander && parent.name != seen.node(index).name
    };
    parent.filter(is_control).filter(holds_it).filter(|&parent| !is_frame(seen.node(parent))).unwrap_or(index)
}

fn precedence_of(node: &Node) -> Precedence {
    match node.role {
        role if role.is_pressable() => Precedence::Control,
        Role::Item | Role::Combobox => Precedence::Control,
        role if role.is_passive() => Precedence::Prose,
        _ => Precedence::Pixels,
    }
}

/// A control on which OCR did not find the text.
fn unread(
    words: &Words,
    seen: &Observation,
    carrier: &Carrier,
    near: &[Match],
    read: &[Candidate],
) -> Option<Candidate> {
    let (node, fit) = (seen.node(carrier.index), carrier.quality.0);
    let mut candidate = Candidate::of_node(seen, carrier.index, carrier.quality);
    // A value may be a whole document, which a caller who may not list controls must not get from a match.
    if carrier.is_value {
        (candidate.found.text, candidate.found.line) = (words.text.to_owned(), node.to_string());
    }
    let is_written = carrier.is_value || writes_name(node);
    if node.scrolled_out_of.is_some() {
        return is_written.then_some(candidate);
    }
    let control = control_showing(seen, carrier.index);
    let drawn = Candidate {
        node: Some(control),
        precedence: precedence_of(seen.node(control)),
        pixels: Pixels::Resemble,
        ..candidate.clone()
    };
    if let Some(label) = near.iter().find(|label| is_written && seen.shows_at(node, label.point())) {
        let found = Match { rect: label.rect, x: label.x, y: label.y, ..drawn.found };
        return Some(Candidate { found, ..drawn });
    }
    // A button whose icon is missing is blank, and still works.
    let is_invisible = !node.role.is_pressable() && is_blank(&seen.capture.image, node.rect);
    if is_invisible || !seen.shows_at(node, node.rect.center()) {
        return None;
    }
    let is_illegible = seen.page.as_ref().is_some_and(|page| page.missing_language.is_some());
    let has_room = has_room_for(seen, node, node.value.as_ref().filter(|_| carrier.is_value).unwrap_or(&node.name));
    // OCR often misses a lone digit or sign, which is seldom only the name of an icon.
    let is_symbol = node.role.is_pressable()
        && !node.name.contains(char::is_alphabetic)
        && !is_blank(&seen.capture.image, node.rect);
    if is_written
        && has_room
        && (is_illegible || is_symbol || has_read_twin(seen, node, read) || looks_labelled(seen, node))
    {
        return Some(drawn);
    }
    if fit == Fit::Whole && is_split_button(seen, carrier.index) {
        let button = Candidate::of_node(seen, carrier.index + 1, carrier.quality);
        let found = Match { text: node.name.clone(), ..button.found };
        return Some(Candidate { found, precedence: Precedence::Undrawn, ..button });
    }
    let precedence = match node.role {
        role if role.is_pressable() => {
            let is_whole = fit == Fit::Whole || without_remark(&node.name).is_some_and(|name| words.fits_whole(name));
            (is_whole && !is_title_button(seen, node)).then_some(Precedence::Undrawn)
        }
        _ if is_written => has_room.then_some(drawn.precedence.max(Precedence::Undrawn)),
        Role::Image => (fit == Fit::Whole).then_some(Precedence::Passive),
        role => (fit == Fit::Whole && !role.is_passive()).then_some(Precedence::Field),
    };
    Some(Candidate { precedence: precedence?, pixels: Pixels::Silent, ..drawn })
}

/// A button with an arrow beside it, which together fill a group. libadwaita gives the button's name to that group.
fn is_split_button(seen: &Observation, index: NodeIndex) -> bool {
    let [group, button, arrow, ..] = &seen.snapshot.nodes[index..] else { return false };
    [group.role, button.role, arrow.role] == [Role::Group, Role::Button, Role::Button]
        && !button.name.is_empty()
        && button.name == arrow.name
        && arrow.rect.width < button.rect.width
        && button.rect.union(arrow.rect).grown_by(2).intersection(group.rect) == Some(group.rect)
}

/// An icon is often named by its tooltip, which may end in its shortcut. Any other remark in brackets is left out only
/// after several words, since "Save (copy)" is not "Save".
fn without_remark(name: &str) -> Option<&str> {
    let (name, remark) = split_remark(name)?;
    (is_shortcut(remark) || name.split_whitespace().count() >= MIN_PHRASE_WORDS).then_some(name)
}

/// False for a text that must be cut off or scrolled, of which only OCR can tell what shows.
fn has_room_for(seen: &Observation, node: &Node, text: &str) -> bool {
    let scale = seen.scale();
    !text.contains('\n') && text.chars().count() as f64 * CHARACTER_AREA * scale * scale <= node.rect.area() as f64
}

/// Whether OCR read the same name on a control of the same shape, so that this one is no icon, and counts for `nth`.
fn has_read_twin(seen: &Observation, node: &Node, read: &[Candidate]) -> bool {
    read.iter().any(|twin| {
        let is_alike = |other: &Node| {
            (other.role, &other.name) == (node.role, &node.name) && other.rect.height.abs_diff(node.rect.height) <= 2
        };
        twin.control(seen).is_some_and(|other| is_alike(other) && 5 * node.rect.width >= 4 * other.rect.width)
    })
}

/// Whether it is a button too wide for an icon, with something drawn on it. In a web page that may be what covers it.
fn looks_labelled(seen: &Observation, node: &Node) -> bool {
    let Rect { width, height, .. } = node.rect;
    let margin = (height / 4) as i32;
    let inside = Rect::from_edges(
        node.rect.x + margin,
        node.rect.y + margin,
        node.rect.right() - margin,
        node.rect.bottom() - margin,
    );
    let quirks = seen.quirks(node.window);
    node.role.is_pressable() && width / 2 >= height && !quirks.shows_web_pages && !is_blank(&seen.capture.image, inside)
}

fn is_title_button(seen: &Observation, node: &Node) -> bool {
    seen.window(Some(node.window)).is_some_and(|window| node.rect.y.abs_diff(window.rect.y) < node.rect.height)
        && TITLE_BUTTONS.contains(&node.name.to_lowercase().as_str())
}

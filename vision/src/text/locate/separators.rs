//! Splits a line where a border crosses it or its background changes, as between tabs or at a highlighted item.

use diorama_geometry::Rect;
use image::RgbImage;

use super::icons::{beside_icons, solid_icon};
use super::lines::{Line, clusters};
use super::{Separator, TextBox};
use crate::colour::{Colour, alike, contrast};
use crate::picture::colour_at;

/// A piece with nothing this high in it holds only dots and dashes.
const MIN_TEXT_HEIGHT: u32 = 5;
/// The lines between the headings of a table are faint.
const SEPARATOR_CONTRAST: u8 = 12;
/// A box is cut at a space once it is this many times as wide as high, so that none takes long to read.
const MAX_PROPORTION: u32 = 120;

/// `marks` are the places of check boxes that have been erased.
pub(super) fn split(pane: &RgbImage, line: &Line, marks: &[Rect]) -> Vec<TextBox> {
    let Some(whole) = line.bounds() else { return Vec::new() };
    let mut cuts: Vec<i32> = separators(pane, whole).chain(beside_icons(line).into_iter().flatten()).collect();
    cuts.extend(solid_icon(pane, line).into_iter().flat_map(|icon| [icon.x, icon.right()]));
    cuts.extend(marks.iter().filter_map(|mark| mark.intersection(whole)).map(|mark| mark.x));
    let longest = MAX_PROPORTION * whole.height;
    let is_space = |x: &i32| (0..=whole.height as i32 / 4).all(|back| plain_column(pane, x - back, whole).is_some());
    let overlong = (whole.x..whole.right()).step_by(longest as usize).skip(1);
    cuts.extend(overlong.filter_map(|from| (from..whole.right()).find(is_space)));
    cuts.extend([whole.x, whole.right()]);
    cuts.sort_unstable();
    let areas = cuts.array_windows().map(|[left, right]| Rect::from_edges(*left, whole.y, *right, whole.bottom()));
    areas.filter_map(|area| piece(pane, line, area, marks)).collect()
}

/// The columns of `area` at which the background differs from what it was, both above the line and below it.
fn separators(pane: &RgbImage, area: Rect) -> impl Iterator<Item = i32> {
    let mut background = None;
    (area.x..area.right()).filter(move |&x| {
        let Some(ends) = plain_column(pane, x, area) else { return false };
        let differs =
            |before: [Colour; 2]| before.into_iter().zip(ends).all(|(a, b)| contrast(a, b) >= SEPARATOR_CONTRAST);
        background.replace(ends).is_some_and(differs)
    })
}

/// The ends of a column that has one colour from just above the line to just below it. No letter's column does.
pub(super) fn plain_column(pane: &RgbImage, x: i32, line: Rect) -> Option<[Colour; 2]> {
    let pixel = |y: i32| colour_at(pane, x, y);
    let middle = pixel(line.center().y)?;
    let is_plain = (line.y - 1..=line.bottom()).filter_map(pixel).all(|other| alike(middle, other));
    is_plain.then(|| [line.y - 1, line.bottom()].map(|y| pixel(y).unwrap_or(middle)))
}

/// The tight box of what the line has within `area`.
fn piece(pane: &RgbImage, line: &Line, area: Rect, marks: &[Rect]) -> Option<TextBox> {
    let inked = |x: &i32| plain_column(pane, *x, area).is_none();
    let (left, right) = ((area.x..area.right()).find(inked)?, (area.x..area.right()).rfind(inked)? + 1);
    let area = Rect::from_edges(left, area.y, right, area.bottom());
    let parts = line.parts.iter().filter_map(|part| part.intersection(area));
    let rect = parts.clone().reduce(Rect::union)?;
    let has_letters = parts.clone().any(|part| part.height >= MIN_TEXT_HEIGHT) && rect.y < line.baseline;
    if !has_letters || is_rounded_end(pane, rect) {
        return None;
    }
    let lead_in = Rect::from_edges(rect.x - 2 * rect.height as i32, rect.y, rect.x, rect.bottom());
    let wide_gap = (line.baseline - rect.y) * 2 / 3 + 1;
    Some(TextBox {
        rect,
        baseline: line.baseline.min(rect.bottom()),
        separator: separator(pane, lead_in, marks),
        narrowest: clusters(parts, wide_gap).iter().map(|cluster| cluster.width).min()?,
    })
}

/// What lies in the space before a text.
fn separator(pane: &RgbImage, space: Rect, marks: &[Rect]) -> Separator {
    if marks.iter().any(|mark| mark.intersection(space).is_some()) {
        return Separator::Control;
    }
    if separators(pane, space).next().is_none() {
        return Separator::None;
    }
    let columns = (space.x..space.right()).rev().map(|x| plain_column(pane, x, space).map(|[top, _]| top));
    let gap: Vec<Colour> = columns.skip_while(Option::is_none).map_while(|column| column).collect();
    let sum = |colour: Colour| colour.map(u16::from).iter().sum::<u16>();
    let is_bevel = gap.first().zip(gap.last()).is_some_and(|(&own, &beyond)| {
        let lines = || gap.iter().filter(|&&line| contrast(line, own) >= SEPARATOR_CONTRAST).map(|&line| sum(line));
        alike(own, beyond) && lines().any(|line| line > sum(own)) && lines().any(|line| line < sum(own))
    });
    if is_bevel { Separator::Control } else { Separator::Edge }
}

/// The end of a rounded button is shaped like a bracket, but has another colour on each side.
fn is_rounded_end(pane: &RgbImage, rect: Rect) -> bool {
    let beside = |x: i32| colour_at(pane, x, rect.center().y);
    let sides = beside(rect.x - 1).zip(beside(rect.right() + 1));
    rect.width * 2 <= rect.height && sides.is_some_and(|(left, right)| !alike(left, right))
}

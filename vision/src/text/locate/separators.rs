//! Splits a line where a border crosses it or its background changes, as between tabs or at a highlighted item.

use diorama_geometry::Rect;
use image::RgbImage;

use super::lines::Line;
use super::{Separator, TextBox, is_squarish};
use crate::text::colour::{Colour, alike, contrast};

/// A piece with nothing this high in it holds only dots and dashes.
const MIN_TEXT_HEIGHT: u32 = 5;
/// The lines between the headings of a table are faint.
const SEPARATOR_CONTRAST: u8 = 12;
const MIN_ICON_GAP: i32 = 3;
const MIN_SOLID_ICON_WIDTH: u32 = 10;
/// In a tree, an icon may come after a box that expands the row, and some dots.
const MAX_PIECES_BEFORE_LABEL: usize = 12;
/// A box is cut at a space once it is this many times as wide as high, so that none takes long to read.
const MAX_PROPORTION: u32 = 120;

/// `marks` are the places of check boxes that have been erased.
pub(super) fn split(pane: &RgbImage, line: &Line, marks: &[Rect]) -> Vec<TextBox> {
    let Some(whole) = line.parts.iter().copied().reduce(Rect::union) else { return Vec::new() };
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

/// The gaps after a leading icon and before a trailing one. Splitting an icon off keeps it from spoiling its label's
/// OCR. A short word that is mistaken for one is still read, and rejoins its line.
fn beside_icons(line: &Line) -> [Option<i32>; 2] {
    let words = clusters(line.parts.iter().copied(), MIN_ICON_GAP);
    let is_icon = |(end, rest): &(&Rect, &[Rect])| {
        let Some(top) = rest.iter().map(|word| word.y).min() else { return false };
        let is_taller = (line.baseline - end.y) * 2 > (line.baseline - top) * 3;
        let has_label = rest.iter().map(|word| word.width).sum::<u32>() > end.width;
        // A large round capital reaches a pixel below the baseline too.
        let hangs = end.bottom() > line.baseline + end.height as i32 / 18;
        is_squarish(**end) && has_label && (is_taller || end.y < top && hangs)
    };
    let leading = words.split_first().filter(is_icon).map(|(icon, _)| icon.right());
    [leading, words.split_last().filter(is_icon).map(|(icon, _)| icon.x - 1)]
}

/// An icon that all but touches the label after it, as the folder in a row of a tree does. Unlike a letter, it fills its
/// square, and reaches above and below the label.
fn solid_icon(pane: &RgbImage, line: &Line) -> Option<Rect> {
    let pieces = clusters(line.parts.iter().copied(), 1);
    let pixel = |x: i32, y: i32| pane.get_pixel_checked(x as u32, y as u32).map(|pixel| pixel.0);
    let icon_before = |index: usize| {
        let (piece, label) = (pieces[index - 1], &pieces[index..]);
        label.iter().map(|piece| piece.y).min().filter(|top| piece.y + 2 <= *top && *top < line.baseline)?;
        let background = pixel(label[0].x - 1, line.baseline)?;
        // Beside a letter of a highlighted item, the background is another.
        pixel(piece.right(), line.baseline).filter(|beside| alike(*beside, background))?;
        // The box that expands the row may be one shape with it.
        let side = piece.width.min(piece.height.max(MIN_SOLID_ICON_WIDTH));
        let icon = Rect { x: piece.right() - side as i32, width: side, ..piece };
        let inked = |y: i32| {
            (icon.x..icon.right()).filter(|&x| pixel(x, y).is_some_and(|it| !alike(it, background))).count() as u32
        };
        let is_solid = || (icon.y..icon.bottom()).map(inked).sum::<u32>() * 4 >= side * icon.height * 3;
        let hangs = (icon.bottom() - line.baseline) * 8 >= icon.height as i32;
        let has_label = label.iter().map(|piece| piece.width).sum::<u32>() > side;
        (side >= MIN_SOLID_ICON_WIDTH && hangs && has_label && is_solid()).then_some(icon)
    };
    (1..pieces.len().min(MAX_PIECES_BEFORE_LABEL)).find_map(icon_before)
}

/// The ends of a column that has one colour from just above the line to just below it. No letter's column does.
pub(super) fn plain_column(pane: &RgbImage, x: i32, line: Rect) -> Option<[Colour; 2]> {
    let pixel = |y: i32| pane.get_pixel_checked(x as u32, y as u32).map(|pixel| pixel.0);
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
    let beside = |x: i32| pane.get_pixel_checked(x as u32, rect.center().y as u32).map(|pixel| pixel.0);
    let sides = beside(rect.x - 1).zip(beside(rect.right() + 1));
    rect.width * 2 <= rect.height && sides.is_some_and(|(left, right)| !alike(left, right))
}

/// Joins parts, which come from left to right, where less than `gap` lies between them.
fn clusters(parts: impl Iterator<Item = Rect>, gap: i32) -> Vec<Rect> {
    let mut clusters: Vec<Rect> = Vec::new();
    for part in parts {
        match clusters.last_mut() {
            Some(cluster) if part.x - cluster.right() < gap => *cluster = cluster.union(part),
            _ => clusters.push(part),
        }
    }
    clusters
}

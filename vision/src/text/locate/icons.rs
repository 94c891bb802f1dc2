//! Finds the icons at the ends of a line of text, so that they are read apart from its label.

use diorama_geometry::Rect;
use image::RgbImage;

use super::is_squarish;
use super::lines::{Line, clusters};
use crate::colour::alike;
use crate::picture::colour_at;

const MIN_ICON_GAP: i32 = 3;
const MIN_SOLID_ICON_WIDTH: u32 = 10;
/// In a tree, an icon may come after a box that expands the row, and some dots.
const MAX_PIECES_BEFORE_LABEL: usize = 12;

/// The gaps after a leading icon and before a trailing one. Splitting an icon off keeps it from spoiling its label's
/// OCR. A short word that is mistaken for one is still read, and rejoins its line.
pub(super) fn beside_icons(line: &Line) -> [Option<i32>; 2] {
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
pub(super) fn solid_icon(pane: &RgbImage, line: &Line) -> Option<Rect> {
    let pieces = clusters(line.parts.iter().copied(), 1);
    let pixel = |x: i32, y: i32| colour_at(pane, x, y);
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

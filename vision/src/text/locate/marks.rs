//! Radio buttons and check boxes that are no taller than the letters beside them, and would be read as characters.

use diorama_geometry::{Point, Rect};
use image::{Rgb, RgbImage};

use super::lines::Line;
use crate::colour::{Colour, alike, commonest};
use crate::picture::{colour_at, outline};
use crate::shapes::bevelled_box;

/// In smaller text a bold letter has solid squares as large as a mark's.
const MIN_TEXT_SIZE: i32 = 7;
const MIN_MARK_SIZE: i32 = 6;
/// How many pixels above a line, and how many below, tell its background.
const BACKGROUND_SAMPLES: usize = 12;

/// Paints over the marks in a line and at its ends, and returns where they were.
///
/// A mark is a square, a disc or a diamond of one colour, with at most a thin border. No letter is solid like that. A
/// raised or sunken square at the start is one too.
pub(super) fn erase(pane: &mut RgbImage, line: &Line) -> Vec<Rect> {
    let Some(whole) = line.bounds() else { return Vec::new() };
    let size = line.baseline - whole.y;
    if size < MIN_TEXT_SIZE {
        return Vec::new();
    }
    let around = whole.grown_by(2);
    let columns = (around.x..around.right()).step_by(1 + around.width as usize / BACKGROUND_SAMPLES);
    let samples = columns.flat_map(|x| [around.y, around.bottom() - 1].map(|y| colour_at(pane, x, y)));
    let Some(background) = commonest(samples.flatten()) else { return Vec::new() };
    let (y, mut x, mut marks) = (line.baseline - size / 2, whole.x - size, Vec::new());
    while x < whole.right() + size {
        let seed = Point::new(x, y);
        x += run(pane, seed, (1, 0), 2 * size) + 1;
        let is_candidate =
            x - seed.x >= size / 2 && colour_at(pane, seed.x, y).is_some_and(|it| !alike(it, background));
        let middle = Point::new(seed.x.midpoint(x), y);
        if let Some(mark) = is_candidate.then(|| mark_at(pane, middle, size, background)).flatten() {
            paint(pane, mark, background);
            marks.push(mark);
        }
    }
    let start = Rect::from_edges(whole.x - 2 * size, whole.y - size / 2, whole.x + 2, whole.y + size / 2);
    if let Some(mark) = bevelled_box(pane, start, background) {
        paint(pane, mark, background);
        marks.push(mark);
    }
    marks
}

fn paint(pane: &mut RgbImage, area: Rect, colour: Colour) {
    for (x, y) in (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y))) {
        pane.get_pixel_mut_checked(x as u32, y as u32).into_iter().for_each(|it| *it = Rgb(colour));
    }
}

/// How many pixels beyond `from` have its very colour, up to `max`.
fn run(pane: &RgbImage, from: Point, (dx, dy): (i32, i32), max: i32) -> i32 {
    let colour = colour_at(pane, from.x, from.y);
    let same = |step: &i32| colour_at(pane, from.x + step * dx, from.y + step * dy) == colour;
    (1..=max).take_while(same).count() as i32
}

/// The mark around a point of its middle column, with its border.
fn mark_at(pane: &RgbImage, point: Point, size: i32, background: Colour) -> Option<Rect> {
    let reach = |from: Point, direction| run(pane, from, direction, 2 * size);
    let (top, bottom) = (point.y - reach(point, (0, -1)), point.y + reach(point, (0, 1)) + 1);
    let (centre, height) = (Point::new(point.x, top.midpoint(bottom)), bottom - top);
    let inside = Rect::from_edges(centre.x - reach(centre, (-1, 0)), top, centre.x + reach(centre, (1, 0)) + 1, bottom);
    let has_size = (MIN_MARK_SIZE.max(size * 3 / 5)..=2 * size).contains(&height);
    let is_solid = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().all(|it| reach(centre, it) >= (height - 3) / 4)
        && reach(centre, (1, 1)) + reach(centre, (-1, -1)) >= height * 2 / 5;
    let is_free = |border: &u32| outline(pane, inside.grown_by(border + 1)).all(|it| alike(it, background));
    let is_mark = has_size && inside.is_nearly_square() && is_solid;
    is_mark.then(|| (0..=1 + size as u32 / 5).find(is_free))?.map(|border| inside.grown_by(border))
}

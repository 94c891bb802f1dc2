//! Check boxes and radio buttons that only the pixels show.

use std::collections::HashSet;

use diorama_geometry::{Point, Rect};
use image::RgbImage;

use super::boxes::height_of;
use super::{bevelled_box, is_blank};
use crate::colour::{Colour, commonest, contrast};
use crate::picture::{colour_at, colours, outline};

/// A box's border or its inside differs from the background by at least this.
const MIN_CONTRAST: u8 = 16;
const MIN_SIDE: u32 = 8;
/// A tick or a dot differs from the inside of its box by at least this, in brightness. A greyed-out one may not.
const TICK_CONTRAST: u8 = 70;
/// The inside of an empty box is shaded by at most this.
const SHADING: u8 = 24;
/// A background with less brightness is that of a dark theme.
const DARK: u8 = 110;

/// What a box shows.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Tick {
    Blank,
    /// A tick or a dot.
    Ticked,
    /// A dark filling, which is how some themes draw a tick, and others a third state.
    Filled,
}

/// The check box or radio button of a label. That is the one after it if the label ends with a colon or that box has
/// no label of its own, and otherwise the one before it.
pub fn tick_box_of(image: &RgbImage, label: Rect, ends_with_colon: bool, window: Rect) -> Option<Rect> {
    let (height, y) = (height_of(label), label.center().y);
    let row = Rect::from_edges(window.x, y - height - 1, window.right(), y + height + 2);
    let background = commonest(outline(image, label.grown_by(1)))?;
    let part = |left: i32, right: i32| Rect::from_edges(left, row.y, right, row.bottom()).intersection(row);
    let is_last = |it: &Rect| is_blank(image, Rect::new(it.right() + 2, it.y, 2 * height as u32, it.height));
    let after = part(label.right() + 1, row.right()).and_then(|it| first_box(image, it, it.x..it.right(), background));
    let shape_before = |end: i32| {
        let area = part(end - 4 * height, end - 1)?;
        Some((area, first_shape(image, area, (end - 2 * height..area.right()).rev(), background)?))
    };
    let as_box = |(area, shape): (Rect, Rect)| is_box(image, area, shape, background).then_some(shape);
    let before = shape_before(label.x).and_then(|nearest| {
        // In a list of files, an icon stands between a row's box and its name.
        let is_icon = nearest.1.width as i32 <= 2 * height && 2 * (label.x - nearest.1.right()) >= height;
        as_box(nearest).or_else(|| as_box(shape_before(nearest.1.x).filter(|_| is_icon)?))
    });
    let corners = Rect::from_edges(label.x - 2 * height, y - height, label.x, y);
    let before = before.or_else(|| bevelled_box(image, corners, background).filter(|it| it.right() <= label.x));
    // OCR may have taken a small box for a part of the label's first letter.
    let is_apart = |it: &Rect| is_blank(image, Rect::new(it.right() + 1, it.y, height as u32 / 3, it.height));
    let at_start = || tick_box_in(image, label.grown_by(3)).filter(|it| it.x.abs_diff(label.x) <= 1 && is_apart(it));
    match after.filter(|it| ends_with_colon || is_last(it)) {
        Some(after) if !is_help_icon(image, after) => Some(after),
        // It may be a round box with a tick, and the one before the label may follow another label.
        Some(_) => {
            before.filter(|it| is_blank(image, Rect::new(it.x - 2 - height / 2, it.y, height as u32 / 2, it.height)))
        }
        None => before.or_else(at_start),
    }
}

/// Whether a shape is a round icon with a sign in it, such as a question mark. The inside of a radio button looks the same upside down.
pub(super) fn is_help_icon(image: &RgbImage, shape: Rect) -> bool {
    let at = |x, y| colour_at(image, x, y).map(brightness);
    let differ =
        |one: Option<u8>, other: Option<u8>| one.zip(other).is_some_and(|(a, b)| a.abs_diff(b) >= TICK_CONTRAST);
    let outside = at(shape.x - 1, shape.y - 1);
    let is_outside = |x, y| at(x, y).zip(outside).is_some_and(|(a, b)| a.abs_diff(b) <= SHADING);
    let is_round = (0..=(shape.height as i32 / 12).max(1)).all(|inset| {
        is_outside(shape.x + inset, shape.y + inset) && is_outside(shape.right() - 1 - inset, shape.y + inset)
    });
    // A bevel at the edge is darker above than below.
    let edge = shape.height as i32 / 5;
    let mut points = (shape.y + edge..shape.center().y)
        .flat_map(|y| (shape.x + 2 * edge..shape.right() - 2 * edge).map(move |x| (x, y)));
    shape.is_nearly_square()
        && is_round
        && points.any(|(x, y)| differ(at(x, y), at(x, shape.y + shape.bottom() - 1 - y)))
}

/// The square box that is the first thing in a cell or a row. An O or a D is none.
pub fn tick_box_in(image: &RgbImage, cell: Rect) -> Option<Rect> {
    // Further right, the text may be highlighted.
    let background = commonest(colours(image, Rect { x: cell.x + 1, width: 1, ..cell }))?;
    let area = Rect { width: cell.width.min(cell.height.saturating_mul(4)), ..cell };
    let found = first_box(image, area, area.x..area.right(), background)?;
    let inked = outline(image, found).filter(|&it| contrast(it, background) >= MIN_CONTRAST).count();
    (inked * 5 >= outline(image, found).count() * 4).then_some(found)
}

/// What the box or the radio button at the end of a row shows, or else the one at its start. `None` for a short row,
/// which may be a button with an icon.
pub fn tick_of_row(image: &RgbImage, row: Rect) -> Option<Tick> {
    // A focus ring runs along its edge.
    let area = Rect::from_edges(row.x + 2, row.y + 2, row.right() - 2, row.bottom() - 2);
    let (background, reach) = (commonest(colours(image, area))?, row.height as i32);
    let last = first_box(image, area, (area.right() - reach..area.right()).rev(), background);
    let found = last.or_else(|| first_box(image, area, area.x..area.x + reach, background));
    let found = found.filter(|_| row.width >= 2 * row.height)?;
    tick_in(image, found).or_else(|| is_empty_box(image, found).then_some(Tick::Blank))
}

/// Whether a row's box is blank, or only a little darker than the row, as it is under the pointer.
pub fn is_empty_box(image: &RgbImage, tick_box: Rect) -> bool {
    let is_like = |row| colours(image, middle_of(tick_box)).all(|it| contrast(it, row) <= SHADING);
    tick_in(image, tick_box) == Some(Tick::Blank)
        || commonest(outline(image, tick_box.grown_by(2))).is_some_and(is_like)
}

/// `None` unless the box is plainly empty, or plainly has a tick, a dot or a dark filling. A dash is neither.
pub fn tick_in(image: &RgbImage, tick_box: Rect) -> Option<Tick> {
    let around = brightness(commonest(outline(image, tick_box.grown_by(2)))?);
    let middle = middle_of(tick_box);
    let range = |rect| {
        let all = || colours(image, rect).map(brightness);
        all().min().zip(all().max())
    };
    let (darkest, lightest) = range(middle)?;
    let lines: Vec<_> = (middle.y..middle.bottom()).filter_map(|y| range(Rect { y, height: 1, ..middle })).collect();
    let has_even_lines = lines.iter().all(|(darkest, lightest)| lightest - darkest <= SHADING);
    if lightest - darkest >= TICK_CONTRAST {
        return (!has_even_lines).then_some(Tick::Ticked);
    }
    let is_shaded =
        has_even_lines && lines.array_windows().all(|[(upper, _), (lower, _)]| upper.abs_diff(*lower) < MIN_CONTRAST);
    match lightest - darkest <= SHADING {
        _ if is_disc_around_dot(image, tick_box, darkest) || is_ring_around_dot(image, tick_box, lightest, around) => {
            Some(Tick::Ticked)
        }
        true if around < DARK => (lightest.abs_diff(around) <= SHADING).then_some(Tick::Blank),
        is_even if (is_even || is_shaded && around >= DARK) && lightest >= around => Some(Tick::Blank),
        _ => (around >= DARK && around.saturating_sub(lightest) >= TICK_CONTRAST).then_some(Tick::Filled),
    }
}

/// Whether the inside of a box has no colour.
pub fn is_grey(image: &RgbImage, tick_box: Rect) -> bool {
    let is_grey = |[red, green, blue]: Colour| red.abs_diff(green).max(green.abs_diff(blue)) <= SHADING;
    colours(image, middle_of(tick_box)).all(is_grey)
}

/// This much lies within a diamond too.
fn middle_of(tick_box: Rect) -> Rect {
    let (margin, Rect { x, y, .. }) = ((tick_box.height as i32 + 3) * 3 / 10, tick_box);
    Rect::from_edges(x + margin, y + margin, tick_box.right() - margin, tick_box.bottom() - margin)
}

/// A light dot, of the brightness `dot`, may fill all of a box's middle. Around it the box is dark up to its edge, which a
/// border inside a focus ring is not.
fn is_disc_around_dot(image: &RgbImage, tick_box: Rect, dot: u8) -> bool {
    let (Point { x, y }, right, bottom) = (tick_box.center(), tick_box.right() - 1, tick_box.bottom() - 1);
    let at_depth = |depth| [(tick_box.x + depth, y), (right - depth, y), (x, tick_box.y + depth), (x, bottom - depth)];
    let is_dark = |(x, y)| colour_at(image, x, y).is_some_and(|it| dot.saturating_sub(brightness(it)) >= TICK_CONTRAST);
    (1..=(tick_box.height as i32 / 5).max(3)).flat_map(at_depth).all(is_dark)
}

/// A dark dot, of the brightness `dot`, may fill all of a radio button's middle. A square box that is filled so may be mixed.
fn is_ring_around_dot(image: &RgbImage, button: Rect, dot: u8, around: u8) -> bool {
    let (Point { x, y }, right, bottom) = (button.center(), button.right() - 1, button.bottom() - 1);
    let at = |(x, y)| colour_at(image, x, y).map(brightness);
    let is_round = [(button.x + 1, button.y), (right, bottom - 1)].into_iter().all(|corner| at(corner) == Some(around));
    let ring = [(button.x + 2, y), (right - 2, y), (x, button.y + 2), (x, bottom - 2)];
    is_round && ring.into_iter().all(|point| at(point).is_some_and(|it| it.saturating_sub(dot) >= TICK_CONTRAST))
}

fn brightness([red, green, blue]: Colour) -> u8 {
    ((2 * u16::from(red) + 5 * u16::from(green) + u16::from(blue)) / 8) as u8
}

fn is_ink(image: &RgbImage, area: Rect, point: Point, background: Colour) -> bool {
    area.contains(point)
        && colour_at(image, point.x, point.y).is_some_and(|it| contrast(it, background) >= MIN_CONTRAST)
}

fn first_box(image: &RgbImage, area: Rect, columns: impl Iterator<Item = i32>, background: Colour) -> Option<Rect> {
    first_shape(image, area, columns, background).filter(|&shape| is_box(image, area, shape, background))
}

/// The first shape in these columns of the area's middle row. Specks and lines before it, such as a focus rectangle, are
/// passed over.
fn first_shape(image: &RgbImage, area: Rect, columns: impl Iterator<Item = i32>, background: Colour) -> Option<Rect> {
    let mut taken = HashSet::new();
    let shape_at = |x: i32| {
        let (mut pending, mut bounds) = (vec![Point::new(x, area.center().y)], None::<Rect>);
        while let Some(point @ Point { x, y }) = pending.pop() {
            if is_ink(image, area, point, background) && taken.insert((x, y)) {
                bounds = Some(bounds.map_or(Rect::new(x, y, 1, 1), |it| it.union(Rect::new(x, y, 1, 1))));
                pending.extend((-1..=1).flat_map(|dy| (-1..=1).map(move |dx| Point::new(x + dx, y + dy))));
            }
        }
        bounds
    };
    columns.filter_map(shape_at).find(|shape| shape.width > 2)
}

/// Whether a shape is as wide as high, closed, and in no word.
fn is_box(image: &RgbImage, area: Rect, shape: Rect, background: Colour) -> bool {
    let is_ink = |point| is_ink(image, area, point, background);
    let Point { x, y } = shape.center();
    let sides = [(shape.x, y), (shape.right() - 1, y), (x, shape.y), (x, shape.bottom() - 1)];
    let is_closed = sides
        .into_iter()
        .all(|(x, y)| [(0, 0), (-1, 0), (0, -1)].into_iter().any(|(dx, dy)| is_ink(Point::new(x + dx, y + dy))));
    let beside = [shape.x - 2, shape.right() + 1].map(|x| Rect { x, width: 1, ..shape }.intersection(area));
    let mut beside = beside.into_iter().flatten().flat_map(|column| colours(image, column));
    let is_alone = beside.all(|it| contrast(it, background) < TICK_CONTRAST);
    shape.height >= MIN_SIDE && shape.is_nearly_square() && is_closed && is_alone
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    const ALL: Rect = Rect::new(0, 0, 100, 40);
    const BOX: Rect = Rect::new(20, 10, 13, 13);
    const LABEL: Rect = Rect::new(40, 12, 50, 10);

    /// A box with a grey border. `inside` gives the shade of a pixel, counted from the box's corner.
    fn form(background: u8, inside: impl Fn(i32, i32) -> u8) -> RgbImage {
        RgbImage::from_fn(100, 40, |x, y| {
            let point = Point::new(x as i32, y as i32);
            let is_inside = Rect::new(BOX.x + 1, BOX.y + 1, BOX.width - 2, BOX.height - 2).contains(point);
            let shade = if is_inside { inside(point.x - BOX.x, point.y - BOX.y) } else { 130 };
            Rgb([if BOX.contains(point) { shade } else { background }; 3])
        })
    }

    #[test]
    fn a_box_is_found_and_its_state_is_told_only_when_it_is_plain() {
        let drawn = |is_ink: fn(i32, i32) -> bool, ink, paper| move |x, y| if is_ink(x, y) { ink } else { paper };
        let (tick, dash, nothing): (fn(i32, i32) -> bool, _, _) =
            (|x, y| x + y == 12, (|_, y| y == 6) as fn(_, _) -> _, (|_, _| false) as fn(_, _) -> _);
        for (background, inside, expected) in [
            (220, drawn(nothing, 0, 255), Some(Tick::Blank)),
            (255, drawn(nothing, 0, 255), Some(Tick::Blank)),
            (220, drawn(tick, 0, 255), Some(Tick::Ticked)),
            (220, drawn(nothing, 0, 100), Some(Tick::Filled)),
            (240, drawn(|x, y| x.abs_diff(6).max(y.abs_diff(6)) <= 2, 255, 120), Some(Tick::Ticked)),
            (40, drawn(tick, 255, 90), Some(Tick::Ticked)),
            (40, drawn(nothing, 0, 50), Some(Tick::Blank)),
            (220, drawn(dash, 0, 255), None),
            (220, drawn(tick, 200, 255), None),
            (220, drawn(|x, y| x.abs_diff(6).max(y.abs_diff(6)) <= 3, 255, 120), Some(Tick::Blank)),
            (220, drawn(nothing, 0, 180), None),
            (40, drawn(nothing, 0, 255), None),
        ] {
            let image = form(background, inside);
            assert_eq!(
                [tick_box_of(&image, LABEL, false, ALL), tick_box_in(&image, Rect::new(15, 5, 80, 23))],
                [Some(BOX); 2]
            );
            assert_eq!(tick_in(&image, BOX), expected, "{background} {:?}", image[(26, 16)]);
        }
        assert_eq!(tick_box_of(&form(220, |_, _| 255), LABEL.moved_by(20, 0), false, ALL), None);
        assert_eq!(tick_box_of(&form(220, |_, _| 255), Rect::new(2, 12, 12, 10), false, ALL), Some(BOX));
    }

    #[test]
    fn a_shaded_box_is_blank_and_a_dark_dot_in_a_ring_is_a_tick() {
        assert_eq!(tick_in(&form(238, |_, y| (285 - 9 * y).min(255) as u8), BOX), Some(Tick::Blank));
        assert_eq!(tick_in(&form(238, |_, y| if y == 6 { 200 } else { 255 }), BOX), None);
        let radio = RgbImage::from_fn(100, 40, |x, y| match x.abs_diff(26).pow(2) + y.abs_diff(16).pow(2) {
            ..=4 => Rgb([75; 3]),
            5..=10 => Rgb([38; 3]),
            11..=29 => Rgb([255; 3]),
            30..=42 => Rgb([170; 3]),
            _ => Rgb([245; 3]),
        });
        assert_eq!(tick_in(&radio, BOX), Some(Tick::Ticked));
    }

    #[test]
    fn an_icon_may_stand_between_a_box_and_its_label() {
        let (mut image, label) = (form(255, |_, _| 255), Rect::new(62, 12, 30, 10));
        image::imageops::replace(&mut image, &RgbImage::from_pixel(11, 15, Rgb([90; 3])), 44, 9);
        assert_eq!(tick_box_of(&image, label, false, ALL), Some(BOX));
    }

    #[test]
    fn a_round_letter_is_no_box() {
        let is_ring = |x: u32, y: u32| (16..=36).contains(&(x.abs_diff(20).pow(2) + y.abs_diff(16).pow(2)));
        let image = RgbImage::from_fn(100, 40, |x, y| Rgb([if is_ring(x, y) { 0 } else { 255 }; 3]));
        assert_eq!(tick_box_in(&image, Rect::new(8, 5, 80, 23)), None);
    }
}

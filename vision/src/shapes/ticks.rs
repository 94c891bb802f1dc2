//! Check boxes and radio buttons that only the pixels show.

use std::collections::HashSet;

use diorama_geometry::{Point, Rect};
use image::RgbImage;

use super::boxes::height_of;
use crate::picture::{outline, rows};
use crate::text::colour::{Colour, commonest, contrast};

/// A box's border or its inside differs from the background by at least this.
const MIN_CONTRAST: u8 = 16;
const MIN_SIDE: u32 = 8;
/// A tick or a dot differs from the inside of its box by at least this, in brightness. A greyed-out one may not.
const TICK_CONTRAST: u8 = 70;
/// The inside of an empty box is shaded by at most this.
const SHADING: u8 = 24;
/// A background with less brightness is that of a dark theme.
const DARK: u8 = 110;

/// The box just before a label.
pub fn tick_box_before(image: &RgbImage, label: Rect) -> Option<Rect> {
    let (height, y) = (height_of(label), label.center().y);
    let area = Rect::from_edges(label.x - 4 * height, y - height - 1, label.x - 1, y + height + 2);
    let background = commonest(colours(image, Rect::from_edges(area.x, y, label.right(), y + 1)))?;
    first_box(image, area, (label.x - 2 * height..area.right()).rev(), background)
}

/// The box that is the first thing in a cell or a row.
pub fn tick_box_in(image: &RgbImage, cell: Rect) -> Option<Rect> {
    // Further right, the text may be highlighted.
    let background = commonest(colours(image, Rect { x: cell.x + 1, width: 1, ..cell }))?;
    let area = Rect { width: cell.width.min(cell.height.saturating_mul(4)), ..cell };
    first_box(image, area, area.x..area.right(), background)
}

/// `None` unless the box is plainly empty, or plainly has a tick, a dot or a dark filling. A dash is neither.
pub fn is_ticked(image: &RgbImage, tick_box: Rect) -> Option<bool> {
    let around = brightness(commonest(outline(image, tick_box.grown_by(2)))?);
    // This much lies within a diamond too.
    let (margin, Rect { x, y, .. }) = ((tick_box.height as i32 + 3) * 3 / 10, tick_box);
    let middle = Rect::from_edges(x + margin, y + margin, tick_box.right() - margin, tick_box.bottom() - margin);
    let range = |rect| {
        let all = || colours(image, rect).map(brightness);
        all().min().zip(all().max())
    };
    let (darkest, lightest) = range(middle)?;
    if lightest - darkest >= TICK_CONTRAST {
        let mut lines = (middle.y..middle.bottom()).filter_map(|y| range(Rect { y, height: 1, ..middle }));
        return lines.any(|(darkest, lightest)| lightest - darkest > SHADING).then_some(true);
    }
    match lightest - darkest <= SHADING {
        true if around < DARK => (lightest.abs_diff(around) <= SHADING).then_some(false),
        true if lightest >= around => Some(false),
        _ => (around >= DARK && around.saturating_sub(lightest) >= TICK_CONTRAST).then_some(true),
    }
}

fn colours(image: &RgbImage, rect: Rect) -> impl Iterator<Item = Colour> {
    rows(image, rect).flat_map(|row| row.as_chunks().0.iter().copied())
}

fn brightness([red, green, blue]: Colour) -> u8 {
    ((2 * u16::from(red) + 5 * u16::from(green) + u16::from(blue)) / 8) as u8
}

/// The first shape in these columns of the area's middle row, if it is as wide as high and the same on both sides. Specks
/// and lines before it, such as a focus rectangle, are passed over.
fn first_box(image: &RgbImage, area: Rect, columns: impl Iterator<Item = i32>, background: Colour) -> Option<Rect> {
    let is_ink = |point: Point| {
        let pixel = image.get_pixel_checked(point.x as u32, point.y as u32).filter(|_| area.contains(point));
        pixel.is_some_and(|pixel| contrast(pixel.0, background) >= MIN_CONTRAST)
    };
    let mut taken = HashSet::new();
    let shape_at = |x: i32| {
        let (mut pending, mut bounds) = (vec![Point::new(x, area.center().y)], None::<Rect>);
        while let Some(point @ Point { x, y }) = pending.pop() {
            if is_ink(point) && taken.insert((x, y)) {
                bounds = Some(bounds.map_or(Rect::new(x, y, 1, 1), |it| it.union(Rect::new(x, y, 1, 1))));
                pending.extend((-1..=1).flat_map(|dy| (-1..=1).map(move |dx| Point::new(x + dx, y + dy))));
            }
        }
        bounds
    };
    let shape = columns.filter_map(shape_at).find(|shape| shape.width > 2)?;
    let Point { x, y } = shape.center();
    let sides = [(shape.x, y), (shape.right() - 1, y), (x, shape.y), (x, shape.bottom() - 1)];
    let is_closed = sides
        .into_iter()
        .all(|(x, y)| [(0, 0), (-1, 0), (0, -1)].into_iter().any(|(dx, dy)| is_ink(Point::new(x + dx, y + dy))));
    (shape.height >= MIN_SIDE && shape.width.abs_diff(shape.height) <= 2 && is_closed).then_some(shape)
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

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
            (220, drawn(nothing, 0, 255), Some(false)),
            (255, drawn(nothing, 0, 255), Some(false)),
            (220, drawn(tick, 0, 255), Some(true)),
            (220, drawn(nothing, 0, 100), Some(true)),
            (40, drawn(tick, 255, 90), Some(true)),
            (40, drawn(nothing, 0, 50), Some(false)),
            (220, drawn(dash, 0, 255), None),
            (220, drawn(tick, 200, 255), None),
            (220, drawn(nothing, 0, 180), None),
            (40, drawn(nothing, 0, 255), None),
        ] {
            let image = form(background, inside);
            assert_eq!([tick_box_before(&image, LABEL), tick_box_in(&image, Rect::new(15, 5, 80, 23))], [Some(BOX); 2]);
            assert_eq!(is_ticked(&image, BOX), expected, "{background} {:?}", image[(26, 16)]);
        }
        assert_eq!(tick_box_before(&form(220, |_, _| 255), LABEL.moved_by(20, 0)), None);
    }
}

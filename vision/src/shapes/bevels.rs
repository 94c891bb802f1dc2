//! Check boxes that are only a raised or a sunken square, as in Motif and Java's AWT.

use diorama_geometry::{Point, Rect};
use image::RgbImage;

use crate::colour::Colour;
use crate::picture::{colour_at, colours, outline};

const SIDES: std::ops::RangeInclusive<u32> = 8..=20;

/// The leftmost such box whose top left corner is in `area`.
pub(crate) fn bevelled_box(image: &RgbImage, area: Rect, background: Colour) -> Option<Rect> {
    let corners = (area.x..area.right()).flat_map(|x| (area.y..area.bottom()).map(move |y| Point::new(x, y)));
    corners.into_iter().find_map(|corner| box_at(image, corner, background))
}

/// Two of its sides are lighter than the background and two are darker, which holds for no letter.
fn box_at(image: &RgbImage, Point { x, y }: Point, background: Colour) -> Option<Rect> {
    let near = colour_at(image, x, y).filter(|&it| it != background)?;
    let side = (0..=*SIDES.end()).take_while(|&step| colour_at(image, x, y + step as i32) == Some(near)).count() as u32;
    let square = SIDES.contains(&side).then(|| Rect::new(x, y, side, side))?;
    let far = colour_at(image, square.right() - 1, square.bottom() - 1)?;
    let shade = |colour: Colour| colour.iter().zip(background).map(|(&a, b)| i32::from(a) - i32::from(b)).sum::<i32>();
    // A tick may reach into them.
    let is_mostly = |edge: Rect, colour| 3 * colours(image, edge).filter(|&it| it == colour).count() as u32 >= 2 * side;
    let is_box = shade(near) * shade(far) < 0
        && is_mostly(Rect { height: 1, ..square }, near)
        && is_mostly(Rect { x: square.right() - 1, width: 1, ..square }, far)
        && is_mostly(Rect { y: square.bottom() - 1, height: 1, ..square }, far)
        && outline(image, square.grown_by(1)).all(|it| it == background);
    is_box.then_some(square)
}

//! Where things are in the viewer's window: the display's screen above, and a bar below.

use diorama_geometry::{Point, Rect, Size};

/// In the desktop's logical pixels.
pub const BAR_HEIGHT: u32 = 36;

#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    /// The display's size.
    pub screen: Size,
    /// All that is above the bar.
    pub viewport: Rect,
    /// The part of the viewport that shows the screen.
    pub picture: Rect,
    pub bar: Rect,
    /// The desktop's scale.
    pub scale: f64,
}

impl Layout {
    pub fn new(window: Size, scale: f64, screen: Size) -> Self {
        let bar_height = scaled(BAR_HEIGHT, scale).min(window.height);
        let viewport = Rect::new(0, 0, window.width, window.height - bar_height);
        // A fractional scale rounds a window's size, and stretching by a pixel or two would blur all of it.
        let is_exact = |have: u32, want: u32| (want..=want + 2).contains(&have);
        let picture = match is_exact(viewport.height, screen.height) && viewport.width >= screen.width {
            true => Rect::at(Point::new(((viewport.width - screen.width) / 2) as i32, 0), screen),
            false => fitted(screen, viewport.size()),
        };
        Self { screen, viewport, picture, bar: Rect::new(0, viewport.bottom(), window.width, bar_height), scale }
    }

    /// The pixel of the screen that shows at a position in the window, or the nearest one.
    pub fn to_screen(self, position: Point) -> Point {
        let Point { x, y } = map_pixel(position, self.picture, self.screen.into());
        let within = |at: i32, side: u32| at.min(side as i32 - 1).max(0);
        Point::new(within(x, self.screen.width), within(y, self.screen.height))
    }

    pub fn to_window(self, pixel: Point) -> Point {
        map_pixel(pixel, self.screen.into(), self.picture)
    }
}

/// Converts a length from the desktop's logical pixels to physical ones.
pub fn scaled(length: u32, scale: f64) -> u32 {
    (f64::from(length) * scale).round() as u32
}

/// The largest area of the screen's shape, centred in the viewport.
pub fn fitted(screen: Size, viewport: Size) -> Rect {
    let zoom = (f64::from(viewport.width) / f64::from(screen.width))
        .min(f64::from(viewport.height) / f64::from(screen.height));
    let (width, height) =
        (scaled(screen.width, zoom).min(viewport.width), scaled(screen.height, zoom).min(viewport.height));
    Rect::new(((viewport.width - width) / 2) as i32, ((viewport.height - height) / 2) as i32, width, height)
}

/// The pixel of `to` that corresponds to the middle of a pixel of `from`.
fn map_pixel(pixel: Point, from: Rect, to: Rect) -> Point {
    let along =
        |offset: i32, from: u32, to: u32| ((f64::from(offset) + 0.5) * f64::from(to) / f64::from(from)).floor() as i32;
    Point::new(
        along(pixel.x - from.x, from.width, to.width).saturating_add(to.x),
        along(pixel.y - from.y, from.height, to.height).saturating_add(to.y),
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_position_maps_to_a_pixel_and_an_enlarged_pixel_to_itself(
            window in (1..4000u32, 1..4000u32),
            screen in (64..4000u32, 64..4000u32),
            scale in 1.0..3.0,
            (x, y) in (-99..4000, -99..4000),
        ) {
            let layout = Layout::new(window.into(), scale, screen.into());
            prop_assert_eq!(layout.viewport.union(layout.picture), layout.viewport);
            let pixel = layout.to_screen(Point::new(x, y));
            prop_assert!(Rect::from(layout.screen).contains(pixel));
            if layout.picture.width >= screen.0 && layout.picture.height >= screen.1 {
                prop_assert_eq!(layout.to_screen(layout.to_window(pixel)), pixel);
            }
        }
    }
}

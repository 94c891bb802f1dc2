//! Between the pixels of an app that has switched resolution and those of the screen. Pure arithmetic.

use diorama_geometry::{Point, Rect, Size};

use super::placement::{SideLimits, SizeLimits};

/// Enlarges an area of the app's pixels to one of the screen's. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Stretch {
    x: Ratio,
    y: Ratio,
}

/// The ratio of the app's pixels to the screen's. Neither is zero, and `app` is at most `screen`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
struct Ratio {
    app: u32,
    screen: u32,
}

impl Stretch {
    /// A side that would shrink stays as it is.
    pub fn new(app: Size, screen: Size) -> Self {
        Self { x: Ratio::new(app.width, screen.width), y: Ratio::new(app.height, screen.height) }
    }

    /// For an app in a video mode of this size, or in none.
    pub fn of_mode(mode: Option<Size>, screen: Size) -> Self {
        mode.map(|mode| Self::new(mode, screen)).unwrap_or_default()
    }

    pub fn factors(self) -> (f64, f64) {
        (self.x.factor(), self.y.factor())
    }

    pub fn point_to_screen(self, point: Point) -> Point {
        Point::new(self.x.offset_to_screen(point.x), self.y.offset_to_screen(point.y))
    }

    /// The app's pixel that is drawn at a point.
    pub fn point_to_app(self, point: Point) -> Point {
        Point::new(self.x.offset_to_app(point.x), self.y.offset_to_app(point.y))
    }

    pub fn to_screen(self, rect: Rect) -> Rect {
        let size = Size::new(self.x.length_to_screen(rect.width), self.y.length_to_screen(rect.height));
        Rect::at(self.point_to_screen(rect.origin()), size)
    }

    pub fn to_app(self, rect: Rect) -> Rect {
        let size = Size::new(self.x.length_to_app(rect.width), self.y.length_to_app(rect.height));
        Rect::at(self.point_to_app(rect.origin()), size)
    }

    pub(super) fn limits_to_screen(self, limits: SizeLimits) -> SizeLimits {
        SizeLimits { width: self.x.limits_to_screen(limits.width), height: self.y.limits_to_screen(limits.height) }
    }
}

impl Default for Ratio {
    fn default() -> Self {
        Self { app: 1, screen: 1 }
    }
}

impl Ratio {
    fn new(app: u32, screen: u32) -> Self {
        if (1..screen).contains(&app) { Self { app, screen } } else { Self::default() }
    }

    fn factor(self) -> f64 {
        f64::from(self.screen) / f64::from(self.app)
    }

    fn offset_to_screen(self, offset: i32) -> i32 {
        rounded(offset.into(), self.screen, self.app).clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }

    /// Samples the centre of the screen's pixel, as drawing does.
    fn offset_to_app(self, offset: i32) -> i32 {
        ((2 * i128::from(offset) + 1) * i128::from(self.app)).div_euclid(2 * i128::from(self.screen)) as i32
    }

    fn length_to_screen(self, length: u32) -> u32 {
        rounded(length.into(), self.screen, self.app).try_into().unwrap_or(u32::MAX)
    }

    /// A nonzero length stays at least one pixel.
    fn length_to_app(self, length: u32) -> u32 {
        (rounded(length.into(), self.app, self.screen) as u32).max(length.min(1))
    }

    fn limits_to_screen(self, limits: SideLimits) -> SideLimits {
        let [min, max, base, step] =
            [limits.min, limits.max, limits.base, limits.step].map(|length| self.length_to_screen(length));
        // A step of one is no limit at all, and must not become one.
        SideLimits { min, max, base, step: if limits.step > 1 { step } else { limits.step } }
    }
}

fn rounded(value: i128, times: u32, over: u32) -> i128 {
    (2 * value * i128::from(times) + i128::from(over)).div_euclid(2 * i128::from(over))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_app_gets_back_the_place_that_it_asked_for(
            [a, b, c, d, width, height] in prop::array::uniform6(0..4000u32),
            (x, y) in (-4000..4000, -4000..4000),
        ) {
            let (stretch, asked) = (Stretch::new(Size::new(a, b), Size::new(c, d)), Rect::new(x, y, width, height));
            prop_assert_eq!(stretch.to_app(stretch.to_screen(asked)), asked);
        }

        #[test]
        fn the_mode_fills_the_screen_to_its_last_pixel([a, b, c, d] in prop::array::uniform4(1..4000u32)) {
            let (mode, screen) = (Size::new(a, b), Size::new(a + c, b + d));
            let last = |size: Size| Point::new(size.width as i32 - 1, size.height as i32 - 1);
            prop_assert_eq!(Stretch::new(mode, screen).to_screen(mode.into()), screen.into());
            prop_assert_eq!(Stretch::new(mode, screen).point_to_app(last(screen)), last(mode));
        }
    }
}

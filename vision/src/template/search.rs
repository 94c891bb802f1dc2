//! Tries every position, and abandons each as soon as it cannot beat the results so far.

use std::time::Instant;

use diorama_geometry::{Point, Rect};
use image::RgbImage;

use super::sums::Sums;
use super::{Template, distance};
use crate::picture::bounds;

const MAX_MATCHES: usize = 100;
/// A near miss is looked for this far below the threshold.
const NEAR_MISS_RANGE: f64 = 0.25;
/// Errors are whole numbers, so half of one absorbs the rounding in their lower bounds.
const ROUNDING: f64 = 0.5;
const PLACES_PER_CHECK: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    pub rect: Rect,
    /// From 0 to 1, where 1 means identical pixels.
    pub confidence: f32,
}

#[derive(Clone, Debug)]
pub struct ImageSearch {
    /// Best first, then from the top. None overlaps another.
    pub matches: Vec<Found>,
    /// If nothing matches, the best place below the threshold, if one comes near.
    pub nearest: Option<Found>,
    /// False if the deadline came first.
    pub complete: bool,
}

/// Finds the places wholly within `area` that look like `template` with a confidence of at least `threshold`.
pub fn find_image(
    screen: &RgbImage,
    area: Rect,
    template: &Template,
    threshold: f32,
    deadline: Instant,
) -> ImageSearch {
    let area = area.intersection(bounds(screen)).unwrap_or_default();
    let allowed = (1.0 - f64::from(threshold)) * template.variation;
    let mut search = Search {
        screen,
        area,
        template,
        sums: Sums::new(screen, area),
        allowed,
        error_limit: allowed + NEAR_MISS_RANGE * template.variation,
        matches: Vec::new(),
        nearest: None,
    };
    let complete = search.run(deadline);

    let found = |(error, rect): Place| Found { rect, confidence: (1.0 - error / template.variation).max(0.0) as f32 };
    let nearest = search.nearest.filter(|_| search.matches.is_empty()).map(found);
    ImageSearch { matches: search.matches.into_iter().map(found).collect(), nearest, complete }
}

/// An error, and where it was measured.
type Place = (f64, Rect);

struct Search<'a> {
    screen: &'a RgbImage,
    area: Rect,
    template: &'a Template,
    sums: Sums,
    /// The greatest error of a match.
    allowed: f64,
    /// The greatest error that could still change the result.
    error_limit: f64,
    /// Best first.
    matches: Vec<Place>,
    nearest: Option<Place>,
}

impl Search<'_> {
    /// Returns whether it finished before the deadline.
    fn run(&mut self, deadline: Instant) -> bool {
        let starts = |room: u32, length: u32| 0..(room + 1).saturating_sub(length) as usize;
        let mut costly_places = 0;
        for y in starts(self.area.height, self.template.size.height) {
            for x in starts(self.area.width, self.template.size.width) {
                if self.tiles_rule_out(x, y) {
                    continue;
                }
                if costly_places % PLACES_PER_CHECK == 0 && Instant::now() >= deadline {
                    return false;
                }
                costly_places += 1;
                self.try_place(Point::new(self.area.x + x as i32, self.area.y + y as i32));
            }
            if Instant::now() >= deadline {
                return false;
            }
        }
        true
    }

    fn tiles_rule_out(&self, x: usize, y: usize) -> bool {
        self.template.tilings.iter().any(|tiles| {
            let mut error = -ROUNDING;
            tiles.iter().any(|tile| {
                error += self.sums.min_error(x, y, tile);
                error > self.error_limit
            })
        })
    }

    fn try_place(&mut self, origin: Point) {
        let rect = Rect::at(origin, self.template.size);
        let overlaps = |(_, other): &Place| other.intersection(rect).is_some();
        let overlapped = self.matches.iter().find(|place| overlaps(place));
        let limit = overlapped.map_or(self.error_limit, |(error, _)| self.error_limit.min(error - 1.0));
        let Some(error) = self.error_within(origin, limit) else { return };

        if error > self.allowed {
            self.nearest = Some((error, rect));
            self.error_limit = self.allowed.max(error - 1.0);
            return;
        }
        self.matches.retain(|place| !overlaps(place));
        self.matches.insert(self.matches.partition_point(|(other, _)| *other <= error), (error, rect));
        self.matches.truncate(MAX_MATCHES);
        self.error_limit = self.matches.get(MAX_MATCHES - 1).map_or(self.allowed, |(worst, _)| worst - 1.0);
    }

    fn error_within(&self, origin: Point, limit: f64) -> Option<f64> {
        let limit = (limit >= 0.0).then_some(limit as u64)?;
        let colours = self.screen.as_chunks().0;
        let stride = self.screen.width() as usize;
        let start = origin.y as usize * stride + origin.x as usize;
        let error = self.template.pixels.iter().try_fold(0, |error, pixel| {
            let colour = colours[start + usize::from(pixel.y) * stride + usize::from(pixel.x)];
            Some(error + u64::from(distance(colour, pixel.colour))).filter(|&error| error <= limit)
        })?;
        Some(error as f64)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use image::{DynamicImage, Rgb, Rgba, RgbaImage};

    use super::*;
    use crate::picture::screenshot;
    use crate::{DEFAULT_THRESHOLD, crop};

    const MENU_BUTTON: Rect = Rect::new(1198, 14, 26, 26);

    fn cut(screen: &RgbImage, rect: Rect) -> RgbaImage {
        DynamicImage::from(crop(screen, rect)).into_rgba8()
    }

    fn search(screen: &RgbImage, picture: &RgbaImage, threshold: f32) -> ImageSearch {
        let deadline = Instant::now() + Duration::from_secs(60);
        find_image(screen, bounds(screen), &Template::new(picture).unwrap(), threshold, deadline)
    }

    #[test]
    fn a_piece_of_the_screen_is_found_once_and_exactly() {
        let screen = screenshot("gtk3_light.png");
        for rect in [MENU_BUTTON, Rect::new(380, 50, 300, 200), bounds(&screen)] {
            assert_eq!(search(&screen, &cut(&screen, rect), 1.0).matches, [Found { rect, confidence: 1.0 }]);
            assert_eq!(search(&screen, &cut(&screen, rect), DEFAULT_THRESHOLD).matches[0].rect, rect);
        }
    }

    #[test]
    fn ticked_boxes_do_not_match_empty_ones() {
        let screen = screenshot("nsis_components.png");
        let found = search(&screen, &cut(&screen, Rect::new(570, 373, 13, 13)), DEFAULT_THRESHOLD);
        assert_eq!(found.matches.iter().map(|found| found.rect.y).collect::<Vec<_>>(), [373, 389, 405]);
    }

    #[test]
    fn a_tinted_copy_matches_loosely_and_is_the_near_miss_of_a_strict_search() {
        let screen = screenshot("gtk3_light.png");
        let mut tinted = cut(&screen, MENU_BUTTON);
        tinted.pixels_mut().for_each(|pixel| pixel[0] -= 15);
        assert_eq!(search(&screen, &tinted, DEFAULT_THRESHOLD).matches[0].rect, MENU_BUTTON);
        let strict = search(&screen, &tinted, 0.999);
        assert_eq!((strict.matches.len(), strict.nearest.unwrap().rect), (0, MENU_BUTTON));
    }

    #[test]
    fn transparent_pixels_match_anything() {
        let screen = screenshot("gtk3_light.png");
        let mut holed = cut(&screen, MENU_BUTTON);
        (0..26).for_each(|n| holed.put_pixel(n, n, Rgba([255, 0, 0, 0])));
        assert_eq!(search(&screen, &holed, DEFAULT_THRESHOLD).matches[0], Found { rect: MENU_BUTTON, confidence: 1.0 });
        assert!(Template::new(&RgbaImage::new(4, 4)).is_none());
    }

    #[test]
    fn a_faint_icon_does_not_match_its_background() {
        let mut screen = RgbImage::from_pixel(200, 100, image::Rgb([250; 3]));
        image::imageops::replace(&mut screen, &RgbImage::from_pixel(4, 4, image::Rgb([230; 3])), 50, 50);
        let found = search(&screen, &cut(&screen, Rect::new(42, 42, 20, 20)), 0.9);
        assert_eq!(found.matches.len(), 1);
    }

    #[test]
    fn flat_and_tiny_templates_match_by_colour() {
        let mut screen = RgbImage::from_pixel(200, 200, Rgb([0, 200, 0]));
        screen.put_pixel(150, 199, Rgb([200, 0, 0]));
        let red = search(&screen, &RgbaImage::from_pixel(1, 1, Rgba([200, 0, 0, 255])), DEFAULT_THRESHOLD);
        assert_eq!(red.matches, [Found { rect: Rect::new(150, 199, 1, 1), confidence: 1.0 }]);
        let green = search(&screen, &RgbaImage::from_pixel(5, 5, Rgba([0, 200, 0, 255])), DEFAULT_THRESHOLD);
        assert_eq!((green.matches.len(), green.matches[1].rect), (MAX_MATCHES, Rect::new(5, 0, 5, 5)));
    }

    #[test]
    fn the_area_and_the_deadline_bound_the_search() {
        let screen = screenshot("gtk3_light.png");
        let template = Template::new(&cut(&screen, MENU_BUTTON)).unwrap();
        let within = |area, deadline| find_image(&screen, area, &template, DEFAULT_THRESHOLD, deadline);
        let later = Instant::now() + Duration::from_secs(60);
        assert_eq!(within(MENU_BUTTON.grown_by(500), later).matches[0].rect, MENU_BUTTON);
        assert_eq!(within(Rect::new(1198, 14, 25, 99), later).matches, []);
        assert!(!within(bounds(&screen), Instant::now()).complete);
    }
}

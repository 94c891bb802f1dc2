//! Menus that an app draws inside its window, as Swing does, so that only the pixels tell whether one is open.

use diorama_geometry::Rect;
use image::RgbImage;

use crate::picture::{colours, differences};

/// Whether a menu hung below `title` before, and has gone. The lower edge of what has changed was then its border.
pub fn has_lost_menu(before: &RgbImage, after: &RgbImage, title: Rect) -> bool {
    let hangs = |change: &Rect| change.intersection(title.grown_by(title.height)).is_some();
    let changed = differences(before, after).into_iter().filter(hangs).reduce(Rect::union);
    let Some(menu) = changed.filter(|menu| menu.bottom() > title.bottom() + 2 * title.height as i32) else {
        return false;
    };
    let edge_length = |image| {
        let row = |y| colours(image, Rect { y, height: 1, ..menu });
        row(menu.bottom() - 1).zip(row(menu.bottom())).filter(|(above, below)| above != below).count() as u32
    };
    edge_length(before) * 10 >= menu.width * 9 && edge_length(after) * 2 < menu.width
}

#[cfg(test)]
mod tests {
    use image::{Rgb, imageops};

    use super::*;

    #[test]
    fn a_menu_that_closes_is_told_from_one_that_opens_and_from_a_highlight() {
        let (title, closed) = (Rect::new(12, 4, 20, 10), RgbImage::from_pixel(100, 100, Rgb([240; 3])));
        let with_box = |height| {
            let mut image = closed.clone();
            imageops::replace(&mut image, &RgbImage::from_pixel(60, height, Rgb([120; 3])), 10, 2);
            image
        };
        assert!(has_lost_menu(&with_box(60), &closed, title));
        assert!(!has_lost_menu(&closed, &with_box(60), title));
        assert!(!has_lost_menu(&with_box(14), &closed, title));
    }
}

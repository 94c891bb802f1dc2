//! Cropping and scaling.

use diorama_geometry::{Rect, Size};
use image::RgbImage;
use pic_scale_safe::{ImageSize, ResamplingFunction, resize_rgb8};

use super::{bounds, rows};

/// The part of `area` that lies within the image.
pub fn crop(image: &RgbImage, area: Rect) -> RgbImage {
    let area = area.intersection(bounds(image)).unwrap_or_default();
    let bytes = rows(image, area).collect::<Vec<_>>().concat();
    RgbImage::from_raw(area.width, area.height, bytes).unwrap_or_default()
}

/// Scales to `size`. A whole-number zoom repeats pixels, so that they can be counted; any other is filtered.
pub fn resize(image: &RgbImage, size: Size) -> RgbImage {
    let (width, height) = image.dimensions();
    if width == 0 || height == 0 || Rect::from(size).is_empty() {
        return RgbImage::new(size.width, size.height);
    }
    if size.width.is_multiple_of(width) && size.height.is_multiple_of(height) {
        let (across, down) = (size.width / width, size.height / height);
        return RgbImage::from_fn(size.width, size.height, |x, y| *image.get_pixel(x / across, y / down));
    }
    let [from, to] = [bounds(image).size(), size].map(|size| ImageSize::new(size.width as usize, size.height as usize));
    let bytes = resize_rgb8(image, from, to, ResamplingFunction::CatmullRom);
    // It fails only for the empty sizes that were dealt with above.
    bytes.ok().and_then(|bytes| RgbImage::from_raw(size.width, size.height, bytes)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    fn checkers() -> RgbImage {
        RgbImage::from_fn(8, 8, |x, y| Rgb([if (x + y) % 2 == 0 { 0 } else { 255 }; 3]))
    }

    #[test]
    fn a_crop_stops_at_the_edge() {
        let corner = crop(&checkers(), Rect::new(7, -3, 50, 5));
        assert_eq!((corner.dimensions(), corner.into_raw()), ((1, 2), vec![255, 255, 255, 0, 0, 0]));
        assert_eq!(crop(&checkers(), Rect::new(8, 0, 5, 5)).dimensions(), (0, 0));
    }

    #[test]
    fn zooming_is_crisp_and_shrinking_blends() {
        let zoomed = resize(&checkers(), Size::new(24, 24));
        assert_eq!([0, 2, 3, 5].map(|x| zoomed.get_pixel(x, 0)[0]), [0, 0, 255, 255]);
        assert!(resize(&checkers(), Size::new(4, 4)).iter().all(|value| (110..145).contains(value)));
    }
}

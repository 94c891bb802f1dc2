//! Loading, cropping, encoding and comparing images.

mod compare;
mod differences;
mod encode;
mod load;
mod transform;

pub use compare::{Comparison, compare};
pub use differences::differences;
pub use encode::{Encoder, Format, is_own_image};
pub(crate) use load::decode;
pub use load::{check_loadable, is_image, load};
pub use transform::{crop, resize};

use diorama_geometry::{Rect, Size};
use image::RgbImage;

use crate::colour::Colour;

/// Bytes in a pixel of an [`RgbImage`].
pub(crate) const CHANNELS: usize = 3;

pub(crate) fn bounds(image: &RgbImage) -> Rect {
    Size::from(image.dimensions()).into()
}

/// The bytes of each row of `area`, as far as it lies within the image.
pub(crate) fn rows(image: &RgbImage, area: Rect) -> impl Iterator<Item = &[u8]> {
    let area = area.intersection(bounds(image)).unwrap_or_default();
    let stride = image.width() as usize * CHANNELS;
    (area.y..area.bottom()).map(move |y| {
        let start = y as usize * stride + area.x as usize * CHANNELS;
        &image.as_raw()[start..start + area.width as usize * CHANNELS]
    })
}

/// `None` outside the image.
#[inline]
pub(crate) fn colour_at(image: &RgbImage, x: i32, y: i32) -> Option<Colour> {
    image.get_pixel_checked(x as u32, y as u32).map(|pixel| pixel.0)
}

/// The colours of `area` row by row, as far as it lies within the image.
pub(crate) fn colours(image: &RgbImage, area: Rect) -> impl Iterator<Item = Colour> {
    rows(image, area).flat_map(|row| row.as_chunks::<CHANNELS>().0.iter().copied())
}

/// The colours along the edges of `rect`, as far as they are in the image.
pub(crate) fn outline(image: &RgbImage, rect: Rect) -> impl Iterator<Item = Colour> {
    let across = (rect.x..rect.right()).flat_map(move |x| [(x, rect.y), (x, rect.bottom() - 1)]);
    let down = (rect.y..rect.bottom()).flat_map(move |y| [(rect.x, y), (rect.right() - 1, y)]);
    across.chain(down).filter_map(move |(x, y)| colour_at(image, x, y))
}

#[cfg(test)]
pub(crate) fn screenshot(name: &str) -> RgbImage {
    load(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/desktop").join(name)).unwrap()
}

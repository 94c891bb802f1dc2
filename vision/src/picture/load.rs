//! Loads image files.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use diorama_geometry::{Rect, Size};
use image::{DynamicImage, ImageDecoder, ImageReader, Pixel, Rgb, RgbImage, Rgba};

use crate::Error;

const MAX_MEGABYTES: u64 = 64;
/// Enough for an 8K screen.
const MAX_MEGAPIXELS: u64 = 36;
const MEGA: u64 = 1_000_000;

/// Loads a PNG or JPEG, whatever its extension. Transparent parts become white, or black if the rest is light, so that
/// text of any colour on a transparent background is visible.
pub fn load(path: &Path) -> Result<RgbImage, Error> {
    let image = decode(path)?;
    if !image.color().has_alpha() {
        return Ok(image.into_rgb8());
    }
    let image = image.into_rgba8();
    let lightness = |pixel: &Rgba<u8>| (i64::from(pixel.to_luma()[0]) - 128) * i64::from(pixel[3]);
    let background = if image.pixels().map(lightness).sum::<i64>() > 0 { 0 } else { 255 };
    Ok(RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|value| ((value * alpha + background * (255 - alpha)) / 255) as u8))
    }))
}

/// Decodes a file and applies its EXIF orientation. The size is checked before any pixel is read.
pub(crate) fn decode(path: &Path) -> Result<DynamicImage, Error> {
    let name = path.display();
    let unreadable = |cause| Error::Invalid(format!("Cannot read the image {name}: {cause}."));
    let damaged = |cause| Error::Invalid(format!("{name} is not a valid PNG or JPEG image: {cause}."));

    // Asked before opening, because opening a named pipe would wait for its writer.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::Invalid(format!("{name} is not a file; give the path of a PNG or JPEG image.")));
    }
    check_loadable(path, metadata.len(), Size::default())?;

    let file = BufReader::new(File::open(path).map_err(unreadable)?);
    let reader = ImageReader::new(file).with_guessed_format().map_err(unreadable)?;
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    check_loadable(path, metadata.len(), Size::from(decoder.dimensions()))?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Refuses an image that is too large to load, in bytes or in pixels.
pub fn check_loadable(path: &Path, bytes: u64, size: Size) -> Result<(), Error> {
    let name = path.display();
    if bytes > MAX_MEGABYTES * MEGA {
        return Err(Error::Limit(format!("{name} is larger than the {MAX_MEGABYTES} MB that an image may have.")));
    }
    if Rect::from(size).area() > MAX_MEGAPIXELS * MEGA {
        return Err(Error::Limit(format!("{name} is {size}, over the {MAX_MEGAPIXELS} megapixels an image may have.")));
    }
    Ok(())
}

/// Whether a file starts as a PNG or a JPEG does.
pub fn is_image(file: &File) -> bool {
    let format = ImageReader::new(BufReader::new(file)).with_guessed_format().ok().and_then(|reader| reader.format());
    format.is_some_and(|format| format.reading_enabled())
}

#[cfg(test)]
mod tests {
    use image::{ImageFormat, RgbaImage};
    use tempfile::NamedTempFile;

    use super::*;

    fn saved(image: &DynamicImage, format: ImageFormat) -> NamedTempFile {
        let file = NamedTempFile::with_suffix(".dat").unwrap();
        image.save_with_format(file.path(), format).unwrap();
        file
    }

    fn written(bytes: &[u8]) -> NamedTempFile {
        let file = NamedTempFile::with_suffix(".png").unwrap();
        fs::write(file.path(), bytes).unwrap();
        file
    }

    #[test]
    fn every_kind_of_saved_image_loads() {
        let grey = DynamicImage::from(RgbImage::from_pixel(8, 8, Rgb([90; 3])));
        let kinds: [DynamicImage; 4] =
            [grey.to_luma8().into(), grey.to_luma_alpha16().into(), grey.to_rgb16().into(), grey.to_rgba8().into()];
        for kind in kinds {
            assert_eq!(load(saved(&kind, ImageFormat::Png).path()).unwrap(), grey.to_rgb8());
        }
        assert_eq!(load(saved(&grey, ImageFormat::Jpeg).path()).unwrap(), grey.to_rgb8());
    }

    #[test]
    fn a_palette_image_loads() {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![1, 2, 3, 7, 8, 9]);
        encoder.write_header().unwrap().write_image_data(&[1, 0]).unwrap();
        assert_eq!(load(written(&bytes).path()).unwrap().into_raw(), [7, 8, 9, 1, 2, 3]);
    }

    #[test]
    fn transparent_parts_contrast_with_the_rest() {
        for (ink, background) in [(20, 255), (240, 0)] {
            let image = RgbaImage::from_fn(2, 1, |x, _| Rgba([ink, ink, ink, [255, 0][x as usize]])).into();
            assert_eq!(
                load(saved(&image, ImageFormat::Png).path()).unwrap().into_raw(),
                [[ink; 3], [background; 3]].concat()
            );
        }
    }

    #[test]
    fn what_is_no_image_is_refused_by_name() {
        let (text, empty, cut) = (written(b"hello"), written(b""), written(b"\x89PNG\r\n\x1a\n\0\0"));
        for path in [text.path(), empty.path(), cut.path(), Path::new("/"), Path::new("/no/such.png")] {
            let error = load(path).unwrap_err();
            assert!(matches!(&error, Error::Invalid(why) if why.contains(path.to_str().unwrap())), "{error}");
        }
    }

    #[test]
    fn a_huge_image_is_refused_from_its_header() {
        let mut bytes = Vec::new();
        let encoder = png::Encoder::new(&mut bytes, 9000, 9000);
        encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
        assert!(matches!(load(written(&bytes).path()), Err(Error::Limit(why)) if why.contains("9000x9000")));

        let long = written(b"");
        long.as_file().set_len(MAX_MEGABYTES * MEGA + 1).unwrap();
        assert!(matches!(load(long.path()), Err(Error::Limit(why)) if why.contains("64 MB")));
    }
}

//! PNG and JPEG for screenshots.
//!
//! A PNG's pixels are one deflate stream, but a stream can be put together from pieces that never refer to each other.
//! So a picture is compressed in bands of rows, and a band that the last picture had too is not compressed again.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use flate2::{Compress, Compression, FlushCompress};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128_with_seed;
use zlib_rs::adler32::{adler32, adler32_combine};

use super::{CHANNELS, bounds};
use crate::Error;

const JPEG_QUALITY: u8 = 85;
const BAND_ROWS: usize = 16;
/// The fastest level that fits its Huffman codes to the data.
const DEFLATE_LEVEL: u32 = 2;
/// Up to this many bands are faster to compress on this thread than in the pool.
const FEW_BANDS: usize = 4;
/// Bands beyond this many compressed bytes are not kept: such a picture is a photo or a game, and will not repeat.
const MAX_KEPT_BYTES: usize = 1 << 20;

const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
const EMPTY_LAST_BLOCK: [u8; 2] = [0x03, 0x00];
const FLUSH_MARK: [u8; 4] = [0x00, 0x00, 0xff, 0xff];
/// The signature and the IHDR chunk.
const PNG_HEADER_BYTES: u64 = 33;
/// More than all of a PNG but its bands.
const FRAMING_BYTES: usize = 128;
const JPEG_FRAME: u8 = 0xc0;
const JPEG_SCAN: u8 = 0xda;
const ADLER_START: u32 = 1;
const FILTER_SUB: u8 = 1;
const FILTER_UP: u8 = 2;

#[derive(Clone, Copy, Debug, serde::Deserialize, Eq, schemars::JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Png,
    Jpeg,
}

/// Encodes the screenshots of one display. It keeps the last PNG's compressed bands, and no pixels.
#[derive(Default)]
pub struct Encoder {
    /// By the hash of a band's pixels.
    bands: HashMap<u128, Band>,
    /// For each band of the last PNG, from the top: the highest version of its rows if they had any, and its hash.
    hashes: Vec<(Option<u64>, u128)>,
}

struct Band {
    deflated: Vec<u8>,
    /// The Adler-32 and the length of what was deflated.
    checksum: u32,
    length: u64,
}

impl Encoder {
    pub fn encode(&mut self, image: &RgbImage, format: Format) -> Result<Vec<u8>, Error> {
        self.encode_versioned(image, format, &[])
    }

    /// Does not even read the bands that `versions` show to be as last time. It is empty, or has a number for each row.
    /// A row that changes gets a higher number than any row had before, and unrelated images have none in common.
    pub fn encode_versioned(&mut self, image: &RgbImage, format: Format, versions: &[u64]) -> Result<Vec<u8>, Error> {
        if bounds(image).is_empty() {
            return Err(Error::Invalid("The image would have no pixels.".into()));
        }
        let mut file = Vec::new();
        match format {
            Format::Png => self.write_png(image, versions, &mut file),
            Format::Jpeg => {
                JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY).encode_image(image).map_err(io::Error::other)
            }
        }
        .map_err(|cause| Error::Internal(format!("Cannot encode the image: {cause}.")))?;
        Ok(file)
    }

    fn write_png(&mut self, image: &RgbImage, versions: &[u64], file: &mut Vec<u8>) -> io::Result<()> {
        self.update_bands(image, versions)?;
        let bands = self.hashes.iter().map(|(_, hash)| &self.bands[hash]);
        let length = bands.clone().map(|band| band.deflated.len()).sum::<usize>() + FRAMING_BYTES;
        let mut stream = Vec::with_capacity(length);
        file.reserve(length);
        stream.extend(ZLIB_HEADER);
        let mut checksum = ADLER_START;
        for band in bands {
            stream.extend(&band.deflated);
            checksum = adler32_combine(checksum, band.checksum, band.length);
        }
        stream.extend(EMPTY_LAST_BLOCK);
        stream.extend(checksum.to_be_bytes());

        let mut kept = 0;
        self.bands.retain(|_, band| {
            kept += band.deflated.len();
            kept <= MAX_KEPT_BYTES
        });

        let mut encoder = png::Encoder::new(file, image.width(), image.height());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_chunk(png::chunk::IDAT, &stream)?;
        Ok(writer.finish()?)
    }

    /// Makes `self.bands` hold exactly the bands of `image`, and `self.hashes` their order.
    fn update_bands(&mut self, image: &RgbImage, versions: &[u64]) -> io::Result<()> {
        let stride = image.width() as usize * CHANNELS;
        let pixels = image.as_raw()[..stride * image.height() as usize].chunks(stride * BAND_ROWS);
        let mut versions = versions.chunks(BAND_ROWS).map(|rows| rows.iter().copied().max());
        let mut earlier = std::mem::take(&mut self.hashes).into_iter();
        let hash = |band| match (versions.next().flatten(), earlier.next()) {
            (Some(version), Some(known)) if known.0 == Some(version) => known,
            (version, _) => (version, xxh3_128_with_seed(band, stride as u64)),
        };
        self.hashes = pixels.clone().map(hash).collect();

        let mut wanted: HashMap<u128, &[u8]> = self.hashes.iter().map(|(_, hash)| *hash).zip(pixels).collect();
        self.bands.retain(|hash, _| wanted.remove(hash).is_some());
        let compress = |deflater: &mut Option<Compress>, (hash, pixels)| {
            let deflater = deflater.get_or_insert_with(|| Compress::new(Compression::new(DEFLATE_LEVEL), false));
            Ok((hash, Band::compress(deflater, pixels, stride)?))
        };
        let fresh: io::Result<Vec<_>> = if wanted.len() <= FEW_BANDS {
            let mut deflater = None;
            wanted.into_iter().map(|band| compress(&mut deflater, band)).collect()
        } else {
            Vec::from_iter(wanted).into_par_iter().with_min_len(FEW_BANDS / 2).map_init(|| None, compress).collect()
        };
        self.bands.extend(fresh?);
        Ok(())
    }
}

/// Whether a file is one that [`Encoder`] wrote, in this release or an earlier one, and that nothing has edited since.
///
/// Our PNG has one data chunk right after its header, whose stream ends in a flush and an empty block. Our JPEG is
/// known by its first segments, which are the same for every picture but for its size.
pub fn is_own_image(file: &File) -> bool {
    let part = |offset: u64, length: usize| {
        let mut bytes = vec![0; length];
        file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
    };
    let is_png = || {
        let chunk = part(PNG_HEADER_BYTES, 8)?;
        let end = PNG_HEADER_BYTES + 8 + u64::from(u32::from_be_bytes(*chunk.strip_suffix(b"IDAT")?.first_chunk()?));
        let ending = [FLUSH_MARK.as_slice(), &EMPTY_LAST_BLOCK].concat();
        // The stream's checksum follows it, and then the chunk's and the closing chunk.
        Some(part(end - 10, ending.len())? == ending && file.metadata().ok()?.len() == end + 16)
    };
    let is_jpeg = || {
        let ours = Encoder::default().encode(&RgbImage::new(1, 1), Format::Jpeg).ok()?;
        let marker = |code: u8| ours.windows(2).position(|bytes| bytes == [0xff, code]);
        let (size, scan) = (marker(JPEG_FRAME)? + 5, marker(JPEG_SCAN)?);
        let theirs = part(0, scan)?;
        Some(theirs[..size] == ours[..size] && theirs[size + 4..] == ours[size + 4..scan])
    };
    is_png() == Some(true) || is_jpeg() == Some(true)
}

impl Band {
    fn compress(deflater: &mut Compress, pixels: &[u8], stride: usize) -> io::Result<Self> {
        let filtered = filter(pixels, stride);
        let (mut deflated, start) = (Vec::new(), deflater.total_in());
        // A flush is complete once it leaves room to spare.
        while deflated.len() == deflated.capacity() {
            deflated.reserve(filtered.len() / 8 + FRAMING_BYTES);
            let unread = &filtered[(deflater.total_in() - start) as usize..];
            // This ends on a whole byte without ending the stream, so any band can follow, and it forgets this one.
            deflater.compress_vec(unread, &mut deflated, FlushCompress::Full)?;
        }
        deflated.shrink_to_fit();
        Ok(Self { deflated, checksum: adler32(ADLER_START, &filtered), length: filtered.len() as u64 })
    }
}

/// Applies PNG's Up filter to each row, and Sub to the first, which has no row above it in its band.
fn filter(pixels: &[u8], stride: usize) -> Vec<u8> {
    let subtract = |(value, known): (&u8, &u8)| value.wrapping_sub(*known);
    let mut filtered = Vec::with_capacity(pixels.len() + BAND_ROWS);
    filtered.push(FILTER_SUB);
    filtered.extend(&pixels[..CHANNELS]);
    filtered.extend(pixels[CHANNELS..stride].iter().zip(pixels).map(subtract));
    for (row, above) in pixels.chunks(stride).skip(1).zip(pixels.chunks(stride)) {
        filtered.push(FILTER_UP);
        filtered.extend(row.iter().zip(above).map(subtract));
    }
    filtered
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use image::Rgb;

    use super::*;
    use crate::picture::screenshot;

    fn round_trip(encoder: &mut Encoder, image: &RgbImage) -> usize {
        versioned_round_trip(encoder, image, &[])
    }

    fn versioned_round_trip(encoder: &mut Encoder, image: &RgbImage, versions: &[u64]) -> usize {
        let file = encoder.encode_versioned(image, Format::Png, versions).unwrap();
        assert!(image::load_from_memory(&file).unwrap().into_rgb8() == *image);
        // The PNG decoder forgives a wrong Adler-32, which libpng does not.
        let stream = &file[file.windows(4).position(|name| name == b"IDAT").unwrap() + 4..];
        flate2::read::ZlibDecoder::new(stream).read_to_end(&mut Vec::new()).unwrap();
        file.len()
    }

    #[test]
    fn a_png_is_exact_and_small_after_a_change() {
        let (mut encoder, mut image) = (Encoder::default(), screenshot("gtk3_light.png"));
        round_trip(&mut encoder, &image);
        image.put_pixel(1279, 15, Rgb([1, 2, 3]));
        assert!(round_trip(&mut encoder, &image) < 200_000);
    }

    #[test]
    fn versions_never_give_a_stale_band() {
        let (mut encoder, mut image, mut versions) = (Encoder::default(), RgbImage::new(20, 70), [0; 70]);
        for version in 1..400_u64 {
            let [x, y, grey, next, ..] = xxh3_128_with_seed(&[], version).to_le_bytes();
            image.put_pixel(u32::from(x % 20), u32::from(y % 70), Rgb([grey; 3]));
            versions[usize::from(y % 70)] = 2 * version;
            match next % 8 {
                0 | 1 => continue,
                2 => round_trip(&mut encoder, &image),
                3 => round_trip(&mut encoder, &RgbImage::from_pixel(20, 70, Rgb([grey; 3]))),
                4 => versioned_round_trip(&mut encoder, &RgbImage::new(20, 40), &[2 * version + 1; 40]),
                _ => versioned_round_trip(&mut encoder, &image, &versions),
            };
        }
    }

    #[test]
    fn bands_that_were_compressed_together_can_be_used_apart() {
        let (mut encoder, image) = (Encoder::default(), screenshot("gtk3_light.png"));
        round_trip(&mut encoder, &image);
        let upwards = image.chunks(image.width() as usize * CHANNELS * BAND_ROWS).rev().flatten().copied();
        round_trip(&mut encoder, &RgbImage::from_raw(image.width(), image.height(), upwards.collect()).unwrap());
    }

    #[test]
    fn the_same_bytes_in_another_shape_are_not_mistaken() {
        let mut encoder = Encoder::default();
        for (width, height) in [(4, 6), (6, 4), (1, 24), (24, 1)] {
            round_trip(&mut encoder, &RgbImage::from_raw(width, height, (0..72).collect()).unwrap());
        }
    }

    #[test]
    fn the_band_cache_is_bounded_for_noise() {
        let mut encoder = Encoder::default();
        let noise = RgbImage::from_fn(1000, 500, |x, y| {
            let [red, green, blue, ..] = xxh3_128_with_seed(&x.to_le_bytes(), y.into()).to_le_bytes();
            Rgb([red, green, blue])
        });
        assert!(round_trip(&mut encoder, &noise) > MAX_KEPT_BYTES);
        assert!(encoder.bands.values().map(|band| band.deflated.len()).sum::<usize>() <= MAX_KEPT_BYTES);
        round_trip(&mut encoder, &noise);
    }

    #[test]
    fn our_images_are_distinguished_from_other_encoders() {
        let is_ours = |write: &dyn Fn(&mut File)| {
            let mut file = tempfile::tempfile().unwrap();
            write(&mut file);
            is_own_image(&file)
        };
        for image in [screenshot("gtk3_light.png"), RgbImage::new(1, 1), RgbImage::new(300, 17)] {
            for (ours, theirs) in [(Format::Png, image::ImageFormat::Png), (Format::Jpeg, image::ImageFormat::Jpeg)] {
                assert!(is_ours(&|file| file.write_all(&Encoder::default().encode(&image, ours).unwrap()).unwrap()));
                assert!(!is_ours(&|file| image.write_to(file, theirs).unwrap()));
            }
        }
    }

    #[test]
    fn a_jpeg_decodes_and_an_empty_image_is_refused() {
        let file = Encoder::default().encode(&RgbImage::new(9, 5), Format::Jpeg).unwrap();
        assert_eq!(image::load_from_memory_with_format(&file, image::ImageFormat::Jpeg).unwrap().width(), 9);
        assert!(matches!(Encoder::default().encode(&RgbImage::new(0, 5), Format::Png), Err(Error::Invalid(_))));
    }
}

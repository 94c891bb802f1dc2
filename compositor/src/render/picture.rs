//! The pixels that captures share, and which of their rows have changed.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use diorama_geometry::Size;
use image::RgbImage;

pub const RGB_BYTES: usize = 3;

/// Shared by all pictures, so that no two have a version in common.
static NEXT_VERSION: AtomicU64 = AtomicU64::new(0);

pub struct VersionedImage {
    image: Arc<RgbImage>,
    /// For each row, the version in which it last changed.
    rows: Arc<Vec<u64>>,
    /// The version that is being written.
    version: u64,
    /// An earlier image, and the first version that it lacks. Updating it is quicker than copying all of `image`.
    spare: Option<(Arc<RgbImage>, u64)>,
}

/// The versions of the rows of one image.
#[derive(Default)]
pub struct RowVersions(Weak<RgbImage>, Arc<Vec<u64>>);

impl RowVersions {
    /// `None` if they belong to another image.
    pub fn of(&self, image: &Arc<RgbImage>) -> Option<Arc<Vec<u64>>> {
        std::ptr::eq(self.0.as_ptr(), Arc::as_ptr(image)).then(|| self.1.clone())
    }
}

impl VersionedImage {
    pub fn new(size: Size) -> Self {
        let rows = Arc::new(vec![next_version(); size.height as usize]);
        Self { image: Arc::new(RgbImage::new(size.width, size.height)), rows, version: next_version(), spare: None }
    }

    /// The image as it is now, which later writes leave alone. It is the same `Arc` as last time if no pixel differs.
    pub fn share(&mut self) -> (Arc<RgbImage>, RowVersions) {
        self.version = next_version();
        (self.image.clone(), RowVersions(Arc::downgrade(&self.image), self.rows.clone()))
    }

    /// Replaces a part of one row.
    pub fn write(&mut self, x: usize, y: usize, pixels: &[u8]) {
        let start = (y * self.image.width() as usize + x) * RGB_BYTES;
        let place = start..start + pixels.len();
        if self.image.as_raw()[place.clone()] == *pixels {
            return;
        }
        if Arc::strong_count(&self.image) > 1 {
            let own = self.updated_spare().unwrap_or_else(|| Arc::new(RgbImage::clone(&self.image)));
            self.spare = Some((std::mem::replace(&mut self.image, own), self.version));
        }
        // This also detaches every `Weak`, so that none takes the changed image for the one that it knew.
        let image: &mut [u8] = Arc::make_mut(&mut self.image).as_mut();
        image[place].copy_from_slice(pixels);
        Arc::make_mut(&mut self.rows)[y] = self.version;
    }

    pub fn drop_spare(&mut self) {
        self.spare = None;
    }

    /// `None` if there is no spare, or if it is still in use.
    fn updated_spare(&mut self) -> Option<Arc<RgbImage>> {
        let (spare, lacked) = self.spare.take()?;
        let mut spare = Arc::into_inner(spare)?;
        let stride = spare.width() as usize * RGB_BYTES;
        let rows = spare.chunks_mut(stride).zip(self.image.chunks(stride)).zip(self.rows.iter());
        rows.filter(|(_, version)| **version >= lacked).for_each(|((old, new), _)| old.copy_from_slice(new));
        Some(Arc::new(spare))
    }
}

fn next_version() -> u64 {
    NEXT_VERSION.fetch_add(1, Ordering::Relaxed)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use image::Rgb;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SIDE: u32 = 4;

    #[derive(Clone, Debug)]
    enum Op {
        Write { x: u32, y: u32, grey: u8 },
        Capture { is_kept: bool },
        DropOldestCapture,
        DropSpare,
        Replace,
    }

    fn op() -> impl Strategy<Value = Op> {
        prop_oneof![
            8 => (0..SIDE, 0..SIDE, 0..3_u8).prop_map(|(x, y, grey)| Op::Write { x, y, grey }),
            6 => any::<bool>().prop_map(|is_kept| Op::Capture { is_kept }),
            4 => Just(Op::DropOldestCapture),
            1 => Just(Op::DropSpare),
            1 => Just(Op::Replace),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_capture_and_no_version_is_ever_stale(ops in prop::collection::vec(op(), 1..100)) {
            let fresh = || (VersionedImage::new(Size::new(SIDE, SIDE)), RgbImage::new(SIDE, SIDE));
            let (mut picture, mut expected) = fresh();
            let (mut kept, mut published, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
            for op in ops {
                match op {
                    Op::Write { x, y, grey } => {
                        picture.write(x as usize, y as usize, &[grey; RGB_BYTES]);
                        expected.put_pixel(x, y, Rgb([grey; RGB_BYTES]));
                    }
                    Op::Capture { is_kept } => {
                        let (image, versions) = picture.share();
                        prop_assert_eq!(&*image, &expected);
                        prop_assert!(versions.of(&image).is_some());
                        published.push(versions);
                        for versions in published.iter().filter_map(|it| it.of(&image)) {
                            for (y, row) in image.chunks(SIDE as usize * RGB_BYTES).enumerate() {
                                prop_assert_eq!(&*seen.entry((y, versions[y])).or_insert_with(|| row.to_vec()), row);
                            }
                        }
                        kept.extend(is_kept.then(|| (image, expected.clone())));
                    }
                    Op::DropOldestCapture => drop(kept.drain(..kept.len().min(1))),
                    Op::DropSpare => picture.drop_spare(),
                    Op::Replace => (picture, expected) = fresh(),
                }
                prop_assert!(kept.iter().all(|(image, then)| **image == *then));
            }
        }
    }

    #[test]
    fn two_buffers_take_turns_while_the_last_capture_is_kept() {
        let mut picture = VersionedImage::new(Size::new(SIDE, SIDE));
        let mut last = picture.share().0;
        let mut buffers = vec![last.as_raw().as_ptr()];
        for grey in 1..=4 {
            picture.write(0, 0, &[grey; RGB_BYTES]);
            last = picture.share().0;
            buffers.push(last.as_raw().as_ptr());
        }
        assert_eq!(buffers[2..], buffers[..3]);
    }
}

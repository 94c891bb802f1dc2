//! Frames for the page: a PNG of each area that has changed since the last.
//!
//! A frame is [`FRAME_BYTE`], the picture's width and height, and then for each area its x, its y, the length of its PNG
//! and that PNG. Every number is a little-endian `u32`.

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::Cursor;
use diorama_error::{Code, OrFail, Result};
use diorama_geometry::Size;
use diorama_process::off_thread;
use diorama_vision::{Encoder, Format, crop, differences, resize};
use image::RgbImage;
use tokio::time::Instant;

use super::{FRAME_BYTE, Session};
use crate::viewing::{CONNECTION_BROKEN, FRAME_INTERVAL};

const THUMBNAIL_SIDE: u32 = 480;
/// Over 30 frames a second, which leaves more of the machine to the agent than 60 would.
const WATCHING_INTERVAL: Duration = Duration::from_millis(25);
/// Rendering a frame holds up input for some milliseconds, which would show in an action this short. So it waits.
const BRIEF_ACTION: Duration = Duration::from_millis(40);
const THUMBNAIL_INTERVAL: Duration = Duration::from_millis(250);

impl Session {
    /// A frame is taken only when the page is ready for it, so a slow page skips frames and holds up nothing.
    pub(super) async fn send_frames(&self, is_thumbnail: bool) -> Result<()> {
        let mut frames = self.viewer.view().frames(Cursor::Shown);
        let mut shown = Arc::<RgbImage>::default();
        loop {
            let permit = self.frame_permits.acquire().await.or_fail(Code::Internal, CONNECTION_BROKEN)?;
            frames.changed().await;
            self.viewer.display.control.await_brief_action(BRIEF_ACTION).await;
            let image = frames.next().await?.image;
            let interval = match self.viewer.display.control.person_has_control() {
                _ if is_thumbnail => THUMBNAIL_INTERVAL,
                true => FRAME_INTERVAL,
                false => WATCHING_INTERVAL,
            };
            frames.pause_until(Instant::now() + interval);
            if Arc::ptr_eq(&image, &shown) {
                continue;
            }
            let encode = move || {
                let image = if is_thumbnail { Arc::new(thumbnail(&image)) } else { image };
                (changes(&shown, &image), image)
            };
            let message;
            (message, shown) = off_thread(encode).await?;
            if let Some(message) = message? {
                permit.forget();
                self.outgoing.send_bytes(message).await?;
            }
        }
    }
}

fn thumbnail(image: &RgbImage) -> RgbImage {
    let longest = image.width().max(image.height()).max(THUMBNAIL_SIDE);
    let shrunk = |side: u32| (side * THUMBNAIL_SIDE / longest).max(1);
    resize(image, Size::new(shrunk(image.width()), shrunk(image.height())))
}

/// `None` if there are none.
fn changes(before: &RgbImage, after: &RgbImage) -> Result<Option<Vec<u8>>> {
    let areas = differences(before, after);
    let mut message = vec![FRAME_BYTE];
    message.extend([after.width(), after.height()].into_iter().flat_map(u32::to_le_bytes));
    for area in &areas {
        let png = Encoder::default().encode(&crop(after, *area), Format::Png)?;
        message.extend([area.x as u32, area.y as u32, png.len() as u32].into_iter().flat_map(u32::to_le_bytes));
        message.extend(png);
    }
    Ok((!areas.is_empty()).then_some(message))
}

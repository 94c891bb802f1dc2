//! Finds the text whose appearance a recorded client was waiting for.

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{LayerKind, WindowId};
use diorama_display::{Capture, is_hidden};
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, Page};

use super::labels::{decode, find_text, is_reliable, read, reads_the_same_enlarged};
use crate::call::Call;
use crate::trace::{RecordedFrame, Recording};

/// How long a new window may take to paint its content.
const FIRST_PAINT: Duration = Duration::from_secs(1);
const MIN_LETTERS: usize = 4;
/// In a window of more lines than this, a third have to be new. Otherwise a toolbar or a status bar has only caught up.
const FEW_LINES: usize = 8;
/// Each costs a second run of OCR.
const MAX_CANDIDATES: usize = 4;
/// How far a colour may vary along a row and still be background.
const BACKGROUND_TOLERANCE: u8 = 12;
/// Antialiasing reaches this far beyond a line's rect.
const FRINGE: u32 = 2;

/// The time between the previous step and an input.
pub(super) struct Pause<'a> {
    pub start: &'a Arc<RecordedFrame>,
    pub end: &'a Arc<RecordedFrame>,
    /// The window that got the input, and the label that the input waits for by itself.
    pub window: WindowId,
    pub target: Option<&'a str>,
    /// What the client looked for meanwhile.
    pub sought: &'a [String],
    /// What earlier steps have entered. Its echo says nothing about the app.
    pub entered: &'a [String],
}

pub(super) enum NewText {
    /// The client looked for it, so it mattered and is spelt right.
    Sought(String),
    Guessed(String),
}

impl Pause<'_> {
    /// `None` if nothing appeared that is worth a wait.
    pub async fn new_text(&self, call: &Call, recording: &Recording) -> Option<NewText> {
        let earlier = self.first_page(call, recording).await?;
        if self.target.is_some_and(|target| find_text(&earlier, target).iter().all(|found| found.fit > Fit::Start)) {
            return None;
        }
        let capture = decode(self.end).await?.narrowed_to(self.window)?;
        let later = read(call, &capture).await?;
        let has_appeared = |text: &&String| find_text(&earlier, text).is_empty() && !find_text(&later, text).is_empty();
        if let Some(text) = self.sought.iter().rfind(has_appeared) {
            return Some(NewText::Sought(text.clone()));
        }

        let mut lines = later.lines();
        lines.retain(|line| self.is_in_content(line) && has_words(&line.text));
        let count = lines.len();
        lines.retain(|line| is_new(&earlier, line));
        if count > FEW_LINES && lines.len() * 3 < count {
            return None;
        }
        let is_echo = |line: &Match| self.entered.iter().any(|text| text.trim().contains(&line.text));
        lines.retain(|line| is_reliable(call, line) && !line.faint && is_fixed_wording(&line.text) && !is_echo(line));
        lines.retain(|line| has_margin_on_right(&capture, line.rect));
        for line in lines.into_iter().take(MAX_CANDIDATES) {
            if reads_the_same_enlarged(call, &capture.image, &line).await == Some(true) {
                return Some(NewText::Guessed(line.text));
            }
        }
        None
    }

    /// The window's text as a replay would first find it: uncovered, and painted. `None` if it did not change again.
    async fn first_page(&self, call: &Call, recording: &Recording) -> Option<Page> {
        let between = recording.screencast.iter().filter(|frame| frame.at > self.start.at && frame.at <= self.end.at);
        let frames = std::iter::once(self.start).chain(between);
        let frames: Vec<_> = frames.filter(|frame| !is_hidden(&frame.scene, self.window)).collect();
        let page_of = async |frame: &Arc<RecordedFrame>| match Arc::ptr_eq(frame, self.end) {
            true => None,
            false => read(call, &decode(frame).await?.narrowed_to(self.window)?).await,
        };
        let first = *frames.first()?;
        let page = page_of(first).await?;
        if !page.lines().is_empty() {
            return Some(page);
        }
        page_of(frames.iter().rfind(|frame| frame.at <= first.at + FIRST_PAINT)?).await
    }

    /// Not in a tooltip, a menu or another window.
    fn is_in_content(&self, line: &Match) -> bool {
        let top = self.end.scene.layer_at(line.point());
        top.is_some_and(|layer| layer.window == Some(self.window) && layer.kind != LayerKind::Popup)
    }
}

/// The same line, misread in one of two frames, is not new.
fn is_new(earlier: &Page, line: &Match) -> bool {
    let is_misreading = |other: &Match| other.rect == line.rect;
    find_text(earlier, &line.text).is_empty() && !earlier.nearest(&line.text, 1).iter().any(is_misreading)
}

/// Icons are read as a letter or two.
fn has_words(text: &str) -> bool {
    text.split_whitespace().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() >= MIN_LETTERS)
}

/// Digits and symbols indicate times, sizes and paths, which differ from run to run, and an ellipsis a passing state.
fn is_fixed_wording(text: &str) -> bool {
    has_words(text) && text.chars().all(|c| c.is_alphabetic() || " .,!?:".contains(c)) && !text.ends_with("..")
}

/// Whether there is only background for a letter's height on its right. Otherwise the edge of a field may have cut it.
fn has_margin_on_right(capture: &Capture, line: Rect) -> bool {
    let beside = Rect::new(line.right() + FRINGE.cast_signed(), line.y, line.height, line.height);
    let is_plain = |row: image::buffer::Pixels<'_, image::Rgb<u8>>| {
        let row: Vec<_> = row.collect();
        row.iter().all(|pixel| pixel.0.iter().zip(row[0].0).all(|(a, b)| a.abs_diff(b) <= BACKGROUND_TOLERANCE))
    };
    beside.intersection(capture.area) == Some(beside)
        && diorama_vision::crop(&capture.image, beside).rows().all(is_plain)
}

#[cfg(test)]
mod tests {
    use image::RgbImage;

    use super::*;

    #[test]
    fn only_fixed_wording_is_waited_for() {
        assert!(["Ready", "Installation Complete", "Did you know?"].into_iter().all(is_fixed_wording));
        assert!(!["12:04", "Copied 3 files", "Loading...", "C:\\Demo", "Il l"].into_iter().any(is_fixed_wording));
    }

    #[test]
    fn text_at_the_edge_of_a_field_or_a_window_may_be_cut() {
        let shade = |x| if x == 100 { 128 } else { 255 };
        let image = RgbImage::from_fn(200, 40, |x, _| image::Rgb([shade(x); 3]));
        let capture = Capture { area: Rect::new(0, 0, 200, 40), image: Arc::new(image), scene: None };
        let ending_at = |right: i32| has_margin_on_right(&capture, Rect::new(right - 50, 10, 50, 12));
        assert_eq!([70, 94, 170, 195].map(ending_at), [true, false, true, false]);
    }
}

//! OCR on a trace's frames, which gives an exported scenario labels to click and texts to wait for.

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::Frame;
use diorama_display::{Capture, Observation};
use diorama_geometry::Point;
use diorama_process::off_thread;
use diorama_vision::{Fit, Match, Page, Query, QueryOptions};
use image::ImageFormat;
use serde_json::Value;
use tokio::time::Instant;

use crate::call::Call;
use crate::properties::Object;
use crate::trace::{RecordedFrame, TracedCall};

const OCR_TIMEOUT: Duration = Duration::from_secs(30);
/// Anything longer is prose, where it matters which part is clicked.
const MAX_LABEL_LENGTH: usize = 80;
const MIN_CONFIDENCE: f32 = 0.5;
const MIN_TEXT_BYTES: usize = 6;

async fn ocr(call: &Call, frame: &Arc<RecordedFrame>) -> Option<Page> {
    read(call, &decode(frame).await?).await
}

async fn decode(frame: &Arc<RecordedFrame>) -> Option<Capture> {
    let saved = frame.clone();
    let image =
        off_thread(move || image::load_from_memory_with_format(&saved.png, ImageFormat::Png)).await.ok()?.ok()?;
    Some(Capture::from(Frame { image: Arc::new(image.into_rgb8()), scene: frame.scene.clone() }))
}

async fn read(call: &Call, capture: &Capture) -> Option<Page> {
    capture
        .read(
            call.display().map_or(call.supervisor.reader(), |display| &display.reader),
            None,
            None,
            Instant::now() + OCR_TIMEOUT,
        )
        .await
        .ok()
        .filter(|page| page.complete)
}

fn find(page: &Page, text: &str) -> Vec<Match> {
    Query::new(text, QueryOptions::default()).map(|query| page.find(&query)).unwrap_or_default()
}

fn is_reliable(call: &Call, label: &Match) -> bool {
    label.confidence >= MIN_CONFIDENCE
        && label.text.chars().count() <= MAX_LABEL_LENGTH
        && label.text.contains(char::is_alphanumeric)
        && !call.supervisor.secrets().appears_in(&label.text)
}

/// Replaces a click's coordinates with the label that was at that point, if there was one.
pub(super) async fn click_by_label(call: &Call, traced: &TracedCall, arguments: &mut Object) -> Option<()> {
    let is_whole_click = arguments.get("action").is_none_or(|action| action == "click");
    let point = traced.entry.mark.point.filter(|_| is_whole_click && arguments.contains_key("x"))?;
    let frame = traced.before.as_ref()?;
    let capture = decode(frame).await?;
    let page = read(call, &capture).await?;
    // A click on a disabled control did nothing, where a click on its label would wait for it to be enabled.
    let label = page.label_at(point).filter(|label| is_reliable(call, label) && !label.faint)?;
    let owner = |point: Point| frame.scene.window_at(point).map(|window| window.id);
    // A double click picks one word of several, and a named window may have been behind another.
    let picks_word = arguments.get("count").and_then(Value::as_u64) > Some(1) && label.text.contains(' ');
    if picks_word || owner(label.point()) != traced.entry.mark.window.as_ref().map(|window| window.id) {
        return None;
    }

    let locator = Observation::locator_for(call.view().ok()?, capture, page, &label, arguments.contains_key("window"))?;
    super::replace(arguments, &["x", "y", "relative"], serde_json::json!(locator).as_object()?.clone());
    Some(())
}

/// Text that appeared between two frames without input. `None` if waiting for `target` is enough.
pub(super) async fn new_text(
    call: &Call,
    earlier: &Arc<RecordedFrame>,
    later: &Arc<RecordedFrame>,
    target: Option<&str>,
) -> Option<String> {
    if Arc::ptr_eq(earlier, later) {
        return None;
    }
    let earlier = ocr(call, earlier).await?;
    if target.is_some_and(|target| find(&earlier, target).iter().all(|found| found.fit > Fit::Start)) {
        return None;
    }
    // Digits and symbols indicate times, sizes and paths, which differ from run to run.
    let is_stable =
        |text: &str| text.len() >= MIN_TEXT_BYTES && text.chars().all(|c| c.is_alphabetic() || " .,!?:".contains(c));
    let lines = ocr(call, later).await?.lines().into_iter();
    let mut candidates = lines.filter(|line| is_reliable(call, line) && is_stable(&line.text));
    candidates.find(|line| find(&earlier, &line.text).is_empty()).map(|line| line.text)
}

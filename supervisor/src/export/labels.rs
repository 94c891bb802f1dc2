//! OCR on a trace's frames, which gives an exported scenario labels to click.

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::Frame;
use diorama_display::{Capture, Observation};
use diorama_geometry::{Point, Size};
use diorama_process::off_thread;
use diorama_vision::{Fit, Match, Page, Query, QueryOptions};
use image::{ImageFormat, RgbImage};
use serde_json::Value;
use tokio::time::Instant;

use crate::call::Call;
use crate::properties::Object;
use crate::trace::{RecordedFrame, TracedCall};

const OCR_TIMEOUT: Duration = Duration::from_secs(30);
/// Anything longer is prose, where it matters which part is clicked.
const MAX_LABEL_LENGTH: usize = 80;
const MIN_CONFIDENCE: f32 = 0.5;

pub(super) async fn decode(frame: &Arc<RecordedFrame>) -> Option<Capture> {
    let saved = frame.clone();
    let image =
        off_thread(move || image::load_from_memory_with_format(&saved.png, ImageFormat::Png)).await.ok()?.ok()?;
    Some(Capture::from(Frame { image: Arc::new(image.into_rgb8()), scene: frame.scene.clone() }))
}

pub(super) async fn read(call: &Call, capture: &Capture) -> Option<Page> {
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

pub(crate) fn find_text(page: &Page, text: &str) -> Vec<Match> {
    Query::new(text, QueryOptions::default()).map(|query| page.find(&query)).unwrap_or_default()
}

/// OCR's confidence says little, but it seldom makes the same mistake at two sizes.
pub(super) async fn reads_the_same_enlarged(call: &Call, image: &RgbImage, label: &Match) -> Option<bool> {
    let around = label.rect.grown_by(label.rect.height).intersection(Size::from(image.dimensions()).into())?;
    let size = Size::new(around.width * 3 / 2, around.height * 3 / 2);
    let enlarged = diorama_vision::resize(&diorama_vision::crop(image, around), size);
    let page = read(call, &Capture { area: size.into(), image: Arc::new(enlarged), scene: None }).await?;
    // A search of the page would forgive the very letters that are in doubt.
    Some(page.lines().iter().any(|line| letters(&line.text).contains(&letters(&label.text))))
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether the label is spelt right: as the app has named the control there, or else by a second reading.
async fn is_confirmed(call: &Call, traced: &TracedCall, capture: &Capture, label: &Match) -> bool {
    let mut of_point = traced.entry.mark.replacements.iter().filter(|(names, _)| names.contains(&"x"));
    match of_point.find_map(|(_, with)| with.get("name").or(with.get("text"))?.as_str()) {
        Some(name) => letters(name) == letters(&label.text),
        None => reads_the_same_enlarged(call, &capture.image, label).await == Some(true),
    }
}

pub(super) fn is_reliable(call: &Call, label: &Match) -> bool {
    label.confidence >= MIN_CONFIDENCE
        && label.text.chars().count() <= MAX_LABEL_LENGTH
        && label.text.contains(char::is_alphanumeric)
        && !call.supervisor.secrets().appears_in(&label.text)
}

/// Replaces a click's coordinates with the label that was at that point, if there was one.
pub(super) async fn click_by_label(
    call: &Call,
    traced: &TracedCall,
    sought: &[String],
    arguments: &mut Object,
) -> Option<()> {
    let is_whole_click = arguments.get("action").is_none_or(|action| action == "click");
    let point = traced.entry.mark.point.filter(|_| is_whole_click && arguments.contains_key("x"))?;
    let frame = traced.before.as_ref()?;
    let capture = decode(frame).await?;
    let page = read(call, &capture).await?;
    // A click on a disabled control did nothing, where a click on its label would wait for it to be enabled.
    let mut label = page.label_at(point).filter(|label| is_reliable(call, label) && !label.faint)?;
    let owner = |point: Point| frame.scene.window_at(point).map(|window| window.id);
    // A double click picks one word of several, and a named window may have been behind another.
    let picks_word = arguments.get("count").and_then(Value::as_u64) > Some(1) && label.text.contains(' ');
    if picks_word || owner(label.point()) != traced.entry.mark.window.as_ref().map(|window| window.id) {
        return None;
    }
    if !is_confirmed(call, traced, &capture, &label).await {
        // The client that looked for this label knew how it is spelt.
        let is_label = |found: &Match| found.fit == Fit::Whole && label.rect.contains(found.point());
        label.text = sought.iter().rfind(|text| find_text(&page, text).iter().any(is_label))?.clone();
    }

    let locator = Observation::locator_for(call.view().ok()?, capture, page, &label, arguments.contains_key("window"))?;
    super::replace(arguments, &["x", "y", "relative"], serde_json::json!(locator).as_object()?.clone());
    Some(())
}

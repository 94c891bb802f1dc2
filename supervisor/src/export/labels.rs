//! Reading the frames of a trace, to aim and pace a replay by their words.

use std::sync::Arc;
use std::time::Duration;

use diorama_geometry::{Point, Rect};
use diorama_vision::{Fit, Match, Page, Query, QueryOptions, reading_order};
use image::ImageFormat;
use serde_json::Value;
use tokio::time::Instant;

use crate::aim::Sight;
use crate::call::Call;
use crate::definition::Object;
use crate::off_thread;
use crate::trace::film::Shot;
use crate::trace::recording::Traced;

const READING_TIME: Duration = Duration::from_secs(30);
/// Anything longer is prose, where it matters which part is clicked.
const LONGEST_LABEL: usize = 80;
const LEAST_CONFIDENCE: f32 = 0.5;
const SHORTEST_SIGN: usize = 6;

async fn read(call: &Call, shot: &Arc<Shot>) -> Option<Page> {
    let saved = shot.clone();
    let image =
        off_thread(move || image::load_from_memory_with_format(&saved.png, ImageFormat::Png)).await.ok()?.ok()?;
    let sight = Sight {
        image: Arc::new(image.into_rgb8()),
        scene: Some(shot.scene.clone()),
        area: Rect::from(shot.scene.size),
    };
    sight.read(call, None, Instant::now() + READING_TIME).await.ok().filter(|page| page.complete)
}

fn find(page: &Page, text: &str) -> Vec<Match> {
    Query::new(text, QueryOptions::default()).map(|query| page.find(&query)).unwrap_or_default()
}

fn is_dependable(call: &Call, label: &Match) -> bool {
    label.confidence >= LEAST_CONFIDENCE
        && label.text.chars().count() <= LONGEST_LABEL
        && label.text.contains(char::is_alphanumeric)
        && !call.supervisor.secrets().shows_in(&label.text)
}

/// Aims a click at the label that was under its point, if there was one.
pub(super) async fn anchor(call: &Call, traced: &Traced, arguments: &mut Object) -> Option<()> {
    let is_whole_click = arguments.get("action").is_none_or(|action| action == "click");
    let point = traced.entry.mark.point.filter(|_| is_whole_click && arguments.contains_key("x"))?;
    let shot = traced.before.as_ref()?;
    let page = read(call, shot).await?;
    // A click on a disabled control did nothing, where a click on its label would wait for it to be enabled.
    let label = page.label_at(point).filter(|label| is_dependable(call, label) && !label.faint)?;
    let owner = |point: Point| shot.scene.window_at(point).map(|window| window.id);
    // A double click picks one word of several, and a named window may have been behind another.
    let picks_word = arguments.get("count").and_then(Value::as_u64) > Some(1) && label.text.contains(' ');
    if picks_word || owner(label.point()) != traced.entry.mark.window.as_ref().map(|window| window.id) {
        return None;
    }

    let mut rivals = find(&page, &label.text);
    rivals.retain(|rival| {
        rival.fit == Fit::Whole && (!arguments.contains_key("window") || owner(rival.point()) == owner(point))
    });
    reading_order(&mut rivals);
    let index = rivals.iter().position(|rival| label.rect.contains(rival.point()))?;
    arguments.retain(|name, _| !["x", "y", "relative"].contains(&name.as_str()));
    arguments.shift_insert(0, "text".into(), label.text.into());
    if rivals.len() > 1 {
        arguments.shift_insert(1, "nth".into(), (index + 1).into());
    }
    Some(())
}

/// Words that came up by themselves between two frames. `None` if waiting for `target` covers that.
pub(super) async fn new_words(
    call: &Call,
    earlier: &Arc<Shot>,
    later: &Arc<Shot>,
    target: Option<&str>,
) -> Option<String> {
    if Arc::ptr_eq(earlier, later) {
        return None;
    }
    let earlier = read(call, earlier).await?;
    if target.is_some_and(|target| find(&earlier, target).iter().all(|found| found.fit > Fit::Start)) {
        return None;
    }
    // Digits and signs make times, sizes and paths, which differ from run to run.
    let is_wording =
        |text: &str| text.len() >= SHORTEST_SIGN && text.chars().all(|c| c.is_alphabetic() || " .,!?:".contains(c));
    let lines = read(call, later).await?.lines().into_iter();
    let mut signs = lines.filter(|line| is_dependable(call, line) && is_wording(&line.text));
    signs.find(|line| find(&earlier, &line.text).is_empty()).map(|line| line.text)
}

//! The one sequence of frames and steps. A frame that several steps have seen is in it once for each of them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use diorama_geometry::{Point, Rect, Size};
use serde::Serialize;

use super::Report;
use super::pictures::Pictures;
use super::rows::{FAILED, Row};
use crate::trace::{CallOutcome, RecordedFrame};

/// A step that only reads takes no frame, so what it has waited for is first in one that is up to this much later.
const FRAME_LAG: Duration = Duration::from_millis(300);
/// Around what is shown of a frame.
const MARGIN: u32 = 24;
/// Between a candidate and its outline, which would otherwise touch the letters.
const OUTLINE_GAP: u32 = 3;

/// One frame of one step, for web/report/trace.js. It has no text of an app or a user, and so is safe in a script.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Moment {
    /// The index of its row.
    pub step: usize,
    pub picture: usize,
    pub size: Size,
    /// The part of the screen that has the step's windows and marks.
    pub area: Rect,
    ms: u128,
    /// `None` for a frame that only lies between others.
    pub name: Option<&'static str>,
    /// Before the step acted, while it did, or afterwards.
    phase: &'static str,
    /// Whether it is the one to show when its step is chosen.
    pub is_main: bool,
    pub is_blank: bool,
    point: Option<Point>,
    pub candidates: Vec<Rect>,
}

/// The frames of one display, as they are handed out to its steps.
struct Frames<'a> {
    all: &'a [Arc<RecordedFrame>],
    pictures: Vec<usize>,
    offset: Duration,
    /// The first that no step has yet.
    next: usize,
}

/// The frames of one step, as indices.
struct Share {
    all: BTreeSet<usize>,
    before: Option<usize>,
    /// The one that shows how the step ended.
    outcome: Option<usize>,
}

pub(super) fn moments<'a>(report: &'a Report, rows: &[Row], pictures: &mut Pictures<'a>) -> Vec<Moment> {
    let mut displays = Vec::new();
    for recording in &report.recordings {
        let pictures = recording.screencast.iter().map(|frame| pictures.number(&frame.png)).collect();
        displays.push(Frames { all: &recording.screencast, pictures, offset: report.offset(recording), next: 0 });
    }
    let mut moments = Vec::new();
    for (step, row) in rows.iter().enumerate() {
        let Some(frames) = row.recording.and_then(|index| displays.get_mut(index)) else { continue };
        let share = frames.take(row, rows[step + 1..].iter().filter(|other| other.recording == row.recording));
        moments.extend(frames.moments(step, row, share));
    }
    moments
}

impl Frames<'_> {
    fn index_of(&self, frame: Option<&Arc<RecordedFrame>>) -> Option<usize> {
        frame.and_then(|frame| self.all.iter().position(|other| Arc::ptr_eq(other, frame)))
    }

    fn count_by(&self, time: Duration) -> usize {
        self.all.partition_point(|frame| frame.at <= time)
    }

    fn is_blank(&self, index: usize) -> bool {
        self.all[index].scene.layers.is_empty()
    }

    /// A step gets the frames that it asked for, and all others until the `later` steps begin.
    fn take<'r>(&mut self, row: &Row, later: impl Iterator<Item = &'r Row<'r>>) -> Share {
        let (mut later, end) = (later.peekable(), row.call.map(|call| call.entry.at + call.entry.took));
        let until = match later.peek() {
            Some(next) => self.count_by(next.call.map(|call| call.entry.at).or(end).unwrap_or_default()),
            None => self.all.len(),
        };
        let before = row.call.and_then(|call| self.index_of(call.before.as_ref()));
        let after = row.call.and_then(|call| self.index_of(call.after.as_ref()));
        let by_its_end = || {
            let Some(latest) = end.map(|end| end + FRAME_LAG) else { return until.checked_sub(1) };
            // It must not show what the next action did.
            let soon = later.filter_map(|row| row.call).take_while(|call| call.entry.at <= latest);
            let next_action = soon.filter_map(|call| self.index_of(call.before.as_ref())).next();
            self.count_by(latest).min(next_action.map_or(usize::MAX, |index| index + 1)).checked_sub(1)
        };
        let mut outcome = after.or_else(by_its_end);
        let all: BTreeSet<_> = (self.next..until).chain(before).chain(outcome).collect();
        // A crash can fail a step some time after its call has ended.
        if row.status == FAILED && row.call.is_some_and(|call| !matches!(call.entry.outcome, CallOutcome::Failed(_))) {
            outcome = all.last().copied();
        }
        self.next = self.next.max(all.last().map_or(0, |last| last + 1));
        Share { all, before, outcome }
    }

    fn moments(&self, step: usize, row: &Row, Share { mut all, before, outcome }: Share) -> Vec<Moment> {
        let point = row.call.and_then(|call| call.entry.mark.point).filter(|_| before.is_some());
        let candidates: Vec<_> =
            row.candidates().iter().map(|candidate| candidate.rect.grown_by(OUTLINE_GAP)).collect();
        // After an app has ended, the empty screen says little.
        let last_window = outcome.filter(|&index| row.status == FAILED && self.is_blank(index));
        let last_window = last_window.and_then(|index| (0..index).rfind(|&earlier| !self.is_blank(earlier)));
        all.extend(last_window);
        let wanted = if row.error.is_none() && point.is_some() { before } else { outcome };
        let shows_window = |index: &usize| !self.is_blank(*index);
        let main = wanted.filter(shows_window).or(last_window).or(all.iter().copied().rfind(shows_window));
        let main = main.or(wanted).or(all.last().copied());

        let layers = all.iter().flat_map(|&index| &self.all[index].scene.layers).map(|layer| layer.rect);
        let marks = candidates.iter().copied().chain(point.map(|point| Rect::new(point.x, point.y, 1, 1)));
        let subject = layers.chain(marks).reduce(Rect::union).map(|subject| subject.grown_by(MARGIN));
        let (start, took) = row.call.map(|call| (call.entry.at, call.entry.took)).unwrap_or_default();
        // The trace takes no frame for an action while it is behind with encoding, and drops old ones.
        let lacks_after =
            row.call.is_some_and(|it| it.after.is_none() && !it.entry.only_reads() && !it.entry.opens_display());
        let moment = |index: usize| {
            let (frame, here) = (&self.all[index], Some(index));
            let (is_before, is_outcome) = (here == before, here == outcome);
            let name = match () {
                () if is_outcome && row.status == FAILED => Some("When it failed"),
                () if is_outcome && lacks_after && !is_before => Some("Nearest frame"),
                () if is_outcome && is_before && !lacks_after => Some("Before and after"),
                () if is_before => Some("Before"),
                () if is_outcome => Some(if before.is_some() { "After" } else { "At its end" }),
                () => (here == last_window).then_some("Last frame with a window"),
            };
            let phase = if here < before {
                "Waiting"
            } else if here <= outcome {
                "During"
            } else {
                "Later"
            };
            // A frame is older than the steps during which nothing changed.
            let at = if is_outcome && !lacks_after {
                start + took
            } else if is_before {
                start
            } else {
                Duration::ZERO
            }
            .max(frame.at);
            let screen = Rect::from(frame.scene.size);
            Moment {
                step,
                picture: self.pictures[index],
                size: frame.scene.size,
                area: subject.and_then(|subject| subject.intersection(screen)).unwrap_or(screen),
                ms: (self.offset + at).as_millis(),
                name,
                phase,
                is_main: here == main,
                is_blank: self.is_blank(index),
                point: point.filter(|_| is_before),
                candidates: if is_outcome { candidates.clone() } else { Vec::new() },
            }
        };
        all.iter().copied().map(moment).collect()
    }
}

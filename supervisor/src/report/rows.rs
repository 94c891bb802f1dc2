//! The steps that a report lists: the calls on all displays, the failure, and what a scenario did not get to.

use std::collections::HashSet;
use std::time::Duration;

use diorama_error::{Error, shorten};
use diorama_geometry::Rect;
use serde::Deserialize;
use tokio::time::Instant;

use super::{Failure, Report, Verdict};
use crate::export;
use crate::properties::{Object, Properties};
use crate::trace::{CallOutcome, Entry, Recording, TracedCall};

pub(super) const FAILED: &str = "failed";
pub(super) const MAX_CHARACTERS: usize = 2000;

/// A scenario's steps as they are written, without secrets.
pub(crate) struct Outline {
    pub file: String,
    /// Those that make a call, in the order of their numbers.
    pub steps: Vec<WrittenStep>,
    /// The number of the step that failed, and that of the step with which the run went on.
    pub failed: Option<(usize, usize)>,
}

pub(crate) struct WrittenStep {
    pub number: usize,
    pub place: String,
    pub text: String,
    /// The operation that it calls.
    pub operation: &'static Properties,
}

pub(super) struct Row<'a> {
    /// The index of the recording whose frames show it. `None` if it was not run.
    pub recording: Option<usize>,
    pub call: Option<&'a TracedCall>,
    /// As a scenario has it, or would have it.
    pub words: String,
    /// The batch that it is a step of.
    pub part_of: Option<String>,
    pub place: Option<&'a str>,
    pub status: &'static str,
    pub error: Option<&'a Error>,
}

/// Something on the screen that a failed locator has found, or nearly found.
#[derive(Deserialize)]
pub(super) struct Candidate {
    pub text: String,
    pub rect: Rect,
    pub role: Option<String>,
    pub locator: Option<Object>,
}

impl Row<'_> {
    pub fn candidates(&self) -> Vec<Candidate> {
        let listed = self.error.and_then(|error| error.details.get("matches").or(error.details.get("nearest")));
        listed.and_then(|listed| Vec::deserialize(listed).ok()).unwrap_or_default()
    }

    /// The number of the scenario's step that made its call.
    fn step(&self) -> Option<usize> {
        Some(self.call?.entry.origin.get()?.step)
    }
}

impl Report {
    /// The rows, and the index of the one that the report leads with.
    pub(super) fn rows(&self) -> (Vec<Row<'_>>, Option<usize>) {
        let mut rows: Vec<_> = in_order(&self.recordings).map(|(index, call)| self.row(index, call)).collect();
        let failed = match &self.verdict {
            Verdict::Open => rows.iter().rposition(|row| row.status == FAILED),
            Verdict::Passed => None,
            Verdict::Failed(failure) => Some(self.place_failure(&mut rows, failure)),
        };
        if let Some(failed) = failed {
            self.add_not_run(&mut rows, failed);
        }
        (rows, failed)
    }

    /// How long after the first display this one opened.
    pub(super) fn offset(&self, recording: &Recording) -> Duration {
        let first = self.recordings.iter().map(|it| it.started).min().unwrap_or(recording.started);
        recording.started.saturating_duration_since(first)
    }

    pub(crate) fn notation(&self, operation: &Properties, arguments: &Object, is_resolved: bool) -> String {
        export::notation(self.catalog, &self.secrets, operation, arguments, is_resolved)
    }

    fn written(&self, number: usize) -> Option<&WrittenStep> {
        let steps = &self.outline.as_ref()?.steps;
        steps.get(steps.binary_search_by_key(&number, |step| step.number).ok()?)
    }

    fn row<'a>(&'a self, recording: usize, call: &'a TracedCall) -> Row<'a> {
        let Entry { operation, arguments, rule, outcome, origin, .. } = &*call.entry;
        let written = origin.get().and_then(|origin| self.written(origin.step));
        let words = match written.filter(|step| step.operation.name == operation.name) {
            Some(step) => step.text.clone(),
            None => self.notation(operation, arguments, call.entry.has_found_control()),
        };
        Row {
            recording: Some(recording),
            call: Some(call),
            words: rule.map(|rule| format!("rule {rule}: ")).unwrap_or_default() + &shorten(&words, MAX_CHARACTERS),
            part_of: written.filter(|it| it.operation.group.is_none()).map(|it| shorten(&it.text, MAX_CHARACTERS)),
            place: origin.get().map(|origin| origin.place.as_str()),
            status: call.entry.status(),
            error: if let CallOutcome::Failed(error) = outcome { Some(error) } else { None },
        }
    }

    /// Marks the last call of the failed step, which may itself have succeeded before a crash. A failure that made no
    /// call gets a row of its own. Returns the row's index.
    fn place_failure<'a>(&'a self, rows: &mut Vec<Row<'a>>, Failure { place, error }: &'a Failure) -> usize {
        let (step, resumed) = self.outline.as_ref().and_then(|outline| outline.failed).unzip();
        let (place, error) = (Some(place.as_str()), Some(error));
        if let Some(index) = rows.iter().rposition(|row| row.step() == step && row.place == place) {
            (rows[index].status, rows[index].error) = (FAILED, error);
            return index;
        }
        let index = resumed.and_then(|_| rows.iter().position(|row| row.step() >= resumed)).unwrap_or(rows.len());
        let recording = rows[..index].last().and_then(|row| row.recording).or(self.recordings.len().checked_sub(1));
        let words = step.and_then(|step| self.written(step)).map_or(&self.title, |step| &step.text);
        let words = shorten(&self.secrets.hide(words), MAX_CHARACTERS);
        rows.insert(index, Row { recording, call: None, words, part_of: None, place, status: FAILED, error });
        index
    }

    /// Puts the later steps that never made a call among those that ran after the failure, as those under `after` do.
    fn add_not_run<'a>(&'a self, rows: &mut Vec<Row<'a>>, failed: usize) {
        let Some(Outline { steps, failed: Some((failed_step, _)), .. }) = &self.outline else { return };
        let ran: HashSet<_> = rows.iter().filter_map(Row::step).collect();
        let mut later = rows.split_off(failed + 1).into_iter().peekable();
        for step in steps.iter().filter(|step| step.number > *failed_step && !ran.contains(&step.number)) {
            rows.extend(std::iter::from_fn(|| later.next_if(|row| row.step() < Some(step.number))));
            let (words, place) = (shorten(&step.text, MAX_CHARACTERS), Some(step.place.as_str()));
            rows.push(Row { recording: None, call: None, words, part_of: None, place, status: "not run", error: None });
        }
        rows.extend(later);
    }
}

/// The calls of all displays by their start, each with its recording's index. One display's calls keep their order.
fn in_order(recordings: &[Recording]) -> impl Iterator<Item = (usize, &TracedCall)> {
    let mut taken = vec![0; recordings.len()];
    std::iter::from_fn(move || {
        let heads = recordings.iter().enumerate().filter_map(|(index, it)| Some((index, it.calls.get(taken[index])?)));
        let start = |(index, call): &(usize, &TracedCall)| -> Instant { recordings[*index].started + call.entry.at };
        let first = heads.min_by_key(start)?;
        taken[first.0] += 1;
        Some(first)
    })
}

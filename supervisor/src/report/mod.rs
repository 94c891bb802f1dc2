//! A report: one HTML file that explains a run, and the same as plain text and pictures.

mod document;
mod index;
mod list;
mod page;
mod pictures;
mod rows;
mod terminal;
mod timeline;

use std::sync::Arc;

use diorama_error::{Error, shorten};

use crate::call::{Catalog, Supervisor};
use crate::displays::OpenDisplay;
use crate::secrets::Secrets;
use crate::trace::{CallOutcome, Entry, Recording, TracedCall};

pub use index::{IndexEntry, index_page, link_to_index};
pub(crate) use rows::{Outline, WrittenStep};
pub(crate) use terminal::hide_coloured_secrets;

/// The pictures that a failed comparison with a baseline names in its error.
const DIFF_IMAGES: [(&str, &str); 3] = [("baseline", "Expected"), ("actual", "Actual"), ("diff", "Difference")];

pub struct Report {
    title: String,
    /// The variables of a scenario's case of its matrix.
    case: Option<String>,
    outline: Option<Outline>,
    verdict: Verdict,
    recordings: Vec<Recording>,
    diffs: Vec<(&'static str, Vec<u8>)>,
    warnings: Vec<String>,
    secrets: Secrets,
    catalog: Catalog,
}

enum Verdict {
    /// A display that is still in use has none.
    Open,
    Passed,
    Failed(Failure),
}

pub struct Failure {
    /// A scenario's file and line, or a command.
    pub place: String,
    pub error: Error,
}

impl Report {
    pub(crate) async fn of(title: &str, supervisor: &Supervisor, displays: &[Arc<OpenDisplay>]) -> Self {
        let recordings = futures::future::join_all(displays.iter().map(|display| display.trace.recording())).await;
        let (secrets, catalog) = (supervisor.secrets().clone(), supervisor.catalog());
        let problems = displays.iter().flat_map(|display| display.rules.lock().problems());
        let warnings = problems.map(|problem| secrets.hide(&problem)).collect();
        let (title, verdict) = (title.to_owned(), Verdict::Open);
        Self { title, case: None, outline: None, verdict, recordings, diffs: Vec::new(), warnings, secrets, catalog }
    }

    pub(crate) fn set_case(&mut self, case: Option<&str>) {
        self.case = case.map(|case| self.secrets.hide(case));
    }

    pub(crate) fn set_outline(&mut self, outline: Outline) {
        self.outline = Some(outline);
    }

    pub(crate) fn warn(&mut self, warning: &str) {
        self.warnings.push(self.secrets.hide(warning));
    }

    /// What went wrong without deciding the verdict, such as a rule that failed or did not finish.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A run with no failure has passed.
    pub async fn with_verdict(mut self, failure: Option<Failure>) -> Self {
        for (detail, caption) in DIFF_IMAGES {
            let Some(path) = failure.as_ref().and_then(|it| it.error.details.get(detail)?.as_str()) else { continue };
            self.diffs.extend(tokio::fs::read(path).await.ok().map(|png| (caption, png)));
        }
        Self { verdict: failure.map_or(Verdict::Passed, Verdict::Failed), ..self }
    }

    /// Sets the first app's output. The command of `diorama run` writes to the terminal, so the display has none.
    pub fn set_command_output(&mut self, text: String) {
        if let Some((_, output)) = self.recordings.iter_mut().flat_map(|recording| &mut recording.apps).next() {
            *output = text;
        }
    }

    /// What a call did or, if its target was never found, the call itself.
    fn description(&self, entry: &Entry) -> String {
        let source = || shorten(&self.notation(entry.operation, &entry.arguments, false), rows::MAX_CHARACTERS);
        entry.with_cause(&entry.description.as_ref().map_or_else(source, |it| self.secrets.hide(it)))
    }

    /// The calls, and what the apps printed.
    pub fn log(&self) -> String {
        let mut lines = Vec::new();
        for recording in &self.recordings {
            for TracedCall { entry, .. } in &recording.calls {
                let (at, status) = (entry.at.as_secs_f32(), entry.status());
                let place = entry.origin.get().map(|origin| format!("  @ {}", origin.place)).unwrap_or_default();
                lines.push(format!("{at:8.2} s  {status:9} {}{place}", self.description(entry)));
                if let CallOutcome::Failed(error) = &entry.outcome {
                    lines.push(format!("{:22}{}", "", self.secrets.hide(&error.message)));
                }
            }
            for (app, output) in &recording.apps {
                lines.push(self.secrets.hide(&format!("\n--- {}\n{output}", page::app_heading(app))));
            }
        }
        lines.join("\n") + "\n"
    }

    /// The last screen and the last frame of each window, as PNG files with their names.
    pub fn pictures(&self) -> Vec<(String, &[u8])> {
        let Some(recording) = self.recordings.last() else { return Vec::new() };
        let screen = recording.screencast.last().map(|frame| ("screen.png".to_owned(), frame.png.as_slice()));
        let windows =
            recording.last_frames.iter().map(|it| (format!("window-{}.png", it.window.id), it.png.as_slice()));
        screen.into_iter().chain(windows).collect()
    }
}

//! A report: one HTML file that explains a run, and the same as plain text and pictures.

mod framing;
mod index;
mod page;
mod steps;

use std::sync::Arc;

pub use index::{Listed, index_page};

use super::Secrets;
use super::log::Ending;
use super::recording::{Recording, Traced};
use crate::display::Display;
use crate::{Error, Supervisor};

/// The pictures that a failed comparison with a baseline names in its error.
const EVIDENCE: [(&str, &str); 3] = [("baseline", "Expected"), ("actual", "Actual"), ("diff", "Difference")];

pub struct Report {
    title: String,
    verdict: Verdict,
    recordings: Vec<Recording>,
    evidence: Vec<(&'static str, Vec<u8>)>,
    secrets: Secrets,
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
    pub(crate) async fn of(title: &str, supervisor: &Supervisor, displays: &[Arc<Display>]) -> Self {
        let recordings = futures::future::join_all(displays.iter().map(Recording::of)).await;
        let secrets = supervisor.secrets().clone();
        Self { title: title.to_owned(), verdict: Verdict::Open, recordings, evidence: Vec::new(), secrets }
    }

    /// A run with no failure has passed.
    pub async fn with_verdict(mut self, failure: Option<Failure>) -> Self {
        for (detail, caption) in EVIDENCE {
            let Some(path) = failure.as_ref().and_then(|it| it.error.details.get(detail)?.as_str()) else { continue };
            self.evidence.extend(tokio::fs::read(path).await.ok().map(|png| (caption, png)));
        }
        Self { verdict: failure.map_or(Verdict::Passed, Verdict::Failed), ..self }
    }

    /// Gives the output of the first app, which as the command of `diorama run` wrote past the display.
    pub fn set_command_output(&mut self, text: String) {
        if let Some((_, output)) = self.recordings.iter_mut().flat_map(|recording| &mut recording.apps).next() {
            *output = text;
        }
    }

    pub fn html(&self) -> String {
        page::Page(self).render().into_string()
    }

    /// The calls, and what the apps printed.
    pub fn log(&self) -> String {
        let mut lines = Vec::new();
        for recording in &self.recordings {
            for Traced { entry, .. } in &recording.calls {
                let (at, status) = (entry.at.as_secs_f32(), steps::status(entry));
                lines.push(format!("{at:8.2} s  {status:9} {}", steps::words(entry, &self.secrets)));
                if let Ending::Failed(error) = &entry.ending {
                    lines.push(format!("{:22}{}", "", self.secrets.hide(&error.message)));
                }
            }
            for (app, output) in &recording.apps {
                lines.push(self.secrets.hide(&format!("\n--- {}\n{output}", page::app_heading(app))));
            }
        }
        lines.join("\n") + "\n"
    }

    /// The last screen and the last look of each window, as PNG files with their names.
    pub fn pictures(&self) -> Vec<(String, &[u8])> {
        let Some(recording) = self.recordings.last() else { return Vec::new() };
        let screen = recording.film.last().map(|shot| ("screen.png".to_owned(), shot.png.as_slice()));
        let windows = recording.portraits.iter().map(|it| (format!("window-{}.png", it.window.id), it.png.as_slice()));
        screen.into_iter().chain(windows).collect()
    }
}

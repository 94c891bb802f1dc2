//! The recording of `diorama record`, from its start to its file.

use std::path::Path;

use diorama_display::Event;
use diorama_error::{Code, Result};
use diorama_process::App;

use super::Foreground;
use crate::call::Supervisor;
use crate::export::Language;
use crate::properties::{Capability, Object};
use crate::recorder;

const OUTPUT_LINES: usize = 10;

impl Foreground {
    pub fn id(&self) -> &str {
        self.0.id()
    }

    /// The page names `file` as where the steps will go.
    pub fn start_recording(&self, file: &Path) {
        self.0.trace.recorded.send_modify(|it| (it.is_on, it.file) = (true, Some(file.display().to_string())));
    }

    /// Waits until the app has ended, the person has finished in the page, or the display has closed.
    pub async fn recording_ended(&self) {
        let (mut recorded, mut events) = (self.0.trace.recorded.subscribe(), self.0.subscribe(&[Event::Apps]));
        let apps_ended = async {
            while self.processes().apps().iter().any(|app| app.running) {
                events.next().await;
            }
        };
        tokio::select! {
            () = apps_ended => {}
            _ = recorded.wait_for(|it| it.is_finished) => {}
            _ = self.wait_until_closed() => {}
        }
    }

    /// The content for `file`, and what its user has to know. An app that has ended is expected to end alike.
    pub async fn export_recording(&self, supervisor: &Supervisor, file: &Path) -> Result<(String, Vec<String>)> {
        let display = &self.0;
        let ended =
            self.processes().apps().into_iter().next().filter(|app| !app.running && !display.closed().is_cancelled());
        recorder::await_steps(display).await;
        if display.trace.recorded.borrow().steps.is_empty() {
            return Err(self.nothing_recorded(ended.as_ref()));
        }
        let code = ended
            .filter(|app| !app.crashed)
            .and_then(|app| app.windows_exit_code.map(i64::from).or(app.exit_code.map(i64::from)));
        if let Some(code) = code {
            recorder::add_step(display, Capability::Expect, Object::from_iter([("exit_code".to_owned(), code.into())]));
        }
        let language = if file.extension().is_some_and(|it| it == "py") { Language::Python } else { Language::Yaml };
        let exported = recorder::export(supervisor, display, file, language).await?;
        let notes = exported.notes();
        Ok((exported.content, notes))
    }

    fn nothing_recorded(&self, ended: Option<&App>) -> diorama_error::Error {
        let error = Code::NotFound.because("No step was recorded, so nothing was written.");
        let Some(app) = ended else { return error };
        let output = self.0.trace.view().output(app);
        let lines: Vec<_> = output.lines().rev().take(OUTPUT_LINES).collect();
        let last: String = lines.into_iter().rev().flat_map(|line| ["\n", line]).collect();
        error.and(format_args!("The app ended with exit code {}.{last}", app.exit_code.unwrap_or_default()))
    }
}

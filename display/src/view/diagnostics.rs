//! Diagnostics: the display's state, added to the error of a wait that timed out.

use std::time::Duration;

use diorama_compositor::Cursor;
use diorama_error::{Code, Error, shorten};
use diorama_geometry::Rect;
use diorama_process::App;
use tokio::time::Instant;

use super::{View, WaitKind, tells_of_crash};
use crate::capture::Capture;
use crate::window_selector::name_of;

const OUTPUT_LINES: usize = 8;
/// Qt prints such lines as its controls are read, and they would push the app's own out of an error.
const QT_BRIDGE_CATEGORY: &str = "qt.accessibility.atspi";
const LINE_CHARACTERS: usize = 200;
const MAX_WINDOWS: usize = 10;
const TEXT_LINES: usize = 20;
const FIRST_TEXT_LINES: usize = 5;
/// How long OCR of the top window may delay a call that has already failed.
const OCR_TIMEOUT: Duration = Duration::from_millis(800);

impl View<'_> {
    /// Adds the crash that explains the error, or else the windows, the text of the top one, and the state and output of
    /// the last app.
    pub async fn diagnose(&self, mut error: Error) -> Error {
        if tells_of_crash(&error) {
            return error;
        }
        if let Some(app) = self.crash_that_ends(WaitKind::Content, &self.known_crashes()) {
            return self.add_crash(error, app).await;
        }
        if let Ok(capture) = self.capture(Cursor::Hidden).await {
            let windows: Vec<_> = capture.scene.iter().flat_map(|scene| &scene.windows).take(MAX_WINDOWS).collect();
            let names: Vec<_> = windows.iter().map(|window| name_of(window)).collect();
            error = match names.is_empty() {
                true => error.and("No window is open."),
                false => error.and(format_args!("Windows, topmost first: {}.", names.join(", "))),
            }
            .with("windows", &windows);
            let screen = Rect::from(capture.scene.as_ref().map(|scene| scene.size).unwrap_or_default());
            if let Some(cut) = windows.first().filter(|top| top.rect.intersection(screen) != Some(top.rect)) {
                error = error.and(format_args!("{} is partly off the screen: `window_set` can move it.", cut.id));
            }
            if let Some(lines) = self.top_text(capture).await.filter(|lines| !lines.is_empty()) {
                let lines = without_middle(lines);
                error = error.and(format_args!("The top one reads: {:?}.", lines.join(" | "))).with("texts", lines);
            }
        }
        if let Some(app) = self.last_app() {
            if !app.running || app.crashed {
                error = error.and(format_args!("{}.", describe_exit(&app)));
            }
            let output = self.last_output(&app);
            if !output.is_empty() {
                error = error.and(format_args!("The output of {} ends: {output:?}", app.id)).with("output", output);
            }
        }
        error
    }

    /// The error for an app that ended while a call waited for it to show something.
    pub fn early_exit_error(&self, app: &App) -> Error {
        self.screen.state().cursor.lock().expected_exits.insert(app.id);
        let output = self.last_output(app);
        let output_note =
            if output.is_empty() { "It printed nothing.".to_owned() } else { format!("Its output ends: {output:?}") };
        let message = format!("{} before what this call waited for appeared. {output_note}", describe_exit(app));
        Code::LaunchFailed.because(message).with("app", app).with("exit_code", app.exit_code).with("output", output)
    }

    /// `None` if OCR fails, since the error that is being explained matters more.
    async fn top_text(&self, capture: Capture) -> Option<Vec<String>> {
        let top = capture.scene.as_ref()?.layers.iter().find_map(|layer| layer.window)?;
        let deadline =
            if self.timeout.length.is_zero() { self.timeout.search_deadline() } else { Instant::now() + OCR_TIMEOUT };
        let page = self.screen.ocr(&capture.narrowed_to(top)?, None, None, deadline).await.ok()?;
        Some(page.lines().into_iter().map(|line| shorten(&line.text, LINE_CHARACTERS)).collect())
    }

    fn last_output(&self, app: &App) -> String {
        let output = self.output(app);
        let own: Vec<_> = output.lines().filter(|line| !line.contains(QT_BRIDGE_CATEGORY)).collect();
        last_lines(&own.join("\n"), OUTPUT_LINES)
    }
}

pub(super) fn last_lines(text: &str, count: usize) -> String {
    let mut last: Vec<_> = text.lines().rev().take(count).map(|line| shorten(line, LINE_CHARACTERS)).collect();
    last.reverse();
    last.join("\n")
}

/// Keeps a few lines of the top, which say what the window is, and most of the bottom, where the newest ones are.
fn without_middle(mut lines: Vec<String>) -> Vec<String> {
    let excess = lines.len().saturating_sub(TEXT_LINES);
    // Replacing a single line with the marker would save nothing.
    if excess > 1 {
        lines.splice(FIRST_TEXT_LINES..FIRST_TEXT_LINES + excess, [format!("[… {excess} lines left out …]")]);
    }
    lines
}

pub(super) fn name_of_app(app: &App) -> String {
    format!("App {} (`{}`)", app.id, shorten(&app.command, LINE_CHARACTERS))
}

fn describe_exit(app: &App) -> String {
    let code = app.describe_exit_code().map(|code| format!(" with exit code {code}")).unwrap_or_default();
    match &app.crash {
        Some(crash) if app.running => format!("{} crashed with {crash}", name_of_app(app)),
        Some(crash) => format!("{} crashed with {crash} and ended{code}", name_of_app(app)),
        None => format!("{} ended{code}", name_of_app(app)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_keeps_its_newest_lines_and_marks_the_cut() {
        let numbered = |count: usize| (1..=count).map(|number| number.to_string()).collect::<Vec<_>>();
        assert_eq!(without_middle(numbered(21)), numbered(21));
        let cut = without_middle(numbered(40));
        assert_eq!(cut[4..7], ["5", "[… 20 lines left out …]", "26"]);
        assert_eq!((cut.len(), cut[20].as_str()), (21, "40"));
    }
}

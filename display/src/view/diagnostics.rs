//! What was there instead, for the error of a wait that gave up.

use std::time::Duration;

use diorama_compositor::Cursor;
use tokio::time::Instant;

use crate::Error;
use crate::aim::{Sight, name_of};
use crate::call::Call;
use crate::processes::App;

pub(super) const OUTPUT_LINES: usize = 8;
const OUTPUT_CHARACTERS: usize = 200;
const WINDOWS: usize = 10;
const TEXT_LINES: usize = 20;
/// What reading the top window may add to a call that has already failed.
const READING_TIME: Duration = Duration::from_millis(800);

/// The last `lines` lines of an app's output, each cut to a length that suits a message.
pub(super) fn tail(output: &str, lines: usize) -> String {
    let mut last: Vec<_> =
        output.lines().rev().take(lines).map(|line| crate::shorten(line, OUTPUT_CHARACTERS)).collect();
    last.reverse();
    last.join("\n")
}

pub(super) fn ending(app: &App) -> String {
    let code = app.exit_code.map(|code| format!(" with exit code {code}")).unwrap_or_default();
    format!("App {} (`{}`) ended{code}", app.id, crate::shorten(&app.command, OUTPUT_CHARACTERS))
}

impl Call {
    /// Adds the windows, the text of the top one, and how the last app is doing.
    pub async fn explain(&self, mut error: Error) -> Error {
        let Ok(display) = self.display() else { return error };
        if let Ok(sight) = Sight::of_screen(self, Cursor::Hidden).await {
            let windows: Vec<_> = sight.scene.iter().flat_map(|scene| &scene.windows).take(WINDOWS).collect();
            let names: Vec<_> = windows.iter().map(|window| name_of(window)).collect();
            error = match names.is_empty() {
                true => error.and("No window is open."),
                false => error.and(format_args!("Windows, topmost first: {}.", names.join(", "))),
            }
            .with("windows", &windows);
            let lines = top_text(self, sight).await;
            if !lines.is_empty() {
                error = error.and(format_args!("The top one reads: {:?}.", lines.join(" | "))).with("texts", lines);
            }
        }
        if let Some(app) = display.processes.apps().into_iter().max_by_key(|app| app.id) {
            if !app.running {
                error = error.and(format_args!("{}.", ending(&app)));
            }
            let output = tail(&self.policy.output(display, &app), OUTPUT_LINES);
            if !output.is_empty() {
                error = error.and(format_args!("The output of {} ends: {output:?}", app.id)).with("output", output);
            }
        }
        error
    }
}

/// Empty where the text cannot be read: the error that is being explained matters more.
async fn top_text(call: &Call, sight: Sight) -> Vec<String> {
    let top = sight.scene.iter().flat_map(|scene| &scene.layers).find_map(|layer| layer.window);
    let Some(sight) = top.and_then(|window| sight.narrowed_to(window)) else { return Vec::new() };
    let deadline = if call.timeout().is_zero() { call.reading_deadline() } else { Instant::now() + READING_TIME };
    let Ok(page) = sight.read(call, None, deadline).await else { return Vec::new() };
    page.lines().into_iter().take(TEXT_LINES).map(|line| crate::shorten(&line.text, OUTPUT_CHARACTERS)).collect()
}

//! The report's page. Every text goes through the template's escaping, and none reaches a script or a style.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use diorama_error::Error;
use diorama_geometry::{Point, Rect};
use diorama_process::App;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::zoom::{position, zoom_style};
use super::{Report, Verdict, steps};
use crate::trace::{CallOutcome, RecordedFrame, Recording, TracedCall};

const CSP: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// The windows that the failure shows beside the screen: those that closed last.
const LAST_CLOSED: usize = 3;

pub(super) fn document(title: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CSP);
                meta name="viewport" content="width=device-width";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body { (body) }
        }
    }
}

pub(super) fn seconds(time: Duration) -> String {
    format!("{:.2} s", time.as_secs_f32())
}

pub(super) fn app_heading(app: &App) -> String {
    let state = match (app.running, app.describe_exit_code()) {
        (_, Some(code)) => format!("exit code {code}"),
        (true, None) => "running".to_owned(),
        (false, None) => "ended".to_owned(),
    };
    let crash = app.crash.as_ref().map(|crash| format!("crashed with {crash}; ")).unwrap_or_default();
    format!("{} ({crash}{state}): {}", app.id, app.command)
}

fn data(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}

fn picture(png: &[u8], caption: &str) -> Markup {
    html! { figure { button.screen { img src=(data(png)) alt=(caption); } figcaption { (caption) } } }
}

/// Each frame is embedded once, in the screencast strip. The script copies it to its other places by this id.
fn frame_id(recording: &Recording, frame: &Arc<RecordedFrame>) -> Option<String> {
    let index = recording.screencast.iter().position(|other| Arc::ptr_eq(other, frame))?;
    Some(format!("frame-{}-{index}", recording.display))
}

/// A frame, zoomed in on its `subject`.
pub(super) fn thumbnail(
    recording: &Recording,
    frame: Option<&Arc<RecordedFrame>>,
    caption: &str,
    subject: Option<Rect>,
    mark: Option<Point>,
) -> Markup {
    html! {
        figure {
            @if let Some((frame, id)) = frame.and_then(|frame| Some((frame, frame_id(recording, frame)?))) {
                @let size = frame.scene.size;
                button.screen {
                    span.view style=[subject.map(|subject| zoom_style(subject, size))] {
                        img data-frame=(id) width=(size.width) height=(size.height) alt=(caption) loading="lazy";
                        @if let Some(point) = mark { span.mark style=(position(point, size)) {} }
                    }
                }
                figcaption { (caption) }
            } @else {
                figcaption { (caption) ": no picture was kept" }
            }
        }
    }
}

pub(super) struct Page<'a>(pub &'a Report);

impl<'a> Page<'a> {
    fn hide(&self, text: &str) -> String {
        self.0.secrets.hide(text)
    }

    pub fn render(&self) -> Markup {
        let title = self.hide(&self.0.title);
        let body = html! {
            header {
                h1 { (title) }
                @match self.0.verdict {
                    Verdict::Open => {}
                    Verdict::Passed => span.status.passed { "passed" },
                    Verdict::Failed(_) => span.status.failed { "failed" },
                }
            }
            @if let Some(case) = &self.0.case { p.quiet { "Matrix case: " (case) } }
            (self.failure())
            @if !self.0.warnings.is_empty() {
                section.warnings {
                    h2 { "Warnings" }
                    @for warning in &self.0.warnings { p.message { (warning) } }
                }
            }
            @for recording in &self.0.recordings {
                @if self.0.recordings.len() > 1 { h1 { "Display " (recording.display) } }
                (screencast(recording))
                (steps::list(recording, self.0))
                (self.windows(recording))
                (self.output(recording))
            }
            dialog #zoom {}
            script { (PreEscaped(include_str!("report.js"))) }
        };
        document(&title, &body)
    }

    /// The calls that failed, the last first, ignoring optional steps and false conditions.
    fn failed_calls(&self) -> impl Iterator<Item = (&'a Recording, &'a TracedCall, &'a Error)> + use<'a> {
        let calls =
            self.0.recordings.iter().flat_map(|recording| recording.calls.iter().map(move |call| (recording, call)));
        calls.rev().filter_map(|(recording, call)| match &call.entry.outcome {
            CallOutcome::Failed(error) if steps::status(&call.entry) == "failed" => Some((recording, call, error)),
            _ => None,
        })
    }

    fn failure(&self) -> Markup {
        let failed_call = self.failed_calls().next();
        let (place, error, call) = match (&self.0.verdict, failed_call) {
            (Verdict::Failed(failure), _) => (
                failure.place.clone(),
                &failure.error,
                // Steps that clean up may have failed after it.
                self.failed_calls().find(|(.., error)| self.hide(&error.message) == self.hide(&failure.error.message)),
            ),
            (Verdict::Open, Some((.., error))) => ("The last call that failed".to_owned(), error, failed_call),
            _ => return html! {},
        };
        let recording = call.map(|(recording, ..)| recording).or(self.0.recordings.last());
        let screen = call.map_or_else(|| recording?.screencast.last(), |(_, call, _)| call.after.as_ref());
        let closed = recording.iter().flat_map(|it| it.last_frames.iter().rev()).filter(|it| it.closed.is_some());
        let is_empty = screen.is_none_or(|screen| screen.scene.windows.is_empty());
        html! {
            section #failure {
                h2 { (self.hide(&place)) }
                @if let Some((_, call, _)) = call { p { code { (self.0.source(&call.entry)) } } }
                p.message { (self.hide(&error.message)) " " code { (error.code.name()) } }
                div.pictures {
                    @for (caption, png) in &self.0.diffs { (picture(png, caption)) }
                    @for last in closed.take(if is_empty { LAST_CLOSED } else { 0 }) {
                        (picture(&last.png, &format!("{}, just before it closed", self.hide(&last.window.title))))
                    }
                    @if let Some(screen) = screen { (picture(&screen.png, "On screen at that moment")) }
                }
            }
        }
    }

    fn windows(&self, recording: &Recording) -> Markup {
        html! {
            @if !recording.last_frames.is_empty() {
                section.windows {
                    h2 { "Each window as it last looked" }
                    div.pictures {
                        @for last in &recording.last_frames {
                            @let state = last.closed.map_or("open at the end".to_owned(), |at| format!("closed at {}", seconds(at)));
                            (picture(&last.png, &format!("{} {}, {state}", last.window.id, self.hide(&last.window.title))))
                        }
                    }
                }
            }
        }
    }

    fn output(&self, recording: &Recording) -> Markup {
        html! {
            section.output {
                h2 { "Output" }
                @for (app, output) in &recording.apps {
                    h3 { (self.hide(&app_heading(app))) }
                    @if output.is_empty() { p.quiet { "Nothing was captured." } } @else { pre { (self.hide(output)) } }
                }
                @if recording.apps.is_empty() { p.quiet { "No app was started." } }
            }
        }
    }
}

fn screencast(recording: &Recording) -> Markup {
    html! {
        @if let Some(last) = recording.screencast.len().checked_sub(1) {
            section.screencast {
                h2 { "Screencast" }
                button.screen { img.player alt="The screencast's current frame"; }
                div.controls {
                    button.play { "Play" }
                    input type="range" min="0" max=(last) value=(last) aria-label="Frame";
                    output {}
                }
                div.strip {
                    @for frame in &recording.screencast {
                        img id=[frame_id(recording, frame)] src=(data(&frame.png)) data-ms=(frame.at.as_millis())
                            alt=(seconds(frame.at)) loading="lazy";
                    }
                }
            }
        }
    }
}

//! The report's page. Every text goes through the template's escaping, and none reaches a script or a style.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use diorama_geometry::{Point, Rect};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::framing::{close_up, position};
use super::{Report, Verdict, steps};
use crate::Error;
use crate::processes::App;
use crate::trace::film::Shot;
use crate::trace::log::Ending;
use crate::trace::recording::{Recording, Traced};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// The windows that the failure shows beside the screen: those that closed last.
const LAST_CLOSED: usize = 3;

pub(super) fn document(title: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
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
    let state = match (app.running, app.exit_code) {
        (_, Some(code)) => format!("exit code {code}"),
        (true, None) => "running".to_owned(),
        (false, None) => "ended".to_owned(),
    };
    format!("{} ({state}): {}", app.id, app.command)
}

fn data(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}

fn picture(png: &[u8], caption: &str) -> Markup {
    html! { figure { button.screen { img src=(data(png)) alt=(caption); } figcaption { (caption) } } }
}

/// A frame's bytes stand once, in the film strip, and the script copies them to where else it shows.
fn frame_id(recording: &Recording, shot: &Arc<Shot>) -> Option<String> {
    let index = recording.film.iter().position(|frame| Arc::ptr_eq(frame, shot))?;
    Some(format!("frame-{}-{index}", recording.display))
}

/// A frame, closed in on its `subject`.
pub(super) fn still(
    recording: &Recording,
    shot: Option<&Arc<Shot>>,
    caption: &str,
    subject: Option<Rect>,
    mark: Option<Point>,
) -> Markup {
    html! {
        figure {
            @if let Some((shot, id)) = shot.and_then(|shot| Some((shot, frame_id(recording, shot)?))) {
                @let size = shot.scene.size;
                button.screen {
                    span.view style=[subject.map(|subject| close_up(subject, size))] {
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
            (self.failure())
            @for recording in &self.0.recordings {
                @if self.0.recordings.len() > 1 { h1 { "Display " (recording.display) } }
                (film(recording))
                (steps::list(recording, &self.0.secrets))
                (self.windows(recording))
                (self.output(recording))
            }
            dialog #zoom {}
            script { (PreEscaped(include_str!("report.js"))) }
        };
        document(&title, &body)
    }

    /// The call that failed last, unless that was excused.
    fn failed_call(&self) -> Option<(&'a Recording, &'a Traced, &'a Error)> {
        let calls =
            self.0.recordings.iter().flat_map(|recording| recording.calls.iter().map(move |call| (recording, call)));
        calls.rev().find_map(|(recording, call)| match &call.entry.ending {
            Ending::Failed(error) if steps::status(&call.entry) == "failed" => Some((recording, call, error)),
            _ => None,
        })
    }

    fn failure(&self) -> Markup {
        let failed_call = self.failed_call();
        let (place, error, call) = match (&self.0.verdict, failed_call) {
            (Verdict::Failed(failure), call) => (
                failure.place.clone(),
                &failure.error,
                call.filter(|(.., error)| error.message == failure.error.message),
            ),
            (Verdict::Open, Some((.., error))) => ("The last call that failed".to_owned(), error, failed_call),
            _ => return html! {},
        };
        let recording = call.map(|(recording, ..)| recording).or(self.0.recordings.last());
        let screen = call.map_or_else(|| recording?.film.last(), |(_, call, _)| call.after.as_ref());
        let closed = recording.iter().flat_map(|it| it.portraits.iter().rev()).filter(|it| it.closed.is_some());
        let is_empty = screen.is_none_or(|screen| screen.scene.windows.is_empty());
        html! {
            section #failure {
                h2 { (self.hide(&place)) }
                @if let Some((_, call, _)) = call { p { code { (steps::source(&call.entry, &self.0.secrets)) } } }
                p.message { (self.hide(&error.message)) " " code { (error.code.name()) } }
                div.pictures {
                    @for (caption, png) in &self.0.evidence { (picture(png, caption)) }
                    @for portrait in closed.take(if is_empty { LAST_CLOSED } else { 0 }) {
                        (picture(&portrait.png, &format!("{}, just before it closed", self.hide(&portrait.window.title))))
                    }
                    @if let Some(screen) = screen { (picture(&screen.png, "On screen at that moment")) }
                }
            }
        }
    }

    fn windows(&self, recording: &Recording) -> Markup {
        html! {
            @if !recording.portraits.is_empty() {
                section.windows {
                    h2 { "Each window as it last looked" }
                    div.pictures {
                        @for portrait in &recording.portraits {
                            @let fate = portrait.closed.map_or("open at the end".to_owned(), |at| format!("closed at {}", seconds(at)));
                            (picture(&portrait.png, &format!("{} {}, {fate}", portrait.window.id, self.hide(&portrait.window.title))))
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

fn film(recording: &Recording) -> Markup {
    html! {
        @if let Some(last) = recording.film.len().checked_sub(1) {
            section.film {
                h2 { "Film" }
                button.screen { img.stage alt="The film's current frame"; }
                div.controls {
                    button.play { "Play" }
                    input type="range" min="0" max=(last) value=(last) aria-label="Frame";
                    output {}
                }
                div.strip {
                    @for shot in &recording.film {
                        img id=[frame_id(recording, shot)] src=(data(&shot.png)) data-ms=(shot.at.as_millis())
                            alt=(seconds(shot.at)) loading="lazy";
                    }
                }
            }
        }
    }
}

//! The report's page. Every text goes through the template's escaping, and none reaches a script or a style.
//!
//! As it is written, it shows the failure with its pictures, the steps and the output. web/report/main.js makes a viewer
//! of that, with the parts that are `hidden` here.

use diorama_process::App;
use maud::{Markup, PreEscaped, html};

use super::document::{document, seconds, status_badge, web_files};
use super::pictures::{Pictures, variables};
use super::rows::{FAILED, Row};
use super::timeline::{Moment, moments};
use super::{Report, Verdict, index, terminal};

const STYLES: &[&str] = web_files![
    "shared/theme.css",
    "report/page.css",
    "report/pictures.css",
    "report/viewer.css",
    "report/timeline.css"
];
const MODULES: &[&str] = web_files![
    "shared/dom.js",
    "shared/listbox.js",
    "shared/screen.js",
    "report/trace.js",
    "report/address.js",
    "report/enlarged.js",
    "report/list.js",
    "report/step.js",
    "report/tabs.js",
    "report/timeline.js",
    "report/main.js",
];
/// The windows that the failure shows beside an empty screen: those that closed last.
const LAST_CLOSED: usize = 3;

pub(super) fn app_heading(app: &App) -> String {
    let state = match (app.running, app.describe_exit_code()) {
        (_, Some(code)) => format!("exit code {code}"),
        (true, None) => "running".to_owned(),
        (false, None) => "ended".to_owned(),
    };
    let crash = app.crash.as_ref().map(|crash| format!("crashed with {crash}; ")).unwrap_or_default();
    format!("{} ({crash}{state}): {}", app.id, app.command)
}

impl Report {
    pub fn html(&self) -> String {
        let (title, (rows, failed), mut pictures) = (self.text(&self.title), self.rows(), Pictures::default());
        let moments = moments(self, &rows, &mut pictures);
        let body = html! {
            header.bar {
                (index::link_slot())
                h1 { (title) }
                @match self.verdict {
                    Verdict::Open => {}
                    Verdict::Passed => (status_badge("passed")),
                    Verdict::Failed(_) => (status_badge(FAILED)),
                }
                @if let Some(outline) = &self.outline { " " code.quiet { (outline.file) } }
                @if let Some(case) = &self.case { " " span.quiet { "Matrix case: " (case) } }
            }
            p #no-script.warning {
                "The timeline and each step's pictures need JavaScript, which has not run here. "
                "Download this file and open it in a browser to see them."
            }
            @if let Some(index) = failed { (self.failure(index, &rows[index], &moments, &mut pictures)) }
            @if !self.warnings.is_empty() {
                section #warnings.warning aria-label="Warnings" {
                    @for warning in &self.warnings {
                        p.message { b { "Warning: " } (self.secrets.hide(&terminal::plain_message(warning))) }
                    }
                }
            }
            main {
                (self.list(&rows))
                div #panes.panel {
                    div #tabs hidden {}
                    section #step data-tab="Step" hidden {}
                    (self.output())
                    (self.last_frames(&mut pictures))
                }
                section #timeline.panel aria-label="Timeline" hidden {}
            }
            (pictures.rest())
            script #moments type="application/json" { (PreEscaped(serde_json::to_string(&moments).unwrap_or_default())) }
        };
        document(&title, STYLES, MODULES, &body)
    }

    /// A text that an app may have had a part in.
    pub(super) fn text(&self, text: &str) -> String {
        self.secrets.hide(&terminal::plain(text))
    }

    fn failure<'a>(&'a self, index: usize, row: &Row, moments: &[Moment], pictures: &mut Pictures<'a>) -> Markup {
        let own = || moments.iter().filter(|moment| moment.step == index);
        let is_empty = own().next_back().is_none_or(|moment| moment.is_blank);
        let recording = row.recording.and_then(|index| self.recordings.get(index)).filter(|_| is_empty);
        let closed = recording.iter().flat_map(|it| it.last_frames.iter().rev()).filter(|it| it.closed.is_some());
        html! {
            section #failure.panel data-step=(index) {
                h2 {
                    @let (address, place) = (format!("#step={}", index + 1), row.place.map(|place| self.text(place)));
                    @match (&self.outline, place) {
                        // Without a scenario, it says what has failed and not where.
                        (None, Some(what)) => a href=(address) { (what) },
                        (_, place) => {
                            a href=(address) { "Step " (index + 1) " failed" } " "
                            span.quiet { (place.as_deref().unwrap_or("The last call that failed")) }
                        }
                    }
                }
                pre { (row.words) }
                (self.problem(row))
                @if let Some(Moment { picture, size, area, name, candidates, .. }) = own().find(|moment| moment.is_main) {
                    @let caption = name.unwrap_or("On screen");
                    figure.frame {
                        div.viewport.cropped style=(variables(*area)) {
                            (pictures.screen(*picture, *size, caption, candidates))
                        }
                        figcaption.quiet { (caption) }
                    }
                }
                div.figures data-offer=[(!self.diffs.is_empty()).then_some("Compare with the baseline")] {
                    @for (caption, png) in &self.diffs { (pictures.figure(png, caption)) }
                    @for last in closed.take(LAST_CLOSED) {
                        (pictures.figure(&last.png, &format!("{}, just before it closed", self.text(&last.window.title))))
                    }
                }
            }
        }
    }

    fn last_frames<'a>(&'a self, pictures: &mut Pictures<'a>) -> Markup {
        let all = || self.recordings.iter().flat_map(|it| it.last_frames.iter().map(move |last| (it, last)));
        html! {
            @if all().next().is_some() {
                section #windows data-tab="Windows" {
                    h2 { "Each window as it last looked" }
                    div.figures {
                        @for (recording, last) in all() {
                            @let closed = last.closed.map(|at| seconds(self.offset(recording) + at));
                            @let state = closed.map_or("open at the end".to_owned(), |at| format!("closed at {at}"));
                            @let (display, title) = (self.prefix(&recording.display), self.text(&last.window.title));
                            (pictures.figure(&last.png, &format!("{display}{} {title}, {state}", last.window.id)))
                        }
                    }
                }
            }
        }
    }

    fn output(&self) -> Markup {
        html! {
            section #output data-tab="Output" {
                h2 { "Output" }
                @for recording in &self.recordings {
                    @for (app, output) in &recording.apps {
                        h3 { (self.prefix(&recording.display)) (self.text(&app_heading(app))) }
                        @if output.is_empty() {
                            p.quiet { "Nothing was captured." }
                        } @else {
                            pre { (terminal::coloured(output, &self.secrets)) }
                        }
                    }
                }
                @if self.recordings.iter().all(|recording| recording.apps.is_empty()) { p.empty { "No app was started." } }
            }
        }
    }

    /// Tells apps and windows apart where there are several displays.
    fn prefix(&self, display: &str) -> String {
        if self.recordings.len() > 1 { format!("{display}: ") } else { String::new() }
    }
}

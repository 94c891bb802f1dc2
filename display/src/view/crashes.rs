//! Reporting crashes to a caller, and deciding which of them end a wait.

use std::collections::BTreeSet;

use diorama_error::{Code, Error};
use diorama_process::{App, AppId};

use super::diagnostics::{last_lines, name_of_app};
use super::{View, WaitKind};
use crate::crashes::ExpectedExit;
use crate::events::Event;

/// More than for other errors, since a runtime prints its stack trace after the message that matters.
const OUTPUT_LINES: usize = 20;
const BACKTRACE_LINES: usize = 20;
/// The field of an error that describes a crash.
const CRASH: &str = "crash";

/// Whether an error already describes a crash.
pub fn tells_of_crash(error: &Error) -> bool {
    error.details.contains_key(CRASH)
}

impl View<'_> {
    /// From now on no crash ends a wait by itself, or counts as unexpected.
    pub fn allow_crashes(&self) {
        self.screen.state().crashes.lock().allows_all = true;
    }

    /// The same for crashes that lead to one of these exit codes, until the next call.
    pub fn expect_exits(&self, exits: Vec<ExpectedExit>) {
        self.screen.state().crashes.lock().expected = exits;
    }

    /// Adds to [`Self::expect_exits`].
    pub fn also_expect_exit(&self, exit: ExpectedExit) {
        let expected = &mut self.screen.state().crashes.lock().expected;
        expected.retain(|other| other.app != exit.app || other.code != exit.code);
        expected.push(exit);
    }

    /// The app's crash is what the caller wanted.
    pub fn accept_crash(&self, app: &App) {
        let mut crashes = self.screen.state().crashes.lock();
        crashes.accepted.insert(app.id);
        crashes.reported.insert(app.id);
    }

    /// Whether crashes are allowed, or this app's was accepted.
    pub fn excuses_crash(&self, app: &App) -> bool {
        let crashes = self.screen.state().crashes.lock();
        crashes.allows_all || crashes.accepted.contains(&app.id)
    }

    pub fn unexpected_crash(&self) -> Option<App> {
        self.unexpected_crashes().into_iter().next()
    }

    pub(crate) fn unexpected_crashes(&self) -> Vec<App> {
        let mut apps = self.screen.apps();
        let crashes = self.screen.state().crashes.lock();
        apps.retain(|app| crashes.is_unexpected(app));
        apps
    }

    /// The crashes so far will still be reported, but end no wait for the app that is about to be launched.
    pub fn set_crashes_aside(&self) {
        let crashed = self.screen.apps().into_iter().filter(|app| app.crashed).map(|app| app.id).collect();
        self.screen.state().crashes.lock().set_aside = crashed;
    }

    /// The apps whose crash is reported or set aside. A wait takes them at its start, since another call may add more.
    pub(super) fn known_crashes(&self) -> BTreeSet<AppId> {
        let crashes = self.screen.state().crashes.lock();
        &crashes.reported | &crashes.set_aside
    }

    /// Waits for an unexpected crash that has not been reported.
    pub async fn await_crash(&self) -> App {
        let (mut events, known) = (self.screen.state().events.subscribe(&[Event::Apps]), self.known_crashes());
        loop {
            if let Some(app) = self.crash_that_ends(WaitKind::Anything, &known) {
                return app;
            }
            events.next().await;
        }
    }

    /// A crash that is not `known` ends any wait. A known one ends only a wait for that very app.
    pub(super) fn crash_that_ends(&self, kind: WaitKind, known: &BTreeSet<AppId>) -> Option<App> {
        let crashed = self.unexpected_crashes();
        let is_new = |app: &&App| !known.contains(&app.id);
        let is_awaited = |app: &&App| {
            let apps = self.screen.apps();
            let is_last = apps.iter().all(|other| other.id <= app.id);
            let no_other_runs = apps.iter().all(|other| other.crashed || !other.running);
            // An app that outlives one of its processes may still show what is awaited.
            let is_finished = !app.running || app.awaits_backtrace();
            !matches!(kind, WaitKind::Anything) && is_last && no_other_runs && is_finished
        };
        crashed.iter().find(is_new).or_else(|| crashed.iter().find(is_awaited)).cloned()
    }

    /// The error of a call that a crash has cut short.
    pub async fn crash_error(&self, app: App) -> Error {
        let mut error = self.add_crash(Code::LaunchFailed.because(""), app).await;
        error.message = error.message.trim_start().to_owned();
        error
    }

    /// Adds the cause, the last output and Wine's backtrace, for which it waits.
    pub async fn add_crash(&self, mut error: Error, app: App) -> Error {
        let app = self.with_backtrace(app).await;
        let Some(crash) = &app.crash else { return error };
        let whole = self.output(&app);
        let (output, backtrace) = crash.split_output(&whole);
        let output = last_lines(output, OUTPUT_LINES);
        error = error.and(describe(&app));
        error = match output.is_empty() {
            true => error.and("It printed nothing."),
            false => error.and(format_args!("Its output ends:\n{}", indented(&output))),
        };
        if let Some(backtrace) = backtrace {
            let frames: Vec<_> = backtrace.lines().take(BACKTRACE_LINES).collect();
            let frames = last_lines(&frames.join("\n"), BACKTRACE_LINES);
            error.message += &format!("\nWine's backtrace:\n{}", indented(&frames));
            error = error.with("backtrace", frames);
        }
        error.with(CRASH, crash).with("exit_code", app.exit_code).with("output", output).with("app", &app)
    }

    /// The app as it is once Wine's debugger has finished. The process layer limits how long that takes.
    async fn with_backtrace(&self, mut app: App) -> App {
        let state = self.screen.state();
        let mut events = state.events.subscribe(&[Event::Apps]);
        loop {
            let Some(current) = self.screen.apps().into_iter().find(|other| other.id == app.id) else { return app };
            app = current;
            if !app.awaits_backtrace() || state.while_open(events.next()).await.is_err() {
                return app;
            }
        }
    }

    /// Adds the crashes that no reply has reported, which may be why the call failed.
    pub async fn add_new_crashes(&self, mut error: Error) -> Error {
        for app in self.take_new_crashes() {
            if !tells_of_crash(&error) {
                error = self.add_crash(error, app).await;
            } else if !error.message.contains(&name_of_app(&app)) {
                error = error.and(describe(&app));
            }
        }
        error
    }

    /// A sentence for each crash that no reply has reported.
    pub fn take_crash_warnings(&self) -> Vec<String> {
        self.take_new_crashes().iter().map(describe).collect()
    }

    fn take_new_crashes(&self) -> Vec<App> {
        let mut apps = self.screen.apps();
        let mut crashes = self.screen.state().crashes.lock();
        apps.retain(|app| app.crashed && crashes.reported.insert(app.id));
        apps
    }
}

fn describe(app: &App) -> String {
    let cause = app.crash.as_ref().map(ToString::to_string).unwrap_or_default();
    let code =
        app.describe_exit_code().filter(|_| !app.running).map(|code| format!(" It ended with exit code {code}."));
    format!("{} crashed: {cause}.{}", name_of_app(app), code.unwrap_or_default())
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

//! Watching apps for a crash that an earlier step has set off.

use std::sync::Arc;
use std::time::Duration;

use diorama_display::Event;
use diorama_error::Error;
use futures::future::{join_all, select_all};
use tokio::time::{Instant, timeout_at};

use crate::displays::OpenDisplay;

/// How long apps are watched after the last step, and before one that stops them.
const FINAL_WATCH: Duration = Duration::from_secs(1);
/// The same for an app that has closed all its windows, and so is probably exiting.
const EXIT_WATCH: Duration = Duration::from_secs(3);
/// How long a crash may take to be noticed after its first effect, such as a window that closes.
const DETECTION_TIME: Duration = Duration::from_millis(200);

/// The error for the first unexpected crash so far.
pub(crate) async fn find(displays: &[Arc<OpenDisplay>]) -> Option<Error> {
    let (view, app) = displays.iter().find_map(|it| Some((it.trace.view(), it.trace.view().unexpected_crash()?)))?;
    Some(view.crash_error(app).await)
}

/// Returns once an app has crashed unexpectedly.
pub(crate) async fn occurred(displays: &[Arc<OpenDisplay>]) {
    if displays.is_empty() {
        return std::future::pending().await;
    }
    let watch =
        |display| Box::pin(until(display, |display: &OpenDisplay| display.trace.view().unexpected_crash().is_some()));
    select_all(displays.iter().map(|display| watch(display))).await;
}

/// Gives a crash that has made a step fail the time to be noticed.
pub(crate) async fn watch_after_failure(displays: &[Arc<OpenDisplay>]) {
    watch_while(displays, Instant::now() + DETECTION_TIME, any_runs).await;
}

/// The latest step may have set off a crash that is yet to come.
pub(crate) async fn watch_for_late_crash(displays: &[Arc<OpenDisplay>]) {
    let started = Instant::now();
    watch_while(displays, started + FINAL_WATCH, any_runs).await;
    watch_while(displays, started + EXIT_WATCH, any_is_exiting).await;
}

async fn watch_while(displays: &[Arc<OpenDisplay>], deadline: Instant, holds: fn(&OpenDisplay) -> bool) {
    let open = displays.iter().filter(|display| !display.closed().is_cancelled());
    let all_over = join_all(open.map(|display| until(display, move |display| !holds(display))));
    tokio::select! {
        _ = timeout_at(deadline, all_over) => {}
        () = occurred(displays) => {}
    }
}

async fn until(display: &OpenDisplay, holds: impl Fn(&OpenDisplay) -> bool) {
    let mut events = display.subscribe(&[Event::Apps]);
    while !holds(display) {
        events.next().await;
    }
}

fn any_runs(display: &OpenDisplay) -> bool {
    display.processes.apps().iter().any(|app| app.running)
}

fn any_is_exiting(display: &OpenDisplay) -> bool {
    let scene = display.compositor.last_scene();
    let with_window: Vec<_> = scene.windows.iter().filter_map(|window| Some(display.app_of(window)?.id)).collect();
    let mut apps = display.processes.apps().into_iter();
    apps.any(|app| app.running && display.processes.has_shown_window(app.id) && !with_window.contains(&app.id))
}

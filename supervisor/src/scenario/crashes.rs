//! Watching a scenario's apps for crashes.

use std::sync::Arc;

use diorama_display::ExpectedExit;
use diorama_error::Error;
use serde_json::Value;

use super::step::{Purpose, Step};
use crate::arguments::number;
use crate::displays::OpenDisplay;
pub(super) use crate::late_crash::{occurred, watch_after_failure, watch_for_late_crash};

/// The exit codes that each step checks, the steps of a batch included, with the step's number.
pub(super) fn expected_exits<'a>(steps: impl Iterator<Item = &'a Step>) -> Vec<(usize, ExpectedExit)> {
    fn collect(arguments: &serde_json::Map<String, Value>, exits: &mut Vec<ExpectedExit>) {
        if let Some(code) = arguments.get("exit_code").and_then(number) {
            let app = arguments.get("app").and_then(Value::as_str).and_then(|id| id.parse().ok());
            exits.push(ExpectedExit { app, code: code as i64 });
        }
        let inner = arguments.get("steps").and_then(Value::as_array).into_iter().flatten();
        inner.filter_map(|step| step["args"].as_object()).for_each(|arguments| collect(arguments, exits));
    }
    let of_step = |step: &Step| {
        let mut exits = Vec::new();
        step.call()
            .into_iter()
            .filter(|call| call.purpose == Purpose::Operation)
            .for_each(|call| collect(&call.arguments, &mut exits));
        std::iter::repeat(step.number).zip(exits)
    };
    steps.flat_map(of_step).collect()
}

/// The error for the first unexpected crash so far.
pub(super) async fn find(displays: &[Arc<OpenDisplay>]) -> Option<Error> {
    let (view, app) = displays.iter().find_map(|it| Some((it.trace.view(), it.trace.view().unexpected_crash()?)))?;
    Some(view.crash_error(app).await)
}

//! The exit codes that a scenario's steps expect, so that a crash with one of them does not fail it.

use diorama_display::ExpectedExit;
use serde_json::Value;

use super::step::{Purpose, Step};
use crate::arguments::number;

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

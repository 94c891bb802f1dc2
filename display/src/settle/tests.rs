//! Settling, on the fake screen.

use super::Outcome::{Changing, Settled, Unanswered};
use super::*;
use crate::fake::{self, Script};

/// Each case is a script, whether the app was computing before the action, the outcome, and when that
/// is known.
fn check(cases: &[(Script, bool, Outcome, u128)]) {
    for &(script, was_busy, expected, millis) in cases {
        let quiet = Duration::from_millis(DEFAULT_SETTLE_MS);
        let outcome = fake::run(script, async |view, _| {
            await_settled(view, quiet, Expectation { window: None, was_busy }).await.unwrap()
        });
        assert_eq!(outcome, (expected, millis), "{script:?}");
    }
}

#[test]
fn the_quiet_time_counts_from_the_last_change() {
    let animation: Vec<_> = (0..40).map(|step| (step * 50, if step % 2 == 0 { "Tick" } else { "Tock" })).collect();
    check(&[
        (&[(0, "Page 1")], false, Settled, 80),
        (&[(0, "Page 1"), (50, "Page 2"), (120, "Page 3")], false, Settled, 200),
        (&[(0, "Name | _"), (30, "Name"), (60, "Name | _")], false, Settled, 80),
        (&animation, false, Changing, 1000),
    ]);
}

#[test]
fn an_app_that_began_to_compute_is_waited_for() {
    check(&[
        (&[(0, "Page 1 | !busy"), (390, "Page 2")], false, Settled, 470),
        (&[(0, "Page 1 | !busy")], false, Changing, 1000),
        (&[(0, "Page 1 | !busy")], true, Settled, 98),
        (&[(0, "Page 1 | !busy"), (60, "Page 1 | !busy | !blocked"), (300, "Page 2")], true, Settled, 380),
    ]);
}

#[test]
fn an_app_that_sleeps_in_a_handler_has_not_answered() {
    check(&[
        (&[(0, "Page 1 | !blocked"), (600, "Page 1"), (616, "Page 2")], false, Settled, 696),
        (&[(0, "Page 1 | !blocked"), (79, "Page 1"), (95, "Page 2")], false, Settled, 175),
        (&[(0, "Page 1"), (20, "Working | !blocked"), (600, "Done")], true, Settled, 680),
        (&[(0, "Page 1 | !blocked")], false, Unanswered, 1000),
    ]);
}

#[test]
fn an_answer_of_java_may_come_before_its_handler_or_in_the_middle_of_its_painting() {
    check(&[
        (&[(0, "Page 1 | !java")], false, Settled, 172),
        (&[(0, "Page 1 | !java"), (50, "Page 1 | !blocked"), (600, "Page 1"), (700, "Page 2")], false, Settled, 872),
        (&[(0, "Page 1 | !java"), (50, "Page 1 | !blocked")], false, Unanswered, 1000),
        (&[(0, "Page 1 | !java"), (50, "Page 1 | !blocked"), (950, "Page 1"), (1050, "Page 2")], false, Changing, 1000),
        (&[(0, "Page 1 | !java | !busy"), (50, "Page 1 | !busy | !blocked")], false, Unanswered, 1202),
        (
            &[(0, "Page 1 | !java | !blocked"), (600, "Page 1 | !busy"), (650, "Page 1"), (750, "Page 2")],
            false,
            Settled,
            922,
        ),
    ]);
}

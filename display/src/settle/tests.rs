//! Settling, on the fake screen.

use super::*;
use crate::fake::{self, Script};

/// Each case is a script, whether the app was computing before the action, whether the screen settles, and when that
/// is known.
fn check(cases: &[(Script, bool, bool, u128)]) {
    for &(script, was_busy, settled, millis) in cases {
        let quiet = Duration::from_millis(DEFAULT_SETTLE_MS);
        let outcome = fake::run(script, async |view, _| settle(view, quiet, was_busy).await.unwrap().1);
        assert_eq!(outcome, (settled, millis), "{script:?}");
    }
}

#[test]
fn the_quiet_time_counts_from_the_last_change() {
    let animation: Vec<_> = (0..40).map(|step| (step * 50, if step % 2 == 0 { "Tick" } else { "Tock" })).collect();
    check(&[
        (&[(0, "Page 1")], false, true, 80),
        (&[(0, "Page 1"), (50, "Page 2"), (120, "Page 3")], false, true, 200),
        (&[(0, "Name | _"), (30, "Name"), (60, "Name | _")], false, true, 80),
        (&animation, false, false, 1000),
    ]);
}

#[test]
fn an_app_that_began_to_compute_is_waited_for() {
    check(&[
        (&[(0, "Page 1 | !busy"), (390, "Page 2")], false, true, 480),
        (&[(0, "Page 1 | !busy")], false, false, 1000),
        (&[(0, "Page 1 | !busy")], true, true, 80),
    ]);
}

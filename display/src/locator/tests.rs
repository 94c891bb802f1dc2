//! Finding targets and waiting for them, on the fake screen.

use std::time::Duration;

use diorama_error::Result;
use diorama_geometry::Point;

use super::*;
use crate::fake::{self, CELL, Script};

#[derive(Clone, Copy, Debug)]
enum Step<'a> {
    Click(&'a str),
    ClickNth(&'a str, usize),
    ClickPartial(&'a str),
    ClickControl(&'a str),
    /// The second of two clicks.
    ClickAgain(&'a str),
    /// A click that has to wait for the seat until this time.
    ClickLate(&'a str, u64),
    Hover(&'a str),
    Wait(&'a str),
    WaitGone(&'a str),
}

use Step::*;

/// Each case is a script, a step, its outcome and the time that it takes. The outcome is the target's cell, such as
/// `B1` for the second in the first row, or the start of an error.
fn check(cases: &[(Script, Step, &str, u128)]) {
    for &(script, step, expected, millis) in cases {
        let (outcome, took) = fake::run(script, async |view| perform(view, step).await);
        let outcome = match outcome {
            Ok(Some(Point { x, y })) => {
                format!("{}{}", char::from(b'A' + (x as u32 / CELL.width) as u8), y as u32 / CELL.height + 1)
            }
            Ok(None) => "gone".to_owned(),
            Err(error) => format!("{}: {error}", error.code.name()),
        };
        assert!(outcome.starts_with(expected) && took == millis, "{step:?} on {script:?}: {outcome} after {took} ms");
    }
}

async fn perform(view: View<'_>, step: Step<'_>) -> Result<Option<Point>> {
    let text = |text: &str| Locator::new(Selector::text(&[text.to_owned()], None).unwrap(), None);
    let press = |locator| Place::Locator(locator, Intent::Press);
    let place = match step {
        Click(label) => press(text(label)),
        ClickNth(label, nth) => press(Locator { nth: Some(nth), ..text(label) }),
        ClickPartial(label) => press(Locator { partial: true, ..text(label) }),
        ClickControl(name) => {
            let control = ControlSelector { name: Some(name.to_owned()), ..ControlSelector::default() };
            press(Locator::new(Selector::Control(control), None))
        }
        ClickAgain(label) => {
            press(text(label)).resolve(view).await?.element.unwrap().record_click(view);
            press(text(label))
        }
        ClickLate(label, free_at) => {
            let (place, free_at) = (press(text(label)), view.timeout.started + Duration::from_millis(free_at));
            let lock = |_| async move { Ok(tokio::time::sleep_until(free_at).await) };
            return Ok(place.lock_target(view, place.resolve(view).await?, lock).await?.1.point);
        }
        Hover(label) => Place::Locator(text(label), Intent::Hover),
        Wait(label) | WaitGone(label) => {
            let search = text(label).wait(view, matches!(step, WaitGone(_))).await?;
            return Ok(search.matches.first().map(|found| found.point()));
        }
    };
    Ok(place.resolve(view).await?.point)
}

#[test]
fn a_target_is_found_once_it_shows_and_keeps_its_place() {
    check(&[
        (&[(0, "Back | Next")], Click("Next"), "B1", 60),
        (&[(0, "Loading"), (700, "Back | Next")], Click("Next"), "B1", 760),
        (&[(0, "Next"), (40, "| Next"), (100, "| | Next")], Click("Next"), "C1", 180),
        (&[(0, "Next | 1"), (30, "Next | 2"), (90, "Next | 3")], Click("Next"), "A1", 60),
        (
            &[(0, "Back | Text")],
            Click("Next"),
            "not_found: Did not find the text \"Next\" within 3000 ms. The near",
            3000,
        ),
        (&[(0, "Loading"), (500, "!crash")], Click("Next"), "launch_failed: App a1 (`fake`) ended", 500),
    ]);
}

#[test]
fn a_target_that_never_stops_moving_is_an_error() {
    let script: Vec<_> = (0..60).map(|step| (step * 60, if step % 2 == 0 { "Next" } else { "| Next" })).collect();
    check(&[(&script, Click("Next"), "not_found: Found the text \"Next\", but it kept moving", 3060)]);
}

#[test]
fn the_best_match_wins_and_a_tie_is_ambiguous() {
    check(&[
        (&[(0, "Save as / Save")], Click("Save"), "A2", 60),
        (&[(0, "Edit | Edit / Edit")], Click("Edit"), "ambiguous: Found the text \"Edit\" 3 times", 60),
        (&[(0, "Edit | Edit / Edit")], ClickNth("Edit", 2), "B1", 60),
        (&[(0, "Edit | Edit")], ClickNth("Edit", 3), "not_found: `nth` is beyond the 2 found", 3000),
        (&[(0, "Press Next now")], Click("Next"), "not_found: Found the text \"Next\" only inside", 3000),
        (&[(0, "Press Next now")], ClickPartial("Next"), "A1", 60),
    ]);
}

#[test]
fn the_tree_supplies_names_and_states_that_pixels_lack() {
    check(&[
        (&[(0, "Title / (Undo) | (Redo)")], Click("Redo"), "B2", 60),
        (&[(0, "Title | (Close)")], Click("Close"), "not_found", 3000),
        (&[(0, "[Back] | [Next]")], ClickControl("next"), "B1", 60),
        (&[(0, "~[Next]"), (1000, "[Next]")], Click("Next"), "A1", 1060),
        (&[(0, "~[Next]")], Click("Next"), "not_found: The button \"Next\" was disabled for all of 3000 ms.", 3000),
        (&[(0, "~[Next]")], Hover("Next"), "A1", 60),
    ]);
}

#[test]
fn a_second_click_waits_for_the_effect_of_the_first() {
    check(&[
        (&[(0, "Page 1 / Next"), (900, "Page 2 / Next")], ClickAgain("Next"), "A2", 960),
        (&[(0, "Page 1 / Next")], ClickAgain("Next"), "A2", 2060),
    ]);
}

#[test]
fn a_target_that_changed_while_the_seat_was_taken_is_found_again() {
    check(&[
        (&[(0, "Keep | Delete"), (500, "Delete | Keep")], ClickLate("Keep", 1000), "B1", 1060),
        (&[(0, "Keep | 1"), (500, "Keep | 2")], ClickLate("Keep", 1000), "A1", 1000),
    ]);
}

#[test]
fn a_wait_ends_the_moment_that_its_text_comes_or_goes() {
    check(&[
        (&[(0, "Copying"), (1234, "Setup is complete")], Wait("complete"), "A1", 1234),
        (&[(0, "Copying")], Wait("Done"), "timeout: After 3000 ms the text \"Done\" has not appeared.", 3000),
        (&[(0, "Copying"), (200, "!crash")], Wait("Done"), "launch_failed", 200),
        (&[(0, "Copying"), (1234, "Done")], WaitGone("Copying"), "gone", 1234),
        (&[(0, "Copying")], WaitGone("Copying"), "timeout: After 3000 ms the text \"Copying\" has not gone.", 3000),
    ]);
}

//! Finding targets and waiting for them, on the fake screen.

use std::time::Duration;

use diorama_compositor::Button;
use diorama_error::Result;
use diorama_geometry::Point;
use serde::Deserialize;

use super::*;
use crate::fake::{self, CELL, FakeScreen, Script};

/// Each takes a text, or the arguments of a locator in JSON.
#[derive(Clone, Copy, Debug)]
enum Step<'a> {
    /// Finding what to click, as a dry run does.
    Find(&'a str),
    /// The same after a click on it.
    FindAgain(&'a str),
    Click(&'a str),
    /// A click that has to wait for the seat until this time.
    ClickLate(&'a str, u64),
    Hover(&'a str),
    Wait(&'a str),
    WaitGone(&'a str),
}

use Step::*;

/// Each case is a script, a step, its outcome and the time that it takes. The outcome is the target's cell, such as
/// `B1` for the second in the first row, with a `?` if it is unconfirmed. Or it is an error, with `…` for any text.
fn check(cases: &[(Script, Step, &str, u128)]) {
    let mut failures = Vec::new();
    for &(script, step, expected, millis) in cases {
        let (outcome, took) = fake::run(script, async |view, screen| perform(view, screen, step).await);
        let outcome = outcome.unwrap_or_else(|error| format!("{}: {error}", error.code.name()));
        let mut parts = expected.split('…');
        let rest = outcome.strip_prefix(parts.next().unwrap());
        let rest = parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
        if !(rest.is_some_and(|rest| rest != "?") && took == millis) {
            failures.push(format!("{step:?} on {script:?}: {outcome} after {took} ms"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn locator(given: &str) -> Locator {
    #[derive(Deserialize)]
    struct Arguments {
        text: Option<String>,
        #[serde(flatten)]
        control: ControlSelector,
        #[serde(flatten)]
        narrowing: Narrowing,
    }
    let json = if given.starts_with('{') { given.to_owned() } else { format!(r#"{{"text": {given:?}}}"#) };
    let Arguments { text, control, narrowing } = serde_json::from_str(&json).unwrap();
    let selector = text.map_or(Selector::Control(control), |text| Selector::text(&[text]).unwrap());
    Locator::new(selector, None).narrowed(&narrowing, None)
}

fn cell(point: Option<Point>) -> String {
    let name =
        |Point { x, y }| format!("{}{}", char::from(b'A' + (x as u32 / CELL.width) as u8), y as u32 / CELL.height + 1);
    point.map_or("gone".to_owned(), name)
}

async fn perform(view: View<'_>, screen: &FakeScreen, step: Step<'_>) -> Result<String> {
    let place = match step {
        Find(given) => locator(given).to(Intent::Press),
        FindAgain(given) => {
            let place = locator(given).to(Intent::Press);
            place.resolve(view).await?.element.unwrap().record_click(view);
            place
        }
        Click(given) => return Box::pin(perform(view, screen, ClickLate(given, 0))).await,
        ClickLate(given, free_at) => {
            let (place, push) = (locator(given).to(Intent::Press), Push { button: Button::Left, keys: Vec::new() });
            let lock = |_| async move {
                tokio::time::sleep_until(view.timeout.started + Duration::from_millis(free_at)).await;
                Ok(screen)
            };
            let mut reached = place.reach(view, place.resolve(view).await?, Some(&push), lock).await?.1;
            return Ok(cell(reached.target.point) + if reached.doubt(view).await?.is_some() { "?" } else { "" });
        }
        Hover(given) => locator(given).to(Intent::Hover),
        Wait(given) | WaitGone(given) => {
            let search = locator(given).wait(view, matches!(step, WaitGone(_))).await?;
            return Ok(cell(search.matches().first().map(|first| first.found.point())));
        }
    };
    Ok(cell(place.resolve(view).await?.point))
}

#[test]
fn a_target_is_found_once_it_shows_and_keeps_its_place() {
    check(&[
        (&[(0, "Back | Next")], Find("Next"), "B1", 60),
        (&[(0, "Loading"), (700, "Back | Next")], Find("Next"), "B1", 760),
        (&[(0, "Next"), (40, "| Next"), (100, "| | Next")], Find("Next"), "C1", 180),
        (&[(0, "Next | 1"), (30, "Next | 2"), (90, "Next | 3")], Find("Next"), "A1", 60),
        (
            &[(0, "Back | Text")],
            Find("Next"),
            "not_found: Did not find the text \"Next\" within 3000 ms. The near",
            3000,
        ),
        (&[(0, "Loading"), (500, "!crash")], Find("Next"), "launch_failed: App a1 (`fake`) ended", 500),
    ]);
}

#[test]
fn a_target_that_never_stops_moving_is_an_error() {
    let script: Vec<_> = (0..60).map(|step| (step * 60, if step % 2 == 0 { "Next" } else { "| Next" })).collect();
    check(&[(&script, Find("Next"), "not_found: Found the text \"Next\", but it kept moving", 3060)]);
}

#[test]
fn the_best_match_wins_and_a_tie_is_ambiguous() {
    check(&[
        (&[(0, "Save as / Save")], Find("Save"), "A2", 60),
        (&[(0, "PAGE 8 / Pages")], Find("Page 8"), "not_found…may be that text, misread", 3000),
        (&[(0, "Page 8 / Page 3")], Find("page 8"), "A1", 60),
        (&[(0, "Edit | Edit / Edit")], Find("Edit"), "ambiguous: Found the text \"Edit\" 3 times", 60),
        (&[(0, "Edit | Edit / Edit")], Find(r#"{"text": "Edit", "nth": 2}"#), "B1", 60),
        (&[(0, "Edit | Edit")], Find(r#"{"text": "Edit", "nth": 3}"#), "not_found: `nth` is beyond the 2 found", 3000),
        (&[(0, "Press Next now")], Find("Next"), "not_found: Found the text \"Next\" only inside", 3000),
        (&[(0, "Press Next now")], Find(r#"{"text": "Next", "partial": true}"#), "A1", 60),
    ]);
}

#[test]
fn the_tree_supplies_names_and_states_that_pixels_lack() {
    check(&[
        (&[(0, "Title / (Undo) | (Redo)")], Find("Redo"), "B2", 60),
        (&[(0, "Title | (Close)")], Find("Close"), "not_found", 3000),
        (&[(0, "[Back] | [Next]")], Find(r#"{"name": "next"}"#), "B1", 60),
        (&[(0, "~[Next]"), (1000, "[Next]")], Find("Next"), "A1", 1060),
        (&[(0, "~[Next]")], Find("Next"), "not_found: The button \"Next\" was disabled for all of 3000 ms.", 3000),
        (&[(0, "~[Next]")], Hover("Next"), "A1", 60),
    ]);
}

#[test]
fn a_second_click_waits_for_the_effect_of_the_first() {
    check(&[
        (&[(0, "Page 1 / Next"), (900, "Page 2 / Next")], FindAgain("Next"), "A2", 960),
        (&[(0, "Page 1 / Next")], FindAgain("Next"), "A2", 2060),
    ]);
}

#[test]
fn a_press_lands_on_its_target_whatever_changes_before_it() {
    let (keep, swapped) = ("Keep | Delete", "Delete | Keep");
    check(&[
        (&[(0, keep)], Click("Keep"), "A1", 80),
        // While the seat is taken, also beyond the deadline.
        (&[(0, keep), (500, swapped)], ClickLate("Keep", 1000), "B1", 1098),
        (&[(0, "Keep | 1"), (500, "Keep | 2")], ClickLate("Keep", 1000), "A1", 1020),
        (&[(0, keep), (3500, "Delete")], ClickLate("Keep", 4000), "not_found…Nothing was pressed", 4018),
        // While the app is blocked, under the pointer, and in the last moment.
        (&[(0, "Keep | Delete | !blocked"), (1500, swapped)], Click("Keep"), "B1", 1598),
        (&[(0, keep), (70, swapped)], Click("Keep"), "B1", 158),
        (&[(0, keep), (79, swapped)], Click("Keep"), "B1", 160),
        (&[(0, "(Keep) | (Delete)"), (70, "(Delete) | (Keep)")], Click("Keep"), "B1", 158),
        (
            &[(0, "Ada | Edit / Bob | Edit"), (70, "Bob | Edit / Ada | Edit")],
            Click(r#"{"text": "Edit", "row": "Ada"}"#),
            "B2",
            158,
        ),
    ]);
}

#[test]
fn an_animated_target_is_pressed_and_checked_afterwards() {
    let mut script: Vec<_> = (0..400).map(|step| (step * 10, "Quit | *Play")).collect();
    check(&[(&script, Click("Play"), "B1", 314)]);
    script.truncate(31);
    script.push((313, "Quit | *Stop"));
    check(&[(&script, Click("Play"), "B1?", 314)]);
}

#[test]
fn the_tree_corrects_what_ocr_misreads_and_the_pixels_correct_its_rects() {
    check(&[
        (&[(0, "[Item 7=Item 1]")], Find("Item 1"), "not_found…is \"Item 7\", the app says", 3000),
        (&[(0, "[Item 7=Item 1] | [Item 1=Itern 1]")], Find("Item 1"), "B1", 60),
        (&[(0, "[Edit=Edil] | [Edit]")], Find(r#"{"text": "Edit", "nth": 2}"#), "B1", 60),
        (&[(0, "<-42.5=42.5>")], Wait("42.5"), "timeout", 3000),
        (&[(0, "<Krakow=Krakcw>")], Wait("Krakow"), "A1", 0),
        (&[(0, "<Krakow=Krakcw>")], WaitGone("Krakow"), "timeout", 3000),
        (&[(0, "Title / [Yes=Lome]")], WaitGone("Yes"), "timeout", 3000),
        (&[(0, "Title / (Search)")], WaitGone("Search"), "gone", 80),
        (&[(0, "[Keep=Delete] | [Delete=Keep]")], Find(r#"{"name": "Keep"}"#), "B1", 60),
        (&[(0, "#[Keep=Delete] / #[Delete=Keep]")], Find(r#"{"name": "Keep"}"#), "A2", 60),
        (&[(0, "#[Pull Up=Off] / #[Pull Down=Pull Up] / Pull Down")], Find("Pull Down"), "A3", 60),
        (&[(0, "[Keep=Delete] | (Delete)")], Find(r#"{"name": "Keep"}"#), "not_found…\"Delete\" is drawn there", 3000),
    ]);
}

#[test]
fn a_control_beats_prose_and_what_a_dialog_blocks() {
    check(&[
        (&[(0, "<Install> / [Install]")], Find("Install"), "A2", 60),
        (&[(0, "<Install> / [Install]")], Find(r#"{"text": "Install", "nth": 1}"#), "A1", 60),
        (&[(0, "[page 2] | [Page 2]")], Find("Page 2"), "B1", 60),
        (&[(0, "[page 2] | [Page 2]")], Find(r#"{"text": "Page 2", "nth": 1}"#), "A1", 60),
        (&[(0, "[Insert] / !modal | [Insert]")], Find("Insert"), "B2", 60),
        (&[(0, "[Send] / !modal | [Send later]")], Find("Send"), "not_found…the dialog \"Question\" blocks it", 3000),
        (&[(0, "[Send] / !modal | [OK]"), (900, "[Send]")], Find(r#"{"name": "Send"}"#), "A1", 960),
    ]);
}

#[test]
fn an_action_scrolls_to_its_control_and_a_wait_does_not() {
    check(&[
        (&[(0, "[Save as] / ^[Save]")], Click("Save"), "A2", 140),
        (&[(0, "[Save] / ^[Save]")], Click("Save"), "A1", 80),
        (&[(0, "[Open] / ^[Save]")], Wait("Save"), "timeout", 3000),
    ]);
}

#[test]
fn relations_choose_among_equal_labels() {
    let table: Script = &[(0, "Ada | Edit | Edit / Bob | Edit | Zoe / Total | Edit")];
    check(&[
        (table, Find(r#"{"text": "Edit", "row": "Bob"}"#), "B2", 60),
        (table, Find(r#"{"text": "Edit", "row": "Ada"}"#), "ambiguous", 60),
        (table, Find(r#"{"text": "Edit", "row": "Ada", "nth": -1}"#), "C1", 60),
        (table, Find(r#"{"text": "Edit", "right_of": "Ada"}"#), "B1", 60),
        (table, Find(r#"{"text": "Edit", "left_of": "Zoe"}"#), "B2", 60),
        (table, Find(r#"{"text": "Edit", "above": "Zoe"}"#), "C1", 60),
        (table, Find(r#"{"text": "Edit", "below": "Zoe"}"#), "not_found…but not below \"Zoe\"", 3000),
        (table, Find(r#"{"text": "Edit", "row": "Eve"}"#), "not_found…The text \"Eve\" is not there", 3000),
        (table, Find(r#"{"text": "Edit", "nth": -4}"#), "B1", 60),
        (table, Find(r#"{"text": "Edit", "nth": -5}"#), "not_found: `nth` is beyond the 4 found", 3000),
        (&[(0, "| <Find> / {{Letter}} / | {Ada}")], Find(r#"{"role": "textbox", "below": "Find"}"#), "B3", 60),
        (&[(0, "Copy of Ada | Edit")], Find(r#"{"text": "Edit", "row": "Ada"}"#), "not_found…only inside", 3000),
        (&[(0, "Copy of Ada | Edit")], Find(r#"{"text": "Edit", "row": "Ada", "partial": true}"#), "B1", 60),
        (&[(0, "Ada Byron | Edit")], Click(r#"{"text": "Edit", "row": "Ada"}"#), "B1?", 80),
        (&[(0, "From / [Browse…] / [Browse]")], Find(r#"{"text": "Browse", "below": "From"}"#), "A2", 60),
        (&[(0, "<Name> | {Ada} / <City> | {Oslo}")], Find(r#"{"label": "City"}"#), "B2", 60),
        (&[(0, "<Name> | <City> / {Ada} | {Oslo}")], Find(r#"{"label": "Name"}"#), "A2", 60),
    ]);
}

#[test]
fn a_tie_offers_a_locator_for_each_match() {
    let offers = r#"ambiguous…button "Edit" at…in w1…{"text":"Edit","row":"Ada"}…{"text":"Edit","row":"Bob"}"#;
    check(&[
        (&[(0, "<Ada> | [Edit] / <Bob> | [Edit]")], Find("Edit"), offers, 60),
        (&[(0, "Edit | Edit")], Find("Edit"), r#"ambiguous…{"text":"Edit","nth":1}…{"text":"Edit","nth":2}"#, 60),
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

#[test]
fn a_text_that_its_control_draws_in_another_form_is_not_absent() {
    check(&[
        (&[(0, "#[Design=De...]")], WaitGone("Design"), "timeout…shortened to \"De...\"", 3000),
        (&[(0, "<Design review=…iew>")], WaitGone("Design"), "timeout…shortened", 3000),
        (&[(0, "#[Design=Budget]")], WaitGone("Design"), "gone", 80),
        (&[(0, "#[60=60%]")], Find("60 %"), "A1", 60),
        (&[(0, "#[60=60%]")], WaitGone("60 %"), "timeout", 3000),
        (&[(0, "#[60=60]")], WaitGone("60 %"), "gone", 80),
        (&[(0, "#[60=-60]")], Find("-60"), "not_found", 3000),
        (&[(0, "#[60=: : : :]")], WaitGone("60 %"), "timeout…which OCR cannot read", 3000),
        (&[(0, "#[60=: : : :]")], Find("60 %"), "not_found…without that unit", 3000),
        (&[(0, "#[H6=: :]")], WaitGone("H6"), "timeout…which OCR cannot read", 3000),
        (&[(0, "<12=: :>")], WaitGone("12"), "gone", 80),
        (&[(0, "#[7=:]")], WaitGone("$7"), "gone", 80),
        (&[(0, "#[Overdue=::]")], WaitGone("Overdue"), "gone", 80),
        (&[(0, "#[Overdue=: : : :]")], WaitGone("Overdue"), "timeout…which OCR cannot read", 3000),
    ]);
}

#[test]
fn an_icon_is_found_by_its_name_and_not_where_ocr_misreads_another() {
    check(&[
        (&[(0, "[Euler=x] | (x)")], Find("x"), "B1", 60),
        (&[(0, "(Save (Ctrl+S) )")], Find("Save"), "A1", 60),
        (&[(0, "(Save (copy) )")], Find("Save"), "not_found: ", 3000),
        (&[(0, "(Save) | (4)")], WaitGone("4"), "timeout: After 3000 ms the text \"4\" has not gone", 3000),
        (&[(0, "(Turn it left (anticlockwise) )")], Find("Turn it left"), "A1", 60),
    ]);
}

#[test]
fn a_key_is_found_by_what_it_shows_although_it_has_a_spoken_name() {
    check(&[
        (&[(0, "[Cosine=cos] | [Sine=sin]")], Find("sin"), "B1", 60),
        (&[(0, "[Files=File]")], Find("File"), "not_found", 3000),
        (&[(0, "<0> / (One) | (Zero)")], Find("0"), "B2", 60),
        (&[(0, "Title / (Equals) | (Divide)")], Find("÷"), "B2", 60),
        (&[(0, "Title / [One]")], Find("1"), "not_found", 3000),
        (&[(0, "Title / (One)")], Wait("1"), "timeout", 3000),
    ]);
}

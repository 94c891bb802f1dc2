//! Turning the wheel at a point, and until a text shows.

use diorama_error::{Code, Result};
use diorama_geometry::{Point, Rect};
use diorama_vision::{Fit, Match, Page, Spelling};
use tokio::time::Instant;

use super::InputGuard;
use crate::caret::change_beyond_caret;
use crate::locator::{Locator, Pointer, Purpose, Search};
use crate::settle::{Outcome, await_paint};

/// How much of a pane one step may scroll, so that every line shows whole at least once.
const STEP_SHARE: f64 = 0.6;
const MAX_STEP_NOTCHES: i32 = 50;
/// The content has ended when this many steps in a row change no pixel,
const STILL_STEPS: usize = 2;
/// or when this many move no text while something else is animated.
const TEXTLESS_STEPS: usize = 12;

impl InputGuard<'_> {
    /// Moves the pointer, and lets the app find out what is under it. Browsers send the wheel to what they last found.
    pub async fn move_to_scroll(&self, point: Point) -> Result<()> {
        let scene = self.display.scene().await?;
        if scene.pointer != point {
            self.hover(point).await?;
            await_paint(self.view, scene.window_at(point), false).await?;
        }
        Ok(())
    }

    /// Turns the wheel until `wanted` is in view, and in `area`. `direction` has the sign of the notches, across and down. It starts
    /// with one notch, and takes larger steps once it has seen how far one goes.
    pub async fn scroll_until(&self, wanted: &Locator, area: Option<Rect>, direction: Point) -> Result<Match> {
        // "Corner sofa" may come before "Sofa". It is what the caller means only if nothing better comes in a quarter of the time,
        // which leaves enough for the way back.
        let is_poor = |it: &Match| it.fit == Fit::Inside && it.spelling != Spelling::Same && !wanted.narrowing.partial;
        let first = self.scroll_to_match(wanted, (area, direction), self.view.timeout.deadline(), |_| true).await?;
        if !is_poor(&first) {
            return Ok(first);
        }
        let turn_at = Instant::now() + self.view.timeout.deadline().saturating_duration_since(Instant::now()) / 4;
        match self.scroll_to_match(wanted, (area, direction), turn_at, |it| !is_poor(it)).await {
            Err(error) if error.code == Code::NotFound => {
                let back = Point::new(-direction.x, -direction.y);
                self.scroll_to_match(wanted, (area, back), self.view.timeout.deadline(), |_| true).await
            }
            outcome => outcome,
        }
    }

    pub(super) async fn scroll_to_match(
        &self,
        wanted: &Locator,
        (area, direction): (Option<Rect>, Point),
        deadline: Instant,
        accepts: impl Fn(&Match) -> bool,
    ) -> Result<Match> {
        let (mut notches, mut steps, mut still, mut textless) = (1, 0, 0, 0);
        let scene = self.display.scene().await?;
        let (start, was_in_popup) = (scene.pointer, scene.is_in_popup(scene.pointer));
        let once = || self.view.without_waiting();
        let mut search = wanted.search(once(), Purpose::Presence).await?;
        loop {
            let mut found = search.matches().iter().map(|it| &it.found);
            if let Some(found) = found.find(|it| area.is_none_or(|area| area.contains(it.point())) && accepts(it)) {
                return Ok(found.clone());
            }
            let end = match Instant::now() >= deadline {
                _ if still >= STILL_STEPS || textless >= TEXTLESS_STEPS => Some("to the end".to_owned()),
                true => Some(format!("for {} ms", self.view.timeout.millis())),
                false => None,
            };
            if let Some(end) = end {
                let mut error = Code::NotFound.because(format!("Scrolled {end}, and did not find {wanted}."));
                if steps > 0 && steps == still {
                    let point = self.display.compositor.last_scene().pointer;
                    error = error.and(format_args!(
                        "Nothing moved at all, so there may be no list at {point}. A negative `dy` searches upwards."
                    ));
                }
                return Err(self.view.diagnose(search.explain(error)).await);
            }
            if was_in_popup && !self.display.compositor.last_scene().is_in_popup(start) {
                return Err(
                    Code::NotFound.because(format!("The list closed at a turn of the wheel, before {wanted} showed."))
                );
            }
            self.scroll(direction.x * notches, direction.y * notches).await?;
            self.note_action();
            steps += 1;
            let is_busy = self.await_outcome().await?.1 == Outcome::Unanswered;
            let earlier = std::mem::replace(&mut search, wanted.search(once(), Purpose::Presence).await?);
            let changed = change_beyond_caret(&earlier.seen.capture.image, &search.seen.capture.image);
            let (before, after) = (lines(&earlier), lines(&search));
            let has_same_text = before.iter().map(place).eq(after.iter().map(place));
            still = if changed.is_none() && !is_busy { still + 1 } else { 0 };
            textless = if has_same_text && !is_busy { textless + 1 } else { 0 };
            notches = next_step(&before, &after, direction, notches);
        }
    }
}

fn lines(search: &Search) -> Vec<Match> {
    search.seen.page.iter().flat_map(Page::lines).collect()
}

fn place(line: &Match) -> (&str, Rect) {
    (&line.text, line.rect)
}

/// How many notches fit in a pane, judged by the lines that `notches` have moved and that still show.
fn next_step(before: &[Match], after: &[Match], direction: Point, notches: i32) -> i32 {
    let along = |line: &Match| line.x * direction.x.abs() + line.y * direction.y.abs();
    let only = |lines: &[Match], text: &str| {
        let mut same = lines.iter().filter(|line| line.text == text);
        same.next().filter(|_| same.next().is_none()).map(along)
    };
    let moves = before.iter().filter_map(|line| only(before, &line.text).zip(only(after, &line.text)));
    let mut moves: Vec<_> = moves.filter(|(from, to)| (from - to) * (direction.x + direction.y) > 1).collect();
    moves.sort_by_key(|(from, to)| from.abs_diff(*to));
    let Some(&(from, to)) = moves.get(moves.len() / 2) else { return (notches / 2).max(1) };
    let distance = from.abs_diff(to);
    let places = moves.iter().filter(|(from, to)| from.abs_diff(*to).abs_diff(distance) <= 1);
    let places = places.flat_map(|&(from, to)| [from, to]);
    let pane = places.clone().max().unwrap_or(0) - places.min().unwrap_or(0);
    ((f64::from(pane) * STEP_SHARE * f64::from(notches) / f64::from(distance)) as i32).clamp(1, MAX_STEP_NOTCHES)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(numbers: std::ops::Range<i32>) -> Vec<Match> {
        let row =
            |number| Match::whole(&format!("Row {number}"), Rect::new(0, 20 * (number - numbers.start), 50, 10), 1.0);
        numbers.clone().map(row).chain([Match::whole("Close", Rect::new(0, 700, 50, 10), 1.0)]).collect()
    }

    #[test]
    fn a_step_leaves_part_of_the_pane_in_view() {
        let (down, up) = (Point::new(0, 1), Point::new(0, -1));
        assert_eq!(next_step(&rows(0..21), &rows(3..24), down, 1), 4);
        assert_eq!(next_step(&rows(3..24), &rows(0..21), up, 1), 4);
        assert_eq!(next_step(&rows(0..5), &rows(3..8), down, 1), 1);
        assert_eq!(next_step(&rows(0..5), &rows(30..35), down, 6), 3);
    }
}

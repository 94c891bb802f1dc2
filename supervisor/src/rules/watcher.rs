//! The task that checks the triggers of a display's rules, and runs their steps.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::WindowId;
use diorama_display::Event;
use diorama_error::{Code, Error, Result};

use super::Rule;
use super::rule::ScreenState;
use crate::call::{ReleaseOnFailure, Supervisor};
use crate::caller::Caller;
use crate::displays::{Firing, OpenDisplay};

/// How often a rule may fire with no action of a caller's in between.
const MAX_STREAK: u32 = 10;
/// The pause after OCR, so that an animation does not keep a core busy.
const OCR_PAUSE: Duration = Duration::from_millis(100);

type MatchedWindow = Option<WindowId>;

struct Active {
    /// From 1.
    number: usize,
    rule: Rule,
    /// The windows that still match, and for which this rule or an earlier one has already fired.
    handled: BTreeSet<MatchedWindow>,
    streak: u32,
    /// The count of callers' actions when the streak began.
    streak_since: u64,
    is_off: bool,
}

struct Watcher {
    supervisor: Supervisor,
    display: Arc<OpenDisplay>,
    caller: Caller,
}

/// Runs until it is dropped, or every rule is switched off.
pub(super) async fn watch(supervisor: Supervisor, display: Arc<OpenDisplay>, caller: Caller, rules: Vec<Rule>) {
    let reads_text = rules.iter().any(Rule::reads_text);
    let mut events = display.subscribe(if reads_text { &[Event::Windows, Event::Damage] } else { &[Event::Windows] });
    let watcher = Watcher { supervisor, display, caller };
    let start =
        |(number, rule)| Active { number, rule, handled: BTreeSet::new(), streak: 0, streak_since: 0, is_off: false };
    let mut rules: Vec<_> = (1..).zip(rules).map(start).collect();
    while !rules.is_empty() {
        watcher.display.control.handed_back().await;
        let due = watcher.next_firing(&mut rules).await;
        let has_fired = due.is_some();
        if let Some((active, place)) = due {
            watcher.fire(active, place).await;
        }
        rules.retain(|active| !active.is_off);
        // The steps took time and changed the screen, so check all rules again.
        if has_fired {
            continue;
        }
        if rules.iter().any(|active| active.rule.reads_text()) {
            tokio::time::sleep(OCR_PAUSE).await;
        }
        events.next().await;
    }
}

impl Watcher {
    /// The first rule with a new match. All rules are checked against one observation, or a window that opened between
    /// two checks would trigger the later rule and then the earlier one too.
    async fn next_firing<'a>(&self, rules: &'a mut [Active]) -> Option<(&'a mut Active, MatchedWindow)> {
        let mut observation = ScreenState { windows: self.display.scene().await.ok()?.windows, screen: None };
        let mut due = None;
        for active in rules {
            let present = match active.rule.matching_windows(&self.supervisor, &self.caller, &mut observation).await {
                Ok(matching_windows) => BTreeSet::from_iter(matching_windows),
                Err(error) => {
                    self.switch_off(active, error);
                    continue;
                }
            };
            active.handled.retain(|place| present.contains(place));
            if let Some((_, taken)) = &due {
                active.handled.extend(present.get(taken));
            } else if let Some(&place) = present.difference(&active.handled).next() {
                active.handled.insert(place);
                due = Some((active, place));
            }
        }
        due
    }

    async fn fire(&self, active: &mut Active, place: MatchedWindow) {
        if let Err(error) = self.count_firing(active) {
            return self.switch_off(active, error);
        }
        // Reported before it runs, since its effect may be what the next reply is about.
        self.report(active, place, None);
        self.display.rules.lock().running = Some(active.number);
        let outcome = self.run_steps(active, place).await;
        self.display.rules.lock().running = None;
        if let Err(error) = outcome {
            self.report(active, place, Some(error));
        }
    }

    fn switch_off(&self, active: &mut Active, error: Error) {
        active.is_off = true;
        self.report(active, None, Some(error.and("The rule is switched off until `rules` is set again.")));
    }

    fn count_firing(&self, active: &mut Active) -> Result<()> {
        let actions = self.display.rules.lock().actions;
        if active.streak_since != actions {
            (active.streak, active.streak_since) = (0, actions);
        }
        active.streak += 1;
        if active.streak > MAX_STREAK {
            return Err(
                Code::Limit.because(format!("It fired {MAX_STREAK} times in a row, and may be setting itself off."))
            );
        }
        Ok(())
    }

    async fn run_steps(&self, active: &Active, place: MatchedWindow) -> Result<()> {
        let caller = Caller { rule: Some(active.number), ..self.caller.clone() };
        let mut pressed = ReleaseOnFailure::default();
        pressed.track(self.display.clone());
        for request in active.rule.requests(self.supervisor.catalog(), place)? {
            self.supervisor.perform(&caller, request).await?;
        }
        pressed.disarm();
        Ok(())
    }

    fn report(&self, active: &Active, window: MatchedWindow, error: Option<Error>) {
        self.display.rules.lock().report(Firing { rule: active.number, window, error });
    }
}

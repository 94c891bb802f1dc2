//! The task that looks for what a display's rules wait for, and runs their steps.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::WindowId;

use super::rule::Moment;
use super::{Firing, Rule};
use crate::call::Caller;
use crate::display::Display;
use crate::operations::Pressed;
use crate::{Code, Error, Result, Supervisor};

/// How often a rule may fire with no action of a caller's in between.
const MAX_STREAK: u32 = 10;
/// The pause after reading the screen, so that an animation does not keep a core busy.
const READING_PAUSE: Duration = Duration::from_millis(100);

type Place = Option<WindowId>;

struct Armed {
    /// From 1.
    number: usize,
    rule: Rule,
    /// Where its subject still is, and this rule or an earlier one has fired for it.
    served: BTreeSet<Place>,
    streak: u32,
    /// The count of callers' actions when the streak began.
    streak_since: u64,
    is_off: bool,
}

struct Watcher {
    supervisor: Supervisor,
    display: Arc<Display>,
    caller: Caller,
}

/// Runs until it is dropped, or every rule is switched off.
pub(super) async fn watch(supervisor: Supervisor, display: Arc<Display>, caller: Caller, rules: Vec<Rule>) {
    let mut activity = display.activity();
    let watcher = Watcher { supervisor, display, caller };
    let arm =
        |(number, rule)| Armed { number, rule, served: BTreeSet::new(), streak: 0, streak_since: 0, is_off: false };
    let mut rules: Vec<_> = (1..).zip(rules).map(arm).collect();
    while !rules.is_empty() {
        watcher.display.audience.handed_back().await;
        let due = watcher.next_firing(&mut rules).await;
        let has_fired = due.is_some();
        if let Some((armed, place)) = due {
            watcher.fire(armed, place).await;
        }
        rules.retain(|armed| !armed.is_off);
        // The steps took time and changed the screen, so whatever else was due is looked for anew.
        if has_fired {
            continue;
        }
        if rules.iter().any(|armed| armed.rule.reads_text()) {
            tokio::time::sleep(READING_PAUSE).await;
        }
        if activity.changed().await.is_err() {
            return;
        }
    }
}

impl Watcher {
    /// The first rule whose subject is new somewhere. All rules look at the same moment, or a window that opened between
    /// two looks would go to the later rule, and then to the earlier one too.
    async fn next_firing<'a>(&self, rules: &'a mut [Armed]) -> Option<(&'a mut Armed, Place)> {
        let mut moment = Moment::of(self.display.scene().await.ok()?);
        let mut due = None;
        for armed in rules {
            let present = match armed.rule.places(&self.supervisor, &self.caller, &mut moment).await {
                Ok(places) => BTreeSet::from_iter(places),
                Err(error) => {
                    self.switch_off(armed, error);
                    continue;
                }
            };
            armed.served.retain(|place| present.contains(place));
            if let Some((_, taken)) = &due {
                armed.served.extend(present.get(taken));
            } else if let Some(&place) = present.difference(&armed.served).next() {
                armed.served.insert(place);
                due = Some((armed, place));
            }
        }
        due
    }

    async fn fire(&self, armed: &mut Armed, place: Place) {
        if let Err(error) = self.count_firing(armed) {
            return self.switch_off(armed, error);
        }
        // Told before it runs, since its effect may be what the next reply is about.
        self.report(armed, place, None);
        if let Err(error) = self.run_steps(armed, place).await {
            self.report(armed, place, Some(error));
        }
    }

    fn switch_off(&self, armed: &mut Armed, error: Error) {
        armed.is_off = true;
        self.report(armed, None, Some(error.and("The rule is switched off until `rules` is set again.")));
    }

    fn count_firing(&self, armed: &mut Armed) -> Result<()> {
        let actions = self.display.rules.lock().actions;
        if armed.streak_since != actions {
            (armed.streak, armed.streak_since) = (0, actions);
        }
        armed.streak += 1;
        if armed.streak > MAX_STREAK {
            return Err(
                Code::Limit.because(format!("It fired {MAX_STREAK} times in a row, and may be setting itself off."))
            );
        }
        Ok(())
    }

    async fn run_steps(&self, armed: &Armed, place: Place) -> Result<()> {
        let caller = Caller { rule: Some(armed.number), ..self.caller.clone() };
        let mut pressed = Pressed::default();
        pressed.watch(self.display.clone());
        for request in armed.rule.requests(place)? {
            self.supervisor.perform(&caller, request).await?;
        }
        pressed.keep();
        Ok(())
    }

    fn report(&self, armed: &Armed, window: Place, error: Option<Error>) {
        self.display.rules.lock().report(Firing { rule: armed.number, window, error });
    }
}

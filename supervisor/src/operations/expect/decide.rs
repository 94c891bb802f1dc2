//! The conditions of a scenario's `if` and `until`. They take `expect`'s arguments, and tell a condition that is false
//! from one that cannot be evaluated, which to `expect` are the same.

use std::sync::LazyLock;
use std::time::Duration;

use diorama_display::{Absence, Locator, Purpose, Timeout, View, WaitKind, await_idle};
use diorama_error::{Code, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::{Checked, Condition};
use super::control::{ExpectedDetails, Verdict};
use super::retry::POLL_INTERVAL;
use super::stored::StoredCondition;
use super::{Expect, Satisfied, unmet};
use crate::call::{Call, Definition, Operation, Plan, Request};
use crate::properties::{Object, Properties, Replay};

/// How long the screen must be quiet before it is read once, and how long an animation can delay that.
const QUIET_TIME: Duration = Duration::from_millis(200);
const QUIET_TIMEOUT: Duration = Duration::from_secs(2);
/// The field of an error that says that the condition is false.
const HOLDS: &str = "holds";

#[derive(Deserialize, JsonSchema)]
struct Decide {
    #[serde(flatten)]
    expect: Expect,
    /// How long the condition has to come true.
    timeout_ms: Option<u64>,
}

impl Operation for Decide {
    const PROPERTIES: Properties =
        Properties { provides: None, baseline: None, replay: |_| Replay::Nothing, ..Expect::PROPERTIES };

    type Reply = Satisfied;

    fn check(&self) -> Result<()> {
        if self.expect.update {
            return Err(Code::InvalidArgument.because("A condition only compares. Leave `update` out."));
        }
        self.expect.check()
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let decides_within = Some(Duration::from_millis(self.timeout_ms.unwrap_or_default()));
        Expect { decides_within, ..self.expect }.plan(call).await
    }
}

/// Profiles take it for `expect`.
pub(crate) fn condition_definition() -> &'static Definition {
    static DEFINITION: LazyLock<Definition> = LazyLock::new(Definition::of::<Decide>);
    &DEFINITION
}

/// A call that succeeds if the condition holds. See [`is_false`] for its errors.
pub(crate) fn condition_request(arguments: Object) -> Result<Request> {
    let mut request = condition_definition().parse(arguments)?;
    // With no timeout each search goes to its end. The last one before a deadline would be cut short, and prove nothing.
    request.shared.timeout_ms = Some(0);
    Ok(request)
}

/// Whether a condition's error says that it is false, and not that it could not be evaluated.
pub(crate) fn is_false(error: &Error) -> bool {
    error.details.contains_key(HOLDS)
}

enum Answer {
    True,
    False(Error),
    /// A later evaluation may decide it.
    Unknown(Error),
}

/// Waits for the screen to settle, before something is read from it once.
pub(crate) async fn await_settled(call: &Call) -> Result<()> {
    await_idle(view_for(call, QUIET_TIMEOUT)?, QUIET_TIME).await
}

fn view_for(call: &Call, timeout: Duration) -> Result<View<'_>> {
    let mut view = call.view()?;
    view.timeout = Timeout::from_now(timeout);
    Ok(view)
}

/// The conditions have the time `within` to come true. While they cannot be evaluated, as before an app's first window,
/// they have the caller's timeout too.
pub(super) async fn decide(call: &Call, conditions: &[Condition], within: Duration) -> Result<()> {
    let deadline = Timeout::from_now(within).deadline();
    let view = view_for(call, within.max(call.caller.timeout.unwrap_or_default()))?;
    let (mut for_truth, mut for_evidence) = (view.watch_until(deadline), view.watch(WaitKind::Content));
    loop {
        if within.is_zero() {
            await_settled(call).await?;
        }
        match answer_all(call, conditions, within.is_zero()).await? {
            Answer::True => return Ok(()),
            Answer::False(error) => {
                if !for_truth.changed_or_after(POLL_INTERVAL).await? {
                    return Err(error.with(HOLDS, false));
                }
            }
            Answer::Unknown(error) => {
                if !for_evidence.changed_or_after(POLL_INTERVAL).await? {
                    let message = format!("The condition could not be evaluated. {error}");
                    return Err(call.view()?.diagnose(Error { message, ..error }).await);
                }
            }
        }
    }
}

/// One that is false decides, whatever is unknown about the others.
async fn answer_all(call: &Call, conditions: &[Condition], looks_once: bool) -> Result<Answer> {
    let mut overall = Answer::True;
    for condition in conditions {
        match answer(call, condition, looks_once).await? {
            Answer::True => {}
            unknown @ Answer::Unknown(_) => overall = unknown,
            refuted @ Answer::False(_) => return Ok(refuted),
        }
    }
    Ok(overall)
}

async fn answer(call: &Call, condition: &Condition, looks_once: bool) -> Result<Answer> {
    match condition {
        Condition::Control(locator, details) => return control(call, locator, details, condition).await,
        Condition::NoText(locator) => {
            return Ok(match absence(call, locator, condition).await? {
                Some(Ok(_)) => Answer::True,
                Some(Err(doubt)) => Answer::Unknown(doubt),
                None => Answer::False(unmet(condition, "it is there")),
            });
        }
        Condition::Window(_) | Condition::NoWindow(_) if looks_once && awaits_first_window(call).await? => {
            return Ok(Answer::Unknown(unmet(condition, "the app has shown no window yet")));
        }
        _ => {}
    }
    let error = match condition.evaluate(call, None).await? {
        Checked::Holds => return Ok(Answer::True),
        Checked::Unreadable { error, .. } => return Ok(Answer::Unknown(error)),
        // The baseline is missing.
        Checked::Never(error) if matches!(condition, Condition::Screenshot(_)) => return Err(error),
        Checked::NotYet(error) | Checked::NotYetPolled(error) | Checked::Never(error) => error,
    };
    let counted = error.details.get("actual").and_then(|count| count.as_u64());
    Ok(match condition {
        _ if error.code != Code::Failed => Answer::Unknown(error),
        Condition::Text(locator) => not_found(call, locator, condition).await?,
        Condition::Count(..) if counted.is_none() => Answer::Unknown(error),
        Condition::Count(locator, ..) if counted == Some(0) => match absence(call, locator, condition).await? {
            Some(Err(doubt)) => Answer::Unknown(doubt),
            _ => Answer::False(error),
        },
        Condition::Stored(stored) => stored_mismatch(call, stored, error).await?,
        _ => Answer::False(error),
    })
}

async fn awaits_first_window(call: &Call) -> Result<bool> {
    let display = call.display()?;
    let is_starting =
        call.view()?.last_app().is_some_and(|it| it.running && !display.processes.has_shown_window(it.id));
    Ok(is_starting && display.scene().await?.windows.is_empty())
}

/// `None` if the locator has a match. Otherwise the error that says that it has none: `Ok` if that is certain.
async fn absence(call: &Call, locator: &Locator, condition: &Condition) -> Result<Option<Result<Error, Error>>> {
    let Absence { search, doubt } = locator.search_absence(call.view()?).await?;
    Ok(search.matches().is_empty().then(|| match doubt {
        Some(doubt) => Err(search.explain(unmet(condition, doubt))),
        None => Ok(search.explain(unmet(condition, "it is not there"))),
    }))
}

/// For something that a search has not found.
async fn not_found(call: &Call, locator: &Locator, condition: &Condition) -> Result<Answer> {
    Ok(match absence(call, locator, condition).await? {
        Some(Ok(absent)) => Answer::False(absent),
        Some(Err(doubt)) => Answer::Unknown(doubt),
        None => Answer::Unknown(unmet(condition, "two searches disagree on whether it is there")),
    })
}

async fn control(call: &Call, locator: &Locator, details: &ExpectedDetails, condition: &Condition) -> Result<Answer> {
    let search = locator.search(call.view()?, Purpose::Presence).await?;
    let verdicts = details.verdicts(call, locator, &search).await?;
    let (mut differs, holds) = (None, verdicts.contains(&Verdict::AsExpected));
    for verdict in &verdicts {
        match verdict {
            Verdict::AsExpected => {}
            Verdict::Differs(found) => differs = Some(unmet(condition, found)),
            Verdict::Unknown(reason) => return Ok(Answer::Unknown(unmet(condition, reason))),
        }
    }
    match (holds, differs) {
        (true, None) => Ok(Answer::True),
        (true, Some(_)) => Err(Code::Ambiguous.because(format!(
            "Found {locator} {} times, and the condition holds for only some. Choose one with `nth`, `row` or `within`.",
            verdicts.len()
        ))),
        (false, Some(error)) if search.complete && !search.seen.snapshot.incomplete => Ok(Answer::False(error)),
        (false, Some(error)) => Ok(Answer::Unknown(error.and("Not all controls could be read."))),
        (false, None) => not_found(call, locator, condition).await,
    }
}

/// A file or a registry entry counts as missing only where `no_file` or `no_registry` would be sure of that.
async fn stored_mismatch(call: &Call, stored: &StoredCondition, error: Error) -> Result<Answer> {
    let opposite = match stored {
        StoredCondition::File(path, _) => StoredCondition::NoFile(path.clone()),
        StoredCondition::Registry(path, _) => StoredCondition::NoRegistry(path.clone()),
        _ => return Ok(Answer::False(error)),
    };
    Ok(match opposite.evaluate(call, None).await? {
        Checked::NotYetPolled(doubt) if doubt.code != Code::Failed => Answer::Unknown(doubt),
        _ => Answer::False(error),
    })
}

//! Calls that failed after their input had begun. The steps after one may depend on what it has done.

use std::collections::BTreeSet;
use std::time::Duration;

use diorama_display::change_beyond_caret;
use diorama_error::Code;

use super::labels::decode;
use crate::arguments::millis;
use crate::properties::Object;
use crate::scenario_format::ALLOW_ERROR;
use crate::trace::{CallOutcome, Entry, TracedCall};

/// For a step that may fail only as its time runs out. On a slower machine it must still find its target.
const MIN_TIMEOUT: Duration = Duration::from_secs(15);

/// The arguments that let a replay repeat a failed call and go on. `None` if it has left no mark on the screen, or if it
/// failed for a cause that a replay would not have, such as a hung app or a profile.
pub(super) async fn allowance(traced: &TracedCall) -> Option<Object> {
    let entry = &traced.entry;
    let CallOutcome::Failed(error) = &entry.outcome else { return None };
    // A path through menus closes them again.
    let may_have_effect = has_acted(entry) && entry.has_found_control() && !entry.arguments.contains_key("menu");
    if !(may_have_effect && matches!(error.code, Code::InvalidArgument | Code::NotFound)) {
        return None;
    }
    let (before, after) = (decode(traced.before.as_ref()?).await?, decode(traced.after.as_ref()?).await?);
    change_beyond_caret(&before.image, &after.image)?;
    let mut arguments = Object::from_iter([(ALLOW_ERROR.into(), error.code.name().into())]);
    if error.code == Code::NotFound {
        let timeout = Duration::from_secs(entry.took.as_secs()).max(MIN_TIMEOUT);
        arguments.insert("timeout_ms".into(), millis(timeout).into());
    }
    Some(arguments)
}

/// Whether a call has acted, after which the next input found other windows.
pub(super) fn has_changed_windows(entry: &Entry, later: &[TracedCall]) -> bool {
    let windows = |entry: &Entry| entry.windows.iter().map(|it| it.id).collect::<BTreeSet<_>>();
    let next = || later.iter().map(|traced| &*traced.entry).find(|it| has_acted(it));
    has_acted(entry) && next().is_some_and(|next| windows(entry) != windows(next))
}

fn has_acted(entry: &Entry) -> bool {
    entry.rule.is_none() && entry.has_acted
}

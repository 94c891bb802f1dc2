//! Expecting a number of matches, which may be none.

use diorama_display::{Absence, Locator, Purpose, Search, Selector};
use diorama_error::{Error, Result};

use super::condition::{Checked, Condition};
use super::control::{ExpectedDetails, Verdict};
use super::unmet;
use crate::call::Call;

const MAX_LISTED: usize = 12;

pub(super) async fn expect_absent(call: &Call, locator: &Locator, expected: &Condition) -> Result<Checked> {
    let Absence { search, doubt } = locator.search_absence(call.view()?).await?;
    Ok(match (search.matches().first().map(|first| &first.found), doubt) {
        (None, None) => Checked::Holds,
        (None, Some(doubt)) => Checked::NotYetPolled(search.explain_gaps(unmet(expected, doubt))),
        (Some(found), _) => {
            not_yet(&search, unmet(expected, format!("({}, {}) reads {:?}", found.x, found.y, found.line)))
        }
    })
}

/// Only matches that have the `details` count.
pub(super) async fn expect_count(
    call: &Call,
    (locator, details): (&Locator, &ExpectedDetails),
    count: usize,
    expected: &Condition,
) -> Result<Checked> {
    let Absence { search, mut doubt } = match count {
        0 => locator.count_absence(call.view()?).await?,
        _ => Absence { search: locator.search(call.view()?, Purpose::Count).await?, doubt: None },
    };
    let lacks_controls = search.seen.snapshot.incomplete && matches!(locator.selector, Selector::Control(_));
    if doubt.is_none() && (!search.complete || lacks_controls) {
        doubt = Some("not all could be counted".to_owned());
    }
    let mut counted = Vec::new();
    for (candidate, verdict) in search.matches().iter().zip(details.verdicts(call, locator, &search).await?) {
        match verdict {
            Verdict::AsExpected => counted.push(format!("{:?} at {}", candidate.found.line, candidate.found.point())),
            Verdict::Differs(_) => {}
            Verdict::Unknown(reason) => doubt = Some(format!("at {} {reason}", candidate.found.point())),
        }
    }
    let actual = counted.len();
    counted.truncate(MAX_LISTED);
    let error = match doubt {
        Some(doubt) => return Ok(Checked::NotYetPolled(search.explain_gaps(unmet(expected, doubt)))),
        None if actual == count => return Ok(Checked::Holds),
        None if actual == 0 => search.explain(unmet(expected, "the count is 0")),
        None => unmet(expected, format!("the count is {actual}: {}", counted.join(", "))),
    };
    Ok(not_yet(&search, error.with("expected", count).with("actual", actual)))
}

fn not_yet(search: &Search, error: Error) -> Checked {
    if search.needs_polling { Checked::NotYetPolled(error) } else { Checked::NotYet(error) }
}

//! Searching long texts with a caller's regex.

use diorama_error::{Code, OrFail, Result};
use diorama_pattern::{Options, Regex};
use diorama_process::off_thread;
use tokio::sync::Semaphore;

use crate::call::Call;

/// A regex in which letter case counts, and `^` and `$` hold at each line.
pub(super) fn line_regex(argument: &str, source: &str) -> Result<Regex> {
    Regex::new(source, Options { multi_line: true, ..Options::default() })
        .or_fail(Code::InvalidArgument, format_args!("`{argument}`"))
}

/// A large regex can take seconds over a long text, so few searches run at once, on other threads. `text` is called
/// when this one's turn has come, so that searches that wait hold no copy.
pub(super) async fn first_match(call: &Call, regex: Regex, text: impl FnOnce() -> String) -> Result<Option<String>> {
    static SEARCHES: Semaphore = Semaphore::const_new(2);
    let search = async {
        let (permit, text) = (SEARCHES.acquire().await, text());
        off_thread(move || {
            let _permit = permit;
            regex.compiled().find(&text).map(|found| text[found.range()].to_owned())
        })
        .await
    };
    let too_slow = |_| Code::Timeout.because("The search did not end in time. Use a simpler regex.");
    tokio::time::timeout_at(call.timeout().search_deadline(), search).await.map_err(too_slow)?
}

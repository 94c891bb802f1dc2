//! The latest outcomes of short searches. A profile's patterns meet the same window titles at every frame and every
//! input event, and a search that starts with empty caches costs a tenth of a millisecond.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use lru::LruCache;
use parking_lot::Mutex;

use crate::Regex;

const CAPACITY: NonZeroUsize = NonZeroUsize::new(1024).expect("it is not zero");
/// Of a regex and its text together.
const MAX_BYTES: usize = 1024;

static OUTCOMES: LazyLock<Mutex<LruCache<(Regex, String), bool>>> = LazyLock::new(|| LruCache::new(CAPACITY).into());

pub(crate) fn is_match(regex: &Regex, text: &str) -> bool {
    if regex.source.len() + text.len() > MAX_BYTES {
        return regex.compiled().is_match(text);
    }
    let key = (regex.clone(), text.to_owned());
    if let Some(&outcome) = OUTCOMES.lock().get(&key) {
        return outcome;
    }
    let outcome = regex.compiled().is_match(text);
    OUTCOMES.lock().put(key, outcome);
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    #[test]
    fn an_outcome_belongs_to_its_regex_its_options_and_its_text() {
        let regex = |ignore_case| Regex::new("vault", Options { ignore_case, multi_line: false }).unwrap();
        for _ in 0..2 {
            assert!(is_match(&regex(true), "Vault") && !is_match(&regex(false), "Vault"));
            assert!(!is_match(&regex(true), "Editor") && is_match(&regex(true), &"vault ".repeat(500)));
        }
    }
}

//! The process's compiled regexes. Their memory is bounded however many requests, rules and profiles there are.

use std::sync::LazyLock;

use lru::LruCache;
use parking_lot::Mutex;
use regex_automata::meta::Config;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::syntax;

use crate::{Compiled, Options, Regex};

const CAPACITY_BYTES: usize = 32 << 20;
/// What an entry takes beyond its source and what `memory_usage` reports.
const ENTRY_BYTES: usize = 8 << 10;
/// The lazy DFA needs a second, reversed automaton, which triples size and compile time. Larger regexes do without.
const MAX_LAZY_DFA_BYTES: usize = 512 << 10;

struct Cache {
    entries: LruCache<Regex, Compiled>,
    bytes: usize,
}

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(|| Mutex::new(Cache { entries: LruCache::unbounded(), bytes: 0 }));

/// A clone shares the automaton and has search caches of its own, so those of the stored regex stay empty.
pub(crate) fn compiled(regex: &Regex) -> Compiled {
    if let Some(compiled) = CACHE.lock().entries.get(regex) {
        return compiled.clone();
    }
    let compiled = compile(regex, regex.size <= MAX_LAZY_DFA_BYTES);
    let bytes = |regex: &Regex, compiled: &Compiled| ENTRY_BYTES + regex.source.len() + compiled.memory_usage();
    let mut cache = CACHE.lock();
    if cache.entries.put(regex.clone(), compiled.clone()).is_none() {
        cache.bytes += bytes(regex, &compiled);
    }
    while cache.bytes > CAPACITY_BYTES
        && let Some((regex, compiled)) = cache.entries.pop_lru()
    {
        cache.bytes = cache.bytes.saturating_sub(bytes(&regex, &compiled));
    }
    compiled
}

pub(crate) fn compile(regex: &Regex, lazy_dfa: bool) -> Compiled {
    let Options { ignore_case, multi_line } = regex.options;
    // Nothing reads groups, and each would add to every state in the search cache.
    let config = Config::new().which_captures(WhichCaptures::Implicit).onepass(false).dfa(false).hybrid(lazy_dfa);
    Compiled::builder()
        .configure(config.nfa_size_limit(None))
        .syntax(syntax::Config::new().case_insensitive(ignore_case).multi_line(multi_line).crlf(multi_line))
        .build(&regex.source)
        .expect("Regex::new has validated the syntax and the size")
}

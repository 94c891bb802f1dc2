//! Regular expressions that callers write, with limits on their cost.
//!
//! A [`Regex`] is checked when it is made and compiled when it is first used. So a request that is past a limit is
//! refused before anything is compiled, and a request that waits holds only the regex's source.

mod budget;
mod cache;
mod outcomes;
mod pattern;
mod size;
mod validate;

use std::sync::Arc;

use regex_syntax::ast::parse::Parser;

pub use pattern::{Pattern, with_regex_budget};
pub use regex_automata::meta::Regex as Compiled;

const MAX_CHARACTERS: usize = 8192;
const MAX_COMPILED_BYTES: usize = 5 << 20;

/// Why a regex is refused, as a sentence without its full stop.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Limit(String),
}

#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub struct Options {
    pub ignore_case: bool,
    /// `^` and `$` hold at each line, whether it ends with LF or CRLF.
    pub multi_line: bool,
}

/// A valid regex that is within the limits.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Regex {
    source: Arc<str>,
    options: Options,
    /// The estimate of its compiled size, in bytes.
    size: usize,
}

impl Regex {
    /// Inside [`with_regex_budget`], the regex also counts towards the limit for one request.
    pub fn new(source: &str, options: Options) -> Result<Self, Error> {
        let size = budget::charge(source, check)?;
        Ok(Self { source: source.into(), options, size })
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// The regex, ready to search with. Drop it after the search, which frees its search caches.
    pub fn compiled(&self) -> Compiled {
        cache::compiled(self)
    }
}

/// Validates a regex without compiling it, and returns the estimate of its compiled size.
fn check(source: &str) -> Result<usize, Error> {
    if source.chars().nth(MAX_CHARACTERS).is_some() {
        return Err(Error::Limit(format!("A regex may have at most {MAX_CHARACTERS} characters")));
    }
    let invalid = |cause: String| {
        Error::Invalid(format!("{source:?} is not a regex ({cause}); put \\ before a character that is meant as it is"))
    };
    let ast = Parser::new().parse(source).map_err(|error| invalid(error.kind().to_string()))?;
    let size = size::estimate(source, &ast);
    if size > MAX_COMPILED_BYTES {
        return Err(Error::Limit(format!(
            "A regex may compile to at most {} MiB. Use + or * in place of a large count, and fewer Unicode classes",
            MAX_COMPILED_BYTES >> 20
        )));
    }
    validate::validate(&ast, &mut true).map_err(|error| invalid(error.kind().to_string()))?;
    Ok(size)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::with_budget;

    const IGNORE_CASE: Options = Options { ignore_case: true, multi_line: false };

    fn is_limit<T>(outcome: Result<T, Error>) -> bool {
        matches!(outcome, Err(Error::Limit(_)))
    }

    #[test]
    fn the_estimate_is_not_below_the_compiled_size() {
        let atoms = [r"\w", r"\W", r"\d", r"\D", r"\S", ".", "k", "ᲄ", r"\pL", r"\P{Cn}", r"[^\w\s]", "[Ā-ⱥ]", "(a|b)"];
        for atom in atoms {
            let regex = Regex::new(&format!("{atom}{{0,40}}"), IGNORE_CASE).unwrap();
            let compiled = cache::compile(&regex, false).memory_usage();
            assert!(compiled <= regex.size, "{atom}: {compiled} bytes, estimated as {}", regex.size);
        }
    }

    #[test]
    fn one_regex_is_limited_by_length_size_and_case_folding() {
        for source in [r"\w{20} \d{1,3}", r"\w{1,255}", ".{0,10000}", r"(?i)a[\s\S]*b[\s\S]*\p{Lu}", &"é".repeat(8192)]
        {
            Regex::new(source, IGNORE_CASE).unwrap();
        }
        for word in [r"\p{Lu}\p{Ll}+ ", r"[^\W\d]+ ", r"[^\S\n]"] {
            Regex::new(&word.repeat(25), IGNORE_CASE).unwrap();
        }
        let nested = format!(r"{}\S{}", "[a".repeat(100), "]".repeat(100));
        let folded = [r"[\s\S]", r"\p{Any}{0}", r"[\x00-\x{10FFFF}]", "[a[^b]]"].map(|class| class.repeat(100));
        let large = [r"\w{300}", "(((){999}){999}){999}", "a{4000000000}{4000000000}{9}", &"a".repeat(8193), &nested];
        for source in large.into_iter().chain(folded.iter().map(String::as_str)) {
            assert!(is_limit(Regex::new(source, IGNORE_CASE)), "{source}");
        }
        for source in ["(", r"\p{Nothing}", r"(?-u:\xFF)"] {
            assert!(matches!(Regex::new(source, IGNORE_CASE), Err(Error::Invalid(_))), "{source}");
        }
    }

    #[test]
    fn a_budget_counts_each_distinct_regex_once_and_ends_with_its_request() {
        let all = |source: fn(usize) -> String| {
            let step = |index| with_budget(|| Regex::new(&source(index), IGNORE_CASE).map(drop)).0;
            with_budget(|| (0..1000).try_for_each(step)).0
        };
        assert!(is_limit(all(|index| format!(r"\w{{150}}{index}"))));
        all(|_| r"\w{150}".to_owned()).unwrap();
        all(|index| format!(r"^Report \w+ {index} \(\d+\) - Text Editor$")).unwrap();
    }

    #[test]
    fn inline_case_flags_hold() {
        let matches = |source, options| Regex::new(source, options).unwrap().compiled().is_match("Été");
        assert!(matches("(?i)ÉTÉ", Options::default()) && !matches("(?-i:ÉTÉ)", IGNORE_CASE));
    }
}

//! What to look for.

use diorama_pattern::{Options, Regex};

use super::label::Label;
use super::phrase::{Phrase, Strictness};
use super::{Fit, Match, Spelling, search};
use crate::Error;

const MAX_CHARACTERS: usize = 1000;
/// A fuzzy match has at least this share of its letters right.
const FUZZY_SIMILARITY: f64 = 0.7;

#[derive(Clone, Copy, Debug, Default)]
pub struct QueryOptions {
    pub regex: bool,
    pub case_sensitive: bool,
    /// Near misses count too, after all true matches.
    pub fuzzy: bool,
    /// Only a whole label counts, with the same letter case and punctuation.
    pub exact: bool,
}

#[derive(Clone, Debug)]
pub struct Query {
    matcher: Matcher,
    /// The text that near misses must resemble, and how closely.
    pub(super) fuzzy: Option<(String, f64)>,
}

#[derive(Clone, Debug)]
enum Matcher {
    Words(Phrase),
    AnyOf(Vec<Query>),
    Regex { regex: Regex, pattern: String, is_exact: bool },
}

impl Query {
    pub fn new(text: &str, options: QueryOptions) -> Result<Self, Error> {
        if text.trim().is_empty() {
            return Err(Error::Invalid("The text to look for is empty.".into()));
        }
        if text.chars().count() > MAX_CHARACTERS {
            return Err(Error::Limit(format!("The text to look for has more than {MAX_CHARACTERS} characters.")));
        }
        if !options.regex {
            let strictness = match options {
                QueryOptions { exact: true, .. } => Strictness::Exact,
                QueryOptions { case_sensitive: true, .. } => Strictness::KeepCase,
                _ => Strictness::IgnoreCase,
            };
            let fuzzy = options.fuzzy.then(|| (text.to_owned(), FUZZY_SIMILARITY));
            return Ok(Self { matcher: Matcher::Words(Phrase::new(text, strictness)), fuzzy });
        }
        if options.fuzzy {
            return Err(Error::Invalid("A regex cannot be fuzzy; ask for one or the other.".into()));
        }
        let ignore_case = !options.case_sensitive && !options.exact;
        let regex = Regex::new(text, Options { ignore_case, ..Options::default() });
        let regex = regex.map_err(|cause| match cause {
            diorama_pattern::Error::Invalid(why) => Error::Invalid(why + "."),
            diorama_pattern::Error::Limit(why) => Error::Limit(why + "."),
        })?;
        Ok(Self { matcher: Matcher::Regex { regex, pattern: text.to_owned(), is_exact: options.exact }, fuzzy: None })
    }

    /// Matches what any of these does. [`Reader::read_for`](crate::Reader::read_for) skips nothing for it, and reads in
    /// the languages of all of them, so each can then be looked for in that page.
    pub fn any_of(queries: impl IntoIterator<Item = Self>) -> Self {
        Self { matcher: Matcher::AnyOf(queries.into_iter().collect()), fuzzy: None }
    }

    /// How it matches a text that is known exactly, such as a control's name. No misreading is forgiven.
    pub fn fit_name(&self, name: &str) -> Option<(Fit, Spelling)> {
        self.search(&[Label::of_name(name)]).iter().map(|found| (found.fit, found.spelling)).min()
    }

    /// The true matches, in no order.
    pub(super) fn search(&self, labels: &[Label]) -> Vec<Match> {
        match &self.matcher {
            Matcher::Words(wanted) => search::words(labels, wanted),
            Matcher::AnyOf(queries) => queries.iter().flat_map(|query| query.search(labels)).collect(),
            Matcher::Regex { regex, is_exact, .. } => {
                search::regex(labels, regex).into_iter().filter(|found| !is_exact || found.fit == Fit::Whole).collect()
            }
        }
    }

    /// Each text that it seeks, with the query for that alone. A regex has none.
    pub(in crate::text) fn phrases(&self) -> Vec<(&str, &Self)> {
        match &self.matcher {
            Matcher::Words(wanted) => vec![(wanted.text.as_str(), self)],
            Matcher::AnyOf(queries) => queries.iter().flat_map(Self::phrases).collect(),
            Matcher::Regex { .. } => Vec::new(),
        }
    }

    /// About how many characters a match has, if that is known.
    pub(in crate::text) fn length(&self) -> Option<u32> {
        match &self.matcher {
            Matcher::Words(wanted) => Some((wanted.key.len() + wanted.token_count()) as u32),
            Matcher::Regex { .. } | Matcher::AnyOf(_) => None,
        }
    }

    /// The characters that OCR must be able to read for it.
    pub(in crate::text) fn characters(&self) -> String {
        match &self.matcher {
            Matcher::Words(wanted) => wanted.key.iter().collect(),
            Matcher::AnyOf(queries) => queries.iter().map(Self::characters).collect(),
            Matcher::Regex { pattern, .. } => pattern.clone(),
        }
    }
}

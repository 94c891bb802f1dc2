//! What to look for.

use diorama_pattern::{Options, Regex};

use super::normalise::{Case, TokenKind, fold, tokens};
use super::{Fit, Page, Spelling};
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
    pub(super) matcher: Matcher,
    /// The text that near misses must resemble, and how closely.
    pub(super) fuzzy: Option<(String, f64)>,
}

#[derive(Clone, Debug)]
pub(super) enum Matcher {
    Words(Phrase),
    Regex(Regex),
}

/// A text, normalised for matching.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    /// Its folded tokens, end to end.
    pub key: String,
    /// Where in the key one token ends and the next begins.
    pub boundaries: Vec<usize>,
    pub case: Case,
    /// It has no word, so its punctuation is all there is to match.
    pub is_symbols: bool,
    pub ends_sentence: bool,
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
            let case = if options.case_sensitive { Case::Kept } else { Case::Ignored };
            let fuzzy = options.fuzzy.then(|| (text.to_owned(), FUZZY_SIMILARITY));
            return Ok(Self { matcher: Matcher::Words(Phrase::new(text, case)), fuzzy });
        }
        if options.fuzzy {
            return Err(Error::Invalid("A regex cannot be fuzzy; ask for one or the other.".into()));
        }
        let regex = Regex::new(text, Options { ignore_case: !options.case_sensitive, ..Options::default() });
        let regex = regex.map_err(|cause| match cause {
            diorama_pattern::Error::Invalid(why) => Error::Invalid(why + "."),
            diorama_pattern::Error::Limit(why) => Error::Limit(why + "."),
        })?;
        Ok(Self { matcher: Matcher::Regex(regex), fuzzy: None })
    }

    /// How it matches a text that is known exactly, such as a control's name. No misreading is forgiven.
    pub fn fit_name(&self, name: &str) -> Option<(Fit, Spelling)> {
        let rect = diorama_geometry::Rect::new(0, 0, 8 * name.len() as u32, 10);
        let page = Page::of_labels(&[(name.to_owned(), rect)], rect);
        page.find(self).first().filter(|_| !name.trim().is_empty()).map(|found| (found.fit, found.spelling))
    }

    /// About how many characters a match has, if that is known.
    pub(in crate::text) fn length(&self) -> Option<u32> {
        match &self.matcher {
            Matcher::Words(wanted) => Some((wanted.key.chars().count() + wanted.boundaries.len()) as u32),
            Matcher::Regex(_) => None,
        }
    }
}

impl Phrase {
    pub fn new(text: &str, case: Case) -> Self {
        let tokens = tokens(text);
        let is_symbols = tokens.iter().all(|token| token.kind != TokenKind::Word);
        let (mut key, mut boundaries) = (String::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let folded = fold(&text[token.bytes.clone()], case);
            // Between words a dash only separates, as in a window's title; at an end it is a minus.
            let separates = folded == "-" && index > 0 && index + 1 < tokens.len();
            if is_symbols || token.kind != TokenKind::Punctuation && !separates {
                key += &folded;
                boundaries.push(key.len());
            }
        }
        Self { key, boundaries, case, is_symbols, ends_sentence: text.trim_end().ends_with('.') }
    }
}

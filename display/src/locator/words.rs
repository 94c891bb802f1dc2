//! A text that a caller gave, as it is compared with pixels and with controls.

use diorama_accessibility::Node;
use diorama_vision::{Fit, Query, QueryOptions, Spelling};

/// Smaller is better.
pub(super) type Quality = (Fit, Spelling);

pub(super) struct Words<'a> {
    pub text: &'a str,
    /// `None` for a text that OCR cannot seek, such as the empty name of a field.
    pub query: Option<Query>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, exact: bool) -> Self {
        Self { text: text.trim(), query: Query::new(text, QueryOptions { exact, ..QueryOptions::default() }).ok() }
    }

    /// How it matches a control's name or value.
    pub fn fit(&self, name: &str) -> Option<Quality> {
        if name == self.text { Some((Fit::Whole, Spelling::Same)) } else { self.query.as_ref()?.fit_name(name) }
    }

    /// How it matches a control's name, with or without a menu item's shortcut.
    pub fn fit_name_of(&self, node: &Node) -> Option<Quality> {
        node.name_before_shortcut.iter().chain([&node.name]).filter_map(|name| self.fit(name)).min()
    }

    /// Whether a label is this very text. Its colon may have been left out.
    pub fn is_text_of(&self, label: &str) -> bool {
        label == self.text || label.trim_end_matches(':') == self.text
    }

    pub fn fits_whole(&self, name: &str) -> bool {
        self.fit(name).is_some_and(|(fit, _)| fit == Fit::Whole)
    }

    /// How it matches a whole name or its start. A match in the middle does not count.
    pub fn fit_start(&self, name: &str) -> Option<Quality> {
        self.fit(name).filter(|(fit, _)| *fit <= Fit::Start)
    }
}

/// Whether OCR might read one as the other: they differ in at most a third of their letters and digits.
pub(super) fn resembles(one: &str, other: &str) -> bool {
    let (one, other) = (letters(one), letters(other));
    let allowed = (one.chars().count().min(other.chars().count()) / 3).max(1);
    one.chars().count().abs_diff(other.chars().count()) <= allowed && strsim::levenshtein(&one, &other) <= allowed
}

/// How many letters and digits have to change to make one of the other.
pub(super) fn letters_apart(one: &str, other: &str) -> usize {
    strsim::levenshtein(&letters(one), &letters(other))
}

/// Whether OCR often misses it: it has only one or two characters.
pub(super) fn is_short(text: &str) -> bool {
    text.chars().filter(|it| !it.is_whitespace()).count() <= 2
}

/// Its letters and digits, in lower case.
pub(super) fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

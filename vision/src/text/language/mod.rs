//! Chooses the languages to read in, from the display's locale and the letters of the text that is sought.

mod table;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use table::{HAN, LANGUAGES, Language};

use super::recognise::languages::{ENGLISH, MAX_COMBINED, package};

/// A Latin model that lacks these reads the bare letter or é, which a match forgives. It garbles ü, ö, ł and the like.
const FORGIVEN_LETTERS: &str = "àáâçèéêëíîïñôÀÁÂÇÈÉÊËÍÎÏÑÔ";

/// What a display says about its language.
#[derive(Clone, Debug, Default)]
pub(super) struct Preference {
    /// Tesseract's names, joined by `+`.
    pub named: Option<String>,
    locale: Option<&'static Language>,
}

#[derive(Debug)]
pub(super) struct Choice {
    /// Each reads every box. The first is the most likely.
    pub languages: Vec<String>,
    /// The characters that are sought, in lower case. Empty if nothing is.
    pub sought: String,
    /// If they cannot read what is sought, a sentence that says what would.
    pub missing: Option<String>,
}

impl Choice {
    pub fn has_ideographs(&self) -> bool {
        self.languages.iter().filter_map(|name| Language::named(name)).any(Language::has_ideographs)
    }
}

impl Preference {
    /// `env` gives the variables of the display's apps.
    pub fn new(named: Option<String>, env: impl Fn(&str) -> Option<String>) -> Self {
        let value = |name: &str| env(name).filter(|value| !value.is_empty());
        // In the order in which gettext picks a translation.
        let locale = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(value);
        Self { named, locale: locale.and_then(|list| Language::of_locale(list.split(':').next()?)) }
    }

    /// `named` is the call's own `lang`, which overrides the display's.
    pub fn choose(&self, named: Option<&str>, sought: Option<&str>, installed: &[String]) -> Choice {
        let is_installed = |name: &str| installed.iter().any(|it| it == name);
        let letters: Vec<char> =
            sought.unwrap_or_default().chars().filter(|it| it.is_alphabetic() && !it.is_ascii()).collect();
        let named = named.or(self.named.as_deref());
        let mut names: Vec<&str> = match named {
            Some(named) => named.split('+').collect(),
            None => self.for_letters(&letters, is_installed).into_iter().map(|language| language.name).collect(),
        };

        // The models of other scripts misread the Latin words among theirs, and English is the best for those.
        let has_ascii = sought.map_or(named.is_none(), |text| text.contains(|it: char| it.is_ascii_alphanumeric()));
        let has_latin = names.iter().any(|name| Language::named(name).is_none_or(Language::is_latin));
        let is_plain_ascii = named.is_none() && sought.is_some() && letters.is_empty();
        let wants_english = (has_ascii && !has_latin || is_plain_ascii) && is_installed(ENGLISH);
        if names.is_empty() || wants_english && !names.contains(&ENGLISH) && names.len() < MAX_COMBINED {
            names.push(ENGLISH);
        }
        let missing = missing(&letters, &names, is_installed);
        let sought = sought.unwrap_or_default().to_lowercase();
        Choice { languages: names.into_iter().map(str::to_owned).collect(), sought, missing }
    }

    /// The installed languages that together have the most of these letters, or else the locale's.
    fn for_letters(&self, letters: &[char], is_installed: impl Fn(&str) -> bool) -> Vec<&'static Language> {
        let locale = self.locale.filter(|locale| is_installed(locale.name));
        let installed = || locale.into_iter().chain(LANGUAGES.iter().filter(|language| is_installed(language.name)));
        let (mut chosen, mut rest) = (Vec::new(), letters.to_vec());
        while let Some(best) = with_most(&rest, installed()) {
            rest.retain(|letter| !best.has(*letter));
            chosen.push(best);
        }
        // Chinese and Japanese share a script, of which each model knows only a part.
        if !letters.is_empty() && letters.iter().all(|it| HAN.contains(it)) && chosen.first() != locale.as_ref() {
            chosen = installed().filter(|language| language.has(letters[0])).collect();
        }
        if chosen.is_empty() {
            chosen.extend(locale);
        }
        chosen.truncate(MAX_COMBINED);
        chosen
    }
}

/// The first of the languages that have the most of these letters, if any has one.
fn with_most(letters: &[char], languages: impl Iterator<Item = &'static Language>) -> Option<&'static Language> {
    let count = |language: &Language| letters.iter().filter(|letter| language.has(**letter)).count();
    languages.filter(|language| count(language) > 0).min_by_key(|language| Reverse(count(language)))
}

fn missing(letters: &[char], names: &[&str], is_installed: impl Fn(&str) -> bool) -> Option<String> {
    // A language that the table lacks is taken to read whatever its caller seeks.
    let chosen: Vec<&Language> = names.iter().map(|name| Language::named(name)).collect::<Option<_>>()?;
    let reads =
        |language: &Language, it: char| language.has(it) || language.is_latin() && FORGIVEN_LETTERS.contains(it);
    let letter = *letters.iter().find(|&&letter| !chosen.iter().any(|language| reads(language, letter)))?;
    let able = || LANGUAGES.iter().filter(|language| language.has(letter));
    if let Some(Language { name, .. }) = with_most(letters, able().filter(|language| is_installed(language.name))) {
        return Some(format!("The language {:?} cannot read {letter:?}; use `lang` {name:?}.", names.join("+")));
    }
    let packages = match with_most(letters, able()) {
        Some(_) if letters.iter().all(|it| HAN.contains(it)) => package("jpn+chi_sim+chi_tra"),
        Some(language) => package(language.name),
        None => return Some(format!("OCR needs a `lang` that can read {letter:?}, from a package tesseract-ocr-*.")),
    };
    Some(format!("No installed language can read {letter:?}; install the package {packages}."))
}

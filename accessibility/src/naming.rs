//! Whether a control's name is the one that a caller gave.

/// Ordered best first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum NameFit {
    Exact,
    /// The same words, as "next" is of "Next >".
    SameWords,
    /// The name's first words.
    Start,
}

impl NameFit {
    pub fn of(given: &str, name: &str) -> Option<Self> {
        let (given_words, name_words) = (words(given), words(name));
        if given.trim() == name {
            Some(Self::Exact)
        } else if given_words.is_empty() {
            None
        } else if given_words == name_words {
            Some(Self::SameWords)
        } else {
            name_words.starts_with(&given_words).then_some(Self::Start)
        }
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fits_by_whole_words_and_never_nearly() {
        for (given, name, fit) in [
            ("Next >", "Next >", Some(NameFit::Exact)),
            ("+", "+", Some(NameFit::Exact)),
            ("+", "-", None),
            ("next", "Next >", Some(NameFit::SameWords)),
            ("I accept", "I accept the terms", Some(NameFit::Start)),
            ("I accept", "I do not accept", None),
            ("Install", "Installer", None),
            ("Next", "Click Next to continue", None),
        ] {
            assert_eq!(NameFit::of(given, name), fit, "{given:?} for {name:?}");
        }
    }
}

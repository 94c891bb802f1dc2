//! Globs: `*`, `?`, `[a-z]` and `[!a-z]` within a name, and `{a,b}` anywhere.

use diorama_error::{Code, Result};

const MAX_ALTERNATIVES: usize = 64;

/// The pattern for one name.
pub(super) struct Glob(Vec<Token>);

#[derive(PartialEq)]
enum Token {
    Star,
    /// One character that is in one of the ranges or, if negated, in none.
    Set {
        is_negated: bool,
        ranges: Vec<(char, char)>,
    },
}

impl Glob {
    pub fn new(pattern: &str) -> Self {
        let letters: Vec<char> = pattern.chars().collect();
        let (mut tokens, mut rest) = (Vec::new(), letters.as_slice());
        while let [first, after @ ..] = rest {
            let plain = || (Token::Set { is_negated: false, ranges: vec![(*first, *first)] }, after);
            let (token, after) = match first {
                '*' => (Token::Star, after),
                '?' => (Token::Set { is_negated: true, ranges: Vec::new() }, after),
                '[' => set(after).unwrap_or_else(plain),
                _ => plain(),
            };
            tokens.push(token);
            rest = after;
        }
        Self(tokens)
    }

    pub fn matches(&self, name: &str, ignore_case: bool) -> bool {
        let name: Vec<char> = name.chars().collect();
        let (mut token, mut letter, mut last_star) = (0, 0, None);
        while let Some(&current) = name.get(letter) {
            match (self.0.get(token), last_star) {
                (Some(Token::Star), _) => (token, last_star) = (token + 1, Some((token + 1, letter))),
                (Some(set), _) if set.takes(current, ignore_case) => (token, letter) = (token + 1, letter + 1),
                // The last star takes one more character. An earlier one never has to.
                (_, Some((after, from))) => (token, letter, last_star) = (after, from + 1, Some((after, from + 1))),
                (_, None) => return false,
            }
        }
        self.0.iter().skip(token).all(|token| *token == Token::Star)
    }
}

impl Token {
    fn takes(&self, letter: char, ignore_case: bool) -> bool {
        let Self::Set { is_negated, ranges } = self else { return false };
        let has = |letter: char| ranges.iter().any(|&(first, last)| (first..=last).contains(&letter));
        let other_cases = [letter.to_lowercase().next(), letter.to_uppercase().next()];
        (has(letter) || ignore_case && other_cases.into_iter().flatten().any(has)) != *is_negated
    }
}

/// The set that follows a `[`, and what follows that. `None` if it is not closed.
fn set(letters: &[char]) -> Option<(Token, &[char])> {
    let is_negated = matches!(letters.first(), Some('!' | '^'));
    let letters = letters.get(usize::from(is_negated)..)?;
    // A `]` that comes first is a member.
    let end = letters.iter().skip(1).position(|letter| *letter == ']')? + 1;
    let (mut ranges, mut members) = (Vec::new(), &letters[..end]);
    while let [first, '-', last, after @ ..] | [first @ last, after @ ..] = members {
        ranges.push((*first, *last));
        members = after;
    }
    Some((Token::Set { is_negated, ranges }, &letters[end + 1..]))
}

/// Whether the text may stand for more than the name that it spells.
pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '[']) || choice(text).is_some()
}

/// Each text that the braces of a pattern stand for.
pub(super) fn alternatives(pattern: &str) -> Result<Vec<String>> {
    let (mut done, mut open) = (Vec::new(), vec![pattern.to_owned()]);
    while let Some(text) = open.pop() {
        match choice(&text) {
            Some([before, inner, after]) => open.extend(inner.split(',').map(|it| format!("{before}{it}{after}"))),
            None => done.push(text),
        }
        if done.len() + open.len() > MAX_ALTERNATIVES {
            return Err(Code::Limit.because(format!("A glob may have at most {MAX_ALTERNATIVES} alternatives.")));
        }
    }
    Ok(done)
}

/// What is before, inside and after the first innermost braces with a comma. A GUID's braces have none.
fn choice(text: &str) -> Option<[&str; 3]> {
    text.match_indices('{').find_map(|(start, _)| {
        let (inner, after) = text[start + 1..].split_once('}')?;
        (inner.contains(',') && !inner.contains('{')).then_some([&text[..start], inner, after])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_fit_as_in_a_shell_and_a_star_takes_a_leading_dot() {
        let fits = |pattern, name| Glob::new(pattern).matches(name, false);
        let fitting =
            [("*", ".a"), ("*.l?g", "a.b.log"), ("a*b*c", "abxbc"), ("[a-c]é", "bé"), ("[]x]", "]"), ("[a", "[a")];
        assert!(fitting.iter().all(|(pattern, name)| fits(pattern, name)));
        let others = [("*.log", "a.logs"), ("?", ""), ("[!a-c]", "b"), ("É*", "é"), ("a*b", "a"), ("[a-]", "b")];
        assert!(!others.iter().any(|(pattern, name)| fits(pattern, name)));
        assert!(Glob::new("É[A-C]*").matches("éb", true) && !Glob::new("[!A]").matches("a", true));
        assert!(!fits(&"*a".repeat(100), &"a".repeat(99)));
    }

    #[test]
    fn braces_with_a_comma_are_alternatives() {
        assert_eq!(alternatives("{12-AB}/*.{log,tmp}").unwrap(), ["{12-AB}/*.tmp", "{12-AB}/*.log"]);
        assert!(!is_glob("{12-AB}") && is_glob("{a,b}"));
        assert_eq!(alternatives(&"{a,b}".repeat(7)).unwrap_err().code, Code::Limit);
    }
}

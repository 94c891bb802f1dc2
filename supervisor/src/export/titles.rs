//! Patterns for window titles that still match after an upgrade, or in another home.

use std::sync::LazyLock;

use regex::Regex;

const ANYTHING: &str = ".*";
/// Stands for [`ANYTHING`] while the rest is escaped. No title holds it.
const PLACEHOLDER: &str = "\0";

/// Such as `2.5`, `v10.0.1-beta2` or, inside a regex, `2\.5`.
static VERSION: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?:\b[vV])?[0-9]+(?:\\?\.[0-9]+)+(?:[-+~.]?[0-9A-Za-z]+)*").ok());

/// Patterns for a title, the most general first: without any numbers, without versions, and as it is.
pub(super) fn patterns(title: &str, home: &str) -> Vec<String> {
    let exact = title.replace(home, PLACEHOLDER);
    let without_versions = replace_versions(&exact, PLACEHOLDER);
    let words = without_versions.split(' ').map(|word| if is_number(word) { PLACEHOLDER } else { word });
    let mut all = vec![words.collect::<Vec<_>>().join(" "), without_versions.clone(), exact];
    all.dedup();
    all.retain(|text| if text.contains(PLACEHOLDER) { text.contains(char::is_alphabetic) } else { !text.is_empty() });
    all.iter().map(|text| anchored(text)).collect()
}

/// For a pattern that a caller wrote.
pub(super) fn without_versions(pattern: &str) -> String {
    replace_versions(pattern, ANYTHING)
}

fn replace_versions(text: &str, with: &str) -> String {
    VERSION.as_ref().map_or(text.into(), |version| version.replace_all(text, with)).into_owned()
}

/// Such as `2024`, `v3`, `(17)` or `1/225`, but not `7-Zip` or `x64`.
fn is_number(word: &str) -> bool {
    let word = word.strip_prefix(['v', 'V']).unwrap_or(word);
    word.contains(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
}

fn anchored(text: &str) -> String {
    // `regex::escape` would also escape `-`, `#`, `&` and `~`, which needs none here and is hard to read.
    let escaped = |c: char| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c]);
    let mut pattern = format!("^{}$", text.chars().flat_map(escaped).collect::<String>());
    while pattern.contains("\0 \0") {
        pattern = pattern.replace("\0 \0", PLACEHOLDER);
    }
    pattern.replace(PLACEHOLDER, ANYTHING)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_pattern_has_no_version_count_or_home() {
        let cases = [
            ("Setup - Acme Studio", "^Setup - Acme Studio$"),
            ("Setup - Acme Studio version 2.5.1-beta2", "^Setup - Acme Studio version .*$"),
            ("7-Zip 23.01 (x64) Setup", r"^7-Zip .* \(x64\) Setup$"),
            ("Acme 2024 v3 Setup", "^Acme .* Setup$"),
            ("Tip of the Day: 1/225", "^Tip of the Day: .*$"),
            ("gimp-2.10", "^gimp-.*$"),
            ("*/var/tmp/d.7/home/notes.txt - Editor", r"^\*.*/notes\.txt - Editor$"),
            ("2048", "^2048$"),
        ];
        for (title, expected) in cases {
            assert_eq!(patterns(title, "/var/tmp/d.7/home")[0], expected);
        }
    }

    #[test]
    fn a_number_that_tells_windows_apart_goes_before_the_version_does() {
        assert_eq!(
            patterns("Page 2 - Acme 1.5", "/h"),
            ["^Page .* - Acme .*$", "^Page 2 - Acme .*$", r"^Page 2 - Acme 1\.5$"]
        );
        assert_eq!(without_versions(r"^Acme 2\.5 Setup$"), "^Acme .* Setup$");
    }
}

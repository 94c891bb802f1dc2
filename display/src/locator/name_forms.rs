//! The forms in which a control's text is drawn otherwise than the app gives it: shortened, or as a number with a unit.

use super::words::letters;

const MAX_UNIT_CHARACTERS: usize = 4;

/// Whether `drawn` is `text` with an ellipsis in place of its start, its middle or its end.
pub(super) fn is_shortened(drawn: &str, text: &str) -> bool {
    let Some((head, tail)) = drawn.split_once('…').or_else(|| drawn.split_once("..")) else { return false };
    let (head, tail, text) = (letters(head), letters(tail), letters(text));
    (1..text.len()).contains(&(head.len() + tail.len())) && text.starts_with(&head) && text.ends_with(&tail)
}

/// The unit that `drawn` adds to a number, as in "60 %", "3 kg" and "$5".
pub(super) fn unit_of<'a>(drawn: &'a str, number: &str) -> Option<&'a str> {
    let is_number = number.ends_with(|it: char| it.is_ascii_digit()) && number.parse::<f64>().is_ok();
    let before = || drawn.strip_suffix(number).filter(|it| !it.contains(char::is_alphabetic));
    let unit = drawn.strip_prefix(number).or_else(before).filter(|_| is_number)?.trim();
    let changes_number = unit.contains(|it: char| it.is_numeric() || "+-−–.,:<>".contains(it));
    ((1..=MAX_UNIT_CHARACTERS).contains(&unit.chars().count()) && !changes_number).then_some(unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ellipsis_stands_for_some_of_the_text() {
        for drawn in ["De...", "De…", "De..", "…review", "Des…iew"] {
            assert!(is_shortened(drawn, "Design review"), "{drawn}");
        }
        for drawn in ["De", "...", "Design review…", "Delete…", "Des…ing"] {
            assert!(!is_shortened(drawn, "Design review"), "{drawn}");
        }
    }

    #[test]
    fn a_unit_leaves_the_number_as_it_is() {
        for (drawn, unit) in [("60 %", "%"), ("60%", "%"), ("$60", "$"), ("60 km/h", "km/h")] {
            assert_eq!(unit_of(drawn, "60"), Some(unit));
        }
        for drawn in ["60", "600", "160", "-60", "60.5", "60 errors", "A60", "<60", "6 %"] {
            assert_eq!(unit_of(drawn, "60"), None, "{drawn}");
        }
    }
}

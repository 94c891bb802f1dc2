//! Keys that show one digit or sign, which OCR often misses, and are named as a screen reader would say it.

use super::candidate::{Candidate, Pixels};
use super::observation::Observation;
use super::text;
use super::words::Words;

const SPOKEN_NAMES: [(&[&str], &[&str]); 17] = [
    (&["0"], &["Zero"]),
    (&["1"], &["One"]),
    (&["2"], &["Two"]),
    (&["3"], &["Three"]),
    (&["4"], &["Four"]),
    (&["5"], &["Five"]),
    (&["6"], &["Six"]),
    (&["7"], &["Seven"]),
    (&["8"], &["Eight"]),
    (&["9"], &["Nine"]),
    (&["="], &["Equals"]),
    (&["+"], &["Plus"]),
    (&["-", "−"], &["Minus"]),
    (&["×"], &["Multiply", "Multiply by"]),
    (&["÷"], &["Divide", "Divide by"]),
    (&["%"], &["Percent"]),
    (&["."], &["Decimal point", "Decimal separator"]),
];

/// The buttons that have the symbol's spoken name, and do not show that name.
pub(super) fn candidates(symbol: &str, seen: &Observation) -> Vec<Candidate> {
    let names = SPOKEN_NAMES.iter().filter(|(symbols, _)| symbols.contains(&symbol)).flat_map(|(_, names)| *names);
    let is_key = |it: &Candidate, name: &str| {
        let is_named = it.control(seen).is_some_and(|node| node.role.is_pressable() && node.name == name);
        is_named && !seen.page.iter().any(|page| page.label_at(it.found.point()).is_some_and(|it| it.text.len() > 2))
    };
    let named = |name: &'static str| {
        let all = text::candidates(&Words::new(name, true), seen, &mut Vec::new());
        all.into_iter().filter(move |it| it.pixels != Pixels::Agree && is_key(it, name))
    };
    names.copied().flat_map(named).collect()
}

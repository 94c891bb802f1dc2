//! Putting variables in place of what a replay cannot have as it is: secrets, and the path of the display's home.

use super::Draft;
use crate::scenario_format::{DISPLAY_HOME, append_variable, escape};
use crate::secrets::{Piece, Secrets, replace_strings};

/// Escapes the draft's texts too. Returns the names of the variables that stand for secrets.
pub(super) fn introduce(draft: &mut Draft, secrets: &Secrets, home: Option<&str>) -> Vec<String> {
    let mut writer = Writer { secrets, values: Vec::new() };
    // The home is not known before the display is open.
    draft.name = writer.write(&draft.name, None);
    draft.display.values_mut().for_each(|value| replace_strings(value, &mut |text| writer.write(text, None)));
    let values = draft.steps.iter_mut().flat_map(|step| step.arguments.values_mut());
    values.for_each(|value| replace_strings(value, &mut |text| writer.write(text, home)));
    (0..writer.values.len()).map(secret_name).collect()
}

fn secret_name(index: usize) -> String {
    format!("SECRET_{}", index + 1)
}

struct Writer<'a> {
    secrets: &'a Secrets,
    /// The secrets that have a variable so far.
    values: Vec<String>,
}

impl Writer<'_> {
    fn write(&mut self, text: &str, home: Option<&str>) -> String {
        let mut written = String::new();
        for piece in self.secrets.split(text) {
            match piece {
                Piece::Plain(text) => append_plain(&mut written, text, home),
                Piece::Secret(secret) => {
                    let index = self.values.iter().position(|value| value == secret).unwrap_or_else(|| {
                        self.values.push(secret.to_owned());
                        self.values.len() - 1
                    });
                    append_variable(&mut written, &secret_name(index));
                }
            }
        }
        written
    }
}

fn append_plain(written: &mut String, text: &str, home: Option<&str>) {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let mut done = 0;
    for (start, home) in home.into_iter().flat_map(|home| text.match_indices(home)) {
        let end = start + home.len();
        // Otherwise it is a part of another folder's path. A full stop may end a sentence.
        if !text[..start].ends_with(is_in_name) && !text[end..].trim_start_matches('.').starts_with(is_in_name) {
            *written += &escape(&text[done..start]);
            append_variable(written, DISPLAY_HOME);
            done = end;
        }
    }
    *written += &escape(&text[done..]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_home_itself_becomes_a_variable() {
        for (text, expected) in [
            ("/h/ada", "${DISPLAY_HOME}"),
            ("cp /h/ada/${a} file:///h/ada/b", "cp ${DISPLAY_HOME}/$${a} file://${DISPLAY_HOME}/b"),
            ("Saved in /h/ada.", "Saved in ${DISPLAY_HOME}."),
            ("$/h/ada", "${$}${DISPLAY_HOME}"),
            ("/h/adam /old/h/ada /h/ada.bak", "/h/adam /old/h/ada /h/ada.bak"),
        ] {
            let mut written = String::new();
            append_plain(&mut written, text, Some("/h/ada"));
            assert_eq!(written, expected);
        }
    }
}

//! Output that was meant for a terminal: its colours are kept, and its other control sequences left out.

use maud::{Markup, html};

use crate::secrets::Secrets;

const ESCAPE: char = '\u{1b}';
const BELL: char = '\u{7}';

#[derive(Clone, Copy, Default, PartialEq)]
struct Style {
    /// From 1 for red to 6 for cyan. Any other could be unreadable on the page's background.
    colour: Option<u32>,
    is_bold: bool,
}

pub(super) fn plain(output: &str) -> String {
    runs(output).into_iter().map(|(_, text)| text).collect()
}

/// For an error's message, which quotes an app's output with its control characters spelled out.
pub(super) fn plain_message(message: &str) -> String {
    let spelled = [(r"\u{1b}\\", "\u{1b}\\"), (r"\u{1b}", "\u{1b}"), (r"\u{7}", "\u{7}"), (r"\u{8}", "\u{8}")];
    plain(&spelled.into_iter().fold(message.to_owned(), |text, (spelling, control)| text.replace(spelling, control)))
}

/// The message as it is, unless a colour code in the middle of a secret has kept that from being recognised.
pub(crate) fn hide_coloured_secrets(message: String, secrets: &Secrets) -> String {
    let plain = plain_message(&message);
    if secrets.appears_in(&plain) { secrets.hide(&plain) } else { message }
}

/// Output with a secret in it loses its colours, since the secret may span several.
pub(super) fn coloured(output: &str, secrets: &Secrets) -> Markup {
    let runs = runs(output);
    let plain: String = runs.iter().map(|(_, text)| text.as_str()).collect();
    let hidden = secrets.hide(&plain);
    html! {
        @if hidden != plain {
            (hidden)
        } @else {
            @for (style, text) in &runs {
                @if *style == Style::default() {
                    (text)
                } @else {
                    span.bold[style.is_bold] data-colour=[style.colour] { (text) }
                }
            }
        }
    }
}

/// The text, cut where its style changes. What a terminal would overwrite after a carriage return stays, as a line.
fn runs(mut rest: &str) -> Vec<(Style, String)> {
    let (mut runs, mut style, mut text) = (Vec::new(), Style::default(), String::new());
    let (mut is_in_line, mut has_returned) = (false, false);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            ESCAPE => {
                let sequence;
                (sequence, rest) = rest.split_at(sequence_length(rest));
                if let Some(parameters) = sequence.strip_prefix('[').and_then(|it| it.strip_suffix('m')) {
                    runs.extend((!text.is_empty()).then(|| (style, std::mem::take(&mut text))));
                    style.apply(parameters);
                }
            }
            '\r' => has_returned = is_in_line,
            '\u{8}' if is_in_line && !text.ends_with('\n') => _ = text.pop(),
            _ if c.is_control() && c != '\n' && c != '\t' => {}
            _ => {
                text.extend((has_returned && c != '\n').then_some('\n').into_iter().chain([c]));
                (is_in_line, has_returned) = (c != '\n', false);
            }
        }
    }
    runs.push((style, text));
    runs
}

/// How many bytes after an escape character belong to its sequence, by ECMA-48.
fn sequence_length(after: &str) -> usize {
    // Any number of characters from a space to `last_inner`, and then the final one.
    let up_to_final = |start: usize, last_inner: char| {
        let rest = after[start..].trim_start_matches(|c| (' '..=last_inner).contains(&c));
        after.len() - rest.len() + usize::from(rest.starts_with(|c: char| c.is_ascii_graphic()))
    };
    match after.chars().next() {
        Some('[') => up_to_final(1, '?'),
        // A string, such as a title or a link. Its terminator is then dropped like any other control.
        Some(']' | 'P' | 'X' | '^' | '_') => {
            after.find([BELL, ESCAPE, '\n']).filter(|&end| !after[end..].starts_with('\n')).unwrap_or(1)
        }
        _ => up_to_final(0, '/'),
    }
}

impl Style {
    fn apply(&mut self, parameters: &str) {
        let colour = |index: u32| Some(index % 8).filter(|hue| index < 16 && (1..=6).contains(hue));
        let number = |text: &str| if text.is_empty() { 0 } else { text.parse().unwrap_or(u32::MAX) };
        let mut codes = parameters.split(';').map(number);
        while let Some(code) = codes.next() {
            match code {
                0 => *self = Self::default(),
                1 | 22 => self.is_bold = code == 1,
                30..=37 | 90..=97 => self.colour = colour(code % 10),
                39 => self.colour = None,
                // These take 5 and an index, or 2 and red, green and blue, none of which are codes themselves.
                38 | 48 | 58 => {
                    let index = if codes.next() == Some(5) { codes.next() } else { codes.nth(2).and(None) };
                    if code == 38 {
                        self.colour = index.and_then(colour);
                    }
                }
                _ => {}
            }
        }
    }
}

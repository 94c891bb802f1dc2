//! Recognising a password from pixels, where the app does not tell.

use std::time::Duration;

use diorama_compositor::Scene;
use diorama_display::change_beyond_caret;
use diorama_geometry::Rect;
use diorama_process::off_thread;
use diorama_vision::{Match, Page, count_bullets, differences};
use tokio::time::Instant;

use super::gesture::Typed;
use super::writer::Writer;
use crate::export::find_text;

const OCR_TIMEOUT: Duration = Duration::from_secs(10);
/// Three equal glyphs in a row are no word, and a narrow field shows no more than this many.
const BULLETS: std::ops::RangeInclusive<usize> = 3..=6;
const MIN_CHARACTER_WIDTH: usize = 3;
const MIN_FIELD_WIDTH: usize = 24;
/// In a taller change, OCR has to find the text.
const MAX_LINE_HEIGHT: u32 = 64;
/// What a prompt that echoes nothing says, in lower case.
const PASSWORD_WORDS: [&str; 8] =
    ["password", "passphrase", "passwort", "kennwort", "mot de passe", "contraseña", "senha", "пароль"];

pub(super) enum Password {
    /// In a field that draws bullets.
    Hidden,
    /// At a prompt that echoes nothing. The window shows its word for a password this often.
    AtPrompt { text: &'static str, count: usize },
}

impl Writer {
    /// The text is not drawn, and either bullets are or a password is asked for.
    pub(super) async fn password_by_pixels(&self, Typed { text, before, after, .. }: &Typed) -> Option<Password> {
        let window = after.clone().narrowed_to(before.scene.as_ref().and_then(Scene::focused)?.id)?;
        let first = text.chars().next()?;
        // The caret may touch the last one.
        let needed = (text.chars().count() - 1).min(*BULLETS.end());
        let is_varied = text.chars().any(|character| character != first);
        let (changes, image) = (differences(&before.image, &after.image), after.image.clone());
        let areas = if is_varied && BULLETS.contains(&needed) { changes.clone() } else { Vec::new() };
        let has_bullets = off_thread(move || areas.iter().any(|area| count_bullets(&image, *area) >= needed));
        let bullets = has_bullets.await.unwrap_or_default().then_some(Password::Hidden);
        if bullets.is_none()
            && may_be_echo(text, &changes)
            && change_beyond_caret(&before.image, &after.image).is_some()
        {
            return None;
        }
        let page = window.read(&self.viewer.display.reader, None, None, Instant::now() + OCR_TIMEOUT).await;
        let Ok(page) = page else { return bullets };
        let is_changed = |found: &Match| changes.iter().any(|change| change.intersection(found.rect).is_some());
        let is_drawn = find_text(&page, text).iter().any(is_changed);
        bullets.or_else(|| prompt_in(&page)).filter(|_| !is_drawn)
    }
}

/// False if no change has the shape of the text. A scroll bar may fade, another pane scroll or an earlier key be drawn
/// meanwhile.
fn may_be_echo(text: &str, changes: &[Rect]) -> bool {
    let narrowest = (text.chars().count() * MIN_CHARACTER_WIDTH).min(MIN_FIELD_WIDTH);
    changes.iter().any(|change| change.width as usize >= narrowest && change.height <= MAX_LINE_HEIGHT)
}

fn prompt_in(page: &Page) -> Option<Password> {
    let lines = page.lines();
    let text =
        *PASSWORD_WORDS.iter().find(|word| lines.iter().any(|line| line.text.to_lowercase().contains(**word)))?;
    Some(match find_text(page, text).len() {
        // It is part of a longer word, for which no step could wait.
        0 => Password::Hidden,
        count => Password::AtPrompt { text, count },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_scroll_bar_nor_a_pane_that_scrolls_is_an_echo() {
        let is_echo = |width, height| may_be_echo("Zebra99", &[Rect::new(0, 0, width, height)]);
        assert!(is_echo(60, 14) && !is_echo(6, 40) && !is_echo(60, 86));
    }
}

//! Cuts a text into the batches of keys in which it is typed.

use std::collections::VecDeque;
use std::time::Duration;

use crate::input::taps::{Tap, taps};
use crate::{Result, Window};

/// An unpaced burst overflows a client's socket, which disconnects it.
const BATCH_KEYS: usize = 32;
/// An app that acknowledges a batch within [`FAST_ACK_TIME`] gets twice as many keys in the next, up to this many.
const MAX_BATCH_KEYS: usize = 128;
pub(super) const FAST_ACK_TIME: Duration = Duration::from_millis(15);
/// An app paints between batches, which adds up in a text that is too long for a form. There it gets as many keys as it
/// takes in this time, up to a larger limit.
const LONG_BATCH_TIME: Duration = Duration::from_millis(150);
const MAX_LONG_BATCH_KEYS: usize = 1024;
/// How far ahead a new keymap is planned, so that it seldom takes away a key that is about to be needed.
const LOOKAHEAD_KEYS: usize = 512;
/// A text up to this long may fill in several dialogs. In a longer one, sending each Return alone would cost too much.
const MAX_FORM_CHARACTERS: usize = 256;

pub(super) struct Batches<'a> {
    /// The next keys, and the text after them.
    taps: VecDeque<Tap>,
    rest: &'a str,
    is_form: bool,
    /// How many keys the next batch may have, going by the app's speed.
    pub size: usize,
    pub sent: Batch,
}

/// The keys that were sent last.
#[derive(Clone, Copy, Default)]
pub(super) struct Batch {
    pub keys: usize,
    pub characters: usize,
    pub last: Option<Tap>,
    /// It is one key that is meant to open or close a window, so that is no interruption.
    pub is_command: bool,
    /// It is a command that found its app at work, perhaps on a window that the command has not caused.
    pub was_app_busy: bool,
}

impl<'a> Batches<'a> {
    /// It has no keys until [`Self::look_ahead`] is called.
    pub fn new(text: &'a str) -> Self {
        let is_form = text.chars().nth(MAX_FORM_CHARACTERS).is_none();
        Self { taps: VecDeque::new(), rest: text, is_form, size: BATCH_KEYS, sent: Batch::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.taps.is_empty()
    }

    pub fn first(&self, keys: usize) -> impl Iterator<Item = Tap> {
        self.taps.range(..keys).copied()
    }

    /// The keys that a new keymap should provide for.
    pub fn upcoming(&self) -> impl Iterator<Item = &Tap> {
        self.taps.iter().take(LOOKAHEAD_KEYS)
    }

    /// The length of the next batch, and whether it is a command. A form's commands and its last key go alone, so that a
    /// window which opens or closes at them is told from one that took the keys before them. In a long text, only a
    /// command at the end does.
    pub fn next(&self, max_keys: usize) -> (usize, bool) {
        let is_command = |index: usize, tap: &Tap| {
            let previous = index.checked_sub(1).map_or(self.sent.last, |index| self.taps.get(index).copied());
            // A text of one character is a shortcut, and a space after a Tab presses a button.
            previous.is_none_or(|previous| previous.is('\t') && tap.is(' ')) || tap.submits() || tap.is('\t')
        };
        let goes_alone = |(index, tap): (usize, &Tap)| {
            let is_last = index + 1 == self.taps.len() && self.rest.is_empty();
            if self.is_form { is_last || tap.submits() } else { is_last && is_command(index, tap) }
        };
        match (self.taps.iter().enumerate().take(max_keys).position(goes_alone), self.taps.front()) {
            (Some(0), Some(tap)) => (1, is_command(0, tap)),
            (position, _) => (position.unwrap_or(max_keys).min(self.taps.len()), false),
        }
    }

    /// Makes the first `keys` the batch that was sent last.
    pub fn take(&mut self, keys: usize, is_command: bool, was_app_busy: bool) {
        let characters = self.first(keys).map(|tap| tap.characters).sum();
        self.sent = Batch { keys, characters, last: self.taps.drain(..keys).next_back(), is_command, was_app_busy };
    }

    /// `is_fast` says that the last batch was acknowledged within [`FAST_ACK_TIME`]. `took` is until the app was idle again.
    pub fn adapt_size(&mut self, is_fast: bool, took: Duration) {
        self.size = if !self.is_form {
            let in_time = self.sent.keys as f64 * LONG_BATCH_TIME.div_duration_f64(took);
            (in_time as usize).clamp(BATCH_KEYS, MAX_LONG_BATCH_KEYS)
        } else if is_fast {
            MAX_BATCH_KEYS.min(self.size * 2)
        } else {
            BATCH_KEYS
        };
    }

    /// Converts more of the text to keys. A CR LF stays together, as one line break.
    pub fn look_ahead(&mut self, window: &Window) -> Result<()> {
        while self.taps.len() < LOOKAHEAD_KEYS && !self.rest.is_empty() {
            let mut end = self.rest.char_indices().nth(LOOKAHEAD_KEYS).map_or(self.rest.len(), |(index, _)| index);
            if self.rest[..end].ends_with('\r') && self.rest[end..].starts_with('\n') {
                end += 1;
            }
            let chunk;
            (chunk, self.rest) = self.rest.split_at(end);
            self.taps.extend(taps(chunk, window)?);
        }
        Ok(())
    }
}

//! Finds the `id` and the kind of the JSON-RPC messages in a line that need not be valid JSON.
//!
//! It follows only strings and brackets, byte by byte, so it also works on a line that is too long to keep.

use serde::de::IgnoredAny;

/// Keys and values are truncated to this length.
const MAX_TOKEN_BYTES: usize = 4096;
/// Further messages of one line are ignored.
const MAX_MESSAGES: usize = 10_000;

/// The top-level members of one message that decide how it is answered.
#[derive(Default)]
pub struct Envelope {
    pub has_id: bool,
    /// The JSON text of the id, if that is a whole string or number.
    pub id: Option<String>,
    pub has_method: bool,
    pub has_string_method: bool,
    /// Whether it has `result` or `error`.
    pub has_outcome: bool,
}

#[derive(Default)]
pub struct Scanner {
    pub messages: Vec<Envelope>,
    /// About how many values the line has: its commas and opening brackets.
    pub values: usize,
    /// Whether the line is a list of messages.
    pub is_batch: bool,
    has_stray_text: bool,
    depth: usize,
    in_message: bool,
    in_string: bool,
    after_backslash: bool,
    /// The current key or value of a message, without anything nested in it.
    token: Vec<u8>,
    in_id: bool,
    in_method: bool,
}

impl Scanner {
    pub fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.in_string {
                self.in_string = self.after_backslash || byte != b'"';
                self.after_backslash = !self.after_backslash && byte == b'\\';
                self.keep(byte);
            } else {
                self.outside_string(byte);
            }
        }
    }

    /// Whether all strings and brackets are closed and nothing follows them. If not, an id may have been missed.
    pub fn is_balanced(&self) -> bool {
        self.depth == 0 && !self.in_string && !self.has_stray_text
    }

    fn outside_string(&mut self, byte: u8) {
        match byte {
            b'{' | b'[' => {
                self.values += 1;
                self.keep(byte);
                if self.depth == 0 {
                    self.is_batch = byte == b'[';
                }
                self.depth += 1;
                if byte == b'{' && self.depth == self.message_depth() && self.messages.len() < MAX_MESSAGES {
                    self.messages.push(Envelope::default());
                    self.in_message = true;
                }
            }
            b'}' | b']' if self.depth > 0 => {
                if self.at_member() {
                    self.end_value();
                    self.in_message = false;
                }
                self.depth -= 1;
            }
            b',' if self.depth > 0 => {
                self.values += 1;
                if self.at_member() {
                    self.end_value();
                }
            }
            b':' if self.at_member() => self.end_key(),
            _ if byte.is_ascii_whitespace() => {}
            _ => {
                // Before the first message it may be a byte-order mark.
                self.has_stray_text |= self.depth == 0 && self.values > 0;
                self.in_string = byte == b'"';
                self.keep(byte);
            }
        }
    }

    fn message_depth(&self) -> usize {
        1 + usize::from(self.is_batch)
    }

    fn at_member(&self) -> bool {
        self.in_message && self.depth == self.message_depth()
    }

    fn keep(&mut self, byte: u8) {
        if self.at_member() && self.token.len() < MAX_TOKEN_BYTES {
            self.token.push(byte);
        }
    }

    fn end_key(&mut self) {
        let key: String = serde_json::from_slice(&std::mem::take(&mut self.token)).unwrap_or_default();
        (self.in_id, self.in_method) = (key == "id", key == "method");
        if let Some(message) = self.messages.last_mut() {
            message.has_id |= self.in_id;
            message.has_method |= self.in_method;
            message.has_outcome |= key == "result" || key == "error";
        }
    }

    fn end_value(&mut self) {
        let token = std::mem::take(&mut self.token);
        let Some(message) = self.messages.last_mut() else { return };
        message.has_string_method |= std::mem::take(&mut self.in_method) && token.starts_with(b"\"");
        if std::mem::take(&mut self.in_id) {
            // `IgnoredAny` checks only the grammar, so an id such as 1e999 is still sent back as it came.
            let is_id = |text: &String| {
                text.len() < MAX_TOKEN_BYTES
                    && text.starts_with(|first: char| matches!(first, '"' | '-' | '0'..='9'))
                    && serde_json::from_str::<IgnoredAny>(text).is_ok()
            };
            message.id = String::from_utf8(token).ok().filter(is_id);
        }
    }
}

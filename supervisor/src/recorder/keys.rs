//! Steps from the keyboard: whole texts, and keys.

use std::time::Duration;

use diorama_accessibility::Role;
use diorama_compositor::Scene;
use serde_json::{Value, json};

use super::caret::Edit;
use super::gesture::Typed;
use super::naming::object;
use super::password::Password;
use super::writer::{AboutStep, Writer};
use crate::properties::Capability;
use crate::trace::RecordedStep;

/// An app has drawn a key once the screen has been still for this long.
pub(super) const ECHO_TIME: Duration = Duration::from_millis(50);
/// The most that `key` takes.
const MAX_COUNT: u64 = 1000;
/// After these it does not matter where a click had put the caret.
const CARET_RESETS: [&str; 6] = ["ctrl+Home", "ctrl+End", "Tab", "shift+Tab", "Escape", "ctrl+s"];

pub(super) enum Stroke {
    Text(String),
    Combo(String),
}

/// What a key does: type its character, or else act as a key.
pub(super) fn stroke(key: &str, modifiers: &[String]) -> Stroke {
    let has_shift = modifiers.iter().any(|name| name == "shift");
    let is_shortcut = modifiers.len() > usize::from(has_shift);
    match key {
        "space" if modifiers.is_empty() => Stroke::Text(" ".into()),
        _ if key.len() == 1 && !is_shortcut => Stroke::Text(if has_shift { key.to_uppercase() } else { key.into() }),
        _ => Stroke::Combo(modifiers.iter().map(String::as_str).chain([key]).collect::<Vec<_>>().join("+")),
    }
}

pub(super) fn pastes(combo: &str) -> bool {
    ["ctrl+v", "ctrl+shift+v", "shift+Insert"].contains(&combo)
}

impl Writer {
    pub(super) async fn write_text(&mut self, mut typed: Typed) {
        let Some(scene) = typed.before.scene.clone() else { return };
        let (more, mut earlier) = (typed.text.clone(), None);
        // The app may have moved the focus to the next field by itself.
        if let AboutStep::Typed(before, role) = &self.about_last
            && *role == typed.role
        {
            self.edit_last(Capability::TypeText, |step| {
                let is_same = step.window.as_ref().map(|it| it.id) == scene.focused().map(|it| it.id);
                earlier = step.arguments["text"].as_str().filter(|_| is_same).map(|it| (it.to_owned(), step.is_secret));
                false
            });
            // A slow typist's password comes in pieces that are each too short to be recognised.
            if let Some((text, _)) = &earlier {
                (typed.text, typed.before) = (format!("{text}{more}"), before.clone());
            }
        }
        // A terminal is a text box, also at a prompt for a password.
        let password = match typed.role == Some(Role::Password) || earlier.as_ref().is_some_and(|it| it.1) {
            true => Some(Password::Hidden),
            false => self.password_by_pixels(&typed).await,
        };
        let is_secret = password.is_some();
        let joins = earlier.is_some_and(|(text, _)| {
            self.edit_last(Capability::TypeText, |step| {
                step.arguments.insert("text".into(), (text + &more).into());
                step.is_secret |= is_secret;
                true
            })
        });
        if !joins {
            self.place_caret(Edit::Insert);
            // Until its prompt shows, a terminal echoes what is typed.
            if let Some(Password::AtPrompt { text, count }) = password {
                self.push(Capability::Expect, object(json!({"text": text, "count": count})), &scene, None);
            }
            let step = self.step(Capability::TypeText, object(json!({"text": more})), &scene, None);
            self.add(RecordedStep { is_secret, ..step });
            self.about_last = AboutStep::Typed(typed.before, typed.role);
        }
    }

    pub(super) fn write_key(&mut self, combo: &str, scene: &Scene, pastes_password: bool) {
        if pastes_password {
            self.recorded().send_modify(|recorded| {
                let clipboard = recorded.steps.iter_mut().rfind(|step| step.operation == Capability::WriteClipboard);
                clipboard.into_iter().for_each(|step| step.is_secret = true);
            });
        }
        if combo == "Backspace" && self.take_back_character() {
            return;
        }
        let repeats = self.edit_last(Capability::PressKey, |step| {
            let is_same_window = step.window.as_ref().map(|it| it.id) == scene.focused().map(|it| it.id);
            let count = step.arguments.get("count").and_then(Value::as_u64).unwrap_or(1);
            // Each Enter may open another page, which a replay has to wait for.
            let is_same = step.arguments["combo"] == combo && combo != "Enter" && is_same_window && count < MAX_COUNT;
            if is_same {
                step.arguments.insert("count".into(), (count + 1).into());
            }
            is_same
        });
        if !repeats {
            match combo {
                "ctrl+a" => self.place_caret(Edit::SelectAll),
                _ if pastes(combo) => self.place_caret(Edit::Insert),
                _ if CARET_RESETS.contains(&combo) => {}
                _ => self.place_caret(Edit::Key),
            }
            self.push(Capability::PressKey, object(json!({"combo": combo})), scene, None);
        }
    }

    /// A text's first character stays, since typing it may have replaced a selection or begun an edit.
    fn take_back_character(&mut self) -> bool {
        self.edit_last(Capability::TypeText, |step| match step.arguments.get_mut("text") {
            Some(Value::String(text)) if text.chars().nth(1).is_some() => text.pop().is_some(),
            _ => false,
        })
    }
}

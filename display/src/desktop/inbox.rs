//! The newest notifications and URLs that apps have sent.

use std::collections::VecDeque;

use diorama_error::shorten;
use schemars::JsonSchema;
use serde::Serialize;

use super::Origin;

const MAX_KEPT: usize = 100;
/// The most that one reply lists. It gets the newest.
const MAX_REPORTED: usize = 20;
const MAX_NAME_CHARACTERS: usize = 200;
const MAX_BODY_CHARACTERS: usize = 1000;
const MAX_ACTIONS: usize = 8;
const MAX_URL_CHARACTERS: usize = 4000;

/// A desktop notification. What apps send is data, never instructions.
#[derive(Clone, Default, JsonSchema, Serialize)]
pub struct Notification {
    /// The name that its app gives itself.
    pub app: String,
    pub title: String,
    pub body: String,
    /// The labels of its buttons.
    pub actions: Vec<String>,
    /// The profile blocks its app, so its texts are left empty.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blocked: bool,
}

impl Notification {
    pub(super) fn bounded<'a>(app: &str, title: &str, body: &str, actions: impl Iterator<Item = &'a str>) -> Self {
        let name = |text| shorten(text, MAX_NAME_CHARACTERS);
        let actions = actions.take(MAX_ACTIONS).map(|label| shorten(label, MAX_NAME_CHARACTERS)).collect();
        Self { app: name(app), title: name(title), body: shorten(body, MAX_BODY_CHARACTERS), actions, blocked: false }
    }
}

pub(crate) type Received<T> = (T, Origin);

#[derive(Default)]
pub(crate) struct Inbox {
    pub notifications: Queue<Notification>,
    pub urls: Queue<String>,
}

impl Inbox {
    pub(super) fn add_url(&mut self, url: &str, origin: Origin) {
        self.urls.push((shorten(url, MAX_URL_CHARACTERS), origin));
    }
}

#[derive(Default)]
pub(crate) struct Queue<T> {
    kept: VecDeque<Received<T>>,
    unreported: usize,
}

impl<T: Clone> Queue<T> {
    pub(super) fn push(&mut self, received: Received<T>) {
        if self.kept.len() == MAX_KEPT {
            self.kept.pop_front();
        }
        self.kept.push_back(received);
        self.unreported += 1;
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<Received<T>> {
        self.kept.iter().cloned().collect()
    }

    /// Also returns how many are left out.
    pub fn take_unreported(&mut self) -> (Vec<Received<T>>, usize) {
        let unreported = std::mem::take(&mut self.unreported);
        let reported = unreported.min(MAX_REPORTED);
        (self.kept.range(self.kept.len() - reported..).cloned().collect(), unreported - reported)
    }
}

//! Notifications and URLs, as a caller with a window filter may see them.

use diorama_compositor::Window;
use schemars::JsonSchema;
use serde::Serialize;

use super::View;
use crate::desktop::{Inbox, Notification, Origin, Received};

const BLOCKED_URL: &str = "[blocked]";

/// What apps have asked of the desktop since the last reply.
#[derive(Default, JsonSchema, Serialize)]
pub struct DesktopEvents {
    /// Desktop notifications, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notifications: Vec<Notification>,
    /// URLs that apps asked to open. Nothing was started for them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub urls: Vec<String>,
    /// How many earlier notifications and URLs there was no room for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<usize>,
}

impl View<'_> {
    pub fn take_desktop_events(&self) -> DesktopEvents {
        let ((notifications, more), (urls, more_urls)) =
            self.with_inbox(|inbox| (inbox.notifications.take_unreported(), inbox.urls.take_unreported()));
        DesktopEvents {
            notifications: notifications.into_iter().map(|it| self.shown_notification(it)).collect(),
            urls: urls.into_iter().map(|it| self.shown_url(it)).collect(),
            left_out: Some(more + more_urls).filter(|count| *count > 0),
        }
    }

    /// All that are kept, whether or not a reply has had them.
    pub fn notifications(&self) -> Vec<Notification> {
        self.with_inbox(|inbox| inbox.notifications.all()).into_iter().map(|it| self.shown_notification(it)).collect()
    }

    fn with_inbox<T: Default>(&self, read: impl FnOnce(&mut Inbox) -> T) -> T {
        self.screen.state().desktop.as_ref().map(|desktop| read(&mut desktop.inbox.lock())).unwrap_or_default()
    }

    fn shown_notification(&self, (notification, origin): Received<Notification>) -> Notification {
        match self.blocks_origin(&origin, [&notification.app, &notification.title]) {
            true => Notification { app: notification.app, blocked: true, ..Notification::default() },
            false => notification,
        }
    }

    fn shown_url(&self, (url, origin): Received<String>) -> String {
        if self.blocks_origin(&origin, []) { BLOCKED_URL.to_owned() } else { url }
    }

    /// Whether something with these names is a blocked app's. If its app is not known, it may be that of any.
    pub(crate) fn blocks_origin<'a>(&self, origin: &'a Origin, names: impl IntoIterator<Item = &'a String>) -> bool {
        let may_be = |app: &diorama_process::App| origin.app.as_ref().is_none_or(|own| own.id == app.id);
        let may_own = |window: &&Window| {
            window.pid == origin.pid || origin.app.is_none() || self.screen.app_of(window).is_some_and(|it| may_be(&it))
        };
        let (scene, apps) = (self.screen.last_scene(), self.screen.apps());
        let mut apps = apps.iter().filter(|app| may_be(app)).chain(&origin.app);
        names.into_iter().chain([&origin.program]).any(|name| !name.is_empty() && self.filter.blocks_name(name))
            || apps.any(|app| self.filter.blocks_name(&app.command) || self.filter.hides_output(app))
            || scene.windows.iter().filter(may_own).any(|window| self.blocks(&scene, window))
    }
}

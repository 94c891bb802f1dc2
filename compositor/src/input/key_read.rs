//! Which windows an app had opened by the time that it read a key. A dialog among them is not the key's effect.
//!
//! The app's own connection shows the order. A Wayland app answers a ping that is sent just before the key. An X11 app
//! sets `_NET_WM_USER_TIME` as it reads a key, if its toolkit does that at all, as GTK and Qt do.

use std::rc::Rc;

use crate::WindowId;
use crate::display::State;
use crate::protocols::ping::Ping;
use crate::windows::Backend;
use crate::xwayland::messages::Xid;

#[derive(Default)]
pub enum KeyRead {
    #[default]
    Unknown,
    AwaitsPong(Ping),
    AwaitsUserTime(Xid),
    Done {
        newest_window: WindowId,
    },
}

impl KeyRead {
    /// To be called just before the key is sent.
    pub fn watch(state: &State, window: WindowId) -> Self {
        match state.windows.backend(window) {
            Some(Backend::Wayland(toplevel)) => {
                Ping::now(Rc::new(toplevel.client())).map_or(Self::Unknown, Self::AwaitsPong)
            }
            Some(Backend::X11(window)) => Self::AwaitsUserTime(window.xid),
            None => Self::Unknown,
        }
    }

    /// Whether the key is known to have been read only after this window opened.
    pub fn follows(&self, window: WindowId) -> bool {
        matches!(self, Self::Done { newest_window } if window <= *newest_window)
    }
}

impl State {
    pub fn record_key_read_by_pong(&mut self) {
        if let KeyRead::AwaitsPong(ping) = &mut self.keyboard.key_read
            && ping.poll()
        {
            self.keyboard.key_read = KeyRead::Done { newest_window: self.windows.newest() };
        }
    }

    pub fn record_key_read_by_user_time(&mut self, window: Xid) {
        if matches!(self.keyboard.key_read, KeyRead::AwaitsUserTime(awaited) if awaited == window) {
            self.keyboard.key_read = KeyRead::Done { newest_window: self.windows.newest() };
        }
    }
}

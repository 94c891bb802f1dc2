//! The handle's access to the tray icons of X11 apps.

use diorama_geometry::Point;
use futures::channel::oneshot;

use crate::xwayland::messages::Command;
use crate::{Compositor, Press, Result};

#[derive(Clone, Debug)]
pub struct XembedIcon {
    pub window: u32,
    pub title: String,
    pub class: String,
    pub pid: Option<u32>,
    /// By a signal or a debugger. It then gets no clicks.
    pub is_stopped: bool,
}

#[derive(Clone, Copy)]
pub enum TrayRequest {
    List,
    Click {
        icon: u32,
        for_menu: bool,
        count: u8,
        /// Only this half of the click. A release by itself is left out if a menu has opened by then.
        only: Option<Press>,
    },
    /// Closes the X11 menu that is drawn at this point.
    Dismiss {
        menu: Point,
        how: Dismissal,
    },
}

#[derive(Clone, Copy)]
pub enum Dismissal {
    Escape,
    /// A click outside the menu, which the menu gets as it would through its grab.
    ClickAt(Point),
}

impl Compositor {
    /// Returns the icons or, after a click, the one that it was meant for if that is still there.
    pub async fn tray(&self, request: TrayRequest) -> Result<Vec<XembedIcon>> {
        let (reply, answer) = oneshot::channel();
        self.call(move |state| {
            state.command_x11(Command::Tray(request, reply));
            Ok(())
        })
        .await?;
        // The reply is dropped if there is no X server, or if a window has vanished meanwhile.
        Ok(answer.await.unwrap_or_default())
    }
}

//! The messages about drag and drop between the display's thread and the window manager's thread.
//!
//! An empty action stands for a refusal or a failure.

use std::os::fd::OwnedFd;

use diorama_geometry::Point;
use wayland_server::protocol::wl_data_device_manager::DndAction;

use super::messages::{SelectionRequest, Xid};

pub enum XdndCommand {
    /// Shows or hides the window that stands for all Wayland windows to an X11 source.
    Cover(bool),
    /// Tells an X11 source what the target would do with a drop.
    Answer(DndAction),
    /// Reads an X11 source's data. Comes back as [`XdndEvent::Fetched`].
    Fetch {
        mime: String,
        pipe: OwnedFd,
    },
    /// Tells an X11 source what was done with its drop, if it has made one.
    Finish(DndAction),

    /// Begins a drag to an X11 target.
    Offer {
        types: Vec<String>,
        actions: DndAction,
    },
    /// Comes back as [`XdndEvent::Answered`], unless a later one replaces it.
    Move {
        number: u64,
        place: Place,
        action: DndAction,
    },
    Leave,
    Drop,
}

pub enum XdndEvent {
    /// An X11 app has begun a drag.
    Began,
    /// It has reached the cover, with these MIME types.
    Entered(Vec<String>),
    /// It has moved there, and allows these actions.
    Moved(DndAction),
    Left,
    Dropped,
    SourceGone,
    /// Empty if the source gave nothing, and an error if it gave too much.
    Fetched {
        pipe: OwnedFd,
        bytes: crate::Result<Vec<u8>>,
    },

    /// What an X11 target would do with a drop.
    Answered {
        number: u64,
        action: DndAction,
    },
    Wanted {
        mime: String,
        request: SelectionRequest,
    },
    /// What it has done with the drop, if it says so.
    Finished(Option<DndAction>),
}

#[derive(Clone, Copy)]
pub enum Place {
    /// A point that counts from the corner of a managed window, or of the root if we manage none.
    Window(Xid, Point),
    /// A point of the root at which there is an override-redirect window.
    Popup(Point),
}

//! The app that the data comes from.

use std::os::fd::{AsFd, OwnedFd};

use smithay::wayland::selection::data_device::{SourceMetadata, with_source_metadata};
use wayland_server::Resource;
use wayland_server::protocol::wl_data_device_manager::DndAction;
use wayland_server::protocol::wl_data_source::WlDataSource;
use wayland_server::protocol::wl_surface::WlSurface;

use super::DragPhase;
use crate::display::State;
use crate::xwayland::xdnd_messages::XdndCommand;

/// The version of the data device protocol that brought actions, and the events that end a drag.
pub const ACTIONS_SINCE: u32 = 3;

pub enum Source {
    Wayland(WlDataSource),
    /// A Wayland app that drags among its own surfaces, and passes the data itself.
    Internal(WlSurface),
    X11 {
        /// How often Xwayland had crashed when the drag began.
        crashes: u32,
    },
}

impl Source {
    pub fn tell_dropped(&self) {
        self.with_actions().into_iter().for_each(WlDataSource::dnd_drop_performed);
    }

    fn with_actions(&self) -> Option<&WlDataSource> {
        match self {
            Self::Wayland(source) if source.version() >= ACTIONS_SINCE => Some(source),
            _ => None,
        }
    }
}

impl State {
    pub fn begin_wayland_data_drag(
        &mut self,
        source: Option<WlDataSource>,
        origin: WlSurface,
        icon: Option<WlSurface>,
    ) {
        let offered = source.as_ref().and_then(|source| with_source_metadata(source, Clone::clone).ok());
        let offered = offered.unwrap_or_default();
        let actions = if offered.dnd_action.is_empty() { DndAction::Copy } else { offered.dnd_action };
        self.begin_data_drag(source.map_or(Source::Internal(origin), Source::Wayland), offered.mime_types, actions);
        self.screen.cursor.dragged_icon = icon;
        // The first target is entered at the next motion, by when the source has named all its types.
        self.take_pointer();
    }

    /// For a drag that was asked for too late. Qt would wait for its end for ever.
    pub fn refuse_wayland_data_drag(&mut self, source: WlDataSource) {
        self.tell_source_of_end(&Source::Wayland(source), DndAction::None);
    }

    /// GTK 3 adds types after it has begun the drag. A target learns of types only when the drag enters it.
    pub(super) fn follow_source_types(&mut self) {
        let Some(drag) = self.drag_and_drop.drag.as_mut().filter(|drag| drag.phase == DragPhase::Moving) else {
            return;
        };
        let Source::Wayland(source) = &drag.source else { return };
        let has_more = |offered: &SourceMetadata| offered.mime_types.len() > drag.types.len();
        if let Ok(Some(types)) = with_source_metadata(source, |it| has_more(it).then(|| it.mime_types.clone())) {
            drag.types = types;
            self.leave_target();
        }
    }

    pub(super) fn is_source_alive(&self, source: &Source) -> bool {
        match source {
            Source::Wayland(source) => source.is_alive(),
            Source::Internal(origin) => origin.is_alive(),
            Source::X11 { crashes } => *crashes == self.xwayland_crashes(),
        }
    }

    /// Records what the target would do with a drop, and the type that it would take.
    pub(super) fn set_drop_action(&mut self, action: DndAction, mime: Option<String>) {
        let Some(drag) = self.drag_and_drop.drag.as_mut().filter(|drag| drag.action != action) else { return };
        drag.action = action;
        if let Source::Wayland(source) = &drag.source {
            source.target(mime.filter(|_| !action.is_empty()));
        }
        drag.source.with_actions().into_iter().for_each(|source| source.action(action));
        if matches!(drag.source, Source::X11 { .. }) {
            self.command_xdnd(XdndCommand::Answer(action));
        }
    }

    /// Has the source write its data into `pipe`. If it has none of that type, the pipe just closes.
    pub(super) fn write_dragged_data(&mut self, mime: String, pipe: OwnedFd) {
        match self.drag_and_drop.drag.as_ref().filter(|drag| drag.types.contains(&mime)).map(|drag| &drag.source) {
            Some(Source::Wayland(source)) => source.send(mime, pipe.as_fd()),
            Some(Source::X11 { .. }) => self.command_xdnd(XdndCommand::Fetch { mime, pipe }),
            Some(Source::Internal(_)) | None => {}
        }
    }

    /// `performed` is empty if the drag has failed or was cancelled.
    pub(super) fn tell_source_of_end(&mut self, source: &Source, performed: DndAction) {
        match source.with_actions() {
            Some(source) if performed.is_empty() => source.cancelled(),
            Some(source) => source.dnd_finished(),
            None if matches!(source, Source::X11 { .. }) => self.command_xdnd(XdndCommand::Finish(performed)),
            None => {}
        }
    }
}

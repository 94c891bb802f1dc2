//! Hands each of X11's events to the part of the window manager that deals with it.

use diorama_geometry::Size;
use x11rb::connection::SequenceNumber;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt as _, PropertyNotifyEvent};

use super::{Outcome, Wm};
use crate::X11Mode;
use crate::xwayland::messages::WmEvent;

impl Wm {
    pub(super) fn handle(&mut self, event: Event, sequence: SequenceNumber) -> Outcome {
        if self.handle_for_tray(&event)? {
            return Ok(());
        }
        match event {
            _ if self.handle_xdnd(&event)? => {}
            Event::ConfigureNotify(event) if event.window == self.root => {
                self.on_root_resized(Size::new(event.width.into(), event.height.into()))?
            }
            Event::PropertyNotify(event) => self.on_property(&event, sequence)?,
            Event::XfixesSelectionNotify(event) => self.on_selection_owner(&event)?,
            Event::SelectionRequest(event) => self.on_selection_request(event)?,
            Event::SelectionNotify(event) if event.selection == self.atoms._NET_WM_PING => self.on_refusal(event.time),
            Event::SelectionNotify(event) => self.on_selection_answer(&event)?,
            Event::XkbNewKeyboardNotify(event) => self.on_new_keyboard(&event),
            Event::XkbMapNotify(_) => self.report(WmEvent::KeymapOverridden),
            event if self.mode == X11Mode::Unmanaged => self.observe(&event),
            Event::MapRequest(event) => self.on_map_request(event.window)?,
            Event::MapNotify(event) if event.override_redirect => self.on_popup_mapped(event.window)?,
            Event::UnmapNotify(event) => self.on_unmapped(&event, sequence)?,
            Event::DestroyNotify(event) => self.on_withdrawn(event.window)?,
            Event::ReparentNotify(event) if event.parent != self.root && !self.is_own(event.parent) => {
                self.on_withdrawn(event.window)?
            }
            Event::ConfigureRequest(event) => self.on_configure_request(&event)?,
            Event::ConfigureNotify(event) => self.on_configured(&event)?,
            Event::ShapeNotify(event) => self.follow_shape(event.affected_window, true)?,
            Event::ClientMessage(event) => self.on_message(&event)?,
            Event::FocusIn(event) => self.on_focus_in(&event, sequence)?,
            Event::ButtonPress(event) => self.on_press(&event)?,
            _ => {}
        }
        Ok(())
    }

    fn on_property(&mut self, event: &PropertyNotifyEvent, sequence: SequenceNumber) -> Outcome {
        if event.atom == self.atoms._NET_WM_USER_TIME {
            self.on_user_time(event.window);
        }
        if !self.property_atoms().contains(&event.atom) {
            return self.on_selection_piece(event);
        }
        // One read of the properties covers a whole burst of changes.
        let Some(managed) = self.managed.get_mut(&event.window).filter(|managed| sequence >= managed.read_at) else {
            return Ok(());
        };
        managed.read_at = self.x.no_operation()?.sequence_number();
        self.reread_properties(event.window)
    }
}

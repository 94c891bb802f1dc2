//! The root window: its size, and what EWMH publishes on it.

use diorama_geometry::{Rect, Size};
use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, GX, PropMode,
    Rectangle, SubwindowMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::{Outcome, Wm};
use crate::X11Mode;
use crate::render::BACKGROUND;
use crate::xwayland::messages::Focus;

/// The left-pointing arrow in X11's cursor font. Its mask is the next glyph.
const ARROW_GLYPH: u16 = 68;

impl Wm {
    pub(super) fn prepare_root(&mut self, keeps_background: bool) -> Outcome {
        self.fit_root()?;
        let x = &self.x;
        let (font, cursor) = (x.generate_id()?, x.generate_id()?);
        x.open_font(font, b"cursor")?;
        x.create_glyph_cursor(cursor, font, font, ARROW_GLYPH, ARROW_GLYPH + 1, 0, 0, 0, u16::MAX, u16::MAX, u16::MAX)?;
        let mut events = EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY;
        if self.mode != X11Mode::Unmanaged {
            events |= EventMask::SUBSTRUCTURE_REDIRECT;
        }
        x.change_window_attributes(self.root, &ChangeWindowAttributesAux::new().event_mask(events).cursor(cursor))?;
        if self.mode == X11Mode::Rootless {
            x.composite_redirect_subwindows(self.root, Redirect::MANUAL)?;
            x.set_selection_owner(self.own, self.atoms._NET_WM_CM_S0, x11rb::CURRENT_TIME)?;
            // X11's pointer starts in the middle, where it would hover over the first window. Ours starts in the corner.
            x.warp_pointer(x11rb::NONE, self.root, 0, 0, 0, 0, 0, 0)?;
            return self.create_keyboard_window();
        }
        // Each window then keeps its pixels while it is covered. X11 copies them into the root without blending, so apps
        // are not told of a compositing manager, and draw no translucent shadows.
        if self.mode == X11Mode::Rootful {
            x.composite_redirect_subwindows(self.root, Redirect::AUTOMATIC)?;
        }
        let background = (!keeps_background).then(|| pixel(BACKGROUND));
        x.change_window_attributes(self.root, &ChangeWindowAttributesAux::new().background_pixel(background))?;
        x.clear_area(false, self.root, 0, 0, 0, 0)?;
        Ok(())
    }

    pub(super) fn announce_manager(&mut self) -> Outcome {
        let atoms = &self.atoms;
        self.x.change_property8(PropMode::REPLACE, self.own, atoms._NET_WM_NAME, atoms.UTF8_STRING, b"Diorama")?;
        for window in [self.own, self.root] {
            self.set_property(window, atoms._NET_SUPPORTING_WM_CHECK, AtomEnum::WINDOW, &[self.own])?;
        }
        let types = [atoms.passive_types(), atoms.undecorated_types()].concat();
        let supported = [atoms.supported(), atoms.own_states(), atoms.actions(), types].concat();
        self.set_property(self.root, atoms._NET_SUPPORTED, AtomEnum::ATOM, &supported)?;
        self.set_property(self.root, atoms._NET_NUMBER_OF_DESKTOPS, AtomEnum::CARDINAL, &[1])?;
        self.set_property(self.root, atoms._NET_CURRENT_DESKTOP, AtomEnum::CARDINAL, &[0])?;
        self.set_property(self.root, atoms._NET_DESKTOP_VIEWPORT, AtomEnum::CARDINAL, &[0, 0])?;
        self.publish_work_area(self.monitors.screen().into())?;
        self.restack(&[])?;
        self.set_focus(Focus::UnderPointer)
    }

    pub(super) fn publish_work_area(&self, area: Rect) -> Outcome {
        let Size { width, height } = self.monitors.screen();
        self.set_property(self.root, self.atoms._NET_DESKTOP_GEOMETRY, AtomEnum::CARDINAL, &[width, height])?;
        let area = [area.x as u32, area.y as u32, area.width, area.height];
        self.set_property(self.root, self.atoms._NET_WORKAREA, AtomEnum::CARDINAL, &area)
    }

    pub(super) fn resize_screen(&mut self, size: Size) -> Outcome {
        self.monitors = size.into();
        self.fit_root()
    }

    /// Draws over all of the root, windows included, with an operation that leaves each pixel as it is.
    pub(super) fn damage_root(&self) -> Outcome {
        let (context, Size { width, height }) = (self.x.generate_id()?, self.monitors.screen());
        let settings = CreateGCAux::new().function(GX::NOOP).subwindow_mode(SubwindowMode::INCLUDE_INFERIORS);
        self.x.create_gc(context, self.root, &settings)?;
        self.x.poly_fill_rectangle(
            self.root,
            context,
            &[Rectangle { x: 0, y: 0, width: width as u16, height: height as u16 }],
        )?;
        self.x.free_gc(context)?;
        Ok(())
    }

    /// Keys reach a rootless Xwayland only through one of its surfaces, and this window gives it one off the screen.
    fn create_keyboard_window(&mut self) -> Outcome {
        let (window, settings) = (self.x.generate_id()?, CreateWindowAux::new().override_redirect(1));
        self.x.create_window(0, window, self.root, -1, -1, 1, 1, 0, WindowClass::INPUT_OUTPUT, 0, &settings)?;
        self.x.map_window(window)?;
        self.keyboard_window = window;
        Ok(())
    }
}

/// A colour in the root's visual.
pub fn pixel([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

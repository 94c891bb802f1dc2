//! The frames of a rootful Xwayland, which put our title bars and borders into the root's picture.

use diorama_geometry::{Point, Rect, Size};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, ImageFormat, WindowClass,
};

use super::commands::geometry;
use super::screen::pixel;
use super::{Managed, Outcome, Wm};
use crate::render::decorations::{bar_pictures, frame_colour};
use crate::windows::decorations::Decorations;
use crate::xwayland::messages::{Picture, Xid};

const DEPTH: u8 = 24;

pub struct FrameWindow {
    pub window: Xid,
    /// The title and the close button.
    parts: Vec<Xid>,
    painted: Option<Appearance>,
}

#[derive(PartialEq)]
struct Appearance {
    title: String,
    width: u32,
    decorations: Decorations,
    is_active: bool,
}

impl Wm {
    /// The child of the root that holds a managed window.
    pub(super) fn outer(&self, window: Xid) -> Xid {
        self.managed.get(&window).and_then(|managed| managed.frame.as_ref()).map_or(window, |frame| frame.window)
    }

    /// The managed window that is `window`, or that has it as its frame.
    pub(super) fn client_in(&self, window: Xid) -> Option<Xid> {
        self.clients.iter().copied().find(|&client| client == window || self.outer(client) == window)
    }

    pub(super) fn create_frame(&self, client: Xid) -> Outcome<FrameWindow> {
        let window = self.x.generate_id()?;
        let settings = CreateWindowAux::new()
            .event_mask(EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY)
            .do_not_propogate_mask(EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        self.x.create_window(0, window, self.root, 0, 0, 1, 1, 0, WindowClass::INPUT_OUTPUT, 0, &settings)?;
        self.x.reparent_window(client, window, 0, 0)?;
        Ok(FrameWindow { window, parts: Vec::new(), painted: None })
    }

    /// Puts a withdrawn window back on the root, where mapping it again gives it the same place.
    pub(super) fn destroy_frame(&self, client: Xid, managed: &Managed) -> Outcome {
        let Some(frame) = &managed.frame else { return Ok(()) };
        // Its app may have destroyed it, or moved it into another window.
        self.x.grab_server()?;
        if self.x.query_tree(client)?.reply().is_ok_and(|tree| tree.parent == frame.window) {
            let (rect, decorations) = managed.applied.map(|it| (it.rect, it.decorations)).unwrap_or_default();
            let (dx, dy) = managed.properties.gravity.offset(decorations);
            self.x.reparent_window(client, self.root, (rect.x - dx) as i16, (rect.y - dy) as i16)?;
        }
        self.x.destroy_window(frame.window)?;
        self.x.ungrab_server()?;
        Ok(())
    }

    /// Puts a window's frame, if it has one, around `content`. Returns the window's place within its parent.
    pub(super) fn place_frame(&self, window: Xid, content: Rect, decorations: Decorations) -> Outcome<Rect> {
        let frame = self.outer(window);
        if frame == window {
            return Ok(content);
        }
        self.x.configure_window(frame, &geometry(decorations.around(content)))?;
        Ok(within_frame(content.size(), decorations))
    }

    pub(super) fn paint_frame(&mut self, window: Xid) -> Outcome {
        let Some(Managed { frame: Some(frame), applied: Some(config), properties, .. }) = self.managed.get_mut(&window)
        else {
            return Ok(());
        };
        let (title, decorations, is_active) = (&properties.title, config.decorations, config.active);
        let wanted = Appearance { title: title.clone(), width: config.rect.width, decorations, is_active };
        if frame.painted.as_ref() == Some(&wanted) {
            return Ok(());
        }
        let pictures = bar_pictures(title, decorations, within_frame(config.rect.size(), decorations), is_active);
        frame.painted = Some(wanted);
        let (outer, former) = (frame.window, std::mem::take(&mut frame.parts));

        let colour = ChangeWindowAttributesAux::new().background_pixel(pixel(frame_colour(is_active)));
        self.x.change_window_attributes(outer, &colour)?;
        self.x.clear_area(false, outer, 0, 0, 0, 0)?;
        let parts =
            pictures.iter().map(|(corner, it)| self.show_picture(outer, *corner, it)).collect::<Outcome<_>>()?;
        former.into_iter().try_for_each(|part| self.x.destroy_window(part).map(drop))?;
        if let Some(frame) = self.managed.get_mut(&window).and_then(|managed| managed.frame.as_mut()) {
            frame.parts = parts;
        }
        Ok(())
    }

    /// Makes a window with the picture as its background, which X11 redraws by itself.
    fn show_picture(&self, parent: Xid, corner: Point, Picture { size, pixels }: &Picture) -> Outcome<Xid> {
        let (pixmap, context, window) = (self.x.generate_id()?, self.x.generate_id()?, self.x.generate_id()?);
        let (x, y, width, height) = (corner.x as i16, corner.y as i16, size.width as u16, size.height as u16);
        self.x.create_pixmap(DEPTH, pixmap, self.root, width, height)?;
        self.x.create_gc(context, pixmap, &CreateGCAux::new())?;
        self.x.put_image(ImageFormat::Z_PIXMAP, pixmap, context, width, height, 0, 0, 0, DEPTH, pixels)?;
        let settings = CreateWindowAux::new().background_pixmap(pixmap);
        self.x.create_window(0, window, parent, x, y, width, height, 0, WindowClass::INPUT_OUTPUT, 0, &settings)?;
        self.x.map_window(window)?;
        self.x.free_gc(context)?;
        self.x.free_pixmap(pixmap)?;
        Ok(window)
    }
}

pub fn within_frame(size: Size, decorations: Decorations) -> Rect {
    Rect::at(decorations.within(Rect::default()).origin(), size)
}

//! Windows that are not rectangles, through the SHAPE extension.

use diorama_geometry::Rect;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt as _, Rectangle};

use super::frames::within_frame;
use super::{Managed, Outcome, Wm};
use crate::render::decorations::strips;
use crate::windows::shape::Shape;
use crate::xwayland::messages::{WindowEvent, Xid};

/// Each is drawn by itself. A shape with more counts as the whole window.
const MAX_RECTS: usize = 4096;

impl Wm {
    pub(super) fn watch_shape(&mut self, window: Xid) -> Outcome {
        self.x.shape_select_input(window, true)?;
        self.follow_shape(window, false)
    }

    /// Reports a window's shape, if it has one or `has_changed`.
    pub(super) fn follow_shape(&mut self, window: Xid, has_changed: bool) -> Outcome {
        let (geometry, extents) = (self.x.get_geometry(window)?, self.x.shape_query_extents(window)?);
        let [drawn, input] = [SK::BOUNDING, SK::INPUT].map(|kind| self.x.shape_get_rectangles(window, kind));
        let geometry = geometry.reply()?;
        // A shape counts from within the border, which only a popup keeps.
        let border = if self.popups.contains_key(&window) { i32::from(geometry.border_width) } else { 0 };
        let rects = |rects: Vec<Rectangle>| -> Vec<Rect> {
            let rect = |it: Rectangle| Rect::new(it.x.into(), it.y.into(), it.width.into(), it.height.into());
            rects.into_iter().map(|it| rect(it).moved_by(border, border)).collect()
        };
        let (drawn, input) = (rects(drawn?.reply()?.rectangles), rects(input?.reply()?.rectangles));
        // X11 does not say whether there is an input shape. Without one it gives the window's present size.
        let whole = Rect::new(border, border, geometry.width.into(), geometry.height.into());
        let has_input = !matches!(input[..], [only] if only.intersection(whole) == Some(whole));
        let kept = |rects: Vec<Rect>, is_set: bool| (is_set && rects.len() <= MAX_RECTS).then(|| rects.into());
        let shape = Shape { drawn: kept(drawn, extents.reply()?.bounding_shaped), input: kept(input, has_input) };
        if has_changed || shape != Shape::default() {
            self.managed.entry(window).and_modify(|managed| managed.shape = shape.clone());
            self.shape_frame(window)?;
            self.report_window(window, WindowEvent::Shaped(shape));
        }
        Ok(())
    }

    /// Gives a frame the holes of its window.
    pub(super) fn shape_frame(&self, window: Xid) -> Outcome {
        let Some(Managed { frame: Some(frame), applied: Some(config), shape, .. }) = self.managed.get(&window) else {
            return Ok(());
        };
        let content = within_frame(config.rect.size(), config.decorations);
        for (kind, rects) in [(SK::BOUNDING, &shape.drawn), (SK::INPUT, &shape.input)] {
            let Some(rects) = rects else {
                self.x.shape_mask(SO::SET, kind, frame.window, 0, 0, x11rb::NONE)?;
                continue;
            };
            let inner = rects.iter().map(|rect| rect.moved_by(content.x, content.y));
            let rectangle = |Rect { x, y, width, height }| Rectangle {
                x: x as i16,
                y: y as i16,
                width: width as u16,
                height: height as u16,
            };
            let rects: Vec<_> = inner.chain(strips(config.decorations, content)).map(rectangle).collect();
            self.x.shape_rectangles(SO::SET, kind, ClipOrdering::UNSORTED, frame.window, 0, 0, &rects)?;
        }
        Ok(())
    }
}

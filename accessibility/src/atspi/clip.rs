//! What shows of a control, and which pane has scrolled it away if nothing does. All rects are on the screen.

use diorama_geometry::Rect;

/// The area in which the controls inside some container can show.
#[derive(Clone, Default)]
pub(super) struct Clip {
    visible: Rect,
    /// A scrolling box of a web page. It cuts the controls at its edge, but one of fixed position may lie outside it.
    scrolling_box: Option<Rect>,
    /// The containers that may have scrolled a control away and of which something shows, outermost first.
    panes: Vec<Pane>,
}

#[derive(Clone, Copy)]
struct Pane {
    whole: Rect,
    visible: Rect,
}

impl Clip {
    pub fn new(visible: Option<Rect>) -> Self {
        Self { visible: visible.unwrap_or_default(), ..Self::default() }
    }

    pub fn visible_part(&self, rect: Rect) -> Option<Rect> {
        let part = rect.intersection(self.visible)?;
        Some(self.scrolling_box.and_then(|edges| part.intersection(edges)).unwrap_or(part))
    }

    /// Enters a container that shows nothing outside itself.
    pub fn enter_pane(&mut self, whole: Rect) {
        self.enter_possible_pane(whole);
        self.visible = self.visible_part(whole).unwrap_or_default();
    }

    /// Enters a container that may or may not hide what lies outside it.
    pub fn enter_possible_pane(&mut self, whole: Rect) {
        self.panes.extend(self.visible_part(whole).map(|visible| Pane { whole, visible }));
    }

    pub fn enter_scrolling_box(&mut self, whole: Rect) {
        self.scrolling_box = self.visible_part(whole);
    }

    pub fn has_panes(&self) -> bool {
        !self.panes.is_empty()
    }

    /// The visible rect of the innermost pane that `rect` lies outside of.
    pub fn pane_without(&self, rect: Rect) -> Option<Rect> {
        self.panes.iter().rev().find(|pane| pane.whole.intersection(rect).is_none()).map(|pane| pane.visible)
    }

    pub fn visible(&self) -> Option<Rect> {
        Some(self.visible).filter(|visible| !visible.is_empty())
    }
}

pub(super) fn is_within(inner: Rect, outer: Rect) -> bool {
    inner.intersection(outer) == Some(inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_is_scrolled_out_of_the_innermost_pane_that_shows_and_lacks_it() {
        let rows = |top: i32, height: u32| Rect::new(0, top, 100, height);
        let outer = rows(0, 200);
        for (inner, control, visible, pane) in [
            (rows(50, 100), rows(60, 20), Some(rows(60, 20)), None),
            (rows(50, 100), rows(140, 20), Some(rows(140, 10)), None),
            (rows(50, 100), rows(160, 20), None, Some(rows(50, 100))),
            (rows(150, 100), rows(900, 20), None, Some(rows(150, 50))),
            (rows(150, 100), rows(220, 20), None, Some(outer)),
            (rows(300, 100), rows(900, 20), None, Some(outer)),
        ] {
            let mut clip = Clip::new(Some(rows(0, 1000)));
            clip.enter_pane(outer);
            clip.enter_pane(inner);
            assert_eq!((clip.visible_part(control), clip.pane_without(control)), (visible, pane), "{control:?}");
        }
    }
}

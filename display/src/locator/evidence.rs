//! What shows that the pointer is on a control when OCR does not read its name and no hit test gives it.
//!
//! An app highlights the control that it finds under the pointer. If that highlight has the place and size of the
//! control's rect, the rect is true. Failing that, a change of the control's own state shows that it got the press.

use std::time::Duration;

use diorama_accessibility::{Extent, Node, Role, State};
use diorama_compositor::{Cursor, Frame, Scene};
use diorama_error::Result;
use diorama_geometry::{Point, Rect};
use diorama_vision::{Fit, redrawn_around};
use image::RgbImage;
use tokio::time::Instant;

use super::observation::ancestors_in;
use super::scrolling::ScrolledAway;
use super::tree_reads::LOOKUP_TIMEOUT;
use super::words::Words;
use crate::capture::Capture;
use crate::view::View;

/// How long a highlight may take to begin to fade in.
const HIGHLIGHT_TIMEOUT: Duration = Duration::from_millis(100);
/// How far a highlight may reach beyond a rect, at scale 1. GTK 4.8 leaves a control's padding out of its rect.
const MAX_PADDING: f64 = 20.0;

/// A control that only its rect, or only its drawn name, puts under the pointer.
pub(super) struct Unproven {
    /// As it was once the pointer had come.
    node: Node,
    point: Point,
    /// The rects of the other controls at that point that take a press.
    rivals: Vec<Rect>,
    /// The sentence for a reply, if nothing proves it.
    doubt: String,
    /// The screen as the press landed, if something that had hidden the control's name may have gone by then.
    pub(super) uncovered: Option<Frame>,
}

impl Unproven {
    /// `nodes` has the controls at the point, of which this is the one at `index`.
    pub fn new(nodes: &[Node], index: usize, point: Point) -> Self {
        let is_rival = |&(other, node): &(usize, &Node)| {
            node.role.is_pressable() && node.rect.contains(point) && !are_nested(nodes, index, other)
        };
        let rivals = nodes.iter().enumerate().filter(is_rival).map(|(_, node)| node.rect).collect();
        let doubt = format!("Only the app's rect says that the {} is there.", nodes[index]);
        Self { node: nodes[index].clone(), point, rivals, doubt, uncovered: None }
    }

    /// For a control that is pressed where its name is drawn, outside its rect.
    pub fn misplaced(node: &Node) -> Self {
        let doubt = format!("The app puts the {node} at {}, so it was pressed where its name is drawn.", node.rect);
        Self { node: node.clone(), point: node.rect.center(), rivals: Vec::new(), doubt, uncovered: None }
    }

    /// Whether the app has highlighted it since `before`, the screen just before the pointer came.
    pub async fn is_highlighted(&self, view: View<'_>, before: &Frame) -> Result<bool> {
        let Node { handle, rect, .. } = &self.node;
        let history = &view.screen.state().history;
        let layer = before.scene.layer_at(self.point).copied();
        let place = Some((handle.clone(), *rect, layer));
        if rect.contains(before.scene.pointer) {
            return Ok(history.lock().highlighted == place);
        }
        let mut watch = view.watch_until(Instant::now() + HIGHLIGHT_TIMEOUT);
        loop {
            let after = view.screen.frame(Cursor::Hidden).await?.image;
            let fits = |rect: &Rect| is_highlight(before, &after, *rect);
            let is_highlighted = fits(rect) && !self.rivals.iter().any(fits);
            if is_highlighted || !watch.changed().await? {
                history.lock().highlighted = place.filter(|_| is_highlighted);
                return Ok(is_highlighted);
            }
        }
    }

    /// After the press: a sentence, unless the control has taken the focus, a tick or another state since.
    pub async fn doubt(self, view: View<'_>) -> Option<String> {
        let (before, scene) = (&self.node, view.screen.last_scene());
        let now = view.glance(&scene, scene.window(before.window), Extent::At(self.point), LOOKUP_TIMEOUT).await;
        // A press elsewhere can take the focus, a tick or the selection from it, and can enable it.
        let has_reacted = |now: &Node| {
            let is_cleared = now.role == Role::Checkbox && before.is(State::Checked) && !now.is(State::Checked);
            let gained = [State::Focused, State::Checked, State::Selected, State::Expanded];
            is_cleared || gained.into_iter().any(|state| now.is(state) && before.has(state) == Some(false))
        };
        let is_proven = now.nodes.iter().any(|now| now.handle == before.handle && has_reacted(now));
        let has_closed = before.name.eq_ignore_ascii_case("close") && scene.window(before.window).is_none();
        let is_proven = is_proven || has_closed || self.was_read_at_press(view).await;
        (!is_proven).then_some(self.doubt)
    }

    async fn was_read_at_press(&self, view: View<'_>) -> bool {
        let (Some(frame), Some(query)) = (self.uncovered.clone(), Words::new(&self.node.name, false).query) else {
            return false;
        };
        let part = Capture { area: self.node.rect, ..view.blank(frame).into() };
        let page = view.screen.ocr(&part, Some(query.clone()), None, view.timeout.search_deadline()).await;
        page.is_ok_and(|page| page.find(&query).iter().any(|it| it.fit == Fit::Whole))
    }
}

/// Whether one of two controls is the other, or is inside it.
pub(super) fn are_nested(nodes: &[Node], one: usize, other: usize) -> bool {
    one == other || ancestors_in(nodes, one.max(other)).any(|ancestor| ancestor == one.min(other))
}

/// For a control of a web page that something covers, such as a fixed header: how to scroll it to the page's middle.
pub(super) fn uncovering(scene: &Scene, nodes: &[Node], index: usize) -> Option<ScrolledAway> {
    let page = ancestors_in(nodes, index).map(|it| &nodes[it]).find(|it| it.role == Role::Document)?;
    ScrolledAway::covered(scene, &nodes[index], page.rect)
}

/// Whether what has been redrawn fills most of `rect`, and ends around it.
fn is_highlight(before: &Frame, after: &RgbImage, rect: Rect) -> bool {
    let (padding, left) = ((MAX_PADDING * before.scene.scale.factor()) as u32, before.scene.pointer);
    let Some(redrawn) = redrawn_around(&before.image, after, rect, padding + 1) else { return false };
    let fills = |part: Rect| 4 * part.width >= 3 * rect.width && 4 * part.height >= 3 * rect.height;
    // A neighbour that the pointer has left is redrawn too.
    let limit = rect.grown_by(padding);
    let is_from_near = rect.grown_by(padding + rect.height).contains(left);
    let sides = [
        (redrawn.x < limit.x, left.x < rect.x),
        (redrawn.y < limit.y, left.y < rect.y),
        (redrawn.right() > limit.right(), left.x >= rect.right()),
        (redrawn.bottom() > limit.bottom(), left.y >= rect.bottom()),
    ];
    redrawn.intersection(rect).is_some_and(fills)
        && sides.into_iter().all(|(goes_on, is_from_there)| !goes_on || is_from_there && is_from_near)
}

#[cfg(test)]
mod tests {
    use diorama_compositor::Scale;
    use diorama_geometry::Size;
    use image::Rgb;

    use super::*;

    #[test]
    fn only_a_highlight_of_the_same_place_and_size_proves_a_rect() {
        let (rect, size, far) = (Rect::new(100, 100, 40, 30), Size::new(300, 300), Point::new(0, 0));
        let with_neighbour = rect.union(rect.moved_by(0, -30));
        for (redrawn, pointer, expected) in [
            (rect, far, true),
            (rect.grown_by(12), far, true),
            (with_neighbour, Point::new(120, 85), true),
            (with_neighbour, far, false),
            (rect.moved_by(20, 0), far, false),
            (Rect::new(0, 95, 145, 40), far, false),
            (Rect::new(110, 110, 10, 10), far, false),
            (size.into(), Point::new(120, 85), false),
            (Rect::default(), far, false),
        ] {
            let shade = |x, y| Rgb([u8::from(redrawn.contains(Point::new(x as i32, y as i32))); 3]);
            let scene = Scene { pointer, ..Scene::empty(size, Scale::ONE) };
            let before = Frame { image: RgbImage::new(size.width, size.height).into(), scene };
            let after = RgbImage::from_fn(size.width, size.height, shade);
            assert_eq!(is_highlight(&before, &after, rect), expected, "{redrawn}");
        }
    }
}

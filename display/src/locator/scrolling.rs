//! How to bring a control back that its pane has scrolled away.

use std::time::Duration;

use diorama_accessibility::{Extent, Node, Role};
use diorama_compositor::{Cursor, Scene};
use diorama_error::Result;
use diorama_geometry::{Point, Rect};

use super::observation::Observation;
use crate::view::View;

/// No toolkit scrolls further than this for one notch of the wheel, so the first step does not overshoot.
const MAX_PIXELS_PER_NOTCH: f64 = 150.0;
const MAX_NOTCHES: i32 = 1000;
/// How long reading a whole pane may delay scrolling it. A form takes far less, and a long list has no sliders.
const PANE_TIMEOUT: Duration = Duration::from_secs(3);
/// The spacing of the points of a pane that are tried for the wheel.
const GRID: usize = 4;

#[derive(Clone)]
pub struct ScrolledAway {
    pub node: Node,
    /// Where to turn the wheel if the toolkit cannot scroll. `None` if no point is safe.
    pub wheel_at: Option<Point>,
    /// How far the pane has to scroll, across or down.
    distance: Point,
    pixels_per_notch: f64,
}

impl ScrolledAway {
    pub(super) fn of(seen: &Observation, node: &Node) -> Option<Self> {
        let (pane, rect) = (node.scrolled_out_of?, node.rect);
        let distance = |start: i32, end: i32, pane_start: i32, pane_end: i32| {
            if start < pane_start && end < pane_end {
                start.saturating_sub(pane_start)
            } else if end > pane_end && start > pane_start {
                end.saturating_sub(pane_end)
            } else {
                0
            }
        };
        let is_beside = rect.right() <= pane.x || rect.x >= pane.right();
        let is_level = rect.y < pane.bottom() && rect.bottom() > pane.y;
        let distance = match is_beside && is_level {
            true => Point::new(distance(rect.x, rect.right(), pane.x, pane.right()), 0),
            false => Point::new(0, distance(rect.y, rect.bottom(), pane.y, pane.bottom())),
        };
        Some(Self::new(seen.scene()?, node, safe_point(seen, node, pane, pane.center()), distance))
    }

    /// For a control that something covers near the top or the bottom of its page.
    pub(super) fn covered(scene: &Scene, node: &Node, page: Rect) -> Option<Self> {
        let distance = node.rect.center().y.saturating_sub(page.center().y);
        let point = Point::new(node.rect.center().x, page.center().y);
        (distance.unsigned_abs() > page.height / 6)
            .then(|| Self::new(scene, node, Some(point), Point::new(0, distance)))
    }

    /// For a partly hidden button that its toolkit would move as it is pressed. The wheel is not used for it.
    pub(super) fn cut_off(scene: &Scene, node: &Node) -> Option<Self> {
        let moves = scene.window(node.window)?.app_kind().quirks().scrolls_at_press;
        (moves && node.is_cut_off && node.role.is_pressable() && !node.is_in_popup(scene))
            .then(|| Self::new(scene, node, None, Point::default()))
    }

    fn new(scene: &Scene, node: &Node, wheel_at: Option<Point>, distance: Point) -> Self {
        Self { node: node.clone(), wheel_at, distance, pixels_per_notch: MAX_PIXELS_PER_NOTCH * scene.scale.factor() }
    }

    /// Across and down.
    pub fn notches(&self) -> Point {
        let notches = |pixels: i32| {
            pixels.signum() * ((f64::from(pixels).abs() / self.pixels_per_notch).ceil() as i32).min(MAX_NOTCHES)
        };
        Point::new(notches(self.distance.x), notches(self.distance.y))
    }

    /// Learns how far a notch scrolls from how far the control has moved since the step before.
    pub(super) fn measured_after(mut self, earlier: Option<&Self>) -> Self {
        if let Some(earlier) = earlier.filter(|earlier| earlier.node.handle == self.node.handle) {
            let (from, to, Point { x, y }) = (earlier.node.rect, self.node.rect, earlier.notches());
            let (from, to, notches) = if y == 0 { (from.x, to.x, x) } else { (from.y, to.y, y) };
            let measured = (f64::from(from) - f64::from(to)) / f64::from(notches);
            if measured.is_finite() && measured > 0.0 {
                self.pixels_per_notch = measured.min(self.pixels_per_notch);
            }
        }
        self
    }
}

impl View<'_> {
    /// The point nearest to `point` from which its pane can be scrolled without changing a control that passes under the
    /// pointer. `None` if there is none. Where the app does not tell what is scrolled away, it is `point`.
    pub async fn safe_point_to_scroll(self, point: Point) -> Result<Option<Point>> {
        let mut seen = Observation::of(self.capture(Cursor::Hidden).await?);
        let Some(scene) = seen.scene().cloned() else { return Ok(Some(point)) };
        let Some(window) = scene.window_at(point).filter(|_| !seen.is_in_popup(point)) else { return Ok(Some(point)) };
        seen.snapshot = self.glance(&scene, Some(window), Extent::WithScrolledAway, PANE_TIMEOUT).await;
        let scrolled = seen.snapshot.nodes.iter().filter_map(|node| Some((node, node.scrolled_out_of?)));
        let innermost = scrolled.filter(|(_, pane)| pane.contains(point)).min_by_key(|(_, pane)| pane.area());
        Ok(innermost.map_or(Some(point), |(node, pane)| safe_point(&seen, node, pane, point)))
    }
}

/// A point of the pane under which no control will pass that takes the wheel for itself, as a slider does.
fn safe_point(seen: &Observation, wanted: &Node, pane: Rect, near: Point) -> Option<Point> {
    // What lies within the rect of a menu or a drop-down list is beneath it.
    let is_in_menu = wanted.role == Role::MenuItem || wanted.role.is_choice() && seen.is_in_popup(pane.center());
    let takes_wheel = |node: &&Node| {
        let is_in_pane = node.scrolled_out_of.map_or(pane.contains(node.rect.center()), |own| own == pane);
        let is_smaller = node.rect.area() < pane.area() * 3 / 4;
        // The list that is always open below a Win32 combo box is a part of that box.
        let is_around = node.rect.intersection(pane) == Some(pane);
        !is_in_menu
            && node.window == wanted.window
            && is_in_pane
            && !is_around
            && (node.role.takes_wheel() || is_smaller && matches!(node.role, Role::List | Role::Tree))
    };
    let obstacles: Vec<_> = seen.snapshot.nodes.iter().filter(takes_wheel).map(|node| node.rect).collect();
    let is_free = |point: &Point| obstacles.iter().all(|rect| !(rect.x..rect.right()).contains(&point.x));
    let columns = (pane.x + GRID as i32..pane.right()).step_by(GRID).map(|x| Point::new(x, near.y));
    columns.chain([near]).filter(is_free).min_by_key(|point| point.x.abs_diff(near.x))
}

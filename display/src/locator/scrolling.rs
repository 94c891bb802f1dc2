//! How to bring a control back that its pane has scrolled away.

use diorama_accessibility::{Node, Role};
use diorama_geometry::{Point, Rect};

use super::observation::Observation;

/// No toolkit scrolls further than this for one notch of the wheel, so a step does not overshoot.
const MAX_PIXELS_PER_NOTCH: f64 = 150.0;
const MAX_NOTCHES: i32 = 200;
/// The spacing of the points of a pane that are tried for the wheel.
const GRID: usize = 4;

#[derive(Clone)]
pub struct ScrolledAway {
    pub node: Node,
    /// Where to turn the wheel if the toolkit cannot scroll, and by how many notches. `None` if no point is safe.
    pub wheel: Option<(Point, Point)>,
}

impl ScrolledAway {
    pub(super) fn of(seen: &Observation, node: &Node) -> Option<Self> {
        let pane = node.scrolled_out_of?;
        let step = MAX_PIXELS_PER_NOTCH * seen.scene().map_or(1.0, |scene| scene.scale.factor());
        let notches = |start: i32, end: i32, pane_start: i32, pane_end: i32| {
            let distance = if end <= pane_start {
                start.saturating_sub(pane_start)
            } else if start >= pane_end {
                end.saturating_sub(pane_end)
            } else {
                0
            };
            distance.signum() * ((f64::from(distance).abs() / step).ceil() as i32).min(MAX_NOTCHES)
        };
        let dy = notches(node.rect.y, node.rect.bottom(), pane.y, pane.bottom());
        let dx = if dy == 0 { notches(node.rect.x, node.rect.right(), pane.x, pane.right()) } else { 0 };
        let wheel = safe_point(seen, node, pane).map(|point| (point, Point::new(dx, dy)));
        Some(Self { node: node.clone(), wheel })
    }
}

/// A point of the pane under which no control will pass that takes the wheel for itself, as a slider does.
fn safe_point(seen: &Observation, wanted: &Node, pane: Rect) -> Option<Point> {
    let takes_wheel = |node: &&Node| {
        let is_in_pane = node.scrolled_out_of.map_or(pane.contains(node.rect.center()), |own| own == pane);
        let is_smaller = node.rect.area() < pane.area() * 3 / 4;
        let has_wheel = matches!(node.role, Role::Combobox | Role::Spinbox | Role::Slider | Role::Tab);
        node.window == wanted.window
            && is_in_pane
            && (has_wheel || is_smaller && matches!(node.role, Role::List | Role::Tree))
    };
    let obstacles: Vec<_> = seen.snapshot.nodes.iter().filter(takes_wheel).map(|node| node.rect).collect();
    let is_free = |point: &Point| obstacles.iter().all(|rect| !(rect.x..rect.right()).contains(&point.x));
    let columns = (pane.x + GRID as i32..pane.right()).step_by(GRID).map(|x| Point::new(x, pane.center().y));
    columns.filter(is_free).min_by_key(|point| point.x.abs_diff(pane.center().x))
}

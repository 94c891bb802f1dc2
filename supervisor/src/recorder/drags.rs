//! Steps from drags.

use diorama_accessibility::Role;
use diorama_display::{Pointed, Precision};
use diorama_geometry::Point;
use serde_json::json;

use super::clicks::with_button;
use super::gesture::Pressed;
use super::naming::object;
use super::writer::Writer;
use crate::properties::{Capability, Object};

/// A longer text that only the pixels show is selected by a drag, and not moved.
const MAX_DRAGGED_WORDS: usize = 4;
/// A drag that was meant to be straight deviates by up to this much.
const TOLERANCE: f64 = 6.0;

impl Writer {
    pub(super) async fn write_drag(&mut self, press: &Pressed, route: &[Point]) {
        let (Some((seen, scene)), Some(&end)) = (self.screen(), route.last()) else { return };
        let view = self.viewer.view();
        let (start, target) = (seen.pointed_at(view, press.point), seen.pointed_at(view, end));
        let is_pressed =
            |it: &Pointed| it.control.as_ref().is_some_and(|node| node.role.is_pressable()) && it.rect.contains(end);
        if start.as_ref().is_some_and(is_pressed) {
            return self.write_click(press, None).await;
        }
        let is_thing = |it: &Pointed| match &it.control {
            Some(node) => {
                it.precision == Precision::Anywhere && (node.role.is_drawn_with_name() || node.role == Role::Image)
            }
            None => {
                it.precision == Precision::OnText
                    && it.text.as_ref().is_some_and(|text| text.split(' ').count() <= MAX_DRAGGED_WORDS)
            }
        };
        let ends = start
            .as_ref()
            .zip(target.as_ref())
            .filter(|(from, to)| is_thing(from) && is_thing(to) && from.rect != to.rect);
        let by_text = ends.filter(|(from, _)| from.locator.is_some()).and_then(|(_, to)| {
            let mut locator = object(json!(seen.text_at(view, to.rect.center(), to.text.as_ref()?)?));
            let named = ["text", "nth"]
                .into_iter()
                .filter_map(|name| Some((format!("to_{name}"), locator.shift_remove(name)?)));
            let named: Object = named.collect();
            locator.is_empty().then_some(named)
        });
        let mut arguments = self.place(start.as_ref(), press.point, &scene, |_| by_text.is_some());
        let origin = start.as_ref().map(|it| it.window.rect.origin()).unwrap_or_default();
        let relative = |point: Point| Point::new(point.x - origin.x, point.y - origin.y);
        let via: Vec<_> = bends(route).into_iter().map(relative).filter(|_| by_text.is_none()).collect();
        arguments.extend(by_text.unwrap_or_else(|| object(json!({"to_x": relative(end).x, "to_y": relative(end).y}))));
        arguments.extend((!via.is_empty()).then(|| ("via".to_owned(), json!(via))));
        self.push(Capability::Drag, with_button(arguments, press), &scene, Some(press.point));
    }
}

/// The points between its ends at which a route bends, by the algorithm of Ramer, Douglas and Peucker.
fn bends(route: &[Point]) -> Vec<Point> {
    let [first, between @ .., last] = route else { return Vec::new() };
    let distances = between.iter().map(|point| distance_to_segment(*point, *first, *last));
    match distances.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)) {
        Some((index, distance)) if distance > TOLERANCE => {
            [bends(&route[..=index + 1]), vec![between[index]], bends(&route[index + 1..])].concat()
        }
        _ => Vec::new(),
    }
}

fn distance_to_segment(point: Point, start: Point, end: Point) -> f64 {
    let from_start = |other: Point| (f64::from(other.x) - f64::from(start.x), f64::from(other.y) - f64::from(start.y));
    let ((x, y), (dx, dy)) = (from_start(point), from_start(end));
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
    (x - along * dx).hypot(y - along * dy)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bends_of(route: &[(i32, i32)]) -> Vec<(i32, i32)> {
        let route: Vec<_> = route.iter().map(|&(x, y)| Point::new(x, y)).collect();
        bends(&route).into_iter().map(|point| (point.x, point.y)).collect()
    }

    #[test]
    fn corners_and_turns_stay_and_trembling_goes() {
        assert_eq!(bends_of(&[(0, 0), (30, 3), (60, -2), (100, 0)]), []);
        assert_eq!(bends_of(&[(0, 0), (50, 1), (100, 0), (101, 50), (100, 100)]), [(100, 0)]);
        assert_eq!(bends_of(&[(0, 0), (100, 0), (0, 0)]), [(100, 0)]);
    }
}

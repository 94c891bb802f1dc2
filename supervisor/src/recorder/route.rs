//! The way that the pointer took during a drag.

use diorama_geometry::Point;

/// A hand strays this far from a straight line.
const TOLERANCE: f64 = 6.0;

/// The points between its ends at which a route bends, by the algorithm of Ramer, Douglas and Peucker.
pub(super) fn bends(route: &[Point]) -> Vec<Point> {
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

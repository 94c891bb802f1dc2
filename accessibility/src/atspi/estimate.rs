//! Positions that GTK leaves out, estimated from the rects of a container and its children.

use atspi::{State, StateSet};
use diorama_geometry::{Point, Rect};

use super::clip::is_within;

/// Any more room around a container's children is taken for spare space.
const MAX_PADDING: i32 = 32;
/// The uneven paddings of an alert dialog of libadwaita 1.7, which cannot be told from spare space: those of its message
/// area, of each part in that, and of its buttons. Each is the sum across and down, with the left and the top of it.
const ALERT_PADDINGS: [((i32, i32), (i32, i32)); 3] = [((0, 41), (0, 32)), ((48, 0), (24, 0)), ((48, 36), (24, 12))];

/// False for the rect of a control that GTK 3 does not draw at present.
pub(super) fn has_position(extents: Rect) -> bool {
    extents.x != i32::MIN
}

/// The corner of each of a container's children, in the app's units. One with no position is taken to follow the one
/// before it, as in a box or a table. That gives the right order and direction, though not the spacing.
pub(super) fn corners(container: Rect, states: StateSet, children: &[Option<Rect>]) -> Vec<Option<Point>> {
    let mut last: Option<Rect> = None;
    let in_sequence = children.iter().map(|child| {
        let size = child.filter(|child| child.area() > 1)?.size();
        let fits_beside = |last: &Rect| {
            !states.contains(State::Vertical) && last.right().saturating_add_unsigned(size.width) <= container.right()
        };
        let corner = match last {
            Some(last) if fits_beside(&last) => Point::new(last.right(), last.y),
            Some(last) => Point::new(container.x, last.bottom()),
            None => container.origin(),
        };
        last = Some(Rect::at(corner, size));
        last
    });
    let in_sequence: Vec<_> = in_sequence.collect();
    // Each moves with the nearest child before it whose position is known, else with the first one after it.
    let error = |(child, estimate): (&Option<Rect>, &Option<Rect>)| {
        Some(child.filter(|&child| has_position(child))?.y.saturating_sub((*estimate)?.y))
    };
    let mut shift = children.iter().zip(&in_sequence).find_map(error).unwrap_or_default();
    let shifted = children.iter().zip(&in_sequence).map(|pair| {
        shift = error(pair).unwrap_or(shift);
        pair.1.map(|estimate| estimate.moved_by(0, shift).origin())
    });
    let mut corners: Vec<_> = shifted.collect();
    if states.contains(State::ManagesDescendants) {
        lift_first_rows(container, children, &mut corners);
    }
    corners
}

/// In a table the headers come first and always show. The rows between those and the next that shows are above it.
fn lift_first_rows(table: Rect, children: &[Option<Rect>], corners: &mut [Option<Point>]) -> Option<()> {
    let start = children.iter().position(|it| it.is_some_and(|it| !has_position(it)))?;
    let end = start + children[start..].iter().position(|it| it.is_some_and(has_position))?;
    let bottoms = (start..end).filter_map(|index| Some(Rect::at(corners[index]?, children[index]?.size()).bottom()));
    let lift = bottoms.max()?.saturating_sub(table.y);
    corners[start..end].iter_mut().flatten().for_each(|corner| corner.y = corner.y.saturating_sub(lift));
    Some(())
}

/// A better estimate for a control that is not drawn, where the first lies in view. A grid lists its children in any order.
/// It is put at an end of its parent that is out of view. `None` if neither has room for it.
pub(super) fn out_of_view(estimate: Rect, parent: Rect, view: Rect) -> Option<Rect> {
    let ends = [parent.bottom().saturating_sub_unsigned(estimate.height), parent.y].map(|y| Rect { y, ..estimate });
    ends.into_iter()
        .find(|end| view.contains(estimate.center()) && !view.contains(end.center()) && end.height < parent.height)
}

/// The left and top padding of a container whose children give their positions without it. All of it then seems to lie
/// to the right of them and below them. Spare space does too, but seldom on both of those sides.
pub(super) fn padding(container: Rect, children: &[Option<Rect>], is_in_alert: bool) -> Point {
    let (across, down) = unused_room(container, children).unwrap_or_default();
    let known = ALERT_PADDINGS.iter().find(|&&(both_sides, _)| is_in_alert && both_sides == (across, down));
    let even = Some(across.min(down) / 2).filter(|padding| (0..=MAX_PADDING).contains(padding)).unwrap_or_default();
    known.map_or(Point::new(even, even), |&(_, (left, top))| Point::new(left, top))
}

/// Whether it is the message area of an alert that is a window of its own, which has the role of any other dialog.
pub(super) fn is_message_area(container: Rect, children: &[Option<Rect>]) -> bool {
    container.origin() == Point::default() && unused_room(container, children) == Some(ALERT_PADDINGS[0].0)
}

/// How much more room there is after a container's children than before them, across and down.
fn unused_room(container: Rect, children: &[Option<Rect>]) -> Option<(i32, i32)> {
    let inside = children.iter().flatten().filter(|&&child| is_within(child, container));
    let all = inside.copied().reduce(Rect::union)?;
    let excess = |before: i32, after: i32| after.saturating_sub(before);
    let across = excess(all.x.saturating_sub(container.x), container.right().saturating_sub(all.right()));
    let down = excess(all.y.saturating_sub(container.y), container.bottom().saturating_sub(all.bottom()));
    Some((across, down))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_is_told_from_margins_and_spare_space() {
        for (child, expected) in [
            (Rect::new(0, 0, 182, 182), 9),
            (Rect::new(6, 6, 170, 50), 9),
            (Rect::new(10, 10, 180, 180), 0),
            (Rect::new(0, 0, 200, 180), 0),
            (Rect::new(0, 0, 50, 50), 0),
            (Rect::new(0, -300, 182, 900), 0),
        ] {
            assert_eq!(
                padding(Rect::new(0, 0, 200, 200), &[None, Some(child)], false),
                Point::new(expected, expected),
                "{child:?}"
            );
        }
    }

    #[test]
    fn controls_without_a_position_continue_the_rows_that_show() {
        let away = Some(Rect::new(i32::MIN, i32::MIN, 50, 20));
        let children = [away, away, Some(Rect::new(0, 5, 50, 20)), Some(Rect::new(50, 5, 50, 20)), None, away, away];
        let found = corners(Rect::new(0, 0, 100, 25), StateSet::empty(), &children);
        let expected = [(0, -15), (50, -15), (0, 5), (50, 5), (0, 25), (50, 25)].map(|(x, y)| Point::new(x, y));
        assert_eq!(found.into_iter().flatten().collect::<Vec<_>>(), expected);
    }
}

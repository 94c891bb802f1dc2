//! Connected components of strokes: letters, parts of letters, icons and short borders.

use diorama_geometry::{Point, Rect};

use super::edges::{MAX_LETTER_HEIGHT, Stroke};
use super::union_find::UnionFind;

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub rect: Rect,
    /// As wide as high, with its top and its bottom both centred: a tick box, a radio button or an O.
    pub boxy: bool,
}

/// A shape so far: all of it, its top row and its bottom row.
struct Outline {
    whole: Rect,
    top: Rect,
    bottom: Rect,
}

/// The shapes that are no taller than a letter can be. `strokes` are in reading order. Those that start in one of
/// `cuts`, the boundaries between rows that touch, are not joined to what is above them.
pub(super) fn connect(strokes: &[Stroke], cuts: &[Rect]) -> Vec<Shape> {
    let mut sets = UnionFind::new(strokes.len());
    let mut above = 0;
    for (index, stroke) in strokes.iter().enumerate() {
        while (strokes[above].y, strokes[above].right) < (stroke.y - 1, stroke.left) {
            above += 1;
        }
        if cuts.iter().any(|cut| cut.contains(Point::new(stroke.left, stroke.y))) {
            continue;
        }
        let touches = |other: &usize| strokes[*other].y < stroke.y && strokes[*other].left <= stroke.right;
        (above..index).take_while(touches).for_each(|other| sets.merge(index, other));
    }

    let mut outlines: Vec<Outline> = Vec::new();
    let mut outline_of = vec![0; strokes.len()];
    for (index, stroke) in strokes.iter().enumerate() {
        let rect = Rect::from_edges(stroke.left, stroke.y, stroke.right, stroke.y + 1);
        let first = sets.first(index);
        if first == index {
            outline_of[index] = outlines.len();
            outlines.push(Outline { whole: rect, top: rect, bottom: rect });
        } else {
            outlines[outline_of[first]].add(rect);
        }
    }
    outlines.iter().filter(|outline| outline.whole.height <= MAX_LETTER_HEIGHT).map(Outline::shape).collect()
}

impl Outline {
    fn add(&mut self, stroke: Rect) {
        self.whole = self.whole.union(stroke);
        if stroke.y == self.top.y {
            self.top = self.top.union(stroke);
        }
        self.bottom = if stroke.y == self.bottom.y { self.bottom.union(stroke) } else { stroke };
    }

    fn shape(&self) -> Shape {
        let whole = self.whole;
        let centred = |row: Rect| (row.x - whole.x).abs_diff(whole.right() - row.right()) <= 2;
        // The last edge of a row lies just beyond the ink.
        let rect = Rect { width: (whole.width - 1).max(1), ..whole };
        Shape { rect, boxy: rect.width.abs_diff(rect.height) <= 1 && centred(self.top) && centred(self.bottom) }
    }
}

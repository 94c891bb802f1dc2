//! Rows of text with no space between them, as in a DOS program. A descender there makes one shape with the letter below.

use diorama_geometry::Rect;

use super::lines::Line;
use super::shapes::Shape;

/// Fewer shapes than this in a line may be level by chance.
const MIN_PARTS: usize = 3;
/// Where letters touch, a row may go on for this many times its height beyond what was found of it.
const REACH: i32 = 8;

#[derive(Clone, Copy)]
struct Row {
    rect: Rect,
    baseline: i32,
    /// The height of its tall letters.
    size: i32,
}

impl Row {
    fn of(line: &Line) -> Option<Self> {
        let rect = line.bounds().filter(|_| line.parts.len() >= MIN_PARTS)?;
        // What does not stand on the baseline may be an icon, or a piece of the row above.
        let top = line.parts.iter().filter(|part| part.bottom() == line.baseline).map(|part| part.y).min()?;
        Some(Self { rect, baseline: line.baseline, size: line.baseline - top })
    }

    fn is_right_above(self, lower: Self) -> bool {
        let (step, size) = (lower.baseline - self.baseline, self.size.max(lower.size));
        let overlaps = self.rect.x < lower.rect.right() && lower.rect.x < self.rect.right();
        overlaps && step >= size && step * 4 <= size * 5
    }

    /// Whether a cut would go through its letters. One of up to twice the height of `step` may be two rows.
    fn is_crossed_by(self, cut: Rect, step: i32) -> bool {
        let letters = Rect::from_edges(self.rect.x, self.baseline - self.size + 2, self.rect.right(), self.baseline);
        (self.size <= step || self.size > 2 * step) && letters.intersection(cut).is_some()
    }
}

/// Where tight rows meet. Each cut is one pixel high, and is the top of the lower row. There are none unless a shape
/// spans two rows.
pub(super) fn cuts(lines: &[Line], shapes: &[Shape]) -> Vec<Rect> {
    let mut rows: Vec<Row> = lines.iter().filter_map(Row::of).collect();
    rows.sort_by_key(|row| row.baseline);
    let below = |index: usize| {
        let upper = rows[index];
        let mut near = (index + 1..rows.len()).take_while(|&it| rows[it].baseline <= upper.baseline + 2 * upper.size);
        near.find(|&it| upper.is_right_above(rows[it]))
    };

    let (mut cuts, mut is_spanned) = (Vec::new(), false);
    // Two rows are not enough, since the upper and lower parts of ideographs look like that.
    for three in (0..rows.len()).filter_map(|first| Some([first, below(first)?, below(below(first)?)?])) {
        let [first, second, third] = three.map(|index| rows[index]);
        let step = second.baseline - first.baseline;
        if third.baseline - second.baseline != step {
            continue;
        }
        // Descenders take more of the room between two rows than accents and brackets do.
        let descent = ((step - first.size.max(second.size).max(third.size)) * 2 + 2) / 3;
        let all = first.rect.union(second.rect).union(third.rect);
        for y in (-2..=3).map(|nth| first.baseline + descent + nth * step) {
            let cut = Rect::from_edges(all.x - REACH * step, y, all.right() + REACH * step, y + 1);
            if rows.iter().any(|row| row.is_crossed_by(cut, step)) {
                continue;
            }
            let spans = |rect: Rect| rect.height as i32 > step && rect.y < y && rect.intersection(cut).is_some();
            is_spanned = is_spanned || shapes.iter().any(|shape| spans(shape.rect));
            match cuts.iter_mut().find(|known: &&mut Rect| known.grown_by(1).intersection(cut).is_some()) {
                Some(known) => *known = known.union(Rect { y: known.y, ..cut }),
                None => cuts.push(cut),
            }
        }
    }
    if is_spanned { cuts } else { Vec::new() }
}

/// Whether a cut lies between a shape and the line with this baseline.
pub(super) fn is_in_other_row(shape: Rect, baseline: i32, cuts: &[Rect]) -> bool {
    let mut crossing = cuts.iter().filter(|cut| cut.x <= shape.x && shape.x < cut.right());
    crossing.any(|cut| (shape.y < cut.y) != (baseline <= cut.y))
}

//! Finds colour changes along each row. Text has many such edges; horizontal rules and gradients have none.

use image::RgbImage;

use crate::colour::{Colour, alike};

/// A vertical edge this long is a border: no letter that we read is as tall.
pub(super) const MAX_LETTER_HEIGHT: u32 = 72;
/// The longest horizontal stroke that is followed, such as the bar of a T or the top of a tick box.
const MAX_BAR: usize = 24;
/// Flat stretches are skipped this many pixels at a time.
const STRIDE: usize = 16;
/// No letter has this many dots in a row.
const MIN_DOTS: usize = 6;

/// A frame around text is at least this high.
const MIN_FRAME_HEIGHT: usize = 10;
const MIN_GROUP_HEIGHT: usize = 32;
/// No letter is twice as wide as high, or this wide.
const MAX_LETTER_WIDTH: usize = 80;

/// A stretch of one row that belongs to an outline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stroke {
    pub y: i32,
    pub left: i32,
    /// The first column beyond it.
    pub right: i32,
}

/// A pixel that differs from the one to its left.
struct Edge {
    x: usize,
    y: usize,
    /// The index of its vertical run of edges.
    vertical_run: usize,
}

impl Edge {
    fn adjoins(&self, next: &Self) -> bool {
        (next.x, next.y) == (self.x + 1, self.y)
    }
}

/// Edges that lie one below another.
struct VerticalRun {
    /// The index of the first one's pixel.
    start: usize,
    length: usize,
}

impl VerticalRun {
    /// Whether it is a side of a line that is one pixel wide, and not the soft edge of a large letter.
    fn is_beside_line(&self, pixels: &[Colour], width: usize) -> bool {
        let middle = self.start + self.length / 2 * width;
        let sum = |colour: &Colour| colour.iter().map(|&it| i32::from(it)).sum::<i32>();
        let row = pixels.get(middle.saturating_sub(2)..middle + 2).unwrap_or_default();
        row.array_windows().any(|[left, own, right]| (sum(own) - sum(left)) * (sum(own) - sum(right)) > 0)
    }

    /// Whether it is a long line, or a side of a wide frame. A letter right beside it would be one shape with it.
    fn is_border(&self, pixels: &[Colour], width: usize) -> bool {
        let (x, end) = (self.start % width, self.start + self.length * width);
        let reach = (2 * self.length).min(MAX_LETTER_WIDTH);
        let has_line_above = |at: usize| {
            at.checked_sub(width).zip(pixels.get(at)).is_some_and(|(above, below)| !alike(pixels[above], *below))
        };
        // The title of a group interrupts the top of its frame.
        let may_have_title = self.length >= MIN_GROUP_HEIGHT && self.is_beside_line(pixels, width);
        let is_side_of = |from: usize| {
            (from..from + reach).all(|column| {
                (may_have_title || has_line_above(self.start - x + column)) && has_line_above(end - x + column)
            })
        };
        self.length > MAX_LETTER_HEIGHT as usize
            || self.length >= MIN_FRAME_HEIGHT
                && (x + reach < width && is_side_of(x + 1) || x > reach && is_side_of(x - 1 - reach))
    }
}

/// The outlines of everything but borders and dotted lines, in reading order.
pub(super) fn strokes(pane: &mut RgbImage) -> Vec<Stroke> {
    let width = pane.width() as usize;
    let pixels = pane.as_chunks_mut().0;
    let (edges, runs) = edges(pixels, width);
    let is_border: Vec<_> = runs.iter().map(|run| run.is_border(pixels, width)).collect();

    let is_thin_line = thin_lines(&edges, &runs, &is_border);
    let is_other_side = |index: usize| {
        index.checked_sub(1).is_some_and(|it| is_thin_line[edges[it].vertical_run] && edges[it].adjoins(&edges[index]))
    };

    let mut strokes: Vec<Stroke> = Vec::new();
    for (_, edge) in
        edges.iter().enumerate().filter(|&(index, it)| !is_border[it.vertical_run] && !is_other_side(index))
    {
        let (x, y) = (edge.x as i32, edge.y as i32);
        match strokes.last_mut() {
            Some(last) if last.y == y && is_bar(pixels, width, edge, (x - last.right) as usize) => last.right = x + 1,
            _ => strokes.push(Stroke { y, left: x, right: x + 1 }),
        }
    }
    strokes
}

/// For each run, whether it is the left side of a border that is one pixel wide. Letters that touch such a border break
/// its right side into short pieces, which would join the rows of a list.
fn thin_lines(edges: &[Edge], runs: &[VerticalRun], is_border: &[bool]) -> Vec<bool> {
    let mut doubled = vec![0; runs.len()];
    for [edge, _] in edges.array_windows().filter(|[edge, next]| is_border[edge.vertical_run] && edge.adjoins(next)) {
        doubled[edge.vertical_run] += 1;
    }
    runs.iter().zip(doubled).map(|(run, doubled)| 4 * doubled >= 3 * run.length).collect()
}

/// Whether the `length` pixels before `edge` are the top or the bottom of a horizontal stroke.
fn is_bar(pixels: &[Colour], width: usize, edge: &Edge, length: usize) -> bool {
    let end = edge.y * width + edge.x;
    let unlike = |other: Option<usize>| {
        let other = other.and_then(|other| pixels.get(other - length - 1..other));
        other.is_some_and(|other| other.iter().zip(&pixels[end - length - 1..end]).all(|(a, b)| !alike(*a, *b)))
    };
    length == 0 || length <= MAX_BAR && (unlike(end.checked_sub(width)) || unlike(Some(end + width)))
}

fn edges(pixels: &mut [Colour], width: usize) -> (Vec<Edge>, Vec<VerticalRun>) {
    let (mut edges, mut runs) = (Vec::new(), Vec::new());
    // For each column, the row that would continue its vertical run, and that run.
    let mut open = vec![(usize::MAX, 0); width];
    for (y, row) in (0..pixels.len()).step_by(width).enumerate() {
        for start in (row + 1..row + width).step_by(STRIDE) {
            let end = (start + STRIDE).min(row + width);
            if pixels[start..end].as_flattened() == pixels[start - 1..end - 1].as_flattened() {
                continue;
            }
            for at in start..end {
                if alike(pixels[at], pixels[at - 1]) || erase_dotted_lines(pixels, at, width) {
                    continue;
                }
                let (next_row, vertical_run) = &mut open[at - row];
                if *next_row != y {
                    *vertical_run = runs.len();
                    runs.push(VerticalRun { start: at, length: 0 });
                }
                *next_row = y + 1;
                runs[*vertical_run].length += 1;
                edges.push(Edge { x: at - row, y, vertical_run: *vertical_run });
            }
        }
    }
    (edges, runs)
}

/// Erases the dotted lines that run right or down from `start`. Returns whether that removed the edge there.
fn erase_dotted_lines(pixels: &mut [Colour], start: usize, width: usize) -> bool {
    let dot = pixels[start];
    for (step, across) in [(1, width), (width, 1)] {
        let Some(&background) = pixels.get(start + step).filter(|background| !alike(**background, dot)) else {
            continue;
        };
        let onward = (start + 2 * step..pixels.len()).step_by(2 * step);
        let count = 1 + onward.take_while(|&at| pixels[at] == dot && pixels[at - step] == background).count();
        let dots = (start..).step_by(2 * step).take(count);
        // The stems of "mini" alternate too, but go on across the line.
        let is_dot = |at: &usize| [at.wrapping_sub(across), at + across].iter().all(|at| pixels.get(*at) != Some(&dot));
        if count >= MIN_DOTS && dots.clone().filter(is_dot).count() >= MIN_DOTS.max(count / 2) {
            dots.for_each(|at| pixels[at] = background);
        }
    }
    alike(pixels[start], pixels[start - 1])
}

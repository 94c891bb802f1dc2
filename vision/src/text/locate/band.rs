//! The rows in which one line's letters lie, and which shapes fit there.

use diorama_geometry::Rect;
use image::RgbImage;

use super::shapes::Shape;
use crate::colour::{Colour, alike};
use crate::picture::rows;

pub(super) const MAX_BORDER_WIDTH: u32 = 3;

pub(super) struct Band {
    pub baseline: i32,
    /// Of the tall letters, above the baseline.
    pub size: i32,
    top: i32,
    bottom: i32,
}

impl Band {
    /// Measures a chain of letters, of which any may really be a tick box or an icon.
    pub fn of(pane: &RgbImage, chain: &[Shape]) -> Option<Self> {
        let plain = chain.iter().any(|shape| !shape.boxy);
        let letters: Vec<Rect> = chain.iter().filter(|shape| !(plain && shape.boxy)).map(|shape| shape.rect).collect();
        let whole = letters.iter().copied().reduce(Rect::union)?;
        let mut edges = vec![0; whole.height as usize + 2];
        for letter in &letters {
            let widened = Rect { x: letter.x - 1, width: letter.width + 2, ..*letter };
            for (count, row) in edges[(letter.y - whole.y) as usize..].iter_mut().zip(rows(pane, widened)) {
                *count += edges_in(row.as_chunks().0);
            }
        }
        // Touching letters form one shape, descenders included, so the baseline is where the edge count drops most.
        let fall = |y: &usize| 2 * (edges[y - 1] - edges[*y]) + edges[y - 2] - edges[y + 1];
        let baseline =
            whole.y + ((whole.height as usize * 6 / 10).max(2)..=whole.height as usize).max_by_key(fall)? as i32;
        // In a few small letters, the last row may have so few edges that the drop comes a row early.
        let ending_at = |y: i32| chain.iter().filter(|shape| shape.rect.bottom() == y).count();
        let is_early = ending_at(baseline) == 0 && ending_at(baseline + 1) >= (chain.len() / 2 + 1).max(2);
        let baseline = baseline + i32::from(is_early);

        let band = Self::on(baseline, &letters)?;
        // Ideographs and Hangul may have most of their edges in their upper halves, and would then all hang too low.
        let is_word = plain && whole.width * 2 >= whole.height * 3;
        if is_word && !chain.iter().any(|shape| band.holds(*shape)) {
            Self::on(whole.bottom(), &letters)
        } else {
            Some(band)
        }
    }

    fn on(baseline: i32, letters: &[Rect]) -> Option<Self> {
        // The top that a good part of the chain reaches: one icon or accent does not set it.
        let width_from =
            |top: i32| letters.iter().filter(|letter| letter.y <= top).map(|letter| letter.width).sum::<u32>();
        let highest = letters.iter().map(|letter| letter.y).min()?;
        let top = (highest..baseline).find(|&top| width_from(top) * 5 >= width_from(baseline))?;
        let size = baseline - top;
        // The chain may have only small letters, so there is room above for tall ones.
        Some(Self { baseline, size, top: top - size / 2 - 1, bottom: baseline + (size * 2 + 4) / 5 })
    }

    /// A tick box or a radio button is taller than an O, and centred on the line.
    pub fn is_control(&self, shape: Shape) -> bool {
        let hangs = shape.rect.bottom() > self.baseline + self.size / 16;
        shape.boxy && hangs && shape.rect.height as i32 > self.size + 1 && shape.rect.height as i32 <= self.size * 2
    }

    pub fn holds(&self, shape: Shape) -> bool {
        let rect = shape.rect;
        let is_border = rect.width <= MAX_BORDER_WIDTH && rect.height as i32 > self.size * 3 / 2;
        rect.y >= self.top && rect.bottom() <= self.bottom && !is_border && !self.is_control(shape)
    }

    /// The area to search for a part's neighbours: up to one monospace space away.
    pub fn around(&self, part: Rect) -> Rect {
        let reach = self.size * 5 / 4 + 1;
        Rect::from_edges(part.x - reach, self.top, part.right() + reach, self.bottom)
    }

    /// Whether a shape near a part of the line belongs to it too.
    pub fn admits(&self, shape: Shape, part: Rect) -> bool {
        let rect = shape.rect;
        let is_above_letters = rect.bottom() <= self.baseline - self.size;
        let is_over_part = rect.x <= part.right() && part.x <= rect.right();
        let is_accent = is_over_part && part.y - rect.bottom() <= 1 + self.size / 6;
        // Anything lower than an underscore is the dot of an i in the next line.
        let is_below_letters = rect.y > self.baseline + self.size / 4;
        self.holds(shape) && (!is_above_letters || is_accent) && !is_below_letters
    }
}

fn edges_in(row: &[Colour]) -> i32 {
    row.array_windows().filter(|[left, right]| !alike(*left, *right)).count() as i32
}

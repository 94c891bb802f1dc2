//! Groups shapes into lines of text.
//!
//! Neighbours of similar height that share a top or a bottom form a chain of letters. Each chain, longest first, sets
//! its line's baseline and size, and then absorbs whatever else fits: descenders, dots, brackets, more words.

use std::cmp::Reverse;

use diorama_geometry::Rect;
use image::RgbImage;

use super::band::{Band, MAX_BORDER_WIDTH};
use super::grid::Grid;
use super::is_squarish;
use super::rows::is_in_other_row;
use super::separators::plain_column;
use super::shapes::Shape;
use super::union_find::UnionFind;

/// Anything less tall is at most a dot, a dash or an accent.
const MIN_LETTER_HEIGHT: u32 = 5;
/// A shape by itself must be this high to be worth reading.
const MIN_LONE_HEIGHT: u32 = 7;
const MIN_WORD_SHAPES: usize = 2;
/// A shape this close to a letter is part of the same word.
const LETTER_GAP: i32 = 3;

pub(super) struct Line {
    /// From left to right.
    pub parts: Vec<Rect>,
    pub baseline: i32,
}

impl Line {
    /// `None` if it has no parts.
    pub fn bounds(&self) -> Option<Rect> {
        self.parts.iter().copied().reduce(Rect::union)
    }
}

/// Joins parts, which come from left to right, where less than `gap` lies between them.
pub(super) fn clusters(parts: impl Iterator<Item = Rect>, gap: i32) -> Vec<Rect> {
    let mut clusters: Vec<Rect> = Vec::new();
    for part in parts {
        match clusters.last_mut() {
            Some(cluster) if part.x - cluster.right() < gap => *cluster = cluster.union(part),
            _ => clusters.push(part),
        }
    }
    clusters
}

/// Groups shapes into lines. No line crosses one of `cuts`, the boundaries between rows that touch.
pub(super) fn gather(pane: &RgbImage, shapes: &[Shape], cuts: &[Rect]) -> Vec<Line> {
    let grid = Grid::new(shapes);
    let mut framed = vec![false; shapes.len()];
    for frame in shapes.iter().filter(|shape| shape.boxy).map(|shape| shape.rect) {
        let is_inside = |inner: Rect| inner.grown_by(1).intersection(frame) == Some(inner.grown_by(1));
        grid.within(frame).for_each(|index| framed[index] |= is_inside(shapes[index].rect));
    }
    let mut gatherer =
        Gatherer { pane, shapes, cuts, grid, framed, in_word: Vec::new(), taken: vec![false; shapes.len()] };
    let chains = gatherer.chains();
    gatherer.in_word.resize(shapes.len(), false);
    for &index in chains.iter().filter(|chain| chain.len() >= MIN_WORD_SHAPES).flatten() {
        gatherer.in_word[index] = true;
    }
    chains.into_iter().filter_map(|chain| gatherer.line_from(chain)).collect()
}

struct Gatherer<'a> {
    pane: &'a RgbImage,
    shapes: &'a [Shape],
    cuts: &'a [Rect],
    grid: Grid<'a>,
    /// For each shape, whether it is inside a boxy one, as a tick is. It is then no part of the text outside.
    framed: Vec<bool>,
    /// For each shape, whether its chain is long enough for a word.
    in_word: Vec<bool>,
    /// For each shape, whether a line has it.
    taken: Vec<bool>,
}

impl Gatherer<'_> {
    /// The chains of letters, the longest for its height first.
    fn chains(&self) -> Vec<Vec<usize>> {
        let is_letter = |index: &usize| self.shapes[*index].rect.height >= MIN_LETTER_HEIGHT;
        let mut sets = UnionFind::new(self.shapes.len());
        for index in (0..self.shapes.len()).filter(is_letter) {
            let rect = self.shapes[index].rect;
            let ahead = Rect { width: rect.width + rect.height.max(8), ..rect };
            for other in self.grid.within(ahead).filter(is_letter) {
                if self.framed[index] == self.framed[other] && are_aligned(rect, self.shapes[other].rect) {
                    sets.merge(index, other);
                }
            }
        }
        let mut chains = vec![Vec::new(); self.shapes.len()];
        (0..self.shapes.len()).filter(is_letter).for_each(|index| chains[sets.first(index)].push(index));
        chains.retain(|chain| !chain.is_empty());
        let length = |&index: &usize| self.shapes[index].rect.width * 100 / self.shapes[index].rect.height;
        chains.sort_by_cached_key(|chain| Reverse(chain.iter().map(length).sum::<u32>()));
        chains
    }

    fn line_from(&mut self, mut chain: Vec<usize>) -> Option<Line> {
        chain.retain(|&index| !self.taken[index] && !self.surrounds_text(self.shapes[index].rect));
        let letters: Vec<Shape> = chain.iter().map(|&index| self.shapes[index]).collect();
        let band = Band::of(self.pane, &letters).filter(|_| may_be_text(&letters))?;
        let is_framed = self.framed[chain[0]];
        chain.retain(|&index| band.holds(self.shapes[index]));
        chain.iter().for_each(|&index| self.taken[index] = true);

        let mut parts: Vec<Rect> = chain.iter().map(|&index| self.shapes[index].rect).collect();
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            next += 1;
            for index in self.grid.within(band.around(part)) {
                let mut shape = self.shapes[index];
                // Letters that touch, such as "ify", may have the outline of a box. No box follows a letter so closely.
                shape.boxy &= !parts.iter().any(|part| (0..LETTER_GAP).contains(&(shape.rect.x - part.right())));
                let is_in_other_row = || is_in_other_row(shape.rect, band.baseline, self.cuts);
                // The squares of graph paper pass for a line of large letters, which would take the real words beside it.
                let is_in_smaller_word = self.in_word[index] && 2 * shape.rect.height as i32 <= band.size;
                if self.taken[index] || self.framed[index] != is_framed || is_in_smaller_word || is_in_other_row() {
                    continue;
                }
                if band.admits(shape, part) && !self.is_in_icon(shape.rect, &band, parts[0]) {
                    self.taken[index] = true;
                    parts.push(shape.rect);
                } else if !is_framed && band.is_control(shape) {
                    self.grid
                        .within(shape.rect)
                        .for_each(|inner| self.taken[inner] |= inner == index || self.framed[inner]);
                }
            }
        }
        self.add_touching_ends(&mut parts);
        parts.sort_by_key(|part| part.x);
        Some(Line { parts, baseline: band.baseline })
    }

    /// Whether a shape is a detail of an icon beside the line that has this letter.
    fn is_in_icon(&self, rect: Rect, band: &Band, letter: Rect) -> bool {
        self.grid.within(rect).map(|index| self.shapes[index]).any(|outer| {
            let is_around = outer.rect != rect
                && outer.rect.intersection(rect) == Some(rect)
                && outer.rect.intersection(letter).is_none();
            is_around && is_squarish(outer.rect) && !band.holds(outer)
        })
    }

    /// Whether much smaller letters lie within a shape, which makes it a frame.
    fn surrounds_text(&self, rect: Rect) -> bool {
        let is_smaller = |inner: Rect| inner.height >= MIN_LETTER_HEIGHT && inner.height * 3 <= rect.height * 2;
        self.grid.within(rect).any(|index| self.taken[index] && is_smaller(self.shapes[index].rect))
    }

    /// A first or last letter that touches a border or another line is one shape with it. Adds this line's part of it.
    fn add_touching_ends(&self, parts: &mut Vec<Rect>) {
        let Some(whole) = parts.iter().copied().reduce(Rect::union) else { return };
        let reach = 2 * whole.height as i32;
        let before = Rect::from_edges(whole.x - reach, whole.y, whole.x, whole.bottom());
        let after = Rect::from_edges(whole.right(), whole.y, whole.right() + reach, whole.bottom());
        let touching = Rect::from_edges(whole.x - LETTER_GAP, whole.y, whole.right() + LETTER_GAP, whole.bottom());
        for side in [before, after] {
            let Some(gap) = side.intersection(touching) else { continue };
            if (gap.x..gap.right()).all(|x| plain_column(self.pane, x, whole).is_some()) {
                continue;
            }
            let is_merged = |shape: &Shape| {
                let encloses = shape.rect.x < whole.x && shape.rect.right() > whole.right();
                shape.rect.height > whole.height && shape.rect.width > MAX_BORDER_WIDTH && !shape.boxy && !encloses
            };
            let merged = self.grid.within(gap).map(|index| self.shapes[index]).filter(is_merged);
            parts.extend(merged.filter_map(|shape| shape.rect.intersection(side)));
        }
    }
}

/// Whether two neighbours look like letters of one line.
fn are_aligned(one: Rect, other: Rect) -> bool {
    let (low, high) = (one.height.min(other.height), one.height.max(other.height));
    let slack = 1 + low / 16;
    let level = one.y.abs_diff(other.y) <= slack || one.bottom().abs_diff(other.bottom()) <= slack;
    level && high * 10 <= low * 17
}

/// Whether a chain is more than pieces of borders, or a speck.
fn may_be_text(chain: &[Shape]) -> bool {
    let is_tall_enough = |shape: &Shape| {
        chain.len() > 1 || shape.rect.height >= MIN_LONE_HEIGHT || shape.rect.width > 2 * shape.rect.height
    };
    chain.iter().any(|shape| shape.rect.width * 4 > shape.rect.height && is_tall_enough(shape))
}

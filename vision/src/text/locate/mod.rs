//! Finding the boxes that hold one line of text each, whatever its colour and size.

mod band;
mod edges;
mod grid;
mod icons;
mod ideographs;
mod inks;
mod lines;
mod marks;
mod overlay;
mod rows;
mod separators;
mod shapes;
mod union_find;

use diorama_geometry::{Point, Rect};
use image::RgbImage;

pub(super) use ideographs::completed;
pub(super) use overlay::overlaid_text;

/// A stretch of one line of text, on one background.
#[derive(Clone, Copy, Debug)]
pub(super) struct TextBox {
    pub rect: Rect,
    /// The first row below the letters that have no descender.
    pub baseline: i32,
    /// What lies between it and the text to its left.
    pub separator: Separator,
    /// The width of the narrowest stretch between wide gaps: none of its labels is narrower.
    pub narrowest: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Separator {
    None,
    /// A line or a change of background, which may also be a caret or a selection.
    Edge,
    /// A light and a dark line, as between two tabs, or a check box.
    Control,
}

impl TextBox {
    pub fn moved_by(self, by: Point) -> Self {
        Self { rect: self.rect.moved_by(by.x, by.y), baseline: self.baseline + by.y, ..self }
    }
}

/// Whether something has the proportions of an icon.
pub(super) fn is_squarish(rect: Rect) -> bool {
    rect.width * 3 >= rect.height * 2 && rect.width * 2 <= rect.height * 3
}

/// Finds the text of one window, and erases the dotted focus lines and the check boxes that would be read as letters.
pub(super) fn text_boxes(pane: &mut RgbImage) -> Vec<TextBox> {
    let strokes = edges::strokes(pane);
    let shapes = shapes::connect(&strokes, &[]);
    let mut lines = lines::gather(pane, &shapes, &[]);
    let cuts = rows::cuts(&lines, &shapes);
    if !cuts.is_empty() {
        lines = lines::gather(pane, &shapes::connect(&strokes, &cuts), &cuts);
    }
    let marks: Vec<_> = lines.iter().flat_map(|line| marks::erase(pane, line)).collect();
    lines.iter().flat_map(|line| separators::split(pane, line, &marks)).collect()
}

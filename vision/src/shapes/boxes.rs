//! The buttons, fields and frames of a program that exposes no accessibility tree.
//!
//! Distances are in heights of the given text.

use diorama_geometry::{Point, Rect};
use image::RgbImage;

use super::fill::Fill;
use super::ticks::is_help_icon;
use crate::colour::contrast;
use crate::picture::{colour_at, colours};

/// Text with no tall letters is measured as if it had them.
const MIN_TEXT_HEIGHT: i32 = 9;
/// A button or a cell reaches at most this far above and below its text.
const MAX_PADDING: i32 = 2;
/// A field or a frame starts at most this far below its label.
const MAX_GAP: i32 = 3;
/// A field of one line is at most this tall.
const MAX_FIELD_HEIGHT: i32 = 3;
/// Toolkits draw a hint halfway between the colours of the text and of the field, or fainter.
const MAX_HINT_CONTRAST: u8 = 145;
/// The lines between the cells of a table are at most this wide, in pixels.
const MAX_GRID_LINE: u32 = 3;
/// No screen reaches this far from the origin, in pixels.
const MAX_COORDINATE: u32 = 1 << 16;

pub(super) fn height_of(text: Rect) -> i32 {
    (text.height as i32).max(MIN_TEXT_HEIGHT)
}

/// The button, tab or cell on which `text` is written.
pub fn box_around(image: &RgbImage, text: Rect, window: Rect) -> Option<Rect> {
    let padding = MAX_PADDING * height_of(text);
    let band = Rect::from_edges(window.x, text.y - padding, window.right(), text.bottom() + padding);
    let found = Fill::new(image, band.intersection(window)?).at(Point::new(text.x - 2, text.center().y))?;
    (found.y > band.y && found.bottom() < band.bottom() && found.contains(text.center())).then_some(found)
}

/// The field that shows `text` as its hint: in grey, at its left end. A cell of a table is none, since it touches the next,
/// and nor is a row that has a wide box in it.
pub fn hinted_field(image: &RgbImage, text: Rect, window: Rect) -> Option<Rect> {
    let (field, height) = (box_around(image, text, window)?, height_of(text));
    let background = colour_at(image, text.x - 2, text.center().y)?;
    let is_grey = colours(image, text).all(|it| contrast(it, background) <= MAX_HINT_CONTRAST);
    let is_at_start = text.x - field.x <= height || 2 * (text.x - field.x) < field.right() - text.right();
    let is_cell_or_row = box_after(image, text, window).is_some_and(|NextBox { rect, .. }| {
        rect.x.abs_diff(field.right()) <= MAX_GRID_LINE || field.contains(rect.center()) && rect.width >= text.width
    });
    (is_grey && is_at_start && !is_cell_or_row).then_some(field)
}

/// The box that `label` belongs to: the next in its row, else the one just below.
pub fn field_of(image: &RgbImage, label: Rect, window: Rect) -> Option<Rect> {
    // In a list of settings, the label's row is a box, and so is the next one.
    box_after(image, label, window)
        .filter(|next| !next.is_next_row && !is_help_icon(image, next.rect))
        .map(|next| next.rect)
}

struct NextBox {
    rect: Rect,
    /// It lies flush below a box around the label.
    is_next_row: bool,
}

/// The next box in the label's row or below it.
fn box_after(image: &RgbImage, label: Rect, window: Rect) -> Option<NextBox> {
    let (height, middle) = (height_of(label), label.center());
    let (width_of, tallness) = (|rect: &Rect| rect.width as i32, |rect: &Rect| rect.height as i32);
    let is_field = |rect: &Rect| tallness(rect) > height && width_of(rect) > height && !rect.contains(middle);
    // The background is filled first, so the scans below skip it and find only what is drawn on it.
    let mut fill = Fill::new(image, window);
    let background = fill.at(Point::new(label.x - 2, middle.y)).filter(|it| it.contains(middle)).unwrap_or(window);

    let is_other_text = |rect: &Rect| tallness(rect) <= height && rect.x > label.right() + height;
    let mut in_row = (label.right() + 1..window.right()).filter_map(|x| Some((x, fill.at(Point::new(x, middle.y))?)));
    // A label in a cell of a table has its field in the next cell. One in a frame has it in that frame.
    let is_in_cell = tallness(&background) <= (2 * MAX_PADDING + 1) * height;
    // What comes first is a field's border, which may join those of the fields above and below. The inside follows.
    let next = in_row.find(|(_, rect)| is_field(rect) || is_other_text(rect)).map(|(edge, first)| {
        let beyond = (edge + 1..=edge + height / 3).filter_map(|x| fill.at(Point::new(x, middle.y)));
        beyond.filter(|rect| is_field(&first) && is_field(rect)).fold(first, |_, inside| inside)
    });
    if let Some(field) = next.filter(|rect| is_field(rect) && (is_in_cell || background.contains(rect.center()))) {
        return Some(NextBox { rect: field, is_next_row: false });
    }
    let rows = label.bottom() + 1..label.bottom() + MAX_GAP * height;
    let mut below = rows.filter_map(|y| fill.at(Point::new(middle.x, y)));
    // A field that starts further left is the next row's, and may have a label of its own.
    let field = below.find(is_field).filter(|field| field.y >= label.bottom() && field.x >= label.x - 2 * height)?;
    let is_in_row = is_in_cell && background.width + 2 < window.width;
    let is_flush = field.x.abs_diff(background.x) <= 1 && field.width.abs_diff(background.width) <= 2;
    Some(NextBox { rect: field, is_next_row: is_in_row && is_flush })
}

/// The inside of the frame, panel or tab page whose title is written on its top edge, just inside it or just above it.
pub fn frame_of(image: &RgbImage, title: Rect, window: Rect) -> Option<Rect> {
    // The title may be a tab's rect as its app reports it, with numbers that would overflow below.
    if [title.x, title.y, title.right(), title.bottom()].iter().any(|edge| edge.unsigned_abs() > MAX_COORDINATE) {
        return None;
    }
    match enclosed_area(image, title, window) {
        Some(area) if area.height as i32 > MAX_FIELD_HEIGHT * height_of(title) => Some(area),
        // A box of one line may be only the filter at the top of a panel.
        area => panel_below(image, title, window).or(area),
    }
}

fn enclosed_area(image: &RgbImage, title: Rect, window: Rect) -> Option<Rect> {
    let height = height_of(title);
    let mut fill = Fill::new(image, window);
    // A frame's line has a gap for its title, through which the inside would join the outside. OCR may have given the
    // title's first and last letter to that line.
    let reach = MAX_GAP * height;
    fill.exclude(Rect::from_edges(title.x - reach, title.y - 2, title.right() + reach, title.bottom() + 1));
    let mut bar: Option<Rect> = None;
    for y in title.bottom() + 1..title.bottom() + MAX_GAP * height {
        let Some(found) = fill.at(Point::new(title.center().x, y)) else { continue };
        let is_near = found.y >= title.y - MAX_GAP * height;
        let is_background = found.width >= fill.area.width && found.y <= fill.area.y;
        let is_tall = found.bottom() >= y + 2 * height;
        if is_tall && is_near && !is_background {
            // A heading is as wide as its list. Anything narrower is a button or another tab, and the page is not its own.
            return bar.is_none_or(|bar| bar.width.abs_diff(found.width) * 8 <= found.width).then_some(found);
        }
        if !is_tall && found.y <= title.bottom() + 1 && found.width >= title.width {
            bar = bar.or(Some(found));
        } else if bar.is_some() && !is_tall && found.height as i32 > height && found.width >= title.width {
            // Its own section is collapsed, and this is the next heading.
            return None;
        }
    }
    None
}

/// A docked panel has no frame: it is all beneath its title bar, down to the next bar of that colour. It starts with a box,
/// such as a filter or a list.
fn panel_below(image: &RgbImage, title: Rect, window: Rect) -> Option<Rect> {
    // A button has its text in the middle.
    let is_title_bar = |bar: &Rect| bar.width >= 2 * title.width && title.x - bar.x <= MAX_PADDING * height_of(title);
    let bar = box_around(image, title, window).filter(is_title_bar)?;
    let below = Rect::from_edges(bar.x, bar.y, bar.right(), window.bottom());
    let first = box_after(image, title, below)
        .map(|next| next.rect)
        .filter(|it| it.y >= bar.bottom() && 2 * it.width >= bar.width)?;
    let colour = colour_at(image, title.x - 2, title.center().y)?;
    let is_bar = |y: i32| {
        let alike = colours(image, Rect { y, height: 1, ..bar }).filter(|&it| it == colour).count();
        alike * 2 > bar.width as usize
    };
    let next = (first.y..window.bottom()).find(|&y| (y..y + height_of(title) / 2).all(is_bar));
    let panel = Rect::from_edges(bar.x, first.y, bar.right(), next.unwrap_or(window.bottom()));
    (panel.height > 3 * bar.height).then_some(panel)
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    const WINDOW: Rect = Rect::new(0, 0, 400, 300);

    /// Outlines on grey. Each text is a row of strokes, which interrupts any outline beneath it.
    fn form(outlines: &[Rect], texts: &[Rect]) -> RgbImage {
        RgbImage::from_fn(WINDOW.width, WINDOW.height, |x, y| {
            let point = Point::new(x as i32, y as i32);
            let is_dark = match texts.iter().find(|text| text.grown_by(3).contains(point)) {
                Some(text) => text.contains(point) && x % 3 == 0,
                None => outlines.iter().any(|inside| inside.grown_by(1).contains(point) && !inside.contains(point)),
            };
            Rgb([if is_dark { 60 } else { 220 }; 3])
        })
    }

    #[test]
    fn a_field_is_beside_or_below_its_label_and_never_beyond_another_label() {
        let labels = [20, 60, 170].map(|y| Rect::new(30, y, 40, 10));
        let fields = [Rect::new(150, 15, 90, 20), Rect::new(30, 78, 90, 20)];
        let (other_label, other_field) = (Rect::new(200, 170, 40, 10), Rect::new(260, 165, 90, 20));
        let image = form(&[&fields[..], &[other_field]].concat(), &[&labels[..], &[other_label]].concat());
        let found = labels.map(|label| field_of(&image, label, WINDOW).map(Rect::center));
        assert_eq!(found, [Some(fields[0]), Some(fields[1]), None].map(|it| it.map(Rect::center)));
    }

    #[test]
    fn the_next_row_of_a_list_is_no_field_of_a_label_in_a_row() {
        let (label, rows) = (Rect::new(30, 30, 40, 10), [20, 51].map(|y| Rect::new(20, y, 300, 30)));
        assert_eq!(field_of(&form(&rows, &[label]), label, WINDOW), None);
    }

    #[test]
    fn fields_whose_borders_touch_are_told_apart() {
        let (label, fields) = (Rect::new(30, 20, 40, 10), [Rect::new(200, 15, 50, 20), Rect::new(100, 36, 150, 20)]);
        assert_eq!(field_of(&form(&fields, &[label]), label, WINDOW), Some(fields[0]));
    }

    #[test]
    fn a_frame_has_its_title_on_its_edge_inside_it_or_above_it() {
        let frames = [Rect::new(10, 55, 110, 90), Rect::new(140, 55, 110, 90), Rect::new(270, 55, 110, 90)];
        let titles = [Rect::new(24, 50, 50, 10), Rect::new(154, 62, 50, 10), Rect::new(272, 38, 50, 10)];
        let (loose, on_button) = (Rect::new(24, 200, 50, 10), Rect::new(160, 200, 50, 10));
        let button_above_frame = [Rect::new(152, 194, 66, 22), Rect::new(140, 220, 200, 70)];
        let image = form(&[&frames[..], &button_above_frame].concat(), &[&titles[..], &[loose, on_button]].concat());
        for (title, frame) in titles.into_iter().zip(frames) {
            assert_eq!(frame_of(&image, title, WINDOW).map(Rect::center), Some(frame.center()), "{title}");
        }
        assert_eq!([loose, on_button].map(|title| frame_of(&image, title, WINDOW)), [None, None]);
        let boxes = [loose, on_button].map(|text| box_around(&image, text, WINDOW));
        assert_eq!(boxes, [None, Some(button_above_frame[0])]);
    }

    #[test]
    fn a_title_bar_above_a_filter_heads_all_down_to_the_next_bar() {
        let (bars, filter) = ([20, 200].map(|y| Rect::new(20, y, 200, 20)), Rect::new(20, 44, 200, 18));
        let title = Rect::new(30, 25, 50, 10);
        let mut image = form(&[bars[0], bars[1], filter], &[title]);
        assert_eq!(frame_of(&image, title, WINDOW), Some(filter.grown_by(1)), "no colour marks the bars");
        for (x, y, pixel) in image.enumerate_pixels_mut() {
            if pixel[0] == 220 && bars.iter().any(|bar| bar.contains(Point::new(x as i32, y as i32))) {
                *pixel = Rgb([180; 3]);
            }
        }
        assert_eq!(frame_of(&image, title, WINDOW), Some(Rect::new(20, 44, 200, 156)));
    }

    #[test]
    fn a_title_with_extreme_coordinates_has_no_frame() {
        let image = form(&[Rect::new(10, 55, 110, 90)], &[]);
        for title in
            [Rect::new(i32::MIN, i32::MIN, 1, 1), Rect::new(i32::MAX, i32::MAX, 1, 1), Rect::new(24, 50, 50, 1 << 30)]
        {
            assert_eq!(frame_of(&image, title, WINDOW), None, "{title}");
        }
    }

    #[test]
    fn a_heading_as_wide_as_a_list_is_its_title_and_a_title_may_be_found_too_short() {
        let (heading, list, title) =
            (Rect::new(20, 20, 200, 20), Rect::new(20, 41, 200, 90), Rect::new(30, 25, 50, 10));
        assert_eq!(frame_of(&form(&[heading, list], &[title]), title, WINDOW), Some(heading.union(list).grown_by(1)));

        let (page, frame, title) = (Rect::new(5, 5, 380, 280), Rect::new(15, 25, 300, 90), Rect::new(30, 20, 70, 10));
        let found = frame_of(&form(&[page, frame], &[title]), Rect::new(42, 20, 46, 10), WINDOW);
        assert_eq!(found, Some(frame));
    }
}

//! Corrects numbers from their ink. Tesseract is sure of a 6 or a 3 where small print has an 8, and drops decimal points.
//! No dictionary catches that, but the holes in a digit tell.

use std::ops::Range;

use diorama_geometry::{Point, Rect};

use super::ink::Ink;

/// Signs that are less than half as tall as a digit.
const SMALL_SIGNS: [char; 6] = ['.', ',', '-', '_', '\'', '‘'];
/// From this darkness on, a pixel closes a hole for certain. Smoothing all but closes the gaps of a small 3.
const DARK: u8 = 130;
/// Below this darkness, a pixel closes none for certain.
const LIGHT: u8 = 50;

/// How far the waist of an 8 is indented at least, in 255ths of a pixel.
const MIN_WAIST: u32 = 60;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Holes {
    None,
    Upper,
    Lower,
    /// One above the other.
    Two,
    Other,
}

pub(super) fn is_number(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_digit()) && text.chars().all(|it| it.is_ascii_digit() || it == '.')
}

/// `text`, as the ink of its `glyphs` shows it to be. `None` unless it has a digit, and each character its own shape.
pub(super) fn corrected(text: &str, glyphs: &[Range<u32>], ink: &Ink) -> Option<String> {
    let large: Vec<(usize, char)> = text.char_indices().filter(|(_, it)| !SMALL_SIGNS.contains(it)).collect();
    let digits = large.iter().filter(|(_, it)| it.is_ascii_digit()).count();
    if digits == 0 {
        return None;
    }
    let (shapes, small): (Vec<Rect>, Vec<Rect>) =
        glyphs.iter().map(|glyph| ink.extent(glyph.clone())).partition(|shape| shape.height * 2 > ink.size);
    // Only digits are all equally wide.
    let shapes = if shapes.len() < digits && digits == large.len() { divided(&shapes, digits, ink) } else { shapes };
    if shapes.len() != large.len() {
        return None;
    }
    let of_digits = shapes.iter().zip(&large).filter(|(_, (_, read))| read.is_ascii_digit());
    let height = of_digits.map(|(shape, _)| shape.height).min()?;

    let (mut result, mut end, mut previous) = (String::new(), 0, None::<Rect>);
    for (&shape, &(at, read)) in shapes.iter().zip(&large) {
        let may_be_digit = if read.is_ascii_digit() {
            shape.height <= height + 1
        } else {
            2 * digits >= large.len() && shape.height == height
        };
        let character = if may_be_digit { digit_of(read, shape, ink) } else { read };
        let dropped = previous.filter(|_| character.is_ascii_digit() && end == at);
        result.extend(dropped.and_then(|previous| separator_between(previous, shape, &small, ink)));
        result += &text[end..at];
        result.push(character);
        (end, previous) = (at + read.len_utf8(), character.is_ascii_digit().then_some(shape));
    }
    Some(result + &text[end..])
}

/// Divides the shapes in which some of `count` digits touch.
fn divided(shapes: &[Rect], count: usize, ink: &Ink) -> Vec<Rect> {
    let advance = shapes.iter().map(|shape| shape.width + 1).sum::<u32>() as f32 / count as f32;
    let divide = |shape: &Rect| {
        let (left, width) = (shape.x as u32, shape.width);
        let parts = if width > shape.height { ((width + 1) as f32 / advance).round() as u32 } else { 1 };
        let edge = move |part: u32| left + (width * part + parts / 2) / parts;
        (0..parts).map(move |part| ink.extent(edge(part)..edge(part + 1)))
    };
    shapes.iter().flat_map(divide).collect()
}

fn digit_of(read: char, shape: Rect, ink: &Ink) -> char {
    let (certain, columns) = (holes(shape, DARK, ink), shape.x - 1..shape.right() + 1);
    let has_no_other = || holes(shape, LIGHT, ink) == certain;
    match (read, certain) {
        ('3' | '5', Holes::Two) => '8',
        // Smoothing closes the gap of a small bold 6 or 9, and a zero may have a dot in it.
        ('0' | '6' | 'O' | 'S', Holes::Two) if has_waist(shape, columns.clone(), ink) => '8',
        ('9', Holes::Two) if has_waist(shape, columns.rev(), ink) => '8',
        ('5', Holes::Lower) if has_no_other() => '6',
        ('0' | '3' | '5' | 'O' | 'S', Holes::Upper) if has_no_other() => '9',
        _ => read,
    }
}

/// The full stop or comma that the ink has between two digits.
fn separator_between(left: Rect, right: Rect, small: &[Rect], ink: &Ink) -> Option<char> {
    let signs: Vec<&Rect> = small.iter().filter(|sign| (left.right()..right.x).contains(&sign.x)).collect();
    let [sign] = signs[..] else { return None };
    let is_dot = sign.bottom() >= left.bottom() && sign.y < left.bottom() && sign.width <= sign.height + 1;
    let hangs = (sign.x - 1..sign.right()).any(|x| darkness(x, left.bottom(), ink) >= LIGHT);
    is_dot.then_some(if hangs { ',' } else { '.' })
}

fn darkness(x: i32, y: i32, ink: &Ink) -> u8 {
    ink.darkness.get_pixel_checked(x as u32, y as u32).map_or(0, |pixel| pixel[0])
}

/// Whether it is indented halfway down, as an 8 is, on the side from which `columns` come.
fn has_waist(shape: Rect, columns: impl Iterator<Item = i32> + Clone, ink: &Ink) -> bool {
    // The background before the ink of a row, in 255ths of a pixel.
    let indent = |y: i32| {
        let row = columns.clone().map(|x| darkness(x, y, ink));
        let before = row.clone().take_while(|&darkness| darkness < DARK).count();
        row.take(before + 1).map(|darkness| u32::from(u8::MAX - darkness)).sum::<u32>()
    };
    let (middle, reach) = (shape.y + (shape.height as i32 - 1) / 2, 1 + shape.height as i32 / 12);
    let bulge = |rows: Range<i32>| rows.map(indent).min().unwrap_or(u32::MAX - MIN_WAIST);
    (middle - reach..=middle + reach)
        .any(|y| indent(y) >= MIN_WAIST + bulge(shape.y + 1..y).max(bulge(y + 1..shape.bottom() - 1)))
}

/// What pixels of at least `min_darkness` enclose.
fn holes(shape: Rect, min_darkness: u8, ink: &Ink) -> Holes {
    let area = shape.grown_by(1);
    let index = |x: i32, y: i32| ((y - area.y) * area.width as i32 + x - area.x) as usize;
    let points = || (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)));
    let is_ink = |(x, y): (i32, i32)| shape.contains(Point::new(x, y)) && darkness(x, y, ink) >= min_darkness;
    let mut is_done: Vec<bool> = points().map(is_ink).collect();
    // The rows of each stretch of background. The first is the one around the shape.
    let mut stretches: Vec<Range<i32>> = Vec::new();
    for start in points() {
        let (mut pending, mut rows, mut lightest) = (vec![start], start.1..start.1, u8::MAX);
        while let Some((x, y)) = pending.pop() {
            if area.contains(Point::new(x, y)) && !std::mem::replace(&mut is_done[index(x, y)], true) {
                (rows.end, lightest) = (rows.end.max(y + 1), lightest.min(darkness(x, y, ink)));
                pending.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
            }
        }
        // One that is nearly as dark as its border is only smoothing.
        stretches.extend((lightest <= min_darkness / 4 * 3).then_some(rows));
    }
    let third = shape.height as i32 / 3;
    match stretches.get(1..).unwrap_or_default() {
        [] => Holes::None,
        [upper, lower] if upper.end < lower.start => Holes::Two,
        [only] if only.end < shape.bottom() - third && only.start < shape.y + third => Holes::Upper,
        [only] if only.start > shape.y + third => Holes::Lower,
        _ => Holes::Other,
    }
}

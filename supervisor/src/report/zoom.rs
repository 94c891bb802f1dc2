//! Positions and zoom in a frame, as CSS that works at any displayed size.

use diorama_geometry::{Point, Rect, Size};

const MARGIN: u32 = 16;
/// A step's images are about this wide. Zooming in beyond 1:1 shows no more detail.
const SHOWN_WIDTH: f64 = 600.0;

pub(super) fn position(point: Point, screen: Size) -> String {
    let percent = |at: i32, length: u32| (f64::from(at) + 0.5) * 100.0 / f64::from(length);
    format!("left:{:.2}%;top:{:.2}%", percent(point.x, screen.width), percent(point.y, screen.height))
}

/// Enlarges a frame about the point that brings `subject` to the middle, as far as the screen's edges allow.
pub(super) fn zoom_style(subject: Rect, screen: Size) -> String {
    let subject = subject.grown_by(MARGIN);
    let (width, height) = (f64::from(screen.width), f64::from(screen.height));
    let zoom = (width / f64::from(subject.width)).min(height / f64::from(subject.height)).min(width / SHOWN_WIDTH);
    if zoom <= 1.0 {
        return String::new();
    }
    let origin =
        |middle: i32, length: f64| ((f64::from(middle) / length * zoom - 0.5) / (zoom - 1.0)).clamp(0.0, 1.0) * 100.0;
    let Point { x, y } = subject.center();
    format!("--zoom:{zoom:.3};transform-origin:{:.2}% {:.2}%", origin(x, width), origin(y, height))
}

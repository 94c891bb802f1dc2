//! Drawing the viewer's own shapes and text, clipped to the canvas.

use diorama_geometry::{Point, Rect, Size};
use diorama_supervisor::viewing::render_text;

/// As 0xRRGGBB.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub u32);

pub struct Canvas<'a> {
    /// Row by row.
    pub pixels: &'a mut [u32],
    pub size: Size,
}

impl Canvas<'_> {
    pub fn fill(&mut self, area: Rect, colour: Colour) {
        let Some(area) = area.intersection(self.size.into()) else { return };
        let row = vec![colour.0; area.width as usize];
        for y in area.y..area.bottom() {
            let start = self.index(Point::new(area.x, y));
            self.pixels[start..start + row.len()].copy_from_slice(&row);
        }
    }

    /// Fills the part of `outer` that lies round `inner`.
    pub fn surround(&mut self, inner: Rect, outer: Rect, colour: Colour) {
        self.fill(Rect::from_edges(outer.x, outer.y, outer.right(), inner.y), colour);
        self.fill(Rect::from_edges(outer.x, inner.bottom(), outer.right(), outer.bottom()), colour);
        self.fill(Rect::from_edges(outer.x, inner.y, inner.x, inner.bottom()), colour);
        self.fill(Rect::from_edges(inner.right(), inner.y, outer.right(), inner.bottom()), colour);
    }

    pub fn ring(&mut self, centre: Point, radius: f64, thickness: f64, colour: Colour) {
        let reach = (radius + thickness).ceil() as i32;
        for (dx, dy) in (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy))) {
            let alpha = thickness / 2.0 + 0.5 - (f64::from(dx).hypot(dy.into()) - radius).abs();
            self.blend(Point::new(centre.x + dx, centre.y + dy), colour, (alpha * 255.0) as u8);
        }
    }

    /// Writes one line, truncated if it is too long, and returns its width.
    pub fn write(&mut self, text: &str, area: Rect, colour: Colour) -> u32 {
        let ink = render_text(text, area.size());
        for (x, y, alpha) in ink.enumerate_pixels() {
            self.blend(Point::new(area.x + x as i32, area.y + y as i32), colour, alpha[0]);
        }
        ink.width()
    }

    fn blend(&mut self, at: Point, colour: Colour, alpha: u8) {
        if alpha == 0 || !Rect::from(self.size).contains(at) {
            return;
        }
        let pixel = &mut self.pixels[self.index(at)];
        let (under, over, alpha) = (pixel.to_be_bytes(), colour.0.to_be_bytes(), u32::from(alpha));
        let mix = |channel: usize| (u32::from(under[channel]) * (255 - alpha) + u32::from(over[channel]) * alpha) / 255;
        *pixel = mix(1) << 16 | mix(2) << 8 | mix(3);
    }

    fn index(&self, at: Point) -> usize {
        at.y as usize * self.size.width as usize + at.x as usize
    }
}

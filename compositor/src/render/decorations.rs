//! Draws title bars and borders.

use std::collections::HashMap;

use diorama_geometry::{Rect, Size};
use image::{GrayImage, Luma};
use smithay::backend::allocator::Fourcc;
use smithay::backend::renderer::element::Kind;
use smithay::backend::renderer::element::memory::MemoryRenderBuffer;
use smithay::backend::renderer::element::solid::{SolidColorBuffer, SolidColorRenderElement};
use smithay::backend::renderer::pixman::PixmanRenderer;
use smithay::utils::Transform;

use super::lettering::letter;
use super::{Element, opaque, picture_element};
use crate::protocols::surface::to_logical_rect;
use crate::windows::sheets::Sheet;
use crate::windows::trim::Trim;
use crate::{Scene, Window, WindowId};

#[derive(Clone, Copy, PartialEq)]
struct Colours {
    ground: [u8; 3],
    ink: [u8; 3],
}

const FOCUSED: Colours = Colours { ground: [0x2b, 0x62, 0xa8], ink: [0xff, 0xff, 0xff] };
const UNFOCUSED: Colours = Colours { ground: [0xa9, 0xb1, 0xbc], ink: [0x22, 0x28, 0x30] };
/// A title is cut short at this many heights of its bar, which bounds the memory that each window costs us.
const MAX_TITLE_SHAPE: u32 = 48;

/// The pieces of each window's trim, kept between frames so that an unchanged one is no damage.
#[derive(Default)]
pub struct Trims(HashMap<WindowId, Pieces>);

#[derive(Default)]
struct Pieces {
    strips: [SolidColorBuffer; 4],
    title: Stamp<(String, Size)>,
    cross: Stamp<u32>,
}

/// A picture, and what it was drawn from.
#[derive(Default)]
struct Stamp<Source>(Option<(Source, Colours, MemoryRenderBuffer)>);

impl Trims {
    pub fn forget_closed(&mut self, scene: &Scene) {
        self.0.retain(|id, _| scene.windows.iter().any(|window| window.id == *id));
    }

    /// Topmost first.
    pub(super) fn elements(&mut self, renderer: &mut PixmanRenderer, sheet: &Sheet, scene: &Scene) -> Vec<Element> {
        let window = scene.windows.iter().find(|window| Some(window.id) == sheet.layer.window);
        let Some(window) = window.filter(|_| !sheet.trim.is_none()) else { return Vec::new() };
        let pieces = self.0.entry(window.id).or_default();
        let colours = if window.focused { FOCUSED } else { UNFOCUSED };
        let mut elements = pieces.markings(renderer, window, sheet, colours);
        for (buffer, strip) in pieces.strips.iter_mut().zip(strips(sheet.trim, sheet.layer.rect)) {
            let Some(strip) = strip.intersection(scene.size.into()) else { continue };
            buffer.update(to_logical_rect(strip).size, opaque(colours.ground));
            let fill = SolidColorRenderElement::from_buffer(buffer, (strip.x, strip.y), 1.0, 1.0, Kind::Unspecified);
            elements.push(Element::Fill(fill));
        }
        elements
    }
}

impl Pieces {
    fn markings(
        &mut self,
        renderer: &mut PixmanRenderer,
        window: &Window,
        sheet: &Sheet,
        colours: Colours,
    ) -> Vec<Element> {
        let (bar, button) = (sheet.trim.bar_of(sheet.layer.rect), sheet.trim.close_button_of(sheet.layer.rect));
        let indent = bar.height / 4;
        let free = bar.width.saturating_sub(indent + button.map_or(0, |button| button.width));
        let room = Size::new(free.min(MAX_TITLE_SHAPE * bar.height), bar.height);
        let title = self.title.of((window.title.clone(), room), colours, |(text, room)| letter(text, *room));
        let start = Rect { x: bar.x.saturating_add_unsigned(indent), ..bar }.origin();
        let mut elements: Vec<Element> = Vec::new();
        elements.extend((free > 0).then(|| picture_element(renderer, title, start)).flatten());
        if let Some(button) = button {
            let cross = self.cross.of(button.width, colours, |side| cross(*side));
            elements.extend(picture_element(renderer, cross, button.origin()));
        }
        elements
    }
}

impl<Source: PartialEq> Stamp<Source> {
    fn of(&mut self, source: Source, colours: Colours, draw: impl FnOnce(&Source) -> GrayImage) -> &MemoryRenderBuffer {
        self.0.take_if(|(former, former_colours, _)| (&*former, *former_colours) != (&source, colours));
        let (.., buffer) = self.0.get_or_insert_with(|| {
            let buffer = coloured(&draw(&source), colours.ink);
            (source, colours, buffer)
        });
        buffer
    }
}

/// Above, below, left and right of the content. None lies beneath it, since it may be translucent.
fn strips(trim: Trim, content: Rect) -> [Rect; 4] {
    let outer = trim.around(content);
    [
        Rect { height: trim.top(), ..outer },
        Rect { y: content.bottom(), height: trim.border, ..outer },
        Rect { x: outer.x, width: trim.border, ..content },
        Rect { x: content.right(), width: trim.border, ..content },
    ]
}

/// Two diagonals in the middle of a square.
fn cross(side: u32) -> GrayImage {
    let (centre, arm, thickness) = ((side - 1) as f32 / 2.0, side as f32 / 5.0, side as f32 / 16.0);
    GrayImage::from_fn(side, side, |x, y| {
        let (dx, dy) = ((x as f32 - centre).abs(), (y as f32 - centre).abs());
        let coverage = if dx.max(dy) <= arm { thickness - (dx - dy).abs() } else { 0.0 };
        Luma([(coverage * 255.0) as u8])
    })
}

fn coloured(ink: &GrayImage, colour: [u8; 3]) -> MemoryRenderBuffer {
    let premultiplied = |&alpha: &u8| {
        let [red, green, blue] = colour.map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8);
        [red, green, blue, alpha]
    };
    let pixels: Vec<u8> = ink.iter().flat_map(premultiplied).collect();
    let size = (ink.width() as i32, ink.height() as i32);
    MemoryRenderBuffer::from_slice(&pixels, Fourcc::Abgr8888, size, 1, Transform::Normal, None)
}

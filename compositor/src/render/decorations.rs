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

use super::text::render_text;
use super::{Element, opaque, picture_element};
use crate::protocols::surface::to_logical_rect;
use crate::windows::decorations::Decorations;
use crate::windows::surface_stack::StackedSurface;
use crate::{Scene, Window, WindowId};

#[derive(Clone, Copy, PartialEq)]
struct Colours {
    background: [u8; 3],
    foreground: [u8; 3],
}

const FOCUSED: Colours = Colours { background: [0x2b, 0x62, 0xa8], foreground: [0xff, 0xff, 0xff] };
const UNFOCUSED: Colours = Colours { background: [0xa9, 0xb1, 0xbc], foreground: [0x22, 0x28, 0x30] };
/// A title is at most this many times as wide as its bar is high, which bounds the memory per window.
const MAX_TITLE_ASPECT: u32 = 48;

/// The buffers of each window's decorations, kept between frames so that unchanged ones cause no damage.
#[derive(Default)]
pub struct DecorationCache(HashMap<WindowId, Buffers>);

#[derive(Default)]
struct Buffers {
    strips: [SolidColorBuffer; 4],
    title: CachedImage<(String, Size)>,
    cross: CachedImage<u32>,
}

/// A picture, and what it was drawn from.
#[derive(Default)]
struct CachedImage<Source>(Option<(Source, Colours, MemoryRenderBuffer)>);

impl DecorationCache {
    pub fn forget_closed(&mut self, scene: &Scene) {
        self.0.retain(|id, _| scene.windows.iter().any(|window| window.id == *id));
    }

    /// Topmost first.
    pub(super) fn elements(
        &mut self,
        renderer: &mut PixmanRenderer,
        stacked: &StackedSurface,
        scene: &Scene,
    ) -> Vec<Element> {
        let window = scene.windows.iter().find(|window| Some(window.id) == stacked.layer.window);
        let Some(window) = window.filter(|_| !stacked.decorations.is_none()) else { return Vec::new() };
        let buffers = self.0.entry(window.id).or_default();
        let colours = if window.focused { FOCUSED } else { UNFOCUSED };
        let mut elements = buffers.title_and_button(renderer, window, stacked, colours);
        for (buffer, strip) in buffers.strips.iter_mut().zip(strips(stacked.decorations, stacked.layer.rect)) {
            let Some(strip) = strip.intersection(scene.size.into()) else { continue };
            buffer.update(to_logical_rect(strip).size, opaque(colours.background));
            let fill = SolidColorRenderElement::from_buffer(buffer, (strip.x, strip.y), 1.0, 1.0, Kind::Unspecified);
            elements.push(Element::Fill(fill));
        }
        elements
    }
}

impl Buffers {
    fn title_and_button(
        &mut self,
        renderer: &mut PixmanRenderer,
        window: &Window,
        stacked: &StackedSurface,
        colours: Colours,
    ) -> Vec<Element> {
        let (bar, button) =
            (stacked.decorations.bar_of(stacked.layer.rect), stacked.decorations.close_button_of(stacked.layer.rect));
        let indent = bar.height / 4;
        let free = bar.width.saturating_sub(indent + button.map_or(0, |button| button.width));
        let space = Size::new(free.min(MAX_TITLE_ASPECT * bar.height), bar.height);
        let title = self.title.of((window.title.clone(), space), colours, |(text, space)| render_text(text, *space));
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

impl<Source: PartialEq> CachedImage<Source> {
    fn of(&mut self, source: Source, colours: Colours, draw: impl FnOnce(&Source) -> GrayImage) -> &MemoryRenderBuffer {
        self.0.take_if(|(former, former_colours, _)| (&*former, *former_colours) != (&source, colours));
        let (.., buffer) = self.0.get_or_insert_with(|| {
            let buffer = coloured(&draw(&source), colours.foreground);
            (source, colours, buffer)
        });
        buffer
    }
}

/// Above, below, left and right of the content. None lies beneath it, since it may be translucent.
fn strips(decorations: Decorations, content: Rect) -> [Rect; 4] {
    let outer = decorations.around(content);
    [
        Rect { height: decorations.top(), ..outer },
        Rect { y: content.bottom(), height: decorations.border, ..outer },
        Rect { x: outer.x, width: decorations.border, ..content },
        Rect { x: content.right(), width: decorations.border, ..content },
    ]
}

fn cross(side: u32) -> GrayImage {
    let (centre, arm, thickness) = ((side - 1) as f32 / 2.0, side as f32 / 5.0, side as f32 / 16.0);
    GrayImage::from_fn(side, side, |x, y| {
        let (dx, dy) = ((x as f32 - centre).abs(), (y as f32 - centre).abs());
        let coverage = if dx.max(dy) <= arm { thickness - (dx - dy).abs() } else { 0.0 };
        Luma([(coverage * 255.0) as u8])
    })
}

fn coloured(mask: &GrayImage, colour: [u8; 3]) -> MemoryRenderBuffer {
    let premultiplied = |&alpha: &u8| {
        let [red, green, blue] = colour.map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8);
        [red, green, blue, alpha]
    };
    let pixels: Vec<u8> = mask.iter().flat_map(premultiplied).collect();
    let size = (mask.width() as i32, mask.height() as i32);
    MemoryRenderBuffer::from_slice(&pixels, Fourcc::Abgr8888, size, 1, Transform::Normal, None)
}

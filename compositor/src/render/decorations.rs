//! Draws title bars and borders.

use std::collections::HashMap;

use diorama_geometry::{Point, Rect, Size};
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
use crate::xwayland::messages::Picture;
use crate::{Layer, Scene, WindowId};

#[derive(Clone, Copy, PartialEq)]
struct Colours {
    background: [u8; 3],
    foreground: [u8; 3],
}

const FOCUSED: Colours = Colours { background: [0x2b, 0x62, 0xa8], foreground: [0xff, 0xff, 0xff] };
const UNFOCUSED: Colours = Colours { background: [0xa9, 0xb1, 0xbc], foreground: [0x22, 0x28, 0x30] };

impl Colours {
    fn of(is_focused: bool) -> Self {
        if is_focused { FOCUSED } else { UNFOCUSED }
    }
}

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
        layer: Layer,
        decorations: Decorations,
        scene: &Scene,
    ) -> Vec<Element> {
        let window = scene.windows.iter().find(|window| Some(window.id) == layer.window);
        let Some(window) = window.filter(|_| !decorations.is_none()) else { return Vec::new() };
        let buffers = self.0.entry(window.id).or_default();
        let colours = Colours::of(window.focused);
        let mut elements = buffers.title_and_button(renderer, &window.title, Bar::of(decorations, layer.rect), colours);
        for (buffer, strip) in buffers.strips.iter_mut().zip(strips(decorations, layer.rect)) {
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
        title: &str,
        bar: Bar,
        colours: Colours,
    ) -> Vec<Element> {
        let mut elements: Vec<Element> = Vec::new();
        if let Some(place) = bar.title {
            let title =
                self.title.of((title.to_owned(), place.size()), colours, |(text, space)| render_text(text, *space));
            elements.extend(picture_element(renderer, title, place.origin(), None));
        }
        if let Some(button) = bar.button {
            let cross = self.cross.of(button.width, colours, |side| cross(*side));
            elements.extend(picture_element(renderer, cross, button.origin(), None));
        }
        elements
    }
}

/// Where the parts of a title bar are.
#[derive(Clone, Copy)]
struct Bar {
    title: Option<Rect>,
    button: Option<Rect>,
}

impl Bar {
    fn of(decorations: Decorations, content: Rect) -> Self {
        let (bar, button) = (decorations.bar_of(content), decorations.close_button_of(content));
        let indent = bar.height / 4;
        let free = bar.width.saturating_sub(indent + button.map_or(0, |button| button.width));
        let (x, width) = (bar.x.saturating_add_unsigned(indent), free.min(MAX_TITLE_ASPECT * bar.height));
        let is_visible = |rect: &Rect| !rect.is_empty();
        Self { title: Some(Rect { x, width, ..bar }).filter(is_visible), button: button.filter(is_visible) }
    }
}

pub fn frame_colour(is_focused: bool) -> [u8; 3] {
    Colours::of(is_focused).background
}

/// The title and the close button, each with its corner, for X11 to show in a root's picture.
pub fn bar_pictures(title: &str, decorations: Decorations, content: Rect, is_focused: bool) -> Vec<(Point, Picture)> {
    let (bar, Colours { background, foreground }) = (Bar::of(decorations, content), Colours::of(is_focused));
    // These round as `coloured` and then pixman do, so that both kinds of display have the same pixels.
    let blend = |alpha: u8, channel: usize| {
        let beneath = (u16::from(background[channel]) * u16::from(255 - alpha) + 127) / 255;
        premultiplied(foreground[channel], alpha) + beneath as u8
    };
    let picture = |mask: GrayImage| Picture {
        size: mask.dimensions().into(),
        pixels: mask.iter().flat_map(|&alpha| [blend(alpha, 2), blend(alpha, 1), blend(alpha, 0), 0]).collect(),
    };
    let title = bar.title.map(|place| (place.origin(), picture(render_text(title, place.size()))));
    title.into_iter().chain(bar.button.map(|button| (button.origin(), picture(cross(button.width))))).collect()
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
pub fn strips(decorations: Decorations, content: Rect) -> [Rect; 4] {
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

fn premultiplied(channel: u8, alpha: u8) -> u8 {
    (u16::from(channel) * u16::from(alpha) / 255) as u8
}

fn coloured(mask: &GrayImage, colour: [u8; 3]) -> MemoryRenderBuffer {
    let pixel = |&alpha: &u8| {
        let [red, green, blue] = colour.map(|channel| premultiplied(channel, alpha));
        [red, green, blue, alpha]
    };
    let pixels: Vec<u8> = mask.iter().flat_map(pixel).collect();
    let size = (mask.width() as i32, mask.height() as i32);
    MemoryRenderBuffer::from_slice(&pixels, Fourcc::Abgr8888, size, 1, Transform::Normal, None)
}

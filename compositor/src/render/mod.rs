//! The screen: its output, its frame clock and its pixels. Nothing is drawn until somebody asks for a capture.

mod canvas;
mod cursor;
mod decorations;
mod frames;
mod surface;
pub mod text;

use std::collections::hash_map::{Entry, HashMap};

use diorama_geometry::{Point, Size};
use smithay::backend::renderer::element::Kind;
use smithay::backend::renderer::element::memory::{MemoryRenderBuffer, MemoryRenderBufferRenderElement};
use smithay::backend::renderer::element::solid::SolidColorRenderElement;
use smithay::backend::renderer::pixman::PixmanRenderer;
use smithay::backend::renderer::{Renderer, TextureFilter};
use smithay::output::{Mode, Output, PhysicalProperties, Scale, Subpixel};
use smithay::utils::Transform;
use wayland_server::DisplayHandle;

use self::canvas::Canvas;
pub use self::canvas::RGB_FORMAT;
use self::cursor::CursorImage;
use self::decorations::DecorationCache;
use self::frames::FrameClock;
use self::surface::{UntrustedSurface, surface_elements};
use crate::display::{Failure, State};
use crate::protocols::surface::to_logical_rect;
use crate::windows::surface_stack::StackedSurface;
use crate::xwayland::messages::Command;
use crate::{Config, Cursor, Error, Frame, LayerKind, Result, Scene, WindowId};

const MAX_SIDE: u32 = 16_384;

smithay::backend::renderer::element::render_elements! {
    Element<=PixmanRenderer>;
    Surface=UntrustedSurface,
    Picture=MemoryRenderBufferRenderElement<PixmanRenderer>,
    Fill=SolidColorRenderElement,
}

pub struct Screen {
    pub output: Output,
    pub cursor: CursorImage,
    clock: FrameClock,
    renderer: PixmanRenderer,
    decorations: DecorationCache,
    /// One with the cursor and one without, each made at its first capture.
    canvases: HashMap<Cursor, Canvas>,
}

impl Screen {
    pub fn new(display: &DisplayHandle, config: &Config) -> Result<Self, Failure> {
        // Without a physical size apps assume 96 dpi, and without a subpixel order their text has no colour fringes.
        let properties = PhysicalProperties {
            size: (0, 0).into(),
            subpixel: Subpixel::None,
            make: "Diorama".to_owned(),
            model: config.name.clone(),
        };
        let output = Output::new("DIORAMA-1".to_owned(), properties);
        // Smithay 0.7 sends a new client this integer unchanged, whatever its units. Xwayland ignores it.
        let scale = Scale::Custom { advertised_integer: config.scale.rounded_up(), fractional: 1.0 };
        output.change_current_state(None, Some(Transform::Normal), Some(scale), None);
        output.create_global::<State>(display);
        let (cursor, clock) = (CursorImage::new(), FrameClock::new());
        let (renderer, decorations) = (PixmanRenderer::new()?, DecorationCache::default());
        let mut screen = Self { output, cursor, clock, renderer, decorations, canvases: HashMap::new() };
        screen.set_size(config.size);
        // Smoothing would change the colours of a stretched game, and darken its edges. But pixman shrinks with this
        // filter too, and text that is shrunk to a fractional scale needs smoothing.
        let filter = if config.scale.is_whole() { TextureFilter::Nearest } else { TextureFilter::Linear };
        screen.renderer.upscale_filter(filter)?;
        Ok(screen)
    }

    fn set_size(&mut self, size: Size) {
        let mode = Mode { size: to_logical_rect(size.into()).size.to_physical(1), refresh: frames::MILLIHERTZ };
        self.output.modes().into_iter().for_each(|former| self.output.delete_mode(former));
        self.output.set_preferred(mode);
        self.output.change_current_state(Some(mode), None, None, None);
        self.canvases.clear();
    }
}

impl State {
    pub fn resize(&mut self, size: Size) -> Result<()> {
        check_size(size)?;
        self.screen.set_size(size);
        self.windows.stack.set_screen(size);
        self.command_x11(Command::ScreenResized(size));
        self.reporter.damage();
        Ok(())
    }

    pub fn capture(&mut self, cursor: Cursor) -> Result<Frame> {
        let (scene, surfaces) = (self.scene(), self.surface_stack());
        let Screen { renderer, canvases, cursor: cursor_image, decorations, .. } = &mut self.screen;
        let mut elements = match cursor {
            Cursor::Shown => cursor_image.elements(renderer, scene.pointer),
            Cursor::Hidden => Vec::new(),
        };
        elements.extend(stack_elements(renderer, decorations, &surfaces, &scene));

        let canvas = match canvases.entry(cursor) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Canvas::new(scene.size).map_err(render_error)?),
        };
        let image = canvas.paint(renderer, &elements).map_err(render_error)?;
        self.reporter.captured();
        Ok(Frame { image, scene })
    }

    pub fn capture_window(&mut self, id: WindowId) -> Result<Frame> {
        self.window(id)?;
        let mut surfaces = self.surface_stack();
        surfaces.retain(|stacked| stacked.layer.window == Some(id) && stacked.layer.kind == LayerKind::Popup);
        surfaces.extend(self.windows.stack.get(id).and_then(|entry| self.stacked_window(entry)));
        let scene = Scene { layers: surfaces.iter().flat_map(StackedSurface::layers).collect(), ..self.scene() };
        let Screen { renderer, decorations, .. } = &mut self.screen;
        let elements = stack_elements(renderer, decorations, &surfaces, &scene);
        let image = Canvas::new(scene.size).and_then(|mut canvas| canvas.paint(renderer, &elements));
        Ok(Frame { image: image.map_err(render_error)?, scene })
    }
}

pub fn check_size(size: Size) -> Result<()> {
    if [size.width, size.height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Ok(());
    }
    Err(Error::Limit(format!("A display cannot be {size}; each side is from 1 to {MAX_SIDE} pixels.")))
}

fn render_error(failure: Failure) -> Error {
    Error::Limit(format!("The screen could not be drawn: {failure}."))
}

fn stack_elements(
    renderer: &mut PixmanRenderer,
    decorations: &mut DecorationCache,
    surfaces: &[StackedSurface],
    scene: &Scene,
) -> Vec<Element> {
    decorations.forget_closed(scene);
    let mut elements = Vec::new();
    for stacked in surfaces {
        elements.extend(decorations.elements(renderer, stacked, scene));
        elements.extend(surface_elements(renderer, &stacked.surface, stacked.origin, stacked.stretch));
    }
    elements
}

fn picture_element(renderer: &mut PixmanRenderer, picture: &MemoryRenderBuffer, corner: Point) -> Option<Element> {
    let (place, kind) = ((f64::from(corner.x), f64::from(corner.y)), Kind::Unspecified);
    let element = MemoryRenderBufferRenderElement::from_buffer(renderer, place, picture, None, None, None, kind);
    element.ok().map(Element::Picture)
}

fn opaque(colour: [u8; 3]) -> [f32; 4] {
    let [red, green, blue] = colour.map(|channel| f32::from(channel) / 255.0);
    [red, green, blue, 1.0]
}

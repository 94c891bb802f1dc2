//! The screen: its outputs, its frame clock and its pixels. Nothing is drawn until somebody asks for a capture.

mod canvas;
mod cursor;
pub mod decorations;
pub mod fonts;
mod frames;
mod outputs;
mod picture;
mod surface;
pub mod text;

use std::collections::HashMap;
use std::time::Instant;

use diorama_geometry::{Point, Rect, Size};
use smithay::backend::allocator::Fourcc;
use smithay::backend::renderer::element::memory::{MemoryRenderBuffer, MemoryRenderBufferRenderElement};
use smithay::backend::renderer::element::solid::SolidColorRenderElement;
use smithay::backend::renderer::element::utils::CropRenderElement;
use smithay::backend::renderer::element::{Id, Kind};
use smithay::backend::renderer::pixman::PixmanRenderer;
use smithay::backend::renderer::{Renderer, TextureFilter};
use smithay::reexports::calloop::timer::{TimeoutAction, Timer};
use smithay::utils::Transform;
use wayland_server::DisplayHandle;

pub use self::canvas::{BACKGROUND, RGB_FORMAT};
use self::canvas::{Canvas, IDLE_AFTER};
use self::cursor::CursorImage;
use self::decorations::DecorationCache;
use self::frames::FrameClock;
use self::outputs::Outputs;
pub use self::picture::RowVersions;
use self::surface::{UntrustedSurface, stacked_elements, surface_elements};
use crate::display::{Failure, State};
use crate::protocols::surface::{content_area, to_logical_rect};
use crate::windows::stretch::Stretch;
use crate::windows::surface_stack::{StackedSurface, layers_of};
use crate::xwayland::messages::{Command, Picture};
use crate::{Config, Cursor, Error, Frame, Layer, LayerKind, Result, Scene, WindowId};

const MAX_SIDE: u32 = 16_384;

smithay::backend::renderer::element::render_elements! {
    Element<=PixmanRenderer>;
    Surface=UntrustedSurface,
    Part=CropRenderElement<UntrustedSurface>,
    Picture=MemoryRenderBufferRenderElement<PixmanRenderer>,
    Fill=SolidColorRenderElement,
}

pub struct Screen {
    pub outputs: Outputs,
    pub cursor: CursorImage,
    clock: FrameClock,
    renderer: PixmanRenderer,
    decorations: DecorationCache,
    /// One with the cursor and one without, each made at its first capture.
    canvases: HashMap<Cursor, Canvas>,
    is_shrink_scheduled: bool,
}

impl Screen {
    pub fn new(display: &DisplayHandle, config: &Config) -> Result<Self, Failure> {
        let mut renderer = PixmanRenderer::new()?;
        // Smoothing would change the colours of a stretched game, and darken its edges. But pixman shrinks with this
        // filter too, and text that is shrunk to a fractional scale needs smoothing.
        renderer.upscale_filter(if config.scale.is_whole() {
            TextureFilter::Nearest
        } else {
            TextureFilter::Linear
        })?;
        Ok(Self {
            outputs: Outputs::new(display, config),
            cursor: CursorImage::new(),
            clock: FrameClock::new(),
            renderer,
            decorations: DecorationCache::default(),
            canvases: HashMap::new(),
            is_shrink_scheduled: false,
        })
    }

    /// Returns when to try again, if a canvas is still in use.
    pub fn shrink_idle_canvases(&mut self, now: Instant) -> Option<Instant> {
        self.canvases.values_mut().filter_map(|canvas| canvas.shrink_if_idle(now)).min()
    }

    /// Topmost first.
    fn elements(&mut self, surfaces: &[StackedSurface], scene: &Scene) -> Vec<Element> {
        self.decorations.forget_closed(scene);
        let mut elements = Vec::new();
        for stacked in surfaces {
            if stacked.is_painted {
                elements.extend(self.decorations.elements(
                    &mut self.renderer,
                    stacked.layer,
                    stacked.decorations,
                    scene,
                ));
                elements.extend(stacked_elements(&mut self.renderer, stacked));
            } else {
                // Nobody can tell yet whether its app is a blocked one.
                elements.push(background_element(stacked.decorations.around(stacked.layer.rect)));
            }
        }
        elements
    }
}

impl State {
    pub fn resize(&mut self, size: Size) -> Result<()> {
        check_size(size)?;
        if self.windows.stack.monitors().rects().len() > 1 {
            return Err(Error::Fixed("A display with several monitors keeps its size. Open another one."));
        }
        self.windows.stack.set_monitors(size.into());
        self.screen.outputs.place(self.windows.stack.monitors().rects());
        self.screen.canvases.clear();
        self.command_x11(Command::ScreenResized(size));
        self.reporter.damage();
        Ok(())
    }

    pub fn capture(&mut self, cursor: Cursor) -> Result<Frame> {
        let (scene, mut surfaces, root) = (self.scene(), self.surface_stack(), self.x11_root());
        // The root's picture has the lowest windows already, with their title bars.
        surfaces.truncate(surfaces.iter().rposition(|it| !it.is_as_in_root()).map_or(0, |lowest| lowest + 1));
        let screen = &mut self.screen;
        let mut elements = match cursor {
            Cursor::Shown => screen.cursor.elements(&mut screen.renderer, scene.pointer),
            Cursor::Hidden => Vec::new(),
        };
        elements.extend(screen.elements(&surfaces, &scene));
        if let Some(root) = root {
            let stretch = Stretch::new(content_area(&root).size(), scene.size);
            let whole = surface_elements(&mut screen.renderer, &root, Point::default(), stretch);
            elements.extend(whole.into_iter().map(Element::Surface));
        }

        let canvas = screen.canvases.entry(cursor).or_insert_with(|| Canvas::new(scene.size));
        let (image, versions) = canvas.paint(&mut screen.renderer, &elements).map_err(render_error)?;
        self.status.set_row_versions(versions);
        self.reporter.captured();
        self.schedule_shrink();
        Ok(Frame { image, scene })
    }

    fn schedule_shrink(&mut self) {
        if self.screen.is_shrink_scheduled {
            return;
        }
        let armed = self.event_loop.insert_source(Timer::from_duration(IDLE_AFTER), |now, (), state| {
            let next = state.screen.shrink_idle_canvases(now);
            state.screen.is_shrink_scheduled = next.is_some();
            next.map_or(TimeoutAction::Drop, TimeoutAction::ToInstant)
        });
        self.screen.is_shrink_scheduled = armed.is_ok();
    }

    /// `picture` is the content of an X11 window that has no surface of its own.
    pub fn capture_window(&mut self, id: WindowId, picture: Option<Picture>) -> Result<Frame> {
        let content = Layer::new(self.window(id)?.rect, Some(id), LayerKind::Content);
        let entry = self.windows.stack.get(id).ok_or(Error::NoWindow(id))?;
        let decorations = self.windows.stack.decorations(entry);
        let mut surfaces = self.surface_stack();
        surfaces.retain(|stacked| stacked.layer.window == Some(id) && stacked.layer.kind == LayerKind::Popup);
        let mut layers: Vec<Layer> = surfaces.iter().flat_map(StackedSurface::layers).collect();
        layers.extend(layers_of(content, decorations));
        surfaces.extend(self.stacked_window(entry).filter(|stacked| picture.is_none() && !stacked.is_in_root));

        let (scene, screen) = (Scene { layers, ..self.scene() }, &mut self.screen);
        let mut elements = screen.elements(&surfaces, &scene);
        if let Some(Picture { size, pixels }) = picture {
            let size = to_logical_rect(size.into()).size.to_buffer(1, Transform::Normal);
            let buffer = MemoryRenderBuffer::from_slice(&pixels, Fourcc::Xrgb8888, size, 1, Transform::Normal, None);
            elements.extend(screen.decorations.elements(&mut screen.renderer, content, decorations, &scene));
            elements.extend(picture_element(
                &mut screen.renderer,
                &buffer,
                content.rect.origin(),
                Some(content.rect.size()),
            ));
        }
        let (image, _) = Canvas::new(scene.size).paint(&mut screen.renderer, &elements).map_err(render_error)?;
        Ok(Frame { image, scene })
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

/// At its own size, unless it is given another.
fn picture_element(
    renderer: &mut PixmanRenderer,
    picture: &MemoryRenderBuffer,
    corner: Point,
    size: Option<Size>,
) -> Option<Element> {
    let (place, kind) = ((f64::from(corner.x), f64::from(corner.y)), Kind::Unspecified);
    let whole = MemoryRenderBufferRenderElement::from_buffer(renderer, place, picture, None, None, None, kind).ok()?;
    let Some(size) = size.map(|size| to_logical_rect(size.into()).size) else { return Some(Element::Picture(whole)) };
    let source = smithay::backend::renderer::element::Element::src(&whole);
    let source = Some(source.to_logical(1.0, Transform::Normal, &source.size));
    let sized = MemoryRenderBufferRenderElement::from_buffer(renderer, place, picture, None, source, Some(size), kind);
    sized.ok().map(Element::Picture)
}

fn background_element(rect: Rect) -> Element {
    let place = to_logical_rect(rect).to_physical(1);
    Element::Fill(SolidColorRenderElement::new(Id::new(), place, 0, opaque(BACKGROUND), Kind::Unspecified))
}

fn opaque(colour: [u8; 3]) -> [f32; 4] {
    let [red, green, blue] = colour.map(|channel| f32::from(channel) / 255.0);
    [red, green, blue, 1.0]
}

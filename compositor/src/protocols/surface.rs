//! Surfaces, subsurfaces and their shared-memory buffers.

use diorama_geometry::{Point, Rect};
use smithay::backend::renderer::buffer_dimensions;
use smithay::backend::renderer::utils::{on_commit_buffer_handler, with_renderer_surface_state};
use smithay::desktop::utils::bbox_from_surface_tree;
use smithay::utils::{Logical, Rectangle};
use smithay::wayland::buffer::BufferHandler;
use smithay::wayland::compositor::{
    BufferAssignment, CompositorClientState, CompositorHandler, CompositorState, Damage, SubsurfaceCachedState,
    SurfaceAttributes, SurfaceData, get_role, with_states,
};
use smithay::wayland::seat::CURSOR_IMAGE_ROLE;
use smithay::wayland::shell::xdg::SurfaceCachedState;
use smithay::wayland::shm::{ShmHandler, ShmState};
use smithay::wayland::viewporter::ViewportCachedState;
use wayland_server::protocol::wl_buffer::WlBuffer;
use wayland_server::protocol::wl_surface::WlSurface;
use wayland_server::{Client, Resource};

use super::scale::{announce_whole_scale, scale_of};
use crate::clients::ClientState;
use crate::display::State;

/// The maximum side of a surface, and its maximum offset from its parent. X11 has the same bound.
const MAX_EXTENT: u32 = 32_767;
/// Smithay compares each rect of damage or of opacity with all the others.
const MAX_RECTS: usize = 256;

impl CompositorHandler for State {
    fn compositor_state(&mut self) -> &mut CompositorState {
        &mut self.protocols.compositor
    }

    fn client_compositor_state<'a>(&self, client: &'a Client) -> &'a CompositorClientState {
        &client.get_data::<ClientState>().expect("every client is inserted with a ClientState").compositor
    }

    fn new_surface(&mut self, surface: &WlSurface) {
        announce_whole_scale(surface);
    }

    fn commit(&mut self, surface: &WlSurface) {
        if let Some(client) = surface.client().filter(|_| with_states(surface, extent) > MAX_EXTENT) {
            return self.evict(client.id(), format_args!("one of its surfaces reached beyond {MAX_EXTENT} pixels"));
        }
        with_states(surface, simplify);
        self.clients.record_commit(surface);
        release_repeated_cursor(surface);
        on_commit_buffer_handler::<Self>(surface);
        self.withhold_outdated_root(surface);
        self.announce_monitor(surface);
        self.schedule_frame(surface);
        self.answer_first_commit(surface);
        self.reporter.damage();
    }

    fn destroyed(&mut self, surface: &WlSurface) {
        self.screen.outputs.forget(surface);
        self.reporter.damage();
    }
}

impl BufferHandler for State {
    fn buffer_destroyed(&mut self, _buffer: &WlBuffer) {}
}

impl ShmHandler for State {
    fn shm_state(&self) -> &ShmState {
        &self.protocols.shm
    }
}

smithay::delegate_compositor!(State);
smithay::delegate_shm!(State);
smithay::delegate_viewporter!(State);

/// The largest of a committed surface's dimensions and offsets.
fn extent(states: &SurfaceData) -> u32 {
    let buffer = match &states.cached_state.get::<SurfaceAttributes>().current().buffer {
        Some(BufferAssignment::NewBuffer(buffer)) => buffer_dimensions(buffer).unwrap_or_default(),
        _ => Default::default(),
    };
    let stretched = states.cached_state.get::<ViewportCachedState>().current().dst.unwrap_or_default();
    let place = states.cached_state.get::<SubsurfaceCachedState>().current().location;
    [buffer.w, buffer.h, stretched.w, stretched.h, place.x, place.y]
        .map(i32::unsigned_abs)
        .into_iter()
        .fold(0, u32::max)
}

/// Collapses long rect lists. More damage and less opacity only cost more drawing, and never change the picture.
fn simplify(states: &SurfaceData) {
    let mut attributes = states.cached_state.get::<SurfaceAttributes>();
    let committed = attributes.current();
    if committed.damage.len() > MAX_RECTS {
        committed.damage = vec![Damage::Buffer(Rectangle::from_size((i32::MAX, i32::MAX).into()))];
    }
    committed.opaque_region.take_if(|region| region.rects.len() > MAX_RECTS);
}

/// Xwayland keeps a cursor's buffer, and so one of our files, until it has had a release for each commit of it. Smithay
/// sends a single one for a buffer that is committed twice in a row.
fn release_repeated_cursor(surface: &WlSurface) {
    if get_role(surface) != Some(CURSOR_IMAGE_ROLE) {
        return;
    }
    let shown = with_renderer_surface_state(surface, |state| state.buffer().cloned()).flatten();
    with_states(surface, |states| match &states.cached_state.get::<SurfaceAttributes>().current().buffer {
        Some(BufferAssignment::NewBuffer(buffer)) if shown.as_ref().is_some_and(|shown| *shown == *buffer) => {
            buffer.release()
        }
        _ => {}
    });
}

pub fn has_buffer(surface: &WlSurface) -> bool {
    with_renderer_surface_state(surface, |state| state.buffer().is_some()).unwrap_or(false)
}

/// The part of a surface and its subsurfaces that is not shadow, counted from the surface's corner.
pub fn content_area(surface: &WlSurface) -> Rect {
    let whole = from_logical_rect(bbox_from_surface_tree(surface, (0, 0)));
    let declared = with_states(surface, |states| states.cached_state.get::<SurfaceCachedState>().current().geometry);
    declared.and_then(|declared| scale_of(surface).to_pixels(declared).intersection(whole)).unwrap_or(whole)
}

pub fn from_logical_rect(rect: Rectangle<i32, Logical>) -> Rect {
    let length = |length: i32| length.try_into().unwrap_or(0);
    Rect::new(rect.loc.x, rect.loc.y, length(rect.size.w), length(rect.size.h))
}

pub fn to_logical_rect(rect: Rect) -> Rectangle<i32, Logical> {
    let length = |length: u32| length.try_into().unwrap_or(i32::MAX);
    Rectangle::new((rect.x, rect.y).into(), (length(rect.width), length(rect.height)).into())
}

pub fn to_logical_point(point: Point) -> smithay::utils::Point<i32, Logical> {
    (point.x, point.y).into()
}

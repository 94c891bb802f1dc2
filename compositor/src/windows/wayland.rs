//! xdg toplevels as windows.

use smithay::reexports::wayland_protocols::xdg::decoration::zv1::server::zxdg_toplevel_decoration_v1::Mode;
use smithay::reexports::wayland_protocols::xdg::shell::server::xdg_toplevel;
use smithay::utils::Rectangle;
use smithay::wayland::compositor::with_states;
use smithay::wayland::shell::xdg::{
    SurfaceCachedState, ToplevelSurface, XdgToplevelSurfaceData, XdgToplevelSurfaceRoleAttributes,
};
use wayland_server::Resource;

use super::placement::{SideLimits, SizeLimits};
use super::stack::{Axes, Hints, Visibility};
use super::{Backend, ConfiguredState, Windows};
use crate::WindowId;
use crate::clients::ClientState;
use crate::display::State;
use crate::protocols::scale::scale_of;
use crate::protocols::surface::{content_area, has_buffer};

impl State {
    pub fn add_wayland_window(&mut self, toplevel: ToplevelSurface) {
        let pid = toplevel.wl_surface().client().and_then(|client| client.get_data::<ClientState>()?.pid);
        self.windows.add(Backend::Wayland(toplevel), pid);
    }

    pub(super) fn observe_wayland_window(&mut self, id: WindowId, toplevel: ToplevelSurface) {
        let windows = &mut self.windows;
        if !toplevel.alive() {
            return windows.remove(id);
        }
        let parent = toplevel.parent().and_then(|parent| windows.with_wayland_surface(&parent));
        let framed = toplevel.with_pending_state(|pending| pending.decoration_mode == Some(Mode::ServerSide));
        windows.stack.set_hints(id, Hints { parent, limits: limits(&toplevel), framed, ..Hints::default() });

        let Some(entry) = windows.stack.get(id) else { return };
        let (visibility, floats) = (entry.visibility, entry.is_floating());
        let size = content_area(toplevel.wl_surface()).size();
        match (visibility, has_buffer(toplevel.wl_surface())) {
            (Visibility::Unpainted, false) => {}
            (Visibility::Unpainted, true) => {
                if floats {
                    windows.stack.place(id, size, None);
                }
                windows.stack.reveal(id);
            }
            // A toplevel that drops its buffer starts afresh, so it counts as a new window if it comes back.
            (_, false) => {
                windows.remove(id);
                self.add_wayland_window(toplevel);
            }
            (_, true) => {
                let sent = windows.toplevels.get(&id).and_then(|toplevel| toplevel.sent);
                if floats && sent == windows.configured_state(id) && has_answered(&toplevel) {
                    windows.stack.resized(id, size);
                }
            }
        }
    }
}

impl Windows {
    pub fn configure_first(&self, id: WindowId) {
        let (Some(Backend::Wayland(toplevel)), Some(config)) = (self.backend(id), self.configured_state(id)) else {
            return;
        };
        let is_closing = self.stack.get(id).is_some_and(|entry| entry.visibility != Visibility::Unpainted);
        if !toplevel.is_initial_configure_sent() && !is_closing {
            let bounds = self.stack.scale().to_units(self.stack.monitors().primary()).size;
            toplevel.with_pending_state(|pending| pending.bounds = Some(bounds));
            prepare_configure(toplevel, config);
            toplevel.send_configure();
        }
    }
}

pub fn configure(toplevel: &ToplevelSurface, config: ConfiguredState, sent: Option<ConfiguredState>) {
    let only_moved = sent.is_some_and(|sent| {
        sent.rect.size() == config.rect.size() && ConfiguredState { rect: config.rect, ..sent } == config
    });
    if only_moved || !toplevel.is_initial_configure_sent() {
        return;
    }
    prepare_configure(toplevel, config);
    if sent.is_none() || toplevel.has_pending_changes() {
        toplevel.send_configure();
    }
}

fn prepare_configure(toplevel: &ToplevelSurface, config: ConfiguredState) {
    // A floating window is sent a size only to change it. Repeating its current one could undo a resize in flight.
    let surface = toplevel.wl_surface();
    let in_units = |rect| scale_of(surface).to_units(rect).size;
    let must_change = has_buffer(surface) && in_units(content_area(surface)) != in_units(config.rect);
    let is_maximized = config.maximized == Axes::BOTH;
    let size = (must_change || is_maximized || config.fullscreen).then(|| in_units(config.rect));
    toplevel.with_pending_state(|pending| {
        pending.size = size;
        for (state, holds) in [
            (xdg_toplevel::State::Maximized, is_maximized),
            (xdg_toplevel::State::Fullscreen, config.fullscreen),
            (xdg_toplevel::State::Activated, config.active),
        ] {
            if holds {
                pending.states.set(state);
            } else {
                pending.states.unset(state);
            }
        }
    });
}

/// The title and the app id.
pub fn names(toplevel: &ToplevelSurface) -> (String, String) {
    let names = read_role(toplevel, |role| (role.title.clone(), role.app_id.clone()));
    let (title, app_id) = names.unwrap_or_default();
    (title.unwrap_or_default(), app_id.unwrap_or_default())
}

pub fn is_modal(toplevel: &ToplevelSurface) -> bool {
    read_role(toplevel, |role| role.modal).unwrap_or(false)
}

/// Whether the app has acknowledged every configure, and has committed since.
fn has_answered(toplevel: &ToplevelSurface) -> bool {
    read_role(toplevel, |role| role.pending_configures().is_empty() && role.current_serial == role.configure_serial)
        .unwrap_or(false)
}

fn limits(toplevel: &ToplevelSurface) -> SizeLimits {
    let declared =
        with_states(toplevel.wl_surface(), |states| *states.cached_state.get::<SurfaceCachedState>().current());
    let scale = scale_of(toplevel.wl_surface());
    let [min, max] = [declared.min_size, declared.max_size].map(|size| scale.to_pixels(Rectangle::from_size(size)));
    SizeLimits {
        width: SideLimits { min: min.width, max: max.width, ..SideLimits::default() },
        height: SideLimits { min: min.height, max: max.height, ..SideLimits::default() },
    }
}

fn read_role<T>(toplevel: &ToplevelSurface, read: impl FnOnce(&XdgToplevelSurfaceRoleAttributes) -> T) -> Option<T> {
    with_states(toplevel.wl_surface(), |states| {
        let role = states.data_map.get::<XdgToplevelSurfaceData>()?.lock().ok()?;
        Some(read(&role))
    })
}

//! Toplevels and popups.

use smithay::reexports::wayland_protocols::xdg::shell::server::xdg_popup::XdgPopup;
use smithay::reexports::wayland_protocols::xdg::shell::server::xdg_positioner::XdgPositioner;
use smithay::reexports::wayland_protocols::xdg::shell::server::xdg_surface::XdgSurface;
use smithay::reexports::wayland_protocols::xdg::shell::server::xdg_toplevel::{
    ResizeEdge, WmCapabilities, XdgToplevel,
};
use smithay::reexports::wayland_protocols::xdg::shell::server::xdg_wm_base::XdgWmBase;
use smithay::utils::Serial;
use smithay::wayland::shell::xdg::dialog::XdgDialogHandler;
use smithay::wayland::shell::xdg::{
    PopupSurface, PositionerState, ShellClient, ToplevelSurface, XdgPositionerUserData, XdgShellHandler, XdgShellState,
    XdgShellSurfaceUserData, XdgSurfaceUserData, XdgWmBaseUserData,
};
use wayland_server::protocol::wl_output::WlOutput;
use wayland_server::protocol::wl_seat::WlSeat;
use wayland_server::protocol::wl_surface::WlSurface;
use wayland_server::{Client, DataInit, DisplayHandle, GlobalDispatch, New, delegate_dispatch};

use super::ping;
use crate::WindowState;
use crate::display::State;
use crate::input::drag::{Grip, Side};

pub const CAPABILITIES: [WmCapabilities; 3] =
    [WmCapabilities::Fullscreen, WmCapabilities::Maximize, WmCapabilities::Minimize];

impl XdgShellHandler for State {
    fn xdg_shell_state(&mut self) -> &mut XdgShellState {
        &mut self.protocols.xdg_shell
    }

    fn new_client(&mut self, client: ShellClient) {
        self.protocols.newest_shell = Some(client);
    }

    fn client_pong(&mut self, client: ShellClient) {
        ping::count_pong(&client);
        self.record_key_read_by_pong();
    }

    fn new_toplevel(&mut self, toplevel: ToplevelSurface) {
        self.claim_x11_root(toplevel).into_iter().for_each(|toplevel| self.add_wayland_window(toplevel));
    }

    fn toplevel_destroyed(&mut self, toplevel: ToplevelSurface) {
        if let Some(id) = self.windows.with_wayland_surface(toplevel.wl_surface()) {
            self.windows.remove(id);
        }
    }

    fn new_popup(&mut self, _popup: PopupSurface, _positioner: PositionerState) {}

    fn reposition_request(&mut self, popup: PopupSurface, positioner: PositionerState, token: u32) {
        popup.with_pending_state(|pending| pending.positioner = positioner);
        self.place_popup(&popup);
        popup.send_repositioned(token);
    }

    fn grab(&mut self, popup: PopupSurface, _seat: WlSeat, _serial: Serial) {
        self.open_menu(popup);
    }

    fn move_request(&mut self, toplevel: ToplevelSurface, _seat: WlSeat, _serial: Serial) {
        self.begin_wayland_drag(&toplevel, Grip::Whole);
    }

    fn resize_request(&mut self, toplevel: ToplevelSurface, _seat: WlSeat, _serial: Serial, edges: ResizeEdge) {
        let has = |edge: ResizeEdge| u32::from(edges) & u32::from(edge) != 0;
        let side = |start, end| has(start).then_some(Side::Start).or(has(end).then_some(Side::End));
        let (x, y) = (side(ResizeEdge::Left, ResizeEdge::Right), side(ResizeEdge::Top, ResizeEdge::Bottom));
        self.begin_wayland_drag(&toplevel, Grip::Edges { x, y });
    }

    fn maximize_request(&mut self, toplevel: ToplevelSurface) {
        self.grant_state(&toplevel, WindowState::Maximized);
    }

    fn unmaximize_request(&mut self, toplevel: ToplevelSurface) {
        self.revoke_state(&toplevel, WindowState::Maximized);
    }

    fn fullscreen_request(&mut self, toplevel: ToplevelSurface, output: Option<WlOutput>) {
        let monitor = output.and_then(|output| self.screen.outputs.index_of(&output));
        if let Some((id, monitor)) = self.windows.with_wayland_surface(toplevel.wl_surface()).zip(monitor) {
            self.windows.stack.move_to_monitor(id, monitor);
        }
        self.grant_state(&toplevel, WindowState::Fullscreen);
    }

    fn unfullscreen_request(&mut self, toplevel: ToplevelSurface) {
        self.revoke_state(&toplevel, WindowState::Fullscreen);
    }

    fn minimize_request(&mut self, toplevel: ToplevelSurface) {
        self.grant_state(&toplevel, WindowState::Minimized);
    }
}

impl State {
    /// A toplevel or a popup may draw only once its first, empty commit has been answered with a configure.
    pub(super) fn answer_first_commit(&mut self, surface: &WlSurface) {
        if let Some(id) = self.windows.with_wayland_surface(surface) {
            self.windows.configure_first(id);
        }
        let popups = self.protocols.xdg_shell.popup_surfaces();
        let Some(popup) = popups.iter().find(|popup| popup.wl_surface() == surface) else { return };
        if !popup.is_initial_configure_sent() {
            self.place_popup(popup);
            // Only a later configure can be refused.
            let _ = popup.send_configure();
        }
    }

    fn begin_wayland_drag(&mut self, toplevel: &ToplevelSurface, grip: Grip) {
        if let Some(id) = self.windows.with_wayland_surface(toplevel.wl_surface()) {
            self.begin_drag(id, grip);
        }
    }

    fn grant_state(&mut self, toplevel: &ToplevelSurface, state: WindowState) {
        if let Some(id) = self.windows.with_wayland_surface(toplevel.wl_surface()) {
            self.windows.stack.enter_state(id, state);
            self.windows.force_configure(id);
        }
    }

    fn revoke_state(&mut self, toplevel: &ToplevelSurface, state: WindowState) {
        if let Some(id) = self.windows.with_wayland_surface(toplevel.wl_surface()) {
            self.windows.stack.leave_state(id, state);
            self.windows.force_configure(id);
        }
    }
}

/// Like Smithay's own, but also records which `xdg_wm_base` is Xwayland's, which has no toplevel to be found by.
impl GlobalDispatch<XdgWmBase, ()> for State {
    fn bind(
        state: &mut Self,
        display: &DisplayHandle,
        client: &Client,
        resource: New<XdgWmBase>,
        data: &(),
        init: &mut DataInit<'_, Self>,
    ) {
        <XdgShellState as GlobalDispatch<XdgWmBase, (), Self>>::bind(state, display, client, resource, data, init);
        if let (Some(shell), Some(xwayland)) = (state.protocols.newest_shell.take(), &mut state.xwayland) {
            xwayland.record_shell(client, shell);
        }
    }
}

impl XdgDialogHandler for State {}

delegate_dispatch!(State: [XdgWmBase: XdgWmBaseUserData] => XdgShellState);
delegate_dispatch!(State: [XdgPositioner: XdgPositionerUserData] => XdgShellState);
delegate_dispatch!(State: [XdgSurface: XdgSurfaceUserData] => XdgShellState);
delegate_dispatch!(State: [XdgToplevel: XdgShellSurfaceUserData] => XdgShellState);
delegate_dispatch!(State: [XdgPopup: XdgShellSurfaceUserData] => XdgShellState);
smithay::delegate_xdg_dialog!(State);

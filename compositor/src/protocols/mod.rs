//! The Wayland protocols. Their handlers record clients' requests, and [`State::refresh`] acts on them.

mod activation;
mod data_device;
mod decoration;
pub mod ping;
pub mod scale;
mod seat;
mod selection;
pub mod surface;
mod xdg_shell;

use smithay::input::{Seat, SeatState};
use smithay::wayland::compositor::CompositorState;
use smithay::wayland::fractional_scale::FractionalScaleManagerState;
use smithay::wayland::output::{OutputHandler, OutputManagerState};
use smithay::wayland::pointer_constraints::PointerConstraintsState;
use smithay::wayland::relative_pointer::RelativePointerManagerState;
use smithay::wayland::selection::data_device::DataDeviceState;
use smithay::wayland::selection::primary_selection::PrimarySelectionState;
use smithay::wayland::selection::{ext_data_control, wlr_data_control};
use smithay::wayland::shell::xdg::decoration::XdgDecorationState;
use smithay::wayland::shell::xdg::dialog::XdgDialogState;
use smithay::wayland::shell::xdg::{ShellClient, XdgShellState};
use smithay::wayland::shm::ShmState;
use smithay::wayland::viewporter::ViewporterState;
use smithay::wayland::xdg_activation::XdgActivationState;
use wayland_server::DisplayHandle;

use crate::display::State;

pub struct Protocols {
    pub seat: Seat<State>,
    pub xdg_shell: XdgShellState,
    compositor: CompositorState,
    shm: ShmState,
    seats: SeatState<State>,
    activation: XdgActivationState,
    data_device: DataDeviceState,
    primary_selection: PrimarySelectionState,
    wlr_data_control: wlr_data_control::DataControlState,
    ext_data_control: ext_data_control::DataControlState,
    /// Smithay reports a new `xdg_wm_base` without its client, so it is kept here for `bind`, which knows the client.
    newest_shell: Option<ShellClient>,
}

impl Protocols {
    pub fn new(display: &DisplayHandle) -> Self {
        OutputManagerState::new_with_xdg_output::<State>(display);
        ViewporterState::new::<State>(display);
        FractionalScaleManagerState::new::<State>(display);
        XdgDecorationState::new::<State>(display);
        XdgDialogState::new::<State>(display);
        RelativePointerManagerState::new::<State>(display);
        PointerConstraintsState::new::<State>(display);

        let mut seats = SeatState::new();
        let primary_selection = PrimarySelectionState::new::<State>(display);
        let primary = Some(&primary_selection);
        Self {
            compositor: CompositorState::new_v6::<State>(display),
            shm: ShmState::new::<State>(display, []),
            xdg_shell: XdgShellState::new_with_capabilities::<State>(display, xdg_shell::CAPABILITIES),
            activation: XdgActivationState::new::<State>(display),
            data_device: DataDeviceState::new::<State>(display),
            // These let wl-copy and its like work without opening a window, which would take the focus.
            wlr_data_control: wlr_data_control::DataControlState::new::<State, _>(display, primary, |_| true),
            ext_data_control: ext_data_control::DataControlState::new::<State, _>(display, primary, |_| true),
            seat: seats.new_wl_seat(display, "seat0"),
            newest_shell: None,
            primary_selection,
            seats,
        }
    }
}

impl OutputHandler for State {}

smithay::delegate_output!(State);

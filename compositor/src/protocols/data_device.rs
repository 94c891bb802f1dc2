//! The data device. Smithay serves its clipboard, and we take over its drags.

use smithay::wayland::compositor::give_role;
use smithay::wayland::selection::data_device::{
    ClientDndGrabHandler, DND_ICON_ROLE, DataDeviceHandler, DataDeviceState, DataDeviceUserData, DataSourceUserData,
    ServerDndGrabHandler,
};
use wayland_server::protocol::wl_data_device::{self, Request, WlDataDevice};
use wayland_server::protocol::wl_data_device_manager::WlDataDeviceManager;
use wayland_server::protocol::wl_data_source::WlDataSource;
use wayland_server::protocol::wl_surface::WlSurface;
use wayland_server::{
    Client, DataInit, Dispatch, DisplayHandle, Resource, delegate_dispatch, delegate_global_dispatch,
};

use crate::display::State;

impl Dispatch<WlDataDevice, DataDeviceUserData> for State {
    fn request(
        state: &mut Self,
        client: &Client,
        device: &WlDataDevice,
        request: Request,
        data: &DataDeviceUserData,
        display: &DisplayHandle,
        init: &mut DataInit<'_, Self>,
    ) {
        match request {
            Request::StartDrag { source, origin, serial, .. } if !state.is_pressed_by(&origin, serial) => {
                source.into_iter().for_each(|source| state.refuse_wayland_data_drag(source));
            }
            Request::StartDrag { icon: Some(icon), .. } if give_role(&icon, DND_ICON_ROLE).is_err() => {
                device.post_error(wl_data_device::Error::Role, "The icon's surface has another role.");
            }
            Request::StartDrag { source, origin, icon, .. } => state.begin_wayland_data_drag(source, origin, icon),
            request => <DataDeviceState as Dispatch<WlDataDevice, DataDeviceUserData, Self>>::request(
                state, client, device, request, data, display, init,
            ),
        }
    }
}

impl State {
    /// Whether the press of this serial still lasts, and went to the app of `surface`.
    fn is_pressed_by(&self, surface: &WlSurface, serial: u32) -> bool {
        let pointer = self.protocols.seat.get_pointer().filter(|pointer| pointer.has_grab(serial.into()));
        let pressed = pointer.and_then(|pointer| pointer.grab_start_data()?.focus);
        pressed.is_some_and(|(pressed, _)| pressed.id().same_client_as(&surface.id()))
    }
}

impl DataDeviceHandler for State {
    fn data_device_state(&self) -> &DataDeviceState {
        &self.protocols.data_device
    }
}

impl ClientDndGrabHandler for State {}

impl ServerDndGrabHandler for State {}

delegate_global_dispatch!(State: [WlDataDeviceManager: ()] => DataDeviceState);
delegate_dispatch!(State: [WlDataDeviceManager: ()] => DataDeviceState);
delegate_dispatch!(State: [WlDataSource: DataSourceUserData] => DataDeviceState);

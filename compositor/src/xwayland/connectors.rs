//! Gives a rootful Xwayland a RandR output for each monitor.
//!
//! From 23.1 on it has one connected output, whatever ours are, and Wine counts only connected outputs. The one other
//! thing that it makes such an output for is a connector that is offered for a DRM lease. So we offer one for each
//! monitor, with no device behind it, and the window manager sets them up. A rootful Xwayland never asks for the lease.

use smithay::reexports::wayland_protocols::wp::drm_lease::v1::server::wp_drm_lease_connector_v1::WpDrmLeaseConnectorV1;
use smithay::reexports::wayland_protocols::wp::drm_lease::v1::server::wp_drm_lease_device_v1::{
    Request, WpDrmLeaseDeviceV1,
};
use wayland_server::backend::{ClientId, GlobalId};
use wayland_server::{Client, DataInit, Dispatch, DisplayHandle, GlobalDispatch, New, Resource};

use crate::display::State;

const VERSION: u32 = 1;

pub struct ConnectorOffer {
    xwayland: ClientId,
    count: usize,
}

pub fn offer(display: &DisplayHandle, xwayland: ClientId, count: usize) -> GlobalId {
    display.create_global::<State, WpDrmLeaseDeviceV1, _>(VERSION, ConnectorOffer { xwayland, count })
}

impl GlobalDispatch<WpDrmLeaseDeviceV1, ConnectorOffer> for State {
    fn bind(
        _: &mut Self,
        display: &DisplayHandle,
        client: &Client,
        device: New<WpDrmLeaseDeviceV1>,
        offer: &ConnectorOffer,
        init: &mut DataInit<'_, Self>,
    ) {
        let device = init.init(device, ());
        for _ in 0..offer.count {
            let Ok(connector) = client.create_resource::<WpDrmLeaseConnectorV1, _, Self>(display, VERSION, ()) else {
                return;
            };
            device.connector(&connector);
            connector.done();
        }
        device.done();
    }

    fn can_view(client: Client, offer: &ConnectorOffer) -> bool {
        client.id() == offer.xwayland
    }
}

impl Dispatch<WpDrmLeaseDeviceV1, ()> for State {
    fn request(
        _: &mut Self,
        _: &Client,
        device: &WpDrmLeaseDeviceV1,
        request: Request,
        _: &(),
        _: &DisplayHandle,
        init: &mut DataInit<'_, Self>,
    ) {
        match request {
            Request::CreateLeaseRequest { id } => init.post_error(id, 0_u32, "these connectors cannot be leased"),
            _ => device.released(),
        }
    }
}

impl Dispatch<WpDrmLeaseConnectorV1, ()> for State {
    fn request(
        _: &mut Self,
        _: &Client,
        _: &WpDrmLeaseConnectorV1,
        _: <WpDrmLeaseConnectorV1 as Resource>::Request,
        _: &(),
        _: &DisplayHandle,
        _: &mut DataInit<'_, Self>,
    ) {
    }
}

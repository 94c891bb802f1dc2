//! Offers of the clipboard, as a clipboard manager gets them.

use std::io::Read;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use futures::executor::block_on;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, delegate_noop, event_created_child};
use wayland_protocols::ext::data_control::v1::client::ext_data_control_device_v1::{
    EVT_DATA_OFFER_OPCODE, Event, ExtDataControlDeviceV1 as Device,
};
use wayland_protocols::ext::data_control::v1::client::ext_data_control_manager_v1::ExtDataControlManagerV1 as Manager;
use wayland_protocols::ext::data_control::v1::client::ext_data_control_offer_v1::ExtDataControlOfferV1 as Offer;
use wayland_protocols::ext::data_control::v1::client::ext_data_control_source_v1::ExtDataControlSourceV1 as Source;

use super::client::Display;
use crate::Selection;
use crate::selection::UTF8_TEXT;

#[derive(Default)]
struct Received {
    offers: Vec<Offer>,
    was_source_asked: bool,
}

impl Dispatch<Device, ()> for Received {
    fn event(received: &mut Self, _: &Device, event: Event, (): &(), _: &Connection, _: &QueueHandle<Self>) {
        if let Event::Selection { id } = event {
            received.offers.extend(id);
        }
    }

    event_created_child!(Received, Device, [EVT_DATA_OFFER_OPCODE => (Offer, ())]);
}

impl Dispatch<Source, ()> for Received {
    fn event(
        received: &mut Self,
        _: &Source,
        _: <Source as Proxy>::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        received.was_source_asked = true;
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Received {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: <WlRegistry as Proxy>::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(Received: Manager);
delegate_noop!(Received: ignore Offer);
delegate_noop!(Received: ignore WlSeat);

#[test]
fn an_offer_of_ours_is_empty_once_an_app_has_taken_the_clipboard() {
    let (display, mut received) = (Display::start(), Received::default());
    block_on(display.compositor.set_selection(Selection::Clipboard, "ours".to_owned())).unwrap();
    let socket = UnixStream::connect(display.folder.path().join("wayland")).unwrap();
    let (globals, mut queue) = registry_queue_init(&Connection::from_socket(socket).unwrap()).unwrap();
    let handle = queue.handle();
    let manager: Manager = globals.bind(&handle, 1..=1, ()).unwrap();
    let device = manager.get_data_device(&globals.bind::<WlSeat, _, _>(&handle, 1..=1, ()).unwrap(), &handle, ());
    queue.roundtrip(&mut received).unwrap();
    let offer = received.offers[0].clone();
    let mut paste = |received: &mut Received| {
        let (reader, writer) = std::io::pipe().unwrap();
        offer.receive(UTF8_TEXT.to_owned(), writer.as_fd());
        drop(writer);
        queue.roundtrip(received).unwrap();
        let mut text = String::new();
        (&reader).read_to_string(&mut text).unwrap();
        text
    };
    assert_eq!(paste(&mut received), "ours");

    let source = manager.create_data_source(&handle, ());
    source.offer(UTF8_TEXT.to_owned());
    device.set_selection(Some(&source));
    assert_eq!((paste(&mut received).as_str(), received.was_source_asked), ("", false));
}

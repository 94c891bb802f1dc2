//! Copies of the requests of other clients that X11 sends no event for, through the RECORD extension.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use diorama_geometry::Point;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::record::{self, ConnectionExt as _, EnableContextReply, EnableContextRequest, Range8, Range16};
use x11rb::protocol::xproto::{
    Atom, BUTTON_PRESS_EVENT, CLIENT_MESSAGE_EVENT, ClientMessageEvent, GRAB_KEYBOARD_REQUEST, MAP_WINDOW_REQUEST,
    MOTION_NOTIFY_EVENT, SEND_EVENT_REQUEST, SetupRequest, UNMAP_WINDOW_REQUEST, WARP_POINTER_REQUEST,
};
use x11rb::protocol::{randr, xinput, xtest};
use x11rb::x11_utils::{Serialize, TryParse};

use super::restores::StateRequest;
use super::states::ICONIC_STATE;
use super::{Outcome, ResourceBase, Wm, ignore_x11_error};
use crate::X11Mode;
use crate::display::Failure;
use crate::xwayland::cookie::{COOKIE_KIND, Cookie};

/// The categories of RECORD's replies.
const FROM_CLIENT: u8 = 1;
const CLIENT_DIED: u8 = 3;
/// The first byte of a reply, as opposed to an event or an error.
const REPLY: u8 = 1;
/// Every X11 packet after the connection setup is this long, except that a reply may be longer.
const PACKET_BYTES: usize = 32;
/// Where RandR's `SetCrtcConfig` has its mode.
const MODE_OFFSET: usize = 20;
/// Where XTEST's `FakeInput` has its event's type and detail, and its position.
const EVENT_OFFSET: usize = 4;
const POSITION_OFFSET: usize = 24;
/// Where `WarpPointer` has the window that its position counts from, and that position.
const WARP_WINDOW_OFFSET: usize = 8;
const WARP_POSITION_OFFSET: usize = 20;
/// Where `MapWindow`, `UnmapWindow` and `SendEvent` have their window, and where the last has its event.
const WINDOW_OFFSET: usize = 4;
const SENT_EVENT_OFFSET: usize = 12;

pub struct Endpoint {
    pub socket: PathBuf,
    pub cookie: Cookie,
}

/// A connection that records can do nothing else. x11rb could only block on it, so it is read as bytes.
pub struct Recorder {
    socket: UnixStream,
    unread: Vec<u8>,
    is_set_up: bool,
    /// The major opcodes of these extensions.
    randr: u8,
    xtest: u8,
    wm_change_state: Atom,
}

enum RecordedRequest {
    /// `NONE` when the connection has closed.
    Mode(randr::Mode),
    FakeInput {
        kind: u8,
        detail: u8,
        position: Option<Point>,
    },
    Warp(Option<Point>),
    /// Any other of XTEST, which most clients begin with.
    Xtest,
    GrabKeyboard,
    State(u32, StateRequest),
}

impl Recorder {
    /// Those since the last call, in their order.
    fn requests(&mut self, root: u32) -> Vec<(ResourceBase, RecordedRequest)> {
        // This ends with `WouldBlock`, having read what there is.
        let _ = self.socket.read_to_end(&mut self.unread);
        let (mut requests, mut rest) = (Vec::new(), &self.unread[..]);
        while let Some((packet, later)) = self.next_length(rest).and_then(|length| rest.split_at_checked(length)) {
            if std::mem::replace(&mut self.is_set_up, true)
                && let Ok((EnableContextReply { category, xid_base, data, .. }, _)) =
                    EnableContextReply::try_parse(packet)
            {
                let sent =
                    split_requests(&data).filter(|_| category == FROM_CLIENT).filter_map(|it| self.parse(it, root));
                let end = (category == CLIENT_DIED).then_some(RecordedRequest::Mode(x11rb::NONE));
                requests.extend(sent.chain(end).map(|request| (xid_base, request)));
            }
            rest = later;
        }
        self.unread = rest.to_vec();
        requests
    }

    fn next_length(&self, bytes: &[u8]) -> Option<usize> {
        Some(match *bytes.first()? {
            _ if !self.is_set_up => 8 + 4 * usize::from(u16::from_ne_bytes(field(bytes, 6)?)),
            REPLY => PACKET_BYTES + 4 * u32::from_ne_bytes(field(bytes, 4)?) as usize,
            _ => PACKET_BYTES,
        })
    }

    fn parse(&self, request: &[u8], root: u32) -> Option<RecordedRequest> {
        let word = |at| field(request, at).map(u32::from_ne_bytes);
        let coordinate = |at| field(request, at).map(|bytes| i32::from(i16::from_ne_bytes(bytes)));
        let point = |at| Some(Point::new(coordinate(at)?, coordinate(at + 2)?));
        Some(match *request.first()? {
            opcode if opcode == self.randr => RecordedRequest::Mode(word(MODE_OFFSET)?),
            opcode if opcode == self.xtest && *request.get(1)? != xtest::FAKE_INPUT_REQUEST => RecordedRequest::Xtest,
            opcode if opcode == self.xtest => {
                let [kind, detail] = field(request, EVENT_OFFSET)?;
                // The detail of a motion says whether it is relative.
                let position = point(POSITION_OFFSET).filter(|_| (kind, detail) == (MOTION_NOTIFY_EVENT, 0));
                RecordedRequest::FakeInput { kind, detail, position }
            }
            GRAB_KEYBOARD_REQUEST => RecordedRequest::GrabKeyboard,
            MAP_WINDOW_REQUEST => RecordedRequest::State(word(WINDOW_OFFSET)?, StateRequest::Map),
            UNMAP_WINDOW_REQUEST => RecordedRequest::State(word(WINDOW_OFFSET)?, StateRequest::Unmap),
            SEND_EVENT_REQUEST => {
                let (event, _) = ClientMessageEvent::try_parse(request.get(SENT_EVENT_OFFSET..)?).ok()?;
                let iconifies = (event.response_type, event.type_) == (CLIENT_MESSAGE_EVENT, self.wm_change_state)
                    && (word(WINDOW_OFFSET)?, event.data.as_data32()[0]) == (root, ICONIC_STATE);
                iconifies.then_some(RecordedRequest::State(event.window, StateRequest::Iconify))?
            }
            WARP_POINTER_REQUEST if word(WARP_WINDOW_OFFSET)? == root => {
                RecordedRequest::Warp(point(WARP_POSITION_OFFSET))
            }
            _ => RecordedRequest::Warp(None),
        })
    }
}

/// One reply can hold several requests of a client. Each slice reaches to the end of them all.
fn split_requests(data: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(data), |request| {
        let words = usize::from(u16::from_ne_bytes(field(request, 2)?));
        request.get(4 * words..).filter(|later| words > 0 && !later.is_empty())
    })
}

fn field<const BYTES: usize>(bytes: &[u8], at: usize) -> Option<[u8; BYTES]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn core_request(opcode: u8) -> record::Range {
    record::Range { core_requests: Range8 { first: opcode, last: opcode }, ..Default::default() }
}

fn extension_request(major: u8, minor: u8) -> record::Range {
    let (major, minor) = (Range8 { first: major, last: major }, Range16 { first: minor.into(), last: minor.into() });
    record::Range { ext_requests: record::ExtRange { major, minor }, ..Default::default() }
}

impl Wm {
    /// Returns the socket on which the copies arrive. It awaits no reply there, since Xwayland accepts no client yet.
    pub(super) fn record_requests(&mut self, endpoint: &Endpoint) -> Result<UnixStream, Failure> {
        let opcode = |name| -> Result<Option<u8>, Failure> {
            Ok(self.x.extension_information(name)?.map(|extension| extension.major_opcode))
        };
        let record = opcode(record::X11_EXTENSION_NAME)?.ok_or("Xwayland has no RECORD")?;
        let [randr, xtest, xinput] =
            [randr::X11_EXTENSION_NAME, xtest::X11_EXTENSION_NAME, xinput::X11_EXTENSION_NAME].map(opcode);
        let (randr, xtest, xinput, context) = (randr?, xtest?, xinput?, self.x.generate_id()?);
        let mut wanted = vec![
            record::Range { client_died: true, ..core_request(WARP_POINTER_REQUEST) },
            core_request(GRAB_KEYBOARD_REQUEST),
        ];
        if self.mode != X11Mode::Unmanaged {
            wanted.extend([MAP_WINDOW_REQUEST, UNMAP_WINDOW_REQUEST, SEND_EVENT_REQUEST].map(core_request));
        }
        wanted.extend(randr.map(|major| extension_request(major, randr::SET_CRTC_CONFIG_REQUEST)));
        wanted.extend(xtest.map(|major| extension_request(major, xtest::FAKE_INPUT_REQUEST)));
        wanted.extend(xtest.map(|major| extension_request(major, xtest::GET_VERSION_REQUEST)));
        wanted.extend(xinput.map(|major| extension_request(major, xinput::XI_WARP_POINTER_REQUEST)));
        self.x.record_create_context(context, 0, &[record::CS::FUTURE_CLIENTS.into()], &wanted)?.check()?;

        let setup = SetupRequest {
            byte_order: if cfg!(target_endian = "little") { b'l' } else { b'B' },
            protocol_major_version: 11,
            protocol_minor_version: 0,
            authorization_protocol_name: COOKIE_KIND.to_vec(),
            authorization_protocol_data: endpoint.cookie.to_vec(),
        };
        let mut socket = UnixStream::connect(&endpoint.socket)?;
        let ([enable], _) = EnableContextRequest { context }.serialize(record);
        socket.write_all(&[&setup.serialize(), &*enable].concat())?;
        socket.set_nonblocking(true)?;
        let [randr, xtest] = [randr, xtest].map(Option::unwrap_or_default);
        let (unread, wm_change_state) = (Vec::new(), self.atoms.WM_CHANGE_STATE);
        self.recorder =
            Some(Recorder { socket: socket.try_clone()?, unread, is_set_up: false, randr, xtest, wm_change_state });
        Ok(socket)
    }

    pub(super) fn follow_recorded_requests(&mut self) -> Outcome {
        let requests = self.recorder.as_mut().map(|recorder| recorder.requests(self.root)).unwrap_or_default();
        let uses_xtest =
            requests.iter().any(|(_, it)| matches!(it, RecordedRequest::Xtest | RecordedRequest::FakeInput { .. }));
        let (was_intercepted, mut has_moved) = (!uses_xtest || self.expect_xtest()?, false);
        for (client, request) in requests {
            has_moved |= matches!(
                request,
                RecordedRequest::Warp(Some(_)) | RecordedRequest::FakeInput { position: Some(_), .. }
            );
            ignore_x11_error(match request {
                RecordedRequest::Mode(mode) => {
                    self.keyboard_grabber.take_if(|grabber| *grabber == client && mode == x11rb::NONE);
                    self.on_mode_request(client, mode)
                }
                RecordedRequest::Xtest => Ok(()),
                RecordedRequest::State(window, request) => self.on_state_request_copy(window, request),
                RecordedRequest::GrabKeyboard => self.on_keyboard_grab(client),
                RecordedRequest::FakeInput { kind: BUTTON_PRESS_EVENT, detail, .. } if !was_intercepted => {
                    self.on_first_press(detail)
                }
                RecordedRequest::FakeInput { kind, detail, position } => self.on_fake_input(kind, detail, position),
                RecordedRequest::Warp(position) => self.on_fake_input(MOTION_NOTIFY_EVENT, 0, position),
            })?;
        }
        // A grab may have confined the pointer, so that it is not where it was sent.
        if has_moved { self.report_pointer() } else { Ok(()) }
    }
}

//! Finds the windows that a switch of resolution is meant for, and that Xwayland does not stretch.
//!
//! Xwayland (22.1 to 24.1 at least) emulates the switch for the one connection that asked, stretches only a window of
//! that connection, and notifies no other. Wine 8 asks on a connection that has no windows, and makes them on one per
//! thread. So the RECORD extension copies those requests to us, and we stretch the process's other windows ourselves.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use diorama_geometry::Size;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::randr::{self, ConnectionExt as _, Mode};
use x11rb::protocol::record::{self, ConnectionExt as _, EnableContextReply, EnableContextRequest, Range8, Range16};
use x11rb::protocol::xproto::SetupRequest;
use x11rb::x11_utils::{Serialize, TryParse};

use super::{Client, Outcome, Wm, client_of, ignore_x11_error};
use crate::display::Failure;
use crate::xwayland::messages::{WindowEvent, Xid};
use crate::xwayland::process::{COOKIE_KIND, Cookie};

/// The categories of RECORD's replies.
const FROM_CLIENT: u8 = 1;
const CLIENT_DIED: u8 = 3;
/// The first byte of a reply, as opposed to an event or an error.
const REPLY: u8 = 1;
/// Every X11 packet after the connection setup is this long, except that a reply may be longer.
const PACKET_BYTES: usize = 32;
/// Where RandR's `SetCrtcConfig` has its mode.
const MODE_OFFSET: usize = 20;

pub struct Endpoint {
    pub socket: PathBuf,
    pub cookie: Cookie,
}

#[derive(Default)]
pub struct Modes {
    recorder: Option<Recorder>,
    /// By pid: the mode that a process is in, and the connection that asked for it.
    switched: HashMap<u32, (Client, Size)>,
}

/// A connection that records can do nothing else. x11rb could only block on it, so it is read as bytes.
struct Recorder {
    socket: UnixStream,
    unread: Vec<u8>,
    is_set_up: bool,
}

impl Recorder {
    /// The last mode that each connection has asked for since the last call. For one that has closed it is none.
    fn requests(&mut self) -> HashMap<Client, Mode> {
        // This ends with `WouldBlock`, having read what there is.
        let _ = self.socket.read_to_end(&mut self.unread);
        let (mut requests, mut rest) = (HashMap::new(), &self.unread[..]);
        while let Some((packet, later)) = self.next_length(rest).and_then(|length| rest.split_at_checked(length)) {
            if std::mem::replace(&mut self.is_set_up, true) {
                requests.extend(request_in(packet));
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
}

/// One reply can hold several requests of a client, and the last one counts.
fn request_in(packet: &[u8]) -> Option<(Client, Mode)> {
    let (EnableContextReply { category, xid_base: client, data, .. }, _) =
        EnableContextReply::try_parse(packet).ok()?;
    match category {
        CLIENT_DIED => Some((client, x11rb::NONE)),
        FROM_CLIENT => {
            let requests = std::iter::successors(Some(&data[..]), |request| {
                let words = usize::from(u16::from_ne_bytes(field(request, 2)?));
                request.get(4 * words..).filter(|later| words > 0 && !later.is_empty())
            });
            Some((client, u32::from_ne_bytes(field(requests.last()?, MODE_OFFSET)?)))
        }
        _ => None,
    }
}

fn field<const BYTES: usize>(bytes: &[u8], at: usize) -> Option<[u8; BYTES]> {
    bytes.get(at..)?.first_chunk().copied()
}

impl Wm {
    /// Returns the socket on which switches arrive. It awaits no reply there, since Xwayland accepts no client yet.
    pub(super) fn watch_modes(&mut self, endpoint: &Endpoint) -> Result<UnixStream, Failure> {
        let opcode = |name| -> Result<u8, Failure> {
            Ok(self.x.extension_information(name)?.ok_or_else(|| format!("Xwayland has no {name}"))?.major_opcode)
        };
        let (record, randr, context) =
            (opcode(record::X11_EXTENSION_NAME)?, opcode(randr::X11_EXTENSION_NAME)?, self.x.generate_id()?);
        let set_mode = u16::from(randr::SET_CRTC_CONFIG_REQUEST);
        let (major, minor) = (Range8 { first: randr, last: randr }, Range16 { first: set_mode, last: set_mode });
        let wanted =
            record::Range { ext_requests: record::ExtRange { major, minor }, client_died: true, ..Default::default() };
        self.x.record_create_context(context, 0, &[record::CS::ALL_CLIENTS.into()], &[wanted])?.check()?;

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
        self.modes.recorder = Some(Recorder { socket: socket.try_clone()?, unread: Vec::new(), is_set_up: false });
        Ok(socket)
    }

    pub(super) fn follow_modes(&mut self) -> Outcome {
        let requests = self.modes.recorder.as_mut().map(Recorder::requests).unwrap_or_default();
        requests.into_iter().try_for_each(|(client, mode)| ignore_x11_error(self.on_mode_request(client, mode)))
    }

    /// The mode from which we are to stretch a window.
    pub(super) fn mode_of(&self, window: Xid, pid: Option<u32>) -> Option<Size> {
        let &(client, size) = self.modes.switched.get(&pid?)?;
        (client != client_of(window, self.x.setup().resource_id_mask)).then_some(size)
    }

    fn on_mode_request(&mut self, client: Client, mode: Mode) -> Outcome {
        let former = self.modes.switched.clone();
        self.modes.switched.retain(|_, (asker, _)| *asker != client);
        if mode != x11rb::NONE {
            let modes = self.x.randr_get_screen_resources_current(self.root)?.reply()?.modes;
            // The first is the screen's own.
            if let Some((mode, pid)) = modes.iter().skip(1).find(|known| known.id == mode).zip(self.read_pid(client)?) {
                self.modes.switched.insert(pid, (client, Size::new(mode.width.into(), mode.height.into())));
            }
        }
        if self.modes.switched != former {
            let managed = self.managed.iter().map(|(window, managed)| (window, &managed.pid));
            for (&window, &pid) in managed.chain(&self.popups) {
                self.report_window(window, WindowEvent::ModeSwitched(self.mode_of(window, pid)));
            }
        }
        Ok(())
    }
}

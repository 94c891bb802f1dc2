//! Counts a client's objects, and the requests whose data accumulates in them.

use std::collections::HashMap;

use wayland_server::backend::{ClientId, Handle, ObjectId};

/// A request starts with its object's number, and then its length and its opcode in the halves of one word.
const HEADER_BYTES: usize = 8;

#[derive(Default)]
pub struct Objects {
    pub all: usize,
    pub surfaces: usize,
    pub subsurfaces: usize,
    /// Toplevels and popups.
    pub windows: usize,
    /// Keyboards, pointers, outputs and the like. Each gets its own copy of events, and Smithay keeps them in lists.
    pub devices: usize,
    /// The bytes of requests that each object keeps.
    pending_bytes: HashMap<ObjectId, usize>,
    /// The bytes of requests since the last count, by the number of their object.
    new_bytes: HashMap<u32, usize>,
    header: Vec<u8>,
    body_left: usize,
}

impl Objects {
    /// Parses the client's request headers. `bytes` may begin and end in the middle of a request.
    pub fn record_requests(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (body, rest) = bytes.split_at(self.body_left.min(bytes.len()));
            self.body_left -= body.len();
            let (header, rest) = rest.split_at((HEADER_BYTES - self.header.len()).min(rest.len()));
            self.header.extend(header);
            if let [object, length_and_opcode] = self.header.as_chunks().0 {
                let length = (u32::from_ne_bytes(*length_and_opcode) >> u16::BITS) as usize;
                *self.new_bytes.entry(u32::from_ne_bytes(*object)).or_default() += length;
                self.body_left = length.saturating_sub(HEADER_BYTES);
                self.header.clear();
            }
            bytes = rest;
        }
    }

    /// A commit that takes effect consumes its surface's pending state.
    pub fn record_commit(&mut self, surface: &ObjectId) {
        self.pending_bytes.remove(surface);
    }

    /// Counts the objects again. Returns the interface of one that has too many pending bytes, if any.
    pub fn recount(&mut self, backend: &Handle, client: ClientId) -> Option<&'static str> {
        let (pending_bytes, new_bytes) = (std::mem::take(&mut self.pending_bytes), std::mem::take(&mut self.new_bytes));
        let mut over_limit = None;
        *self = Self { header: std::mem::take(&mut self.header), body_left: self.body_left, ..Self::default() };
        // A client that is gone has none.
        let _ = backend.with_all_objects_for(client, |object| {
            let interface = object.interface().name;
            self.all += 1;
            match interface {
                "wl_surface" => self.surfaces += 1,
                "wl_subsurface" => self.subsurfaces += 1,
                "xdg_toplevel" | "xdg_popup" => self.windows += 1,
                "wl_registry" | "wl_seat" | "wl_keyboard" | "wl_pointer" | "wl_touch" => self.devices += 1,
                "wl_output" | "zxdg_output_v1" | "zwp_relative_pointer_v1" => self.devices += 1,
                _ => self.devices += usize::from(interface.trim_end_matches("_v1").ends_with("_device")),
            }
            let Some(max) = max_pending_bytes(interface) else { return };
            let pending = pending_bytes.get(&object).unwrap_or(&0) + new_bytes.get(&object.protocol_id()).unwrap_or(&0);
            over_limit = over_limit.or((pending > max).then_some(interface));
            self.pending_bytes.extend((pending > 0).then_some((object, pending)));
        });
        over_limit
    }
}

/// For objects that keep something of each request: damage, rectangles, MIME types, unanswered configures.
fn max_pending_bytes(interface: &str) -> Option<usize> {
    match interface {
        "wl_surface" => Some(256 << 10),
        "wl_region" | "zxdg_toplevel_decoration_v1" => Some(64 << 10),
        _ => interface.contains("_source").then_some(64 << 10),
    }
}

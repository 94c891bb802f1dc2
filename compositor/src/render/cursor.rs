//! The cursor: an app's own, or a plain arrow.

use diorama_geometry::Point;
use smithay::backend::allocator::Fourcc;
use smithay::backend::renderer::element::memory::MemoryRenderBuffer;
use smithay::backend::renderer::pixman::PixmanRenderer;
use smithay::input::pointer::{CursorImageStatus, CursorImageSurfaceData};
use smithay::utils::Transform;
use smithay::wayland::compositor::with_states;
use wayland_server::Resource;
use wayland_server::protocol::wl_surface::WlSurface;

use super::{Element, picture_element, surface_elements};
use crate::windows::stretch::Stretch;

/// `#` is black and `.` is white. The tip is the hotspot.
const ARROW: [&[u8; 12]; 18] = [
    b"#           ",
    b"##          ",
    b"#.#         ",
    b"#..#        ",
    b"#...#       ",
    b"#....#      ",
    b"#.....#     ",
    b"#......#    ",
    b"#.......#   ",
    b"#........#  ",
    b"#.........# ",
    b"#......#####",
    b"#...#..#    ",
    b"#..# #..#   ",
    b"#.#  #..#   ",
    b"##    #..#  ",
    b"      #..#  ",
    b"       ##   ",
];

pub struct CursorImage {
    pub image: CursorImageStatus,
    pub dragged_icon: Option<WlSurface>,
    arrow: MemoryRenderBuffer,
}

impl CursorImage {
    pub fn new() -> Self {
        let rgba = |cell: &u8| match cell {
            b'#' => [0, 0, 0, 255],
            b'.' => [255; 4],
            _ => [0; 4],
        };
        let pixels: Vec<u8> = ARROW.into_iter().flatten().flat_map(rgba).collect();
        let size = (ARROW[0].len() as i32, ARROW.len() as i32);
        let arrow = MemoryRenderBuffer::from_slice(&pixels, Fourcc::Abgr8888, size, 1, Transform::Normal, None);
        Self { image: CursorImageStatus::default_named(), dragged_icon: None, arrow }
    }

    /// Topmost first.
    pub(super) fn elements(&self, renderer: &mut PixmanRenderer, at: Point) -> Vec<Element> {
        let drawn = |renderer: &mut PixmanRenderer, surface: &WlSurface, corner| -> Vec<Element> {
            surface_elements(renderer, surface, corner, Stretch::default()).into_iter().map(Element::Surface).collect()
        };
        let mut elements = match &self.image {
            CursorImageStatus::Hidden => Vec::new(),
            CursorImageStatus::Surface(surface) if surface.is_alive() => {
                drawn(renderer, surface, corner_for_hotspot(surface, at))
            }
            CursorImageStatus::Surface(_) | CursorImageStatus::Named(_) => {
                picture_element(renderer, &self.arrow, at, None).into_iter().collect()
            }
        };
        if let Some(icon) = self.dragged_icon.as_ref().filter(|icon| icon.is_alive()) {
            elements.extend(drawn(renderer, icon, at));
        }
        elements
    }
}

fn corner_for_hotspot(cursor: &WlSurface, at: Point) -> Point {
    let hotspot =
        with_states(cursor, |states| Some(states.data_map.get::<CursorImageSurfaceData>()?.lock().ok()?.hotspot));
    let hotspot = hotspot.unwrap_or_default();
    Point::new(at.x.saturating_sub(hotspot.x), at.y.saturating_sub(hotspot.y))
}

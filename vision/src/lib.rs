//! Image processing: encoding, comparing, OCR and template matching.
//!
//! Everything here is synchronous and bound by the CPU, so callers keep it off their event loops.

mod colour;
mod error;
mod picture;
mod shapes;
mod template;
mod text;

pub use error::Error;
pub use picture::{
    Comparison, Encoder, Format, check_loadable, compare, crop, differences, is_image, is_own_image, load, resize,
};
pub use shapes::{
    Tick, box_around, count_bullets, drawn_part, field_of, frame_of, has_arrow, has_lost_menu, hinted_field, is_blank,
    is_empty_box, is_grey, is_highlighted, left_of_arrow, redrawn_around, same_ink, shows_new_selection, tick_box_in,
    tick_box_of, tick_in, tick_of_row,
};
pub use template::{DEFAULT_THRESHOLD, Found, ImageSearch, Template, find_image, load_template};
pub use text::{Fit, Match, Page, Pane, Query, QueryOptions, Reader, Spelling, reading_order};

//! What pixels tell about a form without OCR: the boxes and frames around text, and whether a label has changed.

mod bevels;
mod boxes;
mod bullets;
mod fill;
mod highlight;
mod ink;
mod menus;
mod ticks;

pub(crate) use bevels::bevelled_box;
pub use boxes::{box_around, field_of, frame_of, hinted_field};
pub use bullets::count_bullets;
pub use highlight::{is_highlighted, redrawn_around, shows_new_selection};
pub use ink::{drawn_part, has_arrow, is_blank, left_of_arrow, same_ink};
pub use menus::has_lost_menu;
pub use ticks::{Tick, is_empty_box, is_grey, tick_box_in, tick_box_of, tick_in, tick_of_row};

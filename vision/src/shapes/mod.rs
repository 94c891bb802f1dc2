//! What pixels tell about a form without OCR: the boxes and frames around text, and whether a label has changed.

mod boxes;
mod bullets;
mod fill;
mod highlight;
mod ink;
mod ticks;

pub use boxes::{box_around, field_of, frame_of};
pub use bullets::count_bullets;
pub use highlight::redrawn_around;
pub use ink::{is_blank, same_ink};
pub use ticks::{is_ticked, tick_box_before, tick_box_in};

//! From what a caller names (a window, a region, a label, a picture) to a place on the screen.

mod area;
mod control;
mod memory;
mod position;
mod second_opinion;
mod sight;
mod spot;
mod survey;
mod target;
mod wanted;
mod window;

pub(crate) use area::Area;
pub(crate) use control::{ControlRef, LastingName};
pub(crate) use memory::Memory;
pub(crate) use position::Position;
pub(crate) use sight::{Sight, Source, is_hidden};
pub(crate) use spot::{Intent, Spot};
pub(crate) use survey::Survey;
pub(crate) use target::{Label, Target};
pub(crate) use wanted::{NEAR_MISSES, Seen, Wanted, list};
pub(crate) use window::{WindowRef, name_of};

//! What kind of app a process is, and which workarounds each kind needs. Independent of displays.

mod identify;
mod quirks;

pub use identify::{AppKind, Toolkit};
pub use quirks::{Astral, HitTest, Quirks};

//! Keyboard and pointer input, through the seat, and proof that apps have taken it.

pub mod clock;
pub mod combo;
mod constraint;
pub mod drag;
pub mod key;
pub mod keyboard;
pub mod keymap_files;
mod layout;
pub mod pointer;
pub mod receipt;
pub mod scope;
pub mod spelling;
pub mod toolkit;

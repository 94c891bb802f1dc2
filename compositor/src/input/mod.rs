//! Keyboard and pointer input through the seat, and its acknowledgment by apps.

pub mod acknowledgment;
pub mod clock;
pub mod combo;
mod constraint;
pub mod drag;
pub mod drag_and_drop;
pub mod key;
pub mod key_read;
pub mod keyboard;
pub mod keymap_files;
pub mod layout;
pub mod pointer;
pub mod recipient;
pub mod scope;
pub mod taps;
pub mod unread;
mod xtest;

//! The viewer, run inside a second display that stands in for the person's desktop.

mod faults;
mod fixture;
mod taking_over;
mod visible;
mod watching;

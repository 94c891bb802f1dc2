//! The tree of controls.

pub mod action;
pub mod tree;

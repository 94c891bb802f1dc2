//! The sandbox, and `files` on a home that its apps have written to.

mod files;
mod installer;
mod reach;
mod usage;

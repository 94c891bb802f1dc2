//! OCR of the screen.
//!
//! Tesseract expects printed pages, and finds few of a screen's labels by itself. So `locate` finds the boxes that hold
//! a line of text, `recognise` passes each to Tesseract as clean black on white, and `page` groups the words and
//! searches them. `reader` runs the three, and caches every box's result by its pixels.
//!
//! *Ink* is the pixels of letters and other shapes, as opposed to their background.

mod language;
mod locate;
mod page;
mod reader;
mod recognise;
mod regions;
mod rereading;
mod reverse_video;

pub use page::{Fit, Match, Page, Query, QueryOptions, Spelling, reading_order};
pub use reader::{Pane, Reader};

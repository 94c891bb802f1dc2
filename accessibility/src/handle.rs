//! How a control is identified from one request to the next.

use std::hash::{Hash, Hasher};

use serde::Deserialize;
use zbus::zvariant::{OwnedObjectPath, Type};

/// Identifies a control in later requests.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Handle {
    Atspi(Object),
    Cell(Cell),
    Win32(Win32Item),
}

/// An AT-SPI control, by its app's name on the bus and its path there.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Type)]
pub struct Object {
    pub(crate) app: String,
    pub(crate) path: OwnedObjectPath,
}

/// A cell of an AT-SPI tree or sheet. Its app replaces its object, so only the key says which cell it is.
#[derive(Clone, Debug, Eq)]
pub struct Cell {
    pub(crate) key: u64,
    pub(crate) object: Object,
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Hash for Cell {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// A Win32 control, or one item in it.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq)]
pub struct Win32Item {
    pub window: u32,
    pub item: u64,
}

//! The system's libraries without which there is no display.

use diorama_compositor::{PIXMAN, SystemLibrary, XKBCOMMON};
use diorama_error::{Code, Result};
use diorama_process::packages::{self, Package};

/// Each with the name of its check in `doctor`, and its package.
pub static LIBRARIES: [(&str, &SystemLibrary, Package); 2] =
    [("pixman", &PIXMAN, packages::PIXMAN), ("xkbcommon", &XKBCOMMON, packages::XKBCOMMON)];

/// Comes before the first use of either, which would end the process if it is missing.
pub(crate) fn require() -> Result<()> {
    LIBRARIES.iter().try_for_each(|(name, library, package)| {
        let unavailable = |cause| Code::Unavailable.because(format!("Cannot load {name}: {cause}. {}", package.fix()));
        library.check().map_err(unavailable)
    })
}

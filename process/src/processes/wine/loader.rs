//! Debian 12's Wine 8 loads at a fixed address just below the page that it shares with Windows programs, and has no
//! preloader to reserve that page. Recent kernels start the heap anywhere in the next gigabyte, so now and then a
//! process fails with "failed to map the shared user data". Without randomisation the heap starts well below the page.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const DEBIAN_LOADER: &str = "/usr/lib/wine/wine64";
/// Where an ELF header has its type, and the type of a program that is not position-independent.
const TYPE_OFFSET: usize = 16;
const FIXED_EXECUTABLE: u8 = 2;

/// Whether the machine's Wine is built that way.
pub fn has_fixed_loader() -> bool {
    let mut header = [0; TYPE_OFFSET + 1];
    File::open(DEBIAN_LOADER).and_then(|mut loader| loader.read_exact(&mut header)).is_ok()
        && header[TYPE_OFFSET] == FIXED_EXECUTABLE
        && !Path::new(&format!("{DEBIAN_LOADER}-preloader")).exists()
}

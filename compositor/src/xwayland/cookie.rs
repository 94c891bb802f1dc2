//! The Xauthority cookie that admits clients to the X server.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use nix::sys::utsname::uname;

/// In an Xauthority entry: the local host of a given name, and any host.
const FAMILY_LOCAL: u16 = 256;
const FAMILY_WILD: u16 = 0xffff;
pub const COOKIE_KIND: &[u8] = b"MIT-MAGIC-COOKIE-1";

pub type Cookie = [u8; 16];

/// Writes an Xauthority file with a fresh cookie, and then `others`. Without one, any process of this user could connect.
pub fn write_cookie(path: &Path, number: u32, others: &[u8]) -> io::Result<Cookie> {
    let mut cookie = Cookie::default();
    File::open("/dev/urandom")?.read_exact(&mut cookie)?;
    let mut entries = Vec::new();
    // python-xlib accepts only the first entry. The second serves a client whose host name differs, as in a container.
    for (family, host) in [(FAMILY_LOCAL, uname()?.nodename().as_encoded_bytes()), (FAMILY_WILD, b"")] {
        entries.extend(family.to_be_bytes());
        for field in [host, number.to_string().as_bytes(), COOKIE_KIND, &cookie] {
            entries.extend((field.len() as u16).to_be_bytes());
            entries.extend(field);
        }
    }
    entries.extend(others);
    OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(path)?.write_all(&entries)?;
    Ok(cookie)
}

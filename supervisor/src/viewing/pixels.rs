//! The memory through which frames reach a viewer: rows of red, green and blue bytes.
//!
//! The protocol's messages give it to one side at a time, so it needs no lock and no frame tears.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd, RawFd};

use diorama_geometry::Size;
use image::RgbImage;
use memmap2::MmapMut;
use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg};
use serde::{Deserialize, Serialize};
use tokio::io::Interest;
use tokio::net::UnixStream;

const RGB_BYTES: usize = 3;

/// How a frame differs from the one before.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Change {
    pub size: Size,
    pub rows: Range<usize>,
}

impl Change {
    /// The bytes from one row to the next: whole words, as pixman needs.
    pub fn stride(&self) -> usize {
        (self.size.width as usize * RGB_BYTES).next_multiple_of(size_of::<u32>())
    }

    fn length(&self) -> usize {
        self.stride() * self.size.height as usize
    }
}

pub struct SharedPixels {
    file: File,
    map: MmapMut,
    /// The size of the frame written last.
    size: Size,
}

impl SharedPixels {
    pub(super) fn create() -> io::Result<Self> {
        let file = File::from(memfd_create("diorama-view", MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING)?);
        fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_SHRINK | SealFlag::F_SEAL_SEAL))?;
        Self::open(file)
    }

    fn open(file: File) -> io::Result<Self> {
        Ok(Self { map: map(&file)?, file, size: Size::default() })
    }

    pub(super) async fn send(&self, stream: &UnixStream) -> io::Result<()> {
        let send = || {
            let (byte, files) = ([IoSlice::new(b"\n")], [self.file.as_raw_fd()]);
            let rights = [ControlMessage::ScmRights(&files)];
            Ok(sendmsg::<()>(stream.as_raw_fd(), &byte, &rights, MsgFlags::MSG_NOSIGNAL, None)?)
        };
        stream.async_io(Interest::WRITABLE, send).await.map(drop)
    }

    pub(super) async fn receive(stream: &UnixStream) -> io::Result<Self> {
        let receive = || {
            let (mut byte, mut space) = ([0], nix::cmsg_space!(RawFd));
            let mut data = [IoSliceMut::new(&mut byte)];
            let message = recvmsg::<()>(stream.as_raw_fd(), &mut data, Some(&mut space), MsgFlags::MSG_CMSG_CLOEXEC)?;
            let file = message.cmsgs()?.find_map(|part| match part {
                ControlMessageOwned::ScmRights(files) => files.first().copied(),
                _ => None,
            });
            // SAFETY: the kernel has just made this descriptor for us, so nothing else owns it.
            file.map(|file| unsafe { File::from_raw_fd(file) }).ok_or(io::ErrorKind::UnexpectedEof.into())
        };
        Self::open(stream.async_io(Interest::READABLE, receive).await?)
    }

    /// Copies the rows that differ from the last frame's. `None` if there are none.
    pub(super) fn write(&mut self, image: &RgbImage) -> io::Result<Option<Change>> {
        let mut change = Change { size: image.dimensions().into(), rows: 0..0 };
        if self.map.len() < change.length() {
            self.file.set_len(change.length() as u64)?;
            self.map = map(&self.file)?;
        }
        let is_resized = std::mem::replace(&mut self.size, change.size) != change.size;
        let rows = image.as_raw().chunks_exact(image.width() as usize * RGB_BYTES);
        for (index, (row, place)) in rows.zip(self.map.chunks_exact_mut(change.stride())).enumerate() {
            let place = &mut place[..row.len()];
            if is_resized || place != row {
                place.copy_from_slice(row);
                change.rows = if change.rows.is_empty() { index } else { change.rows.start }..index + 1;
            }
        }
        Ok((!change.rows.is_empty()).then_some(change))
    }

    /// The whole frame that `change` announces.
    pub fn read(&mut self, change: &Change) -> io::Result<&mut [u32]> {
        if self.map.len() < change.length() {
            self.map = map(&self.file)?;
        }
        let bytes = self.map.get_mut(..change.length()).ok_or(io::ErrorKind::UnexpectedEof)?;
        // SAFETY: any four bytes are a `u32`. A mapping starts on a page, so none are left over at the front.
        Ok(unsafe { bytes.align_to_mut() }.1)
    }
}

fn map(file: &File) -> io::Result<MmapMut> {
    // SAFETY: the file is sealed against shrinking, and the other side does not access it during our turn.
    unsafe { MmapMut::map_mut(file) }
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    #[test]
    fn the_reader_gets_what_changed_at_any_size() {
        let mut writer = SharedPixels::create().unwrap();
        let mut reader = SharedPixels::open(writer.file.try_clone().unwrap()).unwrap();
        for (width, height) in [(5, 9), (2001, 70), (4, 8)] {
            let mut image = RgbImage::new(width, height);
            assert_eq!(writer.write(&image).unwrap().unwrap().rows, 0..height as usize);
            assert_eq!(writer.write(&image).unwrap(), None);

            image.put_pixel(0, 2, Rgb([1, 2, 3]));
            image.put_pixel(width - 1, 6, Rgb([4, 5, 6]));
            let change = writer.write(&image).unwrap().unwrap();
            assert_eq!(change.rows, 2..7);
            assert_eq!(reader.read(&change).unwrap()[2 * change.stride() / 4].to_ne_bytes(), [1, 2, 3, 0]);
        }
    }
}

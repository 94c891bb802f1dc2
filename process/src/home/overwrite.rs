//! Overwrites a user's file, keeping its links, owner and mode, and keeping its old content if the disk is full.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use nix::errno::Errno;
use nix::fcntl::{FallocateFlags, FcntlArg, OFlag, fallocate, fcntl};
use nix::libc;
use nix::sys::stat::Mode;

use super::Folder;

pub(super) const NEW_FILE: Mode = Mode::from_bits_truncate(0o666);

/// Renames a finished copy over the file if that loses no metadata or link, and otherwise writes in place.
pub(super) fn overwrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let earlier = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        // Opening it also refuses a file that is read-only, which a rename would not.
        Ok(it) if it.is_file() && it.nlink() == 1 && !has_xattrs(&File::options().write(true).open(path)?) => Some(it),
        _ => return in_place(path, content),
    };
    match swap(path, earlier.as_ref(), content) {
        Err(error) if forbids_swapping(&error) => in_place(path, content),
        swapped => swapped,
    }
}

/// Follows links, and accepts devices and pipes. It reserves the space first, which is reliable except on copy-on-write
/// file systems.
pub(super) fn in_place(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = open_for_writing(path)?;
    if !file.metadata()?.is_file() {
        return file.write_all(content);
    }
    let length = content.len().try_into().map_err(|_| ErrorKind::FileTooLarge)?;
    if let Err(full @ (Errno::ENOSPC | Errno::EDQUOT)) =
        fallocate(&file, FallocateFlags::FALLOC_FL_KEEP_SIZE, 0, length)
    {
        return Err(full.into());
    }
    file.write_all(content)?;
    file.set_len(content.len() as u64)
}

/// Opens or creates a file for writing. A pipe with no reader is an error, since it would block forever.
pub(super) fn open_for_writing(path: &Path) -> io::Result<File> {
    match File::options().write(true).create(true).truncate(false).custom_flags(libc::O_NONBLOCK).open(path) {
        Err(error) if error.raw_os_error() == Some(libc::ENXIO) => {
            Err(io::Error::new(ErrorKind::BrokenPipe, "nothing reads from it"))
        }
        opened => opened.and_then(|file| Ok(fcntl(&file, FcntlArg::F_SETFL(OFlag::empty())).map(|_| file)?)),
    }
}

fn swap(path: &Path, earlier: Option<&Metadata>, content: &[u8]) -> io::Result<()> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::IsADirectory)?;
    // The temporary file must not be more accessible than the original.
    let mode = earlier.map_or(NEW_FILE, |_| Mode::S_IRUSR | Mode::S_IWUSR);
    Folder::open(folder)?.replace(name, mode, |temporary| {
        if let Some(earlier) = earlier {
            fchown(&*temporary, Some(earlier.uid()), Some(earlier.gid()))?;
            temporary.set_permissions(earlier.permissions())?;
        }
        temporary.write_all(content)
    })
}

/// The folder takes no new file, the owner cannot be passed on, or the file is a mount point, as in a container.
fn forbids_swapping(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | InvalidInput | Unsupported | ResourceBusy)
}

/// Extended attributes, such as an ACL or user tags. An SELinux label is ignored, since the copy gets one too.
fn has_xattrs(file: &File) -> bool {
    let mut names = [0; 32];
    // SAFETY: the call writes no more than the length that it is given. It fails if the names are longer.
    let length = unsafe { libc::flistxattr(file.as_raw_fd(), names.as_mut_ptr().cast(), names.len()) };
    let names = usize::try_from(length).ok().and_then(|length| names.get(..length));
    !matches!(names, Some(b"" | b"security.selinux\0"))
}

#[cfg(test)]
mod tests {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_file_keeps_its_mode_and_its_other_names() {
        let folder = tempfile::tempdir().unwrap();
        let [file, soft, hard] = ["file", "soft", "hard"].map(|name| folder.path().join(name));
        overwrite(&file, b"the first").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
        overwrite(&file, b"the second").unwrap();
        assert_eq!((fs::read(&file).unwrap(), file.metadata().unwrap().mode()), (b"the second".into(), 0o100640));

        symlink("file", &soft).unwrap();
        overwrite(&soft, b"third").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"third");

        fs::hard_link(&file, &hard).unwrap();
        overwrite(&file, b"").unwrap();
        assert_eq!(fs::read(&hard).unwrap(), b"");
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }

    #[test]
    fn a_pipe_that_nobody_reads_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        nix::unistd::mkfifo(&pipe, Mode::S_IRWXU).unwrap();
        assert_eq!(overwrite(&pipe, b"lost").unwrap_err().to_string(), "nothing reads from it");
    }

    #[test]
    fn a_pipe_is_written_into() {
        let (reader, writer) = io::pipe().unwrap();
        overwrite(format!("/dev/fd/{}", writer.as_raw_fd()).as_ref(), b"through").unwrap();
        drop(writer);
        assert_eq!(io::read_to_string(reader).unwrap(), "through");
    }
}

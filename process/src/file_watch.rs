//! Waiting for a file to appear or to change, by inotify.

use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

pub struct FileWatch {
    inotify: Inotify,
    readiness: AsyncFd<OwnedFd>,
}

impl FileWatch {
    /// `None` if the user has no inotify instance left.
    pub fn new() -> Option<Self> {
        let inotify = Inotify::init(InitFlags::IN_CLOEXEC | InitFlags::IN_NONBLOCK).ok()?;
        let descriptor = inotify.as_fd().try_clone_to_owned().ok()?;
        // SAFETY: an `OwnedFd` stays open, under one number, for as long as it lives.
        let readiness = unsafe { AsyncFd::register_with_interest(descriptor, Interest::READABLE) }.ok()?;
        Some(Self { inotify, readiness })
    }

    /// Watches the file or, while it is missing, the nearest folder above it. Call it before each check of the file.
    pub fn watch_path(&self, path: &Path) {
        let events = AddWatchFlags::IN_CREATE | AddWatchFlags::IN_MOVED_TO | AddWatchFlags::IN_MODIFY;
        // A file that is replaced by a rename reports only that its link count has changed.
        let _ = path.ancestors().find(|part| {
            self.inotify.add_watch(*part, events | AddWatchFlags::IN_ATTRIB | AddWatchFlags::IN_DELETE).is_ok()
        });
    }

    pub async fn changed(&self) {
        let _ = self.readiness.async_io(Interest::READABLE, |_| Ok(self.inotify.read_events()?)).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn each_step_towards_a_file_and_each_change_of_it_wakes_the_watch() {
        let folder = tempfile::tempdir().unwrap();
        let [inner, file, temporary] = ["inner", "inner/file", "draft"].map(|name| folder.path().join(name));
        std::fs::write(&temporary, "new").unwrap();
        let steps: [&dyn Fn() -> std::io::Result<()>; 4] = [
            &|| std::fs::create_dir(&inner),
            &|| std::fs::write(&file, ""),
            &|| std::fs::write(&file, "text"),
            &|| std::fs::rename(&temporary, &file),
        ];
        for step in steps {
            let watch = FileWatch::new().unwrap();
            watch.watch_path(&file);
            assert!(watch.inotify.read_events().is_err());
            step().unwrap();
            tokio::time::timeout(std::time::Duration::from_secs(120), watch.changed()).await.unwrap();
        }
    }
}

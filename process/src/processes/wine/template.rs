//! A Wine prefix in which no app has ever run, kept on disk because copying it is much cheaper than making one.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use nix::sys::stat::Mode;
use tokio_util::sync::CancellationToken;

use super::fonts::FontLinks;
use super::{PREFIX_NAME, installed_ntdlls};
use crate::executable::Executable;
use crate::home::Folder;
use crate::keeper::cleanup;

/// What a link to the home, such as Documents, points to in a template.
const HOME_LINK: &str = "~";
/// Registry values left out of a template. Wine generates the first on demand, so each home gets its own. The second
/// starts a program that we disable, which would print an error at every start.
const DROPPED_VALUES: [&str; 2] = ["\"MachineGuid\"=", "\"winemenubuilder\"="];
/// A link in the store, to the one template that has been flushed to disk and so serves after a reboot too.
const KEPT: &str = "kept";
const UNFINISHED: &str = ".wine-unfinished";
const REGISTRY: &str = "system.reg";
const USER_REGISTRY: &str = "user.reg";

/// What a copy's registry gets beyond the template's.
pub(super) struct Additions {
    /// Wine 8 takes its scale from the registry alone, and ignores the X server's.
    pub dpi: Option<u32>,
    pub fonts: FontLinks,
}

#[derive(Clone)]
pub(super) struct Template(PathBuf);

impl Template {
    /// The template for this Wine and this environment. `None` if we could not tell when this Wine is upgraded.
    pub fn locate(store: &Path, loader: &Path, env: &[(OsString, OsString)]) -> Option<Self> {
        let ntdlls = installed_ntdlls(loader).into_iter().filter_map(|ntdll| ntdll.metadata().ok());
        // Inode numbers are left out, since they differ between the containers of one image.
        let ntdlls: Vec<_> = ntdlls.map(|ntdll| (ntdll.mtime(), ntdll.len())).collect();
        let mut key = DefaultHasher::new();
        (loader, &ntdlls, super::lacks_32_bit(loader), env).hash(&mut key);
        let ending = format!("-{:016x}", key.finish());
        let own = Self(store.join(boot_id().ok()? + &ending));
        let kept = Self::kept_in(store).filter(|kept| kept.0.to_string_lossy().ends_with(&ending));
        (!ntdlls.is_empty()).then(|| kept.unwrap_or(own))
    }

    fn kept_in(store: &Path) -> Option<Self> {
        Some(Self(store.join(store.join(KEPT).read_link().ok()?.file_name()?))).filter(Self::exists)
    }

    fn store(&self) -> io::Result<&Path> {
        Ok(self.0.parent().ok_or(io::ErrorKind::NotFound)?)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn is_kept(&self) -> bool {
        self.store().ok().and_then(Self::kept_in).is_some_and(|kept| kept.0 == self.0)
    }

    /// Makes it serve after a reboot too, in place of the template that did. The caller holds the lock. It blocks.
    pub fn keep(&self) -> io::Result<()> {
        let store = self.store()?;
        nix::unistd::syncfs(File::open(&self.0)?)?;
        let _ = fs::remove_file(store.join(KEPT));
        symlink(self.0.file_name().unwrap_or_default(), store.join(KEPT))?;
        self.remove_outdated()
    }

    /// Removes the templates of earlier boots, except one that is kept.
    fn remove_outdated(&self) -> io::Result<()> {
        let (store, boot) = (self.store()?, boot_id()?);
        let kept = Self::kept_in(store).map(|kept| [kept.0, store.join(KEPT)]);
        let others = fs::read_dir(store)?.flatten();
        let outdated = others.filter(|other| !other.file_name().to_string_lossy().starts_with(&boot));
        let outdated = outdated.map(|other| other.path()).filter(|path| kept.iter().all(|kept| !kept.contains(path)));
        cleanup::remove(&outdated.collect::<Vec<_>>());
        Ok(())
    }

    pub fn exists(&self) -> bool {
        self.0.join(REGISTRY).exists()
    }

    /// Waits until no other process is making a template. It blocks.
    pub fn lock(&self) -> io::Result<File> {
        let store = self.store()?;
        fs::create_dir_all(store)?;
        let lock = File::open(store)?;
        lock.lock().map(|()| lock)
    }

    /// Makes the template from the prefix that Wine has just made in `home`. It blocks.
    pub fn publish(&self, home: &Path, cancel: &CancellationToken) -> io::Result<()> {
        let prefix = home.join(PREFIX_NAME);
        let registry = fs::read_to_string(prefix.join(REGISTRY))?;
        let is_kept = |line: &&str| !DROPPED_VALUES.iter().any(|value| line.starts_with(value));
        fs::write(prefix.join(REGISTRY), registry.split_inclusive('\n').filter(is_kept).collect::<String>())?;
        let copier = Copier { old_home: home, new_home: HOME_LINK.as_ref(), additions: None, cancel };
        copier.copy(&prefix, &Folder::open(home)?.enter_or_make(UNFINISHED.as_ref())?)?;
        // In this file Debian's Wine names the folder of the server's socket, which each prefix needs for itself.
        let _ = fs::remove_file(home.join(UNFINISHED).join("wineserver"));
        self.remove_outdated()?;
        cleanup::remove(std::slice::from_ref(&self.0));
        fs::rename(home.join(UNFINISHED), &self.0)
    }

    /// Copies the template into a home atomically, unless that has a prefix by then. It blocks.
    pub fn copy_to(
        &self,
        home: &Folder,
        home_path: &Path,
        additions: &Additions,
        cancel: &CancellationToken,
    ) -> io::Result<()> {
        let unfinished = format!("{UNFINISHED}-{}", std::process::id());
        let copy = || {
            let folder = home.enter_or_make(unfinished.as_ref())?;
            Copier { old_home: HOME_LINK.as_ref(), new_home: home_path, additions: Some(additions), cancel }
                .copy(&self.0, &folder)?;
            home.rename_to_unused(unfinished.as_ref(), PREFIX_NAME.as_ref())
        };
        copy().inspect_err(|_| cleanup::remove(&[home_path.join(&unfinished)]))
    }
}

struct Copier<'a> {
    old_home: &'a Path,
    new_home: &'a Path,
    additions: Option<&'a Additions>,
    cancel: &'a CancellationToken,
}

impl Copier<'_> {
    fn copy(&self, source: &Path, target: &Folder) -> io::Result<()> {
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            let (path, name, kind) = (entry.path(), entry.file_name(), entry.file_type()?);
            if self.cancel.is_cancelled() {
                return Err(io::ErrorKind::Interrupted.into());
            } else if kind.is_dir() {
                self.copy(&path, &target.enter_or_make(&name)?)?;
            } else if kind.is_symlink() {
                let link = path.read_link()?;
                target.link(&name, if link.starts_with(self.old_home) { self.new_home } else { &link })?;
            } else {
                let mut copy = copy_file(&path, target, &name)?;
                match self.additions {
                    Some(Additions { dpi, fonts }) if name == USER_REGISTRY => {
                        copy.write_all(fonts.user_key().as_bytes())?;
                        if let Some(dpi) = dpi {
                            writeln!(copy, "\n[Control Panel\\\\Desktop]\n\"LogPixels\"=dword:{dpi:08x}")?;
                        }
                    }
                    Some(Additions { fonts, .. }) if name == REGISTRY => {
                        copy.write_all(fonts.system_key(&fs::read_to_string(&path)?).as_bytes())?
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

/// Debugging information, which is three quarters of Debian's Wine, becomes a hole. The file keeps its size, and Wine
/// runs the installed original in any case.
fn copy_file(path: &Path, target: &Folder, name: &OsStr) -> io::Result<File> {
    let source = File::open(path)?;
    let metadata = source.metadata()?;
    let mut copy = target.create(name, Mode::from_bits_truncate(metadata.mode()))?;
    let useful = Executable::open(path).and_then(|executable| executable.length_without_debug_info());
    io::copy(&mut source.take(useful.unwrap_or(u64::MAX)), &mut copy)?;
    copy.set_len(metadata.len())?;
    Ok(copy)
}

/// Unless it is kept, a template serves for one boot only. A crash may have damaged an older one, and flushing it would
/// take seconds.
fn boot_id() -> io::Result<String> {
    Ok(fs::read_to_string("/proc/sys/kernel/random/boot_id")?.trim().to_owned())
}

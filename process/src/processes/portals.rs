//! The services that `portals` lets the bus start, each at its first use: the installed portals, and a keyring.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use diorama_error::{Code, OrFail, Result};

use super::bus::data_folders;
use super::folders::Folders;
use super::script::{quoted, write_script};
use crate::packages::{self, Package};

const FRONT_END: &str = "org.freedesktop.portal.Desktop";
const PERMISSIONS: &str = "org.freedesktop.impl.portal.PermissionStore";
const SECRETS: &str = "org.freedesktop.secrets";
/// They ask for the password of a further keyring that an app makes.
const PROMPTERS: [&str; 2] = ["org.gnome.keyring.SystemPrompter", "org.gnome.keyring.PrivatePrompter"];
/// Those that show their dialogs without their desktop, the best first. GNOME's needs GNOME's compositor.
const BACK_ENDS: [&str; 3] = ["gtk", "lxqt", "kde"];
/// Only the keyring's own files are protected by it, and those go with the display.
const PASSWORD: &str = "diorama";

/// What is installed. The document portal is left out, since it mounts a file system and only Flatpak apps need it.
#[derive(Debug)]
pub(super) struct Portals {
    data_folders: Vec<PathBuf>,
    front_end: String,
    back_end: &'static str,
    keyring: PathBuf,
}

/// What is not installed, and its package.
type Missing = (&'static str, &'static Package);

pub fn check_portals() -> Result<(), Missing> {
    Portals::search(data_folders(std::env::var_os("XDG_DATA_DIRS").as_deref())).map(drop)
}

impl Portals {
    pub fn find(data_folders: Vec<PathBuf>) -> Result<Self> {
        Self::search(data_folders).map_err(|(what, package)| {
            Code::Unavailable.because(format!("`portals` needs {what}, which is not installed. {}", package.fix()))
        })
    }

    fn search(data_folders: Vec<PathBuf>) -> Result<Self, Missing> {
        let front_end = command_of(&data_folders, FRONT_END).ok_or(("xdg-desktop-portal", &packages::PORTALS))?;
        let back_end = BACK_ENDS.into_iter().find(|name| service_file(&data_folders, &back_end_name(name)).is_some());
        let back_end = back_end.ok_or(("a back end for xdg-desktop-portal", &packages::PORTALS))?;
        let keyring = crate::find_program("gnome-keyring-daemon").ok_or(("gnome-keyring", &packages::KEYRING))?;
        Ok(Self { data_folders, front_end, back_end, keyring })
    }

    /// Adds them to the folder of the bus's services.
    pub fn provide(&self, folders: &Folders, services: &Path) -> Result<()> {
        self.write(folders, services).or_fail(Code::Limit, "Cannot configure the display's portals")
    }

    fn write(&self, folders: &Folders, services: &Path) -> io::Result<()> {
        let own = folders.provided.join("portals");
        fs::create_dir(&own)?;
        let service = |name: &str, script: String| {
            write_script(&own.join(name), &script)?;
            let definition = format!("[D-BUS Service]\nName={name}\nExec={}\n", quoted(&own.join(name)));
            fs::write(services.join(format!("{name}.service")), definition)
        };
        // Shown only these, the front end cannot choose the back end of a desktop that is not there.
        for name in [self.back_end, "gnome-keyring"] {
            let file = format!("{name}.portal");
            let installed = find_file(&self.data_folders, &format!("xdg-desktop-portal/portals/{file}"));
            installed.into_iter().try_for_each(|installed| symlink(installed, own.join(&file)))?;
        }
        fs::write(own.join("portals.conf"), format!("[preferred]\ndefault={};gnome-keyring;\n", self.back_end))?;
        service(FRONT_END, format!("XDG_DESKTOP_PORTAL_DIR={} exec {}", quoted(&own), self.front_end))?;

        // Whatever the display's home is, what these two store is thrown away.
        let (data, runtime) = (quoted(&folders.runtime.join("portals-data")), quoted(&folders.runtime));
        let private = format!(
            "unset GNOME_KEYRING_CONTROL\nexport HOME={data} XDG_DATA_HOME={data} XDG_CACHE_HOME={data} \
             XDG_RUNTIME_DIR={runtime}"
        );
        let keyring = format!("{} --foreground --unlock --components=secrets", quoted(&self.keyring));
        service(SECRETS, format!("{private}\nprintf {PASSWORD} | {keyring}"))?;
        if let Some(command) = command_of(&self.data_folders, PERMISSIONS) {
            service(PERMISSIONS, format!("{private}\nexec {command}"))?;
        }
        for name in PROMPTERS.into_iter().chain([back_end_name(self.back_end).as_str()]) {
            let installed = service_file(&self.data_folders, name);
            installed.into_iter().try_for_each(|file| symlink(file, services.join(format!("{name}.service"))))?;
        }
        Ok(())
    }
}

fn back_end_name(name: &str) -> String {
    format!("org.freedesktop.impl.portal.desktop.{name}")
}

fn find_file(data_folders: &[PathBuf], path: &str) -> Option<PathBuf> {
    data_folders.iter().map(|folder| folder.join(path)).find(|file| file.exists())
}

fn service_file(data_folders: &[PathBuf], name: &str) -> Option<PathBuf> {
    find_file(data_folders, &format!("dbus-1/services/{name}.service"))
}

fn command_of(data_folders: &[PathBuf], name: &str) -> Option<String> {
    let definition = fs::read_to_string(service_file(data_folders, name)?).ok()?;
    definition.lines().find_map(|line| Some(line.strip_prefix("Exec=")?.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_part_is_named_with_its_package() {
        let data = tempfile::tempdir().unwrap();
        let error = || Portals::find(vec![data.path().to_owned()]).unwrap_err();
        assert_eq!(error().code, Code::Unavailable);
        assert!(error().message.contains("needs xdg-desktop-portal,"), "{}", error());

        let services = data.path().join("dbus-1/services");
        fs::create_dir_all(&services).unwrap();
        fs::write(services.join(format!("{FRONT_END}.service")), "Exec=/bin/true").unwrap();
        assert!(error().message.contains("a back end") && error().message.contains("xdg-desktop-portal-gtk"));
    }
}

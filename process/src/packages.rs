//! The system packages that Diorama uses, by their names in each family of distributions.

use std::fs;
use std::path::PathBuf;

use diorama_error::{Code, Result};

use crate::search_path::find_program;

#[derive(Clone, Copy, Debug)]
pub struct Package {
    debian: &'static str,
    fedora: &'static str,
    arch: &'static str,
}

pub const XWAYLAND: Package = Package::new("xwayland", "xorg-x11-server-Xwayland", "xorg-xwayland");
pub const DBUS: Package = Package::new("dbus-daemon", "dbus-daemon", "dbus");
pub const PIXMAN: Package = Package::new("libpixman-1-0", "pixman", "pixman");
pub const XKBCOMMON: Package = Package::new("libxkbcommon0", "libxkbcommon", "libxkbcommon");
pub const KEYBOARD_DATA: Package = Package::new("xkb-data", "xkeyboard-config", "xkeyboard-config");
pub const ENGLISH: Package = Package::new(
    "tesseract-ocr tesseract-ocr-eng",
    "tesseract-devel tesseract-langpack-eng",
    "tesseract tesseract-data-eng",
);
pub const FONTS: Package = Package::new("fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu");
pub const CJK_FONTS: Package = Package::new("fonts-noto-cjk", "google-noto-sans-cjk-fonts", "noto-fonts-cjk");
pub(crate) const PORTALS: Package = Package::new(PORTAL_NAMES, PORTAL_NAMES, PORTAL_NAMES);
const PORTAL_NAMES: &str = "xdg-desktop-portal xdg-desktop-portal-gtk";
pub(crate) const KEYRING: Package = Package::new("gnome-keyring", "gnome-keyring", "gnome-keyring");
pub const WINE: Package = Package::new("wine wine64", "wine", "wine");
pub const WINE32: Package = Package::new("wine32:i386", "wine-core.i686", "wine");
pub const BUBBLEWRAP: Package = Package::new("bubblewrap", "bubblewrap", "bubblewrap");
pub const CROSS_COMPILER: Package = Package::new("gcc-mingw-w64-x86-64-win32", "mingw64-gcc", "mingw-w64-gcc");
pub const ACCESSIBILITY: Package = Package::new("at-spi2-core", "at-spi2-core", "at-spi2-core");

/// One command for root that installs all of these here, also where no list of packages has been fetched yet. `None`
/// on an unknown system.
pub fn install_command(packages: &[Package]) -> Option<String> {
    let (command, name): (_, fn(&Package) -> &'static str) = match Family::here()? {
        Family::Debian => ("apt-get update && apt-get install --yes --no-install-recommends", |it| it.debian),
        Family::Fedora => ("dnf install --assumeyes", |it| it.fedora),
        Family::Arch => ("pacman -S --needed --noconfirm", |it| it.arch),
    };
    Some(format!("{command} {}", packages.iter().map(name).collect::<Vec<_>>().join(" ")))
}

#[derive(Clone, Copy)]
enum Family {
    Debian,
    Fedora,
    Arch,
}

impl Family {
    fn here() -> Option<Self> {
        Self::of(&fs::read_to_string("/etc/os-release").ok()?)
    }

    fn of(os_release: &str) -> Option<Self> {
        let ids = os_release.lines().filter(|line| line.starts_with("ID=") || line.starts_with("ID_LIKE="));
        let families = [("debian", Self::Debian), ("fedora", Self::Fedora), ("arch", Self::Arch)];
        families.into_iter().find(|(name, _)| ids.clone().any(|line| line.contains(name))).map(|(_, family)| family)
    }
}

impl Package {
    pub const fn new(debian: &'static str, fedora: &'static str, arch: &'static str) -> Self {
        Self { debian, fedora, arch }
    }

    /// A sentence that says how to install it here.
    pub fn fix(&self) -> String {
        self.fix_on(Family::here())
    }

    fn fix_on(&self, family: Option<Family>) -> String {
        let Self { debian, fedora, arch } = self;
        let command = match family {
            Some(Family::Debian) if debian.ends_with(":i386") => {
                format!("dpkg --add-architecture i386 && apt-get update && apt-get install {debian}")
            }
            Some(Family::Debian) => format!("apt-get install {debian}"),
            Some(Family::Fedora) => format!("dnf install {fedora}"),
            Some(Family::Arch) => format!("pacman -S {arch}"),
            None => return format!("Install the package that Debian calls {debian}, Fedora {fedora} and Arch {arch}."),
        };
        format!("As root, run `{command}`.")
    }

    /// Finds one of its programs, or says how to get it.
    pub fn program(&self, name: &str) -> Result<PathBuf> {
        find_program(name).ok_or_else(|| Code::Unavailable.because(format!("{name} is not installed. {}", self.fix())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fix_is_for_the_distribution_at_hand() {
        assert_eq!(
            XWAYLAND.fix_on(Family::of("ID=ubuntu\nID_LIKE=debian")),
            "As root, run `apt-get install xwayland`."
        );
        assert_eq!(
            FONTS.fix_on(Family::of("ID=\"rocky\"\nID_LIKE=\"rhel fedora\"")),
            "As root, run `dnf install dejavu-sans-fonts`."
        );
        assert_eq!(DBUS.fix_on(Family::of("ID=arch")), "As root, run `pacman -S dbus`.");
        assert!(WINE32.fix_on(Family::of("ID=debian")).contains("--add-architecture i386"));
        assert!(
            XWAYLAND.fix_on(Family::of("ID=void")).contains("Debian calls xwayland, Fedora xorg-x11-server-Xwayland")
        );
    }
}

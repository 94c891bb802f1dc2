//! Identifies an app by its executable and its mapped files, since no protocol reports its toolkit.

use std::fs;

const EMULATORS: [&str; 5] = ["dosbox", "dosemu", "86box", "qemu", "virtualbox"];

/// A file that identifies each toolkit. The first match wins, since browsers, Java and Qt load GTK for its theme.
const MARKER_FILES: [(&str, Toolkit); 13] = [
    // JavaFX and SWT make their windows with GTK, even where they have loaded AWT.
    ("/libglassgtk", Toolkit::Other),
    ("/libswt-", Toolkit::Other),
    // It loads AWT for some of its wizards.
    ("/libvclplug_gtk3lo.so", Toolkit::LibreOffice),
    ("/libawt_xawt.so", Toolkit::Awt),
    ("/resources.pak", Toolkit::Chromium),
    ("/libxul.so", Toolkit::Firefox),
    ("/libQt5Gui", Toolkit::Qt),
    ("/libQt6Gui", Toolkit::Qt),
    ("/libgtk-4.so", Toolkit::Gtk4),
    ("/libgtk-3.so", Toolkit::Gtk3),
    ("/libtk8", Toolkit::Tk),
    ("/libtcl9tk", Toolkit::Tk),
    ("/_tkinter.", Toolkit::Tk),
];

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    /// Electron too.
    Chromium,
    Firefox,
    /// Its own controls, mixed with those of GTK 3.
    LibreOffice,
    /// Java's own, which Swing is built on.
    Awt,
    Tk,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct AppKind {
    pub toolkit: Toolkit,
    /// The major and minor version of GTK or Qt.
    pub version: Option<(u32, u32)>,
    /// For a Windows program, the path of Wine's loader.
    pub wine_loader: Option<String>,
    /// Whether it emulates a PC, with its keyboard.
    pub is_emulator: bool,
    /// Whether it has loaded the library that puts Java's controls on the accessibility bus.
    pub has_java_bridge: bool,
}

impl AppKind {
    /// `app_id` is that of one of the process's windows.
    pub fn of(pid: Option<u32>, app_id: &str) -> Self {
        let maps = pid.and_then(|pid| fs::read(format!("/proc/{pid}/maps")).ok()).unwrap_or_default();
        let program = pid.and_then(|pid| fs::read_link(format!("/proc/{pid}/exe")).ok()).unwrap_or_default();
        Self::from_files(&program.to_string_lossy(), &String::from_utf8_lossy(&maps), app_id)
    }

    fn from_files(program: &str, maps: &str, app_id: &str) -> Self {
        let marker = MARKER_FILES.iter().find_map(|(file, toolkit)| Some((*toolkit, maps.split_once(file)?.1)));
        let (toolkit, rest) = marker.unwrap_or_default();
        let loader = program.trim_end_matches("-preloader");
        Self {
            toolkit,
            version: version(toolkit, rest.lines().next().unwrap_or_default()),
            wine_loader: matches!(loader.rsplit('/').next(), Some("wine" | "wine64")).then(|| loader.to_owned()),
            is_emulator: EMULATORS.iter().any(|name| app_id.to_lowercase().contains(name)),
            has_java_bridge: maps.contains("/libatk-wrapper.so"),
        }
    }
}

/// From the end of a library's name: GTK 4.8.3 is `libgtk-4.so.1.800.3`, and Qt 5.15.8 is `libQt5Gui.so.5.15.8`.
fn version(toolkit: Toolkit, ending: &str) -> Option<(u32, u32)> {
    let mut numbers = ending.split('.').filter_map(|part| part.parse::<u32>().ok());
    let (first, second) = numbers.next().zip(numbers.next())?;
    match toolkit {
        Toolkit::Gtk3 => Some((3, second / 100)),
        Toolkit::Gtk4 => Some((4, second / 100)),
        Toolkit::Qt => Some((first, second)),
        _ => None,
    }
}

impl Toolkit {
    /// From AT-SPI's `ToolkitName`, for an app that has its toolkit linked in statically.
    pub fn named(name: &str) -> Self {
        match name {
            "gtk" => Self::Gtk3,
            "GTK" => Self::Gtk4,
            "Qt" => Self::Qt,
            "Chromium" => Self::Chromium,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_app_is_known_by_its_files() {
        let gtk3 = "r--p /usr/lib/libgtk-3.so.0.2406.32\n";
        for (other_files, toolkit, version) in [
            ("", Toolkit::Gtk3, Some((3, 24))),
            ("/usr/lib/libgtk-4.so.1.1800.6", Toolkit::Gtk4, Some((4, 18))),
            ("/usr/lib/libQt6Gui.so.6.8.2", Toolkit::Qt, Some((6, 8))),
            ("/venv/PyQt5/libQt5Gui.so.5", Toolkit::Qt, None),
            ("/opt/code/resources.pak", Toolkit::Chromium, None),
            ("/jdk/libawt_xawt.so", Toolkit::Awt, None),
            ("/jdk/libawt_xawt.so\n/fx/libglassgtk3.so", Toolkit::Other, None),
        ] {
            let kind = AppKind::from_files("/usr/bin/app", &format!("{gtk3}{other_files}"), "app");
            assert_eq!(kind, AppKind { toolkit, version, ..AppKind::default() }, "{other_files}");
        }
        assert!(AppKind::from_files("/jdk/java", "/jni/libatk-wrapper.so.6.0.0", "app").has_java_bridge);
        let kind = AppKind::from_files("/usr/lib/wine/wine64-preloader", "", "DOSBox.exe");
        assert_eq!((kind.wine_loader.as_deref(), kind.is_emulator), (Some("/usr/lib/wine/wine64"), true));
    }
}

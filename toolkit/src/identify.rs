//! The kinds of app that need text typed in a way of their own.

use crate::Window;

const EMULATORS: [&str; 5] = ["dosbox", "dosemu", "86box", "qemu", "virtualbox"];

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Toolkit {
    /// Electron too.
    Chromium,
    Firefox,
    /// Java's own, which Swing is built on.
    Awt,
    /// Of a PC, with its keyboard.
    Emulator,
    Other,
}

impl Toolkit {
    /// No protocol tells an app's toolkit, but the files in its memory do.
    pub fn of(window: &Window) -> Self {
        let maps = window.pid.and_then(|pid| std::fs::read(format!("/proc/{pid}/maps")).ok()).unwrap_or_default();
        let maps = String::from_utf8_lossy(&maps);
        let app_id = window.app_id.to_lowercase();
        if EMULATORS.iter().any(|name| app_id.contains(name)) {
            Self::Emulator
        // JavaFX and SWT make their windows with GTK, even where they have loaded AWT.
        } else if maps.contains("/libawt_xawt.so") && !maps.contains("/libglassgtk") && !maps.contains("/libswt-") {
            Self::Awt
        } else if maps.contains("/resources.pak") {
            Self::Chromium
        } else if maps.contains("/libxul.so") {
            Self::Firefox
        } else {
            Self::Other
        }
    }

    /// Whether it confirms keys as soon as it has queued them for another thread or process.
    pub fn confirms_early(self) -> bool {
        matches!(self, Self::Chromium | Self::Firefox | Self::Awt)
    }
}

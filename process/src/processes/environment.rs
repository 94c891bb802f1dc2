//! The environment of a display's apps: the caller's, with the host desktop's variables replaced by the display's.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use nix::unistd::Uid;

use super::folders::Folders;
use super::{HomeChoice, Setup, ShellChoice, bus, wine};
use crate::search_path::DEFAULT_PATH;

/// These lead to the host's desktop. A final `*` is a wildcard.
#[rustfmt::skip]
const HOST_DESKTOP: &[&str] = &[
    // Windows, prompts, keys and D-Bus calls would go to the host's session.
    "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XAUTHORITY", "ICEAUTHORITY", "SESSION_MANAGER", "WINDOWID",
    "WINDOWPATH", "DBUS_SESSION_*", "DBUS_STARTER_*", "AT_SPI_*", "XDG_SESSION_ID", "XDG_SESSION_PATH", "XDG_SEAT*",
    "XDG_VTNR", "XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID", "DESKTOP_AUTOSTART_ID", "IBUS_ADDRESS*",
    // Apps would control the host's compositor, keyring, terminal or editor, or open their windows in it.
    "SWAYSOCK", "I3SOCK", "NIRI_SOCKET", "HYPRLAND_*", "WAYFIRE_SOCKET", "MIR_SOCKET",
    "GNOME_SETUP_DISPLAY", "GNOME_TERMINAL_*", "GNOME_KEYRING_*", "KONSOLE_DBUS_*",
    "KITTY_LISTEN_ON", "ALACRITTY_SOCKET", "WEZTERM_UNIX_SOCKET", "VSCODE_IPC_HOOK*", "TMUX", "TMUX_PANE",
];
/// These tune toolkits for the host's desktop, as do [`SCALES`] and [`BACK_ENDS`]. Only a foreground command keeps
/// them, since a CI job sets them on purpose.
#[rustfmt::skip]
const TUNING: &[&str] = &[
    // Apps would assume the host's desktop environment.
    "XDG_SESSION_*", "XDG_CURRENT_DESKTOP", "XDG_MENU_PREFIX", "DESKTOP_*", "GDMSESSION", "GNOME_DESKTOP_SESSION_ID",
    "KDE_FULL_SESSION", "KDE_SESSION_*",
    // These name a portal or an input method that this display may not have, or turn accessibility off.
    "GTK_USE_PORTAL", "GTK_MODULES", "GTK3_MODULES", "GTK_IM_MODULE", "GTK_A11Y", "NO_AT_BRIDGE",
    "QT_QPA_PLATFORMTHEME", "QT_IM_MODULE*", "QT_WAYLAND_*", "SDL_IM_MODULE", "XMODIFIERS", "IBUS_*",
];
const SCALES: &[&str] = &["GDK_SCALE", "GDK_DPI_SCALE", "QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS", "QT_FONT_DPI"];
/// Each names a toolkit's back end, or several to try in turn.
#[rustfmt::skip]
const BACK_ENDS: &[&str] = &[
    "GDK_BACKEND", "QT_QPA_PLATFORM", "SDL_VIDEODRIVER", "SDL_VIDEO_DRIVER", "CLUTTER_BACKEND", "EGL_PLATFORM",
    "WINIT_UNIX_BACKEND", "ELECTRON_OZONE_PLATFORM_HINT", "MOZ_ENABLE_WAYLAND",
];
/// These lead to the user's sound server or sound card. SDL 3 has a second spelling.
const HOST_SOUND: &[&str] =
    &["PULSE_*", "PIPEWIRE_*", "JACK_*", "SDL_AUDIODRIVER", "SDL_AUDIO_DRIVER", "AUDIODEV", "ALSA_*"];
/// These lead into the user's real home, or to the wineserver of a prefix there.
const REAL_HOME: &[&str] =
    &["WINEPREFIX", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_BIN_HOME"];

/// All that a sandbox inherits, beside a foreground command's [`SCALES`] and [`BACK_ENDS`]. Any other variable may hold
/// a secret, or a path that is not there.
const SANDBOX_INHERITS: &[&str] = &["LANG", "LANGUAGE", "LC_*", "LOGNAME", "TERM", "TZ", "USER"];

/// What makes toolkits work here with no set-up. An inherited value that was not scrubbed wins.
const TOOLKIT_DEFAULTS: [(&str, &str); 7] = [
    // With no GPU, GTK 4 paints several times sooner by cairo than by OpenGL.
    ("GSK_RENDERER", "cairo"),
    // The display's bus does not start gvfs, so GIO need not load its module and look for it.
    ("GIO_USE_VFS", "local"),
    // Qt 5 and 6, Chromium and Firefox, in this order, expose an accessibility tree only when told to.
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
    ("ACCESSIBILITY_ENABLED", "1"),
    ("GNOME_ACCESSIBILITY", "1"),
    // Java's AWT leaves its windows blank under a window manager that it does not know, unless it is told this.
    ("_JAVA_AWT_WM_NONREPARENTING", "1"),
    // SDL drops the click that gives its window the focus.
    ("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1"),
];

/// An ALSA configuration whose only device takes sound and drops it. Without one, programs open the sound card.
pub(super) const SILENT_ALSA: (&str, &str) = ("silent-alsa.conf", "pcm.default { type null }\n");

#[derive(Clone, Default)]
pub(super) struct Environment(BTreeMap<OsString, OsString>);

impl From<BTreeMap<OsString, OsString>> for Environment {
    fn from(variables: BTreeMap<OsString, OsString>) -> Self {
        Self(variables)
    }
}

impl Environment {
    /// What all apps of a display start from.
    pub fn of_display(setup: &Setup, folders: &Folders) -> Self {
        let mut env = Self(setup.inherited.clone());
        let user_runtime = env.get("XDG_RUNTIME_DIR").map(PathBuf::from);
        env.remove(HOST_DESKTOP);
        if !setup.foreground {
            env.remove(&[TUNING, SCALES, BACK_ENDS].concat());
        }
        if setup.sandbox.is_some() {
            let inherited = [SANDBOX_INHERITS, SCALES, BACK_ENDS].concat();
            env.0.retain(|name, _| matches_any(name, &inherited));
            if Uid::effective().is_root() {
                // Without capabilities root can make a user namespace but not map itself into it. Firefox 153 tests
                // only the first, and then every tab crashes.
                env.set("MOZ_ASSUME_USER_NS", "0");
            }
        }
        if setup.audio {
            env.pass_sound(&user_runtime.unwrap_or_else(|| format!("/run/user/{}", Uid::effective()).into()));
        } else {
            // SDL's `disk` driver writes to a file, and reaches no device.
            let is_disk = |name: &&str| setup.foreground && env.get(name).is_some_and(|driver| driver == "disk");
            let kept: Vec<_> = ["SDL_AUDIODRIVER", "SDL_AUDIO_DRIVER"].into_iter().filter(is_disk).collect();
            env.disable_sound(folders);
            kept.into_iter().for_each(|name| env.set(name, "disk"));
        }
        if !matches!(setup.home, HomeChoice::User) {
            env.remove(REAL_HOME);
        }
        // Temporary files go with a throwaway home. A sandbox has its own /tmp. Any other home keeps the caller's
        // TMPDIR, through which programs such as Debian's Wine find their other instances.
        if matches!(setup.home, HomeChoice::Temp) && setup.sandbox.is_none() {
            env.set("TMPDIR", &folders.temporary);
        }
        wine::tmpdir::replace_for_display(&mut env);
        // Settings, sockets and single-instance checks stay within the display.
        env.set("HOME", &folders.home);
        env.set("XDG_RUNTIME_DIR", &folders.runtime);
        env.set("DBUS_SESSION_BUS_ADDRESS", bus::address(folders));
        // Where it is built to prefer dbus-broker, as on Fedora and Arch, the accessibility bus's launcher would start
        // that, which needs the systemd user session that this bus does not have.
        env.set("ATSPI_DBUS_IMPLEMENTATION", "dbus-daemon");
        // A `diorama` command inside the display then needs no `--id`.
        env.set("DIORAMA_DISPLAY", &setup.display);
        // A sandbox inherits no PATH, and some MCP clients pass none.
        env.set_default("PATH", DEFAULT_PATH);
        TOOLKIT_DEFAULTS.into_iter().for_each(|(name, value)| env.set_default(name, value));
        env.ensure_locale(setup.foreground);
        env
    }

    /// Points at the display's servers, or at just one of them.
    pub fn offer(&mut self, shell: ShellChoice, folders: &Folders, x11_number: Option<u32>) {
        let x11_number = x11_number.filter(|_| shell != ShellChoice::Wayland);
        self.keep_back_ends(x11_number.is_some(), shell != ShellChoice::X11);
        if let Some(number) = x11_number {
            self.set("DISPLAY", format!(":{number}"));
            self.set("XAUTHORITY", folders.auth_file());
        }
        if shell != ShellChoice::X11 {
            self.set("WAYLAND_DISPLAY", folders.wayland_socket());
        }
        if x11_number.is_some() {
            // Qt 5, Chromium and Electron choose by this. X11 works in every build of them, and Wayland does not.
            self.set("XDG_SESSION_TYPE", "x11");
        } else {
            // Chromium chooses by this.
            self.set("XDG_SESSION_TYPE", "wayland");
            // Qt 5 under GNOME, SDL 2 and Electron before 38 try X11 first. A program that is started outside with
            // these variables still has the host's DISPLAY, and would open there.
            self.set_default("QT_QPA_PLATFORM", "wayland");
            self.set_default("SDL_VIDEODRIVER", "wayland");
            self.set_default("ELECTRON_OZONE_PLATFORM_HINT", "wayland");
        }
    }

    /// Java takes its home from the user's account, and not from `HOME`. It prints these options whenever there are
    /// any, which breaks a script that reads `java -version`, so an app that may be such a script gets no new variable.
    pub fn set_java_user_home(&mut self, is_java: bool) {
        const OPTIONS: &str = "JAVA_TOOL_OPTIONS";
        let options = self.0.get(OsStr::new(OPTIONS)).map(OsString::as_os_str).or(is_java.then_some("".as_ref()));
        let Some((home, options)) = self.get("HOME").zip(options) else { return };
        // Java joins quoted parts as a shell does, and has no escapes. The last value wins.
        let home = home.to_string_lossy().replace('\'', r#"'"'"'"#);
        self.set(OPTIONS, [options, format!("-Duser.home='{home}'").as_ref()].join(OsStr::new(" ")));
    }

    /// Drops each inherited back end that needs a protocol which is not offered, or that draws on the host's screen.
    fn keep_back_ends(&mut self, has_x11: bool, has_wayland: bool) {
        // Qt's options follow a colon. The digits are Firefox's.
        let works = |choice: &&str| match choice.split(':').next().unwrap_or_default().trim().to_lowercase().as_str() {
            "x11" | "xcb" | "0" => has_x11,
            "eglfs" | "linuxfb" | "vkkhrdisplay" | "kmsdrm" | "directfb" | "drm" | "gbm" => false,
            name => has_wayland || !(name.starts_with("wayland") || name == "1"),
        };
        for &name in BACK_ENDS {
            let Some(value) = self.get(name).map(|value| value.to_string_lossy().into_owned()) else { continue };
            let separator = if name == "QT_QPA_PLATFORM" { ";" } else { "," };
            match value.split(separator).filter(works).collect::<Vec<_>>().join(separator) {
                kept if kept.is_empty() => self.remove(&[name]),
                kept => self.set(name, kept),
            }
        }
    }

    /// Sound libraries look in `XDG_RUNTIME_DIR` and `HOME`, which are now the display's, so name the user's own.
    fn pass_sound(&mut self, user_runtime: &Path) {
        let pulse = user_runtime.join("pulse/native");
        if pulse.exists() {
            self.set_default("PULSE_SERVER", format!("unix:{}", pulse.display()));
        }
        let cookie = self.get("HOME").map(|home| Path::new(home).join(".config/pulse/cookie"));
        if let Some(cookie) = cookie.filter(|cookie| cookie.exists()) {
            self.set_default("PULSE_COOKIE", cookie);
        }
        self.set_default("PIPEWIRE_RUNTIME_DIR", user_runtime);
    }

    /// The sockets of the user's sound server, if apps are pointed to it.
    pub fn sound_sockets(&self) -> impl Iterator<Item = PathBuf> {
        let pulse =
            self.get("PULSE_SERVER").and_then(|server| server.to_str()?.strip_prefix("unix:")).map(PathBuf::from);
        let pipewire = self.get("PIPEWIRE_RUNTIME_DIR").map(|folder| Path::new(folder).join("pipewire-0"));
        pulse.into_iter().chain(pipewire).filter(|socket| socket.exists())
    }

    fn disable_sound(&mut self, folders: &Folders) {
        self.remove(HOST_SOUND);
        // Given a server, even one that is not there, libpulse neither searches for another nor starts one.
        self.set("PULSE_SERVER", format!("unix:{}", folders.runtime.join("no-sound").display()));
        self.set("ALSA_CONFIG_PATH", folders.provided.join(SILENT_ALSA.0));
        // Many games give up when they find no device at all.
        self.set("SDL_AUDIODRIVER", "dummy");
    }

    /// Without a UTF-8 locale, terminals and Wine drop every character beyond ASCII.
    fn ensure_locale(&mut self, keeps_chosen: bool) {
        match self.locale() {
            None => self.set("LANG", "C.UTF-8"),
            Some(_) if keeps_chosen => {}
            Some((name, locale)) if locale == "C" || locale == "POSIX" || !is_installed(locale) => {
                self.set(name, "C.UTF-8")
            }
            Some(_) => {}
        }
    }

    /// The variable that decides the character set, and its value.
    pub fn locale(&self) -> Option<(&'static str, &OsStr)> {
        ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(|name| Some((name, self.get(name)?)))
    }

    /// An empty value counts as none.
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.0.get(OsStr::new(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.0.insert(name.into(), value.as_ref().to_owned());
    }

    pub fn set_all(&mut self, values: &BTreeMap<String, String>) {
        values.iter().for_each(|(name, value)| self.set(name, value));
    }

    fn set_default(&mut self, name: &str, value: impl AsRef<OsStr>) {
        if self.get(name).is_none() {
            self.set(name, value);
        }
    }

    pub fn remove(&mut self, patterns: &[&str]) {
        self.0.retain(|name, _| !matches_any(name, patterns));
    }

    pub fn into_pairs(self) -> Vec<(OsString, OsString)> {
        self.0.into_iter().collect()
    }
}

fn matches_any(name: &OsStr, patterns: &[&str]) -> bool {
    let name = name.to_string_lossy();
    patterns.iter().any(|pattern| pattern.strip_suffix('*').map_or(name == *pattern, |start| name.starts_with(start)))
}

/// Containers often name a locale that they do not have, and programs then fall back to ASCII.
fn is_installed(locale: &OsStr) -> bool {
    use nix::libc;
    let Ok(name) = std::ffi::CString::new(locale.as_encoded_bytes()) else { return false };
    // SAFETY: `name` is a C string, and the locale that we get, if any, is freed once and used for nothing else.
    unsafe {
        let loaded = libc::newlocale(libc::LC_CTYPE_MASK, name.as_ptr(), std::ptr::null_mut());
        if !loaded.is_null() {
            libc::freelocale(loaded);
        }
        !loaded.is_null()
    }
}

//! Turns apps' requests to open a URL into messages to the supervisor, so that no browser starts.
//!
//! With the user's real home, a browser would pass the URL to its instance on the user's desktop.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::bus;
use super::confinement::LAUNCHER;
use super::environment::Environment;
use super::folders::Folders;
use super::script::{quoted, write_script};

/// The first argument that makes our program report a URL. The bus's address and the URL follow.
pub const URL_ROLE: &str = "__open-url";
const HANDLED: [&str; 6] = [
    "x-scheme-handler/http",
    "x-scheme-handler/https",
    "x-scheme-handler/ftp",
    "x-scheme-handler/mailto",
    "x-scheme-handler/tel",
    "text/html",
];
const DEFAULT_DATA_DIRS: &str = "/usr/local/share:/usr/share";

/// Reports `$target` if it is a URL or a web page. Any other file opens in the display, as it would on a desktop.
const REPORT_URL: &str = r#"case $target in
*.html | *.htm) case $target in file://* | *://* | /*) exec "$report" "$target" ;; esac ;;
file://* | /* | -*) ;;
*://* | mailto:* | tel:* | sms:* | magnet:*) exec "$report" "$target" ;;
esac"#;
/// For Qt, Electron, Wine and scripts.
const XDG_OPEN: &str = r#"case $1 in *.html | *.htm) exec "$report" "$1" ;; esac
IFS=:
set -f
for folder in $PATH; do
    # The copy of another display, within which this one was opened, would call this one again.
    if [ -x "$folder/xdg-open" ] && [ ! -e "$folder/diorama-open-url" ]; then exec "$folder/xdg-open" "$@"; fi
done
exec "$report" "$1""#;
/// GLib starts every handler through this, so also a browser that the user's own settings name.
const GIO_LAUNCH: &str = r#"export GIO_LAUNCHED_DESKTOP_FILE_PID=$$
exec "$@""#;

fn programs(folders: &Folders) -> PathBuf {
    folders.provided.join("bin")
}

pub(super) fn provide_handlers(folders: &Folders, is_sandboxed: bool) -> io::Result<()> {
    let (programs, applications) = (programs(folders), folders.provided.join("applications"));
    [&programs, &applications].into_iter().try_for_each(fs::create_dir)?;
    let own_program = if is_sandboxed { LAUNCHER.into() } else { env::current_exe()? };
    let report = programs.join("diorama-open-url");
    let address = bus::address(folders);
    write_script(&report, &format!("exec {} {URL_ROLE} {} \"$@\"", quoted(&own_program), quoted(Path::new(&address))))?;
    for (name, rest) in [("xdg-open", XDG_OPEN), ("diorama-gio-launch", GIO_LAUNCH)] {
        let script = format!("report={}\nfor target; do :; done\n{REPORT_URL}\n{rest}", quoted(&report));
        write_script(&programs.join(name), &script)?;
    }
    let entry = "[Desktop Entry]\nType=Application\nName=Diorama\nNoDisplay=true";
    let entry = format!("{entry}\nExec={} %u\nMimeType={};\n", quoted(&report), HANDLED.join(";"));
    fs::write(applications.join("diorama-open-url.desktop"), entry)?;
    let types = HANDLED.map(|kind| format!("{kind}=diorama-open-url.desktop;\n")).concat();
    fs::write(
        applications.join("mimeapps.list"),
        format!("[Default Applications]\n{types}[Added Associations]\n{types}"),
    )
}

pub(super) fn redirect(env: &mut Environment, folders: &Folders) {
    let programs = programs(folders);
    env.set("BROWSER", programs.join("diorama-open-url"));
    env.set("GIO_LAUNCH_DESKTOP", programs.join("diorama-gio-launch"));
    for (name, first) in [("PATH", &programs), ("XDG_DATA_DIRS", &folders.provided)] {
        let rest = env.get(name).unwrap_or(DEFAULT_DATA_DIRS.as_ref());
        env.set(name, [first.as_os_str(), rest].join(":".as_ref()));
    }
}

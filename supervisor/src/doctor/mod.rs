//! Finds out whether this machine has what Diorama needs, and says how to get the rest.

pub(crate) mod sockets;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use diorama_error::Result;
use diorama_process::packages::{self, Package};
use diorama_process::{find_program, sandbox, user_folder, wine};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::process::Command;
use tokio::time::timeout;

/// The first argument that makes our program the window that `doctor` types into.
pub const WINDOW_ROLE: &str = "__doctor-window";
const VERSION_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, JsonSchema, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub ok: bool,
    pub optional: bool,
    /// What was found, or what does not work without it.
    pub detail: String,
    pub fix: Option<String>,
    /// Whether the reply's `install` mends it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_install: bool,
    #[serde(skip)]
    missing: Option<Package>,
}

impl Check {
    pub fn passed(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, ok: true, optional: false, detail: detail.into(), fix: None, in_install: false, missing: None }
    }

    pub fn failed(name: &'static str, detail: impl Into<String>, fix: String) -> Self {
        Self { ok: false, fix: Some(fix), ..Self::passed(name, detail) }
    }

    fn lacks(name: &'static str, detail: String, package: &Package) -> Self {
        Self { missing: Some(*package), ..Self::failed(name, detail, package.fix()) }
    }

    /// `found` describes what is there, and `impact` what does not work otherwise.
    fn of(name: &'static str, package: &Package, found: Option<String>, impact: &str) -> Self {
        found.map_or_else(|| Self::lacks(name, format!("Not found: {impact}."), package), |it| Self::passed(name, it))
    }

    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }
}

/// The checks that need no display.
pub(crate) async fn static_checks() -> Vec<Check> {
    let (xwayland, bus, wine, sandbox) = tokio::join!(
        program(
            "Xwayland",
            find_program("Xwayland"),
            "-version",
            &packages::XWAYLAND,
            "no X11 or Wine program can run"
        ),
        program("dbus-daemon", find_program("dbus-daemon"), "--version", &packages::DBUS, "no display can open"),
        program("wine", wine::loader(), "--version", &packages::WINE, "no Windows program can run"),
        bubblewrap(),
    );
    let mut checks = vec![xwayland, bus, keyboard_data(), english(), fonts(), folder(), unix_sockets()];
    checks.extend(libraries());
    // Wine, the further fonts and the portals are many times the size of all the rest, and few programs need them.
    let [wine, wine32] = [wine, wine32()].map(|check| Check { missing: None, ..check });
    checks.extend([wine, wine32, sandbox, accessibility(), wine_controls()].map(Check::optional));
    checks.extend([east_asian_fonts(), portals()].map(|check| Check { missing: None, ..check }.optional()));
    checks
}

/// The one command that installs what these checks have missed, which it marks.
pub fn install_command(checks: &mut [Check]) -> Option<String> {
    let missing: Vec<_> = checks.iter().filter_map(|check| check.missing).collect();
    let command = packages::install_command(&missing).filter(|_| !missing.is_empty())?;
    checks.iter_mut().for_each(|check| check.in_install = check.missing.is_some());
    Some(command)
}

fn libraries() -> impl Iterator<Item = Check> {
    diorama_display::LIBRARIES.iter().map(|&(name, library, package)| match library.check() {
        Ok(()) => Check::passed(name, library.file),
        Err(cause) => Check::lacks(name, format!("No display can open: {cause}"), &package),
    })
}

/// Runs the program, since it may exist and yet lack its libraries.
async fn program(
    name: &'static str,
    file: Option<PathBuf>,
    version_flag: &str,
    package: &Package,
    impact: &str,
) -> Check {
    let Some(file) = file else { return Check::of(name, package, None, impact) };
    match first_line(Command::new(&file).arg(version_flag)).await {
        Ok(version) => Check::passed(name, format!("{version} ({})", file.display())),
        Err(cause) => {
            Check::failed(name, format!("{} does not run, so {impact}: {cause}", file.display()), package.fix())
        }
    }
}

/// Makes a sandbox, since many systems have the program and forbid what it does.
async fn bubblewrap() -> Check {
    const NAME: &str = "bubblewrap";
    let command = sandbox::probe_command().unwrap_or_default();
    let Some((program, arguments)) = command.split_first() else {
        return Check::of(NAME, &packages::BUBBLEWRAP, None, "`sandbox` is unavailable");
    };
    match first_line(Command::new(program).args(arguments)).await {
        Ok(_) => Check::passed(NAME, format!("It can make a sandbox ({})", program.display())),
        Err(cause) => Check::failed(NAME, format!("It cannot make a sandbox: {cause}"), sandbox::advice().to_owned()),
    }
}

/// The first line that a command prints, as an error if the command fails.
async fn first_line(command: &mut Command) -> Result<String, String> {
    let run = command.stdin(Stdio::null()).kill_on_drop(true).output();
    let output = timeout(VERSION_TIMEOUT, run).await.map_err(|_| "it hangs")?.map_err(|error| error.to_string())?;
    let printed = if output.stdout.is_empty() { &output.stderr } else { &output.stdout };
    let line = String::from_utf8_lossy(printed).lines().next().unwrap_or_default().to_owned();
    if output.status.success() { Ok(line) } else { Err(line) }
}

fn keyboard_data() -> Check {
    let root = env::var_os("XKB_CONFIG_ROOT").map_or_else(|| "/usr/share/X11/xkb".into(), PathBuf::from);
    let found = root.join("symbols/us").exists().then(|| root.display().to_string());
    Check::of("keyboard data", &packages::KEYBOARD_DATA, found, "no display can open")
}

fn english() -> Check {
    let languages = diorama_vision::Reader::languages();
    let found =
        languages.iter().any(|language| language == "eng").then(|| format!("Languages: {}", languages.join(", ")));
    Check::of(
        "tesseract",
        &packages::ENGLISH,
        found,
        "without Tesseract and its English data, no text can be read or clicked",
    )
}

fn fonts() -> Check {
    let found = ["/usr/share/fonts", "/usr/local/share/fonts"].into_iter().find(|folder| holds_font(Path::new(folder)));
    Check::of("fonts", &packages::FONTS, found.map(str::to_owned), "apps draw boxes in place of text")
}

fn east_asian_fonts() -> Check {
    const NAME: &str = "CJK fonts";
    let scripts = [("Japanese", 'あ'), ("Chinese", '们'), ("Korean", '한')];
    let files = scripts.map(|(script, letter)| diorama_compositor::font_file_with(letter).ok_or(script));
    let missing: Vec<_> = files.iter().filter_map(|file| file.err()).collect();
    match files {
        [Ok(file), Ok(_), Ok(_)] => Check::passed(NAME, file.display().to_string()),
        _ => {
            let impact = format!("apps and title bars draw boxes in place of {}", missing.join(", "));
            Check::of(NAME, &packages::CJK_FONTS, None, &impact)
        }
    }
}

fn portals() -> Check {
    match diorama_process::check_portals() {
        Ok(()) => Check::passed("portals", "The portals and the keyring are installed"),
        Err((what, package)) => Check::of("portals", package, None, &format!("`portals` needs {what}")),
    }
}

fn holds_font(folder: &Path) -> bool {
    folder.read_dir().into_iter().flatten().flatten().any(|entry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => holds_font(&entry.path()),
        _ => entry.path().extension().is_some_and(|kind| kind == "ttf" || kind == "otf" || kind == "ttc"),
    })
}

fn folder() -> Check {
    match user_folder() {
        Ok(folder) => Check::passed("folder", folder.display().to_string()),
        Err(error) => Check::failed("folder", error.message, "Diorama needs a folder of its own in /tmp.".to_owned()),
    }
}

fn unix_sockets() -> Check {
    const NAME: &str = "unix sockets";
    match sockets::are_forbidden() {
        true => Check::failed(NAME, sockets::PROBLEM, sockets::FIX.to_owned()),
        false => Check::passed(NAME, "This process may use them"),
    }
}

fn wine32() -> Check {
    let found =
        wine::loader().filter(|loader| !wine::lacks_32_bit(loader)).map(|_| "Wine has its 32-bit half".to_owned());
    Check::of("wine32", &packages::WINE32, found, "32-bit Windows programs, which most installers are, cannot run")
}

fn accessibility() -> Check {
    let service = "/usr/share/dbus-1/services/org.a11y.Bus.service";
    let found = Path::new(service).exists().then(|| service.to_owned());
    Check::of("at-spi2-core", &packages::ACCESSIBILITY, found, "Linux apps expose no accessibility tree")
}

fn wine_controls() -> Check {
    const NAME: &str = "wine controls";
    match diorama_accessibility::missing_helper() {
        Some((detail, fix)) => Check::failed(NAME, detail, fix),
        None => Check::passed(NAME, "The helper that reads them is built in"),
    }
}

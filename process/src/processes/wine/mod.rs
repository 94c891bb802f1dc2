//! What Wine needs to run unattended, and checks for the cases in which it would fail silently.

mod debug;
mod fonts;
mod loader;
mod maker;
mod overrides;
mod prepare;
mod privileges;
mod registry;
mod seeding;
mod server;
mod template;
pub(super) mod tmpdir;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use diorama_error::{Code, Result};

use super::environment::Environment;
use super::invocation::Invocation;
use crate::executable::Executable;
use crate::packages;
use crate::search_path::find_program;

pub(super) use debug::keep_stack_overflows_visible;
pub use fonts::FontFinder;
pub(super) use loader::has_fixed_loader;
pub(super) use overrides::{allow_control_panel, disable_prompts};
pub use prepare::prepare_template;
pub(super) use privileges::has_privileges;
pub use registry::Prefix;
pub(super) use seeding::{Seeding, delay_start};

const PREFIX_NAME: &str = ".wine";
/// Where distributions and WineHQ keep Wine's libraries, below the folder that holds `bin`.
const LIBRARY_FOLDERS: [&str; 5] =
    ["lib/wine", "lib32/wine", "lib64/wine", "lib/i386-linux-gnu/wine", "lib/x86_64-linux-gnu/wine"];
const ARCH_FOLDERS: [&str; 2] = ["i386-windows", "x86_64-windows"];
/// Programs that come with Wine and work on a prefix, besides the loader.
const TOOLS: [&str; 7] = ["msiexec", "notepad", "regedit", "wineboot", "winecfg", "wineconsole", "winefile"];

/// Puts `wine` in front of a Windows program or installer package that was given as the app.
pub(super) fn interpret(invocation: &mut Invocation) -> Result<()> {
    let front: &[&str] = match extension(&invocation.program).as_str() {
        // A whole command line: our launch error explains that better than Wine would.
        _ if invocation.program.as_encoded_bytes().starts_with(b"wine ") => return Ok(()),
        "msi" => &["msiexec", "/i"],
        "exe" if invocation.program_file().is_none_or(|file| Executable::open(&file).is_some()) => &[],
        _ => return Ok(()),
    };
    let file = std::mem::replace(&mut invocation.program, "wine".into());
    let name = file.to_string_lossy().into_owned();
    if invocation.program_file().is_none() {
        return Err(
            Code::LaunchFailed.because(format!("{name} needs Wine, which is not installed. {}", packages::WINE.fix()))
        );
    }
    invocation.args.splice(..0, front.iter().map(OsString::from).chain([file]));
    Ok(())
}

/// Whether the command is one of Wine's. A script that calls Wine is not known as such.
pub(super) fn is_wine(invocation: &Invocation) -> bool {
    (is_loader(invocation) || is_tool(invocation)) && invocation.program_file().is_some()
}

fn is_tool(invocation: &Invocation) -> bool {
    Path::new(&invocation.program).file_name().is_some_and(|name| TOOLS.iter().any(|tool| name == *tool))
}

fn is_loader(invocation: &Invocation) -> bool {
    let name = Path::new(&invocation.program).file_name().unwrap_or_default().to_string_lossy();
    matches!(name.split('-').next(), Some("wine" | "wine64"))
}

/// The host file that a Wine command runs or installs, if it names one.
pub(super) fn target_file(invocation: &Invocation) -> Option<PathBuf> {
    let named = invocation.args.iter().find(|arg| matches!(extension(arg).as_str(), "exe" | "msi" | "bat" | "cmd"));
    named.filter(|_| is_loader(invocation)).map(|file| invocation.cwd.join(file)).filter(|file| file.is_file())
}

/// Refuses a Wine command that would do nothing, or would open its windows on another display.
pub(super) async fn check(invocation: &Invocation, keeper: u32) -> Result<()> {
    let Some(prefix) = prefix(&invocation.env).filter(|_| is_wine(invocation)) else { return Ok(()) };
    server::wait_until_free(&prefix, keeper).await?;
    let Some(file) = target_file(invocation).filter(|file| Executable::open(file).is_some_and(|it| it.needs_32_bit()))
    else {
        return Ok(());
    };
    let problem = if invocation.program_file().is_some_and(|loader| lacks_32_bit(&loader)) {
        format!("this Wine runs only 64-bit ones: wine32 is missing. {}", packages::WINE32.fix())
    } else if server::find(&prefix).is_none() && was_made_without_32_bit(&prefix) {
        format!(
            "the prefix {} was made before wine32 was installed. Use a fresh `home` or WINEPREFIX.",
            prefix.display()
        )
    } else {
        return Ok(());
    };
    Err(Code::LaunchFailed.because(format!("{} is a 32-bit program, and {problem}", file.display())))
}

pub fn loader() -> Option<PathBuf> {
    find_program("wine").or_else(|| find_program("wine64"))
}

/// The `ntdll.dll` of each architecture that this loader's installation has.
fn installed_ntdlls(loader: &Path) -> Vec<PathBuf> {
    let ntdlls = |root: &Path| {
        let files = LIBRARY_FOLDERS
            .iter()
            .flat_map(|folder| ARCH_FOLDERS.map(|arch| root.join(folder).join(arch).join("ntdll.dll")));
        Some(files.filter(|file| file.exists()).collect::<Vec<_>>()).filter(|files| !files.is_empty())
    };
    loader.canonicalize().unwrap_or_default().ancestors().skip(2).take(2).find_map(ntdlls).unwrap_or_default()
}

/// True only if the installation is found, and has no 32-bit support.
pub fn lacks_32_bit(loader: &Path) -> bool {
    let ntdlls = installed_ntdlls(loader);
    let has_libraries =
        ntdlls.iter().filter_map(|ntdll| ntdll.parent()).any(|folder| folder.ends_with(ARCH_FOLDERS[0]));
    // Debian has the 32-bit loader in a package of its own, beside the libraries.
    let loaders = loader.canonicalize().unwrap_or_default().with_file_name("../lib/wine");
    !ntdlls.is_empty() && (!has_libraries || loaders.join("wine64").exists() && !loaders.join("wine").is_file())
}

fn was_made_without_32_bit(prefix: &Path) -> bool {
    let windows = prefix.join("drive_c/windows");
    let kernel = Executable::open(&windows.join("system32/kernel32.dll"));
    kernel.is_some_and(|kernel| !kernel.needs_32_bit()) && !windows.join("syswow64/kernel32.dll").exists()
}

fn prefix(env: &Environment) -> Option<PathBuf> {
    env.get("WINEPREFIX").map(PathBuf::from).or_else(|| Some(Path::new(env.get("HOME")?).join(PREFIX_NAME)))
}

fn extension(file: &OsString) -> String {
    Path::new(file).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

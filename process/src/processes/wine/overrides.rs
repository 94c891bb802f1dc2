//! `WINEDLLOVERRIDES` for unattended runs. Every app gets it, since any script may start Wine.

use std::fs;
use std::path::Path;

use super::prefix;
use crate::processes::environment::Environment;
use crate::processes::invocation::Invocation;

const VARIABLE: &str = "WINEDLLOVERRIDES";
/// Wine offers to download Mono and Gecko by running `control.exe appwiz.cpl`, and carries on if that cannot start.
/// Disabling `mscoree` would stop the Mono prompt too, but Wine needs it to load the assemblies of .NET 5 and later.
const CONTROL_EXE: &str = "control.exe";

/// Keeps Wine from asking whether to download Mono and Gecko, and installers from adding to the user's menus.
/// The caller's own overrides win.
pub(in crate::processes) fn disable_prompts(env: &mut Environment) {
    let own = env.get(VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
    let mentions = |library: &str| own.to_lowercase().contains(library);
    let prefix = prefix(env).unwrap_or_default();
    let installed = |add_on: &str, in_prefix: &str| {
        let shared = ["/usr/share/wine", "/opt/wine"].map(|folder| Path::new(folder).join(add_on));
        shared.iter().chain([&prefix.join("drive_c/windows").join(in_prefix)]).any(|folder| holds_release(folder))
    };
    // The same program installs a Mono that is on the machine into a new prefix, without asking.
    let needs_control_exe = installed("mono", "mono") || mentions("mscoree") || mentions(CONTROL_EXE);
    let unwanted = [
        (CONTROL_EXE, !needs_control_exe),
        // This is then the only way to stop the Gecko prompt.
        ("mshtml", needs_control_exe && !mentions(CONTROL_EXE) && !installed("gecko", "system32/gecko")),
        // It writes menu entries and file associations for the host's desktop.
        ("winemenubuilder.exe", true),
    ];
    let disabled = unwanted.iter().filter(|(library, unwanted)| *unwanted && !mentions(library));
    let overrides = disabled.map(|(library, _)| format!("{library}=")).chain((!own.is_empty()).then(|| own.clone()));
    env.set(VARIABLE, overrides.collect::<Vec<_>>().join(";"));
}

/// Lets `wine control` run. Of two overrides for one name, Wine takes the later.
pub(in crate::processes) fn allow_control_panel(command: &mut Invocation) {
    let is_control = |program: &str| ["control", CONTROL_EXE].iter().any(|name| program.eq_ignore_ascii_case(name));
    if super::is_loader(command) && command.args.first().and_then(|program| program.to_str()).is_some_and(is_control) {
        let overrides = command.env.get(VARIABLE).unwrap_or_default().to_string_lossy();
        command.env.set(VARIABLE, format!("{overrides};{CONTROL_EXE}=b"));
    }
}

/// Whether the folder holds something with a version in its name. Wine makes some of these folders in any case.
fn holds_release(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().as_encoded_bytes().iter().any(u8::is_ascii_digit))
}

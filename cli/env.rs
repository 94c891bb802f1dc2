//! `diorama env`: a display's variables, for a shell's `eval`.

use std::ffi::OsStr;

use diorama_supervisor::{Caller, Result};

use crate::{DISPLAY_VARIABLE, print};

/// If the display sets no value for one of these, the shell's own would lead programs to another display.
const CONNECTIONS: [&str; 4] = ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"];
/// Each makes a toolkit use one protocol, which the display may not offer.
const BACK_ENDS: [&str; 4] = ["GDK_BACKEND", "QT_QPA_PLATFORM", "SDL_VIDEODRIVER", "ELECTRON_OZONE_PLATFORM_HINT"];

#[derive(clap::Args)]
pub struct Args {
    /// The display. By default the one that other commands reach, or else the only one
    id: Option<String>,
}

pub async fn run(args: Args, caller: &Caller) -> Result<()> {
    let (id, mut variables) = diorama_mcp::display_variables(caller, args.id.as_deref()).await?;
    variables.insert(DISPLAY_VARIABLE.to_owned(), id);
    let is_not_offered = |name: &&str| match caller.env.get(OsStr::new(name)).and_then(|value| value.to_str()) {
        Some("x11" | "xcb") => !variables.contains_key("DISPLAY"),
        Some(value) => value.starts_with("wayland") && !variables.contains_key("WAYLAND_DISPLAY"),
        None => false,
    };
    let misleading = CONNECTIONS.into_iter().chain(BACK_ENDS.into_iter().filter(is_not_offered));
    let unset = misleading.filter(|name| !variables.contains_key(*name)).map(|name| format!("unset {name};\n"));
    // The semicolons serve an `eval` without quotes, which joins the lines.
    let set = variables.iter().map(|(name, value)| format!("export {name}={};\n", shell_words::quote(value)));
    print::try_out(unset.chain(set).collect::<String>())
}

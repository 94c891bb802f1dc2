//! `display_open`'s arguments as flags of other commands, and the defaults that `run` and `xvfb` share.

use clap::ArgMatches;
use diorama_supervisor::{Capability, Definition, Object, Result, operations};
use serde_json::Value;

use crate::subcommand::flags;

/// Arguments of `display_open` that start an app, or that shape a reply.
const NOT_FLAGS: [&str; 4] = ["app", "args", "dry_run", "screenshot"];
/// CI machines start dozens of displays at once on a few cores.
const OPEN_TIMEOUT_MS: u64 = 120_000;

fn display_open() -> &'static Definition {
    operations::providing(Capability::OpenDisplay)
}

pub fn offered() -> impl Iterator<Item = clap::Arg> {
    flags::named(display_open()).into_iter().filter(|flag| !NOT_FLAGS.contains(&flag.get_id().as_str()))
}

pub fn add(command: clap::Command) -> clap::Command {
    let reword = |flag: clap::Arg| match flag.get_id().as_str() {
        "home" => {
            flag.help("\"user\" for the real home (the default without --sandbox), \"temp\", or a folder to keep")
        }
        "rootful" => flag.help("Let X11 tools capture the screen [default: true, where X11 is offered]"),
        "shell" => flag.help("The protocols that apps are offered [default: x11]"),
        "timeout_ms" => flag.help(format!("How long the display may take to start [default: {OPEN_TIMEOUT_MS}]")),
        _ => flag,
    };
    command.next_help_heading("The display").args(offered().map(reword))
}

/// The arguments for `display_open`. A flag overrides what is in `arguments` already.
pub fn read(mut arguments: Object, matches: &ArgMatches) -> Result<Object> {
    let given = flags::arguments(display_open(), matches)?;
    if ["width", "height", "monitors"].iter().any(|&name| given.contains_key(name)) {
        arguments.remove("monitors");
    }
    if given.contains_key("monitors") {
        arguments.retain(|name, _| name != "width" && name != "height");
    }
    arguments.extend(given);
    let shell = arguments.get("shell").and_then(Value::as_str);
    if !shell.is_some_and(|shell| shell.eq_ignore_ascii_case("wayland")) {
        arguments.entry("rootful").or_insert(true.into());
    }
    let mut arguments = display_open().parse(arguments)?.arguments;
    arguments.entry("timeout_ms").or_insert(OPEN_TIMEOUT_MS.into());
    arguments.entry("shell").or_insert("x11".into());
    if !is_sandboxed(&arguments) && !arguments.contains_key("home_from") {
        arguments.entry("home").or_insert("user".into());
    }
    Ok(arguments)
}

pub fn is_sandboxed(arguments: &Object) -> bool {
    arguments.get("sandbox") == Some(&Value::Bool(true))
}

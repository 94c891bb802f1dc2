//! The command line of a binary that is called through a link named `Xvfb` or `xvfb-run`.

use std::ffi::OsString;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{ArgMatches, Command};

use crate::{run, xvfb};

/// Reads this process's arguments. On wrong usage it exits, with the status of the program that it stands in for.
pub fn parse(mut command: Command) -> ArgMatches {
    let mut words = std::env::args_os();
    let program = words.next().unwrap_or_default();
    let mut words: Vec<OsString> = words.collect();
    let name = Path::new(&program).file_name().unwrap_or_default();
    let is_xvfb_run = name == "xvfb-run";
    if is_xvfb_run {
        words.splice(..0, [run::NAME.into(), run::AS_XVFB_RUN.into()]);
        // getopt takes any unambiguous beginning of a long option.
        command = command.mut_subcommand(run::NAME, |run| run.infer_long_args(true));
    } else if name == "Xvfb" {
        words.insert(0, xvfb::NAME.into());
    }
    let is_xvfb = words.first().is_some_and(|word| word == xvfb::NAME);
    if let Some(subcommand) = command.find_subcommand(xvfb::NAME).filter(|_| is_xvfb) {
        let rest = words.split_off(1);
        words.extend(own_flags_first(rest, subcommand));
    }
    if let Some(message) = detached_value(&words, &command) {
        command.error(ErrorKind::NoEquals, message).exit();
    }
    let program = if is_xvfb || is_xvfb_run { "diorama".into() } else { program };
    command.try_get_matches_from([program].into_iter().chain(words)).unwrap_or_else(|error| {
        // xvfb-run exits with 2 only when it is given no command.
        if error.use_stderr() && (is_xvfb || is_xvfb_run && error.kind() != ErrorKind::MissingRequiredArgument) {
            let _ = error.print();
            std::process::exit(1);
        }
        error.exit()
    })
}

/// In `run --sandbox true -- pytest`, the program would be `true`, which ignores its arguments and passes.
fn detached_value(words: &[OsString], command: &Command) -> Option<String> {
    let subcommand = command.find_subcommand(words.first()?)?;
    subcommand.get_positionals().find(|it| it.is_trailing_var_arg_set())?;
    let is_switch = |name: &str| {
        let mut flags = subcommand.get_arguments().filter(|flag| flag.get_long() == Some(name));
        flags.any(|flag| flag.is_require_equals_set() || !flag.get_action().takes_values())
    };
    words.windows(3).take_while(|three| three[0] != "--").find_map(|three| {
        let (name, value) = (three[0].to_str()?.strip_prefix("--")?, three[1].to_str()?);
        (is_switch(name) && ["true", "false"].contains(&value)).then(|| {
            format!("--{name} is a switch, so `{value}` would be the program. Leave that word out, or the switch too.")
        })
    })
}

/// Puts our flags before a `--` and Xvfb's arguments after it, since wrappers add a user's flags anywhere among theirs.
fn own_flags_first(words: Vec<OsString>, command: &Command) -> Vec<OsString> {
    let (mut own, mut others) = (Vec::new(), vec!["--".into()]);
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        let name = text.strip_prefix("--").and_then(|name| name.split('=').next());
        let Some(flag) = command.get_arguments().find(|flag| name.is_some() && flag.get_long() == name) else {
            match text.as_str() {
                "--" => {}
                "--help" | "-h" => own.push(word),
                _ => others.push(word),
            }
            continue;
        };
        own.push(word);
        if flag.get_action().takes_values() && !text.contains('=') {
            let is_optional = flag.get_num_args().is_some_and(|count| count.min_values() == 0);
            own.extend(words.next_if(|value| !is_optional || value == "true" || value == "false"));
        }
    }
    [own, others].concat()
}

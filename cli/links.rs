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
    let program = if is_xvfb || is_xvfb_run { "diorama".into() } else { program };
    let matches = command.try_get_matches_from_mut([program].into_iter().chain(words.clone()));
    let checked = |matches| match detached_value(&words, &command, &matches) {
        Some(message) => Err(clap::Error::raw(ErrorKind::NoEquals, message)),
        None => Ok(matches),
    };
    matches.and_then(checked).unwrap_or_else(|error| {
        // xvfb-run exits with 2 only when it is given no command.
        if error.use_stderr() && (is_xvfb || is_xvfb_run && error.kind() != ErrorKind::MissingRequiredArgument) {
            let _ = error.print();
            std::process::exit(1);
        }
        error.exit()
    })
}

/// In `run --sandbox true -- pytest`, the program would be `true`, which ignores its arguments and passes.
fn detached_value(words: &[OsString], command: &Command, matches: &ArgMatches) -> Option<String> {
    let (name, matches) = matches.subcommand()?;
    let program = command.find_subcommand(name)?.get_positionals().find(|it| it.is_trailing_var_arg_set())?;
    let length = matches.get_raw(program.get_id().as_str())?.len();
    let [switch, value, _, ..] = words.get(words.len().checked_sub(length + 1)?..)? else { return None };
    let (switch, value) = (switch.to_str()?, value.to_str()?);
    let is_switch = switch.len() > 2 && switch.starts_with("--") && !switch.contains('=');
    (is_switch && ["true", "false"].contains(&value)).then(|| {
        format!("{switch} is a switch, so `{value}` would be the program. Leave that word out, or the switch too.\n")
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

//! `diorama run`: a display for one command.

mod cookie;
mod report;
mod xvfb_run;

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use clap::ArgMatches;
use diorama_mcp::Host;
use diorama_supervisor::{Caller, Code, Error, Foreground, Object, OrFail, Result};
use nix::errno::Errno;
use tokio::sync::mpsc::Receiver;
use tokio::time::timeout;

use crate::signals::{self, Caught};
use crate::xvfb::ready::DisplayFd;
use crate::{Failure, display_flags, print};
use cookie::CookieEntry;
use report::Tap;

pub const NAME: &str = "run";
pub const AS_XVFB_RUN: &str = "--as-xvfb-run";

/// How long a signal waits for a command that is just being started.
const LAUNCH_TIMEOUT: Duration = Duration::from_secs(2);

/// The exit codes of a shell.
const NOT_EXECUTABLE: u8 = 126;
const NOT_FOUND: u8 = 127;
pub const SIGNALLED: u8 = 128;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
    /// If the command fails, leave its output, the last screens and an HTML report in this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    #[command(flatten)]
    xvfb: xvfb_run::Flags,
}

pub async fn run(args: Args, matches: &ArgMatches) -> Result<ExitCode, Failure> {
    let usage = if args.xvfb.as_xvfb_run { Failure::Failed } else { Failure::Usage };
    let server = args.xvfb.server_arguments().map_err(usage)?;
    let display_fd = server.display_fd.map(DisplayFd::take).transpose().map_err(usage)?;
    let arguments = display_arguments(&args, server.display.clone(), matches).map_err(usage)?;
    let open_log = |path| File::options().create(true).append(true).open(path).or_fail(Code::InvalidArgument, "-e");
    let log = args.xvfb.error_file.as_ref().map(open_log).transpose().map_err(usage)?;
    let mut signals = signals::catch().or_fail(Code::Internal, "Cannot catch signals")?;
    let caller = Caller { x_server: server.options.clone(), ..Caller::here() };
    let host = Host::new(caller.profile.clone());
    if args.report.is_some() {
        host.supervisor.keep_last_frames();
    }
    let (mut tap, mut report) = (Tap::default(), None);
    let outcome = async {
        let display = host.supervisor.open_foreground(&caller, arguments).await?;
        server.differences().iter().for_each(|line| print::err(line));
        display_fd.map(|fd| fd.write(&display)).transpose()?;
        let outcome = run_command(&display, &args, &mut tap, &mut signals).await;
        if args.report.is_some() && !matches!(outcome, Ok(0)) {
            report = Some(display.report(&host.supervisor, &command_line(&args)).await);
        }
        outcome
    };
    let outcome = outcome.await;
    host.shut_down().await;
    let output = tap.finish();
    if let Some((folder, report)) = args.report.as_deref().zip(report) {
        report::write(folder, report, &outcome, output).await.unwrap_or_else(|error| print::report_error(&error));
    }
    Ok(outcome.map_or_else(
        |error| {
            print::report_error(&error);
            let _ = log.map(|mut log| writeln!(log, "diorama: {error}"));
            exit_code_for(&error)
        },
        ExitCode::from,
    ))
}

fn command_line(args: &Args) -> String {
    shell_words::join(args.command.iter().map(|word| word.to_string_lossy()))
}

fn display_arguments(args: &Args, from_server: Object, matches: &ArgMatches) -> Result<Object> {
    let mut arguments = display_flags::read(from_server, matches)?;
    if let Some(file) = args.xvfb.auth_file.as_ref().filter(|_| !display_flags::is_sandboxed(&arguments)) {
        let file = std::path::absolute(file).or_fail(Code::InvalidArgument, "-f")?;
        arguments.entry("env").or_insert(Object::new().into())["XAUTHORITY"] = file.to_string_lossy().into();
    }
    Ok(arguments)
}

/// Runs the command until it exits, and forwards signals to it.
async fn run_command(display: &Foreground, args: &Args, tap: &mut Tap, signals: &mut Receiver<Caught>) -> Result<u8> {
    let add = |file: &Path| {
        let what = format!("Cannot keep the X cookie in {}", file.display());
        CookieEntry::add(&display.processes().auth_file(), file.to_owned()).or_fail(Code::InvalidArgument, what)
    };
    let _cookie = args.xvfb.auth_file.as_deref().map(add).transpose()?;
    let streams = report::own_streams().and_then(|own| if args.report.is_some() { tap.insert(own) } else { Ok(own) });
    let streams = streams.or_fail(Code::Limit, "Cannot pass on the standard streams")?;
    let mut launching = pin!(display.launch(&args.command, streams));
    let app = tokio::select! {
        biased;
        Some(caught) = signals.recv() => {
            // The command may be running already, with a handler of its own.
            let Ok(app) = timeout(LAUNCH_TIMEOUT, &mut launching).await else {
                return Ok(SIGNALLED + caught.signal as u8);
            };
            app.inspect(|&app| display.processes().signal(app, caught.signal))?
        }
        app = &mut launching => app?,
    };
    loop {
        tokio::select! {
            code = display.exit_code(app) => return code,
            // A sandboxed command is in no terminal, so it gets no signal from the keyboard.
            Some(caught) = signals.recv() => if !caught.from_keyboard || display.processes().is_sandboxed() {
                display.processes().signal(app, caught.signal);
            },
        }
    }
}

fn exit_code_for(error: &Error) -> ExitCode {
    match error.details.get("errno") {
        Some(errno) if *errno == Errno::ENOENT as i32 => NOT_FOUND.into(),
        Some(_) => NOT_EXECUTABLE.into(),
        None => ExitCode::FAILURE,
    }
}

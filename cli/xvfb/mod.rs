//! `diorama xvfb`: a display that stands in for Xvfb, until it is signalled.

pub mod arguments;
mod auth;
mod flags;
pub mod ready;
pub mod sigterm;

use std::process::ExitCode;
use std::time::Duration;

use clap::ArgMatches;
use diorama_compositor::X11Access;
use diorama_mcp::Host;
use diorama_supervisor::{Caller, Code, Foreground, OrFail, Result};
use nix::sys::signal::{Signal, kill, raise};
use nix::unistd::{Uid, User, getppid};
use tokio::signal::unix::{SignalKind, signal};

use crate::{display_flags, print, signals};
use arguments::ServerArguments;
pub use flags::NO_NETWORK;
use ready::DisplayFd;

pub const NAME: &str = "xvfb";

const MAX_STAGGER_MS: u64 = 800;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// Such as `:99 -screen 0 1920x1080x24`. -help lists them
    #[arg(value_name = "XVFB_ARGUMENT", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

/// Every failure has the exit status 1, as Xvfb's have.
pub async fn run(args: Args, matches: &ArgMatches) -> Result<ExitCode> {
    // Until there is something to clean up the signal ends us at once, even while `-auth` reads from a pipe.
    sigterm::set_blocked(false);
    let mut server = ServerArguments::parse(&args.words)?;
    if server.wants_help {
        // Wrappers look for `-displayfd` on standard error.
        print::err(&flags::help());
        return Ok(ExitCode::SUCCESS);
    }
    let display_fd = server.display_fd.map(DisplayFd::take).transpose()?;
    complete(&mut server);
    let arguments = display_flags::read(server.display.clone(), matches)?;
    if arguments["shell"] == "wayland" {
        return Err(Code::InvalidArgument.because("`xvfb` is an X server, so --shell is x11 or both."));
    }
    if let Some(number) = server.options.number.filter(|&number| !diorama_compositor::reserve_x11_number(number)) {
        // Callers of `xvfb-run -a` that lose together would all try the same number next, until their tries ran out.
        tokio::time::sleep(Duration::from_millis(u64::from(std::process::id()) * 37 % MAX_STAGGER_MS)).await;
        return Err(
            Code::Unavailable.because(format!("The display could not start: the X display :{number} is in use."))
        );
    }
    // A parent asks for SIGUSR1 by ignoring it. Process 1 may have adopted us, and has not asked.
    let parent = Some(getppid()).filter(|parent| parent.as_raw() > 1 && signals::is_ignored(Signal::SIGUSR1));
    // Like Xvfb, this handles SIGINT even where a shell has it ignored, as in a background job.
    let catch = |kind| signal(kind).or_fail(Code::Internal, "Cannot catch signals");
    let (mut interrupt, mut hangup) = (catch(SignalKind::interrupt())?, catch(SignalKind::hangup())?);
    let terminate = sigterm::watch().or_fail(Code::Internal, "Cannot catch signals")?;

    let caller = Caller { x_server: server.options.clone(), ..Caller::here() };
    let host = Host::new(caller.profile.clone());
    let serve = async {
        let display = host.supervisor.open_only(&caller, arguments).await?;
        server.differences().iter().for_each(|line| print::err(line));
        display_fd.map(|fd| fd.announce(&display)).transpose()?;
        if parent == Some(getppid()) {
            let _ = kill(getppid(), Signal::SIGUSR1);
        }
        if server.stops_when_ready {
            let _ = raise(Signal::SIGSTOP);
        }
        let ignore_hangups = async {
            while hangup.recv().await.is_some() {
                print::err("diorama: unlike Xvfb: SIGHUP does not reset the display");
            }
        };
        tokio::select! {
            ended = display.wait_until_closed() => return ended,
            _ = terminate.readable() => {}
            _ = interrupt.recv() => {}
            () = ignore_hangups => {}
            () = auth::follow(server.auth_file.as_deref(), &display) => {}
        }
        release_number(&display);
        Ok(())
    };
    let outcome = serve.await;
    host.shut_down().await;
    outcome.map(|()| ExitCode::SUCCESS)
}

/// Adds Xvfb's defaults, and decides who is admitted.
fn complete(server: &mut ServerArguments) {
    server.add_xvfbs_defaults();
    let options = &mut server.options;
    if server.display_fd.is_none() {
        options.number.get_or_insert(0);
    }
    // Xvfb, too, asks for no cookie when its file has none.
    if options.access == X11Access::Cookie && options.cookies.is_empty() {
        let has_account = User::from_uid(Uid::current()).is_ok_and(|user| user.is_some());
        options.access = if has_account { X11Access::ThisUser } else { X11Access::SocketOwner };
    }
}

/// The next server may want the same number at once. With the lock gone, it waits for our sockets to close instead of
/// failing.
fn release_number(display: &Foreground) {
    let is_ours = |lock: &str| lock.trim() == std::process::id().to_string();
    if let Some(x11) = display.x11().filter(|x11| std::fs::read_to_string(&x11.lock).is_ok_and(|lock| is_ours(&lock))) {
        let _ = std::fs::remove_file(x11.lock);
    }
}

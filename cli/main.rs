//! The command line.

mod allocator;
mod display_flags;
mod doctor_window;
mod env;
mod install;
mod links;
mod man;
mod print;
mod record;
mod run;
mod signals;
mod subcommand;
mod test;
mod view;
mod web;
mod xvfb;

use std::process::ExitCode;
use std::sync::Arc;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, ValueEnum};
use diorama_mcp::{Displays, ToolSet};
use diorama_supervisor::processes::wine;
use diorama_supervisor::{Caller, Code, Error, OrFail, Profile};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

/// Names the display for commands that give no `--id`. Every app and `diorama run` command gets it.
const DISPLAY_VARIABLE: &str = "DIORAMA_DISPLAY";

const EXAMPLES: &str = "\
Examples:
  diorama open -- wine setup.exe     a display that outlives this command
  diorama click Next                 waits for the label, clicks it, says what changed
  diorama screenshot screen.png
  diorama close

Exit codes: 0 done; 1 the operation or a scenario failed; 2 wrong usage or an unreadable scenario.";

/// Private Linux displays in which agents and CI jobs run, see and operate GUI programs.
#[derive(Parser)]
#[command(name = "diorama", version, after_help = EXAMPLES)]
enum Command {
    /// Serve the operations as MCP tools on standard input and output
    Mcp {
        /// What the agent may do: default, confined, observe, a name in ~/.config/diorama/profiles, or a TOML file
        #[arg(long, value_name = "NAME|FILE", default_value = "default")]
        profile: String,
        /// Which tools to list
        #[arg(long, value_enum, default_value = "all")]
        tools: Tools,
        /// Work on the command line's displays, which survive a restart of the client
        #[arg(long)]
        shared: bool,
        /// Show each display that the agent opens in a window on your desktop
        #[arg(long)]
        visible: bool,
        /// Keep each window's last frame and replace any baseline, as `test` does. For the pytest plugin
        #[arg(long, hide = true, conflicts_with = "shared")]
        testing: bool,
    },
    /// Run one command on a display of its own, as xvfb-run does
    Run(run::Args),
    /// Be a display until signalled, as Xvfb is
    Xvfb(xvfb::Args),
    /// Print a display's variables, for a shell's `eval`
    Env(env::Args),
    /// Replay scenarios, each on a display of its own
    Test(test::Args),
    /// Merge the results of shards into one report and one JUnit file
    Merge(test::merge::Args),
    /// Watch a display in a window on your desktop or in a browser, and take it over with a click or a key
    View(view::Args),
    /// Open a program in a browser's page, and write what you do there as a scenario
    Record(record::Args),
    /// Copy the skill, and register the server with an MCP client
    Install(install::Args),
    /// Make Wine's template prefix now and keep it across reboots, as for a container image. Prints its folder
    PrepareWine,
    /// Run an operation with JSON in and out
    Call(subcommand::Call),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man(man::Args),
    /// Print the reference of all operations, in Markdown
    Reference,
    /// Print the JSON Schema of scenario files, for editors
    Schema {
        /// Print the schemas of every operation's arguments and reply instead, for generating a client
        #[arg(long)]
        operations: bool,
    },
    /// Be the background supervisor, on the listening socket that is standard input
    #[command(hide = true)]
    Supervise,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tools {
    /// Every operation, with every argument
    All,
    /// The everyday tools and arguments, and `help` for the others. It takes a quarter of the tokens
    Core,
}

/// Why a command did not succeed, which decides the exit code.
enum Failure {
    Usage(Error),
    Failed(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Failure {
    fn parts(self) -> (Error, ExitCode) {
        match self {
            Self::Usage(error) => (error, ExitCode::from(2)),
            Self::Failed(error) => (error, ExitCode::FAILURE),
        }
    }
}

fn main() -> ExitCode {
    if let Some(code) = diorama_supervisor::run_internal_role().or_else(diorama_supervisor::run_url_role) {
        return code;
    }
    if std::env::args_os().nth(1).is_some_and(|role| role == diorama_supervisor::doctor::WINDOW_ROLE) {
        return doctor_window::run();
    }
    allocator::tune();
    // SAFETY: no thread has been started yet.
    unsafe { diorama_supervisor::ensure_keymap_folder() };
    let matches = links::parse(command_line());
    log_to_stderr();
    // This comes before the runtime's threads start.
    xvfb::sigterm::set_blocked(matches.subcommand_name() == Some(xvfb::NAME));
    block_on(dispatch(&matches)).unwrap_or_else(|failure| {
        let (error, code) = failure.parts();
        print::report_error(&error);
        code
    })
}

fn command_line() -> clap::Command {
    let own = Command::command().mut_subcommand(run::NAME, display_flags::add);
    let own = own.mut_subcommand(record::NAME, record::add_display_flags);
    own.mut_subcommand(xvfb::NAME, display_flags::add).subcommands(subcommand::commands())
}

/// Silent unless `DIORAMA_LOG` names a level, since the terminal belongs to the user's command.
fn log_to_stderr() {
    if let Some(level) = std::env::var("DIORAMA_LOG").ok().and_then(|level| level.parse::<tracing::Level>().ok()) {
        // The libraries' finer levels quote every request and key, and with them secrets. rmcp does so at any level.
        let targets = Targets::new().with_default(level.min(tracing::Level::INFO)).with_target("diorama", level);
        let logger = tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr).finish();
        logger.with(targets.with_target("rmcp", LevelFilter::OFF)).init();
    }
}

fn block_on(command: impl Future<Output = Result<ExitCode, Failure>>) -> Result<ExitCode, Failure> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    // A thread for blocking work stops when it has had none for ten seconds, which is a good time to trim the heap.
    let runtime = runtime.worker_threads(2).on_thread_stop(allocator::trim).enable_all().build();
    let runtime = runtime.or_fail(Code::Internal, "Cannot start")?;
    let outcome = runtime.block_on(command);
    // A thread that is blocked reading standard input would keep an orderly shutdown waiting for ever.
    runtime.shutdown_background();
    outcome
}

async fn dispatch(matches: &ArgMatches) -> Result<ExitCode, Failure> {
    if let Some(invocation) = subcommand::Invocation::of(matches) {
        return Ok(invocation.run(&operating_caller().await).await);
    }
    match Command::from_arg_matches(matches).unwrap_or_else(|error| error.exit()) {
        Command::Mcp { profile, tools, shared, visible, testing } => {
            let caller = Caller { replaces_any_baseline: testing, ..Caller::here() };
            let profile = Arc::new(Profile::load(&profile, &caller.cwd).map_err(Failure::Usage)?);
            let displays = if shared { Displays::Shared } else { Displays::Own { keep_last_frames: testing } };
            let tools = match tools {
                Tools::All => ToolSet::All,
                Tools::Core => ToolSet::Core,
            };
            diorama_mcp::serve_stdio(Caller { profile, visible, ..caller }, displays, tools).await?;
        }
        Command::Run(args) => return run::run(args, matches.subcommand_matches(run::NAME).unwrap_or(matches)).await,
        Command::Xvfb(args) => {
            return Ok(xvfb::run(args, matches.subcommand_matches(xvfb::NAME).unwrap_or(matches)).await?);
        }
        Command::Env(args) => env::run(args, &operating_caller().await).await?,
        Command::Test(args) => return test::run(args).await,
        Command::Merge(args) => return test::merge::run(args).await,
        Command::View(args) => view::run(args, &shell_caller()).await?,
        Command::Record(args) => record::run(args, matches.subcommand_matches(record::NAME).unwrap_or(matches)).await?,
        Command::Install(args) => install::run(args)?,
        Command::PrepareWine => print::try_out(format_args!("{}\n", wine::prepare_template().await?.display()))?,
        Command::Call(call) => return Ok(call.invocation().run(&operating_caller().await).await),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command_line(), "diorama", &mut script);
            print::try_out(String::from_utf8_lossy(&script))?;
        }
        Command::Man(args) => man::run(args, command_line())?,
        Command::Reference => print::try_out(diorama_supervisor::reference())?,
        Command::Schema { operations } => {
            let schema =
                if operations { diorama_supervisor::operations_schema } else { diorama_supervisor::scenario::schema };
            print::try_out(format_args!("{:#}\n", schema()))?;
        }
        Command::Supervise => diorama_mcp::serve_background().await?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A caller that also reaches a display by `DISPLAY`. For a viewer, that variable says where its window goes.
async fn operating_caller() -> Caller {
    let caller = shell_caller();
    Caller { display: diorama_mcp::display_of_x11_client(&caller).await.or(caller.display.clone()), ..caller }
}

fn shell_caller() -> Caller {
    let display = std::env::var(DISPLAY_VARIABLE).ok().filter(|id| !id.is_empty());
    Caller { display, progress: Some(print::err), ..Caller::here() }
}

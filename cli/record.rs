//! `diorama record`: an app, the browser view with its recorder on, and the file that is written at the end.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use diorama_mcp::Host;
use diorama_supervisor::viewing::Access;
use diorama_supervisor::{Caller, Capability, Code, Object, OrFail, Result, operations, write_file};

use crate::subcommand::flags;
use crate::{Failure, display_flags, print, web};

pub const NAME: &str = "record";

#[derive(clap::Args)]
pub struct Args {
    /// The scenario to write, or a test for pytest if it ends in .py
    file: PathBuf,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<String>,
    #[command(flatten)]
    web: web::Flags,
}

pub fn add_display_flags(command: clap::Command) -> clap::Command {
    command.next_help_heading("The display").args(display_flags::offered())
}

pub async fn run(args: Args, matches: &ArgMatches) -> Result<(), Failure> {
    let file = writable(&args.file).map_err(Failure::Usage)?;
    let arguments = opening(&args.command, matches).map_err(Failure::Usage)?;
    let stopped = diorama_mcp::ending_signal()?;
    let caller = Caller::here();
    let host = Host::new(caller.profile.clone());
    let record = async {
        let display = host.supervisor.open_only(&caller, arguments).await?;
        display.start_recording(&args.file);
        let server = args.web.bind(Some(display.id().to_owned()), Access::Operate).await?;
        print::err(
            "Recording. Open that address in a browser. To end, quit the app, click Finish there, or press Ctrl-C.",
        );
        tokio::select! {
            outcome = server.serve() => outcome?,
            () = display.recording_ended() => {}
            () = stopped => {}
        }
        let (content, notes) = display.export_recording(&host.supervisor, &file).await?;
        let earlier = keep_earlier(&file, &content).await?;
        write_file(&file, &content).await.inspect_err(|_| print::out(&content))?;
        notes.iter().for_each(|note| print::err(note));
        let earlier = earlier.map(|path| format!(" What it held before is in {}.", path.display()));
        print::err(&format!("Wrote {}.{}", args.file.display(), earlier.unwrap_or_default()));
        Ok(())
    };
    let outcome: Result<()> = record.await;
    host.shut_down().await;
    Ok(outcome?)
}

fn opening(command: &[String], matches: &ArgMatches) -> Result<Object> {
    let definition = operations::providing(Capability::OpenDisplay);
    let mut arguments = Object::new();
    if let [app, rest @ ..] = command {
        arguments.insert("app".into(), app.as_str().into());
        arguments.extend((!rest.is_empty()).then(|| ("args".to_owned(), rest.into())));
    }
    arguments.extend(flags::arguments(definition, matches)?);
    Ok(definition.parse(arguments)?.arguments)
}

/// Finds out before the recording that it could not be saved.
fn writable(file: &Path) -> Result<PathBuf> {
    let cannot = format!("Cannot write {}", file.display());
    let path = std::path::absolute(file).or_fail(Code::InvalidArgument, &cannot)?;
    if path.is_dir() || file.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(Code::InvalidArgument.because(format!("{cannot}: it is a folder. Name a file, such as test.yaml.")));
    }
    let folder = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("/"));
    tempfile::tempfile_in(folder).or_fail(Code::InvalidArgument, &cannot)?;
    Ok(path)
}

/// A file that is recorded again may have been edited by hand.
async fn keep_earlier(file: &Path, content: &str) -> Result<Option<PathBuf>> {
    let earlier = file.is_file().then(|| std::fs::read(file).ok()).flatten();
    let Some(earlier) = earlier.filter(|it| !it.is_empty() && it != content.as_bytes()) else { return Ok(None) };
    let copy = file.with_added_extension("bak");
    write_file(&copy, earlier).await.inspect_err(|_| print::out(content))?;
    Ok(Some(copy))
}

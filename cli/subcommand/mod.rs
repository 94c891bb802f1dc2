//! Every operation as a subcommand.

pub mod flags;
mod readable;

use std::io::Write;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};
use diorama_supervisor::{
    Caller, Capability, Code, Definition, Object, OrFail, Picture, Reply, Request, Result, operations,
};
use serde_json::{Value, json};

use crate::{Failure, print};
use readable::readable;

pub fn commands() -> impl Iterator<Item = Command> {
    operations::all().iter().map(command)
}

fn command(definition: &Definition) -> Command {
    let summary = definition.description.split(". ").next().unwrap_or_default().trim_end_matches('.');

    Command::new(flags::dashed(definition.name))
        .visible_aliases(definition.command_alias)
        .aliases(definition.name.contains('_').then_some(definition.name))
        .about(summary.to_owned())
        .long_about(definition.description.clone())
        .args(flags::positional(definition))
        .args(flags::named(definition))
        .arg(Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print the reply as JSON"))
}

#[derive(clap::Args)]
pub struct Call {
    /// The operation, such as click
    tool: String,
    /// Its arguments as a JSON object, or - to read them from standard input
    #[arg(default_value = "{}")]
    arguments: String,
}

impl Call {
    pub fn invocation(self) -> Invocation {
        let arguments = match self.arguments.as_str() {
            "-" => serde_json::from_reader(std::io::stdin()),
            text => serde_json::from_str(text),
        };
        let arguments = arguments.or_fail(Code::InvalidArgument, "The arguments are not a JSON object");
        Invocation { tool: self.tool.replace('-', "_"), arguments, style: Style::Json }
    }
}

#[derive(Clone, Copy)]
enum Style {
    Readable,
    Json,
}

/// One operation, as the command line gave it.
pub struct Invocation {
    tool: String,
    arguments: Result<Object>,
    style: Style,
}

impl Invocation {
    /// `None` if the command is not an operation.
    pub fn of(matches: &ArgMatches) -> Option<Self> {
        let (name, matches) = matches.subcommand()?;
        let definition = operations::find(&name.replace('-', "_")).ok()?;
        let style = if matches.get_flag("json") { Style::Json } else { Style::Readable };
        Some(Self { tool: definition.name.to_owned(), arguments: flags::arguments(definition, matches), style })
    }

    pub async fn run(self, caller: &Caller) -> ExitCode {
        let Self { tool, arguments, style } = self;
        let answered = call(caller, &tool, arguments).await.and_then(|reply| {
            print::try_out(match style {
                Style::Json => format!("{}\n", json!(reply)),
                Style::Readable => readable(operations::find(&tool)?, &reply),
            })?;
            Ok(reply)
        });
        match answered {
            Ok(reply) if reply.get("ready") == Some(&Value::Bool(false)) => ExitCode::FAILURE,
            Ok(_) => ExitCode::SUCCESS,
            Err(failure) => {
                let (error, code) = failure.parts();
                let as_json = || print::try_out(format_args!("{}\n", json!({"error": error})));
                if matches!(style, Style::Readable) || as_json().is_err() {
                    print::report_error(&error);
                }
                code
            }
        }
    }
}

async fn call(caller: &Caller, tool: &str, arguments: Result<Object>) -> Result<Object, Failure> {
    let request = arguments.and_then(|arguments| operations::find(tool)?.parse(arguments));
    let Request { mut arguments, definition, .. } = request.map_err(Failure::Usage)?;
    let is_screenshot = definition.provides == Some(Capability::Screenshot);
    // A terminal shows no image, so the reply describes the file, which is never shrunk.
    if is_screenshot && arguments.contains_key("path") {
        arguments.insert("include_image".into(), false.into());
    }
    let Reply { mut json, pictures } = diorama_mcp::call_anywhere(caller, tool, arguments).await?;
    if let Some(picture) = pictures.last() {
        json.insert(if is_screenshot { "path" } else { "screenshot" }.into(), save(picture)?.into());
    }
    Ok(json)
}

fn save(picture: &Picture) -> Result<String> {
    let ending = picture.mime_type.replace("image/", ".");
    let saved = tempfile::Builder::new().prefix("screenshot-").suffix(&ending).disable_cleanup(true).tempfile();
    let saved = saved.and_then(|mut file| file.write_all(&picture.bytes).map(|()| file.path().display().to_string()));
    saved.or_fail(Code::Unavailable, "Cannot save the screenshot")
}

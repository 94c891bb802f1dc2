//! Scenarios: files of steps that replay without a model.

mod arguments;
mod crashes;
mod replay;
mod schema;
#[cfg(test)]
mod tests;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use diorama_error::{Code, Error, Result, shorten};

use crate::arguments::{MAX_TIMEOUT_MS, suggest};
use crate::call::Definition;
use crate::caller::Caller;
use crate::properties::{Capability, Object};
use crate::scenario_format::{Environment, MAX_BYTES, VERSION};
use crate::secrets::Secrets;
use crate::{operations, text_file};
use arguments::StepParser;
use yaml::Node;

pub use replay::{Outcome, Progress, Verdict};
pub use schema::schema;

const KEYS: [&str; 6] = ["version", "name", "display", "timeout_ms", "allow_crash", "steps"];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_LISTED_ERRORS: usize = 20;
const MAX_ERROR_CHARACTERS: usize = 600;

/// What `expect: {screenshot}` does.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Baselines {
    Compare,
    Update,
}

/// A scenario that has passed every check that needs no display.
pub struct Scenario {
    /// As the user named it.
    pub file: PathBuf,
    pub name: String,
    timeout: Duration,
    allows_crash: bool,
    opening: Step,
    steps: Vec<Step>,
    secrets: Secrets,
}

struct Step {
    definition: &'static Definition,
    arguments: Object,
    line: usize,
    optional: bool,
}

#[derive(Debug)]
struct LineError {
    line: usize,
    message: String,
}

impl Scenario {
    /// The error has one line for each mistake, which starts with `file:line:`.
    pub fn load(file: &Path, caller: &Caller, baselines: Baselines) -> Result<Self> {
        Self::parse(file, &text_file::read(file, MAX_BYTES as u64)?, &caller.env, baselines)
    }

    fn parse(file: &Path, source: &str, env: &Environment, baselines: Baselines) -> Result<Self> {
        let (parser, secrets) = (StepParser { env, baselines }, Secrets::default());
        let top = yaml::parse(source).and_then(|top| {
            top.ok_or_else(|| LineError { line: 1, message: "The file is empty. A scenario needs `steps`.".to_owned() })
        });
        let scenario = top.map_err(|error| vec![error]).and_then(|top| {
            let kept = parser.secrets(&top).iter().try_for_each(|secret| secrets.add(secret));
            kept.map_err(|error| vec![top.error(error.message)])?;
            Self::read(file, &top, &parser, &secrets)
        });
        scenario.map_err(|errors| combined_error(file, errors, &secrets, source))
    }

    fn read(file: &Path, top: &Node, parser: &StepParser, secrets: &Secrets) -> Result<Self, Vec<LineError>> {
        let steps = check_top_level(top).map_err(|error| vec![error])?;
        let given = |key| top.get(key).filter(|node| !node.is_blank());
        let mut errors = Vec::new();

        let stem = || Ok(file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        let name = collect_error(&mut errors, given("name").map_or_else(stem, |node| parser.text(node)));
        let timeout = given("timeout_ms").map_or(Ok(DEFAULT_TIMEOUT), |node| timeout(node, parser));
        let timeout = collect_error(&mut errors, timeout);
        let allows_crash = given("allow_crash").map_or(Ok(false), |node| {
            parser.flag(node)?.ok_or_else(|| node.error("`allow_crash` must be true or false."))
        });
        let allows_crash = collect_error(&mut errors, allows_crash).unwrap_or_default();
        let definition = operations::catalog().providing(Capability::OpenDisplay);
        let opening = match given("display") {
            Some(node) => parser.call(definition, node),
            None => Ok(Step { definition, arguments: Object::new(), line: top.line, optional: false }),
        };
        let opening = collect_error(&mut errors, opening);
        let steps = steps.iter().filter_map(|node| collect_error(&mut errors, parser.step(node))).collect();
        match (name, timeout, opening) {
            (Some(name), Some(timeout), Some(opening)) if errors.is_empty() => Ok(Self {
                file: file.to_owned(),
                name: secrets.hide(&name),
                timeout,
                allows_crash,
                opening,
                steps,
                secrets: secrets.clone(),
            }),
            _ => Err(errors),
        }
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }
}

/// Checks the version and the top level's keys, and returns the steps.
fn check_top_level(top: &Node) -> Result<&[Node], LineError> {
    let entries = top.entries().ok_or_else(|| top.error("A scenario is a mapping, with its list under `steps:`."))?;
    let is_ours =
        |node: &&Node| node.is_blank() || node.text().and_then(|it| it.parse().ok()) == Some(f64::from(VERSION));
    if let Some(version) = top.get("version").filter(|node| !is_ours(node)) {
        return Err(
            version.error(format!("This Diorama reads `version: {VERSION}`. A later one needs a later Diorama."))
        );
    }
    if let Some((key, node)) = entries.iter().find(|(key, _)| !KEYS.contains(&key.as_str())) {
        return Err(node.error(format!("A scenario has no `{key}`. {}", suggest(key, KEYS))));
    }
    let steps = top.get("steps").unwrap_or(top);
    let listed = steps.items().filter(|items| !items.is_empty());
    listed.ok_or_else(|| steps.error("`steps` must list at least one step, such as `- click: Next`."))
}

fn timeout(node: &Node, parser: &StepParser) -> Result<Duration, LineError> {
    let ms = parser.text(node)?.trim().parse().ok().filter(|ms| *ms <= MAX_TIMEOUT_MS);
    let wrong = || node.error(format!("`timeout_ms` must be a whole number of milliseconds, up to {MAX_TIMEOUT_MS}."));
    ms.map(Duration::from_millis).ok_or_else(wrong)
}

fn collect_error<T>(errors: &mut Vec<LineError>, outcome: Result<T, LineError>) -> Option<T> {
    outcome.map_err(|error| errors.push(error)).ok()
}

fn combined_error(file: &Path, mut errors: Vec<LineError>, secrets: &Secrets, source: &str) -> Error {
    // Pasted from a web page, it looks like a space and leads to mistakes that make no sense.
    let has_no_break_space =
        |line: &str| line.contains(":\u{a0}") || line.trim_start_matches([' ', '-']).starts_with('\u{a0}');
    if let Some(index) = source.lines().position(has_no_break_space) {
        errors.insert(
            0,
            LineError { line: index + 1, message: "This line has a no-break space. Use an ordinary one.".to_owned() },
        );
    }
    errors.sort_by_key(|error| error.line);
    let line = |LineError { line, message }: &LineError| {
        format!("{}:{line}: {}", file.display(), shorten(&secrets.hide(message), MAX_ERROR_CHARACTERS))
    };
    let mut lines: Vec<_> = errors.iter().take(MAX_LISTED_ERRORS).map(line).collect();
    if errors.len() > MAX_LISTED_ERRORS {
        lines.push(format!("{}: and {} more mistakes.", file.display(), errors.len() - MAX_LISTED_ERRORS));
    }
    Code::InvalidArgument.because(lines.join("\n"))
}

//! Scenarios: files of steps that replay without a model.

mod arguments;
mod replay;
mod schema;
#[cfg(test)]
mod tests;
mod variables;
mod write;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use arguments::is_step;
pub use replay::{Outcome, Progress, Verdict};
pub use schema::schema;
pub(crate) use variables::{append_variable, escape};
pub(crate) use write::{Draft, DraftStep};

use crate::definition::{Definition, MAX_TIMEOUT_MS, Object, suggest};
use crate::trace::Secrets;
use crate::{Caller, Code, Error, Result, operations, text_file};
use arguments::Reading;
use variables::Environment;
use yaml::Node;

const VERSION: u32 = 1;
const KEYS: [&str; 5] = ["version", "name", "display", "timeout_ms", "steps"];
const MAX_BYTES: usize = 8 << 20;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const LISTED_MISTAKES: usize = 20;
const MISTAKE_CHARACTERS: usize = 600;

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
struct Mistake {
    line: usize,
    message: String,
}

impl Scenario {
    /// The error has one line for each mistake, which starts with `file:line:`.
    pub fn load(file: &Path, caller: &Caller, baselines: Baselines) -> Result<Self> {
        Self::parse(file, &text_file::read(file, MAX_BYTES as u64)?, &caller.env, baselines)
    }

    fn parse(file: &Path, source: &str, env: &Environment, baselines: Baselines) -> Result<Self> {
        let (reading, secrets) = (Reading { env, baselines }, Secrets::default());
        let top = yaml::parse(source).and_then(|top| {
            top.ok_or_else(|| Mistake { line: 1, message: "The file is empty. A scenario needs `steps`.".to_owned() })
        });
        let scenario = top.map_err(|mistake| vec![mistake]).and_then(|top| {
            let kept = reading.secrets(&top).iter().try_for_each(|secret| secrets.add(secret));
            kept.map_err(|error| vec![top.mistake(error.message)])?;
            Self::read(file, &top, &reading, &secrets)
        });
        scenario.map_err(|mistakes| refusal(file, mistakes, &secrets, source))
    }

    fn read(file: &Path, top: &Node, reading: &Reading, secrets: &Secrets) -> Result<Self, Vec<Mistake>> {
        let steps = outline(top).map_err(|mistake| vec![mistake])?;
        let given = |key| top.get(key).filter(|node| !node.is_blank());
        let mut mistakes = Vec::new();

        let stem = || Ok(file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        let name = noted(&mut mistakes, given("name").map_or_else(stem, |node| reading.text(node)));
        let timeout = given("timeout_ms").map_or(Ok(DEFAULT_TIMEOUT), |node| timeout(node, reading));
        let timeout = noted(&mut mistakes, timeout);
        let opening = operations::find("display_open").map_err(|error| top.mistake(error.message));
        let opening = opening.and_then(|definition| match given("display") {
            Some(node) => reading.call(definition, node),
            None => Ok(Step { definition, arguments: Object::new(), line: top.line, optional: false }),
        });
        let opening = noted(&mut mistakes, opening);
        let steps = steps.iter().filter_map(|node| noted(&mut mistakes, reading.step(node))).collect();
        match (name, timeout, opening) {
            (Some(name), Some(timeout), Some(opening)) if mistakes.is_empty() => Ok(Self {
                file: file.to_owned(),
                name: secrets.hide(&name),
                timeout,
                opening,
                steps,
                secrets: secrets.clone(),
            }),
            _ => Err(mistakes),
        }
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }
}

/// Checks the version and the top level's keys, and gives the steps.
fn outline(top: &Node) -> Result<&[Node], Mistake> {
    let entries = top.entries().ok_or_else(|| top.mistake("A scenario is a mapping, with its list under `steps:`."))?;
    let is_ours =
        |node: &&Node| node.is_blank() || node.text().and_then(|it| it.parse().ok()) == Some(f64::from(VERSION));
    if let Some(version) = top.get("version").filter(|node| !is_ours(node)) {
        return Err(
            version.mistake(format!("This Diorama reads `version: {VERSION}`. A later one needs a later Diorama."))
        );
    }
    if let Some((key, node)) = entries.iter().find(|(key, _)| !KEYS.contains(&key.as_str())) {
        return Err(node.mistake(format!("A scenario has no `{key}`. {}", suggest(key, KEYS))));
    }
    let steps = top.get("steps").unwrap_or(top);
    let listed = steps.items().filter(|items| !items.is_empty());
    listed.ok_or_else(|| steps.mistake("`steps` must list at least one step, such as `- click: Next`."))
}

fn timeout(node: &Node, reading: &Reading) -> Result<Duration, Mistake> {
    let ms = reading.text(node)?.trim().parse().ok().filter(|ms| *ms <= MAX_TIMEOUT_MS);
    let wrong =
        || node.mistake(format!("`timeout_ms` must be a whole number of milliseconds, up to {MAX_TIMEOUT_MS}."));
    ms.map(Duration::from_millis).ok_or_else(wrong)
}

fn noted<T>(mistakes: &mut Vec<Mistake>, outcome: Result<T, Mistake>) -> Option<T> {
    outcome.map_err(|mistake| mistakes.push(mistake)).ok()
}

fn refusal(file: &Path, mut mistakes: Vec<Mistake>, secrets: &Secrets, source: &str) -> Error {
    // Pasted from a web page, it looks like a space and leads to mistakes that make no sense.
    let has_false_space =
        |line: &str| line.contains(":\u{a0}") || line.trim_start_matches([' ', '-']).starts_with('\u{a0}');
    if let Some(index) = source.lines().position(has_false_space) {
        mistakes.insert(
            0,
            Mistake { line: index + 1, message: "This line has a no-break space. Use an ordinary one.".to_owned() },
        );
    }
    mistakes.sort_by_key(|mistake| mistake.line);
    let line = |Mistake { line, message }: &Mistake| {
        format!("{}:{line}: {}", file.display(), crate::shorten(&secrets.hide(message), MISTAKE_CHARACTERS))
    };
    let mut lines: Vec<_> = mistakes.iter().take(LISTED_MISTAKES).map(line).collect();
    if mistakes.len() > LISTED_MISTAKES {
        lines.push(format!("{}: and {} more mistakes.", file.display(), mistakes.len() - LISTED_MISTAKES));
    }
    Code::InvalidArgument.because(lines.join("\n"))
}

//! Reading a file's top level, and making a scenario of each of its cases.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use diorama_error::{Code, OrFail, Result};

use super::arguments::StepParser;
use super::expand::Expansion;
use super::matrix::{self, Case};
use super::source::{Document, Mistake, Source, combined_error};
use super::variables::{Scope, definitions};
use super::yaml::Node;
use super::{Baselines, DEFAULT_TIMEOUT, LineError, Options, Scenario, baselines};
use crate::arguments::{MAX_TIMEOUT_MS, suggest};
use crate::caller::Caller;
use crate::policy::Policy;
use crate::scenario_format::{MAX_BYTES, VERSION};
use crate::secrets::Secrets;
use crate::text_file;

const PART_KEYS: [&str; 5] = ["version", "name", "part", "vars", "steps"];
const SCENARIO_KEYS: [&str; 7] = ["display", "timeout_ms", "allow_crash", "matrix", "tags", "skip", "after"];
/// For all the cases of a file together, with their includes.
const MAX_VALUES: usize = 1_000_000;
const MAX_BYTES_OF_CASES: usize = 64 << 20;

/// Loads the files of one suite, and reads each included file once.
pub struct Loader<'a> {
    pub(super) caller: &'a Caller,
    pub(super) options: &'a Options,
    /// By their real paths.
    included: HashMap<PathBuf, Arc<Document>>,
    unused_variables: BTreeSet<&'a str>,
}

/// Why a file cannot be used, and in which case of its matrix that showed, if not in the first.
type Rejection = (Vec<Mistake>, Option<usize>);

impl<'a> Loader<'a> {
    pub fn new(caller: &'a Caller, options: &'a Options) -> Self {
        let unused_variables = options.variables.keys().map(String::as_str).collect();
        Self { caller, options, included: HashMap::new(), unused_variables }
    }

    /// A file's scenarios: none for a part. The error has one line for each mistake, which starts with `file:line:`.
    pub fn load(&mut self, file: &Path) -> Result<Vec<Scenario>> {
        self.parse(file, &text_file::read(file, MAX_BYTES as u64)?)
    }

    /// The command line's variables that no file so far has a use for.
    pub fn unused_variables(&self) -> impl Iterator<Item = &str> {
        self.unused_variables.iter().copied()
    }

    pub(super) fn parse(&mut self, file: &Path, text: &str) -> Result<Vec<Scenario>> {
        let (real_path, document) = (file.canonicalize().unwrap_or_else(|_| file.to_owned()), self.document(text));
        let source = Arc::new(Source { path: file.to_owned(), real_path, document, included_at: None });
        let secrets = Secrets::default();
        self.scenarios(&source, &secrets).map_err(|(mistakes, case)| {
            let context = case.map(|number| format!("in case {number} of the matrix"));
            combined_error(file, mistakes, &secrets, context.as_slice())
        })
    }

    fn document(&mut self, text: &str) -> Arc<Document> {
        self.unused_variables.retain(|name| !text.contains(&format!("${{{name}}}")));
        Document::parse(text).into()
    }

    /// An included file, and its real path.
    pub(super) fn read_included(&mut self, file: &Path) -> Result<(PathBuf, Arc<Document>)> {
        let allowed = Policy::of([self.caller.profile.clone()]).allow_path(self.caller.cwd.join(file))?;
        let real = allowed.canonicalize().or_fail(Code::NotFound, format_args!("Cannot read {}", file.display()))?;
        if let Some(document) = self.included.get(&real) {
            return Ok((real, document.clone()));
        }
        // Opening a pipe would wait for ever.
        if !real.is_file() {
            return Err(Code::InvalidArgument.because(format!("{} is not an ordinary file.", file.display())));
        }
        let document = self.document(&text_file::read(&real, MAX_BYTES as u64)?);
        self.included.insert(real.clone(), document.clone());
        Ok((real, document))
    }

    fn scenarios(&mut self, source: &Arc<Source>, secrets: &Secrets) -> Result<Vec<Scenario>, Rejection> {
        let reject = |error| (vec![source.mistake(error)], None);
        let top = top_level(&source.document).map_err(reject)?;
        if is_part(top).map_err(reject)? {
            return Ok(Vec::new());
        }
        let matrix = top.get("matrix");
        let cases = matrix.map_or_else(|| Ok(vec![Case::new()]), matrix::cases).map_err(reject)?;
        let scope = Scope::new(&self.options.variables, self.caller.env.clone());
        let (mut scenarios, mut values, mut bytes) = (Vec::new(), 0, 0);
        for (number, case) in (1..).zip(&cases) {
            let mut expansion = Expansion::new(self, scope.clone(), secrets, top.size_without("matrix"));
            let scenario = expansion.scenario(source, top, case);
            let size = expansion.size;
            let scenario = scenario.map_err(|mistakes| (mistakes, (number > 1).then_some(number)))?;
            scenarios.extend(scenario.map(|scenario| (number, scenario)));
            // The other cases are taken to be like the first, so that a file that is too large is refused at once.
            let like_this = if number == 1 { cases.len() } else { 1 };
            if values + size.values * like_this > MAX_VALUES || bytes + size.bytes * like_this > MAX_BYTES_OF_CASES {
                return Err(reject(matrix.unwrap_or(top).error(format!(
                    "With every case written out, the file is over the limit of {MAX_VALUES} values or \
                     {MAX_BYTES_OF_CASES} bytes."
                ))));
            }
            (values, bytes) = (values + size.values, bytes + size.bytes);
        }
        if self.options.baselines == Baselines::Update
            && let Some(mistake) = baselines::find_shared(&scenarios, &cases)
        {
            return Err((vec![mistake], None));
        }
        // Only now are the secrets of all cases known.
        for (number, scenario) in &mut scenarios {
            let texts = scenario.tags.iter_mut().chain(&mut scenario.skip).chain([&mut scenario.name]);
            texts.for_each(|text| *text = secrets.hide(text));
            scenario.case = matrix.map(|_| matrix::describe(&cases[*number - 1], &scenario.scope, secrets));
        }
        let name = top.get("name").and_then(Node::text).unwrap_or_default();
        matrix::make_names_distinct(&mut scenarios, name.contains("${"));
        Ok(scenarios.into_iter().map(|(_, scenario)| scenario).collect())
    }
}

impl Expansion<'_, '_> {
    /// `None` if its tags leave it out. Mistakes count only in a scenario that is to run, since one that is left out may
    /// need variables and files that this machine lacks.
    fn scenario(&mut self, source: &Arc<Source>, top: &Node, case: &Case) -> Result<Option<Scenario>, Vec<Mistake>> {
        let given = |key| top.get(key).filter(|node| !node.is_blank());
        let own = definitions(given("vars")).map_err(|error| vec![source.mistake(error)])?;
        let errors = self.scope.define(&case.iter().chain(own).collect::<Vec<_>>());
        self.mistakes.extend(errors.into_iter().map(|error| source.mistake(error)));
        let (scope, options) = (self.scope.clone(), self.loader.options);
        let parser = StepParser::new(&scope, options.baselines);

        let tags = given("tags").map_or(Ok(Vec::new()), |node| tags(node, &parser));
        let are_known = tags.is_ok() && !parser.has_placeholders();
        let tags = self.keep(source, tags).unwrap_or_default();
        if are_known && !options.tags.is_empty() && !tags.iter().any(|tag| options.tags.contains(tag)) {
            return Ok(None);
        }
        let skip = given("skip").map_or(Ok(None), |node| reason_to_skip(node, &parser));
        let skip = self.keep(source, skip).flatten().filter(|_| !parser.has_placeholders());

        let name = given("name").and_then(|node| {
            let name = self.keep(source, scope.fill(node)).filter(|name| name.awaits.is_none());
            name.map(|name| name.text).or(node.text().map(str::to_owned))
        });
        let stem = || source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let timeout = given("timeout_ms").and_then(|node| self.keep(source, timeout(node, &parser)));
        let allows_crash = given("allow_crash").and_then(|node| self.keep(source, parser.switch(node, "allow_crash")));
        let mut steps = Vec::from_iter(self.opening(source, top));
        steps.extend(self.listed(source, top, "steps"));
        let after = given("after").filter(|node| node.items().is_none_or(|items| !items.is_empty()));
        let mut after = after.map(|_| self.listed(source, top, "after")).unwrap_or_default();
        if skip.is_some() {
            (steps, after) = Default::default();
        } else if !self.mistakes.is_empty() {
            return Err(std::mem::take(&mut self.mistakes));
        }
        Ok(Some(Scenario {
            file: source.path.clone(),
            name: name.unwrap_or_else(stem),
            case: None,
            tags,
            skip,
            timeout: options.timeout.or(timeout).unwrap_or(DEFAULT_TIMEOUT),
            allows_crash: allows_crash.unwrap_or_default(),
            baselines: options.baselines,
            scope: scope.clone(),
            steps,
            after,
            secrets: self.secrets.clone(),
            secret_saves: std::mem::take(&mut self.secret_saves),
            digests: [source.document.digest].into_iter().chain(self.digests.iter().copied()).collect(),
        }))
    }
}

/// Checks the version and the top level's keys.
pub(super) fn top_level(document: &Document) -> Result<&Node, LineError> {
    let top = document.top.as_ref().map_err(Clone::clone)?;
    let entries = top.entries().ok_or_else(|| top.error("A scenario is a mapping, with its list under `steps:`."))?;
    let is_ours =
        |node: &&Node| node.is_blank() || node.text().and_then(|it| it.parse().ok()) == Some(f64::from(VERSION));
    if let Some(version) = top.get("version").filter(|node| !is_ours(node)) {
        return Err(
            version.error(format!("This Diorama reads `version: {VERSION}`. A later one needs a later Diorama."))
        );
    }
    let keys = || PART_KEYS.into_iter().chain(SCENARIO_KEYS);
    if let Some((key, node)) = entries.iter().find(|(key, _)| !keys().any(|known| known == key)) {
        return Err(node.error(format!("A scenario has no `{key}`. {}", suggest(key, keys()))));
    }
    let is_part = is_part(top)?;
    if let Some((key, node)) = entries.iter().find(|(key, _)| is_part && SCENARIO_KEYS.contains(&key.as_str())) {
        return Err(node.error(format!("A part has no `{key}`. That belongs in the scenario that includes it.")));
    }
    top.steps("steps").map(|_| top)
}

fn is_part(top: &Node) -> Result<bool, LineError> {
    let Some(node) = top.get("part").filter(|node| !node.is_blank()) else { return Ok(false) };
    node.text().and_then(super::arguments::boolean).ok_or_else(|| node.error("`part` must be true or false."))
}

fn tags(node: &Node, parser: &StepParser) -> Result<Vec<String>, LineError> {
    let tag = |node: &Node| match parser.text(node)? {
        tag if tag.is_empty() || tag.contains(|c: char| c == ',' || c.is_whitespace()) => {
            Err(node.error("A tag is one word. Write several as a list, such as `tags: [installer, slow]`."))
        }
        tag => Ok(tag),
    };
    node.items().unwrap_or(std::slice::from_ref(node)).iter().map(tag).collect()
}

/// An empty reason, `false`, `null` or `0` skips nothing, so that a variable can decide.
fn reason_to_skip(node: &Node, parser: &StepParser) -> Result<Option<String>, LineError> {
    let reason = parser.text(node)?.trim().to_owned();
    Ok(match super::arguments::boolean(&reason) {
        Some(skips) => skips.then(|| "no reason is given".to_owned()),
        None => Some(reason).filter(|reason| !["", "0", "~", "null"].contains(&reason.to_lowercase().as_str())),
    })
}

fn timeout(node: &Node, parser: &StepParser) -> Result<Duration, LineError> {
    let ms = parser.text(node)?.trim().parse().ok().filter(|ms| *ms <= MAX_TIMEOUT_MS);
    let wrong = || node.error(format!("`timeout_ms` must be a whole number of milliseconds, up to {MAX_TIMEOUT_MS}."));
    ms.map(Duration::from_millis).ok_or_else(wrong)
}

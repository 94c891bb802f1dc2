//! Making the tree of one scenario's steps, with those of the files that it includes, and checking each.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::LineError;
use super::arguments::StepParser;
use super::load::{Loader, top_level};
use super::source::{Mistake, Source};
use super::step::{IF, INCLUDE, KEYWORDS, Kind, REPEAT, SAVE, Step, UNTIL, Written};
use super::variables::{Scope, check_name, definitions};
use super::yaml::{MAX_VALUES, Node, Size};
use crate::arguments::suggest;
use crate::scenario_format::MAX_BYTES;
use crate::secrets::Secrets;

/// Of `include`, `if` and `repeat` together.
const MAX_NESTING: usize = 16;
const MAX_INCLUDES: usize = 1000;
pub(super) const MAX_ROUNDS: usize = 1000;
/// With every round of every `repeat` counted.
pub(super) const MAX_STEPS: usize = 200_000;

pub(super) struct Expansion<'l, 'a> {
    pub loader: &'l mut Loader<'a>,
    pub scope: Scope,
    pub secrets: &'l Secrets,
    pub mistakes: Vec<Mistake>,
    /// The saved variables that are used as secrets.
    pub secret_saves: BTreeSet<String>,
    /// Of the included files, one for each `include`.
    pub digests: Vec<u64>,
    pub size: Size,
    next_number: usize,
    nesting: usize,
    /// How often the current step may run, and how many steps may have run by its end.
    rounds: usize,
    steps_run: usize,
    /// Once a limit is passed, nothing more is included, and no other limit is reported.
    is_over_limit: bool,
}

impl<'l, 'a> Expansion<'l, 'a> {
    pub fn new(loader: &'l mut Loader<'a>, scope: Scope, secrets: &'l Secrets, size: Size) -> Self {
        let (mistakes, secret_saves, digests, next_number, nesting, steps_run, is_over_limit) = Default::default();
        Self {
            loader,
            scope,
            secrets,
            mistakes,
            secret_saves,
            digests,
            size,
            next_number,
            nesting,
            rounds: 1,
            steps_run,
            is_over_limit,
        }
    }

    /// Records an error as a mistake in `source`, so that checking goes on.
    pub fn keep<T>(&mut self, source: &Arc<Source>, outcome: Result<T, LineError>) -> Option<T> {
        outcome.map_err(|error| self.mistakes.push(source.mistake(error))).ok()
    }

    fn parser(&self) -> StepParser<'_> {
        StepParser::new(&self.scope, self.loader.options.baselines)
    }

    pub fn opening(&mut self, source: &Arc<Source>, top: &Node) -> Option<Step> {
        let given = top.get("display").filter(|node| !node.is_blank());
        given.into_iter().for_each(|node| self.note_secrets(source, node));
        let call = self.parser().opening(given, top, self.loader.options.size);
        self.next_number = 1;
        self.scope.set_home_later();
        let (place, kind) = (source.at(given.unwrap_or(top).line), Kind::Open(self.keep(source, call)?));
        Some(Step { place, number: 0, end: 1, kind })
    }

    /// The steps that `owner` lists under `key`.
    pub fn listed(&mut self, source: &Arc<Source>, owner: &Node, key: &str) -> Vec<Step> {
        let nodes = self.keep(source, owner.steps(key)).unwrap_or_default();
        nodes.iter().filter_map(|node| self.step(source, node)).collect()
    }

    fn step(&mut self, source: &Arc<Source>, node: &Node) -> Option<Step> {
        let number = self.next_number;
        self.next_number += 1;
        self.steps_run = self.steps_run.saturating_add(self.rounds);
        let kind = self.kind(source, node);
        // Secrets are wanted even from steps with mistakes. Those inside a sound block have been looked at.
        if !matches!(kind, Ok(Kind::If { .. } | Kind::Repeat { .. } | Kind::Include { .. })) {
            self.note_secrets(source, node);
        }
        let line = node.entries().and_then(<[_]>::first).map_or(node.line, |(_, given)| given.line);
        Some(Step { place: source.at(line), number, end: self.next_number, kind: self.keep(source, kind)? })
    }

    fn note_secrets(&mut self, source: &Arc<Source>, node: &Node) {
        let (texts, saves) = self.parser().secrets(node);
        self.secret_saves.extend(saves);
        let kept = texts.iter().try_for_each(|secret| self.secrets.add(secret));
        self.keep(source, kept.map_err(|error| node.error(error.message)));
    }

    fn kind(&mut self, source: &Arc<Source>, node: &Node) -> Result<Kind, LineError> {
        let keyword = node.entries().and_then(<[_]>::first).filter(|(key, _)| KEYWORDS.contains(&key.as_str()));
        match (keyword.map(|(key, given)| (key.as_str(), given)), node.entries()) {
            (Some((key, _)), Some([_, (second, stray), ..])) => Err(stray.error(format!(
                "If `{second}` belongs to `{key}`, put it inside, as in `{key}: {{{second}: ...}}`; if it is the next \
                 step, start it with `- `."
            ))),
            (Some((SAVE, given)), _) => self.save(given),
            (Some((INCLUDE, given)), _) => self.nested(given, |this| this.include(source, given)),
            (Some((IF, given)), _) => self.nested(given, |this| this.conditional(source, given)),
            (Some((REPEAT, given)), _) => self.nested(given, |this| this.repeat(source, given)),
            _ => Ok(Kind::Call(Written { checked: self.parser().step(node)?, node: node.clone() })),
        }
    }

    fn nested(
        &mut self,
        given: &Node,
        expand: impl FnOnce(&mut Self) -> Result<Kind, LineError>,
    ) -> Result<Kind, LineError> {
        if self.nesting == MAX_NESTING {
            self.is_over_limit = true;
            return Err(given.error(format!("`include`, `if` and `repeat` nest to a limit of {MAX_NESTING} levels.")));
        }
        self.nesting += 1;
        let kind = expand(self);
        self.nesting -= 1;
        kind
    }

    fn save(&mut self, given: &Node) -> Result<Kind, LineError> {
        let name = given.get("as").and_then(Node::text);
        let name = name.ok_or_else(|| given.error("`save` needs `as`, as in `save: {as: SERIAL, label: Serial}`."))?;
        let checked = self.parser().save(given);
        let declared = check_name(name).and_then(|()| self.scope.save_later(name));
        declared.map_err(|message| LineError { line: given.line_of("as"), message })?;
        Ok(Kind::Save { variable: name.to_owned(), call: Written { checked: checked?, node: given.clone() } })
    }

    fn condition(&self, node: Node) -> Result<Written, LineError> {
        Ok(Written { checked: self.parser().condition(&node)?, node })
    }

    fn conditional(&mut self, source: &Arc<Source>, given: &Node) -> Result<Kind, LineError> {
        if given.get("steps").is_none() {
            return Err(given.error("`if` needs `steps`, as in `if: {text: Overwrite, steps: [click: Yes]}`."));
        }
        let condition = self.condition(given.without(&["steps", "else"]));
        let steps = self.listed(source, given, "steps");
        let otherwise = given.get("else").map(|_| self.listed(source, given, "else")).unwrap_or_default();
        Ok(Kind::If { condition: condition?, steps, otherwise })
    }

    fn repeat(&mut self, source: &Arc<Source>, given: &Node) -> Result<Kind, LineError> {
        check_keys(given, REPEAT, &["times", UNTIL, "max", "steps"])?;
        let rounds = match (given.get("times"), given.get(UNTIL), given.get("max")) {
            (Some(rounds), None, None) | (None, Some(_), Some(rounds)) => rounds.clone(),
            (Some(_), ..) => return Err(given.error("Give `times`, or `until` and `max`, not both.")),
            (None, Some(_), None) => {
                return Err(given.error("This `repeat` might be endless. Give `max`: the most rounds it may take."));
            }
            (None, None, _) => {
                return Err(given.error("This `repeat` would be endless. Give `times`, or `until` and `max`."));
            }
        };
        let count = self.parser().rounds(&rounds)?;
        let until = given.get(UNTIL).map(|node| self.condition(node.clone())).transpose();
        let outer = self.rounds;
        self.rounds = outer.saturating_mul(count);
        let steps = self.listed(source, given, "steps");
        self.rounds = outer;
        if self.steps_run > MAX_STEPS && !std::mem::replace(&mut self.is_over_limit, true) {
            let message = format!("With every round counted, the scenario is over the limit of {MAX_STEPS} steps.");
            return Err(given.error(message));
        }
        Ok(Kind::Repeat { rounds, until: until?, steps })
    }

    fn include(&mut self, source: &Arc<Source>, node: &Node) -> Result<Kind, LineError> {
        check_keys(node, INCLUDE, &["file", "vars"])?;
        let given = definitions(node.get("vars"))?.to_vec();
        let Some(part) = self.open(source, node)? else {
            return Ok(Kind::Include { given, defaults: Vec::new(), steps: Vec::new() });
        };
        let contents = top_level(&part.document).and_then(|top| Ok((top, definitions(top.get("vars"))?)));
        let Some((top, defaults)) = self.keep(&part, contents) else {
            return Ok(Kind::Include { given, defaults: Vec::new(), steps: Vec::new() });
        };
        self.digests.push(part.document.digest);
        self.size = Size { values: self.size.values + top.size().values, bytes: self.size.bytes + top.size().bytes };
        let limits = [
            (self.digests.len(), MAX_INCLUDES, "includes"),
            (self.size.values, MAX_VALUES, "values"),
            (self.size.bytes, MAX_BYTES, "bytes"),
        ];
        if let Some((_, max, unit)) = limits.into_iter().find(|(count, max, _)| count > max) {
            self.is_over_limit = true;
            let message = format!("With its includes written out, the scenario is over the limit of {max} {unit}.");
            return Err(node.error(message));
        }
        for (errors, source) in self.scope.enter(&given, defaults).into_iter().zip([source, &part]) {
            self.mistakes.extend(errors.into_iter().map(|error| source.mistake(error)));
        }
        let steps = self.listed(&part, top, "steps");
        let is_declared = |name: &str| defaults.iter().any(|(default, _)| default == name);
        for (name, value) in given.iter().filter(|(name, _)| self.scope.take_unused(name) && !is_declared(name)) {
            // A step with a mistake may not have got as far as its variables.
            if self.mistakes.is_empty() {
                self.mistakes.push(source.mistake(value.error(format!("The included steps do not use {name}."))));
            }
        }
        self.scope.leave();
        Ok(Kind::Include { given, defaults: defaults.to_vec(), steps })
    }

    /// The file that an `include` names. `None` if a mistake that is already noted keeps it from being read.
    fn open(&mut self, source: &Arc<Source>, include: &Node) -> Result<Option<Arc<Source>>, LineError> {
        let file = if include.entries().is_some() { include.get("file") } else { Some(include) };
        let file = file.filter(|file| !file.is_blank());
        let file = file.ok_or_else(|| include.error("`include` needs a `file`, as in `include: parts/login.yaml`."))?;
        let name = self.scope.fill(file)?;
        if name.awaits.as_ref().is_some_and(|saved| !saved.is_empty()) {
            return Err(file.error("Files are included before any step runs, so no saved variable can name one."));
        }
        if name.awaits.is_some() || self.is_over_limit {
            return Ok(None);
        }
        let (path, place) = (source.beside(&name.text), source.at(include.line));
        let (real_path, document) = self.loader.read_included(&path).map_err(|error| file.error(error.message))?;
        if place.chain().any(|outer| outer.source.real_path == real_path) {
            return Err(file.error(format!("{} would include itself: this is a cycle.", path.display())));
        }
        Ok(Some(Arc::new(Source { path, real_path, document, included_at: Some(place) })))
    }
}

fn check_keys(node: &Node, owner: &str, keys: &[&str]) -> Result<(), LineError> {
    match node.entries().into_iter().flatten().find(|(key, _)| !keys.contains(&key.as_str())) {
        Some((key, value)) => {
            Err(value.error(format!("`{owner}` has no `{key}`. {}", suggest(key, keys.iter().copied()))))
        }
        None => Ok(()),
    }
}

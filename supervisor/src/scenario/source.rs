//! A scenario's files, places in them, and the message that lists their mistakes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_error::{Code, Error, shorten};
use xxhash_rust::xxh3::xxh3_64;

use super::LineError;
use super::yaml::{self, Node};
use crate::secrets::Secrets;

const MAX_LISTED_ERRORS: usize = 20;
const MAX_ERROR_CHARACTERS: usize = 600;
/// Pasted from a web page, they look like a space and lead to mistakes that make no sense.
const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// A file that has been read.
pub(super) struct Document {
    pub top: Result<Node, LineError>,
    pub digest: u64,
    /// The lines that have a no-break space where YAML wants an ordinary one, or none.
    no_break_lines: Vec<usize>,
}

/// One use of a file: as a scenario, or by one `include`.
pub(super) struct Source {
    /// For messages. It counts from the caller's folder.
    pub path: PathBuf,
    pub real_path: PathBuf,
    pub document: Arc<Document>,
    pub included_at: Option<Place>,
}

#[derive(Clone)]
pub(super) struct Place {
    pub source: Arc<Source>,
    pub line: usize,
}

/// Where a step is, for people.
#[derive(Clone)]
pub struct Location {
    /// `file:line`, which editors and terminals turn into a link.
    pub place: String,
    /// What led there, such as `included at a.yaml:5, round 2`. It may be empty.
    pub context: String,
    /// The line in the scenario's own file, which for an included step is that of the `include`.
    pub line: usize,
    /// The number of the step that is there, during a replay.
    pub(super) step: usize,
}

pub(super) struct Mistake {
    pub place: Place,
    pub message: String,
}

impl Document {
    pub fn parse(text: &str) -> Self {
        let empty = || LineError { line: 1, message: "The file is empty. A scenario needs `steps`.".to_owned() };
        let lines = (1..).zip(text.lines()).filter(|(_, line)| has_misplaced_no_break_space(line));
        Self {
            top: yaml::parse(text).and_then(|top| top.ok_or_else(empty)),
            digest: xxh3_64(text.as_bytes()),
            no_break_lines: lines.map(|(number, _)| number).take(MAX_LISTED_ERRORS).collect(),
        }
    }
}

/// In the indentation, or beside a colon outside of quotes and comments. French text has one before each colon.
fn has_misplaced_no_break_space(line: &str) -> bool {
    if line.is_ascii() {
        return false;
    }
    let is_by_colon = |code: &str| {
        let mut pairs = code.chars().zip(code.chars().skip(1));
        pairs.any(|(a, b)| a == ':' && NO_BREAK_SPACES.contains(&b) || NO_BREAK_SPACES.contains(&a) && b == ':')
    };
    let code = line.split('#').next().unwrap_or(line);
    code.trim_start_matches([' ', '-']).starts_with(NO_BREAK_SPACES)
        || code.split(['"', '\'']).step_by(2).any(is_by_colon)
}

impl Source {
    pub fn at(self: &Arc<Self>, line: usize) -> Place {
        Place { source: self.clone(), line }
    }

    pub fn mistake(self: &Arc<Self>, LineError { line, message }: LineError) -> Mistake {
        Mistake { place: self.at(line), message }
    }

    /// A file that this one names.
    pub fn beside(&self, file: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(file).components().collect()
    }
}

impl Place {
    /// This place, and then each `include` that led to it.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |place| place.source.included_at.as_ref())
    }

    /// `more` is added to the context.
    pub fn locate(&self, secrets: &Secrets, more: &[String]) -> Location {
        let show = |Self { source, line }: &Self| match (&source.included_at, source.path.display()) {
            // Its name may have come from a variable.
            (Some(_), path) => format!("{}:{line}", secrets.hide(&path.to_string())),
            (None, path) => format!("{path}:{line}"),
        };
        let includes = self.chain().skip(1).map(|place| format!("included at {}", show(place)));
        let context: Vec<_> = includes.chain(more.iter().cloned()).collect();
        Location { place: show(self), context: context.join(", "), line: self.own_line(), step: 0 }
    }

    fn own_line(&self) -> usize {
        self.chain().last().map_or(self.line, |outermost| outermost.line)
    }
}

impl Location {
    /// As in `part.yaml:3: message (included at a.yaml:5)`.
    pub fn with_message(&self, message: impl std::fmt::Display) -> String {
        self.add_context(format!("{}: {message}", self.place))
    }

    pub fn in_full(&self) -> String {
        self.add_context(self.place.clone())
    }

    fn add_context(&self, text: String) -> String {
        if self.context.is_empty() { text } else { format!("{text} ({})", self.context) }
    }
}

/// One line for each mistake, which starts with `file:line:`. `context` is added to each.
pub(super) fn combined_error(file: &Path, mut mistakes: Vec<Mistake>, secrets: &Secrets, context: &[String]) -> Error {
    mistakes.sort_by_key(|mistake| mistake.place.own_line());
    // A file that is included twice would have its mistakes listed twice.
    let mut seen = BTreeSet::new();
    mistakes.retain(|Mistake { place, message }| {
        place.source.included_at.is_none() || seen.insert((place.source.path.clone(), place.line, message.clone()))
    });
    // These come first, since the parser may blame an earlier line for them.
    let mut files = BTreeSet::new();
    let sources = mistakes.iter().map(|it| &it.place.source).filter(|source| files.insert(source.path.clone()));
    let no_break_space = |source: &Arc<Source>, line| Mistake {
        place: source.at(line),
        message: "This line has a no-break space. Use an ordinary one, and none before a colon.".to_owned(),
    };
    let mut all: Vec<_> = sources
        .flat_map(|source| source.document.no_break_lines.iter().map(move |&line| no_break_space(source, line)))
        .collect();
    // What the parser says about such a line, or the one beside it, only misleads.
    let is_explained = |Place { source, line }: &Place| {
        source.document.top.is_err() && source.document.no_break_lines.iter().any(|other| other.abs_diff(*line) <= 1)
    };
    all.extend(mistakes.into_iter().filter(|mistake| !is_explained(&mistake.place)));

    let line = |Mistake { place, message }: &Mistake| {
        place.locate(secrets, context).with_message(shorten(&secrets.hide(message), MAX_ERROR_CHARACTERS))
    };
    let mut lines: Vec<_> = all.iter().take(MAX_LISTED_ERRORS).map(line).collect();
    if all.len() > MAX_LISTED_ERRORS {
        lines.push(format!("{}: and {} more mistakes.", file.display(), all.len() - MAX_LISTED_ERRORS));
    }
    Code::InvalidArgument.because(lines.join("\n"))
}

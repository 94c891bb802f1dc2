//! YAML as a tree that knows its lines, and whose scalars are still the text that was written.
//!
//! YAML's own guesses would turn `Yes` into true and `007` into 7. Here the argument's type decides instead.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use diorama_error::Result;
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, StrInput};

use super::LineError;
use crate::scenario_format::MAX_BYTES;

/// These limits apply with every alias expanded, so a small file cannot expand to a huge one.
const MAX_DEPTH: usize = 32;
pub(super) const MAX_VALUES: usize = 200_000;
const MERGE_KEY: &str = "<<";
const QUOTE_ADVICE: &str = "Put text in quotes if it has a colon, a bracket or `${`, or starts with a sign.";

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// From 1. For a mapping's value, the line of its key.
    pub line: usize,
    pub content: Arc<Content>,
    extent: Extent,
}

#[derive(Debug)]
pub(super) enum Content {
    Plain(String),
    Quoted(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    depth: usize,
    values: usize,
    bytes: usize,
}

/// With every alias expanded.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub values: usize,
    pub bytes: usize,
}

impl Node {
    pub fn size(&self) -> Size {
        Size { values: self.extent.values, bytes: self.extent.bytes }
    }

    pub fn size_without(&self, key: &str) -> Size {
        let (all, part) = (self.extent, self.get(key).map(|node| node.extent).unwrap_or_default());
        Size { values: all.values.saturating_sub(part.values), bytes: all.bytes.saturating_sub(part.bytes) }
    }

    /// A mapping with fewer entries.
    pub fn without(&self, keys: &[&str]) -> Self {
        let kept = self.entries().into_iter().flatten().filter(|(key, _)| !keys.contains(&key.as_str()));
        Self { content: Arc::new(Content::Map(kept.cloned().collect())), ..*self }
    }

    /// The list of steps under a key.
    pub fn steps(&self, key: &str) -> Result<&[Node], LineError> {
        let listed = self.get(key).and_then(Self::items).filter(|items| !items.is_empty());
        let place = self.get(key).unwrap_or(self);
        listed.ok_or_else(|| place.error(format!("`{key}` must list at least one step, such as `- click: Next`.")))
    }

    pub fn text(&self) -> Option<&str> {
        match &*self.content {
            Content::Plain(text) | Content::Quoted(text) => Some(text),
            _ => None,
        }
    }

    /// Whether nothing was written.
    pub fn is_blank(&self) -> bool {
        matches!(&*self.content, Content::Plain(text) if text.is_empty())
    }

    pub fn entries(&self) -> Option<&[(String, Node)]> {
        match &*self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &*self.content {
            Content::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries()?.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.items().into_iter().flatten().chain(self.entries().into_iter().flatten().map(|(_, value)| value))
    }

    /// The line of an argument such as `via[0].x`, or of as much of that as is there.
    pub fn line_of(&self, path: &str) -> usize {
        let mut node = self;
        for part in path.split(['.', '[', ']']).filter(|part| !part.is_empty()) {
            let item = || node.items()?.get(part.parse::<usize>().ok()?);
            let Some(inner) = node.get(part).or_else(item) else { break };
            node = inner;
        }
        node.line
    }

    pub fn error(&self, message: impl Into<String>) -> LineError {
        LineError { line: self.line, message: message.into() }
    }
}

/// The file's one document. `None` if it has only comments.
pub(super) fn parse(source: &str) -> Result<Option<Node>, LineError> {
    let mut builder =
        Builder { parser: Parser::new_from_str(source), anchors: HashMap::new(), so_far: Extent::default() };
    let mut document = None;
    loop {
        match builder.next()? {
            (Event::StreamEnd, _) => return Ok(document),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, line) => match builder.node(event, line, 0)? {
                node if node.is_blank() => {}
                node if document.is_none() => document = Some(node),
                node => return Err(node.error("A file holds one scenario, and a second starts here.")),
            },
        }
    }
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    so_far: Extent,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, usize), LineError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, span.start.line())),
            Some(Err(error)) => Err(malformed(&error)),
            None => Ok((Event::StreamEnd, 0)),
        }
    }

    fn node(&mut self, event: Event<'a>, line: usize, level: usize) -> Result<Node, LineError> {
        let error = |message: String| LineError { line, message };
        let before = self.so_far;
        self.count(Extent { depth: level + 1, values: 1, bytes: 0 }, line)?;
        let (content, anchor) = match event {
            Event::Scalar(.., Some(tag)) | Event::SequenceStart(_, Some(tag)) | Event::MappingStart(_, Some(tag))
                if !tag.is_yaml_core_schema() =>
            {
                return Err(error(format!("A leading ! makes a YAML tag, which means nothing here. {QUOTE_ADVICE}")));
            }
            Event::Alias(anchor) => {
                let node = self.anchors.get(&anchor).cloned();
                let node = node.ok_or_else(|| error("This alias is inside what it stands for.".to_owned()))?;
                self.count(Extent { depth: level + node.extent.depth, ..node.extent }, line)?;
                return Ok(Node { line, ..node });
            }
            Event::Scalar(text, style, anchor, tag) => {
                self.count(Extent { bytes: text.len(), ..Extent::default() }, line)?;
                let is_plain = style == ScalarStyle::Plain && tag.is_none();
                (if is_plain { Content::Plain(text.into()) } else { Content::Quoted(text.into()) }, anchor)
            }
            Event::SequenceStart(anchor, _) => (Content::List(self.children(level)?), anchor),
            Event::MappingStart(anchor, _) => (Content::Map(pair_up(&self.children(level)?)?), anchor),
            _ => return Err(error("A value is missing.".to_owned())),
        };
        let mut node = Node { line, content: Arc::new(content), extent: Extent::default() };
        node.extent = Extent {
            depth: 1 + node.children().map(|child| child.extent.depth).max().unwrap_or(0),
            values: self.so_far.values - before.values,
            bytes: self.so_far.bytes - before.bytes,
        };
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn children(&mut self, level: usize) -> Result<Vec<Node>, LineError> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd, _) => return Ok(children),
                (event, line) => children.push(self.node(event, line, level + 1)?),
            }
        }
    }

    fn count(&mut self, more: Extent, line: usize) -> Result<(), LineError> {
        self.so_far.values += more.values;
        self.so_far.bytes += more.bytes;
        let limits = [
            (more.depth, MAX_DEPTH, "levels"),
            (self.so_far.values, MAX_VALUES, "values"),
            (self.so_far.bytes, MAX_BYTES, "bytes"),
        ];
        match limits.into_iter().find(|(count, max, _)| count > max) {
            Some((_, max, unit)) => {
                let message = format!("With its aliases written out, the file is over the limit of {max} {unit}.");
                Err(LineError { line, message })
            }
            None => Ok(()),
        }
    }
}

/// Pairs alternating keys and values. The mapping's own keys override those that `<<` merges in.
fn pair_up(nodes: &[Node]) -> Result<Vec<(String, Node)>, LineError> {
    let (mut entries, mut merged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for [key, value] in nodes.as_chunks().0 {
        match key.text() {
            None => return Err(key.error(format!("A name belongs here. {QUOTE_ADVICE}"))),
            Some(MERGE_KEY) => {
                for source in value.items().unwrap_or(std::slice::from_ref(value)) {
                    merged.extend(source.entries().ok_or_else(|| key.error("`<<` merges only mappings."))?);
                }
            }
            Some(name) if !seen.insert(name) => {
                return Err(key.error(format!("`{name}` is given twice. If this is a new step, start it with `- `.")));
            }
            Some(name) => entries.push((name.to_owned(), Node { line: key.line, ..value.clone() })),
        }
    }
    entries.extend(merged.into_iter().filter(|(name, _)| seen.insert(name.as_str())).cloned());
    Ok(entries)
}

fn malformed(error: &ScanError) -> LineError {
    let advice = match error.info() {
        cause if cause.contains("escape") || cause.contains("hexadecimal") => {
            "Put text with backslashes in 'single quotes'."
        }
        cause if cause.contains("tab") => "Indent with spaces.",
        cause if cause.contains("expected key") || cause.contains("'-'") => "Check the indentation and the quotes.",
        _ => QUOTE_ADVICE,
    };
    LineError { line: error.marker().line(), message: format!("This is not YAML: {}. {advice}", error.info()) }
}

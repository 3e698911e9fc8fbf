//! YAML → nodes, with aliases and merge keys resolved.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, ScalarStyle, Tag};

use super::depth::{MAX_DEPTH, too_deep};
use super::gathering::Gathering;
use super::yaml_events::{self, Events};
use super::{Document, Node, Value};
use crate::model::{Error, Origin, Result};

/// How much aliases may add to a file, roughly in bytes of memory.
const MAX_ALIASED: usize = 64 << 20;

pub fn parse(text: &str, gathering: Gathering<'_>) -> Result<Vec<Document>> {
    let file = gathering.file;
    let reader = YamlReader {
        file,
        gathering,
        events: yaml_events::of(text, file),
        anchors: HashMap::new(),
        aliased: 0,
    };
    reader.documents().map_err(|error| {
        helm_template(text, file)
            .or_else(|| pasted(text, file))
            .unwrap_or(error)
    })
}

/// A template is the likeliest reason for a manifest not to parse.
fn helm_template(text: &str, file: &Origin) -> Option<Error> {
    let is_directive = |line: &str| {
        line.split("{{")
            .skip(1)
            .any(|rest| rest.starts_with(['-', ' ', '.']))
    };
    let index = text
        .lines()
        .position(|line| !line.trim_start().starts_with('#') && is_directive(line))?;
    Some(unrendered_template().at(&file.on_line(index + 1)))
}

/// What copying from a web page or a chat leaves behind, and the parser blames on something else.
fn pasted(text: &str, file: &Origin) -> Option<Error> {
    text.lines().zip(1..).find_map(|(line, number)| {
        let what = match line {
            _ if line.starts_with("```") => "a Markdown fence",
            _ if line.starts_with("//") => "a // comment",
            _ if line.starts_with('\u{a0}') || line.contains(":\u{a0}") => "a no-break space",
            _ => return None,
        };
        let error = Error::new(format!("not valid YAML or JSON: this line has {what}"));
        Some(
            error
                .cure("remove it, or type the line again")
                .at(&file.on_line(number)),
        )
    })
}

/// The error for a Helm template that was passed in place of its output.
pub fn unrendered_template() -> Error {
    Error::new("this is a Helm template, not yet rendered")
        .cure("pipe it in: helm template CHART | iamready check -f -")
}

struct YamlReader<'a, 'g> {
    file: &'g Origin,
    gathering: Gathering<'g>,
    events: Events<'a>,
    anchors: HashMap<usize, Node>,
    aliased: usize,
}

impl<'a> YamlReader<'a, '_> {
    fn documents(mut self) -> Result<Vec<Document>> {
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(self.gathering.finish()),
                (
                    Event::StreamStart
                    | Event::DocumentStart(_)
                    | Event::DocumentEnd
                    | Event::Nothing,
                    _,
                ) => {}
                (event, line) => {
                    self.gathering.make_room(1)?;
                    let root = self.node(event, line, 0)?;
                    self.gathering.add(root)?;
                }
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, usize)> {
        (self.events)()
    }

    fn invalid(&self, why: &str, line: usize) -> Error {
        yaml_events::invalid(why).at(&self.file.on_line(line))
    }

    fn node(&mut self, event: Event<'a>, line: usize, depth: usize) -> Result<Node> {
        if depth > MAX_DEPTH {
            return Err(too_deep().at(&self.file.on_line(line)));
        }
        let (mut node, anchor, tag) = match event {
            Event::Alias(anchor) => {
                let node = self
                    .anchors
                    .get(&anchor)
                    .cloned()
                    .ok_or_else(|| self.invalid("an alias refers to itself", line))?;
                self.charge(&node, line, depth)?;
                return Ok(node);
            }
            Event::Scalar(text, style, anchor, tag) => (
                Node::new(line, scalar(&text, style, tag.as_deref())),
                anchor,
                tag,
            ),
            Event::SequenceStart(anchor, tag) => (self.list(line, depth)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.map(line, depth)?, anchor, tag),
            _ => return Err(self.invalid("a value is missing", line)),
        };
        node.tag = tag
            .filter(|tag| !tag.is_yaml_core_schema())
            .map(|tag| tag.suffix.as_str().into());
        if anchor != 0 {
            self.charge(&node, line, depth)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn list(&mut self, line: usize, depth: usize) -> Result<Node> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Node::new(line, Value::List(snug(items)))),
                (event, line) => {
                    self.gathering.make_room(1)?;
                    items.push(self.node(event, line, depth + 1)?);
                }
            }
        }
    }

    fn map(&mut self, line: usize, depth: usize) -> Result<Node> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        loop {
            let (key, key_line) = match self.next()? {
                (Event::MappingEnd, _) => break,
                (event, line) => (self.node(event, line, depth + 1)?, line),
            };
            self.gathering.make_room(1)?;
            let (event, value_line) = self.next()?;
            let value = Node {
                line: key_line,
                ..self.node(event, value_line, depth + 1)?
            };
            match key.value {
                Value::Bare(key) if key == "<<" => {
                    merged.extend(value.items().iter().flat_map(Node::entries).cloned())
                }
                Value::Bare(key) | Value::Text(key) => entries.push((key, value)),
                // IAM has a condition operator of this name.
                Value::Null => entries.push(("Null".to_owned(), value)),
                Value::List(_) | Value::Map(_) => {
                    return Err(self.invalid("a key must be text", key_line));
                }
            }
        }
        if !merged.is_empty() {
            let mut taken: HashSet<String> = entries.iter().map(|(key, _)| key.clone()).collect();
            entries.extend(
                merged
                    .into_iter()
                    .filter(|(key, _)| taken.insert(key.clone())),
            );
        }
        Node::map(line, snug(entries), self.file)
    }

    /// Counts a copy of `node` against the limits, as if it stood at `depth`.
    fn charge(&mut self, node: &Node, line: usize, depth: usize) -> Result<()> {
        self.aliased += size_of::<Node>() + node.text().map_or(0, str::len);
        if depth > MAX_DEPTH || self.aliased > MAX_ALIASED {
            return Err(Error::new("YAML aliases expand too far")
                .cure("write the values out, or nest fewer aliases")
                .at(&self.file.on_line(line)));
        }
        match &node.value {
            Value::List(items) => items
                .iter()
                .try_for_each(|item| self.charge(item, line, depth + 1)),
            Value::Map(entries) => entries.iter().try_for_each(|(key, item)| {
                self.aliased += key.len();
                self.charge(item, line, depth + 1)
            }),
            _ => Ok(()),
        }
    }
}

/// With no room to spare. Asked to shrink a block, the allocator mostly leaves it as it is.
fn snug<T>(mut items: Vec<T>) -> Vec<T> {
    if items.len() == items.capacity() {
        return items;
    }
    let mut exact = Vec::with_capacity(items.len());
    exact.append(&mut items);
    exact
}

/// The text is copied, since the parser gives even the shortest a buffer of over a hundred bytes.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    if style != ScalarStyle::Plain
        || tag.is_some_and(|tag| !tag.is_yaml_core_schema() || tag.suffix == "str")
    {
        Value::Text(text.to_owned())
    } else if matches!(text, "" | "~" | "null" | "Null" | "NULL") {
        Value::Null
    } else {
        Value::Bare(text.to_owned())
    }
}

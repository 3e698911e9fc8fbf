//! Reading a document by dotted paths of keys. Programs differ only in how they match a key.

use super::node::{Document, Node, Value};
use crate::model::{Error, Origin, Result};

/// How the program that owns a document matches its keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyMatch {
    Exact,
    /// In any case, and an empty text or list is as if left out.
    Loose,
    /// In any case, and also under `properties`, where Azure's REST API nests what `az` flattens.
    Arm,
}

/// A part of a document.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub node: &'a Node,
    file: &'a Origin,
    keys: KeyMatch,
}

impl KeyMatch {
    fn child<'a>(self, node: &'a Node, key: &str) -> Option<&'a Node> {
        let in_any_case = |node: &'a Node, key: &str| {
            let is_set =
                |value: &Node| !(value.is_null() || (self == Self::Loose && is_empty(value)));
            node.entries()
                .iter()
                .find(|(name, value)| name.eq_ignore_ascii_case(key) && is_set(value))
                .map(|(_, value)| value)
        };
        match self {
            Self::Exact => node.get(key),
            Self::Loose => in_any_case(node, key),
            Self::Arm => in_any_case(node, key)
                .or_else(|| in_any_case(in_any_case(node, "properties")?, key)),
        }
    }

    fn at<'a>(self, node: &'a Node, path: &str) -> Option<&'a Node> {
        path.split('.')
            .try_fold(node, |node, key| self.child(node, key))
    }

    fn all_at<'a>(self, node: &'a Node, path: &str) -> Vec<&'a Node> {
        if let Some(found) = self.child(node, path) {
            return found.items().iter().collect();
        }
        let below = path
            .split_once('.')
            .and_then(|(key, rest)| Some((self.child(node, key)?, rest)));
        match below {
            Some((child, rest)) => child
                .items()
                .iter()
                .flat_map(|item| self.all_at(item, rest))
                .collect(),
            None => Vec::new(),
        }
    }
}

impl Node {
    /// The value at a dotted path of keys.
    pub fn at(&self, path: &str) -> Option<&Self> {
        KeyMatch::Exact.at(self, path)
    }

    /// The text at a dotted path, unless it is empty.
    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path)?.text().filter(|text| !text.is_empty())
    }

    /// Every value at a dotted path, walking the lists on the way. The last key may hold dots, as annotations do.
    pub fn all_at(&self, path: &str) -> Vec<&Self> {
        KeyMatch::Exact.all_at(self, path)
    }
}

impl Document {
    /// The whole of it, read as its program would.
    pub fn fields(&self, keys: KeyMatch) -> Fields<'_> {
        Fields {
            node: &self.root,
            file: &self.origin,
            keys,
        }
    }
}

impl<'a> Fields<'a> {
    pub fn new(node: &'a Node, file: &'a Origin, keys: KeyMatch) -> Self {
        Self { node, file, keys }
    }

    /// The value at a dotted path, unless it is null.
    pub fn at(self, path: &str) -> Option<Self> {
        Some(self.part(self.keys.at(self.node, path)?))
    }

    /// As [`Node::all_at`].
    pub fn all_at(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.keys
            .all_at(self.node, path)
            .into_iter()
            .map(move |node| self.part(node))
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.node
            .entries()
            .iter()
            .map(move |(key, node)| (key.as_str(), self.part(node)))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.node.items().iter().map(move |node| self.part(node))
    }

    /// The items at a path.
    pub fn list(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.at(path).into_iter().flat_map(Self::items)
    }

    pub fn has(self, path: &str) -> bool {
        self.at(path).is_some()
    }

    /// The text at a path, unless it is blank.
    pub fn text(self, path: &str) -> Option<&'a str> {
        self.at(path)?
            .node
            .text()
            .filter(|text| !text.trim().is_empty())
    }

    /// Whether the text at a path is this one, in any case.
    pub fn is(self, path: &str, value: &str) -> bool {
        self.text(path)
            .is_some_and(|text| text.eq_ignore_ascii_case(value))
    }

    /// Its own text. `path` names it in the error, which quotes no value: a config may hold secrets.
    pub fn scalar(self, path: &str) -> Result<&'a str> {
        self.node
            .text()
            .ok_or_else(|| self.misfit(path, "a single value"))
    }

    /// Its own truth, in any of YAML 1.1's words, which Go's tools still read.
    pub fn flag(self, path: &str) -> Result<bool> {
        match self.scalar(path)?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(Error::new(format!("{path} is neither true nor false"))
                .cure("write one of them")
                .at(&self.origin())),
        }
    }

    /// A single value that stands where the path needs a map, with its own path.
    pub fn single_value_above(self, path: &str) -> Option<(&str, Self)> {
        path.match_indices('.').find_map(|(end, _)| {
            let above = path.get(..end)?;
            let is_single = |found: &Self| found.node.text().is_some_and(|text| !text.is_empty());
            Some((above, self.all_at(above).find(is_single)?))
        })
    }

    /// The error for this part, where `path` needs something else.
    pub fn misfit(self, path: &str, wanted: &str) -> Error {
        Error::new(format!("`{path}` cannot be read"))
            .cure(format!("write {wanted} here"))
            .at(&self.origin())
    }

    pub fn origin(self) -> Origin {
        self.file.on_line(self.node.line)
    }

    /// A copy that outlives its document.
    pub fn to_document(self) -> Document {
        Document {
            origin: self.origin(),
            root: self.node.clone(),
        }
    }

    fn part(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }
}

fn is_empty(node: &Node) -> bool {
    match &node.value {
        Value::Null => true,
        Value::Bare(text) | Value::Text(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(_) => false,
    }
}

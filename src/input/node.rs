//! A YAML or JSON tree that remembers lines and keeps every scalar as it was written.
//!
//! So an account id keeps its leading zero, and an unquoted `2012-10-17` stays that text.

use std::collections::HashSet;

use serde::de::DeserializeOwned;

use super::{Kind, de};
use crate::model::{Error, Origin, Result};

/// No `Debug`: a document may hold secrets.
#[derive(Clone)]
pub struct Document {
    pub origin: Origin,
    pub root: Node,
}

#[derive(Clone)]
pub struct Node {
    /// For the value of a map entry, the line of its key.
    pub line: usize,
    /// A YAML tag such as CloudFormation's `!Sub`, without the `!`.
    pub tag: Option<Box<str>>,
    pub value: Value,
}

#[derive(Clone)]
pub enum Value {
    Null,
    /// Unquoted, so it may mean a number or a boolean.
    Bare(String),
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Document {
    pub fn kind(&self) -> Option<Kind> {
        Kind::of(&self.root)
    }

    /// A part of this document as a document of its own.
    #[must_use]
    pub fn part(&self, node: &Node) -> Self {
        Self {
            origin: self.origin_of(node),
            root: node.clone(),
        }
    }

    pub fn origin_of(&self, node: &Node) -> Origin {
        self.origin.on_line(node.line)
    }

    /// Reads the document into a type. Errors name the line and never quote a value.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        de::from_node(&self.root, &self.origin)
    }
}

impl Node {
    pub fn new(line: usize, value: Value) -> Self {
        Self {
            line,
            tag: None,
            value,
        }
    }

    /// Refuses a key that stands twice, because readers disagree on which one counts.
    pub(super) fn map(line: usize, entries: Vec<(String, Self)>, file: &Origin) -> Result<Self> {
        let mut seen = HashSet::with_capacity(entries.len());
        if let Some((key, again)) = entries.iter().find(|(key, _)| !seen.insert(key.as_str())) {
            return Err(Error::new(format!("the key `{key}` stands twice"))
                .cure("keep one, or merge the two")
                .at(&file.on_line(again.line)));
        }
        Ok(Self::new(line, Value::Map(entries)))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Bare(text) | Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A map's entries; none for anything else.
    pub fn entries(&self) -> &[(String, Self)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// A list's items; a single value counts as a list of one, and null as none.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The value under a key, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries()
            .iter()
            .find(|(name, node)| name == key && !node.is_null())
            .map(|(_, node)| node)
    }

    /// The value at a dotted path of keys.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, Self::get)
    }

    /// The text at a dotted path, unless it is empty.
    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path)?.text().filter(|text| !text.is_empty())
    }

    /// Every value at a dotted path, walking the lists on the way. The last key may hold dots, as annotations do.
    pub fn all_at(&self, path: &str) -> Vec<&Self> {
        if let Some(node) = self.get(path) {
            return node.items().iter().collect();
        }
        let Some((key, rest)) = path.split_once('.') else {
            return Vec::new();
        };
        self.get(key)
            .into_iter()
            .flat_map(Self::items)
            .flat_map(|node| node.all_at(rest))
            .collect()
    }

    /// The same tree without lines, for storing. Bare scalars become text.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bare(text) | Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => entries
                .iter()
                .map(|(key, node)| (key.clone(), node.to_json()))
                .collect(),
        }
    }
}

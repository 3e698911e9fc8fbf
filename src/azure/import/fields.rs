//! One Azure object, whether REST nested its fields under `properties` or `az` flattened them and changed their case.

use crate::input::Node;
use crate::model::{Error, Origin, Result};

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub node: &'a Node,
    pub file: &'a Origin,
}

impl<'a> Fields<'a> {
    /// The value at a dotted path, unless it is null.
    pub fn at(self, path: &str) -> Option<Self> {
        path.split('.').try_fold(self, |fields, key| {
            fields
                .own(key)
                .or_else(|| fields.own("properties")?.own(key))
        })
    }

    fn own(self, key: &str) -> Option<Self> {
        self.entries()
            .find(|(name, value)| name.eq_ignore_ascii_case(key) && !value.node.is_null())
            .map(|entry| entry.1)
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.node
            .entries()
            .iter()
            .map(move |(key, node)| (key.as_str(), Self { node, ..self }))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.node
            .items()
            .iter()
            .map(move |node| Self { node, ..self })
    }

    pub fn list(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.at(path).into_iter().flat_map(Self::items)
    }

    pub fn has(self, path: &str) -> bool {
        self.at(path).is_some()
    }

    pub fn text(self, path: &str) -> Option<&'a str> {
        self.at(path)?
            .node
            .text()
            .filter(|text| !text.trim().is_empty())
    }

    pub fn is(self, path: &str, value: &str) -> bool {
        self.text(path)
            .is_some_and(|text| text.eq_ignore_ascii_case(value))
    }

    pub fn required(self, path: &str) -> Result<&'a str> {
        self.text(path)
            .ok_or_else(|| self.error(format!("this entry has no `{path}`")))
    }

    pub fn error(self, cause: impl Into<String>) -> Error {
        Error::new(cause)
            .cure("save the whole JSON output again, without --query")
            .at(&self.file.on_line(self.node.line))
    }
}

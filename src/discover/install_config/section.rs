//! Reading settings as the installer does: keys in any case, an empty value as none, and a pool over its defaults.

use crate::input::{Document, Node, Value};
use crate::model::{Error, Origin, Result, text};

#[derive(Clone)]
pub struct Section<'a> {
    /// The first layer that has a setting decides it. None at all stands for a section that is left out.
    layers: Vec<&'a Node>,
    file: &'a Origin,
}

impl<'a> Section<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self {
            layers: vec![&document.root],
            file: &document.origin,
        }
    }

    pub fn over(mut self, defaults: &Self) -> Self {
        self.layers.extend(&defaults.layers);
        self
    }

    pub fn exists(&self) -> bool {
        !self.layers.is_empty()
    }

    pub fn section(&self, path: &str) -> Result<Self> {
        self.within(self.find(path)?, path)
    }

    pub fn sections(&self, path: &str) -> Result<Vec<Self>> {
        self.items(path)?
            .iter()
            .map(|item| self.within(Some(item), path))
            .collect()
    }

    pub fn has(&self, path: &str) -> Result<bool> {
        Ok(self.find(path)?.is_some())
    }

    pub fn text(&self, path: &str) -> Result<Option<&'a str>> {
        self.find(path)?
            .map(|node| self.scalar(node, path))
            .transpose()
    }

    pub fn texts(&self, path: &str) -> Result<Vec<&'a str>> {
        self.items(path)?
            .iter()
            .map(|item| self.scalar(item, path))
            .collect()
    }

    pub fn flag(&self, path: &str) -> Result<Option<bool>> {
        // The installer reads YAML 1.1, which has more words for these.
        let words = [
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
            ("on", true),
            ("off", false),
        ];
        self.one_of(path, &words)
    }

    pub fn one_of<T: Copy>(&self, path: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(given) = self.text(path)? else {
            return Ok(None);
        };
        match choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(given))
        {
            Some((_, choice)) => Ok(Some(*choice)),
            None => Err(
                Error::new(format!("`{path}` has a value that is not known"))
                    .cure(format!(
                        "use one of: {}",
                        text::join(choices.iter().map(|(name, _)| name), ", ")
                    ))
                    .at(&self.origin_of(path)),
            ),
        }
    }

    pub fn origin(&self) -> Origin {
        self.layers
            .first()
            .map_or_else(|| self.file.clone(), |node| self.file.on_line(node.line))
    }

    pub fn origin_of(&self, path: &str) -> Origin {
        self.find(path)
            .ok()
            .flatten()
            .map_or_else(|| self.origin(), |node| self.file.on_line(node.line))
    }

    fn find(&self, path: &str) -> Result<Option<&'a Node>> {
        for layer in &self.layers {
            let mut found = Some(*layer);
            for key in path.split('.') {
                let entries = self
                    .within(found, path)?
                    .layers
                    .into_iter()
                    .flat_map(Node::entries);
                let mut set = entries
                    .filter(|(name, node)| name.eq_ignore_ascii_case(key) && !is_empty(node));
                found = set.next().map(|(_, node)| node);
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn items(&self, path: &str) -> Result<&'a [Node]> {
        Ok(self.find(path)?.map(Node::items).unwrap_or_default())
    }

    fn within(&self, node: Option<&'a Node>, path: &str) -> Result<Self> {
        match node {
            Some(node) if !node.is_map() => Err(self.misfit(node, path, "a map of keys")),
            _ => Ok(Self {
                layers: node.into_iter().collect(),
                file: self.file,
            }),
        }
    }

    fn scalar(&self, node: &'a Node, path: &str) -> Result<&'a str> {
        node.text()
            .ok_or_else(|| self.misfit(node, path, "a single value"))
    }

    fn misfit(&self, node: &Node, path: &str, wanted: &str) -> Error {
        Error::new(format!("`{path}` cannot be read"))
            .cure(format!("write {wanted} here"))
            .at(&self.file.on_line(node.line))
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

//! Reading settings as the installer does: a pool over its defaults, and a wrong shape as an error.

use crate::input::{Document, Fields, KeyMatch};
use crate::model::{Error, Origin, Result, text};

/// A map of settings, which the file may leave out.
#[derive(Clone)]
pub struct Section<'a> {
    /// The first layer that has a setting decides it. None at all stands for a section that is left out.
    layers: Vec<Fields<'a>>,
    file: &'a Origin,
}

impl<'a> Section<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self {
            layers: vec![document.fields(KeyMatch::Loose)],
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
            .map(|item| self.within(Some(item), path))
            .collect()
    }

    pub fn has(&self, path: &str) -> Result<bool> {
        Ok(self.find(path)?.is_some())
    }

    pub fn text(&self, path: &str) -> Result<Option<&'a str>> {
        self.find(path)?.map(|found| found.scalar(path)).transpose()
    }

    pub fn texts(&self, path: &str) -> Result<Vec<&'a str>> {
        self.items(path)?.map(|item| item.scalar(path)).collect()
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
            .map_or_else(|| self.file.clone(), |layer| layer.origin())
    }

    pub fn origin_of(&self, path: &str) -> Origin {
        self.find(path)
            .ok()
            .flatten()
            .map_or_else(|| self.origin(), Fields::origin)
    }

    fn find(&self, path: &str) -> Result<Option<Fields<'a>>> {
        for layer in &self.layers {
            for (end, _) in path.match_indices('.') {
                self.within(layer.at(path.get(..end).unwrap_or_default()), path)?;
            }
            if let Some(found) = layer.at(path) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn items(&self, path: &str) -> Result<impl Iterator<Item = Fields<'a>> + use<'a>> {
        Ok(self.find(path)?.into_iter().flat_map(Fields::items))
    }

    fn within(&self, found: Option<Fields<'a>>, path: &str) -> Result<Self> {
        match found {
            Some(found) if !found.node.is_map() => Err(found.misfit(path, "a map of keys")),
            _ => Ok(Self {
                layers: Vec::from_iter(found),
                file: self.file,
            }),
        }
    }
}

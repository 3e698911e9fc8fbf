//! What an installer would read besides its config: the environment, and files in the user's home.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::input::{Document, Source};
use crate::model::{Error, Result};

/// Those of this process.
#[derive(Default)]
pub struct Surroundings {
    pub variables: BTreeMap<String, String>,
    pub home: Option<PathBuf>,
    /// Offline, a config is checked as it is written.
    pub is_live: bool,
}

impl Surroundings {
    pub fn of_process(is_live: bool) -> Self {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        Self {
            variables: variables.collect(),
            home: std::env::home_dir(),
            is_live,
        }
    }

    /// The file that a variable names, else the one at this path in the home folder if it is there. `None` offline.
    pub(super) fn file(&self, variable: Option<&str>, in_home: &str) -> Result<Option<Document>> {
        let named = variable
            .and_then(|name| self.variables.get(name))
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        let usual = || Some(self.home.as_ref()?.join(in_home)).filter(|path| path.exists());
        let Some(path) = named.or_else(usual).filter(|_| self.is_live) else {
            return Ok(None);
        };
        let documents = Source::read(&path)?.documents();
        // A parser's message may quote the file, which holds secrets.
        let documents = documents.map_err(|error| Error {
            origin: error.origin,
            ..Error::new("the installer would read this file, and it is broken").cure("correct it")
        })?;
        Ok(documents.into_iter().next())
    }
}

//! One test of a document's field: `PATH`, `PATH.*` or `PATH=GLOB`.

use crate::input::{Fields, Value};
use crate::model::{Error, Glob, Result};

/// As `if_field` and `unless_field` list them.
pub enum FieldTest<'a> {
    /// It is set, and not empty.
    IsSet(&'a str),
    /// It is a map with some key.
    HasKeys(&'a str),
    /// Some value matches, in any case.
    Matches { path: &'a str, glob: &'a str },
}

impl<'a> FieldTest<'a> {
    pub fn new(text: &'a str) -> Self {
        match (text.split_once('='), text.strip_suffix(".*")) {
            (Some((path, glob)), _) => Self::Matches { path, glob },
            (None, Some(path)) => Self::HasKeys(path),
            (None, None) => Self::IsSet(text),
        }
    }

    pub fn path(&self) -> &'a str {
        let (Self::IsSet(path) | Self::HasKeys(path) | Self::Matches { path, .. }) = self;
        path
    }

    /// A test that is written as for jq or JSONPath would never hold, and leave its feature off without a word.
    pub fn verify(text: &str) -> Result<()> {
        let test = FieldTest::new(text);
        if let FieldTest::Matches { path, glob } = test
            && (path.ends_with('!') || glob.starts_with(['=', '~', ' ']))
        {
            return Err(
                Error::new(format!("`{text}` is not a test of a field")).cure(
                    "write PATH=GLOB with no spaces; for the opposite, put it under `unless_field`",
                ),
            );
        }
        verify_path(test.path())
    }

    pub fn holds(&self, document: Fields<'_>) -> bool {
        let mut nodes = document.all_at(self.path()).map(|found| found.node);
        match self {
            Self::IsSet(_) => nodes.any(|node| match &node.value {
                Value::Null => false,
                Value::Bare(text) | Value::Text(text) => !text.is_empty(),
                // An empty map can switch a feature on, as `eventBridgeConfiguration: {}` does.
                Value::List(_) | Value::Map(_) => true,
            }),
            Self::HasKeys(_) => nodes.any(|node| !node.entries().is_empty()),
            Self::Matches { glob, .. } => {
                let glob = Glob::new(&glob.to_lowercase());
                nodes
                    .filter_map(|node| node.text())
                    .any(|value| glob.matches(&value.to_lowercase()))
            }
        }
    }

    /// The same for a config, where a field of the wrong shape is an error and `true` has other spellings.
    pub fn holds_in_config(&self, config: Fields<'_>) -> Result<bool> {
        config.require_maps_above(self.path())?;
        let Self::Matches { path, glob } = self else {
            return Ok(self.holds(config));
        };
        let Ok(wanted) = glob.parse::<bool>() else {
            return Ok(self.holds(config));
        };
        let mut holds = false;
        for found in config
            .all_at(path)
            .filter(|found| found.node.text() != Some("") && !found.node.is_null())
        {
            holds |= found.flag(path)? == wanted;
        }
        Ok(holds)
    }
}

pub fn verify_path(path: &str) -> Result<()> {
    let is_key = |key: &str| {
        !key.chars().all(|c| c.is_ascii_digit())
            && !key.contains(|c: char| c.is_whitespace() || "[]*=$\"'".contains(c))
    };
    if path.split('.').all(is_key) {
        return Ok(());
    }
    Err(Error::new(format!("`{path}` is not the path of a field")).cure("write its keys with dots between them, as in spec.volumes.size; lists are walked without an index"))
}

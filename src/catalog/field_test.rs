//! One test of a document's field: `PATH`, `PATH.*` or `PATH=GLOB`.

use crate::input::placeholder::{MAYBE, OPEN, UNKNOWN};
use crate::input::{Fields, Node, Value};
use crate::model::{Error, Glob, Result, Truth};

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
        let mut found = document.all_at(self.path());
        found.any(|found| self.holds_of(found.node))
    }

    /// The same for a resource of a plan or template, whose values may not be known yet.
    pub fn will_hold(&self, resource: Fields<'_>) -> Truth {
        let of_one = |found: Fields<'_>| match (self, found.node.text()) {
            (_, Some(MAYBE)) => Truth::Unknown,
            _ if self.holds_of(found.node) => Truth::True,
            // An ARN of which only the end is open is no other kind of ARN.
            (Self::Matches { .. } | Self::HasKeys(_), Some(UNKNOWN)) => Truth::Unknown,
            (Self::Matches { .. } | Self::HasKeys(_), Some(text)) if text.starts_with(OPEN) => {
                Truth::Unknown
            }
            _ => Truth::False,
        };
        let is_hidden = resource.single_value_above(self.path()).is_some();
        let found = Truth::any(resource.all_at(self.path()).map(of_one));
        found.max(Truth::Unknown.min(is_hidden.into()))
    }

    /// Whether one of the values at its path passes it.
    pub fn holds_of(&self, node: &Node) -> bool {
        match self {
            Self::IsSet(_) => match &node.value {
                Value::Null => false,
                Value::Bare(text) | Value::Text(text) => !text.is_empty(),
                // An empty map can switch a feature on, as `eventBridgeConfiguration: {}` does.
                Value::List(_) | Value::Map(_) => true,
            },
            Self::HasKeys(_) => !node.entries().is_empty(),
            Self::Matches { glob, .. } => node.text().is_some_and(|value| {
                Glob::new(&glob.to_lowercase()).matches(&value.to_lowercase())
            }),
        }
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

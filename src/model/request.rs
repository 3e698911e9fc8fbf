//! What the user's files say that a call will carry.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Glob;

/// What a request carries under one condition key.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ContextValue {
    Absent,
    One(String),
    Many(Vec<String>),
    /// The key is there, but its value waits on these variables.
    Unset {
        unset: BTreeSet<String>,
    },
}

impl ContextValue {
    /// One value, or a list of several.
    pub fn of(values: Vec<String>) -> Self {
        match <[String; 1]>::try_from(values) {
            Ok([only]) => Self::One(only),
            Err(values) => Self::Many(values),
        }
    }

    /// The same with each of its values changed.
    #[must_use]
    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        match self {
            Self::One(value) => Self::One(change(value)),
            Self::Many(values) => Self::Many(values.iter().map(|value| change(value)).collect()),
            Self::Absent | Self::Unset { .. } => self.clone(),
        }
    }
}

/// What keys that nobody gave count as.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum MissingContext {
    #[default]
    Unknown,
    Absent,
}

/// The condition keys of a request.
pub type NeedContext = BTreeMap<String, ContextValue>;

/// One call that a config or manifest describes, such as the launch of one kind of machine.
///
/// It informs verdicts only. A policy that took it as conditions would break when the file changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Request {
    pub actions: Vec<String>,
    pub context: NeedContext,
    /// Patterns for all the keys of its tags, where those are known.
    pub tag_keys: Option<Vec<String>>,
}

impl Request {
    pub fn is_for(&self, action: &str) -> bool {
        let mut actions = self.actions.iter();
        actions.any(|own| own.eq_ignore_ascii_case(action))
    }

    /// Whether it is known not to carry the tag with this lower-case key.
    pub fn lacks_tag(&self, key: &str) -> bool {
        let could_be = |pattern: &String| Glob::new(&pattern.to_lowercase()).matches(key);
        self.tag_keys
            .as_ref()
            .is_some_and(|patterns| !patterns.iter().any(could_be))
    }
}

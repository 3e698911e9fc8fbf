//! What the user's files say that a call will carry.

use super::{Glob, NeedContext};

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

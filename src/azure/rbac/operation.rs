//! Operations, and the patterns by which roles name them.

use serde::{Deserialize, Serialize};

use crate::model::{Error, Glob, GlobBuilder, Result};

/// Each `/*/` doubles the globs of a pattern. Azure allows one `*`.
const MAX_OPTIONAL_SEGMENTS: usize = 4;
const VERBS: [&str; 4] = ["read", "write", "delete", "action"];

/// Whether a role grants an operation under `actions` or under `dataActions`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Plane {
    Control,
    Data,
}

/// Such as `Microsoft.Network/virtualNetworks/read`. It compares without case.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Operation {
    pub plane: Plane,
    lower: String,
    name: String,
}

impl Operation {
    /// One concrete operation: `Vendor.Service/type…/VERB`.
    pub fn parse(name: &str, plane: Plane) -> Result<Self> {
        let operation = Self {
            plane,
            lower: name.to_ascii_lowercase(),
            name: name.to_owned(),
        };
        if name.contains('*') {
            return Err(Error::new(format!("`{name}` is a wildcard"))
                .cure("name each operation that is called"));
        }
        let plain = |part: &str| {
            !part.is_empty()
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "._-:".contains(c))
        };
        let well_formed =
            name.split('/').all(plain) && operation.namespace().trim_matches('.').contains('.');
        if !well_formed || !VERBS.contains(&operation.verb()) {
            return Err(
                Error::new(format!("`{name}` is not an Azure operation")).cure(
                    "write Microsoft.SERVICE/TYPE/ and then read, write, delete or NAME/action",
                ),
            );
        }
        Ok(operation)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its resource provider, such as `Microsoft.Network`.
    pub fn namespace(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// The last segment, in lower case.
    pub fn verb(&self) -> &str {
        self.lower.rsplit('/').next().unwrap_or_default()
    }

    /// `prefix` is in lower case.
    pub fn starts_with(&self, prefix: &str) -> bool {
        self.lower.starts_with(prefix)
    }

    /// A permission that Azure checks on a resource that a request to another one refers to.
    pub fn is_linked_check(&self) -> bool {
        let what = self
            .lower
            .strip_suffix("/action")
            .and_then(|rest| rest.rsplit('/').next());
        what.is_some_and(|what| what.starts_with("join") || what == "assign" || what == "peer")
    }

    /// Only creating a resource needs its provider registered, and two providers always are.
    pub fn needs_registration(&self) -> bool {
        let built_in = self.starts_with("microsoft.authorization/")
            || self.starts_with("microsoft.resources/");
        self.plane == Plane::Control && self.verb() == "write" && !built_in
    }
}

/// An entry of a role's `actions` or the like, which may hold `*`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct OperationPattern {
    text: String,
    globs: Vec<Glob>,
}

impl OperationPattern {
    /// `*` is any run of characters, and `a/*/b` also matches `a/b`: Managed Identity Operator grants
    /// `userAssignedIdentities/assign/action` in no other way.
    pub fn new(text: &str) -> Self {
        let lower = text.to_ascii_lowercase();
        let mut pieces = lower.splitn(MAX_OPTIONAL_SEGMENTS + 1, "/*/");
        let first = vec![pieces.next().unwrap_or_default().to_owned()];
        let spellings = pieces.fold(first, |starts, piece| {
            starts
                .iter()
                .flat_map(|start| [format!("{start}/*/{piece}"), format!("{start}/{piece}")])
                .collect()
        });
        Self {
            text: text.to_owned(),
            globs: spellings
                .iter()
                .map(|spelling| stars_only(spelling))
                .collect(),
        }
    }

    pub fn matches(&self, operation: &Operation) -> bool {
        self.globs.iter().any(|glob| glob.matches(&operation.lower))
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

fn stars_only(pattern: &str) -> Glob {
    if !pattern.contains('?') {
        return Glob::new(pattern);
    }
    let mut builder = GlobBuilder::default();
    for (index, piece) in pattern.split('*').enumerate() {
        builder.pattern(if index == 0 { "" } else { "*" });
        builder.literal(piece);
    }
    builder.build()
}

impl From<String> for OperationPattern {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<OperationPattern> for String {
    fn from(pattern: OperationPattern) -> Self {
        pattern.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, name: &str) -> bool {
        OperationPattern::new(pattern).matches(&Operation::parse(name, Plane::Control).unwrap())
    }

    #[test]
    fn a_star_spans_any_segments_or_none() {
        assert!(matches("A.B/*/Write", "a.b/c/d/write"));
        assert!(matches("A.B/c/*/assign/action", "A.B/c/assign/action"));
        assert!(matches("*/read", "A.B/c/read"));
        assert!(!matches("A.B/c/*/read", "A.B/cd/read"));
        assert!(!matches("A.B/c", "A.B/c/read"));
        assert!(!matches("A.B/?/read", "A.B/c/read"));
    }

    #[test]
    fn an_operation_is_concrete_and_well_formed() {
        for name in [
            "A.B/*",
            "A.B/*/read",
            "s3:GetObject",
            "A.B//read",
            "A.B/c/list",
            "AB/c/read",
            "A.B/c/read ",
        ] {
            assert!(Operation::parse(name, Plane::Control).is_err(), "{name}");
        }
    }
}

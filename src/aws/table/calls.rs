//! The calls that Terraform's AWS provider and CloudFormation's handlers make for each resource type.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use serde::Deserialize;

use super::actions::action;
use super::archive::Archive;

pub static TERRAFORM: CallTable = CallTable::new(include_bytes!("../../../data/terraform-aws.zip"));
pub static CLOUDFORMATION: CallTable =
    CallTable::new(include_bytes!("../../../data/cloudformation.zip"));

const VERSION: &str = "version";

/// Only the types that are asked for are inflated.
pub struct CallTable {
    archive: Archive,
    version: OnceLock<String>,
}

/// A row, as `tools/provider_table/table.py` writes it. A test is `set:X`, `changed:X` or `removed:X`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub action: String,
    pub phase: Operation,
    #[serde(default)]
    pub certain: bool,
    /// It carries the resource's tags.
    #[serde(default)]
    pub tags: bool,
    /// Alternatives, each of tests that all hold. None means always.
    #[serde(default)]
    pub when: Vec<Vec<String>>,
    /// Where one of these holds, it is only possible.
    #[serde(default)]
    pub unless: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Create,
    Read,
    Update,
    Delete,
}

impl CallTable {
    const fn new(bytes: &'static [u8]) -> Self {
        Self {
            archive: Archive::new(bytes),
            version: OnceLock::new(),
        }
    }

    /// That of the provider, or of the package of handlers, that it was made from.
    pub fn version(&self) -> &str {
        self.version
            .get_or_init(|| self.archive.member(VERSION).unwrap_or_default())
    }

    /// Has another thread inflate the services that these types call, which takes as long as parsing their plan.
    pub fn prefetch(&'static self, kinds: BTreeSet<String>) {
        rayon::spawn(move || {
            for call in kinds.iter().filter_map(|kind| self.calls(kind)).flatten() {
                action(&call.action);
            }
        });
    }

    /// `None` for a type that it lacks.
    pub fn calls(&self, kind: &str) -> Option<Vec<Call>> {
        serde_json::from_str(&self.archive.member(kind)?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_loads_and_names_real_actions() {
        for (table, least) in [(&TERRAFORM, 2_300), (&CLOUDFORMATION, 1_000)] {
            let kinds = Vec::from_iter(table.archive.names().filter(|name| *name != VERSION));
            assert!(kinds.len() > least);
            for kind in kinds {
                for call in table.calls(kind).unwrap() {
                    assert!(action(&call.action).is_some(), "{kind} {}", call.action);
                }
            }
        }
    }
}

//! How strongly a denial's principal, and the text around it, point to an identity of a workload.

use indexmap::IndexMap;
use serde::Deserialize;

use super::data::built_in;
use super::names::without_session;
use super::tally::TalliedDenial;
use crate::catalog::{Identity, Rule, Workload};
use crate::model::{Glob, Result};

// What each sign counts for.
const DEFAULT_PRINCIPAL: u32 = 12;
const NAMED_AFTER_IT: u32 = 7;
/// The least evidence that points to a workload which lacks the action.
pub const MARK: u32 = 4;
const HINT: u32 = 3;
const RUNS_THE_TOOL: u32 = 8;

/// `eks` and `aks` are in too many names to mean anything.
const SHORTEST_TELLING_NAME: usize = 4;

/// An entry of `workloads.yaml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListedClues {
    #[serde(default)]
    marks: Vec<String>,
    #[serde(default)]
    hints: Vec<String>,
    /// By the tool's workload.
    #[serde(default)]
    runs: IndexMap<String, Vec<String>>,
    advice: Option<String>,
}

impl ListedClues {
    fn runs_the_tool(&self, entry: &TalliedDenial) -> bool {
        let error = entry.setting.deployer.as_ref();
        let marks = error.and_then(|error| self.runs.get(error.tool.workload()));
        marks.is_some_and(|marks| marks.iter().any(|mark| entry.surroundings.contains(mark)))
    }
}

/// `workloads.yaml`, by the `WORKLOAD/IDENTITY` that each entry is for.
pub struct Clues(Vec<(Glob, ListedClues)>);

impl Clues {
    pub fn new() -> Result<Self> {
        let listed: IndexMap<String, ListedClues> = built_in(
            "workloads.yaml",
            include_str!("../../data/diagnose/workloads.yaml"),
        )?;
        let whole = |name: String| {
            if name.contains('/') {
                name
            } else {
                format!("{name}/*")
            }
        };
        Ok(Self(
            listed
                .into_iter()
                .map(|(name, listed)| (Glob::new(&whole(name)), listed))
                .collect(),
        ))
    }

    pub fn advice(&self, workload: &Workload, identity: &Identity) -> Vec<&str> {
        self.listed_for(workload, identity)
            .filter_map(|listed| listed.advice.as_deref())
            .collect()
    }

    fn listed_for(
        &self,
        workload: &Workload,
        identity: &Identity,
    ) -> impl Iterator<Item = &ListedClues> {
        let name = format!("{}/{}", workload.name, identity.name);
        self.0
            .iter()
            .filter(move |(names, _)| names.matches(&name))
            .map(|(_, clues)| clues)
    }

    /// Whether an installer ran the tool that met the error, as eksctl runs CloudFormation.
    pub fn is_tool_of_installer(&self, entry: &TalliedDenial) -> bool {
        self.0.iter().any(|(_, clues)| clues.runs_the_tool(entry))
    }

    /// A score; 0 when nothing points to the identity. `text` is the entry's surroundings, or a part of them.
    pub fn evidence(
        &self,
        workload: &Workload,
        identity: &Identity,
        entry: &TalliedDenial,
        text: &str,
    ) -> u32 {
        let written = entry.denial.principal.as_deref();
        let written = written.map(without_session).unwrap_or_default();
        let principal = written.to_lowercase();
        let last_part = |name: &str| name.rsplit('/').next().unwrap_or_default().to_lowercase();
        let telling = workload.name.len() >= SHORTEST_TELLING_NAME;
        let is_default = identity
            .principal
            .as_ref()
            .is_some_and(|default| last_part(&default.to_string()) == last_part(&principal));
        let is_named = telling
            && (has_word(&principal, &workload.name)
                || workload.name.len() > 6 && spells(written, &workload.name));
        let in_log = telling && has_word(text, &workload.name)
            || identity
                .kinds
                .keys()
                .filter_map(|kind| kind.split('/').next())
                .any(|group| mentions(text, group));
        let listed = self.listed_for(workload, identity).map(|clues| {
            let any = |words: &[String]| u32::from(words.iter().any(|word| mentions(text, word)));
            let in_principal = u32::from(clues.marks.iter().any(|mark| principal.contains(mark)));
            MARK * (any(&clues.marks) + in_principal)
                + HINT * any(&clues.hints)
                + RUNS_THE_TOOL * u32::from(clues.runs_the_tool(entry))
        });
        let evidence = DEFAULT_PRINCIPAL * u32::from(is_default)
            + NAMED_AFTER_IT * u32::from(is_named)
            + MARK * u32::from(in_log)
            + listed.sum::<u32>();
        // Many programs have a kind `Cluster`, so it only adds to other signs.
        let has_kind = evidence > 0 && rules_of_kind(identity, entry).next().is_some();
        evidence + MARK * u32::from(has_kind)
    }
}

/// What the identity needs for the kind of object that the log names.
pub fn rules_of_kind<'a>(
    identity: &'a Identity,
    entry: &TalliedDenial,
) -> impl Iterator<Item = &'a Rule> {
    let named = entry.setting.kind.as_deref();
    let mut kinds = identity.kinds.iter();
    let found = kinds.find(|(kind, _)| kind.rsplit('/').next() == named);
    found.into_iter().flat_map(|(_, of_kind)| &of_kind.rules)
}

/// A clue that ends in `-` is a prefix, and counts only at the start of a word: `ack-` is not in `stack-1`.
fn mentions(text: &str, clue: &str) -> bool {
    if clue.ends_with('-') {
        after_prefix(text, clue).next().is_some()
    } else {
        text.contains(clue)
    }
}

/// Whether it stands in the text as a whole word.
pub fn has_word(text: &str, word: &str) -> bool {
    after_prefix(text, word).any(|rest| !rest.starts_with(is_in_word))
}

/// The text that follows each place where a word starts with the prefix.
fn after_prefix<'a>(text: &'a str, prefix: &str) -> impl Iterator<Item = &'a str> {
    text.match_indices(prefix).filter_map(move |(at, _)| {
        let (before, rest) = text.split_at(at);
        if before.ends_with(is_in_word) {
            return None;
        }
        rest.strip_prefix(prefix)
    })
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric()
}

/// Whether the name's letters follow from the start of a word: `MyExternalDNSRole` spells `external-dns`.
fn spells(principal: &str, name: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let kept = text.chars().filter(char::is_ascii_alphanumeric);
        kept.map(|c| c.to_ascii_lowercase())
    }
    principal.char_indices().any(|(at, first)| {
        let (before, rest) = principal.split_at(at);
        let starts_word =
            !before.ends_with(|c: char| c.is_ascii_alphabetic()) || first.is_ascii_uppercase();
        let mut rest = letters(rest);
        starts_word && letters(name).all(|letter| rest.next() == Some(letter))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clue_that_ends_in_a_hyphen_has_to_start_a_word() {
        assert!(mentions("stack-1 role/ack-s3", "ack-"));
        assert!(!mentions("stack-1", "ack-"));
        assert!(mentions("mytkgcluster", "tkg"));
    }

    #[test]
    fn a_word_ends_on_both_sides() {
        assert!(has_word("capacity of capa-system", "capa"));
        assert!(!has_word("capacity of xcapa", "capa"));
    }
}

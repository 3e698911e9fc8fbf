//! Findings grouped for people: forty actions that one statement blocks are one gap.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::view::{Detail, ExcuseView, FindingView};
use crate::model::{Cause, Phase, Verdict, text};

/// Up to this many purposes, actions that nothing grants are listed under each.
const FEW_PURPOSES: usize = 8;

/// Findings with one verdict, cause and explanation. Never empty.
pub struct Gap<'a> {
    /// It speaks for all of them.
    pub first: &'a FindingView,
    pub findings: Vec<&'a FindingView>,
}

/// Those that fail the run first; then denied first, then by cause.
pub fn group<'a>(findings: impl IntoIterator<Item = &'a FindingView>) -> Vec<Gap<'a>> {
    let findings: Vec<&FindingView> = findings.into_iter().collect();
    let is_ungranted = |finding: &FindingView| finding.cause == Some(Cause::NoAllow);
    let purposes: BTreeSet<_> = findings
        .iter()
        .filter(|finding| is_ungranted(finding))
        .map(|finding| &finding.purpose)
        .collect();
    let mut gaps = BTreeMap::new();
    for finding in findings {
        // An unknown key is one question to answer, however many statements test it.
        let reasons: Option<&Detail> = finding.missing_keys.is_empty().then_some(&finding.detail);
        let is_by_purpose = finding.verdict == Verdict::Allowed
            || (is_ungranted(finding) && purposes.len() <= FEW_PURPOSES);
        let purpose = is_by_purpose.then_some(&finding.purpose);
        let key = (
            &finding.excuse,
            finding.verdict,
            finding.cause,
            &finding.missing_keys,
            purpose,
            reasons,
        );
        gaps.entry(key)
            .or_insert_with(|| Gap {
                first: finding,
                findings: Vec::new(),
            })
            .findings
            .push(finding);
    }
    gaps.into_values().collect()
}

impl<'a> Gap<'a> {
    pub fn excuse(&self) -> Option<&'a ExcuseView> {
        self.first.excuse.as_ref()
    }

    pub fn actions(&self) -> BTreeSet<&'a str> {
        self.findings
            .iter()
            .filter_map(|finding| finding.action.as_deref())
            .collect()
    }

    pub fn resources(&self) -> BTreeSet<&'a str> {
        self.findings
            .iter()
            .filter_map(|finding| finding.resource_name())
            .collect()
    }

    pub fn purposes(&self) -> IndexSet<String> {
        self.findings
            .iter()
            .filter(|finding| !finding.purpose.is_empty())
            .map(|finding| purpose(finding))
            .collect()
    }

    pub fn origins(&self) -> Vec<String> {
        let origins: BTreeSet<_> = self
            .findings
            .iter()
            .flat_map(|finding| finding.origin.iter().chain(&finding.other_origins))
            .collect();
        origins.into_iter().map(ToString::to_string).collect()
    }
}

/// With its phases unless it has them all.
fn purpose(finding: &FindingView) -> String {
    if finding.phases.is_empty() || finding.phases == Phase::all() {
        finding.purpose.to_string()
    } else {
        format!(
            "{} ({})",
            finding.purpose,
            text::join(&finding.phases, ", ")
        )
    }
}

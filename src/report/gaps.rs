//! Findings grouped for people: forty actions that one statement blocks are one gap.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use crate::model::{Cause, Excuse, Finding, Judgement, Phase, Verdict, text};

/// Up to this many purposes, actions that nothing grants are listed under each.
const FEW_REASONS: usize = 8;

/// Findings with one verdict, cause and explanation. Never empty.
pub struct Gap<'a> {
    pub judgement: &'a Judgement,
    pub excuse: Option<&'a Excuse>,
    pub findings: Vec<&'a Finding>,
}

/// Those that fail the run first; then denied first, then by cause.
pub fn group<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Gap<'a>> {
    let findings: Vec<&Finding> = findings.into_iter().collect();
    let is_ungranted = |finding: &Finding| finding.judgement.cause() == Some(Cause::NoAllow);
    let reasons: BTreeSet<&String> = findings
        .iter()
        .filter(|finding| is_ungranted(finding))
        .map(|finding| &finding.reason)
        .collect();
    let mut gaps = BTreeMap::new();
    for finding in findings {
        let judgement = &finding.judgement;
        // An unknown key is one question to answer, however many statements test it.
        let detail = judgement
            .missing_keys
            .is_empty()
            .then_some(&judgement.detail);
        let reason = (finding.verdict() == Verdict::Allowed
            || (is_ungranted(finding) && reasons.len() <= FEW_REASONS))
            .then_some(&finding.reason);
        let key = (
            &finding.excuse,
            finding.verdict(),
            judgement.cause(),
            &judgement.missing_keys,
            reason,
            detail,
        );
        gaps.entry(key)
            .or_insert_with(|| Gap {
                judgement,
                excuse: finding.excuse.as_ref(),
                findings: Vec::new(),
            })
            .findings
            .push(finding);
    }
    gaps.into_values().collect()
}

impl<'a> Gap<'a> {
    pub fn actions(&self) -> BTreeSet<&'a str> {
        self.findings
            .iter()
            .filter_map(|finding| finding.action.as_deref())
            .collect()
    }

    pub fn resources(&self) -> BTreeSet<&'a str> {
        self.findings
            .iter()
            .filter_map(|finding| finding.resource.as_deref())
            .collect()
    }

    pub fn purposes(&self) -> IndexSet<String> {
        self.findings
            .iter()
            .filter(|finding| !finding.reason.is_empty())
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

/// The reason, with its phases unless it has them all.
fn purpose(finding: &Finding) -> String {
    if finding.phases.is_empty() || finding.phases == Phase::all() {
        finding.reason.clone()
    } else {
        format!("{} ({})", finding.reason, text::join(&finding.phases, ", "))
    }
}

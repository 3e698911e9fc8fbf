//! `iamready.report/v1`. Programs depend on it: add fields, never change them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::view::{FindingView, Fix, Fixed, IdentityView, InputView, ReportView};
use super::wording::Shown;
use crate::model::{Readiness, Summary, Verdict};

/// A report as JSON has it.
#[derive(Serialize)]
pub struct ReportJson<'a> {
    schema: &'static str,
    outcome: Readiness,
    summary: Summary,
    identities: &'a [IdentityView],
    findings: Vec<&'a FindingView>,
    unseen: &'a BTreeSet<Shown>,
    assumptions: &'a BTreeSet<Shown>,
    warnings: &'a BTreeSet<Shown>,
    fixes: &'a [Fix],
    inputs: &'a [InputView],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    fixed: &'a [Fixed],
    #[serde(flatten)]
    survey: Option<SurveyJson<'a>>,
}

#[derive(Serialize)]
struct SurveyJson<'a> {
    partial: bool,
    /// The worst verdict in each.
    accounts: &'a BTreeMap<Shown, Verdict>,
    skipped_accounts: &'a BTreeSet<Shown>,
}

impl<'a> ReportJson<'a> {
    pub fn new(report: &'a ReportView) -> Self {
        Self {
            schema: "iamready.report/v1",
            outcome: report.readiness,
            summary: report.summary,
            identities: &report.identities,
            findings: report.findings().collect(),
            unseen: &report.unseen,
            assumptions: &report.assumptions,
            warnings: &report.warnings,
            fixes: &report.fixes,
            inputs: &report.inputs,
            fixed: &report.fixed,
            survey: report.survey.as_ref().map(|survey| SurveyJson {
                partial: survey.is_partial,
                accounts: &report.accounts,
                skipped_accounts: &survey.skipped,
            }),
        }
    }
}

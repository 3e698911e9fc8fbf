//! What a Terraform plan brings to a check besides its grants: workloads, caveats, and values to keep secret.

use aho_corasick::{AhoCorasick, MatchKind};

use super::Job;
use super::evidence::Evidence;
use crate::azure::cluster::Part;
use crate::model::{Error, Report};

/// Hiding a shorter value would garble every name that happens to hold it.
const SHORTEST_SECRET: usize = 4;

/// The workloads of the clusters in a plan, for a check that names none.
pub fn workloads(evidence: &Evidence) -> Vec<&'static str> {
    let azure = &evidence.azure;
    let planned: Vec<_> = azure
        .clusters()
        .filter(|cluster| azure.planned.clusters.contains(&cluster.id))
        .collect();
    let has_connector = planned
        .iter()
        .any(|cluster| cluster.has(&Part::AddOn("aciConnectorLinux".to_owned())));
    [
        ("aks", !planned.is_empty()),
        ("aks-aci-connector", has_connector),
    ]
    .into_iter()
    .filter(|(_, is_there)| *is_there)
    .map(|(name, _)| name)
    .collect()
}

pub fn unseen(evidence: &Evidence) -> impl Iterator<Item = String> {
    let applier = (!evidence.plans.is_empty())
        .then_some("whether whoever runs `terraform apply` may create the plan's resources");
    applier
        .into_iter()
        .chain(
            evidence
                .templates
                .iter()
                .filter_map(|template| template.unseen()),
        )
        .map(str::to_owned)
}

/// Takes the values that plans mark as sensitive out of whatever is about to be shown.
pub struct Secrets(Option<AhoCorasick>);

impl Secrets {
    pub fn of(job: &Job) -> Self {
        let plans = job.evidence.iter().flat_map(|evidence| &evidence.plans);
        let secrets: Vec<&String> = plans
            .flat_map(|plan| &plan.secrets)
            .filter(|secret| secret.len() >= SHORTEST_SECRET)
            .collect();
        // Azure's ids are shown in lower case.
        let finder = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .ascii_case_insensitive(true)
            .build(&secrets);
        Self(finder.ok().filter(|_| !secrets.is_empty()))
    }

    pub fn hide(&self, text: &mut String) {
        let Some(finder) = &self.0 else { return };
        let mut hidden = String::new();
        finder.replace_all_with(text, &mut hidden, |_, _, hidden| {
            hidden.push_str("(sensitive)");
            true
        });
        *text = hidden;
    }

    pub fn hide_in_error(&self, mut error: Error) -> Error {
        error
            .cure
            .iter_mut()
            .chain([&mut error.cause])
            .for_each(|text| self.hide(text));
        error
    }

    pub fn hide_in_report(&self, report: &mut Report) {
        if self.0.is_none() {
            return;
        }
        let seats = report
            .identities
            .iter_mut()
            .map(|checked| &mut checked.seat)
            .chain(report.findings.iter_mut().map(|finding| &mut finding.seat));
        for seat in seats.chain(report.fixes.iter_mut().flat_map(|fix| &mut fix.seats)) {
            std::sync::Arc::make_mut(seat)
                .account
                .iter_mut()
                .for_each(|account| self.hide(account));
        }
        for checked in &mut report.identities {
            checked
                .principal
                .iter_mut()
                .chain(&mut checked.binding)
                .chain(&mut checked.trust)
                .for_each(|text| self.hide(text));
        }
        for finding in &mut report.findings {
            let judgement = &mut finding.judgement;
            let optional = [
                &mut finding.principal,
                &mut finding.resource,
                &mut judgement.note,
                &mut judgement.decider.policy,
                &mut judgement.decider.statement,
            ];
            optional
                .into_iter()
                .flatten()
                .chain([&mut judgement.detail])
                .for_each(|text| self.hide(text));
            judgement.missing_keys = self.hidden(std::mem::take(&mut judgement.missing_keys));
        }
        for fix in &mut report.fixes {
            fix.command
                .iter_mut()
                .chain([&mut fix.about])
                .for_each(|text| self.hide(text));
            fix.grant = fix.grant.take().and_then(|grant| {
                serde_json::from_str(&self.hidden::<Vec<_>>([grant.to_string()].into()).concat())
                    .ok()
            });
        }
        report.assumptions = self.hidden(std::mem::take(&mut report.assumptions));
        report.unseen = self.hidden(std::mem::take(&mut report.unseen));
    }

    fn hidden<T: IntoIterator<Item = String> + FromIterator<String>>(&self, texts: T) -> T {
        let hide = |mut text| {
            self.hide(&mut text);
            text
        };
        texts.into_iter().map(hide).collect()
    }
}

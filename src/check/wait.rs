//! A later round of `--wait`: asking again only about what still fails, and putting the answers in its place.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::{Job, check};
use crate::model::{Finding, Need, Report, Result, Seat, Verdict};

/// The failing actions of each identity; `None` where the identity as a whole fails.
#[derive(Clone, Default)]
pub struct Focus(BTreeMap<Arc<Seat>, Option<BTreeSet<String>>>);

impl Focus {
    fn on_failures(report: &Report) -> Self {
        let mut focus = Self::default();
        for finding in report.findings.iter().filter(|finding| finding.fails()) {
            let asked = focus
                .0
                .entry(finding.seat.clone())
                .or_insert_with(|| Some(BTreeSet::new()));
            match (&finding.action, asked.as_mut()) {
                (Some(action), Some(actions)) => drop(actions.insert(action.to_lowercase())),
                _ => *asked = None,
            }
        }
        focus
    }

    /// `None` where nothing fails.
    pub(super) fn in_account(&self, account: &str) -> Option<Self> {
        let own = self
            .0
            .iter()
            .filter(|(seat, _)| seat.account.as_deref() == Some(account));
        Some(Self(
            own.map(|(seat, asked)| (seat.clone(), asked.clone()))
                .collect(),
        ))
        .filter(|own| !own.0.is_empty())
    }

    fn of(&self, workload: &str, identity: &str) -> Option<&Option<BTreeSet<String>>> {
        self.0
            .iter()
            .find(|(seat, _)| seat.workload == workload && seat.identity == identity)
            .map(|(_, asked)| asked)
    }

    pub(super) fn is_whole(&self, workload: &str, identity: &str) -> bool {
        matches!(self.of(workload, identity), Some(None))
    }

    pub(super) fn narrow(&self, workload: &str, identity: &str, mut needs: Vec<Need>) -> Vec<Need> {
        let Some(asked) = self.of(workload, identity) else {
            return Vec::new();
        };
        if let Some(actions) = asked {
            for list in needs
                .iter_mut()
                .flat_map(|need| [&mut need.actions, &mut need.data_actions])
            {
                list.retain(|action| actions.contains(&action.to_lowercase()));
            }
            needs.retain(|need| !need.actions.is_empty() || !need.data_actions.is_empty());
        }
        needs
    }
}

/// Brings a job's report up to date. It is left as it was if the round cannot run.
pub fn check_again(job: &mut Job, report: &mut Report) -> Result<()> {
    if report.worst() == Verdict::Allowed {
        return Ok(());
    }
    let focus = Focus::on_failures(report);
    job.focus = Some(focus.clone());
    let again = check(job);
    job.focus = None;
    let again = again?;
    *report = merged(std::mem::take(report), again, &focus);
    Ok(())
}

fn merged(mut old: Report, mut new: Report, focus: &Focus) -> Report {
    let by_seat = |findings: Vec<Finding>| {
        let mut by_seat: HashMap<Arc<Seat>, Vec<Finding>> = HashMap::new();
        findings.into_iter().for_each(|finding| {
            by_seat
                .entry(finding.seat.clone())
                .or_default()
                .push(finding)
        });
        by_seat
    };
    let (mut earlier, mut later) = (
        by_seat(std::mem::take(&mut old.findings)),
        by_seat(std::mem::take(&mut new.findings)),
    );
    for checked in &mut old.identities {
        let mut findings = earlier.remove(&checked.seat).unwrap_or_default();
        if let Some(again) = new
            .identities
            .iter()
            .find(|again| again.seat == checked.seat)
        {
            *checked = again.clone();
            // What failed stays failed unless it was asked again.
            let was_asked = |finding: &Finding| match focus.0.get(&checked.seat) {
                Some(Some(actions)) => finding
                    .action
                    .as_ref()
                    .is_none_or(|action| actions.contains(&action.to_lowercase())),
                _ => true,
            };
            findings.retain(|finding| !was_asked(finding));
            findings.extend(later.remove(&checked.seat).unwrap_or_default());
            findings.sort_by_cached_key(Finding::topic);
        }
        old.findings.extend(findings);
    }
    old.fixes.clear();
    // An identity can be new to the report: a cluster that has come up names more of them.
    new.identities
        .retain(|checked| later.contains_key(&checked.seat));
    new.findings = new
        .identities
        .iter()
        .flat_map(|checked| later.remove(&checked.seat).unwrap_or_default())
        .collect();
    old.absorb(new);
    old.assumptions
        .insert("What an earlier round of --wait found allowed was not asked again".to_owned());
    old
}

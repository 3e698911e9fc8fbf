//! One check in one account: who is asked about, and where their access is read.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::snapshot::Snapshot;
use crate::engine::{Clouds, Extent, GrantFormat, GrantNote, Ledgers, Remedy, Roster};
use crate::model::text::{self, SHORTEST_SECRET};
use crate::model::{Assumption, CheckedIdentity, Error, Report, Result, Unseen};

/// All that the engine is given.
pub struct Inspection {
    pub(super) roster: Roster,
    pub(super) clouds: Clouds,
    /// What reading the files assumed or left out, whatever is found.
    pub(super) assumptions: BTreeSet<Assumption>,
    pub(super) unseen: Vec<Unseen>,
    pub(super) secrets: Arc<BTreeSet<String>>,
    pub(super) unchecked: Option<CheckedIdentity>,
}

impl Inspection {
    pub fn report(&self) -> Result<Report> {
        self.report_on(&self.roster)
    }

    /// The report, in which the findings that are plainly allowed are only counted.
    pub fn brief_report(&self) -> Result<Report> {
        let mut report = self.report_on(&self.roster.counting_allowed())?;
        report.only_count_allowed();
        Ok(report)
    }

    fn report_on(&self, roster: &Roster) -> Result<Report> {
        let mut report = if roster.is_empty() {
            Report::default()
        } else {
            self.clouds.check(roster)?
        };
        report.identities.extend(self.unchecked.clone());
        report.assumptions.extend(self.assumptions.iter().cloned());
        report.unseen.extend(self.unseen.iter().cloned());
        Ok(report)
    }

    pub fn ledgers(&self) -> Result<Ledgers> {
        self.clouds.ledgers(&self.roster)
    }

    pub fn remedy(&self, extent: Extent, format: GrantFormat) -> Result<Remedy> {
        let findings = self.unchecked.iter().flat_map(|entry| &entry.findings);
        if self.roster.is_empty() && self.unchecked.is_some() {
            let inputs = text::count(findings.count(), "input");
            return Err(Error::new(format!(
                "nothing to grant: what {inputs} would need is not known"
            ))
            .cure("`iamready check` with the same files says why"));
        }
        let mut remedy = self.clouds.remedy(&self.roster, extent, format)?;
        remedy.notes.extend(GrantNote::on_unchecked(findings));
        Ok(remedy)
    }
}

/// The live access that some checks read, and their report.
pub fn take_snapshot(inspections: &[Inspection]) -> Result<(Snapshot, Report)> {
    let (mut snapshot, mut all) = (Snapshot::default(), Report::default());
    for inspection in inspections {
        let is_secret = |text: &str| {
            let text = text.to_lowercase();
            let mut secrets = inspection
                .secrets
                .iter()
                .filter(|it| it.len() >= SHORTEST_SECRET);
            secrets.any(|secret| text.contains(&secret.to_lowercase()))
        };
        let (reads, report) = inspection.clouds.snapshot(&inspection.roster, &is_secret)?;
        for account in reads.aws {
            snapshot.add_aws(account)?;
        }
        for answers in reads.azure {
            snapshot.azure.get_or_insert_default().absorb(answers);
        }
        all.absorb(report);
    }
    Ok((snapshot, all))
}

//! Which gaps fail a run: those that no waiver, baseline or `--allow-unknown` excuses.

mod baseline;
mod waiver;
mod waivers;

use std::collections::HashSet;

pub use baseline::{Baseline, BaselineFile};
use jiff::civil::Date;
pub use waiver::{Waiver, WrittenWaiver};

use self::waivers::Waivers;
use super::spec::CheckSpec;
use crate::engine::nothing_to_check;
use crate::model::{
    Assumption, Excuse, Finding, Phases, Report, Result, Standing, SubjectId, Verdict, Warning,
};

/// What a team has agreed to live with.
pub struct Gate<'a> {
    pub waivers: Vec<Waiver>,
    pub baseline: Option<Baseline>,
    pub today: Date,
    /// Hides every sensitive value. Waivers and baselines are written from reports, which do not show them.
    pub hide: &'a dyn Fn(&str) -> String,
}

impl Gate<'_> {
    /// Marks the gaps of one check that do not count.
    pub fn excuse(&self, spec: &CheckSpec, report: &mut Report) {
        let in_force = self.in_force();
        // An account that Ctrl-C kept from being checked must not look accepted.
        let accepted = if report.is_partial() {
            &[]
        } else {
            spec.allow_unknown.as_slice()
        };
        let is_accepted = |finding: &Finding| {
            finding.verdict() == Verdict::Unknown
                && finding
                    .judgement
                    .cause()
                    .is_some_and(|cause| accepted.contains(&cause))
        };
        for checked in &mut report.identities {
            let known = self.baseline.as_ref().and_then(|baseline| {
                baseline.of(&checked.id, checked.principal.as_deref(), self.hide)
            });
            for finding in checked
                .findings
                .iter_mut()
                .filter(|finding| finding.is_gap())
            {
                let waiver = in_force.matching(&checked.id, finding, self.hide).next();
                finding.excuse = waiver
                    .map(|waiver| waiver.excuse())
                    .or_else(|| known?.excuse(finding, self.hide));
                if finding.excuse.is_none() && is_accepted(finding) {
                    finding.excuse = Some(Excuse::Accepted);
                    report
                        .assumptions
                        .insert(Assumption::UnknownAccepted(accepted.to_vec()));
                }
            }
        }
    }

    /// Says what the whole run shows of the waivers and the baseline. `phases` are those checked; none means all.
    pub fn review(&self, report: &mut Report, phases: &Phases) -> Result<()> {
        // Excusing every input must not make a pass of a run that checked nothing.
        if report.worst() == Verdict::Allowed
            && report
                .identities
                .iter()
                .all(|checked| matches!(checked.standing, Standing::Unchecked | Standing::Unbound))
        {
            return Err(nothing_to_check());
        }
        let (in_force, mut used) = (self.in_force(), HashSet::new());
        for (id, finding) in gaps(report) {
            used.extend(
                in_force
                    .matching(id, finding, self.hide)
                    .map(std::ptr::from_ref),
            );
        }
        for waiver in &self.waivers {
            let origin = waiver.origin.clone();
            if let Some(date) = waiver.expires
                && waiver.has_expired(self.today)
            {
                report.warnings.insert(Warning::WaiverExpired {
                    origin,
                    on: date.to_string(),
                });
            } else if !used.contains(&std::ptr::from_ref(waiver)) {
                report.warnings.insert(Warning::WaiverUnused(origin));
            }
        }
        if let Some(baseline) = &self.baseline {
            report.fixed = baseline.fixed(report, phases, self.hide);
        }
        Ok(())
    }

    fn in_force(&self) -> Waivers<'_> {
        let all = self.waivers.iter();
        Waivers::new(all.filter(|it| !it.has_expired(self.today)).collect())
    }
}

fn gaps(report: &Report) -> impl Iterator<Item = (&SubjectId, &Finding)> {
    report.identities.iter().flat_map(|checked| {
        checked
            .findings
            .iter()
            .filter(|finding| finding.is_gap())
            .map(|finding| (&checked.id, finding))
    })
}

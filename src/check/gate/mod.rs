//! Which gaps fail a run: those that no waiver, baseline or `--allow-unknown` excuses.

mod baseline;
mod waiver;

pub use baseline::Baseline;
use jiff::civil::Date;
pub use waiver::{Waiver, WrittenWaiver};

use super::CheckSpec;
use crate::model::{Excuse, Phases, Report, Verdict, text};

pub struct Gate {
    pub waivers: Vec<Waiver>,
    pub baseline: Option<Baseline>,
    pub today: Date,
}

impl Gate {
    /// Marks the gaps of one check that do not count.
    pub fn excuse(&self, spec: &CheckSpec, report: &mut Report) {
        let in_force: Vec<&Waiver> = self
            .waivers
            .iter()
            .filter(|waiver| !waiver.has_expired(self.today))
            .collect();
        let mut accepted = false;
        // An account that Ctrl-C kept from being checked must not look accepted.
        let allow_unknown = if report.is_partial() {
            &[]
        } else {
            spec.allow_unknown.as_slice()
        };
        for finding in report
            .findings
            .iter_mut()
            .filter(|finding| finding.is_gap())
        {
            let is_accepted = finding.verdict() == Verdict::Unknown
                && finding
                    .judgement
                    .cause()
                    .is_some_and(|cause| allow_unknown.contains(&cause));
            finding.excuse = in_force
                .iter()
                .find(|waiver| waiver.matches(finding))
                .map(|waiver| waiver.excuse())
                .or_else(|| self.baseline.as_ref()?.excuse(finding))
                .or(is_accepted.then_some(Excuse::Accepted {
                    by: "--allow-unknown",
                }));
            accepted |= matches!(finding.excuse, Some(Excuse::Accepted { .. }));
        }
        if accepted {
            let causes = text::join(&spec.allow_unknown, ", ");
            report.assumptions.insert(format!(
                "--allow-unknown accepts what is unknown for: {causes}"
            ));
        }
    }

    /// Says what the whole run shows of the waivers and the baseline. `phases` are those checked; none means all.
    pub fn review(&self, report: &mut Report, phases: &Phases) {
        for waiver in &self.waivers {
            let is_used = report
                .findings
                .iter()
                .any(|finding| finding.is_gap() && waiver.matches(finding));
            let origin = &waiver.origin;
            report.warnings.extend(match waiver.expires {
                Some(date) if waiver.has_expired(self.today) => Some(format!(
                    "{origin}: the waiver expired on {date}, and waives nothing; renew or remove it"
                )),
                _ if !is_used => Some(format!(
                    "{origin}: the waiver matches nothing in this run; correct or remove it"
                )),
                _ => None,
            });
        }
        report.fixed = self
            .baseline
            .iter()
            .flat_map(|baseline| baseline.fixed(report, phases))
            .collect();
    }
}

//! A failure log → who was refused what, by which layer, in which workload, and what to do next.
//!
//! `scan` streams each log: `text` flattens it, `grammar` finds the denials, `known` the errors that are not denials,
//! and `tally` folds the repeats. The rest runs once for each entry: `operation` infers an action that the log does not
//! name, `suspects` finds the workload, and `advice` and `grant` say what to do.

mod advice;
mod clues;
mod data;
mod denial;
mod grammar;
mod grant;
mod known;
mod names;
mod next_check;
mod operation;
mod place;
mod scan;
mod secrets;
mod suspects;
mod tally;
mod text;

use serde::Serialize;

pub use self::denial::{Blocker, Denial, Operation};
pub use self::grant::Grant;
pub use self::known::{Other, OtherKind};
pub use self::next_check::NextCheck;
use self::operation::Operations;
pub use self::scan::{Scan, Scanner};
use self::suspects::{Suspect, Suspects};
use self::tally::Tallied;
use crate::catalog::Catalog;
use crate::model::{Fix, Origin, Result};

#[derive(Default)]
pub struct Diagnosis {
    /// In the order of the log.
    pub denials: Vec<Entry>,
    pub other: Vec<Other>,
    pub left_out: Vec<String>,
    /// The checks that find the other gaps.
    pub checks: Vec<NextCheck>,
    /// One for each principal that a grant can help.
    pub grants: Vec<Grant>,
    /// What the workloads need once the grant is made.
    pub last_steps: Vec<Fix>,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub denial: Denial,
    pub count: u64,
    #[serde(flatten)]
    pub origin: Origin,
    /// `resource`, and the first few others that differ from it only in generated or numbered parts.
    pub resources: Vec<String>,
    /// The cause, as a sentence.
    pub detail: String,
    pub workload: Option<String>,
    pub identity: Option<String>,
    /// Only the action points to that workload.
    pub guessed: bool,
    /// Why the workload needs the action.
    pub reason: Option<String>,
    /// Other workloads that need the action.
    pub alternatives: Vec<String>,
    /// The lines to add to a workload file, when the catalog lacks the action.
    pub need: Option<String>,
    pub advice: Vec<Fix>,
}

pub fn diagnose(mut scan: Scan, catalog: &Catalog) -> Result<Diagnosis> {
    let mut diagnosis = Diagnosis {
        other: scan.other,
        left_out: scan.left_out,
        ..Diagnosis::default()
    };
    if scan.denials.is_empty() {
        return Ok(diagnosis);
    }
    let (suspects, operations) = (Suspects::new(catalog)?, Operations::new()?);
    scan.denials
        .iter_mut()
        .for_each(|tallied| operations.infer_action(&mut tallied.denial, suspects.actions()));
    let cases = scan.denials.iter().map(|tallied| {
        Ok(Case {
            tallied,
            suspect: suspects.likeliest(tallied)?,
        })
    });
    let cases: Vec<Case<'_>> = cases.collect::<Result<_>>()?;
    diagnosis.denials = cases.iter().map(Case::entry).collect();
    diagnosis.checks = next_check::for_cases(&cases);
    diagnosis.grants = grant::for_cases(&cases);
    let recognised = cases
        .iter()
        .filter_map(|case| case.suspect.as_ref())
        .filter(|suspect| suspect.recognised);
    for step in recognised.filter_map(|suspect| suspect.workload.after_fix.as_ref()) {
        if !diagnosis.last_steps.contains(step) {
            diagnosis.last_steps.push(step.clone());
        }
    }
    Ok(diagnosis)
}

/// A denial, and the workload that it likely belongs to.
struct Case<'a> {
    tallied: &'a Tallied,
    suspect: Option<Suspect<'a>>,
}

impl Case<'_> {
    fn denial(&self) -> &Denial {
        &self.tallied.denial
    }

    fn reason(&self) -> Option<&str> {
        self.suspect.as_ref()?.reason(self.denial())
    }

    fn entry(&self) -> Entry {
        let suspect = self.suspect.as_ref();
        Entry {
            denial: self.denial().clone(),
            count: self.tallied.count,
            origin: self.tallied.origin.clone(),
            resources: self.tallied.resources.clone(),
            detail: advice::detail(self.denial()),
            workload: suspect.map(|suspect| suspect.workload.name.clone()),
            identity: suspect.map(|suspect| suspect.identity.name.clone()),
            guessed: suspect.is_some_and(|suspect| !suspect.recognised),
            reason: self.reason().map(str::to_owned),
            alternatives: suspect
                .iter()
                .flat_map(|suspect| &suspect.alternatives)
                .map(|name| (*name).to_owned())
                .collect(),
            need: advice::need_to_add(self),
            advice: advice::steps(self),
        }
    }
}

//! A failure log → who was refused what, by which layer, in which workload, and what to do next.
//!
//! `scan` streams each log: `text` flattens it, `grammar` finds the denials, `known` the errors that are not denials,
//! and `tally` folds the repeats. The rest runs once for each entry: `api_call` infers an action that the log does not
//! name, `attribution` finds the workload, and `advice` and `grant` say what to do.

mod advice;
mod api_call;
mod attribution;
mod clues;
mod data;
mod denial;
mod grammar;
mod grant;
mod known;
mod location;
mod missing_need;
mod names;
mod next_check;
mod scan;
mod secrets;
mod tally;
mod text;

pub use self::advice::DenialAdvice;
use self::api_call::ActionsByCall;
use self::attribution::{AttributedDenial, Attributor};
pub use self::denial::{ApiCall, Denial, DenialCause, PolicyType};
pub use self::grant::{
    BuiltInRoles, GrantCaveat, GrantDocument, PrincipalGrant, UNNAMED_PRINCIPAL,
};
pub use self::known::{KnownError, KnownErrorKind};
pub use self::missing_need::{MissingNeed, NeedTarget};
pub use self::next_check::NextCheck;
pub use self::scan::{LeftOut, Scan, Scanner};
use crate::catalog::Catalog;
use crate::model::{Origin, Result};

/// A log can name any number of principals, and each check makes calls of its own.
const MOST_CHECKS: usize = 10;

/// All that some logs show.
#[derive(Default)]
pub struct Diagnosis {
    /// In the order of the log.
    pub denials: Vec<DiagnosedDenial>,
    pub known_errors: Vec<KnownError>,
    pub left_out: Vec<LeftOut>,
    /// The checks that find the other gaps.
    pub checks: Vec<NextCheck>,
    /// One for each principal that a grant can help.
    pub grants: Vec<PrincipalGrant>,
    pub after_grant: Vec<AfterGrant>,
}

/// A denial, each time that it was seen, with what the catalog knows of it.
pub struct DiagnosedDenial {
    pub denial: Denial,
    pub count: u64,
    /// Where it was first seen.
    pub origin: Origin,
    /// `resource`, and the first few others that differ from it only in generated or numbered parts.
    pub resources: Vec<String>,
    pub workload: Option<LikelyWorkload>,
    pub missing_need: Option<MissingNeed>,
    pub advice: Vec<DenialAdvice>,
}

/// The workload and identity that a denial most likely belongs to.
pub struct LikelyWorkload {
    pub name: String,
    pub identity: String,
    /// Only the action points to it.
    pub is_guessed: bool,
    /// Why it needs the action.
    pub reason: Option<String>,
    /// Other workloads that need the action.
    pub alternatives: Vec<String>,
}

/// What a workload needs once the grant is made, in the catalog's words.
#[derive(PartialEq, Eq)]
pub struct AfterGrant {
    pub about: String,
    pub command: Option<String>,
}

pub fn diagnose(mut scan: Scan, catalog: &Catalog) -> Result<Diagnosis> {
    let mut diagnosis = Diagnosis {
        known_errors: scan.known_errors,
        left_out: scan.left_out,
        ..Diagnosis::default()
    };
    if scan.denials.is_empty() {
        return Ok(diagnosis);
    }
    let (attributor, actions) = (Attributor::new(catalog)?, ActionsByCall::new()?);
    let mut denials = Vec::new();
    for tallied in &mut scan.denials {
        actions.infer_action(&mut tallied.denial, attributor.actions());
        let attribution = attributor.likeliest(tallied)?;
        denials.push(AttributedDenial {
            tallied,
            attribution,
        });
    }
    diagnosis.denials = denials.iter().map(DiagnosedDenial::new).collect();
    diagnosis.grants = grant::for_denials(&denials);
    diagnosis.checks = next_check::for_denials(&denials);
    if diagnosis.checks.len() > MOST_CHECKS {
        let dropped = diagnosis.checks.split_off(MOST_CHECKS);
        diagnosis.left_out.push(LeftOut::Checks(dropped.len()));
    }
    for attribution in denials.iter().filter_map(AttributedDenial::recognised) {
        let Some(step) = &attribution.workload.after_fix else {
            continue;
        };
        let step = AfterGrant {
            about: step.about.clone(),
            command: step.command.clone(),
        };
        if !diagnosis.after_grant.contains(&step) {
            diagnosis.after_grant.push(step);
        }
    }
    Ok(diagnosis)
}

impl DiagnosedDenial {
    fn new(attributed: &AttributedDenial<'_>) -> Self {
        let workload = attributed
            .attribution
            .as_ref()
            .map(|attribution| LikelyWorkload {
                name: attribution.workload.name.clone(),
                identity: attribution.identity.name.clone(),
                is_guessed: !attribution.recognised,
                reason: attributed.reason().map(str::to_owned),
                alternatives: attribution
                    .alternatives
                    .iter()
                    .map(ToString::to_string)
                    .collect(),
            });
        Self {
            denial: attributed.denial().clone(),
            count: attributed.tallied.count,
            origin: attributed.tallied.origin.clone(),
            resources: attributed.tallied.resources.clone(),
            workload,
            missing_need: MissingNeed::of(attributed),
            advice: advice::for_denial(attributed),
        }
    }
}

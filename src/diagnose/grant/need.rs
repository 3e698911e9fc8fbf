//! A denial in the terms from which each cloud's grants are made.

use crate::diagnose::attribution::AttributedDenial;
use crate::model::{Certainty, Cloud, Need, NeedContext, Pattern, Phase};

/// A need's reason becomes the `Sid` of its statement.
const UNKNOWN_REASON: &str = "Denied in the log";

/// The denied action as a need. It has no context: a condition from a wrongly guessed workload would void the grant.
pub fn need(attributed: &AttributedDenial<'_>, resources: Vec<Pattern>) -> Need {
    let denial = attributed.denial();
    let action = Vec::from_iter(denial.action.iter().chain(&denial.leads_to).cloned());
    let (actions, data_actions) = if denial.data_action {
        (Vec::new(), action)
    } else {
        (action, Vec::new())
    };
    let reason = match attributed.reason() {
        Some(reason) if attributed.recognised().is_some() || attributed.deployer.is_some() => {
            reason
        }
        _ => UNKNOWN_REASON,
    };
    Need {
        requests: Vec::new(),
        ownership: Vec::new(),
        reason: reason.into(),
        actions,
        data_actions,
        resources,
        context: NeedContext::new(),
        by: None,
        region: None,
        phases: Phase::all(),
        certainty: Certainty::Certain,
        source: None,
        inferred: denial.inferred,
        granted_by_platform: false,
        bites: None,
        verbatim: denial.cloud == Cloud::Azure,
        origin: None,
    }
}

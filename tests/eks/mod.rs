//! EKS and its add-ons.

mod addons;
mod cluster_config;
mod conformance;

use std::collections::BTreeSet;

use crate::support::Run;

/// The resources on which a report checked an action.
fn resources(run: &Run, action: &str) -> BTreeSet<String> {
    let findings = run
        .findings()
        .into_iter()
        .filter(|finding| finding["action"] == action);
    findings
        .map(|finding| finding["resource"].as_str().unwrap().to_owned())
        .collect()
}

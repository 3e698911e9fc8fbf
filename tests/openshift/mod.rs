//! `openshift-aws`, `openshift-azure` and `aro`, with install-configs and CredentialsRequests.

mod azure;
mod conformance;
mod failures;
mod install_config;
mod requests;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::account::{admin, policy};
use crate::support::{Run, Sandbox};

/// A folder with the fixtures and `admin.json`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in [
        "install-config-aws",
        "install-config-aws-own-network",
        "install-config-azure",
        "credentials-requests",
    ] {
        sandbox.fixture(&format!("openshift/{name}.yaml"));
    }
    sandbox.write("admin.json", admin());
    sandbox
}

/// Allows everything but these actions, which are split at spaces.
fn all_but(actions: &str) -> Value {
    policy([
        json!({ "Effect": "Allow", "NotAction": actions.split(' ').collect::<Vec<_>>(), "Resource": "*" }),
    ])
}

/// One field of the findings that `keep` picks.
fn field_of(run: &Run, field: &str, keep: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    run.findings()
        .iter()
        .filter(|finding| keep(finding))
        .filter_map(|one| one[field].as_str().map(str::to_owned))
        .collect()
}

fn actions(run: &Run) -> BTreeSet<String> {
    field_of(run, "action", |_| true)
}

fn resources_of(run: &Run, action: &str) -> Vec<String> {
    field_of(run, "resource", |finding| finding["action"] == action)
        .into_iter()
        .collect()
}

fn denied(run: &Run) -> Vec<String> {
    field_of(run, "action", |finding| finding["verdict"] == "denied")
        .into_iter()
        .collect()
}

/// Rewrites a file of the sandbox as `edited.yaml`.
#[track_caller]
fn edit(sandbox: &Sandbox, file: &str, from: &str, to: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(from), "no `{from}` in {file}");
    sandbox.write("edited.yaml", text.replacen(from, to, 1));
}

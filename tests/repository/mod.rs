//! `check -f` on a repository, with no flag: clusters, charts, service accounts and what configures a controller.

mod accounts;
mod bulky;
mod charts;
mod cluster_api;
mod conformance;
mod controllers;
mod generators;
mod kustomize;
mod pointers;
mod requests;

use serde_json::{Value, json};

use crate::support::account::{Account, admin, allow, arn, deny, policy};
use crate::support::{Run, Sandbox};

const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/AB12";

/// A sandbox whose folder `repo` has these files, beside `admin.json`.
fn repository(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in files {
        sandbox.write(&format!("repo/{path}"), text);
    }
    sandbox.write("admin.json", admin());
    sandbox
}

/// The report on one file against an account.
fn check(text: &str, account: &Account) -> Run {
    let sandbox = repository(&[("all.yaml", text)]);
    sandbox.write("account.json", account);
    sandbox.report("check -f repo --against account.json")
}

/// The actions that the first identity needs, each once, as `ACTION RESOURCE`.
fn needs(text: &str) -> Vec<String> {
    let run = repository(&[("all.yaml", text)]).report("check -f repo --against admin.json");
    let line = |finding: &Value| {
        let [action, resource] = ["action", "resource"].map(|key| finding[key].as_str());
        Some(format!("{} {}", action?, resource?))
    };
    run.findings().iter().filter_map(line).collect()
}

fn asks(needs: &[String], start: &str) -> bool {
    needs.iter().any(|need| need.starts_with(start))
}

fn all_but(actions: &str) -> Value {
    policy([allow("*", "*"), deny(actions, "*")])
}

/// With a role that has this policy, and trusts the account `NAMESPACE:NAME`.
fn with_pod_role(account: Account, role: &str, pod: &str, grants: Value) -> Account {
    let trust = json!({
        "Effect": "Allow",
        "Principal": { "Federated": arn(&format!("oidc-provider/{ISSUER}")) },
        "Action": "sts:AssumeRoleWithWebIdentity",
        "Condition": { "StringEquals": { format!("{ISSUER}:sub"): format!("system:serviceaccount:{pod}") } },
    });
    account
        .role(role, [grants])
        .set(role, "AssumeRolePolicyDocument", policy([trust]))
}

fn service_account(namespace: &str, name: &str, role: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: {name}\n  namespace: {namespace}\n  annotations:\n    eks.amazonaws.com/role-arn: '{role}'\n"
    )
}

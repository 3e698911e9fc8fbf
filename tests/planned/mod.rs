//! Before apply: Terraform plans, CloudFormation, trust and cluster access.

mod aks;
mod aks_conformance;
mod aws_auth;
mod azapi;
mod azure;
mod cloudformation;
mod conformance;
mod identities;
mod saved;
mod terraform;
mod trust;

use serde_json::Value;

use crate::support::{Run, Sandbox, repository};

/// The issuer in `fixtures/terraform/roles`.
const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/0123456789ABCDEF";

fn fixture(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(repository("fixtures/terraform").join(name)).unwrap())
        .unwrap()
}

fn at_address<'a>(entries: &'a mut Value, address: &str) -> &'a mut Value {
    let mut entries = entries.as_array_mut().unwrap().iter_mut();
    entries.find(|entry| entry["address"] == address).unwrap()
}

/// Of a resource in the root module.
fn expressions<'a>(plan: &'a mut Value, address: &str) -> &'a mut Value {
    &mut at_address(
        &mut plan["configuration"]["root_module"]["resources"],
        address,
    )["expressions"]
}

fn change<'a>(plan: &'a mut Value, address: &str) -> &'a mut Value {
    &mut at_address(&mut plan["resource_changes"], address)["change"]
}

fn against(file: impl ToString, line: &str) -> Run {
    Sandbox::new()
        .write("planned", file)
        .report(&format!("{line} --against planned"))
}

/// Each gap's explanation, on a line of its own.
fn details(run: &Run) -> String {
    let gaps = run
        .findings()
        .into_iter()
        .filter(|finding| finding["verdict"] != "allowed");
    gaps.map(|gap| format!("{}\n", gap["detail"].as_str().unwrap()))
        .collect()
}

//! Whoever applies a Terraform plan or deploys an ARM template on Azure.

mod bad_input;
mod conformance;
mod live;
mod plans;
mod recorded;
mod templates;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const SUBSCRIPTION: &str = "/subscriptions/11111111-1111-4111-8111-111111111111";
const DEPLOYER: &str = "dddddddd-0000-4000-8000-000000000000";
const OWNER: &str = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635";
const CONTRIBUTOR: &str = "b24988ac-6180-42a0-ab88-20f7382dd24c";
const NETWORK_CONTRIBUTOR: &str = "4d97b98b-1d4f-4787-a291-c67834d212e7";
const RBAC_ADMINISTRATOR: &str = "f58310d9-a9f6-439a-9e8d-f62e7b41a168";
const ASSIGN: &str = "Microsoft.Authorization/roleAssignments/write";

fn group(name: &str) -> String {
    format!("{SUBSCRIPTION}/resourceGroups/{name}")
}

/// The deployer's role on a scope.
fn holds(role: &str, scope: &str) -> Value {
    json!({ "principalId": DEPLOYER, "principalType": "ServicePrincipal", "roleDefinitionId": role, "scope": scope })
}

/// The same for an administrator who may assign only one role.
fn may_assign_only(role: &str) -> Value {
    let mut row = holds(RBAC_ADMINISTRATOR, SUBSCRIPTION);
    row["condition"] = format!(
        "(!(ActionMatches{{'{ASSIGN}'}})) OR (@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId] ForAnyOfAnyValues:GuidEquals {{{role}}})"
    )
    .into();
    row
}

/// Checks the deployer of a file against these rows.
fn check(file: &Value, rows: &[Value], flags: &str) -> Run {
    Sandbox::new()
        .write("main.json", file)
        .write("rows.json", json!(rows))
        .report(&format!(
            "check -f main.json --against rows.json --principal deployer={DEPLOYER} {flags}"
        ))
}

/// The scopes at which an operation is needed.
fn scopes(run: &Run, operation: &str) -> Vec<String> {
    let all = run
        .findings()
        .into_iter()
        .filter(|it| it["action"] == operation);
    let all = all.map(|it| it["resource"].as_str().unwrap().to_owned());
    Vec::from_iter(BTreeSet::from_iter(all))
}

fn template(resources: Value) -> Value {
    json!({
        "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
        "resources": resources,
    })
}

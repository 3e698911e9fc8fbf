//! What `policy` prints must close the gaps, and hold nothing spare.

use iamready::azure::roles;
use iamready::catalog::{Catalog, Workload};
use iamready::model::Cloud;
use serde_json::{Value, json};

use super::support::*;
use crate::support::Sandbox;

pub fn azure_workloads() -> Vec<Workload> {
    let catalog = Catalog::open(&[]).unwrap();
    let workloads = catalog
        .workload_names()
        .into_iter()
        .map(|name| catalog.workload(name).unwrap());
    workloads
        .filter(|workload| workload.cloud == Cloud::Azure)
        .collect()
}

/// "WORKLOAD --identity NAME" and flags, for every identity: at its defaults, with each feature switched, and with all on.
fn selections() -> Vec<String> {
    let mut selections = Vec::new();
    for workload in azure_workloads() {
        let switched = workload
            .features
            .iter()
            .map(|(name, feature)| vec![(name.clone(), !feature.default)]);
        let all_on = workload
            .features
            .keys()
            .map(|name| (name.clone(), true))
            .collect();
        let mut seen = Vec::new();
        for features in [Vec::new(), all_on].into_iter().chain(switched) {
            let flags: String = features
                .iter()
                .map(|(name, on)| format!(" --with{} {name}", if *on { "" } else { "out" }))
                .collect();
            let mut selection = iamready::catalog::Selection::new(workload.clone());
            selection.features.extend(features);
            for identity in selection.identities() {
                let needs = (
                    identity.name.clone(),
                    selection
                        .needs(identity, &[].into(), &iamready::model::Phase::all())
                        .unwrap(),
                );
                if !needs.1.is_empty() && !seen.contains(&needs) {
                    seen.push(needs);
                    selections.push(format!(
                        "{} --identity {}{flags}",
                        workload.name, identity.name
                    ));
                }
            }
        }
    }
    assert!(selections.len() > 40);
    selections
}

fn built_in(name: &str) -> Value {
    let role = roles::all()
        .iter()
        .find(|built_in| built_in.role.name == name)
        .unwrap();
    let block = &role.role.permissions[0];
    json!({"Name": name, "Actions": block.actions, "NotActions": block.not_actions})
}

/// The assignments that the printed commands would make, as `az` would get their arguments.
fn run_commands(commands: &str) -> Vec<Value> {
    let calls = Sandbox::new()
        .paste(&format!("az() {{ IFS='|'; echo \"$*\"; }}\n{commands}"))
        .exits(0)
        .stdout;
    let row = |call: &str| {
        let value = |flag| {
            call.split('|')
                .skip_while(|word| *word != flag)
                .nth(1)
                .unwrap()
        };
        let role = roles::all()
            .iter()
            .find(|built_in| built_in.role.name == value("--role"))
            .unwrap();
        assignment(
            value("--assignee-object-id"),
            role.id.as_str(),
            value("--scope"),
        )
    };
    calls.lines().map(row).collect()
}

#[test]
fn every_custom_role_passes_its_own_check_and_every_operation_in_it_is_needed() {
    let sandbox = Sandbox::new();
    for selection in selections() {
        let mut role = sandbox.run(&format!("policy {selection}")).exits(0).json();
        let check = |role: &Value| {
            sandbox
                .write("role.json", role)
                .report(&format!("check {selection} --against role.json"))
        };
        let all_assumed = check(&role)
            .exits(0)
            .findings()
            .iter()
            .all(|finding| finding["detail"].as_str().unwrap().starts_with("Assumed"));
        let listed: Vec<Value> = ["Actions", "DataActions"]
            .iter()
            .flat_map(|key| {
                std::mem::replace(&mut role[key], json!([]))
                    .as_array()
                    .unwrap()
                    .clone()
            })
            .collect();
        let denied: Vec<String> = check(&role)
            .gaps()
            .iter()
            .map(|gap| gap.to_lowercase())
            .collect();
        let is_needed = |operation: &Value| {
            denied.iter().any(|gap| {
                gap.contains(&format!(
                    " {} denied",
                    operation.as_str().unwrap().to_lowercase()
                ))
            })
        };
        assert!(
            !listed.is_empty() && (all_assumed || listed.iter().all(is_needed)),
            "{selection}"
        );
    }
}

#[test]
fn owner_passes_every_control_plane_need_and_contributor_cannot_assign_roles() {
    let sandbox = Sandbox::new();
    sandbox
        .write("owner.json", built_in("Owner"))
        .write("contributor.json", built_in("Contributor"));
    let mut cannot_assign = 0;
    for selection in selections() {
        let data = sandbox.run(&format!("policy {selection}")).json()["DataActions"].to_string();
        let gaps = |role: &str| {
            let gaps = sandbox
                .report(&format!("check {selection} --against {role}.json"))
                .gaps();
            gaps.into_iter()
                .filter(|gap| !data.contains(gap.split(' ').nth(1).unwrap()))
                .collect::<Vec<_>>()
        };
        assert_eq!(gaps("owner"), [""; 0], "{selection}");
        let gaps = gaps("contributor");
        assert!(
            gaps.iter()
                .all(|gap| gap.contains(" Microsoft.Authorization/")),
            "{selection}: {gaps:?}"
        );
        cannot_assign += usize::from(
            gaps.iter()
                .any(|gap| gap.ends_with("roleAssignments/write denied no-allow")),
        );
    }
    assert!(cannot_assign >= 3);
}

#[test]
fn the_printed_commands_make_the_check_pass() {
    let cases = [
        format!(
            "aks-aci-connector --var subnet={POD_SUBNET} --var node-resource-group={NODE_GROUP}"
        ),
        format!(
            "aks --identity deployer --with assign-roles,monitoring --var resource-group=apps --var node-subnet={NODE_SUBNET} --var acr={REGISTRY}"
        ),
        format!("aks --identity kubelet --with acr-abac --var acr={REGISTRY}"),
        "tkg-azure --var resource-group=apps --var vnet-resource-group=network".to_owned(),
        "capz --with system-assigned-identity,aks".to_owned(),
        "iamready-azure".to_owned(),
    ];
    for case in cases {
        let case = format!("{case} --principal {STRANGER} --subscription {SUBSCRIPTION_ID}");
        let commands = Sandbox::new()
            .run(&format!("policy {case} --format az"))
            .exits(0)
            .never_says("Owner")
            .stdout;
        let rows = run_commands(&commands);
        Tenant {
            assignments: rows.clone(),
            ..Tenant::default()
        }
        .offline(&format!("check {case}"))
        .exits(0);
        for spare in 0..rows.len() {
            let assignments = [&rows[..spare], &rows[spare + 1..]].concat();
            Tenant {
                assignments,
                ..Tenant::default()
            }
            .offline(&format!("check {case}"))
            .exits(1);
        }
    }
}

#[test]
fn picks_the_smallest_built_in_role() {
    let cases = [
        (READ_SUBNET, "Reader"),
        (JOIN_SUBNET, "'Network Contributor'"),
        (
            "Microsoft.Network/privateDnsZones/A/write",
            "'Private DNS Zone Contributor'",
        ),
        (
            "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action",
            "'Managed Identity Operator'",
        ),
        (ASSIGN_ROLE, "'Role Based Access Control Administrator'"),
        ("Microsoft.Web/sites/write", "Contributor"),
    ];
    for (operation, role) in cases {
        Tenant::new()
            .offline(&can(operation, VNET))
            .exits(1)
            .says(&format!("--role {role} --scope {VNET}"));
    }
}

#[test]
fn missing_holds_the_gaps_alone_and_the_report_shows_the_same_command() {
    let tenant = Tenant::with_cluster(cluster()).assign(CONNECTOR, READER, VNET);
    let (arm, policy) = (
        FakeArm::serve(&tenant),
        check_connector().replace("check", "policy --missing"),
    );
    let role = arm.run(&policy).exits(0).says(POD_SUBNET).json();
    assert_eq!(
        (&role["Actions"], &role["AssignableScopes"]),
        (&json!([JOIN_SUBNET]), &json!([SUBSCRIPTION]))
    );
    let commands = arm.run(&format!("{policy} --format az")).exits(0).stdout;
    arm.run(&check_connector()).exits(1).says(&commands);
    let fixed = run_commands(&commands)
        .into_iter()
        .fold(tenant, Tenant::add);
    fixed.finds(&check_connector(), &[], &[]);
    assert_eq!(FakeArm::serve(&fixed).run(&policy).exits(0).stdout, "");
    FakeArm::serve(&fixed.deny(EVERYONE, VNET, json!({})))
        .run(&policy)
        .says("No role can fix");
}

#[test]
fn a_name_stays_one_word_in_a_command() {
    let scope = format!("{SUBSCRIPTION}/resourceGroups/it's$(x)");
    let commands = Sandbox::new()
        .run(&format!(
            "policy aks-aci-connector --var subnet={scope} --principal {CONNECTOR} --format az"
        ))
        .stdout;
    assert_eq!(run_commands(&commands)[0]["properties"]["scope"], scope);
}

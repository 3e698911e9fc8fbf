//! Every built-in role, real condition and operation name.

use std::collections::{BTreeMap, BTreeSet};

use iamready::azure::import::rows;
use iamready::azure::rbac::{Condition, Plane, Role};
use iamready::azure::{Id, roles};
use iamready::input::{KeyMatch, Source};
use iamready::model::{ContextValue, Truth};
use serde_json::json;

use super::{list, reference, text};
use crate::azure::conditions::truth;
use crate::azure::fixes::azure_workloads;
use crate::azure::support::*;
use crate::support::Sandbox;

/// The namespaces for which the reference has the provider's whole list.
const WHOLE: [&str; 3] = [
    "microsoft.compute/",
    "microsoft.storage/",
    "microsoft.containerinstance/",
];

#[test]
#[ignore = "reads ../shared"]
fn every_built_in_role_parses_and_our_copies_match() {
    let file = reference("facts/built-in-roles.json");
    let document = Source::new("roles", file["roles"].to_string())
        .documents()
        .unwrap()
        .remove(0);
    let read = document
        .fields(KeyMatch::Arm)
        .items()
        .map(|row| rows::role(row).unwrap());
    let read: BTreeMap<Id, Role> = read.map(|(id, role)| (id.unwrap(), role)).collect();
    assert_eq!(read.len(), 928);
    let conditions = |role: &Role| {
        role.permissions
            .iter()
            .filter_map(|block| block.condition.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        read.values()
            .filter(|role| !conditions(role).is_empty())
            .count(),
        29
    );
    for (id, role) in &read {
        assert!(
            conditions(role).iter().all(Condition::parses),
            "{}",
            role.name
        );
        let limits_assigning = conditions(role)
            .into_iter()
            .any(|condition| String::from(condition).contains("roleAssignments"));
        assert_eq!(roles::is_conditioned(id), limits_assigning, "{}", role.name);
    }
    assert!(roles::all().len() > 30);
    roles::all()
        .iter()
        .for_each(|ours| assert_eq!(ours.role, read[&ours.id]));
}

#[test]
#[ignore = "reads ../shared"]
fn real_conditions_parse_and_documented_ones_come_out_as_documented() {
    let file = reference("facts/conditions.json");
    assert_eq!(
        (
            list(&file["real"]).len(),
            list(&file["documented_results"]["cases"]).len()
        ),
        (30, 13)
    );
    list(&file["real"])
        .iter()
        .for_each(|real| assert!(Condition::new(text(&real["condition"])).parses(), "{real}"));
    for case in list(&file["documented_results"]["cases"]) {
        let value = ContextValue::One(
            case["attribute_value"]
                .as_str()
                .unwrap_or_default()
                .to_owned(),
        );
        assert_eq!(
            truth(text(&case["expression"]), "@Resource[name1]", value),
            Truth::from(case["result"] == true),
            "{case}"
        );
    }
}

#[test]
#[ignore = "reads ../shared"]
fn evaluation_cases() {
    let file = reference("facts/evaluation-cases.json");
    let roles = reference("facts/built-in-roles.json");
    let sandbox = Sandbox::new();
    sandbox.write("roles.json", &roles["roles"]);
    assert_eq!(list(&file["cases"]).len(), 14);
    for case in list(&file["cases"]) {
        let role = list(&roles["roles"])
            .iter()
            .find(|role| role["roleName"] == case["role"])
            .unwrap();
        let need = json!({"reason": "r", if case["isDataAction"] == true { "data_actions" } else { "actions" }: [case["action"]]});
        let workload = json!({"schema": "iamready.workload/v1", "name": "case", "cloud": "azure", "identities": {"caller": {"needs": [need]}}});
        sandbox.write("case.json", workload).write(
            "held.json",
            assignment(DEPLOYER, text(&role["name"]), SUBSCRIPTION),
        );
        let run = sandbox.run(&format!(
            "check -f case.json --against roles.json --against held.json --principal {DEPLOYER}"
        ));
        run.exits(i32::from(case["allowed"] != true));
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_catalogs_operations_exist_and_are_on_their_plane() {
    let file = reference("facts/operations.json");
    let known: BTreeSet<_> = list(&file["operations"])
        .iter()
        .map(|known| {
            (
                text(&known["name"]).to_lowercase(),
                known["isDataAction"] == true,
            )
        })
        .collect();
    let mut used = BTreeSet::new();
    for workload in azure_workloads() {
        for (_, rule) in workload
            .identities
            .iter()
            .flat_map(|identity| identity.all_rules())
        {
            used.extend(rule.actions.iter().map(|name| (name.to_lowercase(), false)));
            used.extend(
                rule.data_actions
                    .iter()
                    .map(|name| (name.to_lowercase(), true)),
            );
        }
    }
    let is_covered = |(name, is_data): &&(String, bool)| {
        WHOLE.iter().any(|namespace| name.starts_with(namespace))
            || known.contains(&(name.clone(), !is_data))
    };
    let wrong: Vec<_> = used.difference(&known).filter(is_covered).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    eprintln!(
        "{} of {} operations are in the reference",
        used.intersection(&known).count(),
        used.len()
    );
    assert!(used.intersection(&known).count() > 100);
    known
        .iter()
        .filter(|(_, is_data)| !is_data)
        .for_each(|(name, _)| {
            assert_eq!(
                iamready::azure::planes::plane_of(name),
                Plane::Control,
                "{name}"
            )
        });
}

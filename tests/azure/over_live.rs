//! A plan laid over a subscription that is read live: a landing zone, where the identity and the subnet exist.

use serde_json::{Value, json};

use super::support::*;
use crate::support::repository;

const CHECK: &str = "check -f plan.json --identity cluster";

fn plan(name: &str) -> Value {
    let path = repository(&format!("fixtures/terraform/{name}.json"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn serve(tenant: &Tenant, plan: Value) -> FakeArm {
    let arm = FakeArm::serve(tenant);
    arm.sandbox.write("plan.json", plan);
    arm
}

fn landing_zone(role_on: &str) -> Tenant {
    let mut tenant = Tenant::new().assign(CONTROL_PLANE, NETWORK_CONTRIBUTOR, role_on);
    tenant.resources.push(json!({
        "id": format!("{NETWORK_GROUP}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/shop"),
        "properties": {"principalId": CONTROL_PLANE, "clientId": "cccccccc-0000-4000-8000-000000000001"},
    }));
    tenant
}

#[test]
fn an_identity_that_exists_is_unknown_from_the_plan_alone_and_is_judged_live() {
    for name in ["aks-landing-zone-plan", "aks-landing-zone-by-id"] {
        let arm = serve(&landing_zone(NETWORK_GROUP), plan(name));
        arm.sandbox.run(CHECK).exits(3).says("add --live");
        assert_eq!(arm.calls(""), [""; 0]);
        arm.run(&format!("{CHECK} --live")).exits(0);

        let run = serve(&landing_zone(VNET), plan(name)).report(&format!("{CHECK} --live"));
        let gaps = run.exits(1).gaps();
        assert_eq!(gaps.len(), 4, "{gaps:?}");
        assert!(
            gaps.iter().all(|gap| gap.contains("/routeTables/")),
            "{gaps:?}"
        );
    }
}

#[test]
fn an_assignment_that_the_plan_deletes_no_longer_counts() {
    let (tenant, mut plan) = (landing_zone(NETWORK_GROUP), plan("aks-landing-zone-plan"));
    let before = json!({"name": tenant.assignments[0]["name"]});
    let changes = plan["resource_changes"].as_array_mut().unwrap();
    changes.push(json!({"address": "azurerm_role_assignment.old", "change": {"actions": ["delete"], "before": before}}));
    serve(&tenant, plan)
        .run(&format!("{CHECK} --live"))
        .exits(1);
}

#[test]
fn azure_is_not_asked_about_a_new_identity_but_its_deny_assignments_hold() {
    let line = format!(
        "check aks-aci-connector -f plan.json --identity connector --live --subscription {SUBSCRIPTION_ID}"
    );
    let tenant = Tenant::new().deny(EVERYONE, SUBSCRIPTION, json!({}));
    let arm = serve(&tenant, plan("aci-connector"));
    assert_eq!(
        arm.report(&line).exits(1).gaps(),
        [
            format!("connector {JOIN_SUBNET} denied deny-assignment"),
            format!("connector {READ_SUBNET} denied no-allow"),
        ]
    );
    assert_eq!(arm.calls("azurerm_"), [""; 0]);
    assert_eq!(arm.calls("assignedTo"), [""; 0]);
}

#[test]
fn a_plan_that_names_no_subscription_needs_one_before_any_call() {
    let arm = serve(&Tenant::new(), plan("aci-connector"));
    let line = format!("{CHECK} --live");
    arm.run(&line).refuses(&["--subscription"]);
    assert_eq!(arm.calls(""), [""; 0]);
    arm.env("ARM_SUBSCRIPTION_ID", SUBSCRIPTION_ID)
        .run(&line)
        .exits(0);
}

#[test]
fn a_snapshot_holds_the_subscription_without_the_plan_and_replays_under_it() {
    for (role_on, code) in [(NETWORK_GROUP, 0), (VNET, 1)] {
        let arm = serve(&landing_zone(role_on), plan("aks-landing-zone-by-id"));
        let taken = arm.run("snapshot -f plan.json --identity cluster").exits(0);
        let taken = taken
            .says(CONTROL_PLANE)
            .never_says("managedClusters")
            .never_says("azurerm_");
        arm.sandbox.write("snapshot.json", &taken.stdout);
        let replayed = arm.sandbox.run(&format!("{CHECK} --against snapshot.json"));
        replayed.exits(code);
    }
}

#[test]
fn a_snapshot_keeps_no_sensitive_name_of_what_is_yet_to_be_made() {
    const NEW_GROUP: &str =
        "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/otter";
    let tenant = Tenant {
        missing: vec![NEW_GROUP],
        ..Tenant::new()
    };
    let mut plan = plan("aci-connector");
    let line = format!("snapshot -f plan.json --identity cluster --subscription {SUBSCRIPTION_ID}");
    serve(&tenant, plan.clone())
        .run(&line)
        .exits(0)
        .says("otter/subnets");
    plan["variables"]["name"] = json!({"value": "nodes"});
    plan["configuration"]["root_module"]["variables"]["name"] = json!({"sensitive": true});
    let taken = serve(&tenant, plan).run(&line).exits(0);
    assert!(!taken.stdout.contains("otter/subnets"), "{}", taken.stdout);
}

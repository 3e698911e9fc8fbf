//! Azure Policy, live and from files.

use serde_json::{Value, json};

use super::support::*;
use crate::support::Sandbox;

const AUTHORIZATION: &str = "/providers/Microsoft.Authorization";
const ADDRESSES: &str = "Microsoft.Network/publicIPAddresses";
const WRITE: &str = "Microsoft.Network/publicIPAddresses/write";
const DENIED: &str = "denied azure-policy";
const UNKNOWN: &str = "unknown azure-policy";

fn owner() -> Tenant {
    Tenant::new().assign(DEPLOYER, OWNER, SUBSCRIPTION)
}

fn is_address() -> Value {
    json!({"field": "type", "equals": ADDRESSES})
}

fn no_addresses(assignment: Value) -> Tenant {
    owner().forbid("no-ips", is_address(), assignment)
}

fn groups_need_an_owner() -> Tenant {
    let id = format!("{AUTHORIZATION}/policyDefinitions/96670d01-0a4d-4649-9c89-2d3abc0a5025");
    let properties =
        json!({"policyDefinitionId": id, "parameters": {"tagName": {"value": "Owner"}}});
    owner().policy("policyAssignments", "owner-tag", SUBSCRIPTION, properties)
}

/// One on the management group, whose one member takes its effect from it.
fn initiative(mut assignment: Value) -> Tenant {
    let id = |kind, name| format!("{MANAGEMENT_GROUP}{AUTHORIZATION}/{kind}/{name}");
    let rule = json!({
        "parameters": {"effect": {"defaultValue": "Audit"}, "types": {}},
        "policyRule": {"if": {"field": "type", "in": "[parameters('types')]"}, "then": {"effect": "[parameters('effect')]"}},
    });
    let set = json!({
        "parameters": {"how": {"defaultValue": "Deny"}},
        "policyDefinitions": [{
            "policyDefinitionId": id("policyDefinitions", "types"), "policyDefinitionReferenceId": "ips",
            "parameters": {"effect": {"value": "[parameters('how')]"}, "types": {"value": [ADDRESSES]}},
        }],
    });
    assignment["policyDefinitionId"] = id("policySetDefinitions", "base").into();
    owner()
        .assign(DEPLOYER, READER, MANAGEMENT_GROUP)
        .policy("policyDefinitions", "types", MANAGEMENT_GROUP, rule)
        .policy("policySetDefinitions", "base", MANAGEMENT_GROUP, set)
        .policy("policyAssignments", "base", MANAGEMENT_GROUP, assignment)
}

#[test]
fn an_assignment_binds_its_scope_less_what_it_leaves_out() {
    let elsewhere = json!([{"selectors": [{"kind": "resourceType", "notIn": [ADDRESSES]}]}]);
    for (assignment, scope, expected) in [
        (json!({}), NETWORK_GROUP, DENIED),
        (
            json!({"enforcementMode": "DoNotEnforce"}),
            NETWORK_GROUP,
            "allowed",
        ),
        (
            json!({"notScopes": [NETWORK_GROUP]}),
            NETWORK_GROUP,
            "allowed",
        ),
        (json!({"notScopes": [NODE_GROUP]}), NETWORK_GROUP, DENIED),
        (json!({"notScopes": [NODE_GROUP]}), SUBSCRIPTION, UNKNOWN),
        (
            json!({"resourceSelectors": elsewhere}),
            NETWORK_GROUP,
            "allowed",
        ),
    ] {
        no_addresses(assignment).answers(WRITE, scope, expected);
    }
    no_addresses(json!({})).answers(&format!("{ADDRESSES}/delete"), NETWORK_GROUP, "allowed");
}

#[test]
fn an_initiative_passes_parameters_and_yields_to_overrides_and_exemptions() {
    let audit = json!({"how": {"value": "Audit"}});
    let set = |effect, member| json!([{"kind": "policyEffect", "value": effect, "selectors": [{"kind": "policyDefinitionReferenceId", "in": [member]}]}]);
    for (assignment, expected) in [
        (json!({}), DENIED),
        (json!({"parameters": audit}), "allowed"),
        (json!({"overrides": set("Disabled", "ips")}), "allowed"),
        (json!({"overrides": set("Disabled", "other")}), DENIED),
        (
            json!({"parameters": audit, "overrides": set("Deny", "ips")}),
            DENIED,
        ),
    ] {
        initiative(assignment).answers(WRITE, NETWORK_GROUP, expected);
    }
    for (scope, mut exemption, expected) in [
        (
            NETWORK_GROUP,
            json!({"expiresOn": "2999-01-01T00:00:00+00:00"}),
            "allowed",
        ),
        (
            NETWORK_GROUP,
            json!({"expiresOn": "2020-01-01T00:00:00Z"}),
            DENIED,
        ),
        (
            NETWORK_GROUP,
            json!({"policyDefinitionReferenceIds": ["other"]}),
            DENIED,
        ),
        (NODE_GROUP, json!({}), DENIED),
    ] {
        exemption["policyAssignmentId"] =
            format!("{MANAGEMENT_GROUP}{AUTHORIZATION}/policyAssignments/base").into();
        let tenant = initiative(json!({})).policy("policyExemptions", "e", scope, exemption);
        tenant.answers(WRITE, NETWORK_GROUP, expected);
    }
}

#[test]
fn a_rule_on_another_field_is_named_and_changes_no_verdict() {
    let other = json!({"field": format!("{ADDRESSES}/sku.name"), "equals": "Basic"});
    for condition in [
        json!({"allOf": [is_address(), other]}),
        json!({"not": other}),
    ] {
        owner().forbid("sku", condition, json!({})).finds(
            &can(WRITE, NETWORK_GROUP),
            &[],
            &["`sku` (not evaluated", "sku.name"],
        );
    }
    let either = owner().forbid("sku", json!({"anyOf": [other, is_address()]}), json!({}));
    either.answers(WRITE, NETWORK_GROUP, DENIED);
    let undefined = json!({"policyDefinitionId": format!("{AUTHORIZATION}/policyDefinitions/x")});
    let tenant = owner().policy("policyAssignments", "lost", SUBSCRIPTION, undefined);
    tenant.finds(&can(WRITE, NETWORK_GROUP), &[], &["`lost` (not evaluated"]);
}

#[test]
fn a_clusters_node_group_needs_the_tag_that_the_cluster_is_given() {
    let line = format!("check aks --var resource-group=apps --principal deployer={DEPLOYER}");
    let gap = |how| format!("deployer Microsoft.ContainerService/managedClusters/write {how}");
    let tenant = groups_need_an_owner();
    tenant.finds(
        &line,
        &[&gap(UNKNOWN)],
        &["owner-tag", "@Request[tags:Owner]"],
    );
    tenant.finds(
        &format!("{line} --context @Request[tags:owner]=me"),
        &[],
        &[],
    );
    tenant.finds(
        &format!("{line} --missing-context absent"),
        &[&gap(DENIED)],
        &[],
    );
}

#[test]
fn a_template_is_judged_by_what_it_states_and_what_a_policy_would_add() {
    let check = |tenant: &Tenant, tags: Value| {
        let template = json!({
            "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
            "resources": [{"type": ADDRESSES, "name": "pip-01", "location": "westeurope", "tags": tags}],
        });
        tenant.files().write("main.json", template).report(&format!(
            "check -f main.json --against azure --var resource-group=apps --principal deployer={DEPLOYER}"
        ))
    };
    let each = json!({"value": ["team", "cost"], "name": "key", "where": {"field": "[concat('tags[', current('key'), ']')]", "exists": false}});
    let tagged = owner().forbid("tags", json!({"count": each, "greater": 0}), json!({}));
    check(&tagged, json!({"Team": "a", "cost": "b"})).exits(0);
    check(&tagged, json!({"team": "a"}))
        .exits(1)
        .says("the tag `cost`");
    let named = |pattern| {
        owner().forbid(
            "name",
            json!({"field": "name", "notMatch": pattern}),
            json!({}),
        )
    };
    check(&named("pip-##"), json!({})).exits(0);
    check(&named("ip-##"), json!({})).exits(1);

    let operations = json!([{"operation": "add", "field": "tags['cost']", "value": "x"}]);
    let adds = json!({"policyRule": {"if": is_address(), "then": {"effect": "modify", "details": {"operations": operations}}}});
    let id = json!({"policyDefinitionId": format!("{SUBSCRIPTION}{AUTHORIZATION}/policyDefinitions/adds")});
    let mended = (tagged.policy("policyDefinitions", "adds", SUBSCRIPTION, adds)).policy(
        "policyAssignments",
        "adds",
        SUBSCRIPTION,
        id,
    );
    check(&mended, json!({"team": "a"})).exits(3);
}

#[test]
fn a_refused_read_changes_no_verdict_and_a_failed_one_is_unknown() {
    let run = |tenant: Tenant, phrase: &'static str, status| {
        let fault = move |call: &str| call.contains(phrase).then(|| error(status, "No"));
        FakeArm::faulty(&tenant, fault).report(&can(WRITE, NETWORK_GROUP))
    };
    let plain = || no_addresses(json!({}));
    run(plain(), "/policyAssignments?", 403)
        .exits(0)
        .says("policyAssignments/read");
    run(plain(), "/policyDefinitions/", 403)
        .exits(0)
        .says("`no-ips` (not evaluated");
    run(plain(), "/policyExemptions?", 403)
        .exits(1)
        .says("policy exemptions");
    for phrase in [
        "/policyAssignments?",
        "/policyDefinitions/",
        "/policyExemptions?",
    ] {
        run(plain(), phrase, 400).exits(3);
    }
    // A narrower reader has the resource group's listing, and the subscription's of definitions.
    run(
        plain(),
        "111/providers/Microsoft.Authorization/policyAssignments?",
        403,
    )
    .exits(1);
    run(
        initiative(json!({})),
        "GET /providers/Microsoft.Management",
        403,
    )
    .exits(1);
}

#[test]
fn a_snapshot_keeps_the_policies_and_a_check_without_writes_reads_none() {
    let arm = FakeArm::serve(&initiative(json!({})));
    arm.run(&can(READ_SUBNET, VNET)).exits(0);
    assert_eq!(arm.calls("/policy"), [""; 0]);
    let needs = format!("capz --principal {DEPLOYER} --subscription {SUBSCRIPTION_ID}");
    let live = arm.report(&format!("check {needs}")).exits(1);
    assert_eq!(live.gaps(), [format!("controllers {WRITE} {DENIED}")]);
    let replayed = Sandbox::new()
        .write(
            "now.json",
            arm.run(&format!("snapshot {needs}")).exits(0).stdout,
        )
        .report(&format!("check {needs} --against now.json"));
    assert_eq!(replayed.findings(), live.findings());
}

#[test]
fn a_row_that_is_not_whole_is_an_error() {
    for (kind, properties, phrase) in [
        ("policyAssignments", json!({}), "policyDefinitionId"),
        (
            "policyDefinitions",
            json!({"policyRule": {}}),
            "policyRule.if",
        ),
        (
            "policyExemptions",
            json!({"expiresOn": "soon"}),
            "expiresOn",
        ),
    ] {
        let files = owner().policy(kind, "x", SUBSCRIPTION, properties).files();
        let line = format!("{} --against azure", can(WRITE, NETWORK_GROUP));
        files.run(&line).refuses(&[phrase]);
    }
}

#[test]
fn a_workloads_location_can_be_given() {
    let elsewhere = json!({"field": "location", "notEquals": "westeurope"});
    let files = owner().forbid("where", elsewhere, json!({})).files();
    for (location, code) in [("westeurope", 0), ("eastus", 1)] {
        let question = can(WRITE, NETWORK_GROUP);
        files
            .run(&format!(
                "{question} --against azure --context @Request[location]={location}"
            ))
            .exits(code);
    }
}

#[test]
fn a_tkg_or_capz_cluster_is_not_ready_under_a_rule_on_locations_or_tags() {
    let tkg = json!({
        "INFRASTRUCTURE_PROVIDER": "azure", "CLUSTER_NAME": "shop",
        "AZURE_SUBSCRIPTION_ID": SUBSCRIPTION_ID, "AZURE_LOCATION": "eastus",
    });
    let capz = |kind| {
        json!({
            "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta1", "kind": kind, "metadata": {"name": "shop"},
            "spec": {"subscriptionID": SUBSCRIPTION_ID, "location": "eastus"},
        })
    };
    let europe_only = json!({
        "policyDefinitionId": format!("{AUTHORIZATION}/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c"),
        "parameters": {"listOfAllowedLocations": {"value": ["westeurope"]}},
    });
    let tenants = [
        (
            owner().policy("policyAssignments", "where", SUBSCRIPTION, europe_only),
            "denied azure-policy",
        ),
        (groups_need_an_owner(), UNKNOWN),
    ];
    let line = format!("check -f cluster.yaml --principal {DEPLOYER}");
    for config in [tkg, capz("AzureCluster"), capz("AzureManagedControlPlane")] {
        for (tenant, outcome) in &tenants {
            let (arm, files) = (FakeArm::serve(tenant), tenant.files());
            arm.sandbox.write("cluster.yaml", &config);
            files.write("cluster.yaml", &config);
            for run in [
                arm.report(&line),
                files.report(&format!("{line} --against azure")),
            ] {
                let gaps = run.exits(if *outcome == UNKNOWN { 3 } else { 1 }).gaps();
                assert!(gaps.iter().any(|gap| gap.ends_with(outcome)), "{gaps:?}");
            }
        }
    }
}

#[test]
fn a_child_is_held_to_a_required_tag_if_its_type_takes_tags() {
    let id = format!("{AUTHORIZATION}/policyDefinitions/871b6d14-10aa-478d-b590-94f262ecfa99");
    let properties =
        json!({"policyDefinitionId": id, "parameters": {"tagName": {"value": "Owner"}}});
    let tenant = owner().policy("policyAssignments", "owner-tag", SUBSCRIPTION, properties);
    for (kind, code) in [
        ("Microsoft.Automation/automationAccounts/runbooks", 1),
        ("Microsoft.Sql/servers/firewallRules", 0),
    ] {
        let template = json!({
            "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
            "resources": [{"type": kind, "name": "a/b", "location": "westeurope"}],
        });
        let line = format!(
            "check -f main.json --against azure --var resource-group=apps --principal deployer={DEPLOYER}"
        );
        tenant
            .files()
            .write("main.json", template)
            .report(&line)
            .exits(code);
    }
}

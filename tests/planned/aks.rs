//! AKS in plans that the real provider made: dynamic blocks, order, service principals, and what a report calls things.

use serde_json::{Value, json};

use super::{change, expressions, fixture};
use crate::support::{Run, Sandbox};

const CLUSTER: &str = "azurerm_kubernetes_cluster.main";

fn check(plan: Value) -> Run {
    Sandbox::new()
        .write("plan.json", plan)
        .report("check -f plan.json")
}

fn with_source(name: &str) -> Sandbox {
    let both = Sandbox::new();
    both.fixture(&format!("terraform/{name}.json"));
    both.fixture(&format!("terraform/{name}.tfplan"));
    both
}

/// Each identity, address and cause with a gap.
pub(super) fn places(run: &Run) -> Vec<String> {
    let findings = run.findings();
    let gaps = findings.iter().filter(|it| it["verdict"] != "allowed");
    let place = |gap: &Value| {
        let resource = gap.get("resource_address").unwrap_or(&gap["resource"]);
        let words = [&gap["identity"], resource, &gap["cause"]];
        words.map(|word| word.as_str().unwrap()).join(" ")
    };
    Vec::from_iter(std::collections::BTreeSet::from_iter(gaps.map(place)))
}

#[test]
fn a_module_of_dynamic_blocks_is_ready_with_its_source_and_never_denied_without() {
    let sandbox = with_source("aks-private-plan");
    let run = sandbox.report("check -f aks-private-plan.json -f aks-private-plan.tfplan");
    let run = run.exits(0).never_says("depends_on");
    for action in [
        "keys/encrypt/action",
        "dnsZones/A/write",
        "privateDnsZones/A/write",
    ] {
        assert!(run.stdout.contains(action), "{action}");
    }
    sandbox
        .run("check -f aks-private-plan.json")
        .exits(3)
        .never_says("/subscriptions/");
}

#[test]
fn each_missing_or_late_role_is_denied_at_its_address() {
    let sandbox = with_source("aks-private-broken");
    let line = "check -f aks-private-broken.json -f aks-private-broken.tfplan";
    assert_eq!(
        places(&sandbox.report(line).exits(1)),
        [
            "cluster azurerm_key_vault_key.etcd no-allow",
            "cluster azurerm_private_dns_zone.api order",
            "cluster azurerm_subnet.this[\"api\"] no-allow",
            "routing azurerm_dns_zone.apps no-allow",
        ]
    );
    (sandbox.run(line).never_says("/subscriptions/"))
        .says("Make the cluster depend on azurerm_role_assignment.late[0]")
        .says("bites at creation")
        .says("bites later");
}

#[test]
fn a_role_that_nothing_orders_is_assumed_to_be_in_time() {
    let mut plan = fixture("aks-private-plan.json");
    plan["configuration"]["root_module"]["module_calls"]["cluster"]["depends_on"] = json!([]);
    (with_source("aks-private-plan").write("plan.json", plan))
        .report("check -f plan.json -f aks-private-plan.tfplan")
        .exits(0)
        .says("add it to the cluster's depends_on");
}

fn as_service_principal(client_id: Value) -> Value {
    let mut plan = fixture("aci-connector.json");
    let cluster = change(&mut plan, CLUSTER);
    cluster["after"]["identity"] = json!([]);
    cluster["after_unknown"]["service_principal"] = json!([{"client_id": client_id.is_null()}]);
    cluster["after"]["service_principal"] = json!([{"client_id": client_id}]);
    plan
}

#[test]
fn every_part_of_a_service_principal_cluster_is_that_principal() {
    let run = check(as_service_principal(
        "dddddddd-0000-4000-8000-000000000001".into(),
    ));
    let run = run.says("principal_id = azuread_service_principal.aks.object_id");
    assert_eq!(places(&run), ["cluster azurerm_subnet.nodes no-allow"]);
    // In a dynamic block, the client id may be that principal's or another's.
    let open = places(&check(as_service_principal(Value::Null)));
    assert!(
        open.contains(&"connector azurerm_subnet.aci unresolved".to_owned()),
        "{open:?}"
    );
}

#[test]
fn a_block_with_an_identity_that_the_catalog_lacks_is_unknown() {
    let mut plan = fixture("aci-connector.json");
    let cluster = change(&mut plan, CLUSTER);
    cluster["after"]["aci_connector_linux"] = json!([]);
    cluster["after"]["novel"] = json!([{}]);
    cluster["after_unknown"]["novel"] = json!([{"novel_identity": true}]);
    assert_eq!(places(&check(plan).exits(3)), ["cluster novel unsupported"]);
}

#[test]
fn a_zone_that_a_local_may_leave_unset_is_never_denied() {
    let mut plan = fixture("aci-connector.json");
    let cluster = &mut change(&mut plan, CLUSTER)["after"];
    cluster["aci_connector_linux"] = json!([]);
    cluster["private_cluster_enabled"] = true.into();
    expressions(&mut plan, CLUSTER)["private_dns_zone_id"] = json!({"references": ["local.zone"]});
    check(plan)
        .exits(3)
        .says("what azurerm_kubernetes_cluster.main.private_dns_zone_id names, if anything");
}

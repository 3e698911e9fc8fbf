//! Failure 2 as a plan.

use serde_json::{Value, json};

use super::{against, change, details, expressions, fixture};
use crate::support::{Run, Sandbox};

const ASSIGNMENT: &str = "azurerm_role_assignment.aci";
const CONNECTOR: &str =
    "azurerm_kubernetes_cluster.main.aci_connector_linux[0].connector_identity[0].object_id";
const CONTROL_PLANE: &str = "azurerm_kubernetes_cluster.main.identity[0].principal_id";

/// The plan, with the connector's assignment made to what these references name.
fn assigned_to(references: &[&str]) -> Value {
    let mut plan = fixture("aci-connector.json");
    expressions(&mut plan, ASSIGNMENT)["principal_id"]["references"] = json!(references);
    plan
}

fn connector(plan: Value) -> Run {
    against(plan, "check aks-aci-connector")
}

#[test]
fn an_assignment_to_another_principal_fails_and_the_right_reference_is_printed() {
    let run = Sandbox::new()
        .fixture("terraform/aci-connector.json")
        .report("check -f aci-connector.json")
        .exits(1);
    assert!(run.gaps().contains(
        &"connector Microsoft.Network/virtualNetworks/subnets/read denied no-allow".to_owned()
    ));
    assert!(
        run.gaps().iter().all(|gap| gap.starts_with("connector ")),
        "{:?}",
        run.gaps()
    );
    assert!(
        details(&run).contains("azuread_service_principal.aks"),
        "{}",
        details(&run)
    );
    run.says(&format!(
        "scope = azurerm_subnet.aci.id, principal_id = {CONNECTOR}"
    ));
    connector(assigned_to(&[CONTROL_PLANE]))
        .exits(1)
        .says(CONNECTOR);
}

#[test]
fn it_passes_with_the_connectors_identity() {
    Sandbox::new()
        .write("plan.json", assigned_to(&[CONNECTOR]))
        .run("check -f plan.json")
        .exits(0);
}

#[test]
fn a_conditional_or_a_local_is_unresolved_and_names_the_attribute() {
    for references in [&[CONNECTOR, CONTROL_PLANE][..], &["local.principal"]] {
        let run = connector(assigned_to(references)).exits(3);
        assert!(
            run.gaps()
                .iter()
                .all(|gap| gap.ends_with("unknown unresolved")),
            "{:?}",
            run.gaps()
        );
        run.says("azurerm_role_assignment.aci.principal_id");
    }
}

#[test]
fn an_assignment_on_another_subnet_or_one_that_is_deleted_grants_nothing() {
    let mut elsewhere = assigned_to(&[CONNECTOR]);
    let scope = &mut expressions(&mut elsewhere, ASSIGNMENT)["scope"];
    scope["references"] = json!(["azurerm_subnet.nodes.id", "azurerm_subnet.nodes"]);
    connector(elsewhere).exits(1);
    let mut deleted = assigned_to(&[CONNECTOR]);
    change(&mut deleted, ASSIGNMENT)["actions"] = json!(["delete"]);
    connector(deleted).exits(1);
}

//! Clusters, subnets and assignments of the azapi provider. These plans are written here, after the provider's schema.

use serde_json::{Value, json};

use super::aks::places;
use super::saved::saved_plan;
use crate::support::{Run, Sandbox};

const GROUP: &str = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/otter";
const NETWORK_CONTRIBUTOR: &str =
    "/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7";
const IDENTITY: &str = "azapi_resource.identity.output.properties.principalId";

/// Its values, what is unknown in them, and what each attribute refers to.
struct Resource(
    &'static str,
    Value,
    Value,
    Vec<(&'static str, &'static str)>,
);

fn cluster(body: Value, unknown: Value) -> Resource {
    Resource(
        "aks",
        json!({"type": "Microsoft.ContainerService/managedClusters@2025-07-01", "parent_id": GROUP, "body": body,
            "identity": [{"type": "UserAssigned"}]}),
        json!({"body": unknown, "identity": [{"identity_ids": true}]}),
        vec![
            ("body", "azapi_resource.nodes.id"),
            ("identity", "azapi_resource.identity.id"),
        ],
    )
}

fn in_subnet() -> Resource {
    cluster(
        json!({"properties": {"agentPoolProfiles": [{"name": "system"}]}}),
        json!({"properties": {"agentPoolProfiles": [{"vnetSubnetID": true}]}}),
    )
}

fn assignment(principal: &'static str) -> Resource {
    Resource(
        "role",
        json!({"type": "Microsoft.Authorization/roleAssignments@2022-04-01", "body": {"properties": {"roleDefinitionId": NETWORK_CONTRIBUTOR}}}),
        json!({"parent_id": true, "body": {"properties": {"principalId": true}}}),
        vec![
            ("body", principal),
            ("parent_id", "azapi_resource.network.id"),
        ],
    )
}

fn check(more: impl IntoIterator<Item = Resource>) -> Run {
    Sandbox::new()
        .write("plan.json", plan(more))
        .report("check -f plan.json")
}

fn plan(more: impl IntoIterator<Item = Resource>) -> Value {
    let in_group = |name, kind: &str| {
        Resource(
            name,
            json!({"type": kind, "parent_id": GROUP}),
            json!({}),
            vec![],
        )
    };
    let base = [
        in_group("network", "Microsoft.Network/virtualNetworks@2024-05-01"),
        in_group(
            "identity",
            "Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31",
        ),
        Resource(
            "nodes",
            json!({"type": "Microsoft.Network/virtualNetworks/subnets@2024-05-01"}),
            json!({"parent_id": true}),
            vec![("parent_id", "azapi_resource.network.id")],
        ),
    ];
    let (mut changes, mut blocks) = (Vec::new(), Vec::new());
    for Resource(name, mut after, mut unknown, references) in base.into_iter().chain(more) {
        let address = format!("azapi_resource.{name}");
        (after["name"], unknown["id"], unknown["output"]) = (name.into(), true.into(), true.into());
        let expressions = references
            .into_iter()
            .map(|(key, to)| (key, json!({"references": [to]})));
        blocks.push(json!({"address": address, "type": "azapi_resource", "name": name, "expressions": Value::from_iter(expressions)}));
        changes.push(json!({"address": address, "change": {"actions": ["create"], "after": after, "after_unknown": unknown}}));
    }
    json!({"format_version": "1.2", "resource_changes": changes, "configuration": {"root_module": {"resources": blocks}}})
}

#[test]
fn a_clusters_identity_needs_its_role_on_the_subnet_in_its_body() {
    check([in_subnet(), assignment(IDENTITY)])
        .exits(0)
        .says("virtualNetworks/network/subnets/nodes");
    let kubelet = "azapi_resource.aks.output.properties.identityProfile.kubeletidentity.objectId";
    let run = check([in_subnet(), assignment(kubelet)])
        .exits(1)
        .says(IDENTITY);
    assert_eq!(places(&run), ["cluster azapi_resource.nodes no-allow"]);
}

#[test]
fn a_node_pool_is_its_parents() {
    let pool = Resource(
        "pool",
        json!({"type": "Microsoft.ContainerService/managedClusters/agentPools@2025-07-01", "body": {"properties": {}}}),
        json!({"parent_id": true, "body": {"properties": {"vnetSubnetID": true}}}),
        vec![
            ("parent_id", "azapi_resource.aks.id"),
            ("body", "azapi_resource.nodes.id"),
        ],
    );
    let bare = || cluster(json!({"properties": {}}), json!({}));
    check([bare()]).exits(0);
    assert_eq!(
        places(&check([bare(), pool])),
        ["cluster azapi_resource.nodes no-allow"]
    );
}

#[test]
fn a_body_that_is_not_shown_is_unresolved_and_one_in_a_text_is_read() {
    let run = check([cluster(Value::Null, true.into())]).exits(3);
    assert_eq!(
        places(&run),
        ["cluster azapi_resource.aks.body.properties unresolved"]
    );
    let subnet =
        format!("{GROUP}/providers/Microsoft.Network/virtualNetworks/network/subnets/nodes");
    let text = json!({"properties": {"agentPoolProfiles": [{"vnetSubnetID": subnet}]}}).to_string();
    let run = check([cluster(text.into(), false.into())]);
    assert_eq!(places(&run), ["cluster azapi_resource.nodes no-allow"]);
}

#[test]
fn the_source_shows_a_body_that_is_filtered_as_the_verified_module_does() {
    const SOURCE: &str = r#"
locals {
  all = {
    agentPoolProfiles   = [{ name = "system", vnetSubnetID = azapi_resource.nodes.id }]
    addonProfiles       = { novel = { enabled = true }, azurepolicy = { enabled = true } }
    diskEncryptionSetID = null
    ingressProfile      = { other = { enabled = true } }
  }
}
resource "azapi_resource" "aks" {
  body = { properties = { for key, value in local.all : key => value if can(regex("^([ad].*)$", key)) && value != null } }
  identity {
    identity_ids = [azapi_resource.identity.id]
  }
}
resource "azapi_resource" "nodes" {
  parent_id = azapi_resource.network.id
}
"#;
    let plan = plan([cluster(json!({}), json!({"properties": true}))]);
    let sandbox = Sandbox::new();
    sandbox.write_bytes("tfplan", &saved_plan(&plan, SOURCE.to_owned()));
    let run = sandbox
        .write("plan.json", plan)
        .report("check -f plan.json -f tfplan");
    assert_eq!(
        places(&run),
        [
            "cluster azapi_resource.nodes no-allow",
            "cluster novel unsupported"
        ]
    );
}

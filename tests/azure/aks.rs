//! `aks`: what is discovered from a cluster, and what can be said before there is one.

use serde_json::json;

use super::support::*;

fn check_aks() -> String {
    format!("check aks --var cluster={CLUSTER} --principal {DEPLOYER}")
}

fn stock(cluster: serde_json::Value) -> Tenant {
    Tenant::with_cluster(cluster)
        .assign(DEPLOYER, CONTRIBUTOR, SUBSCRIPTION)
        .assign(CONTROL_PLANE, NETWORK_CONTRIBUTOR, NODE_SUBNET)
}

fn in_network_group(path: &str) -> String {
    format!("{NETWORK_GROUP}/providers/{path}")
}

#[test]
fn a_cluster_set_up_as_documented_passes() {
    stock(cluster()).finds(&check_aks(), &[], &[CONTROL_PLANE, NODE_SUBNET]);
}

#[test]
fn a_contributor_is_ready_to_create_a_plain_cluster() {
    let tenant = Tenant::new().assign(DEPLOYER, CONTRIBUTOR, SUBSCRIPTION);
    FakeArm::serve(&tenant)
        .run("check aks")
        .exits(0)
        .says("cluster (will be created)");
    tenant
        .live(&check_aks())
        .exits(0)
        .says("the cluster does not exist yet");
    let run = tenant
        .live(&format!("check aks --var node-subnet={NODE_SUBNET}"))
        .exits(3);
    run.says(&format!(
        "OBJECT_ID --role 'Network Contributor' --scope {NODE_SUBNET}"
    ));
}

#[test]
fn images_are_pulled_by_the_kubelet_not_the_control_plane() {
    let tenant = stock(cluster()).assign(CONTROL_PLANE, READER, REGISTRY);
    let line = format!("{} --var acr={REGISTRY}", check_aks());
    let gap = "kubelet Microsoft.ContainerRegistry/registries/pull/read denied no-allow";
    tenant.finds(
        &line,
        &[gap],
        &[
            "control plane identity) instead",
            &format!("--role AcrPull --scope {REGISTRY}"),
        ],
    );
    let tenant = tenant.assign(KUBELET, READER, REGISTRY);
    tenant.finds(&line, &[], &[]);
    tenant
        .live(&format!("{line} --with acr-abac"))
        .exits(1)
        .says("--role 'Container Registry Repository Reader'");
}

#[test]
fn discovers_what_the_cluster_uses_outside_its_node_resource_group() {
    let mut cluster = cluster();
    let own = |kind: &str| in_network_group(&format!("Microsoft.{kind}/own"));
    cluster["identity"] = json!({"userAssignedIdentities": {own("ManagedIdentity/userAssignedIdentities"): {"principalId": CONTROL_PLANE}}});
    cluster["diskEncryptionSetId"] = own("Compute/diskEncryptionSets").into();
    cluster["apiServerAccessProfile"] = json!({"privateDnsZone": own("Network/privateDnsZones")});
    cluster["networkProfile"] = json!({"networkPlugin": "kubenet", "loadBalancerProfile": {"outboundIPs": {"publicIPs": [{"id": own("Network/publicIPAddresses")}]}}});
    cluster["addonProfiles"] = json!({
        "omsagent": {"enabled": true, "config": {"logAnalyticsWorkspaceResourceID": own("OperationalInsights/workspaces")}},
        "ingressapplicationgateway": {"enabled": true, "identity": {"objectId": STRANGER},
            "config": {"effectiveApplicationGatewayId": own("Network/applicationGateways"), "subnetId": POD_SUBNET}},
    });
    let mut tenant = stock(cluster);
    tenant.resources.push(json!({"id": NODE_SUBNET, "properties": {"routeTable": {"id": own("Network/routeTables")}}}));
    for run in [tenant.live(&check_aks()), tenant.offline(&check_aks())] {
        let run = run.exits(1);
        let has = |identity: &str, operation: &str, scope: &str, verdict: &str| {
            let fits = |finding: &serde_json::Value| {
                finding["identity"] == identity
                    && finding["action"].as_str().unwrap().ends_with(operation)
                    && finding["resource"] == scope
                    && finding["verdict"] == verdict
            };
            assert!(
                run.findings().iter().any(fits),
                "{identity} {operation} {scope}"
            );
        };
        has(
            "deployer",
            "assign/action",
            &own("ManagedIdentity/userAssignedIdentities"),
            "allowed",
        );
        has(
            "deployer",
            "sharedKeys/read",
            &own("OperationalInsights/workspaces"),
            "allowed",
        );
        has("deployer", "solutions/write", NETWORK_GROUP, "allowed");
        has(
            "cluster",
            "diskEncryptionSets/read",
            &own("Compute/diskEncryptionSets"),
            "denied",
        );
        has(
            "cluster",
            "A/write",
            &own("Network/privateDnsZones"),
            "denied",
        );
        has("cluster", "virtualNetworks/join/action", VNET, "denied");
        has(
            "cluster",
            "publicIPAddresses/join/action",
            &own("Network/publicIPAddresses"),
            "denied",
        );
        has(
            "cluster",
            "routes/write",
            &own("Network/routeTables"),
            "denied",
        );
        has(
            "ingress",
            "applicationGateways/write",
            &own("Network/applicationGateways"),
            "denied",
        );
        has("ingress", "subnets/write", POD_SUBNET, "denied");
    }
    tenant
        .live(&format!("{} --without private-dns-zone", check_aks()))
        .never_says("privateDnsZones");
    tenant
        .live(&format!(
            "check aks --var cluster={CLUSTER} --identity ingress"
        ))
        .exits(1)
        .says(STRANGER);
}

#[test]
fn a_scope_that_nobody_gave_is_unknown_and_names_the_variable() {
    let gap = "kubelet Microsoft.ContainerRegistry/registries/pull/read unknown unbound";
    stock(cluster()).finds(
        &format!("{} --with acr", check_aks()),
        &[gap],
        &["--var acr="],
    );
}

#[test]
fn a_group_is_only_the_named_identitys() {
    let tenant = stock(cluster()).assign(GROUP, READER, REGISTRY);
    let line = format!("{} --var acr={REGISTRY} --member-of", check_aks());
    tenant
        .offline(&format!("{line} {GROUP}"))
        .exits(3)
        .says("--member-of kubelet=");
    tenant.offline(&format!("{line} kubelet={GROUP}")).exits(0);
    tenant
        .offline(&format!("{line} kublet={GROUP}"))
        .refuses(&["did you mean `kubelet`"]);
}

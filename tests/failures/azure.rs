//! AKS and CAPZ. Each runs live and from files. `azure::connector` has the virtual nodes' subnet, and `azure::aks` the
//! registry role that went to the control plane.

use serde_json::json;

use crate::azure::support::*;

const VM_CONTRIBUTOR: &str = "9980e02c-c2be-4d73-94e8-173b1dc7cf3c";
const IDENTITY_OPERATOR: &str = "f1a07417-d97a-45cb-824c-7a7467783830";

fn own(kind: &str) -> String {
    format!("{NETWORK_GROUP}/providers/Microsoft.{kind}/own")
}

fn check(identity: &str, flags: &str) -> String {
    format!("check aks --var cluster={CLUSTER} --identity {identity} {flags}")
}

/// The tenant lacks exactly these operations, and nothing once it is fixed.
#[track_caller]
fn fails_until(
    tenant: Tenant,
    line: &str,
    identity: &str,
    operations: &[&str],
    fix: impl FnOnce(Tenant) -> Tenant,
) {
    let gaps: Vec<_> = operations
        .iter()
        .map(|operation| format!("{identity} Microsoft.{operation} denied no-allow"))
        .collect();
    tenant.finds(
        line,
        &gaps.iter().map(String::as_str).collect::<Vec<_>>(),
        &[],
    );
    fix(tenant).finds(line, &[], &[]);
}

/// <https://github.com/virtual-kubelet/virtual-kubelet/issues/71>
#[test]
fn a_connector_that_is_not_contributor_where_its_containers_go() {
    let tenant = Tenant::new().assign(STRANGER, NETWORK_CONTRIBUTOR, POD_SUBNET);
    let group = format!("{SUBSCRIPTION}/resourceGroups/apps");
    let line = format!(
        "check aks-aci-connector --principal {STRANGER} --var subnet={POD_SUBNET} --var node-resource-group={group}"
    );
    let operations = [
        "containers/exec/action",
        "containers/logs/read",
        "delete",
        "read",
        "write",
    ]
    .map(|verb| format!("ContainerInstance/containerGroups/{verb}"));
    let fix = |tenant: Tenant| tenant.assign(STRANGER, CONTRIBUTOR, &group);
    fails_until(
        tenant,
        &line,
        "connector",
        &operations.each_ref().map(String::as_str),
        fix,
    );
}

/// <https://github.com/kubernetes-sigs/cluster-api-provider-azure/issues/2923>
#[test]
fn machines_with_an_identity_of_their_own_make_capz_assign_roles() {
    let tenant = Tenant::new().assign(STRANGER, CONTRIBUTOR, SUBSCRIPTION);
    let line = format!("check capz --principal {STRANGER} --subscription {SUBSCRIPTION_ID}");
    tenant.finds(&line, &[], &[]);
    let run = tenant
        .offline(&format!("{line} --with system-assigned-identity"))
        .exits(1);
    assert!(
        run.gaps()
            .contains(&format!("controllers {ASSIGN_ROLE} denied no-allow"))
    );
    tenant.assign(STRANGER, OWNER, SUBSCRIPTION).finds(
        &format!("{line} --with system-assigned-identity"),
        &[],
        &[],
    );
}

/// <https://github.com/MicrosoftDocs/azure-docs/issues/69777>
#[test]
fn a_role_on_the_static_address_does_not_let_nodes_join_their_subnet() {
    let address = own("Network/publicIPAddresses");
    let tenant =
        Tenant::with_cluster(cluster()).assign(CONTROL_PLANE, NETWORK_CONTRIBUTOR, &address);
    let operations = [
        "Network/virtualNetworks/subnets/join/action",
        "Network/virtualNetworks/subnets/read",
    ];
    let fix = |tenant: Tenant| tenant.assign(CONTROL_PLANE, NETWORK_CONTRIBUTOR, NODE_SUBNET);
    fails_until(
        tenant,
        &check("cluster", &format!("--var public-ip={address}")),
        "cluster",
        &operations,
        fix,
    );
}

/// <https://github.com/Azure/AKS-Construction/issues/501>
#[test]
fn kubenet_writes_to_the_firewalls_route_table() {
    let (mut kubenet, table) = (cluster(), own("Network/routeTables"));
    kubenet["networkProfile"] = json!({"networkPlugin": "kubenet"});
    let mut tenant =
        Tenant::with_cluster(kubenet).assign(CONTROL_PLANE, NETWORK_CONTRIBUTOR, NODE_SUBNET);
    tenant
        .resources
        .push(json!({"id": NODE_SUBNET, "properties": {"routeTable": {"id": table}}}));
    let operations = ["read", "routes/read", "routes/write", "write"]
        .map(|verb| format!("Network/routeTables/{verb}"));
    let fix = |tenant: Tenant| tenant.assign(CONTROL_PLANE, NETWORK_CONTRIBUTOR, &table);
    fails_until(
        tenant,
        &check("cluster", ""),
        "cluster",
        &operations.each_ref().map(String::as_str),
        fix,
    );
}

/// <https://github.com/Azure/azure-cli/issues/22232>
#[test]
fn any_update_meets_the_check_on_the_monitoring_workspace() {
    let (mut monitored, workspace) = (cluster(), own("OperationalInsights/workspaces"));
    monitored["addonProfiles"] = json!({"omsagent": {"enabled": true, "config": {"logAnalyticsWorkspaceResourceID": workspace}}});
    let tenant = Tenant::with_cluster(monitored)
        .assign(
            DEPLOYER,
            CONTRIBUTOR,
            &format!("{SUBSCRIPTION}/resourceGroups/apps"),
        )
        .assign(DEPLOYER, NETWORK_CONTRIBUTOR, VNET);
    let operations = [
        "OperationalInsights/workspaces/read",
        "OperationalInsights/workspaces/sharedKeys/read",
    ];
    let line = check(
        "deployer",
        &format!("--phase update --principal {DEPLOYER}"),
    );
    fails_until(tenant, &line, "deployer", &operations, |tenant| {
        tenant.assign(DEPLOYER, CONTRIBUTOR, &workspace)
    });
}

/// <https://github.com/MicrosoftDocs/azure-docs/issues/74717>
#[test]
fn pod_identity_changes_the_scale_set_as_the_kubelet() {
    let operations = [
        "Compute/virtualMachineScaleSets/read",
        "Compute/virtualMachineScaleSets/write",
        "ManagedIdentity/userAssignedIdentities/assign/action",
    ];
    let fix = |tenant: Tenant| {
        tenant.assign(KUBELET, VM_CONTRIBUTOR, NODE_GROUP).assign(
            KUBELET,
            IDENTITY_OPERATOR,
            NODE_GROUP,
        )
    };
    fails_until(
        Tenant::with_cluster(cluster()),
        &check("kubelet", "--with pod-identity"),
        "kubelet",
        &operations,
        fix,
    );
}

#[test]
fn each_option_of_a_capz_cluster_needs_its_own_operation() {
    let lacks = |flags: &str, operation: &str| {
        let line =
            format!("check capz --principal {STRANGER} --subscription {SUBSCRIPTION_ID} {flags}");
        let tenant = Tenant::new().assign(STRANGER, IDENTITY_OPERATOR, NETWORK_GROUP);
        tenant
            .offline(&line)
            .exits(1)
            .gaps()
            .iter()
            .any(|gap| gap.contains(operation))
    };
    let aks = "--with aks --without self-managed";
    for (base, feature, operation) in [
        (
            aks,
            "aks-identities",
            "userAssignedIdentities/assign/action",
        ),
        (
            aks,
            "aks-extensions",
            "KubernetesConfiguration/extensions/write",
        ),
        (aks, "fleet", "fleets/members/write"),
        (aks, "private-endpoints", "privateEndpoints/write"),
        (aks, "node-public-ip-prefix", "publicIPPrefixes/join/action"),
        (aks, "resource-health", "availabilityStatuses/read"),
        (
            "--with private-cluster",
            "private-ipv6",
            "privateDnsZones/AAAA/write",
        ),
        (
            "",
            "capacity-reservation",
            "capacityReservationGroups/deploy/action",
        ),
    ] {
        assert!(!lacks(base, operation), "{feature}");
        assert!(
            lacks(&format!("{base} --with {feature}"), operation),
            "{feature}"
        );
    }
}

//! The ACI connector crashes because Network Contributor went to an identity that it does not use.

use serde_json::json;

use super::support::*;
use crate::support::Sandbox;

const CANNOT_JOIN: &str =
    "connector Microsoft.Network/virtualNetworks/subnets/join/action denied no-allow";
const CANNOT_READ: &str =
    "connector Microsoft.Network/virtualNetworks/subnets/read denied no-allow";

fn broken() -> Tenant {
    Tenant::with_cluster(cluster()).assign(STRANGER, NETWORK_CONTRIBUTOR, POD_SUBNET)
}

#[test]
fn names_the_connector_and_who_holds_its_role_instead() {
    let holder =
        format!("Network Contributor on {POD_SUBNET} is held by service principal {STRANGER}");
    let command = format!(
        "az role assignment create --assignee-object-id {CONNECTOR} --assignee-principal-type ServicePrincipal \
         --role 'Network Contributor' --scope {POD_SUBNET}"
    );
    broken().finds(
        &check_connector(),
        &[CANNOT_JOIN, CANNOT_READ],
        &[&holder, &command, "rollout restart"],
    );
    FakeArm::serve(&broken())
        .run(&check_connector())
        .exits(1)
        .says(&command)
        .says(STRANGER);
}

#[test]
fn the_sample_files_show_it_with_no_flags() {
    let sandbox = Sandbox::new();
    sandbox
        .fixture("azure/virtual-nodes/cluster.json")
        .fixture("azure/virtual-nodes/assignments.json");
    let run = sandbox
        .report("check aks-aci-connector --against cluster.json --against assignments.json")
        .exits(1);
    assert_eq!(run.gaps(), [CANNOT_JOIN, CANNOT_READ]);
    assert_eq!(run.json()["summary"]["allowed"], 5);
    assert!(
        run.findings()
            .iter()
            .all(|finding| finding["principal"] == CONNECTOR)
    );
    run.says("terraform-aks")
        .says("deny assignments")
        .says("provider registration");
}

#[test]
fn says_when_the_holder_is_another_part_of_the_cluster() {
    let tenant = Tenant::with_cluster(cluster())
        .assign(CONTROL_PLANE, NETWORK_CONTRIBUTOR, VNET)
        .assign(DEPLOYER, OWNER, SUBSCRIPTION);
    let holder = format!("{CONTROL_PLANE} (the cluster's control plane identity) instead");
    tenant.finds(&check_connector(), &[CANNOT_JOIN, CANNOT_READ], &[&holder]);
    tenant.live(&check_connector()).never_says("Owner");
}

#[test]
fn passes_with_the_role_on_the_subnet_or_a_management_group() {
    for scope in [POD_SUBNET, &POD_SUBNET.to_uppercase(), MANAGEMENT_GROUP] {
        broken()
            .assign(CONNECTOR, NETWORK_CONTRIBUTOR, scope)
            .finds(&check_connector(), &[], &[]);
    }
}

#[test]
fn passes_with_the_role_on_the_network_through_a_group() {
    let outsider = broken().assign(GROUP, NETWORK_CONTRIBUTOR, VNET);
    outsider.live(&check_connector()).exits(1);
    let member = Tenant {
        members: vec![CONNECTOR],
        ..outsider
    };
    member.live(&check_connector()).exits(0);
    member
        .offline(&check_connector())
        .exits(3)
        .says(&format!("--member-of {GROUP}"));
    member
        .offline(&format!("{} --member-of {GROUP}", check_connector()))
        .exits(0);
}

#[test]
fn still_fails_with_a_sibling_subnet_or_reader_alone() {
    for sibling in [
        NODE_SUBNET,
        POD_SUBNET.trim_end_matches('s'),
        &format!("{POD_SUBNET}2"),
    ] {
        broken()
            .assign(CONNECTOR, NETWORK_CONTRIBUTOR, sibling)
            .finds(&check_connector(), &[CANNOT_JOIN, CANNOT_READ], &[]);
    }
    broken()
        .assign(CONNECTOR, READER, SUBSCRIPTION)
        .finds(&check_connector(), &[CANNOT_JOIN], &[]);
}

#[test]
fn the_platforms_grant_is_checked_once_the_cluster_exists() {
    let tenant = Tenant {
        resources: vec![cluster()],
        ..Tenant::new()
    }
    .assign(CONNECTOR, NETWORK_CONTRIBUTOR, VNET);
    for run in [
        tenant.live(&check_connector()),
        tenant.offline(&check_connector()),
    ] {
        assert_eq!(
            run.exits(1)
                .says("Azure Container Instances Contributor Role")
                .gaps()
                .len(),
            5
        );
    }
    let by_hand =
        format!("check aks-aci-connector --var subnet={POD_SUBNET} --principal {CONNECTOR}");
    Tenant {
        resources: Vec::new(),
        ..tenant
    }
    .finds(&by_hand, &[], &["Assumed: the platform grants it"]);
}

#[test]
fn an_undelegated_subnet_must_be_written() {
    let mut tenant = broken()
        .role(
            CUSTOM,
            "Joiner",
            json!([{"actions": [READ_SUBNET, JOIN_SUBNET]}]),
        )
        .assign(CONNECTOR, CUSTOM, POD_SUBNET);
    tenant.finds(&check_connector(), &[], &["--with undelegated-subnet"]);
    tenant
        .resources
        .push(json!({"id": POD_SUBNET, "properties": {"delegations": []}}));
    tenant.finds(
        &check_connector(),
        &[&format!("connector {WRITE_SUBNET} denied no-allow")],
        &[],
    );
    tenant.resources[1]["properties"]["delegations"] =
        json!([{"properties": {"serviceName": "Microsoft.ContainerInstance/containerGroups"}}]);
    tenant.finds(&check_connector(), &[], &[]);
}

#[test]
fn a_service_principal_cluster_asks_for_the_object_id() {
    let mut cluster = cluster();
    cluster["identity"].take();
    cluster["addonProfiles"]["aciConnectorLinux"]["identity"].take();
    cluster["servicePrincipalProfile"]["clientId"] = DEPLOYER_CLIENT.into();
    let tenant = Tenant::with_cluster(cluster).assign(STRANGER, CONTRIBUTOR, SUBSCRIPTION);
    for run in [
        tenant.live(&check_connector()),
        tenant.offline(&check_connector()),
    ] {
        run.refuses(&[
            &format!("az ad sp show --id {DEPLOYER_CLIENT} --query id"),
            "--principal",
        ]);
    }
    tenant.finds(
        &format!("{} --principal {STRANGER}", check_connector()),
        &[],
        &[],
    );
}

#[test]
fn a_client_id_in_place_of_an_object_id_is_resolved_or_pointed_out() {
    let cases = [
        (DEPLOYER_CLIENT, "may be a client id"),
        ("aaaaaaaa-0000-4000-8000-000000000001", CONNECTOR),
    ];
    for (id, hint) in cases {
        let line = format!("{} --principal {id}", check_connector());
        broken().live(&line).exits(1).says(hint);
        broken().offline(&line).exits(1).says(hint);
    }
    broken()
        .assign(DEPLOYER_CLIENT, READER, REGISTRY)
        .live(&format!(
            "{} --principal {DEPLOYER_CLIENT}",
            check_connector()
        ))
        .never_says("client id");
}

#[test]
fn before_the_cluster_exists_it_checks_the_provider_and_prints_the_assignment() {
    let line = format!("{} --var subnet={POD_SUBNET}", check_connector());
    let run = Tenant::new()
        .live(&line)
        .exits(3)
        .says("will-be-created")
        .says("addonProfiles.aciConnectorLinux.identity.objectId");
    assert_eq!(
        run.says(&format!(
            "--role 'Network Contributor' --scope {POD_SUBNET}"
        ))
        .gaps()
        .len(),
        2
    );
    let run = Tenant {
        unregistered: vec!["Microsoft.ContainerInstance"],
        ..Tenant::new()
    }
    .live(&line)
    .exits(1);
    assert_eq!(
        run.gaps()[0],
        "connector Microsoft.ContainerInstance/containerGroups/write denied provider-not-registered"
    );
    run.says("az provider register --namespace Microsoft.ContainerInstance");
}

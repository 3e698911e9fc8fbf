//! An AKS cluster or a subnet, as REST or `az … show` gives it. Nothing but ids is kept.

use std::collections::{BTreeMap, BTreeSet};

use super::Fields;
use crate::azure::cluster::{Cluster, ManagedIdentity, Subnet};
use crate::azure::{Id, Scope};
use crate::model::Result;

const GATEWAY: &str = "ingressApplicationGateway";

pub fn cluster(row: Fields<'_>) -> Result<Cluster> {
    let id = Scope::new(row.required("id")?);
    let user_assigned = row
        .at("identity.userAssignedIdentities")
        .and_then(|identities| identities.entries().next());
    let control_plane = row
        .at("identity")
        .and_then(identity)
        .or_else(|| identity(user_assigned?.1));
    let add_ons = row
        .at("addonProfiles")
        .into_iter()
        .flat_map(Fields::entries)
        .filter(|(_, add_on)| add_on.is("enabled", "true"));
    let add_ons: BTreeMap<_, _> = add_ons
        .map(|(name, add_on)| {
            (
                name.to_lowercase(),
                add_on.at("identity").and_then(identity),
            )
        })
        .collect();
    let features = [
        ("agic", add_ons.contains_key(&GATEWAY.to_lowercase())),
        ("monitoring", add_ons.contains_key("omsagent")),
        ("kubenet", row.is("networkProfile.networkPlugin", "kubenet")),
    ];
    Ok(Cluster {
        // A cluster with managed identities says "msi" here.
        service_principal: row
            .text("servicePrincipalProfile.clientId")
            .and_then(Id::guid)
            .filter(|_| control_plane.is_none()),
        control_plane,
        kubelet: row.at("identityProfile.kubeletidentity").and_then(identity),
        add_ons,
        variables: variables(row, &id, user_assigned.map(|(id, _)| id)),
        features: features
            .into_iter()
            .filter(|(_, on)| *on)
            .map(|(name, _)| name.to_owned())
            .collect(),
        id,
    })
}

pub fn subnet(row: Fields<'_>) -> Result<(Scope, Subnet)> {
    let is_for_containers = |delegation: Fields<'_>| {
        delegation.is("serviceName", "Microsoft.ContainerInstance/containerGroups")
    };
    let subnet = Subnet {
        delegated_to_containers: row.list("delegations").any(is_for_containers),
        route_table: row.text("routeTable.id").map(Scope::new),
    };
    Ok((Scope::new(row.required("id")?), subnet))
}

fn identity(fields: Fields<'_>) -> Option<ManagedIdentity> {
    let object_id = Id::new(fields.text("objectId").or(fields.text("principalId"))?);
    Some(ManagedIdentity {
        object_id,
        client_id: fields.text("clientId").map(Id::new),
    })
}

fn variables(
    row: Fields<'_>,
    id: &Scope,
    control_plane_identity: Option<&str>,
) -> BTreeMap<String, Vec<String>> {
    let node_group = row.text("nodeResourceGroup");
    // What AKS made in the node resource group is not the user's own, and AKS has granted access to it.
    let is_own = |scope: &Scope| {
        scope.resource_group().is_some_and(|group| {
            !node_group.is_some_and(|name| name.eq_ignore_ascii_case(group.name()))
        })
    };
    let own = |texts: Vec<Option<&str>>| -> BTreeSet<Scope> {
        texts
            .into_iter()
            .flatten()
            .map(Scope::new)
            .filter(is_own)
            .collect()
    };
    let of_each = |list: &str, key: &str| {
        row.list(list)
            .map(|item| item.text(key))
            .collect::<Vec<_>>()
    };
    let setting = |add_on: &str, key: &str| {
        row.at("addonProfiles")?
            .at(add_on)
            .filter(|add_on| add_on.is("enabled", "true"))?
            .at("config")?
            .text(key)
    };
    let node_subnets = of_each("agentPoolProfiles", "vnetSubnetID");
    let network = node_subnets
        .iter()
        .flatten()
        .find_map(|subnet| Scope::new(subnet).parent());
    // The add-on gives only the subnet's name.
    let container_subnet = network
        .as_ref()
        .zip(setting("aciConnectorLinux", "SubnetName"))
        .map(|(network, name)| network.join("subnets").join(name));
    let gateway = setting(GATEWAY, "effectiveApplicationGatewayId")
        .or(setting(GATEWAY, "applicationGatewayId"));
    let workspace = own(vec![setting("omsagent", "logAnalyticsWorkspaceResourceID")]);
    let balancer = "networkProfile.loadBalancerProfile";
    let scopes = [
        ("vnet", network.into_iter().filter(is_own).collect()),
        ("subnet", container_subnet.into_iter().collect()),
        (
            "node-subnet",
            own([node_subnets, of_each("agentPoolProfiles", "podSubnetID")].concat()),
        ),
        ("cluster-identity", own(vec![control_plane_identity])),
        (
            "kubelet-identity",
            own(vec![row.text("identityProfile.kubeletidentity.resourceId")]),
        ),
        (
            "private-dns-zone",
            own(vec![row.text("apiServerAccessProfile.privateDNSZone")]),
        ),
        (
            "disk-encryption-set",
            own(vec![row.text("diskEncryptionSetID")]),
        ),
        (
            "public-ip",
            own(of_each(&format!("{balancer}.outboundIPs.publicIPs"), "id")),
        ),
        (
            "public-ip-prefix",
            own(of_each(
                &format!("{balancer}.outboundIPPrefixes.publicIPPrefixes"),
                "id",
            )),
        ),
        (
            "workspace-resource-group",
            workspace.iter().filter_map(Scope::resource_group).collect(),
        ),
        ("workspace", workspace),
        ("gateway", own(vec![gateway])),
        ("gateway-subnet", own(vec![setting(GATEWAY, "subnetId")])),
    ];
    let scopes = scopes.into_iter().map(|(name, scopes)| {
        (
            name,
            scopes.iter().map(Scope::to_string).collect::<Vec<_>>(),
        )
    });
    let names = [
        ("node-resource-group", node_group.map(str::to_owned)),
        (
            "resource-group",
            id.resource_group().map(|group| group.name().to_owned()),
        ),
    ];
    let all = scopes.chain(names.map(|(name, value)| (name, value.into_iter().collect())));
    all.filter(|(_, values)| !values.is_empty())
        .map(|(name, values)| (name.to_owned(), values))
        .collect()
}

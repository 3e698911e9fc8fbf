//! An AKS cluster or a subnet, as REST or `az … show` gives it. What one field sets is a field rule in the catalog.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::row::ArmRow;
use crate::azure::cluster::{Cluster, ClusterDescription, ManagedIdentity, Subnet};
use crate::azure::rbac::Assignment;
use crate::azure::{Id, Scope, roles};
use crate::input::Fields;
use crate::model::{Fact, Result};

pub fn cluster(row: Fields<'_>) -> Result<Cluster> {
    let id = Scope::new(row.required("id")?);
    let user_assigned = row
        .at("identity.userAssignedIdentities")
        .and_then(|identities| identities.entries().next());
    let control_plane = row
        .at("identity")
        .and_then(identity)
        .or_else(|| identity(user_assigned?.1));
    let entries = |profile| row.at(profile).into_iter().flat_map(Fields::entries);
    let add_ons = entries("addonProfiles")
        .chain(entries("ingressProfile"))
        .filter(|(_, add_on)| add_on.is("enabled", "true"))
        .map(|(name, add_on)| (name, add_on.at("identity")));
    let further = entries("identityProfile")
        .filter(|(name, own)| !name.eq_ignore_ascii_case("kubeletidentity") && !own.node.is_null())
        .map(|(name, own)| (name, Some(own)));
    let add_ons: BTreeMap<_, _> = add_ons
        .chain(further)
        .map(|(name, own)| (name.to_lowercase(), own.and_then(identity)))
        .collect();
    let mut cluster = Cluster {
        // A cluster with managed identities says "msi" here.
        service_principal: match control_plane {
            Some(_) => None,
            None => row
                .text("servicePrincipalProfile.clientId")
                .and_then(Id::guid),
        },
        control_plane,
        kubelet: row.at("identityProfile.kubeletidentity").and_then(identity),
        add_ons,
        oidc_issuer: match row.text("oidcIssuerProfile.issuerURL") {
            Some(url) => Fact::Present(url.to_owned()),
            None if row.is("oidcIssuerProfile.enabled", "false") => Fact::Absent,
            None => Fact::NOT_COVERED,
        },
        variables: variables(row, &id),
        features: BTreeSet::new(),
        description: Some(ClusterDescription(Arc::new(row.to_document()))),
        id,
    };
    let ids = [
        ("vnet", network(row).map(|id| id.to_string())),
        (
            "cluster-identity",
            user_assigned.map(|(id, _)| id.to_owned()),
        ),
    ];
    cluster.learn(
        ids.into_iter()
            .map(|(name, id)| (name.to_owned(), Vec::from_iter(id)))
            .collect(),
    );
    Ok(cluster)
}

pub fn subnet(row: Fields<'_>) -> Result<(Scope, Subnet)> {
    let is_for_containers = |delegation: Fields<'_>| {
        delegation.is("serviceName", "Microsoft.ContainerInstance/containerGroups")
    };
    let subnet = Subnet {
        delegated_to_containers: row.list("delegations").any(is_for_containers),
        route_table: row.text("routeTable.id").map(Scope::new),
        network_security_group: row.text("networkSecurityGroup.id").map(Scope::new),
        nat_gateway: row.text("natGateway.id").map(Scope::new),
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

/// The virtual network of the nodes' subnets.
fn network(row: Fields<'_>) -> Option<Scope> {
    row.list("agentPoolProfiles")
        .find_map(|pool| Scope::new(pool.text("vnetSubnetID")?).parent())
}

fn variables(row: Fields<'_>, id: &Scope) -> BTreeMap<String, Vec<String>> {
    // The add-on gives only the subnet's name.
    let connector = row
        .at("addonProfiles.aciConnectorLinux")
        .filter(|add_on| add_on.is("enabled", "true"));
    let container_subnet = || {
        Some(
            network(row)?
                .join("subnets")
                .join(connector?.text("config.SubnetName")?)
                .to_string(),
        )
    };
    let variables = [
        ("subnet", container_subnet()),
        (
            "node-resource-group",
            row.text("nodeResourceGroup").map(str::to_owned),
        ),
        (
            "resource-group",
            id.resource_group().map(|group| group.name().to_owned()),
        ),
    ];
    variables
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), vec![value?])))
        .collect()
}

/// AcrPull for any of a cluster's identities shows that its nodes are meant to pull from there.
pub(super) fn note_registries(cluster: &mut Cluster, rows: &[Assignment]) {
    let is_for_cluster = |row: &&Assignment| {
        cluster
            .identities()
            .any(|(_, identity)| row.holder.id() == Some(&identity.object_id))
    };
    let pulls = rows.iter().filter(|row| {
        row.scope.is_a("registries")
            && roles::by_id(&row.role).is_some_and(|role| role.name == "AcrPull")
    });
    let registries: Vec<String> = pulls
        .filter(is_for_cluster)
        .map(|row| row.scope.to_string())
        .collect();
    if !registries.is_empty() {
        cluster.variables.insert("acr".to_owned(), registries);
    }
}

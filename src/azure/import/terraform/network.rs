//! What a plan says of subnets, their route tables, and the networks that private DNS zones are linked to.

use serde_json::Value;

use super::names::{AZAPI, PlannedIds, path_in};
use crate::azure::Scope;
use crate::azure::access::Access;
use crate::azure::cluster::Subnet;
use crate::model::Truth;
use crate::terraform::ResourceInstance;

const CONTAINERS: &str = "Microsoft.ContainerInstance/containerGroups";

pub fn add_subnets(names: &PlannedIds<'_>, access: &mut Access) {
    let tables = &mut access.planned.route_tables;
    let mut own = Vec::new();
    for resource in names.all("subnet") {
        let Some(id) = names.id(resource) else {
            continue;
        };
        let path = path_in(resource, "route_table_id", "body.properties.routeTable.id");
        if !resource.is_data {
            tables.insert(
                id.clone(),
                names.perhaps_used(resource, path, "route_table"),
            );
            own.push((id, resource));
        } else if resource.kind != AZAPI && !resource.is_unknown(path) {
            tables
                .entry(id)
                .or_insert(resource.text(path).map(Scope::new));
        }
    }
    for association in names
        .plan
        .managed(&["azurerm_subnet_route_table_association"])
    {
        let Some(subnet) = names.used(association, "subnet_id", "subnet") else {
            continue;
        };
        let is_open = names.unresolved.borrow().waits_on(&subnet).is_some();
        if is_open {
            let table = names.stand_in(association, "subnet_id.route_table", "route_table");
            names.unresolved.borrow_mut().doubt(&table);
            for own in tables.values_mut() {
                own.get_or_insert_with(|| table.clone());
            }
        }
        tables.insert(
            subnet,
            names.used(association, "route_table_id", "route_table"),
        );
    }
    for (id, resource) in own {
        if let Some(delegated_to_containers) = is_for_containers(resource) {
            let route_table = tables.get(&id).cloned().flatten();
            let subnet = Subnet {
                delegated_to_containers,
                route_table,
                ..Subnet::default()
            };
            access.answers.subnets.insert(id, subnet);
        }
    }
}

fn is_for_containers(subnet: &ResourceInstance) -> Option<bool> {
    let path = path_in(subnet, "delegation", "body.properties.delegations");
    if subnet.is_unknown(path) || subnet.text("body").is_some() {
        return None;
    }
    let delegations = subnet.value(path).as_array().map_or(&[][..], Vec::as_slice);
    Some(delegations.iter().any(|delegation: &Value| {
        delegation["service_delegation"][0]["name"] == CONTAINERS
            || delegation["properties"]["serviceName"] == CONTAINERS
    }))
}

/// Whether the plan links a zone to a network, which spares AKS from doing so.
pub fn is_linked(names: &PlannedIds<'_>, zone: &Scope, network: &Scope) -> Truth {
    let links = |link: &ResourceInstance| {
        let path = path_in(
            link,
            "virtual_network_id",
            "body.properties.virtualNetwork.id",
        );
        let own_zone = names.id(link)?.parent()?;
        let own_network = names.used(link, path, "virtual_network")?;
        if own_zone == *zone && own_network == *network {
            return Some(Truth::True);
        }
        let open = names.unresolved.borrow();
        (open.may_be_same(&own_zone, zone) && open.may_be_same(&own_network, network))
            .then_some(Truth::Unknown)
    };
    Truth::any(
        names
            .all("private_dns_zone_virtual_network_link")
            .filter_map(links),
    )
}

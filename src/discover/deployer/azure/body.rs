//! A resource as Resource Manager is sent it, whether by a template or by azapi.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::azure::template::ids::ROLE_ASSIGNMENT;
use crate::azure::template::values::{at, entry, items_at, label_of, text_at, to_node};
use crate::azure::{Id, open};
use crate::catalog::{Applied, DEPLOYER, Wanted};
use crate::discover::deployer::change::{Attributes, Changed};
use crate::input::Node;
use crate::input::placeholder::UNKNOWN;
use crate::model::{Certainty, Origin};

pub const SUBNET_LINKS: &str = "subnet_links";

pub fn changed(
    kind: &str,
    origin: Origin,
    attributes: Attributes,
    certainty: Certainty,
) -> Changed<'_> {
    Changed {
        kind,
        origin,
        region: None,
        arn: None,
        attributes,
        applied: Applied {
            identity: DEPLOYER.into(),
            certainty,
            carried: Arc::default(),
        },
    }
}

/// With nothing but its id.
pub fn at_id(id: &str) -> Attributes {
    let mut attributes = Attributes::default();
    attributes.own.insert("id", Node::of_text(0, id));
    attributes
}

pub fn attributes(kind: &str, id: &str, body: &Json, wanted: &Wanted) -> Attributes {
    let mut attributes = at_id(id);
    for name in &wanted.values {
        let value = Some(at(body, name)).filter(|it| !it.is_null());
        attributes
            .values
            .extend(value.map(|it| (name.clone(), to_node(it))));
    }
    let listed = at(body, "identity.userAssignedIdentities");
    let keys = listed
        .as_object()
        .into_iter()
        .flatten()
        .map(|(id, _)| &**id);
    let identities = Json::from_iter(keys.chain(label_of(listed)));
    attributes.own.insert("identities", to_node(&identities));
    if kind.eq_ignore_ascii_case(ROLE_ASSIGNMENT) {
        let role = text_at(body, "properties.roleDefinitionId").map(Id::ending);
        add_assigned(
            &mut attributes,
            role,
            text_at(body, "properties.principalId"),
        );
    }
    let subnets = items_at(body, "properties.subnets").iter().chain([body]);
    let links = subnets.map(|subnet| {
        let id = |key| at(entry(subnet, "properties"), key);
        json!({
            "route_table": id("routeTable.id"),
            "network_security_group": id("networkSecurityGroup.id"),
            "nat_gateway": id("natGateway.id"),
        })
    });
    if wanted.own.contains(SUBNET_LINKS) {
        attributes
            .own
            .insert(SUBNET_LINKS, to_node(&links.collect()));
    }
    let mut links = Node::of_entries(0, []);
    add_links(at(body, "properties"), id, &mut links);
    attributes.own.insert("links", links);
    attributes
}

/// The ids of other resources, by the last name of their type in lower case.
fn add_links(value: &Json, own: &str, links: &mut Node) {
    match value {
        Json::Array(items) => items.iter().for_each(|it| add_links(it, own, links)),
        Json::Object(all) => all.values().for_each(|it| add_links(it, own, links)),
        Json::String(id)
            if id.starts_with("/subscriptions/") && !id.starts_with(&format!("{own}/")) =>
        {
            let kind = id.rsplit('/').nth(1).unwrap_or_default().to_lowercase();
            links.set([&*kind, "-"], Node::of_text(0, id));
        }
        _ => {}
    }
}

/// What a role assignment's request carries.
pub fn add_assigned(attributes: &mut Attributes, role: Option<Id>, principal: Option<&str>) {
    let principal = principal.filter(|it| !open::is_open(it)).map(Id::new);
    for (name, id) in [("role", role), ("principal", principal)] {
        let known = id.as_ref().filter(|id| id.is_guid()).map(Id::as_str);
        attributes
            .own
            .insert(name, Node::of_text(0, known.unwrap_or(UNKNOWN)));
    }
}

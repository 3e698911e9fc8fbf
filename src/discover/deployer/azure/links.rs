//! What subnets are joined to before a plan is applied. Writing one whole joins it to all that again.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use crate::azure::Scope;
use crate::azure::access::Access;
use crate::terraform::Plan;

/// Each kind of link, with the attributes that hold its id.
const LINKS: [(&str, &[&str]); 3] = [
    ("route_table", &["route_table_id"]),
    (
        "network_security_group",
        &["network_security_group_id", "security_group"],
    ),
    ("nat_gateway", &["nat_gateway_id"]),
];

/// By the subnet's id in lower case.
#[derive(Default)]
pub struct SubnetLinks(BTreeMap<String, BTreeSet<(&'static str, String)>>);

impl SubnetLinks {
    pub fn new(plan: &Plan, before: &Access) -> Self {
        let mut links = Self::default();
        for (id, subnet) in &before.answers.subnets {
            let own = [
                &subnet.route_table,
                &subnet.network_security_group,
                &subnet.nat_gateway,
            ];
            for ((kind, _), other) in LINKS.iter().zip(own) {
                links.add(id.path(), kind, other.as_ref().map(Scope::path));
            }
        }
        // One that is removed may still be there when another change writes its subnet.
        let former = plan.former.iter().map(|it| &it.resource);
        for resource in plan
            .resources
            .iter()
            .filter(|it| !it.is_new || it.is_data)
            .chain(former)
        {
            let (values, kind) = (resource.values(), resource.kind.as_str());
            match kind {
                "azurerm_subnet" => links.read(&values["id"], values),
                "azurerm_virtual_network" => {
                    let subnets = values["subnet"].as_array().into_iter().flatten();
                    subnets.for_each(|subnet| links.read(&subnet["id"], subnet));
                }
                _ if kind.starts_with("azurerm_subnet_") => {
                    links.read(&values["subnet_id"], values)
                }
                _ => {}
            }
        }
        links
    }

    fn read(&mut self, subnet: &Json, values: &Json) {
        for (kind, attributes) in LINKS {
            let other = attributes.iter().find_map(|it| values[*it].as_str());
            self.add(subnet.as_str().unwrap_or_default(), kind, other);
        }
    }

    fn add(&mut self, subnet: &str, kind: &'static str, other: Option<&str>) {
        if let Some(other) = other.filter(|it| !it.is_empty() && !subnet.is_empty()) {
            let own = self.0.entry(subnet.to_lowercase()).or_default();
            own.insert((kind, other.to_owned()));
        }
    }

    /// Those of a subnet, or of all a network's, as `self.subnet_links` lists them.
    pub fn of(&self, id: &str) -> Vec<Json> {
        let (own, below) = (id.to_lowercase(), format!("{}/", id.to_lowercase()));
        let within = self.0.range(below.clone()..);
        let within = within.take_while(|(id, _)| id.starts_with(&below));
        let all = self
            .0
            .get(&own)
            .into_iter()
            .chain(within.map(|(_, links)| links));
        all.flatten()
            .map(|(kind, other)| json!({ *kind: other }))
            .collect()
    }
}

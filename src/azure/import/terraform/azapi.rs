//! The `body` of an azapi resource, with what the plan and its source say in place of what is known only after apply.

use serde_json::{Map, Value, json};

use super::names::PlannedIds;
use crate::terraform::{ResourceInstance, Written};

/// No field that bears on access lies deeper.
const MAX_DEPTH: usize = 9;

/// The fields of a cluster or a node pool that hold ids, under `properties` and without indexes, and their kinds.
const IDS: [(&str, &str); 15] = [
    ("vnetSubnetID", "subnet"),
    ("podSubnetID", "subnet"),
    ("agentPoolProfiles.vnetSubnetID", "subnet"),
    ("agentPoolProfiles.podSubnetID", "subnet"),
    ("apiServerAccessProfile.subnetId", "subnet"),
    ("apiServerAccessProfile.privateDNSZone", "private_dns_zone"),
    ("diskEncryptionSetID", "disk_encryption_set"),
    (
        "identityProfile.kubeletidentity.resourceId",
        "user_assigned_identity",
    ),
    (
        "networkProfile.loadBalancerProfile.outboundIPs.publicIPs.id",
        "public_ip",
    ),
    (
        "networkProfile.loadBalancerProfile.outboundIPPrefixes.publicIPPrefixes.id",
        "public_ip_prefix",
    ),
    (
        "addonProfiles.omsagent.config.logAnalyticsWorkspaceResourceID",
        "log_analytics_workspace",
    ),
    (
        "addonProfiles.ingressApplicationGateway.config.applicationGatewayId",
        "application_gateway",
    ),
    (
        "addonProfiles.ingressApplicationGateway.config.subnetId",
        "subnet",
    ),
    (
        "securityProfile.azureKeyVaultKms.keyVaultResourceId",
        "key_vault",
    ),
    (ZONES, "dns_zone"),
];
const ZONES: &str = "ingressProfile.webAppRouting.dnsZoneResourceIds";
/// Further fields that decide what a cluster needs.
const SWITCHES: [&str; 3] = [
    "networkProfile.networkPlugin",
    "ingressProfile.webAppRouting.enabled",
    "securityProfile.azureKeyVaultKms.enabled",
];

/// The `properties` of a cluster or a node pool.
pub struct Properties {
    pub json: Value,
    /// The paths at which something that could call for a role cannot be seen.
    pub hidden: Vec<String>,
}

impl Properties {
    pub fn of(names: &PlannedIds<'_>, resource: &ResourceInstance) -> Self {
        let mut reader = Reader {
            names,
            resource,
            hidden: Vec::new(),
        };
        let is_text = matches!(
            names.plan.written_at(resource, "body"),
            Some(Written::Text(_))
        );
        let json = match encoded_body(resource) {
            Some(body) => body["properties"].clone(),
            None if is_text => reader.hide("body", ""),
            None => reader.value("body.properties", "", 0),
        };
        Self {
            json: if json.is_object() { json } else { json!({}) },
            hidden: reader.hidden,
        }
    }
}

/// Before version 2 of the provider, a body is JSON in a text.
pub fn encoded_body(resource: &ResourceInstance) -> Option<Value> {
    serde_json::from_str(resource.text("body")?).ok()
}

/// Whether a field under `properties` is, or holds, one that decides what a cluster needs.
pub fn bears_on_access(field: &str) -> bool {
    let field = field.to_ascii_lowercase();
    let steps: Vec<&str> = field.split('.').collect();
    let mut known = IDS.iter().map(|(own, _)| *own).chain(SWITCHES);
    matches!(
        steps.as_slice(),
        [""] | ["addonprofiles", _] | ["addonprofiles", _, "enabled"]
    ) || known.any(|own| format!("{}.", own.to_ascii_lowercase()).starts_with(&format!("{field}.")))
}

struct Reader<'a> {
    names: &'a PlannedIds<'a>,
    resource: &'a ResourceInstance,
    hidden: Vec<String>,
}

impl Reader<'_> {
    /// `field` is the path as [`IDS`] spells it.
    fn value(&mut self, path: &str, field: &str, depth: usize) -> Value {
        let (names, resource) = (self.names, self.resource);
        let id = IDS.iter().find(|(own, _)| own.eq_ignore_ascii_case(field));
        if depth > MAX_DEPTH {
            return Value::Null;
        }
        if field.eq_ignore_ascii_case(ZONES) {
            return json!(names.each_used(resource, path, &["dns_zone", "private_dns_zone"]));
        }
        if !resource.is_unknown(path) {
            return match resource.value(path) {
                Value::Array(items) => self.list(path, field, items.len(), depth),
                Value::Object(_) => self.object(path, field, resource.keys(path), depth),
                known => known.clone(),
            };
        }
        match (names.plan.written_at(resource, path), id) {
            (Some(Written::Nothing), _) => Value::Null,
            (_, Some((_, kind))) => json!(names.used(resource, path, kind)),
            (Some(Written::List(length)), _) => self.list(path, field, length, depth),
            (Some(Written::Object), _) => {
                let keys = names.plan.written_keys(resource, path).unwrap_or_default();
                self.object(path, field, keys.iter().map(String::as_str), depth)
            }
            _ if field.ends_with(".SubnetName") => names.name(resource, path).into(),
            _ => (names.text(resource, path)).map_or_else(|| self.hide(path, field), Value::from),
        }
    }

    fn list(&mut self, path: &str, field: &str, length: usize, depth: usize) -> Value {
        let item = |place| self.value(&format!("{path}.{place}"), field, depth + 1);
        (0..length).map(item).collect()
    }

    fn object<'k>(
        &mut self,
        path: &str,
        field: &str,
        keys: impl IntoIterator<Item = &'k str>,
        depth: usize,
    ) -> Value {
        let mut entries = Map::new();
        for key in keys {
            let (path, field) = (format!("{path}.{key}"), format!("{field}.{key}"));
            let value = self.value(&path, field.trim_start_matches('.'), depth + 1);
            entries.insert(key.to_owned(), value);
        }
        entries.into()
    }

    fn hide(&mut self, path: &str, field: &str) -> Value {
        if bears_on_access(field) {
            self.hidden
                .push(format!("{}.{path}", self.resource.address));
        }
        Value::Null
    }
}

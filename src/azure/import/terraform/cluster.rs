//! An `azurerm_kubernetes_cluster`, as AKS would describe it once it is made.

use serde_json::{Value, json};

use super::names::{IDENTITIES, PlannedIds, own_id, part};
use crate::azure::cluster::{Cluster, ClusterComponent};
use crate::azure::import::aks;
use crate::azure::{Id, Scope};
use crate::input::{KeyMatch, Source};
use crate::model::{Error, Result};
use crate::terraform::{Found, ResourceInstance};

/// Each identity that the cluster will have, with the attribute that holds its object id.
pub fn identities(
    resource: &ResourceInstance,
) -> impl Iterator<Item = (ClusterComponent, &'static str)> {
    let is_on = |block: &str| resource.count(block) > 0 && resource.count("identity") > 0;
    IDENTITIES
        .into_iter()
        .filter(move |(_, block, _)| is_on(block))
        .filter_map(|(name, _, attribute)| Some((part(name)?, attribute)))
}

pub fn cluster(names: &PlannedIds<'_>, resource: &ResourceInstance) -> Result<Cluster> {
    let described = Source::new(
        &names.plan.origin.file,
        PlannedCluster { names, resource }.json().to_string(),
    );
    let documents = described.documents()?;
    let document = documents
        .first()
        .ok_or_else(|| Error::new("a cluster is empty").at(&names.plan.origin))?;
    aks::cluster(document.fields(KeyMatch::Arm))
}

struct PlannedCluster<'a> {
    names: &'a PlannedIds<'a>,
    resource: &'a ResourceInstance,
}

impl PlannedCluster<'_> {
    fn json(&self) -> Value {
        let Self { names, resource } = *self;
        let mut cluster = json!({
            "id": names.id(resource),
            "nodeResourceGroup": names.name(resource, "node_resource_group"),
            "servicePrincipalProfile": { "clientId": resource.text("service_principal.0.client_id") },
            "agentPoolProfiles": self.pools(),
            "diskEncryptionSetID": self.optional("disk_encryption_set_id", "disk_encryption_set"),
            "apiServerAccessProfile": { "privateDNSZone": self.optional("private_dns_zone_id", "private_dns_zone") },
            "networkProfile": { "networkPlugin": resource.text("network_profile.0.network_plugin"), "loadBalancerProfile": {
                "outboundIPs": { "publicIPs": self.outbound("outbound_ip_address_ids", "public_ip") },
                "outboundIPPrefixes": { "publicIPPrefixes": self.outbound("outbound_ip_prefix_ids", "public_ip_prefix") },
            } },
            "addonProfiles": self.add_ons(),
        });
        for (part, attribute) in identities(resource) {
            let own = json!({ "objectId": own_id(resource, attribute) });
            match part {
                ClusterComponent::ControlPlane => {
                    cluster["identity"] = self.brought("identity.0.identity_ids.0").map_or(
                        own,
                        |(scope, id)| json!({ "userAssignedIdentities": { scope.to_string(): { "principalId": id } } }),
                    )
                }
                ClusterComponent::Kubelet => {
                    let brought = self
                        .brought("kubelet_identity.0.user_assigned_identity_id")
                        .map(|(scope, id)| json!({ "resourceId": scope, "objectId": id }));
                    cluster["identityProfile"] = json!({ "kubeletidentity": brought.unwrap_or(own) });
                }
                ClusterComponent::AddOn(name) => cluster["addonProfiles"][name]["identity"] = own,
            }
        }
        cluster
    }

    /// An id that the provider may fill in by itself, in which case it is nothing of the user's.
    fn optional(&self, attribute: &str, kind: &str) -> Option<Scope> {
        match self.names.plan.follow(self.resource, attribute) {
            Found::Computed => None,
            _ => self.names.used(self.resource, attribute, kind),
        }
    }

    /// A user-assigned identity that the cluster is given: its id and its principal's.
    fn brought(&self, attribute: &str) -> Option<(Scope, Id)> {
        let scope = self.optional(attribute, "user_assigned_identity")?;
        let mut all = self
            .names
            .plan
            .of_kinds(&["azurerm_user_assigned_identity"]);
        let identity = all.find(|other| self.names.id(other).as_ref() == Some(&scope));
        let id = identity.map_or_else(
            || Id::new(&format!("the principal of {}", scope.name())),
            |identity| own_id(identity, "principal_id"),
        );
        Some((scope, id))
    }

    fn outbound(&self, list: &str, kind: &str) -> Vec<Value> {
        let path = format!("network_profile.0.load_balancer_profile.0.{list}");
        let ids = (0..self.resource.count(&path).max(1))
            .filter_map(|index| self.optional(&format!("{path}.{index}"), kind));
        ids.map(|id| json!({ "id": id })).collect()
    }

    fn pools(&self) -> Vec<Value> {
        let names = self.names;
        let is_own = |pool: &&ResourceInstance| {
            names.used(pool, "kubernetes_cluster_id", "kubernetes_cluster")
                == names.id(self.resource)
        };
        let others = names
            .plan
            .managed(&["azurerm_kubernetes_cluster_node_pool"])
            .filter(is_own)
            .map(|pool| (pool, ""));
        let pools = [(self.resource, "default_node_pool.0.")]
            .into_iter()
            .chain(others);
        let subnet = |pool, path: String| names.used(pool, &path, "subnet");
        pools.map(|(pool, at)| json!({ "vnetSubnetID": subnet(pool, format!("{at}vnet_subnet_id")), "podSubnetID": subnet(pool, format!("{at}pod_subnet_id")) })).collect()
    }

    fn add_ons(&self) -> Value {
        let Self { names, resource } = *self;
        let gateway = self.optional(
            "ingress_application_gateway.0.gateway_id",
            "application_gateway",
        );
        let of_gateway = names
            .plan
            .managed(&["azurerm_application_gateway"])
            .find(|other| gateway.is_some() && names.id(other) == gateway);
        let gateway_subnet = self
            .optional("ingress_application_gateway.0.subnet_id", "subnet")
            .or_else(|| {
                names.used(
                    of_gateway?,
                    "gateway_ip_configuration.0.subnet_id",
                    "subnet",
                )
            });
        let workspace = self.optional(
            "oms_agent.0.log_analytics_workspace_id",
            "log_analytics_workspace",
        );
        let add_on = |block: &str, config: Value| json!({ "enabled": resource.count(block) > 0, "config": config });
        json!({
            "aciConnectorLinux": add_on("aci_connector_linux", json!({ "SubnetName": names.name(resource, "aci_connector_linux.0.subnet_name") })),
            "ingressApplicationGateway": add_on("ingress_application_gateway", json!({ "applicationGatewayId": gateway, "subnetId": gateway_subnet })),
            "omsagent": add_on("oms_agent", json!({ "logAnalyticsWorkspaceResourceID": workspace })),
        })
    }
}

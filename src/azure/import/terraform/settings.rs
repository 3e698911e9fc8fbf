//! The settings of a planned cluster, as AKS would describe them once it is made.

use serde_json::{Value, json};

use super::azapi::{Properties, bears_on_access};
use super::names::{AZAPI, PlannedIds, azapi_type, path_in};
use super::principals::{CLUSTER, parts};
use crate::azure::Scope;
use crate::azure::cluster::ClusterComponent;
use crate::model::reason::RbacReason;
use crate::terraform::{Found, ResourceInstance};

pub struct Settings {
    pub json: Value,
    /// Those that are not in it, by address.
    pub unread: Vec<(String, RbacReason)>,
}

impl Settings {
    pub fn of(names: &PlannedIds<'_>, resource: &ResourceInstance) -> Self {
        let cluster = PlannedCluster { names, resource };
        let Properties {
            mut json,
            mut hidden,
        } = match resource.kind.as_str() {
            AZAPI => Properties::of(names, resource),
            _ => Properties {
                json: cluster.properties(),
                hidden: Vec::new(),
            },
        };
        let mut pools = json["agentPoolProfiles"]
            .as_array()
            .cloned()
            .unwrap_or_default();
        for pool in names.managed("kubernetes_cluster_node_pool") {
            pools.extend(cluster.pool(pool, &mut hidden));
        }
        json["agentPoolProfiles"] = pools.into();
        json["id"] = json!(names.id(resource));
        json["nodeResourceGroup"] = names.node_group(resource).into();
        cluster.add_gateway_subnet(&mut json);
        cluster.add_key(&mut json);
        let hidden = hidden
            .into_iter()
            .map(|path| (path, RbacReason::SettingsHidden));
        let updates = cluster
            .updates()
            .map(|address| (address, RbacReason::SettingsUpdated));
        Self {
            json,
            unread: hidden.chain(updates).collect(),
        }
    }
}

struct PlannedCluster<'a> {
    names: &'a PlannedIds<'a>,
    resource: &'a ResourceInstance,
}

impl PlannedCluster<'_> {
    /// Of an `azurerm_kubernetes_cluster`.
    fn properties(&self) -> Value {
        let Self { names, resource } = *self;
        let used = |path, kind| names.used(resource, path, kind);
        let kubelet = names.given_identity(resource, &ClusterComponent::Kubelet);
        let zones = ["dns_zone", "private_dns_zone"];
        json!({
            "servicePrincipalProfile": { "clientId": resource.text("service_principal.0.client_id") },
            "agentPoolProfiles": [{
                "vnetSubnetID": used("default_node_pool.0.vnet_subnet_id", "subnet"),
                "podSubnetID": used("default_node_pool.0.pod_subnet_id", "subnet"),
            }],
            "identityProfile": { "kubeletidentity": { "resourceId": kubelet.map(|(id, _)| id) } },
            "diskEncryptionSetID": used("disk_encryption_set_id", "disk_encryption_set"),
            "apiServerAccessProfile": {
                "privateDNSZone": self.private_zone(),
                "subnetId": self.in_block("api_server_access_profile", "subnet_id", "subnet"),
            },
            "networkProfile": { "networkPlugin": resource.text("network_profile.0.network_plugin"), "loadBalancerProfile": {
                "outboundIPs": { "publicIPs": self.outbound("outbound_ip_address_ids", "public_ip") },
                "outboundIPPrefixes": { "publicIPPrefixes": self.outbound("outbound_ip_prefix_ids", "public_ip_prefix") },
            } },
            "securityProfile": { "azureKeyVaultKms": {
                "enabled": resource.count("key_management_service") > 0,
                "keyVaultNetworkAccess": resource.text("key_management_service.0.key_vault_network_access"),
            } },
            "ingressProfile": { "webAppRouting": {
                "enabled": resource.count("web_app_routing") > 0,
                "dnsZoneResourceIds": names.each_used(resource, "web_app_routing.0.dns_zone_ids", &zones),
            } },
            "addonProfiles": self.add_ons(),
        })
    }

    /// A block that is unknown as a whole is the provider's to fill in, and nothing of the user's.
    fn in_block(&self, block: &str, key: &str, kind: &str) -> Option<Scope> {
        let path = (self.resource.count(block) > 0).then(|| format!("{block}.0.{key}"))?;
        self.names.used(self.resource, &path, kind)
    }

    fn private_zone(&self) -> Option<Scope> {
        const PATH: &str = "private_dns_zone_id";
        let Self { names, resource } = *self;
        let is_public = *resource.value("private_cluster_enabled") == false;
        match names.plan.follow(resource, PATH) {
            Found::Computed => None,
            _ if is_public && resource.is_unknown(PATH) => None,
            // It is unknown too where an expression comes to null.
            _ => names.perhaps_used(resource, PATH, "private_dns_zone"),
        }
    }

    fn outbound(&self, list: &str, kind: &str) -> Vec<Value> {
        const BLOCK: &str = "network_profile.0.load_balancer_profile";
        let Self { names, resource } = *self;
        let path = format!("{BLOCK}.0.{list}");
        // Older providers fill in the list that a block leaves out.
        let is_left_out = matches!(names.plan.follow(resource, &path), Found::Computed)
            && !names.plan.is_in_dynamic_block(resource, &path);
        if resource.count(BLOCK) == 0 || is_left_out {
            return Vec::new();
        }
        let ids = names.each_used(resource, &path, &[kind]);
        ids.into_iter().map(|id| json!({ "id": id })).collect()
    }

    fn add_ons(&self) -> Value {
        const INGRESS: &str = "ingress_application_gateway";
        let Self { names, resource } = *self;
        let add_on = |block: &str, config: Value| json!({ "enabled": resource.count(block) > 0, "config": config });
        let container_subnet = (resource.count("aci_connector_linux") > 0)
            .then(|| names.name(resource, "aci_connector_linux.0.subnet_name"));
        let mut add_ons = json!({
            "aciConnectorLinux": add_on("aci_connector_linux", json!({ "SubnetName": container_subnet })),
            "azureKeyvaultSecretsProvider": add_on("key_vault_secrets_provider", Value::Null),
            "ingressApplicationGateway": add_on(INGRESS, json!({
                "applicationGatewayId": self.in_block(INGRESS, "gateway_id", "application_gateway"),
                "subnetId": self.in_block(INGRESS, "subnet_id", "subnet"),
                "subnetCIDR": resource.text(&format!("{INGRESS}.0.subnet_cidr")),
            })),
            "omsagent": add_on("oms_agent", json!({
                "logAnalyticsWorkspaceResourceID": self.in_block("oms_agent", "log_analytics_workspace_id", "log_analytics_workspace"),
                "useAADAuth": resource.value("oms_agent.0.msi_auth_for_monitoring_enabled"),
            })),
        });
        // Any other block that gets an identity is an add-on too.
        for block in resource.keys("") {
            let has_identity =
                (resource.keys(&format!("{block}.0")).iter()).any(|key| key.ends_with("_identity"));
            if has_identity
                && parts(resource).all(|(_, own)| !own.starts_with(&format!("{block}[")))
            {
                add_ons[block] = add_on(block, Value::Null);
            }
        }
        add_ons
    }

    /// A node pool's subnets, unless it is another cluster's.
    fn pool(&self, pool: &ResourceInstance, hidden: &mut Vec<String>) -> Option<Value> {
        let names = self.names;
        let path = path_in(pool, "kubernetes_cluster_id", "parent_id");
        let (owner, own) = (names.used(pool, path, CLUSTER)?, names.id(self.resource)?);
        if owner != own {
            let may_be_own = names.unresolved.borrow().may_be_same(&owner, &own);
            if may_be_own {
                hidden.push(format!("{}.{path}", pool.address));
            }
            return None;
        }
        if pool.kind == AZAPI {
            let properties = Properties::of(names, pool);
            hidden.extend(properties.hidden);
            return Some(properties.json);
        }
        let subnet = |path| names.used(pool, path, "subnet");
        Some(
            json!({ "vnetSubnetID": subnet("vnet_subnet_id"), "podSubnetID": subnet("pod_subnet_id") }),
        )
    }

    /// The add-on's settings leave out the subnet of a gateway of the user's, and one that AKS adds to the nodes' network.
    fn add_gateway_subnet(&self, json: &mut Value) {
        let Self { names, resource } = *self;
        let network = json["agentPoolProfiles"][0]["vnetSubnetID"].as_str();
        let network = network.and_then(|subnet| Scope::new(subnet).parent());
        let config = json.pointer_mut("/addonProfiles/ingressApplicationGateway/config");
        let Some(config) = config.filter(|it| it.is_object() && it["subnetId"].is_null()) else {
            return;
        };
        let of_gateway = |id: &str| {
            let id = Some(Scope::new(id));
            let gateway = names
                .all("application_gateway")
                .find(|other| names.id(other) == id)?;
            names.used(gateway, "gateway_ip_configuration.0.subnet_id", "subnet")
        };
        let added = |network: Scope| {
            let name = names.unique_name(resource, "ingress_application_gateway.0.subnet_cidr");
            network.join("subnets").join(&name)
        };
        config["subnetId"] = json!(match config["applicationGatewayId"].as_str() {
            Some(id) => of_gateway(id),
            None => network
                .filter(|_| config["subnetCIDR"].is_string())
                .map(added),
        });
    }

    /// The cluster names its key by a URL, and roles are assigned on resource ids.
    fn add_key(&self, json: &mut Value) {
        let Self { names, resource } = *self;
        let kms = json.pointer_mut("/securityProfile/azureKeyVaultKms");
        let Some(kms) = kms.filter(|kms| kms["enabled"] == true || kms["enabled"] == "true") else {
            return;
        };
        let path = path_in(
            resource,
            "key_management_service.0.key_vault_key_id",
            "body.properties.securityProfile.azureKeyVaultKms.keyId",
        );
        let key = match resource.text(path) {
            Some(url) => self.key_at(url),
            None => names.perhaps_used(resource, path, "key_vault_key"),
        };
        if let Some(key) = key {
            kms["keyId"] = format!("https://vault/keys/{}", key.name()).into();
            kms["keyVaultResourceId"] = json!(key.parent());
        } else if let Some(url) = resource.text(path) {
            kms["keyId"] = url.into();
        }
    }

    /// A vault's name is unique in its cloud, so any mention of it in the plan gives its id.
    fn key_at(&self, url: &str) -> Option<Scope> {
        let names = self.names;
        let (host, rest) = url.strip_prefix("https://")?.split_once("/keys/")?;
        let (name, key) = (host.split('.').next()?, rest.split('/').next()?);
        let declared = names.all("key_vault").chain(names.all("key_vault_key"));
        let assigned = names
            .all("role_assignment")
            .filter_map(|it| it.text("scope"));
        let mentioned = declared
            .filter_map(|it| names.id(it))
            .chain(assigned.map(Scope::new));
        let mut upwards = mentioned.flat_map(|id| std::iter::successors(Some(id), Scope::parent));
        let vault = upwards.find(|id| id.is_a("vaults") && id.name().eq_ignore_ascii_case(name))?;
        Some(vault.join("keys").join(key))
    }

    /// The addresses of the `azapi_update_resource`s that may change what the cluster needs.
    fn updates(&self) -> impl Iterator<Item = String> {
        let Self { names, resource } = *self;
        let is_of_another = move |update: &ResourceInstance| {
            let target = names.scopes(update, "resource_id");
            target.is_certain
                && target
                    .known
                    .iter()
                    .any(|id| Some(id) != names.id(resource).as_ref())
        };
        let is_of_a_cluster = |update: &&ResourceInstance| {
            azapi_type(update)
                .is_some_and(|it| it.to_ascii_lowercase().ends_with("/managedclusters"))
        };
        let updates = names
            .plan
            .managed(&["azapi_update_resource"])
            .filter(is_of_a_cluster);
        updates
            .filter(move |update| !is_of_another(update) && changes_needs(names, update))
            .map(|update| update.address.clone())
    }
}

fn changes_needs(names: &PlannedIds<'_>, update: &ResourceInstance) -> bool {
    let Properties { json, hidden } = Properties::of(names, update);
    let mut waiting = vec![(String::new(), &json)];
    while let Some((field, value)) = waiting.pop() {
        match value {
            Value::Null => {}
            Value::Array(items) => waiting.extend(items.iter().map(|item| (field.clone(), item))),
            Value::Object(entries) => {
                waiting.extend(
                    entries
                        .iter()
                        .map(|(key, value)| (format!("{field}.{key}"), value)),
                );
            }
            _ if bears_on_access(field.trim_start_matches('.')) => return true,
            _ => {}
        }
    }
    !hidden.is_empty()
}

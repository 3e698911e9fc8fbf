//! The ids that a plan's resources are going to have. What is not known yet gets a stand-in that equals only itself.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::azure::cluster::ClusterComponent;
use crate::azure::rbac::{PrincipalKind, SecurityPrincipal};
use crate::azure::unresolved::UnresolvedNames;
use crate::azure::{Id, Scope};
use crate::terraform::{Found, Plan, Reference, ResourceInstance};

/// Names may be taken from other names, also in a circle.
const MAX_HOPS: usize = 8;
pub const CLUSTER: &str = "azurerm_kubernetes_cluster";

/// Where each type of resource is in a resource group.
const PATHS: [(&str, &str); 15] = [
    (
        "application_gateway",
        "Microsoft.Network/applicationGateways",
    ),
    (
        "container_registry",
        "Microsoft.ContainerRegistry/registries",
    ),
    (
        "disk_encryption_set",
        "Microsoft.Compute/diskEncryptionSets",
    ),
    (
        "kubernetes_cluster",
        "Microsoft.ContainerService/managedClusters",
    ),
    (
        "log_analytics_workspace",
        "Microsoft.OperationalInsights/workspaces",
    ),
    ("dns_zone", "Microsoft.Network/dnsZones"),
    ("key_vault", "Microsoft.KeyVault/vaults"),
    ("storage_account", "Microsoft.Storage/storageAccounts"),
    ("private_dns_zone", "Microsoft.Network/privateDnsZones"),
    ("public_ip", "Microsoft.Network/publicIPAddresses"),
    ("public_ip_prefix", "Microsoft.Network/publicIPPrefixes"),
    ("route_table", "Microsoft.Network/routeTables"),
    ("subnet", "Microsoft.Network/virtualNetworks"),
    (
        "user_assigned_identity",
        "Microsoft.ManagedIdentity/userAssignedIdentities",
    ),
    ("virtual_network", "Microsoft.Network/virtualNetworks"),
];

/// A cluster's identities: the add-on's name in AKS, the block that switches it on, and the attribute with its id.
pub const IDENTITIES: [(&str, &str, &str); 5] = [
    ("control-plane", "identity", "identity[0].principal_id"),
    ("kubelet", "identity", "kubelet_identity[0].object_id"),
    (
        "add-on/aciConnectorLinux",
        "aci_connector_linux",
        "aci_connector_linux[0].connector_identity[0].object_id",
    ),
    (
        "add-on/ingressApplicationGateway",
        "ingress_application_gateway",
        "ingress_application_gateway[0].ingress_application_gateway_identity[0].object_id",
    ),
    (
        "add-on/omsagent",
        "oms_agent",
        "oms_agent[0].oms_agent_identity[0].object_id",
    ),
];

/// Works out the ids in one plan.
pub struct PlannedIds<'a> {
    pub plan: &'a Plan,
    pub subscription: Id,
    /// Grows as names turn out to be unresolved.
    pub unresolved: RefCell<UnresolvedNames>,
    /// The azuread provider's users, groups and service principals, by object id.
    directory: HashMap<&'a str, &'a ResourceInstance>,
}

/// What an attribute may turn out to be.
pub struct Candidates<T> {
    pub known: Vec<T>,
    /// It may also be something else altogether.
    pub is_open: bool,
    pub is_certain: bool,
}

impl<'a> PlannedIds<'a> {
    pub fn new(plan: &'a Plan, subscription: Id, unresolved: UnresolvedNames) -> Self {
        let mut directory = HashMap::new();
        for resource in &plan.resources {
            if let Some(id) = resource.text("object_id")
                && resource.kind.starts_with("azuread_")
            {
                directory.entry(id).or_insert(resource);
            }
        }
        Self {
            plan,
            subscription,
            unresolved: RefCell::new(unresolved),
            directory,
        }
    }

    /// A name, followed to the resource that it is the name of.
    pub fn name(&self, resource: &ResourceInstance, attribute: &str) -> String {
        let (mut resource, mut path) = (resource, attribute.to_owned());
        for _ in 0..MAX_HOPS {
            let later = match self.plan.follow(resource, &path) {
                Found::Known(value) => return value.as_str().unwrap_or_default().to_owned(),
                Found::Later(later) => Some(later),
                Found::Absent | Found::Computed => None,
            };
            match later
                .as_ref()
                .and_then(|later| later.only())
                .filter(|only| only.resource.kind.starts_with("azurerm_"))
            {
                Some(only) if only.attribute.is_empty() => {
                    (resource, path) = (only.resource, "name".to_owned())
                }
                Some(only) => (resource, path) = (only.resource, only.path()),
                // A resource's own name is like no other, however it is made.
                None if (path == "name" || path == "node_resource_group") && !resource.is_data => {
                    return format!("({})", label(resource, &path));
                }
                None => break,
            }
        }
        self.unresolved.borrow_mut().label(&label(resource, &path))
    }

    /// The resource id that it has, or is going to have.
    pub fn id(&self, resource: &ResourceInstance) -> Option<Scope> {
        if let Some(id) = resource.text("id").filter(|id| id.starts_with('/')) {
            return Some(Scope::new(id));
        }
        let whole = Scope::of_subscription(&self.subscription);
        let group = |attribute| {
            whole
                .join("resourceGroups")
                .join(&self.name(resource, attribute))
        };
        Some(match resource.kind.strip_prefix("azurerm_")? {
            "subscription" => whole.clone(),
            "resource_group" => group("name"),
            kind if kind == "subnet" => within(
                &group("resource_group_name"),
                kind,
                &self.name(resource, "virtual_network_name"),
                &self.name(resource, "name"),
            ),
            _ if resource.value("resource_group_name").is_null()
                && !resource.is_unknown("resource_group_name") =>
            {
                return None;
            }
            kind => within(
                &group("resource_group_name"),
                kind,
                "",
                &self.name(resource, "name"),
            ),
        })
    }

    /// A text built around an id may be any scope below it, so only a lone reference is certain.
    pub fn scopes(&self, resource: &ResourceInstance, attribute: &str) -> Candidates<Scope> {
        let scope = |reference: &Reference<'_>| match reference.attribute.as_str() {
            "node_resource_group_id" => Some(
                Scope::of_subscription(&self.subscription)
                    .join("resourceGroups")
                    .join(&self.name(reference.resource, "node_resource_group")),
            ),
            "" | "id" => self.id(reference.resource),
            _ => None,
        };
        let mut found = self.candidates(resource, attribute, Scope::new, scope);
        found.is_certain &=
            !matches!(self.plan.follow(resource, attribute), Found::Later(later) if later.is_mixed);
        found
    }

    /// The id of something that a resource uses, of the given type.
    pub fn used(&self, resource: &ResourceInstance, attribute: &str, kind: &str) -> Option<Scope> {
        let Candidates {
            known,
            is_open,
            is_certain,
        } = self.scopes(resource, attribute);
        if is_certain
            || !(is_open || known.len() > 1 || known.iter().any(|scope| !scope.is_a(plural(kind))))
        {
            return known.into_iter().next();
        }
        let open = self
            .unresolved
            .borrow_mut()
            .label(&label(resource, attribute));
        Some(within(
            &Scope::of_subscription(&self.subscription)
                .join("resourceGroups")
                .join(&open),
            kind,
            &open,
            &open,
        ))
    }

    /// Whom an attribute that holds an object id may name.
    pub fn principals(
        &self,
        resource: &ResourceInstance,
        attribute: &str,
    ) -> Candidates<SecurityPrincipal> {
        let kind = |text: &str| crate::azure::import::rows::principal_kind(Some(text));
        let stated = resource.text("principal_type").and_then(kind);
        let known = |id: &str| {
            let holder = self.directory.get(id).copied();
            SecurityPrincipal {
                id: Id::new(id),
                kind: stated
                    .or(holder.map(kind_of))
                    .or(Some(PrincipalKind::Unstated)),
                name: holder.map(|holder| holder.address.clone()),
            }
        };
        self.candidates(resource, attribute, known, |reference| {
            self.principal(reference)
        })
    }

    /// `None` where the reference could be to anyone.
    pub fn principal(
        &self,
        Reference {
            resource,
            attribute,
        }: &Reference<'_>,
    ) -> Option<SecurityPrincipal> {
        let member = |id| {
            Some(SecurityPrincipal {
                id,
                kind: Some(kind_of(resource)),
                name: None,
            })
        };
        let is_own_id = ["", "id", "object_id", "principal_id"].contains(&attribute.as_str());
        let clusters = || self.plan.managed(&[CLUSTER]);
        match (resource.kind.as_str(), resource.is_data) {
            (CLUSTER, _) if attribute.is_empty() => None,
            (CLUSTER, _) => {
                let cluster = clusters().find(|cluster| self.id(cluster) == self.id(resource))?;
                let named = IDENTITIES
                    .iter()
                    .find(|(.., own)| own.starts_with(attribute.as_str()));
                member(own_id(
                    cluster,
                    named.map_or(attribute.as_str(), |(.., own)| own),
                ))
            }
            ("azurerm_user_assigned_identity" | "azuread_service_principal", true)
                if is_own_id && resource.is_unknown("id") =>
            {
                let name = resource.text("name").or(resource.text("display_name"))?;
                let made_by_aks = clusters().find_map(|cluster| made_by(cluster, name));
                let made_here = self
                    .plan
                    .managed(&["azurerm_user_assigned_identity"])
                    .find(|other| other.text("name") == Some(name));
                member(
                    made_by_aks
                        .unwrap_or_else(|| own_id(made_here.unwrap_or(resource), "principal_id")),
                )
            }
            ("azurerm_user_assigned_identity", _) if is_own_id && attribute != "id" => {
                member(own_id(resource, "principal_id"))
            }
            (kind, _) if kind.starts_with("azuread_") && is_own_id => {
                member(own_id(resource, "object_id"))
            }
            (kind, _) if kind.starts_with("azuread_") || kind.starts_with("azurerm_") => {
                member(own_id(resource, attribute))
            }
            _ => None,
        }
    }

    fn candidates<T>(
        &self,
        resource: &ResourceInstance,
        attribute: &str,
        known: impl Fn(&str) -> T,
        later: impl Fn(&Reference<'_>) -> Option<T>,
    ) -> Candidates<T> {
        match self.plan.follow(resource, attribute) {
            Found::Absent => Candidates {
                known: Vec::new(),
                is_open: false,
                is_certain: true,
            },
            Found::Known(value) => Candidates {
                known: Vec::from_iter(value.as_str().map(known)),
                is_open: false,
                is_certain: true,
            },
            Found::Computed => Candidates {
                known: Vec::new(),
                is_open: true,
                is_certain: false,
            },
            Found::Later(found) => {
                let known: Vec<T> = found.references.iter().filter_map(later).collect();
                let is_open = found.is_opaque || known.len() < found.references.len();
                Candidates {
                    is_certain: !is_open && known.len() == 1,
                    known,
                    is_open,
                }
            }
        }
    }
}

/// An id that is an attribute of a resource: its value, else the reference to it.
pub fn own_id(resource: &ResourceInstance, attribute: &str) -> Id {
    let path = Reference {
        resource,
        attribute: attribute.to_owned(),
    }
    .path();
    Id::new(&resource.text(&path).map_or_else(
        || format!("{}.{attribute}", resource.address),
        str::to_owned,
    ))
}

/// The component that has one of the names in [`IDENTITIES`].
pub fn part(name: &str) -> Option<ClusterComponent> {
    ClusterComponent::parse(&format!("aks/{name}"))
}

/// AKS names the identities that it makes after the cluster.
fn made_by(cluster: &ResourceInstance, identity: &str) -> Option<Id> {
    let name = cluster.text("name")?;
    let is_it = |part: &str| match part.strip_prefix("add-on/") {
        Some(add_on) => identity.eq_ignore_ascii_case(&format!("{add_on}-{name}")),
        None => part == "kubelet" && identity.eq_ignore_ascii_case(&format!("{name}-agentpool")),
    };
    IDENTITIES
        .iter()
        .find(|(part, ..)| is_it(part))
        .map(|(.., attribute)| own_id(cluster, attribute))
}

fn kind_of(resource: &ResourceInstance) -> PrincipalKind {
    match resource.kind.as_str() {
        "azuread_group" => PrincipalKind::Group,
        "azuread_user" => PrincipalKind::User,
        "azurerm_client_config" | "azuread_client_config" => PrincipalKind::Unstated,
        _ => PrincipalKind::ServicePrincipal,
    }
}

/// `network` is for a subnet.
fn within(group: &Scope, kind: &str, network: &str, name: &str) -> Scope {
    let path = PATHS.iter().find(|(own, _)| *own == kind).map_or_else(
        || format!("Terraform.azurerm/{kind}"),
        |(_, path)| (*path).to_owned(),
    );
    let parent = group.join("providers").join(&path);
    if kind == "subnet" {
        parent.join(network).join("subnets").join(name)
    } else {
        parent.join(name)
    }
}

fn plural(kind: &str) -> &str {
    let path = PATHS
        .iter()
        .find(|(own, _)| *own == kind && kind != "subnet")
        .map_or("subnets", |(_, path)| path);
    path.rsplit('/').next().unwrap_or_default()
}

/// An attribute's address, in characters that a scope's segment may hold.
fn label(resource: &ResourceInstance, path: &str) -> String {
    format!("{}.{path}", resource.address)
        .replace('"', "")
        .replace(
            |c: char| !c.is_ascii_alphanumeric() && !"._-[]".contains(c),
            "_",
        )
}

//! Who the object ids in a plan are, and who each part of a planned cluster runs as.

use super::names::{AZAPI, Candidates, PlannedIds, kind_of, own_id, path_in};
use crate::azure::cluster::ClusterComponent;
use crate::azure::import::rows::principal_kind;
use crate::azure::rbac::{PrincipalKind, SecurityPrincipal};
use crate::azure::{Id, Scope};
use crate::terraform::{Found, Reference, ResourceInstance};

pub const CLUSTER: &str = "kubernetes_cluster";
pub const IDENTITY: &str = "user_assigned_identity";
pub const SERVICE_PRINCIPAL: &str = "azuread_service_principal";

/// A cluster's identities: the part, and the attribute with its object id in azurerm and in azapi.
const PARTS: [(&str, &str, &str); 7] = [
    (
        "aks/control-plane",
        "identity[0].principal_id",
        "identity[0].principal_id",
    ),
    (
        "aks/kubelet",
        "kubelet_identity[0].object_id",
        "output.properties.identityProfile.kubeletidentity.objectId",
    ),
    (
        "aks/add-on/aciConnectorLinux",
        "aci_connector_linux[0].connector_identity[0].object_id",
        "output.properties.addonProfiles.aciConnectorLinux.identity.objectId",
    ),
    (
        "aks/add-on/ingressApplicationGateway",
        "ingress_application_gateway[0].ingress_application_gateway_identity[0].object_id",
        "output.properties.addonProfiles.ingressApplicationGateway.identity.objectId",
    ),
    (
        "aks/add-on/omsagent",
        "oms_agent[0].oms_agent_identity[0].object_id",
        "output.properties.addonProfiles.omsagent.identity.objectId",
    ),
    (
        "aks/add-on/azureKeyvaultSecretsProvider",
        "key_vault_secrets_provider[0].secret_identity[0].object_id",
        "output.properties.addonProfiles.azureKeyvaultSecretsProvider.identity.objectId",
    ),
    (
        "aks/add-on/webAppRouting",
        "web_app_routing[0].web_app_routing_identity[0].object_id",
        "output.properties.ingressProfile.webAppRouting.identity.objectId",
    ),
];

/// Who a part of a cluster runs as.
pub enum RunsAs {
    /// An identity that AKS makes.
    Own(Id),
    /// One of the user's, with its resource id if it is a managed identity.
    Given(Id, Option<Scope>),
    /// One of these, or another, which this attribute would tell.
    Unresolved(Vec<Id>, String),
    /// A service principal of which only the client id is known.
    Client,
}

/// Each identity that a cluster can have, with the attribute that holds its object id.
pub fn parts(cluster: &ResourceInstance) -> impl Iterator<Item = (ClusterComponent, &'static str)> {
    PARTS.into_iter().filter_map(|(part, azurerm, azapi)| {
        Some((
            ClusterComponent::parse(part)?,
            path_in(cluster, azurerm, azapi),
        ))
    })
}

/// The attribute that holds the object id of a managed identity or a service principal.
pub fn object_id_path(identity: &ResourceInstance) -> &'static str {
    if identity.kind == SERVICE_PRINCIPAL {
        return "object_id";
    }
    path_in(identity, "principal_id", "output.properties.principalId")
}

impl PlannedIds<'_> {
    /// Whom an attribute that holds an object id may name.
    pub fn principals(
        &self,
        resource: &ResourceInstance,
        attribute: &str,
    ) -> Candidates<SecurityPrincipal> {
        let stated = resource.text(path_in(
            resource,
            "principal_type",
            "body.properties.principalType",
        ));
        let known = |id: &str| self.known_principal(id, stated);
        self.candidates(resource, attribute, known, |reference| {
            self.principal(reference)
        })
    }

    pub fn known_principal(&self, id: &str, stated_kind: Option<&str>) -> SecurityPrincipal {
        let holder = self.directory.get(id).copied();
        SecurityPrincipal {
            id: Id::new(id),
            kind: (stated_kind.and_then(|kind| principal_kind(Some(kind))))
                .or(holder.map(principal_kind_of))
                .or(Some(PrincipalKind::Unstated)),
            name: holder.map(|holder| holder.address.clone()),
        }
    }

    /// `None` where the reference could be to anyone.
    pub fn principal(
        &self,
        Reference {
            resource,
            attribute,
        }: &Reference<'_>,
    ) -> Option<SecurityPrincipal> {
        let is_own_id =
            ["", "id", "object_id", object_id_path(resource)].contains(&attribute.as_str());
        let id = match kind_of(resource) {
            Some(CLUSTER) => self.of_cluster(resource, attribute)?,
            Some(IDENTITY) if is_own_id && attribute != "id" => self.of_identity(resource)?,
            _ if resource.kind == SERVICE_PRINCIPAL && is_own_id => self.of_identity(resource)?,
            _ if resource.kind.starts_with("azuread_") && is_own_id => {
                own_id(resource, "object_id")
            }
            _ if resource.kind.starts_with("azuread_") || resource.kind.starts_with("azurerm_") => {
                own_id(resource, attribute)
            }
            _ if resource.kind == AZAPI && attribute == "identity[0].principal_id" => {
                own_id(resource, attribute)
            }
            _ => return None,
        };
        Some(SecurityPrincipal {
            id,
            kind: Some(principal_kind_of(resource)),
            name: None,
        })
    }

    /// A data source that is read during apply may find what the same apply has made.
    fn of_identity(&self, identity: &ResourceInstance) -> Option<Id> {
        let own = |identity| own_id(identity, object_id_path(identity));
        if !identity.is_data || !identity.is_unknown("id") {
            return Some(own(identity));
        }
        let path = if identity.kind == SERVICE_PRINCIPAL {
            "display_name"
        } else {
            "name"
        };
        let name = self.name(identity, path);
        if self
            .unresolved
            .borrow()
            .waits_on(&Scope::new(&name))
            .is_some()
        {
            return None;
        }
        let made_by_aks = self
            .managed(CLUSTER)
            .find_map(|cluster| made_by(cluster, &name));
        let made_here = || {
            self.managed(IDENTITY)
                .find(|other| self.name(other, "name") == name)
        };
        Some(made_by_aks.unwrap_or_else(|| own(made_here().unwrap_or(identity))))
    }

    fn of_cluster(&self, resource: &ResourceInstance, attribute: &str) -> Option<Id> {
        let id = self.id(resource);
        let cluster = self
            .managed(CLUSTER)
            .find(|cluster| self.id(cluster) == id)?;
        // A module's output loses the index that is taken of it.
        let plain = |path: &str| path.replace("[0]", "").to_ascii_lowercase();
        let wanted =
            plain(attribute).replace("output.identity.principalid", "identity.principal_id");
        let named =
            Vec::from_iter(parts(resource).filter(|(_, own)| plain(own).starts_with(&wanted)));
        let part = match named.as_slice() {
            [(part, _)] => part,
            // Such as a client id, which holds no roles.
            [] if resource.kind != AZAPI || wanted.ends_with("clientid") => {
                return Some(own_id(cluster, attribute));
            }
            _ => return None,
        };
        let (_, own) = parts(cluster).find(|(other, _)| other == part)?;
        // Only the kubelet's attribute repeats the id of an identity that the cluster is given.
        match self.runs_as(cluster, part, own) {
            RunsAs::Given(id, Some(_)) if *part == ClusterComponent::Kubelet => Some(id),
            _ => Some(own_id(cluster, own)),
        }
    }

    /// `own` is the attribute with the object id of the identity that AKS would make.
    pub fn runs_as(
        &self,
        cluster: &ResourceInstance,
        part: &ClusterComponent,
        own: &str,
    ) -> RunsAs {
        if let Some(client) = client_id_path(cluster) {
            return self.service_principal(cluster, client);
        }
        let Some((identity, path)) = self.given_identity(cluster, part) else {
            return RunsAs::Own(own_id(cluster, own));
        };
        let is_it = |other: &&ResourceInstance| self.id(other).as_ref() == Some(&identity);
        let in_plan = self.managed(IDENTITY).chain(self.all(IDENTITY)).find(is_it);
        let stated = Some(own_id(cluster, own))
            .filter(|id| *part == ClusterComponent::Kubelet && id.is_guid());
        let is_open = self.unresolved.borrow().first_in(&identity).is_some();
        match stated.or_else(|| self.of_identity(in_plan?)) {
            Some(id) => RunsAs::Given(id, Some(identity)),
            None if is_open => {
                let all = self.all(IDENTITY).filter_map(|it| self.of_identity(it));
                RunsAs::Unresolved(all.collect(), path.to_owned())
            }
            None => {
                let id = Id::new(&format!("the principal of {}", identity.name()));
                RunsAs::Given(id, Some(identity))
            }
        }
    }

    /// The user-assigned identity that a part of a cluster is given, and the attribute that names it.
    pub fn given_identity(
        &self,
        cluster: &ResourceInstance,
        part: &ClusterComponent,
    ) -> Option<(Scope, &'static str)> {
        let is_user_assigned = |path| {
            cluster
                .text(path)
                .is_some_and(|it| it.contains("UserAssigned"))
        };
        let path = match part {
            ClusterComponent::ControlPlane if is_user_assigned("body.identity.type") => {
                const MAP: &str = "body.identity.userAssignedIdentities";
                let known = cluster.keys(MAP).first().map(|id| Scope::new(id));
                return Some((
                    known.unwrap_or_else(|| self.stand_in(cluster, MAP, IDENTITY)),
                    MAP,
                ));
            }
            ClusterComponent::ControlPlane if is_user_assigned("identity.0.type") => {
                "identity.0.identity_ids.0"
            }
            ClusterComponent::Kubelet if cluster.count("kubelet_identity") > 0 => {
                "kubelet_identity.0.user_assigned_identity_id"
            }
            ClusterComponent::Kubelet if cluster.kind == AZAPI => {
                const FIELD: &str = "body.properties.identityProfile.kubeletidentity.resourceId";
                let is_hidden = cluster.is_unknown("body.properties.identityProfile")
                    && self.text(cluster, FIELD).is_none();
                Some(FIELD).filter(|_| !is_hidden)?
            }
            _ => return None,
        };
        let identity = self.used(cluster, path, IDENTITY)?;
        // State also names the one that AKS made for the kubelet.
        let group = identity.resource_group()?;
        let is_of_aks = group.name().eq_ignore_ascii_case(&self.node_group(cluster));
        (!is_of_aks).then_some((identity, path))
    }

    fn service_principal(&self, cluster: &ResourceInstance, path: &str) -> RunsAs {
        let all = || self.plan.of_kinds(&[SERVICE_PRINCIPAL]);
        let client = self.application(cluster, path);
        let is_it =
            |other: &&ResourceInstance| client.is_some() && self.application_of(other) == client;
        match all().find(is_it).and_then(|it| self.of_identity(it)) {
            Some(id) => RunsAs::Given(id, None),
            None if !cluster.is_unknown(path) => RunsAs::Client,
            None => RunsAs::Unresolved(
                all().map(|it| own_id(it, "object_id")).collect(),
                path.to_owned(),
            ),
        }
    }

    /// What tells apart the application whose client id stands at a path: that id, or the address of what has it.
    fn application(&self, resource: &ResourceInstance, path: &str) -> Option<String> {
        match self.plan.follow(resource, path) {
            Found::Known(value) => Some(value.as_str()?.to_ascii_lowercase()),
            Found::Later(later) => {
                let only = later.only()?.resource;
                if only.kind == SERVICE_PRINCIPAL && resource.kind != SERVICE_PRINCIPAL {
                    return self.application_of(only);
                }
                Some(only.address.clone())
            }
            Found::Absent | Found::Computed => None,
        }
    }

    fn application_of(&self, service_principal: &ResourceInstance) -> Option<String> {
        let mut paths = ["client_id", "application_id"].into_iter();
        let named = paths.find_map(|path| self.application(service_principal, path));
        named.or_else(|| Some(service_principal.address.clone()))
    }
}

/// Where a cluster has the client id of the service principal that it runs as, if it does.
fn client_id_path(cluster: &ResourceInstance) -> Option<&'static str> {
    let block = path_in(
        cluster,
        "service_principal.0",
        "body.properties.servicePrincipalProfile",
    );
    let path = path_in(
        cluster,
        "service_principal.0.client_id",
        "body.properties.servicePrincipalProfile.clientId",
    );
    let has_identity = cluster.count("identity") > 0 || cluster.value("body.identity").is_object();
    // A cluster with managed identities says "msi" there.
    (!has_identity && cluster.value(block).is_object() && cluster.text(path) != Some("msi"))
        .then_some(path)
}

/// AKS names the identities that it makes after the cluster.
fn made_by(cluster: &ResourceInstance, identity: &str) -> Option<Id> {
    let name = cluster.text("name")?;
    let is_it = |part: &ClusterComponent| match part {
        ClusterComponent::AddOn(add_on) => {
            identity.eq_ignore_ascii_case(&format!("{add_on}-{name}"))
        }
        ClusterComponent::Kubelet => identity.eq_ignore_ascii_case(&format!("{name}-agentpool")),
        ClusterComponent::ControlPlane => false,
    };
    let (_, attribute) = parts(cluster).find(|(part, _)| is_it(part))?;
    Some(own_id(cluster, attribute))
}

fn principal_kind_of(resource: &ResourceInstance) -> PrincipalKind {
    match resource.kind.as_str() {
        "azuread_group" => PrincipalKind::Group,
        "azuread_user" => PrincipalKind::User,
        "azurerm_client_config" | "azuread_client_config" => PrincipalKind::Unstated,
        _ => PrincipalKind::ServicePrincipal,
    }
}

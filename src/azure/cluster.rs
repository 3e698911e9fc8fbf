//! What an AKS cluster says about itself. Snapshots store these types, so their serialized form is a released format.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Id, Scope};
use crate::input::Document;
use crate::model::Fact;

/// One managed cluster.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cluster {
    pub id: Scope,
    /// The client id, where the cluster runs as a service principal and so has no identities of its own.
    pub service_principal: Option<Id>,
    pub control_plane: Option<ManagedIdentity>,
    pub kubelet: Option<ManagedIdentity>,
    /// Those that are on, and any further identities, by name in lower case.
    pub add_ons: BTreeMap<String, Option<ManagedIdentity>>,
    /// Absent where it is off.
    #[serde(default)]
    pub oidc_issuer: Fact<String>,
    /// Values for a workload's variables.
    pub variables: BTreeMap<String, Vec<String>>,
    /// A workload's features that this cluster has on.
    pub features: BTreeSet<String>,
    /// As it was read, until the catalog's field rules have added to `variables` and `features`. It is never stored.
    #[serde(skip)]
    pub description: Option<ClusterDescription>,
}

/// All that Resource Manager says of a cluster, which is more than ids.
#[derive(Clone)]
pub struct ClusterDescription(pub Arc<Document>);

impl fmt::Debug for ClusterDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.origin.fmt(f)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ManagedIdentity {
    pub object_id: Id,
    pub client_id: Option<Id>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subnet {
    pub delegated_to_containers: bool,
    pub route_table: Option<Scope>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub network_security_group: Option<Scope>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nat_gateway: Option<Scope>,
}

/// A part of a cluster that has an identity.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ClusterComponent {
    ControlPlane,
    Kubelet,
    AddOn(String),
}

impl ClusterComponent {
    /// As a workload's `principal` names it.
    pub fn parse(text: &str) -> Option<Self> {
        match text.strip_prefix("aks/")? {
            "control-plane" => Some(Self::ControlPlane),
            "kubelet" => Some(Self::Kubelet),
            other => other
                .strip_prefix("add-on/")
                .filter(|name| !name.is_empty())
                .map(|name| Self::AddOn(name.to_owned())),
        }
    }

    /// The `--query` with which `az aks show` prints its object id.
    pub fn query(&self) -> String {
        match self {
            Self::ControlPlane => {
                "identity.principalId || values(identity.userAssignedIdentities)[0].principalId"
                    .to_owned()
            }
            Self::Kubelet => "identityProfile.kubeletidentity.objectId".to_owned(),
            Self::AddOn(name) if name.eq_ignore_ascii_case("webAppRouting") => {
                "ingressProfile.webAppRouting.identity.objectId".to_owned()
            }
            Self::AddOn(name) => format!("addonProfiles.{name}.identity.objectId"),
        }
    }
}

impl fmt::Display for ClusterComponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ControlPlane => f.write_str("the cluster's control plane identity"),
            Self::Kubelet => f.write_str("the cluster's kubelet identity"),
            Self::AddOn(name) => write!(f, "the identity of the cluster's {name} add-on"),
        }
    }
}

impl Cluster {
    /// Takes values for variables. What AKS made in the node resource group is left out: AKS has granted access to it.
    pub fn learn(&mut self, variables: BTreeMap<String, Vec<String>>) {
        let node_group = self
            .variables
            .get("node-resource-group")
            .and_then(|names| names.first())
            .cloned();
        let is_own = |scope: &Scope| {
            scope.resource_group().is_some_and(|group| {
                !node_group
                    .as_ref()
                    .is_some_and(|name| name.eq_ignore_ascii_case(group.name()))
            })
        };
        for (name, values) in variables {
            let (ids, mut values): (Vec<_>, Vec<_>) =
                values.into_iter().partition(|value| value.starts_with('/'));
            let own: BTreeSet<Scope> = ids.iter().map(|id| Scope::new(id)).filter(is_own).collect();
            if let ("workspace", Some(group)) =
                (name.as_str(), own.first().and_then(Scope::resource_group))
            {
                self.variables.insert(
                    "workspace-resource-group".to_owned(),
                    vec![group.to_string()],
                );
            }
            values.extend(own.iter().map(Scope::to_string));
            if !values.is_empty() {
                self.variables.insert(name, values);
            }
        }
    }

    pub fn has(&self, part: &ClusterComponent) -> bool {
        !matches!(part, ClusterComponent::AddOn(name) if !self.add_ons.contains_key(&name.to_lowercase()))
    }

    pub fn identity(&self, part: &ClusterComponent) -> Option<&ManagedIdentity> {
        match part {
            ClusterComponent::ControlPlane => self.control_plane.as_ref(),
            ClusterComponent::Kubelet => self.kubelet.as_ref(),
            ClusterComponent::AddOn(name) => self.add_ons.get(&name.to_lowercase())?.as_ref(),
        }
    }

    pub fn identities(&self) -> impl Iterator<Item = (ClusterComponent, &ManagedIdentity)> {
        let parts = [ClusterComponent::ControlPlane, ClusterComponent::Kubelet]
            .into_iter()
            .chain(self.add_ons.keys().cloned().map(ClusterComponent::AddOn));
        parts.filter_map(|part| self.identity(&part).map(|identity| (part, identity)))
    }
}

//! What an AKS cluster says about itself. Snapshots store these types, so their serialized form is a released format.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Id, Scope};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cluster {
    pub id: Scope,
    /// The client id, where the cluster runs as a service principal and so has no identities of its own.
    pub service_principal: Option<Id>,
    pub control_plane: Option<ManagedIdentity>,
    pub kubelet: Option<ManagedIdentity>,
    /// Those that are on, by name in lower case.
    pub add_ons: BTreeMap<String, Option<ManagedIdentity>>,
    /// Values for a workload's variables.
    pub variables: BTreeMap<String, Vec<String>>,
    /// A workload's features that this cluster has on.
    pub features: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ManagedIdentity {
    pub object_id: Id,
    pub client_id: Option<Id>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subnet {
    pub delegated_to_containers: bool,
    pub route_table: Option<Scope>,
}

/// A part of a cluster that has an identity.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    ControlPlane,
    Kubelet,
    AddOn(String),
}

impl Part {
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
            Self::AddOn(name) => format!("addonProfiles.{name}.identity.objectId"),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ControlPlane => f.write_str("the cluster's control plane identity"),
            Self::Kubelet => f.write_str("the cluster's kubelet identity"),
            Self::AddOn(name) => write!(f, "the identity of the cluster's {name} add-on"),
        }
    }
}

impl Cluster {
    pub fn has(&self, part: &Part) -> bool {
        !matches!(part, Part::AddOn(name) if !self.add_ons.contains_key(&name.to_lowercase()))
    }

    pub fn identity(&self, part: &Part) -> Option<&ManagedIdentity> {
        match part {
            Part::ControlPlane => self.control_plane.as_ref(),
            Part::Kubelet => self.kubelet.as_ref(),
            Part::AddOn(name) => self.add_ons.get(&name.to_lowercase())?.as_ref(),
        }
    }

    pub fn identities(&self) -> impl Iterator<Item = (Part, &ManagedIdentity)> {
        let parts = [Part::ControlPlane, Part::Kubelet]
            .into_iter()
            .chain(self.add_ons.keys().cloned().map(Part::AddOn));
        parts.filter_map(|part| self.identity(&part).map(|identity| (part, identity)))
    }
}

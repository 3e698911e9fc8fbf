//! The AKS clusters that were read, and which of them each identity belongs to.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::cluster::{Cluster, ClusterComponent};
use super::{Id, Scope};
use crate::model::Fact;

/// By id. Snapshots store it as that map.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Clusters {
    by_id: BTreeMap<Scope, Fact<Cluster>>,
    /// Made on first use, and again after any change.
    #[serde(skip)]
    identities: OnceLock<Identities>,
}

/// Where several clusters share an identity, the first counts.
#[derive(Debug, Clone, Default)]
struct Identities {
    parts: BTreeMap<Id, ClusterComponent>,
    by_client_id: BTreeMap<Id, Id>,
}

impl Clusters {
    /// The part of a cluster that a principal is.
    pub fn part_of(&self, object: &Id) -> Option<&ClusterComponent> {
        self.identities().parts.get(object)
    }

    pub fn object_id_of(&self, client: &Id) -> Option<&Id> {
        self.identities().by_client_id.get(client)
    }

    fn identities(&self) -> &Identities {
        self.identities.get_or_init(|| {
            let mut all = Identities::default();
            let clusters = self.by_id.values().filter_map(Fact::present);
            for (part, own) in clusters.flat_map(Cluster::identities) {
                all.parts.entry(own.object_id.clone()).or_insert(part);
                if let Some(client) = &own.client_id {
                    let entry = all.by_client_id.entry(client.clone());
                    entry.or_insert_with(|| own.object_id.clone());
                }
            }
            all
        })
    }
}

impl Deref for Clusters {
    type Target = BTreeMap<Scope, Fact<Cluster>>;

    fn deref(&self) -> &Self::Target {
        &self.by_id
    }
}

impl DerefMut for Clusters {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.identities.take();
        &mut self.by_id
    }
}

//! One document among the user's files.

use crate::input::{Document, Kind};
use crate::model::Origin;

/// A Kubernetes object, a cluster config, a policy, or any other document. A `List`'s items are one each.
#[derive(Clone)]
pub struct Resource {
    pub document: Document,
    /// What sort of document it is, if that can be told.
    pub format: Option<Kind>,
    /// The place among the paths of the folder that it was found in. `None` if the user named its file.
    pub found_in: Option<usize>,
    /// Its own place in the inventory.
    pub place: usize,
    /// The Kustomizations that deploy it, and that no other includes.
    pub built_by: Vec<Origin>,
}

/// Keys that only a TKG config has.
const TKG_KEYS: [&str; 8] = [
    "INFRASTRUCTURE_PROVIDER",
    "CLUSTER_PLAN",
    "CONTROL_PLANE_MACHINE_TYPE",
    "AZURE_CONTROL_PLANE_MACHINE_TYPE",
    "AZURE_NODE_MACHINE_TYPE",
    "AWS_NODE_AZ",
    "BASTION_HOST_ENABLED",
    "DISABLE_TMC_CLOUD_PERMISSIONS",
];

impl Resource {
    pub fn new(document: Document, found_in: Option<usize>, place: usize) -> Self {
        let has = |key| document.root.get(key).is_some();
        // What the user names gets the benefit of the doubt. In a folder, Helm's values may hold any one key.
        let is_certain = |format: &Kind| match format {
            Kind::TkgConfig => TKG_KEYS.into_iter().any(has),
            Kind::InstallConfig => has("apiVersion") || has("pullSecret"),
            Kind::Workload => has("schema"),
            _ => true,
        };
        let format = document
            .kind()
            .filter(|format| found_in.is_none() || is_certain(format));
        Self {
            document,
            format,
            found_in,
            place,
            built_by: Vec::new(),
        }
    }

    /// The group in `apiVersion`. Kubernetes' core kinds have none.
    pub fn api_group(&self) -> Option<&str> {
        let version = self.document.root.text_at("apiVersion")?;
        // A group that lacks its version is still that group.
        version
            .split_once('/')
            .map(|(group, _)| group)
            .or(version.contains('.').then_some(version))
    }

    pub fn kind(&self) -> Option<&str> {
        self.document.root.text_at("kind")
    }

    /// `GROUP/Kind`, or for a core kind just that.
    pub fn group_and_kind(&self) -> Option<String> {
        let kind = self.kind()?;
        Some(
            self.api_group()
                .map_or_else(|| kind.to_owned(), |group| format!("{group}/{kind}")),
        )
    }

    /// A Namespace is in none, even if a tool has stamped one on it.
    pub fn namespace(&self) -> Option<&str> {
        if self.kind() == Some("Namespace") {
            return None;
        }
        self.document.root.text_at("metadata.namespace")
    }

    pub fn name(&self) -> Option<&str> {
        self.document.root.text_at("metadata.name")
    }

    /// Whether it is a workload file or a shared set, and so belongs in the catalog.
    pub fn is_definition(&self) -> bool {
        matches!(self.format, Some(Kind::Workload | Kind::NeedSet))
    }
}

//! What a deployment is called, and what reading its files leaves to be said.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Serialize, Serializer};

use super::need::Cloud;
use super::origin::Origin;

/// The name of a deployment's cluster or object. Two deployments may share one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeploymentId {
    namespace: Option<String>,
    name: String,
}

impl DeploymentId {
    pub fn new(name: &str) -> Self {
        Self::namespaced(None, name)
    }

    /// The id of a Kubernetes object, shown as `NAMESPACE/NAME`.
    pub fn namespaced(namespace: Option<&str>, name: &str) -> Self {
        Self {
            namespace: namespace.map(str::to_owned),
            name: name.to_owned(),
        }
    }

    /// The name without its namespace.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether a user means this id by `text`, which may leave the namespace out.
    pub fn is_named(&self, text: &str) -> bool {
        text == self.name || text == self.to_string()
    }
}

impl fmt::Display for DeploymentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(namespace) = &self.namespace {
            write!(f, "{namespace}/")?;
        }
        f.write_str(&self.name)
    }
}

impl Serialize for DeploymentId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What was taken to be so where the user's files do not say.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ConfigAssumption {
    /// A workload file states it, in its own words.
    Stated(String),

    /// The installer takes these keys from this file, or else from the environment, and not from its config.
    TakenFrom {
        keys: Vec<String>,
        file: Option<String>,
    },
    /// A placeholder such as `${NAME:=default}` stands for its default.
    PlaceholderDefaults,
    /// The field that decides this feature is a placeholder.
    FeatureBothWays(String),
    /// The Cluster API object here is checked with its provider's defaults.
    WithoutItsCluster(Origin),
    /// An object whose region annotation is a placeholder is in the run's region.
    PlaceholderRegion,
    /// An adopted object has no settings beyond those in its manifest.
    AdoptedAsWritten,
    /// What stands here makes the controller assume another role, which is taken to be the one checked.
    ControllerAssumesRole(Origin),
    /// These URLs and files, which Kustomizations list, need nothing of a cloud.
    UnreadResources(BTreeSet<String>),
    /// Some objects are not for every copy of their controller, going by the repository's layout.
    OwnController,
    /// A plan's calls are those of this version of the AWS provider.
    ProviderVersion(String),
    /// A template's calls are those that this version of cfn-lint lists.
    HandlersVersion(String),
    /// The CredentialsRequests of one cloud were left out.
    OtherCloudLeftOut {
        checked: BTreeSet<Cloud>,
        going_by: CloudClue,
        left_out: Cloud,
        requests: usize,
    },
}

/// What tells which cloud a cluster runs on, when its manifests serve several.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CloudClue {
    AccessGiven,
    OtherWorkloads,
}

/// Something that a deployment depends on and that its needs do not cover.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ConfigUnseen {
    /// A workload file states it, in its own words.
    Stated(String),
    /// A controller is checked without any of its manifests.
    ManifestFields,
    /// The fields of this `GROUP/Kind` that the catalog does not map.
    UnmappedFields(String),
    /// The operations that an Azure wildcard covers besides read, write and delete.
    WildcardOperations(String),
}

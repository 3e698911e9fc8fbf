//! Which kinds are Cluster API's own, and which a provider's.

const PROVIDER_GROUPS: [&str; 2] = [
    "infrastructure.cluster.x-k8s.io/",
    "controlplane.cluster.x-k8s.io/",
];
pub const CLUSTER: &str = "cluster.x-k8s.io/Cluster";
pub const CLASS: &str = "cluster.x-k8s.io/ClusterClass";
/// A kind's template has its name and this.
pub const TEMPLATE: &str = "Template";

/// Whether this `GROUP/Kind` is read as part of a cluster. Its template is read as one of it.
pub fn is_providers_object(kind: &str) -> bool {
    is_providers(kind) && !kind.ends_with(TEMPLATE)
}

pub fn is_providers(kind: &str) -> bool {
    PROVIDER_GROUPS.iter().any(|group| kind.starts_with(group))
}

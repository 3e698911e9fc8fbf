//! Where the pods of a workload run, and what that tells of its variables.

use std::collections::BTreeMap;

use crate::azure::Scope;
use crate::azure::access::Access;
use crate::catalog::Selection;
use crate::model::Fact;

const CLUSTER: &str = "cluster";
const NODE_GROUP: &str = "node-resource-group";
/// The variables for a key vault's resource id, and for its name.
pub const VAULT: &str = "vault";
pub const VAULT_NAME: &str = "vault-name";

/// The same for the vault whose key encrypts a cluster's etcd.
pub const KMS_VAULT: &str = "kms-vault";
pub const KMS_VAULT_NAME: &str = "kms-vault-name";

/// A cluster that a pod may run in.
pub struct PodCluster<'a> {
    pub name: &'a str,
    /// Absent where it has none.
    pub issuer: Fact<&'a str>,
    /// How a plan's code would refer to its issuer.
    pub reference: Option<&'a str>,
}

pub fn has_pods(selection: &Selection) -> bool {
    selection.workload.pod_identities().next().is_some()
}

/// Whether the user says which clusters are meant.
pub fn names_clusters(selection: &Selection) -> bool {
    ["oidc-issuer", CLUSTER]
        .iter()
        .any(|name| selection.variables.contains_key(*name))
}

/// Those that the user names, else all that are known.
pub fn clusters<'a>(selection: &'a Selection, access: &'a Access) -> Vec<PodCluster<'a>> {
    if let Some(issuers) = selection.variables.get("oidc-issuer") {
        let given = |url: &'a String| PodCluster {
            name: url,
            issuer: Fact::Present(url),
            reference: None,
        };
        return issuers.iter().map(given).collect();
    }
    let mut all = BTreeMap::new();
    for (id, cluster) in access.answers.clusters.iter() {
        let issuer = match cluster {
            Fact::Present(cluster) => cluster.oidc_issuer.as_ref(),
            Fact::Absent => Fact::NOT_COVERED,
            Fact::Unread(why) => Fact::Unread(why.clone()),
        };
        all.insert(id, (issuer, None));
    }
    for (id, planned) in &access.answers.directory.planned.issuers {
        all.insert(id, (planned.url.as_ref(), Some(planned.reference.as_str())));
    }
    all.retain(|id, _| is_meant(id, selection, access));
    let cluster = |(id, (issuer, reference)): (&'a Scope, (Fact<&'a String>, _))| PodCluster {
        name: id.name(),
        issuer: issuer.map(String::as_str),
        reference,
    };
    all.into_iter().map(cluster).collect()
}

/// The clusters that are named by their resource ids.
pub fn cluster_ids(selection: &Selection) -> Vec<Scope> {
    let values = selection.variables.get(CLUSTER).into_iter().flatten();
    let ids = values.filter_map(|value| Scope::parse(value).ok());
    ids.filter(|id| id.is_a("managedClusters")).collect()
}

/// A cluster goes by its id, its name, or its address in a plan.
fn is_meant(id: &Scope, selection: &Selection, access: &Access) -> bool {
    let reference = access.planned.scope_references.get(id);
    let address = reference.and_then(|it| it.strip_suffix(".id"));
    let names_it = |value: &String| {
        Scope::new(value) == *id || value.eq_ignore_ascii_case(id.name()) || address == Some(value)
    };
    (selection.variables.get(CLUSTER)).is_none_or(|values| values.iter().any(names_it))
}

/// Fills in the node resource group of the pod's only cluster.
pub fn learn(selection: &mut Selection, access: &Access) {
    let clusters = access.clusters();
    let meant = Vec::from_iter(clusters.filter(|it| is_meant(&it.id, selection, access)));
    let node_group = match meant.as_slice() {
        [only] => only.variables.get(NODE_GROUP).cloned(),
        _ => None,
    };
    fill_in(selection, NODE_GROUP, node_group);
}

/// Fills in the id of a vault that is given only by name. That is its host's, so no other has it.
pub fn learn_vaults(selection: &mut Selection, access: &Access) {
    let id_of = |name: &String| {
        let mut all = access.answers.vaults.keys();
        Some((all.find(|id| id.name().eq_ignore_ascii_case(name))?).to_string())
    };
    for (by_id, by_name) in [(VAULT, VAULT_NAME), (KMS_VAULT, KMS_VAULT_NAME)] {
        let names = selection.variables.get(by_name);
        let vaults = names.and_then(|names| names.iter().map(id_of).collect());
        fill_in(selection, by_id, vaults);
    }
}

fn fill_in(selection: &mut Selection, name: &str, values: Option<Vec<String>>) {
    if let Some(values) = values.filter(|_| selection.workload.variables.contains_key(name)) {
        selection.variables.entry(name.to_owned()).or_insert(values);
    }
}

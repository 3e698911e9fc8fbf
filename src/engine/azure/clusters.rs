//! Which AKS clusters a deployment means. Each is a deployment of its own.

use std::collections::BTreeSet;

use crate::azure::Scope;
use crate::azure::access::Access;
use crate::azure::cluster::ClusterComponent;
use crate::catalog::{Identity, Selection};
use crate::engine::evidence::Evidence;
use crate::engine::target::Target;
use crate::model::{Cloud, DeploymentId, Error, Result};

const CLUSTER: &str = "cluster";

/// The part of a cluster that the catalog says an identity is.
pub fn component_of(identity: &Identity) -> Option<ClusterComponent> {
    ClusterComponent::parse(&identity.principal_template()?.to_string())
}

/// The targets, where one that runs in AKS stands once for each of its clusters.
pub fn one_for_each_cluster(
    targets: &[Target],
    evidence: Option<&Evidence>,
) -> Result<Vec<Target>> {
    let nothing = Access::default();
    let access = evidence.map_or(&nothing, |evidence| &evidence.azure);
    let mut all = Vec::new();
    for target in targets {
        // Other workloads may mean anything by `cluster`.
        let in_aks = |selection: &&Selection| {
            selection.workload.cloud == Cloud::Azure
                && selection
                    .workload
                    .identities
                    .iter()
                    .any(|identity| component_of(identity).is_some())
        };
        let Some(selection) = target.selection().filter(in_aks) else {
            all.push(target.clone());
            continue;
        };
        let clusters = match selection.variables.get(CLUSTER) {
            Some(values) => named(values, access)?,
            None => in_files(selection, access)
                .into_iter()
                .map(|id| (id, None))
                .collect(),
        };
        if clusters.is_empty() {
            all.push(target.clone());
        }
        for (id, value) in clusters {
            let mut selection = selection.clone();
            if let Some(value) = value {
                selection
                    .variables
                    .insert(CLUSTER.to_owned(), vec![value.clone()]);
            }
            all.push(Target {
                id: Some(DeploymentId::new(id.name())),
                aks_cluster: Some(id),
                ..target.with_selection(selection)
            });
        }
    }
    Ok(all)
}

/// What the variable `cluster` would take for it: its address in a plan, or its id.
pub fn address_or_id(cluster: &Scope, evidence: Option<&Evidence>) -> String {
    let reference =
        evidence.and_then(|evidence| evidence.azure.planned.scope_references.get(cluster));
    match reference.and_then(|reference| reference.strip_suffix(".id")) {
        Some(address) => address.to_owned(),
        None => cluster.to_string(),
    }
}

/// Each cluster once, with the value that names it.
fn named<'a>(values: &'a [String], access: &Access) -> Result<Vec<(Scope, Option<&'a String>)>> {
    let (mut clusters, mut seen) = (Vec::new(), BTreeSet::new());
    for value in values {
        let mut references = access.planned.scope_references.iter();
        let id =
            match references.find(|(_, reference)| reference.strip_suffix(".id") == Some(value)) {
                Some((id, _)) => id.clone(),
                None => Scope::parse(value)?,
            };
        if !id.is_a("managedClusters") {
            return Err(Error::new(format!("`{id}` is not an AKS cluster"))
                .cure("give what `az aks show --query id` prints"));
        }
        if seen.insert(id.clone()) {
            clusters.push((id, Some(value)));
        }
    }
    Ok(clusters)
}

/// An add-on's workload is for the clusters that have the add-on, if any does.
fn in_files(selection: &Selection, access: &Access) -> Vec<Scope> {
    let clusters = &access.answers.clusters;
    let main = selection.workload.identities.first().and_then(component_of);
    let Some(add_on @ ClusterComponent::AddOn(_)) = main else {
        return clusters.keys().cloned().collect();
    };
    let may_have_it = clusters
        .iter()
        .filter(|(_, cluster)| cluster.present().is_none_or(|cluster| cluster.has(&add_on)));
    let chosen: Vec<Scope> = may_have_it.map(|(id, _)| id.clone()).collect();
    if chosen.is_empty() {
        clusters.keys().cloned().collect()
    } else {
        chosen
    }
}

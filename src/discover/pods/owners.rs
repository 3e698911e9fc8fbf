//! Which workload a service account belongs to, going by its name.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::catalog::{Catalog, RunsOn};
use crate::discover::chosen::ChosenWorkloads;
use crate::model::{Cloud, Result};

/// A workload, and one of its identities if it has several that run in pods.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Owner {
    pub workload: String,
    pub identity: Option<String>,
}

/// The owner of each name. Where the user `named_workloads`, accounts add no others.
pub fn owners(
    cloud: Cloud,
    names: &[Option<&str>],
    named_workloads: bool,
    chosen: &ChosenWorkloads,
    catalog: &Catalog,
) -> Result<Vec<Option<Owner>>> {
    let in_run: BTreeSet<&str> = pod_workloads(chosen, cloud).collect();
    let mut workloads = catalog.workload_names();
    workloads.extend(&in_run);
    // Answering means resolving the workload, so it is done once for each.
    let mut answers = HashMap::new();
    let mut has_one_pod = |name| {
        *answers.entry(name).or_insert_with(|| {
            let workload = catalog.workload(name);
            if workload.as_ref().is_ok_and(|it| it.cloud != cloud) {
                return false;
            }
            let pods = workload.map(|workload| {
                let ways = workload.identities.iter().flat_map(|it| &it.runs_on);
                ways.filter(|way| RunsOn::is_pod(way)).count()
            });
            pods.as_ref().is_ok_and(|pods| *pods == 1)
                || (in_run.contains(name) && pods.unwrap_or(0) == 0)
        })
    };
    let mut owners = Vec::new();
    for name in names.iter().map(|name| name.unwrap_or_default()) {
        let words = format!("-{name}-");
        let owner = match catalog.runs_as(name, cloud)? {
            Some((workload, identity)) => Some((workload, Some(identity))),
            None => workloads
                .iter()
                .copied()
                .filter(|own| {
                    words.contains(&format!("-{}-", stem(own, cloud))) && has_one_pod(*own)
                })
                .max_by_key(|own| own.len())
                .map(|own| (own.to_owned(), None)),
        };
        owners.push(
            owner
                .filter(|(workload, _)| !named_workloads || chosen.contains(workload))
                .map(|(workload, identity)| Owner { workload, identity }),
        );
    }
    keep_controllers(names, &mut owners);
    Ok(owners)
}

/// The part of a workload's name that its accounts' names hold: `velero` of `velero-azure`.
fn stem(workload: &str, cloud: Cloud) -> &str {
    match cloud {
        Cloud::Aws => workload,
        Cloud::Azure => workload.strip_suffix("-azure").unwrap_or(workload),
    }
}

/// The workloads of the run on a cloud that have, or may have, a pod.
pub fn pod_workloads(chosen: &ChosenWorkloads, cloud: Cloud) -> impl Iterator<Item = &str> {
    let all = chosen.workloads().filter(move |it| it.cloud == cloud);
    all.filter(|workload| workload.pod_identities().next().is_some())
        .map(|workload| workload.name.as_str())
}

/// Charts make accounts for webhooks and node agents too.
fn keep_controllers(names: &[Option<&str>], owners: &mut [Option<Owner>]) {
    let is_a_controllers = |name: &Option<&str>| name.is_some_and(|it| it.contains("controller"));
    let with_controller: HashSet<Owner> = names
        .iter()
        .zip(&*owners)
        .filter(|(name, _)| is_a_controllers(name))
        .filter_map(|(_, owner)| owner.clone())
        .collect();
    for (name, owner) in names.iter().zip(owners) {
        owner.take_if(|owner| !is_a_controllers(name) && with_controller.contains(owner));
    }
}

//! Telling a run's deployments apart: one for each AKS cluster, a name for each, and the choice among them.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;

use super::azure;
use super::evidence::Evidence;
use super::target::Target;
use crate::discover::Installer;
use crate::model::{Cloud, DeploymentId, DeploymentName, Error, Origin, Result, text};

/// The targets, with one for each AKS cluster that a deployment may mean, and each with its name and installer.
pub fn named(targets: &[Target], evidence: Option<&Evidence>) -> Result<Vec<Target>> {
    let mut targets = azure::one_for_each_cluster(targets, evidence)?;
    let mut by_workload = HashMap::<String, Vec<&mut Target>>::new();
    for target in &mut targets {
        by_workload
            .entry(target.workload_name().to_owned())
            .or_default()
            .push(target);
    }
    let is_one_of_several = by_workload
        .values()
        .any(|deployments| deployments.len() > 1);
    for deployments in by_workload.values_mut() {
        name_each(deployments, is_one_of_several, evidence);
    }
    share_installers(&mut targets, is_one_of_several);
    Ok(targets)
}

/// Those that the user chose by id or source; all where there is no choice.
pub fn chosen(mut targets: Vec<Target>, wanted: &[String]) -> Result<Vec<Target>> {
    if wanted.is_empty() {
        return Ok(targets);
    }
    let names = || targets.iter().filter_map(|target| target.name.as_ref());
    if let Some(unknown) = wanted
        .iter()
        .find(|text| !names().any(|name| name.answers_to(text)))
    {
        let known: IndexSet<String> = names().map(ToString::to_string).collect();
        let cure = if known.is_empty() {
            "nothing here names a cluster or a service account; leave --deployment out".to_owned()
        } else {
            format!("use one of: {}", text::some_of(known))
        };
        return Err(Error::new(format!("unknown deployment `{unknown}`")).cure(cure));
    }
    targets.retain(|target| wanted.iter().any(|text| target.answers_to(text)));
    Ok(targets)
}

/// For the deployments of one workload. One without an id goes by its file, and so do two with the same id.
fn name_each(
    deployments: &mut [&mut Target],
    is_one_of_several: bool,
    evidence: Option<&Evidence>,
) {
    let is_alone = deployments.len() == 1;
    let mut by_id = BTreeMap::<DeploymentId, Vec<&mut Target>>::new();
    for target in deployments {
        let id = match (&target.id, &target.origin) {
            (Some(id), _) => id.clone(),
            (None, Some(origin)) if !is_alone => DeploymentId::new(&origin.file),
            (None, _) => continue,
        };
        by_id.entry(id).or_default().push(target);
    }
    for (id, namesakes) in by_id {
        let sources = sources(&namesakes, evidence);
        for (target, source) in namesakes.into_iter().zip(sources) {
            target.name = Some(DeploymentName {
                id: id.clone(),
                source,
                file: target
                    .origin
                    .as_ref()
                    .and_then(Origin::path)
                    .map(str::to_owned),
                is_one_of_several,
            });
        }
    }
}

/// The least that tells deployments with one id apart: nothing, their files, or their files and lines.
fn sources(namesakes: &[&mut Target], evidence: Option<&Evidence>) -> Vec<Option<String>> {
    if namesakes.len() == 1 {
        return vec![None];
    }
    let mut per_file = HashMap::<&str, usize>::new();
    for origin in namesakes.iter().filter_map(|target| target.origin.as_ref()) {
        *per_file.entry(&origin.file).or_default() += 1;
    }
    let source = |target: &&mut Target| match (&target.aks_cluster, &target.origin) {
        (Some(cluster), _) => Some(azure::address_or_id(cluster, evidence)),
        (None, Some(origin)) if per_file.get(&*origin.file) == Some(&1) => {
            Some(origin.file.to_string())
        }
        (None, origin) => origin.as_ref().map(ToString::to_string),
    };
    namesakes.iter().map(source).collect()
}

/// A config's credentials also serve what is checked beside it, but never another cluster.
fn share_installers(targets: &mut [Target], is_one_of_several: bool) {
    let cluster = |target: &Target| -> (Cloud, Option<DeploymentName>) {
        (
            target.cloud(),
            if is_one_of_several {
                target.name.clone()
            } else {
                None
            },
        )
    };
    let mut installers = HashMap::<_, Installer>::new();
    for target in targets.iter() {
        if let Some(installer) = &target.installer {
            installers
                .entry(cluster(target))
                .or_insert_with(|| installer.clone());
        }
    }
    for target in targets
        .iter_mut()
        .filter(|target| target.installer.is_none())
    {
        target.installer = installers.get(&cluster(target)).cloned();
    }
}

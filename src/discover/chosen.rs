//! The workloads of a run, while their documents are still being read.

use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::deployment::Deployment;
use super::layout::Layout;
use super::served::{Served, hand_out};
use crate::catalog::{Catalog, Selection, Workload};
use crate::model::{Error, Origin, Result};

/// By name, in the order in which they were asked for. A run has one version of each.
#[derive(Default)]
pub struct ChosenWorkloads(IndexMap<String, ChosenWorkload>);

pub struct ChosenWorkload {
    pub workload: Arc<Workload>,
    /// Those that documents describe. With none, the workload is deployed once, with its defaults.
    pub deployments: Vec<Deployment>,
    pub objects: Vec<Served>,
}

impl ChosenWorkloads {
    /// Adds `NAME` or `NAME@VERSION`.
    pub fn add_named(&mut self, reference: &str, catalog: &Catalog) -> Result<()> {
        let workload = catalog.workload(reference).map_err(|error| {
            if error.origin.is_none() && looks_like_a_path(reference) {
                error.cure("pass files and folders with -f")
            } else {
                error
            }
        })?;
        let known = self.0.get(&workload.name);
        if known.is_none_or(|known| known.workload.version != workload.version) {
            self.add(workload.into())?;
        }
        Ok(())
    }

    /// Adds a workload whose name is not yet taken.
    pub fn add(&mut self, workload: Arc<Workload>) -> Result<&mut ChosenWorkload> {
        match self.0.entry(workload.name.clone()) {
            Entry::Occupied(taken) => {
                Err(Error::new(format!("`{}` is asked for twice", taken.key()))
                    .cure("check each in a run of its own"))
            }
            Entry::Vacant(free) => Ok(free.insert(ChosenWorkload::new(workload))),
        }
    }

    /// Adds a workload that documents spell out themselves, as a policy does.
    pub fn add_written(&mut self, selection: Selection) -> Result<()> {
        let chosen = self.add(selection.workload.clone())?;
        chosen.deployments.push(Deployment {
            origin: Some(chosen.workload.origin.clone()),
            ..Deployment::new(selection)
        });
        Ok(())
    }

    /// A workload at the version that the command line named, else the catalog's newest.
    pub fn choose(&mut self, name: &str, catalog: &Catalog) -> Result<&mut ChosenWorkload> {
        Ok(match self.0.entry(name.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => free.insert(ChosenWorkload::new(catalog.workload(name)?.into())),
        })
    }

    /// A deployment with a workload's defaults, for the document at `origin` to fill in. The workload is not chosen yet.
    pub fn blank_deployment(
        &self,
        name: &str,
        catalog: &Catalog,
        origin: &Origin,
    ) -> Result<Deployment> {
        let workload = match self.0.get(name) {
            Some(known) => known.workload.clone(),
            None => catalog.workload(name)?.into(),
        };
        Ok(Deployment {
            origin: Some(origin.clone()),
            ..Deployment::new(Selection::new(workload))
        })
    }

    /// Adds each to its workload, which is chosen if it was not.
    pub fn add_deployments(&mut self, deployments: Vec<Deployment>) {
        for deployment in deployments {
            let workload = &deployment.selection.workload;
            let chosen = self.0.entry(workload.name.clone());
            let chosen = chosen.or_insert_with(|| ChosenWorkload::new(workload.clone()));
            chosen.deployments.push(deployment);
        }
    }

    /// Forgets a workload if it came to no deployment and no object.
    pub fn drop_if_idle(&mut self, name: &str) {
        let is_idle = |it: &ChosenWorkload| it.deployments.is_empty() && it.objects.is_empty();
        if self.0.get(name).is_some_and(is_idle) {
            self.0.shift_remove(name);
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn workloads(&self) -> impl Iterator<Item = &Workload> {
        self.0.values().map(|chosen| &*chosen.workload)
    }

    pub fn into_deployments(self, layout: &Layout) -> Vec<Deployment> {
        let mut all = Vec::new();
        for mut chosen in self.0.into_values() {
            let mut deployments = chosen.take_deployments();
            hand_out(&chosen.objects, &mut deployments, layout);
            all.extend(deployments);
        }
        all
    }
}

impl ChosenWorkload {
    fn new(workload: Arc<Workload>) -> Self {
        Self {
            workload,
            deployments: Vec::new(),
            objects: Vec::new(),
        }
    }

    /// Its deployments so far, of which there is at least one.
    pub fn take_deployments(&mut self) -> Vec<Deployment> {
        if self.deployments.is_empty() {
            vec![Deployment::new(Selection::new(self.workload.clone()))]
        } else {
            std::mem::take(&mut self.deployments)
        }
    }
}

fn looks_like_a_path(reference: &str) -> bool {
    reference.contains('/')
        || [".yaml", ".yml", ".json"]
            .iter()
            .any(|ending| reference.ends_with(ending))
}

//! What a repository shows of which of its files are deployed together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::checkouts::Checkouts;
use super::kustomize::{Pointer, endings, from_the_top, path_of};
use super::resource::Resource;
use crate::model::Origin;

/// How Argo CD names the cluster that it runs in.
const OWN_CLUSTER: [&str; 2] = ["in-cluster", "https://kubernetes.default.svc"];

#[derive(Default)]
pub struct Layout {
    /// The Kustomizations that deploy each document that could run a controller.
    builds: HashMap<Origin, Vec<Origin>>,
    /// Who has Flux or Argo CD deploy a folder, by its path up to any placeholder. `None` deploys to another cluster.
    pointers: HashMap<PathBuf, Vec<Option<PathBuf>>>,
    checkouts: Checkouts,
    /// Some file was reached by two paths, so any may lie in more folders than it seems to.
    pub has_links: bool,
}

impl Layout {
    pub fn new(resources: &[Resource], checkouts: &Checkouts) -> Self {
        let mut layout = Self {
            checkouts: checkouts.clone(),
            ..Self::default()
        };
        for resource in resources {
            let origin = &resource.document.origin;
            if matches!(resource.kind(), Some("ServiceAccount" | "HelmRelease")) {
                let builds = layout.builds.entry(origin.clone()).or_default();
                builds.extend(resource.built_by.iter().cloned());
            }
            for pointer in Pointer::all_in(resource) {
                let from = (!is_for_elsewhere(resource)).then(|| path_of(origin));
                let path = from_the_top(pointer.fixed_path());
                layout.pointers.entry(path).or_default().push(from);
            }
        }
        layout
    }

    pub fn builds_of(&self, document: &Origin) -> &[Origin] {
        self.builds.get(document).map_or(&[], Vec::as_slice)
    }

    /// Whether a file lies in a folder, and nothing outside that folder deploys it.
    pub fn keeps_to(&self, file: &Origin, folder: &Path) -> bool {
        let file = path_of(file);
        // A pointer's path starts at its repository, which may be anywhere.
        let whole = self.checkouts.absolute(&file);
        let paths = whole.ancestors().flat_map(endings).chain([PathBuf::new()]);
        let mut pointers = paths.filter_map(|it| self.pointers.get(&it)).flatten();
        !self.has_links
            && file.starts_with(folder)
            && pointers.all(|from| from.as_ref().is_some_and(|it| it.starts_with(folder)))
    }
}

fn is_for_elsewhere(deployer: &Resource) -> bool {
    let root = &deployer.document.root;
    let spec = root.at("spec.template.spec").or(root.get("spec"));
    let mut clusters = ["destination.name", "destination.server"]
        .into_iter()
        .filter_map(|it| spec?.text_at(it));
    root.at("spec.kubeConfig").is_some() || clusters.any(|it| !OWN_CLUSTER.contains(&it))
}

//! Flux's Kustomizations and Argo CD's Applications, each of which points at a folder to deploy.

use std::path::Path;

use super::application_set::has_hidden_changes;
use super::folders::{Folders, from_the_top};
use crate::discover::resource::Resource;
use crate::input::Node;
use crate::input::placeholder::is_final;

const OF_FLUX: &str = "kustomize.toolkit.fluxcd.io/Kustomization";
/// The source that `flux bootstrap` makes for the repository that it writes to.
const OWN_SOURCE: &str = "flux-system";
/// Where Argo CD names a folder of the repository.
const ARGO_SOURCES: [&str; 5] = [
    "spec.source",
    "spec.sourceHydrator.drySource",
    "spec.template.spec.source",
    "spec.sources",
    "spec.template.spec.sources",
];
/// With none of these, Flux deploys a folder as it is written.
const FLUX_CHANGES: [&str; 9] = [
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "components",
    "targetNamespace",
    "namePrefix",
    "nameSuffix",
    "commonMetadata",
    "postBuild",
];

pub struct Pointer<'a> {
    pub resource: &'a Resource,
    /// The part of it that has the `path`.
    pub source: &'a Node,
}

/// What a pointer leads to among the files.
pub enum Aim<'f> {
    At(&'f Path),
    AtOneOf(Vec<&'f Path>),
    /// Perhaps at these, or at some folder in them.
    Within(Vec<&'f Path>),
    Elsewhere,
}

impl<'a> Pointer<'a> {
    pub fn all_in(resource: &'a Resource) -> Vec<Self> {
        // Flux takes a missing path for the top of its source.
        let is_of_top = |source: &Node| is_of_flux(resource) && source.get("sourceRef").is_some();
        let sources = Self::sources_in(resource).into_iter();
        sources
            .filter(|source| source.get("path").is_some() || is_of_top(source))
            .map(|source| Self { resource, source })
            .collect()
    }

    /// Also those that are no folder.
    pub fn sources_in(resource: &'a Resource) -> Vec<&'a Node> {
        let places = match resource.api_group() {
            Some("argoproj.io") => ARGO_SOURCES.as_slice(),
            _ if is_of_flux(resource) => &["spec"],
            _ => &[],
        };
        let root = &resource.document.root;
        places.iter().flat_map(|place| root.all_at(place)).collect()
    }

    pub fn path(&self) -> &'a str {
        self.source.text_at("path").unwrap_or("./")
    }

    /// Its path up to the folder that has a placeholder.
    pub fn fixed_path(&self) -> &'a str {
        match self.path().split_once(['$', '{', '*']) {
            Some((start, _)) => start.rsplit_once('/').map_or("", |(above, _)| above),
            None => self.path(),
        }
    }

    /// The part of it that has `patches` and so on, if it has any.
    pub fn settings(&self) -> &'a Node {
        let of_argo = self
            .source
            .get("kustomize")
            .filter(|_| !is_of_flux(self.resource));
        of_argo.unwrap_or(self.source)
    }

    pub fn changes_objects(&self) -> bool {
        let has = |key: &&str| self.source.get(key).is_some();
        has(&"kustomize") || FLUX_CHANGES.iter().any(has)
    }

    /// Whether it makes changes that are not followed.
    pub fn is_opaque(&self) -> bool {
        has_hidden_changes(&self.resource.document.root)
    }

    /// The namespace that Argo CD gives the objects that have none.
    pub fn default_namespace(&self) -> Option<&'a str> {
        let root = &self.resource.document.root;
        let spec = root.at("spec.template.spec").or(root.get("spec"))?;
        let takes_all = ["helm", "plugin", "directory.include", "directory.exclude"]
            .iter()
            .all(|it| self.source.at(it).is_none());
        (spec.text_at("destination.namespace")).filter(|it| takes_all && is_final(it))
    }

    /// Whether it deploys what is in the folders of a folder that has no Kustomization.
    pub fn descends(&self) -> bool {
        is_of_flux(self.resource) || self.source.text_at("directory.recurse") == Some("true")
    }

    /// `is_kustomized` says whether a folder has a Kustomization.
    pub fn aim<'f>(&self, folders: &Folders<'f>, is_kustomized: impl Fn(&Path) -> bool) -> Aim<'f> {
        let file = &self.resource.document.origin;
        let mut named = folders.named(self.fixed_path(), file);
        if self.fixed_path() != self.path() {
            return Aim::Within(named);
        }
        let path = from_the_top(self.path());
        if self.source.text_at("sourceRef.name") == Some(OWN_SOURCE)
            && let Some(own) = folders.in_repository_of(file, &path)
        {
            return Aim::At(own);
        }
        if path.as_os_str().is_empty() {
            // Every repository has a top, and most that are deployed whole are somebody else's.
            named.retain(|top| is_kustomized(top));
            if !named.is_empty() {
                return Aim::Within(named);
            }
        }
        match named.as_slice() {
            [] => Aim::Elsewhere,
            [only] if folders.may_be_top_above(only, &path, file) => Aim::At(only),
            [_] => Aim::Within(named),
            _ => Aim::AtOneOf(named),
        }
    }
}

fn is_of_flux(resource: &Resource) -> bool {
    resource.kind() == Some("Kustomization")
        && resource.group_and_kind().as_deref() == Some(OF_FLUX)
}

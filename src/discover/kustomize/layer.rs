//! Kustomizations, Kustomize's own, Flux's and Argo CD's, and which of them are deployed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use crate::discover::resource::Resource;
use crate::input::Node;
use crate::model::without_dots;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const OF_FLUX: &str = "kustomize.toolkit.fluxcd.io/Kustomization";
/// Where Argo CD names a folder of the repository.
const ARGO_SOURCES: [&str; 4] = [
    "spec.source",
    "spec.template.spec.source",
    "spec.sources",
    "spec.template.spec.sources",
];
/// With none of these, Flux deploys a plain folder as it is written.
const FLUX_CHANGES: [&str; 7] = [
    "patches",
    "components",
    "targetNamespace",
    "namePrefix",
    "nameSuffix",
    "commonMetadata",
    "postBuild.substitute",
];

/// One Kustomization.
pub struct Layer<'a> {
    pub resource: &'a Resource,
    /// The part of it that has its `namePrefix` and so on.
    pub settings: &'a Node,
    pub folder: PathBuf,
    /// Files and folders, each with the field that names it.
    pub resources: Vec<(PathBuf, &'a Node)>,
    pub components: Vec<PathBuf>,
}

/// Those among the files.
pub struct Layers<'a> {
    all: Vec<Layer<'a>>,
    by_folder: HashMap<PathBuf, usize>,
    /// The folders that Argo CD deploys as they are.
    applied: HashSet<PathBuf>,
}

impl<'a> Layer<'a> {
    pub fn is_one(resource: &Resource) -> bool {
        is_file_of_kustomize(resource) || is_of_flux(resource)
    }

    fn of_file(resource: &'a Resource) -> Self {
        let file = plain_path(Path::new(&*resource.document.origin.file));
        let folder = file.parent().map(Path::to_owned).unwrap_or_default();
        let listed = |key| {
            let entries = resource.document.root.all_at(key).into_iter();
            entries.filter_map(|entry| Some((plain_path(&folder.join(entry.text()?)), entry)))
        };
        Self {
            resource,
            settings: &resource.document.root,
            resources: listed("resources").chain(listed("bases")).collect(),
            components: listed("components").map(|(path, _)| path).collect(),
            folder,
        }
    }

    /// One of Flux's or Argo CD's, over a folder.
    fn over(folder: &Path, resource: &'a Resource, settings: &'a Node) -> Self {
        let components = settings
            .all_at("components")
            .into_iter()
            .filter_map(Node::text);
        Self {
            resource,
            settings,
            resources: vec![(folder.to_owned(), settings)],
            components: components.map(|it| plain_path(&folder.join(it))).collect(),
            folder: folder.to_owned(),
        }
    }

    pub fn namespace(&self) -> Option<&'a str> {
        (self.settings.text_at("namespace")).or(self.settings.text_at("targetNamespace"))
    }

    pub fn affixes(&self) -> (&'a str, &'a str) {
        let text = |key| self.settings.text_at(key).unwrap_or_default();
        (text("namePrefix"), text("nameSuffix"))
    }
}

impl<'a> Layers<'a> {
    pub fn new(resources: &'a [Resource]) -> Self {
        let files = resources.iter().filter(|it| is_file_of_kustomize(it));
        let mut all: Vec<Layer<'_>> = files.map(Layer::of_file).collect();
        let folders = all.iter().map(|layer| layer.folder.clone());
        let by_folder: HashMap<PathBuf, usize> = folders.zip(0..).collect();
        let folders = Folders::new(by_folder.keys());
        let (mut applied, mut of_plain_folders) = (HashSet::new(), Vec::new());
        for resource in resources {
            let sources = sources(resource);
            for source in &sources {
                let folder = source.get("path").and_then(|it| folders.only(it));
                let of_argo = source.get("kustomize").filter(|_| sources.len() == 1);
                match (folder, of_argo) {
                    (Some(folder), _) if is_of_flux(resource) => {
                        all.push(Layer::over(folder, resource, source))
                    }
                    (Some(folder), Some(settings)) => {
                        all.push(Layer::over(folder, resource, settings))
                    }
                    (Some(folder), None) => applied.extend([folder.to_owned()]),
                    (None, _) if is_of_flux(resource) => of_plain_folders.push((resource, *source)),
                    (None, _) => {}
                }
            }
        }
        all.extend(generated(&of_plain_folders, resources, &by_folder));
        Self {
            all,
            by_folder,
            applied,
        }
    }

    pub fn all(&self) -> &[Layer<'a>] {
        &self.all
    }

    pub fn at(&self, folder: &Path) -> Option<&Layer<'a>> {
        self.all.get(*self.by_folder.get(folder)?)
    }

    /// A base is deployed only through those that include it.
    pub fn roots(&self) -> impl Iterator<Item = &Layer<'a>> {
        let mut included = HashSet::new();
        for layer in &self.all {
            included.extend(layer.resources.iter().map(|(path, _)| path));
            included.extend(&layer.components);
        }
        self.all.iter().filter(move |layer| {
            !is_file_of_kustomize(layer.resource)
                || !included.contains(&layer.folder)
                || self.applied.contains(&layer.folder)
        })
    }
}

/// The parts of a Flux Kustomization or an Argo CD Application whose `path` is a folder that it deploys.
pub fn sources(resource: &Resource) -> Vec<&Node> {
    let paths = match resource.api_group() {
        Some("argoproj.io") => ARGO_SOURCES.as_slice(),
        _ if is_of_flux(resource) => &["spec"],
        _ => &[],
    };
    let all = paths
        .iter()
        .flat_map(|path| resource.document.root.all_at(path));
    all.filter(|source| source.get("path").is_some()).collect()
}

/// For a folder with no Kustomization, Flux makes one that lists all that is in it.
fn generated<'a>(
    of_flux: &[(&'a Resource, &'a Node)],
    resources: &[Resource],
    kustomized: &HashMap<PathBuf, usize>,
) -> Vec<Layer<'a>> {
    let changes = |settings: &Node| FLUX_CHANGES.iter().any(|path| settings.at(path).is_some());
    if !of_flux.iter().any(|(_, settings)| changes(settings)) {
        return Vec::new();
    }
    let file_of = |it: &Resource| plain_path(Path::new(&*it.document.origin.file));
    let files: BTreeSet<PathBuf> = resources.iter().map(file_of).collect();
    let above = files.iter().flat_map(|file| file.ancestors().skip(1));
    let above: BTreeSet<PathBuf> = above.map(Path::to_owned).collect();
    let folders = Folders::new(&above);
    let over = |&(resource, settings): &(_, &'a Node)| {
        Some(Layer::over(
            folders.only(settings.get("path")?)?,
            resource,
            settings,
        ))
    };
    let mut layers = Vec::from_iter(of_flux.iter().filter_map(over));
    let changed = layers.iter().filter(|layer| changes(layer.settings));
    let changed: HashSet<PathBuf> = changed.map(|layer| layer.folder.clone()).collect();
    layers.retain(|layer| changed.contains(&layer.folder));
    for layer in &mut layers {
        let is_within = |path: &Path| path.starts_with(&layer.folder);
        let below = files
            .range(layer.folder.clone()..)
            .take_while(|it| is_within(it));
        let listed = below.map(|file| {
            let inner = file.ancestors().take_while(|it| is_within(it));
            inner
                .filter(|it| kustomized.contains_key(*it))
                .last()
                .unwrap_or(file)
        });
        let listed: BTreeSet<&Path> = listed.collect();
        layer.resources = listed
            .into_iter()
            .map(|it| (it.to_owned(), layer.settings))
            .collect();
    }
    layers
}

/// Folders by each ending of their paths. A manifest's path starts at its repository, which may be anywhere.
pub struct Folders<'a>(HashMap<PathBuf, Vec<&'a Path>>);

impl<'a> Folders<'a> {
    pub fn new(folders: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let mut by_ending = HashMap::<_, Vec<_>>::new();
        for folder in folders {
            for skipped in 0..folder.components().count() {
                let ending: PathBuf = folder.components().skip(skipped).collect();
                by_ending.entry(ending).or_default().push(folder.as_path());
            }
        }
        Self(by_ending)
    }

    /// The folder that a field names, if only one fits.
    pub fn only(&self, path: &Node) -> Option<&'a Path> {
        let path = plain_path(Path::new(path.text()?.trim_start_matches('/')));
        match self.0.get(&path)?.as_slice() {
            [only] => Some(only),
            _ => None,
        }
    }
}

/// One spelling for each file.
pub fn plain_path(path: &Path) -> PathBuf {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    without_dots(&parts.collect::<PathBuf>())
}

fn is_file_of_kustomize(resource: &Resource) -> bool {
    let file = Path::new(&*resource.document.origin.file);
    FILE_NAMES.iter().any(|name| file.ends_with(name))
        && resource
            .api_group()
            .is_none_or(|group| group == "kustomize.config.k8s.io")
}

fn is_of_flux(resource: &Resource) -> bool {
    resource.kind() == Some("Kustomization")
        && resource.group_and_kind().as_deref() == Some(OF_FLUX)
}

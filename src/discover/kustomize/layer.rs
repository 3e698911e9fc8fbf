//! Kustomizations, Kustomize's own and Flux's, and which of them are deployed.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use crate::discover::resource::Resource;
use crate::input::Node;
use crate::model::without_dots;

const FILE_NAMES: [&str; 2] = ["kustomization.yaml", "kustomization.yml"];
const OF_FLUX: &str = "kustomize.toolkit.fluxcd.io/Kustomization";
/// Where Argo CD names a folder of the repository.
const ARGO_PATHS: [&str; 3] = [
    "spec.source.path",
    "spec.sources.path",
    "spec.template.spec.source.path",
];

/// One Kustomization.
pub struct Layer<'a> {
    pub resource: &'a Resource,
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
            resources: listed("resources").chain(listed("bases")).collect(),
            components: listed("components").map(|(path, _)| path).collect(),
            folder,
        }
    }

    /// The folder that it deploys, unless it lies elsewhere itself, as one of Flux's may.
    pub fn home(&self) -> Option<&Path> {
        let file = plain_path(Path::new(&*self.resource.document.origin.file));
        file.starts_with(&self.folder).then_some(&self.folder)
    }

    pub fn namespace(&self) -> Option<&'a str> {
        let root = &self.resource.document.root;
        root.text_at("namespace")
            .or(root.text_at("spec.targetNamespace"))
    }

    pub fn affixes(&self) -> (&'a str, &'a str) {
        let root = &self.resource.document.root;
        let text = |key| root.at("spec").unwrap_or(root).text_at(key);
        (
            text("namePrefix").unwrap_or_default(),
            text("nameSuffix").unwrap_or_default(),
        )
    }
}

impl<'a> Layers<'a> {
    pub fn new(resources: &'a [Resource]) -> Self {
        let files = resources.iter().filter(|it| is_file_of_kustomize(it));
        let mut all: Vec<Layer<'_>> = files.map(Layer::of_file).collect();
        let folders = all.iter().map(|layer| layer.folder.clone());
        let by_folder: HashMap<PathBuf, usize> = folders.zip(0..).collect();
        let folders = Folders::new(by_folder.keys());
        let mut applied = HashSet::new();
        for resource in resources {
            let root = &resource.document.root;
            if let Some(path) = root.at("spec.path").filter(|_| is_of_flux(resource))
                && let Some(folder) = folders.only(path)
            {
                let components = root.all_at("spec.components").into_iter();
                let components = components.filter_map(Node::text);
                all.push(Layer {
                    resource,
                    resources: vec![(folder.to_owned(), path)],
                    components: components.map(|it| plain_path(&folder.join(it))).collect(),
                    folder: folder.to_owned(),
                });
            } else if resource.api_group() == Some("argoproj.io") {
                let paths = ARGO_PATHS.iter().flat_map(|path| root.all_at(path));
                applied.extend(paths.filter_map(|it| folders.only(it)).map(Path::to_owned));
            }
        }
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
            is_of_flux(layer.resource)
                || !included.contains(&layer.folder)
                || self.applied.contains(&layer.folder)
        })
    }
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

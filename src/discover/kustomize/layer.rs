//! Kustomizations, Kustomize's own, Flux's and Argo CD's, and which of them are deployed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folders::{Folders, path_of, plain_path};
use super::pointer::{Aim, Pointer};
use crate::discover::checkouts::Checkouts;
use crate::discover::resource::Resource;
use crate::input::Node;

/// That of a chart which Kustomize inflates.
pub const CHART_KIND: &str = "HelmChartInflationGenerator";
const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// One Kustomization.
pub struct Layer<'a> {
    /// No other has it. One document may be several layers.
    pub number: usize,
    pub resource: &'a Resource,
    /// The part of it that has its `namePrefix` and so on.
    pub settings: &'a Node,
    pub folder: PathBuf,
    /// Files and folders, each with the field that names it.
    pub resources: Vec<(PathBuf, &'a Node)>,
    pub components: Vec<(PathBuf, &'a Node)>,
}

/// Those among the files.
#[derive(Default)]
pub struct Layers<'a> {
    all: Vec<Layer<'a>>,
    /// One for each folder in which a pointer may change something, with that pointer's path.
    pub doubtful: Vec<(Layer<'a>, &'a str)>,
    /// The pointers' paths that are not among the files.
    pub elsewhere: BTreeSet<String>,
    by_folder: HashMap<PathBuf, usize>,
    /// The folders that are deployed as they are.
    applied: HashSet<PathBuf>,
}

impl<'a> Layer<'a> {
    fn new(number: usize, folder: &Path, resource: &'a Resource, settings: &'a Node) -> Self {
        let listed = |key| {
            let entries = settings.all_at(key).into_iter();
            entries.filter_map(|entry| Some((plain_path(&folder.join(entry.text()?)), entry)))
        };
        Self {
            number,
            resource,
            settings,
            resources: listed("resources").chain(listed("bases")).collect(),
            components: listed("components").collect(),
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
    /// `pointers` stand for those among the `resources`.
    pub fn new(resources: &'a [Resource], pointers: &'a [Resource], checkouts: &Checkouts) -> Self {
        let mut layers = Self::default();
        for resource in resources.iter().filter(|it| is_file_of_kustomize(it)) {
            let (file, number) = (path_of(&resource.document.origin), layers.all.len());
            let folder = file.parent().unwrap_or(&file);
            layers.by_folder.insert(folder.to_owned(), number);
            let root = &resource.document.root;
            layers.all.push(Layer::new(number, folder, resource, root));
        }
        let pointers = Vec::from_iter(pointers.iter().flat_map(Pointer::all_in));
        if !pointers.is_empty() {
            let files = resources.iter().map(|it| path_of(&it.document.origin));
            layers.add_pointers(&pointers, &files.collect(), checkouts);
        }
        layers
    }

    fn add_pointers(
        &mut self,
        pointers: &[Pointer<'a>],
        files: &BTreeSet<PathBuf>,
        checkouts: &Checkouts,
    ) {
        let above = BTreeSet::from_iter(files.iter().flat_map(|file| file.ancestors().skip(1)));
        let folders = Folders::new(above, checkouts);
        let mut certain = Vec::new();
        for pointer in pointers {
            match pointer.aim(&folders, |folder| self.by_folder.contains_key(folder)) {
                Aim::At(folder) => certain.push((pointer, folder)),
                Aim::AtOneOf(all) => {
                    self.applied.extend(all.iter().map(|&it| it.to_owned()));
                    self.doubt(pointer, &all);
                }
                Aim::Within(all) => self.doubt(pointer, &all),
                // A chart is read as a release.
                Aim::Elsewhere if pointer.source.get("helm").is_some() => {}
                Aim::Elsewhere => self.elsewhere.extend([pointer.path().to_owned()]),
            }
        }
        let changing = certain.iter().filter(|(it, _)| it.changes_objects());
        let changed: HashSet<&Path> = changing.map(|(_, folder)| *folder).collect();
        for (pointer, folder) in certain {
            if self.by_folder.contains_key(folder) && pointer.settings().is_none() {
                self.applied.insert(folder.to_owned());
            } else if self.by_folder.contains_key(folder) || changed.contains(folder) {
                let settings = pointer.settings().unwrap_or(pointer.source);
                let mut layer = Layer::new(self.count(), folder, pointer.resource, settings);
                let listed = self.listing(folder, files).into_iter();
                layer.resources = listed.map(|it| (it.to_owned(), settings)).collect();
                self.all.push(layer);
            }
        }
    }

    fn doubt(&mut self, pointer: &Pointer<'a>, folders: &[&Path]) {
        let Some(settings) = pointer.settings().filter(|_| pointer.changes_objects()) else {
            return;
        };
        for folder in folders {
            let layer = Layer::new(self.count(), folder, pointer.resource, settings);
            self.doubtful.push((layer, pointer.path()));
        }
    }

    /// For a folder with no Kustomization, Flux makes one that lists all that is in it.
    fn listing<'f>(&self, folder: &'f Path, files: &'f BTreeSet<PathBuf>) -> BTreeSet<&'f Path> {
        let is_kustomized = |path: &&Path| self.by_folder.contains_key(*path);
        if is_kustomized(&folder) {
            return BTreeSet::from([folder]);
        }
        let is_within = |path: &&Path| path.starts_with(folder);
        let from_it_on = files.range(folder.to_owned()..).map(PathBuf::as_path);
        let outermost = |file: &'f Path| {
            let above = file.ancestors().take_while(is_within);
            above.filter(is_kustomized).last().unwrap_or(file)
        };
        from_it_on.take_while(is_within).map(outermost).collect()
    }

    pub fn count(&self) -> usize {
        self.all.len() + self.doubtful.len()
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
            let listed = layer.resources.iter().chain(&layer.components);
            included.extend(listed.map(|(path, _)| path));
        }
        self.all.iter().filter(move |layer| {
            !is_file_of_kustomize(layer.resource)
                || !included.contains(&layer.folder)
                || self.applied.contains(&layer.folder)
        })
    }
}

pub fn is_chart(resource: &Resource) -> bool {
    resource.kind() == Some(CHART_KIND)
}

pub fn is_file_of_kustomize(resource: &Resource) -> bool {
    let file = Path::new(&*resource.document.origin.file);
    FILE_NAMES.iter().any(|name| file.ends_with(name))
        && !is_chart(resource)
        && resource
            .api_group()
            .is_none_or(|group| group == "kustomize.config.k8s.io")
}

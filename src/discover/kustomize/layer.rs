//! Kustomizations, Kustomize's own, Flux's and Argo CD's, and which of them are deployed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folders::{Folders, path_of, plain_path};
use super::pointer::{Aim, Pointer};
use crate::discover::checkouts::Checkouts;
use crate::discover::resource::Resource;
use crate::input::{Document, Node};
use crate::model::reason::Unchecked;

/// That of a chart which Kustomize inflates.
pub const CHART_KIND: &str = "HelmChartInflationGenerator";
const OVERRIDES: &str = ".argocd-source";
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
    /// For the objects that have none.
    pub default_namespace: Option<&'a str>,
}

/// Changes that may be made in a folder, or in one below it.
pub struct Doubt<'a> {
    pub layer: Layer<'a>,
    /// They may be any, and not only those of its settings.
    pub is_opaque: bool,
    /// What to report, if they would matter.
    pub why: Unchecked,
}

/// Those among the files.
#[derive(Default)]
pub struct Layers<'a> {
    all: Vec<Layer<'a>>,
    pub doubts: Vec<Doubt<'a>>,
    /// The pointers' paths that are not among the files.
    pub elsewhere: BTreeSet<String>,
    by_folder: HashMap<PathBuf, usize>,
    /// The folders that may be deployed as they are.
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
            default_namespace: None,
        }
    }

    pub fn namespace(&self) -> Option<&'a str> {
        (self.settings.text_at("namespace")).or(self.settings.text_at("targetNamespace"))
    }

    /// Whether a component is passed over if it is not there. That never goes for a remote one.
    pub fn may_lack(&self, component: &Node) -> bool {
        self.settings.text_at("ignoreMissingComponents") == Some("true")
            && component.text().is_some_and(|it| !it.contains(':'))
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
        resources.iter().for_each(|it| layers.doubt_overrides(it));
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
            let aim = pointer.aim(&folders, |folder| self.by_folder.contains_key(folder));
            match aim {
                Aim::At(folder) if pointer.is_opaque() => self.doubt(pointer, &[folder]),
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
        self.add_certain(&certain, files);
    }

    /// A folder that all deploy as it is written needs no layer, and so no copy of its objects.
    fn add_certain(&mut self, certain: &[(&Pointer<'a>, &Path)], files: &BTreeSet<PathBuf>) {
        let changes = |it: &Pointer<'_>| it.changes_objects() || it.default_namespace().is_some();
        let changing = certain.iter().filter(|(pointer, _)| changes(pointer));
        let mut changed: HashSet<PathBuf> = changing.map(|(_, it)| (*it).to_owned()).collect();
        for layer in &self.all {
            let above = layer.resources.iter().flat_map(|(it, _)| it.ancestors());
            let apart = above.filter(|it| !layer.folder.starts_with(it));
            changed.extend(apart.map(Path::to_owned));
        }
        for &(pointer, folder) in certain {
            if self.by_folder.contains_key(folder) || changed.contains(folder) {
                let settings = pointer.settings();
                let mut layer = Layer::new(self.count(), folder, pointer.resource, settings);
                let listed = self.listing(folder, files, pointer.descends()).into_iter();
                layer.resources = listed.map(|it| (it.to_owned(), settings)).collect();
                layer.default_namespace = pointer.default_namespace();
                self.all.push(layer);
            }
        }
    }

    fn doubt(&mut self, pointer: &Pointer<'a>, folders: &[&Path]) {
        let is_opaque = pointer.is_opaque();
        let why = match is_opaque {
            true => Unchecked::Transformation("templatePatch, or a generator's template".into()),
            false if pointer.changes_objects() => {
                Unchecked::AmbiguousPath(pointer.path().to_owned())
            }
            false => return,
        };
        for folder in folders {
            let settings = pointer.settings();
            self.doubts.push(Doubt {
                layer: Layer::new(self.count(), folder, pointer.resource, settings),
                is_opaque,
                why: why.clone(),
            });
        }
    }

    /// Argo CD lays such a file over the Applications of its folder, or over one of them.
    fn doubt_overrides(&mut self, resource: &'a Resource) {
        let Document { root, origin } = &resource.document;
        if let Some(settings) = root
            .get("kustomize")
            .filter(|_| origin.file.contains(OVERRIDES))
        {
            let folder = path_of(origin).with_file_name("");
            self.doubts.push(Doubt {
                layer: Layer::new(self.count(), &folder, resource, settings),
                is_opaque: false,
                why: Unchecked::Transformation(OVERRIDES.to_owned()),
            });
        }
    }

    /// A folder with no Kustomization is deployed as if it had one that lists what is in it.
    fn listing<'f>(
        &self,
        folder: &'f Path,
        files: &'f BTreeSet<PathBuf>,
        descends: bool,
    ) -> BTreeSet<&'f Path> {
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
        let within = from_it_on.take_while(is_within);
        let deployed = within.filter(|file| descends || file.parent() == Some(folder));
        deployed.map(outermost).collect()
    }

    pub fn count(&self) -> usize {
        self.all.len() + self.doubts.len()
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

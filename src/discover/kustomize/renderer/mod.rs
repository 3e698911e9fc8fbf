//! Following each Kustomization that is deployed down to its objects, within a bound on the work.

mod beyond;
mod doubts;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::changes::{Changes, PatchIndex, Unfollowed};
use super::folders::{path_of, plain_path};
use super::layer::{Layer, Layers, is_chart};
use super::patch::Patch;
use super::variant::Variant;
use crate::discover::resource::Resource;
use crate::model::reason::Unchecked;
use crate::model::{InputRecord, InputState, Origin};

/// Kustomizations may include each other in a circle, or each the next one twice.
const MAX_DEPTH: usize = 32;
/// How many times objects may pass through Kustomizations.
const MAX_PASSES: usize = 1_000_000;
/// In the copies of objects that several overlays deploy, which is as many as one file may hold.
const MAX_COPIED_VALUES: usize = 2_000_000;

pub struct Renderer<'a> {
    resources: &'a [Resource],
    layers: &'a Layers<'a>,
    matters: &'a dyn Fn(&Resource) -> bool,
    /// The places of each file's documents.
    files: BTreeMap<PathBuf, Vec<usize>>,
    /// By the number of each Kustomization.
    listed: HashMap<usize, Listed>,
    rendered: HashMap<usize, Rc<IndexSet<Variant>>>,
    passes: usize,
    /// Those of all Kustomizations.
    pub patches: Vec<Patch>,
    pub records: Vec<InputRecord>,
    pub unread: BTreeSet<String>,
}

/// One Kustomization's [`Changes`].
struct Listed {
    early: PatchIndex,
    late: PatchIndex,
    /// Those that are not yet reported.
    unfollowed: Vec<Unfollowed>,
}

impl<'a> Renderer<'a> {
    pub fn new(
        resources: &'a [Resource],
        layers: &'a Layers<'a>,
        matters: &'a dyn Fn(&Resource) -> bool,
    ) -> Self {
        let mut files = BTreeMap::<_, Vec<usize>>::new();
        for resource in resources {
            let path = path_of(&resource.document.origin);
            files.entry(path).or_default().push(resource.place);
        }
        Self {
            resources,
            layers,
            matters,
            files,
            listed: HashMap::new(),
            rendered: HashMap::new(),
            passes: 0,
            patches: Vec::new(),
            records: Vec::new(),
            unread: BTreeSet::new(),
        }
    }

    /// Each variant that is deployed, with the Kustomizations that deploy it.
    pub fn deploy(&mut self) -> IndexMap<Variant, Vec<Origin>> {
        let (mut deployed, mut seen, mut copied) = (IndexMap::new(), HashSet::new(), 0);
        for root in self.layers.roots() {
            let variants = (copied <= MAX_COPIED_VALUES).then(|| self.layer(root, 0));
            let Some(variants) = variants.flatten() else {
                let origin = root.resource.document.origin.clone();
                self.record(origin, Unchecked::Overlay);
                continue;
            };
            for variant in variants.iter() {
                let Some(object) = self.resources.get(variant.place) else {
                    continue;
                };
                let entry = deployed.entry(variant.clone().settled(object, &self.patches));
                let roots: &mut Vec<Origin> = entry.or_insert_with(|| {
                    if !seen.insert(object.place) {
                        copied += object.document.root.size();
                    }
                    Vec::new()
                });
                roots.push(root.resource.document.origin.clone());
            }
        }
        self.report_doubts();
        deployed
    }

    /// `None` past a bound.
    fn layer(&mut self, layer: &Layer<'a>, depth: usize) -> Option<Rc<IndexSet<Variant>>> {
        if let Some(known) = self.rendered.get(&layer.number) {
            return Some(known.clone());
        }
        let variants: Rc<IndexSet<_>> =
            Rc::new(self.over(Vec::new(), layer, depth)?.into_iter().collect());
        self.rendered.insert(layer.number, Rc::clone(&variants));
        Some(variants)
    }

    /// A component is laid over what its user has gathered.
    fn over(
        &mut self,
        mut variants: Vec<Variant>,
        layer: &Layer<'a>,
        depth: usize,
    ) -> Option<Vec<Variant>> {
        if depth > MAX_DEPTH {
            return None;
        }
        self.pass(1 + variants.len())?;
        for (path, written) in &layer.resources {
            let before = variants.len();
            if let Some(inner) = self.layers.at(path) {
                variants.extend(self.layer(inner, depth + 1)?.iter().cloned());
            } else if let Some(places) = self.files.get(path) {
                variants.extend(places.iter().copied().map(Variant::of));
            } else {
                self.note_missing(path, written, layer);
            }
            self.pass(variants.len() - before)?;
        }
        variants.extend(self.generated(layer).into_iter().map(Variant::of));
        for (path, written) in &layer.components {
            match self.layers.at(path) {
                Some(component) => variants = self.over(variants, component, depth + 1)?,
                None if layer.may_lack(written) => {}
                None => self.note_missing(path, written, layer),
            }
        }
        self.change(&mut variants, layer);
        Some(variants)
    }

    fn pass(&mut self, objects: usize) -> Option<()> {
        self.passes += objects;
        (self.passes <= MAX_PASSES).then_some(())
    }

    fn change(&mut self, variants: &mut [Variant], layer: &Layer<'a>) {
        let mut listed =
            (self.listed.remove(&layer.number)).unwrap_or_else(|| self.list(layer, variants));
        let namespace: Option<Rc<str>> = layer.namespace().map(Rc::from);
        let affixes = match layer.affixes() {
            ("", "") => None,
            (prefix, suffix) => Some((Rc::<str>::from(prefix), Rc::<str>::from(suffix))),
        };
        for variant in variants {
            let Some(object) = self.resources.get(variant.place) else {
                continue;
            };
            variant.meet(&listed.early, object, &self.patches);
            if namespace.is_some() {
                variant.namespace.clone_from(&namespace);
            }
            variant.affixes.extend(affixes.clone());
            variant.meet(&listed.late, object, &self.patches);
            if let Some(namespace) = layer.default_namespace {
                variant.default_to(namespace, object, &self.patches);
            }
            let now = || variant.document(object, &self.patches);
            let is_reported =
                |it: &mut Unfollowed| it.may_touch(object, now) && (self.matters)(object);
            for change in Vec::from_iter(listed.unfollowed.extract_if(.., is_reported)) {
                self.record(change.origin, Unchecked::Transformation(change.name));
            }
        }
        self.listed.insert(layer.number, listed);
    }

    fn list(&mut self, layer: &Layer<'a>, variants: &[Variant]) -> Listed {
        let documents_in = |path: &str| {
            let places = self.files.get(&plain_path(&layer.folder.join(path)));
            let places = places.into_iter().flatten();
            places.filter_map(|at| self.resources.get(*at)).collect()
        };
        let mut changes = Changes::of(layer, &documents_in);
        changes.unfollowed.extend(self.missing_components(layer));
        let objects = variants
            .iter()
            .filter_map(|it| self.resources.get(it.place));
        if objects.clone().any(is_chart) {
            let accounts = objects.filter(|it| it.kind() == Some("ServiceAccount"));
            changes.doubt_charts(&accounts.filter_map(Resource::name).collect());
        }
        let [early, late] = [changes.early, changes.late].map(|patches| {
            let index = PatchIndex::new(&patches, self.patches.len()..);
            self.patches.extend(patches);
            index
        });
        Listed {
            early,
            late,
            unfollowed: changes.unfollowed,
        }
    }

    fn record(&mut self, origin: Origin, why: Unchecked) {
        let state = InputState::Unchecked(why);
        self.records.push(InputRecord { origin, state });
    }
}

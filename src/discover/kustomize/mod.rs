//! Objects as their Kustomizations leave them: patched, and in their namespaces.
//!
//! Only what is among the files is followed. A patch whose target is elsewhere stays a document of its own.

mod application_set;
mod changes;
mod folders;
mod helm;
mod layer;
mod patch;
mod pointer;
mod renderer;
mod target;
mod variant;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use indexmap::IndexMap;

pub use self::application_set::applications;
use self::changes::{LISTS, file_of};
use self::folders::plain_path;
pub use self::folders::{Folders, endings, from_the_top, path_of};
pub use self::helm::UNREAD_VALUES;
pub use self::layer::CHART_KIND;
use self::layer::{Layers, is_file_of_kustomize};
pub use self::patch::changes_identity;
use self::patch::{Patch, Written};
pub use self::pointer::Pointer;
use self::renderer::Renderer;
use self::variant::Variant;
use super::checkouts::Checkouts;
use super::resource::Resource;
use crate::input::{Node, Value};
use crate::model::reason::Unchecked;
use crate::model::{Bystander, InputRecord, InputState, Origin};

/// A Kustomization may patch a pointer, which may patch another, and each such step takes a round.
const MAX_ROUNDS: usize = 6;

/// What the Kustomizations come to.
#[derive(Default)]
pub struct Rendered {
    /// With each object's variants in its place.
    pub resources: Vec<Resource>,
    /// For what no document is left to speak for.
    pub records: Vec<InputRecord>,
    /// The URLs, folders and generators that they list, and the files in their own folders, that were not read.
    pub unread: BTreeSet<String>,
}

/// The files, and the folders that are no Kustomization, which Kustomizations name as resources or patches.
pub fn named_paths(resources: &[Resource], checkouts: &Checkouts) -> HashSet<PathBuf> {
    let pointers = one_by_one(resources.iter().filter(|it| is_pointer(it)));
    let layers = Layers::new(resources, &pointers, checkouts);
    let mut paths = HashSet::new();
    for layer in layers.all() {
        paths.extend(layer.resources.iter().map(|(path, _)| path.clone()));
        let entries = LISTS.into_iter().flat_map(|it| layer.settings.all_at(it));
        let patches = entries.filter_map(file_of);
        paths.extend(patches.map(|path| plain_path(&layer.folder.join(path))));
    }
    paths.retain(|path| layers.at(path).is_none());
    paths
}

/// A change that cannot be followed is unchecked if an object below it `matters`.
pub fn render(
    resources: Vec<Resource>,
    checkouts: &Checkouts,
    matters: &dyn Fn(&Resource) -> bool,
) -> Rendered {
    let resources = helm::with_charts(resources);
    let written = || resources.iter().filter(|it| is_pointer(it));
    let (mut pointers, mut round) = (Vec::from_iter(written().cloned()), 1);
    loop {
        let each = one_by_one(&pointers);
        let layers = Layers::new(&resources, &each, checkouts);
        if layers.count() == 0 {
            return Rendered {
                unread: layers.elsewhere,
                resources,
                records: Vec::new(),
            };
        }
        let mut renderer = Renderer::new(&resources, &layers, matters);
        let deployed = renderer.deploy();
        let outcome = Outcome::new(&deployed, &renderer.patches);
        let next = written().flat_map(|it| outcome.copies_of(it));
        let next = IndexMap::<_, _>::from_iter(next.map(|it| (aim_of(&it), it)));
        let followed = HashSet::<_>::from_iter(pointers.iter().map(aim_of));
        let mut changed = next.keys().filter(|it| !followed.contains(*it));
        if round < MAX_ROUNDS && (next.len() != followed.len() || changed.next().is_some()) {
            (pointers, round) = (next.into_values().collect(), round + 1);
            continue;
        }
        let mut rendered = outcome.of_all(&resources);
        rendered
            .records
            .extend(changed.map(|(_, origin, _)| InputRecord {
                origin: origin.clone(),
                state: InputState::Unchecked(Unchecked::Overlay),
            }));
        rendered.records.append(&mut renderer.records);
        rendered.unread = &renderer.unread | &layers.elsewhere;
        return rendered;
    }
}

fn is_pointer(resource: &Resource) -> bool {
    !Pointer::all_in(resource).is_empty()
}

/// With a copy of an ApplicationSet for each Application that it is known to make.
fn one_by_one<'a>(pointers: impl IntoIterator<Item = &'a Resource>) -> Vec<Resource> {
    let mut all = Vec::new();
    for pointer in pointers {
        let mut rest = pointer.clone();
        let Some(each) = applications(&pointer.document.root) else {
            all.push(rest);
            continue;
        };
        if let Some(Value::List(generators)) =
            (rest.document.root.place(["spec", "generators"])).map(|it| &mut it.value)
        {
            generators.retain(|it| it.get("list").is_none());
        }
        all.extend(each.into_iter().map(|application| {
            let mut copy = rest.clone();
            copy.document.root.set(["spec", "template"], application);
            copy
        }));
    }
    all
}

/// All that tells one copy of a pointer from another.
fn aim_of(pointer: &Resource) -> (usize, Origin, Option<serde_json::Value>) {
    let spec = pointer.document.root.get("spec").map(Node::to_json);
    (pointer.place, pointer.document.origin.clone(), spec)
}

/// What one round has made of the objects.
struct Outcome<'a> {
    /// By the object's place, each with the Kustomizations that deploy it.
    variants: HashMap<usize, Vec<(&'a Variant, &'a [Origin])>>,
    patches: &'a [Patch],
    /// The patches that found a target.
    used: HashSet<Written>,
}

impl<'a> Outcome<'a> {
    fn new(deployed: &'a IndexMap<Variant, Vec<Origin>>, patches: &'a [Patch]) -> Self {
        let (mut variants, mut used) = (HashMap::<usize, Vec<_>>::new(), HashSet::new());
        for (variant, roots) in deployed {
            let own = variants.entry(variant.place).or_default();
            own.push((variant, roots.as_slice()));
            used.extend(variant.patches(patches).map(|patch| patch.written));
        }
        Self {
            variants,
            patches,
            used,
        }
    }

    fn copies_of(&self, resource: &Resource) -> Vec<Resource> {
        let copy = |(variant, roots): &(&Variant, &[Origin])| {
            let document = variant.document(resource, self.patches)?;
            Some(Resource {
                built_by: roots.to_vec(),
                ..Resource::new(document, resource.found_in, resource.place)
            })
        };
        match self.variants.get(&resource.place) {
            Some(variants) => variants.iter().filter_map(copy).collect(),
            None if self.used.contains(&Written::Document(resource.place)) => Vec::new(),
            None => vec![resource.clone()],
        }
    }

    fn of_all(&self, resources: &[Resource]) -> Rendered {
        let mut all = Rendered::default();
        for resource in resources {
            let (origin, copies) = (&resource.document.origin, self.copies_of(resource));
            if copies.iter().all(|it| it.document.origin != *origin) {
                all.records.push(InputRecord {
                    origin: origin.clone(),
                    state: InputState::Ignored(Bystander::Kustomized),
                });
            }
            for mut copy in copies {
                if is_file_of_kustomize(resource) || is_pointer(&copy) {
                    self.drop_patches(&mut copy.document.root, resource.place);
                }
                copy.place = all.resources.len();
                all.resources.push(copy);
            }
        }
        all
    }

    /// Leaves a Kustomization only the patches that found no target, which may still say something of a cloud.
    fn drop_patches(&self, part: &mut Node, place: usize) {
        match &mut part.value {
            Value::List(items) => items.iter_mut().for_each(|it| self.drop_patches(it, place)),
            Value::Map(entries) => {
                for (key, child) in entries {
                    match &mut child.value {
                        Value::List(items) if LISTS.contains(&key.as_str()) => {
                            items.retain(|it| !self.used.contains(&Written::inline(place, it)));
                        }
                        _ => self.drop_patches(child, place),
                    }
                }
            }
            Value::Null | Value::Bare(_) | Value::Text(_) => {}
        }
    }
}

//! Objects as their Kustomizations leave them: patched, and in their namespaces.
//!
//! Only what is among the files is followed. A patch whose target is elsewhere stays a document of its own.

mod changes;
mod layer;
mod patch;
mod renderer;
mod target;
mod variant;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use self::changes::{LISTS, file_of};
use self::layer::Layers;
pub use self::layer::{Folders, Layer, plain_path, sources};
use self::patch::Written;
use self::renderer::Renderer;
use super::resource::Resource;
use crate::input::{Node, Value};
use crate::model::{Bystander, InputRecord, InputState};

/// What the Kustomizations come to.
#[derive(Default)]
pub struct Rendered {
    /// With each object's variants in its place.
    pub resources: Vec<Resource>,
    /// For what no document is left to speak for.
    pub records: Vec<InputRecord>,
    /// The URLs that they list, and the files in their own folders that were not read.
    pub unread: BTreeSet<String>,
}

/// The files, and the folders that are no Kustomization, which Kustomizations name as resources or patches.
pub fn named_paths(resources: &[Resource]) -> HashSet<PathBuf> {
    let layers = Layers::new(resources);
    let mut paths = HashSet::new();
    for layer in layers.all() {
        paths.extend(layer.resources.iter().map(|(path, _)| path.clone()));
        let root = &layer.resource.document.root;
        let entries = LISTS.into_iter().flat_map(|list| root.all_at(list));
        let patches = entries.filter_map(file_of);
        paths.extend(patches.map(|path| plain_path(&layer.folder.join(path))));
    }
    paths.retain(|path| layers.at(path).is_none());
    paths
}

/// A change that cannot be followed is unchecked if an object below it `matters`.
pub fn render(resources: Vec<Resource>, matters: &dyn Fn(&Resource) -> bool) -> Rendered {
    if !resources.iter().any(Layer::is_one) {
        return Rendered {
            resources,
            ..Rendered::default()
        };
    }
    let layers = Layers::new(&resources);
    let mut renderer = Renderer::new(&resources, &layers, matters);
    let deployed = renderer.deploy();
    let (mut variants, mut used) = (HashMap::<usize, Vec<_>>::new(), HashSet::new());
    for (variant, roots) in &deployed {
        variants
            .entry(variant.place)
            .or_default()
            .push((variant, roots));
        used.extend(
            variant
                .patches(&renderer.patches)
                .map(|patch| patch.written),
        );
    }
    let mut all = Vec::new();
    for resource in &resources {
        let first = all.len();
        match variants.get(&resource.place) {
            Some(variants) => all.extend(variants.iter().filter_map(|(variant, roots)| {
                let document = variant.document(resource, &renderer.patches)?;
                Some(Resource {
                    built_by: Vec::clone(roots),
                    ..Resource::new(document, resource.found_in, 0)
                })
            })),
            None if used.contains(&Written::Document(resource.place)) => {}
            None => all.push(resource.clone()),
        }
        let (origin, mut is_gone) = (&resource.document.origin, true);
        for (place, own) in (first..).zip(all.get_mut(first..).unwrap_or_default()) {
            own.place = place;
            is_gone &= own.document.origin != *origin;
            if Layer::is_one(resource) {
                drop_patches(&mut own.document.root, resource.place, &used);
            }
        }
        if is_gone {
            renderer.records.push(InputRecord {
                origin: origin.clone(),
                state: InputState::Ignored(Bystander::Kustomized),
            });
        }
    }
    Rendered {
        resources: all,
        records: renderer.records,
        unread: renderer.unread,
    }
}

/// Leaves a Kustomization only the patches that found no target, which may still say something of a cloud.
fn drop_patches(root: &mut Node, place: usize, used: &HashSet<Written>) {
    for list in LISTS {
        if root.at(list).is_some()
            && let Some(Value::List(items)) = root.place(list.split('.')).map(|it| &mut it.value)
        {
            let mut positions = 0..;
            items.retain(|_| {
                let position = positions.next().unwrap_or_default();
                !used.contains(&Written::Inline(place, list, position))
            });
        }
    }
}

//! Changes that may or may not reach a folder. They are reported where it would make a difference.

use std::collections::HashSet;

use super::Renderer;
use crate::discover::kustomize::folders::path_of;
use crate::discover::kustomize::layer::{Doubt, is_file_of_kustomize};
use crate::discover::kustomize::variant::Variant;

impl<'a> Renderer<'a> {
    pub(super) fn report_doubts(&mut self) {
        let mut reported = HashSet::new();
        for doubt in &self.layers.doubts {
            let origin = (doubt.layer.resource.document).origin_of(doubt.layer.settings);
            if !reported.contains(&origin) && self.would_matter(doubt).unwrap_or(true) {
                reported.insert(origin.clone());
                self.record(origin, doubt.why.clone());
            }
        }
    }

    /// Whether it would change an object that matters, in its folder or any below. `None` past a bound.
    fn would_matter(&mut self, doubt: &Doubt<'a>) -> Option<bool> {
        let layer = &doubt.layer;
        let from_it_on = self.files.range(layer.folder.clone()..);
        let within = from_it_on.take_while(|(file, _)| file.starts_with(&layer.folder));
        let mut before = Vec::new();
        for place in Vec::from_iter(within.flat_map(|(_, places)| places.iter().copied())) {
            let object = self.resources.get(place)?;
            if is_file_of_kustomize(object) {
                let inner = self.layers.at(path_of(&object.document.origin).parent()?)?;
                before.extend(self.layer(inner, 0)?.iter().cloned());
            } else {
                before.push(Variant::of(place));
            }
        }
        self.pass(before.len())?;
        before.retain(|it| self.resources.get(it.place).is_some_and(self.matters));
        let mut after = before.clone();
        self.change(&mut after, layer);
        let settled = |variant: Variant| {
            let object = self.resources.get(variant.place)?;
            Some(variant.settled(object, &self.patches))
        };
        let is_open = !before.is_empty() && (doubt.is_opaque || !layer.components.is_empty());
        Some(is_open || (before.into_iter().map(settled)).ne(after.into_iter().map(settled)))
    }
}

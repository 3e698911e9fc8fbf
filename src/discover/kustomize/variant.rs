//! One way in which an object gets deployed: the patches, namespace and affixes that it has met.

use std::rc::Rc;

use super::changes::PatchIndex;
use super::patch::{Manner, Patch, Written};
use super::target::Candidate;
use crate::discover::resource::Resource;
use crate::input::{Document, Node};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The object's, in the inventory.
    pub place: usize,
    /// Places among all patches, in the order in which they apply.
    pub patches: Vec<usize>,
    pub namespace: Option<Rc<str>>,
    /// What each Kustomization has put before and after its name, the lowest first.
    pub affixes: Vec<(Rc<str>, Rc<str>)>,
}

impl Variant {
    /// The object at this place, as it is written.
    pub fn of(place: usize) -> Self {
        Self {
            place,
            ..Self::default()
        }
    }

    /// Adds those of the `listed` patches that are for it. `all` are the patches of every Kustomization.
    pub fn meet(&mut self, listed: &PatchIndex, object: &Resource, all: &[Patch]) {
        if listed.is_empty() {
            return;
        }
        let mut names = self.names(object, all);
        let mut waiting = listed.of(&names);
        while let Some(place) = waiting.pop_first() {
            let candidate = Candidate {
                written: object,
                names: &names,
                namespace: self.namespace.as_deref(),
            };
            let Some(patch) = all.get(place).filter(|it| it.target.names(&candidate)) else {
                continue;
            };
            let is_selected = |now: Document| patch.target.selects(&now.root);
            if patch.target.has_selectors() && !self.patched(object, all).is_some_and(is_selected) {
                continue;
            }
            let is_open = |now: Document| patch.fills(&now.root);
            if patch.manner == Manner::Substitution
                && !self.patched(object, all).is_some_and(is_open)
            {
                continue;
            }
            self.patches.push(place);
            if patch.sets("/metadata/namespace") {
                self.namespace = None;
            }
            if patch.renames() {
                names = self.names(object, all);
                waiting = listed.of(&names).split_off(&(place + 1));
            }
        }
    }

    /// Puts it into a namespace, unless it has one by now.
    pub fn default_to(&mut self, namespace: &str, object: &Resource, all: &[Patch]) {
        let has_none = |now: &Node| {
            now.get("metadata")
                .is_some_and(|it| it.get("namespace").is_none())
        };
        let lacks_one = match self.patches.is_empty() {
            true => has_none(&object.document.root),
            false => self
                .patched(object, all)
                .is_some_and(|it| has_none(&it.root)),
        };
        let is_in_none = object.kind() == Some("Namespace");
        if self.namespace.is_none() && lacks_one && !is_in_none {
            self.namespace = Some(namespace.into());
        }
    }

    /// Forgets what only served to find it, so that overlays which differ in nothing else give one object.
    #[must_use]
    pub fn settled(mut self, object: &Resource, all: &[Patch]) -> Self {
        let changes = |place: &usize| {
            all.get(*place)
                .is_some_and(|it| it.written != Written::Marks)
        };
        self.patches.retain(changes);
        match object.kind() {
            // Other objects find each other by the names that they are written with.
            Some("ServiceAccount") => {}
            Some("CustomResourceDefinition") => (self.namespace, self.affixes) = (None, Vec::new()),
            _ => self.affixes.clear(),
        }
        self
    }

    /// `None` if a patch deletes it.
    pub fn document(&self, object: &Resource, all: &[Patch]) -> Option<Document> {
        let mut document = self.patched(object, all)?;
        let root = &mut document.root;
        if root.get("metadata").is_some() {
            let line = root.line;
            if let Some(namespace) = &self.namespace {
                let key = if object.kind() == Some("Namespace") {
                    "name"
                } else {
                    "namespace"
                };
                root.set(["metadata", key], Node::of_text(line, namespace));
            }
            if let Some(name) = root
                .text_at("metadata.name")
                .and_then(|it| self.affixed(it).last())
            {
                root.set(["metadata", "name"], Node::of_text(line, &name));
            }
        }
        Some(document)
    }

    pub fn patches<'a>(&'a self, all: &'a [Patch]) -> impl Iterator<Item = &'a Patch> {
        self.patches.iter().filter_map(|place| all.get(*place))
    }

    fn patched(&self, object: &Resource, all: &[Patch]) -> Option<Document> {
        let mut patches = self.patches(all);
        patches.try_fold(object.document.clone(), |document, patch| {
            patch.apply(document)
        })
    }

    /// Each that it has had.
    fn names(&self, object: &Resource, all: &[Patch]) -> Vec<String> {
        let is_renamed = self.patches(all).any(Patch::renames);
        let renamed = is_renamed.then(|| self.patched(object, all)).flatten();
        let new_name = renamed
            .as_ref()
            .and_then(|it| it.root.text_at("metadata.name"));
        let names = object.name().into_iter().chain(new_name);
        names.flat_map(|name| self.affixed(name)).collect()
    }

    /// The name as it is, and then after each Kustomization.
    fn affixed(&self, name: &str) -> impl Iterator<Item = String> + use<'_> {
        let mut affixes = self.affixes.iter();
        std::iter::successors(Some(name.to_owned()), move |name| {
            let (prefix, suffix) = affixes.next()?;
            Some(format!("{prefix}{name}{suffix}"))
        })
    }
}

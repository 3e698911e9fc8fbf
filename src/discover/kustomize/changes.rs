//! What one Kustomization does to the objects below it, and which of that cannot be followed.

use std::collections::{BTreeSet, HashMap};

use super::layer::Layer;
use super::patch::{Patch, Written};
use super::target::Target;
use crate::discover::resource::Resource;
use crate::input::{Document, Node, Source};
use crate::model::Origin;

/// Where a Kustomization lists its patches.
pub const LISTS: [&str; 4] = [
    "patchesStrategicMerge",
    "patches",
    "spec.patches",
    LATE_LIST,
];
const LATE_LIST: &str = "patchesJson6902";
/// Where it lists labels and annotations for all objects.
const METADATA: [(&str, &str); 5] = [
    ("labels", "commonLabels"),
    ("labels", "labels.pairs"),
    ("labels", "spec.commonMetadata.labels"),
    ("annotations", "commonAnnotations"),
    ("annotations", "spec.commonMetadata.annotations"),
];
/// Under these, a `configurations` file has Kustomize write to further fields.
const WIDENING_KEYS: [&str; 3] = ["namePrefix", "nameSuffix", "namespace"];

/// Gives the documents of a file that a Kustomization names.
pub type DocumentsIn<'f, 'a> = &'f dyn Fn(&str) -> Vec<&'a Resource>;

/// In the order in which Kustomize applies them.
#[derive(Default)]
pub struct Changes {
    /// Those that come before its own namespace and affixes.
    pub early: Vec<Patch>,
    pub late: Vec<Patch>,
    /// Each with what the Kustomization calls it.
    pub unfollowed: Vec<(Origin, String)>,
}

/// Patches by the name that they are for, so that N patches on N objects are not N² tests.
#[derive(Default)]
pub struct PatchIndex {
    by_name: HashMap<String, Vec<usize>>,
    for_any_name: Vec<usize>,
}

impl Changes {
    pub fn of(layer: &Layer<'_>, documents_in: DocumentsIn<'_, '_>) -> Self {
        let (own, mut changes) = (&layer.resource.document, Self::default());
        let metadata = METADATA.into_iter().flat_map(|(map, path)| {
            let all = own.root.all_at(path).into_iter();
            all.map(move |pairs| Patch::of_metadata(map, pairs, own))
        });
        changes.late.extend(metadata);
        for list in LISTS {
            for (position, entry) in own.root.all_at(list).into_iter().enumerate() {
                let inline = Written::Inline(layer.resource.place, list, position);
                match (patches(entry, own, inline, documents_in), list) {
                    (Some(patches), LATE_LIST) => changes.late.extend(patches),
                    (Some(patches), _) => changes.early.extend(patches),
                    (None, _) => changes.cannot_follow(list, entry, own),
                }
            }
        }
        for entry in own.root.all_at("replacements") {
            changes.add_late(
                replacements(entry, own, documents_in),
                "replacements",
                entry,
                own,
            );
        }
        for entry in own.root.all_at("transformers") {
            changes.add_late(
                transformers(entry, own, documents_in),
                "transformers",
                entry,
                own,
            );
        }
        for entry in own.root.all_at("configurations") {
            let files = entry.text().map(documents_in).unwrap_or_default();
            let widens = |it: &&Resource| {
                WIDENING_KEYS
                    .iter()
                    .any(|key| it.document.root.get(key).is_some())
            };
            if files.iter().any(widens) {
                changes.cannot_follow("configurations", entry, own);
            }
        }
        changes
    }

    fn add_late(&mut self, patches: Option<Vec<Patch>>, list: &str, entry: &Node, own: &Document) {
        match patches {
            Some(patches) => self.late.extend(patches),
            None => self.cannot_follow(list, entry, own),
        }
    }

    fn cannot_follow(&mut self, list: &str, entry: &Node, own: &Document) {
        let name = match file_of(entry).filter(|it| !it.contains('\n')) {
            Some(file) => format!("{list}: {file}"),
            None => list.to_owned(),
        };
        self.unfollowed.push((own.origin_of(entry), name));
    }
}

impl PatchIndex {
    /// `places` are those of the patches among all.
    pub fn new(patches: &[Patch], places: impl Iterator<Item = usize>) -> Self {
        let mut index = Self::default();
        for (patch, place) in patches.iter().zip(places) {
            match patch.target.only_name() {
                Some(name) => index
                    .by_name
                    .entry(name.to_owned())
                    .or_default()
                    .push(place),
                None => index.for_any_name.push(place),
            }
        }
        index
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty() && self.for_any_name.is_empty()
    }

    /// The places of those that may be for an object of these names.
    pub fn of(&self, names: &[String]) -> BTreeSet<usize> {
        let named = names.iter().filter_map(|name| self.by_name.get(name));
        named
            .chain([&self.for_any_name])
            .flatten()
            .copied()
            .collect()
    }
}

/// The file that an entry of one of a Kustomization's lists may name.
pub fn file_of(entry: &Node) -> Option<&str> {
    entry.text_at("path").or(entry.text())
}

/// `None` if the entry has no patch that is among the files, or one whose target cannot be told.
fn patches(
    entry: &Node,
    within: &Document,
    inline: Written,
    documents_in: DocumentsIn<'_, '_>,
) -> Option<Vec<Patch>> {
    let files = file_of(entry).map(documents_in).unwrap_or_default();
    let in_files = (files.into_iter()).map(|it| (Written::Document(it.place), it.document.clone()));
    let text = entry.get("patch").or(entry.get("jsonOp")).unwrap_or(entry);
    let in_place = within_text(text, within)
        .into_iter()
        .map(|body| (inline, body));
    let patch = |(written, body): (Written, Document)| {
        let target = Target::new(entry.get("target"), &body.root)?;
        Some(Patch {
            written,
            target,
            body,
        })
    };
    let all: Option<Vec<Patch>> = in_files.chain(in_place).map(patch).collect();
    all.filter(|all| !all.is_empty())
}

/// The entry is a replacement, or names a file of them.
fn replacements(
    entry: &Node,
    within: &Document,
    documents_in: DocumentsIn<'_, '_>,
) -> Option<Vec<Patch>> {
    let Some(path) = entry.text_at("path") else {
        let targets = entry.all_at("targets").into_iter();
        return targets
            .map(|it| Patch::of_replacement(it, within))
            .collect();
    };
    let files = documents_in(path);
    let mut all = Vec::new();
    for Resource { document, .. } in &files {
        for target in document
            .root
            .items()
            .iter()
            .flat_map(|it| it.all_at("targets"))
        {
            all.push(Patch::of_replacement(target, document)?);
        }
    }
    (!files.is_empty()).then_some(all)
}

/// The entry holds transformers as text, or names a file of them. `None` unless each is one that is followed.
fn transformers(
    entry: &Node,
    within: &Document,
    documents_in: DocumentsIn<'_, '_>,
) -> Option<Vec<Patch>> {
    let files = entry.text().map(documents_in).unwrap_or_default();
    let mut documents = Vec::from_iter(files.into_iter().map(|it| it.document.clone()));
    documents.extend(within_text(entry, within));
    let mut all = Vec::new();
    for document in &documents {
        let root = &document.root;
        let patches = |entry| patches(entry, document, Written::Derived, documents_in);
        let is_built_in = root.text_at("apiVersion") == Some("builtin");
        match root.text_at("kind").filter(|_| is_built_in)? {
            "PatchTransformer" | "PatchJson6902Transformer" => all.extend(patches(root)?),
            "PatchStrategicMergeTransformer" => {
                for entry in root.all_at("paths").into_iter().chain(root.get("patches")) {
                    all.extend(patches(entry)?);
                }
            }
            "ReplacementTransformer" => {
                for entry in root.all_at("replacements") {
                    all.extend(replacements(entry, document, documents_in)?);
                }
            }
            "LabelTransformer" => {
                all.push(Patch::of_metadata("labels", root.get("labels")?, document))
            }
            "ImageTagTransformer" | "ReplicaCountTransformer" => {}
            _ => return None,
        }
    }
    (!documents.is_empty()).then_some(all)
}

/// The documents in a field that holds YAML as text.
fn within_text(field: &Node, within: &Document) -> Vec<Document> {
    let source = Source::new(&within.origin.file, field.text().unwrap_or_default());
    let mut bodies = source.documents().unwrap_or_default();
    bodies.retain(|body| body.root.text().is_none());
    for body in &mut bodies {
        body.origin = within.origin_of(field);
        body.root.move_to(field.line);
    }
    bodies
}

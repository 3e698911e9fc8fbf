//! What one Kustomization does to the objects below it, and which of that cannot be followed.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::layer::{CHART_KIND, Layer};
use super::patch::{Manner, Patch, Written, changes_identity};
use super::target::Target;
use crate::discover::resource::Resource;
use crate::input::placeholder::take_defaults;
use crate::input::{Document, Node, Source};
use crate::model::Origin;

/// Where a Kustomization lists its patches.
pub const LISTS: [&str; 3] = ["patchesStrategicMerge", "patches", LATE_LIST];
const LATE_LIST: &str = "patchesJson6902";
/// Where it lists labels and annotations for all objects.
const METADATA: [(&str, &str); 5] = [
    ("labels", "commonLabels"),
    ("labels", "labels.pairs"),
    ("labels", "commonMetadata.labels"),
    ("annotations", "commonAnnotations"),
    ("annotations", "commonMetadata.annotations"),
];
/// Under these, a `configurations` file has Kustomize write to further fields.
const FIELD_LISTS: [&str; 5] = [
    "namePrefix",
    "nameSuffix",
    "namespace",
    "commonLabels",
    "commonAnnotations",
];

/// Gives the documents of a file that a Kustomization names.
pub type DocumentsIn<'f, 'a> = &'f dyn Fn(&str) -> Vec<&'a Resource>;

/// In the order in which Kustomize applies them.
#[derive(Default)]
pub struct Changes {
    /// Those that come before its own namespace and affixes.
    pub early: Vec<Patch>,
    pub late: Vec<Patch>,
    pub unfollowed: Vec<Unfollowed>,
}

/// A change whose outcome is not known.
pub struct Unfollowed {
    pub origin: Origin,
    /// What the Kustomization calls it.
    pub name: String,
    pub reach: Reach,
}

/// The objects that a change can touch.
pub enum Reach {
    Any,
    Kinds(Vec<String>),
    /// Those that still have a `${NAME:=default}`.
    Defaults,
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
            let all = layer.settings.all_at(path).into_iter();
            all.map(move |pairs| Patch::of_metadata(map, pairs, own))
        });
        changes.late.extend(metadata);
        for list in LISTS {
            for entry in layer.settings.all_at(list) {
                let inline = Written::inline(layer.resource.place, entry);
                match (patches(entry, own, inline, documents_in), list) {
                    (Some(patches), LATE_LIST) => changes.late.extend(patches),
                    (Some(patches), _) => changes.early.extend(patches),
                    (None, _) => changes.cannot_follow(list, entry, own, Reach::Any),
                }
            }
        }
        for entry in own.root.all_at("replacements") {
            match replacements(entry, own, documents_in) {
                Some(patches) => changes.late.extend(patches),
                None => changes.cannot_follow("replacements", entry, own, Reach::Any),
            }
        }
        for entry in own.root.all_at("transformers") {
            changes.add_transformers(entry, own, documents_in);
        }
        for entry in own.root.all_at("labels") {
            changes.cannot_follow("labels", entry, own, kinds_in(entry.all_at("fields")));
        }
        for entry in own.root.all_at("configurations") {
            let files = entry.text().map(documents_in).unwrap_or_default();
            let fields = files
                .iter()
                .flat_map(|it| FIELD_LISTS.map(|key| it.document.root.all_at(key)));
            changes.cannot_follow("configurations", entry, own, kinds_in(fields.flatten()));
        }
        if layer.affixes() != ("", "") {
            // They go into the names of a chart's service accounts, which only Helm knows.
            let charts = Reach::Kinds(vec![CHART_KIND.to_owned()]);
            changes.cannot_follow("namePrefix or nameSuffix", layer.settings, own, charts);
        }
        if let Some(entry) = layer.settings.all_at("postBuild.substituteFrom").first() {
            changes.cannot_follow("postBuild.substituteFrom", entry, own, Reach::Defaults);
        }
        let values = layer.settings.get("postBuild");
        changes
            .late
            .extend(values.map(|it| Patch::of_substitution(it, own)));
        changes
    }

    /// Only Helm knows a chart's service accounts, so a patch that may be for one leaves the chart's roles open.
    pub fn doubt_charts(&mut self, other_accounts: &HashSet<&str>) {
        let is_for_a_chart = |patch: &&Patch| {
            let is_of_another = patch
                .target
                .only_name()
                .is_some_and(|it| other_accounts.contains(it));
            let is_of_account = patch.target.may_be_for("ServiceAccount");
            !is_of_another
                && patch.written != Written::Marks
                && patch.manner != Manner::Substitution
                && changes_identity(&patch.body.root, is_of_account)
        };
        if let Some(patch) = self.early.iter().chain(&self.late).find(is_for_a_chart) {
            self.unfollowed.push(Unfollowed {
                origin: patch.body.origin.clone(),
                name: "a patch of a chart's service account".to_owned(),
                reach: Reach::Kinds(vec![CHART_KIND.to_owned()]),
            });
            self.late
                .push(Patch::forgetting_roles(CHART_KIND, &patch.body));
        }
    }

    /// The entry holds transformers as text, or names a file of them.
    fn add_transformers(
        &mut self,
        entry: &Node,
        own: &Document,
        documents_in: DocumentsIn<'_, '_>,
    ) {
        let files = entry.text().map(documents_in).unwrap_or_default();
        let mut documents = Vec::from_iter(files.into_iter().map(|it| it.document.clone()));
        documents.extend(within_text(entry, own));
        if documents.is_empty() {
            self.cannot_follow("transformers", entry, own, Reach::Any);
        }
        for document in &documents {
            let fields = document.root.all_at("fieldSpecs");
            let is_limited =
                !fields.is_empty() && document.root.text_at("kind") != Some("NamespaceTransformer");
            match transformer(document, documents_in) {
                Some(patches) => self.late.extend(patches),
                None if is_limited => {
                    self.cannot_follow("transformers", entry, own, kinds_in(fields))
                }
                None => self.cannot_follow("transformers", entry, own, Reach::Any),
            }
        }
    }

    fn cannot_follow(&mut self, list: &str, entry: &Node, own: &Document, reach: Reach) {
        let name = match file_of(entry).filter(|it| !it.contains('\n')) {
            Some(file) => format!("{list}: {file}"),
            None => list.to_owned(),
        };
        self.unfollowed.push(Unfollowed {
            origin: own.origin_of(entry),
            name,
            reach,
        });
    }
}

impl Unfollowed {
    /// `now` gives the object as it is after the changes that are followed.
    pub fn may_touch(&self, object: &Resource, now: impl Fn() -> Option<Document>) -> bool {
        match &self.reach {
            Reach::Any => true,
            Reach::Kinds(kinds) => kinds.iter().any(|it| object.kind() == Some(it)),
            Reach::Defaults => now().is_some_and(|mut it| take_defaults(&mut it.root)),
        }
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
    // Flux once took patches as objects, and not as text.
    let as_object = text.text().is_none() && file_of(entry).is_none();
    let in_place = within_text(text, within)
        .into_iter()
        .chain(as_object.then(|| within.part(text)))
        .map(|body| (inline, body));
    let patch = |(written, body): (Written, Document)| {
        let target = Target::new(entry.get("target"), &body.root)?;
        Some(Patch {
            written,
            target,
            body,
            manner: match entry.text_at("options.allowNameChange") {
                Some("true") => Manner::Renaming,
                _ => Manner::Plain,
            },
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

/// `None` unless it is one that is followed.
fn transformer(document: &Document, documents_in: DocumentsIn<'_, '_>) -> Option<Vec<Patch>> {
    let root = &document.root;
    let patches = |entry| patches(entry, document, Written::Derived, documents_in);
    let of_metadata = |map| Some(vec![Patch::of_metadata(map, root.get(map)?, document)]);
    let is_built_in = root.text_at("apiVersion") == Some("builtin");
    let each: Option<Vec<_>> = match root.text_at("kind").filter(|_| is_built_in)? {
        "PatchTransformer" | "PatchJson6902Transformer" => return patches(root),
        "LabelTransformer" => return of_metadata("labels"),
        "AnnotationsTransformer" => return of_metadata("annotations"),
        "ImageTagTransformer" | "ReplicaCountTransformer" => Some(Vec::new()),
        "PatchStrategicMergeTransformer" => {
            let entries = root.all_at("paths").into_iter().chain(root.get("patches"));
            entries.map(patches).collect()
        }
        "ReplacementTransformer" => {
            let entries = root.all_at("replacements").into_iter();
            entries
                .map(|it| replacements(it, document, documents_in))
                .collect()
        }
        _ => None,
    };
    Some(each?.into_iter().flatten().collect())
}

/// The kinds of the fields that Kustomize is told to write to, but for labels and their like.
fn kinds_in<'a>(fields: impl IntoIterator<Item = &'a Node>) -> Reach {
    let is_a_mark = |field: &&Node| {
        let path = field.text_at("path").unwrap_or_default().to_lowercase();
        ["labels", "annotations", "selector"]
            .iter()
            .any(|end| path.ends_with(end))
    };
    let fields = fields.into_iter().filter(|it| !is_a_mark(it));
    let kinds: Option<_> = fields
        .map(|it| it.text_at("kind").map(str::to_owned))
        .collect();
    kinds.map_or(Reach::Any, Reach::Kinds)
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

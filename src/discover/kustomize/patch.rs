//! One patch of a Kustomization, and what it does to an object.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::target::Target;
use crate::input::{Document, Node, Value};

/// Stands for what a `replacements` entry copies from another object.
const REPLACED: &str = "$(replacement)";
const SUBSTITUTION_SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

pub struct Patch {
    pub written: Written,
    pub target: Target,
    /// An object to lay over the target, or a list of JSON Patch's operations.
    pub body: Document,
    pub manner: Manner,
}

/// How a patch's body is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Plain,
    /// The name in it replaces the object's.
    Renaming,
    /// It is Flux's `postBuild`, which gives the values of `${NAME}`.
    Substitution,
    /// It leaves open each role that the object names.
    Forgetting,
}

/// Where a patch stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Written {
    /// At this place in the inventory.
    Document(usize),
    /// In the Kustomization at this place, as an entry with this hash. Its position may change, if that is patched too.
    Inline(usize, u64),
    /// It is made from another field, or from a transformer.
    Derived,
    /// The same, and it sets only labels or annotations that nothing but a selector reads.
    Marks,
}

impl Written {
    pub fn inline(place: usize, entry: &Node) -> Self {
        let mut hasher = DefaultHasher::new();
        entry.to_json().hash(&mut hasher);
        Self::Inline(place, hasher.finish())
    }
}

impl Patch {
    /// For one of a replacement's `targets`.
    pub fn of_replacement(entry: &Node, within: &Document) -> Option<Self> {
        let text = |text: &str| Node::of_text(entry.line, text);
        let operation = |path: &Node| {
            let entries = [
                ("path", text(&pointer(path.text()?))),
                ("value", text(REPLACED)),
            ];
            Some(Node::of_entries(entry.line, entries))
        };
        let operations = entry.all_at("fieldPaths").into_iter().filter_map(operation);
        let body = Node::new(entry.line, Value::List(operations.collect()));
        Some(Self {
            written: Written::Derived,
            target: Target::new(Some(entry.get("select")?), &body)?,
            body: within.part(&body),
            manner: Manner::Plain,
        })
    }

    /// Gives every object these `labels` or `annotations`.
    pub fn of_metadata(map: &str, pairs: &Node, within: &Document) -> Self {
        let is_of_a_cloud = |(key, _): &(String, _)| key.contains("aws") || key.contains("azure");
        let metadata = Node::of_entries(pairs.line, [(map, pairs.clone())]);
        Self {
            written: if pairs.entries().iter().any(is_of_a_cloud) {
                Written::Derived
            } else {
                Written::Marks
            },
            target: Target::default(),
            body: within.part(&Node::of_entries(pairs.line, [("metadata", metadata)])),
            manner: Manner::Plain,
        }
    }

    pub fn of_substitution(post_build: &Node, within: &Document) -> Self {
        Self {
            written: Written::Derived,
            target: Target::default(),
            body: within.part(post_build),
            manner: Manner::Substitution,
        }
    }

    pub fn forgetting_roles(kind: &str, because_of: &Document) -> Self {
        Self {
            written: Written::Derived,
            target: Target::of_kind(kind),
            body: because_of.part(&Node::of_entries(because_of.root.line, [])),
            manner: Manner::Forgetting,
        }
    }

    /// Whether it is a substitution that would change some text of this object.
    pub fn fills(&self, object: &Node) -> bool {
        let mut marks = (["metadata.annotations", "metadata.labels"].into_iter())
            .filter_map(|all| object.at(all)?.get(SUBSTITUTION_SWITCH)?.text());
        !marks.any(|it| it == "disabled")
            && object
                .has_text(&|text| text.contains("${") && substituted(text, &self.body.root) != text)
    }

    pub fn renames(&self) -> bool {
        self.manner == Manner::Renaming || self.sets("/metadata/name")
    }

    /// Whether it has an operation on this JSON Pointer.
    pub fn sets(&self, pointer: &str) -> bool {
        let mut operations = self.body.root.items().iter();
        operations.any(|it| it.text_at("path") == Some(pointer))
    }

    fn annotates(&self) -> bool {
        let mut paths = self
            .body
            .root
            .items()
            .iter()
            .filter_map(|it| it.text_at("path"));
        self.body.root.at("metadata.annotations").is_some()
            || paths.any(|it| it.starts_with("/metadata/annotations"))
    }

    /// `None` if it deletes the object. One that is patched by name, or given its role, then lies where its overlay does.
    pub fn apply(&self, mut object: Document) -> Option<Document> {
        if self.manner == Manner::Substitution {
            object
                .root
                .map_texts(&|text| substituted(text, &self.body.root));
            return Some(object);
        }
        if self.manner == Manner::Forgetting {
            let open = |text: &str| {
                if text.contains(":role/") {
                    REPLACED
                } else {
                    text
                }
                .to_owned()
            };
            object.root.map_texts(&open);
            return Some(object);
        }
        let mut body = self.body.root.clone();
        let is_account = object.root.text_at("kind") == Some("ServiceAccount");
        if self.target.only_name().is_some() || (is_account && self.annotates()) {
            object.origin = self.body.origin.clone();
            object.root.move_to(body.line);
        } else {
            body.move_to(object.root.line);
        }
        if !body.is_map() {
            for operation in body.items() {
                operate(operation, &mut object.root);
            }
            return Some(object);
        }
        // With a target, the patch's own kind and name are dummies.
        for path in ["apiVersion", "kind", "metadata.name", "metadata.namespace"] {
            if self.manner == Manner::Renaming && path == "metadata.name" {
                continue;
            }
            let own = object.root.at(path).cloned();
            let own = own.unwrap_or(Node::new(body.line, Value::Null));
            body.set(path.split('.'), own);
        }
        object.root.overlay(&body);
        (body.text_at("$patch") != Some("delete")).then_some(object)
    }
}

/// Whether a patch may change who a pod is to a cloud. It may be a tree, or hold one as text.
pub fn changes_identity(patch: &Node, may_be_for_an_account: bool) -> bool {
    const OF_ANY: [&str; 4] = ["role-arn", ":role/", "client-id", "serviceAccountName"];
    const OF_AN_ACCOUNT: [&str; 4] = [
        "/metadata/name",
        "/metadata/annotations",
        "$patch",
        "allowNameChange",
    ];
    let text = patch.to_json().to_string();
    let has_any = |signs: [&str; 4]| signs.iter().any(|sign| text.contains(sign));
    has_any(OF_ANY) || (may_be_for_an_account && has_any(OF_AN_ACCOUNT))
}

/// One operation of a JSON Patch. What is removed is left as null.
fn operate(operation: &Node, object: &mut Node) {
    let null = || Node::new(operation.line, Value::Null);
    let value = match (operation.text_at("op"), operation.text_at("from")) {
        (Some("test"), _) => return,
        (Some("copy"), Some(from)) => object.place_at_pointer(from).cloned(),
        (Some("move"), Some(from)) => object
            .place_at_pointer(from)
            .map(|it| std::mem::replace(it, null())),
        _ => operation.get("value").cloned(),
    };
    if let Some(path) = operation.text_at("path") {
        object.set_at_pointer(path, value.unwrap_or_else(null));
    }
}

/// With each `${NAME}` and `${NAME:=DEFAULT}` filled in that has a value.
fn substituted(text: &str, post_build: &Node) -> String {
    let values = post_build.get("substitute");
    let mut parts = text.split("${");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let known = part.split_once('}').and_then(|(inner, after)| {
            let name = inner.split([':', '=']).next()?;
            let is_plain = name == inner || inner.contains('=') || inner.contains(":-");
            Some([values?.get(name).filter(|_| is_plain)?.text()?, after])
        });
        filled.extend(known.unwrap_or(["${", part]));
    }
    filled
}

/// `metadata.annotations.[a.b/c]` as a JSON Pointer.
fn pointer(field_path: &str) -> String {
    let (mut pointer, mut is_bracketed) = (String::from("/"), false);
    for letter in field_path.chars() {
        match letter {
            '[' | ']' => is_bracketed = letter == '[',
            '.' if !is_bracketed => pointer.push('/'),
            '/' => pointer.push_str("~1"),
            _ => pointer.push(letter),
        }
    }
    pointer
}

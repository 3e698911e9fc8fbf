//! One patch of a Kustomization, and what it does to an object.

use super::target::Target;
use crate::input::{Document, Node, Value};

/// Stands for what a `replacements` entry copies from another object.
const REPLACED: &str = "$(replacement)";

pub struct Patch {
    pub written: Written,
    pub target: Target,
    /// An object to lay over the target, or a list of JSON Patch's operations.
    pub body: Document,
}

/// Where a patch stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Written {
    /// At this place in the inventory.
    Document(usize),
    /// In the Kustomization at this place, in this list, at this position.
    Inline(usize, &'static str, usize),
    /// It is made from another field, or from a transformer.
    Derived,
    /// The same, and it sets only labels or annotations that nothing but a selector reads.
    Marks,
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
        }
    }

    pub fn renames(&self) -> bool {
        let mut operations = self.body.root.items().iter();
        operations.any(|it| it.text_at("path") == Some("/metadata/name"))
    }

    /// `None` if it deletes the object. One that is patched by name then lies where its overlay does.
    pub fn apply(&self, mut object: Document) -> Option<Document> {
        let mut body = self.body.root.clone();
        if self.target.only_name().is_some() {
            object.origin = self.body.origin.clone();
            object.root.move_to(body.line);
        } else {
            body.move_to(object.root.line);
        }
        if !body.is_map() {
            for operation in body.items() {
                let value = operation.get("value").cloned();
                let value = value.unwrap_or(Node::new(operation.line, Value::Null));
                let is_change = !matches!(operation.text_at("op"), Some("test" | "copy" | "move"));
                if let Some(path) = operation.text_at("path").filter(|_| is_change) {
                    object.root.set_at_pointer(path, value);
                }
            }
            return Some(object);
        }
        // With a target, the patch's own kind and name are dummies.
        for path in ["apiVersion", "kind", "metadata.name", "metadata.namespace"] {
            let own = object.root.at(path).cloned();
            let own = own.unwrap_or(Node::new(body.line, Value::Null));
            body.set(path.split('.'), own);
        }
        object.root.overlay(&body);
        (body.text_at("$patch") != Some("delete")).then_some(object)
    }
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

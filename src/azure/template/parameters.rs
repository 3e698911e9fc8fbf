//! A template with the values that files and flags give it.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value as Json;

use super::ids;
use super::values::{literal, written, written_entries};
use crate::azure::{Id, open};
use crate::input::{Document, Node};
use crate::model::{Error, Origin, Result};

/// The variables that say where a template is deployed.
pub const GROUP: &str = "resource-group";
pub const MANAGEMENT_GROUP: &str = "management-group";
pub const LOCATION: &str = "location";

pub struct Template {
    pub document: Document,
    /// A later one beats an earlier one.
    pub parameter_files: Vec<Document>,
    /// The one among them that tells this deployment from the template's others.
    pub variant: Option<Origin>,
}

/// What the flags say.
pub struct Settings<'a> {
    pub variables: &'a BTreeMap<String, Vec<String>>,
    pub subscription: Id,
    pub is_in_public_cloud: bool,
}

impl Template {
    /// The parameters that a file sets, and that it does not have.
    pub fn lacks<'a>(template: &Document, parameter_file: &'a Document) -> Vec<&'a str> {
        let declared = written(&template.root, "parameters");
        let set = written_entries(&parameter_file.root, "parameters").iter();
        let mut names = Vec::from_iter(set.map(|(name, _)| name.as_str()));
        names.retain(|name| declared.and_then(|all| written(all, name)).is_none());
        names
    }

    /// The id of what it is deployed to, and the variable that names that.
    pub(super) fn scope(&self, settings: &Settings<'_>) -> (String, Option<&'static str>) {
        let schema = self.document.root.text_at("$schema").unwrap_or_default();
        let is = |kind: &str| (schema.to_lowercase()).contains(&format!("/{kind}deployment"));
        let subscription = format!("/subscriptions/{}", settings.subscription);
        if is("tenant") {
            ("/".to_owned(), None)
        } else if is("managementgroup") {
            let group = ids::of_management_group(&settings.value(MANAGEMENT_GROUP));
            (group, Some(MANAGEMENT_GROUP))
        } else if is("subscription") {
            (subscription, None)
        } else {
            let name = settings.value(GROUP);
            (format!("{subscription}/resourceGroups/{name}"), Some(GROUP))
        }
    }

    /// As a nested deployment's `parameters` has them, by name in lower case, each with where it is given.
    pub(super) fn given(&self, settings: &Settings<'_>) -> Result<HashMap<String, (Json, Origin)>> {
        let mut given = HashMap::new();
        for file in &self.parameter_files {
            for (name, node) in written_entries(&file.root, "parameters") {
                if written(node, "reference").is_none() && !has_value(node) {
                    return Err(Error::new(format!("the parameter `{name}` has no `value`"))
                        .cure("write it as { \"value\": … }")
                        .at(&file.origin_of(node)));
                }
                given.insert(name.to_lowercase(), (literal(node), file.origin_of(node)));
            }
        }
        for (name, declared) in written_entries(&self.document.root, "parameters") {
            if let Some(texts) = settings
                .variables
                .get(name)
                .filter(|_| !holds_secret(declared, &self.document.root))
            {
                let value = serde_json::json!({ "value": typed(name, declared, texts)? });
                given.insert(name.to_lowercase(), (value, self.document.origin.clone()));
            }
        }
        Ok(given)
    }
}

impl Settings<'_> {
    /// A variable's value, or else its label.
    pub(super) fn value(&self, name: &str) -> String {
        let given = self.variables.get(name).and_then(|all| all.last());
        given.map_or_else(|| open::of_variable(name), |it| ids::name_of(it).to_owned())
    }
}

fn has_value(node: &Node) -> bool {
    let mut keys = node.entries().iter();
    keys.any(|(key, _)| key.eq_ignore_ascii_case("value"))
}

fn type_of(declared: &Node) -> String {
    let kind = written(declared, "type").and_then(Node::text);
    kind.unwrap_or_default().to_lowercase()
}

pub(super) fn is_secure(declared: &Node) -> bool {
    type_of(declared).starts_with("secure")
}

/// Whether it is secure, or its own type or one that the template defines has a secure part.
pub(super) fn holds_secret(declared: &Node, template: &Node) -> bool {
    let (mut waiting, mut seen) = (vec![declared], HashSet::new());
    while let Some(node) = waiting.pop() {
        if is_secure(node) {
            return true;
        }
        let name = node.text_at("$ref").and_then(|it| it.split('/').nth(2));
        let defined = |name| written(written(template, "definitions")?, name);
        waiting.extend(name.filter(|it| seen.insert(*it)).and_then(defined));
        let parts = node
            .entries()
            .iter()
            .filter(|(key, _)| key != "defaultValue");
        waiting.extend(parts.flat_map(|(_, part)| part.items()));
    }
    false
}

fn typed(name: &str, declared: &Node, texts: &[String]) -> Result<Json> {
    let text = texts.last().map_or("", String::as_str);
    let parsed = serde_json::from_str::<Json>(text).ok();
    let kind = type_of(declared);
    let value = match kind.as_str() {
        "string" => Some(text.into()),
        "int" => parsed.filter(Json::is_i64),
        "bool" => text.to_lowercase().parse::<bool>().ok().map(Json::from),
        "object" => parsed.filter(Json::is_object),
        "array" if text.starts_with('[') => parsed,
        "array" => Some(texts.into()),
        _ => parsed.or(Some(text.into())),
    };
    value.ok_or_else(|| {
        Error::new(format!("the parameter `{name}` is of the type {kind}"))
            .cure(format!("give --var {name}= such a value, as JSON"))
    })
}

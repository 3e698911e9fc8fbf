//! A template's values. Resource Manager matches every key without case.

use serde_json::Value as Json;

use crate::azure::open;
use crate::input::{Node, Value};

/// Null where there is nothing.
pub fn entry<'a>(value: &'a Json, key: &str) -> &'a Json {
    let found = match value {
        Json::Array(items) => key.parse().ok().and_then(|at: usize| items.get(at)),
        Json::Object(all) => all.get(key).or_else(|| {
            let mut all = all.iter();
            all.find_map(|(own, it)| own.eq_ignore_ascii_case(key).then_some(it))
        }),
        _ => None,
    };
    found.unwrap_or(&Json::Null)
}

/// What is at a dotted path, or the label that stands for something above it.
pub fn at<'a>(value: &'a Json, path: &str) -> &'a Json {
    let step = |value: &'a Json, key| match label_of(value) {
        Some(_) => value,
        None => entry(value, key),
    };
    path.split('.').fold(value, step)
}

pub fn text_at<'a>(value: &'a Json, path: &str) -> Option<&'a str> {
    at(value, path).as_str().filter(|text| !text.is_empty())
}

pub fn items_at<'a>(value: &'a Json, path: &str) -> &'a [Json] {
    at(value, path).as_array().map_or(&[], Vec::as_slice)
}

/// `Some` if nothing is known of it.
pub fn label_of(value: &Json) -> Option<&str> {
    value.as_str().filter(|text| open::is_label(text))
}

/// The first text in it that holds a label.
pub(super) fn open_part(value: &Json) -> Option<&str> {
    match value {
        Json::String(text) => open::is_open(text).then_some(text.as_str()),
        Json::Array(items) => items.iter().find_map(open_part),
        Json::Object(all) => all.iter().find_map(|(key, value)| {
            let of_key = open::is_open(key).then_some(key.as_str());
            of_key.or_else(|| open_part(value))
        }),
        _ => None,
    }
}

/// As it is when joined to a text.
pub(super) fn as_text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Null => String::new(),
        Json::Bool(true) => "True".to_owned(),
        Json::Bool(false) => "False".to_owned(),
        other => other.to_string(),
    }
}

/// The entry of a written map, unless it is null.
pub(super) fn written<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    let mut entries = node.entries().iter();
    let found = entries.find(|(own, it)| own.eq_ignore_ascii_case(key) && !it.is_null());
    found.map(|(_, node)| node)
}

pub(super) fn written_entries<'a>(node: &'a Node, key: &str) -> &'a [(String, Node)] {
    written(node, key).map_or(&[], Node::entries)
}

/// With no expression evaluated.
pub(super) fn literal(node: &Node) -> Json {
    match &node.value {
        Value::Null => Json::Null,
        Value::Bare(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
        Value::Text(text) => text.as_str().into(),
        Value::List(items) => items.iter().map(literal).collect(),
        Value::Map(all) => (all.iter().map(|(key, it)| (key.clone(), literal(it)))).collect(),
    }
}

/// For the readers of documents.
pub fn to_node(value: &Json) -> Node {
    let value = match value {
        Json::Null => Value::Null,
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::List(items.iter().map(to_node).collect()),
        Json::Object(all) => {
            Value::Map((all.iter().map(|(key, it)| (key.clone(), to_node(it)))).collect())
        }
        other => Value::Bare(other.to_string()),
    };
    Node::new(0, value)
}

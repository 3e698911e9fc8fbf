//! One resource of a plan, and its values.

use std::collections::BTreeSet;

use serde_json::Value;

use super::address::Segment;

/// A resource or data source, or one of its `count` or `for_each` instances, as it will be after apply.
pub struct ResourceInstance {
    pub address: String,
    /// Such as `aws_iam_role`.
    pub kind: String,
    pub is_data: bool,
    /// The plan creates it, and nothing that it replaces exists.
    pub is_new: bool,
    pub(super) module: Vec<Segment>,
    /// Its name and its `count` or `for_each` key.
    pub(super) step: Segment,
    pub(super) values: Value,
    pub(super) unknown: Value,
    pub(super) sensitive: Value,
}

impl ResourceInstance {
    /// The value at a path such as `identity.0.type`; null where there is none, or none yet.
    pub fn value(&self, path: &str) -> &Value {
        path.split('.').fold(&self.values, child)
    }

    pub fn values(&self) -> &Value {
        &self.values
    }

    /// The text at a path, unless it is empty.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.value(path).as_str().filter(|text| !text.is_empty())
    }

    /// How long the list at a path is.
    pub fn count(&self, path: &str) -> usize {
        self.value(path).as_array().map_or(0, Vec::len)
    }

    /// Those of the map at a path, known or not. The empty path gives its attributes.
    pub fn keys(&self, path: &str) -> BTreeSet<&str> {
        let steps = path.split('.').filter(|step| !step.is_empty());
        let maps = [&self.values, &self.unknown].map(|all| steps.clone().fold(all, child));
        let entries = maps.into_iter().filter_map(Value::as_object).flatten();
        entries.map(|(key, _)| key.as_str()).collect()
    }

    pub fn is_in_module(&self) -> bool {
        !self.module.is_empty()
    }

    /// Whether both are in one instance of one module.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.module == other.module
    }

    /// How many module instances hold both.
    pub fn modules_shared(&self, other: &Self) -> usize {
        let pairs = self.module.iter().zip(&other.module);
        pairs.take_while(|(own, other)| own == other).count()
    }

    /// Whether it is known only after apply.
    pub fn is_unknown(&self, path: &str) -> bool {
        is_marked(&self.unknown, path)
    }

    /// Whether it, or anything in it, is sensitive.
    pub fn is_sensitive(&self, path: &str) -> bool {
        is_marked(&self.sensitive, path) || has_mark(path.split('.').fold(&self.sensitive, child))
    }
}

/// An item of a list, or an entry of a map.
pub fn child<'a>(value: &'a Value, key: &str) -> &'a Value {
    match key.parse::<usize>() {
        Ok(index) if value.is_array() => &value[index],
        _ => &value[key],
    }
}

/// A mark on a value covers all that is in it.
fn is_marked(marks: &Value, path: &str) -> bool {
    path.split('.').fold(marks, |marks, key| {
        if *marks == true {
            marks
        } else {
            child(marks, key)
        }
    }) == &Value::Bool(true)
}

fn has_mark(marks: &Value) -> bool {
    match marks {
        Value::Array(items) => items.iter().any(has_mark),
        Value::Object(entries) => entries.values().any(has_mark),
        other => *other == true,
    }
}

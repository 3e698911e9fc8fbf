//! One resource of a plan, and its values.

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

    /// The text at a path, unless it is empty.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.value(path).as_str().filter(|text| !text.is_empty())
    }

    /// How long the list at a path is.
    pub fn count(&self, path: &str) -> usize {
        self.value(path).as_array().map_or(0, Vec::len)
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

//! What `terraform show -json` prints, for a plan or for state. Nothing here knows a cloud.
//!
//! `read` gives the resources as they will be after apply. `follow` says what a value that is known only then refers
//! to, and `order` says what waits for what.

mod address;
mod config;
mod follow;
mod order;
mod read;

use std::collections::BTreeSet;

pub use follow::{Found, Later, Reference};
use serde_json::Value;

use self::address::Step;
use crate::model::Origin;

/// No `Debug`: it holds secrets.
pub struct Plan {
    pub origin: Origin,
    /// Those that remain, in address order.
    pub resources: Vec<Resource>,
    /// The type and the old values of those that the plan deletes or changes.
    pub former: Vec<(String, Value)>,
    /// Every text that is marked sensitive.
    pub secrets: BTreeSet<String>,
    variables: Value,
    configuration: Value,
}

pub struct Resource {
    pub address: String,
    /// Such as `aws_iam_role`.
    pub kind: String,
    pub is_data: bool,
    /// The plan creates it, and nothing that it replaces exists.
    pub is_new: bool,
    module: Vec<Step>,
    /// Its name and its `count` or `for_each` key.
    step: Step,
    values: Value,
    unknown: Value,
    sensitive: Value,
}

impl Plan {
    /// The managed resources of these types.
    pub fn managed<'a>(&'a self, kinds: &'a [&str]) -> impl Iterator<Item = &'a Resource> {
        self.resources
            .iter()
            .filter(|resource| !resource.is_data && kinds.contains(&resource.kind.as_str()))
    }

    /// A setting of a provider, where the plan shows it.
    pub fn provider_setting(&self, provider: &str, key: &str) -> Option<&str> {
        let expression = &self.configuration["provider_config"][provider]["expressions"][key];
        let variable = || {
            self.variables[expression["references"][0].as_str()?.strip_prefix("var.")?]["value"]
                .as_str()
        };
        expression["constant_value"].as_str().or_else(variable)
    }
}

impl Resource {
    /// The value at a path such as `identity.0.type`; null where there is none, or none yet.
    pub fn value(&self, path: &str) -> &Value {
        path.split('.').fold(&self.values, child)
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.value(path).as_str().filter(|text| !text.is_empty())
    }

    pub fn count(&self, path: &str) -> usize {
        self.value(path).as_array().map_or(0, Vec::len)
    }

    pub fn is_unknown(&self, path: &str) -> bool {
        is_marked(&self.unknown, path)
    }

    /// Whether it, or anything in it, is sensitive.
    pub fn is_sensitive(&self, path: &str) -> bool {
        is_marked(&self.sensitive, path) || has_mark(path.split('.').fold(&self.sensitive, child))
    }
}

fn child<'a>(value: &'a Value, key: &str) -> &'a Value {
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

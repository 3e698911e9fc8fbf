//! A plan's `configuration`: the expressions behind its values. One entry serves all of a resource's instances.

use serde_json::Value;

use super::address::Step;
use super::{Plan, Resource, child};

impl Plan {
    pub(super) fn module(&self, path: &[Step]) -> &Value {
        path.iter()
            .fold(&self.configuration["root_module"], |module, step| {
                &module["module_calls"][&step.name]["module"]
            })
    }

    /// The call that makes a module; null for the root.
    pub(super) fn call(&self, path: &[Step]) -> &Value {
        path.split_last().map_or(&Value::Null, |(step, parent)| {
            &self.module(parent)["module_calls"][&step.name]
        })
    }

    pub(super) fn block(&self, module: &[Step], is_data: bool, kind: &str, name: &str) -> &Value {
        let fits = |block: &&Value| {
            block["name"] == name && block["type"] == kind && (block["mode"] == "data") == is_data
        };
        items(&self.module(module)["resources"])
            .iter()
            .find(fits)
            .unwrap_or(&Value::Null)
    }

    pub(super) fn block_of(&self, resource: &Resource) -> &Value {
        self.block(
            &resource.module,
            resource.is_data,
            &resource.kind,
            &resource.step.name,
        )
    }

    /// Whether the user's code sets an attribute, which the provider may otherwise fill in.
    pub fn sets(&self, resource: &Resource, attribute: &str) -> bool {
        !self.block_of(resource)["expressions"][attribute].is_null()
    }

    /// The expression that holds the value at a path. Plans leave out those of `dynamic` blocks.
    pub(super) fn expression(&self, resource: &Resource, path: &str) -> Option<&Value> {
        let (mut expression, mut value) =
            (&self.block_of(resource)["expressions"], &resource.values);
        for key in path.split('.') {
            if expression.get("references").is_some() {
                break;
            }
            // Beside a `dynamic` block, places no longer line up.
            if expression.is_array() && items(expression).len() != items(value).len() {
                return None;
            }
            (expression, value) = (child(expression, key), child(value, key));
        }
        Some(expression).filter(|expression| !expression.is_null())
    }
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An expression's references. Each is followed by its own beginnings, which are left out here.
pub fn references(expression: &Value) -> Vec<&str> {
    let mut whole: Vec<&str> = Vec::new();
    let mut previous = "";
    for reference in items(&expression["references"])
        .iter()
        .filter_map(Value::as_str)
    {
        if !previous
            .strip_prefix(reference)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        {
            whole.push(reference);
        }
        previous = reference;
    }
    whole
}

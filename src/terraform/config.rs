//! A plan's `configuration`: the expressions behind its values. One entry serves all of a resource's instances.

use std::collections::HashSet;

use serde_json::Value;

use super::Plan;
use super::address::Segment;
use super::index::BlockName;
use super::instance::{ResourceInstance, child};

impl Plan {
    /// The `TYPE.NAME` of each resource block and the `module.NAME` of each call, in any module.
    pub fn block_names(&self) -> HashSet<String> {
        let mut names = HashSet::new();
        // State has no configuration.
        for resource in &self.resources {
            names.insert(format!("{}.{}", resource.kind, resource.step.name));
            names.extend(
                resource
                    .module
                    .iter()
                    .map(|call| format!("module.{}", call.name)),
            );
        }
        let mut modules = vec![&self.configuration["root_module"]];
        while let Some(module) = modules.pop() {
            names.extend(
                items(&module["resources"])
                    .iter()
                    .filter_map(|block| Some(block["address"].as_str()?.to_owned())),
            );
            for (name, call) in module["module_calls"].as_object().into_iter().flatten() {
                names.insert(format!("module.{name}"));
                modules.push(&call["module"]);
            }
        }
        names
    }

    pub(super) fn module(&self, path: &[Segment]) -> &Value {
        path.iter()
            .fold(&self.configuration["root_module"], |module, step| {
                &module["module_calls"][&step.name]["module"]
            })
    }

    /// The call that makes a module; null for the root.
    pub(super) fn call(&self, path: &[Segment]) -> &Value {
        path.split_last().map_or(&Value::Null, |(step, parent)| {
            &self.module(parent)["module_calls"][&step.name]
        })
    }

    /// Null where the configuration has no such block.
    pub(super) fn block(&self, module: &[Segment], name: BlockName) -> &Value {
        match self.index.block(module, name) {
            Some(position) => &self.module(module)["resources"][position],
            None => &Value::Null,
        }
    }

    pub(super) fn block_of(&self, resource: &ResourceInstance) -> &Value {
        self.block(&resource.module, BlockName::of(resource))
    }

    /// Whether the user's code sets an attribute, which the provider may otherwise fill in.
    pub fn sets(&self, resource: &ResourceInstance, attribute: &str) -> bool {
        let is_written = || !self.block_of(resource)["expressions"][attribute].is_null();
        // The source also shows `dynamic` blocks, and what comes to null.
        self.source_sets(resource, attribute)
            .unwrap_or_else(is_written)
    }

    /// Whether the block that holds a path has no expressions in the plan, so that nothing says what is set in it.
    pub fn is_in_dynamic_block(&self, resource: &ResourceInstance, path: &str) -> bool {
        let block = path.rsplit_once('.');
        block.is_some_and(|(block, _)| self.expression(resource, block).is_none())
    }

    /// The expression that holds the value at a path. Plans leave out those of `dynamic` blocks.
    pub(super) fn expression(&self, resource: &ResourceInstance, path: &str) -> Option<&Value> {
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

/// Nothing for what is not a list.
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

//! Whether one resource is made to wait for another.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::address::{Referent, Segment, referent, steps};
use super::config::{items, references};
use super::index::BlockName;
use super::{Plan, ResourceInstance};

impl Plan {
    /// As far as references and `depends_on` show. Only a saved plan shows what goes through a local value.
    pub fn waits_for(&self, resource: &ResourceInstance, other: &ResourceInstance) -> bool {
        let goal = self.block_of(other);
        let mut waiting = vec![(resource.module.clone(), self.block_of(resource))];
        let mut seen = HashSet::new();
        while let Some((module, block)) = waiting.pop() {
            if block.is_null() || !seen.insert(std::ptr::from_ref(block)) {
                continue;
            }
            if std::ptr::eq(block, goal) {
                return true;
            }
            // Whatever is in a module waits for what its call waits for.
            for (depth, _) in module.iter().enumerate() {
                let call = self.call(module.get(..=depth).unwrap_or_default());
                let parent = module.get(..depth).unwrap_or_default();
                waiting.extend(
                    ["depends_on", "count_expression", "for_each_expression"]
                        .map(|key| (parent.to_vec(), &call[key])),
                );
            }
            let mut named = Vec::new();
            mentions(block, &mut named);
            waiting.extend(
                self.with_source_mentions(&module, block, named)
                    .iter()
                    .flat_map(|name| self.blocks_named(&module, name)),
            );
        }
        false
    }

    /// Adds what the block's `dynamic` blocks mention, and what the local values among all that do.
    fn with_source_mentions(
        &self,
        module: &[Segment],
        block: &Value,
        named: Vec<&str>,
    ) -> BTreeSet<String> {
        let mut waiting: Vec<String> = named.into_iter().map(str::to_owned).collect();
        let Some(source) = &self.source else {
            return waiting.into_iter().collect();
        };
        if let Some(address) = block["address"].as_str() {
            waiting.extend(source.mentions(module, address));
        }
        let (mut all, mut locals) = (BTreeSet::new(), HashSet::new());
        while let Some(name) = waiting.pop() {
            if let [first, local, ..] = steps(&name).as_slice()
                && first.name == "local"
                && locals.insert(local.name.clone())
            {
                waiting.extend(source.mentions(module, &format!("local.{}", local.name)));
            }
            all.insert(name);
        }
        all
    }

    fn blocks_named(&self, module: &[Segment], name: &str) -> Vec<(Vec<Segment>, &Value)> {
        let steps = steps(name);
        let inside = |call: &Segment| [module, std::slice::from_ref(call)].concat();
        match (referent(&steps).0, module.split_last()) {
            (
                Referent::Resource {
                    is_data,
                    kind,
                    step,
                },
                _,
            ) => {
                vec![(
                    module.to_vec(),
                    self.block(module, BlockName::new(is_data, kind, &step.name)),
                )]
            }
            (Referent::Variable(variable), Some((_, parent))) => {
                vec![(
                    parent.to_vec(),
                    &self.call(module)["expressions"][&variable.name],
                )]
            }
            (Referent::Module(call, Some(output)), _) => {
                vec![(
                    inside(call),
                    &self.module(&inside(call))["outputs"][&output.name],
                )]
            }
            (Referent::Module(call, None), _) => {
                let is_inside = |resource: &&ResourceInstance| {
                    let path = inside(call);
                    resource.module.len() >= path.len()
                        && path
                            .iter()
                            .zip(&resource.module)
                            .all(|(one, other)| one.name == other.name)
                };
                self.resources
                    .iter()
                    .filter(is_inside)
                    .map(|resource| (resource.module.clone(), self.block_of(resource)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Every reference and `depends_on` entry in a block, or in a bare list of the latter.
fn mentions<'a>(value: &'a Value, named: &mut Vec<&'a str>) {
    named.extend(references(value));
    named.extend(items(value).iter().filter_map(Value::as_str));
    let entries = value
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !["references", "constant_value"].contains(&key.as_str()));
    for inner in entries.map(|(_, inner)| inner).chain(items(value)) {
        mentions(inner, named);
    }
}

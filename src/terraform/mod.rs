//! What `terraform show -json` prints, for a plan or for state. Nothing here knows a cloud.
//!
//! `read` gives the resources as they will be after apply. `follow` says what a value that is known only then refers
//! to, and `order` says what waits for what.

mod address;
mod config;
mod follow;
mod index;
mod instance;
mod order;
mod read;

use std::collections::BTreeSet;

pub use follow::{Found, Later, Reference};
pub use instance::ResourceInstance;
use serde_json::Value;

use self::index::PlanIndex;
use crate::model::Origin;

/// A plan or state. No `Debug`: it holds secrets.
pub struct Plan {
    pub origin: Origin,
    /// Those that remain, in address order.
    pub resources: Vec<ResourceInstance>,
    /// The type and the old values of those that the plan deletes or changes.
    pub former: Vec<(String, Value)>,
    /// Every text that is marked sensitive.
    pub secrets: BTreeSet<String>,
    variables: Value,
    configuration: Value,
    index: PlanIndex,
}

impl Plan {
    /// The resources and data sources of these types, in address order.
    pub fn of_kinds(&self, kinds: &[&str]) -> impl Iterator<Item = &ResourceInstance> + use<'_> {
        let positions = self.index.of_kinds(kinds).into_iter();
        positions.filter_map(|position| self.resources.get(position))
    }

    /// The managed resources of these types.
    pub fn managed(&self, kinds: &[&str]) -> impl Iterator<Item = &ResourceInstance> + use<'_> {
        self.of_kinds(kinds).filter(|resource| !resource.is_data)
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

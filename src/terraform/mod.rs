//! What `terraform show -json` prints, for a plan or for state. Nothing here knows a cloud.
//!
//! `read` gives the resources as they will be after apply. `follow` says what a value that is known only then refers
//! to, and `order` says what waits for what. `source` tells them both more, given the saved plan.

mod address;
mod config;
mod follow;
mod index;
mod instance;
mod order;
mod provider;
mod read;
mod source;
mod unparsed;

use std::collections::BTreeSet;

pub use follow::{Found, Later, Reference};
pub use instance::ResourceInstance;
pub use provider::{Argument, ProviderBlock};
use serde_json::Value;
pub use source::{Piece, SavedPlan, Written};

use self::index::PlanIndex;
use self::source::{PlanSource, Stamp};
use crate::model::Origin;

/// A plan or state. No `Debug`: it holds secrets.
pub struct Plan {
    pub origin: Origin,
    /// Those that remain, in address order.
    pub resources: Vec<ResourceInstance>,
    /// Those that the plan deletes, replaces or changes, as they are now.
    pub former: Vec<Former>,
    /// Every text that is marked sensitive.
    pub secrets: BTreeSet<String>,
    /// False where Terraform says that it left changes for a later plan.
    pub is_complete: bool,
    variables: Value,
    configuration: Value,
    index: PlanIndex,
    stamp: Stamp,
    /// From its saved plan, if that was given too.
    source: Option<PlanSource>,
}

/// A resource before the plan.
pub struct Former {
    pub resource: ResourceInstance,
    /// It is left over from a replacement that failed, and is deleted. The one at its address is another.
    pub is_deposed: bool,
    /// It is deleted or replaced, and not changed in place.
    pub is_deleted: bool,
}

impl Plan {
    /// The resources and data sources of these types, in address order.
    pub fn of_kinds(&self, kinds: &[&str]) -> impl Iterator<Item = &ResourceInstance> + use<'_> {
        let positions = self.index.of_kinds(kinds);
        (0..positions.len()).filter_map(move |at| self.resources.get(*positions.get(at)?))
    }

    /// The managed resources of these types.
    pub fn managed(&self, kinds: &[&str]) -> impl Iterator<Item = &ResourceInstance> + use<'_> {
        self.of_kinds(kinds).filter(|resource| !resource.is_data)
    }

    /// The key of the provider configuration that a resource uses, such as `aws.prod`.
    pub fn provider_of(&self, resource: &ResourceInstance) -> Option<&str> {
        self.block_of(resource)["provider_config_key"].as_str()
    }

    /// A resource's own `region`, or else its provider's.
    pub fn region_of<'a>(&'a self, resource: &'a ResourceInstance) -> Option<&'a str> {
        let of_provider = || self.provider_setting(self.provider_of(resource)?, "region");
        resource.text("region").or_else(of_provider)
    }

    /// The role that a provider configuration assumes last, where it is written out.
    pub fn assumed_role(&self, provider: &str) -> Option<&str> {
        self.configuration["provider_config"][provider]["expressions"]["assume_role"]
            .as_array()?
            .last()?["role_arn"]["constant_value"]
            .as_str()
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

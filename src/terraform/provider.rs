//! The provider configuration that a resource is applied through, as far as the plan shows it.

use serde_json::Value;

use super::config::{items, references};
use super::{Plan, ResourceInstance};

/// A `provider` block, or a block within one.
#[derive(Clone, Copy)]
pub struct ProviderBlock<'a> {
    plan: &'a Plan,
    /// Such as `aws.prod`.
    pub key: &'a str,
    expressions: &'a Value,
}

/// What an argument is set to.
pub enum Argument<'a> {
    Unset,
    /// A constant, or the one variable that it refers to. Text around that variable does not show.
    Value(&'a Value),
    Unknown,
}

impl Plan {
    /// What has no block any more is taken to use its type's default provider.
    pub fn provider_block<'a>(&'a self, resource: &'a ResourceInstance) -> ProviderBlock<'a> {
        let all = &self.configuration["provider_config"];
        let default = resource.kind.split('_').next().unwrap_or_default();
        let own = self.provider_of(resource).unwrap_or(default);
        // Older releases put the module before the key of a provider that it only inherits.
        let inherited = own.rsplit(':').next().unwrap_or(own);
        let is_configured = |key: &&str| all[*key]["expressions"].is_object();
        let key = [own, inherited].into_iter().find(is_configured);
        let key = key.unwrap_or(inherited);
        ProviderBlock {
            plan: self,
            key,
            expressions: &all[key]["expressions"],
        }
    }

    /// The lowest major version of a provider that the configuration admits.
    pub fn lowest_major(&self, provider: &str) -> Option<u32> {
        let all = self.configuration["provider_config"].as_object()?.values();
        let constraints = all
            .filter(|config| config["name"] == provider)
            .filter_map(|config| config["version_constraint"].as_str());
        let major = |bound: &str| {
            let version = bound.trim_start_matches([' ', '>', '=', '~', 'v']);
            version.split('.').next()?.trim().parse().ok()
        };
        let bounds = constraints.flat_map(|constraint| constraint.split(','));
        bounds.filter_map(major).max()
    }
}

impl<'a> ProviderBlock<'a> {
    pub fn argument(self, name: &str) -> Argument<'a> {
        let expression = &self.expressions[name];
        let value = match references(expression).as_slice() {
            _ if expression.is_null() => return Argument::Unset,
            [] => expression.get("constant_value"),
            [only] => only.strip_prefix("var.").and_then(|path| {
                let mut keys = path.split('.');
                let variable = self.plan.variables.get(keys.next()?)?;
                keys.try_fold(&variable["value"], |value, key| value.get(key))
            }),
            _ => None,
        };
        match value {
            None => Argument::Unknown,
            Some(value) if value.is_null() || *value == "" => Argument::Unset,
            Some(value) => Argument::Value(value),
        }
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        match self.argument(name) {
            Argument::Value(value) => value.as_str(),
            Argument::Unset | Argument::Unknown => None,
        }
    }

    /// The same, if it is written out.
    pub fn constant(self, name: &str) -> Option<&'a str> {
        self.expressions[name]["constant_value"].as_str()
    }

    pub fn blocks(self, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        let blocks = items(&self.expressions[name]).iter();
        blocks.map(move |expressions| Self {
            expressions,
            ..self
        })
    }
}

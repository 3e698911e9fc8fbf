//! Which subscription each of a plan's resources is in.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::Value;

use crate::azure::{Id, Scope};
use crate::terraform::{Plan, ResourceInstance};

const DEFAULT_PROVIDERS: [&str; 2] = ["azurerm", "azapi"];

pub struct Subscriptions {
    /// That of the default provider. It is the zero GUID where nothing names it.
    pub main: Id,
    by_provider: BTreeMap<String, Id>,
}

/// What points to a subscription, from the surest sign to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Setting,
    OwnId,
    IdOfData,
    Mention,
}

impl Subscriptions {
    /// `named` beats all but a provider's setting and the ids of the plan's own resources. `usual` beats a mere mention.
    pub fn of(plan: &Plan, named: Option<&Id>, usual: Option<&Id>) -> Self {
        let mut signs: BTreeMap<&str, BTreeMap<(Sign, Id), usize>> = BTreeMap::new();
        for resource in plan.resources.iter().filter(|it| is_azure(it)) {
            let provider = plan.provider_block(resource);
            let is_default = DEFAULT_PROVIDERS.contains(&provider.key);
            let own = signs.entry(if is_default { "" } else { provider.key });
            let own = own.or_default();
            for sign in signs_of(resource, provider.text("subscription_id")) {
                *own.entry(sign).or_default() += 1;
            }
        }
        let surest = |signs: &BTreeMap<(Sign, Id), usize>, least: Sign| {
            let sure = signs.iter().filter(|((sign, _), _)| *sign <= least);
            let best = sure.min_by_key(|((sign, _), count)| (*sign, Reverse(**count)));
            best.map(|((_, id), _)| id.clone())
        };
        let of_default = |least| surest(signs.get("")?, least);
        let main = of_default(Sign::OwnId)
            .or_else(|| named.cloned())
            .or_else(|| of_default(Sign::IdOfData))
            .or_else(|| usual.cloned())
            .or_else(|| of_default(Sign::Mention))
            .or_else(|| signs.values().find_map(|own| surest(own, Sign::Mention)));
        let by_provider = signs
            .iter()
            .filter_map(|(key, own)| Some(((*key).to_owned(), surest(own, Sign::IdOfData)?)));
        Self {
            by_provider: by_provider.collect(),
            main: main.unwrap_or_else(|| Id::new(&"0".repeat(32))),
        }
    }

    pub fn of_resource(&self, plan: &Plan, resource: &ResourceInstance) -> &Id {
        let own = self.by_provider.get(plan.provider_block(resource).key);
        own.unwrap_or(&self.main)
    }
}

/// Whether it is of the azurerm or the azapi provider.
pub fn is_azure(resource: &ResourceInstance) -> bool {
    resource.kind.starts_with("azurerm_") || resource.kind.starts_with("azapi_")
}

fn signs_of(resource: &ResourceInstance, setting: Option<&str>) -> Vec<(Sign, Id)> {
    let signed_in =
        (resource.text("subscription_id")).filter(|_| resource.kind.ends_with("_client_config"));
    let stated = setting.or(signed_in).and_then(Id::guid);
    // These can be of any subscription, whatever their provider's is.
    let is_anywhere = [
        "azurerm_subscription",
        "azurerm_role_assignment",
        "azurerm_role_definition",
    ]
    .contains(&resource.kind.as_str())
        || resource.kind.starts_with("azapi_");
    let of_id = match (is_anywhere, resource.is_data) {
        (true, _) => Sign::Mention,
        (false, true) => Sign::IdOfData,
        (false, false) => Sign::OwnId,
    };
    let mut signs = Vec::from_iter(stated.map(|id| (Sign::Setting, id)));
    signs.extend(named_by(resource.value("id")).map(|id| (of_id, id)));
    let mut waiting = vec![resource.values()];
    while let Some(value) = waiting.pop() {
        match value {
            Value::Array(items) => waiting.extend(items),
            Value::Object(entries) => waiting.extend(entries.values()),
            _ => signs.extend(named_by(value).map(|id| (Sign::Mention, id))),
        }
    }
    signs
}

fn named_by(value: &Value) -> Option<Id> {
    let id = value.as_str().filter(|text| text.starts_with('/'))?;
    Scope::new(id).subscription().filter(Id::is_guid)
}

//! The action behind an AWS API call, for messages that name only the call.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::data::built_in;
use super::{ApiCall, Denial};
use crate::aws::table;
use crate::model::Result;

/// `operations.yaml`: the services and calls that are not named like their actions.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionsByCall {
    services: BTreeMap<String, String>,
    calls: BTreeMap<String, String>,
}

impl ActionsByCall {
    pub fn new() -> Result<Self> {
        built_in(
            "operations.yaml",
            include_str!("../../data/diagnose/operations.yaml"),
        )
    }

    /// `in_catalog` settles a call that several services have.
    pub fn infer_action<'a>(&self, denial: &mut Denial, in_catalog: impl Iterator<Item = &'a str>) {
        let (None, Some(operation)) = (&denial.action, &denial.operation) else {
            return;
        };
        denial.action = self
            .action(operation, in_catalog)
            .map(|action| action.name.clone());
        denial.inferred = denial.action.is_some();
    }

    fn action<'a>(
        &self,
        operation: &ApiCall,
        in_catalog: impl Iterator<Item = &'a str>,
    ) -> Option<&'static table::Action> {
        if let Some(service) = &operation.service {
            let service = service.to_lowercase().replace(' ', "");
            // CloudTrail adds the API's version to some names, as in CreateFunction20150331.
            let name = operation
                .name
                .split_once("20")
                .map_or(operation.name.as_str(), |(name, _version)| name);
            let call = format!("{}:{name}", self.services.get(&service).unwrap_or(&service));
            return table::action(self.calls.get(&call).unwrap_or(&call));
        }
        let is_called = |call: &&str| {
            call.split_once(':')
                .is_some_and(|(_, name)| name == operation.name)
        };
        if let Some((_, action)) = self
            .calls
            .iter()
            .find(|(call, _)| is_called(&call.as_str()))
        {
            return table::action(action);
        }
        let needed: BTreeSet<&str> = in_catalog.filter(is_called).collect();
        match Vec::from_iter(needed)[..] {
            [only] => table::action(only),
            [] => <[_; 1]>::try_from(table::actions_matching(&format!("*:{}", operation.name)))
                .ok()
                .map(|[only]| only),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_exception_leads_to_the_action_table() {
        let operations = ActionsByCall::new().unwrap();
        for action in operations.calls.values() {
            assert_eq!(table::action(action).map(|known| &known.name), Some(action));
        }
        for service in operations.services.values() {
            assert!(!table::actions_matching(service).is_empty(), "{service}");
        }
    }
}

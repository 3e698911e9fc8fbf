//! What is known of types and built-in definitions, from `facts.yaml`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::rows::Definition;
use crate::azure::Scope;
use crate::input::Source;

const BUILT_IN: &str = "/providers/Microsoft.Authorization/policyDefinitions";

#[derive(Default, Deserialize)]
pub struct Facts {
    pub never_evaluated: Vec<String>,
    pub unlocated: Vec<String>,
    pub located_children: BTreeSet<String>,
    pub global: BTreeSet<String>,
    pub own_groups: BTreeMap<String, OwnGroup>,
    built_in: BTreeMap<String, Definition>,
}

/// The resource group that Azure makes for a resource.
#[derive(Deserialize)]
pub struct OwnGroup {
    pub named_by: Vec<String>,
    pub usual_name: String,
}

pub static FACTS: LazyLock<Facts> = LazyLock::new(|| {
    let read = || {
        let source = Source::new("facts.yaml", include_str!("facts.yaml").to_owned());
        serde_json::from_value(source.documents().ok()?.first()?.root.to_json()).ok()
    };
    read().unwrap_or_default()
});

pub fn built_in(id: &Scope) -> Option<&'static Definition> {
    let known = FACTS.built_in.get(&id.name().to_lowercase());
    known.filter(|_| Scope::new(BUILT_IN).contains(id))
}

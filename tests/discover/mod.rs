//! Files → deployments.

mod field_rules;
mod many;
mod runs;

use std::collections::BTreeSet;

use iamready::catalog::Catalog;
use iamready::discover::{Discovery, Inventory, discover};
use iamready::input::Source;
use iamready::model::Result;

/// What these workloads and files, each a name and its text, add up to.
fn discovery(named: &[&str], files: &[(&str, &str)]) -> Result<Discovery> {
    let named: Vec<String> = named.iter().map(ToString::to_string).collect();
    let sources: Vec<Source> = files
        .iter()
        .map(|(name, text)| Source::new(name, *text))
        .collect();
    let inventory = Inventory::read(&sources)?;
    let mut catalog = Catalog::default();
    inventory.define_workloads(&mut catalog)?;
    discover(&named, &inventory, &catalog)?.settle(&BTreeSet::new())
}

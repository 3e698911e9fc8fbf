//! Files → deployments.

mod field_rules;
mod many;
mod runs;

use std::collections::BTreeSet;

use iamready::catalog::{Catalog, CloudObjects};
use iamready::discover::{Checkouts, Discovery, Inventory, Signs, Surroundings, discover};
use iamready::input::Source;
use iamready::model::Result;

/// What these workloads and files, each a name and its text, add up to.
fn discovery(named: &[&str], files: &[(&str, &str)]) -> Result<Discovery> {
    let named: Vec<String> = named.iter().map(ToString::to_string).collect();
    let sources: Vec<_> = files
        .iter()
        .map(|(name, text)| (Source::new(name, *text), None))
        .collect();
    let (mut catalog, objects) = (Catalog::default(), CloudObjects::load()?);
    let inventory = Inventory::read(
        &sources,
        Checkouts::default(),
        Signs {
            objects: &objects,
            catalog: &catalog,
        },
    )?;
    discover(
        &named,
        &inventory,
        &mut catalog,
        &objects,
        &Surroundings::default(),
    )?
    .settle(&BTreeSet::new())
}

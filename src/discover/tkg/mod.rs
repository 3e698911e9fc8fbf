//! A Tanzu Kubernetes Grid cluster config → a deployment. Its features and names are field rules in the catalog.
//!
//! The file holds secrets, so no message here quotes a value.

mod config;
mod installer;

use self::config::TkgConfig;
use super::chosen::ChosenWorkloads;
use super::deployment::Deployment;
use super::described::Describer;
use crate::catalog::TKG_CONFIG;
use crate::input::{Document, KeyMatch};
use crate::model::{Cloud, Result};

pub fn read(
    document: &Document,
    chosen: &mut ChosenWorkloads,
    describer: &mut Describer<'_>,
) -> Result<()> {
    let config = TkgConfig(document);
    let rules = describer.rules(TKG_CONFIG)?;
    let decoded = config.decoded(rules.iter().flat_map(|(_, rules)| rules.paths()))?;
    let add_installer = |deployment: &mut Deployment| {
        deployment.installer = match deployment.selection.workload.cloud {
            Cloud::Aws => installer::on_aws(&config)?,
            Cloud::Azure => Some(installer::on_azure(&config)?),
        };
        Ok(())
    };
    if describer.deploy(
        TKG_CONFIG,
        (decoded.fields(KeyMatch::Exact), &document.origin),
        chosen,
        add_installer,
    )? {
        return Ok(());
    }
    Err(config.refuse(
        "INFRASTRUCTURE_PROVIDER",
        "does not name a cloud that iamready checks",
        "set it to aws or azure",
    ))
}

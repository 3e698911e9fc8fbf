//! A Tanzu Kubernetes Grid cluster config → a deployment. Its features and names are field rules in the catalog.
//!
//! The file holds secrets, so no message here quotes a value.

mod config;
mod installer;
mod layers;

use self::config::TkgConfig;
use super::chosen::ChosenWorkloads;
use super::deployment::Deployment;
use super::described::{Describer, View};
use super::surroundings::Surroundings;
use crate::catalog::TKG_CONFIG;
use crate::input::Document;
use crate::model::{Cloud, Error, Result, Warning};

/// Whether some workload takes the file.
pub fn read(
    document: &Document,
    chosen: &mut ChosenWorkloads,
    describer: &mut Describer<'_>,
    surroundings: &Surroundings,
    warnings: &mut Vec<Warning>,
) -> Result<bool> {
    let rules = describer.rules(TKG_CONFIG)?;
    let keys = || rules.iter().flat_map(|rules| rules.fields.paths());
    // The other cloud's variables mean nothing to this cluster.
    let is_for_azure = TkgConfig(document).is_for_azure();
    let layered = layers::layered(
        document,
        keys(),
        |key| !key.starts_with(if is_for_azure { "AWS_" } else { "AZURE_" }),
        surroundings,
    )?;
    warnings.extend(layered.warning);
    let config = TkgConfig(&layered.document);
    let decoded = config.decoded(keys())?;
    let add_installer = |deployment: &mut Deployment| {
        deployment
            .assumptions
            .extend(layered.assumptions.iter().cloned());
        deployment.installer = match deployment.selection.workload.cloud {
            Cloud::Aws => installer::on_aws(&config, &layered.credentials)?
                .filter(|_| !layered.signs_in_as_usual),
            Cloud::Azure => Some(installer::on_azure(&config, &layered.credentials)?),
        };
        Ok(())
    };
    describer.deploy(TKG_CONFIG, &View::new(decoded), chosen, add_installer)
}

/// Why no workload takes a config.
pub fn other_platform(document: &Document) -> Error {
    TkgConfig(document).refuse(
        "INFRASTRUCTURE_PROVIDER",
        "does not name a cloud that iamready checks",
        "set it to aws or azure",
    )
}

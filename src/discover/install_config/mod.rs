//! OpenShift's `install-config.yaml` → a selection of `openshift-aws` or `openshift-azure`.
//! What one field sets is a field rule in the catalog; what is here takes the machine pools together.
//!
//! The file holds a pull secret and an SSH key. They are never read, and no error here quotes a value.

mod aws;
mod azure;
mod config;
mod installer;
mod section;

use self::config::InstallConfig;
use self::section::Section;
use super::chosen::ChosenWorkloads;
use super::deployment::Deployment;
use super::described::{Describer, View};
use super::surroundings::Surroundings;
use crate::catalog::INSTALL_CONFIG;
use crate::input::{Document, KeyMatch};
use crate::model::{Error, Result};

/// Whether some workload takes the file.
pub fn read(
    document: &Document,
    chosen: &mut ChosenWorkloads,
    describer: &mut Describer<'_>,
    surroundings: &Surroundings,
) -> Result<bool> {
    let mut view = View::new(document.clone());
    view.keys = KeyMatch::Loose;
    let root = Section::of(&view.document);
    let refuse =
        |cause: &str, cure: &str| Err(Error::new(cause).cure(cure).at(&root.origin_of("platform")));
    if root.section("platform.aws")?.exists() && root.section("platform.azure")?.exists() {
        return refuse(
            "the install-config has both `platform.aws` and `platform.azure`",
            "keep one",
        );
    }
    let add_pools = |deployment: &mut Deployment| {
        let selection = &mut deployment.selection;
        match selection.workload.name.as_str() {
            "openshift-aws" => aws::select(&InstallConfig::new(root.clone(), "aws")?, selection),
            "openshift-azure" => {
                azure::select(&InstallConfig::new(root.clone(), "azure")?, selection)?;
                installer::add(document, surroundings, deployment)
            }
            _ => Ok(()),
        }
    };
    describer.deploy(INSTALL_CONFIG, &view, chosen, add_pools)
}

/// Why no workload takes a config.
pub fn other_platform(document: &Document) -> Error {
    Error::new("the install-config has neither `platform.aws` nor `platform.azure`")
        .cure("fill in one; other platforms cannot be checked")
        .at(&Section::of(document).origin_of("platform"))
}

//! OpenShift's `install-config.yaml` → a selection of `openshift-aws` or `openshift-azure`.
//! What one field sets is a field rule in the catalog; what is here takes the machine pools together.
//!
//! The file holds a pull secret and an SSH key. They are never read, and no error here quotes a value.

mod aws;
mod azure;
mod config;
mod section;

use self::config::InstallConfig;
use self::section::Section;
use super::chosen::ChosenWorkloads;
use super::deployment::Deployment;
use super::described::Describer;
use crate::catalog::INSTALL_CONFIG;
use crate::input::{Document, KeyMatch};
use crate::model::{Error, Result};

pub fn read(
    document: &Document,
    chosen: &mut ChosenWorkloads,
    describer: &mut Describer<'_>,
) -> Result<()> {
    let root = Section::of(document);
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
                azure::select(&InstallConfig::new(root.clone(), "azure")?, selection)
            }
            _ => Ok(()),
        }
    };
    if describer.deploy(
        INSTALL_CONFIG,
        (document.fields(KeyMatch::Loose), &document.origin),
        chosen,
        add_pools,
    )? {
        return Ok(());
    }
    refuse(
        "the install-config has neither `platform.aws` nor `platform.azure`",
        "fill in one; other platforms cannot be checked",
    )
}

//! One instance of a workload.

use std::collections::BTreeSet;

use crate::aws::live::SignIn;
use crate::azure::Id;
use crate::azure::live::{AzureCloud, ClientSecret};
use crate::catalog::{MainIdentity, Selection, Workload};
use crate::model::{Cloud, ConfigAssumption, DeploymentId, Origin};

/// One instance of a workload, such as a cluster or a copy of an add-on. A run has any number of each workload.
#[derive(Clone)]
pub struct Deployment {
    /// Its cluster's or object's name, if a file gives one.
    pub id: Option<DeploymentId>,
    /// The document that describes it, unless it was only named.
    pub origin: Option<Origin>,
    pub selection: Selection,
    pub installer: Option<Installer>,
    pub assumptions: BTreeSet<ConfigAssumption>,
}

impl Deployment {
    /// A deployment that no document describes.
    pub fn new(selection: Selection) -> Self {
        Self {
            id: None,
            origin: None,
            selection,
            installer: None,
            assumptions: BTreeSet::new(),
        }
    }

    /// One for a service account of no known workload. Until it is given one, it stands for all Pod Identity associations,
    /// or all federated credentials.
    pub fn of_service_accounts(cloud: Cloud) -> Self {
        Self::new(Selection {
            main: MainIdentity::Elsewhere,
            ..Selection::new(Workload::of_service_accounts(cloud))
        })
    }
}

/// Who an installer would sign in as, going by its config file.
#[derive(Clone)]
pub enum Installer {
    Aws(AwsInstaller),
    Azure(AzureInstaller),
}

/// The AWS credentials that a config file names.
#[derive(Clone)]
pub struct AwsInstaller {
    pub sign_in: SignIn,
    pub origin: Origin,
}

/// The Azure credentials and cloud that a config file names.
#[derive(Clone)]
pub struct AzureInstaller {
    pub client_id: Option<Id>,
    pub client_secret: Option<ClientSecret>,
    pub cloud: Option<AzureCloud>,
    pub origin: Origin,
}

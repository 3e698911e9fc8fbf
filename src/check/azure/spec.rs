//! The flags that only Azure has.

use crate::azure::Id;
use crate::azure::live::{AzureAuth, AzureCloud};
use crate::check::PrincipalFlag;
use crate::check::spec::names;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct AzureSpec {
    /// The Azure subscription [default: the cluster's, else AZURE_SUBSCRIPTION_ID, else the one that az has selected]
    #[arg(long, value_name = "ID", value_parser = subscription)]
    pub subscription: Option<Id>,
    /// Offline: an Azure group that the principal is in. Bare, it is for the identity that a bare --principal binds
    #[arg(long, value_name = "[[WORKLOAD/]IDENTITY=]GROUP")]
    pub member_of: Vec<PrincipalFlag>,
    /// Which of Azure's clouds [default: AZURE_ENVIRONMENT, else public]
    #[arg(long, value_name = "CLOUD", ignore_case = true)]
    pub azure_cloud: Option<AzureCloud>,
    /// Resource Manager's address, in place of the cloud's; plain HTTP is for loopback only
    #[arg(long, value_name = "URL")]
    pub azure_endpoint: Option<String>,
    /// How to sign in to Azure [default: the first of client-secret, workload-identity and cli that is set up]
    #[arg(long, value_name = "METHOD")]
    pub azure_auth: Option<AzureAuth>,
}

fn subscription(text: &str) -> Result<Id, String> {
    Id::subscription(text).map_err(|error| error.cure.unwrap_or(error.cause))
}

impl AzureSpec {
    /// Each flag with its values, for a command that repeats this run.
    pub fn flags(&self) -> [(&'static str, Vec<String>); 5] {
        [
            (
                "--subscription",
                self.subscription.iter().map(Id::to_string).collect(),
            ),
            (
                "--member-of",
                self.member_of
                    .iter()
                    .map(PrincipalFlag::to_string)
                    .collect(),
            ),
            ("--azure-cloud", names(self.azure_cloud)),
            (
                "--azure-endpoint",
                self.azure_endpoint.iter().cloned().collect(),
            ),
            ("--azure-auth", names(self.azure_auth)),
        ]
    }
}

//! Where Azure is, and how to sign in to it.

use std::time::Duration;

use crate::azure::Id;

/// The other names are those of `az cloud list` and of `AZURE_ENVIRONMENT`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum AzureCloud {
    #[value(aliases = ["AzureCloud", "AzurePublicCloud"])]
    Public,
    #[value(aliases = ["usgovernment", "AzureUSGovernment", "AzureUSGovernmentCloud"])]
    Usgov,
    #[value(alias = "AzureChinaCloud")]
    China,
    #[value(alias = "AzureBleuCloud")]
    Bleu,
}

/// A way to sign in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum AzureAuth {
    ClientSecret,
    WorkloadIdentity,
    Cli,
    /// Never tried unless asked for, since off Azure it waits on an address that does not answer.
    ManagedIdentity,
}

/// No `Debug`: it holds a secret.
#[derive(Clone, PartialEq, Eq)]
pub struct ClientSecret {
    pub tenant: String,
    pub client: String,
    pub secret: String,
}

/// How to reach Azure.
#[derive(Clone)]
pub struct Options {
    pub cloud: Option<AzureCloud>,
    pub endpoint: Option<String>,
    pub is_endpoint_from_project: bool,
    pub auth: Option<AzureAuth>,
    /// From an installer's config file; it comes before the environment's.
    pub client_secret: Option<ClientSecret>,
    /// Tells `az` which tenant's token to give.
    pub subscription: Option<Id>,
    /// For the whole run.
    pub timeout: Duration,
    pub concurrency: usize,
}

/// An environment variable, unless it is blank.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

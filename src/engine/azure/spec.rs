//! What the user says about Azure: where to look, and how to sign in.

use std::sync::Arc;

use crate::azure::Id;
use crate::azure::live::{AzureAuth, AzureCloud, SignedIn};
use crate::catalog::FieldRules;
use crate::engine::choices::PrincipalFlag;
use crate::engine::evidence::Evidence;
use crate::engine::provider::{AccessSource, Limits};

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
    /// Whoever wrote the project file chose the endpoint, and may not be the user.
    #[arg(skip)]
    pub is_endpoint_from_project: bool,
    /// How to sign in to Azure [default: the first of client-secret, workload-identity and cli that is set up]
    #[arg(long, value_name = "METHOD")]
    pub azure_auth: Option<AzureAuth>,
}

impl AzureSpec {
    /// Whether any of its flags is.
    pub fn is_given(&self) -> bool {
        let Self {
            subscription,
            member_of,
            azure_cloud,
            azure_endpoint,
            is_endpoint_from_project: _,
            azure_auth,
        } = self;
        subscription.is_some()
            || !member_of.is_empty()
            || azure_cloud.is_some()
            || azure_endpoint.is_some()
            || azure_auth.is_some()
    }
}

fn subscription(text: &str) -> Result<Id, String> {
    Id::subscription(text).map_err(|error| error.cure.unwrap_or(error.cause))
}

pub struct Azure {
    pub source: AccessSource<AzureLogin>,
    /// What is laid over a subscription that is read live.
    pub planned: Option<Arc<Evidence>>,
    /// Among many subscriptions, its `subscription` is the one at hand.
    pub spec: AzureSpec,
    /// The variable `subscription` is the user's own, and not a file's.
    pub is_subscription_chosen: bool,
    /// What an AKS cluster's fields set.
    pub cluster_rules: Arc<[FieldRules]>,
}

/// What a live check needs besides the flags.
#[derive(Clone)]
pub struct AzureLogin {
    /// The sign-in that many subscriptions share.
    pub shared: Option<Arc<SignedIn>>,
    pub limits: Limits,
}

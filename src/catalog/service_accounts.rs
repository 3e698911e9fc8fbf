//! How a service account names its cloud identity, and the workloads of those that belong to no other.

use super::{Identity, RunsOn, Workload};
use crate::model::{Cloud, Origin};

/// The annotation that gives a ServiceAccount its role.
pub const ROLE_ANNOTATION: &str = "eks.amazonaws.com/role-arn";
pub const AUDIENCE_ANNOTATION: &str = "eks.amazonaws.com/audience";
/// The one that gives it an identity on Azure.
pub const CLIENT_ANNOTATION: &str = "azure.workload.identity/client-id";
/// How a file names a principal on Azure by its client id.
pub const CLIENT: &str = "client/";

pub fn identity_annotation(cloud: Cloud) -> &'static str {
    match cloud {
        Cloud::Aws => ROLE_ANNOTATION,
        Cloud::Azure => CLIENT_ANNOTATION,
    }
}

/// The value of that annotation, as files name a principal.
pub fn as_principal(cloud: Cloud, value: &str) -> String {
    match cloud {
        Cloud::Aws => value.to_owned(),
        Cloud::Azure => format!("{CLIENT}{value}"),
    }
}

impl Workload {
    /// It has no needs, since nothing says what such a pod does.
    pub fn of_service_accounts(cloud: Cloud) -> Self {
        let (name, about, runs_on) = match cloud {
            Cloud::Aws => (
                "service-account",
                "A service account's role, which has to exist and to trust it",
                RunsOn::EksPod,
            ),
            Cloud::Azure => (
                "service-account-azure",
                "A service account's identity, which has to exist and to trust it",
                RunsOn::Pod,
            ),
        };
        let pod = Identity {
            name: "pod".to_owned(),
            about: about.to_owned(),
            runs_on: Some(runs_on),
            ..Identity::default()
        };
        Self {
            built_in: true,
            unseen: vec!["what the pods of other service accounts do with their roles".to_owned()],
            ..Self::new(name, cloud, vec![pod], Origin::file(name))
        }
    }
}

//! How an identity comes by its role, which is what its trust policy has to allow.

use crate::model::{Error, Result};

/// The variables that say who assumes a role. Every AWS workload takes them.
pub const TRUST_VARIABLES: [&str; 5] = [
    "oidc-issuer",
    "namespace",
    "service-account",
    "audience",
    "assumed-by",
];
/// The feature that says that a pod gets its role from EKS Pod Identity.
pub const POD_IDENTITY: &str = "pod-identity";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RunsOn {
    /// A pod, in a cluster that the variable `cluster` does not name.
    Pod,
    /// A pod of the EKS cluster that `cluster` names.
    EksPod,
    /// An instance, through an instance profile.
    Ec2,
    /// A service, by its principal's name.
    Service(String),
}

impl RunsOn {
    pub(super) fn parse(text: &str) -> Result<Self> {
        match text {
            "pod" => Ok(Self::Pod),
            "eks-pod" => Ok(Self::EksPod),
            "ec2" => Ok(Self::Ec2),
            _ if text.ends_with(".amazonaws.com") => Ok(Self::Service(text.to_owned())),
            _ => Err(Error::unknown(
                "`runs_on`",
                text,
                ["pod", "eks-pod", "ec2", "SERVICE.amazonaws.com"],
            )),
        }
    }

    pub fn is_pod(&self) -> bool {
        matches!(self, Self::Pod | Self::EksPod)
    }
}

//! EKS clusters: how their pods get roles, and who is let in. Snapshots store these types, so their serialized form is
//! a released format.

pub mod aws_auth;

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::model::{Error, Fact, Result};

/// What EKS says of one cluster.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cluster {
    pub issuer: Option<String>,
    pub mode: Option<AuthenticationMode>,
    pub associations: Fact<Vec<Association>>,
    /// The principals that have an access entry.
    pub access_entries: Fact<Vec<String>>,
}

/// Pod Identity gives this role to the pods of one service account.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct Association {
    /// Where a plan names it. A snapshot holds the others under their cluster.
    #[serde(skip)]
    pub cluster: Option<String>,
    pub namespace: String,
    pub service_account: String,
    pub role: String,
    /// The role that `role` goes on to assume for the pod.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_role: Option<String>,
    /// A session policy, as JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub disables_session_tags: bool,
}

impl Association {
    /// The role whose permissions the pod has.
    pub fn pods_role(&self) -> &str {
        self.target_role.as_ref().unwrap_or(&self.role)
    }
}

/// Whether a cluster reads aws-auth, access entries or both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum AuthenticationMode {
    ConfigMap,
    ApiAndConfigMap,
    Api,
}

impl FromStr for AuthenticationMode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        serde_json::from_value(text.to_uppercase().into()).map_err(|_| {
            Error::unknown(
                "authentication mode",
                text,
                ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"],
            )
        })
    }
}

/// An issuer as IAM spells it, from its URL or its provider's ARN.
pub fn issuer(text: &str) -> String {
    let text = text
        .split_once(":oidc-provider/")
        .map_or(text, |(_, issuer)| issuer);
    text.trim()
        .trim_start_matches("https://")
        .trim_end_matches('/')
        .to_owned()
}

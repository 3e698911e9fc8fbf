//! How identities, principals and deployments are named, on the command line and in reports.

use std::fmt;

use super::{DeploymentId, is_same_file};

/// `[WORKLOAD/]IDENTITY`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IdentityName {
    pub workload: Option<String>,
    pub identity: String,
}

/// A principal as a person writes it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PrincipalArg {
    /// Whoever is signed in.
    Caller,
    /// An ARN, a name, an object id or a Terraform address.
    Given(String),
}

/// What tells one deployment of a workload from another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeploymentName {
    /// Its cluster's or object's name.
    pub id: DeploymentId,
    /// Its file or address, where another deployment of its workload has the same id.
    pub source: Option<String>,
    /// The file that describes it.
    pub file: Option<String>,
    /// Some workload of the run has several deployments, so people need to be told which this is.
    pub is_one_of_several: bool,
}

/// One identity of one deployment in one account. No two in a report are equal.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SubjectId {
    pub workload: String,
    pub identity: String,
    /// The AWS account or Azure subscription, where it is known.
    pub account: Option<String>,
    /// Its check's name, where a project file has several.
    pub check: Option<String>,
    pub deployment: Option<DeploymentName>,
}

/// The least that tells an identity from the others of its run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SubjectName {
    pub identity: IdentityName,
    /// Only where it is one of several.
    pub deployment: Option<DeploymentName>,
}

/// `[IDENTITY/]KEY` in its parts. Keys hold slashes too: aws:RequestTag/team, an OIDC issuer's, and Azure's `@Request[…/…]`.
pub fn split_identity(key: &str) -> (Option<&str>, &str) {
    match key.split_once('/') {
        Some((identity, key)) if !identity.contains([':', '.', '@']) => (Some(identity), key),
        _ => (None, key),
    }
}

impl IdentityName {
    /// Whether it means this identity of this workload.
    pub fn names(&self, workload: &str, identity: &str) -> bool {
        self.identity == identity && self.workload.as_ref().is_none_or(|name| name == workload)
    }
}

impl DeploymentName {
    /// The text that chooses this deployment and no other of its workload.
    pub fn selector(&self) -> String {
        self.source.clone().unwrap_or_else(|| self.id.to_string())
    }

    /// Whether a person who writes `text` means this one.
    pub fn answers_to(&self, text: &str) -> bool {
        // Azure's ids ignore case.
        let is_source = |source: &String| {
            is_same_file(source, text)
                || (source.starts_with("/subscriptions/") && source.eq_ignore_ascii_case(text))
        };
        self.id.is_named(text)
            || self.to_string() == text
            || self.source.iter().chain(&self.file).any(is_source)
    }
}

impl From<&str> for IdentityName {
    fn from(text: &str) -> Self {
        match text.split_once('/') {
            Some((workload, identity)) => Self {
                workload: Some(workload.to_owned()),
                identity: identity.to_owned(),
            },
            None => Self {
                workload: None,
                identity: text.to_owned(),
            },
        }
    }
}

/// How flags and workload files write [`PrincipalArg::Caller`].
const CALLER: &str = "self";

impl From<&str> for PrincipalArg {
    fn from(text: &str) -> Self {
        if text == CALLER {
            Self::Caller
        } else {
            Self::Given(text.to_owned())
        }
    }
}

impl fmt::Display for PrincipalArg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Caller => CALLER,
            Self::Given(name) => name,
        })
    }
}

impl fmt::Display for IdentityName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(workload) = &self.workload {
            write!(f, "{workload}/")?;
        }
        f.write_str(&self.identity)
    }
}

impl fmt::Display for DeploymentName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Some(source) => write!(f, "{} ({source})", self.id),
            None => self.id.fmt(f),
        }
    }
}

impl fmt::Display for SubjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.deployment {
            Some(deployment) => write!(f, "{} of {deployment}", self.identity),
            None => self.identity.fmt(f),
        }
    }
}

//! One refusal, as a log gives it.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::model::{Cloud, Glob};

/// Who was refused what. Any part may be missing from the message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Denial {
    pub cloud: Cloud,
    pub principal: Option<String>,
    pub action: Option<String>,
    pub resource: Option<String>,
    pub cause: DenialCause,
    /// The action was worked out from the operation or the wording; the log does not name it.
    pub inferred: bool,
    pub operation: Option<ApiCall>,
    /// The kind of policy that refused, where the message says.
    pub policy_type: Option<PolicyType>,
    /// The policy, deny assignment, locked scope or resource provider, where the message names one.
    pub blocked_by: Option<String>,
    /// The action belongs to Azure's data plane.
    #[serde(skip)]
    pub data_action: bool,
    /// EC2's encrypted explanation.
    #[serde(skip)]
    pub encoded: Option<String>,
    #[serde(skip)]
    pub request: RequestKind,
    /// On Azure, the write that the refused read prepares for.
    #[serde(skip)]
    pub leads_to: Option<String>,
    /// Of the token that a federated sign-in presented.
    #[serde(skip)]
    pub issuer: Option<String>,
}

/// How the refused request bears on the call that failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RequestKind {
    /// It is that call.
    Direct,
    /// Azure's check on another resource, which the call refers to.
    Linked,
    /// The launch with which Auto Scaling or EKS tests the caller's rights. It takes several actions.
    TrialLaunch,
    /// The tagging of what the call creates, by an action that the message does not name.
    Tagging,
    /// AKS's test of the cluster's own identity, whoever the caller was.
    OfCluster,
    /// The exchange of another issuer's token for one of Microsoft Entra ID.
    FederatedSignIn,
}

/// An AWS API call, which is not always named like the action that it needs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ApiCall {
    pub service: Option<String>,
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PolicyType {
    IdentityBased,
    ResourceBased,
    Scp,
    Rcp,
    Boundary,
    Session,
    VpcEndpoint,
    Trust,
    VaultAccess,
}

impl PolicyType {
    /// The cloud's own name for it, which is also its value in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::IdentityBased => "identity-based policy",
            Self::ResourceBased => "resource-based policy",
            Self::Scp => "service control policy",
            Self::Rcp => "resource control policy",
            Self::Boundary => "permissions boundary",
            Self::Session => "session policy",
            Self::VpcEndpoint => "VPC endpoint policy",
            Self::Trust => "role trust policy",
            Self::VaultAccess => "vault access policy",
        }
    }
}

impl Serialize for PolicyType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// What refused. Those that `check` can also find are spelled as its causes are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DenialCause {
    NoAllow,
    ExplicitDeny,
    Boundary,
    Scp,
    Rcp,
    SessionPolicy,
    ResourcePolicy,
    EndpointPolicy,
    Trust,
    Condition,
    DenyAssignment,
    Lock,
    ProviderNotRegistered,
    AzurePolicy,
    /// The message gives no hint.
    Unstated,
}

impl DenialCause {
    /// Whether allowing the action to the principal can be the cure.
    pub fn yields_to_a_grant(self) -> bool {
        matches!(self, Self::NoAllow | Self::Unstated)
    }
}

impl fmt::Display for DenialCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Denial {
    pub fn new(cloud: Cloud, cause: DenialCause) -> Self {
        Self {
            cloud,
            principal: None,
            action: None,
            resource: None,
            cause,
            inferred: false,
            operation: None,
            policy_type: None,
            blocked_by: None,
            data_action: false,
            encoded: None,
            request: RequestKind::Direct,
            leads_to: None,
            issuer: None,
        }
    }

    #[must_use]
    pub fn naming(
        self,
        principal: Option<&str>,
        action: Option<&str>,
        resource: Option<&str>,
    ) -> Self {
        let [principal, action, resource] =
            [principal, action, resource].map(|text| text.map(str::to_owned));
        Self {
            principal,
            action,
            resource,
            ..self
        }
    }

    /// It says that something was refused, and no more.
    pub fn is_blank(&self) -> bool {
        self.principal.is_none()
            && self.action.is_none()
            && self.resource.is_none()
            && self.operation.is_none()
    }

    /// Whether one of the actions, which may hold wildcards, is the refused one.
    pub fn is_among(&self, actions: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        let Some(wanted) = &self.action else {
            return false;
        };
        actions.into_iter().any(|action| {
            let action = action.as_ref();
            action.eq_ignore_ascii_case(wanted)
                || action.contains('*')
                    && Glob::new(&action.to_lowercase()).matches(&wanted.to_lowercase())
        })
    }

    /// Fills the gaps with what another part of the same message says.
    pub fn complete_from(&mut self, other: &Self) {
        if self.action.is_none() {
            self.inferred = other.inferred;
            self.operation = other.operation.clone().or(self.operation.take());
        }
        if self.cause == DenialCause::Unstated {
            self.cause = other.cause;
        }
        for (own, theirs) in [
            (&mut self.principal, &other.principal),
            (&mut self.action, &other.action),
            (&mut self.resource, &other.resource),
            (&mut self.encoded, &other.encoded),
        ] {
            if own.is_none() {
                own.clone_from(theirs);
            }
        }
    }
}

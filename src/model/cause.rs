//! Why something is not allowed, and what cures each cause.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where several layers certainly block, the first listed here is named.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Scp,
    ExplicitDeny,
    Boundary,
    DenyAssignment,
    Lock,
    ProviderNotRegistered,
    NoAllow,
    Condition,
    NarrowerScope,
    IdentityMissing,
    Trust,
    Mapping,
    Conflict,
    Unbound,
    Unreadable,
    Throttled,
    Disagreement,
    Unsupported,
    Unresolved,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Cause {
    /// What it means, and what to do about it.
    pub fn explained(self) -> (&'static str, &'static str) {
        match self {
            Self::Scp => (
                "A service control policy blocks it",
                "Ask whoever owns the organization's policies to exempt it",
            ),
            Self::ExplicitDeny => (
                "A Deny statement blocks it",
                "Narrow or remove that statement; no Allow overrides it",
            ),
            Self::Boundary => (
                "The permissions boundary blocks it",
                "Add the action to the boundary as well",
            ),
            Self::DenyAssignment => (
                "An Azure deny assignment blocks it",
                "Have whatever made the deny assignment exclude the identity",
            ),
            Self::Lock => (
                "An Azure resource lock blocks it",
                "Remove the lock for the time being, or leave the phase out with --phase",
            ),
            Self::ProviderNotRegistered => (
                "The Azure resource provider is not registered",
                "Run the `az provider register` command in the report",
            ),
            Self::NoAllow => (
                "Nothing grants it",
                "Grant what `iamready policy --missing` prints",
            ),
            Self::Condition => (
                "A condition fails, or turns on a key that nobody gave",
                "Give the key with --context, or change the condition",
            ),
            Self::NarrowerScope => (
                "It is granted on only part of what is needed",
                "Name the real resource with --var, or widen the grant",
            ),
            Self::IdentityMissing => (
                "The user or role does not exist",
                "Create it, or name another with --principal",
            ),
            Self::Trust => (
                "The role cannot be assumed the way that its workload runs",
                "Use the trust policy that `iamready policy --trust` prints",
            ),
            Self::Mapping => (
                "It is not mapped into the cluster",
                "Correct aws-auth, or add an access entry",
            ),
            Self::Conflict => (
                "The plan creates something that will already exist",
                "Create it first, or manage the existing one",
            ),
            Self::Unbound => (
                "Nothing says which principal or scope is meant",
                "Name it with --principal or --var",
            ),
            Self::Unreadable => (
                "The access could not be read",
                "Grant what `iamready policy iamready-aws` or `iamready-azure` prints, or add the missing file",
            ),
            Self::Throttled => (
                "The cloud kept throttling the check",
                "Try again, with a longer --timeout or a lower --concurrency",
            ),
            Self::Disagreement => (
                "AWS's simulator and the policies disagree",
                "Try again in case a change is still spreading; if it stays, report it",
            ),
            Self::Unsupported => (
                "It uses a kind, action, operator or function that iamready does not know",
                "Check the spelling, or upgrade iamready",
            ),
            Self::Unresolved => (
                "It turns on a value that is known only after apply",
                "Check again after apply, or give the value outright",
            ),
        }
    }

    /// Whether a grant to the identity itself can cure it.
    pub fn yields_to_a_grant(self) -> bool {
        matches!(self, Self::NoAllow | Self::Condition | Self::NarrowerScope)
    }
}

//! The kinds of reason why something is not allowed. Reports, waivers and flags name them.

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
    Rcp,
    ExplicitDeny,
    Boundary,
    SessionPolicy,
    ResourcePolicy,
    DenyAssignment,
    Lock,
    ProviderNotRegistered,
    AzurePolicy,
    NoAllow,
    Condition,
    NarrowerScope,
    IdentityMissing,
    Trust,
    Mapping,
    Conflict,
    Order,
    Unbound,
    Unreadable,
    Throttled,
    Disagreement,
    Unsupported,
    Unresolved,
    MayBeNeeded,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Cause {
    /// Whether a grant to the identity itself can cure it.
    pub fn yields_to_a_grant(self) -> bool {
        matches!(self, Self::NoAllow | Self::Condition | Self::NarrowerScope)
    }
}

//! Reasons that come from IAM's policies.

use std::collections::BTreeSet;

use crate::model::Unread;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatementRef {
    pub policy: String,
    /// Its Sid, or `#N` for the Nth.
    pub label: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PolicyReason {
    /// AWS answers the call whatever any policy says.
    NeedsNoPermission,
    AllowedBy(StatementRef),
    /// Every layer that certainly blocks it, in the order of their causes.
    Blocked(Vec<Blocker>),
    /// Each value of the unknown keys fails, though not in the same place.
    EveryValueFails,
    /// Only some of the resources are granted. `settle` would name the real one.
    PartlyGranted {
        by: Option<StatementRef>,
        settle: Vec<Setting>,
    },
    /// Part of this policy is not known yet.
    PolicyNotKnown {
        policy: String,
        why: Unread,
    },
    /// It turns on whether this statement's `Principal` is the requester, whose name or session is not known.
    MayBeNamed(StatementRef),
    /// The policy names a user or role by this id, and so nobody.
    NamesUniqueId(String),
    /// Only the account that owns the resource may take the action.
    OwnerOnly,
    /// The resource is this other account's, and of a kind whose sharing is not read.
    NotKnownToBeShared(String),
    UnsupportedOperator {
        by: StatementRef,
        operator: String,
    },
    TurnsOn {
        keys: BTreeSet<String>,
        tested_by: Option<StatementRef>,
        settle: BTreeSet<Setting>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Blocker {
    pub layer: PolicyLayer,
    pub how: Blocking,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PolicyLayer {
    Scp,
    Boundary,
    Identity,
    Session,
    Rcp,
    Resource,
}

/// How one layer blocks a request.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blocking {
    Deny(StatementRef),
    /// An Allow covers the request, but for this test.
    FailedTest {
        by: StatementRef,
        operator: String,
        key: String,
    },
    /// AWS keeps the resource's name for itself.
    Reserved,
    /// No Allow covers it. `within` names the boundary or the resource's policy, or the root, unit or account of the SCPs.
    NoAllow {
        within: Option<String>,
    },
}

/// Something that a person could state, to turn an unknown verdict into a known one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Setting {
    Region,
    ManifestField(String),
    /// A value that a plan or template does not show.
    AfterApply,
    Variable(String),
    ContextKey(String),
}

/// A Deny on part of a pattern that is otherwise allowed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartialDeny {
    pub by: StatementRef,
    pub resource: String,
}

impl Setting {
    /// What would fill a name that a need leaves unset.
    pub fn for_unset(name: &str) -> Self {
        match name {
            "region" => Self::Region,
            field
                if ["values.", "linked.", "self."]
                    .iter()
                    .any(|it| field.starts_with(it)) =>
            {
                Self::AfterApply
            }
            field if field.contains('.') => Self::ManifestField(field.to_owned()),
            variable => Self::Variable(variable.to_owned()),
        }
    }
}

//! Reasons that come from Azure's role assignments, deny assignments, locks and providers.

use std::collections::BTreeSet;
use std::fmt;

use crate::model::{Bite, IdentityName};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoleOnScope {
    pub role: String,
    /// `None` for a role that is not assigned anywhere yet.
    pub scope: Option<String>,
}

/// Something that can carry a condition.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RbacRow {
    Assignment(RoleOnScope),
    Deny { name: String, scope: String },
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RbacReason {
    GrantedBy(RoleOnScope),
    /// The platform makes the grant when it creates the identity.
    GrantedByPlatform,
    NoAssignment,
    ConditionNotMet(RoleOnScope),
    GrantedOnlyIf {
        by: RoleOnScope,
        doubt: Doubt,
    },
    /// A plan's assignment of this role may turn out to be the one.
    MayBeGranted {
        role: String,
        why: Unapplied,
    },
    TurnsOn {
        row: RbacRow,
        attributes: BTreeSet<String>,
    },
    UnsupportedCondition {
        row: RbacRow,
        why: String,
    },
    DenyAssignment {
        name: String,
        scope: String,
        doubt: Option<Doubt>,
    },
    /// With `only_if_changed`, the operation joins the locked resource and may leave it as it is.
    Lock {
        level: &'static str,
        name: String,
        scope: String,
        only_if_changed: bool,
    },
    Provider {
        namespace: String,
        state: ProviderState,
    },
    /// The scope waits on these variables.
    ScopeNotKnown(BTreeSet<String>),
    /// It turns on what a plan or template leaves open.
    WaitsOn(BTreeSet<Awaited>),
    IdentityNotCreated,
    /// Its roles grant it on one plane only, and nothing says which the operation is on.
    PlaneNotKnown,
    Bites(Bite),
    /// The plan's assignment with this address waits for the cluster that needs it.
    AssignedTooLate(String),
    /// Nothing shows whether this attribute of a plan names a resource, or which kind.
    ScopeInDoubt(String),
    /// The catalog does not say what this add-on or identity of a cluster needs.
    AddOnNotKnown,
    /// A plan does not show this part of a cluster's settings.
    SettingsHidden,
    /// A further resource of a plan changes the cluster's settings.
    SettingsUpdated,
}

/// Something that a plan or template leaves open.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Awaited {
    Variable(String),
    Value(String),
}

/// It is also the reason why a fact is unread, which is worded where it arises.
impl fmt::Display for Awaited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(f, "{name} is not set, so pass --var {name}=…"),
            Self::Value(what) => write!(f, "{what} is known only after apply"),
        }
    }
}

/// What has to be so for an assignment to reach a principal at a scope.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Doubt {
    /// The role is a group's. `identity` is who would have to be in it, unless that is the main one.
    HolderIsGroup {
        group: String,
        id: String,
        identity: Option<IdentityName>,
    },
    ManagementGroupAbove(String),
    InDeniedGroup(String),
    NotInExcludedGroup(String),
}

/// What a plan leaves open about an assignment.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unapplied {
    /// The part of its scope with this address.
    Scope(String),
    /// What the plan's reader said of it.
    Assignment(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ProviderState {
    Registering,
    NotRegistered,
    Unknown,
}

/// How a gap may have come about.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hint {
    /// The id has no assignment at all. Holds the command that turns a client id into an object id.
    PerhapsClientId {
        lookup: String,
    },
    Eligible(RoleOnScope),
    OnlyFurtherDown {
        role: String,
        scope: String,
    },
    /// Roles that would do, each with who holds it.
    HeldByOthers(Vec<(RoleOnScope, String)>),
}

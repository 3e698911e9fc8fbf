//! What Azure keeps about access. Snapshots store these types, so their serialized form is a released format.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::condition::ConditionOutcome;
use super::{Condition, Operation, OperationPattern, Plane, Request};
use crate::azure::{Id, Scope};

/// A role definition.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Role {
    pub name: String,
    pub permissions: Vec<Permission>,
}

/// One block of a role or a deny assignment. Its exceptions subtract from this block alone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Permission {
    pub actions: Vec<OperationPattern>,
    pub not_actions: Vec<OperationPattern>,
    pub data_actions: Vec<OperationPattern>,
    pub not_data_actions: Vec<OperationPattern>,
    pub condition: Option<Condition>,
}

/// A user, group or service principal, as a row names it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SecurityPrincipal {
    pub id: Id,
    pub kind: Option<PrincipalKind>,
    pub name: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PrincipalKind {
    User,
    Group,
    ServicePrincipal,
    Device,
    /// A plan does not say which kind, only that it is no group of its own making.
    Unstated,
}

/// Whom a role is assigned to. Azure's own rows, and so a snapshot's, always name a principal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, from = "SecurityPrincipal")]
pub enum Holder {
    Principal(SecurityPrincipal),
    /// The files hold only roles, so this is whoever is given them.
    Unassigned,
    /// A plan leaves it open, so it may be anyone.
    Unresolved,
}

/// A role assignment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assignment {
    pub name: Option<String>,
    #[serde(rename = "principal")]
    pub holder: Holder,
    pub role: Id,
    /// `az` adds it. A custom role's file has a name but no id.
    pub role_name: Option<String>,
    pub scope: Scope,
    pub condition: Option<Condition>,
    /// A plan leaves open whose it is or where, and this row is just one possibility. Holds why.
    #[serde(skip)]
    pub unresolved: Option<String>,
}

/// A deny assignment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deny {
    pub id: String,
    pub name: String,
    pub scope: Scope,
    pub this_scope_only: bool,
    pub audit_only: bool,
    pub principals: Vec<SecurityPrincipal>,
    pub excluded: Vec<SecurityPrincipal>,
    pub permissions: Vec<Permission>,
    pub condition: Option<Condition>,
}

/// A management lock.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lock {
    pub name: String,
    pub scope: Scope,
    pub level: LockLevel,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LockLevel {
    CanNotDelete,
    ReadOnly,
}

/// The state of a resource provider in a subscription.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Registration {
    Registered,
    Registering,
    NotRegistered,
}

impl Permission {
    /// Whether the block names the operation, its condition aside.
    pub fn names(&self, operation: &Operation) -> bool {
        let (given, taken) = match operation.plane {
            Plane::Control => (&self.actions, &self.not_actions),
            Plane::Data => (&self.data_actions, &self.not_data_actions),
        };
        let any = |patterns: &[OperationPattern]| {
            patterns.iter().any(|pattern| pattern.matches(operation))
        };
        any(given) && !any(taken)
    }
}

/// Whether the condition of some block that names the operation holds; `None` if no block names it.
pub fn of_blocks(blocks: &[Permission], request: &Request<'_>) -> Option<ConditionOutcome> {
    let naming = blocks.iter().filter(|block| block.names(request.operation));
    naming
        .map(|block| ConditionOutcome::of(block.condition.as_ref(), request))
        .reduce(ConditionOutcome::or)
}

impl Role {
    /// Whether any block names the operation, conditions aside.
    pub fn names(&self, operation: &Operation) -> bool {
        self.permissions.iter().any(|block| block.names(operation))
    }
}

impl Holder {
    /// The principal, where the row names one.
    pub fn principal(&self) -> Option<&SecurityPrincipal> {
        match self {
            Self::Principal(principal) => Some(principal),
            Self::Unassigned | Self::Unresolved => None,
        }
    }

    /// The object id of [`Self::principal`].
    pub fn id(&self) -> Option<&Id> {
        Some(&self.principal()?.id)
    }
}

impl From<SecurityPrincipal> for Holder {
    fn from(principal: SecurityPrincipal) -> Self {
        Self::Principal(principal)
    }
}

impl SecurityPrincipal {
    /// Old API versions give no type.
    pub fn may_be_group(&self) -> bool {
        !self.id.is_zero() && self.kind.is_none_or(|kind| kind == PrincipalKind::Group)
    }
}

impl fmt::Display for SecurityPrincipal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            Some(PrincipalKind::User) => "user",
            Some(PrincipalKind::Group) => "group",
            Some(PrincipalKind::ServicePrincipal) => "service principal",
            Some(PrincipalKind::Device | PrincipalKind::Unstated) | None => "principal",
        };
        write!(f, "{kind} {}", self.id)?;
        self.name
            .as_ref()
            .map_or(Ok(()), |name| write!(f, " ({name})"))
    }
}

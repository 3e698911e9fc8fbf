//! Azure RBAC as a pure, three-valued function: a request and the rows that bear on it → a verdict.

mod blockers;
mod condition;
mod decide;
mod grants;
mod operation;
mod rows;

pub use condition::Condition;
pub use decide::{Decision, Denying, Doubt, Held, Layer, Request, View, decide};
pub use operation::{Operation, OperationPattern, Plane};
pub use rows::{
    Assignment, Deny, Lock, LockLevel, Member, Permission, PrincipalKind, Registration, Role,
};

//! Azure RBAC as a pure, three-valued function: a request and the rows that bear on it → a verdict.

mod blockers;
mod condition;
mod decide;
mod grants;
mod operation;
mod reaching;
mod request;
mod rows;

pub use condition::Condition;
pub use decide::{Decision, decide};
pub use operation::{Operation, OperationPattern, Plane};
pub use reaching::{Denying, Held, Rows, View};
pub use request::Request;
pub use rows::{
    Assignment, Deny, Holder, Lock, LockLevel, Permission, PrincipalKind, Registration, Role,
    SecurityPrincipal,
};

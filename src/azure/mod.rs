//! Azure: files or Resource Manager → [`access::Access`]; access + questions → verdicts and fixes.
//!
//! Azure has no simulator, so the pure evaluator in `rbac` is the whole answer, live and offline. `view` picks the rows
//! that bear on one principal at one scope, and `hints` says why a gap may have come about. Only `live` uses the SDK.

pub mod access;
pub mod applying;
pub mod audit;
pub mod cluster;
mod clusters;
pub mod directory;
pub mod escalation;
pub mod federation;
pub mod fix;
pub mod hints;
pub mod import;
pub mod lint;
pub mod live;
pub mod open;
pub mod planes;
pub mod policy;
pub mod question;
pub mod rbac;
pub mod roles;
pub mod template;
pub mod unresolved;
pub mod vault_access;
pub mod view;

mod assignments;
mod id;
mod overlay;
mod scope;

pub use id::Id;
pub use scope::Scope;

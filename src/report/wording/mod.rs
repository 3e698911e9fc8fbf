//! The sentences and commands for the reasons, advice and remarks that the other stages hold as data.

mod advice;
pub mod audit;
mod azure_policy;
mod cause;
mod cluster_access;
mod command;
mod config;
pub mod diagnosis;
mod escalation;
mod federation;
mod grant_note;
mod iam;
mod inputs;
pub mod proposal;
mod rbac;
mod reason;
mod redaction;
mod remarks;

pub use advice::{Instruction, Suggested, advice};
pub use cause::explained;
pub use command::{Invocation, command};
pub use escalation::escalation;
pub use grant_note::grant_note;
pub use iam::partial_deny;
pub use inputs::bystander;
pub use reason::{basis, error, error_and_cure, reasons};
pub use redaction::{Redactor, Shown, ShownJson};
pub use remarks::{ALLOW_UNKNOWN, assumption, excuse, further_policies, unseen, warning};

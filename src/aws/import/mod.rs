//! Files → access.

mod ack;
pub mod cloudformation;
mod declared;
mod declared_guards;
mod declared_policies;
mod export;
mod given;
mod links;
mod listed;
mod loose;
mod outcome;
mod policy_file;
mod removals;
mod snapshot;
pub mod terraform;

pub use ack::AckGrant;
pub use declared::Declared;
pub use declared_guards::grant_policy;
pub use export::Export;
pub use given::{GivenPolicies, is_secret_without_policy, lists_grants, own_resource};
pub use policy_file::{
    allows_everything, attach_policy_file, policy_file, policy_owner, scp_level,
};
pub use snapshot::StoredAccount;

//! Files → access.

pub mod cloudformation;
mod declared;
mod declared_policies;
mod export;
mod links;
mod listed;
mod policy_file;
mod snapshot;
pub mod terraform;

pub use declared::Declared;
pub use export::Export;
pub use policy_file::{attach_policy_file, policy_file, scp_level};
pub use snapshot::StoredAccount;

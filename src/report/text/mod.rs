//! The report for a terminal.

mod accounts;
mod identities;
pub(super) mod page;
mod parts;

pub use accounts::render as of_accounts;
pub use identities::render as of_identities;

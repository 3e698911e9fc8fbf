//! One check over many accounts or subscriptions. One that fails never stops the rest.

mod each;
mod list;
mod member;
mod pool;
mod report;

pub use each::{ByAccount, each, snapshots};
pub use report::{Allowed, report};

//! Service accounts, charts and the objects that configure a controller → deployments that know their pod and role.
//!
//! An account that no workload takes is still checked: its role has to exist, and to trust it.

mod account;
mod controllers;
mod deploy;
mod owners;
mod runner;

pub use self::account::{Account, MadeRoles, pod_account};
pub use self::deploy::Pods;
pub use self::owners::{Owner, owners};

//! A plan or a template → the deployment of whoever applies it.
//!
//! Each change becomes a document, which the catalog's rules for its resource type read as they would a manifest.

pub mod azure;
mod change;
mod credentials;
mod lookups;
mod plan_values;
mod stack;
mod terraform;

pub use credentials::{ASSUMED_ROLE, OTHER_CREDENTIALS};
pub use stack::{SERVICE_ROLE, StackSettings, of_template};
pub use terraform::of_plan;

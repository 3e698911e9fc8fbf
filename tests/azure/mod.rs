//! Azure, through the built program. Most cases run twice: against a loopback Resource Manager, and against files.

mod add_ons;
mod aks;
mod bad_input;
mod conditions;
mod conformance;
mod connector;
mod evaluator;
mod files;
mod fixes;
mod live;
mod over_live;
mod policy;
mod sign_in;
pub mod support;
mod workload_identity;

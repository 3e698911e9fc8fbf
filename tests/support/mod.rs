//! What tests share: running the program with no way to reach a cloud, and accounts and endpoints to run it against.

pub mod account;
pub mod browser;
pub mod fake_aws;
pub mod moto;
pub mod peer;
pub mod relay;
mod run;
pub mod shared;
pub mod tools;

pub use run::{Run, Sandbox, repository, yaml_examples};

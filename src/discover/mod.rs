//! A user's files → deployments: which workloads, with which features, variables and objects.
//!
//! [`Files::read`] walks the paths, and [`Inventory::read`] parses every document once. [`discover`] hands each to its reader, and
//! [`Discovered::settle`] decides what has to wait until the run's clouds are known.

mod ack;
mod arm;
mod aws_auth;
mod charts;
mod checkouts;
mod chosen;
mod claims;
mod cluster_api;
mod configs;
mod credentials_request;
pub mod deployer;
mod deployment;
mod described;
mod discovery;
mod eksctl;
mod files;
mod install_config;
mod inventory;
mod kustomize;
mod layout;
mod list;
mod mounts;
mod nearest;
mod parsed;
mod planned;
mod pods;
mod policy;
mod resource;
mod served;
mod surroundings;
mod tkg;
mod together;
mod unmapped;

pub use arm::ArmTemplate;
pub use checkouts::Checkouts;
pub use deployment::{AwsInstaller, AzureInstaller, Deployment, Installer};
pub use discovery::{Discovery, discover};
pub use files::{Files, Signs};
pub use inventory::Inventory;
pub use list::items as list_items;
pub use planned::ASSOCIATION as PLANNED_ASSOCIATION;
pub use surroundings::Surroundings;

//! The changes that a plan or an ARM template makes on Azure.

mod azapi;
mod body;
mod grants;
mod ids;
mod links;
mod plan;
mod template;

pub use plan::{holds_azure, of_plan};
pub use template::of_template;

//! ARM templates, which are also what Bicep compiles to.
//!
//! `expression` parses, `evaluate` and `functions` compute, and `resources` walks a template and those nested in it.
//! What is not known stays in the values as a label of [`super::open`].

mod evaluate;
mod expansion;
pub(super) mod expression;
mod frame;
mod functions;
pub mod ids;
mod parameters;
mod resources;
mod runtime;
mod unique;
pub mod values;

pub use expansion::{DEPLOYER_ID, Expansion, Property, Resource};
pub use parameters::{Settings, Template};
pub use resources::expand;

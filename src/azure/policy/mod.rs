//! Azure Policy's deny effect. Pure and three-valued.
//!
//! `rows` is what was read, `in_force` turns that into rules with their parameters, `condition` holds one rule against
//! a `resource`, and `judge` says what they all come to.

mod condition;
mod facts;
mod in_force;
mod judge;
mod operators;
mod resource;
mod rows;

pub use in_force::InForce;
pub use judge::{Outcome, Place, judge};
pub use resource::{Sent, is_evaluated};
pub use rows::{
    Definition, Exemption, Listing, Member, Override, Parameters, Policies, PolicyAssignment,
    Selector,
};

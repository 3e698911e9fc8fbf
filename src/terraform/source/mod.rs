//! The source code in a saved plan, which tells what the JSON leaves out.
//!
//! `archive` opens the file and `attach` gives it to its plan. `written` answers questions about values that are known
//! only after apply, by reducing their expressions to terms. That goes only as far as following a reference needs:
//! whatever else it meets is opaque, and whatever the plan knows is taken from the plan.

mod align;
mod archive;
mod attach;
mod blocks;
mod evaluator;
mod expression;
mod functions;
mod memo;
mod module;
mod names;
mod stamp;
mod term;
mod texts;
mod types;
mod written;

pub use archive::SavedPlan;
pub(super) use memo::PlanSource;
pub(super) use stamp::Stamp;
pub use written::{Piece, Written};

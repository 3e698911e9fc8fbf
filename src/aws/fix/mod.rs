//! Questions → the least policy that allows them.
//!
//! Each request becomes an [`ActionGrant`]. `merge` puts those into as few statements as grant nothing more, `sid`
//! names them, and `split` deals them out where one policy cannot hold them.

mod confinement;
mod document;
mod grant;
mod merge;
mod sid;
mod split;

pub use confinement::Unconfined;
pub use document::{MAX_POLICY_SIZE, PolicyDocument};
pub use grant::ActionGrant;

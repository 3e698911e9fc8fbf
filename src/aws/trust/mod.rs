//! Whether a role can be assumed the way that its workload runs. Pure.

mod document;
mod pod;
mod policy;
mod slips;
mod web_identity;

pub use document::{EC2, PODS, for_role, for_service, for_web_identity};
pub use pod::{ASSUME_ROLE_WITH_WEB_IDENTITY, Pod};
pub use policy::{ASSUME_ROLE, Admission, Trust, TrustKeys};

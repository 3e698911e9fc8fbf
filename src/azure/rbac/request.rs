//! What a principal asks Resource Manager to do.

use super::Operation;
use crate::azure::Scope;
use crate::model::NeedContext;

/// One operation at one scope.
pub struct Request<'a> {
    pub operation: &'a Operation,
    pub scope: &'a Scope,
    /// Attributes such as `@Request[…]`.
    pub context: &'a NeedContext,
    /// Whether attributes that are not listed are absent, rather than unknown.
    pub others_absent: bool,
}

//! What a plan or template says about its own deployer, besides that one's needs.

use std::collections::{BTreeMap, BTreeSet};

use super::policy::Sent;
use super::rbac::Assignment;
use crate::model::Origin;

#[derive(Default)]
pub struct Applying {
    pub grants: Vec<OwnGrant>,
    /// The resources that may not be made, each with the open text that decides.
    pub undecided: BTreeMap<Origin, String>,
    /// What Azure Policy sees of each resource that is written.
    pub sent: BTreeMap<Origin, Vec<Sent>>,
}

/// An assignment of the plan or template that may be to whoever applies it. `Holder::Unassigned` is that one.
pub struct OwnGrant {
    pub assignment: Assignment,
    pub timing: Timing,
}

/// When an assignment holds, as the other resources see it.
pub enum Timing {
    /// It exists, and is being removed.
    FromTheStart,
    Made {
        /// The resources that wait for it.
        before: BTreeSet<Origin>,
        /// Itself, and the resources that it waits for.
        after: BTreeSet<Origin>,
    },
}

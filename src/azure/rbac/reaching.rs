//! The rows that bear on one principal at one scope.

use super::{Assignment, Deny, Lock, Role};
use crate::model::reason::{Doubt, Reading, Unapplied};
use crate::model::{Judgement, Unread};

/// The rows that may reach one principal at one scope.
#[derive(Clone, Default)]
pub struct View<'a> {
    pub held: Rows<Held<'a>>,
    pub denies: Rows<Denying<'a>>,
    /// Those above, at and below the scope.
    pub locks: Rows<&'a Lock>,
}

/// The role assignments, deny assignments or locks that were read.
#[derive(Clone)]
pub struct Rows<T> {
    pub rows: Vec<T>,
    /// Why there may be more rows.
    pub unread: Option<Unread>,
}

/// A role assignment that may reach the principal.
#[derive(Clone)]
pub struct Held<'a> {
    pub assignment: &'a Assignment,
    pub role: Result<&'a Role, Unread>,
    /// What has to be so for it to reach the principal there.
    pub doubt: Option<Doubt>,
    /// Why only applying the plan will tell whether it reaches the principal there.
    pub unresolved: Option<Unapplied>,
}

/// A deny assignment that may reach the principal.
#[derive(Clone)]
pub struct Denying<'a> {
    pub deny: &'a Deny,
    /// What has to be so for it to reach the principal there.
    pub doubt: Option<Doubt>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            unread: None,
        }
    }
}

impl<T> Rows<T> {
    /// A blocking layer that the files do not cover is reported as not seen, and changes no verdict.
    pub(super) fn doubt(&self, what: Reading) -> Option<Judgement> {
        self.unread
            .as_ref()
            .filter(|why| **why != Unread::NotCovered)
            .map(|why| Judgement::unread(what, why))
    }
}

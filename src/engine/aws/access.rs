//! What a check on AWS has read.

use crate::aws::account::{Account, PrincipalRecord};
use crate::aws::arn::PrincipalName;
use crate::aws::import::Declared;
use crate::engine::provider::{Binding, Bound};
use crate::model::Assumption;
use crate::model::reason::Basis;

pub type AwsBound = Bound<PrincipalName, ()>;

/// One account, and what files lay over it.
pub struct AwsAccess {
    pub account: Account,
    /// What plans and templates declare.
    pub declared: Declared,
    /// Whose credentials the account's caller stands for.
    pub signed_in: Basis,
    /// The files hold policies, and nobody for them to belong to.
    pub has_only_policies: bool,
    /// Whoever holds those policies, once they are read.
    pub holder: Option<PrincipalRecord>,
    pub assumptions: Vec<Assumption>,
}

impl AwsAccess {
    /// Before anything is read.
    pub fn unread() -> Self {
        Self {
            account: Account::at(None),
            declared: Declared::default(),
            signed_in: Basis::Credentials,
            has_only_policies: false,
            holder: None,
            assumptions: Vec::new(),
        }
    }

    /// What came of looking for a subject's principal.
    pub fn record(&self, bound: &AwsBound) -> Option<&PrincipalRecord> {
        match &bound.binding {
            Binding::To(who, _) => self.account.record(who),
            Binding::Holder(_) => self.holder.as_ref(),
            Binding::Future(_) | Binding::Unbound(_) | Binding::ClusterUnread(_) => None,
        }
    }
}

//! What a check on AWS has read.

use crate::aws::access::Attached;
use crate::aws::account::{Account, PrincipalRecord};
use crate::aws::arn::PrincipalName;
use crate::aws::import::Declared;
use crate::engine::provider::{Binding, Bound};
use crate::model::reason::Basis;
use crate::model::{Assumption, Warning};

pub type AwsBound = Bound<PrincipalName, AwsDetails>;

/// What binding finds out besides the principal.
pub struct AwsDetails {
    /// Its deployment creates this very principal, unless it exists.
    pub is_created: bool,
}

/// One account, and what files lay over it.
pub struct AwsAccess {
    pub account: Account,
    /// The account as it was read live, where a plan has been laid over it since.
    pub as_read: Option<Account>,
    /// What plans and templates declare.
    pub declared: Declared,
    /// Whose credentials the account's caller stands for.
    pub signed_in: Basis,
    /// The files hold policies, and nobody for them to belong to.
    pub has_only_policies: bool,
    /// Whoever holds those policies, once they are read.
    pub holder: Option<PrincipalRecord>,
    /// The users and roles that the policy files say they belong to.
    pub policy_owners: Vec<PrincipalName>,
    /// The boundary that the user gives to everyone.
    pub boundary: Option<Attached>,
    /// The session policies that the user gives to the leads.
    pub session: Vec<Attached>,
    pub assumptions: Vec<Assumption>,
    pub warnings: Vec<Warning>,
}

impl AwsAccess {
    /// Before anything is read.
    pub fn unread() -> Self {
        Self {
            account: Account::at(None),
            as_read: None,
            declared: Declared::default(),
            signed_in: Basis::Credentials,
            has_only_policies: false,
            holder: None,
            policy_owners: Vec::new(),
            boundary: None,
            session: Vec::new(),
            warnings: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    /// What came of looking for a subject's principal.
    pub fn record(&self, bound: &AwsBound) -> Option<&PrincipalRecord> {
        match &bound.binding {
            Binding::To(who, _) => self.account.record(who),
            Binding::Holder(_) => self.holder.as_ref(),
            Binding::Future(_)
            | Binding::Unbound(_)
            | Binding::Malformed(..)
            | Binding::ClusterUnread(_) => None,
        }
    }
}

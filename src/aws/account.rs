//! All that a check learned about one account. Live reads, exports and snapshots each end in this, so that one pure
//! step judges them all.

use std::collections::BTreeMap;

use super::access::{Caller, Organization, Principal};
use super::arn::{Home, Who};
use super::eks::{Association, Cluster};
use super::simulation::Answers;
use crate::model::Fact;

#[derive(Debug, Clone)]
pub struct Account {
    pub home: Option<Home>,
    /// The region that the credentials default to.
    pub region: Option<String>,
    pub caller: Option<Caller>,
    pub organization: Organization,
    pub members: Vec<Member>,
    /// EKS clusters, by name.
    pub clusters: BTreeMap<String, Fact<Cluster>>,
    /// The Pod Identity associations that a plan or a template makes.
    pub associations: Vec<Association>,
    /// The audiences of IAM's OIDC providers, by issuer.
    pub providers: BTreeMap<String, Fact<Vec<String>>>,
}

/// A principal that was looked for.
#[derive(Debug, Clone)]
pub struct Member {
    pub asked_as: Who,
    pub principal: Fact<Principal>,
    pub answers: Answers,
}

impl Account {
    /// One of which nothing is known yet.
    pub fn at(home: Option<Home>) -> Self {
        Self {
            home,
            region: None,
            caller: None,
            organization: Organization::NOT_COVERED,
            members: Vec::new(),
            clusters: BTreeMap::new(),
            associations: Vec::new(),
            providers: BTreeMap::new(),
        }
    }

    pub fn member(&self, asked_as: &Who) -> Option<&Member> {
        self.members
            .iter()
            .find(|member| member.asked_as == *asked_as)
    }

    pub fn signs_with_long_term_keys(&self, who: &Who) -> bool {
        self.caller
            .as_ref()
            .is_some_and(|caller| caller.long_term_keys && caller.who.could_be(who))
    }
}

impl Member {
    pub fn new(asked_as: Who, principal: Fact<Principal>) -> Self {
        Self {
            asked_as,
            principal,
            answers: Answers::new(),
        }
    }

    /// Its exact name where it was found, else the one it was looked for by.
    pub fn who(&self) -> &Who {
        self.principal
            .present()
            .map_or(&self.asked_as, |principal| &principal.who)
    }
}

//! What plans and templates take away from the users, roles and groups that an account has.

use std::collections::{HashMap, HashSet};

use super::links::IdentityKind;
use crate::aws::access::{Attached, Principal, inline_parts};
use crate::aws::arn::{EntityKind, Home};
use crate::aws::policy::Draft;
use crate::model::{Fact, Unread};

/// Something that an identity loses. What is declared in its place is added again. Policies go by their names.
pub enum Removal {
    /// The identity itself.
    Identity,
    Managed(String),
    Inline(String),
    AllManaged,
    InlineExcept(Vec<String>),
    /// A user leaves this group.
    Group(String),
}

/// With the account that it happens in, where that is known.
type Placed = (Option<Home>, Removal);

/// All that is taken away.
#[derive(Default)]
pub struct Removals {
    /// By the identity's name in lower case.
    of_identities: HashMap<(IdentityKind, String), Vec<Placed>>,
}

impl Removal {
    fn takes(&self, policy: &Attached) -> bool {
        match (self, inline_parts(&policy.name)) {
            (Self::Identity, _) | (Self::AllManaged, None) => true,
            (Self::Managed(name), None) => name.eq_ignore_ascii_case(&policy.name),
            (Self::Inline(name), Some((own, _))) => name.eq_ignore_ascii_case(own),
            (Self::InlineExcept(kept), Some((own, _))) => {
                !kept.iter().any(|name| name.eq_ignore_ascii_case(own))
            }
            _ => false,
        }
    }
}

impl Removals {
    pub fn add(&mut self, kind: IdentityKind, name: &str, home: Option<Home>, removal: Removal) {
        self.of_identities
            .entry((kind, name.to_ascii_lowercase()))
            .or_default()
            .push((home, removal));
    }

    /// Whether a user or role of this name is deleted, if only to be made again.
    pub fn deletes(&self, kind: IdentityKind, name: &str, home: Option<&Home>) -> bool {
        self.of(kind, name, home)
            .any(|removal| matches!(removal, Removal::Identity))
    }

    /// The groups that a user is known to stay in.
    pub fn groups_kept<'a>(&'a self, user: &'a Principal) -> impl Iterator<Item = &'a str> {
        let groups = user.groups.present().into_iter().flatten();
        groups
            .map(|(name, _)| name.as_str())
            .filter(|group| !self.leaves(user, group))
    }

    /// The policies that a principal keeps, and whether that is other than all that it had.
    pub fn policies_kept(&self, principal: &Principal) -> (Vec<Attached>, bool) {
        let (who, mut is_changed) = (&principal.who, false);
        let kind = if who.kind == Some(EntityKind::User) {
            IdentityKind::User
        } else {
            IdentityKind::Role
        };
        let takes = |kind, name: &str, policy: &Attached| {
            self.of(kind, name, who.home.as_ref())
                .any(|removal| removal.takes(policy))
        };
        let mut through_groups: HashSet<(&str, &str)> = HashSet::new();
        for (group, policies) in principal.groups.present().into_iter().flatten() {
            through_groups.extend(
                policies
                    .iter()
                    .map(|policy| (group.as_str(), policy.as_str())),
            );
        }
        let mut kept = Vec::new();
        for policy in &principal.policies {
            let listed = through_groups
                .iter()
                .find(|(_, name)| *name == policy.name)
                .copied();
            let group = listed
                .and_then(|pair| Some(through_groups.take(&pair)?.0))
                .or_else(|| inline_parts(&policy.name)?.1.strip_prefix("group "));
            let is_taken = match group {
                Some(group) => {
                    self.leaves(principal, group) || takes(IdentityKind::Group, group, policy)
                }
                None => takes(kind, &who.name, policy),
            };
            let doubtful = (kind == IdentityKind::User && !is_taken)
                .then(|| self.perhaps_through_group(principal, policy))
                .flatten();
            is_changed |= is_taken || doubtful.is_some();
            if !is_taken {
                kept.push(doubtful.unwrap_or_else(|| policy.clone()));
            }
        }
        (kept, is_changed)
    }

    /// A snapshot does not say which of a user's managed policies come from a group.
    fn perhaps_through_group(&self, user: &Principal, policy: &Attached) -> Option<Attached> {
        if !matches!(user.groups, Fact::Unread(_)) || inline_parts(&policy.name).is_some() {
            return None;
        }
        let mut of_groups = self
            .of_identities
            .iter()
            .filter(|((kind, _), _)| *kind == IdentityKind::Group)
            .flat_map(|(_, all)| all);
        let mut own = self.of(IdentityKind::User, &user.who.name, user.who.home.as_ref());
        if !of_groups.any(|(_, removal)| removal.takes(policy))
            && !own.any(|removal| matches!(removal, Removal::Group(_)))
        {
            return None;
        }
        let why = Unread::Failed(
            "it may come from a group that the plan changes; use an export, which says".to_owned(),
        );
        Some(Attached::drafted(
            &policy.name,
            &Draft::new(policy.document.as_ref().ok()?.json.as_str()),
            Some(&why),
        ))
    }

    fn leaves(&self, user: &Principal, group: &str) -> bool {
        let mut own = self.of(IdentityKind::User, &user.who.name, user.who.home.as_ref());
        own.any(
            |removal| matches!(removal, Removal::Group(left) if left.eq_ignore_ascii_case(group)),
        )
    }

    fn of<'a>(
        &'a self,
        kind: IdentityKind,
        name: &str,
        home: Option<&'a Home>,
    ) -> impl Iterator<Item = &'a Removal> + use<'a> {
        let all = self
            .of_identities
            .get(&(kind, name.to_ascii_lowercase()))
            .into_iter()
            .flatten();
        all.filter(move |(own, _)| may_be_one(own.as_ref(), home))
            .map(|(_, removal)| removal)
    }
}

/// Whether two accounts are the same, or one is not known.
pub fn may_be_one(one: Option<&Home>, other: Option<&Home>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}

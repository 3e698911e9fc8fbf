//! A user or role as it will be, once plans and templates are laid over what the account has.

use super::declared::{Declared, DeclaredEntity};
use super::links::{IdentityKind, Link, Linked, Site};
use super::removals::may_be_one;
use crate::aws::access::{Attached, Principal, policy_name};
use crate::aws::arn::{EntityKind, PrincipalName};
use crate::aws::policy::Draft;
use crate::input::{Hole, PartialText};
use crate::model::{Fact, Unread};

/// Finds a managed policy that is not declared, by its ARN.
pub type PolicyLookup<'a> = &'a dyn Fn(&str) -> Option<Attached>;

impl Declared {
    /// The principal as it will be, or absent if it is deleted. `None` where nothing that is declared touches it.
    ///
    /// What is declared adds, replaces and removes. What the `existing` one has besides, it keeps.
    pub fn principal(
        &self,
        who: &PrincipalName,
        existing: Option<&Principal>,
        lookup: PolicyLookup<'_>,
    ) -> Option<Fact<Principal>> {
        let who = existing.map_or(who, |existing| &existing.who);
        let kinds = match who.kind {
            None => [IdentityKind::Role, IdentityKind::User].as_slice(),
            Some(EntityKind::Role) => &[IdentityKind::Role],
            Some(EntityKind::User) => &[IdentityKind::User],
            Some(EntityKind::Root | EntityKind::FederatedUser) => &[],
        };
        let site = Site {
            home: who.home.clone().or_else(|| self.home.clone()),
            provider: None,
        };
        let is_deleted = kinds
            .iter()
            .any(|kind| self.removals.deletes(*kind, &who.name, site.home.as_ref()));
        let remaining = existing
            .filter(|_| !is_deleted)
            .map(|existing| self.remaining(existing, lookup));
        if let Some(entity) = self.entity(who) {
            return Some(Fact::Present(self.declared(
                entity,
                remaining.map(|(principal, _)| principal),
                lookup,
            )));
        }
        if is_deleted {
            return Some(Fact::Absent);
        }
        let name = PartialText::from(who.name.as_str());
        let granted = kinds.iter().find(|kind| {
            self.links_of(**kind, &name, &site)
                .any(|(link, _)| link.name.is_some() || existing.is_some())
        });
        let (mut principal, kind) = match (remaining, granted) {
            (Some((principal, is_changed)), None) => {
                return is_changed.then_some(Fact::Present(principal));
            }
            (Some((principal, _)), Some(kind)) => (principal, kind),
            (None, Some(kind)) => (made_elsewhere(who), kind),
            (None, None) => {
                let held: Vec<_> = self
                    .policies
                    .at(&who.name)
                    .iter()
                    .map(|policy| policy.attached(None))
                    .collect();
                return (!held.is_empty())
                    .then(|| Fact::Present(Principal::holding(who.clone(), held)));
            }
        };
        principal
            .policies
            .extend(self.policies_of(*kind, &name, &site, None, lookup));
        if self.has_profile(&name, &site).present().is_some() {
            principal.instance_profile = Fact::Present(());
        }
        Some(Fact::Present(principal))
    }

    /// Whether a template declares this principal, which holds policies that the template does not name.
    pub fn may_own_more_of(&self, existing: &Principal) -> bool {
        self.entity(&existing.who)
            .is_some_and(|entity| entity.is_of_template)
            && !self.removals.policies_kept(existing).0.is_empty()
    }

    /// What is left of a principal, with new documents and what its groups are given; and whether that changes it.
    fn remaining(&self, existing: &Principal, lookup: PolicyLookup<'_>) -> (Principal, bool) {
        let (policies, mut is_changed) = self.removals.policies_kept(existing);
        let mut principal = Principal {
            policies,
            ..existing.clone()
        };
        let site = Site {
            home: existing.who.home.clone(),
            provider: None,
        };
        let boundary = match &mut principal.boundary {
            Fact::Present(boundary) => Some(boundary),
            Fact::Absent | Fact::Unread(_) => None,
        };
        for policy in principal
            .policies
            .iter_mut()
            .chain(boundary)
            .filter(|policy| !policy.built_in)
        {
            if let Some(declared) = self.policies.replacing(&policy.name, site.home.as_ref()) {
                (*policy, is_changed) = (declared.attached(None), true);
            }
        }
        for group in self.removals.groups_kept(existing) {
            let given = self.policies_of(IdentityKind::Group, &group.into(), &site, None, lookup);
            is_changed |= !given.is_empty();
            principal.policies.extend(given);
        }
        (principal, is_changed)
    }

    fn declared(
        &self,
        entity: &DeclaredEntity,
        remaining: Option<Principal>,
        lookup: PolicyLookup<'_>,
    ) -> Principal {
        let site = Site {
            home: entity.site.home.clone().or_else(|| self.home.clone()),
            ..entity.site.clone()
        };
        let mut policies = self.policies_of(entity.kind, &entity.name, &site, None, lookup);
        let mut instance_profile = self.has_profile(&entity.name, &site);
        if let Some(remaining) = remaining {
            policies.extend(remaining.policies);
            if remaining.instance_profile.present().is_some() {
                instance_profile = remaining.instance_profile;
            }
        }
        Principal {
            tags: entity.tags.clone(),
            boundary: entity.boundary.as_ref().map_or(Fact::Absent, |arn| {
                Fact::Present(self.managed(arn, None, lookup))
            }),
            trust: entity.trust.clone(),
            instance_profile,
            ..Principal::holding(self.name_of(entity), Attached::in_order(policies))
        }
    }

    /// Those that are, or could be, this identity's, each with why it may be a namesake's.
    fn links_of<'a>(
        &'a self,
        kind: IdentityKind,
        name: &PartialText,
        site: &'a Site,
    ) -> impl Iterator<Item = (&'a Link, Option<Unread>)> + use<'a> {
        let named = name
            .known()
            .ok()
            .into_iter()
            .flat_map(|name| self.named(kind, name));
        let others: Vec<&Site> = named
            .map(|entity| &entity.site)
            .filter(|other| {
                other.provider != site.provider
                    || !may_be_one(other.home.as_ref(), site.home.as_ref())
            })
            .collect();
        let links: Vec<&Link> = self.links.of(kind, name).collect();
        links
            .into_iter()
            .filter_map(move |link| match (&link.site.home, &site.home) {
                (Some(own), Some(home)) => (own == home).then(|| (link, link.doubt.clone())),
                _ if others.is_empty()
                    || (link.site.provider.is_some() && link.site.provider == site.provider) =>
                {
                    Some((link, link.doubt.clone()))
                }
                _ if others.iter().any(|other| {
                    other.provider.is_some() && other.provider == link.site.provider
                }) =>
                {
                    None
                }
                _ => Some((
                    link,
                    Some(Unread::Unresolved(
                        "the plan does not say in which account it is attached".to_owned(),
                    )),
                )),
            })
    }

    fn has_profile(&self, role: &PartialText, site: &Site) -> Fact<()> {
        let profiles = self
            .links_of(IdentityKind::Role, role, site)
            .filter(|(link, _)| matches!(link.to, Linked::InstanceProfile));
        // A certain one sorts first.
        profiles
            .map(|(_, doubt)| doubt)
            .min()
            .map_or(Fact::Absent, |doubt| {
                doubt.map_or(Fact::Present(()), Fact::Unread)
            })
    }

    fn policies_of(
        &self,
        kind: IdentityKind,
        name: &PartialText,
        site: &Site,
        doubt: Option<&Unread>,
        lookup: PolicyLookup<'_>,
    ) -> Vec<Attached> {
        let mut policies = Vec::new();
        for (link, own) in self.links_of(kind, name, site) {
            let doubt = own.as_ref().or(doubt);
            match &link.to {
                Linked::ManagedPolicy(arn) => policies.push(self.managed(arn, doubt, lookup)),
                Linked::InlinePolicy(name, draft) => {
                    policies.push(Attached::drafted(name, draft, doubt))
                }
                Linked::Doubtful(policy) => policies.push(policy.clone()),
                Linked::Group(group) if kind == IdentityKind::User => policies
                    .extend(self.policies_of(IdentityKind::Group, group, site, doubt, lookup)),
                Linked::Group(_) | Linked::InstanceProfile => {}
            }
        }
        policies
    }

    /// A managed policy as it will be.
    pub fn managed(
        &self,
        arn: &PartialText,
        doubt: Option<&Unread>,
        lookup: PolicyLookup<'_>,
    ) -> Attached {
        if let Some(policy) = self.policies.with_arn(arn) {
            return policy.attached(doubt);
        }
        let arn = match arn.known() {
            Ok(arn) => arn,
            Err(hole) => {
                let draft = Draft::new(hole.derived());
                return Attached::drafted("a policy that is not known yet", &draft, None);
            }
        };
        let Some(found) = lookup(arn).or_else(|| Attached::managed(arn)) else {
            let why = "no file holds its document; add an export of the account";
            return Attached::unread(policy_name(arn), Unread::Failed(why.to_owned()));
        };
        match (&found.document, doubt) {
            (Ok(policy), Some(_)) => Attached {
                built_in: found.built_in,
                ..Attached::drafted(&found.name, &Draft::new(policy.json.as_str()), doubt)
            },
            _ => found,
        }
    }
}

/// One that is granted to but not declared may hold anything else besides.
fn made_elsewhere(who: &PrincipalName) -> Principal {
    let others = Draft::may_allow(Hole::unresolved(
        "it is made elsewhere; add a snapshot or an export that holds it",
    ));
    let others = Attached::drafted("its other policies", &others, None);
    Principal::holding(who.clone(), vec![others])
}

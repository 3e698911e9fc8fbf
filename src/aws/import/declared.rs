//! The identities that plans and templates declare, whichever tool they are for. Names and ARNs may hold holes.

use std::collections::BTreeMap;

use crate::aws::access::{Attached, Principal, policy_name};
use crate::aws::arn::{EntityKind, Home, Who};
use crate::aws::eks::Association;
use crate::aws::policy::Draft;
use crate::input::hole;
use crate::model::{Fact, Glob, Unread};

#[derive(Default)]
pub struct Declared {
    pub(super) entities: Vec<Entity>,
    pub(super) policies: Vec<Managed>,
    pub(super) links: Vec<Link>,
    /// Once settled, each names its role by ARN or by the name that it goes by.
    pub associations: Vec<Association>,
    pub home: Option<Home>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Role,
    User,
    Group,
}

/// A user or role.
pub(super) struct Entity {
    pub owner: Owner,
    /// Its Terraform address or logical id.
    pub address: String,
    pub name: String,
    pub path: String,
    pub boundary: Option<String>,
    pub tags: Fact<BTreeMap<String, String>>,
    pub trust: Fact<Draft>,
}

pub(super) struct Managed {
    pub address: String,
    pub arn: String,
    pub draft: Draft,
}

/// Something that a user, role or group has.
#[derive(Clone)]
pub(super) struct Link {
    pub owner: Owner,
    /// `None` when it could be any one's.
    pub name: Option<String>,
    pub has: Has,
    /// Why it may be another's after all.
    pub doubt: Option<Unread>,
}

#[derive(Clone)]
pub(super) enum Has {
    Policy(String),
    Inline(String, Draft),
    Group(String),
    InstanceProfile,
}

/// Finds a managed policy that is not declared.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<Attached>;

impl Declared {
    /// Ties up what refers to an identity by a name with holes, once all are declared.
    pub fn settle(&mut self) {
        let entities = &self.entities;
        // A template may grant to a name that it computes, which could then be anyone's.
        let is_declared = |link: &Link, name: &String| {
            link.owner == Owner::Group || entities.iter().any(|entity| entity.name == *name)
        };
        for link in &mut self.links {
            if let Some(why) = link
                .name
                .as_ref()
                .filter(|name| !is_declared(link, name))
                .and_then(|name| hole::first(name))
            {
                (link.name, link.doubt) = (None, Some(why));
            }
        }
        let mut associations = std::mem::take(&mut self.associations);
        for association in &mut associations {
            let is_it = |entity: &&Entity| {
                entity.address == association.role
                    || association.role.ends_with(&format!("/{}", entity.name))
            };
            if let Some(entity) = self
                .entities
                .iter()
                .filter(|entity| entity.owner == Owner::Role)
                .find(is_it)
            {
                association.role = self.who(entity).name;
            }
        }
        associations.retain(|one| {
            [&one.namespace, &one.service_account, &one.role]
                .iter()
                .all(|text| hole::first(text).is_none())
        });
        self.associations = associations;
    }

    /// Whom an address stands for. The address of a policy, or a pattern for several, stands for whoever holds just those.
    pub fn at_address(&self, address: &str) -> Option<Who> {
        let holder = || Who {
            kind: None,
            name: address.to_owned(),
            home: None,
            arn: None,
        };
        let entity = self
            .entities
            .iter()
            .find(|entity| entity.address == address);
        entity
            .map(|entity| self.who(entity))
            .or_else(|| self.policies_at(address).next().map(|_| holder()))
    }

    /// Every name and address that `--principal` could mean.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entities
            .iter()
            .flat_map(|entity| [entity.address.as_str(), &entity.name])
            .filter(|name| hole::first(name).is_none())
    }

    /// A declared identity replaces the `existing` one. One that is only granted to adds to it.
    pub fn principal(
        &self,
        who: &Who,
        existing: Option<&Principal>,
        lookup: Lookup<'_>,
    ) -> Option<Principal> {
        if let Some(entity) = self
            .entities
            .iter()
            .find(|entity| self.who(entity).could_be(who))
        {
            return Some(self.declared(entity, lookup));
        }
        let kind = who.kind.or(existing.and_then(|existing| existing.who.kind));
        let owners = [
            (Owner::Role, EntityKind::Role),
            (Owner::User, EntityKind::User),
        ];
        let mut owners = owners
            .into_iter()
            .filter(|(_, own)| kind.is_none_or(|kind| kind == *own));
        let is_granted = |owner: Owner| {
            self.links_of(owner, &who.name)
                .any(|link| link.name.is_some() || existing.is_some())
        };
        let Some((owner, _)) = owners.find(|(owner, _)| is_granted(*owner)) else {
            let held: Vec<_> = self
                .policies_at(&who.name)
                .map(|policy| Attached::drafted(&policy.address, &policy.draft, None))
                .collect();
            return (!held.is_empty() && existing.is_none())
                .then(|| Principal::holding(who.clone(), held));
        };
        let elsewhere = Draft::may_allow(&hole::unresolved(
            "it is made elsewhere; add a snapshot or an export that holds it",
        ));
        let unknown = || {
            Principal::holding(
                who.clone(),
                vec![Attached::drafted("its other policies", &elsewhere, None)],
            )
        };
        let mut principal = existing.cloned().unwrap_or_else(unknown);
        principal
            .policies
            .extend(self.policies_of(owner, &who.name, None, lookup));
        if self.has_profile(&who.name).present().is_some() {
            principal.instance_profile = Fact::Present(());
        }
        Some(principal)
    }

    fn declared(&self, entity: &Entity, lookup: Lookup<'_>) -> Principal {
        Principal {
            who: self.who(entity),
            id: None,
            tags: entity.tags.clone(),
            policies: Attached::in_order(self.policies_of(
                entity.owner,
                &entity.name,
                None,
                lookup,
            )),
            boundary: entity.boundary.as_ref().map_or(Fact::Absent, |arn| {
                Fact::Present(self.managed(arn, None, lookup))
            }),
            trust: entity.trust.clone(),
            instance_profile: self.has_profile(&entity.name),
        }
    }

    /// One whose name is not known yet goes by its address.
    fn who(&self, entity: &Entity) -> Who {
        let kind = if entity.owner == Owner::User {
            EntityKind::User
        } else {
            EntityKind::Role
        };
        if hole::first(&entity.name).is_some() {
            return Who {
                kind: Some(kind),
                name: entity.address.clone(),
                home: None,
                arn: None,
            };
        }
        let home = self
            .home
            .as_ref()
            .filter(|_| hole::first(&entity.path).is_none());
        let arn = home.map(|home| {
            format!(
                "arn:{}:iam::{}:{kind}{}{}",
                home.partition, home.account, entity.path, entity.name
            )
        });
        Who {
            kind: Some(kind),
            name: entity.name.clone(),
            home: home.cloned(),
            arn,
        }
    }

    fn policies_at(&self, pattern: &str) -> impl Iterator<Item = &Managed> {
        let glob = Glob::new(pattern);
        self.policies
            .iter()
            .filter(move |policy| glob.matches(&policy.address))
    }

    fn links_of(&self, owner: Owner, name: &str) -> impl Iterator<Item = &Link> {
        // A generated name is a hole, whose text holds an address that does mind case.
        let is_same = move |own: &String| {
            own == name || (own.eq_ignore_ascii_case(name) && hole::first(name).is_none())
        };
        self.links
            .iter()
            .filter(move |link| link.owner == owner && link.name.as_ref().is_none_or(is_same))
    }

    fn has_profile(&self, role: &str) -> Fact<()> {
        let profiles = self
            .links_of(Owner::Role, role)
            .filter(|link| matches!(link.has, Has::InstanceProfile));
        let best = profiles.map(|link| link.doubt.clone()).min();
        best.map_or(Fact::Absent, |doubt| {
            doubt.map_or(Fact::Present(()), Fact::Unread)
        })
    }

    fn policies_of(
        &self,
        owner: Owner,
        name: &str,
        doubt: Option<&Unread>,
        lookup: Lookup<'_>,
    ) -> Vec<Attached> {
        let of_link = |link: &Link| {
            let doubt = link.doubt.as_ref().or(doubt);
            match &link.has {
                Has::Policy(arn) => vec![self.managed(arn, doubt, lookup)],
                Has::Inline(name, draft) => vec![Attached::drafted(name, draft, doubt)],
                Has::Group(group) if owner == Owner::User => {
                    self.policies_of(Owner::Group, group, doubt, lookup)
                }
                Has::Group(_) | Has::InstanceProfile => Vec::new(),
            }
        };
        self.links_of(owner, name).flat_map(of_link).collect()
    }

    fn managed(&self, arn: &str, doubt: Option<&Unread>, lookup: Lookup<'_>) -> Attached {
        // An ARN may be written out for a policy whose account the file does not say.
        let is_it = |policy: &&Managed| {
            policy.arn == arn
                || (hole::first_foreign(&policy.arn)
                    .or_else(|| hole::first_foreign(arn))
                    .is_none()
                    && Glob::new(&hole::widened(&policy.arn)).matches(&hole::widened(arn))
                    && !arn.contains(":aws:policy/"))
        };
        if let Some(policy) = self.policies.iter().find(is_it) {
            return Attached::drafted(&policy.address, &policy.draft, doubt);
        }
        if let Some(hole) = hole::carried(arn) {
            return Attached::drafted(
                "a policy that is not known yet",
                &Draft::new(hole.into()),
                None,
            );
        }
        let unread = || {
            Attached::unread(
                policy_name(arn),
                Unread::Failed(
                    "no file holds its document; add an export of the account".to_owned(),
                ),
            )
        };
        let found = lookup(arn)
            .or_else(|| Attached::managed(arn))
            .unwrap_or_else(unread);
        match (&found.document, doubt) {
            (Ok(policy), Some(_)) => Attached {
                built_in: found.built_in,
                ..Attached::drafted(&found.name, &Draft::new(policy.json.clone()), doubt)
            },
            _ => found,
        }
    }
}

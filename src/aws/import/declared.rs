//! The identities that plans and templates declare, whichever tool they are for. Names and ARNs may hold holes.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::declared_policies::DeclaredPolicies;
use super::links::{IdentityKind, Link, Linked, Links};
use crate::aws::access::{Attached, Principal, policy_name};
use crate::aws::arn::{EntityKind, Home, PrincipalName};
use crate::aws::eks::Association;
use crate::aws::policy::Draft;
use crate::input::{Hole, PartialText};
use crate::model::{Fact, Unread};

/// The IAM resources of a check's plans and templates.
#[derive(Default)]
pub struct Declared {
    entities: Vec<DeclaredEntity>,
    /// Positions in `entities`: the first at each address, and all by the lower-case name that they go by.
    by_address: HashMap<String, usize>,
    by_name: HashMap<String, Vec<usize>>,
    pub(super) policies: DeclaredPolicies,
    pub(super) links: Links,
    pub(super) unsettled_associations: Vec<DeclaredAssociation>,
    /// Filled by [`Self::settle`]. Each names its role by ARN or by the name that it goes by.
    pub associations: Vec<Association>,
    pub home: Option<Home>,
}

/// A user or role.
pub(super) struct DeclaredEntity {
    pub kind: IdentityKind,
    /// Its Terraform address or logical id.
    pub address: String,
    pub name: PartialText,
    pub path: PartialText,
    pub boundary: Option<PartialText>,
    pub tags: Fact<BTreeMap<String, String>>,
    pub trust: Fact<Draft>,
}

/// A Pod Identity association as it is written.
pub(super) struct DeclaredAssociation {
    pub namespace: PartialText,
    pub service_account: PartialText,
    /// An ARN or an address.
    pub role: PartialText,
}

/// Finds a managed policy that is not declared, by its ARN.
pub type PolicyLookup<'a> = &'a dyn Fn(&str) -> Option<Attached>;

impl DeclaredEntity {
    /// One whose name is not known yet goes by its address.
    fn goes_by(&self) -> &str {
        self.name.known().unwrap_or(&self.address)
    }
}

impl Declared {
    pub(super) fn add_entity(&mut self, entity: DeclaredEntity) {
        let position = self.entities.len();
        self.by_address
            .entry(entity.address.clone())
            .or_insert(position);
        self.by_name
            .entry(entity.goes_by().to_ascii_lowercase())
            .or_default()
            .push(position);
        self.entities.push(entity);
    }

    /// Ties up what refers to an identity by a name with holes, once all are declared.
    pub fn settle(&mut self) {
        self.settle_links();
        self.settle_associations();
    }

    /// A template may grant to a name that it computes, which could then be anyone's.
    fn settle_links(&mut self) {
        let names: HashSet<_> = self.entities.iter().map(|entity| &entity.name).collect();
        for mut link in std::mem::take(&mut self.links) {
            if let Some(name) = &link.name
                && let Some(hole) = name.first_hole()
                && link.kind != IdentityKind::Group
                && !names.contains(name)
            {
                link.doubt = Some(hole.why());
                link.name = None;
            }
            self.links.add(link);
        }
    }

    fn settle_associations(&mut self) {
        let (mut by_address, mut by_name) = (HashMap::new(), HashMap::new());
        for (position, entity) in self.entities.iter().enumerate() {
            if entity.kind == IdentityKind::Role {
                by_address.entry(&*entity.address).or_insert(position);
                by_name.entry(&entity.name).or_insert(position);
            }
        }
        for association in std::mem::take(&mut self.unsettled_associations) {
            let written = association.role.known().ok();
            let endings =
                std::iter::successors(association.role.after("/"), |rest| rest.after("/"));
            let declared = endings
                .filter_map(|name| by_name.get(&name))
                .chain(written.and_then(|address| by_address.get(address)))
                .min()
                .and_then(|position| self.entities.get(*position));
            if let Some(role) = declared.map(DeclaredEntity::goes_by).or(written)
                && let Ok(namespace) = association.namespace.known()
                && let Ok(service_account) = association.service_account.known()
            {
                self.associations.push(Association {
                    namespace: namespace.to_owned(),
                    service_account: service_account.to_owned(),
                    role: role.to_owned(),
                });
            }
        }
    }

    /// Whom an address stands for. The address of a policy, or a pattern for several, stands for whoever holds just those.
    pub fn at_address(&self, address: &str) -> Option<PrincipalName> {
        if let Some(position) = self.by_address.get(address) {
            return Some(self.name_of(self.entities.get(*position)?));
        }
        (!self.policies.at(address).is_empty()).then(|| PrincipalName {
            kind: None,
            name: address.to_owned(),
            home: None,
            arn: None,
        })
    }

    /// Every name and address that `--principal` could mean.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entities
            .iter()
            .flat_map(|entity| [Some(entity.address.as_str()), entity.name.known().ok()])
            .flatten()
    }

    /// A declared identity replaces the `existing` one. One that is only granted to adds to it.
    pub fn principal(
        &self,
        who: &PrincipalName,
        existing: Option<&Principal>,
        lookup: PolicyLookup<'_>,
    ) -> Option<Principal> {
        if let Some(entity) = self.entity(who) {
            return Some(self.declared(entity, lookup));
        }
        let name = PartialText::from(who.name.as_str());
        let kinds = match who.kind.or(existing.and_then(|existing| existing.who.kind)) {
            None => [IdentityKind::Role, IdentityKind::User].as_slice(),
            Some(EntityKind::Role) => &[IdentityKind::Role],
            Some(EntityKind::User) => &[IdentityKind::User],
            Some(EntityKind::Root | EntityKind::FederatedUser) => &[],
        };
        let granted = kinds.iter().find(|kind| {
            let mut links = self.links.of(**kind, &name);
            links.any(|link| link.name.is_some() || existing.is_some())
        });
        let Some(kind) = granted else {
            let policies = self.policies.at(&who.name);
            if policies.is_empty() || existing.is_some() {
                return None;
            }
            let held = policies.iter().map(|policy| policy.attached(None));
            return Some(Principal::holding(who.clone(), held.collect()));
        };
        let mut principal = existing.cloned().unwrap_or_else(|| made_elsewhere(who));
        principal
            .policies
            .extend(self.policies_of(*kind, &name, None, lookup));
        if self.has_profile(&name).present().is_some() {
            principal.instance_profile = Fact::Present(());
        }
        Some(principal)
    }

    fn entity(&self, who: &PrincipalName) -> Option<&DeclaredEntity> {
        let positions = self.by_name.get(&who.name.to_ascii_lowercase())?;
        positions
            .iter()
            .filter_map(|position| self.entities.get(*position))
            .find(|entity| self.name_of(entity).could_be(who))
    }

    fn declared(&self, entity: &DeclaredEntity, lookup: PolicyLookup<'_>) -> Principal {
        let policies = self.policies_of(entity.kind, &entity.name, None, lookup);
        Principal {
            who: self.name_of(entity),
            id: None,
            tags: entity.tags.clone(),
            policies: Attached::in_order(policies),
            boundary: entity.boundary.as_ref().map_or(Fact::Absent, |arn| {
                Fact::Present(self.managed(arn, None, lookup))
            }),
            trust: entity.trust.clone(),
            instance_profile: self.has_profile(&entity.name),
        }
    }

    fn name_of(&self, entity: &DeclaredEntity) -> PrincipalName {
        let kind = if entity.kind == IdentityKind::User {
            EntityKind::User
        } else {
            EntityKind::Role
        };
        let mut who = PrincipalName {
            kind: Some(kind),
            name: entity.goes_by().to_owned(),
            home: None,
            arn: None,
        };
        if let (Some(home), Ok(path), Ok(name)) =
            (&self.home, entity.path.known(), entity.name.known())
        {
            let Home { partition, account } = home;
            who.arn = Some(format!("arn:{partition}:iam::{account}:{kind}{path}{name}"));
            who.home = Some(home.clone());
        }
        who
    }

    fn has_profile(&self, role: &PartialText) -> Fact<()> {
        let links = self.links.of(IdentityKind::Role, role);
        let profiles = links.filter(|link| matches!(link.to, Linked::InstanceProfile));
        // A certain one sorts first.
        let Some(surest) = profiles.min_by_key(|link| &link.doubt) else {
            return Fact::Absent;
        };
        surest.doubt.clone().map_or(Fact::Present(()), Fact::Unread)
    }

    fn policies_of(
        &self,
        kind: IdentityKind,
        name: &PartialText,
        doubt: Option<&Unread>,
        lookup: PolicyLookup<'_>,
    ) -> Vec<Attached> {
        let mut policies = Vec::new();
        for Link { to, doubt: own, .. } in self.links.of(kind, name) {
            let doubt = own.as_ref().or(doubt);
            match to {
                Linked::ManagedPolicy(arn) => policies.push(self.managed(arn, doubt, lookup)),
                Linked::InlinePolicy(name, draft) => {
                    policies.push(Attached::drafted(name, draft, doubt));
                }
                Linked::Group(group) if kind == IdentityKind::User => {
                    policies.extend(self.policies_of(IdentityKind::Group, group, doubt, lookup));
                }
                Linked::Group(_) | Linked::InstanceProfile => {}
            }
        }
        policies
    }

    fn managed(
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
                ..Attached::drafted(&found.name, &Draft::new(policy.json.clone()), doubt)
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

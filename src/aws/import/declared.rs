//! The identities that plans and templates declare, whichever tool they are for. Names and ARNs may hold holes.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::declared_guards::DeclaredGuards;
use super::declared_policies::DeclaredPolicies;
use super::links::{IdentityKind, Links, Site};
use super::removals::{Removals, may_be_one};
use crate::aws::arn::{EntityKind, Home, PrincipalName};
use crate::aws::eks::Association;
use crate::aws::policy::Draft;
use crate::input::PartialText;
use crate::model::{Error, Fact, Result, text};

/// The IAM resources of a check's plans and templates.
#[derive(Default)]
pub struct Declared {
    entities: Vec<DeclaredEntity>,
    /// Positions in `entities`: the first at each address, and all by the lower-case name that they go by.
    by_address: HashMap<String, usize>,
    by_name: HashMap<String, Vec<usize>>,
    pub(super) policies: DeclaredPolicies,
    pub(super) links: Links,
    pub(super) removals: Removals,
    pub(super) unsettled_associations: Vec<DeclaredAssociation>,
    /// Filled by [`Self::settle`]. Each names its role by ARN or by the name that it goes by.
    pub associations: Vec<Association>,
    pub home: Option<Home>,
    pub made: Made,
    pub guards: DeclaredGuards,
}

/// What plans and templates make, that a pod's trust depends on.
#[derive(Clone, Default)]
pub struct Made {
    pub clusters: HashSet<String>,
    pub has_oidc_provider: bool,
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
    pub site: Site,
    /// Nothing says what an earlier version of its template gave it.
    pub is_of_template: bool,
}

/// A Pod Identity association as it is written.
pub(super) struct DeclaredAssociation {
    pub cluster: Option<String>,
    pub namespace: PartialText,
    pub service_account: PartialText,
    /// An ARN or an address.
    pub role: PartialText,
    pub target_role: Option<PartialText>,
    /// A session policy, as JSON.
    pub policy: Option<String>,
    pub disables_session_tags: bool,
}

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
        for name in HashSet::from([entity.goes_by(), &entity.address]) {
            self.by_name
                .entry(name.to_ascii_lowercase())
                .or_default()
                .push(position);
        }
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
        let mut loose = Vec::new();
        for mut link in std::mem::take(&mut self.links) {
            if let Some(name) = &link.name
                && let Some(hole) = name.first_hole()
                && link.kind != IdentityKind::Group
                && !names.contains(name)
            {
                link.doubt = Some(hole.why());
                link.name = None;
            }
            match link.name {
                Some(_) => self.links.add(link),
                None => loose.push(link),
            }
        }
        self.add_loose(loose);
    }

    fn settle_associations(&mut self) {
        let (mut by_address, mut by_name) = (HashMap::new(), HashMap::new());
        for (position, entity) in self.entities.iter().enumerate() {
            if entity.kind == IdentityKind::Role {
                by_address.entry(&*entity.address).or_insert(position);
                by_name.entry(&entity.name).or_insert(position);
            }
        }
        let name_of = |role: &PartialText| {
            let written = role.known().ok();
            let endings = std::iter::successors(role.after("/"), |rest| rest.after("/"));
            let positions = endings
                .filter_map(|name| by_name.get(&name))
                .chain(written.and_then(|address| by_address.get(address)));
            let declared = positions
                .min()
                .and_then(|position| self.entities.get(*position));
            // An ARN says which account's role is meant.
            let arn = written.filter(|text| {
                text.starts_with("arn:")
                    && PrincipalName::parse(text)
                        .is_ok_and(|who| !may_be_one(who.home.as_ref(), self.home.as_ref()))
            });
            arn.or(declared.map(DeclaredEntity::goes_by))
                .or(written)
                .map(str::to_owned)
        };
        for association in std::mem::take(&mut self.unsettled_associations) {
            let target_role = association.target_role.as_ref().map(name_of);
            if let Some(role) = name_of(&association.role)
                && target_role != Some(None)
                && let Ok(namespace) = association.namespace.known()
                && let Ok(service_account) = association.service_account.known()
            {
                self.associations.push(Association {
                    cluster: association.cluster,
                    namespace: namespace.to_owned(),
                    service_account: service_account.to_owned(),
                    role,
                    target_role: target_role.flatten(),
                    policy: association.policy,
                    disables_session_tags: association.disables_session_tags,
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

    /// Refuses a name that several accounts of a plan have.
    pub fn require_one(&self, who: &PrincipalName) -> Result<()> {
        let named = self
            .by_name
            .get(&who.name.to_ascii_lowercase())
            .into_iter()
            .flatten()
            .filter_map(|position| self.entities.get(*position));
        let fits: Vec<_> = named
            .filter(|entity| {
                entity.goes_by().eq_ignore_ascii_case(&who.name)
                    && self.is_where(entity, who)
                    && self
                        .namesakes(entity)
                        .any(|other| other.site != entity.site)
            })
            .collect();
        if fits.len() < 2 {
            return Ok(());
        }
        Err(
            Error::new(format!("several accounts have a `{who}`")).cure(format!(
                "use its ARN, or one of: {}",
                text::some_of(fits.iter().map(|entity| &entity.address))
            )),
        )
    }

    pub(super) fn entity(&self, who: &PrincipalName) -> Option<&DeclaredEntity> {
        let positions = self.by_name.get(&who.name.to_ascii_lowercase())?;
        positions
            .iter()
            .filter_map(|position| self.entities.get(*position))
            .find(|entity| self.name_of(entity).could_be(who) && self.is_where(entity, who))
    }

    /// A name with no account is one of the account that is checked.
    fn is_where(&self, entity: &DeclaredEntity, who: &PrincipalName) -> bool {
        may_be_one(
            entity.site.home.as_ref(),
            who.home.as_ref().or(self.home.as_ref()),
        )
    }

    /// The others of its kind and name.
    fn namesakes<'a>(
        &'a self,
        entity: &'a DeclaredEntity,
    ) -> impl Iterator<Item = &'a DeclaredEntity> {
        self.named(entity.kind, entity.goes_by())
            .filter(|other| other.address != entity.address)
    }

    pub(super) fn named(
        &self,
        kind: IdentityKind,
        name: &str,
    ) -> impl Iterator<Item = &DeclaredEntity> + use<'_> {
        let positions = self
            .by_name
            .get(&name.to_ascii_lowercase())
            .into_iter()
            .flatten();
        positions
            .filter_map(|position| self.entities.get(*position))
            .filter(move |entity| entity.kind == kind)
    }

    pub(super) fn name_of(&self, entity: &DeclaredEntity) -> PrincipalName {
        let kind = if entity.kind == IdentityKind::User {
            EntityKind::User
        } else {
            EntityKind::Role
        };
        let mut who = PrincipalName {
            kind: Some(kind),
            ..PrincipalName::bare(entity.goes_by())
        };
        if entity.site.home.is_none()
            && self
                .namesakes(entity)
                .any(|other| other.site != entity.site)
        {
            who.name.clone_from(&entity.address);
        } else if let (Some(home), Ok(path), Ok(name)) = (
            entity.site.home.as_ref().or(self.home.as_ref()),
            entity.path.known(),
            entity.name.known(),
        ) {
            let Home { partition, account } = home;
            who.arn = Some(format!("arn:{partition}:iam::{account}:{kind}{path}{name}"));
            who.home = Some(home.clone());
        }
        who
    }
}

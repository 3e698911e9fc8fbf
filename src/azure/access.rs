//! What is granted, however it was learned. A fact that is not listed is not covered.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::assignments::Assignments;
use super::cluster::{Cluster, Subnet};
use super::clusters::Clusters;
use super::directory::{Credential, Directory};
use super::federation::{is_nearly, may_be_for_a_pod};
use super::policy::Policies;
use super::rbac::{
    Assignment, Deny, Lock, Operation, Plane, PrincipalKind, Registration, Role, SecurityPrincipal,
};
use super::unresolved::UnresolvedNames;
use super::vault_access::{PolicyChanges, VaultMode};
use super::{Id, Scope, roles};
use crate::model::reason::RbacReason;
use crate::model::{Fact, Unread};

/// All that a check learned about Azure, by where it came from.
#[derive(Debug, Clone, Default)]
pub struct Access {
    pub answers: ArmAnswers,
    pub exported: Exported,
    pub planned: Planned,
    /// Where files are laid over a live read: the answers without them.
    pub as_read: Option<ArmAnswers>,
}

/// What only a Terraform plan or state has. Its rows are among the exported ones.
#[derive(Debug, Clone, Default)]
pub struct Planned {
    /// AKS's own grants to these clusters are in no plan.
    pub clusters: BTreeSet<Scope>,
    /// The principal that each address stands for.
    pub addresses: BTreeMap<String, Id>,
    /// How the code would refer to a principal, or to a scope.
    pub principal_references: BTreeMap<Id, String>,
    pub scope_references: BTreeMap<Scope, String>,
    pub unresolved_names: UnresolvedNames,
    /// What the files say without the plans and templates of `-f`, which is all that whoever applies those has.
    pub before: Option<Arc<Access>>,
    /// No other file lists role assignments.
    pub has_the_only_assignments: bool,
    /// The names, in lower case, of the assignments that are deleted.
    pub removed_assignments: BTreeSet<String>,
    /// Identities of clusters that exist apart from the plan, and so may hold roles that it does not show. Where it
    /// lacks the object id of a managed identity, this has the resource id.
    pub brought: BTreeMap<Id, Option<Scope>>,
    /// Stand-ins for identities of clusters that may be any of the plan's.
    pub open_principals: BTreeSet<Id>,
    pub policy_changes: PolicyChanges,
    /// The route table of each subnet of which the plan says whether it has one.
    pub route_tables: BTreeMap<Scope, Option<Scope>>,
    /// For each new cluster, the new assignments that it does not wait for, by address.
    pub timing: BTreeMap<Scope, BTreeMap<String, Timing>>,
    /// For each cluster, the settings that are not read, by address.
    pub unread_settings: BTreeMap<Scope, Vec<(String, RbacReason)>>,
}

/// When a role is assigned that its cluster does not wait for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Unordered,
    AfterCluster,
}

impl Planned {
    /// What the code calls a scope, or what it is made from.
    pub fn address_of(&self, scope: &Scope) -> Option<String> {
        let reference = self.scope_references.get(scope);
        let address = reference.and_then(|reference| Some(reference.rsplit_once('.')?.0));
        (address.map(str::to_owned)).or_else(|| self.unresolved_names.described(scope))
    }
}

/// What Resource Manager said, now or when a snapshot was made. Its serialized form is a snapshot's `azure` section.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ArmAnswers {
    pub caller: Option<Caller>,
    /// The subscription of needs that name none.
    pub subscription: Option<Id>,
    pub scopes: BTreeMap<Scope, AtScope>,
    pub roles: BTreeMap<Id, Fact<Role>>,
    /// By subscription, then namespace in lower case.
    pub providers: BTreeMap<Id, BTreeMap<String, Fact<Registration>>>,
    pub clusters: Clusters,
    /// The subscription's locks were refused, so only those of resource groups were read.
    pub group_locks_only: bool,
    pub subnets: BTreeMap<Scope, Subnet>,
    /// For principals with a gap, their assignments anywhere in the subscriptions that were asked about.
    pub anywhere: BTreeMap<Id, Vec<Assignment>>,
    /// What providers say of the operations that `can` asks about, by lower-case name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub planes: BTreeMap<String, Plane>,
    #[serde(skip_serializing_if = "Directory::is_empty")]
    pub directory: Directory,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub vaults: BTreeMap<Scope, Fact<VaultMode>>,
    /// Why a subscription's vaults could not be listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vaults_unlisted: Option<Unread>,
    #[serde(skip_serializing_if = "Policies::is_empty")]
    pub policies: Policies,
    /// Other credentials than the caller's read the assignments.
    #[serde(skip)]
    pub were_read_by_another: bool,
}

/// Whose token read the answers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caller {
    pub id: Id,
    pub client_id: Option<Id>,
    pub kind: Option<PrincipalKind>,
}

/// Listings at one scope. They include what is inherited, so a management group's row in them applies.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AtScope {
    /// If not, the listings are those of the nearest scope above that does.
    pub exists: bool,
    pub denies: Fact<Vec<Deny>>,
    pub locks: Fact<Vec<Lock>>,
    pub principals: BTreeMap<Id, Reaching>,
    /// Where there is a gap, assignments that may have been meant to close it.
    pub others: Vec<Assignment>,
}

/// What reaches one principal. Azure has resolved its groups.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reaching {
    pub assignments: Fact<Vec<Assignment>>,
    /// The ids of deny assignments; asked only where one names a group.
    pub denies: Fact<BTreeSet<String>>,
    /// Roles that it could activate; asked only where there is a gap.
    pub eligible: Fact<Vec<Assignment>>,
}

/// Rows from files, which say neither who is in a group nor what is under a management group.
#[derive(Debug, Clone, Default)]
pub struct Exported {
    pub assignments: Option<Assignments>,
    pub denies: Option<Vec<Deny>>,
    pub locks: Option<Vec<Lock>>,
    pub eligible: Vec<Assignment>,
    /// Custom roles from files that give no id.
    pub unnumbered_roles: Vec<Role>,
    /// The subscriptions that the assignments were listed for.
    pub subscriptions: BTreeSet<Id>,
    /// Management groups that are known to be above a subscription.
    pub above: BTreeSet<(Scope, Id)>,
    /// Each principal's groups, as far as the user named them.
    pub groups: BTreeMap<Id, BTreeSet<Id>>,
    /// The same, for whoever is given the roles when the files are `bare`.
    holder_groups: BTreeSet<Id>,
    /// The files hold only roles, which stand as assignments to [`Holder::Unassigned`](super::rbac::Holder::Unassigned).
    pub bare: bool,
}

impl Access {
    /// Azure's own or the user's definition comes before this release's copy.
    pub fn role(&self, assignment: &Assignment) -> Result<&Role, Unread> {
        let read = self.answers.roles.get(&assignment.role);
        let same_name = |role: &&Role| {
            assignment
                .role_name
                .as_ref()
                .is_some_and(|name| name.eq_ignore_ascii_case(&role.name))
        };
        let by_name = || {
            let unnumbered = self.exported.unnumbered_roles.iter().find(same_name);
            if unnumbered.is_some() || assignment.role.is_guid() {
                return unnumbered;
            }
            self.answers
                .roles
                .values()
                .filter_map(Fact::present)
                .find(same_name)
        };
        read.and_then(Fact::present)
            .or_else(|| roles::by_id(&assignment.role))
            .or_else(by_name)
            .ok_or_else(|| match read {
                Some(Fact::Unread(why)) => why.clone(),
                Some(_) => Unread::Failed("Azure has no such role".to_owned()),
                None => Unread::Failed(
                    "no file defines it; add the output of `az role definition list`".to_owned(),
                ),
            })
    }

    /// Whether the operation's resource provider is registered in the subscription.
    pub fn provider(&self, operation: &Operation, subscription: Option<&Id>) -> Fact<Registration> {
        let providers =
            subscription.and_then(|subscription| self.answers.providers.get(subscription));
        let known = providers
            .and_then(|providers| providers.get(&operation.namespace().to_ascii_lowercase()));
        known.cloned().unwrap_or(Fact::NOT_COVERED)
    }

    /// Every assignment that Resource Manager listed.
    pub fn listed_assignments(&self) -> impl Iterator<Item = &Assignment> {
        let listed = self.answers.scopes.values().flat_map(|at| {
            at.principals
                .values()
                .filter_map(|own| own.assignments.present())
                .flatten()
                .chain(&at.others)
        });
        listed.chain(self.answers.anywhere.values().flatten())
    }

    pub fn clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.answers.clusters.values().filter_map(Fact::present)
    }

    /// The object id that goes with a client id.
    pub fn object_id_of(&self, client: &Id) -> Option<&Id> {
        let of_cluster = || self.answers.clusters.object_id_of(client);
        let listed = self.answers.directory.identities.get(client);
        listed.map(|it| &it.object_id).or_else(of_cluster)
    }

    /// Whether it is a known cluster's, or nearly.
    pub fn is_an_issuer(&self, url: &str) -> bool {
        let planned = self.answers.directory.planned.issuers.values();
        let planned = planned.map(|it| it.url.present().unwrap_or(&it.reference));
        let listed = self.clusters().filter_map(|it| it.oidc_issuer.present());
        planned.chain(listed).any(|own| is_nearly(own, url))
    }

    /// The federated credentials that may be for a pod, each with its holder.
    pub fn credentials_of_pods(&self) -> impl Iterator<Item = (&Scope, &Credential)> {
        let all = self.answers.directory.all_credentials();
        all.filter(|(_, it)| may_be_for_a_pod(it, |url| self.is_an_issuer(url)))
    }

    pub fn kind_of(&self, principal: &Id) -> Option<PrincipalKind> {
        let in_cluster = || {
            self.answers.clusters.part_of(principal).is_some()
                || self.answers.directory.with_object_id(principal).is_some()
        };
        let caller = self
            .answers
            .caller
            .as_ref()
            .filter(|caller| caller.id == *principal);
        let in_rows = || self.mentions(principal).find_map(|member| member.kind);
        in_rows()
            .or(caller.and_then(|caller| caller.kind))
            .or_else(|| in_cluster().then_some(PrincipalKind::ServicePrincipal))
    }

    /// A principal, as each row that names it describes it.
    pub fn mentions<'a>(&'a self, id: &'a Id) -> impl Iterator<Item = &'a SecurityPrincipal> {
        let exported = self
            .exported
            .assignments
            .iter()
            .flat_map(|rows| rows.naming(id));
        let denied = self
            .exported
            .denies
            .iter()
            .flatten()
            .flat_map(|deny| deny.principals.iter().chain(&deny.excluded));
        self.listed_assignments()
            .chain(exported)
            .filter_map(|row| row.holder.principal())
            .chain(denied)
            .filter(move |named| named.id == *id)
    }

    /// The subscription that the snapshot or the files are about, if there is just one.
    pub fn only_subscription(&self) -> Option<&Id> {
        let exported = &self.exported.subscriptions;
        match &self.answers.subscription {
            None if exported.len() == 1 => exported.first(),
            stated => stated.as_ref(),
        }
    }
}

impl Exported {
    /// Notes that a principal is in a group. Without an id, it is whoever is given the roles in the files.
    pub fn add_group(&mut self, member: Option<&Id>, group: Id) {
        let groups = match member {
            Some(id) => self.groups.entry(id.clone()).or_default(),
            None => &mut self.holder_groups,
        };
        groups.insert(group);
    }

    /// What [`Self::add_group`] noted.
    pub fn groups_of(&self, member: Option<&Id>) -> impl Iterator<Item = &Id> + use<'_> {
        let groups = match member {
            Some(id) => self.groups.get(id),
            None => Some(&self.holder_groups),
        };
        groups.into_iter().flatten()
    }
}

impl ArmAnswers {
    /// Takes in a later snapshot; where both have an answer, the later one counts.
    pub fn absorb(&mut self, mut other: Self) {
        self.caller = other.caller.or(self.caller.take());
        self.subscription = other.subscription.or(self.subscription.take());
        for (scope, mut later) in other.scopes {
            for (principal, reaching) in self
                .scopes
                .remove(&scope)
                .map(|at| at.principals)
                .unwrap_or_default()
            {
                later.principals.entry(principal).or_insert(reaching);
            }
            self.scopes.insert(scope, later);
        }
        for (subscription, providers) in other.providers {
            self.providers
                .entry(subscription)
                .or_default()
                .extend(providers);
        }
        self.group_locks_only |= other.group_locks_only;
        self.roles.extend(other.roles);
        self.planes.extend(other.planes);
        self.clusters.extend(std::mem::take(&mut *other.clusters));
        self.subnets.extend(other.subnets);
        self.anywhere.extend(other.anywhere);
        self.directory.absorb(other.directory);
        self.policies.absorb(other.policies);
        self.vaults.extend(other.vaults);
        self.vaults_unlisted = other.vaults_unlisted.or(self.vaults_unlisted.take());
    }
}

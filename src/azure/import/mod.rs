//! Files → access. Each entry is told apart by its fields, in the shape of `az`, PowerShell or REST.

pub mod aks;
pub mod identities;
pub mod policies;
mod row;
pub mod rows;
pub mod table;
mod template;
mod terraform;

use std::collections::BTreeSet;

use jiff::Timestamp;

pub use self::row::ArmRow;
pub use self::terraform::Subscriptions;
pub use self::terraform::planned_client_id;
use super::access::{Access, ArmAnswers};
use super::rbac::{Assignment, Holder, Role};
use super::{Id, Scope};
use crate::input::{Document, Fields, KeyMatch, Value};
use crate::model::{Error, Fact, Origin, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum RowKind {
    Assignment,
    Eligibility,
    /// A request for a role, which grants nothing until it has become a schedule.
    Request,
    Role,
    Deny,
    Lock,
    Provider,
    Cluster,
    Subnet,
    ManagedIdentity,
    ServicePrincipal,
    Credential,
    Vault,
    PolicyAssignment,
    /// Or an initiative.
    PolicyDefinition,
    PolicyExemption,
}

impl RowKind {
    fn of(row: Fields<'_>) -> Option<Self> {
        let id = Scope::new(row.text("id").unwrap_or_default());
        Some(match () {
            () if id.is_a("policyAssignments") => Self::PolicyAssignment,
            () if id.is_a("policyExemptions") => Self::PolicyExemption,
            () if id.is_a("policyDefinitions")
                || id.is_a("policySetDefinitions")
                || row.has("policyRule") =>
            {
                Self::PolicyDefinition
            }
            () if row.has("requestType")
                || id.is_a("roleEligibilityScheduleRequests")
                || id.is_a("roleAssignmentScheduleRequests") =>
            {
                Self::Request
            }
            () if row.has("roleEligibilityScheduleId")
                || id.is_a("roleEligibilityScheduleInstances")
                || id.is_a("roleEligibilitySchedules") =>
            {
                Self::Eligibility
            }
            () if row.has("denyAssignmentName")
                || row.has("principals")
                || id.is_a("denyAssignments") =>
            {
                Self::Deny
            }
            () if row.has("roleDefinitionId")
                || row.has("roleDefinitionName")
                || id.is_a("roleAssignments") =>
            {
                Self::Assignment
            }
            () if row.has("roleName")
                || row.has("assignableScopes")
                || (row.has("name") && (row.has("actions") || row.has("dataActions"))) =>
            {
                Self::Role
            }
            () if id.is_a("locks") => Self::Lock,
            () if row.has("registrationState") => Self::Provider,
            () if id.is_a("managedClusters") => Self::Cluster,
            () if id.is_a("subnets") => Self::Subnet,
            () if id.is_a("userAssignedIdentities") => Self::ManagedIdentity,
            () if row.has("appId") && row.has("servicePrincipalType") => Self::ServicePrincipal,
            () if id.is_a("federatedIdentityCredentials") => Self::Credential,
            () if id.is_a("vaults")
                && id.path().to_lowercase().contains("/microsoft.keyvault/") =>
            {
                Self::Vault
            }
            () => return None,
        })
    }
}

/// Whether [`Importer::add`] takes this document.
pub fn is_azure(document: &Document) -> bool {
    let root = document.fields(KeyMatch::Arm);
    entries(root)
        .next()
        .is_none_or(|first| RowKind::of(first).is_some())
}

fn entries(root: Fields<'_>) -> impl Iterator<Item = Fields<'_>> {
    page(root).unwrap_or(root).items()
}

/// The rows of a page of Resource Manager's, or of `az graph query`.
fn page(root: Fields<'_>) -> Option<Fields<'_>> {
    let of_graph = || root.at("data").filter(|_| root.has("count"));
    root.at("value")
        .or_else(of_graph)
        .filter(|rows| matches!(rows.node.value, Value::List(_)))
}

/// A page that has a next one.
#[derive(Clone)]
struct OpenPage {
    origin: Origin,
    /// `None` if it has no rows to tell by.
    kind: Option<RowKind>,
}

/// Gathers snapshots, `az` output and plans into one [`Access`].
#[derive(Clone, Default)]
pub struct Importer {
    access: Access,
    /// Each role as an assignment, for when no file says who holds what.
    bare: Vec<Assignment>,
    /// A file that lists several of Azure's definitions, which nobody means as one identity's roles.
    role_list: Option<Origin>,
    /// An empty list does not say what it is a list of.
    saw_empty_list: bool,
    /// Those whose next page has not come yet.
    open_pages: Vec<OpenPage>,
    now: Timestamp,
}

impl Importer {
    /// Activations of roles count if they hold at this time.
    pub fn at(now: Timestamp) -> Self {
        Self {
            now,
            ..Self::default()
        }
    }

    /// The subscription that the files so far are about, if there is just one.
    pub fn only_subscription(&self) -> Option<&Id> {
        self.access.only_subscription()
    }

    pub fn add_snapshot(&mut self, answers: ArmAnswers) {
        self.access.answers.absorb(answers);
    }

    pub fn add(&mut self, document: &Document) -> Result<()> {
        let root = document.fields(KeyMatch::Arm);
        let rows: Vec<_> = entries(root).collect();
        if page(root).is_some() {
            self.turn_page(
                root,
                rows.first().and_then(|row| RowKind::of(*row)),
                &document.origin,
            )?;
        }
        self.saw_empty_list |= rows.is_empty();
        let mut listed_roles = 0;
        for row in &rows {
            let kind = RowKind::of(*row).ok_or_else(|| {
                row.error("this is not a role, an assignment, a lock, a provider, an AKS cluster, a subnet, an identity, a federated credential, a key vault, or a policy's assignment, definition or exemption")
            })?;
            listed_roles += usize::from(kind == RowKind::Role && row.has("id"));
            self.add_row(kind, *row)?;
        }
        if listed_roles > 1 {
            self.role_list = Some(document.origin.clone());
        }
        self.learn_subscriptions(&rows);
        Ok(())
    }

    /// A page goes on from an open one of its own file, or with rows of the same kind.
    fn turn_page(
        &mut self,
        root: Fields<'_>,
        kind: Option<RowKind>,
        origin: &Origin,
    ) -> Result<()> {
        let earlier = self.open_pages.iter().rposition(|open| {
            if kind.is_some() && open.kind.is_some() {
                kind == open.kind
            } else {
                open.origin.file == origin.file
            }
        });
        let earlier = earlier.map(|position| self.open_pages.remove(position));
        let number = |keys: &[&str]| {
            keys.iter()
                .find_map(|key| root.text(key)?.parse::<usize>().ok())
        };
        if ["nextLink", "skip_token", "skipToken", "$skipToken"]
            .iter()
            .any(|key| root.text(key).is_some())
        {
            self.open_pages.push(OpenPage {
                origin: origin.clone(),
                kind: kind.or(earlier.and_then(|open| open.kind)),
            });
        } else if earlier.is_none()
            && number(&["count"]) < number(&["total_records", "totalRecords"])
        {
            return Err(Error::new("the query has more rows than the file holds")
                .cure("run it with `--first 1000`, and keep `id` among its columns")
                .at(origin));
        }
        Ok(())
    }

    fn add_row(&mut self, kind: RowKind, row: Fields<'_>) -> Result<()> {
        let Access {
            answers, exported, ..
        } = &mut self.access;
        match kind {
            RowKind::Request => {}
            RowKind::Eligibility if !rows::is_in_force(row, self.now)? => {}
            RowKind::Assignment if !rows::is_in_force(row, self.now)? => {
                exported.assignments.get_or_insert_default();
            }
            RowKind::Assignment => exported
                .assignments
                .get_or_insert_default()
                .push(rows::assignment(row)?),
            RowKind::Eligibility => exported.eligible.push(rows::assignment(row)?),
            RowKind::Deny => exported
                .denies
                .get_or_insert_default()
                .push(rows::deny(row)?),
            RowKind::Lock => exported
                .locks
                .get_or_insert_default()
                .push(rows::lock(row)?),
            RowKind::Role => self.add_role(row)?,
            RowKind::PolicyAssignment => {
                (answers.policies.exported_assignments).push(policies::assignment(row)?);
            }
            RowKind::PolicyDefinition => {
                let (id, definition) = policies::definition(row)?;
                (answers.policies.definitions).insert(id, Fact::Present(definition));
            }
            RowKind::PolicyExemption => {
                (answers.policies.exported_exemptions).extend(policies::exemption(row, self.now)?);
            }
            RowKind::Provider => {
                let subscription = Scope::new(row.required("id")?).subscription();
                let providers = answers.providers.entry(
                    subscription
                        .ok_or_else(|| row.error("this provider's `id` names no subscription"))?,
                );
                providers.or_default().insert(
                    row.required("namespace")?.to_ascii_lowercase(),
                    Fact::Present(rows::registration(row)?),
                );
            }
            RowKind::Cluster => {
                let cluster = aks::cluster(row)?;
                answers
                    .clusters
                    .insert(cluster.id.clone(), Fact::Present(cluster));
            }
            RowKind::Subnet => answers.subnets.extend([aks::subnet(row)?]),
            RowKind::ManagedIdentity => {
                let known = &mut answers.directory.identities;
                known.extend([identities::managed_identity(row)?]);
            }
            RowKind::ServicePrincipal => {
                // A managed identity has one too, which says less.
                let (client, identity) = identities::service_principal(row)?;
                let known = &mut answers.directory.identities;
                known.entry(client).or_insert(identity);
            }
            RowKind::Credential => {
                let (holder, credential) = identities::credential(row)?;
                let listing = Fact::Present(vec![credential]);
                answers.directory.add_listing(&holder, listing);
            }
            RowKind::Vault => {
                let (id, mode) = identities::vault(row)?;
                if mode.present().is_some() || !answers.vaults.contains_key(&id) {
                    answers.vaults.insert(id, mode);
                }
            }
        }
        Ok(())
    }

    fn add_role(&mut self, row: Fields<'_>) -> Result<()> {
        let (id, role): (_, Role) = rows::role(row)?;
        // Published roles have a placeholder for their scope, which limits nothing.
        let assignable = row.list("assignableScopes").map(|scope| {
            Scope::parse(scope.node.text()?)
                .ok()
                .filter(|scope| !scope.subscription().is_some_and(|id| id.is_zero()))
        });
        let assignable = assignable
            .collect::<Option<Vec<_>>>()
            .filter(|scopes| !scopes.is_empty())
            .unwrap_or_else(|| vec![Scope::root()]);
        // Two files may give their roles one name.
        let own_id = id
            .clone()
            .unwrap_or_else(|| Id::new(&format!("{} at {}", role.name, row.origin())));
        self.bare
            .extend(assignable.into_iter().map(|scope| Assignment {
                name: None,
                holder: Holder::Unassigned,
                role: own_id.clone(),
                role_name: None,
                scope,
                condition: None,
                unresolved: None,
            }));
        if id.is_none() {
            self.access.exported.unnumbered_roles.push(role.clone());
        }
        self.access
            .answers
            .roles
            .insert(own_id, Fact::Present(role));
        Ok(())
    }

    /// A listing holds the rows of the management groups above it. That says nothing once listings are merged.
    fn learn_subscriptions(&mut self, rows: &[Fields<'_>]) {
        let paths = |key: &'static str| {
            rows.iter()
                .filter_map(move |row| row.text(key))
                .map(Scope::new)
        };
        // A role's id starts with the subscription at which the assignment was listed.
        let subscriptions: BTreeSet<Id> = paths("scope")
            .chain(paths("roleDefinitionId"))
            .filter_map(|scope| scope.subscription())
            .collect();
        let exported = &mut self.access.exported;
        if let Some(only) = subscriptions.first()
            && subscriptions.len() == 1
        {
            exported.above.extend(
                paths("scope")
                    .filter(Scope::is_management_group)
                    .map(|group| (group, only.clone())),
            );
        }
        if rows
            .iter()
            .any(|row| RowKind::of(*row) == Some(RowKind::Assignment))
        {
            exported.subscriptions.extend(subscriptions);
        }
    }

    /// Where no file lists assignments, the roles stand as the roles of whoever is checked.
    pub fn finish(mut self) -> Result<Access> {
        if let Some(page) = self.open_pages.first() {
            let error = Error::new("this is one page of a longer listing").cure(
                "add the pages that its `nextLink` or skip token leads to, at the end of this file",
            );
            return Err(error.at(&page.origin));
        }
        let exported = &mut self.access.exported;
        if exported.assignments.is_some() || !self.access.answers.scopes.is_empty() {
            return Ok(self.access);
        }
        if self.saw_empty_list {
            exported.assignments.get_or_insert_default();
        } else if let Some(list) = &self.role_list {
            let error = Error::new("this lists roles, but no file says who holds them");
            return Err(error
                .cure("add --against with the output of `az role assignment list --all`")
                .at(list));
        } else if !self.bare.is_empty() {
            exported
                .assignments
                .get_or_insert_default()
                .extend(self.bare);
            exported.bare = true;
        }
        Ok(self.access)
    }
}

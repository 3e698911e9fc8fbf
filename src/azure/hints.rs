//! How a gap may have come about: the role went to someone else, or too low, or waits to be activated.

use std::cmp::Reverse;

use super::access::Access;
use super::rbac::{Assignment, Operation, PrincipalKind, Role, SecurityPrincipal};
use super::view::PrincipalAtScope;
use super::{Id, Scope, roles};
use crate::model::reason::{Hint, RoleOnScope};
use crate::model::text;

const MOST_NAMED: usize = 3;

/// Explains the gaps of one principal at one scope.
pub struct Hints<'a> {
    access: &'a Access,
    others: Vec<&'a Assignment>,
    below: Vec<&'a Assignment>,
    eligible: Vec<&'a Assignment>,
}

impl<'a> Hints<'a> {
    pub fn new(
        access: &'a Access,
        principal_at_scope: &PrincipalAtScope<'a>,
        scope: &Scope,
    ) -> Self {
        let mut others = principal_at_scope.others();
        others.retain(|row| may_be_misplaced(row));
        others.sort_by_key(|row| (Reverse(row.scope.depth()), row.holder.id()));
        let below = principal_at_scope
            .held_anywhere()
            .filter(|row| scope.contains(&row.scope) && row.scope != *scope);
        let eligible = principal_at_scope
            .eligible()
            .rows
            .into_iter()
            .filter(|held| held.doubt.is_none())
            .map(|held| held.assignment);
        Self {
            access,
            others,
            below: below.collect(),
            eligible: eligible.collect(),
        }
    }

    /// An eligible role that would close the gap.
    pub fn to_activate(&self, operation: &Operation) -> Option<RoleOnScope> {
        let (row, role) = self.granting(&self.eligible, operation).next()?;
        Some(role_on_scope(role, row))
    }

    /// All that bear on an operation that is not granted.
    pub fn about(&self, operation: &Operation) -> Vec<Hint> {
        let mut hints = Vec::from_iter(self.to_activate(operation).map(Hint::Eligible));
        if let Some((row, role)) = self.granting(&self.below, operation).next() {
            hints.push(Hint::OnlyFurtherDown {
                role: role.name.clone(),
                scope: row.scope.to_string(),
            });
        }
        let others = self.granting(&self.others, operation).take(MOST_NAMED);
        let holders: Vec<_> = others
            .filter_map(|(row, role)| {
                Some((
                    role_on_scope(role, row),
                    self.holder(row.holder.principal()?),
                ))
            })
            .collect();
        if !holders.is_empty() {
            hints.push(Hint::HeldByOthers(holders));
        }
        hints
    }

    fn granting<'b>(
        &'b self,
        rows: &'b [&'a Assignment],
        operation: &'b Operation,
    ) -> impl Iterator<Item = (&'a Assignment, &'a Role)> + 'b {
        rows.iter().filter_map(|row| {
            Some((
                *row,
                self.access
                    .role(row)
                    .ok()
                    .filter(|role| role.names(operation))?,
            ))
        })
    }

    fn holder(&self, holder: &SecurityPrincipal) -> String {
        match self.access.answers.clusters.part_of(&holder.id) {
            Some(part) => format!("{} ({part})", holder.id),
            None => holder.to_string(),
        }
    }
}

fn role_on_scope(role: &Role, row: &Assignment) -> RoleOnScope {
    RoleOnScope {
        role: role.name.clone(),
        scope: Some(row.scope.to_string()),
    }
}

/// Whether someone's assignment looks made for one job. A subscription's many Owners and Readers do not.
pub fn may_be_misplaced(row: &Assignment) -> bool {
    let is_general = |role: &Role| {
        role.permissions
            .iter()
            .flat_map(|block| &block.actions)
            .any(|action| action.text().starts_with('*'))
    };
    let for_a_service = row
        .holder
        .principal()
        .is_some_and(|holder| holder.kind == Some(PrincipalKind::ServicePrincipal));
    row.scope.is_below_subscription()
        || (for_a_service && roles::by_id(&row.role).is_some_and(|role| !is_general(role)))
}

/// Azure answers a listing for a client id with no rows, just as for a principal without roles.
pub fn mistaken_id(access: &Access, principal: &Id) -> Option<Hint> {
    let has_none = match access.answers.anywhere.get(principal) {
        Some(rows) => rows.is_empty(),
        None => {
            access.exported.assignments.is_some() && !access.exported.groups.contains_key(principal)
        }
    };
    let is_known =
        access.kind_of(principal).is_some() || access.mentions(principal).next().is_some();
    (has_none && !is_known && principal.is_guid()).then(|| Hint::PerhapsClientId {
        lookup: object_id_command(principal),
    })
}

pub fn object_id_command(client_id: &Id) -> String {
    text::shell_command([
        "az",
        "ad",
        "sp",
        "show",
        "--id",
        client_id.as_str(),
        "--query",
        "id",
        "--output",
        "tsv",
    ])
}

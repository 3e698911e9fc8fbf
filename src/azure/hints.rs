//! How a gap may have come about: the role went to someone else, or too low, or waits to be activated.

use std::cmp::Reverse;

use super::access::Access;
use super::cluster::Cluster;
use super::rbac::{Assignment, Operation, PrincipalKind, Role};
use super::view::Vantage;
use super::{Id, Scope, roles};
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
    pub fn new(access: &'a Access, vantage: &Vantage<'a>, scope: &Scope) -> Self {
        let mut others = vantage.others();
        others.retain(|row| may_be_misplaced(row));
        others.sort_by_key(|row| (Reverse(row.scope.depth()), &row.principal.id));
        let below = access.assignments().filter(|row| {
            vantage.is(&row.principal) && scope.contains(&row.scope) && row.scope != *scope
        });
        let eligible = vantage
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

    /// An eligible role that would close the gap, as "ROLE on SCOPE".
    pub fn to_activate(&self, operation: &Operation) -> Option<String> {
        self.granting(&self.eligible, operation)
            .next()
            .map(|(row, role)| format!("{} on {}", role.name, row.scope))
    }

    pub fn sentences(&self, operation: &Operation) -> Vec<String> {
        let eligible = self
            .to_activate(operation)
            .map(|role| format!("It is eligible for {role}: activate it"));
        let below = self.granting(&self.below, operation).next();
        let below = below
            .map(|(row, role)| format!("It has {} only further down, on {}", role.name, row.scope));
        let holders = self.granting(&self.others, operation).take(MOST_NAMED);
        let holders: Vec<_> = holders
            .map(|(row, role)| {
                format!(
                    "{} on {} is held by {}",
                    role.name,
                    row.scope,
                    self.holder(row)
                )
            })
            .collect();
        let holders =
            (!holders.is_empty()).then(|| format!("{} instead", text::join(holders, "; ")));
        [eligible, below, holders].into_iter().flatten().collect()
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

    fn holder(&self, row: &Assignment) -> String {
        let mut identities = self.access.clusters().flat_map(Cluster::identities);
        match identities.find(|(_, identity)| identity.object_id == row.principal.id) {
            Some((part, _)) => format!("{} ({part})", row.principal.id),
            None => row.principal.to_string(),
        }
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
    let for_a_service = row.principal.kind == Some(PrincipalKind::ServicePrincipal);
    row.scope.is_below_subscription()
        || (for_a_service && roles::by_id(&row.role).is_some_and(|role| !is_general(role)))
}

/// Azure answers a listing for a client id with no rows, just as for a principal without roles.
pub fn mistaken_id(access: &Access, principal: &Id) -> Option<String> {
    let mut identities = access.clusters().flat_map(Cluster::identities);
    if let Some((part, identity)) = identities.find(|(_, identity)| {
        identity.client_id.as_ref() == Some(principal) && identity.object_id != *principal
    }) {
        return Some(format!(
            "This is the client id of {part}, whose object id is {}",
            identity.object_id
        ));
    }
    let has_none = match access.answers.anywhere.get(principal) {
        Some(rows) => rows.is_empty(),
        None => {
            access.exported.assignments.is_some() && !access.exported.groups.contains_key(principal)
        }
    };
    let is_known = access.kind_of(principal).is_some()
        || access.members().any(|member| member.id == *principal);
    (has_none && !is_known && principal.is_guid()).then(|| {
        format!(
            "It has no role assignment anywhere, so it may be a client id; `{}` prints the object id",
            object_id_command(principal)
        )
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

//! Which rows reach one principal at one scope: groups, management groups, and what the sources do not cover.

use std::collections::BTreeSet;

use super::access::{Access, AtScope, Reaching};
use super::rbac::{Assignment, Deny, Denying, Doubt, Held, Layer, Member, View};
use super::{Id, Scope};
use crate::model::{Fact, Unread};

/// Whether a row applies: `None` if it does not, else with any doubt.
type Reach = Option<Doubt>;

const CERTAIN: Reach = Some(None);

/// One principal at one scope.
pub struct Vantage<'a> {
    access: &'a Access,
    principal: &'a Id,
    scope: &'a Scope,
    listing: Option<(&'a AtScope, &'a Reaching)>,
    /// Those that it is known to be in; there may be more.
    groups: BTreeSet<&'a Id>,
}

impl<'a> Vantage<'a> {
    pub fn new(access: &'a Access, principal: &'a Id, scope: &'a Scope) -> Self {
        // A listing holds all that is inherited, so one from further down will do.
        let at_or_below = access
            .answers
            .scopes
            .iter()
            .filter(|(listed, _)| scope.contains(listed));
        let listing = at_or_below
            .filter_map(|(_, at)| Some((at, at.principals.get(principal)?)))
            .next();
        let own = access
            .answers
            .scopes
            .values()
            .filter_map(|at| at.principals.get(principal)?.assignments.present());
        let groups = own
            .flatten()
            .filter(|row| row.principal.may_be_group())
            .map(|row| &row.principal.id);
        let groups = groups
            .chain(access.exported.groups.get(principal).into_iter().flatten())
            .collect();
        Self {
            access,
            principal,
            scope,
            listing,
            groups,
        }
    }

    pub fn view(&self) -> View<'a> {
        let (at, exported) = (self.listing.map(|(at, _)| at), &self.access.exported);
        let listed = self.listing.map(|(_, own)| &own.assignments);
        let held = layer(listed, exported.assignments.as_ref(), |row, listed| {
            self.held(row, listed)
        });
        View {
            held: Layer {
                unread: if listed.is_some() {
                    held.unread
                } else {
                    self.uncovered()
                },
                ..held
            },
            denies: layer(
                at.map(|at| &at.denies),
                exported.denies.as_ref(),
                |deny, listed| self.denying(deny, listed),
            ),
            locks: layer(
                at.map(|at| &at.locks),
                exported.locks.as_ref(),
                |lock, _| Some(lock),
            ),
        }
    }

    /// Roles that it could activate here.
    pub fn eligible(&self) -> Layer<Held<'a>> {
        let listed = self.listing.map(|(_, own)| &own.eligible);
        layer(
            listed,
            Some(&self.access.exported.eligible),
            |row, listed| self.held(row, listed),
        )
    }

    /// Assignments here that are someone else's.
    pub fn others(&self) -> Vec<&'a Assignment> {
        let listed = self
            .listing
            .into_iter()
            .flat_map(|(at, _)| &at.others)
            .map(|row| (row, true));
        let rows = listed.chain(
            self.access
                .exported
                .assignments
                .iter()
                .flatten()
                .map(|row| (row, false)),
        );
        let here = rows.filter(|(row, listed)| {
            self.at(&row.scope, *listed) == CERTAIN
                && !self.is(&row.principal)
                && row.unresolved.is_none()
        });
        here.map(|(row, _)| row).collect()
    }

    /// Whether a row's principal is this one, or a group that it is known to be in.
    pub fn is(&self, member: &Member) -> bool {
        member.id == *self.principal || self.groups.contains(&member.id)
    }

    /// Why the files cannot prove that it has no role here.
    fn uncovered(&self) -> Option<Unread> {
        let exported = &self.access.exported;
        let why = match self.scope.subscription() {
            _ if exported.assignments.is_none() && !self.access.answers.scopes.is_empty() => {
                "the snapshot does not cover this principal at this scope; make it with the same workload and flags"
                    .to_owned()
            }
            _ if exported.assignments.is_none() => {
                "no file lists them; add the output of `az role assignment list --all`".to_owned()
            }
            Some(own) if !exported.subscriptions.is_empty() && !exported.subscriptions.contains(&own) => {
                format!(
                    "the files are of another subscription; add `az role assignment list --all --subscription {own}`"
                )
            }
            _ => return None,
        };
        Some(Unread::Failed(why))
    }

    fn held(&self, assignment: &'a Assignment, listed: bool) -> Option<Held<'a>> {
        let holder = &assignment.principal;
        let who = match holder.may_be_group() {
            _ if listed
                || self.is(holder)
                || (assignment.unresolved.is_some() && holder.id == Access::anyone()) =>
            {
                CERTAIN
            }
            true => Some(Some(format!(
                "it is a member of {holder}; if so, add --member-of {}",
                holder.id
            ))),
            false => None,
        };
        let (place, open) = match self.at(&assignment.scope, listed) {
            Some(doubt) => (doubt, None),
            None => (
                None,
                Some(format!(
                    "{} is known only after apply",
                    assignment.scope.may_contain(self.scope)?
                )),
            ),
        };
        let unresolved = assignment.unresolved.clone().or(open);
        Some(Held {
            assignment,
            role: self.access.role(assignment),
            doubt: who?.or(place),
            unresolved,
        })
    }

    fn at(&self, row: &Scope, listed: bool) -> Reach {
        if row.contains(self.scope) {
            return CERTAIN;
        }
        // A role that nobody holds yet can be assigned wherever an unnamed scope turns out to be.
        if self.access.exported.bare && (row.is_management_group() || self.scope.depth() == 0) {
            return CERTAIN;
        }
        if !row.is_management_group() {
            return None;
        }
        let known_above = self
            .scope
            .subscription()
            .is_some_and(|own| self.access.exported.above.contains(&(row.clone(), own)));
        let doubt = || {
            format!(
                "the management group {} is above this scope; export each subscription to a file of its own",
                row.name()
            )
        };
        Some((!listed && !known_above).then(doubt))
    }

    fn denying(&self, deny: &'a Deny, listed: bool) -> Option<Denying<'a>> {
        let place = self.at(&deny.scope, listed)?;
        if deny.excluded.iter().any(|member| self.is(member)) {
            return None;
        }
        let group = |members: &'a [Member]| members.iter().find(|member| member.may_be_group());
        let resolved = self
            .listing
            .filter(|_| listed)
            .and_then(|(_, own)| own.denies.present());
        let included = match resolved {
            _ if deny
                .principals
                .iter()
                .any(|member| member.id.is_zero() || self.is(member)) =>
            {
                None
            }
            Some(reaching) => group(&deny.principals)
                .filter(|_| reaching.contains(&deny.id))
                .map(|_| None)?,
            None => Some(format!("it is a member of {}", group(&deny.principals)?)),
        };
        let excluded = group(&deny.excluded).map(|group| format!("it is not a member of {group}"));
        Some(Denying {
            deny,
            doubt: included.or(excluded).or(place),
        })
    }
}

/// The rows of a listing and of the files that `pick` keeps; it is told which come from the listing.
fn layer<'a, Row, T>(
    listed: Option<&'a Fact<Vec<Row>>>,
    exported: Option<&'a Vec<Row>>,
    pick: impl Fn(&'a Row, bool) -> Option<T>,
) -> Layer<T> {
    let from_listing = listed
        .and_then(Fact::present)
        .into_iter()
        .flatten()
        .filter_map(|row| pick(row, true));
    let rows = from_listing
        .chain(
            exported
                .into_iter()
                .flatten()
                .filter_map(|row| pick(row, false)),
        )
        .collect();
    let unread = match (listed, exported) {
        (Some(listed), _) => listed.unread().cloned(),
        (None, Some(_)) => None,
        (None, None) => Some(Unread::NotCovered),
    };
    Layer { rows, unread }
}

//! Which rows reach one principal at one scope: groups, management groups, and what the sources do not cover.

use std::collections::BTreeSet;

use super::access::{Access, AtScope, Reaching};
use super::rbac::{Assignment, Deny, Denying, Held, Holder, Rows, SecurityPrincipal, View};
use super::{Id, Scope};
use crate::model::reason::{Doubt, Unapplied};
use crate::model::{Fact, Unread};

/// What Azure would list for a principal that does not exist yet.
static NOTHING_YET: Reaching = Reaching {
    assignments: Fact::Present(Vec::new()),
    denies: Fact::Present(BTreeSet::new()),
    eligible: Fact::Absent,
};

/// Whether a row applies to a principal, or to a scope.
#[derive(PartialEq)]
enum Reach {
    Certain,
    OnlyIf(Doubt),
}

impl Reach {
    fn doubt(self) -> Option<Doubt> {
        match self {
            Self::Certain => None,
            Self::OnlyIf(doubt) => Some(doubt),
        }
    }
}

/// One principal at one scope.
pub struct PrincipalAtScope<'a> {
    access: &'a Access,
    /// `None` is whoever is given the roles, when the files hold nothing else.
    principal: Option<&'a Id>,
    scope: &'a Scope,
    listing: Option<(&'a AtScope, &'a Reaching)>,
    /// Those that it is known to be in; there may be more.
    groups: BTreeSet<&'a Id>,
}

impl<'a> PrincipalAtScope<'a> {
    pub fn new(access: &'a Access, principal: Option<&'a Id>, scope: &'a Scope) -> Self {
        // A listing holds all that is inherited, so one from further down will do.
        let known = access.planned.unresolved_names.known_part(scope);
        let at_or_below = access
            .answers
            .scopes
            .iter()
            .filter(|(listed, _)| known.contains(listed));
        let if_new = principal.filter(|id| !id.is_guid()).map(|_| &NOTHING_YET);
        let listing = at_or_below
            .filter_map(|(_, at)| Some((at, at.principals.get(principal?).or(if_new)?)))
            .next();
        let own = access
            .answers
            .scopes
            .values()
            .filter_map(|at| at.principals.get(principal?)?.assignments.present());
        let groups = own
            .flatten()
            .filter_map(|row| row.holder.principal())
            .filter(|holder| holder.may_be_group())
            .map(|group| &group.id);
        let groups = groups.chain(access.exported.groups_of(principal)).collect();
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
        let held = layer(listed, self.exported_for_it(), |row, listed| {
            self.held(row, listed)
        });
        View {
            held: Rows {
                unread: match listed {
                    Some(_) => held.unread.or_else(|| self.beyond_the_plan()),
                    None => self.beyond_the_plan().or_else(|| self.uncovered()),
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
    pub fn eligible(&self) -> Rows<Held<'a>> {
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
                .flat_map(|rows| rows.at_or_above(self.scope))
                .map(|row| (row, false)),
        );
        let here = rows.filter(|(row, listed)| {
            self.at(&row.scope, *listed) == Some(Reach::Certain)
                && !self.holds(row)
                && row.unresolved.is_none()
        });
        here.map(|(row, _)| row).collect()
    }

    /// The assignments that are known to be its own, at any scope.
    pub fn held_anywhere(&self) -> impl Iterator<Item = &'a Assignment> {
        let exported = self.exported_for_it().into_iter().flatten();
        self.access
            .listed_assignments()
            .chain(exported)
            .filter(|row| self.holds(row))
    }

    /// The files' assignments that may be its own. `None` where no file lists any.
    fn exported_for_it(&self) -> Option<Vec<&'a Assignment>> {
        let ids = self.groups.iter().copied().chain(self.principal);
        Some(
            self.access
                .exported
                .assignments
                .as_ref()?
                .that_may_reach(ids),
        )
    }

    /// Whether a role assignment is known to be this principal's.
    fn holds(&self, row: &Assignment) -> bool {
        match &row.holder {
            Holder::Principal(holder) => self.is(holder),
            Holder::Unassigned => self.principal.is_none(),
            Holder::Unresolved => false,
        }
    }

    /// Whether a row's principal is this one, or a group that it is known to be in.
    fn is(&self, member: &SecurityPrincipal) -> bool {
        self.principal == Some(&member.id) || self.groups.contains(&member.id)
    }

    /// Whether files other than plans list assignments.
    fn has_export(&self) -> bool {
        self.access.exported.assignments.is_some() && !self.access.planned.has_the_only_assignments
    }

    /// Why it may have a role here that neither a plan nor what lies under it shows.
    fn beyond_the_plan(&self) -> Option<Unread> {
        let (planned, id) = (&self.access.planned, self.principal?);
        let is_listed = self.has_export() || self.listing.is_some();
        let why = match planned.brought.get(id) {
            Some(_) if !id.is_guid() => {
                "the plan neither makes this identity nor shows its object id; add --live, or a data source for it"
            }
            Some(_) if !is_listed => {
                "the plan does not make this identity, so it may hold roles already; add --live, or the output of `az role assignment list --all`"
            }
            _ if self.has_export() => return None,
            _ if !id.is_guid() && self.groups.iter().any(|group| group.is_guid()) => {
                "the plan puts it in a group that may hold roles already; add the output of `az role assignment list --all`"
            }
            // A listing further up lacks what is assigned on the resource itself.
            _ if id.is_guid() && is_listed => {
                let attribute = planned.unresolved_names.first_in(self.scope)?;
                let why = format!("{attribute} is known only after apply");
                return Some(Unread::Unresolved(why));
            }
            _ => return None,
        };
        Some(Unread::Failed(why.to_owned()))
    }

    /// Why the files cannot prove that it has no role here.
    fn uncovered(&self) -> Option<Unread> {
        let exported = &self.access.exported;
        let why = match self.scope.subscription() {
            // What a plan makes has only the roles that the plan gives it.
            _ if exported.assignments.is_some() && self.principal.is_some_and(|id| !id.is_guid()) => {
                return None;
            }
            _ if !self.has_export() && !self.access.answers.scopes.is_empty() => {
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
        let of_principal = match &assignment.holder {
            _ if listed || self.holds(assignment) => Reach::Certain,
            Holder::Unresolved => Reach::Certain,
            Holder::Principal(group) if group.may_be_group() => {
                Reach::OnlyIf(Doubt::HolderIsGroup {
                    group: group.to_string(),
                    id: group.id.to_string(),
                    identity: None,
                })
            }
            Holder::Principal(_) | Holder::Unassigned => return None,
        };
        let (place, open) = match self.at(&assignment.scope, listed) {
            Some(reach) => (reach.doubt(), None),
            None => {
                let names = &self.access.planned.unresolved_names;
                let address = names.may_contain(&assignment.scope, self.scope)?;
                (None, Some(Unapplied::Scope(address.to_string())))
            }
        };
        let unresolved = assignment
            .unresolved
            .clone()
            .map(Unapplied::Assignment)
            .or(open);
        Some(Held {
            assignment,
            role: self.access.role(assignment),
            doubt: of_principal.doubt().or(place),
            unresolved,
        })
    }

    /// `None` where a row at that scope does not apply here.
    fn at(&self, row: &Scope, listed: bool) -> Option<Reach> {
        if row.contains(self.scope) {
            return Some(Reach::Certain);
        }
        // A role that nobody holds yet can be assigned wherever an unnamed scope turns out to be.
        if self.access.exported.bare && (row.is_management_group() || self.scope.depth() == 0) {
            return Some(Reach::Certain);
        }
        if !row.is_management_group() {
            return None;
        }
        let known_above = self
            .scope
            .subscription()
            .is_some_and(|own| self.access.exported.above.contains(&(row.clone(), own)));
        Some(if listed || known_above {
            Reach::Certain
        } else {
            Reach::OnlyIf(Doubt::ManagementGroupAbove(row.name().to_string()))
        })
    }

    fn denying(&self, deny: &'a Deny, listed: bool) -> Option<Denying<'a>> {
        let place = self.at(&deny.scope, listed)?.doubt();
        if deny.excluded.iter().any(|member| self.is(member)) {
            return None;
        }
        let group =
            |members: &'a [SecurityPrincipal]| members.iter().find(|member| member.may_be_group());
        let resolved = match self.listing {
            Some((_, own)) if listed => own.denies.present(),
            _ => None,
        };
        let included = match resolved {
            _ if deny
                .principals
                .iter()
                .any(|member| member.id.is_zero() || self.is(member)) =>
            {
                None
            }
            Some(reaching) if reaching.contains(&deny.id) && group(&deny.principals).is_some() => {
                None
            }
            Some(_) => return None,
            None => Some(Doubt::InDeniedGroup(group(&deny.principals)?.to_string())),
        };
        let excluded =
            group(&deny.excluded).map(|group| Doubt::NotInExcludedGroup(group.to_string()));
        Some(Denying {
            deny,
            doubt: included.or(excluded).or(place),
        })
    }
}

/// The rows of a listing and of the files that `pick` keeps; it is told which come from the listing.
fn layer<'a, Row, T>(
    listed: Option<&'a Fact<Vec<Row>>>,
    exported: Option<impl IntoIterator<Item = &'a Row>>,
    pick: impl Fn(&'a Row, bool) -> Option<T>,
) -> Rows<T> {
    let is_exported = exported.is_some();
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
    let unread = match (listed, is_exported) {
        (Some(listed), _) => listed.unread().cloned(),
        (None, true) => None,
        (None, false) => Some(Unread::NotCovered),
    };
    Rows { rows, unread }
}

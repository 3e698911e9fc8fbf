//! Which calls a check takes. Nothing is asked twice, and what only explains a gap is asked only where there is one.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::{join_all, try_join_all};
use futures::try_join;

use super::arm::Arm;
use super::endpoints::Endpoints;
use super::options::Options;
use super::policies;
use super::sign_in::{SignedIn, sign_in};
use super::transport::Transport;
use crate::azure::access::{ArmAnswers, AtScope, Reaching};
use crate::azure::rbac::{Assignment, Lock, Operation, PrincipalKind, SecurityPrincipal};
use crate::azure::{Id, Scope, hints};
use crate::model::{Fact, Result, Unread};

/// The principals to look up at each scope.
pub type Wanted = BTreeMap<Scope, BTreeSet<Id>>;

/// A signed-in reader of Resource Manager.
pub struct Live {
    arm: Arm,
}

impl Live {
    pub async fn sign_in(options: &Options) -> Result<SignedIn> {
        sign_in(options, &Endpoints::new(options)?).await
    }

    /// Notes the caller, and the subscription that `az` has selected.
    pub fn connect(
        options: &Options,
        signed_in: &SignedIn,
        answers: &mut ArmAnswers,
    ) -> Result<Self> {
        answers.caller.clone_from(&signed_in.caller);
        answers.subscription = options
            .subscription
            .clone()
            .or(signed_in.subscription.clone());
        Ok(Self {
            arm: Arm::new(Transport::new(
                Endpoints::new(options)?.resource_manager,
                signed_in.token.clone(),
                options,
            )?),
        })
    }

    /// Each, with whether it is enabled.
    pub async fn subscriptions(&self) -> Result<Fact<Vec<(Id, bool)>>> {
        self.arm.subscriptions().await
    }

    pub async fn read_cluster(&self, id: &Scope, answers: &mut ArmAnswers) -> Result<()> {
        if !answers.clusters.contains_key(id) {
            answers
                .clusters
                .insert(id.clone(), self.arm.cluster(id).await?);
        }
        Ok(())
    }

    /// An operation that its provider does not list, or whose provider cannot be read, is left out.
    pub async fn read_planes(&self, operations: &[&Operation], answers: &mut ArmAnswers) {
        let namespaces: BTreeSet<String> = operations
            .iter()
            .map(|operation| operation.namespace().to_ascii_lowercase())
            .collect();
        let providers = join_all(
            namespaces
                .iter()
                .map(|namespace| self.arm.planes(namespace)),
        )
        .await;
        for name in operations
            .iter()
            .map(|operation| operation.name().to_ascii_lowercase())
        {
            if let Some(plane) = providers
                .iter()
                .flatten()
                .find_map(|planes| planes.present()?.get(&name))
            {
                answers.planes.insert(name, *plane);
            }
        }
    }

    /// A subnet that cannot be read is left out.
    pub async fn read_subnets(&self, ids: &[Scope], answers: &mut ArmAnswers) -> Result<()> {
        let subnets = try_join_all(ids.iter().map(|id| self.arm.subnet(id))).await?;
        answers.subnets.extend(
            ids.iter()
                .zip(subnets)
                .filter_map(|(id, subnet)| Some((id.clone(), subnet.present()?.clone()))),
        );
        Ok(())
    }

    /// An identity that cannot be read is left out.
    pub async fn read_each_identity(&self, ids: &[&Scope], answers: &mut ArmAnswers) -> Result<()> {
        let found = try_join_all(ids.iter().map(|id| self.arm.identity(id))).await?;
        let present = found.iter().filter_map(Fact::present).cloned();
        answers.directory.identities.extend(present);
        Ok(())
    }

    pub async fn read_identities(&self, subscription: &Id, answers: &mut ArmAnswers) -> Result<()> {
        let (listing, directory) = (
            self.arm.identities(subscription).await?,
            &mut answers.directory,
        );
        directory.unlisted = directory.unlisted.take().or(listing.unread().cloned());
        for (client, identity) in listing.present().into_iter().flatten().cloned() {
            directory.identities.entry(client).or_insert(identity);
        }
        Ok(())
    }

    pub async fn read_credentials(
        &self,
        holders: &BTreeSet<Scope>,
        answers: &mut ArmAnswers,
    ) -> Result<()> {
        let listings = try_join_all(holders.iter().map(|id| self.arm.credentials(id))).await?;
        for (holder, listing) in holders.iter().zip(listings) {
            answers.directory.add_listing(holder, listing);
        }
        Ok(())
    }

    /// Keeps only those with these names, which are in lower case.
    pub async fn find_vaults(
        &self,
        subscription: &Id,
        names: &BTreeSet<String>,
        answers: &mut ArmAnswers,
    ) -> Result<()> {
        let listing = self.arm.vaults(subscription).await?;
        answers.vaults_unlisted = answers.vaults_unlisted.take().or(listing.unread().cloned());
        for (id, mode) in listing.present().into_iter().flatten() {
            if names.contains(&id.name().to_lowercase()) {
                answers.vaults.entry(id.clone()).or_insert(mode.clone());
            }
        }
        Ok(())
    }

    pub async fn read_vault_mode(&self, id: &Scope, answers: &mut ArmAnswers) -> Result<()> {
        if !answers.vaults.contains_key(id) {
            let mode = self.arm.vault_mode(id).await?;
            answers.vaults.insert(id.clone(), mode);
        }
        Ok(())
    }

    /// `scopes` are where something is written.
    pub async fn read_policies(
        &self,
        scopes: &BTreeSet<Scope>,
        answers: &mut ArmAnswers,
    ) -> Result<()> {
        answers.policies = policies::read(&self.arm, scopes).await?;
        Ok(())
    }

    /// All that verdicts rest on. `providers` are subscriptions with namespaces.
    pub async fn read(
        &self,
        wanted: &Wanted,
        providers: &BTreeSet<(Id, String)>,
        answers: &mut ArmAnswers,
    ) -> Result<()> {
        let listings = try_join_all(
            wanted
                .iter()
                .map(|(scope, principals)| self.at_scope(scope, principals)),
        );
        let states = try_join_all(
            providers
                .iter()
                .map(|(subscription, namespace)| self.arm.provider(subscription, namespace)),
        );
        let (listings, (locks, group_locks_only), states) =
            try_join!(listings, self.locks(wanted), states)?;
        answers.group_locks_only = group_locks_only;
        for ((scope, at), locks) in wanted.keys().zip(listings).zip(locks) {
            answers
                .scopes
                .insert(scope.clone(), AtScope { locks, ..at });
        }
        for ((subscription, namespace), state) in providers.iter().zip(states) {
            answers
                .providers
                .entry(subscription.clone())
                .or_default()
                .insert(namespace.to_ascii_lowercase(), state);
        }
        self.read_roles(answers).await
    }

    /// What explains the gaps: who else holds roles there, what could be activated, and what is held elsewhere.
    pub async fn explain(&self, gaps: &Wanted, answers: &mut ArmAnswers) -> Result<()> {
        let pairs: Vec<_> = gaps
            .iter()
            .flat_map(|(scope, principals)| {
                principals.iter().map(move |principal| (scope, principal))
            })
            .collect();
        let in_subscriptions: BTreeSet<_> = pairs
            .iter()
            .filter_map(|(scope, principal)| Some((*principal, scope.subscription()?)))
            .collect();
        let others = gaps
            .keys()
            .map(|scope| nearest(scope, |at| self.arm.assignments(at, "atScope()")));
        let eligible = pairs
            .iter()
            .map(|(scope, principal)| self.eligible(scope, principal, answers));
        let anywhere = in_subscriptions
            .iter()
            .map(|(principal, subscription)| async move {
                self.arm
                    .assignments(
                        Scope::of_subscription(subscription),
                        &format!("assignedTo('{principal}')"),
                    )
                    .await
            });
        let (others, eligible, anywhere) = try_join!(
            try_join_all(others),
            try_join_all(eligible),
            try_join_all(anywhere)
        )?;
        for (scope, (_, rows)) in gaps.keys().zip(others) {
            if let (Some(at), Fact::Present(rows)) = (answers.scopes.get_mut(scope), rows) {
                at.others = sorted(rows.into_iter().filter(hints::may_be_misplaced).collect());
            }
        }
        for ((scope, principal), rows) in pairs.iter().zip(eligible) {
            if let Some(own) = answers
                .scopes
                .get_mut(scope)
                .and_then(|at| at.principals.get_mut(principal))
            {
                own.eligible = rows.map(|rows| reaching(rows, principal));
            }
        }
        for ((principal, _), rows) in in_subscriptions.iter().zip(anywhere) {
            if let Fact::Present(rows) = rows {
                answers
                    .anywhere
                    .entry((*principal).clone())
                    .or_default()
                    .extend(reaching(rows, principal));
            }
        }
        self.read_roles(answers).await
    }

    async fn at_scope(&self, scope: &Scope, principals: &BTreeSet<Id>) -> Result<AtScope> {
        // A filter by principal misses a deny for all principals.
        let denies = nearest(scope, |at| self.arm.denies(at, "atScope()"));
        let filters: Vec<_> = principals
            .iter()
            .map(|principal| format!("atScope() and assignedTo('{principal}')"))
            .collect();
        let assignments = try_join_all(
            filters
                .iter()
                .map(|filter| nearest(scope, |at| self.arm.assignments(at, filter))),
        );
        let ((listed_at, denies), assignments) = try_join!(denies, assignments)?;
        let names_groups = denies
            .present()
            .into_iter()
            .flatten()
            .flat_map(|deny| &deny.principals)
            .any(SecurityPrincipal::may_be_group);
        let mut at = AtScope {
            exists: listed_at == *scope,
            denies,
            locks: Fact::NOT_COVERED,
            principals: BTreeMap::new(),
            others: Vec::new(),
        };
        for ((principal, filter), (found, assignments)) in
            principals.iter().zip(&filters).zip(assignments)
        {
            at.exists &= found == *scope;
            let through_groups = if names_groups {
                self.arm.denies(listed_at.clone(), filter).await?
            } else {
                Fact::NOT_COVERED
            };
            let own = Reaching {
                assignments: assignments.map(|rows| reaching(rows, principal)),
                denies: through_groups
                    .map(|denies| denies.into_iter().map(|deny| deny.id).collect()),
                eligible: Fact::NOT_COVERED,
            };
            at.principals.insert(principal.clone(), own);
        }
        Ok(at)
    }

    /// The locks that bear on each scope. A subscription's listing has them all; a caller who may not read it is left
    /// with the resource group's, and the flag says so.
    async fn locks(&self, wanted: &Wanted) -> Result<(Vec<Fact<Vec<Lock>>>, bool)> {
        let list = async |scopes: BTreeSet<Scope>| -> Result<BTreeMap<Scope, Fact<Vec<Lock>>>> {
            let listings = try_join_all(
                scopes
                    .iter()
                    .map(|scope| nearest(scope, |at| self.arm.locks(at))),
            )
            .await?;
            Ok(scopes
                .into_iter()
                .zip(listings.into_iter().map(|(_, locks)| locks))
                .collect())
        };
        let subscription =
            |scope: &Scope| scope.subscription().map(|id| Scope::of_subscription(&id));
        let wide = list(wanted.keys().filter_map(subscription).collect()).await?;
        let is_refused = |scope: &&Scope| {
            matches!(
                subscription(scope).and_then(|whole| wide.get(&whole)),
                Some(Fact::Unread(Unread::Refused(_)))
            )
        };
        let narrow = list(
            wanted
                .keys()
                .filter(is_refused)
                .filter_map(Scope::resource_group)
                .collect(),
        )
        .await?;
        let at = |scope: &Scope| {
            let listing = scope
                .resource_group()
                .and_then(|group| narrow.get(&group))
                .or_else(|| wide.get(&subscription(scope)?));
            let bears = |lock: &Lock| lock.scope.contains(scope) || scope.contains(&lock.scope);
            // A management group cannot be locked.
            listing
                .cloned()
                .unwrap_or(Fact::Absent)
                .map(|locks| locks.into_iter().filter(bears).collect())
        };
        Ok((
            wanted.keys().map(at).collect(),
            narrow.values().any(|locks| locks.present().is_some()),
        ))
    }

    async fn eligible(
        &self,
        scope: &Scope,
        principal: &Id,
        answers: &ArmAnswers,
    ) -> Result<Fact<Vec<Assignment>>> {
        let own_rows = answers
            .scopes
            .values()
            .filter_map(|at| at.principals.get(principal)?.assignments.present())
            .flatten();
        let mut kinds = own_rows
            .filter_map(|row| row.holder.principal())
            .filter(|holder| holder.id == *principal)
            .map(|holder| holder.kind);
        // Only people can be eligible.
        if kinds.any(|kind| kind == Some(PrincipalKind::ServicePrincipal)) {
            return Ok(Fact::Absent);
        }
        let is_caller = answers
            .caller
            .as_ref()
            .is_some_and(|caller| caller.id == *principal);
        // Everyone may list their own.
        let filter = if is_caller {
            "asTarget()".to_owned()
        } else {
            format!("assignedTo('{principal}')")
        };
        Ok(nearest(scope, |at| self.arm.eligible(at, &filter)).await?.1)
    }

    /// Each definition that a listing refers to, once.
    async fn read_roles(&self, answers: &mut ArmAnswers) -> Result<()> {
        let mut wanted: BTreeMap<Id, Scope> = BTreeMap::new();
        for (scope, at) in &answers.scopes {
            let own = at
                .principals
                .values()
                .flat_map(|own| [&own.assignments, &own.eligible])
                .filter_map(Fact::present)
                .flatten();
            for row in own
                .chain(&at.others)
                .filter(|row| row.role.is_guid() && !answers.roles.contains_key(&row.role))
            {
                wanted
                    .entry(row.role.clone())
                    .or_insert_with(|| where_readable(row, scope, at));
            }
        }
        let roles = try_join_all(
            wanted
                .iter()
                .map(|(id, scope)| self.arm.role(scope.clone(), id)),
        )
        .await?;
        answers.roles.extend(wanted.into_keys().zip(roles));
        Ok(())
    }
}

/// Asks at the scope, and while that does not exist, above it. Gives the scope that answered.
async fn nearest<T, Answer: Future<Output = Result<Fact<T>>>>(
    scope: &Scope,
    ask: impl Fn(Scope) -> Answer,
) -> Result<(Scope, Fact<T>)> {
    for at in std::iter::successors(Some(scope.clone()), Scope::parent) {
        match ask(at.clone()).await? {
            Fact::Absent => {}
            answer => return Ok((at, answer)),
        }
    }
    Ok((
        scope.clone(),
        Fact::Unread(Unread::Failed("Resource Manager answered 404".to_owned())),
    ))
}

/// A scope that exists and knows the role: where the row was listed, else where it was assigned or the subscription.
fn where_readable(row: &Assignment, scope: &Scope, at: &AtScope) -> Scope {
    let mut above = std::iter::successors(scope.parent(), Scope::parent);
    let existing = if at.exists {
        None
    } else {
        above.find(|above| *above == row.scope || above.depth() == 2)
    };
    existing.unwrap_or_else(|| scope.clone())
}

/// The rows of an `assignedTo` listing. A group's row is one that Azure resolved; another user's cannot be.
fn reaching(rows: Vec<Assignment>, principal: &Id) -> Vec<Assignment> {
    sorted(
        rows.into_iter()
            .filter(|row| {
                row.holder
                    .principal()
                    .is_some_and(|holder| holder.id == *principal || holder.may_be_group())
            })
            .collect(),
    )
}

/// Azure promises no order.
fn sorted(mut rows: Vec<Assignment>) -> Vec<Assignment> {
    rows.sort_by(|a, b| {
        (&a.scope, &a.role, a.holder.id(), &a.name).cmp(&(
            &b.scope,
            &b.role,
            b.holder.id(),
            &b.name,
        ))
    });
    rows
}

//! Reading Azure Policy: the assignments, then the definitions that could refuse a write, then the exemptions.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;

use super::arm::Arm;
use crate::azure::Scope;
use crate::azure::policy::{InForce, Listing, Policies};
use crate::model::{Fact, Result, Unread};

/// `scopes` are where something is written.
pub async fn read(arm: &Arm, scopes: &BTreeSet<Scope>) -> Result<Policies> {
    let whole = |scope: &Scope| scope.subscription().map(|id| Scope::of_subscription(&id));
    let mut policies = Policies {
        listings: list(arm, scopes.iter().filter_map(whole).collect()).await?,
        ..Policies::default()
    };
    let is_refused = |scope: &&Scope| {
        let listing = whole(scope).and_then(|it| policies.listings.get(&it));
        listing.is_some_and(|it| was_refused(&it.assignments))
    };
    let groups = scopes.iter().filter(is_refused);
    let mut narrow = list(arm, groups.filter_map(Scope::resource_group).collect()).await?;
    narrow.retain(|_, it| !matches!(it.assignments, Fact::Absent));
    policies.listings.extend(narrow);

    // An initiative's members show once it is read.
    for _ in 0..2 {
        read_definitions(arm, &mut policies).await?;
    }
    let has_rules = |at: &&Scope| InForce::new(&policies, Some(at)).has_rules();
    let with_rules = Vec::from_iter(policies.listings.keys().filter(has_rules).cloned());
    let exemptions = try_join_all(with_rules.iter().map(|at| arm.policy_exemptions(at))).await?;
    for (at, exemptions) in with_rules.iter().zip(exemptions) {
        if let Some(listing) = policies.listings.get_mut(at) {
            listing.exemptions = exemptions;
        }
    }
    Ok(policies)
}

fn was_refused<T>(answer: &Fact<T>) -> bool {
    matches!(answer, Fact::Unread(Unread::Refused(_)))
}

async fn list(arm: &Arm, scopes: BTreeSet<Scope>) -> Result<BTreeMap<Scope, Listing>> {
    let answers = try_join_all(scopes.iter().map(|at| arm.policy_assignments(at))).await?;
    let listings = answers.into_iter().map(|mut assignments| {
        // Azure promises no order.
        if let Fact::Present(rows) = &mut assignments {
            rows.sort_by(|one, other| one.id.cmp(&other.id));
        }
        Listing {
            assignments,
            exemptions: Fact::NOT_COVERED,
        }
    });
    Ok(scopes.into_iter().zip(listings).collect())
}

async fn read_definitions(arm: &Arm, policies: &mut Policies) -> Result<()> {
    // Each with a scope that it bears on.
    let mut lacking = BTreeMap::new();
    for at in policies.listings.keys() {
        let in_force = InForce::new(policies, Some(at));
        lacking.extend(in_force.lacking().map(|id| (id.clone(), at.clone())));
    }
    lacking.retain(|id, _| !policies.definitions.contains_key(id));
    let answers = try_join_all(lacking.keys().map(|id| arm.policy_definition(id))).await?;
    // Whoever may not read a management group still finds its definitions in the listing of a subscription below.
    let mut inherited = BTreeMap::new();
    for ((id, at), mut answer) in lacking.into_iter().zip(answers) {
        if was_refused(&answer)
            && id.is_management_group()
            && let Some(subscription) = at.subscription()
        {
            let key = (subscription, id.is_a("policySetDefinitions"));
            if !inherited.contains_key(&key) {
                inherited.insert(key.clone(), arm.custom_definitions(&key.0, &id).await?);
            }
            match inherited.get(&key) {
                Some(Fact::Present(all)) => {
                    answer = all.get(&id).cloned().map_or(answer, Fact::Present);
                }
                Some(Fact::Unread(why)) => answer = Fact::Unread(why.clone()),
                Some(Fact::Absent) | None => {}
            }
        }
        policies.definitions.insert(id, answer);
    }
    Ok(())
}

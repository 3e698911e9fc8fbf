//! A role that the deployment is yet to create. It will be granted what it needs, and the SCPs and its boundary will hold it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::access::{AwsAccess, AwsBound};
use super::assess::{Rulings, Simulation};
use super::findings::{add_findings, add_unseen, advise_on_other_layers};
use super::inquiry::Inquiry;
use super::place::{known_variables, place};
use super::resources;
use crate::aws::access::{Attached, Principal};
use crate::aws::arn::{EntityKind, Place, PrincipalName};
use crate::aws::combine::Ruling;
use crate::aws::judge::Judge;
use crate::aws::simulation::Answers;
use crate::aws::unnamed::representative_arns;
use crate::catalog::{Identity, Template};
use crate::engine::provider::{Assessment, Binding};
use crate::model::{Cause, Evaluator, Fact, Judgement, Reason, Result, Standing, Verdict};

pub fn judge(bound: &AwsBound, access: &AwsAccess, found: &mut Assessment) -> Result<()> {
    let organization = &access.account.organization;
    let place = place(&bound.subject.target, bound.principal(), &access.account)?;
    let mut role = as_it_will_be(bound, &place)?;
    let inquiry = Inquiry::of(bound, Some(&role), access)?;
    let boundaries = boundaries(bound, access, &place)?;
    let mut remaining = boundaries.iter().cloned();
    role.boundary = remaining.next().map_or(Fact::Absent, Fact::Present);
    let mut rulings = under_any_name(bound, access, &role, &place)?;
    // One identity stands for the roles of all node groups, and each has to work.
    for boundary in remaining {
        role.boundary = Fact::Present(boundary);
        let further = under_any_name(bound, access, &role, &place)?;
        for (worst, ruling) in rulings.each.iter_mut().zip(further.each) {
            if verdict(&ruling) < verdict(worst) {
                *worst = ruling;
            }
        }
    }
    let bare = Principal::holding(role.who.clone(), Vec::new());
    let surroundings = inquiry.surroundings(&access.account);
    for ((question, keys), ruling) in inquiry.each().zip(&mut rulings.each) {
        // No installer knows the account's default key, so the key's own policy has to be enough.
        let is_left_out = |_: &&String| {
            let beyond = surroundings.around(question, &keys);
            let alone = Judge::new(&bare, organization).judge_whole(question, &keys, &beyond);
            alone.judgement.verdict() != Verdict::Allowed
        };
        if verdict(ruling) == Verdict::Allowed {
            let key = inquiry.of_default_key.arns.get(&question.resource.text);
            Rc::make_mut(ruling).judgement = match key.filter(is_left_out) {
                Some(key) => Judgement::unknown(
                    Cause::ResourcePolicy,
                    Reason::DefaultKeyUnchecked(key.clone()),
                ),
                None => Judgement::allowed(Reason::WillBeGranted),
            };
        }
    }
    found.checked.standing = Standing::WillBeCreated;
    add_findings(&inquiry, &rulings, found);
    if organization.levels().next().is_some() || !boundaries.is_empty() {
        found.checked.judged_by.push(Evaluator::Local);
    }
    add_unseen(&role, organization, &rulings, found);
    resources::judge(bound, &inquiry, &rulings, access, found);
    advise_on_other_layers(found);
    Ok(())
}

/// The ARNs of the boundaries that these subjects' roles will be created with.
pub fn boundaries_to_read(bound: &[AwsBound], access: &AwsAccess) -> Result<BTreeSet<String>> {
    let mut arns = BTreeSet::new();
    for bound in bound
        .iter()
        .filter(|bound| bound.details.is_created && !matches!(bound.binding, Binding::Holder(_)))
    {
        let place = place(&bound.subject.target, bound.principal(), &access.account)?;
        arns.extend(boundary_arns(bound, &place)?);
    }
    Ok(arns)
}

fn boundaries(bound: &AwsBound, access: &AwsAccess, place: &Place) -> Result<Vec<Attached>> {
    if let Some(given) = &access.boundary {
        return Ok(vec![given.clone()]);
    }
    let arns = boundary_arns(bound, place)?;
    Ok(arns
        .iter()
        .filter_map(|arn| access.account.boundaries.get(arn))
        .cloned()
        .collect())
}

fn boundary_arns(bound: &AwsBound, place: &Place) -> Result<Vec<String>> {
    let mut arns = filled(bound, place, |identity| identity.created_boundary.as_ref())?;
    // An unset variable comes to `*`.
    arns.retain(|arn| !arn.ends_with('*'));
    Ok(arns)
}

/// What one of its identity's templates comes to.
fn filled(
    bound: &AwsBound,
    place: &Place,
    template: fn(&Identity) -> Option<&Template>,
) -> Result<Vec<String>> {
    let Some((selection, Some(template))) = bound
        .subject
        .in_workload()
        .map(|(selection, identity)| (selection, template(identity)))
    else {
        return Ok(Vec::new());
    };
    let patterns = selection.fill(template, &known_variables(place))?;
    Ok(patterns.into_iter().map(|pattern| pattern.text).collect())
}

/// Where its name is made up later, a verdict is certain if every name that it could get has the same.
fn under_any_name(
    bound: &AwsBound,
    access: &AwsAccess,
    role: &Principal,
    place: &Place,
) -> Result<Rulings> {
    let mut rulings = rulings_of(bound, access, role)?;
    if bound.principal().is_some()
        || rulings
            .each
            .iter()
            .all(|ruling| verdict(ruling) != Verdict::Unknown)
    {
        return Ok(rulings);
    }
    let names = filled(bound, place, |identity| identity.created_name.as_ref())?;
    let mut by_name = Vec::new();
    for arn in representative_arns(&names, place, &role.layers(&access.account.organization)) {
        let mut named = role.clone();
        named.who.arn = Some(arn);
        by_name.push(rulings_of(bound, access, &named)?.each.into_iter());
    }
    for ruling in &mut rulings.each {
        let mut each = by_name
            .iter_mut()
            .filter_map(Iterator::next)
            .collect::<Vec<_>>()
            .into_iter();
        if let Some(first) = each.next()
            && verdict(ruling) == Verdict::Unknown
            && each.all(|other| verdict(&other) == verdict(&first))
        {
            *ruling = first;
        }
    }
    Ok(rulings)
}

fn rulings_of(bound: &AwsBound, access: &AwsAccess, role: &Principal) -> Result<Rulings> {
    let inquiry = Inquiry::of(bound, Some(role), access)?;
    let simulation = Simulation {
        answers: &Answers::new(),
        is_outdated: false,
    };
    Ok(Rulings::new(
        &inquiry,
        role,
        simulation,
        &access.account,
        bound.subject.missing_context(),
    ))
}

fn verdict(ruling: &Ruling) -> Verdict {
    ruling.judgement.verdict()
}

fn as_it_will_be(bound: &AwsBound, place: &Place) -> Result<Principal> {
    let who = match (bound.principal(), &place.account) {
        (Some(who), Some(account)) if who.arn.is_none() => {
            let kind = who.kind.unwrap_or(EntityKind::Role);
            PrincipalName::parse(&format!(
                "arn:{}:iam::{account}:{kind}/{}",
                place.partition, who.name
            ))?
        }
        (Some(who), _) => who.clone(),
        (None, _) => PrincipalName {
            kind: Some(EntityKind::Role),
            ..PrincipalName::bare(&bound.subject.id.identity)
        },
    };
    Ok(Principal::holding(
        who,
        vec![Attached::allow_all("the policies that it will be given")],
    ))
}

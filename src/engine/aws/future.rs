//! A role that the deployment is yet to create. It will be granted what it needs, and the SCPs and its boundary will hold it.

use super::access::{AwsAccess, AwsBound};
use super::assess::{Rulings, Simulation};
use super::findings::{add_unseen, advise_on_other_layers, findings};
use super::inquiry::{Inquiry, place};
use crate::aws::access::{Attached, Principal};
use crate::aws::arn::{EntityKind, PrincipalName};
use crate::aws::simulation::Answers;
use crate::engine::provider::Assessment;
use crate::model::{Evaluator, Fact, Judgement, Reason, Result, Standing, Verdict};

pub fn judge(bound: &AwsBound, access: &AwsAccess, found: &mut Assessment) -> Result<()> {
    let (principal, organization) = (as_it_will_be(bound, access)?, &access.account.organization);
    let inquiry = Inquiry::of(bound, Some(&principal), &access.account)?;
    let simulation = Simulation {
        answers: &Answers::new(),
        is_outdated: false,
    };
    let mut rulings = Rulings::new(
        &inquiry,
        &principal,
        simulation,
        organization,
        bound.subject.missing_context(),
    );
    for ruling in rulings
        .each
        .iter_mut()
        .filter(|ruling| ruling.judgement.verdict() == Verdict::Allowed)
    {
        ruling.judgement = Judgement::allowed(Reason::WillBeGranted);
    }
    found.checked.standing = Standing::WillBeCreated;
    found.checked.findings.extend(findings(&inquiry, &rulings));
    if organization.levels().next().is_some() || access.boundary.is_some() {
        found.checked.judged_by.push(Evaluator::Local);
    }
    add_unseen(&principal, organization, &rulings, found);
    advise_on_other_layers(found);
    Ok(())
}

fn as_it_will_be(bound: &AwsBound, access: &AwsAccess) -> Result<Principal> {
    let place = place(&bound.subject.target, bound.principal(), &access.account)?;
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
    Ok(Principal {
        boundary: access.boundary.clone().map_or(Fact::Absent, Fact::Present),
        ..Principal::holding(
            who,
            vec![Attached::allow_all("the policies that it will be given")],
        )
    })
}

//! Subjects → one grant, on any cloud.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::grant::{Extent, GrantFormat, GrantNote, Remedy};
use super::judge::{judge, nothing_to_check, require_something_checked};
use super::provider::{Bindings, Provider, Purpose};
use super::roster::Roster;
use super::target::Target;
use crate::model::{DeploymentName, Error, Finding, Report, Result, Standing, SubjectName, text};

/// One grant covers one deployment: the first that has something to grant. The others are named.
pub fn of_first_deployment(
    roster: &Roster,
    make: impl Fn(&Roster) -> Result<Remedy>,
) -> Result<Remedy> {
    if !roster.has_several() {
        return make(roster);
    }
    let mut deployments = IndexMap::<&DeploymentName, Vec<Arc<Target>>>::new();
    let mut unnamed = Vec::new();
    let mut targets: Vec<_> = roster.targets().iter().collect();
    targets.retain(|target| roster.wants(target));
    let leads = |target| roster.subjects_of(target).iter().any(|it| it.is_lead);
    if targets.iter().any(|target| leads(target)) {
        targets.retain(|target| leads(target));
    }
    for target in targets {
        match &target.name {
            Some(name) => deployments.entry(name).or_default().push(target.clone()),
            None => unnamed.push(target.clone()),
        }
    }
    if deployments.is_empty() {
        return make(&roster.of(unnamed));
    }
    let (mut all, mut of_the_whole) = (Remedy::default(), Vec::new());
    let mut deployments = deployments.into_iter();
    for (_, targets) in deployments.by_ref() {
        // A workload that is named beside the configs goes with the first of them.
        let remedy = make(&roster.of([targets, std::mem::take(&mut unnamed)].concat()))?;
        let is_whole = remedy.grant.is_none()
            && remedy.notes.iter().all(|note| {
                matches!(
                    note,
                    GrantNote::Covers { .. } | GrantNote::NothingMissing(_)
                )
            });
        if is_whole {
            &mut of_the_whole
        } else {
            &mut all.notes
        }
        .extend(remedy.notes);
        all.grant = remedy.grant;
        if all.grant.is_some() {
            break;
        }
    }
    // Beside a grant, that another deployment lacks nothing would read as said of this one.
    if all.grant.is_none() {
        all.notes.splice(0..0, of_the_whole);
    }
    let others: Vec<DeploymentName> = deployments.map(|(name, _)| name.clone()).collect();
    if !others.is_empty() {
        all.notes.push(GrantNote::DeploymentsNotCovered(others));
    }
    Ok(all)
}

/// The grant for a roster's lead identities, and those that are the same principal.
pub fn remedy<P: Provider>(
    provider: &P,
    roster: &Roster,
    extent: Extent,
    format: GrantFormat,
) -> Result<Remedy> {
    let access = match provider.presume(roster, extent)? {
        Some(access) => access,
        None => provider.read(roster, Purpose::Grant)?,
    };
    let Bindings { bound, left_out } = provider.bind(roster, &access, Purpose::Grant)?;
    // Among several deployments, a named identity may be another's.
    if !roster.has_several() {
        roster.require_named(bound.iter().map(|bound| &bound.subject.id))?;
    }
    if bound.is_empty() {
        return Err(nothing_to_check());
    }
    let covered: Vec<SubjectName> = bound
        .iter()
        .map(|bound| bound.subject.name.clone())
        .collect();
    if extent == Extent::Missing {
        require_known_gaps(&judge(provider, &bound, &access)?, &covered, format)?;
    }
    let mut remedy = provider.grant(&bound, &access, extent, format)?;
    if extent != Extent::Trust {
        let sections: Vec<Finding> = bound
            .iter()
            .flat_map(|bound| bound.subject.unchecked_sections())
            .collect();
        remedy.notes.extend(GrantNote::on_unchecked(&sections));
        remedy.notes.insert(
            0,
            GrantNote::Covers {
                covered,
                others: left_out,
            },
        );
    }
    Ok(remedy)
}

/// What is missing is known only of a principal that was read, and the gaps of two do not make one document.
fn require_known_gaps(report: &Report, covered: &[SubjectName], format: GrantFormat) -> Result<()> {
    let principals: BTreeSet<_> = report
        .identities
        .iter()
        .map(|checked| &checked.principal)
        .collect();
    if principals.len() > 1 && format != GrantFormat::Az {
        return Err(Error::new(format!(
            "{} are not all one principal",
            text::some_of(covered)
        ))
        .cure("choose one with --identity"));
    }
    // One that was looked for and is still to be created lacks everything.
    if report
        .identities
        .iter()
        .any(|checked| checked.standing == Standing::WillBeCreated && checked.principal.is_some())
    {
        return Ok(());
    }
    require_something_checked(report)
}

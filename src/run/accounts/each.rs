//! Doing the same in each account.

use std::collections::{BTreeMap, BTreeSet};

use super::member::{Member, Members};
use super::pool;
use crate::engine::{Focus, is_interrupted, nothing_to_check};
use crate::model::{Error, Report, Result, text};
use crate::run::check::Check;
use crate::run::inspection::{Inspection, take_snapshot};
use crate::run::snapshot::Snapshot;

/// What came of each account, by its id. A file that does not say goes by its path.
pub struct ByAccount<T> {
    pub results: BTreeMap<String, Result<T>>,
    /// Those that are suspended, closed or disabled.
    pub skipped: BTreeSet<String>,
}

/// Does the same for each of a check's accounts, or those of the focus. It fails only if it could be done for none.
pub fn each<T: Send>(
    check: &Check,
    focus: Option<&Focus>,
    work: impl Fn(&Inspection) -> Result<T> + Sync,
) -> Result<ByAccount<T>> {
    let Members { mut all, skipped } = Members::of(check)?;
    let focus_in = |member: &Member| focus?.in_account(&member.name());
    all.retain(|member| focus.is_none() || focus_in(member).is_some());
    let done = pool::map(check, &all, |member| {
        let entered = member.enter(check, focus_in(member))?;
        Ok(entered.map(|(id, inspection)| (id, work(&inspection))))
    })?;

    let (mut results, mut found_in) = (BTreeMap::new(), BTreeMap::new());
    for (member, done) in all.iter().zip(done) {
        let (id, result) = match done {
            Ok(Some(done)) => done,
            Ok(None) => continue,
            Err(error) => (member.name(), Err(error)),
        };
        if let Some(earlier) = found_in.insert(id.clone(), member.name()) {
            return Err(Error::new(format!(
                "{earlier} and {} are both of the account {id}",
                member.name()
            ))
            .cure("keep one file for each account"));
        }
        results.insert(id, result);
    }
    match results.first_key_value() {
        None if check.spec.deployments.is_empty() => Err(Error::new(
            "the folder holds no account of these workloads' cloud",
        )
        .cure("check the path")),
        None => Err(Error::new(format!(
            "no account in the folder has the deployment `{}`",
            text::join(&check.spec.deployments, "` or `")
        ))
        .cure("leave --deployment out, and the report names each one")),
        // A mistake in the flags fails every account alike.
        Some((id, Err(first))) if results.values().all(Result::is_err) && !is_interrupted() => {
            Err(Error {
                cause: format!("no account could be checked. {id}: {}", first.cause),
                ..first.clone()
            })
        }
        Some(_) => Ok(ByAccount { results, skipped }),
    }
}

/// A snapshot of each account that the checks cover and that `is_wanted`. `keep` is given it as soon as it is taken.
pub fn snapshots(
    checks: &[Check],
    is_wanted: impl Fn(&str) -> bool,
    keep: impl Fn(&str, &Snapshot, Report) -> Result<()> + Sync,
) -> Result<ByAccount<()>> {
    let mut by_account = BTreeMap::<String, Vec<(&Check, Member)>>::new();
    let mut skipped = BTreeSet::new();
    for check in checks {
        if !check.spans_accounts() {
            return Err(
                Error::new("some checks cover many accounts, and others do not")
                    .cure("choose with --only"),
            );
        }
        let members = Members::of(check)?;
        skipped.extend(members.skipped);
        for member in members.all {
            by_account
                .entry(member.name())
                .or_default()
                .push((check, member));
        }
    }
    let wanted: Vec<_> = by_account
        .into_iter()
        .filter(|(id, _)| is_wanted(id))
        .collect();
    let done = pool::map(
        checks.first().ok_or_else(nothing_to_check)?,
        &wanted,
        |(id, members)| {
            let mut inspections = Vec::new();
            for (check, member) in members {
                inspections.extend(member.enter(check, None)?.map(|(_, inspection)| inspection));
            }
            let (snapshot, report) = take_snapshot(&inspections)?;
            keep(id, &snapshot, report)
        },
    )?;
    Ok(ByAccount {
        results: wanted.into_iter().map(|(id, _)| id).zip(done).collect(),
        skipped,
    })
}

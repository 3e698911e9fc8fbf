//! One job over many accounts or subscriptions. Each is an ordinary job, and one that fails never stops the rest.

mod folder;
mod list;
mod member;
mod pool;
mod report;
mod spec;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use folder::Folders;
pub(super) use member::Member;
pub(super) use report::check;
pub use spec::EstateSpec;

use self::member::Members;
use super::{Job, Snapshot, is_interrupted};
use crate::model::{Cloud, Error, Report, Result};

/// What came of each account, by its id. A file that does not say goes by its path.
pub struct ByAccount<T> {
    pub results: BTreeMap<String, Result<T>>,
    /// Those that are suspended, closed or disabled.
    pub skipped: BTreeSet<String>,
}

/// Does the same for each of a job's accounts. It fails only if it could be done for none.
pub fn each<T: Send>(job: &Job, work: impl Fn(&Job) -> Result<T> + Sync) -> Result<ByAccount<T>> {
    let Members { mut all, skipped } = Members::of(job)?;
    all.retain(|member| {
        job.focus
            .as_ref()
            .is_none_or(|focus| focus.in_account(&member.name()).is_some())
    });
    let done = pool::each(job, &all, |member| {
        let Some(own) = member.job(job)? else {
            return Ok(None);
        };
        Ok(Some((own.account_in_files(), work(&own))))
    })?;
    let (mut results, mut found_in) = (BTreeMap::new(), BTreeMap::new());
    for (member, done) in all.iter().zip(done) {
        let Some((id, result)) = done.unwrap_or_else(|error| Some((None, Err(error)))) else {
            continue;
        };
        let id = id.unwrap_or_else(|| member.name());
        if let Some(earlier) = found_in.insert(id.clone(), member.name()) {
            return Err(Error::new(format!(
                "{earlier} and {} are both of the account {id}",
                member.name()
            ))
            .cure("keep one file for each account"));
        }
        results.insert(id, result);
    }
    ByAccount { results, skipped }.unless_all_failed()
}

/// A snapshot of each account that the jobs cover and that `is_wanted`. `keep` is given it as soon as it is taken.
pub fn snapshots(
    jobs: &[Job],
    is_wanted: impl Fn(&str) -> bool,
    keep: impl Fn(&str, &Snapshot, &Report) -> Result<()> + Sync,
) -> Result<ByAccount<()>> {
    let (mut by_account, mut skipped) = (
        BTreeMap::<String, Vec<(&Job, Member)>>::new(),
        BTreeSet::new(),
    );
    for job in jobs {
        if !job.spans_accounts() {
            return Err(
                Error::new("some checks cover many accounts, and others do not")
                    .cure("choose with --only"),
            );
        }
        let members = Members::of(job)?;
        skipped.extend(members.skipped);
        members.all.into_iter().for_each(|member| {
            by_account
                .entry(member.name())
                .or_default()
                .push((job, member))
        });
    }
    let wanted: Vec<_> = by_account
        .into_iter()
        .filter(|(id, _)| is_wanted(id))
        .collect();
    let done = pool::each(
        jobs.first().ok_or_else(super::job::nothing_to_check)?,
        &wanted,
        |(id, members)| {
            let own: Vec<Job> = members
                .iter()
                .map(|(job, member)| job.narrowed(member.clone(), None))
                .collect();
            let (snapshot, report) = super::snapshot(&own)?;
            keep(id, &snapshot, &report)
        },
    )?;
    Ok(ByAccount {
        results: wanted.into_iter().map(|(id, _)| id).zip(done).collect(),
        skipped,
    })
}

impl<T> ByAccount<T> {
    /// A mistake in the flags fails every account alike.
    fn unless_all_failed(self) -> Result<Self> {
        match self.results.first_key_value() {
            None => Err(
                Error::new("the folder holds no account of these workloads' cloud")
                    .cure("check the path"),
            ),
            Some((id, Err(first)))
                if self.results.values().all(Result::is_err) && !is_interrupted() =>
            {
                Err(Error {
                    cause: format!("no account could be checked. {id}: {}", first.cause),
                    ..first.clone()
                })
            }
            Some(_) => Ok(self),
        }
    }
}

/// Finds the flags that cannot go with many accounts, before any cloud is called.
pub(super) fn verify(job: &Job) -> Result<()> {
    let (spec, refuse) = (&job.spec.estate, |cause: &str, cure: &str| {
        Err(Error::new(cause).cure(cure))
    });
    let (aws, azure) = (job.involves(Cloud::Aws), job.involves(Cloud::Azure));
    let is_typed = job.spec.project.is_none();
    let names_one = ["account", "subscription"]
        .into_iter()
        .find(|name| job.spec.variables.contains_key(*name));
    match () {
        () if !job.is_live() && is_typed && spec.is_given() => refuse(
            "--accounts and --subscriptions are for a live check",
            "offline, pass a folder with --against",
        ),
        () if job.is_live() && aws && spec.accounts.is_empty() == spec.assume_role.is_some() => {
            refuse(
                "--accounts and --assume-role go together",
                "give the accounts, and the role that each one has",
            )
        }
        () if spec.external_id.is_some() && spec.assume_role.is_none() => refuse(
            "--external-id is for --assume-role",
            "give both, or neither",
        ),
        () if is_typed
            && ((!aws && !spec.accounts.is_empty())
                || (!azure && !spec.subscriptions.is_empty())) =>
        {
            refuse(
                "no workload is on that cloud",
                "use --accounts for AWS, and --subscriptions for Azure",
            )
        }
        () if !job.spans_accounts() => Ok(()),
        () if (aws && azure) || job.cluster_access.is_some() => refuse(
            "a check of many accounts is for workloads on one cloud, without aws-auth",
            "give each a check of its own in a project file",
        ),
        () => names_one.map_or(Ok(()), |name| {
            refuse(
                &format!("the variable `{name}` differs for each account"),
                "leave it out",
            )
        }),
    }
}

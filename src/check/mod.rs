//! `CheckSpec` → `Report`: select, bind, read, judge. The one place that knows both clouds.

mod ask;
mod aws;
mod azure;
mod cluster_access;
pub mod estate;
mod evidence;
mod gate;
mod job;
mod planned;
pub mod project;
mod remedy;
mod runtime;
mod snapshot;
mod spec;
mod target;
mod verify;
mod wait;

pub use ask::Ask;
pub use azure::AzureSpec;
pub use gate::{Baseline, Gate, Waiver, WrittenWaiver};
pub use job::Job;
pub use planned::Secrets;
pub use remedy::{Grant, GrantFormat, Remedy, least_privilege, missing, trust};
pub use runtime::{is_interrupted, pause};
pub use snapshot::Snapshot;
pub use spec::{CheckSpec, ContextFlag, IdentityName, InProject, PrincipalFlag};
pub use wait::check_again;

use self::runtime::block_on;
use crate::model::{Checked, Cloud, Error, Report, Result, Standing};

pub fn check(job: &Job) -> Result<Report> {
    if job.spans_accounts() {
        estate::check(job)
    } else {
        check_one(job)
    }
}

fn check_one(job: &Job) -> Result<Report> {
    let secrets = Secrets::of(job);
    let mut report = judge(job).map_err(|error| secrets.hide_in_error(error))?;
    secrets.hide_in_report(&mut report);
    Ok(report)
}

fn judge(job: &Job) -> Result<Report> {
    let mut report = Report {
        assumptions: job.assumptions.clone(),
        ..Report::default()
    };
    if job.involves(Cloud::Aws) {
        report.absorb(aws::check(job)?);
    }
    if job.involves(Cloud::Azure) {
        report.absorb(azure::check(job)?);
    }
    if let Some(access) = &job.cluster_access {
        report.absorb(access.check(job)?);
    }
    report
        .unseen
        .extend(job.evidence.iter().flat_map(planned::unseen));
    require_something_checked(&report)?;
    Ok(report)
}

/// The live access that some checks read, and their report.
pub fn snapshot(jobs: &[Job]) -> Result<(Snapshot, Report)> {
    let (mut snapshot, mut all) = (Snapshot::default(), Report::default());
    for job in jobs {
        let mut report = Report::default();
        if job.involves(Cloud::Aws) {
            let (account, checked) = aws::snapshot(job)?;
            account
                .into_iter()
                .try_for_each(|account| snapshot.add_aws(account))?;
            report.absorb(checked);
        }
        if job.involves(Cloud::Azure) {
            let (answers, checked) = azure::snapshot(job)?;
            snapshot.azure.get_or_insert_default().absorb(answers);
            report.absorb(checked);
        }
        require_something_checked(&report)?;
        all.absorb(report);
    }
    Ok((snapshot, all))
}

/// A check of nothing must never pass, whatever `--allow-unknown` says.
fn require_something_checked(report: &Report) -> Result<()> {
    let was_checked = |checked: &Checked| match checked.standing {
        Standing::Checked | Standing::Missing => true,
        // Before a cluster exists, its providers and what it will be granted can still be looked at.
        Standing::WillBeCreated => !checked.judged_by.is_empty(),
        Standing::Unbound | Standing::Unreadable => false,
    };
    if report.identities.iter().any(was_checked) {
        return Ok(());
    }
    let first = |standing| {
        let (checked, findings) = report
            .by_identity()
            .into_iter()
            .find(|(checked, _)| checked.standing == standing)?;
        Some((
            &checked.seat.identity,
            &findings
                .into_iter()
                .find(|finding| finding.is_gap())?
                .judgement
                .detail,
        ))
    };
    Err(if let Some((identity, why)) = first(Standing::Unreadable) {
        let cure = report
            .fixes
            .iter()
            .find_map(|fix| {
                fix.command
                    .as_ref()
                    .filter(|command| command.starts_with("iamready policy iamready-"))
            })
            .map(|command| {
                format!("`{command}` prints what iamready needs; or check files with --against")
            });
        Error::new(format!("no identity could be read. {identity}: {why}"))
            .cure(cure.unwrap_or_else(|| "put that right, and try again".to_owned()))
    } else if let Some((identity, why)) = first(Standing::Unbound) {
        Error::new(format!("no identity could be bound. {identity}: {why}"))
            .cure("say who to check with --principal")
    } else if report.identities.is_empty() {
        job::nothing_to_check()
    } else {
        Error::new("nothing to check: this deployment creates every identity that was asked for")
            .cure("check whoever creates them")
    })
}

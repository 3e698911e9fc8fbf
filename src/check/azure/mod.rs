//! A check on Azure: `gather` reads the access, `site` learns the deployment from its cluster, `bind` says who each
//! identity is, `assess` judges it, and `findings`, `advice` and `remedy` say what came out.
//!
//! Only `gather` does I/O. The rest is a function of the job and an [`Access`].

mod advice;
mod assess;
mod bind;
mod findings;
mod gather;
mod remedy;
mod site;
mod spec;

pub use gather::list_subscriptions;
pub use remedy::{least_privilege, missing};
pub use spec::AzureSpec;

use super::Job;
use crate::azure::access::{Access, Answers};
use crate::model::{Report, Result};

pub fn check(job: &Job) -> Result<Report> {
    judge(job, &gather::access(job)?)
}

pub fn snapshot(job: &Job) -> Result<(Answers, Report)> {
    let access = gather::access(job)?;
    let report = judge(job, &access)?;
    Ok((access.answers, report))
}

fn judge(job: &Job, access: &Access) -> Result<Report> {
    let sites = site::all(job, access)?;
    Ok(findings::report(
        &bind::checked(job, &sites, access)?,
        access,
    ))
}

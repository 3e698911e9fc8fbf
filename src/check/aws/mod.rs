//! A check on AWS: `bind` says who each identity is, `live` or `offline` fills in an account, `assess` judges it, and
//! `findings` and `remedy` say what came out.

mod assess;
mod bind;
mod findings;
mod inquiry;
mod live;
mod offline;
mod remedy;
mod trust;

pub use live::open_hub;
pub use remedy::{least_privilege, missing};
pub use trust::trust_policy;

use self::bind::{Cover, Subject};
use super::{Job, block_on};
use crate::aws::account::Account;
use crate::aws::arn::Who;
use crate::aws::eks::Cluster;
use crate::aws::import::StoredAccount;
use crate::model::{Report, Result};

/// The identities of a job, and what their account grants them.
struct Gathered<'a> {
    subjects: Vec<Subject<'a>>,
    account: Account,
    assumptions: Vec<String>,
}

pub fn check(job: &Job) -> Result<Report> {
    findings::report(&gather(job, Cover::Checked)?)
}

pub fn snapshot(job: &Job) -> Result<(Option<StoredAccount>, Report)> {
    let gathered = gather(job, Cover::Checked)?;
    Ok((
        StoredAccount::new(&gathered.account),
        findings::report(&gathered)?,
    ))
}

/// Who is signed in, and what is known of a cluster. Without a cluster or `wants_caller`, nothing is called.
pub fn cluster_access(
    job: &Job,
    cluster: Option<&str>,
    wants_caller: bool,
) -> Result<(Option<Who>, Cluster)> {
    match &job.evidence {
        None if cluster.is_some() || wants_caller => block_on(live::cluster_access(job, cluster)),
        evidence => {
            let stored = evidence
                .iter()
                .flat_map(|evidence| &evidence.aws_snapshots)
                .next();
            Ok((
                stored.and_then(|(_, account)| Some(account.caller.as_ref()?.who.clone())),
                Cluster::default(),
            ))
        }
    }
}

fn gather(job: &Job, cover: Cover) -> Result<Gathered<'_>> {
    match &job.evidence {
        Some(evidence) => offline::gather(job, evidence, cover),
        None => block_on(live::gather(job, cover)),
    }
}

//! A project's checks, with the command line's flags laid over each.

use indicatif::ProgressBar;

use super::{AzureSpec, CheckSpec, IdentityName, Job, PrincipalFlag};
use crate::model::{Error, Result};

/// A flag that names a feature, variable or identity goes to the checks that have it, and has to fit at least one.
pub fn jobs(checks: &[CheckSpec], flags: &CheckSpec, progress: &ProgressBar) -> Result<Vec<Job>> {
    let read = |check| {
        Job::read(overlaid(check, flags), progress.clone()).map_err(|error| placed(error, check))
    };
    let jobs: Vec<Job> = checks.iter().map(read).collect::<Result<_>>()?;
    let shares: Vec<CheckSpec> = jobs.iter().map(|job| share(flags, job, &jobs)).collect();
    let mut settled = Vec::new();
    for ((mut job, check), share) in jobs.into_iter().zip(checks).zip(shares) {
        if flags.identities.is_empty() || !share.identities.is_empty() {
            job.spec = overlaid(check, &share);
            settled.push(job.settle().map_err(|error| placed(error, check))?);
        }
    }
    Ok(settled)
}

pub fn placed(error: Error, check: &CheckSpec) -> Error {
    check
        .project
        .iter()
        .fold(error, |error, project| error.at(&project.origin))
}

/// The flags without those that are meant for other checks.
fn share(flags: &CheckSpec, job: &Job, all: &[Job]) -> CheckSpec {
    let stays = |knows: &dyn Fn(&Job) -> bool| knows(job) || !all.iter().any(knows);
    let names_own = |name: &IdentityName| stays(&|job| job.verify_identity(name).is_ok());
    let is_own = |flag: &PrincipalFlag| flag.identity.as_ref().is_none_or(names_own);
    let mut share = flags.clone();
    share
        .features
        .retain(|name, _| stays(&|job| job.feature_names().contains(name.as_str())));
    share
        .variables
        .retain(|name, _| stays(&|job| job.variable_names().contains(name.as_str())));
    share.identities.retain(names_own);
    share.principals.retain(is_own);
    share.azure.member_of.retain(is_own);
    share.context.retain(|flag| {
        flag.identity
            .as_deref()
            .is_none_or(|name| names_own(&name.into()))
    });
    share
}

/// Flags beat the file.
fn overlaid(check: &CheckSpec, flags: &CheckSpec) -> CheckSpec {
    fn or<T: Clone>(flag: &[T], file: Vec<T>) -> Vec<T> {
        if flag.is_empty() { file } else { flag.to_vec() }
    }
    let (mut check, given) = (check.clone(), flags.clone());
    check
        .project
        .iter_mut()
        .for_each(|project| project.flags = flags.clone());
    check.features.extend(given.features);
    if given.azure.subscription.is_some() {
        check.estate.subscriptions.clear();
    }
    if given.region.is_some() || given.variables.contains_key("region") {
        check.variables.remove("region");
        check.region = given.region;
    }
    check.variables.extend(given.variables);
    check.context.retain(|own| {
        let replaces = |identity: &Option<String>| identity.is_none() || *identity == own.identity;
        !flags
            .context
            .iter()
            .any(|flag| flag.key.eq_ignore_ascii_case(&own.key) && replaces(&flag.identity))
    });
    CheckSpec {
        catalogs: [check.catalogs, given.catalogs].concat(),
        identities: or(&given.identities, check.identities),
        phases: if given.phases.is_empty() {
            check.phases
        } else {
            given.phases
        },
        against: or(&given.against, check.against),
        boundary: given.boundary.or(check.boundary),
        scps: [check.scps, given.scps].concat(),
        principals: given.principals,
        context: [check.context, given.context].concat(),
        missing_context: given.missing_context.or(check.missing_context),
        profile: given.profile.or(check.profile),
        timeout: given.timeout.or(check.timeout),
        concurrency: given.concurrency.or(check.concurrency),
        allow_unknown: [check.allow_unknown, given.allow_unknown].concat(),
        azure: AzureSpec {
            subscription: given.azure.subscription.or(check.azure.subscription),
            member_of: [check.azure.member_of, given.azure.member_of].concat(),
            azure_cloud: given.azure.azure_cloud.or(check.azure.azure_cloud),
            azure_endpoint: given.azure.azure_endpoint.or(check.azure.azure_endpoint),
            azure_auth: given.azure.azure_auth.or(check.azure.azure_auth),
        },
        estate: given.estate.or(check.estate),
        ..check
    }
}

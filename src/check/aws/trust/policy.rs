//! `policy --trust`.

use super::way::{Way, cluster_name, way};
use super::{POD_VARIABLES, WITH_TAGS};
use crate::aws::account::Account;
use crate::aws::arn::Who;
use crate::aws::trust::{self, ASSUME_ROLE, EC2, PODS};
use crate::catalog::{POD_IDENTITY, RunsOn};
use crate::check::aws::bind::{Cover, bind};
use crate::check::aws::gather;
use crate::check::aws::inquiry::place;
use crate::check::job::nothing_to_check;
use crate::check::target::Target;
use crate::check::{Grant, Job, Remedy};
use crate::model::{Error, Result};

/// Like `policy`, it reads no access, unless a cluster has to be asked for its issuer.
pub fn trust_policy(job: &Job) -> Result<Remedy> {
    let asks_cluster = |target: Target<'_>| {
        cluster_name(&target).is_some()
            && target.variable("oidc-issuer").is_none()
            && !target.selection.is_on(POD_IDENTITY)
    };
    let (subjects, account) = if job.evidence.is_some() || job.all_targets().any(asks_cluster) {
        let gathered = gather(job, Cover::OnePolicy)?;
        (gathered.subjects, gathered.account)
    } else {
        let account = Account::at(None);
        (
            bind(job, Cover::OnePolicy, &account, &Default::default(), "")?,
            account,
        )
    };
    let subject = subjects.first().ok_or_else(nothing_to_check)?;
    let (target, place) = (
        &subject.target,
        place(&subject.target, subject.who(), &account)?,
    );
    let is_pod = target
        .selection
        .workload
        .runs_on(target.identity)
        .is_some_and(RunsOn::is_pod);
    let lacking = || {
        let cure = format!(
            "pass {POD_VARIABLES}, with --var account=ID or the role's ARN; or --with {POD_IDENTITY}; or --var assumed-by=ARN"
        );
        Error::new(format!(
            "nothing says in full who assumes {}",
            target.name()
        ))
        .cure(if is_pod {
            &cure
        } else {
            "choose a role with --identity, or pass --var assumed-by=ARN"
        })
    };
    let document = match way(target, subject.who(), &account).ok_or_else(lacking)? {
        Way::Service(name) => trust::for_service(name, &[ASSUME_ROLE], &place),
        Way::Ec2 => trust::for_service(EC2, &[ASSUME_ROLE], &place),
        Way::PodIdentity(_) => trust::for_service(PODS, &WITH_TAGS, &place),
        Way::WebIdentity(pod) => trust::for_web_identity(&pod, &place).ok_or_else(lacking)?,
        Way::Role(source) => {
            let named = Who::parse(source)?;
            trust::for_role(
                account
                    .member(&named)
                    .map_or(&named, |member| member.who())
                    .arn
                    .as_ref()
                    .ok_or_else(lacking)?,
            )
        }
    };
    let note = format!(
        "This is for {}. `aws iam update-assume-role-policy` replaces a role's whole trust policy, so keep what else is in it.",
        target.name()
    );
    Ok(Remedy {
        grant: Some(Grant::Trust(document)),
        notes: vec![note],
    })
}

//! The trust policy that a subject's role needs.

use super::trusted_entity::{POD_IDENTITY_ACTIONS, TrustedEntity, cluster_name};
use crate::aws::account::Account;
use crate::aws::arn::PrincipalName;
use crate::aws::trust::{self, ASSUME_ROLE, EC2, PODS};
use crate::catalog::{POD_IDENTITY, RunsOn};
use crate::engine::aws::access::AwsBound;
use crate::engine::aws::place::place;
use crate::engine::grant::{Grant, GrantNote, Remedy};
use crate::engine::judge::nothing_to_check;
use crate::engine::subject::Subject;
use crate::model::{Error, Result};

/// Whether its trust policy cannot be written without asking its cluster.
pub fn needs_issuer_of_cluster(subject: &Subject) -> bool {
    cluster_name(subject).is_some()
        && subject.variable("oidc-issuer").is_none()
        && !subject.is_on(POD_IDENTITY)
}

/// For the first of these subjects.
pub fn right_policy(bound: &[AwsBound], account: &Account) -> Result<Remedy> {
    let bound = bound.first().ok_or_else(nothing_to_check)?;
    Ok(Remedy {
        grant: Some(Grant::Trust(right_document(bound, account)?)),
        notes: vec![GrantNote::TrustPolicyOf(bound.subject.name.clone())],
    })
}

/// An error unless it is known in full who assumes the role.
pub fn right_document(bound: &AwsBound, account: &Account) -> Result<serde_json::Value> {
    let subject = &bound.subject;
    let place = place(&subject.target, bound.principal(), account)?;
    let document = match TrustedEntity::of(subject, bound.principal(), account) {
        None => None,
        Some(TrustedEntity::Service(name)) => {
            Some(trust::for_service(name, &[ASSUME_ROLE], &place))
        }
        Some(TrustedEntity::Ec2) => Some(trust::for_service(EC2, &[ASSUME_ROLE], &place)),
        Some(TrustedEntity::PodIdentity(_)) => {
            Some(trust::for_service(PODS, &POD_IDENTITY_ACTIONS, &place))
        }
        Some(TrustedEntity::WebIdentity(pod)) => trust::for_web_identity(&pod, &place),
        Some(TrustedEntity::Role(source)) => {
            let named = PrincipalName::parse(source)?;
            let exact = account.record(&named).map_or(&named, |record| record.who());
            exact.arn.as_deref().map(trust::for_role)
        }
    };
    document.ok_or_else(|| nobody_named(subject))
}

fn nobody_named(subject: &Subject) -> Error {
    let cure = if subject.runs_on().is_some_and(RunsOn::is_pod) {
        "pass --var oidc-issuer=URL, namespace=NAME and service-account=NAME, with --var account=ID or the role's ARN; \
         or --with pod-identity; or --var assumed-by=ARN"
    } else {
        "choose a role with --identity, or pass --var assumed-by=ARN"
    };
    Error::new(format!("nothing says in full who assumes {}", subject.name)).cure(cure)
}

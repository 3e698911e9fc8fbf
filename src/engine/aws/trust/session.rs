//! What EKS Pod Identity puts on the sessions that it makes: six tags, and perhaps a policy.

use super::trusted_entity::{association, cluster_name, pod};
use crate::aws::access::{Attached, Principal};
use crate::aws::account::Account;
use crate::aws::arn::{Place, PrincipalName};
use crate::catalog::{POD_IDENTITY, RunsOn};
use crate::engine::subject::Subject;
use crate::model::ContextValue;

/// None unless its role comes by Pod Identity.
pub fn session_tags(
    subject: &Subject,
    role: Option<&PrincipalName>,
    account: &Account,
    place: &Place,
) -> Vec<(&'static str, ContextValue)> {
    let association = association(subject, role, account);
    let by_feature = subject.is_on(POD_IDENTITY) && subject.runs_on().is_some_and(RunsOn::is_pod);
    if !association.map_or(by_feature, |association| !association.disables_session_tags) {
        return Vec::new();
    }
    let pod = pod(subject, account);
    let cluster = cluster_name(subject);
    let arn = || {
        Some(format!(
            "arn:{}:eks:{}:{}:cluster/{}",
            place.partition,
            place.region.as_ref()?,
            place.account.as_ref()?,
            cluster?
        ))
    };
    let tags = [
        ("eks-cluster-arn", arn()),
        ("eks-cluster-name", cluster.map(str::to_owned)),
        (
            "kubernetes-namespace",
            association.map(|it| it.namespace.clone()).or(pod.namespace),
        ),
        (
            "kubernetes-service-account",
            association
                .map(|it| it.service_account.clone())
                .or(pod.service_account),
        ),
        ("kubernetes-pod-name", None),
        ("kubernetes-pod-uid", None),
    ];
    let of_some_value = || ContextValue::Unset {
        unset: Default::default(),
    };
    tags.into_iter()
        .map(|(tag, value)| (tag, value.map_or_else(of_some_value, ContextValue::One)))
        .collect()
}

/// That of its Pod Identity association.
pub fn session_policy(
    subject: &Subject,
    principal: &Principal,
    account: &Account,
) -> Option<Attached> {
    let policy = association(subject, Some(&principal.who), account)?
        .policy
        .as_ref()?;
    Some(Attached::stored("in its Pod Identity association", policy))
}

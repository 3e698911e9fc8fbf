//! The usual mistakes in a trust policy for a service account, in words.

use super::web_identity::{ACTION, Pod, is_claim};
use super::{ASSUME_ROLE, PODS, Request, Trust};
use crate::aws::policy::{Comparison, Condition, Decision, Obstacle};
use crate::model::{Glob, Verdict, text};

pub fn explain(
    trust: &Trust,
    decision: &Decision<'_>,
    provider: &str,
    issuer: &str,
    pod: &Pod,
) -> Option<String> {
    let Decision::Denied(blocks) = decision else {
        return None;
    };
    match &blocks.first()?.obstacle {
        Obstacle::Condition(_, test) => in_test(test, issuer, pod),
        Obstacle::NoAllow => Some(in_principal(trust, provider)),
        Obstacle::Deny(_) | Obstacle::Reserved => None,
    }
}

fn in_principal(trust: &Trust, provider: &str) -> String {
    let named: Vec<&str> = trust.providers().collect();
    if named.contains(&provider) {
        format!("Its trust policy names the cluster's provider, but does not allow it {ACTION}")
    } else if !named.is_empty() {
        format!(
            "Its trust policy names {}, and the cluster's provider is {provider}",
            text::some_of(named)
        )
    } else if trust
        .admits_service(PODS, &[ASSUME_ROLE], &Request::default())
        .verdict()
        != Verdict::Denied
    {
        "It trusts EKS Pod Identity and no OIDC provider; if the pod has an association, pass --with pod-identity"
            .to_owned()
    } else {
        "Its trust policy names no OIDC provider".to_owned()
    }
}

fn in_test(test: &Condition, issuer: &str, pod: &Pod) -> Option<String> {
    let key = &test.spelled_key;
    let (owner, claim) = key
        .rsplit_once(':')
        .filter(|_| is_claim(&key.to_lowercase()))?;
    let right = format!("write {issuer}:{claim}");
    let listed = text::some_of(test.plain_values());
    Some(if owner.starts_with("arn:") {
        format!("The condition key {key} holds the provider's ARN, so no token has it; {right}")
    } else if owner.starts_with("https://") {
        format!("The condition key {key} starts with https://, so no token has it; {right}")
    } else if !owner.eq_ignore_ascii_case(issuer) {
        format!("The condition key {key} is of another issuer; {right}")
    } else if claim == "aud" {
        format!(
            "It takes the audience {listed}, and the pod's token is for {}",
            pod.audience()
        )
    } else {
        in_subject(test, &listed, pod)?
    })
}

fn in_subject(test: &Condition, listed: &str, pod: &Pod) -> Option<String> {
    let subject = pod.subject()?;
    let is_literal = test
        .operator
        .is_some_and(|operator| operator.comparison != Comparison::Like);
    if let Some(pattern) = test
        .plain_values()
        .find(|value| is_literal && value.contains('*') && Glob::new(value).matches(&subject))
    {
        return Some(format!(
            "The * in {pattern} is an ordinary character under {}; use StringLike",
            test.operator_name
        ));
    }
    let (namespace, name) = (pod.namespace.as_ref()?, pod.service_account.as_ref()?);
    let other_namespace = test.plain_values().find_map(|value| {
        value
            .strip_prefix("system:serviceaccount:")?
            .strip_suffix(name.as_str())?
            .strip_suffix(':')
    });
    Some(match other_namespace {
        Some(other) => {
            format!(
                "It trusts {name} in the namespace {other}, and the pod runs in {namespace}; write {subject}"
            )
        }
        None => format!("It trusts {listed}, and the pod is {subject}"),
    })
}

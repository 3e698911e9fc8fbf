//! Finds the usual mistakes in a trust policy for a service account.

use super::document::PODS;
use super::pod::{Pod, is_claim};
use super::policy::{ASSUME_ROLE, Trust, TrustKeys};
use crate::aws::policy::{Comparison, Condition, Evaluation, OPEN_SUBJECT, Obstacle};
use crate::model::reason::TrustSlip;
use crate::model::{Glob, Verdict};

/// The mistake behind a denial, if it is a usual one.
pub fn explain(
    trust: &Trust,
    decision: &Evaluation<'_>,
    provider: &str,
    issuer: &str,
    pod: &Pod,
) -> Option<TrustSlip> {
    let Evaluation::Denied(blocks) = decision else {
        return None;
    };
    match &blocks.first()?.obstacle {
        Obstacle::Condition(_, test) => in_test(test, issuer, pod),
        Obstacle::NoAllow => Some(in_principal(trust, provider)),
        Obstacle::Deny(_) | Obstacle::Reserved => None,
    }
}

fn in_principal(trust: &Trust, provider: &str) -> TrustSlip {
    let named: Vec<String> = trust.providers().map(str::to_owned).collect();
    if named.iter().any(|arn| arn == provider) {
        TrustSlip::WrongAction
    } else if !named.is_empty() {
        TrustSlip::WrongProvider {
            named,
            right: provider.to_owned(),
        }
    } else if trust
        .admits_service(PODS, &[ASSUME_ROLE], &TrustKeys::default())
        .verdict()
        != Verdict::Denied
    {
        TrustSlip::PodIdentityOnly
    } else {
        TrustSlip::NoProvider
    }
}

fn in_test(test: &Condition, issuer: &str, pod: &Pod) -> Option<TrustSlip> {
    if !is_claim(&test.spelled_key.to_lowercase()) {
        return None;
    }
    let (owner, claim) = test.spelled_key.rsplit_once(':')?;
    let (key, right) = (test.spelled_key.clone(), format!("{issuer}:{claim}"));
    let listed = test.plain_values().map(str::to_owned).collect();
    Some(if owner.starts_with("arn:") {
        TrustSlip::KeyHoldsArn { key, right }
    } else if owner.starts_with("https://") {
        TrustSlip::KeyHoldsScheme { key, right }
    } else if !owner.eq_ignore_ascii_case(issuer) && key != OPEN_SUBJECT {
        TrustSlip::KeyOfOtherIssuer { key, right }
    } else if claim == "aud" {
        TrustSlip::WrongAudience {
            listed,
            audience: pod.audience().to_owned(),
        }
    } else {
        in_subject(test, listed, pod)?
    })
}

fn in_subject(test: &Condition, listed: Vec<String>, pod: &Pod) -> Option<TrustSlip> {
    let subject = pod.subject()?;
    if test
        .operator
        .is_some_and(|operator| operator.comparison != Comparison::Like)
        && let Some(pattern) = listed
            .iter()
            .find(|value| value.contains('*') && Glob::new(value).matches(&subject))
    {
        return Some(TrustSlip::LiteralWildcard {
            pattern: pattern.clone(),
            operator: test.operator_name.clone(),
        });
    }
    let (namespace, name) = (pod.namespace.clone()?, pod.service_account.clone()?);
    let other_namespace = listed.iter().find_map(|value| {
        value
            .strip_prefix("system:serviceaccount:")?
            .strip_suffix(name.as_str())?
            .strip_suffix(':')
    });
    Some(match other_namespace.map(str::to_owned) {
        Some(trusted) => TrustSlip::WrongNamespace {
            name,
            trusted,
            namespace,
            subject,
        },
        None => TrustSlip::WrongSubject { listed, subject },
    })
}

//! The right trust policy for each way of assuming a role.

use serde_json::{Value, json};

use super::pod::{ASSUME_ROLE_WITH_WEB_IDENTITY, PROVIDER, Pod};
use super::policy::ASSUME_ROLE;
use crate::aws::arn::Place;

pub const EC2: &str = "ec2.amazonaws.com";
/// EKS Pod Identity, which tags the sessions that it makes.
pub const PODS: &str = "pods.eks.amazonaws.com";

pub fn for_service(service: &str, actions: &[&str], place: &Place) -> Value {
    let service = if service == EC2 {
        format!("ec2.{}", place.dns_suffix())
    } else {
        service.to_owned()
    };
    policy(json!({ "Effect": "Allow", "Principal": { "Service": service }, "Action": actions }))
}

pub fn for_role(arn: &str) -> Value {
    policy(json!({ "Effect": "Allow", "Principal": { "AWS": arn }, "Action": [ASSUME_ROLE] }))
}

/// `None` unless the issuer, the service account and the account are all known.
pub fn for_web_identity(pod: &Pod, place: &Place) -> Option<Value> {
    let (issuer, account) = (pod.issuer.as_ref()?, place.account.as_ref()?);
    let subject = pod.subject()?;
    let test = if subject.contains(['*', '?']) {
        "StringLike"
    } else {
        "StringEquals"
    };
    Some(policy(json!({
        "Effect": "Allow",
        "Principal": { "Federated": format!("arn:{}:iam::{account}{PROVIDER}{issuer}", place.partition) },
        "Action": [ASSUME_ROLE_WITH_WEB_IDENTITY],
        "Condition": { test: { format!("{issuer}:sub"): subject, format!("{issuer}:aud"): pod.audience() } },
    })))
}

fn policy(statement: Value) -> Value {
    json!({ "Version": "2012-10-17", "Statement": [statement] })
}

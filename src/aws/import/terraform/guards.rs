//! The resources of a plan that have a policy of their own, and those that give them one.

use std::collections::HashMap;

use super::attributes::hole;
use super::document::draft;
use super::forecast::{arn_of, forecast, forecast_reference};
use crate::aws::holder::HolderKind;
use crate::aws::import::declared_guards::{DeclaredGuards, grant_policy, resource_policy};
use crate::input::{PartialJson, PartialText};
use crate::terraform::{Found, Plan, ResourceInstance};

/// A type that takes a policy, the type that gives it one, and the attribute by which that names it.
const KINDS: [(HolderKind, &str, &str, &str); 6] = [
    (HolderKind::Key, KEY, "aws_kms_key_policy", "key_id"),
    (
        HolderKind::Bucket,
        "aws_s3_bucket",
        "aws_s3_bucket_policy",
        "bucket",
    ),
    (
        HolderKind::Queue,
        "aws_sqs_queue",
        "aws_sqs_queue_policy",
        "queue_url",
    ),
    (
        HolderKind::Topic,
        "aws_sns_topic",
        "aws_sns_topic_policy",
        "arn",
    ),
    (
        HolderKind::Repository,
        "aws_ecr_repository",
        "aws_ecr_repository_policy",
        "repository",
    ),
    (
        HolderKind::Secret,
        SECRET,
        "aws_secretsmanager_secret_policy",
        "secret_arn",
    ),
];
const KEY: &str = "aws_kms_key";
const SECRET: &str = "aws_secretsmanager_secret";

pub fn add(plan: &Plan, guards: &mut DeclaredGuards) {
    // Whoever makes the rules that feed a queue gives it its policy, and that may be another plan.
    let has_rules = plan
        .managed(&["aws_cloudwatch_event_target"])
        .next()
        .is_some();
    for (kind, holder_type, policy_type, attribute) in KINDS {
        let mut by_text = HashMap::new();
        for resource in plan.managed(&[holder_type]) {
            let has_policy = resource.text("policy").is_some()
                || (resource.is_unknown("policy") && plan.sets(resource, "policy"));
            let policy = has_policy.then(|| {
                resource_policy(&resource.address, &draft(plan, resource, "policy"), None)
            });
            guards.add(
                &resource.address,
                &arn(plan, resource),
                policy,
                resource.is_new && (kind != HolderKind::Queue || has_rules),
            );
            for text in ["id", "arn", "url", "name", "bucket", "key_id"]
                .iter()
                .filter_map(|key| resource.text(key))
            {
                by_text.insert(text, resource.address.as_str());
            }
        }
        let target = |giver: &ResourceInstance| match plan.follow(giver, attribute) {
            Found::Later(later) => later.only().map(|it| it.resource.address.clone()),
            _ => {
                let text = giver.text(attribute)?;
                Some(by_text.get(text).map_or_else(
                    || existing(kind, text, plan.region_of(giver)),
                    |it| (*it).to_owned(),
                ))
            }
        };
        for giver in plan.managed(&[policy_type]) {
            let policy = resource_policy(&giver.address, &draft(plan, giver, "policy"), None);
            guards.set_policy(kind, target(giver).as_deref(), policy);
        }
        if kind == HolderKind::Key {
            for grant in plan.managed(&["aws_kms_grant"]) {
                let name = format!("the grant {}", grant.address);
                let operations = match grant.count("operations") {
                    0 => vec![hole(grant, "operations").into()],
                    count => (0..count)
                        .map(|index| forecast(plan, grant, &format!("operations.{index}")))
                        .collect(),
                };
                guards.add_grant(
                    target(grant).as_deref(),
                    grant_policy(name, grantee(plan, grant), operations, constraints(grant)),
                );
            }
        }
    }
}

/// With `*` for what is not known.
fn arn(plan: &Plan, resource: &ResourceInstance) -> String {
    if resource.kind == SECRET && resource.is_unknown("arn") {
        let (region, name) = (
            plan.region_of(resource).unwrap_or("*"),
            resource.text("name").unwrap_or("*"),
        );
        return format!("arn:*:secretsmanager:{region}:*:secret:{name}");
    }
    arn_of(plan, resource).widened()
}

/// The ARN of a resource that is made elsewhere, from its name, id or URL.
fn existing(kind: HolderKind, text: &str, region: Option<&str>) -> String {
    let region = region.unwrap_or("*");
    match kind {
        _ if text.starts_with("arn:") => text.to_owned(),
        HolderKind::Key => format!("arn:*:kms:{region}:*:key/{text}"),
        HolderKind::Bucket => format!("arn:*:s3:::{text}"),
        HolderKind::Repository => format!("arn:*:ecr:{region}:*:repository/{text}"),
        HolderKind::Queue => {
            let mut path = text.rsplit('/');
            let (name, account) = (path.next().unwrap_or("*"), path.next().unwrap_or("*"));
            format!("arn:*:sqs:{region}:{account}:{name}")
        }
        _ => text.to_owned(),
    }
}

fn grantee(plan: &Plan, grant: &ResourceInstance) -> PartialText {
    if let Found::Later(later) = plan.follow(grant, "grantee_principal")
        && let Some(only) = later.only()
    {
        return forecast_reference(plan, grant, only);
    }
    forecast(plan, grant, "grantee_principal")
}

fn constraints(grant: &ResourceInstance) -> Vec<(String, PartialJson)> {
    let mut pairs = Vec::new();
    for path in [
        "constraints.0.encryption_context_equals",
        "constraints.0.encryption_context_subset",
    ] {
        for key in grant.keys(path) {
            let value = grant.value(path)[key].as_str();
            pairs.push((
                key.to_owned(),
                value.map_or_else(|| hole(grant, path).into(), PartialJson::from),
            ));
        }
    }
    pairs
}

//! The resources of a template that have a policy of their own, and those that give them one.

use std::collections::BTreeSet;

use serde_json::Value;

use super::functions::{StackTemplate, TemplateEvaluator};
use super::properties::referred_ids;
use crate::aws::arn::Place;
use crate::aws::holder::HolderKind;
use crate::aws::import::declared_guards::{DeclaredGuards, resource_policy};
use crate::aws::import::listed::listed;
use crate::aws::policy::Draft;
use crate::input::PartialText;
use crate::model::Unread;

/// A type, its service, how its ARN's last part starts, and the properties that hold its name and its policy.
const HOLDERS: [(&str, &str, &str, &str, &str); 6] = [
    ("AWS::KMS::Key", "kms", "key/", "", "KeyPolicy"),
    ("AWS::S3::Bucket", "s3", "", "BucketName", ""),
    ("AWS::SQS::Queue", "sqs", "", "QueueName", ""),
    ("AWS::SNS::Topic", "sns", "", "TopicName", ""),
    (
        "AWS::ECR::Repository",
        "ecr",
        "repository/",
        "RepositoryName",
        "RepositoryPolicyText",
    ),
    (
        "AWS::SecretsManager::Secret",
        "secretsmanager",
        "secret:",
        "Name",
        "",
    ),
];
/// A type that gives a policy, and the properties that hold to what, and which.
const GIVERS: [(&str, HolderKind, &str, &str); 6] = [
    (
        "AWS::S3::BucketPolicy",
        HolderKind::Bucket,
        "Bucket",
        "PolicyDocument",
    ),
    (
        "AWS::SQS::QueuePolicy",
        HolderKind::Queue,
        "Queues",
        "PolicyDocument",
    ),
    (
        "AWS::SQS::QueueInlinePolicy",
        HolderKind::Queue,
        "Queue",
        "PolicyDocument",
    ),
    (
        "AWS::SNS::TopicPolicy",
        HolderKind::Topic,
        "Topics",
        "PolicyDocument",
    ),
    (
        "AWS::SNS::TopicInlinePolicy",
        HolderKind::Topic,
        "TopicArn",
        "PolicyDocument",
    ),
    (
        "AWS::SecretsManager::ResourcePolicy",
        HolderKind::Secret,
        "SecretId",
        "ResourcePolicy",
    ),
];

pub fn add(
    template: &StackTemplate,
    evaluator: &TemplateEvaluator<'_>,
    place: &Place,
    guards: &mut DeclaredGuards,
) {
    let policy = |id: &str, written: &Value, doubt: Option<&Unread>| {
        let document = evaluator.value(written);
        (!document.is_null())
            .then(|| resource_policy(id, &Draft::new(document).denying_nothing_unseen(), doubt))
    };
    let text = |written: &Value| evaluator.value(written).as_text().map(PartialText::widened);
    let made = || {
        template.resources().filter_map(|(id, resource)| {
            let doubt = match resource["Condition"]
                .as_str()
                .map(|name| evaluator.condition(name))
            {
                Some(Ok(false)) => return None,
                Some(Ok(true)) | None => None,
                Some(Err(hole)) => Some(hole.why()),
            };
            Some((
                id,
                resource["Type"].as_str()?,
                &resource["Properties"],
                doubt,
            ))
        })
    };
    let partition = &place.partition;
    // Whoever makes the rules that feed a queue gives it its policy, and that may be another stack.
    let has_rules = made().any(|(_, kind, ..)| kind == "AWS::Events::Rule");
    let mut declared = BTreeSet::new();
    for (id, kind, properties, _) in made() {
        if let Some((_, service, start, name, own)) =
            HOLDERS.into_iter().find(|(it, ..)| *it == kind)
        {
            let [region, account] = [&place.region, &place.account].map(|it| {
                if service == "s3" {
                    ""
                } else {
                    it.as_deref().unwrap_or("*")
                }
            });
            let name = text(&properties[name]).unwrap_or_else(|| "*".to_owned());
            let arn = format!("arn:{partition}:{service}:{region}:{account}:{start}{name}");
            guards.add(
                id,
                &arn,
                policy(id, &properties[own], None),
                service != "sqs" || has_rules,
            );
            declared.insert(id.as_str());
        }
    }
    for (id, kind, properties, doubt) in made() {
        let Some((_, kind, targets, document)) = GIVERS.into_iter().find(|(it, ..)| *it == kind)
        else {
            continue;
        };
        let Some(policy) = policy(id, &properties[document], doubt.as_ref()) else {
            continue;
        };
        for written in listed(&properties[targets]) {
            let mut ids = BTreeSet::new();
            referred_ids(written, &mut ids);
            let own = ids
                .intersection(&declared)
                .next()
                .map(|id| (*id).to_owned());
            let target = own.or_else(|| match text(written)? {
                name if kind == HolderKind::Bucket => Some(format!("arn:{partition}:s3:::{name}")),
                arn => Some(arn),
            });
            guards.set_policy(kind, target.as_deref(), policy.clone());
        }
    }
}

//! Aliases, their regions, and the roles that they assume.

use serde_json::{Value, json};

use super::{CHECK, all_but, asked, asks, configure, create, plan, sandbox};
use crate::support::account::{Account, admin, allow, arn, policy};

/// A queue by the default provider, and a topic by `aws.other`.
fn with_alias(expressions: Value) -> Value {
    let mut plan = plan([
        create("aws_sqs_queue.a", json!({ "name": "a" })),
        create("aws_sns_topic.b", json!({ "name": "b" })),
    ]);
    plan["configuration"]["provider_config"]["aws.other"] =
        json!({ "name": "aws", "alias": "other", "expressions": expressions });
    configure(&mut plan, "aws_sqs_queue.a", "aws", json!({}));
    configure(&mut plan, "aws_sns_topic.b", "aws.other", json!({}));
    plan
}

#[test]
fn each_resource_is_in_its_providers_region() {
    let plan = with_alias(json!({ "region": { "constant_value": "us-east-1" } }));
    let needs = asked(&sandbox(&plan, admin()).report(CHECK).exits(0));
    assert!(asks(&needs, "sqs:CreateQueue arn:aws:sqs:eu-west-1:"));
    assert!(asks(&needs, "sns:CreateTopic arn:aws:sns:us-east-1:"));
}

#[test]
fn the_deployer_has_to_get_into_the_role_and_the_role_does_the_work() {
    let role = arn("role/work");
    let plan = with_alias(
        json!({ "assume_role": [{ "role_arn": { "constant_value": role }, "external_id": { "constant_value": "otter" } }] }),
    );
    let gaps = |own: Value, of_role: Value, external_id: &str| {
        let trust = json!({
            "Effect": "Allow", "Action": "sts:AssumeRole", "Principal": { "AWS": arn("root") },
            "Condition": { "StringEquals": { "sts:ExternalId": external_id } },
        });
        let account = Account::new()
            .user("deployer", [own])
            .role("work", [of_role]);
        let account = account.set("work", "AssumeRolePolicyDocument", policy([trust]));
        sandbox(&plan, admin())
            .write("account.json", account)
            .report(CHECK)
            .gaps()
    };
    let (own, topics) = (
        policy([allow("sqs:* sts:AssumeRole", "*")]),
        policy([allow("sns:*", "*")]),
    );
    assert_eq!(gaps(own.clone(), topics.clone(), "otter"), [""; 0]);
    assert_eq!(
        gaps(own.clone(), topics.clone(), "heron"),
        ["deployer sts:AssumeRole denied trust"]
    );
    assert_eq!(
        gaps(all_but("sts:*"), topics, "otter"),
        ["deployer sts:AssumeRole denied explicit-deny"]
    );
    assert_eq!(
        gaps(own, all_but("sns:CreateTopic"), "otter"),
        ["assumed-role-other sns:CreateTopic denied explicit-deny"]
    );
}

#[test]
fn credentials_that_the_plan_does_not_show_are_not_taken_for_the_deployers() {
    for (expressions, identity) in [
        (
            json!({ "assume_role": [{ "role_arn": { "references": ["local.role"] } }] }),
            "assumed-role-other",
        ),
        (
            json!({ "profile": { "constant_value": "prod" } }),
            "profile-prod",
        ),
    ] {
        let sandbox = sandbox(&with_alias(expressions), admin());
        assert_eq!(
            sandbox.report(CHECK).gaps(),
            [format!("{identity} - unknown unbound")]
        );
        sandbox
            .run(&format!("{CHECK} --principal {identity}=deployer"))
            .exits(0);
    }
}

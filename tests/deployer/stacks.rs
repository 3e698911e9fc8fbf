//! CloudFormation templates under `-f`.

use serde_json::{Value, json};

use super::{all_but, asked, asks};
use crate::support::Sandbox;
use crate::support::account::{Account, admin, allow, arn, deny, policy, with};

const CHECK: &str =
    "check -f stack.yaml --against account.json --principal deployer --region eu-west-1";

fn sandbox(grants: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.fixture("deployer/stack.yaml");
    sandbox.write("account.json", Account::new().user("deployer", [grants]));
    sandbox
}

#[test]
fn the_stack_and_each_resource_are_asked_on_their_names() {
    let run = sandbox(admin()).report(&format!("{CHECK} --var stack=web --var Name=heron"));
    let needs = asked(&run.exits(0).says(r#""address": "Cluster""#));
    for need in [
        "cloudformation:CreateStack arn:aws:cloudformation:eu-west-1:111122223333:stack/web/*",
        "eks:CreateCluster arn:aws:eks:eu-west-1:111122223333:cluster/heron",
        "iam:PassRole arn:aws:iam::111122223333:role/heron-cluster",
    ] {
        assert!(asks(&needs, need), "{need} {needs:#?}");
    }
    assert!(!asks(&needs, "eks:DeleteCluster"));
}

#[test]
fn a_resource_is_only_possible_while_its_condition_is_open() {
    let sandbox = sandbox(all_but("logs:CreateLogGroup"));
    for (flags, code) in [
        ("", 3),
        ("--var Audited=yes", 1),
        ("--var Audited=no", 0),
        ("--var Audited=perhaps", 2),
    ] {
        sandbox.run(&format!("{CHECK} {flags}")).exits(code);
    }
}

#[test]
fn its_calls_carry_the_boundary_and_say_that_they_come_through_cloudformation() {
    let unless = |condition| with(deny("iam:CreateRole", "*"), "Condition", condition);
    for (condition, code) in [
        (
            json!({ "StringNotEquals": { "iam:PermissionsBoundary": arn("policy/limit") } }),
            0,
        ),
        (
            json!({ "StringNotEquals": { "iam:PermissionsBoundary": arn("policy/other") } }),
            1,
        ),
        (
            json!({ "ForAllValues:StringNotEquals": { "aws:CalledVia": "cloudformation.amazonaws.com" } }),
            0,
        ),
    ] {
        sandbox(policy([allow("*", "*"), unless(condition)]))
            .report(CHECK)
            .exits(code);
    }
}

#[test]
fn with_a_service_role_the_caller_passes_it_and_the_role_needs_the_rest() {
    let gaps = |own: &str, of_role: Value, service: &str, flag: &str| {
        let trust = json!({ "Effect": "Allow", "Action": "sts:AssumeRole", "Principal": { "Service": service } });
        let account = Account::new()
            .user("deployer", [policy([allow(own, "*")])])
            .role("stacks", [of_role]);
        let account = account.set("stacks", "AssumeRolePolicyDocument", policy([trust]));
        sandbox(admin())
            .write("account.json", account)
            .report(&format!("{CHECK} {flag}"))
            .gaps()
    };
    let (own, service) = (
        "cloudformation:* iam:PassRole",
        "cloudformation.amazonaws.com",
    );
    for flag in [
        "--var service-role=stacks",
        "--principal service-role=role/stacks",
    ] {
        assert_eq!(gaps(own, admin(), service, flag), [""; 0]);
        assert_eq!(
            gaps("cloudformation:*", admin(), service, flag),
            ["deployer iam:PassRole denied no-allow"]
        );
        assert_eq!(
            gaps(own, all_but("eks:CreateCluster"), service, flag),
            ["service-role eks:CreateCluster denied explicit-deny"]
        );
        assert_eq!(
            gaps(own, admin(), "ec2.amazonaws.com", flag),
            ["service-role - denied trust"]
        );
    }
}

#[test]
fn what_expands_elsewhere_is_unknown() {
    for more in [
        "  Inner: {Type: 'AWS::CloudFormation::Stack', Properties: {TemplateURL: x}}\n",
        "  Own: {Type: 'Custom::Thing'}\n",
        "Transform: AWS::Serverless-2016-10-31\n",
    ] {
        let sandbox = sandbox(admin());
        sandbox.write("stack.yaml", sandbox.read("stack.yaml") + more);
        sandbox.report(CHECK).exits(3).says("unsupported");
    }
}

#[test]
fn one_that_is_found_in_a_folder_is_unchecked_until_the_deployer_is_named() {
    let sandbox = sandbox(admin());
    sandbox.write("repo/stack.yaml", sandbox.read("stack.yaml"));
    let line = "check -f repo --against account.json";
    sandbox.run(line).exits(3).says("--principal deployer=WHO");
    sandbox
        .run(&format!("{line} --principal deployer=deployer"))
        .exits(0);
}

#[test]
fn what_it_looks_up_is_asked_for_and_a_hidden_default_is_not_shown() {
    let sandbox = sandbox(admin());
    sandbox.write(
        "stack.yaml",
        "AWSTemplateFormatVersion: '2010-09-09'\nParameters:\n  Image: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /aws/service/image}\n  Token: {Type: String, NoEcho: true, Default: hunter2}\nResources:\n  Queue:\n    Type: AWS::SQS::Queue\n    Properties:\n      QueueName: !Ref Token\n      KmsMasterKeyId: '{{resolve:ssm:/keys/jobs:3}}'\n      Tags: [{Key: a, Value: '{{resolve:secretsmanager:db:SecretString:user}}'}]\n",
    );
    let needs = asked(&sandbox.report(CHECK).exits(0).never_says("hunter2"));
    for need in [
        "ssm:GetParameters arn:aws:ssm:eu-west-1::parameter/aws/service/image",
        "ssm:GetParameters arn:aws:ssm:eu-west-1:111122223333:parameter/keys/jobs",
        "secretsmanager:GetSecretValue arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-",
    ] {
        assert!(asks(&needs, need), "{need} {needs:#?}");
    }
    for (tag, code) in [("a", 0), ("b", 3)] {
        let lacks = json!({ "Null": { format!("aws:RequestTag/{tag}"): "true" } });
        sandbox.write(
            "scp.json",
            policy([with(deny("sqs:CreateQueue", "*"), "Condition", lacks)]),
        );
        sandbox.run(&format!("{CHECK} --scp scp.json")).exits(code);
    }
}

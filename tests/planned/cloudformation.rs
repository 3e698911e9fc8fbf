//! CloudFormation templates, before they are applied.

use super::{against, details};
use crate::support::Run;

const TEMPLATE: &str = r#"
AWSTemplateFormatVersion: 2010-09-09
Parameters:
  Bucket: { Type: String, Default: logs }
  Stage: { Type: String, Default: test }
  Queue: { Type: String }
Conditions:
  Live: !Equals [!Ref Stage, live]
Resources:
  Worker:
    Type: AWS::IAM::Role
    Properties:
      RoleName: !Join ["-", [worker, !Ref Stage]]
      AssumeRolePolicyDocument:
        Statement: [{ Effect: Allow, Action: sts:AssumeRole, Principal: { Service: ec2.amazonaws.com } }]
      ManagedPolicyArns: [!Ref Storage]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Statement:
              - { Effect: Allow, Action: iam:GetRole, Resource: !GetAtt Worker.Arn }
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !Sub arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:${Queue}
              - { Effect: Allow, Action: sns:Publish, Resource: !Shuffle [a, b] }
              - !If [Live, { Effect: Deny, Action: s3:PutObject, Resource: "*" }, !Ref AWS::NoValue]
  Storage:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Statement: [{ Effect: Allow, Action: s3:PutObject, Resource: !Sub "arn:aws:s3:::${Bucket}/*" }]
  Listing:
    Type: AWS::IAM::Policy
    Condition: Live
    Properties:
      PolicyName: listing
      Roles: [!Ref Worker]
      PolicyDocument: { Statement: [{ Effect: Allow, Action: s3:ListAllMyBuckets, Resource: "*" }] }
"#;

/// Checks a workload of one need, since `can` takes no variables.
fn can(template: &str, action: &str, resource: &str, flags: &str) -> Run {
    let workload = format!(
        "{{schema: iamready.workload/v1, name: w, cloud: aws, identities: {{worker: {{needs: [{{reason: r, actions: ['{action}'], resources: ['{resource}']}}]}}}}}}"
    );
    let line = format!(
        "check -f w.yaml --against stack --principal Worker --region eu-west-1 --var account=111122223333 {flags}"
    );
    crate::support::Sandbox::new()
        .write("w.yaml", workload)
        .write("stack", template)
        .report(&line)
}

#[test]
fn parameters_come_from_defaults_or_var() {
    can(TEMPLATE, "s3:PutObject", "arn:aws:s3:::logs/a", "")
        .exits(0)
        .says("role/worker-test");
    can(
        TEMPLATE,
        "s3:PutObject",
        "arn:aws:s3:::logs/a",
        "--var Bucket=other",
    )
    .exits(1);
    let queue = "arn:aws:sqs:eu-west-1:111122223333:jobs";
    can(TEMPLATE, "sqs:SendMessage", queue, "--var Queue=jobs").exits(0);
    assert!(details(&can(TEMPLATE, "sqs:SendMessage", queue, "").exits(3)).contains("Queue"));
    can(
        TEMPLATE,
        "iam:GetRole",
        "arn:aws:iam::111122223333:role/worker-test",
        "",
    )
    .exits(0);
}

#[test]
fn conditions_decide_statements_and_resources() {
    can(TEMPLATE, "s3:ListAllMyBuckets", "*", "").exits(1);
    can(TEMPLATE, "s3:ListAllMyBuckets", "*", "--var Stage=live").exits(0);
    let run = can(
        TEMPLATE,
        "s3:PutObject",
        "arn:aws:s3:::logs/a",
        "--var Stage=live",
    );
    assert_eq!(run.gaps(), ["worker s3:PutObject denied explicit-deny"]);
}

#[test]
fn an_unknown_function_is_unsupported_only_for_what_it_could_decide() {
    let run = can(
        TEMPLATE,
        "sns:Publish",
        "arn:aws:sns:eu-west-1:111122223333:news",
        "",
    );
    assert_eq!(run.gaps(), ["worker sns:Publish unknown unsupported"]);
    run.says("Fn::Shuffle");
    can(TEMPLATE, "sns:ListTopics", "*", "").exits(1);
}

#[test]
fn cycles_of_names_and_conditions_end() {
    let looped = TEMPLATE.replace("!Equals [!Ref Stage, live]", "!Not [!Condition Live]");
    can(&looped, "s3:ListAllMyBuckets", "*", "").exits(3);
    let looped = TEMPLATE.replace("[worker, !Ref Stage]", "[!Ref Worker, !Ref Worker]");
    can(&looped, "sns:ListTopics", "*", "").exits(3);
}

#[test]
fn json_is_read_as_yaml_is() {
    let template = serde_json::json!({ "Resources": { "U": { "Type": "AWS::IAM::User", "Properties": {
        "UserName": { "Fn::Join": ["", ["de", "ployer"]] },
        "ManagedPolicyArns": [{ "Fn::Sub": "arn:${AWS::Partition}:iam::aws:policy/AmazonS3ReadOnlyAccess" }],
    } } } });
    let run = against(
        template,
        "can s3:ListAllMyBuckets iam:ListRoles --principal deployer",
    );
    assert_eq!(run.gaps(), ["caller iam:ListRoles denied no-allow"]);
}

#[test]
fn a_document_that_is_no_object_is_unsupported() {
    for odd in [serde_json::json!([1]), true.into(), "text".into()] {
        let managed = ["arn:aws:iam::aws:policy/AdministratorAccess"];
        let properties =
            serde_json::json!({ "AssumeRolePolicyDocument": odd, "ManagedPolicyArns": managed });
        let template = serde_json::json!({ "Resources": { "R": { "Type": "AWS::IAM::Role", "Properties": properties } } });
        assert_eq!(
            against(template, "check eks --identity cluster --principal R").gaps(),
            ["cluster - unknown unsupported"]
        );
    }
}

#[test]
fn private_use_characters_are_text_like_any_other() {
    let bucket = "\u{e000}rlogs\u{e001}";
    let template = TEMPLATE.replace("Default: logs", &format!("Default: '{bucket}'"));
    let own = format!("arn:aws:s3:::{bucket}/a");
    can(&template, "s3:PutObject", &own, "").exits(0);
    can(&template, "s3:PutObject", "arn:aws:s3:::logs/a", "").exits(1);
}

//! Condition keys that nobody should have to give.

use serde_json::{Value, json};

use super::{administrator, deny_if};
use crate::support::account::{ACCOUNT, Account, admin, allow, arn, policy, with};
use crate::support::fake_aws::{Cluster, Script};

fn verdict(statement: Value, question: &str) -> i32 {
    administrator([statement])
        .run(&format!(
            "can {question} --against account.json --principal r --region eu-west-1"
        ))
        .code
}

#[test]
fn a_resources_account_is_known_where_its_arn_says_or_it_can_only_be_ones_own() {
    let abroad = || deny_if("StringNotEquals", "aws:ResourceAccount", ACCOUNT);
    assert_eq!(
        verdict(
            abroad(),
            "ec2:DeleteVolume ec2:DescribeVpcs route53:GetHostedZone"
        ),
        0
    );
    assert_eq!(
        verdict(
            abroad(),
            "sqs:SendMessage --resource arn:aws:sqs:eu-west-1:444455556666:jobs"
        ),
        1
    );
    assert_eq!(verdict(abroad(), "s3:GetObject"), 3);
    let outside = || deny_if("StringNotEquals", "aws:ResourceOrgID", "o-1");
    assert_eq!(
        verdict(
            outside(),
            "ec2:DeleteVolume --context aws:PrincipalOrgID=o-1"
        ),
        0
    );
    assert_eq!(
        verdict(
            outside(),
            "ec2:DeleteVolume --context aws:PrincipalOrgID=o-2"
        ),
        1
    );
    assert_eq!(
        verdict(
            outside(),
            "sqs:SendMessage --resource arn:aws:sqs:eu-west-1:444455556666:jobs --context aws:PrincipalOrgID=o-1"
        ),
        3
    );
}

#[test]
fn so_are_the_time_a_direct_call_and_the_tags_of_a_call_that_takes_none() {
    assert_eq!(
        verdict(
            deny_if("DateGreaterThan", "aws:CurrentTime", "2020-01-01T00:00:00Z"),
            "sns:ListTopics"
        ),
        1
    );
    assert_eq!(
        verdict(
            deny_if("DateGreaterThan", "aws:CurrentTime", "2099-01-01T00:00:00Z"),
            "sns:ListTopics"
        ),
        0
    );
    let direct = || deny_if("Bool", "aws:ViaAWSService", "false");
    assert_eq!(verdict(direct(), "kms:Decrypt"), 1);
    assert_eq!(
        verdict(
            direct(),
            "kms:Decrypt --context kms:ViaService=ec2.eu-west-1.amazonaws.com"
        ),
        0
    );
    let tagged = || deny_if("StringEquals", "aws:RequestTag/team", "a");
    assert_eq!(verdict(tagged(), "ec2:DescribeVpcs"), 0);
    assert_eq!(verdict(tagged(), "ec2:CreateVpc"), 3);
}

#[test]
fn two_values_of_a_single_valued_key_are_two_requests_and_those_of_a_list_are_one() {
    let both =
        "ec2:RunInstances --context ec2:InstanceType=t3.micro --context ec2:InstanceType=m5.large";
    assert_eq!(
        verdict(
            deny_if("StringNotLikeIfExists", "ec2:InstanceType", "t3.*"),
            both
        ),
        1
    );
    assert_eq!(
        verdict(
            deny_if("StringEquals", "ec2:InstanceType", "p5.48xlarge"),
            both
        ),
        0
    );
    assert_eq!(
        verdict(
            deny_if("ForAllValues:StringEquals", "aws:TagKeys", "a"),
            "sns:CreateTopic --context aws:TagKeys=a --context aws:TagKeys=b"
        ),
        0
    );
}

fn trusting(principal: Value) -> Value {
    policy([json!({ "Effect": "Allow", "Principal": principal, "Action": "sts:*" })])
}

/// Checks external-dns, whose association gives the role `first` and has these further fields.
fn by_pod_identity(account: Account, fields: Value) -> Vec<String> {
    let account = account.set(
        "first",
        "AssumeRolePolicyDocument",
        trusting(json!({ "Service": "pods.eks.amazonaws.com" })),
    );
    let cluster = Cluster {
        name: "otter",
        associations: vec![["dns".into(), "external-dns".into(), arn("role/first")]],
        association_fields: fields,
        ..Cluster::default()
    };
    let aws = Script {
        cluster: Some(cluster),
        ..Script::new(account)
    }
    .refusing(&["Simulate"])
    .start();
    let (sandbox, flags) = (
        aws.sandbox(),
        "external-dns --var cluster=otter --var namespace=dns --var service-account=external-dns",
    );
    let live = sandbox.report(&format!("check {flags}")).gaps();
    sandbox
        .run(&format!("snapshot {flags} --out s.json"))
        .exits(0);
    assert_eq!(
        sandbox
            .report(&format!("check {flags} --against s.json"))
            .gaps(),
        live
    );
    live
}

#[test]
fn pod_identity_tags_its_session_unless_told_not_to() {
    let test = json!({ "StringEquals": { "aws:PrincipalTag/kubernetes-namespace": "dns", "aws:PrincipalTag/eks-cluster-arn": format!("arn:aws:eks:eu-west-1:{ACCOUNT}:cluster/otter") }, "Null": { "aws:PrincipalTag/kubernetes-pod-uid": "false" } });
    let account = || {
        Account::new().role(
            "first",
            [policy([with(allow("*", "*"), "Condition", test.clone())])],
        )
    };
    assert!(by_pod_identity(account(), json!({})).is_empty());
    assert!(
        by_pod_identity(account(), json!({ "disableSessionTags": true }))
            .contains(&"controller route53:ListHostedZones denied condition".to_owned())
    );
}

#[test]
fn an_associations_target_role_is_followed_and_its_policy_intersected() {
    let chain = |first, target| {
        Account::new()
            .role("first", [first])
            .role("target", [target])
            .set(
                "target",
                "AssumeRolePolicyDocument",
                trusting(json!({ "AWS": arn("root") })),
            )
    };
    let (target, little) = (json!({ "targetRoleArn": arn("role/target") }), || {
        policy([allow("route53:List*", "*")])
    });
    assert!(
        by_pod_identity(
            chain(policy([allow("sts:*", "*")]), admin()),
            target.clone()
        )
        .is_empty()
    );
    assert_eq!(
        by_pod_identity(chain(admin(), little()), target.clone()),
        ["controller route53:ChangeResourceRecordSets denied no-allow"]
    );
    assert_eq!(
        by_pod_identity(chain(little(), admin()), target),
        ["controller - denied trust"]
    );
    assert_eq!(
        by_pod_identity(
            chain(admin(), admin()),
            json!({ "policy": little().to_string() })
        ),
        ["controller route53:ChangeResourceRecordSets denied session-policy"]
    );
}

#[test]
fn a_service_account_with_no_namespace_has_to_be_trusted_in_some() {
    let check = |subject: &str| {
        let provider = json!({ "Federated": arn("oidc-provider/oidc.example") });
        let trust = policy([
            json!({ "Effect": "Allow", "Principal": provider, "Action": "sts:*", "Condition": { "StringEquals": { "oidc.example:sub": subject } } }),
        ]);
        let account = json!({ "apiVersion": "v1", "kind": "ServiceAccount", "metadata": { "name": "external-dns", "annotations": { "eks.amazonaws.com/role-arn": arn("role/r") } } });
        let sandbox = administrator([]);
        sandbox
            .write(
                "account.json",
                Account::new()
                    .role("r", [admin()])
                    .set("r", "AssumeRolePolicyDocument", trust),
            )
            .write("sa.json", account);
        sandbox
            .report("check -f sa.json --against account.json")
            .gaps()
    };
    assert!(check("system:serviceaccount:dns:external-dns").is_empty());
    assert_eq!(
        check("system:serviceaccount:dns:cert-manager"),
        ["controller - denied trust"]
    );
}

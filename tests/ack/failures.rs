//! Failures that people reported: each set-up fails for its report's reason, and the fix passes.

use serde_json::{Value, json};

use super::{bucket, check, object, sandbox};
use crate::support::account::{ACCOUNT, Account, admin, allow, deny, policy, with};
use crate::support::fake_aws::Script;
use crate::support::{Run, Sandbox, repository};

const BUCKET_RIGHTS: &str = "s3:Get* s3:List* s3:CreateBucket s3:DeleteBucket* s3:PutBucket*";

#[track_caller]
fn lacks_only_the_tag(run: Run) -> Run {
    let run = run.exits(1).never_says("s3:PutBucketWebsite");
    let gaps: Vec<Value> = run
        .findings()
        .into_iter()
        .filter(|finding| finding["verdict"] != "allowed")
        .collect();
    assert_eq!(run.gaps(), ["controller s3:TagResource denied no-allow"]);
    assert_eq!(
        (gaps.len(), &gaps[0]["resource"]),
        (1, &json!("arn:aws:s3:::otter-ledger"))
    );
    assert_eq!(gaps[0]["origin"]["line"], 2);
    assert!(
        gaps[0]["origin"]["file"]
            .as_str()
            .unwrap()
            .ends_with("bucket.yaml")
    );
    run
}

fn copy_manifests(sandbox: &Sandbox) {
    for name in ["app.yaml", "bucket.yaml"] {
        let text =
            std::fs::read_to_string(repository("fixtures/ack/manifests").join(name)).unwrap();
        sandbox.write(&format!("manifests/{name}"), text);
    }
}

/// <https://github.com/polarsquad/krops/issues/352>
#[test]
fn put_bucket_star_does_not_cover_the_tags_of_a_new_bucket() {
    let sandbox = Sandbox::new();
    copy_manifests(sandbox.fixture("ack/account.json"));
    let command = "check -f manifests/ --principal ack-s3-role --against account.json";
    let fixes = lacks_only_the_tag(sandbox.report(command)).json()["fixes"].clone();
    let restart =
        "kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=s3-chart";
    assert_eq!(
        fixes.as_array().unwrap().last().unwrap()["command"],
        restart
    );
    assert!(
        sandbox
            .run(command)
            .says("bucket.yaml:2")
            .stdout
            .trim_end()
            .ends_with(restart)
    );

    sandbox.write(
        "fix.json",
        sandbox
            .paste(fixes[0]["command"].as_str().unwrap())
            .exits(0)
            .says(restart)
            .stdout,
    );
    sandbox
        .run(&format!("{command} --against fix.json"))
        .exits(0)
        .never_says("kubectl");
}

#[test]
fn the_live_account_shows_the_same_gap() {
    let account = Account::new()
        .user("deployer", [admin()])
        .role("ack-s3-role", [policy([allow(BUCKET_RIGHTS, "*")])]);
    let aws = Script::new(account).start();
    let sandbox = aws.sandbox();
    copy_manifests(&sandbox);
    lacks_only_the_tag(
        sandbox.report("check -f manifests/ --principal ack-s3-role --region eu-west-1"),
    );
    assert!(!aws.simulations().is_empty());
}

#[test]
fn a_controller_that_tags_after_creating_needs_no_tag_resource() {
    check(
        &[bucket("b")],
        &policy([allow(BUCKET_RIGHTS, "*")]),
        "ack-s3@v1.10.0",
    )
    .exits(0);
}

/// The grants lack exactly `action`, and pass with the policy that iamready prints.
#[track_caller]
fn lacks(action: &str, manifest: Value, grants: &Value, flags: &str) {
    let sandbox = sandbox(&[manifest], grants);
    let inputs = format!(
        "-f m.yaml --against grants.json --region eu-west-1 --var account={ACCOUNT} {flags}"
    );
    let gaps = sandbox.report(&format!("check {inputs}")).exits(1).gaps();
    assert_eq!(gaps, [format!("controller {action} denied no-allow")]);
    sandbox.passes_with_missing_policy(&inputs);
}

/// <https://github.com/aws-controllers-k8s/community/issues/2239>
#[test]
fn a_rotating_key_needs_the_right_to_turn_rotation_on() {
    let rights =
        "kms:CreateKey kms:Describe* kms:Get* kms:List* kms:ScheduleKeyDeletion kms:*agResource";
    let grants = policy([allow(rights, "*")]);
    lacks(
        "kms:EnableKeyRotation",
        object("kms/Key", json!({ "enableKeyRotation": true })),
        &grants,
        "",
    );
    check(&[object("kms/Key", json!({}))], &grants, "").exits(0);
}

/// <https://github.com/aws-controllers-k8s/community/issues/2849>
#[test]
fn a_new_security_group_has_its_default_rule_revoked() {
    let grants = policy([allow("ec2:Describe* ec2:*SecurityGroup ec2:*Tags", "*")]);
    let group = object(
        "ec2/SecurityGroup",
        json!({ "name": "web", "vpcID": "vpc-0a1b" }),
    );
    lacks(
        "ec2:RevokeSecurityGroupEgress",
        group,
        &grants,
        "--phase create",
    );
}

/// <https://github.com/aws-controllers-k8s/community/issues/3002>
#[test]
fn only_a_controller_that_creates_with_tags_passes_an_scp_that_demands_them() {
    let sandbox = sandbox(&[bucket("b")], &admin());
    let untagged = json!({ "Null": { "aws:RequestTag/team": "true" } });
    sandbox.write(
        "scp.json",
        policy([with(
            deny("s3:CreateBucket", "arn:aws:s3:::*"),
            "Condition",
            untagged,
        )]),
    );
    let check = |flags: &str| {
        sandbox.report(&format!(
            "check -f m.yaml --against grants.json --scp scp.json {flags}"
        ))
    };
    assert_eq!(
        check("ack-s3@v1.10.0").exits(1).gaps(),
        ["controller s3:CreateBucket denied scp"]
    );
    assert_eq!(
        check("").exits(1).gaps(),
        ["controller s3:CreateBucket denied scp"]
    );
    check("--context aws:RequestTag/team=otters").exits(0);
}

/// <https://github.com/aws-ia/terraform-aws-eks-ack-addons/issues/45>
#[test]
fn rds_describes_the_default_secrets_key_even_beside_ones_own() {
    let key = format!("arn:aws:kms:eu-west-1:{ACCOUNT}:key/own");
    let spec = json!({ "dbInstanceIdentifier": "db", "manageMasterUserPassword": true, "masterUserSecretKMSKeyID": key });
    let database = object("rds/DBInstance", spec);
    let grants = policy([
        allow("rds:* secretsmanager:* iam:CreateServiceLinkedRole", "*"),
        allow("kms:*", &key),
    ]);
    let unsettled = check(std::slice::from_ref(&database), &grants, "")
        .exits(3)
        .says("--var default-secrets-key=");
    assert_eq!(
        unsettled.gaps(),
        ["controller kms:DescribeKey unknown narrower-scope"]
    );
    lacks(
        "kms:DescribeKey",
        database,
        &grants,
        "--var default-secrets-key=aws-owned",
    );
}

/// <https://github.com/aws-controllers-k8s/community/issues/1886>
#[test]
fn the_first_function_from_a_repository_changes_its_policy() {
    let function = object(
        "lambda/Function",
        json!({ "name": "f", "role": "f", "code": { "imageURI": "registry/f" } }),
    );
    let grants = policy([allow("lambda:* iam:PassRole ecr:Get* ecr:BatchGet*", "*")]);
    check(std::slice::from_ref(&function), &grants, "")
        .exits(0)
        .says("--with first-image");
    lacks(
        "ecr:SetRepositoryPolicy",
        function,
        &grants,
        "--with first-image",
    );
}

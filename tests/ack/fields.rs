//! Which fields cause which actions, and on which names.

use serde_json::json;

use super::{added, bucket, check, needs, object, sandbox};
use crate::support::Sandbox;
use crate::support::account::{admin, allow, policy};

#[test]
fn a_plain_bucket_needs_the_reads_of_every_reconcile_and_four_writes() {
    let (reads, rest): (Vec<_>, Vec<_>) = needs(&[bucket("b")], "")
        .into_iter()
        .partition(|need| need.starts_with("s3:Get") || need.starts_with("s3:List"));
    assert_eq!(reads.len(), 22);
    let writes = [
        "CreateBucket",
        "DeleteBucket",
        "PutBucketTagging",
        "TagResource",
    ];
    assert_eq!(
        rest[..4],
        writes.map(|action| format!("s3:{action} arn:aws:s3:::b"))
    );
    assert_eq!(rest[4..], ["sts:GetCallerIdentity *"]);
}

#[test]
fn a_field_adds_its_own_actions_and_those_it_implies() {
    let with = |field: &str, value| {
        added(
            bucket("b"),
            object("s3/Bucket", json!({ "name": "b", field: value })),
        )
    };
    let versioning = [
        "s3:PutBucketVersioning arn:aws:s3:::b",
        "s3:PutReplicationConfiguration arn:aws:s3:::b",
    ];
    assert_eq!(
        with("versioning", json!({ "status": "Enabled" })),
        versioning
    );
    let replication = with(
        "replication",
        json!({ "role": "arn:aws:iam::111122223333:role/ops/copier" }),
    );
    assert_eq!(
        replication[0],
        "iam:PassRole arn:aws:iam::111122223333:role/ops/copier"
    );
    assert_eq!(replication[1..], versioning);
    assert!(with("objectLockEnabledForBucket", json!(false)).is_empty());
    assert!(with("analytics", json!([])).is_empty());
}

#[test]
fn a_directory_bucket_is_another_services() {
    let needs = needs(&[bucket("fast--euw1-az1--x-s3")], "");
    let arn = "arn:aws:s3express:eu-west-1:111122223333:bucket/fast--euw1-az1--x-s3";
    assert!(needs.contains(&format!("s3express:TagResource {arn}")));
    assert!(
        !needs.iter().any(|need| need.starts_with("s3:")),
        "{needs:#?}"
    );
}

#[test]
fn a_customer_key_needs_kms_and_one_that_aws_manages_does_not() {
    let database = |key: Option<&str>| {
        object(
            "rds/DBInstance",
            json!({ "dbInstanceIdentifier": "db", "kmsKeyID": key }),
        )
    };
    let expected = ["CreateGrant", "DescribeKey"]
        .map(|action| format!("kms:{action} arn:aws:kms:eu-west-1:111122223333:key/k1"));
    assert_eq!(added(database(None), database(Some("k1"))), expected);
    assert!(added(database(None), database(Some("alias/aws/rds"))).is_empty());
}

#[test]
fn a_placeholder_is_a_wildcard() {
    for name in [
        "logs-$NAME",
        "logs-${name}",
        "logs-${env:=dev}",
        "logs-$(NAME)",
        "logs-{{ name }}",
    ] {
        assert!(
            needs(&[bucket(name)], "").contains("s3:CreateBucket arn:aws:s3:::logs-*"),
            "{name}"
        );
    }
    let grants = policy([
        allow("s3:ListAllMyBuckets", "*"),
        allow("s3:*", "arn:aws:s3:::logs-dev"),
    ]);
    let run = check(&[bucket("logs-$ENV")], &grants, "")
        .exits(3)
        .says("a manifest that sets spec.name");
    assert!(
        run.gaps()
            .iter()
            .all(|gap| gap.ends_with("unknown narrower-scope"))
    );
}

#[test]
fn a_wildcard_name_stays_within_its_own_type_of_resource() {
    let layer = object(
        "lambda/LayerVersion",
        json!({ "layerName": "$N", "content": { "s3Bucket": "$B", "s3Key": "$K" } }),
    );
    let needs = needs(
        &[
            bucket("$NAME"),
            object("dynamodb/Table", json!({ "tableName": "$NAME" })),
            layer,
        ],
        "",
    );
    let on = |action: &str| {
        needs
            .iter()
            .filter_map(|need| need.strip_prefix(action))
            .collect::<Vec<_>>()
    };
    assert_eq!(on("s3:TagResource "), ["arn:aws:s3:::*"]);
    assert_eq!(on("s3:GetObject "), ["arn:aws:s3:::*/*"]);
    assert_eq!(
        on("dynamodb:TagResource "),
        ["arn:aws:dynamodb:eu-west-1:111122223333:table/*"]
    );
    assert_eq!(
        on("lambda:GetLayerVersion "),
        ["arn:aws:lambda:eu-west-1:111122223333:layer:*:*"]
    );
}

#[test]
fn the_policy_for_some_manifests_covers_them_and_no_others() {
    let sandbox = sandbox(&[bucket("mine")], &admin());
    let least = sandbox.run("policy -f m.yaml").exits(0).json();
    check(&[bucket("mine")], &least, "").exits(0);
    check(&[bucket("theirs")], &least, "").exits(1);
}

#[test]
fn reports_say_which_kinds_have_fields_that_are_not_mapped() {
    let unseen = "needs implied by other fields of";
    check(&[object("iam/Group", json!({}))], &admin(), "")
        .says(&format!("{unseen} iam.services.k8s.aws/Group"));
    check(&[object("iam/Role", json!({}))], &admin(), "").never_says(unseen);
}

#[test]
fn catalog_show_lists_the_actions_of_fields() {
    Sandbox::new()
        .run("catalog show ack-s3")
        .exits(0)
        .says("s3:PutBucketWebsite")
        .says("spec.website");
}

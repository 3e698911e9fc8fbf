//! ACK's annotations, on objects and on their Namespaces.

use serde_json::{Value, json};

use super::{added, annotated, bucket, check, needs, object};
use crate::support::account::{admin, allow, deny, policy, with};

/// The actions that an annotation saves a bucket.
fn saved(name: &str, value: &str) -> Vec<String> {
    let saved = added(annotated(bucket("b"), name, value), bucket("b"));
    saved
        .iter()
        .map(|need| need.trim_end_matches(" arn:aws:s3:::b").to_owned())
        .collect()
}

fn namespace(name: &str, annotations: Value) -> Value {
    json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name, "annotations": annotations } })
}

fn queue() -> Value {
    object("sqs/Queue", json!({ "queueName": "jobs" }))
}

#[test]
fn each_annotation_drops_its_phases() {
    assert_eq!(saved("deletion-policy", "retain"), ["s3:DeleteBucket"]);
    assert_eq!(
        saved("adoption-policy", "adopt"),
        ["s3:CreateBucket", "s3:TagResource"]
    );
    assert_eq!(
        saved("adopted", "true"),
        ["s3:CreateBucket", "s3:TagResource"]
    );
    assert_eq!(
        saved("read-only", "True"),
        [
            "s3:CreateBucket",
            "s3:DeleteBucket",
            "s3:PutBucketTagging",
            "s3:TagResource"
        ]
    );
}

#[test]
fn other_values_and_placeholders_drop_nothing() {
    for (name, value) in [
        ("deletion-policy", "delete"),
        ("deletion-policy", "$POLICY"),
        ("adoption-policy", "adopt-or-create"),
        ("adoption-policy", "$POLICY"),
        ("read-only", "false"),
    ] {
        assert!(saved(name, value).is_empty(), "{name}: {value}");
    }
}

#[test]
fn a_read_only_object_is_read_in_every_phase() {
    let grants = policy([allow("sqs:ListQueueTags", "*")]);
    let run = check(
        &[annotated(queue(), "read-only", "true")],
        &grants,
        "--phase create",
    )
    .exits(1);
    assert_eq!(
        run.gaps(),
        ["controller sqs:GetQueueAttributes denied no-allow"]
    );
}

#[test]
fn an_adopted_object_has_the_name_in_its_adoption_fields() {
    let adopted = annotated(object("s3/Bucket", Value::Null), "adoption-policy", "adopt");
    let adopted = annotated(adopted, "adoption-fields", r#"{"name": "found"}"#);
    assert!(needs(&[adopted], "").contains("s3:GetBucketTagging arn:aws:s3:::found"));
}

#[test]
fn the_region_annotation_moves_the_resource_and_the_request() {
    let moved = annotated(queue(), "region", "us-east-2");
    let needs = needs(&[queue(), moved.clone()], "");
    for region in ["eu-west-1", "us-east-2"] {
        assert!(needs.contains(&format!(
            "sqs:CreateQueue arn:aws:sqs:{region}:111122223333:jobs"
        )));
    }
    let abroad = json!({ "StringNotEquals": { "aws:RequestedRegion": "eu-west-1" } });
    let grants = policy([
        allow("*", "*"),
        with(deny("s3:CreateBucket", "*"), "Condition", abroad),
    ]);
    check(&[bucket("b")], &grants, "").exits(0);
    let run = check(
        &[annotated(bucket("b"), "region", "us-east-2")],
        &grants,
        "",
    )
    .exits(1);
    assert_eq!(
        run.gaps(),
        ["controller s3:CreateBucket denied explicit-deny"]
    );
    check(&[annotated(moved, "region", "$REGION")], &admin(), "")
        .exits(0)
        .says("are in this run's region");
}

#[test]
fn objects_inherit_from_their_own_namespace_unless_they_say_otherwise() {
    let defaults = json!({ "services.k8s.aws/default-region": "us-east-2", "sqs.services.k8s.aws/deletion-policy": "retain" });
    let lifecycle = |queue: Value, name: &str| -> Vec<String> {
        let needs = needs(&[queue, namespace(name, defaults.clone())], "").into_iter();
        needs
            .filter(|need| need.contains("teQueue"))
            .map(|need| need.replace(":111122223333:jobs", ""))
            .collect()
    };
    let at_home = [
        "sqs:CreateQueue arn:aws:sqs:eu-west-1",
        "sqs:DeleteQueue arn:aws:sqs:eu-west-1",
    ];
    assert_eq!(
        lifecycle(queue(), "apps"),
        ["sqs:CreateQueue arn:aws:sqs:us-east-2"]
    );
    assert_eq!(lifecycle(queue(), "other"), at_home);
    let own = annotated(
        annotated(queue(), "region", "eu-west-1"),
        "deletion-policy",
        "delete",
    );
    assert_eq!(lifecycle(own, "apps"), at_home);
}

#[test]
fn the_report_says_when_the_controller_would_assume_another_role() {
    let owned = namespace(
        "apps",
        json!({ "services.k8s.aws/owner-account-id": "444455556666" }),
    );
    let selector = json!({ "apiVersion": "services.k8s.aws/v1alpha1", "kind": "IAMRoleSelector" });
    for handover in [owned, selector] {
        check(&[queue(), handover], &admin(), "")
            .exits(0)
            .says("the controller assumes because of m.yaml:4");
    }
}

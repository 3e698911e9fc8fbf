//! Files, folders, lists, and objects that are not ACK's or not known.

use serde_json::{Value, json};

use super::{bucket, check, needs, object, sandbox};
use crate::support::account::{Account, admin, allow, policy};

fn list(kind: &str, items: &[Value]) -> Value {
    json!({ "apiVersion": "v1", "kind": kind, "items": items })
}

#[test]
fn lists_stand_for_their_items() {
    let listed = [
        list("List", &[bucket("a"), list("BucketList", &[bucket("b")])]),
        list("List", &[]),
    ];
    assert_eq!(needs(&listed, ""), needs(&[bucket("a"), bucket("b")], ""));
    let prefixes = needs(&[object("ec2/ManagedPrefixList", json!({}))], "");
    assert!(
        prefixes
            .iter()
            .any(|need| need.starts_with("ec2:CreateManagedPrefixList"))
    );
}

#[test]
fn an_item_on_standard_input_has_its_own_line() {
    let input = format!(
        "apiVersion: v1\nkind: List\nitems:\n- {}\n- {}\n",
        bucket("a"),
        bucket("b")
    );
    let grants = policy([
        allow("s3:ListAllMyBuckets", "*"),
        allow("s3:*", "arn:aws:s3:::a"),
    ]);
    let run =
        sandbox(&[], &grants).run_args(&["check", "-f", "-", "--against", "grants.json"], &input);
    run.exits(1).says("<stdin>:5").never_says("<stdin>:4");
}

#[test]
fn other_objects_are_skipped_and_counted() {
    let others = [
        ("apps/v1", "Deployment"),
        ("v1", "Secret"),
        ("services.k8s.aws/v1alpha1", "FieldExport"),
    ];
    let mut objects = others
        .map(|(version, kind)| json!({ "apiVersion": version, "kind": kind }))
        .to_vec();
    objects.push(bucket("b"));
    check(&objects, &admin(), "")
        .exits(0)
        .says(r#""kind": "Deployment""#)
        .says(r#""kind": "Secret""#)
        .says(r#""kind": "FieldExport""#);
}

#[test]
fn a_gap_that_two_manifests_share_is_one_finding_that_names_both() {
    let sandbox = sandbox(&[bucket("a")], &policy([allow("s3:*", "arn:aws:s3:::?")]));
    sandbox.write("n.json", bucket("b"));
    let command = "check -f m.yaml -f n.json --against grants.json";
    sandbox
        .run(command)
        .exits(1)
        .says("1 denied")
        .says("m.yaml:2")
        .says("n.json:1");
    let gap = sandbox
        .report(command)
        .findings()
        .into_iter()
        .find(|finding| finding["verdict"] == "denied")
        .unwrap();
    assert_eq!(gap["origin"], json!({ "file": "m.yaml", "line": 2 }));
    assert_eq!(
        gap["other_origins"],
        json!([{ "file": "n.json", "line": 1 }])
    );
}

#[test]
fn each_controller_has_a_principal_of_its_own() {
    let account = Account::new()
        .role("s3", [policy([allow("s3:*", "*")])])
        .role("sqs", [policy([allow("sqs:*", "*")])]);
    let objects = [
        bucket("b"),
        object("sqs/Queue", json!({ "queueName": "q" })),
    ];
    let s3 = "--principal ack-s3/controller=s3";
    check(
        &objects,
        &account.0,
        &format!("{s3} --principal ack-sqs/controller=sqs"),
    )
    .exits(0);
    assert_eq!(
        check(&objects, &account.0, s3).exits(3).gaps(),
        ["controller - unknown unbound"]
    );
    check(&objects, &account.0, "").refuses(&["no identity could be bound", "--principal"]);
}

#[test]
fn an_ack_kind_that_is_not_known_is_never_ready() {
    for (kind, workload) in [("s3/Vault", "ack-s3"), ("glue/Job", "ack-glue")] {
        let unknown = object(kind, json!({}));
        check(std::slice::from_ref(&unknown), &admin(), "").exits(3);
        let objects = [bucket("b"), unknown];
        let run = check(&objects, &admin(), "--allow-unknown").exits(3);
        assert_eq!(run.gaps(), ["controller - unknown unsupported"]);
        let gap = run
            .findings()
            .into_iter()
            .find(|finding| finding["verdict"] == "unknown")
            .unwrap();
        assert_eq!(
            (&gap["workload"], &gap["origin"]),
            (&json!(workload), &json!({ "file": "m.yaml", "line": 4 }))
        );
        check(&objects, &admin(), "--allow-unknown=unsupported").exits(0);
    }
}

#[test]
fn no_policy_passes_for_complete_beside_an_unknown_kind() {
    let sandbox = sandbox(
        &[bucket("b"), object("glue/Job", json!({}))],
        &policy([allow("s3:Get*", "*")]),
    );
    sandbox.run("policy -f m.yaml").refuses(&[
        "m.yaml:4",
        "glue.services.k8s.aws/Job",
        "--catalog",
    ]);
    sandbox
        .run("policy -f m.yaml --identity ack-s3/controller")
        .exits(0)
        .says("Not covered: ack-glue/controller");
    sandbox
        .run("policy -f m.yaml --against grants.json --missing")
        .exits(0)
        .says("Not covered: m.yaml:4");
}

#[test]
fn a_users_workload_maps_the_kinds_of_any_controller() {
    let widget =
        json!({ "apiVersion": "example.com/v1", "kind": "Widget", "spec": { "name": "w" } });
    let sandbox = sandbox(
        &[object("glue/Job", json!({ "name": "j" })), widget],
        &admin(),
    );
    let need = |action: &str, arn: &str| json!({ "needs": [{ "reason": "Make it", "actions": [action], "resources": [arn] }] });
    let kinds = json!({
        "glue.services.k8s.aws/Job": need("glue:CreateJob", "arn:aws:glue:*:*:job/${spec.name}"),
        "example.com/Widget": need("s3:CreateBucket", "arn:aws:s3:::${spec.name}"),
    });
    let identities = json!({ "controller": { "kinds": kinds } });
    let workload = json!({ "schema": "iamready.workload/v1", "name": "own", "cloud": "aws", "identities": identities });
    sandbox.write("catalog/own.json", workload);
    let run = sandbox
        .report("check -f m.yaml --catalog catalog --against grants.json")
        .exits(0);
    let resources: Vec<Value> = run
        .findings()
        .into_iter()
        .map(|finding| finding["resource"].clone())
        .collect();
    assert_eq!(resources, ["arn:aws:glue:*:*:job/j", "arn:aws:s3:::w"]);
}

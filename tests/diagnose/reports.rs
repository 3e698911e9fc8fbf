//! Logs in the form of public reports and of the clouds' audit logs, and how repeats are folded.

use serde_json::Value;

use super::{diagnose, fixture, refusal, rows};
use crate::support::Sandbox;

/// The reports whose logs hold no denial.
const NOT_DENIALS: [&str; 5] = ["capa-07", "tkg-01", "aks-04", "sim-03", "sim-04"];

fn read_all(cases: &str) {
    let cases = cases
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let cases: Vec<Value> = cases.filter(|case| !case["log"].is_null()).collect();
    assert_eq!(cases.len(), 30);
    for case in cases {
        let is_denial = !NOT_DENIALS.contains(&case["id"].as_str().unwrap());
        let found = diagnose(case["log"].as_str().unwrap(), "--format json")
            .exits(is_denial.into())
            .json();
        let entry = &found[if is_denial { "denials" } else { "other" }][0];
        for (field, expected) in case["expect"].as_object().unwrap() {
            assert!(
                entry
                    .get(field)
                    .is_some_and(|value| expected.is_null() || value == expected),
                "{field} of {}: {found:#}",
                case["id"]
            );
        }
    }
}

#[test]
fn reads_the_logs_of_thirty_reports() {
    read_all(&fixture("reports.jsonl"));
}

mod conformance {
    #[test]
    #[ignore = "reads ../shared"]
    fn reads_the_shared_failures() {
        let path = crate::support::shared::shared("failures/cases.jsonl");
        super::read_all(&std::fs::read_to_string(path).unwrap());
    }
}

#[test]
fn reads_cloudtrail_however_it_is_printed() {
    let trail: Value = serde_json::from_str(&fixture("cloudtrail.json")).unwrap();
    let mut sorted = trail.clone();
    sorted.sort_all_objects();
    let lookup = trail["Records"]
        .as_array()
        .unwrap()
        .iter()
        .map(|event| serde_json::json!({ "CloudTrailEvent": event.to_string() }));
    for log in [
        format!("{trail:#}"),
        trail.to_string(),
        format!("{sorted:#}"),
        Value::from_iter(lookup).to_string(),
    ] {
        let run = diagnose(&log, "--format json")
            .exits(1)
            .never_says("ASIAIOSFODNN7EXAMPLE")
            .says("--encoded-message=bWFkZS11cC1tZXNzYWdl_x1Y2-z3");
        assert_eq!(
            rows(
                &run.json()["denials"],
                "principal action inferred resource cause count"
            ),
            [
                "arn:aws:sts::111122223333:assumed-role/backup/s s3:ListBucket true arn:aws:s3:::otter-backups unstated 1",
                "arn:aws:sts::111122223333:assumed-role/launcher/s ec2:RunInstances true null unstated 1",
                "arn:aws:sts::111122223333:assumed-role/maker/s iam:PassRole false arn:aws:iam::111122223333:role/cluster boundary 1",
            ]
        );
    }
}

#[test]
fn reads_azures_activity_log() {
    let found = diagnose(&fixture("activity-log.json"), "--format json")
        .exits(1)
        .json();
    assert_eq!(
        rows(&found["denials"], "principal action inferred count"),
        [
            "0cb1e29c-658c-4a14-95e6-0af593bd04cf Microsoft.Compute/disks/write true 1",
            "0cb1e29c-658c-4a14-95e6-0af593bd04cf Microsoft.Network/virtualNetworks/subnets/join/action false 1",
        ]
    );
}

#[test]
fn infers_an_action_only_when_one_fits_the_call() {
    let go = |call: &str| {
        format!(
            "operation error {call}, https response error StatusCode: 403, RequestID: a1, api error AccessDenied: Access Denied\n"
        )
    };
    let python = |call: &str| {
        format!(
            "An error occurred (AccessDenied) when calling the {call} operation: Access Denied\n"
        )
    };
    let log = [
        go("S3: ListObjectsV2"),
        go("Elastic Load Balancing v2: AddTags"),
        go("S3: NoSuchCall"),
        python("HeadBucket"),
        python("AssumeRoot"),
        python("TagResource"),
    ];
    assert_eq!(
        rows(
            &diagnose(&log.concat(), "--format json").json()["denials"],
            "action inferred line"
        ),
        [
            "s3:ListBucket true 1",
            "elasticloadbalancing:AddTags true 2",
            "null false 3",
            "s3:ListBucket true 4",
            "sts:AssumeRoot true 5",
            "null false 6"
        ]
    );
    diagnose(&log[0], "").says("s3:ListBucket, inferred from the call ListObjectsV2");
}

#[test]
fn a_thousand_retries_are_one_entry() {
    let mut rng = fastrand::Rng::with_seed(1);
    let retry = |number| {
        let resource = format!(
            "on resource: arn:aws:ec2:eu-west-1:111122223333:volume/vol-{:017x}, request id: {number}",
            rng.u64(..)
        );
        refusal(&format!("otter/{number}"), "ec2:CreateVolume", &resource)
    };
    let log = format!("starting\n{}", (0..1000).map(retry).collect::<String>());
    assert_eq!(
        rows(
            &diagnose(&log, "--format json").json()["denials"],
            "action count line"
        ),
        ["ec2:CreateVolume 1000 2"]
    );
    diagnose(&log, "")
        .says("(1000 times, first at line 2)")
        .never_says("request id");
}

#[test]
fn other_principals_accounts_and_chosen_names_stay_apart() {
    let denials = [
        ("a/s", "111122223333:logs-1"),
        ("b/s", "111122223333:logs-1"),
        ("a/s", "111122223333:logs-2"),
        ("a/s", "444455556666:logs-1"),
        ("a/t", "111122223333:logs-2"),
    ];
    let log = denials.map(|(who, queue)| {
        refusal(
            who,
            "sqs:SendMessage",
            &format!("on resource: arn:aws:sqs:eu-west-1:{queue}"),
        )
    });
    assert_eq!(
        rows(
            &diagnose(&log.concat(), "--format json").json()["denials"],
            "line count"
        ),
        ["1 1", "2 1", "3 2", "4 1"]
    );
}

#[test]
fn several_logs_are_counted_together_and_named() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.log", "fine\n")
        .write("b.log", format!("\n{}", refusal("a/s", "iam:GetRole", "")));
    let run = sandbox.run_args(
        &["diagnose", "a.log", "b.log", "-", "--format=json"],
        &refusal("a/s", "iam:GetRole", ""),
    );
    assert_eq!(
        rows(&run.json()["denials"], "file line count"),
        ["b.log 2 2"]
    );
}

#[test]
fn a_log_with_no_denial_exits_0_with_empty_lists() {
    let found = diagnose(&fixture("no-denial.log"), "--format json")
        .exits(0)
        .json();
    assert_eq!(found["schema"], "iamready.diagnosis/v1");
    assert_eq!(
        (
            rows(&found["denials"], "action"),
            rows(&found["other"], "id")
        ),
        (vec![], vec![])
    );
}

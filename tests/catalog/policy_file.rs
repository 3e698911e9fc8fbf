//! `-f policy.json`: whatever a policy allows is what is needed.

use serde_json::{Value, json};

use crate::support::account::{admin, allow, deny, policy, with};
use crate::support::shared::{files, shared};
use crate::support::{Run, Sandbox};

fn check(needed: &Value, granted: &Value) -> Run {
    let sandbox = Sandbox::new();
    sandbox
        .write("vendor.json", format!("{needed:#}"))
        .write("granted.json", granted);
    sandbox.report("check -f vendor.json --against granted.json")
}

/// Each as "ACTION RESOURCE".
fn needs(statements: impl IntoIterator<Item = Value>) -> Vec<String> {
    let findings = check(&policy(statements), &admin()).exits(0).findings();
    let line = |finding: &Value| {
        ["action", "resource"]
            .map(|field| finding[field].as_str().unwrap())
            .join(" ")
    };
    findings.iter().map(line).collect()
}

#[test]
fn wildcards_become_the_actions_that_they_match() {
    let queue = "arn:aws:sqs:eu-west-1:111122223333:jobs";
    let expected = ["DeleteMessage", "ReceiveMessage", "SendMessage"]
        .map(|action| format!("sqs:{action} {queue}"));
    assert_eq!(needs([allow("SQS:*Message", queue)]), expected);
}

#[test]
fn a_gap_names_its_statement_and_line() {
    let needed = policy([
        allow("s3:ListAllMyBuckets", "*"),
        with(allow("s3:GetObject", "arn:aws:s3:::b/*"), "Sid", "Read"),
    ]);
    let run = check(&needed, &policy([allow("s3:List*", "*")])).exits(1);
    assert_eq!(run.gaps(), ["caller s3:GetObject denied no-allow"]);
    let gap = &run.findings()[0];
    assert!(gap["reason"].as_str().unwrap().contains("Read"));
    assert_eq!(gap["origin"], json!({ "file": "vendor.json", "line": 13 }));
}

#[test]
fn actions_are_asked_only_of_resources_that_they_take() {
    let expected = [
        "s3:GetObject arn:aws:s3:::b/*",
        "s3:ListBucket arn:aws:s3:::b",
    ];
    assert_eq!(
        needs([allow(
            "s3:GetObject s3:ListBucket",
            "arn:aws:s3:::b arn:aws:s3:::b/*"
        )]),
        expected
    );
    assert_eq!(
        needs([allow(
            "s3:TagResource s3:GetAccessPointPolicy",
            "arn:aws:s3:::*"
        )]),
        [
            "s3:TagResource arn:aws:s3:::*",
            "s3:GetAccessPointPolicy arn:aws:s3:::*"
        ]
    );
}

#[test]
fn what_the_policy_itself_denies_is_not_needed() {
    let statements = [
        allow("s3:CreateBucket s3:DeleteBucket", "arn:aws:s3:::b"),
        deny("s3:Delete*", "*"),
    ];
    assert_eq!(needs(statements), ["s3:CreateBucket arn:aws:s3:::b"]);
}

#[test]
fn each_value_of_a_condition_is_a_need() {
    let passing_to = |services: Value| {
        let condition = json!({ "StringEquals": { "iam:PassedToService": services } });
        policy([with(allow("iam:PassRole", "*"), "Condition", condition)])
    };
    let needed = passing_to(json!(["ec2.amazonaws.com", "eks.amazonaws.com"]));
    check(&needed, &needed).exits(0);
    let findings = check(&needed, &passing_to(json!("ec2.amazonaws.com")))
        .exits(1)
        .findings();
    let denied: Vec<_> = findings
        .iter()
        .filter(|one| one["verdict"] == "denied")
        .map(|one| &one["context"])
        .collect();
    assert_eq!(
        denied,
        [&json!({ "iam:PassedToService": "eks.amazonaws.com" })]
    );
}

#[test]
fn an_action_that_does_not_exist_is_unknown_even_to_an_administrator() {
    let run = check(
        &policy([allow("s3:GetObjetc s3:Zzz* s3:ListAllMyBuckets", "*")]),
        &admin(),
    )
    .exits(3);
    assert_eq!(
        run.gaps(),
        [
            "caller s3:GetObjetc unknown unsupported",
            "caller s3:Zzz* unknown unsupported"
        ]
    );
}

#[test]
fn a_policy_that_does_not_say_what_is_needed_is_refused() {
    check(&policy([deny("s3:*", "*")]), &admin()).refuses(&["allows nothing", "--scp"]);
    let elsewhere =
        json!({ "Effect": "Allow", "Action": "s3:GetObject", "NotResource": "arn:aws:s3:::b/*" });
    check(&policy([elsewhere]), &admin()).refuses(&["vendor.json:4:", "NotResource"]);
}

mod conformance {
    use super::*;

    /// A vendor's policy may name an action that AWS lacks, which is unknown to anyone.
    #[test]
    #[ignore = "reads ../shared"]
    fn every_vendors_policy_passes_for_an_administrator_and_for_its_own_holder() {
        let upstream = shared("reference/aws/upstream");
        let sandbox = Sandbox::new();
        sandbox.write("admin.json", admin());
        let mut checked = 0;
        for file in files(&upstream) {
            let parsed = serde_json::from_slice::<Value>(&std::fs::read(&file).unwrap());
            let Some(document) = parsed
                .ok()
                .filter(|document| document.get("Statement").is_some())
            else {
                continue;
            };
            // A bare policy has no holder whose tags could be read, and a negated test does not say what is sent.
            let leaves_keys_open = ["${aws:PrincipalTag/", "StringNot"]
                .iter()
                .any(|mark| document.to_string().contains(mark));
            let open = if leaves_keys_open { ",condition" } else { "" };
            sandbox.write("vendor.json", document);
            for (grants, open) in [("admin.json", ""), ("vendor.json", open)] {
                let run = sandbox.report(&format!(
                    "check -f vendor.json --against {grants} --allow-unknown=unsupported{open}"
                ));
                assert_eq!(
                    run.code,
                    0,
                    "{} against {grants}: {} {:#?}",
                    file.display(),
                    run.stderr,
                    run.gaps()
                );
            }
            checked += 1;
        }
        println!("{checked} vendors' policies");
        assert!(checked > 20);
    }
}

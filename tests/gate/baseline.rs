//! `--baseline`.

use serde_json::Value;

use super::{TKG, project};
use crate::support::Sandbox;
use crate::support::account::{allow, policy, with};

const CAN: &str = "can sqs:ListQueues sns:ListTopics s3:ListAllMyBuckets --against p.json";

/// Checks the statements `now` against a baseline of `before`.
fn since(before: Value, now: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    let old = sandbox.write("p.json", policy([before])).report(CAN).stdout;
    sandbox
        .write("old.json", old)
        .write("p.json", policy([now]));
    sandbox
}

#[test]
fn only_new_gaps_fail_and_closed_ones_are_listed() {
    let line = format!("{CAN} --baseline old.json");
    let better = since(allow("sqs:*", "*"), allow("sqs:* sns:*", "*"));
    better
        .run(&line)
        .exits(0)
        .says("No new gaps: 1 in the baseline")
        .says("Fixed:    caller: sns:ListTopics on *");
    let report = better.report(&line).json();
    assert_eq!(
        (&report["fixed"][0]["action"], report["fixed"].get(1)),
        (&"sns:ListTopics".into(), None)
    );
    let worse = since(allow("sqs:*", "*"), allow("sns:*", "*"))
        .report(&line)
        .exits(1)
        .json();
    assert_eq!(
        (&worse["summary"]["denied"], &worse["summary"]["baseline"]),
        (&1.into(), &1.into())
    );
}

#[test]
fn a_doubt_that_becomes_a_denial_is_new() {
    let doubtful = with(
        allow("*", "*"),
        "Condition",
        serde_json::json!({ "Bool": { "aws:MultiFactorAuthPresent": true } }),
    );
    let line = format!("{CAN} --baseline old.json");
    since(doubtful.clone(), allow("ec2:*", "*"))
        .run(&line)
        .exits(1);
    since(allow("ec2:*", "*"), doubtful).run(&line).exits(0);
}

#[test]
fn what_was_not_looked_at_is_not_fixed() {
    let sandbox = project(TKG);
    sandbox.write("old.json", sandbox.report("check").stdout);
    for narrower in ["--identity nodes", "--phase delete"] {
        sandbox
            .run(&format!("check --baseline old.json {narrower}"))
            .exits(0)
            .never_says("Fixed");
    }
}

#[test]
fn a_waived_gap_does_not_outlive_its_waiver_in_a_baseline() {
    let old = project(&format!(
        "{TKG}waivers: [{{ reason: r, identity: caller }}]"
    ))
    .report("check")
    .exits(0)
    .stdout;
    project(TKG)
        .write("old.json", old)
        .run("check --baseline old.json")
        .exits(1);
}

#[test]
fn a_report_of_the_first_format_opens_and_a_newer_or_cut_one_is_refused() {
    let sandbox = since(allow("*", "*"), allow("sqs:*", "*"));
    sandbox
        .fixture("formats/report-v1.json")
        .run(&format!("{CAN} --baseline report-v1.json"))
        .exits(0)
        .says("2 in the baseline");
    let old = sandbox.read("report-v1.json");
    for (text, phrase) in [
        (old.replace("/v1", "/v2"), "upgrade iamready"),
        (old[..old.len() / 2].to_owned(), "cut short"),
    ] {
        sandbox
            .write("old.json", text)
            .run(&format!("{CAN} --baseline old.json"))
            .refuses(&[phrase]);
    }
}

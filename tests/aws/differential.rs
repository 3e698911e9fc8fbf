//! The evaluator against iam-simulate, on generated cases (`make differential`).
//!
//! A case on which they differ is taken apart into single tests of a resource or a condition. It is settled only if one
//! of those differs too, and in a way on which AWS's own answer is on record.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::request::{Answer, ask_case};
use crate::support::account::{items, policy};
use crate::support::peer::iam_simulate;

/// Its SQS example has a variable at the start of an ARN's resource part.
const DOCUMENTED: &str =
    "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_variables.html";
const CASES: usize = 10_000;
const REQUESTS: [(&str, &str); 4] = [
    ("s3:GetObject", "arn:aws:s3:::logs/red/a:b.json"),
    (
        "ec2:TerminateInstances",
        "arn:aws:ec2:eu-west-1:111122223333:instance/i-0a",
    ),
    ("sqs:SendMessage", "arn:aws:sqs:us-east-1:111122223333:red"),
    ("iam:ListRoles", "*"),
];
const ACTIONS: &str =
    "* * * s3:* S3:get* ec2:*Instances ec2:?erminate* sqs:SendMessage iam:List* kms:Decrypt";
const RESOURCES: &str = "* * * * * * arn:aws:s3:::logs/* arn:aws:s3:::Logs/* arn:aws:s3:::*/r?d/*.json arn:aws:ec2:*:*:instance/* \
    arn:aws:ec2:eu-*:instance/* arn:aws:sqs:*:111122223333:* arn:aws:*:*:*:* arn:aws:s3:::logs/${aws:PrincipalTag/team}/* \
    arn:aws:sqs:*:*:${aws:PrincipalTag/team} arn:aws:s3:::logs/${*}";
/// Operators, a key, the values that a policy may list, and those that a request may carry.
const TESTS: [[&str; 4]; 7] = [
    [
        STRINGS,
        "aws:PrincipalTag/team",
        "red RED blue r* ?ed",
        "red blue Red",
    ],
    [
        STRINGS,
        "aws:TagKeys",
        "red blue b* ${aws:PrincipalTag/team}",
        "red blue green",
    ],
    [
        "NumericEquals NumericNotEquals NumericLessThan NumericGreaterThanEquals",
        "aws:MultiFactorAuthAge",
        "10 3600 10.5",
        "10 11 7200",
    ],
    [
        "DateLessThan DateGreaterThan DateEquals DateNotEquals",
        "aws:CurrentTime",
        "2026-01-01T00:00:00Z 2030-06-01T12:00:00+02:00",
        "2026-01-01T00:00:00Z 2028-01-01T00:00:00Z",
    ],
    [
        "IpAddress NotIpAddress",
        "aws:SourceIp",
        "10.0.0.0/8 192.0.2.7/32 2001:db8::/32",
        "10.1.2.3 192.0.2.8 2001:db8::1",
    ],
    ["Bool", "aws:SecureTransport", "true false", "true false"],
    [
        "ArnLike ArnNotLike ArnEquals ArnNotEquals",
        "aws:SourceArn",
        "arn:aws:sns:*:*:red arn:aws:*:us-*:*:* arn:aws:s3:::logs",
        "arn:aws:sns:us-east-1:111122223333:red arn:aws:s3:::logs",
    ],
];
const STRINGS: &str = "StringEquals StringNotEquals StringLike StringNotLike StringEqualsIgnoreCase StringNotEqualsIgnoreCase";

fn one(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(words.split_whitespace().collect::<Vec<_>>())
        .unwrap()
}

fn some(rng: &mut Rng, words: &'static str) -> Value {
    (0..rng.usize(1..3)).map(|_| one(rng, words)).collect()
}

fn statement(rng: &mut Rng) -> Value {
    let mut statement = json!({ "Effect": one(rng, "Allow Allow Allow Deny") });
    statement[one(rng, "Action Action Action Action NotAction")] = some(rng, ACTIONS);
    statement[one(rng, "Resource Resource Resource Resource NotResource")] = some(rng, RESOURCES);
    for _ in 0..rng.usize(0..3) {
        let [operators, key, listed, _] = rng.choice(TESTS).unwrap();
        let prefix = rng
            .choice(["", "", "", "ForAllValues:", "ForAnyValue:"])
            .unwrap();
        let (operator, values) = match rng.u8(..8) {
            0 => ("Null".to_owned(), one(rng, "true false").into()),
            1 | 2 => (
                format!("{}IfExists", one(rng, operators)),
                some(rng, listed),
            ),
            _ => (one(rng, operators).to_owned(), some(rng, listed)),
        };
        statement["Condition"][format!("{prefix}{operator}")][key] = values;
    }
    statement
}

fn generated(rng: &mut Rng) -> Value {
    let mut policies = |chance: u8| {
        let is_there = rng.u8(..4) < chance;
        Vec::from_iter(is_there.then(|| policy((0..rng.usize(1..4)).map(|_| statement(rng)))))
    };
    let (identity, boundary, level) = (policies(4), policies(1), policies(1));
    let mut context = json!({});
    for [_, key, _, carried] in TESTS {
        if rng.u8(..4) > 0 {
            context[key] = if key == "aws:TagKeys" {
                some(rng, carried)
            } else {
                one(rng, carried).into()
            };
        }
    }
    let (action, resource) = rng.choice(REQUESTS).unwrap();
    let scps = Vec::from_iter((!level.is_empty()).then_some(level));
    json!({ "identity": identity, "boundary": boundary, "scps": scps, "action": action, "resource": resource, "context": context })
}

fn ours(case: &Value) -> &'static str {
    match ask_case(case) {
        Answer::Allowed => "Allowed",
        Answer::ExplicitDeny => "ExplicitlyDenied",
        Answer::ImplicitDeny => "ImplicitlyDenied",
        Answer::Unknown => "Unknown",
    }
}

/// The same request against each single resource pattern and condition of the case.
fn parts(case: &Value) -> Vec<Value> {
    let policies = items(&case["identity"])
        .iter()
        .chain(items(&case["boundary"]))
        .chain(items(&case["scps"]).iter().flat_map(items));
    let mut parts = Vec::new();
    for statement in policies.flat_map(|policy| items(&policy["Statement"])) {
        let effect = &statement["Effect"];
        for key in ["Resource", "NotResource"] {
            parts.extend(
                items(&statement[key])
                    .iter()
                    .map(|pattern| json!({ "Effect": effect, "Action": "*", key: pattern })),
            );
        }
        for (operator, tests) in statement["Condition"].as_object().into_iter().flatten() {
            let test = |(key, values): (&String, _)| json!({ "Effect": effect, "Action": "*", "Resource": "*", "Condition": { operator: { key: values } } });
            parts.extend(tests.as_object().unwrap().iter().map(test));
        }
    }
    let alone = |part| {
        let mut alone = case.clone();
        (alone["identity"], alone["boundary"], alone["scps"]) =
            (json!([policy([part])]), json!([]), json!([]));
        alone
    };
    parts.into_iter().map(alone).collect()
}

/// Where AWS answers a single test like this one as we do: a case of `fixtures/aws/observed.jsonl`, or its manual.
fn precedent(part: &Value) -> Option<&'static str> {
    let (statement, context) = (&part["identity"][0]["Statement"][0], &part["context"]);
    let lacks_variable =
        statement.to_string().contains("${aws:") && context["aws:PrincipalTag/team"].is_null();
    let Some((operator, tests)) = statement["Condition"]
        .as_object()
        .and_then(|all| all.iter().next())
    else {
        return match statement.to_string() {
            _ if lacks_variable => Some("absent-variable-not-resource-deny"),
            text if text.contains(":eu-*:instance") => Some("resource-star-ending-region-runs-on"),
            text if text.contains(":sqs:*:*:${") && part["resource"] != "*" => Some(DOCUMENTED),
            _ if part["resource"] == "*" => Some("arn-pattern-does-not-match-star-request"),
            _ => None,
        };
    };
    let carried = &context[tests.as_object()?.keys().next()?];
    match (operator.as_str(), carried) {
        ("ForAllValues:Null", Value::Null) => Some("absent-for-all-null-false"),
        ("ForAnyValue:Null", Value::Null) => Some("absent-for-any-null-true"),
        // Observed without a set prefix: a variable that has no single value matches nothing.
        (negated, _) if lacks_variable && negated.contains("StringNot") => {
            Some("list-variable-not-equals-deny")
        }
        _ => None,
    }
}

#[test]
#[ignore = "needs iam-simulate"]
fn every_difference_is_one_that_aws_has_settled() {
    let mut rng = Rng::with_seed(1);
    let cases: Vec<Value> = (0..CASES).map(|_| generated(&mut rng)).collect();
    let differ = |cases: &[Value]| -> Vec<bool> {
        cases
            .iter()
            .zip(iam_simulate(cases).0)
            .map(|(case, theirs)| ours(case) != theirs)
            .collect()
    };
    let differing: Vec<&Value> = cases
        .iter()
        .zip(differ(&cases))
        .filter_map(|(case, differs)| differs.then_some(case))
        .collect();
    let parts: Vec<Vec<Value>> = differing.iter().map(|case| parts(case)).collect();
    let mut part_differs = differ(&parts.concat()).into_iter();
    let (mut settled, mut open) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for (case, parts) in differing.iter().zip(&parts) {
        let culprits: Vec<&Value> = parts
            .iter()
            .filter(|_| part_differs.next().unwrap())
            .collect();
        match (
            culprits.iter().find(|part| precedent(part).is_none()),
            culprits.first(),
        ) {
            (None, Some(first)) => *settled.entry(precedent(first).unwrap()).or_default() += 1,
            (Some(part), _) => open.push(format!(
                "ours {}: {} {} {}",
                ours(part),
                part["identity"][0]["Statement"][0],
                part["resource"],
                part["context"]
            )),
            (None, None) => open.push(format!("ours {}: {case}", ours(case))),
        }
    }
    let mut answers = BTreeMap::<&str, usize>::new();
    cases
        .iter()
        .for_each(|case| *answers.entry(ours(case)).or_default() += 1);
    println!(
        "{CASES} cases: {answers:?}; {} agree; settled by AWS's answer: {settled:#?}",
        CASES - differing.len()
    );
    assert!(settled.keys().all(|id| *id == DOCUMENTED
        || include_str!("../../fixtures/aws/observed.jsonl").contains(&format!("\"{id}\""))));
    assert!(
        open.is_empty(),
        "{} are open:\n{}",
        open.len(),
        open.join("\n")
    );
}

//! Evaluation vectors: answers that AWS gave to others, and iam-simulate's test cases.

use std::collections::BTreeMap;

use iamready::aws::holder::Holder;
use serde_json::{Value, json};

use crate::aws::request::{Answer, ask_as, ask_case, layers, with_further};
use crate::support::account::{allow, items, policy};
use crate::support::shared::{files, shared};
use crate::support::{Run, Sandbox};

#[test]
fn every_answer_observed_of_aws_is_ours() {
    let cases: Vec<Value> = include_str!("../../../fixtures/aws/observed.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(cases.len(), 51);
    for case in &cases {
        let answer = ask_case(case);
        assert_eq!(
            format!("{answer:?}").to_lowercase(),
            case["expect"].as_str().unwrap().to_lowercase(),
            "{}",
            case["id"]
        );
    }
    println!("aws-observed: {0} of {0}", cases.len());
}

/// By AWS's manual, no implicit deny in a session policy limits what a resource grants to the session itself:
/// <https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_evaluation-logic.html>
const AGAINST_THE_MANUAL: &str = "core/sessionPolicies.json: Implicit deny in session policy denies even if session ARN in resource policy";

/// Some cases write a bare ARN as a `Principal`, which AWS refuses.
fn with_kinds_of_principals(written: &Value) -> Value {
    let statements = items(&written["Statement"])
        .iter()
        .cloned()
        .map(|mut statement| {
            if statement["Principal"].is_string() {
                statement["Principal"] = json!({ "AWS": statement["Principal"] });
            }
            statement
        });
    policy(statements)
}

/// The two folders lay a case out differently.
struct Vector<'a> {
    given: &'a Value,
    mode: &'a Value,
    expected: Answer,
    /// The request's `*` stands for some resource of the action's type.
    is_wildcard: bool,
}

impl<'a> Vector<'a> {
    fn new(case: &'a Value) -> Self {
        let (given, mode, expected) = match case["simulation"].get("request") {
            Some(_) => (
                &case["simulation"],
                &case["simulationOptions"]["simulationMode"],
                &case["expected"]["overallResult"],
            ),
            None => (
                case,
                &case["simulation"]["mode"],
                &case["expected"]["response"],
            ),
        };
        let expected = match expected.as_str() {
            Some("Allowed") => Answer::Allowed,
            Some("ExplicitlyDenied") => Answer::ExplicitDeny,
            Some("ImplicitlyDenied") => Answer::ImplicitDeny,
            _ => Answer::Unknown,
        };
        Self {
            given,
            mode,
            expected,
            is_wildcard: case["expected"]["resultType"] == "wildcard",
        }
    }

    fn text(&self, path: &str) -> &'a str {
        self.given
            .pointer(path)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    fn why_skipped(&self) -> Option<&'static str> {
        let has = |key: &str| !items(&self.given[key]).is_empty();
        let reasons = [
            (
                self.mode == "Discovery",
                "Discovery mode, which AWS does not have",
            ),
            (has("endpointPolicies"), "a VPC endpoint policy"),
            (
                self.expected == Answer::Unknown,
                "iam-simulate's own input validation",
            ),
            (
                self.given["identityPolicies"]
                    .to_string()
                    .contains("\"Principal\":"),
                "an identity policy with a Principal, which IAM refuses",
            ),
        ];
        reasons
            .into_iter()
            .find(|(applies, _)| *applies)
            .map(|(_, why)| why)
    }

    fn policies(list: &Value) -> Vec<Value> {
        items(list)
            .iter()
            .map(|policy| policy.get("policy").unwrap_or(policy).clone())
            .collect()
    }

    fn answer(&self) -> Answer {
        let (given, request) = (self.given, &self.given["request"]);
        let boundary = [
            Self::policies(&given["permissionBoundaries"]),
            Self::policies(&given["permissionBoundaryPolicies"]),
        ]
        .concat();
        let scps = items(&given["serviceControlPolicies"])
            .iter()
            .map(|level| Self::policies(&level["policies"]))
            .collect();
        let context = request
            .get("context")
            .unwrap_or(&request["contextVariables"]);
        let rcps = items(&given["resourceControlPolicies"])
            .iter()
            .flat_map(|level| Self::policies(&level["policies"]));
        let own = layers(Self::policies(&given["identityPolicies"]), boundary, scps);
        ask_as(
            self.text("/request/principal"),
            self.text("/request/resource/accountId"),
            &with_further(
                own,
                &given["sessionPolicy"],
                rcps.collect(),
                &given["resourcePolicy"],
            ),
            self.text("/request/action"),
            self.text("/request/resource/resource"),
            context,
        )
    }

    /// iam-simulate reads a `*` in the request as "some resource that fits", so it allows where iamready says allowed
    /// or `narrower-scope`.
    fn some_resource_is_allowed(&self) -> bool {
        let findings = self.run().findings();
        (findings.iter()).any(|it| it["verdict"] == "allowed" || it["cause"] == "narrower-scope")
    }

    /// IAM's manual, on the element: "You must use the Principal element in resource-based policies."
    fn is_refused_by_aws(&self) -> bool {
        let mut statements = items(&self.given["resourcePolicy"]["Statement"]).iter();
        statements.any(|it| it.get("Principal").or(it.get("NotPrincipal")).is_none())
    }

    fn run(&self) -> Run {
        let (given, sandbox) = (self.given, Sandbox::new());
        let mut args: Vec<String> = [
            "can",
            self.text("/request/action"),
            "--resource",
            self.text("/request/resource/resource"),
        ]
        .map(str::to_owned)
        .to_vec();
        args.extend(
            [
                "--principal",
                self.text("/request/principal"),
                "--missing-context",
                "absent",
                "--format",
                "json",
            ]
            .map(str::to_owned),
        );
        for (flag, key) in [
            ("--against", "identityPolicies"),
            ("--boundary", "permissionBoundaries"),
            ("--boundary", "permissionBoundaryPolicies"),
        ] {
            for (index, policy) in Self::policies(&given[key]).iter().enumerate() {
                sandbox.write(&format!("{key}{index}.json"), policy);
                args.push(format!("{flag}={key}{index}.json"));
            }
        }
        sandbox.write("idle.json", policy([allow("ec2:DescribeRegions", "*")]));
        args.push("--against=idle.json".to_owned());
        let resource = self.text("/request/resource/resource");
        if let (Some(holder), false) = (Holder::of(resource), given["resourcePolicy"].is_null()) {
            sandbox.write(
                "resource.json",
                with_kinds_of_principals(&given["resourcePolicy"]),
            );
            args.push(format!("--resource-policy={}=resource.json", holder.arn));
        }
        args.push(format!(
            "--context=aws:ResourceAccount={}",
            self.text("/request/resource/accountId")
        ));
        let context = given["request"]
            .get("context")
            .unwrap_or(&given["request"]["contextVariables"]);
        for (key, values) in context.as_object().into_iter().flatten() {
            args.extend(
                items(values)
                    .iter()
                    .map(|value| format!("--context={key}={}", value.as_str().unwrap())),
            );
        }
        sandbox.run_args(&args.iter().map(String::as_str).collect::<Vec<_>>(), "")
    }

    fn agrees(&self) -> bool {
        let resource = self.text("/request/resource/resource");
        let is_pattern = resource.contains('*')
            && (resource != "*" || self.is_wildcard)
            && match &self.given["resourcePolicy"] {
                Value::Null => !items(&self.given["identityPolicies"]).is_empty(),
                // The flag takes the policy of one resource.
                _ => Holder::of(resource).is_some_and(|holder| holder.is_named()),
            };
        if is_pattern {
            self.some_resource_is_allowed() == (self.expected == Answer::Allowed)
        } else {
            self.answer() == self.expected
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn iam_simulate_agrees_wherever_it_uses_only_layers_that_we_model() {
    let folder = shared("reference/aws-api/vectors/iam-simulate");
    let (mut agreed, mut differing, mut skipped) =
        (0, Vec::new(), BTreeMap::<&str, Vec<String>>::new());
    for path in files(&folder)
        .into_iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
    {
        for case in
            serde_json::from_str::<Vec<Value>>(&std::fs::read_to_string(&path).unwrap()).unwrap()
        {
            let (vector, name) = (
                Vector::new(&case),
                format!(
                    "{}: {}",
                    path.strip_prefix(&folder).unwrap().display(),
                    case["name"].as_str().unwrap()
                ),
            );
            match vector.why_skipped() {
                Some(why) => skipped.entry(why).or_default().push(name),
                None if vector.is_refused_by_aws() => {
                    vector.run().refuses(&["no `Principal`"]);
                    println!("AWS refuses its resource policy, and so do we: {name}");
                }
                None if vector.agrees() => agreed += 1,
                None if name == AGAINST_THE_MANUAL => {
                    println!("AWS's manual says otherwise: {name}")
                }
                None => differing.push(name),
            }
        }
    }
    for (why, names) in &skipped {
        println!(
            "skipped {} for {why}:\n  {}",
            names.len(),
            names.join("\n  ")
        );
    }
    println!(
        "iam-simulate: {agreed} agree, {} differ, {} skipped",
        differing.len(),
        skipped.values().map(Vec::len).sum::<usize>()
    );
    assert!(differing.is_empty() && agreed > 100, "{differing:#?}");
}

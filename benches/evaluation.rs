//! The evaluator on one thread beside iam-simulate: TKG's requests, against the policy that iamready writes for them.

use std::hint::black_box;
use std::time::Instant;

use iamready::aws::policy::{Dialect, Evaluation, KeyState, Keys, Layer, Layers, Policy};
use iamready::input::Source;
use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::account::Account;
use crate::support::peer::iam_simulate;

const ROUNDS: u32 = 500;

struct NoKeys;

impl Keys for NoKeys {
    fn get(&self, _: &str) -> KeyState<'_> {
        KeyState::Absent
    }

    fn is_list(&self, _: &str) -> bool {
        false
    }
}

pub fn run() {
    let sandbox = Sandbox::new();
    let document = sandbox
        .run("policy tkg-aws --identity control-plane")
        .exits(0)
        .json();
    let report = sandbox
        .write("account.json", Account::demo())
        .report("check tkg-aws --principal deployer --region eu-west-1 --against account.json");
    let concrete = |resource: &str| {
        if resource == "*" {
            resource.to_owned()
        } else {
            resource.replace('*', "sample")
        }
    };
    let request = |finding: &Value| {
        (
            finding["action"].as_str().unwrap().to_owned(),
            concrete(finding["resource"].as_str().unwrap()),
        )
    };
    let requests: Vec<(String, String)> = report.findings().iter().map(request).collect();

    let cases = requests.iter().map(|(action, resource)| {
        json!({ "identity": [document], "boundary": [], "scps": [], "action": action, "resource": resource, "context": {} })
    });
    let (theirs, their_seconds) = iam_simulate(&cases.collect::<Vec<_>>());

    // Each round parses the policy once, as a check does.
    let evaluate = || -> Vec<bool> {
        let policy = Policy::parse(
            &Source::new("policy", document.to_string())
                .documents()
                .unwrap()[0],
            Dialect::Stored,
        )
        .unwrap();
        let layers = Layers(vec![(Layer::Identity, vec![("policy", &policy)])]);
        let decide = |(action, resource): &(String, String)| {
            layers.rules_for(action).decide(resource, &NoKeys)
        };
        requests
            .iter()
            .map(|request| matches!(decide(request), Evaluation::Allowed(_)))
            .collect()
    };
    assert!(
        evaluate()
            .into_iter()
            .eq(theirs.iter().map(|answer| answer == "Allowed")),
        "the answers differ"
    );
    let start = Instant::now();
    (0..ROUNDS).for_each(|_| drop(black_box(evaluate())));
    let [ours, theirs] = [(start.elapsed() / ROUNDS).as_secs_f64(), their_seconds]
        .map(|seconds| requests.len() as f64 / seconds);
    let statements = document["Statement"].as_array().unwrap().len();
    println!(
        "{} requests, {statements} statements: {ours:.0} a second; iam-simulate {theirs:.0}; {:.0} times",
        requests.len(),
        ours / theirs
    );
}

//! The catalog against the calls that `make drift` recorded from the controllers' source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::support::account::items;
use crate::support::{Sandbox, repository};

#[derive(Deserialize)]
struct Recorded {
    /// `package:Operation`, as the Go SDK names them.
    calls: BTreeSet<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Excuse {
    /// The action of another name that authorizes the call.
    Action(String),
    Reason(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Excused {
    /// IAM's prefix, by SDK package, where they differ.
    prefixes: BTreeMap<String, String>,
    /// By workload, then by call.
    calls: BTreeMap<String, BTreeMap<String, Excuse>>,
}

fn read<T: DeserializeOwned>(name: &str) -> T {
    let text = fs::read_to_string(repository("data/upstream").join(name)).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// Those of the first identity, which is the controller, in lower case.
fn actions(workload: &str) -> BTreeSet<String> {
    let shown = Sandbox::new()
        .run(&format!("catalog show {workload} --format json"))
        .exits(0)
        .json();
    items(&shown["workloads"][0]["identities"][0]["needs"])
        .iter()
        .filter(|need| need["by"].is_null())
        .flat_map(|need| items(&need["actions"]))
        .map(|action| action.as_str().unwrap().to_lowercase())
        .collect()
}

#[test]
fn each_call_is_in_the_catalog_or_has_an_excuse_that_it_needs() {
    let recorded: BTreeMap<String, Recorded> = read("calls.json");
    let excused: Excused = read("excused.json");
    let mut faults = Vec::new();
    for (workload, facts) in &recorded {
        let listed = actions(workload);
        for call in &facts.calls {
            let (package, operation) = call.split_once(':').unwrap();
            let prefix = excused
                .prefixes
                .get(package)
                .map_or(package, String::as_str);
            let namesake = format!("{prefix}:{operation}").to_lowercase();
            let fault = match excused.calls.get(workload).and_then(|all| all.get(call)) {
                None if !listed.contains(&namesake) => "is neither in the catalog nor excused",
                Some(Excuse::Action(action)) if !listed.contains(&action.to_lowercase()) => {
                    "needs an action that the catalog lacks"
                }
                Some(Excuse::Action(action)) if action.eq_ignore_ascii_case(&namesake) => {
                    "needs no excuse"
                }
                Some(Excuse::Reason(_)) if listed.contains(&namesake) => "needs no excuse",
                Some(Excuse::Reason(reason)) if reason.trim().is_empty() => "has an empty reason",
                _ => continue,
            };
            faults.push(format!("{workload}: {call} {fault}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn nothing_is_excused_that_is_not_called() {
    let recorded: BTreeMap<String, Recorded> = read("calls.json");
    let excused: Excused = read("excused.json");
    for (workload, excuses) in &excused.calls {
        for call in excuses.keys() {
            let is_called = recorded
                .get(workload)
                .is_some_and(|facts| facts.calls.contains(call));
            assert!(is_called, "{workload} does not call {call}");
        }
    }
    for package in excused.prefixes.keys() {
        let start = format!("{package}:");
        let is_called = recorded
            .values()
            .flat_map(|facts| &facts.calls)
            .any(|call| call.starts_with(&start));
        assert!(is_called, "nothing calls {package}");
    }
}

#[test]
fn every_ack_controller_has_its_calls_recorded() {
    let recorded: BTreeMap<String, Recorded> = read("calls.json");
    let list = Sandbox::new()
        .run("catalog list --format json")
        .exits(0)
        .json();
    let unrecorded: Vec<&str> = items(&list["workloads"])
        .iter()
        .map(|workload| workload["name"].as_str().unwrap())
        .filter(|name| name.starts_with("ack-") && !recorded.contains_key(*name))
        .collect();
    assert!(
        unrecorded.is_empty(),
        "run `make drift RECORD=1` for {unrecorded:?}"
    );
}

mod interop {
    use crate::support::{Sandbox, repository};

    const HOOKS: &str = r#"package queue

import (
	client "github.com/aws/aws-sdk-go-v2/service/sqs"
)

func sync() {
	api.CreateQueue(ctx, &client.CreateQueueInput{})
	api.PurgeQueue(ctx, &client.PurgeQueueInput{})
	// api.SendMessage(ctx, &client.SendMessageInput{})
}
"#;

    const TYPES: &str = r#"package v1

type Queue struct {
	metav1.TypeMeta `json:",inline"`
	Spec QueueSpec `json:"spec"`
}

type QueueSpec struct {
	Key *string `json:"kmsMasterKeyID,omitempty"`
	Audits []*Audit `json:"audits,omitempty"`
}

type Audit struct {
	Role *string `json:"roleARN,omitempty"`
}
"#;

    const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

    #[test]
    #[ignore = "needs python"]
    fn drift_lists_a_missing_call_and_a_new_role_field() {
        let sandbox = Sandbox::new();
        sandbox
            .write(
                "calls.json",
                r#"{"ack-sqs": {"fields": ["Queue spec.kmsMasterKeyID"]}}"#,
            )
            .write("excused.json", r#"{"prefixes": {}, "calls": {}}"#)
            .write(
                "all/sqs/go.mod",
                "module github.com/aws-controllers-k8s/sqs-controller\n",
            )
            .write("all/sqs/.git/HEAD", "ref: refs/heads/main\n")
            .write(
                "all/sqs/.git/packed-refs",
                format!("{COMMIT} refs/heads/main\n"),
            )
            .write("all/sqs/apis/v1/queue.go", TYPES)
            .write("all/sqs/pkg/hooks.go", HOOKS)
            .write(
                "all/sqs/pkg/hooks_test.go",
                HOOKS.replace("Purge", "Tested"),
            );
        let script = repository("tools/drift.py");
        let drift = |folder: &str| {
            let (script, program) = (script.to_str().unwrap(), env!("CARGO_BIN_EXE_iamready"));
            sandbox.tool(
                "python",
                &[script, program, folder, "--data", ".", "--record"],
            )
        };

        drift("all")
            .exits(1)
            .says("ack-sqs: the catalog lacks sqs:PurgeQueue (pkg/hooks.go:9)")
            .says("ack-sqs: new role or key field: Queue spec.audits.roleARN")
            .says("To look at: 2.");
        assert!(sandbox.read("calls.json").contains(COMMIT));

        sandbox.write(
            "excused.json",
            r#"{"prefixes": {}, "calls": {"ack-sqs": {"sqs:PurgeQueue": {"reason": "Made up"}}}}"#,
        );
        drift("all").exits(0);
        drift("all/sqs/pkg").exits(2).says("holds no checkout");
    }
}

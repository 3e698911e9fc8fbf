//! The ACK workloads against the controllers' own calls, policies and samples.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::vendors::{GAPS, has_only_its_known_gaps};
use super::workloads;
use crate::support::Sandbox;
use crate::support::account::{Account, admin, items};
use crate::support::shared::{document, files, shared};

type ActionsByKind = BTreeMap<String, BTreeSet<String>>;

fn texts(value: &Value) -> impl Iterator<Item = String> {
    items(value)
        .iter()
        .map(|text| text.as_str().unwrap().to_owned())
}

/// What each kind's controller calls, and what those calls imply.
fn called() -> ActionsByKind {
    let mut called = ActionsByKind::new();
    for (kind, facts) in document(&shared("reference/aws/facts/ack-operations.json"))["kinds"]
        .as_object()
        .unwrap()
    {
        let calls = facts["calls"]
            .as_object()
            .unwrap()
            .values()
            .chain([&facts["implied"]])
            .flat_map(items);
        let actions =
            calls.flat_map(|call| ["action", "directory_action", "actions"].map(|key| &call[key]));
        called.insert(kind.clone(), actions.flat_map(texts).collect());
    }
    let unreviewed = document(&shared(
        "reference/aws/facts/ack-operations-unreviewed.json",
    ));
    for (group, facts) in unreviewed["groups"].as_object().unwrap() {
        for (kind, phases) in facts["kinds"].as_object().unwrap() {
            let actions = ["create", "read", "update", "delete"]
                .into_iter()
                .flat_map(|phase| texts(&phases[phase]));
            called.insert(format!("{group}/{kind}"), actions.collect());
        }
    }
    called
}

#[test]
#[ignore = "reads ../shared"]
fn every_call_of_every_kind_is_in_the_catalog() {
    let called = called();
    let mut listed = ActionsByKind::new();
    for workload in workloads() {
        let shown = Sandbox::new()
            .run(&format!("catalog show {workload} --format json"))
            .json();
        for need in items(&shown["workloads"][0]["identities"][0]["needs"]) {
            let Some(kind) = need["kind"].as_str() else {
                continue;
            };
            listed
                .entry(kind.to_owned())
                .or_default()
                .extend(texts(&need["actions"]));
        }
    }
    assert_eq!(called.len(), 81);
    for (kind, actions) in &called {
        assert_eq!(actions - &listed[kind], BTreeSet::new(), "{kind}");
    }
    for gap in GAPS {
        assert!(
            gap.actions
                .iter()
                .all(|action| called[gap.kind].contains(*action)),
            "see {}",
            gap.evidence
        );
    }
}

#[test]
#[ignore = "reads ../shared"]
fn each_recommended_policy_has_only_its_known_gaps() {
    let reference = shared("reference/aws");
    let facts = document(&reference.join("facts/ack-recommended-policies.json"));
    let called = called();
    for workload in workloads() {
        // Upstream's files for these two are not JSON.
        if ["ack-cloudwatch", "ack-networkfirewall"].contains(&workload.as_str()) {
            continue;
        }
        let recommended = &facts["controllers"][workload.trim_start_matches("ack-")];
        let inline =
            texts(&recommended["inline_policy"]).map(|path| document(&reference.join(path)));
        let account = Account::new().role("controller", inline);
        let account = texts(&recommended["policy_arns"])
            .fold(account, |with, arn| with.attach("controller", &arn));
        let group = format!("{}.", workload.trim_start_matches("ack-"));
        if called.keys().any(|kind| kind.starts_with(&group)) {
            has_only_its_known_gaps(&workload, &account);
            continue;
        }
        // Elsewhere a denial has to rest on a source, or on the rules for tags and roles.
        let line = format!("check {workload} --against account.json --principal controller");
        for finding in Sandbox::new()
            .write("account.json", account)
            .report(&line)
            .findings()
        {
            let action = finding["action"].as_str().unwrap();
            let is_by_rule = action == "iam:PassRole" || action.contains("Tag");
            let is_guess = finding["inferred"] == true && !is_by_rule;
            assert!(
                !(is_guess && finding["verdict"] == "denied"),
                "{workload} {action}"
            );
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn every_sample_passes_for_an_administrator_and_with_its_own_policy() {
    let folder = shared("reference/aws/upstream/ack");
    let samples: Vec<_> = files(&folder)
        .into_iter()
        .filter(|file| file.parent().unwrap().ends_with("samples"))
        .collect();
    assert_eq!(samples.len(), 17);
    let sandbox = Sandbox::new();
    sandbox.write("admin.json", admin());
    for sample in samples {
        sandbox.write_bytes("sample.yaml", &std::fs::read(&sample).unwrap());
        sandbox
            .report("check -f sample.yaml --against admin.json")
            .exits(0);
        sandbox.write(
            "least.json",
            sandbox.run("policy -f sample.yaml").exits(0).stdout,
        );
        sandbox
            .report("check -f sample.yaml --against least.json")
            .exits(0);
    }
}

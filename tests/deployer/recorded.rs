//! The needs of real plans, against the calls that the real provider made for them on an emulator.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::account::{allow, deny, items, policy};
use crate::support::shared::{files, read_plan, shared};
use crate::support::{Sandbox, repository};

/// Each plan, and the phases of a recording that go with it.
const PLANS: [(&str, &[&str]); 3] = [
    ("plan", &["plan", "apply", "replan"]),
    ("update-plan", &["replan", "update"]),
    ("destroy-plan", &["destroy-plan", "destroy"]),
];

type Actions = BTreeSet<String>;

/// A count of hits among a count of tries.
#[derive(Default, Clone, Copy)]
struct Share(usize, usize);

impl Share {
    fn add(&mut self, hits: usize, tries: usize) {
        *self = Self(self.0 + hits, self.1 + tries);
    }

    fn percent(self) -> f64 {
        100.0 * self.0 as f64 / self.1 as f64
    }
}

#[derive(Default)]
struct Scores {
    recall: Share,
    precision: Share,
    overlay_precision: Share,
    falsely_denied: Share,
    named: Share,
}

fn texts<'a>(lists: impl IntoIterator<Item = &'a Value>) -> Actions {
    let all = lists.into_iter().flat_map(items);
    all.map(|it| it.as_str().unwrap().to_owned()).collect()
}

fn addresses(finding: &Value) -> impl Iterator<Item = &str> {
    let origins = [&finding["origin"]]
        .into_iter()
        .chain(items(&finding["other_origins"]));
    origins.filter_map(|origin| origin["address"].as_str())
}

/// A recording does not tell a data source from the resource of its name.
fn is_of_overlay(address: &str, overlay: &str) -> bool {
    let kind = address.split('.').find(|step| step.starts_with("aws_"));
    kind.is_some_and(|kind| overlay.contains(&format!("{kind}:")))
}

fn score(folder: &Path, overlay: &str, scores: &mut Scores) {
    let truth: Value =
        serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
    let (mut granted, mut recorded, mut right, mut of_overlay) = (
        Actions::new(),
        Actions::new(),
        Actions::new(),
        Actions::new(),
    );
    let sandbox = Sandbox::new();
    let check = "check -f plan.json --against policy.json --identity deployer";
    for (name, phases) in PLANS {
        let called = texts(phases.iter().map(|phase| &truth["phases"][phase]));
        let allowed = &called | &texts(phases.iter().map(|it| &truth["implied_not_recorded"][it]));
        sandbox.write("plan.json", read_plan(folder, name));
        let printed = sandbox.run("policy -f plan.json").exits(0).json();
        granted.extend(texts(
            items(&printed["Statement"]).iter().map(|it| &it["Action"]),
        ));

        sandbox.write(
            "policy.json",
            policy([allow(&Vec::from_iter(allowed.clone()).join(" "), "*")]),
        );
        let findings = sandbox.report(check).findings();
        let actions = |keep: &dyn Fn(&Value) -> bool| -> Actions {
            let kept = findings.iter().filter(|it| keep(it));
            kept.filter_map(|it| Some(it["action"].as_str()?.to_owned()))
                .collect()
        };
        let denied = actions(&|it| it["verdict"] == "denied");
        if !denied.is_empty() {
            println!("{} {name}: falsely denied {denied:?}", truth["name"]);
        }
        scores
            .falsely_denied
            .add(denied.len(), actions(&|_| true).len());
        of_overlay.extend(actions(&|it| {
            addresses(it).any(|at| is_of_overlay(at, overlay))
        }));
        recorded.extend(called);
        right.extend(allowed);
    }
    // It needs no permission.
    recorded.remove("sts:GetCallerIdentity");
    println!("{}: missed {:?}", truth["name"], &recorded - &granted);
    scores
        .recall
        .add((&recorded & &granted).len(), recorded.len());
    scores
        .precision
        .add((&granted & &right).len(), granted.len());
    scores
        .overlay_precision
        .add((&of_overlay & &right).len(), of_overlay.len());
    without_create_calls(folder, &truth, scores);
}

/// Each verdict is on one action, so denying them all at once tries each.
fn without_create_calls(folder: &Path, truth: &Value, scores: &mut Scores) {
    let writes = |kind: &Value| {
        let mut calls = texts([&truth["types"][kind.as_str().unwrap()]["apply"]["actions"]]);
        let is_tagging = |it: &String| it.contains("Tag") && !kind.to_string().contains("tag");
        calls.retain(|it| {
            ![":Describe", ":Get", ":GET", ":List"]
                .iter()
                .any(|verb| it.contains(verb))
                && !is_tagging(it)
        });
        calls
    };
    let plan: Value = serde_json::from_str(&read_plan(folder, "plan")).unwrap();
    let mut created = Vec::from_iter(items(&plan["resource_changes"]));
    created.retain(|it| it["mode"] == "managed" && !writes(&it["type"]).is_empty());
    let all = Vec::from_iter(created.iter().flat_map(|it| writes(&it["type"])));
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", &plan);
    sandbox.write(
        "policy.json",
        policy([allow("*", "*"), deny(&all.join(" "), "*")]),
    );
    let run = sandbox.report("check -f plan.json --against policy.json --identity deployer");
    let findings = run.exits(1).findings();
    let named = |verdicts: &[&str]| -> BTreeSet<&str> {
        let gaps = findings
            .iter()
            .filter(|it| verdicts.iter().any(|own| it["verdict"] == *own));
        gaps.flat_map(addresses).collect()
    };
    let (failing, denied) = (named(&["denied", "unknown"]), named(&["denied"]));
    for address in created.iter().map(|it| it["address"].as_str().unwrap()) {
        assert!(failing.contains(address), "{address}");
        if !denied.contains(address) {
            println!("only unknown without its create call: {address}");
        }
        scores.named.add(denied.contains(address).into(), 1);
    }
}

fn meets_the_targets(recordings: PathBuf) {
    let overlay = files(&repository("policies/aws/types")).into_iter();
    let overlay: String = overlay
        .map(|it| std::fs::read_to_string(it).unwrap())
        .collect();
    let mut scores = Scores::default();
    for truth in files(&recordings)
        .iter()
        .filter(|it| it.ends_with("truth.json"))
    {
        score(truth.parent().unwrap(), &overlay, &mut scores);
    }
    let all = [
        ("recall", scores.recall, 99.0..=100.0),
        ("precision", scores.precision, 75.0..=100.0),
        (
            "precision on the overlay's types",
            scores.overlay_precision,
            85.0..=100.0,
        ),
        ("falsely denied", scores.falsely_denied, 0.0..=2.0),
        ("denied without the create call", scores.named, 95.0..=100.0),
    ];
    for (name, share, _) in &all {
        println!("{name}: {:.1}% of {}", share.percent(), share.1);
    }
    for (name, share, target) in all {
        assert!(target.contains(&share.percent()), "{name}");
    }
}

#[test]
fn our_own_recordings() {
    meets_the_targets(repository("fixtures/recordings"));
}

#[test]
#[ignore = "reads ../shared"]
fn conformance_to_recordings_of_public_modules() {
    meets_the_targets(shared("reference/terraform-aws"));
}

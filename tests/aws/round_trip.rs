//! For every AWS workload, version, identity and feature: the generated policy passes, and each of its actions counts.

use std::collections::{BTreeSet, HashSet};

use iamready::catalog::{Catalog, Selection};
use iamready::engine::{Extent, Grant};
use iamready::model::{Cause, Cloud, Finding, Verdict};
use iamready::report::wording::command;
use iamready::run::{CheckSpec, Inspection, LoadedChecks};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::account::{admin, items};

/// One spec for each identity that takes part: at default features, with each one flipped, and with all of them on.
fn specs(reference: &str) -> Vec<CheckSpec> {
    let workload = Catalog::default().workload(reference).unwrap();
    let flipped = workload
        .features
        .iter()
        .map(|(name, feature)| [(name.clone(), !feature.default)].into());
    let all_on = workload
        .features
        .keys()
        .map(|name| (name.clone(), true))
        .collect();
    let (mut specs, mut seen) = (Vec::new(), HashSet::new());
    for features in [Default::default(), all_on].into_iter().chain(flipped) {
        let selection = Selection {
            features,
            ..Selection::new(workload.clone())
        };
        for identity in selection.identities() {
            // A feature that leaves an identity's needs as they were makes no new case.
            let needs = selection
                .needs(
                    identity,
                    &Default::default(),
                    &iamready::model::Phase::all(),
                )
                .unwrap();
            if !needs.is_empty() && seen.insert(format!("{needs:?}")) {
                specs.push(CheckSpec {
                    workloads: vec![reference.to_owned()],
                    features: selection.features.clone(),
                    identities: vec![identity.name.as_str().into()],
                    ..CheckSpec::default()
                });
            }
        }
    }
    specs
}

fn inspection(spec: &CheckSpec) -> Inspection {
    let checks = LoadedChecks::read(&[], spec)
        .unwrap()
        .settle(&ProgressBar::hidden())
        .unwrap();
    checks[0].inspection(None)
}

fn generate(spec: &CheckSpec) -> Value {
    let remedy = inspection(spec)
        .remedy(Extent::Everything, Default::default())
        .unwrap();
    let Some(Grant::Policy { document, .. }) = remedy.grant else {
        panic!("no policy")
    };
    serde_json::to_value(document).unwrap()
}

/// The actions that are not allowed, each with its verdict.
fn gaps(spec: &CheckSpec, document: &Value) -> BTreeSet<(String, Verdict)> {
    let sandbox = Sandbox::new();
    let spec = CheckSpec {
        against: vec![sandbox.write("p.json", document).path("p.json")],
        ..spec.clone()
    };
    let report = inspection(&spec).report().unwrap();
    let gaps = report
        .findings()
        .filter(|finding| finding.verdict() != Verdict::Allowed);
    // A possible need is refused all the same.
    let verdict = |finding: &Finding| match finding.judgement.cause() {
        Some(Cause::MayBeNeeded) => Verdict::Denied,
        _ => finding.verdict(),
    };
    gaps.map(|finding| (finding.action.clone().unwrap(), verdict(finding)))
        .collect()
}

fn actions(document: &Value) -> Vec<&str> {
    let actions = items(&document["Statement"])
        .iter()
        .flat_map(|statement| items(&statement["Action"]))
        .map(|action| action.as_str().unwrap());
    actions
        .filter(|action| *action != "sts:GetCallerIdentity")
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

#[track_caller]
fn assert_denied_without(spec: &CheckSpec, document: &Value, removed: &[&str]) {
    let mut cut = document.clone();
    for statement in cut["Statement"].as_array_mut().unwrap() {
        // IAM refuses a statement with no action.
        let kept = items(&statement["Action"])
            .iter()
            .filter(|action| !removed.contains(&action.as_str().unwrap()))
            .cloned();
        statement["Action"] = kept.chain([json!("none:None")]).collect();
    }
    assert_eq!(
        gaps(spec, &cut),
        removed
            .iter()
            .map(|action| ((*action).to_owned(), Verdict::Denied))
            .collect(),
        "{}",
        command(spec, "check", &[])
    );
}

fn references() -> Vec<String> {
    let catalog = Catalog::default();
    let workloads = catalog
        .workload_names()
        .into_iter()
        .map(|name| catalog.workload(name).unwrap())
        .filter(|workload| workload.cloud == Cloud::Aws);
    let versioned = workloads.flat_map(|workload| {
        let versions = workload
            .versions
            .iter()
            .map(|version| format!("{}@{version}", workload.name));
        if workload.versions.is_empty() {
            vec![workload.name.clone()]
        } else {
            versions.collect()
        }
    });
    versioned.collect()
}

/// Taking out half of the actions, then the other half, must deny exactly those: two runs in place of hundreds.
fn round_trips(share: usize) {
    for spec in references()
        .iter()
        .skip(share)
        .step_by(2)
        .flat_map(|reference| specs(reference))
    {
        let document = generate(&spec);
        assert_eq!(
            gaps(&spec, &document),
            BTreeSet::new(),
            "{}",
            command(&spec, "check", &[])
        );
        let actions = actions(&document);
        actions
            .chunks(actions.len().div_ceil(2).max(1))
            .for_each(|half| assert_denied_without(&spec, &document, half));
    }
}

#[test]
fn half_of_the_catalog_round_trips() {
    round_trips(0);
}

#[test]
fn the_other_half_round_trips() {
    round_trips(1);
}

#[test]
fn tkgs_caller_fails_without_any_single_action() {
    let spec = CheckSpec {
        workloads: vec!["tkg-aws".to_owned()],
        region: Some("eu-west-1".to_owned()),
        ..CheckSpec::default()
    };
    let document = generate(&spec);
    actions(&document)
        .chunks(1)
        .for_each(|one| assert_denied_without(&spec, &document, one));
}

#[test]
fn an_administrator_passes_at_default_features_and_with_all_on() {
    for reference in references() {
        let specs = specs(&reference)
            .into_iter()
            .filter(|spec| spec.features.values().all(|on| *on) && spec.features.len() != 1);
        specs.for_each(|spec| {
            assert_eq!(
                gaps(&spec, &admin()),
                BTreeSet::new(),
                "{}",
                command(&spec, "check", &[])
            )
        });
    }
}

#[test]
fn the_catalog_lints() {
    Sandbox::new()
        .run("catalog lint")
        .exits(0)
        .says("0 mistakes");
}

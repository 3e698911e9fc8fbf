//! Waivers.

use super::{CREATE_SECRET, TKG, project};
use crate::support::{Run, Sandbox, yaml_examples};

fn with_waiver(keys: &str) -> Run {
    project(&format!("{TKG}waivers:\n  - {{ reason: Why not, {keys} }}")).report("check")
}

#[test]
fn the_documented_example_passes_until_its_waiver_goes_or_expires() {
    let example = &yaml_examples("docs/project.md")[0];
    let check = |text: &str| {
        Sandbox::new()
            .fixture("demo/account.json")
            .write("iamready.yaml", text)
            .report("check")
    };
    let run = check(example).exits(0);
    let waived: Vec<_> = run
        .findings()
        .into_iter()
        .filter(|finding| finding.get("waiver").is_some())
        .collect();
    assert_eq!(
        (run.gaps(), &waived[0]["waiver"]["reason"]),
        (
            vec![CREATE_SECRET.to_owned()],
            &"Granted by the resource policy".into()
        )
    );
    let (report, summary) = (run.json(), &run.json()["summary"]);
    assert_eq!(
        [
            &report["outcome"].to_string(),
            &summary["denied"].to_string(),
            &summary["waived"].to_string()
        ],
        ["\"ready\"", "0", "1"]
    );
    check(example.split("waivers").next().unwrap()).exits(1);
    check(&example.replace("2099", "2020"))
        .exits(1)
        .says("iamready.yaml:7: the waiver expired on 2020-01-01");
}

#[test]
fn every_key_has_to_fit() {
    let keys = [
        ("workload", "tkg-*", "capa"),
        ("identity", "[nodes, caller]", "nodes"),
        ("action", "SecretsManager:Create*", "secretsmanager:Create"),
        (
            "resource",
            "'arn:aws:secretsmanager:*:secret:aws.cluster*'",
            "'arn:aws:s3:*'",
        ),
        ("cause", "no-allow", "scp"),
        ("account", "111122223333", "011122223333"),
    ];
    for (key, fits, misses) in keys {
        assert_eq!(with_waiver(&format!("{key}: {fits}")).exits(0).stderr, "");
        let others = keys
            .iter()
            .filter(|other| other.0 != key)
            .map(|(key, fits, _)| format!("{key}: {fits}, "));
        with_waiver(&format!("{}{key}: {misses}", others.collect::<String>()))
            .exits(1)
            .says(":7: the waiver matches nothing");
    }
}

#[test]
fn a_waiver_for_an_action_does_not_hide_a_missing_identity() {
    let sandbox = project(
        "checks: [{ workloads: capa, against: account.json }]\nwaivers: [{ reason: r, action: 'e*' }]",
    );
    sandbox.report("check").exits(1).says("identity-missing");
}

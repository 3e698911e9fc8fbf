//! `iamready catalog diff`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::account::items;
use crate::support::{Run, Sandbox};

const WORKLOAD: &str = r#"
schema: iamready.workload/v1
name: app
cloud: aws
versions: [v1, v2]
features:
  backups: { default: true, default_since: v2 }
identities:
  caller:
    needs:
      - { reason: Old words, until: v1, actions: [s3:GetObject, s3:listbucket], resources: ["arn:aws:s3:::a", "arn:aws:s3:::a/*"] }
      - { reason: New words, since: v2, actions: [s3:ListBucket], resources: ["arn:aws:s3:::a"] }
      - { reason: Read, since: v2, actions: [s3:GetObject], resources: ["arn:aws:s3:::a/*", "arn:aws:s3:::b/*"] }
      - { reason: Clean up, until: v1, actions: [s3:DeleteBucket], resources: ["arn:aws:s3:::a"] }
      - { reason: Back up, since: v2, when: [backups], actions: [s3:ListAllMyBuckets], context: { aws:TagKeys: null } }
"#;

fn diff(arguments: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("own/app.yaml", WORKLOAD);
    sandbox.run(&format!("catalog diff --catalog own {arguments}"))
}

#[test]
fn it_shows_what_is_needed_differently_and_not_what_is_worded_differently() {
    let expected = "\
app@v1 → app@v2: 1 action added, 1 changed, 1 removed
Features:  backups: off → on

caller
  + s3:ListAllMyBuckets
      for  Back up  (with backups)
             with no aws:TagKeys
  ~ s3:GetObject
      now  Read
             on   arn:aws:s3:::b/*
  - s3:DeleteBucket
      for  Clean up
             on   arn:aws:s3:::a
";
    assert_eq!(diff("app@v1 app").exits(0).stdout, expected);
    assert_eq!(
        diff("app@2 app").exits(0).stdout,
        "app@v2 → app@v2: the same actions\n"
    );
}

#[test]
fn json_holds_both_sides_of_each_change() {
    let json = diff("app@v2 app@v1 --format json").exits(0).json();
    assert_eq!(json["schema"], "iamready.diff/v1");
    assert_eq!(
        json["features"],
        json!([{ "name": "backups", "old": true, "new": false }])
    );
    let call =
        json!({ "reason": "Read", "only": [], "resource": "arn:aws:s3:::b/*", "context": {} });
    let changed = json!({ "identity": "caller", "action": "s3:GetObject", "change": "changed", "old": [call], "new": [] });
    assert_eq!(json["actions"][1], changed);
}

#[test]
fn what_an_upgrade_of_tkg_adds_is_what_catalog_show_gains() {
    let sandbox = Sandbox::new();
    let pair = |identity: &Value, action: &Value| format!("{identity} {action}");
    let shown = |workload: &str| -> BTreeSet<String> {
        let json = sandbox
            .run(&format!("catalog show {workload} --format json"))
            .json();
        let of_identity = |identity: &Value| {
            let actions = items(&identity["needs"])
                .iter()
                .flat_map(|need| items(&need["actions"]));
            actions
                .map(|action| pair(&identity["name"], action))
                .collect::<Vec<_>>()
        };
        items(&json["workloads"][0]["identities"])
            .iter()
            .flat_map(of_identity)
            .collect()
    };
    let json = sandbox
        .run("catalog diff tkg-aws@v0.11.6 tkg-aws@v0.28.3 --format json")
        .exits(0)
        .json();
    let added = items(&json["actions"])
        .iter()
        .filter(|one| one["change"] == "added");
    let added: BTreeSet<String> = added
        .map(|one| pair(&one["identity"], &one["action"]))
        .collect();
    assert!(!added.is_empty());
    assert_eq!(added, &shown("tkg-aws@v0.28.3") - &shown("tkg-aws@v0.11.6"));
}

#[test]
fn a_version_that_does_not_exist_lists_those_that_do() {
    diff("app@v0 app").refuses(&["no version `v0`", "v1, v2"]);
}

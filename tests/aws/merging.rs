//! A generated policy is as short as it can be, and no wider for it.

use std::collections::BTreeSet;

use iamready::aws::arn::Place;
use iamready::aws::fix::{ActionGrant, PolicyDocument};
use iamready::aws::keys::Circumstances;
use iamready::aws::policy::{Dialect, Evaluation, Layer, Layers, Policy};
use iamready::aws::question::Questions;
use iamready::aws::table::{self, Action};
use iamready::catalog::Catalog;
use iamready::input::Source;
use iamready::model::{Cloud, ContextValue, MissingContext, Need};
use serde_json::{Value, json};

use super::request::Context;
use crate::support::Sandbox;
use crate::support::account::items;

const PLACE: &str = "--region ap-southeast-2 --var account=111122223333";
const NAMES: [&str; 3] = ["a", "ab", "b"];

/// An ARN of this format, with `name` in each hole of its resource part.
fn filled(format: &str, name: &str) -> String {
    let format = (format.replace("${Partition}", "aws"))
        .replace("${Region}", "eu-west-1")
        .replace("${Account}", "111122223333");
    let mut parts = format.split("${");
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |arn, part| {
        arn + name + part.split_once('}').unwrap().1
    })
}

fn formats(action: &Action) -> Vec<&String> {
    action
        .types
        .iter()
        .flat_map(|it| it.formats.iter())
        .collect()
}

/// Every action on every resource of a type that it takes, with and without a tag, that the documents allow.
fn allowed(documents: &[PolicyDocument], actions: &[&Action]) -> BTreeSet<String> {
    let parse = |document: &PolicyDocument| {
        let source = Source::new("policy", document.to_json());
        Policy::parse(&source.documents().unwrap()[0], Dialect::Identity).unwrap()
    };
    let policies = Vec::from_iter(documents.iter().map(parse));
    let named = policies.iter().map(|it| ("policy", it)).collect();
    let layers = Layers(vec![(Layer::Identity, named)]);
    let mut pairs = BTreeSet::new();
    for action in actions {
        let rules = layers.rules_for(&action.name);
        let formats = formats(action).into_iter();
        let resources = formats.flat_map(|format| NAMES.map(|name| filled(format, name)));
        for resource in resources.chain(["*".to_owned()]) {
            for context in [json!({}), json!({ "aws:RequestedRegion": "eu-west-1" })] {
                let decision = rules.decide(&resource, &Context::new(&context));
                if matches!(decision, Evaluation::Allowed(_)) {
                    pairs.insert(format!("{} {resource} {context}", action.name));
                }
            }
        }
    }
    pairs
}

#[test]
fn merging_and_splitting_allow_exactly_the_same_typed_pairs() {
    let services = [
        "ec2:*Vpc*",
        "ec2:*Subnet*",
        "s3:*Object",
        "s3:*Bucket*",
        "iam:*Role*",
        "logs:*Log*",
        "lambda:*Function*",
        "dynamodb:*",
        "elasticloadbalancing:*",
    ];
    let place = Place::new(None, Some("eu-west-1".into()), Some("111122223333".into()));
    let circumstances = Circumstances::new(&Default::default(), MissingContext::Unknown, &place);
    let mut rng = fastrand::Rng::with_seed(19);
    let (mut statements_saved, mut splits) = (0, 0);
    for round in 0..150 {
        let patterns = [(); 2].map(|()| rng.choice(services).unwrap());
        let pool = Vec::from_iter(patterns.into_iter().flat_map(table::actions_matching));
        let count = if round % 30 == 0 { 200 } else { 10 };
        let actions = Vec::from_iter((0..count).map(|_| *rng.choice(&pool).unwrap()));
        let mut needs = Vec::new();
        for action in &actions {
            let name = rng.choice(["a", "ab", "a*", "*b", "*"]).unwrap();
            let resource = rng.choice(formats(action)).map(|it| filled(it, name));
            let mut need = Need::asked(&action.name, resource.as_deref().unwrap_or("*"));
            if rng.u8(..4) == 0 {
                let region = ContextValue::One("eu-west-1".into());
                need.context.insert("aws:RequestedRegion".into(), region);
            }
            needs.push(need);
        }
        let asked = Questions::new(needs, &place).asked;
        let grants = asked
            .iter()
            .map(|it| ActionGrant::new(it, &circumstances.keys_for(it)));
        let grants = Vec::from_iter(grants);
        let (plain, merged) = (
            PolicyDocument::unmerged(grants.clone()),
            PolicyDocument::new(grants),
        );
        statements_saved += plain.statement.len() - merged.statement.len();
        let parts = merged.split().unwrap();
        assert!(parts.iter().all(PolicyDocument::fits));
        splits += usize::from(parts.len() > 1);
        let (before, after) = (allowed(&[plain], &actions), allowed(&parts, &actions));
        let changed = Vec::from_iter(before.symmetric_difference(&after));
        assert!(changed.is_empty(), "round {round}: {changed:#?}");
    }
    assert!(
        statements_saved > 100 && splits > 0,
        "{statements_saved} {splits}"
    );
}

fn size(text: &str) -> usize {
    text.split_whitespace().map(str::len).sum()
}

#[test]
fn each_main_identity_fits_one_policy_or_is_listed() {
    let (catalog, sandbox) = (Catalog::default(), Sandbox::new());
    let mut too_large = Vec::new();
    for name in catalog.workload_names() {
        let workload = catalog.workload(name).unwrap();
        if workload.cloud != Cloud::Aws || workload.tool().is_some() {
            continue;
        }
        let run = sandbox.run(&format!("policy {name} {PLACE}"));
        if run.code != 0 {
            run.refuses(&["nothing to check"]);
            continue;
        }
        for statement in items(&run.json()["Statement"]) {
            assert!(
                statement["Sid"].as_str().unwrap().len() <= 48,
                "{statement}"
            );
            let tests = &statement["Condition"]["Null"];
            assert_eq!(tests["aws:RequestedRegion"], Value::Null, "{name}");
        }
        if size(&run.stdout) > 6144 {
            too_large.push(name);
        }
    }
    let manual = include_str!("../../docs/policies.md");
    let listed = manual.lines().filter(|line| line.contains("| Too large"));
    let listed = Vec::from_iter(listed.map(|line| line.split('`').nth(1).unwrap()));
    assert_eq!(too_large, listed);
}

#[test]
fn a_policy_just_under_the_limit_is_not_split() {
    let sandbox = Sandbox::new();
    let with_buckets = |count: usize| {
        let buckets = (0..count).map(|n| format!("arn:aws:s3:::bucket-{n:05}"));
        let needs = json!([{ "reason": "Do it", "actions": ["s3:ListBucket"], "resources": Vec::from_iter(buckets) }]);
        let file = json!({ "schema": "iamready.workload/v1", "name": "w", "cloud": "aws", "identities": { "app": { "needs": needs } } });
        sandbox.write("w.json", file);
        let whole = size(&sandbox.run("policy -f w.json").stdout);
        let template = sandbox
            .run("policy -f w.json --format cloudformation")
            .json();
        (whole, template["Resources"].as_object().unwrap().len())
    };
    assert!(matches!(with_buckets(215), (6100..=6144, 1)));
    assert!(matches!(with_buckets(216), (6145.., 2)));
}

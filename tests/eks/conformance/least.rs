//! Our policies beside the vendors' own.

use std::collections::BTreeSet;

use iamready::aws::policy::Layer;
use iamready::aws::question::takes;
use iamready::aws::table::{self, Action};
use iamready::model::Level;
use serde_json::{Value, json};

use super::addons::karpenter_policies;
use super::reference;
use crate::aws::request::{Answer, ask};
use crate::support::Sandbox;
use crate::support::account::{ACCOUNT, items};

const PLACE: &str = "--var cluster=otter --var account=111122223333 --region eu-west-1";

/// The managed policies of a stack whose names start so.
fn of_stack(path: &str, start: &str) -> Vec<Value> {
    let stack = reference(&format!("upstream/{path}.yaml"));
    let all = stack["Resources"].as_object().unwrap().values();
    let named = all.map(|it| &it["Properties"]).filter(|it| {
        let name = it["ManagedPolicyName"].as_str();
        name.is_some_and(|name| name.starts_with(start))
    });
    named.map(|it| it["PolicyDocument"].clone()).collect()
}

/// Each workload with what its vendor gives its main identity.
fn vendors() -> [(&'static str, Vec<Value>); 4] {
    let balancer = reference("upstream/aws-load-balancer-controller/iam_policy.json");
    [
        (
            "tkg-aws",
            of_stack("tanzu-framework/v0.28.3/cloudformation-default", ""),
        ),
        (
            "capa",
            of_stack("cluster-api-provider-aws/v2.11.1/default", "controllers"),
        ),
        ("karpenter", karpenter_policies()),
        ("aws-load-balancer-controller", vec![balancer]),
    ]
}

fn ours(workload: &str, flags: &str) -> Value {
    let run = Sandbox::new().run(&format!("policy {workload} {PLACE} {flags}"));
    run.exits(0).json()
}

fn texts(value: &Value) -> impl Iterator<Item = &str> {
    items(value).iter().map(|it| it.as_str().unwrap())
}

fn allows(policies: &[Value], action: &str, resource: &str, context: &Value) -> bool {
    let layers = [(Layer::Identity, policies.to_vec())];
    ask(&layers, action, resource, context) == Answer::Allowed
}

/// A resource of each type that the action takes, named as no policy names one.
fn strangers(action: &Action) -> Vec<String> {
    let formats = action.types.iter().flat_map(|kind| kind.formats.iter());
    let arns = formats.map(|format| {
        let format = (format.replace("${Partition}", "aws"))
            .replace("${Region}", "eu-west-1")
            .replace("${Account}", ACCOUNT);
        let mut parts = format.split("${");
        let start = parts.next().unwrap().to_owned();
        parts.fold(start, |arn, part| {
            arn + "zz9" + part.split_once('}').unwrap().1
        })
    });
    arns.chain(["*".to_owned()]).collect()
}

/// Characters, actions, write actions on any resource, and actions that escalate.
fn figures(policies: &[Value]) -> String {
    let size: usize = policies
        .iter()
        .map(|it| it.to_string().replace(' ', "").len())
        .sum();
    let statements = policies.iter().flat_map(|it| items(&it["Statement"]));
    let written = statements.flat_map(|it| texts(&it["Action"]));
    let names = BTreeSet::from_iter(written.flat_map(table::actions_matching).map(|it| &it.name));
    let here = json!({ "aws:RequestedRegion": "eu-west-1" });
    let on_any = names
        .iter()
        .map(|name| table::action(name).unwrap())
        .filter(|action| {
            let mut resources = strangers(action).into_iter();
            action.level != Level::Read
                && resources.any(|it| allows(policies, &action.name, &it, &here))
        });
    let sandbox = Sandbox::new();
    let mut line = "audit iamready-aws".to_owned();
    for (index, policy) in policies.iter().enumerate() {
        sandbox.write(&format!("{index}.json"), policy);
        line += &format!(" --against {index}.json");
    }
    let audit = sandbox.report(&line).exits(0).json();
    let escalations = items(&audit["identities"][0]["escalations"]).iter();
    let escalations = BTreeSet::from_iter(escalations.map(|it| it["action"].as_str()));
    format!(
        "{size} | {} | {} | {}",
        names.len(),
        on_any.count(),
        escalations.len()
    )
}

#[test]
#[ignore = "reads ../shared"]
fn the_manuals_table_is_what_the_policies_come_to() {
    let mut table = String::new();
    for (workload, theirs) in vendors() {
        table += &format!("| `{workload}` | The vendor's | {} |\n", figures(&theirs));
        for (name, flags) in [("`policy`", ""), ("`policy --tagged`", "--tagged")] {
            table += &format!("| | {name} | {} |\n", figures(&[ours(workload, flags)]));
        }
    }
    assert!(
        include_str!("../../../docs/policies.md").contains(&table),
        "\n{table}"
    );
}

/// The requests that meet a statement's conditions with as little as they can, or with all that a caller may add.
fn contexts(statement: &Value, resource: &str, theirs: &[Value]) -> Vec<Value> {
    let tests = |statement: &Value| -> Vec<(String, String, Value)> {
        let operators = statement["Condition"].as_object().into_iter().flatten();
        let each = operators.flat_map(|(operator, tests)| {
            let tests = tests.as_object().unwrap().iter();
            tests.map(|(key, values)| (operator.clone(), key.clone(), values.clone()))
        });
        each.collect()
    };
    let region = if resource == "*" {
        "us-west-1"
    } else {
        "eu-west-1"
    };
    let mut all = vec![json!({ "aws:RequestedRegion": region })];
    for (operator, key, values) in tests(statement) {
        let choices = match (operator.as_str(), &values[0]) {
            ("Null", absent) if absent == "true" => continue,
            ("Null", _) => vec![json!("any")],
            ("ForAllValues:StringEquals", _) => vec![values.clone()],
            _ => items(&values).to_vec(),
        };
        let with = |context: &Value, value: &Value| {
            let mut context = context.clone();
            context[&key] = value.clone();
            context[key.replace("aws:ResourceTag", "ec2:ResourceTag")] = value.clone();
            context
        };
        all = (all
            .iter()
            .flat_map(|it| choices.iter().map(|value| with(it, value))))
        .collect();
    }
    let mut padded = all.clone();
    let statements = theirs.iter().flat_map(|it| items(&it["Statement"]));
    for (_, key, _) in statements.flat_map(tests) {
        for context in padded.iter_mut().filter(|it| it[&key].is_null()) {
            // A request's tags are among its tag keys.
            if key.starts_with("aws:RequestTag/") && context["aws:TagKeys"].is_null() {
                context[&key] = json!("other");
            } else if key == "aws:TagKeys" {
                context[&key] = json!(["other"]);
            }
        }
    }
    [all, padded].concat()
}

#[test]
#[ignore = "reads ../shared"]
fn a_tagged_policy_is_no_looser_than_the_vendors_on_any_action() {
    let (mut looser, mut compared) = (BTreeSet::new(), 0);
    for (workload, theirs) in vendors() {
        let policy = [ours(workload, "--tagged")];
        for statement in items(&policy[0]["Statement"]) {
            for name in texts(&statement["Action"]) {
                let action = table::action(name).unwrap();
                for pattern in texts(&statement["Resource"]) {
                    let resource = match pattern {
                        "*" => pattern.to_owned(),
                        _ if takes(action, pattern) => pattern.replace('*', "zz9"),
                        _ => continue,
                    };
                    for context in contexts(statement, &resource, &theirs) {
                        if allows(&policy, name, &resource, &context) {
                            compared += 1;
                            if !allows(&theirs, name, &resource, &context) {
                                looser.insert(format!("{workload} {name} {resource} {context}"));
                            }
                        }
                    }
                }
            }
        }
    }
    println!("{compared} requests compared");
    assert!(looser.is_empty() && compared > 300, "{looser:#?}");
}

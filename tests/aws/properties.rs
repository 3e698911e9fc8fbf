//! Laws of the evaluator, over generated policies and requests.

use std::collections::BTreeSet;

use iamready::aws::policy::Layer;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use super::request::{Answer, ask_as};
use crate::support::account::{policy, with};

const KEYS: [&str; 3] = ["aws:a", "aws:b", "aws:TagKeys"];
const VALUES: [&str; 7] = ["x", "y", "X", "true", "1", "2", ""];
const OPERATORS: [&str; 13] = [
    "StringEquals",
    "StringNotEquals",
    "StringEqualsIfExists",
    "StringEqualsIgnoreCase",
    "StringLike",
    "StringNotLike",
    "Bool",
    "BoolIfExists",
    "Null",
    "NumericLessThan",
    "ForAllValues:StringEquals",
    "ForAnyValue:StringLike",
    "ForAnyValue:StringNotEquals",
];

const LAYERS: [Layer; 6] = [
    Layer::Scp(0),
    Layer::Identity,
    Layer::Boundary,
    Layer::Session,
    Layer::Rcp,
    Layer::Resource,
];
const SESSION: &str = "arn:aws:sts::111122223333:assumed-role/wren/ci";

#[derive(Debug, Clone)]
struct Case {
    /// Statements of each of [`LAYERS`].
    layers: [Vec<Value>; 6],
    /// Whom the statements of the resource's policy name, and whose the resource is.
    named: &'static str,
    owner: &'static str,
    resource: &'static str,
    context: Map<String, Value>,
}

impl Case {
    fn answer(&self) -> Answer {
        let layers = LAYERS.into_iter().zip(&self.layers);
        let layers: Vec<_> = layers
            .map(|(layer, statements)| {
                let named = statements.iter().cloned().map(|statement| match layer {
                    Layer::Rcp => with(statement, "Principal", "*"),
                    Layer::Resource => with(statement, "Principal", json!({ "AWS": self.named })),
                    _ => statement,
                });
                (layer, vec![policy(named)])
            })
            .collect();
        // Which kind of denial it is may change; that it is one may not.
        ask_as(
            SESSION,
            self.owner,
            &layers,
            "s3:GetObject",
            self.resource,
            &self.context.clone().into(),
        )
        .max(Answer::ImplicitDeny)
    }

    fn with(&self, layer: usize, statement: Value) -> Self {
        let mut case = self.clone();
        case.layers[layer].push(statement);
        case
    }
}

fn statement(effect: impl Strategy<Value = &'static str>) -> impl Strategy<Value = Value> {
    let action = select(
        &[
            ("Action", "*"),
            ("Action", "s3:Get*"),
            ("Action", "s3:getobject"),
            ("Action", "ec2:*"),
            ("NotAction", "iam:*"),
        ][..],
    );
    let resource = select(
        &[
            ("Resource", "*"),
            ("Resource", "*"),
            ("Resource", "arn:aws:s3:::b/?"),
            ("Resource", "arn:aws:s3:::b/${aws:a}"),
            ("NotResource", "arn:aws:s3:::b/y"),
        ][..],
    );
    let value = select(&["x", "y", "true", "false", "2", "*", "${aws:b}"][..]);
    let conditions =
        prop::collection::vec((select(&OPERATORS[..]), select(&KEYS[..]), value), 0..3);
    (effect, action, resource, conditions).prop_map(|(effect, action, resource, conditions)| {
        let mut statement = json!({ "Effect": effect, action.0: action.1, resource.0: resource.1, "Condition": {} });
        for (operator, key, value) in conditions {
            statement["Condition"][operator][key] = if operator.starts_with("Numeric") { "2" } else { value }.into();
        }
        statement
    })
}

/// Every state that a key can really have; `None` is absent.
fn known_states(key: &str) -> Vec<Option<Value>> {
    let values = VALUES.iter().map(|value| {
        Some(if key == "aws:TagKeys" {
            json!([value])
        } else {
            json!(value)
        })
    });
    values
        .chain([None])
        .chain((key == "aws:TagKeys").then(|| Some(json!(["x", "y"]))))
        .collect()
}

fn case() -> impl Strategy<Value = Case> {
    let layer = || {
        prop::collection::vec(
            statement(select(&["Allow", "Allow", "Allow", "Allow", "Deny"][..])),
            1..5,
        )
    };
    let open_layer = || {
        prop_oneof![
            layer(),
            Just(vec![
                json!({ "Effect": "Allow", "Action": "*", "Resource": "*" })
            ])
        ]
        .boxed()
    };
    let states = KEYS.map(|key| prop_oneof![Just(Some(Value::Null)), select(known_states(key))]);
    (
        open_layer(),
        layer(),
        open_layer(),
        select(&["arn:aws:s3:::b/x", "arn:aws:s3:::b/y"][..]),
        states,
        (
            open_layer(),
            prop_oneof![Just(Vec::new()), layer()],
            layer(),
        ),
        select(
            &[
                "*",
                "111122223333",
                "444455556666",
                "arn:aws:iam::111122223333:role/wren",
                SESSION,
            ][..],
        ),
        select(&["111122223333", "444455556666"][..]),
    )
        .prop_map(
            |(scp, identity, boundary, resource, states, (session, rcp, own), named, owner)| {
                let context = KEYS
                    .into_iter()
                    .zip(states)
                    .filter_map(|(key, state)| Some((key.to_owned(), state?)))
                    .collect();
                Case {
                    layers: [scp, identity, boundary, session, rcp, own],
                    named,
                    owner,
                    resource,
                    context,
                }
            },
        )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn adding_a_deny_never_allows(case in case(), layer in 0..6usize, deny in statement(Just("Deny"))) {
        prop_assert!(case.answer() == Answer::Allowed || case.with(layer, deny).answer() != Answer::Allowed);
    }

    #[test]
    fn adding_an_allow_never_denies(case in case(), layer in 0..6usize, allow in statement(Just("Allow"))) {
        prop_assert!(case.answer() == Answer::ImplicitDeny || case.with(layer, allow).answer() != Answer::ImplicitDeny);
    }

    #[test]
    fn statement_order_does_not_matter(case in case(), seed: u64) {
        let mut shuffled = case.clone();
        shuffled.layers.iter_mut().for_each(|statements| fastrand::Rng::with_seed(seed).shuffle(statements));
        prop_assert_eq!(case.answer(), shuffled.answer());
    }

    #[test]
    fn a_definite_verdict_holds_for_every_value_of_the_unknown_keys(case in case()) {
        let verdict = case.answer();
        let mut worlds = if verdict == Answer::Unknown { Vec::new() } else { vec![case.clone()] };
        for key in KEYS.into_iter().filter(|key| case.context.get(*key) == Some(&Value::Null)) {
            let settle = |world: &Case, state: Option<Value>| {
                let mut world = world.clone();
                world.context.remove(key);
                world.context.extend(state.map(|value| (key.to_owned(), value)));
                world
            };
            worlds = worlds.iter().flat_map(|world| known_states(key).into_iter().map(|state| settle(world, state))).collect();
        }
        for world in worlds {
            prop_assert_eq!(world.answer(), verdict, "with {:?}", world.context);
        }
    }
}

#[test]
fn the_generated_cases_reach_every_verdict() {
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let verdicts: BTreeSet<Answer> = (0..200)
        .map(|_| case().new_tree(&mut runner).unwrap().current().answer())
        .collect();
    assert_eq!(
        verdicts,
        [Answer::ImplicitDeny, Answer::Unknown, Answer::Allowed].into()
    );
}

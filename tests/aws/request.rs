//! Putting one concrete request straight to the evaluator.

use std::collections::BTreeMap;

use iamready::aws::policy::{Dialect, Evaluation, KeyState, Keys, Layer, Layers, Obstacle, Policy};
use iamready::input::Source;
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    ExplicitDeny,
    ImplicitDeny,
    Unknown,
    Allowed,
}

/// By lower-case key: a string, a list, or null for unknown. Other keys are absent.
pub struct Context(BTreeMap<String, (Value, Vec<String>)>);

impl Context {
    pub fn new(given: &Value) -> Self {
        let texts = |value: &Value| {
            value
                .as_array()
                .into_iter()
                .flatten()
                .map(|item| item.as_str().unwrap().to_owned())
                .collect()
        };
        Self(
            given
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, value)| (key.to_lowercase(), (value.clone(), texts(value))))
                .collect(),
        )
    }
}

impl Keys for Context {
    fn get(&self, key: &str) -> KeyState<'_> {
        match self.0.get(key) {
            None => KeyState::Absent,
            Some((Value::Null, _)) => KeyState::Unknown,
            Some((Value::String(one), _)) => KeyState::One(one),
            Some((_, many)) => KeyState::Many(many),
        }
    }

    fn is_list(&self, key: &str) -> bool {
        key == "aws:tagkeys"
    }
}

pub fn ask(
    layers: &[(Layer, Vec<Value>)],
    action: &str,
    resource: &str,
    context: &Value,
) -> Answer {
    let parse = |json: &Value| {
        Policy::parse(
            &Source::new("policy", json.to_string()).documents().unwrap()[0],
            Dialect::Stored,
        )
        .unwrap()
    };
    let parsed: Vec<(Layer, Vec<Policy>)> = layers
        .iter()
        .map(|(layer, policies)| (*layer, policies.iter().map(parse).collect()))
        .collect();
    let layers = Layers(
        parsed
            .iter()
            .map(|(layer, policies)| {
                (
                    *layer,
                    policies.iter().map(|policy| ("policy", policy)).collect(),
                )
            })
            .collect(),
    );
    match layers
        .rules_for(action)
        .decide(resource, &Context::new(context))
    {
        Evaluation::Allowed(_) => Answer::Allowed,
        Evaluation::Unknown { .. } => Answer::Unknown,
        Evaluation::Denied(blocks)
            if blocks
                .iter()
                .any(|block| matches!(block.obstacle, Obstacle::Deny(_))) =>
        {
            Answer::ExplicitDeny
        }
        Evaluation::Denied(_) => Answer::ImplicitDeny,
    }
}

/// The layers of a test vector. A boundary or SCP level applies only where it has policies.
pub fn layers(
    identity: Vec<Value>,
    boundary: Vec<Value>,
    scps: Vec<Vec<Value>>,
) -> Vec<(Layer, Vec<Value>)> {
    let scps = scps
        .into_iter()
        .enumerate()
        .map(|(depth, level)| (Layer::Scp(depth), level));
    scps.chain([(Layer::Identity, identity)])
        .chain((!boundary.is_empty()).then_some((Layer::Boundary, boundary)))
        .collect()
}

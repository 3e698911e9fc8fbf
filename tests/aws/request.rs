//! Putting one concrete request straight to the evaluator.

use std::collections::BTreeMap;

use iamready::aws::policy::{
    Dialect, Evaluation, KeyState, Keys, Layer, Layers, Obstacle, Parties, Policy, Requester,
};
use iamready::input::Source;
use serde_json::Value;

use crate::support::account::items;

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

/// As a role of the resource's own account.
pub fn ask(
    layers: &[(Layer, Vec<Value>)],
    action: &str,
    resource: &str,
    context: &Value,
) -> Answer {
    ask_as(
        "arn:aws:iam::111122223333:role/deployer",
        "111122223333",
        layers,
        action,
        resource,
        context,
    )
}

/// `owner` is the resource's account. A resource with no layer of its own has no policy.
pub fn ask_as(
    principal: &str,
    owner: &str,
    layers: &[(Layer, Vec<Value>)],
    action: &str,
    resource: &str,
    context: &Value,
) -> Answer {
    let parse = |layer: Layer, json: &Value| {
        let dialect = if layer >= Layer::Rcp {
            Dialect::StoredResource
        } else {
            Dialect::Stored
        };
        Policy::parse(
            &Source::new("policy", json.to_string()).documents().unwrap()[0],
            dialect,
        )
        .unwrap()
    };
    let mut parsed: Vec<(Layer, Vec<Policy>)> = layers
        .iter()
        .map(|(layer, all)| (*layer, all.iter().map(|json| parse(*layer, json)).collect()))
        .collect();
    let has = |wanted| layers.iter().any(|(layer, _)| *layer == wanted);
    if !has(Layer::Resource) {
        parsed.push((Layer::Resource, Vec::new()));
    }
    let mut requester = Requester::named(principal);
    if let Requester::Iam(who) = &mut requester {
        who.has_boundary = has(Layer::Boundary);
    }
    let parties = Parties {
        requester: &requester,
        is_foreign: requester.account().is_some_and(|own| own != owner),
        must_admit: resource.contains(":key/") || action.starts_with("sts:AssumeRole"),
        known_as: None,
    };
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
        .rules_between(action, parties)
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

/// The answer to a case that holds both its policies and its request.
pub fn ask_case(case: &Value) -> Answer {
    let policies = |list: &Value| items(list).to_vec();
    let scps = items(&case["scps"]).iter().map(policies).collect();
    ask(
        &layers(
            policies(&case["identity"]),
            policies(&case["boundary"]),
            scps,
        ),
        case["action"].as_str().unwrap(),
        case["resource"].as_str().unwrap(),
        &case["context"],
    )
}

/// Adds the layers that the simulator does not see, where they have policies.
pub fn with_further(
    mut layers: Vec<(Layer, Vec<Value>)>,
    session: &Value,
    rcps: Vec<Value>,
    resource: &Value,
) -> Vec<(Layer, Vec<Value>)> {
    for (layer, policy) in [(Layer::Session, session), (Layer::Resource, resource)] {
        if !policy.is_null() {
            layers.push((layer, vec![policy.clone()]));
        }
    }
    layers.push((Layer::Rcp, rcps));
    layers
}

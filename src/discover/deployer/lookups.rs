//! The parameters and secrets that CloudFormation looks up for a template, as whoever makes the resources.

use std::collections::BTreeSet;

use crate::aws::import::cloudformation::Parameters;
use crate::input::placeholder::{UNKNOWN, has_placeholder};
use crate::input::{Node, Value};

/// The catalog's types for them.
pub const PARAMETER: &str = "template::Parameter";
pub const SECRET: &str = "template::Secret";

const START: &str = "{{resolve:";

/// Each with its type, its name or ARN, and its line.
pub type Lookups = BTreeSet<(&'static str, String, usize)>;

/// The parameters whose value is the name of one in Parameter Store.
pub fn of_parameters(template: &Node, given: &Parameters) -> Lookups {
    let declared = template
        .get("Parameters")
        .into_iter()
        .flat_map(Node::entries);
    let is_stored = |it: &Node| {
        let kind = it.text_at("Type").unwrap_or_default();
        kind.starts_with("AWS::SSM::Parameter::Value")
    };
    let stored = declared.filter(|(_, it)| is_stored(it));
    let lookup = |(name, it): &(String, Node)| {
        let given = given.get(name).and_then(|all| all.first());
        // What the user gives may be the value itself.
        let name = it.text_at("Default").filter(|_| given.is_none());
        (PARAMETER, parameter(name.unwrap_or(UNKNOWN)), it.line)
    };
    stored.map(lookup).collect()
}

/// The dynamic references anywhere in a resource.
pub fn in_resource(node: &Node, found: &mut Lookups) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| in_resource(item, found)),
        Value::Map(entries) => entries.iter().for_each(|(_, it)| in_resource(it, found)),
        Value::Bare(text) | Value::Text(text) => {
            let references = text.split(START).skip(1).filter_map(reference);
            found.extend(references.map(|(kind, name)| (kind, name, node.line)));
        }
        Value::Null => {}
    }
}

/// From the text after [`START`]. `Fn::Join` may cut it short, and `Fn::Sub` fill in the name.
fn reference(text: &str) -> Option<(&'static str, String)> {
    let (service, rest) = text.split_once(':')?;
    let whole = rest.split_once("}}").map(|(whole, _)| whole);
    let name = whole
        .filter(|it| !has_placeholder(it))
        .map_or(UNKNOWN.to_owned(), |whole| {
            let fields = match (whole.starts_with("arn:"), service) {
                (false, _) => 1,
                (true, "secretsmanager") => 7,
                (true, _) => 6,
            };
            Vec::from_iter(whole.split(':').take(fields)).join(":")
        });
    match service {
        "ssm" | "ssm-secure" => Some((PARAMETER, parameter(&name))),
        "secretsmanager" => Some((SECRET, name)),
        _ => None,
    }
}

/// As its ARN has it.
fn parameter(name: &str) -> String {
    name.trim_start_matches('/').to_owned()
}

//! A template's resources with their properties worked out, for whoever asks what making them needs.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::functions::{TemplateEvaluator, is_function};
use crate::aws::import::listed::listed;
use crate::input::placeholder::{MAYBE, UNKNOWN};
use crate::input::{Node, PartialJson, Value};

impl TemplateEvaluator<'_> {
    /// With a placeholder for each hole. `None` for what is not set, or empty.
    pub fn property_tree(&self, written: &Json) -> Option<Node> {
        let value = match (written, function_in(written)) {
            (_, Some(("Fn::If", arguments))) => {
                return match listed(arguments) {
                    [Json::String(name), yes, no] => match self.condition(name) {
                        Ok(holds) => self.property_tree(if holds { yes } else { no }),
                        Err(_) => Some(Node::of_text(0, MAYBE)),
                    },
                    _ => Some(Node::of_text(0, UNKNOWN)),
                };
            }
            (Json::Array(items), _) => {
                let items = Vec::from_iter(items.iter().filter_map(|it| self.property_tree(it)));
                (!items.is_empty()).then_some(Value::List(items))?
            }
            (Json::Object(entries), None) => {
                let entry = |(key, it): (&String, _)| Some((key.clone(), self.property_tree(it)?));
                Value::Map(entries.iter().filter_map(entry).collect())
            }
            _ => return tree(&self.value(written)),
        };
        Some(Node::new(0, value))
    }
}

/// The logical ids and parameters that `Ref` and `Fn::GetAtt` name within a value.
pub fn referred_ids<'a>(written: &'a Json, ids: &mut BTreeSet<&'a str>) {
    match (written, function_in(written)) {
        (_, Some(("Ref" | "Fn::GetAtt", argument))) => {
            let named = listed(argument).first().and_then(Json::as_str);
            ids.extend(named.and_then(|name| name.split('.').next()));
        }
        (Json::Array(items), _) => items.iter().for_each(|it| referred_ids(it, ids)),
        (Json::Object(entries), _) => entries.values().for_each(|it| referred_ids(it, ids)),
        _ => {}
    }
}

fn function_in(written: &Json) -> Option<(&str, &Json)> {
    let entries = written.as_object().filter(|entries| entries.len() == 1)?;
    let (name, argument) = entries.iter().next()?;
    is_function(name).then_some((name, argument))
}

fn tree(value: &PartialJson) -> Option<Node> {
    let value = match value {
        PartialJson::Null => return None,
        PartialJson::Bool(value) => Value::Bare(value.to_string()),
        PartialJson::Number(value) => Value::Bare(value.to_string()),
        PartialJson::Text(text) if text == "" => return None,
        PartialJson::Text(text) => Value::Text(text.with_placeholders()),
        PartialJson::List(items) => Value::List(items.iter().filter_map(tree).collect()),
        PartialJson::Object(entries) => {
            let entries = entries.iter();
            let entries =
                entries.filter_map(|(key, it)| Some((key.with_placeholders(), tree(it)?)));
            Value::Map(entries.collect())
        }
    };
    Some(Node::new(0, value))
}

//! JSON Schemas that take what the reader takes.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

/// The JSON Schema of a type, as lenient as reading a document into it is.
pub fn json_schema<T: JsonSchema>() -> Schema {
    SchemaSettings::default()
        .with_transform(RecursiveTransform(lenient))
        .into_generator()
        .into_root_schema_for::<T>()
}

/// A single text may stand for a list of one, and text need not be quoted.
fn lenient(schema: &mut Schema) {
    let lists_text = schema
        .get("items")
        .is_some_and(|items| items.get("type") == Some(&json!("string")));
    if schema.get("enum").is_some() || schema.get("const").is_some() {
        return;
    }
    let Some(kind) = schema.get_mut("type") else {
        return;
    };
    let mut kinds: Vec<Value> = kind
        .as_array()
        .cloned()
        .unwrap_or_else(|| vec![kind.clone()]);
    if lists_text {
        kinds.push("string".into());
    }
    if kinds.contains(&"string".into()) && !kinds.contains(&"number".into()) {
        kinds.extend(["number".into(), "boolean".into()]);
        *kind = kinds.into();
    }
}

//! Against the facts and recorded answers in `../shared/reference/azure`.

mod facts;
mod recorded;

use serde_json::Value;

use crate::support::shared::shared;

fn reference(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(shared(&format!("reference/azure/{path}"))).unwrap())
        .unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

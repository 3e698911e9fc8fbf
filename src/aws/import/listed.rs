//! Plans and templates write a list of one as the item alone.

use serde_json::Value;

/// The items of a list that may be a single item, or null.
pub fn listed(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

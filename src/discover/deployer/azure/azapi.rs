//! The azapi provider's resources, which are Resource Manager's own types.

use serde_json::{Value as Json, json};

use super::ids::label;
use crate::discover::deployer::change::Action;
use crate::discover::deployer::plan_values::PlanValues;
use crate::terraform::ResourceInstance;

/// What one of azapi's blocks sends.
pub enum Request {
    /// This, as for any resource of its type.
    Resource(Action),
    /// This operation.
    Call(String),
    Nothing,
}

/// Its ARM type and its request. `None` for a block that is none of these.
pub fn request<'r>(resource: &'r ResourceInstance, action: &Action) -> Option<(&'r str, Request)> {
    let (kind, _) = resource.text("type")?.split_once('@')?;
    let is_made = matches!(action, Action::Create | Action::Update(_));
    let request = match (resource.kind.as_str(), resource.is_data) {
        ("azapi_resource" | "azapi_resource_list", true) => Request::Call(format!("{kind}/read")),
        ("azapi_resource", false) => Request::Resource(action.clone()),
        // It changes a resource that exists, and leaves that as it is in the end.
        ("azapi_update_resource", false) if is_made => {
            Request::Resource(Action::Update(Default::default()))
        }
        ("azapi_update_resource", false) => Request::Call(format!("{kind}/read")),
        ("azapi_resource_action", is_data) => {
            let runs = match resource.text("when") {
                Some("destroy") => matches!(action, Action::Delete),
                _ => is_made || is_data,
            };
            let method = resource.text("method").unwrap_or("POST");
            let verb = match method {
                "GET" | "HEAD" => "read",
                "PUT" | "PATCH" => "write",
                "DELETE" => "delete",
                _ => "action",
            };
            let parts = [Some(kind), resource.text("action"), Some(verb)];
            match parts {
                _ if !runs => Request::Nothing,
                _ if resource.is_unknown("action") => return None,
                _ => Request::Call(Vec::from_iter(parts.into_iter().flatten()).join("/")),
            }
        }
        _ => return None,
    };
    Some((kind, request))
}

/// With the `identity` block in it.
pub fn body<'a>(values: &PlanValues<'a>, resource: &'a ResourceInstance) -> Json {
    let value = |path| values.value(resource, path).map(|it| it.to_json());
    let mut body = match value("body") {
        Some(body @ Json::Object(_)) => body,
        // Before version 2 it was a text.
        Some(Json::String(text)) => serde_json::from_str(&text)
            .ok()
            .filter(Json::is_object)
            .unwrap_or_else(|| json!({ "properties": label(resource, "body") })),
        _ => json!({}),
    };
    let ids = match value("identity.0.identity_ids") {
        Some(Json::Array(all)) => all,
        other => Vec::from_iter(other),
    };
    if let (Some(all), false) = (body.as_object_mut(), ids.is_empty()) {
        let keys = ids.iter().filter_map(Json::as_str);
        let listed = Json::from_iter(keys.map(|id| (id, json!({}))));
        all.insert(
            "identity".to_owned(),
            json!({ "userAssignedIdentities": listed }),
        );
    }
    body
}

//! A grant as Terraform resources.

use serde_json::json;

use super::hcl::{Hcl, block, identifier};
use crate::aws::arn::{EntityKind, PrincipalName};
use crate::aws::fix::PolicyDocument;
use crate::azure::fix::{CustomRole, SUBSCRIPTION_PLACEHOLDER};
use crate::azure::{Id, Scope};

pub fn aws(policies: &[(String, PolicyDocument)], holder: Option<&PrincipalName>) -> String {
    let mut blocks = Vec::new();
    for (name, document) in policies {
        let label = identifier(name);
        let policy = vec![
            ("name", Hcl::data(name.as_str())),
            ("policy", Hcl::JsonEncoded(json!(document))),
        ];
        blocks.push(block(
            &format!("resource \"aws_iam_policy\" \"{label}\""),
            policy,
        ));
        if let Some(who) = holder {
            let kind = if who.kind == Some(EntityKind::User) {
                "user"
            } else {
                "role"
            };
            let attachment = vec![
                (kind, Hcl::data(who.name.as_str())),
                (
                    "policy_arn",
                    Hcl::Code(format!("aws_iam_policy.{label}.arn")),
                ),
            ];
            blocks.push(block(
                &format!("resource \"aws_iam_{kind}_policy_attachment\" \"{label}\""),
                attachment,
            ));
        }
    }
    blocks.join("\n")
}

/// What is not known becomes a variable, so that it cannot be applied as if it were.
pub fn azure(role: &CustomRole, scopes: &[Scope], holder: Option<&Id>) -> String {
    let label = format!("iamready_{}", identifier(&role.name));
    let mut blocks = Vec::new();
    let mut variable = |name: &str, about: &str| {
        let body = vec![
            ("description", Hcl::data(about)),
            ("type", Hcl::Code("string".to_owned())),
        ];
        blocks.push(block(&format!("variable \"{label}_{name}\""), body));
        format!("var.{label}_{name}")
    };
    let principal = holder
        .map(Id::to_string)
        .ok_or_else(|| variable("principal_id", "The object id that gets the role"));
    let assigned: Vec<Hcl> = match scopes {
        [] => vec![Hcl::Code(variable("scope", "Where the role is assigned"))],
        _ => scopes
            .iter()
            .map(|scope| Hcl::data(scope.to_string()))
            .collect(),
    };
    let mut definition = vec![
        ("name", Hcl::data(role.name.as_str())),
        ("description", Hcl::data(role.description.as_str())),
    ];
    match role.assignable_scopes.first() {
        Some(first) if !role.assignable_scopes.contains(SUBSCRIPTION_PLACEHOLDER) => definition
            .extend([
                ("scope", Hcl::data(first.as_str())),
                (
                    "assignable_scopes",
                    Hcl::data(json!(role.assignable_scopes)),
                ),
            ]),
        _ => definition.push((
            "scope",
            Hcl::Code(variable(
                "subscription",
                "The subscription, as /subscriptions/ID",
            )),
        )),
    }
    let permissions = vec![
        ("actions", Hcl::data(role.actions.clone())),
        ("data_actions", Hcl::data(role.data_actions.clone())),
    ];
    definition.push(("permissions", Hcl::Block(permissions)));
    blocks.push(block(
        &format!("resource \"azurerm_role_definition\" \"{label}\""),
        definition,
    ));
    for (index, scope) in assigned.into_iter().enumerate() {
        let assignment = vec![
            ("scope", scope),
            (
                "role_definition_id",
                Hcl::Code(format!(
                    "azurerm_role_definition.{label}.role_definition_resource_id"
                )),
            ),
            (
                "principal_id",
                principal.clone().map_or_else(Hcl::Code, Hcl::data),
            ),
        ];
        blocks.push(block(
            &format!(
                "resource \"azurerm_role_assignment\" \"{label}_{}\"",
                index + 1
            ),
            assignment,
        ));
    }
    blocks.join("\n")
}

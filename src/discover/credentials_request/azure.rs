//! An `AzureProviderSpec` lists operations and no scopes. They are needed where `ccoctl` would grant them.

use serde::Deserialize;

use super::request::CredentialsRequest;
use crate::catalog::{Identity, Rule, Selection, Template, Workload};
use crate::input::Spanned;
use crate::model::{ConfigUnseen, Error, Result};

/// `ccoctl` gives this operator no role in the network's resource group.
const DISK_DRIVER: &str = "azure-disk-csi-driver-operator";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProviderSpec {
    permissions: Vec<Spanned<String>>,
    data_permissions: Vec<Spanned<String>>,
    role_bindings: Vec<Spanned<RoleBinding>>,
}

#[derive(Deserialize)]
struct RoleBinding {
    role: String,
}

pub fn selection(mut workload: Workload, requests: &[CredentialsRequest]) -> Result<Selection> {
    let same_group = Template::parse("${resource-group}")?;
    workload.declare_variable(
        "resource-group",
        "The cluster's resource group. Unset, the whole subscription is checked",
        None,
    );
    workload.declare_variable(
        "vnet-resource-group",
        "The virtual network's resource group",
        Some(same_group.clone()),
    );
    workload.declare_variable(
        "dns-resource-group",
        "The resource group of the base domain's DNS zone",
        Some(same_group),
    );
    let mut unseen = Vec::new();
    for request in requests {
        let rules = rules(request, &mut unseen)?;
        workload.identities.push(Identity {
            rules,
            ..request.identity()
        });
    }
    Ok(Selection {
        unseen,
        ..Selection::new(workload)
    })
}

fn rules(request: &CredentialsRequest, unseen: &mut Vec<ConfigUnseen>) -> Result<Vec<Rule>> {
    let spec: ProviderSpec = request.document.part(&request.provider).parse()?;
    if let Some(binding) = spec.role_bindings.first() {
        let error = Error::new(format!(
            "`{}` asks for the role {}, not for operations",
            request.name, binding.role
        ));
        let cure = "list its operations under `permissions` in place of `roleBindings`, or leave this request out";
        return Err(error
            .cure(cure)
            .at(&request.document.origin.on_line(binding.line)));
    }
    let mut rules = Vec::new();
    for (permissions, is_data) in [(&spec.permissions, false), (&spec.data_permissions, true)] {
        for permission in permissions {
            let origin = request.document.origin.on_line(permission.line);
            let name = permission.trim();
            let operations = operations(name).map_err(|error| error.at(&origin))?;
            if name.contains('*') {
                unseen.push(ConfigUnseen::WildcardOperations(name.to_owned()));
            }
            let scope = format!(
                "/subscriptions/${{subscription}}${{?/resourceGroups/${{{}}}}}",
                group(name, request)
            );
            let (actions, data_actions) = if is_data {
                (Vec::new(), operations)
            } else {
                (operations, Vec::new())
            };
            let rule = Rule::verbatim(
                "The CredentialsRequest asks for it".to_owned(),
                actions,
                vec![Template::parse(&scope)?],
            );
            rules.push(Rule {
                data_actions,
                origin: Some(origin),
                ..rule
            });
        }
    }
    if rules.is_empty() {
        Err(request.asks_for_nothing("permissions"))
    } else {
        Ok(rules)
    }
}

/// Azure has no whole list of operations to expand a wildcard from, so one stands for those of the type it starts at.
fn operations(permission: &str) -> Result<Vec<String>> {
    let names_a_type = |start: &str| start.contains('/') && !start.contains('*');
    match permission.split_once("/*") {
        None if names_a_type(permission) => Ok(vec![permission.to_owned()]),
        Some((kind, "")) if names_a_type(kind) => Ok(["read", "write", "delete"]
            .map(|verb| format!("{kind}/{verb}"))
            .into()),
        Some((kind, verb @ ("/read" | "/write" | "/delete"))) if names_a_type(kind) => {
            Ok(vec![format!("{kind}{verb}")])
        }
        _ => Err(Error::new(format!(
            "`{permission}` does not say which operations are needed"
        ))
        .cure("list them, as in Microsoft.Compute/disks/read")),
    }
}

/// The variable that holds the resource group in which an operation is called.
fn group(operation: &str, request: &CredentialsRequest) -> &'static str {
    let operation = operation.to_lowercase();
    if operation.starts_with("microsoft.network/dnszones/") {
        "dns-resource-group"
    } else if operation.starts_with("microsoft.network/virtualnetworks/")
        && request.name != DISK_DRIVER
    {
        "vnet-resource-group"
    } else {
        "resource-group"
    }
}

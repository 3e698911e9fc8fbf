//! The state of a document that no reader takes.

use super::resource::Resource;
use super::{install_config, tkg};
use crate::azure::import::is_azure;
use crate::catalog::{CLIENT_ANNOTATION, CloudObjects, ROLE_ANNOTATION};
use crate::input::{Kind, Node, Value};
use crate::model::reason::Unchecked;
use crate::model::{Bystander, Error, InputState, Result};

/// A file that the user names has to be of use, unless it holds Kubernetes objects.
pub fn state(resource: &Resource, objects: &CloudObjects) -> Result<InputState> {
    let document = &resource.document;
    let unchecked = |why| Ok(InputState::Unchecked(why));
    if let Some(kind) = cloud_kind(&document.root, objects) {
        return unchecked(Unchecked::Kind(kind));
    }
    if resource.kind() == Some("ServiceAccount")
        && document
            .root
            .at("metadata.annotations")
            .is_some_and(|all| objects.has_identity(all, &[]))
    {
        return unchecked(Unchecked::ServiceAccount(
            resource.name().unwrap_or_default().to_owned(),
        ));
    }
    if resource.format != Some(Kind::KubernetesObject) && resource.found_in.is_none() {
        return Err(of_no_use(resource));
    }
    if let Some(kind) = nested(&document.root, objects) {
        return unchecked(Unchecked::Nested(kind));
    }
    // A definition's descriptions may name anything.
    if resource.format == Some(Kind::KubernetesObject)
        && resource.kind() != Some("CustomResourceDefinition")
        && let Some(kind) = resource.group_and_kind()
        && (embeds_more(&document.root, objects, &[]) || uses_a_role(resource))
    {
        return unchecked(Unchecked::Nested(kind));
    }
    // A JSON Patch whose target is not among the files.
    let mut operations = document.root.items().iter();
    if resource.format.is_none() && operations.any(|it| it.get("op").is_some() && names_a_role(it))
    {
        return unchecked(Unchecked::Nested("patch".to_owned()));
    }
    Ok(InputState::Ignored(match resource.format {
        Some(Kind::CloudFormation) => return unchecked(Unchecked::Stack),
        Some(Kind::ArmTemplate) => return unchecked(Unchecked::ArmTemplate),
        Some(Kind::KubernetesObject) => {
            Bystander::Object(resource.kind().unwrap_or("object").to_owned())
        }
        Some(Kind::IamPolicy) => Bystander::Policy,
        Some(Kind::TkgConfig | Kind::InstallConfig) => Bystander::OtherPlatform,
        Some(Kind::Project | Kind::Snapshot | Kind::AwsExport) => Bystander::OtherUse,
        Some(Kind::Workload | Kind::NeedSet | Kind::Terraform | Kind::ArmParameters) | None => {
            Bystander::Other
        }
    }))
}

/// Its `GROUP/Kind`, if it is an object that concerns a cloud. Its keys may be in the wrong case, or its kind missing.
fn cloud_kind(node: &Node, objects: &CloudObjects) -> Option<String> {
    let text = |key: &str| {
        node.entries()
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(key))
            .and_then(|(_, value)| value.text())
    };
    let group = text("apiVersion")?.split('/').next()?;
    let kind = format!("{group}/{}", text("kind").unwrap_or("?"));
    objects.includes(&kind, node).then_some(kind)
}

/// A whole object within another document, as in a Composition or a chart's values. A mere reference has no body.
fn nested(node: &Node, objects: &CloudObjects) -> Option<String> {
    let within = |child: &Node| {
        let has_body = child.get("spec").is_some() || child.get("metadata").is_some();
        has_body
            .then(|| cloud_kind(child, objects))
            .flatten()
            .or_else(|| nested(child, objects))
    };
    match &node.value {
        Value::List(items) => items.iter().find_map(within),
        Value::Map(entries) => entries.iter().find_map(|(_, value)| within(value)),
        Value::Null | Value::Bare(_) | Value::Text(_) => None,
    }
}

/// Whether it hands a cloud identity on, as a HelmRelease's values do, or holds a manifest as text, as a patch does.
fn embeds_more(node: &Node, objects: &CloudObjects, except: &[&str]) -> bool {
    let within = |child: &Node| embeds_more(child, objects, except);
    match &node.value {
        Value::List(items) => items.iter().any(within),
        Value::Map(entries) => {
            objects.has_identity(node, except) || entries.iter().any(|(_, value)| within(value))
        }
        Value::Text(text) => text.trim_end().contains('\n') && objects.has_sign(text),
        Value::Null | Value::Bare(_) => false,
    }
}

/// Kubernetes' own roles bind IAM's by name, and make no call as them.
fn uses_a_role(object: &Resource) -> bool {
    object.api_group() != Some("rbac.authorization.k8s.io") && names_a_role(&object.document.root)
}

/// Whether it holds a role's ARN, besides the annotation that gives one to a service account.
pub fn names_a_role(node: &Node) -> bool {
    match &node.value {
        Value::List(items) => items.iter().any(names_a_role),
        Value::Map(entries) => entries
            .iter()
            .any(|(key, value)| key != ROLE_ANNOTATION && names_a_role(value)),
        Value::Bare(text) | Value::Text(text) => {
            let mut lines = text
                .lines()
                .filter(|line| !line.trim_start().starts_with('#'));
            lines.any(|line| {
                line.contains(":iam::") && line.contains(":role/") && !line.contains('*')
            })
        }
        Value::Null => false,
    }
}

/// The kind to report, if a part of a document whose role annotations are checked holds more that concerns a cloud.
pub fn besides_roles(part: &Node, resource: &Resource, objects: &CloudObjects) -> Option<String> {
    let own = || resource.group_and_kind().unwrap_or("values".to_owned());
    nested(part, objects)
        .or_else(|| embeds_more(part, objects, &[ROLE_ANNOTATION, CLIENT_ANNOTATION]).then(own))
}

/// Why a file that the user named says nothing about what is needed.
fn of_no_use(resource: &Resource) -> Error {
    match resource.format {
        Some(Kind::TkgConfig) => tkg::other_platform(&resource.document),
        Some(Kind::InstallConfig) => install_config::other_platform(&resource.document),
        Some(Kind::Project) => Error::new("this is a project file").cure("pass it with --config"),
        Some(kind) => Error::new(format!("this is {kind}, which says what is granted"))
            .cure("pass it with --against"),
        None if is_azure(&resource.document) => {
            Error::new("this is Azure's JSON, which says what is granted")
                .cure("pass it with --against")
        }
        None => Error::new("cannot tell what kind of file this is")
            .cure("pass a workload file, a cluster config, Kubernetes manifests, an IAM policy, a template, or the output of `terraform show -json PLAN`"),
    }
}

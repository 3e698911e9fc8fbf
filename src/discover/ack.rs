//! Manifests of AWS Controllers for Kubernetes → the objects of each controller's workload.
//!
//! Which field needs which action is catalog data, under `kinds`. A user's workload may map the kinds of any other
//! controller there, and those objects are read the same way.

mod annotations;

use std::collections::HashMap;

use self::annotations::Namespaces;
use super::Selected;
use crate::catalog::{Identity, Selection, Workload};
use crate::input::{Document, Node, Value, unrendered_template};
use crate::model::{Cloud, Error, Result};

/// Each controller's API group is its service's name before this. The runtime's own kinds have it alone.
const GROUP: &str = "services.k8s.aws";
/// The runtime's kinds that make no call to AWS.
const FIELD_EXPORT: &str = "services.k8s.aws/FieldExport";
const ROLE_SELECTOR: &str = "services.k8s.aws/IAMRoleSelector";

pub struct Reader<'a> {
    namespaces: Namespaces<'a>,
    /// The workload of each `GROUP/Kind` met so far, since finding one means searching the catalog.
    workloads: HashMap<String, Option<String>>,
}

impl<'a> Reader<'a> {
    /// Objects inherit from their Namespace, which may stand in any of the documents.
    pub fn new(documents: impl IntoIterator<Item = &'a Document>) -> Self {
        Self {
            namespaces: Namespaces::among(documents),
            workloads: HashMap::new(),
        }
    }

    /// False for a document that is no controller's object.
    pub fn read(&mut self, document: &Document, selected: &mut Selected) -> Result<bool> {
        let Some((group, _)) = document
            .root
            .text_at("apiVersion")
            .and_then(|version| version.split_once('/'))
        else {
            return Ok(false);
        };
        let kind = match document.root.text_at("kind") {
            Some(kind) => format!("{group}/{kind}"),
            None if service(group).is_none() => return Ok(false),
            None => {
                return Err(Error::new("the object has no `kind`")
                    .cure("add it")
                    .at(&document.origin));
            }
        };
        if kind == ROLE_SELECTOR {
            selected
                .assumptions
                .insert(annotations::other_role(&document.origin));
        }
        if !self.workloads.contains_key(&kind) {
            self.workloads
                .insert(kind.clone(), workload_of(&kind, group, document, selected)?);
        }
        let Some(Some(workload)) = self.workloads.get(&kind) else {
            return Ok(false);
        };
        check_shape(document)?;
        let service = service(group).unwrap_or_default();
        let object = annotations::object(
            kind,
            service,
            document,
            &self.namespaces,
            &mut selected.assumptions,
        )?;
        selected.workload(workload)?.objects.push(object);
        Ok(true)
    }
}

/// `None` for a group that is not ACK's.
fn service(group: &str) -> Option<&str> {
    if group == GROUP {
        Some("runtime")
    } else {
        group.strip_suffix(GROUP)?.strip_suffix('.')
    }
}

/// An ACK kind that no workload maps still gets its controller's, so that the report can say that it was not checked.
fn workload_of(
    kind: &str,
    group: &str,
    document: &Document,
    selected: &mut Selected,
) -> Result<Option<String>> {
    if let Some(chosen) = selected
        .selections
        .iter()
        .find(|selection| selection.workload.knows_kind(kind))
    {
        return Ok(Some(chosen.workload.name.clone()));
    }
    if let Some(workload) = selected.catalog.workload_for_kind(kind)? {
        return Ok(Some(workload.name));
    }
    let Some(service) = service(group).filter(|_| ![FIELD_EXPORT, ROLE_SELECTOR].contains(&kind))
    else {
        return Ok(None);
    };
    let name = format!("ack-{service}");
    let is_chosen = selected
        .selections
        .iter()
        .any(|selection| selection.workload.name == name);
    if !is_chosen && !selected.catalog.workload_names().contains(name.as_str()) {
        let controller = Identity {
            name: "controller".to_owned(),
            about: "The role that the controller's pod runs as".to_owned(),
            ..Identity::default()
        };
        selected.add(Selection::new(Workload::new(
            &name,
            Cloud::Aws,
            vec![controller],
            document.origin.clone(),
        )))?;
    }
    Ok(Some(name))
}

/// Refuses what would otherwise pass for an object with fewer fields, and so with fewer needs.
fn check_shape(document: &Document) -> Result<()> {
    if let Some(node) = helm_expression(&document.root) {
        return Err(unrendered_template().at(&document.origin_of(node)));
    }
    for path in ["metadata", "metadata.annotations", "spec"] {
        if let Some(node) = document.root.at(path).filter(|node| !node.is_map()) {
            let error = Error::new(format!("`{path}` is not a map"))
                .cure("write KEY: VALUE lines, indented under it");
            return Err(error.at(&document.origin_of(node)));
        }
    }
    Ok(())
}

/// A template that quotes all its expressions is valid YAML. Braces alone prove nothing: EKS has `{{SessionName}}`.
fn helm_expression(node: &Node) -> Option<&Node> {
    let is_helm = |rest: &str| {
        let expression = rest.split("}}").next().unwrap_or_default();
        [".Values.", ".Release.", ".Chart.", "include \""]
            .iter()
            .any(|mark| expression.contains(mark))
    };
    match &node.value {
        Value::List(items) => items.iter().find_map(helm_expression),
        Value::Map(entries) => entries.iter().find_map(|(_, value)| helm_expression(value)),
        _ => node
            .text()?
            .split("{{")
            .skip(1)
            .any(is_helm)
            .then_some(node),
    }
}

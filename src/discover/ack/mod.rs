//! Manifests of AWS Controllers for Kubernetes → the objects of each controller's workload.
//!
//! Which field needs which action is catalog data, under `kinds`. A user's workload may map the kinds of any other
//! controller there, and those objects are read the same way.

mod annotations;

use std::collections::{BTreeSet, HashMap};

use self::annotations::GROUP;
use super::chosen::ChosenWorkloads;
use super::inventory::Inventory;
use super::resource::Resource;
use crate::catalog::{Catalog, Identity, Workload};
use crate::input::{Document, Node, Value, unrendered_template};
use crate::model::{Cloud, ConfigAssumption, Error, Origin, Result};

/// The runtime's kinds that make no call to AWS.
const FIELD_EXPORT: &str = "services.k8s.aws/FieldExport";
const ROLE_SELECTOR: &str = "services.k8s.aws/IAMRoleSelector";

/// Hands each controller's objects to its workload.
pub struct ObjectReader<'a> {
    inventory: &'a Inventory,
    catalog: &'a Catalog,
    /// The workload of each `GROUP/Kind` met so far, since finding one means searching the catalog.
    workloads: HashMap<String, Option<String>>,
}

impl<'a> ObjectReader<'a> {
    pub fn new(inventory: &'a Inventory, catalog: &'a Catalog) -> Self {
        Self {
            inventory,
            catalog,
            workloads: HashMap::new(),
        }
    }

    /// False for a resource that is no controller's object.
    pub fn read(
        &mut self,
        resource: &Resource,
        chosen: &mut ChosenWorkloads,
        assumptions: &mut BTreeSet<ConfigAssumption>,
    ) -> Result<bool> {
        let document = &resource.document;
        let Some(group) = resource.api_group() else {
            return Ok(false);
        };
        let service = service(group);
        let kind = match resource.kind() {
            Some(kind) => format!("{group}/{kind}"),
            None if service.is_none() => return Ok(false),
            None => {
                return Err(Error::new("the object has no `kind`")
                    .cure("add it")
                    .at(&document.origin));
            }
        };
        if kind == ROLE_SELECTOR {
            assumptions.insert(ConfigAssumption::ControllerAssumesRole(
                document.origin.clone(),
            ));
        }
        if !self.workloads.contains_key(&kind) {
            let workload = workload_of(&kind, service, &document.origin, chosen, self.catalog)?;
            self.workloads.insert(kind.clone(), workload);
        }
        let Some(workload) = self.workloads.get(&kind).and_then(Option::as_ref) else {
            return Ok(false);
        };
        check_shape(document)?;
        let namespace = self.namespace_of(resource);
        let object = annotations::object(kind, service, document, namespace, assumptions)?;
        chosen.choose(workload, self.catalog)?.objects.push(object);
        Ok(true)
    }

    /// The Namespace that an object inherits from. Of several manifests for it, the last is applied last.
    fn namespace_of(&self, object: &Resource) -> Option<&'a Document> {
        self.inventory
            .find("Namespace", None, object.namespace()?)
            .map(|namespace| &namespace.document)
            .rfind(|namespace| namespace.root.text_at("apiVersion") == Some("v1"))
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
    service: Option<&str>,
    origin: &Origin,
    chosen: &mut ChosenWorkloads,
    catalog: &Catalog,
) -> Result<Option<String>> {
    if let Some(workload) = chosen.workloads().find(|it| it.knows_kind(kind)) {
        return Ok(Some(workload.name.clone()));
    }
    if let Some(workload) = catalog.workload_for_kind(kind)? {
        return Ok(Some(workload.name));
    }
    let Some(service) = service else {
        return Ok(None);
    };
    if [FIELD_EXPORT, ROLE_SELECTOR].contains(&kind) {
        return Ok(None);
    }
    let name = format!("ack-{service}");
    if !chosen.contains(&name) && !catalog.workload_names().contains(name.as_str()) {
        let controller = Identity {
            name: "controller".to_owned(),
            about: "The role that the controller's pod runs as".to_owned(),
            ..Identity::default()
        };
        chosen.add(Workload::new(&name, Cloud::Aws, vec![controller], origin.clone()).into())?;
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

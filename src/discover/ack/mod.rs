//! Manifests of AWS Controllers for Kubernetes → the objects of each controller's workload.
//!
//! Which field needs which action is catalog data, under `kinds`. A user's workload may map the kinds of any other
//! controller there, and those objects are read the same way.

mod annotations;
mod shape;

use std::collections::{BTreeSet, HashMap, HashSet};

use self::annotations::GROUP;
use self::shape::{check_shape, check_spelling};
use super::chosen::ChosenWorkloads;
use super::inventory::Inventory;
use super::resource::Resource;
use super::served::Served;
use crate::catalog::{Catalog, Identity, Object, RequestRule, Workload};
use crate::input::{Document, KeyMatch};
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
    /// The fields under `spec` that each kind's needs turn on.
    spec_fields: HashMap<String, BTreeSet<String>>,
    request_rules: HashMap<String, Vec<RequestRule>>,
    /// The manifests of each Namespace that differ in their annotations.
    namespaces: HashMap<String, Vec<&'a Document>>,
}

impl<'a> ObjectReader<'a> {
    pub fn new(inventory: &'a Inventory, catalog: &'a Catalog) -> Self {
        Self {
            inventory,
            catalog,
            workloads: HashMap::new(),
            spec_fields: HashMap::new(),
            request_rules: HashMap::new(),
            namespaces: HashMap::new(),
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
        let Some(workload) = self.workloads.get(&kind).cloned().flatten() else {
            return Ok(false);
        };
        check_shape(document)?;
        if !self.spec_fields.contains_key(&kind) {
            let blank = chosen.blank_deployment(&workload, self.catalog, &document.origin)?;
            let workload = blank.selection.workload;
            let kinds = workload
                .identities
                .iter()
                .filter_map(|it| it.kinds.get(&kind));
            let rules = kinds.flat_map(|of_kind| of_kind.requests.clone());
            self.request_rules.insert(kind.clone(), rules.collect());
            self.spec_fields
                .insert(kind.clone(), workload.spec_fields(&kind));
        }
        if service.is_some() {
            check_spelling(document, self.spec_fields.get(&kind).into_iter().flatten())?;
        }
        let rules = self.request_rules.get(&kind).map_or(&[][..], Vec::as_slice);
        let requests = RequestRule::of_object(rules, document.fields(KeyMatch::Exact))?;
        let mut objects: Vec<Object> = Vec::new();
        for namespace in self.namespaces_of(resource) {
            let object =
                annotations::object(kind.clone(), service, document, namespace, assumptions)?;
            if !objects
                .iter()
                .any(|known| (&known.region, &known.phases) == (&object.region, &object.phases))
            {
                objects.push(Object {
                    requests: requests.clone(),
                    ..object
                });
            }
        }
        chosen
            .choose(&workload, self.catalog)?
            .objects
            .extend(objects.into_iter().map(|object| Served {
                object: object.into(),
                built_by: resource.built_by.clone(),
            }));
        Ok(true)
    }

    /// The Namespaces that an object may inherit from. Overlays each have their own, and it is checked in all of them.
    fn namespaces_of(&mut self, object: &Resource) -> Vec<Option<&'a Document>> {
        let Some(name) = object.namespace() else {
            return vec![None];
        };
        let all = self.namespaces.entry(name.to_owned()).or_insert_with(|| {
            let manifests = self
                .inventory
                .find("Namespace", None, name)
                .map(|namespace| &namespace.document);
            let mut seen = HashSet::new();
            let is_new = |namespace: &&Document| {
                seen.insert(
                    namespace
                        .root
                        .at("metadata.annotations")
                        .map(|all| all.to_json().to_string()),
                )
            };
            manifests
                .filter(|namespace| namespace.root.text_at("apiVersion") == Some("v1"))
                .filter(is_new)
                .collect()
        });
        if all.is_empty() {
            vec![None]
        } else {
            all.iter().copied().map(Some).collect()
        }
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

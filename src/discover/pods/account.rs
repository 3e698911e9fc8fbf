//! The service accounts that files give an IAM role or an identity on Azure: by an annotation, or by a Pod Identity association.

use std::collections::{HashMap, HashSet};

use crate::catalog::{
    AUDIENCE_ANNOTATION, CloudObjects, PodAccount, as_principal, identity_annotation,
};
use crate::discover::described::{Description, View, embedded_tree};
use crate::discover::inventory::Inventory;
use crate::discover::resource::Resource;
use crate::input::placeholder::is_final;
use crate::input::{Document, Node, Value};
use crate::model::{Cloud, DeploymentId, Origin};

/// Where Kustomize's and Flux's Kustomizations list their patches.
const PATCHES: [&str; 2] = ["patches", "spec.patches"];
const CLOUDS: [Cloud; 2] = [Cloud::Aws, Cloud::Azure];

/// A service account with its role.
#[derive(Clone)]
pub struct Account {
    pub pod: PodAccount,
    pub cloud: Cloud,
    /// As it is written. On Azure, `client/ID`.
    pub role: String,
    pub origin: Origin,
    /// What it goes by where its own name is not known.
    pub release: Option<String>,
    /// The role only leads on to another, which does the work.
    pub is_chained: bool,
    /// Another workload's config mentions it, as eksctl's does.
    pub is_mentioned: bool,
}

impl Account {
    pub fn on(
        cloud: Cloud,
        name: Option<&str>,
        namespace: Option<&str>,
        role: &str,
        origin: Origin,
    ) -> Self {
        Self {
            pod: PodAccount {
                is_federated: cloud == Cloud::Azure,
                ..pod_account(name, namespace)
            },
            cloud,
            role: role.to_owned(),
            origin,
            release: None,
            is_chained: false,
            is_mentioned: false,
        }
    }

    pub fn id(&self) -> Option<DeploymentId> {
        let name = self.pod.name.as_ref().or(self.release.as_ref())?;
        Some(DeploymentId::namespaced(
            self.pod.namespace.as_deref(),
            name,
        ))
    }

    /// Those of a ServiceAccount object: one for each cloud that it has an identity on.
    pub fn of_object(resource: &Resource) -> Vec<Self> {
        let document = View::new(resource.document.clone()).document;
        let metadata = document.root.get("metadata");
        metadata.map_or_else(Vec::new, |it| Self::annotated(it, None, &document.origin))
    }

    /// Those of an object's metadata, or of the like in a chart's values.
    fn annotated(metadata: &Node, namespace: Option<&str>, origin: &Origin) -> Vec<Self> {
        let name = metadata.text_at("name");
        let namespace = metadata.text_at("namespace").or(namespace);
        let annotations = metadata.get("annotations");
        annotations.map_or_else(Vec::new, |it| Self::in_map(it, name, namespace, origin))
    }

    fn in_map(
        annotations: &Node,
        name: Option<&str>,
        namespace: Option<&str>,
        origin: &Origin,
    ) -> Vec<Self> {
        let annotation = |name| annotations.get(name)?.text();
        let on = |cloud| {
            let value = annotation(identity_annotation(cloud)).filter(|it| !it.is_empty())?;
            let role = as_principal(cloud, value);
            let mut account = Self::on(cloud, name, namespace, &role, origin.clone());
            let audience = annotation(AUDIENCE_ANNOTATION).filter(|_| cloud == Cloud::Aws);
            account.pod.audience = audience.map(str::to_owned);
            Some(account)
        };
        CLOUDS.into_iter().filter_map(on).collect()
    }

    /// Takes out those of a release's accounts that its chart's rules speak of.
    pub fn remove_described(accounts: &mut Vec<Self>, description: &Description) {
        for role in description.accounts.iter().flat_map(|names| &names.role) {
            let own = accounts.iter().position(|account| account.role == *role);
            own.map(|place| accounts.remove(place));
        }
    }

    /// Those in any chart's values. Nearly every chart has a map of `name` and `annotations` for each.
    pub fn in_values(values: &Node, namespace: Option<&str>, file: &Origin) -> Vec<Self> {
        let mut all = Vec::new();
        let within: Vec<(&str, &Node)> = match &values.value {
            Value::List(items) => items.iter().map(|item| ("", item)).collect(),
            _ => values
                .entries()
                .iter()
                .map(|(key, it)| (&**key, it))
                .collect(),
        };
        for (key, child) in within {
            let origin = file.on_line(child.line);
            // Beside a key such as `serviceAccountAnnotations`, `name` is something else's.
            let own = match key {
                "annotations" => Self::annotated(values, namespace, &origin),
                _ => Self::in_map(child, None, namespace, &origin),
            };
            if own.is_empty() {
                all.extend(Self::in_values(child, namespace, file));
            }
            all.extend(own);
        }
        all
    }

    /// Those that a Kustomization patches in, as Flux's own guide has it.
    pub fn in_patches(resource: &Resource) -> Vec<Self> {
        let Document { root, origin } = &resource.document;
        let patches = PATCHES.iter().flat_map(|path| root.all_at(path));
        patches
            .filter_map(|patch| Self::in_patch(patch, origin))
            .flatten()
            .collect()
    }

    /// What is left of a document besides the patches of [`Self::in_patches`].
    pub fn without_their_patches(resource: &Resource) -> Node {
        let Document { root, origin } = &resource.document;
        let mut rest = root.clone();
        for path in PATCHES.iter().filter(|path| root.at(path).is_some()) {
            let mut others = root.all_at(path);
            others.retain(|patch| Self::in_patch(patch, origin).is_none());
            let others = Value::List(others.into_iter().cloned().collect());
            rest.set(path.split('.'), Node::new(root.line, others));
        }
        rest
    }

    fn in_patch(patch: &Node, file: &Origin) -> Option<Vec<Self>> {
        let text = patch.get("patch")?;
        let mut object = embedded_tree(text, "patch", file).ok()?;
        if object.text_at("kind") != Some("ServiceAccount") {
            return None;
        }
        // With a target, the patch's own name is a dummy. One that is an expression names no one account.
        if let Some(target) = patch.get("target") {
            let is_plain = |name: &&str| !name.contains(['|', '*', '(']);
            let name = target.text_at("name").filter(is_plain).unwrap_or_default();
            object.set(["metadata", "name"], Node::of_text(0, name));
        }
        let namespace = patch.text_at("target.namespace");
        let all = Self::annotated(object.get("metadata")?, namespace, &file.on_line(text.line));
        Some(all).filter(|all| !all.is_empty())
    }

    /// Those that an object of the table's kinds declares.
    pub fn declared_by(resource: &Resource, table: &CloudObjects, roles: &MadeRoles) -> Vec<Self> {
        let mut all = Vec::new();
        let kind = resource.group_and_kind().unwrap_or_default();
        for fields in table.accounts.iter().filter(|fields| fields.kind == kind) {
            let document = View::new(resource.document.clone()).document;
            for item in document.root.all_at(&fields.each) {
                let optional = |path: &Option<String>| item.text_at(path.as_ref()?);
                let by_reference = || roles.by_object.get(optional(&fields.role_object)?);
                let Some(role) = item
                    .text_at(&fields.role)
                    .or_else(|| by_reference().map(|it| &**it))
                else {
                    continue;
                };
                let (name, namespace) = (optional(&fields.name), optional(&fields.namespace));
                let mut account =
                    Self::on(Cloud::Aws, name, namespace, role, document.origin_of(item));
                account.pod.is_by_association = fields.is_association;
                account.is_mentioned = true;
                account.is_chained = optional(&fields.target_role).is_some();
                all.push(account);
            }
        }
        all
    }
}

/// A name that is still a placeholder is not known.
pub fn pod_account(name: Option<&str>, namespace: Option<&str>) -> PodAccount {
    let known = |text: Option<&str>| text.filter(|text| is_final(text)).map(str::to_owned);
    PodAccount {
        name: known(name),
        namespace: known(namespace),
        ..PodAccount::default()
    }
}

/// The IAM roles that the files themselves have a controller make, and that so need not exist yet.
#[derive(Default)]
pub struct MadeRoles {
    /// `role/NAME`, by the name of the object that makes it.
    by_object: HashMap<String, String>,
    lower_case_names: HashSet<String>,
}

impl MadeRoles {
    pub fn new(inventory: &Inventory, table: &CloudObjects) -> Self {
        let mut roles = Self::default();
        for resource in inventory.resources() {
            let kind = resource.group_and_kind().unwrap_or_default();
            let paths = table.roles.get(&kind).into_iter().flatten();
            let names = paths.flat_map(|path| resource.document.root.all_at(path));
            for name in names.filter_map(Node::text) {
                roles.lower_case_names.insert(name.to_ascii_lowercase());
                let object = resource.name().unwrap_or_default().to_owned();
                roles.by_object.insert(object, format!("role/{name}"));
            }
        }
        roles
    }

    /// `role` is an ARN or `role/NAME`.
    pub fn includes(&self, role: &str) -> bool {
        let name = role.rsplit('/').next().unwrap_or(role);
        self.lower_case_names.contains(&name.to_ascii_lowercase())
    }
}

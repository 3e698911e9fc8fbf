//! Follows a cluster's references to the provider's objects.

use std::collections::{HashMap, HashSet};

use super::kinds::{CLASS, TEMPLATE, is_providers};
use crate::discover::described::View;
use crate::discover::inventory::Inventory;
use crate::discover::nearest::ByName;
use crate::discover::resource::Resource;
use crate::input::{Node, Value};

const GROUPS: &str = "cluster.x-k8s.io/";
const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";
/// The kind of identity that a reference means if it does not say.
const USUAL_IDENTITY: &str = "AzureClusterIdentity";

/// The fields that refer to another object of the cluster, and what that is then used as.
const REFERENCES: [(&str, Option<Usage>); 8] = [
    ("spec.infrastructureRef", None),
    ("spec.controlPlaneRef", Some(Usage::ControlPlane)),
    (
        "spec.machineTemplate.infrastructureRef",
        Some(Usage::ControlPlane),
    ),
    (
        "spec.machineTemplate.spec.infrastructureRef",
        Some(Usage::ControlPlane),
    ),
    ("spec.infrastructureTemplate", Some(Usage::ControlPlane)),
    ("spec.template.spec.infrastructureRef", Some(Usage::Worker)),
    ("spec.identityRef", Some(Usage::Identity)),
    ("spec.sourceIdentityRef", Some(Usage::SourceIdentity)),
];

/// What a cluster uses an object as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    Infrastructure,
    ControlPlane,
    Worker,
    Identity,
    /// An identity on the way to the cluster's own.
    SourceIdentity,
}

/// One of the provider's objects, as a cluster would have it.
pub struct Member<'a> {
    pub resource: &'a Resource,
    /// `GROUP/Kind`, also for that kind's template.
    pub kind: String,
    pub view: View,
    pub usage: Usage,
}

/// All that makes up one cluster.
#[derive(Default)]
pub struct Members<'a> {
    pub name: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub members: Vec<Member<'a>>,
    /// Cluster API's own objects, which tie them together.
    pub links: Vec<&'a Resource>,
    /// It has a Cluster or a class, and all that those refer to is among the files.
    pub is_complete: bool,
    /// The parts of its class whose effect cannot be told.
    pub unfollowed: Vec<(&'a Resource, &'static str)>,
    visited: HashSet<(usize, Usage)>,
}

/// Cluster API's objects among the files.
#[derive(Default)]
pub struct Index<'a> {
    /// Each with its `GROUP/Kind`.
    pub objects: Vec<(String, &'a Resource)>,
    by_kind: HashMap<&'a str, ByName<'a, &'a Resource>>,
    /// Those that name their cluster, which does not name them.
    by_cluster: ByName<'a, &'a Resource>,
}

impl Usage {
    /// As rules test it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Infrastructure => "infrastructure",
            Self::ControlPlane => "control-plane",
            Self::Worker => "worker",
            Self::Identity => "identity",
            Self::SourceIdentity => "source-identity",
        }
    }
}

impl<'a> Member<'a> {
    /// A template stands for the object that is made from it.
    pub fn new(resource: &'a Resource, mut view: View, usage: Usage) -> Self {
        let mut kind = resource.group_and_kind().unwrap_or_default();
        if let Some(own) = kind.strip_suffix(TEMPLATE) {
            kind = own.to_owned();
            let root = &mut view.document.root;
            let spec = root.at("spec.template.spec").cloned();
            root.set(["spec"], spec.unwrap_or(Node::new(root.line, Value::Null)));
        }
        Self {
            resource,
            kind,
            view,
            usage,
        }
    }
}

impl<'a> Index<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let mut index = Self::default();
        for resource in inventory.resources() {
            let Some(group_and_kind) = resource.group_and_kind().filter(|it| it.contains(GROUPS))
            else {
                continue;
            };
            let (namespace, origin) = (resource.namespace(), &resource.document.origin);
            if let (Some(kind), Some(name)) = (resource.kind(), resource.name()) {
                let of_kind = index.by_kind.entry(kind).or_default();
                of_kind.add(name, namespace, origin, resource);
            }
            if let Some(cluster) = cluster_of(resource) {
                index.by_cluster.add(cluster, namespace, origin, resource);
            }
            index.objects.push((group_and_kind, resource));
        }
        index
    }

    /// For a Cluster, or a ClusterClass that none uses.
    pub fn members_of(&self, resource: &'a Resource) -> Members<'a> {
        let mut cluster = Members {
            is_complete: true,
            ..Members::default()
        };
        if resource.group_and_kind().as_deref() == Some(CLASS) {
            self.add_class(resource, None, &mut cluster);
            return cluster;
        }
        (cluster.name, cluster.namespace) = (resource.name(), resource.namespace());
        self.add(resource, Usage::Infrastructure, &mut cluster);
        // A cluster that was read from an API server also refers to what its class made.
        if cluster.members.is_empty() {
            for class in self.classes_of(resource) {
                self.add_class(class, Some(resource), &mut cluster);
            }
        }
        self.add_workers(resource, &mut cluster);
        cluster
    }

    /// For an object that no Cluster among the files refers to.
    pub fn alone(&self, resource: &'a Resource) -> Members<'a> {
        let mut cluster = Members::default();
        let is_of_control_plane = resource
            .name()
            .is_some_and(|name| name.contains("control-plane"));
        let usage = match resource.kind() {
            Some(kind) if kind.ends_with("Identity") => Usage::Identity,
            _ if is_of_control_plane => Usage::ControlPlane,
            _ => Usage::Worker,
        };
        self.add(resource, usage, &mut cluster);
        cluster
    }

    fn add_workers(&self, of: &'a Resource, cluster: &mut Members<'a>) {
        let name = of.name().unwrap_or_default();
        let is_nearest = |worker: &&Resource| {
            let owners = self.find("Cluster", name, worker);
            owners.iter().any(|owner| owner.place == of.place)
        };
        let mut workers = self.by_cluster.all(name, of.namespace());
        workers.retain(is_nearest);
        // What another object refers to is used as that one says.
        workers.sort_by_key(|it| it.group_and_kind().is_some_and(|kind| is_providers(&kind)));
        for worker in workers {
            let is_known = |usage| cluster.visited.contains(&(worker.place, usage));
            if ![Usage::Infrastructure, Usage::ControlPlane, Usage::Identity]
                .into_iter()
                .any(is_known)
            {
                let labels = worker.document.root.at("metadata.labels");
                let is_of_control_plane = labels
                    .and_then(|all| all.get("cluster.x-k8s.io/control-plane"))
                    .is_some();
                self.add(
                    worker,
                    if is_of_control_plane {
                        Usage::ControlPlane
                    } else {
                        Usage::Worker
                    },
                    cluster,
                );
            }
        }
    }

    fn add(&self, resource: &'a Resource, usage: Usage, cluster: &mut Members<'a>) {
        let is_known_as = |usage| cluster.visited.contains(&(resource.place, usage));
        // An EKS control plane may be the cluster's infrastructure too.
        if is_known_as(Usage::Infrastructure) || !cluster.visited.insert((resource.place, usage)) {
            return;
        }
        let view = View::new(resource.document.clone());
        self.add_member(Member::new(resource, view, usage), cluster);
    }

    /// Adds it with all that it refers to.
    pub(super) fn add_member(&self, member: Member<'a>, cluster: &mut Members<'a>) {
        let (resource, usage) = (member.resource, member.usage);
        let mut referred = Vec::new();
        for (path, own_usage) in REFERENCES {
            // As it is written, where a default has not changed the name that another object has.
            let written = resource.document.root.at(path);
            if let Some(reference) = written.or(member.view.document.root.at(path)) {
                let usage = own_usage.unwrap_or(usage);
                let found = self.referred(reference, resource);
                let is_identity = matches!(usage, Usage::Identity | Usage::SourceIdentity);
                cluster.is_complete &= is_identity || !found.is_empty();
                referred.extend(found.into_iter().map(|found| (found, usage)));
            }
        }
        if is_providers(&member.kind) {
            cluster.members.push(member);
        } else {
            cluster.links.push(resource);
        }
        for (found, usage) in referred {
            self.add(found, usage, cluster);
        }
    }

    pub(super) fn referred(&self, reference: &Node, from: &Resource) -> Vec<&'a Resource> {
        let kind = reference.text_at("kind").unwrap_or(USUAL_IDENTITY);
        let name = reference.text_at("name").unwrap_or_default();
        let namespace = reference.text_at("namespace").or(from.namespace());
        let of_kind = self.by_kind.get(kind);
        let find = |namespace| of_kind.map(|all| all.find(name, namespace, &from.document.origin));
        let found = find(namespace).filter(|found| !found.is_empty());
        // Identities and classes may be in another namespace, or in none.
        let is_shared = kind.ends_with("Identity") || kind == "ClusterClass";
        let mut found = found
            .or_else(|| find(None).filter(|_| is_shared))
            .unwrap_or_default();
        // A folder of templates has the same names in each file.
        let is_beside = |it: &&Resource| it.document.origin.file == from.document.origin.file;
        if found.iter().any(is_beside) {
            found.retain(is_beside);
        }
        found
    }

    pub(super) fn find(&self, kind: &str, name: &str, from: &Resource) -> Vec<&'a Resource> {
        let text = |text| Node::of_text(0, text);
        self.referred(
            &Node::of_entries(0, [("kind", text(kind)), ("name", text(name))]),
            from,
        )
    }
}

fn cluster_of(resource: &Resource) -> Option<&str> {
    let root = &resource.document.root;
    let by_label = || root.at("metadata.labels")?.get(CLUSTER_LABEL)?.text();
    let name = root.text_at("spec.clusterName").or_else(by_label);
    name.filter(|_| resource.kind() != Some("Cluster"))
}

//! A ClusterClass and a Cluster's topology → the objects that Cluster API would make from them.

use super::members::{Index, Member, Members, Usage};
use super::patches::{self, Slot};
use crate::discover::described::View;
use crate::discover::resource::Resource;
use crate::input::Node;

/// Each has the older spelling of a reference, and then the newer.
const INFRASTRUCTURE: [&str; 2] = ["spec.infrastructure.ref", "spec.infrastructure.templateRef"];
const CONTROL_PLANE: [&str; 2] = ["spec.controlPlane.ref", "spec.controlPlane.templateRef"];
const ITS_MACHINES: [&str; 2] = [
    "spec.controlPlane.machineInfrastructure.ref",
    "spec.controlPlane.machineInfrastructure.templateRef",
];
const WORKERS: [&str; 2] = ["template.infrastructure.ref", "infrastructure.templateRef"];
/// The lists of workers, each with the key that selects it in a patch.
const WORKER_LISTS: [(&str, &str); 2] = [
    ("machineDeployments", "machineDeploymentClass"),
    ("machinePools", "machinePoolClass"),
];

/// The variables of a Cluster's topology, as a map.
pub fn topology_variables(cluster: &Node) -> Option<Node> {
    Some(by_name(cluster.at("spec.topology")?, "variables", "value"))
}

/// A list of named things → one field of each, by name.
fn by_name(holder: &Node, list: &str, field: &str) -> Node {
    let named = holder.all_at(list).into_iter();
    let entries = named.filter_map(|one| Some((one.text_at("name")?, one.at(field)?.clone())));
    Node::of_entries(holder.line, entries)
}

impl<'a> Index<'a> {
    pub(super) fn classes_of(&self, cluster: &Resource) -> Vec<&'a Resource> {
        let topology = |path| cluster.document.root.text_at(path);
        let name = topology("spec.topology.class").or(topology("spec.topology.classRef.name"));
        name.map(|name| self.find("ClusterClass", name, cluster))
            .unwrap_or_default()
    }

    /// With no Cluster, the class is checked with its variables' defaults, and one of each kind of worker.
    pub(super) fn add_class(
        &self,
        class: &'a Resource,
        of: Option<&Resource>,
        cluster: &mut Members<'a>,
    ) {
        let root = View::new(class.document.clone()).document.root;
        let user = of.map(|cluster| View::new(cluster.document.clone()).document.root);
        let mut variables = by_name(&root, "spec.variables", "schema.openAPIV3Schema.default");
        if let Some(given) = user.as_ref().and_then(topology_variables) {
            variables.overlay(&given);
        }
        cluster.links.push(class);
        if !root.all_at("spec.patches.external").is_empty() {
            cluster.unfollowed.push((class, "spec.patches.external"));
        }
        // References are matched as they are written, since names are.
        let written = &class.document.root;
        let mut add = |holder: &Node, paths: [&str; 2], usage, slot, variables: &Node| {
            for reference in paths.iter().filter_map(|path| holder.at(path)) {
                let templates = self.referred(reference, class);
                cluster.is_complete &= !templates.is_empty();
                for template in templates {
                    let mut view = View::new(template.document.clone());
                    patches::apply(&root, slot, variables, &mut view.document.root);
                    self.add_member(Member::new(template, view, usage), cluster);
                }
            }
        };
        add(
            written,
            INFRASTRUCTURE,
            Usage::Infrastructure,
            Slot::Infrastructure,
            &variables,
        );
        add(
            written,
            CONTROL_PLANE,
            Usage::ControlPlane,
            Slot::ControlPlane,
            &variables,
        );
        add(
            written,
            ITS_MACHINES,
            Usage::ControlPlane,
            Slot::ControlPlane,
            &variables,
        );
        for (list, selector) in WORKER_LISTS {
            for workers in written.all_at(&format!("spec.workers.{list}")) {
                let name = workers.text_at("class").unwrap_or_default();
                let slot = Slot::Workers { selector, name };
                let Some(user) = &user else {
                    add(workers, WORKERS, Usage::Worker, slot, &variables);
                    continue;
                };
                let groups = user.all_at(&format!("spec.topology.workers.{list}"));
                for group in groups.iter().filter(|it| it.text_at("class") == Some(name)) {
                    let mut own = variables.clone();
                    own.overlay(&by_name(group, "variables.overrides", "value"));
                    add(workers, WORKERS, Usage::Worker, slot, &own);
                }
            }
        }
    }
}

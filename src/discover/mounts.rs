//! Which pods mount a CSI volume that an object configures. Such a driver acts with the pod's own role.

use super::inventory::Inventory;
use super::nearest::ByName;
use super::resource::Resource;
use crate::input::{Node, Value};

/// Where a Pod, a workload that has a pod template, and a CronJob keep the pod's spec.
const POD_SPECS: [&str; 3] = [
    "spec",
    "spec.template.spec",
    "spec.jobTemplate.spec.template.spec",
];

/// Pods' specs, by the values of their volumes' attributes.
pub struct Mounts<'a>(ByName<'a, &'a Node>);

impl<'a> Mounts<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let mut index = ByName::default();
        for resource in inventory.resources() {
            let document = &resource.document;
            for spec in POD_SPECS.iter().filter_map(|path| document.root.at(path)) {
                let attributes = spec.all_at("volumes.csi.volumeAttributes").into_iter();
                let values = attributes.flat_map(Node::entries);
                for name in values.filter_map(|(_, value)| value.text()) {
                    index.add(name, resource.namespace(), &document.origin, spec);
                }
            }
        }
        Self(index)
    }

    /// The specs of the pods that name an object.
    pub fn of(&self, object: &Resource) -> Node {
        let (name, origin) = (object.name().unwrap_or_default(), &object.document.origin);
        let specs = self.0.find(name, object.namespace(), origin);
        Node::new(0, Value::List(specs.into_iter().cloned().collect()))
    }
}

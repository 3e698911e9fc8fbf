//! Every document of a run, read once.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::list;
use super::resource::Resource;
use crate::catalog::Catalog;
use crate::input::{Kind, Source};
use crate::model::{Error, Result};

/// The documents in the order of their files, with Kubernetes objects indexed by kind, namespace and name.
#[derive(Default)]
pub struct Inventory {
    resources: Vec<Resource>,
    /// Places in `resources`. Overlays and clusters repeat names, so a key may have several.
    index: HashMap<ObjectKey, Vec<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
struct ObjectKey {
    kind: String,
    namespace: Option<String>,
    name: String,
}

impl ObjectKey {
    fn new(kind: &str, namespace: Option<&str>, name: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            namespace: namespace.map(str::to_owned),
            name: name.to_owned(),
        }
    }
}

impl Inventory {
    /// Parses the files. One that is given twice, by name or through its folder, counts once.
    pub fn read(sources: &[Source]) -> Result<Self> {
        let mut files = IndexMap::new();
        for source in sources {
            let (_, is_named) = files
                .entry((source.origin.path(), &source.text))
                .or_insert((source, false));
            *is_named |= !source.from_folder;
        }
        let mut inventory = Self::default();
        for (source, is_named) in files.into_values() {
            let documents = source.documents()?;
            if documents.is_empty() && is_named {
                return Err(Error::new("the file is empty")
                    .cure("check the command that wrote it")
                    .at(&source.origin));
            }
            for document in documents {
                for item in list::items(document)? {
                    inventory.add(Resource::new(item, is_named));
                }
            }
        }
        Ok(inventory)
    }

    fn add(&mut self, resource: Resource) {
        if let (Some(kind), Some(name)) = (resource.kind(), resource.name()) {
            let key = ObjectKey::new(kind, resource.namespace(), name);
            let places = self.index.entry(key).or_default();
            places.push(self.resources.len());
        }
        self.resources.push(resource);
    }

    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The objects of this kind, namespace and name, of any API group, in the order of their files.
    pub fn find<'a>(
        &'a self,
        kind: &str,
        namespace: Option<&str>,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = &'a Resource> + use<'a> {
        let places = self.index.get(&ObjectKey::new(kind, namespace, name));
        places
            .into_iter()
            .flatten()
            .filter_map(|place| self.resources.get(*place))
    }

    /// Adds the workload files and shared sets among the documents to the catalog.
    pub fn define_workloads(&self, catalog: &mut Catalog) -> Result<()> {
        for resource in &self.resources {
            if resource.is_definition() {
                catalog.add(&resource.document)?;
            }
        }
        Ok(())
    }

    /// The names of the workloads that the documents define.
    pub(super) fn defined_workloads(&self) -> impl Iterator<Item = &str> {
        self.resources
            .iter()
            .filter(|resource| resource.format == Some(Kind::Workload))
            .filter_map(|resource| resource.document.root.text_at("name"))
    }
}

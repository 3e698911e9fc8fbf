//! Every document of a run, read once.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::files::Signs;
use super::resource::Resource;
use super::{kustomize, list};
use crate::input::{Document, Source};
use crate::model::{Error, InputRecord, Result};

/// The documents in the order of their files, with Kubernetes objects indexed by kind, namespace and name.
#[derive(Default)]
pub struct Inventory {
    resources: Vec<Resource>,
    /// What no resource stands for: found files that cannot be parsed, and what Kustomizations have used up or lack.
    pub(super) records: Vec<InputRecord>,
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
    pub fn read(sources: &[(Source, Option<usize>)], signs: Signs<'_>) -> Result<Self> {
        let mut files = IndexMap::new();
        for (source, folder) in sources {
            let (_, found_in) = files
                .entry((source.origin.path(), &source.text))
                .or_insert((source, *folder));
            *found_in = found_in.and_then(|first| folder.and(Some(first)));
        }
        let (mut inventory, mut written) = (Self::default(), Vec::new());
        for (source, found_in) in files.into_values() {
            match documents(source) {
                Ok(documents) => {
                    for document in documents {
                        written.push(Resource::new(document, found_in, written.len()));
                    }
                }
                Err(error) if found_in.is_some() => {
                    inventory
                        .records
                        .push(signs.of_broken(error, &source.text, &source.origin))
                }
                Err(error) => return Err(error),
            }
        }
        for resource in kustomize::render(written, &mut inventory.records) {
            inventory.add(resource);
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
}

/// Each object of a list is one.
fn documents(source: &Source) -> Result<Vec<Document>> {
    let (documents, mut items) = (source.documents()?, Vec::new());
    if documents.is_empty() {
        return Err(Error::new("the file is empty")
            .cure("check the command that wrote it")
            .at(&source.origin));
    }
    for document in documents {
        items.extend(list::items(document)?);
    }
    Ok(items)
}

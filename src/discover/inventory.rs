//! Every document of a run, read once.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;

use super::checkouts::Checkouts;
use super::files::Signs;
use super::parsed::{BULKY_KINDS, LetGo, ParsedFile};
use super::resource::Resource;
use super::{kustomize, unmapped};
use crate::input::{Source, map_files};
use crate::model::{InputRecord, InputState, Result};

/// The documents in the order of their files, with Kubernetes objects indexed by kind, namespace and name.
#[derive(Default)]
pub struct Inventory {
    resources: Vec<Resource>,
    /// What no resource stands for: found files that cannot be parsed, and what Kustomizations have used up or lack.
    records: Vec<InputRecord>,
    /// By file, each with the folder that it was found in.
    let_go: Vec<(LetGo, Option<usize>)>,
    /// What Kustomizations list and is not among the files.
    pub(super) unread: BTreeSet<String>,
    pub(super) checkouts: Checkouts,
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
    pub fn read(
        sources: &[(Source, Option<usize>)],
        checkouts: Checkouts,
        signs: Signs<'_>,
    ) -> Result<Self> {
        let mut files = IndexMap::new();
        for (source, folder) in sources {
            let (_, found_in) = files
                .entry((source.origin.path(), &source.text))
                .or_insert((source, *folder));
            *found_in = found_in.and_then(|first| folder.and(Some(first)));
        }
        let files: Vec<(&Source, Option<usize>)> = files.into_values().collect();
        let (mut kinds, table) = (BULKY_KINDS.to_vec(), signs.objects);
        kinds.retain(|kind| !signs.catalog.may_read(kind));
        let parsed = map_files(&files, |(source, _)| ParsedFile::new(source, &kinds, table));

        let (mut inventory, mut written, mut sifted) = (Self::default(), Vec::new(), Vec::new());
        for (&(source, found_in), parsed) in files.iter().zip(parsed) {
            let start = written.len();
            let let_go = inventory.take_in(source, found_in, parsed, signs, &mut written)?;
            sifted.push((written.len() - start, let_go.filter(|it| !it.is_empty())));
        }

        // Only now is it known which files a Kustomization or a workload of the user's may want whole.
        let has_definitions = written.iter().any(Resource::is_definition);
        let named = kustomize::named_paths(&written, &checkouts);
        let is_wanted_whole = |source: &Source| {
            let path = kustomize::path_of(&source.origin);
            has_definitions || path.ancestors().any(|it| named.contains(it))
        };
        let (mut kept, mut written) = (written.into_iter(), Vec::new());
        for (&(source, found_in), (count, let_go)) in files.iter().zip(sifted) {
            let own = kept.by_ref().take(count);
            if let_go.is_some() && is_wanted_whole(source) {
                own.for_each(drop);
                let whole = ParsedFile::new(source, &[], table);
                inventory.take_in(source, found_in, whole, signs, &mut written)?;
                continue;
            }
            for mut resource in own {
                resource.place = written.len();
                written.push(resource);
            }
            inventory.let_go.extend(let_go.map(|it| (it, found_in)));
        }
        drop(kept);
        let mut rendered = kustomize::render(written, &checkouts, &|object| {
            matches!(unmapped::state(object, table), Ok(InputState::Unchecked(_)))
                || (object.group_and_kind()).is_some_and(|kind| signs.catalog.may_read(&kind))
        });
        inventory.records.append(&mut rendered.records);
        inventory.checkouts = checkouts;
        inventory.unread = rendered.unread;
        inventory.resources.reserve_exact(rendered.resources.len());
        for resource in rendered.resources {
            inventory.add(resource);
        }
        Ok(inventory)
    }

    /// Adds a file's documents to `written`. One that was only found and cannot be parsed gets a record instead.
    fn take_in(
        &mut self,
        source: &Source,
        found_in: Option<usize>,
        parsed: Result<ParsedFile>,
        signs: Signs<'_>,
        written: &mut Vec<Resource>,
    ) -> Result<Option<LetGo>> {
        match parsed {
            Ok(ParsedFile { documents, let_go }) => {
                for document in documents {
                    written.push(Resource::new(document, found_in, written.len()));
                }
                Ok(Some(let_go))
            }
            Err(error) if found_in.is_some() => {
                let record = signs.of_broken(error, &source.text, &source.origin);
                self.records.push(record);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn add(&mut self, resource: Resource) {
        if let (Some(kind), Some(name)) = (resource.kind(), resource.name()) {
            let key = ObjectKey::new(kind, resource.namespace(), name);
            let places = self.index.entry(key).or_default();
            places.push(self.resources.len());
        }
        self.resources.push(resource);
    }

    /// The states of all that is not among [`Self::resources`].
    pub(super) fn records(&self) -> Vec<InputRecord> {
        let mut records = self.records.clone();
        for (let_go, _) in &self.let_go {
            records.extend(let_go.records());
        }
        records
    }

    /// The folders that hold Kubernetes objects which were let go.
    pub(super) fn folders_let_go(&self) -> BTreeSet<usize> {
        self.let_go
            .iter()
            .filter_map(|(_, folder)| *folder)
            .collect()
    }

    /// Objects of the [`BULKY_KINDS`] are missing, unless they concern a cloud.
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

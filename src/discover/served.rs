//! Which copies of a controller act on which objects.
//!
//! Nothing in a manifest says, so each copy gets all, unless the repository's layout shows that it cannot.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::deployment::Deployment;
use super::kustomize::path_of;
use super::layout::Layout;
use crate::catalog::Object;
use crate::model::{ConfigAssumption, Origin};

/// An object that waits to hear who acts on it.
pub struct Served {
    pub object: Arc<Object>,
    /// The Kustomizations that deploy it.
    pub built_by: Vec<Origin>,
}

/// Who acts on an object. Controllers go by their places.
#[derive(PartialEq, Eq, Hash)]
enum Audience {
    Only(BTreeSet<usize>),
    /// All but those of the other clusters, where these are the folders of its own.
    Within(Vec<PathBuf>),
}

/// Where the controllers stand.
#[derive(Default)]
struct Controllers<'a> {
    by_build: HashMap<&'a Origin, Vec<usize>>,
    /// For each folder above a controller's file, the path from there to that file.
    by_folder: HashMap<PathBuf, Vec<PathBuf>>,
    /// Controllers whose paths differ in one folder's name, with that folder. By what is above it and below it.
    twins: HashMap<(PathBuf, PathBuf), Vec<(PathBuf, usize)>>,
}

/// Gives each of one workload's deployments its objects.
pub fn hand_out(objects: &[Served], deployments: &mut [Deployment], layout: &Layout) {
    let controllers = Controllers::new(deployments, layout);
    let mut audiences = IndexMap::<Audience, Vec<usize>>::new();
    for (place, served) in objects.iter().enumerate() {
        audiences
            .entry(controllers.audience(served, layout))
            .or_default()
            .push(place);
    }
    let mut shares = vec![Vec::new(); deployments.len()];
    for (group, audience) in audiences.keys().enumerate() {
        for place in controllers.places(audience, deployments.len()) {
            shares
                .get_mut(place)
                .into_iter()
                .for_each(|it| it.push(group));
        }
    }
    // Deployments with the same share hold one list.
    let mut lists = HashMap::<Vec<usize>, Arc<[Arc<Object>]>>::new();
    for (deployment, share) in deployments.iter_mut().zip(shares) {
        let list = lists.entry(share).or_insert_with_key(|share| {
            let groups = share.iter().filter_map(|at| audiences.get_index(*at));
            let places = BTreeSet::from_iter(groups.flat_map(|(_, places)| places));
            let own = places.into_iter().filter_map(|at| objects.get(*at));
            own.map(|it| Arc::clone(&it.object)).collect()
        });
        if list.len() < objects.len() {
            deployment
                .assumptions
                .insert(ConfigAssumption::OwnController);
        }
        deployment.selection.objects = Arc::clone(list);
    }
}

impl<'a> Controllers<'a> {
    fn new(deployments: &[Deployment], layout: &'a Layout) -> Self {
        let mut all = Self::default();
        for (place, deployment) in deployments.iter().enumerate() {
            let Some(origin) = &deployment.origin else {
                // It could be any cluster's.
                return Self::default();
            };
            for build in layout.builds_of(origin) {
                all.by_build.entry(build).or_default().push(place);
            }
            let file = path_of(origin);
            for folder in file.ancestors().skip(1) {
                if let (Some(above), Ok(below)) = (folder.parent(), file.strip_prefix(folder)) {
                    all.by_folder
                        .entry(folder.to_owned())
                        .or_default()
                        .push(below.to_owned());
                    let twins = all.twins.entry((above.to_owned(), below.to_owned()));
                    twins.or_default().push((folder.to_owned(), place));
                }
            }
        }
        all.twins.retain(|_, twins| {
            twins
                .windows(2)
                .any(|it| matches!(it, [(one, _), (next, _)] if one != next))
        });
        let is_twin = |folder: &Path, below: &PathBuf| {
            (folder.parent())
                .is_some_and(|above| all.twins.contains_key(&(above.to_owned(), below.clone())))
        };
        all.by_folder.retain(|folder, files| {
            files.retain(|below| is_twin(folder, below));
            !files.is_empty()
        });
        all
    }

    fn audience(&self, served: &Served, layout: &Layout) -> Audience {
        let built_with: Option<Vec<_>> = served
            .built_by
            .iter()
            .map(|it| self.by_build.get(it))
            .collect();
        if let Some(all) = built_with.filter(|all| !all.is_empty()) {
            return Audience::Only(all.into_iter().flatten().copied().collect());
        }
        let origin = &served.object.document.origin;
        let is_its_cluster = |folder: &&Path| {
            let mut files = served.built_by.iter().chain([origin]);
            self.by_folder.contains_key(*folder) && files.all(|it| layout.keeps_to(it, folder))
        };
        let file = path_of(origin);
        Audience::Within(
            file.ancestors()
                .filter(is_its_cluster)
                .map(Path::to_owned)
                .collect(),
        )
    }

    fn places(&self, audience: &Audience, count: usize) -> BTreeSet<usize> {
        let folders = match audience {
            Audience::Only(places) => return places.clone(),
            Audience::Within(folders) => folders,
        };
        let mut places = BTreeSet::from_iter(0..count);
        for folder in folders {
            let files = self.by_folder.get(folder).into_iter().flatten();
            let twins = files.filter_map(|below| {
                self.twins
                    .get(&(folder.parent()?.to_owned(), below.clone()))
            });
            for (_, place) in twins.flatten().filter(|(own, _)| own != folder) {
                places.remove(place);
            }
        }
        places
    }
}

//! Which copies of a controller act on which objects.
//!
//! Nothing in a manifest says. A repository has a folder for each cluster, so an object goes to the copies that lie
//! nearest to it, and wherever that is in doubt to more of them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::deployment::Deployment;
use super::nearest::Nearest;
use crate::catalog::Object;
use crate::model::ConfigAssumption;

/// An object that waits to hear who acts on it.
pub struct Served {
    pub object: Arc<Object>,
    /// Where it lies says nothing.
    pub is_for_all: bool,
}

/// Gives each of one workload's deployments its objects.
pub fn hand_out(objects: &[Served], deployments: &mut [Deployment]) {
    let shares = shares(objects, deployments);
    // Deployments with the same share hold one list.
    let mut lists = HashMap::<Option<BTreeSet<usize>>, Arc<[Arc<Object>]>>::new();
    for (deployment, share) in deployments.iter_mut().zip(shares) {
        let list = lists.entry(share).or_insert_with_key(|share| {
            let own = |it: &Served| Arc::clone(&it.object);
            match share {
                Some(places) => places
                    .iter()
                    .filter_map(|at| objects.get(*at))
                    .map(own)
                    .collect(),
                None => objects.iter().map(own).collect(),
            }
        });
        if list.len() < objects.len() {
            deployment
                .assumptions
                .insert(ConfigAssumption::NearestController);
        }
        deployment.selection.objects = Arc::clone(list);
    }
}

/// For each deployment, the places of its objects; `None` for all.
fn shares(objects: &[Served], deployments: &[Deployment]) -> Vec<Option<BTreeSet<usize>>> {
    let mut shares = vec![None; deployments.len()];
    if deployments.len() < 2 {
        return shares;
    }
    let (mut controllers, mut placed) = (Nearest::default(), Nearest::default());
    for (place, deployment) in deployments.iter().enumerate() {
        if let Some(origin) = &deployment.origin {
            controllers.add(origin, place);
        }
    }
    for (place, served) in objects.iter().enumerate().filter(|(_, it)| !it.is_for_all) {
        placed.add(&served.object.document.origin, place);
    }
    let for_all = Vec::from_iter(
        (0..)
            .zip(objects)
            .filter(|(_, it)| it.is_for_all)
            .map(|(place, _)| place),
    );
    // One with no object beside it gets all that lie further up.
    for (share, deployment) in shares.iter_mut().zip(deployments) {
        let near = deployment
            .origin
            .as_ref()
            .map(|origin| placed.beside(origin));
        let near = near.filter(|near| near.len() + for_all.len() < objects.len());
        *share = near.map(|near| near.iter().chain(&for_all).copied().collect());
    }
    for (place, served) in objects.iter().enumerate().filter(|(_, it)| !it.is_for_all) {
        for &controller in controllers.beside(&served.object.document.origin) {
            if let Some(Some(share)) = shares.get_mut(controller) {
                BTreeSet::insert(share, place);
            }
        }
    }
    shares
}

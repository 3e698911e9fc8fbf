//! What a deployment of a template comes to.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::Value as Json;

use crate::azure::{Id, open};
use crate::model::Origin;
use crate::model::reason::Unchecked;

/// What `deployer().objectId` gives.
pub const DEPLOYER_ID: &str = "(unresolved:deployer.objectId)";

/// A template with its parameters. No `Debug`: a body may hold a secret that was written out.
pub struct Expansion {
    pub origin: Origin,
    /// The parameter file that tells it from the template's other deployments.
    pub variant: Option<Origin>,
    pub subscription: Id,
    /// The deployment itself comes first.
    pub resources: Vec<Resource>,
    pub calls: Vec<Call>,
    /// What the labels that `reference` gave stand for.
    pub properties: HashMap<String, Property>,
    pub unchecked: Vec<(Unchecked, Origin)>,
    /// All that `--var` may set.
    pub variables: BTreeSet<String>,
    pub secure_parameters: BTreeSet<String>,
}

pub struct Resource {
    pub origin: Origin,
    pub kind: String,
    pub id: String,
    /// With its expressions evaluated.
    pub body: Arc<Json>,
    /// It is only read.
    pub is_existing: bool,
    /// The open condition or count that decides whether it is deployed.
    pub undecided_by: Option<String>,
    /// The place of the deployment that it is part of.
    pub(super) within: Option<usize>,
    pub(super) waits_for: Vec<usize>,
}

/// One that an expression makes, such as by `listKeys`.
pub struct Call {
    pub origin: Origin,
    /// `None` where the id is so open that it does not show its type.
    pub operation: Option<String>,
    pub id: String,
    pub undecided_by: Option<String>,
}

/// A part of a resource as Azure will describe it.
#[derive(Clone)]
pub struct Property {
    pub id: String,
    /// From the top of the description, as in `identity.principalId`.
    pub path: String,
    /// As far as the template sets it.
    pub(super) body: Arc<Json>,
}

impl Property {
    /// Whether it is the object id of an identity.
    pub fn is_principal(&self) -> bool {
        let path = self.path.to_lowercase();
        path.ends_with("principalid") || path.ends_with("objectid")
    }

    /// The same however the id and the path are spelled, but for case.
    pub fn label(id: &str, path: &str) -> String {
        let name = id
            .rsplit('/')
            .find(|it| !open::is_open(it))
            .unwrap_or("a resource");
        let what = open::label(&format!(
            "{name}.{}",
            path.trim_start_matches("properties.")
        ));
        open::derived(&what, &format!("{id} {path}").to_lowercase())
    }
}

impl Resource {
    /// Whether it is deployed, and of this type.
    pub fn makes(&self, kind: &str) -> bool {
        !self.is_existing && self.kind.eq_ignore_ascii_case(kind)
    }
}

impl Expansion {
    /// The places of the resources that are deployed only once this one is.
    pub fn waiting_for(&self, place: usize) -> BTreeSet<usize> {
        let mut next = vec![(Vec::new(), Vec::new()); self.resources.len()];
        for (own, resource) in self.resources.iter().enumerate() {
            for other in &resource.waits_for {
                next.get_mut(*other)
                    .into_iter()
                    .for_each(|it| it.0.push(own));
            }
            let outer = resource.within.and_then(|it| next.get_mut(it));
            outer.into_iter().for_each(|(_, members)| members.push(own));
        }
        // A deployment ends after all that is in it, and starts before any of that.
        let (mut late, mut ends_late) = (BTreeSet::new(), BTreeSet::new());
        let (mut starts, mut ends) = (Vec::<usize>::new(), vec![place]);
        while !(starts.is_empty() && ends.is_empty()) {
            if let Some(at) = starts.pop().filter(|at| late.insert(*at)) {
                starts.extend(next.get(at).into_iter().flat_map(|(_, members)| members));
                ends.push(at);
            }
            if let Some(at) = ends.pop().filter(|at| ends_late.insert(*at)) {
                starts.extend(next.get(at).into_iter().flat_map(|(waiting, _)| waiting));
                ends.extend(self.resources.get(at).and_then(|it| it.within));
            }
        }
        late
    }

    /// The places of this resource, of the deployments around it, and of what any of those waits for by name.
    pub fn awaited_by(&self, place: usize) -> BTreeSet<usize> {
        let (mut all, mut waiting) = (BTreeSet::new(), vec![place]);
        while let Some(at) = waiting.pop() {
            if let Some(resource) = self.resources.get(at).filter(|_| all.insert(at)) {
                waiting.extend(resource.waits_for.iter().chain(&resource.within));
            }
        }
        all
    }
}

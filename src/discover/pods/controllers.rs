//! Pairs each deployment with the copies of its controller.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::account::{Account, MadeRoles};
use super::owners::Owner;
use super::runner::{Runner, pod_identity};
use crate::catalog::{Catalog, PodAccount, Workload};
use crate::discover::chosen::ChosenWorkloads;
use crate::discover::deployment::Deployment;
use crate::discover::described::Description;
use crate::discover::nearest::Nearest;
use crate::model::{Origin, Result};

/// One copy of a workload's controller.
pub struct Controller {
    pub owner: Owner,
    pub runner: Runner,
    /// What its chart's values say.
    pub release: Option<Description>,
}

impl Controller {
    pub fn origin(&self) -> &Origin {
        match (&self.release, &self.runner) {
            (Some(Description { origin, .. }), _)
            | (None, Runner::WithRole(Account { origin, .. }) | Runner::Bare(_, origin)) => origin,
        }
    }

    pub fn run(
        &self,
        deployment: &mut Deployment,
        is_one_of_several: bool,
        made_roles: &MadeRoles,
    ) {
        if let Some(release) = self.release.clone() {
            deployment.id = deployment.id.take().or(release.id.clone());
            release.add_to(deployment);
        }
        let identity = self.owner.identity.clone();
        self.runner
            .bind(deployment, identity, is_one_of_several, made_roles);
    }
}

/// Which controllers serve which deployments.
pub struct Pairing<'a> {
    controllers: &'a [Controller],
    by_owner: IndexMap<&'a Owner, Nearest<'a, usize>>,
    used: HashSet<usize>,
    made_roles: &'a MadeRoles,
}

impl<'a> Pairing<'a> {
    pub fn new(controllers: &'a [Controller], made_roles: &'a MadeRoles) -> Self {
        let mut by_owner = IndexMap::<_, Nearest<'_, _>>::new();
        for (place, controller) in controllers.iter().enumerate() {
            let copies = by_owner.entry(&controller.owner).or_default();
            copies.add(controller.origin(), place);
        }
        Self {
            controllers,
            by_owner,
            used: HashSet::new(),
            made_roles,
        }
    }

    pub fn workloads(&self) -> Vec<&'a str> {
        self.by_owner.keys().map(|it| &*it.workload).collect()
    }

    fn nearest(
        &self,
        workload: &Workload,
        identity: Option<String>,
        origin: &Origin,
    ) -> Vec<usize> {
        let owner = Owner {
            workload: workload.name.clone(),
            identity: pod_identity(workload, identity),
        };
        let copies = self.by_owner.get(&owner);
        copies.map(|all| all.to(origin)).unwrap_or_default()
    }

    /// One description for all the objects that the same controllers serve.
    pub fn merged(
        &self,
        parts: Vec<Description>,
        chosen: &mut ChosenWorkloads,
        catalog: &Catalog,
    ) -> Result<Vec<Description>> {
        let (mut merged, mut places) = (Vec::<Description>::new(), HashMap::new());
        for part in parts {
            let workload = &chosen.choose(&part.workload, catalog)?.workload;
            let identity = identity_of(&part);
            let copies = self.nearest(workload, identity.clone(), &part.origin);
            let key = (part.workload.clone(), identity, copies);
            let place = *places.entry(key).or_insert(merged.len());
            match merged.get_mut(place) {
                Some(first) => first.absorb(part),
                None => merged.push(Description { id: None, ..part }),
            }
        }
        Ok(merged)
    }

    /// The deployment once for each controller that may serve it.
    pub fn with_controllers(
        &mut self,
        deployment: Deployment,
        identity: Option<String>,
    ) -> Vec<Deployment> {
        let selection = &deployment.selection;
        let identity = pod_identity(&selection.workload, identity);
        let is_bound = identity
            .as_ref()
            .is_some_and(|it| selection.principals.contains_key(it));
        let origin = deployment
            .origin
            .as_ref()
            .unwrap_or(&selection.workload.origin);
        let keeps_principal = identity
            .clone()
            .filter(|it| selection.pods.get(it).is_some_and(is_controllers));
        let copies = self.nearest(&selection.workload, identity, origin);
        if (is_bound && keeps_principal.is_none()) || copies.is_empty() {
            return vec![deployment];
        }
        self.used.extend(&copies);
        let controllers = copies.iter().filter_map(|it| self.controllers.get(*it));
        let run = |controller: &Controller| {
            let mut deployment = deployment.clone();
            controller.run(&mut deployment, copies.len() > 1, self.made_roles);
            if let Some(identity) = &keeps_principal {
                let own = &mut deployment.selection;
                own.principals.extend(selection.principals.clone());
                own.pods.entry(identity.clone()).or_default().is_federated = true;
            }
            deployment
        };
        controllers.map(run).collect()
    }

    pub fn unused(&self) -> impl Iterator<Item = &'a Controller> {
        let all = self.controllers.iter().enumerate();
        all.filter(|(place, _)| !self.used.contains(place))
            .map(|(_, controller)| controller)
    }
}

/// On Azure, an object that names an identity and no account has its controller sign in as that identity.
pub fn is_controllers(pod: &PodAccount) -> bool {
    pod.is_federated && pod.name.is_none()
}

/// The identity that a description is about, where it says.
pub fn identity_of(description: &Description) -> Option<String> {
    description.accounts.first()?.identity.clone()
}

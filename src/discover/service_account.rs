//! A ServiceAccount with a role annotation → a deployment of a controller: its role, and which pod wants it.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;

use super::chosen::{ChosenWorkload, ChosenWorkloads};
use super::deployment::Deployment;
use super::resource::Resource;
use crate::aws::arn::PrincipalName;
use crate::catalog::{Catalog, NamedPrincipal, RunsOn, Workload};
use crate::model::{DeploymentId, Error, Result};

const ROLE: &str = "eks.amazonaws.com/role-arn";
const AUDIENCE: &str = "eks.amazonaws.com/audience";

pub struct ServiceAccount<'a> {
    pub resource: &'a Resource,
    name: &'a str,
    role: &'a str,
    audience: Option<&'a str>,
}

impl<'a> ServiceAccount<'a> {
    /// `None` for any other resource, and for an account that names no role.
    pub fn read(resource: &'a Resource) -> Option<Self> {
        if resource.kind() != Some("ServiceAccount") {
            return None;
        }
        let annotations = resource.document.root.at("metadata.annotations")?;
        let annotation = |name| annotations.get(name)?.text();
        Some(Self {
            resource,
            name: resource.name()?,
            role: annotation(ROLE).filter(|role| !role.is_empty())?,
            audience: annotation(AUDIENCE),
        })
    }

    fn is_a_controllers(&self) -> bool {
        self.name.contains("controller")
    }

    fn verify(&self) -> Result<()> {
        if self.role.starts_with("arn:") && PrincipalName::parse(self.role).is_ok() {
            return Ok(());
        }
        Err(Error::new(format!("`{ROLE}` is not a role's ARN"))
            .cure("write the whole ARN, and fill in any placeholder")
            .at(&self.resource.document.origin))
    }

    /// The deployment as it runs under this account.
    fn bind(&self, mut deployment: Deployment) -> Deployment {
        let origin = &self.resource.document.origin;

        let namespace = self.resource.namespace();
        let selection = &mut deployment.selection;
        if let Some(identity) = pod_identity(&selection.workload) {
            let role = NamedPrincipal {
                who: self.role.to_owned(),
                by: origin.clone(),
            };
            selection.principals.insert(identity.to_owned(), role);
        }
        for (variable, value) in [
            ("service-account", Some(self.name)),
            ("namespace", namespace),
            ("audience", self.audience),
        ] {
            if let Some(value) = value {
                let values = vec![value.to_owned()];
                selection.variables.insert(variable.to_owned(), values);
            }
        }
        deployment.origin.get_or_insert_with(|| origin.clone());
        deployment
    }
}

/// Makes each account a deployment of the workload whose name is in its own. Says of each whether it became one.
pub fn bind_all(
    accounts: &[ServiceAccount<'_>],
    chosen: &mut ChosenWorkloads,
    catalog: &Catalog,
) -> Result<Vec<Result<bool>>> {
    let mut outcomes = vec![Ok(false); accounts.len()];
    for (workload, mut own) in by_workload(accounts, chosen, catalog) {
        // Charts make accounts for webhooks and node agents too.
        if own.iter().any(|(_, account)| account.is_a_controllers()) {
            own.retain(|(_, account)| account.is_a_controllers());
        }
        let mut sound = Vec::new();
        for (place, account) in own {
            let outcome = account.verify().map(|()| true);
            if outcome.is_ok() {
                sound.push(account);
            }
            outcomes.splice(place..=place, [outcome]);
        }
        if !sound.is_empty() {
            deploy(&sound, chosen.choose(&workload, catalog)?);
        }
    }
    Ok(outcomes)
}

/// Nothing ties an account to one of several configs, so each config is checked with each account.
fn deploy(accounts: &[&ServiceAccount<'_>], workload: &mut ChosenWorkload) {
    for deployment in workload.take_deployments() {
        for account in accounts {
            let mut bound = account.bind(deployment.clone());
            if bound.id.is_none() || accounts.len() > 1 {
                bound.id = Some(DeploymentId::namespaced(
                    account.resource.namespace(),
                    account.name,
                ));
            }
            workload.deployments.push(bound);
        }
    }
}

/// Where the run already has workloads, accounts add no others.
fn by_workload<'a>(
    accounts: &'a [ServiceAccount<'a>],
    chosen: &ChosenWorkloads,
    catalog: &Catalog,
) -> IndexMap<String, Vec<(usize, &'a ServiceAccount<'a>)>> {
    let chosen_pods: BTreeSet<&str> = chosen
        .workloads()
        .filter(|workload| pod_identity(workload).is_some())
        .map(|workload| workload.name.as_str())
        .collect();
    let mut names = Vec::from_iter(catalog.workload_names());
    names.extend(&chosen_pods);
    // Answering means resolving the workload, so it is done once for each.
    let mut answers = HashMap::new();
    let mut runs_in_a_pod = |name| {
        *answers.entry(name).or_insert_with(|| {
            chosen_pods.contains(name) || catalog.workload(name).is_ok_and(|it| declares_a_pod(&it))
        })
    };

    let mut owned: IndexMap<String, Vec<_>> = IndexMap::new();
    for (place, account) in accounts.iter().enumerate() {
        let words = format!("-{}-", account.name);
        let longest_fit = names
            .iter()
            .copied()
            .filter(|name| words.contains(&format!("-{name}-")) && runs_in_a_pod(*name))
            .max_by_key(|name| name.len());
        let is_only_pair =
            account.resource.found_in.is_none() && accounts.len() == 1 && chosen_pods.len() == 1;
        let owner = match longest_fit {
            Some(name) if chosen_pods.contains(name) || chosen.is_empty() => Some(name),
            None if is_only_pair => chosen_pods.first().copied(),
            _ => None,
        };
        if let Some(owner) = owner {
            owned
                .entry(owner.to_owned())
                .or_default()
                .push((place, account));
        }
    }
    owned
}

fn declares_a_pod(workload: &Workload) -> bool {
    workload
        .identities
        .iter()
        .any(|identity| identity.runs_on.as_ref().is_some_and(RunsOn::is_pod))
}

/// The name of the identity that is, or may be, a pod's.
fn pod_identity(workload: &Workload) -> Option<&str> {
    let pod = workload
        .identities
        .iter()
        .find(|identity| workload.runs_on(identity).is_some_and(RunsOn::is_pod));
    pod.map(|identity| identity.name.as_str())
}

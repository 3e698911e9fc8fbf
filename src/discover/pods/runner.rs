//! Finds the account that a pod runs as, and binds a deployment to it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::account::{Account, MadeRoles, pod_account};
use crate::catalog::{AccountNames, Guard, MainIdentity, NamedPrincipal, PodAccount, Workload};
use crate::discover::deployment::Deployment;
use crate::discover::nearest::ByName;
use crate::model::{Cloud, DeploymentId, Origin};

/// Who a pod runs as.
#[derive(Clone)]
pub enum Runner {
    WithRole(Account),
    /// No file gives it a role, though the cluster may.
    Bare(PodAccount, Origin),
}

impl Runner {
    pub fn account(&self) -> Option<&Account> {
        match self {
            Self::WithRole(account) => Some(account),
            Self::Bare(..) => None,
        }
    }

    /// One of several gives the deployment its own id.
    pub fn bind(
        &self,
        deployment: &mut Deployment,
        identity: Option<String>,
        is_one_of_several: bool,
        made_roles: &MadeRoles,
    ) {
        let selection = &mut deployment.selection;
        let Some(identity) = pod_identity(&selection.workload, identity) else {
            return;
        };
        let (pod, origin, id) = match self {
            Self::WithRole(account) => (&account.pod, &account.origin, account.id()),
            Self::Bare(pod, origin) => {
                let id = |name| DeploymentId::namespaced(pod.namespace.as_deref(), name);
                (pod, origin, pod.name.as_deref().map(id))
            }
        };
        if deployment.id.is_none() || (is_one_of_several && id.is_some()) {
            deployment.id = id;
        }
        deployment.origin.get_or_insert_with(|| origin.clone());
        selection.pods.insert(identity.clone(), pod.clone());
        let Some(Account {
            role, is_mentioned, ..
        }) = self.account()
        else {
            return;
        };
        if *is_mentioned {
            selection.main = MainIdentity::OfItsConfig;
        }
        if made_roles.includes(role) {
            let identities = &mut Arc::make_mut(&mut selection.workload).identities;
            for own in identities.iter_mut().filter(|own| own.name == identity) {
                own.created = Some(Guard::default());
            }
        }
        let named = NamedPrincipal::as_written(Some(role), origin.clone());
        selection.principals.insert(identity, named);
    }
}

/// Finds the accounts that documents name, and remembers which were found.
#[derive(Default)]
pub struct Accounts<'a> {
    count: usize,
    by_name: HashMap<Cloud, ByName<'a, (usize, &'a Account)>>,
    pub taken: HashSet<usize>,
}

impl<'a> Accounts<'a> {
    pub fn new(accounts: &'a [Account]) -> Self {
        let mut all = Self::default();
        all.extend(accounts);
        all
    }

    /// Their places follow those of the earlier ones.
    pub fn extend(&mut self, accounts: &'a [Account]) {
        for (place, account) in (self.count..).zip(accounts) {
            if let (Some(name), false) = (&account.pod.name, account.is_chained) {
                let namespace = account.pod.namespace.as_deref();
                let of_cloud = self.by_name.entry(account.cloud).or_default();
                of_cloud.add(name, namespace, &account.origin, (place, account));
            }
        }
        self.count += accounts.len();
    }

    /// Who runs as the accounts that a document names. None if it names none.
    pub fn runners(&mut self, names: &AccountNames, origin: &Origin) -> Vec<Runner> {
        let namespace = names.namespace.as_deref();
        let mut runners = Vec::new();
        for name in names.names.iter().map(Option::as_deref) {
            if let Some(role) = &names.role {
                runners.push(Runner::WithRole(Account::on(
                    names.cloud,
                    name,
                    namespace,
                    role,
                    origin.clone(),
                )));
                continue;
            }
            let pod = pod_account(name, namespace);
            let of_cloud = self.by_name.get(&names.cloud);
            let found = of_cloud.map_or_else(Vec::new, |all| {
                all.find(name.unwrap_or_default(), pod.namespace.as_deref(), origin)
            });
            if found.is_empty() {
                runners.push(Runner::Bare(pod.clone(), origin.clone()));
            }
            for (place, account) in found {
                self.taken.insert(place);
                // A pod and its service account are in one namespace.
                let mut account = account.clone();
                account.pod.namespace = account.pod.namespace.or(pod.namespace.clone());
                runners.push(Runner::WithRole(account));
            }
        }
        runners
    }
}

/// The one that is named, else the first that is, or may be, a pod's.
pub fn pod_identity(workload: &Workload, named: Option<String>) -> Option<String> {
    named.or_else(|| Some(workload.pod_identities().next()?.name.clone()))
}

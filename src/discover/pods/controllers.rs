//! Pairs each deployment with the copies of its controller, and gives every account that is left a check of its own.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::account::{Account, MadeRoles, pod_account};
use super::owners::{Owner, owners, pod_workloads};
use crate::catalog::{
    AccountNames, Catalog, Guard, MainIdentity, NamedPrincipal, PodAccount, Workload,
};
use crate::discover::chosen::ChosenWorkloads;
use crate::discover::configs::Configs;
use crate::discover::deployment::Deployment;
use crate::discover::described::Description;
use crate::discover::nearest::{ByName, Nearest};
use crate::model::{Cloud, DeploymentId, Origin, Result};

/// What the files say of pods.
pub struct Pods {
    pub accounts: Vec<Account>,
    /// The releases of the charts that the catalog knows.
    pub releases: Vec<Description>,
    pub made_roles: MadeRoles,
    /// The user named workloads, so accounts add no others.
    pub named_workloads: bool,
    /// The user named the file of the only account.
    pub is_lone_and_named: bool,
    /// A principal that names no identity is for none of them.
    pub are_bystanders: bool,
}

/// One copy of a workload's controller.
struct Controller {
    owner: Owner,
    runner: Runner,
    /// What its chart's values say.
    release: Option<Description>,
}

/// Who a pod runs as.
#[derive(Clone)]
enum Runner {
    WithRole(Account),
    /// No file gives it a role, though the cluster may.
    Bare(PodAccount, Origin),
}

/// Finds the accounts that documents name, and remembers which were found.
struct Accounts<'a> {
    by_name: HashMap<Cloud, ByName<'a, (usize, &'a Account)>>,
    taken: HashSet<usize>,
}

impl Pods {
    pub fn deploy(
        self,
        configs: Configs,
        chosen: &mut ChosenWorkloads,
        catalog: &Catalog,
    ) -> Result<()> {
        let earlier: HashSet<String> = chosen.workloads().map(|it| it.name.clone()).collect();
        let described = configs.wholes.iter().chain(&configs.of_controllers);
        for description in described.chain(&self.releases) {
            chosen.choose(&description.workload, catalog)?;
        }
        let mut accounts = Accounts::new(&self.accounts);
        let mut controllers = self.of_releases(&mut accounts);
        let (mut own, mut borrowing, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        let wholes = configs.wholes.into_iter().map(|whole| (whole, false));
        let of_controllers = configs.of_controllers.into_iter().map(|part| (part, true));
        for (description, is_part) in wholes.chain(of_controllers) {
            let runners: Vec<_> = (description.accounts.iter())
                .flat_map(|names| accounts.runners(names, &description.origin))
                .collect();
            if !runners.is_empty() {
                own.push((description, runners));
            } else if is_part && !description.settings.names_principal() {
                parts.push(description);
            } else {
                borrowing.push(description);
            }
        }
        let mut strays = Vec::new();
        for cloud in [Cloud::Aws, Cloud::Azure] {
            let free = self.accounts.iter().enumerate().filter(|(place, account)| {
                account.cloud == cloud && !accounts.taken.contains(place)
            });
            let free = Vec::from_iter(free.map(|(_, account)| account));
            strays.extend(self.add_by_name(
                (cloud, free),
                &earlier,
                &mut controllers,
                chosen,
                catalog,
            )?);
        }
        for controller in &mut controllers {
            let workload = &chosen.choose(&controller.owner.workload, catalog)?.workload;
            controller.owner.identity = pod_identity(workload, controller.owner.identity.take());
        }

        let mut pairing = Pairing::new(&controllers, &self.made_roles);
        let mut waiting = Vec::new();
        for owner in pairing.workloads() {
            let earlier = std::mem::take(&mut chosen.choose(owner, catalog)?.deployments);
            waiting.extend(earlier.into_iter().map(|deployment| (deployment, None)));
        }
        borrowing.extend(pairing.merged(parts, chosen, catalog)?);
        for description in borrowing {
            let identity = identity_of(&description);
            waiting.push((description.into_deployment(chosen, catalog)?, identity));
        }
        let mut deployments = Vec::new();
        for (deployment, identity) in waiting {
            deployments.extend(pairing.with_controllers(deployment, identity));
        }
        for (description, runners) in own {
            let identity = identity_of(&description);
            let deployment = description.into_deployment(chosen, catalog)?;
            for runner in &runners {
                let mut deployment = deployment.clone();
                runner.bind(
                    &mut deployment,
                    identity.clone(),
                    runners.len() > 1,
                    &self.made_roles,
                );
                if runner.account().is_some_and(|it| is_controllers(&it.pod)) {
                    deployments.extend(pairing.with_controllers(deployment, identity.clone()));
                } else {
                    deployments.push(deployment);
                }
            }
        }
        for controller in pairing.unused() {
            let origin = controller.origin();
            let mut deployment =
                chosen.blank_deployment(&controller.owner.workload, catalog, origin)?;
            // What one of several controllers does, only its objects say.
            let workload = &deployment.selection.workload;
            let is_asked_for = earlier.contains(&workload.name)
                && controller.owner.identity == pod_identity(workload, None);
            if workload.pod_identities().count() > 1 && !is_asked_for {
                strays.extend(controller.runner.account().cloned());
            } else {
                controller.run(&mut deployment, false, &self.made_roles);
                deployments.push(deployment);
            }
        }
        step_aside(&mut deployments, &earlier);
        for deployment in deployments.iter_mut().filter(|_| self.are_bystanders) {
            deployment.selection.main = MainIdentity::Elsewhere;
        }
        deployments.extend(self.trust_checks(strays));
        chosen.add_deployments(deployments);
        for name in pairing.workloads() {
            if !earlier.contains(name) {
                chosen.drop_if_idle(name);
            }
        }
        Ok(())
    }

    fn of_releases(&self, accounts: &mut Accounts<'_>) -> Vec<Controller> {
        let mut controllers = Vec::new();
        for release in &self.releases {
            let unnamed = || Runner::Bare(PodAccount::default(), release.origin.clone());
            let mut add = |identity: Option<&String>, runner| {
                controllers.push(Controller {
                    owner: Owner {
                        workload: release.workload.clone(),
                        identity: identity.cloned(),
                    },
                    runner,
                    release: Some(release.clone()),
                });
            };
            if release.accounts.is_empty() {
                add(None, unnamed());
            }
            for names in &release.accounts {
                let runners = accounts.runners(names, &release.origin);
                let fallback = runners.is_empty().then(unnamed);
                for runner in runners.into_iter().chain(fallback) {
                    add(names.identity.as_ref(), runner);
                }
            }
        }
        controllers
    }

    /// Adds the accounts whose names give them away, and returns the others.
    fn add_by_name(
        &self,
        (cloud, free): (Cloud, Vec<&Account>),
        asked_for: &HashSet<String>,
        controllers: &mut Vec<Controller>,
        chosen: &ChosenWorkloads,
        catalog: &Catalog,
    ) -> Result<Vec<Account>> {
        let names: Vec<_> = free.iter().map(|it| it.pod.name.as_deref()).collect();
        let mut owners = owners(cloud, &names, self.named_workloads, chosen, catalog)?;
        let in_run: Vec<&str> = pod_workloads(chosen, cloud).collect();
        if let (true, [only @ None], [workload]) = (self.is_lone_and_named, &mut *owners, &*in_run)
            && asked_for.contains(*workload)
            && !self.releases.iter().any(|it| it.workload == *workload)
        {
            *only = Some(Owner {
                workload: (*workload).to_owned(),
                identity: None,
            });
        }
        let mut strays = Vec::new();
        for (account, owner) in free.into_iter().cloned().zip(owners) {
            match owner.filter(|_| !account.is_chained) {
                Some(owner) => controllers.push(Controller {
                    owner,
                    runner: Runner::WithRole(account),
                    release: None,
                }),
                None => strays.push(account),
            }
        }
        Ok(strays)
    }

    /// Overlays repeat an account, and one check serves them all.
    fn trust_checks(&self, mut accounts: Vec<Account>) -> Vec<Deployment> {
        let mut seen = HashSet::new();
        accounts.retain(|account| seen.insert((account.pod.clone(), account.role.clone())));
        let [on_aws, on_azure] = [Cloud::Aws, Cloud::Azure].map(Deployment::of_service_accounts);
        let check = |account: Account| {
            let mut deployment = match account.cloud {
                Cloud::Aws => on_aws.clone(),
                Cloud::Azure => on_azure.clone(),
            };
            Runner::WithRole(account).bind(&mut deployment, None, true, &self.made_roles);
            deployment
        };
        accounts.into_iter().map(check).collect()
    }
}

/// Which controllers serve which deployments.
struct Pairing<'a> {
    controllers: &'a [Controller],
    by_owner: IndexMap<&'a Owner, Nearest<'a, usize>>,
    used: HashSet<usize>,
    made_roles: &'a MadeRoles,
}

impl<'a> Pairing<'a> {
    fn new(controllers: &'a [Controller], made_roles: &'a MadeRoles) -> Self {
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

    fn workloads(&self) -> Vec<&'a str> {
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
    fn merged(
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
    fn with_controllers(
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

    fn unused(&self) -> impl Iterator<Item = &'a Controller> {
        let all = self.controllers.iter().enumerate();
        all.filter(|(place, _)| !self.used.contains(place))
            .map(|(_, controller)| controller)
    }
}

impl Controller {
    fn origin(&self) -> &Origin {
        match (&self.release, &self.runner) {
            (Some(Description { origin, .. }), _)
            | (None, Runner::WithRole(Account { origin, .. }) | Runner::Bare(_, origin)) => origin,
        }
    }

    fn run(&self, deployment: &mut Deployment, is_one_of_several: bool, made_roles: &MadeRoles) {
        if let Some(release) = self.release.clone() {
            deployment.id = deployment.id.take().or(release.id.clone());
            release.add_to(deployment);
        }
        let identity = self.owner.identity.clone();
        self.runner
            .bind(deployment, identity, is_one_of_several, made_roles);
    }
}

impl Runner {
    fn account(&self) -> Option<&Account> {
        match self {
            Self::WithRole(account) => Some(account),
            Self::Bare(..) => None,
        }
    }

    /// One of several gives the deployment its own id.
    fn bind(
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

impl<'a> Accounts<'a> {
    fn new(accounts: &'a [Account]) -> Self {
        let mut by_name = HashMap::<_, ByName<'_, _>>::new();
        for (place, account) in accounts.iter().enumerate() {
            if let (Some(name), false) = (&account.pod.name, account.is_chained) {
                let namespace = account.pod.namespace.as_deref();
                by_name.entry(account.cloud).or_default().add(
                    name,
                    namespace,
                    &account.origin,
                    (place, account),
                );
            }
        }
        Self {
            by_name,
            taken: HashSet::new(),
        }
    }

    /// Who runs as the accounts that a document names. None if it names none.
    fn runners(&mut self, names: &AccountNames, origin: &Origin) -> Vec<Runner> {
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

/// Beside a workload that is asked for, or that lacks a principal, a controller that has its role is not the main one.
fn step_aside(deployments: &mut [Deployment], asked_for: &HashSet<String>) {
    let has_role = |it: &Deployment| {
        let selection = &it.selection;
        selection
            .pods
            .keys()
            .any(|identity| selection.principals.contains_key(identity))
    };
    let has_other_lead = !asked_for.is_empty() || !deployments.iter().all(has_role);
    for deployment in deployments {
        let is_aside = has_other_lead && has_role(deployment);
        let selection = &mut deployment.selection;
        selection.main = match (selection.main, asked_for.contains(&selection.workload.name)) {
            (MainIdentity::OfItsConfig, true) => MainIdentity::First,
            (MainIdentity::First, false) if is_aside => MainIdentity::Elsewhere,
            (main, _) => main,
        };
    }
}

/// On Azure, an object that names an identity and no account has its controller sign in as that identity.
fn is_controllers(pod: &PodAccount) -> bool {
    pod.is_federated && pod.name.is_none()
}

/// The identity that a description is about, where it says.
fn identity_of(description: &Description) -> Option<String> {
    description.accounts.first()?.identity.clone()
}

/// The one that is named, else the first that is, or may be, a pod's.
fn pod_identity(workload: &Workload, named: Option<String>) -> Option<String> {
    named.or_else(|| Some(workload.pod_identities().next()?.name.clone()))
}

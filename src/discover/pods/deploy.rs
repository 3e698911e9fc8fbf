//! Makes the deployments of pods, and gives every account that is left a check of its own.

use std::collections::HashSet;

use super::account::{Account, MadeRoles};
use super::controllers::{Controller, Pairing, identity_of, is_controllers};
use super::owners::{Owner, owners, pod_workloads};
use super::runner::{Accounts, Runner, pod_identity};
use crate::catalog::{Catalog, MainIdentity, PodAccount};
use crate::discover::chosen::ChosenWorkloads;
use crate::discover::configs::Configs;
use crate::discover::deployment::Deployment;
use crate::discover::described::Description;
use crate::model::{Cloud, Result};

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
        let has_own_role = |it: &&Controller| {
            let mut of_release = it.release.iter().flat_map(|release| &release.accounts);
            of_release.any(|names| names.role.is_some())
        };
        let of_charts = controllers.iter().filter(has_own_role);
        let of_charts = Vec::from_iter(of_charts.filter_map(|it| it.runner.account().cloned()));
        accounts.extend(&of_charts);
        let mut named = HashSet::new();
        let (mut own, mut borrowing, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        let wholes = configs.wholes.into_iter().map(|whole| (whole, false));
        let of_controllers = configs.of_controllers.into_iter().map(|part| (part, true));
        for (description, is_part) in wholes.chain(of_controllers) {
            let runners: Vec<_> = (description.accounts.iter())
                .flat_map(|names| accounts.runners(names, &description.origin))
                .collect();
            if !runners.is_empty() {
                let found = runners.iter().filter_map(Runner::account);
                named.extend(found.map(|it| (description.workload.clone(), it.origin.clone())));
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
            // Objects that name its account have said what it does.
            let is_spoken_for =
                named.contains(&(controller.owner.workload.clone(), origin.clone()));
            let is_whole = |it: &Description| it.settings.unchecked.is_empty();
            let has_one_pod = |it: &Description| it.accounts.len() == 1;
            if is_spoken_for
                && controller
                    .release
                    .as_ref()
                    .is_some_and(|it| is_whole(it) && has_one_pod(it))
            {
                continue;
            }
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

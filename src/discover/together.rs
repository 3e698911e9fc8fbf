//! The documents that only make sense with others: clusters, charts, service accounts and what configures a controller.

use super::chosen::ChosenWorkloads;
use super::claims::Claims;
use super::configs::{self, Configs};
use super::described::{Describer, Description};
use super::inventory::Inventory;
use super::nearest::Nearest;
use super::pods::{Account, MadeRoles, Pods};
use super::resource::Resource;
use super::{charts, cluster_api, unmapped};
use crate::catalog::{Catalog, CloudObjects};
use crate::model::reason::Unchecked;
use crate::model::{InputState, Result};

/// What they say, until the workloads of the other documents are known.
pub struct Together {
    configs: Configs,
    pods: Pods,
}

impl Together {
    pub fn read(
        inventory: &Inventory,
        named_workloads: bool,
        table: &CloudObjects,
        describer: &mut Describer<'_>,
        claims: &mut Claims,
    ) -> Self {
        let mut configs = configs::read(inventory, describer, claims);
        configs
            .wholes
            .extend(cluster_api::read(inventory, describer, claims));
        let charts = charts::read(inventory, table, describer, claims);
        let made_roles = MadeRoles::new(inventory, table);
        let (mut accounts, mut is_named) = (charts.accounts, false);
        for resource in inventory.resources() {
            let is_of_chart = resource.kind().is_none() && claims.has(resource);
            let own = if is_of_chart {
                Vec::new()
            } else {
                own_accounts(resource)
            };
            if !own.is_empty() {
                is_named = resource.found_in.is_none() && resource.kind() == Some("ServiceAccount");
                let rest = Account::without_their_patches(resource);
                let more = unmapped::besides_roles(&rest, resource, table);
                let state = more.map(|kind| InputState::Unchecked(Unchecked::Nested(kind)));
                claims.record(resource, Ok(state.unwrap_or(InputState::Checked)));
            }
            accounts.extend(own);
            accounts.extend(Account::declared_by(resource, table, &made_roles));
        }
        let pods = Pods {
            is_lone_and_named: is_named && accounts.len() == 1,
            accounts,
            releases: charts.releases,
            made_roles,
            named_workloads,
            are_bystanders: false,
        };
        Self { configs, pods }
    }

    pub fn deploy(mut self, chosen: &mut ChosenWorkloads, catalog: &Catalog) -> Result<()> {
        let additions = std::mem::take(&mut self.configs.of_deployments);
        self.pods.deploy(self.configs, chosen, catalog)?;
        let mut names: Vec<&str> = additions.iter().map(|it| &*it.workload).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let own: Vec<_> = additions.iter().filter(|it| it.workload == name).collect();
            add_to_nearest(&own, name, chosen, catalog)?;
        }
        Ok(())
    }
}

/// The accounts that are all that a document has to say.
fn own_accounts(resource: &Resource) -> Vec<Account> {
    let document = &resource.document;
    match (resource.kind(), resource.format) {
        (Some("ServiceAccount"), _) => Account::of_object(resource),
        (Some("Kustomization" | "Component"), _) => Account::in_patches(resource),
        (None, None) => Account::in_values(&document.root, None, &document.origin),
        _ => Vec::new(),
    }
}

/// Each deployment is checked with each of the additions that lie nearest to it.
fn add_to_nearest(
    additions: &[&Description],
    workload: &str,
    chosen: &mut ChosenWorkloads,
    catalog: &Catalog,
) -> Result<()> {
    let mut nearest = Nearest::default();
    for addition in additions {
        nearest.add(&addition.origin, *addition);
    }
    let workload = chosen.choose(workload, catalog)?;
    for deployment in workload.take_deployments() {
        let origin = deployment.origin.as_ref();
        for addition in origin.map_or_else(|| additions.to_vec(), |origin| nearest.to(origin)) {
            let mut deployment = deployment.clone();
            deployment.origin.get_or_insert(addition.origin.clone());
            addition.clone().add_to(&mut deployment);
            workload.deployments.push(deployment);
        }
    }
    Ok(())
}

//! Where a target is deployed: its subscription, and what its AKS cluster shows of itself.

use std::sync::Arc;

use super::pods;
use super::spec::Azure;
use crate::azure::access::Access;
use crate::azure::cluster::Cluster;
use crate::azure::{Id, Scope};
use crate::catalog::{Selection, Variables};
use crate::engine::roster::Roster;
use crate::engine::target::Target;
use crate::model::reason::RbacReason;
use crate::model::{Assumption, Cloud, Error, Fact, Result};

const UNDELEGATED: &str = "undelegated-subnet";

/// A target, and what was discovered about it.
pub struct Site {
    /// With what was discovered filled in wherever flags and files say nothing.
    pub target: Arc<Target>,
    pub subscription: Option<Id>,
    /// `None` when no cluster is named.
    pub cluster: Option<(Scope, Fact<Cluster>)>,
    /// A Terraform plan or state describes the cluster.
    pub is_planned: bool,
    pub assumptions: Vec<Assumption>,
    /// The parts of the cluster that no need covers, and why.
    pub unchecked: Vec<(String, RbacReason)>,
}

impl Site {
    /// One for each of the roster's targets on Azure.
    pub fn all(azure: &Azure, roster: &Roster, access: &Access) -> Result<Vec<Self>> {
        let targets = roster
            .targets()
            .iter()
            .filter(|target| target.cloud() == Cloud::Azure);
        // A flag beats a file, and so does the account that is one among many.
        let files_yield = azure.spec.subscription.is_some() || roster.choices().for_each_account;
        targets
            .map(|target| {
                Self::new(
                    azure,
                    target,
                    files_yield && !azure.is_subscription_chosen,
                    access,
                )
            })
            .collect()
    }

    fn new(
        azure: &Azure,
        target: &Arc<Target>,
        ignores_variable: bool,
        access: &Access,
    ) -> Result<Self> {
        let cluster = target.aks_cluster.as_ref().map(|id| {
            (
                id.clone(),
                access
                    .answers
                    .clusters
                    .get(id)
                    .cloned()
                    .unwrap_or(Fact::NOT_COVERED),
            )
        });
        let mut site = Self {
            target: target.clone(),
            subscription: azure
                .spec
                .subscription
                .clone()
                .or_else(|| access.only_subscription().cloned()),
            is_planned: cluster
                .as_ref()
                .is_some_and(|(id, _)| access.planned.clusters.contains(id)),
            unchecked: (target.aks_cluster.iter())
                .flat_map(|id| unchecked_parts(azure, id, access))
                .collect(),
            cluster,
            assumptions: Vec::new(),
        };
        let Some(mut selection) = target.selection().cloned() else {
            return Ok(site);
        };
        if let Some((id, cluster)) = &site.cluster {
            learn_from_cluster(&mut selection, id, cluster.present());
        }
        if pods::has_pods(&selection) {
            pods::learn(&mut selection, access);
        }
        pods::learn_vaults(&mut selection, access);
        site.assumptions
            .extend(learn_route_tables(&mut selection, access));
        site.assumptions
            .extend(learn_delegation(&mut selection, access));

        let variable = match selection.variables.get("subscription").map(Vec::as_slice) {
            Some([only]) => Some(Id::subscription(only)?),
            Some(_) => {
                return Err(Error::new("`subscription` has several values")
                    .cure("check each in a run of its own"));
            }
            None => None,
        };
        let given = [
            azure.spec.subscription.clone(),
            if ignores_variable { None } else { variable },
            target.aks_cluster.as_ref().and_then(Scope::subscription),
        ];
        // A cluster is always in the subscription of its subnets.
        let of_subnet = || {
            ["subnet", "node-subnet", "cluster"]
                .into_iter()
                .flat_map(|name| ids(&selection, name))
                .find_map(|id| id.subscription())
        };
        site.subscription = agreed(given.into_iter().flatten())?
            .or_else(of_subnet)
            .or(site.subscription);
        if let Some(id) = &site.subscription {
            selection
                .variables
                .insert("subscription".to_owned(), vec![id.to_string()]);
        }

        // Naming a resource says that it is used.
        for name in selection.variables.keys().cloned().collect::<Vec<_>>() {
            switch_on(&mut selection, &name);
        }
        site.target = Arc::new(target.with_selection(selection));
        Ok(site)
    }

    pub fn cluster_exists(&self) -> bool {
        matches!(self.cluster, Some((_, Fact::Present(_))))
    }

    /// The subnets whose own settings change what is needed.
    pub fn subnets(&self) -> Vec<Scope> {
        let mut subnets = Vec::new();
        if let Some(selection) = self.target.selection() {
            if selection.workload.features.contains_key(UNDELEGATED) {
                subnets.extend(ids(selection, "subnet"));
            }
            if selection.is_on("kubenet") {
                subnets.extend(ids(selection, "node-subnet"));
            }
        }
        subnets.retain(|id| id.is_a("subnets"));
        subnets
    }
}

fn unchecked_parts(azure: &Azure, id: &Scope, access: &Access) -> Vec<(String, RbacReason)> {
    let is_known = |name: &String| {
        let mut known = azure.cluster_rules.iter().flat_map(|rules| &rules.add_ons);
        known.any(|known| known.eq_ignore_ascii_case(name))
    };
    let cluster = access.answers.clusters.get(id).and_then(Fact::present);
    let add_ons = cluster.iter().flat_map(|cluster| cluster.add_ons.keys());
    let unknown = add_ons.filter(|name| !is_known(name));
    let unread = access.planned.unread_settings.get(id).into_iter().flatten();
    unknown
        .map(|name| (name.clone(), RbacReason::AddOnNotKnown))
        .chain(unread.cloned())
        .collect()
}

fn agreed(mut subscriptions: impl Iterator<Item = Id>) -> Result<Option<Id>> {
    let Some(first) = subscriptions.next() else {
        return Ok(None);
    };
    match subscriptions.find(|other| *other != first) {
        Some(other) => Err(Error::new(format!(
            "the subscription is given as {first} and as {other}"
        ))
        .cure(
            "leave --subscription out, or make it agree with the variables and the cluster's id",
        )),
        None => Ok(Some(first)),
    }
}

fn learn_from_cluster(selection: &mut Selection, id: &Scope, cluster: Option<&Cluster>) {
    let mut variables = Variables::new();
    if let Some(group) = id.resource_group() {
        variables.insert("resource-group".to_owned(), vec![group.name().to_owned()]);
    }
    if let Some(cluster) = cluster {
        variables.extend(cluster.variables.clone());
        for feature in &cluster.features {
            switch_on(selection, feature);
        }
    }
    for (name, values) in variables {
        fill_in(selection, name, values);
    }
}

/// Under kubenet, the cluster writes to the node subnets' route tables. The one that AKS made needs no grant.
fn learn_route_tables(selection: &mut Selection, access: &Access) -> Option<Assumption> {
    if !selection.is_on("kubenet") {
        return None;
    }
    let node_group = selection
        .variables
        .get("node-resource-group")
        .and_then(|names| names.first());
    let made_by_aks = |table: &Scope| {
        table
            .resource_group()
            .zip(node_group)
            .is_some_and(|(group, name)| group.name().eq_ignore_ascii_case(name))
    };
    let table_of = |id: &Scope| {
        let as_it_is = || Some(&access.answers.subnets.get(id)?.route_table);
        access.planned.route_tables.get(id).or_else(as_it_is)
    };
    let subnets: Vec<_> = ids(selection, "node-subnet").iter().map(table_of).collect();
    let tables = subnets.iter().flatten().copied().flatten();
    let own = tables
        .filter(|table| !made_by_aks(table))
        .map(Scope::to_string)
        .collect();
    fill_in(selection, "route-table".to_owned(), own);
    let is_open =
        subnets.iter().any(Option::is_none) && !selection.variables.contains_key("route-table");
    is_open.then_some(Assumption::NoRouteTable)
}

fn learn_delegation(selection: &mut Selection, access: &Access) -> Option<Assumption> {
    if !selection.workload.features.contains_key(UNDELEGATED)
        || selection.features.contains_key(UNDELEGATED)
    {
        return None;
    }
    let mut assumption = None;
    for id in ids(selection, "subnet") {
        match access.answers.subnets.get(&id) {
            Some(subnet) if subnet.delegated_to_containers => {}
            Some(_) => switch_on(selection, UNDELEGATED),
            None => {
                assumption = Some(Assumption::SubnetDelegated {
                    unless: UNDELEGATED,
                })
            }
        }
    }
    assumption
}

/// The values of a variable that are whole ids.
fn ids(selection: &Selection, variable: &str) -> Vec<Scope> {
    selection
        .variables
        .get(variable)
        .into_iter()
        .flatten()
        .filter_map(|value| Scope::parse(value).ok())
        .collect()
}

fn fill_in(selection: &mut Selection, name: String, values: Vec<String>) {
    if !values.is_empty() && selection.workload.variables.contains_key(&name) {
        selection.variables.entry(name).or_insert(values);
    }
}

fn switch_on(selection: &mut Selection, feature: &str) {
    if selection.workload.features.contains_key(feature) {
        selection.features.entry(feature.to_owned()).or_insert(true);
    }
}

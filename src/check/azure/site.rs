//! Where a workload is deployed: its subscription, and what its AKS cluster shows of itself.

use crate::azure::access::Access;
use crate::azure::cluster::{Cluster, Part};
use crate::azure::{Id, Scope};
use crate::catalog::{Identity, Selection, Variables};
use crate::check::Job;
use crate::check::estate::Member;
use crate::model::{Cloud, Error, Fact, Result, text};

const UNDELEGATED: &str = "undelegated-subnet";

pub struct Site {
    /// With what was discovered filled in wherever flags and files say nothing.
    pub selection: Selection,
    pub subscription: Option<Id>,
    /// `None` when no cluster is named.
    pub cluster: Option<(Scope, Fact<Cluster>)>,
    /// A Terraform plan or state describes the cluster.
    pub is_planned: bool,
    pub assumptions: Vec<String>,
}

pub fn all(job: &Job, access: &Access) -> Result<Vec<Site>> {
    let selections = job
        .selections
        .iter()
        .filter(|selection| selection.workload.cloud == Cloud::Azure);
    selections
        .map(|selection| Site::new(job, selection, access))
        .collect()
}

/// The part of a cluster that the catalog says an identity is.
pub fn part_of(identity: &Identity) -> Option<Part> {
    Part::parse(&identity.principal.as_ref()?.to_string())
}

impl Site {
    fn new(job: &Job, selection: &Selection, access: &Access) -> Result<Self> {
        let cluster = cluster_id(selection, access)?.map(|id| {
            let cluster = access
                .answers
                .clusters
                .get(&id)
                .cloned()
                .unwrap_or(Fact::NOT_COVERED);
            (id, cluster)
        });
        let is_planned = cluster
            .as_ref()
            .is_some_and(|(id, _)| access.planned.clusters.contains(id));
        let mut site = Self {
            selection: selection.clone(),
            subscription: None,
            cluster,
            is_planned,
            assumptions: Vec::new(),
        };
        site.learn_from_cluster();
        site.learn_from_subnets(access);
        site.subscription = site
            .named_subscription(job)?
            .or_else(|| access.only_subscription().cloned());
        if let Some(id) = &site.subscription {
            site.selection
                .variables
                .insert("subscription".to_owned(), vec![id.to_string()]);
        }
        // Naming a resource says that it is used.
        let named: Vec<_> = site.selection.variables.keys().cloned().collect();
        named.iter().for_each(|name| site.switch_on(name));
        Ok(site)
    }

    pub fn cluster_exists(&self) -> bool {
        matches!(self.cluster, Some((_, Fact::Present(_))))
    }

    /// The subnets whose own settings change what is needed.
    pub fn subnets(&self) -> Vec<Scope> {
        let for_pods = self
            .selection
            .workload
            .features
            .contains_key(UNDELEGATED)
            .then_some("subnet");
        let for_nodes = self.selection.is_on("kubenet").then_some("node-subnet");
        for_pods
            .into_iter()
            .chain(for_nodes)
            .flat_map(|name| self.ids(name))
            .filter(|id| id.is_a("subnets"))
            .collect()
    }

    fn learn_from_cluster(&mut self) {
        let Some((id, cluster)) = self.cluster.clone() else {
            return;
        };
        let mut variables = Variables::from_iter(
            id.resource_group()
                .map(|group| ("resource-group".to_owned(), vec![group.name().to_owned()])),
        );
        if let Fact::Present(cluster) = cluster {
            variables.extend(cluster.variables);
            cluster
                .features
                .iter()
                .for_each(|feature| self.switch_on(feature));
        }
        variables
            .into_iter()
            .for_each(|(name, values)| self.fill_in(name, values));
    }

    fn learn_from_subnets(&mut self, access: &Access) {
        let read = |id: &Scope| access.answers.subnets.get(id);
        let node_group = self
            .selection
            .variables
            .get("node-resource-group")
            .and_then(|names| names.first())
            .cloned();
        let is_own = |table: &&Scope| {
            !table
                .resource_group()
                .zip(node_group.as_ref())
                .is_some_and(|(group, name)| group.name().eq_ignore_ascii_case(name))
        };
        if self.selection.is_on("kubenet") {
            let subnets = self.ids("node-subnet");
            let tables = subnets
                .iter()
                .filter_map(|id| read(id)?.route_table.as_ref())
                .filter(is_own);
            self.fill_in(
                "route-table".to_owned(),
                tables.map(Scope::to_string).collect(),
            );
            if subnets.iter().any(|id| read(id).is_none())
                && !self.selection.variables.contains_key("route-table")
            {
                self.assumptions.push(
                    "The node subnet has no route table of your own; if it has, pass --var route-table=ID".to_owned(),
                );
            }
        }
        if !self.selection.workload.features.contains_key(UNDELEGATED)
            || self.selection.features.contains_key(UNDELEGATED)
        {
            return;
        }
        for id in self.ids("subnet") {
            match read(&id) {
                Some(subnet) if subnet.delegated_to_containers => {}
                Some(_) => self.switch_on(UNDELEGATED),
                None => self
                    .assumptions
                    .push(format!("The subnet is delegated to Container Instances; if not, pass --with {UNDELEGATED}")),
            }
        }
    }

    /// The subscription that flags, files or ids give.
    fn named_subscription(&self, job: &Job) -> Result<Option<Id>> {
        let variable = match self
            .selection
            .variables
            .get("subscription")
            .map(Vec::as_slice)
        {
            Some([only]) => Some(Id::subscription(only)?),
            Some(_) => {
                return Err(Error::new("`subscription` has several values")
                    .cure("check each in a run of its own"));
            }
            None => None,
        };
        let flag = match &job.member {
            Some(Member::Subscription(id, _)) => Some(id.clone()),
            _ => job.spec.azure.subscription.clone(),
        };
        // A flag beats a file, but two flags must agree.
        let variable = variable.filter(|_| {
            (flag.is_none() && job.member.is_none())
                || job.spec.variables.contains_key("subscription")
        });
        let of_cluster = self.cluster.as_ref().and_then(|(id, _)| id.subscription());
        let named: Vec<Id> = [flag, variable, of_cluster].into_iter().flatten().collect();
        if let Some([one, other]) = named.windows(2).find(|pair| pair.first() != pair.last()) {
            let error = Error::new(format!("the subscription is given as {one} and as {other}"));
            return Err(
                error.cure("leave --subscription out, or make it agree with the variables and the cluster's id")
            );
        }
        // A cluster is always in the subscription of its subnets.
        let of_subnet = || {
            ["subnet", "node-subnet"]
                .into_iter()
                .flat_map(|name| self.ids(name))
                .find_map(|id| id.subscription())
        };
        Ok(named.into_iter().next().or_else(of_subnet))
    }

    fn ids(&self, variable: &str) -> Vec<Scope> {
        self.selection
            .variables
            .get(variable)
            .into_iter()
            .flatten()
            .filter_map(|value| Scope::parse(value).ok())
            .collect()
    }

    fn fill_in(&mut self, name: String, values: Vec<String>) {
        if !values.is_empty() && self.selection.workload.variables.contains_key(&name) {
            self.selection.variables.entry(name).or_insert(values);
        }
    }

    fn switch_on(&mut self, feature: &str) {
        if self.selection.workload.features.contains_key(feature) {
            self.selection
                .features
                .entry(feature.to_owned())
                .or_insert(true);
        }
    }
}

/// The cluster that `--var` names, else the only one in the files. Other workloads may mean anything by `cluster`.
fn cluster_id(selection: &Selection, access: &Access) -> Result<Option<Scope>> {
    if !selection
        .workload
        .identities
        .iter()
        .any(|identity| part_of(identity).is_some())
    {
        return Ok(None);
    }
    let by_address = |address: &str| {
        let mut references = access.planned.scope_references.iter();
        references
            .find(|(_, reference)| reference.strip_suffix(".id") == Some(address))
            .map(|(id, _)| id.clone())
    };
    let candidates: Vec<Scope> = match selection.variables.get("cluster") {
        Some(values) => values
            .iter()
            .map(|value| by_address(value).map_or_else(|| Scope::parse(value), Ok))
            .collect::<Result<_>>()?,
        None => access
            .answers
            .clusters
            .keys()
            .map(|id| Scope::parse(id.path()))
            .collect::<Result<_>>()?,
    };
    match candidates.as_slice() {
        [] => Ok(None),
        [only] if only.is_a("managedClusters") => Ok(Some(only.clone())),
        [only] => Err(Error::new(format!("`{only}` is not an AKS cluster"))
            .cure("give what `az aks show --query id` prints")),
        several => {
            let names = text::some_of(several.iter().map(Scope::name));
            Err(Error::new(format!("there are several clusters: {names}"))
                .cure("name one with --var cluster=ID, or in a plan by its address"))
        }
    }
}

//! The EKS clusters that a plan makes or adds to, and the resources of each.

use std::collections::HashMap;

use super::machines::SCALING_GROUP;
use crate::aws::import::terraform::{CLUSTER, forecast, issuer_of};
use crate::terraform::{Found, Plan, ResourceInstance};

const CLUSTER_TAG: &str = "kubernetes.io/cluster/";

#[derive(Default)]
pub struct Cluster<'a> {
    /// `None` for one that is made elsewhere.
    pub resource: Option<&'a ResourceInstance>,
    pub name: Option<String>,
    pub region: Option<&'a str>,
    pub issuer: Option<String>,
    /// Its node groups, add-ons, access entries and so on.
    pub parts: Vec<&'a ResourceInstance>,
}

pub struct Clusters<'a> {
    plan: &'a Plan,
    pub all: Vec<Cluster<'a>>,
    /// Positions in `all`, by the address of a part, a cluster or a data source.
    by_address: HashMap<&'a str, usize>,
}

impl<'a> Clusters<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut clusters = Self {
            plan,
            all: Vec::new(),
            by_address: HashMap::new(),
        };
        let looked_up = plan.of_kinds(&[CLUSTER]).filter(|it| it.is_data);
        for resource in plan.managed(&[CLUSTER]).chain(looked_up) {
            let (name, region) = (known(plan, resource, "name"), plan.region_of(resource));
            // Two accounts may each have a cluster of one name.
            let same = clusters.named(name.as_deref(), resource);
            let same = same.filter(|_| resource.is_data);
            let position = same.unwrap_or_else(|| {
                clusters.add(Cluster {
                    resource: (!resource.is_data).then_some(resource),
                    name,
                    region,
                    // One that is only looked up may be old, and have an issuer that is written out elsewhere.
                    issuer: issuer_of(plan, resource)
                        .filter(|_| !(resource.is_data && resource.is_unknown("identity"))),
                    parts: Vec::new(),
                })
            });
            clusters.by_address.insert(&resource.address, position);
        }
        for resource in plan.resources.iter().filter(|it| !it.is_data) {
            if resource.kind == SCALING_GROUP {
                if let Some(name) = tagged_cluster(plan, resource) {
                    clusters.add_part(resource, Some(name));
                }
            } else if resource.kind.starts_with("aws_eks_")
                && resource.keys("").contains("cluster_name")
            {
                clusters.add_part(resource, known(plan, resource, "cluster_name"));
            }
        }
        clusters
    }

    pub fn of_part(&self, part: &ResourceInstance) -> Option<usize> {
        self.by_address.get(part.address.as_str()).copied()
    }

    pub fn with_issuer(&self, issuer: &str) -> Option<usize> {
        let mut all = self.all.iter();
        all.position(|cluster| cluster.issuer.as_deref() == Some(issuer))
    }

    /// The cluster that the plan makes, if it makes just one.
    pub fn only(&self) -> Option<usize> {
        (self.plan.managed(&[CLUSTER]).take(2).count() == 1).then_some(0)
    }

    fn add(&mut self, cluster: Cluster<'a>) -> usize {
        self.all.push(cluster);
        self.all.len() - 1
    }

    fn add_part(&mut self, part: &'a ResourceInstance, name: Option<String>) {
        let found = match &name {
            Some(name) => self.named(Some(name), part),
            None => self.referred(part).or_else(|| self.nearest(part, |_| true)),
        };
        let region = self.plan.region_of(part);
        let position = found.unwrap_or_else(|| {
            self.add(Cluster {
                name,
                region,
                ..Cluster::default()
            })
        });
        self.by_address.insert(&part.address, position);
        if let Some(cluster) = self.all.get_mut(position) {
            cluster.parts.push(part);
        }
    }

    fn named(&self, name: Option<&str>, near: &ResourceInstance) -> Option<usize> {
        let (name, region) = (name?, self.plan.region_of(near));
        let fits = |cluster: &Cluster<'_>| {
            cluster.name.as_deref() == Some(name)
                && (cluster.region.zip(region)).is_none_or(|(own, other)| own == other)
        };
        self.nearest(near, fits)
            .or_else(|| self.all.iter().position(fits))
    }

    fn referred(&self, part: &ResourceInstance) -> Option<usize> {
        let Found::Later(later) = self.plan.follow(part, "cluster_name") else {
            return None;
        };
        self.of_part(later.only()?.resource)
    }

    /// The one cluster that shares the most modules with a resource, and then its provider.
    fn nearest(
        &self,
        resource: &ResourceInstance,
        fits: impl Fn(&Cluster<'_>) -> bool,
    ) -> Option<usize> {
        let provider = self.plan.provider_of(resource);
        let nearness = |(position, cluster): (usize, &Cluster<'_>)| {
            let own = cluster.resource.filter(|_| fits(cluster))?;
            let shares_provider = self.plan.provider_of(own) == provider;
            Some(((own.modules_shared(resource), shares_provider), position))
        };
        let mut ranked = Vec::from_iter(self.all.iter().enumerate().filter_map(nearness));
        ranked.sort_unstable();
        let (best, position) = ranked.pop()?;
        let is_alone = ranked.last().is_none_or(|(second, _)| *second != best);
        is_alone.then_some(position)
    }
}

/// Self-managed nodes join the cluster that their tag names.
fn tagged_cluster(plan: &Plan, group: &ResourceInstance) -> Option<String> {
    (0..group.count("tag")).find_map(|index| {
        let key = known(plan, group, &format!("tag.{index}.key"))?;
        key.strip_prefix(CLUSTER_TAG).map(str::to_owned)
    })
}

/// A text that is known or can be told, and that may be shown.
pub fn known(plan: &Plan, resource: &ResourceInstance, path: &str) -> Option<String> {
    let text = forecast(plan, resource, path);
    let known = text.known().ok().filter(|_| !resource.is_sensitive(path));
    known.map(str::to_owned)
}

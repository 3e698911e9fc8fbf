//! A Terraform plan → the deployments that it wires up: its EKS clusters, and the pods that it gives roles to.
//!
//! This finds what belongs together. What a resource means to a workload is in the catalog's `terraform/TYPE` rules.

mod azure_pods;
mod clusters;
mod deploy;
mod helm;
mod machines;
mod pods;
mod roles;
mod views;

use self::clusters::Clusters;
pub use self::pods::ASSOCIATION;
use self::roles::Roles;
use self::views::Views;
use super::chosen::ChosenWorkloads;
use super::described::Describer;
use crate::catalog::Catalog;
use crate::model::Result;
use crate::terraform::Plan;

/// Adds the plans' deployments. Where the user `named_workloads`, only those.
pub fn read(
    plans: &[Plan],
    named_workloads: bool,
    chosen: &mut ChosenWorkloads,
    catalog: &Catalog,
) -> Result<()> {
    let mut describer = Describer::new(catalog);
    let mut found = Vec::new();
    for plan in plans {
        let roles = Roles::new(plan, plans.len() > 1);
        let views = Views::new(plan, &roles);
        azure_pods::deploy(&views, named_workloads, chosen, &mut describer)?;
        let clusters = Clusters::new(plan);
        let pods = pods::find(&views, &clusters, &mut describer)?;
        let mut deployments = deploy::Deployments {
            views: &views,
            clusters: &clusters,
            describer: &mut describer,
            chosen,
            named_workloads,
        };
        found.extend(deployments.of_clusters(&pods)?);
        found.extend(deployments.of_pods(pods)?);
    }
    deploy::add(found, chosen, catalog)
}

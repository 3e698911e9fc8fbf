//! What the files say about who gets into an EKS cluster: an aws-auth ConfigMap, a plan's access entries, or both.

use crate::aws::eks::aws_auth::AwsAuth;
use crate::aws::import::terraform::PlannedAccess;
use crate::model::{Error, Origin, Result};
use crate::terraform::Plan;

/// The mappings and access entries of one cluster.
pub struct ClusterAccess {
    pub(super) origin: Origin,
    pub(super) planned: PlannedAccess,
    pub(super) is_from_plan: bool,
}

impl ClusterAccess {
    /// What flags and reports call it.
    pub(super) const NAME: &str = "aws-auth";
    /// The identity that wants to reach the cluster.
    pub(super) const PRINCIPAL: &str = "principal";
    /// What stands for the ConfigMap's entries.
    pub(super) const MAPPINGS: &str = "mappings";
    pub(super) const MODE_VARIABLE: &str = "authentication-mode";
    pub(super) const CLUSTER_VARIABLE: &str = "cluster";

    /// One for each ConfigMap, beside what a plan adds to it; with no ConfigMap, the plan's own.
    pub fn all(config_maps: Vec<(Origin, AwsAuth)>, plans: &[Plan]) -> Result<Vec<Self>> {
        if config_maps.is_empty() {
            return Ok(Vec::from_iter(Self::of_plans(plans)?));
        }
        let mut all = Vec::new();
        for (origin, aws_auth) in config_maps {
            let planned = Self::of_plans(plans)?.map(|access| access.planned);
            let is_from_plan = planned.is_some();
            let mut planned = planned.unwrap_or_default();
            planned.aws_auth = Some(aws_auth);
            all.push(Self {
                origin,
                planned,
                is_from_plan,
            });
        }
        Ok(all)
    }

    /// Two plans may be two clusters or two layers of one, and nothing in them says which.
    fn of_plans(plans: &[Plan]) -> Result<Option<Self>> {
        let mut found = None;
        for plan in plans {
            let Some(planned) = PlannedAccess::new(plan)? else {
                continue;
            };
            if found.is_some() {
                return Err(
                    Error::new("a second plan also says who gets into a cluster")
                        .cure("check each in a run of its own")
                        .at(&plan.origin),
                );
            }
            found = Some(Self {
                origin: plan.origin.clone(),
                planned,
                is_from_plan: true,
            });
        }
        Ok(found)
    }
}

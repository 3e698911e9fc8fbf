//! What a plan says of who gets into its EKS cluster.

use super::attributes::{hole, role_named};
use crate::aws::eks::AuthenticationMode;
use crate::aws::eks::aws_auth::{AwsAuth, LISTS};
use crate::input::{Hole, PartialText};
use crate::model::{Error, Result, Unread};
use crate::terraform::{Plan, ResourceInstance};

const CONFIG_MAPS: [&str; 3] = [
    "kubernetes_config_map",
    "kubernetes_config_map_v1",
    "kubernetes_config_map_v1_data",
];
/// EKS creates aws-auth for these, if it is not there.
const CREATORS: [&str; 2] = ["aws_eks_node_group", "aws_eks_fargate_profile"];

/// Who a plan lets into its cluster. Principals are named by ARN or by address.
#[derive(Default)]
pub struct PlannedAccess {
    pub aws_auth: Option<AwsAuth>,
    pub mode: Option<AuthenticationMode>,
    pub access_entries: Vec<String>,
    /// Why there are more access entries, whose principals are not known yet.
    pub unresolved_entry: Option<Unread>,
    pub node_roles: Vec<String>,
    /// The address of the ConfigMap that the plan creates, and of each resource that may create it first.
    pub clash: Option<(String, Vec<String>)>,
}

impl PlannedAccess {
    /// `None` for a plan with neither aws-auth nor an access entry.
    pub fn new(plan: &Plan) -> Result<Option<Self>> {
        let is_aws_auth = |map: &&ResourceInstance| {
            map.text("metadata.0.name") == Some("aws-auth")
                && map.text("metadata.0.namespace") == Some("kube-system")
        };
        let maps: Vec<&ResourceInstance> = plan.managed(&CONFIG_MAPS).filter(is_aws_auth).collect();
        let access_entries: Vec<PartialText> = plan
            .managed(&["aws_eks_access_entry"])
            .map(|entry| role_named(plan, entry, "principal_arn"))
            .collect();
        if maps.is_empty() && access_entries.is_empty() {
            return Ok(None);
        }
        let modes: Vec<_> = plan
            .managed(&["aws_eks_cluster"])
            .map(|cluster| cluster.text("access_config.0.authentication_mode"))
            .collect();
        // One that patches the ConfigMap has the last word.
        let last = maps.iter().max_by_key(|map| map.kind.ends_with("_data"));
        let created = maps
            .iter()
            .find(|map| map.is_new && !map.kind.ends_with("_data"));
        let clash = created.map(|map| {
            let earlier = plan
                .managed(&CREATORS)
                .filter(|other| !other.is_new || !plan.waits_for(other, map));
            (
                map.address.clone(),
                earlier
                    .map(|other| other.address.clone())
                    .collect::<Vec<_>>(),
            )
        });
        let node_roles: Vec<PartialText> = plan
            .managed(&["aws_eks_node_group"])
            .map(|group| role_named(plan, group, "node_role_arn"))
            .collect();
        Ok(Some(Self {
            aws_auth: last.map(|map| aws_auth(plan, map)).transpose()?,
            mode: if let [Some(only)] = modes.as_slice() {
                only.parse().ok()
            } else {
                None
            },
            access_entries: known(&access_entries),
            unresolved_entry: access_entries
                .iter()
                .find_map(PartialText::first_hole)
                .map(Hole::why),
            node_roles: known(&node_roles),
            clash: clash.filter(|(_, earlier)| !earlier.is_empty()),
        }))
    }
}

fn known(names: &[PartialText]) -> Vec<String> {
    let known = names.iter().filter_map(|name| name.known().ok());
    known.map(str::to_owned).collect()
}

fn aws_auth(plan: &Plan, map: &ResourceInstance) -> Result<AwsAuth> {
    let mut aws_auth = AwsAuth::default();
    for list in LISTS {
        let path = format!("data.{list}");
        if map.is_unknown(&path) {
            aws_auth.open.push(hole(map, &path).why());
            continue;
        }
        let Some(text) = map.text(&path) else {
            continue;
        };
        if map.is_sensitive(&path) {
            let why = format!("{}.{path} is sensitive, so it is not read", map.address);
            aws_auth.open.push(Hole::unresolved(&why).why());
            continue;
        }
        let named = |error: Error| Error {
            cause: format!("{}.{path}: {}", map.address, error.cause),
            ..error
        };
        aws_auth.add(list, text, &plan.origin).map_err(named)?;
    }
    Ok(aws_auth)
}

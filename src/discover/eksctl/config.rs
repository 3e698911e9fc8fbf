//! The parts of eksctl's `ClusterConfig` that decide which calls it makes. Other keys are ignored.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::input::Spanned;

/// A list that may also be left out or empty.
pub type List<T> = Option<Vec<T>>;
pub type GivenArn = Option<Spanned<String>>;
/// Switches for eksctl's ready-made policies, by name.
type PolicySwitches = Option<BTreeMap<String, Option<bool>>>;

/// The ready-made policies that are AWS managed ones; eksctl writes the rest inline.
const MANAGED_POLICIES: [&str; 4] = ["cloudWatch", "ebs", "ebsCSIController", "imageBuilder"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterConfig {
    pub metadata: Metadata,
    pub iam: Option<Iam>,
    pub node_groups: List<NodeGroup>,
    pub managed_node_groups: List<NodeGroup>,
    pub fargate_profiles: List<FargateProfile>,
    pub addons: List<Addon>,
    pub addons_config: Option<AddonsConfig>,

    pub auto_mode_config: Option<AutoMode>,
}

#[derive(Deserialize)]
pub struct Metadata {
    pub name: Spanned<String>,
    pub region: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Iam {
    #[serde(rename = "serviceRoleARN")]
    pub service_role: GivenArn,
    #[serde(rename = "fargatePodExecutionRoleARN")]
    pub fargate_role: GivenArn,
    #[serde(rename = "withOIDC")]
    pub with_oidc: Option<bool>,
    pub service_accounts: List<PodRole>,
    pub pod_identity_associations: List<PodRole>,
}

/// The role of a service account or a pod identity association, which spell the same keys differently.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PodRole {
    #[serde(rename = "roleARN", alias = "attachRoleARN")]
    pub existing: GivenArn,
    pub role_name: Option<String>,
    #[serde(alias = "permissionPolicy")]
    attach_policy: Option<IgnoredAny>,
    well_known_policies: PolicySwitches,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeGroup {
    pub name: Option<String>,
    pub iam: Option<NodeIam>,
    pub ssh: Option<Ssh>,
    pub ami: Option<String>,
    pub ami_family: Option<String>,
    pub launch_template: Option<IgnoredAny>,
    pub instances_distribution: Option<Distribution>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeIam {
    #[serde(rename = "instanceRoleARN")]
    pub role: GivenArn,
    #[serde(rename = "instanceProfileARN")]
    pub profile: GivenArn,
    pub instance_role_name: Option<String>,
    attach_policy: Option<IgnoredAny>,
    with_addon_policies: PolicySwitches,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ssh {
    allow: Option<bool>,
    public_key: Option<IgnoredAny>,
    public_key_path: Option<IgnoredAny>,
    pub public_key_name: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Distribution {
    pub on_demand_percentage_above_base_capacity: Option<u32>,
}

#[derive(Deserialize)]
pub struct FargateProfile {
    #[serde(rename = "podExecutionRoleARN")]
    pub role: GivenArn,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Addon {
    pub name: String,
    #[serde(rename = "serviceAccountRoleARN")]
    pub role: GivenArn,
    #[serde(rename = "attachPolicyARNs")]
    attach_policy_arns: List<IgnoredAny>,
    attach_policy: Option<IgnoredAny>,
    well_known_policies: PolicySwitches,
    pub permissions_boundary: GivenArn,
    pub pod_identity_associations: List<PodRole>,
    pub use_default_pod_identity_associations: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AddonsConfig {
    pub disable_default_addons: Option<bool>,
    pub auto_apply_pod_identity_associations: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AutoMode {
    pub enabled: Option<bool>,
    #[serde(rename = "nodeRoleARN")]
    pub node_role: GivenArn,
    /// Left out, it means both of the built-in pools.
    pub node_pools: List<IgnoredAny>,
}

/// The keys of the maps of [`PolicySwitches`].
pub const SWITCH_MAPS: [&str; 2] = ["wellKnownPolicies", "withAddonPolicies"];

/// For the key of a switch or a number above, the value with which eksctl makes the most calls.
pub fn costliest(key: &str) -> Option<&'static str> {
    match key {
        "withOIDC"
        | "allow"
        | "enabled"
        | "useDefaultPodIdentityAssociations"
        | "autoApplyPodIdentityAssociations" => Some("true"),
        "disableDefaultAddons" => Some("false"),
        "onDemandPercentageAboveBaseCapacity" => Some("0"),
        _ => None,
    }
}

pub fn each<T>(list: &List<T>) -> std::slice::Iter<'_, T> {
    list.as_deref().unwrap_or_default().iter()
}

pub fn is_on(switch: Option<bool>) -> bool {
    switch == Some(true)
}

/// Templates leave an empty string where no ARN is meant.
pub fn given(arn: &GivenArn) -> Option<&Spanned<String>> {
    arn.as_ref().filter(|arn| !arn.is_empty())
}

fn switched_on(switches: &PolicySwitches) -> impl Iterator<Item = &str> {
    switches
        .iter()
        .flatten()
        .filter(|(_, on)| is_on(**on))
        .map(|(name, _)| name.as_str())
}

fn writes_inline(switches: &PolicySwitches) -> bool {
    switched_on(switches).any(|name| !MANAGED_POLICIES.contains(&name))
}

impl ClusterConfig {
    pub fn all_node_groups(&self) -> impl Iterator<Item = &NodeGroup> {
        each(&self.managed_node_groups).chain(each(&self.node_groups))
    }

    pub fn with_oidc(&self) -> bool {
        self.iam.as_ref().is_some_and(|iam| is_on(iam.with_oidc))
    }

    pub fn is_auto_mode(&self) -> bool {
        self.auto_mode_config
            .as_ref()
            .is_some_and(|mode| is_on(mode.enabled))
    }

    pub fn has_default_addons(&self) -> bool {
        !self
            .addons_config
            .as_ref()
            .is_some_and(|addons| is_on(addons.disable_default_addons))
    }
}

impl PodRole {
    pub fn has_inline_policy(&self) -> bool {
        self.attach_policy.is_some() || writes_inline(&self.well_known_policies)
    }
}

impl NodeIam {
    pub fn has_inline_policy(&self) -> bool {
        self.attach_policy.is_some() || writes_inline(&self.with_addon_policies)
    }
}

impl Addon {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub fn has_inline_policy(&self) -> bool {
        self.attach_policy.is_some() || writes_inline(&self.well_known_policies)
    }

    pub fn asks_for_policies(&self) -> bool {
        self.attach_policy.is_some()
            || each(&self.attach_policy_arns).next().is_some()
            || switched_on(&self.well_known_policies).next().is_some()
    }
}

impl Ssh {
    /// Naming a key turns SSH on, unless `allow` says otherwise.
    pub fn is_allowed(&self) -> bool {
        let names_a_key = self.public_key.is_some()
            || self.public_key_path.is_some()
            || self.public_key_name.is_some();
        self.allow.unwrap_or(names_a_key)
    }
}

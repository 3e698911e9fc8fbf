//! What a plan's node groups and Auto Scaling groups launch their machines with.

use super::roles::ROLE;
use crate::terraform::{Found, Plan, ResourceInstance};

pub const SCALING_GROUP: &str = "aws_autoscaling_group";
const NODE_GROUP: &str = "aws_eks_node_group";
const DEFAULT_KEY: &str = "aws_ebs_default_kms_key";
const ENCRYPTION_BY_DEFAULT: &str = "aws_ebs_encryption_by_default";
const LAUNCH_TEMPLATE: &str = "aws_launch_template";
const PROFILE: &str = "aws_iam_instance_profile";
const MIXED: &str = "mixed_instances_policy.0.launch_template.0.launch_template_specification.0";

/// The launch template or configuration of an Auto Scaling group or a node group.
fn launch_of<'a>(plan: &'a Plan, group: &'a ResourceInstance) -> Option<&'a ResourceInstance> {
    let templates = [
        "launch_template.0.id".to_owned(),
        "launch_template.0.name".to_owned(),
        format!("{MIXED}.launch_template_id"),
        format!("{MIXED}.launch_template_name"),
    ];
    (templates.iter())
        .find_map(|path| target(plan, group, path, LAUNCH_TEMPLATE))
        .or_else(|| {
            target(
                plan,
                group,
                "launch_configuration",
                "aws_launch_configuration",
            )
        })
}

/// The keys of the disks that a group launches with: `(ADDRESS)` for one that the plan makes, else as it is written.
pub fn volume_keys(plan: &Plan, group: &ResourceInstance) -> Vec<String> {
    let is_all_encrypted = || {
        let setting = account_setting(plan, group, ENCRYPTION_BY_DEFAULT);
        setting.is_some_and(|it| *it.value("enabled") != false && !it.is_unknown("enabled"))
    };
    let mut keys = Vec::new();
    let has_default_key = match launch_of(plan, group) {
        Some(launch) => {
            let disks = launch.count("block_device_mappings");
            // A template that lists no disk takes its image's.
            let mut has_default_key =
                disks == 0 && launch.kind == LAUNCH_TEMPLATE && is_all_encrypted();
            for disk in (0..disks).map(|index| format!("block_device_mappings.{index}.ebs.0")) {
                let path = format!("{disk}.kms_key_id");
                if launch.is_unknown(&path) || launch.text(&path).is_some() {
                    keys.extend(key_at(plan, launch, &path));
                } else if launch.value(&disk).is_object() {
                    has_default_key |= launch.text(&format!("{disk}.encrypted")) == Some("true")
                        || is_all_encrypted();
                }
            }
            has_default_key
        }
        // A template that is made elsewhere may name a key of its own.
        None => {
            group.kind == NODE_GROUP
                && group.count("launch_template") == 0
                && !group.is_unknown("launch_template")
                && is_all_encrypted()
        }
    };
    if has_default_key && let Some(setting) = account_setting(plan, group, DEFAULT_KEY) {
        keys.extend(key_at(plan, setting, "key_arn"));
    }
    keys
}

/// What sets something for the whole of a resource's account and region, or else what looks it up.
fn account_setting<'a>(
    plan: &'a Plan,
    resource: &ResourceInstance,
    kind: &str,
) -> Option<&'a ResourceInstance> {
    let is_beside = |setting: &&ResourceInstance| {
        plan.provider_block(setting).key == plan.provider_block(resource).key
            && plan.region_of(setting) == plan.region_of(resource)
    };
    plan.of_kinds(&[kind])
        .filter(is_beside)
        .min_by_key(|setting| setting.is_data)
}

fn key_at(plan: &Plan, resource: &ResourceInstance, path: &str) -> Option<String> {
    if resource.is_unknown(path) {
        let key = target(plan, resource, path, "aws_kms_key")?;
        return Some(format!("({})", key.address));
    }
    let text = resource.text(path).filter(|_| !resource.is_sensitive(path));
    text.map(str::to_owned)
}

/// The role in the instance profile that an Auto Scaling group launches with.
pub fn role_of_group<'a>(
    plan: &'a Plan,
    group: &'a ResourceInstance,
) -> Option<&'a ResourceInstance> {
    let launch = launch_of(plan, group)?;
    let mut paths = [".0.arn", ".0.name", ""].into_iter();
    let profile = paths
        .find_map(|end| target(plan, launch, &format!("iam_instance_profile{end}"), PROFILE))?;
    target(plan, profile, "role", ROLE)
}

/// The resource of a type that an attribute names, or refers to.
fn target<'a>(
    plan: &'a Plan,
    resource: &'a ResourceInstance,
    path: &str,
    kind: &str,
) -> Option<&'a ResourceInstance> {
    match plan.follow(resource, path) {
        Found::Known(value) => plan.managed(&[kind]).find(|it| {
            ["id", "name", "arn"]
                .iter()
                .any(|key| it.value(key) == value)
        }),
        Found::Later(later) => {
            Some(later.only()?.resource).filter(|it| it.kind == kind && !it.is_data)
        }
        Found::Absent | Found::Computed => None,
    }
}

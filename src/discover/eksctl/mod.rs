//! An eksctl `ClusterConfig` → the `eks` workload, with the features, names and roles that the file implies.
//! What one field sets is a field rule in the catalog.

mod config;
mod roles;

use self::config::{ClusterConfig, NodeGroup, each};
use self::roles::Roles;
use super::chosen::ChosenWorkloads;
use super::deployment::Deployment;
use super::described::{Describer, View};
use crate::aws::arn::check_region;
use crate::input::placeholder::{as_pattern, has_placeholder};
use crate::input::{Document, Node, Value};
use crate::model::{Error, Result};

/// EKS chooses the image of a managed node group for these families; for the others, eksctl looks it up.
const NATIVE_FAMILIES: [&str; 3] = ["AmazonLinux", "Bottlerocket", "Windows"];

/// Its group and kind.
pub const KIND: &str = "eksctl.io/ClusterConfig";

/// Whether some workload takes the file.
pub fn read(
    document: &Document,
    chosen: &mut ChosenWorkloads,
    describer: &mut Describer<'_>,
) -> Result<bool> {
    let view = View::new(document.clone());
    let mut typed = view.document.clone();
    settle_placeholders(&mut typed.root);
    let config: ClusterConfig = typed.parse()?;
    let name = &config.metadata.name;
    if name.is_empty()
        || !as_pattern("", name).text.chars().all(|letter| {
            letter.is_ascii_alphanumeric()
                || "-_".contains(letter)
                || (letter == '*' && has_placeholder(name))
        })
    {
        return Err(Error::new("metadata.name is not a cluster's name")
            .cure("use letters, digits, - and _")
            .at(&document.origin.on_line(name.line)));
    }
    let region = config
        .metadata
        .region
        .as_ref()
        .filter(|region| !region.is_empty() && !has_placeholder(region));
    if let Some(region) = region {
        check_region(region).map_err(|error| error.at(&document.origin.on_line(region.line)))?;
    }
    let add_groups_and_roles = |deployment: &mut Deployment| {
        let selection = &mut deployment.selection;
        if selection.workload.name != "eks" {
            return Ok(());
        }
        selection
            .features
            .extend(nodes(&config).map(|(name, on)| (name.to_owned(), on)));
        Roles::read(&config, document, selection)
    };
    describer.deploy(KIND, &view, chosen, add_groups_and_roles)
}

/// Gives the switches and numbers that are still placeholders the value that needs the most.
fn settle_placeholders(node: &mut Node) {
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(settle_placeholders),
        Value::Map(entries) => {
            for (key, value) in entries {
                match (config::costliest(key), value.text()) {
                    (Some(costliest), Some(text)) if has_placeholder(text) => {
                        value.value = Value::Bare(costliest.to_owned());
                    }
                    _ if config::SWITCH_MAPS.contains(&key.as_str()) => turn_on_open(value),
                    _ => settle_placeholders(value),
                }
            }
        }
        Value::Null | Value::Bare(_) | Value::Text(_) => {}
    }
}

fn turn_on_open(switches: &mut Node) {
    if let Value::Map(entries) = &mut switches.value {
        for (_, value) in entries {
            if value.text().is_some_and(has_placeholder) {
                value.value = Value::Bare("true".to_owned());
            }
        }
    }
}

/// What turns on several fields of one node group.
fn nodes(config: &ClusterConfig) -> [(&'static str, bool); 5] {
    let ssh = || {
        config
            .all_node_groups()
            .filter_map(|group| group.ssh.as_ref())
            .filter(|ssh| ssh.is_allowed())
    };
    let on_demand_share = |group: &NodeGroup| {
        group
            .instances_distribution
            .as_ref()?
            .on_demand_percentage_above_base_capacity
    };
    let has_custom_image = |group: &NodeGroup| {
        let is_native = |family: &str| {
            NATIVE_FAMILIES
                .iter()
                .any(|native| family.starts_with(native))
        };
        group.ami.is_some() || !group.ami_family.as_deref().is_none_or(is_native)
    };
    [
        (
            "new-launch-template",
            config
                .all_node_groups()
                .any(|group| group.launch_template.is_none()),
        ),
        (
            "custom-images",
            each(&config.managed_node_groups).any(has_custom_image),
        ),
        (
            "spot",
            each(&config.node_groups)
                .filter_map(on_demand_share)
                .any(|share| share < 100),
        ),
        ("ssh", ssh().next().is_some()),
        (
            "import-ssh-key",
            ssh().any(|ssh| ssh.public_key_name.is_none()),
        ),
    ]
}

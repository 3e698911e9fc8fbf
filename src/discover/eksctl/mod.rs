//! An eksctl `ClusterConfig` → the `eks` workload, with the features, names and roles that the file implies.

mod config;
mod roles;

use self::config::{Config, NodeGroup, each, is_on};
use self::roles::Roles;
use super::Selected;
use crate::aws::arn::check_region;
use crate::input::{Document, Node};
use crate::model::{Error, Result};

/// The sections whose calls are all in the catalog. Any other, misspelt or new, is reported as not seen.
const COVERED_SECTIONS: &str = "accessConfig addons addonsConfig apiVersion autoModeConfig availabilityZones cloudWatch \
    controlPlaneScalingConfig fargateProfiles iam iamIdentityMappings identityProviders kind kubernetesNetworkConfig \
    localZones managedNodeGroups metadata nodeGroups privateCluster secretsEncryption upgradePolicy vpc zonalShiftConfig";
const TAGS: [&str; 5] = [
    "addons.podIdentityAssociations.tags",
    "addons.tags",
    "fargateProfiles.tags",
    "iam.podIdentityAssociations.tags",
    "identityProviders.tags",
];
/// EKS chooses the image of a managed node group for these families; for the others, eksctl looks it up.
const NATIVE_FAMILIES: [&str; 3] = ["AmazonLinux", "Bottlerocket", "Windows"];

pub fn is_cluster_config(root: &Node) -> bool {
    root.text_at("kind") == Some("ClusterConfig")
        && root
            .text_at("apiVersion")
            .is_some_and(|version| version.starts_with("eksctl.io/"))
}

pub fn select(document: &Document, selected: &mut Selected) -> Result<()> {
    let config: Config = document.parse()?;
    let name = &config.metadata.name;
    if name.is_empty()
        || !name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
    {
        return Err(Error::new("metadata.name is not a cluster's name")
            .cure("use letters, digits, - and _, and fill in any placeholder")
            .at(&document.origin.on_line(name.line)));
    }
    let region = config
        .metadata
        .region
        .as_ref()
        .filter(|region| !region.is_empty());
    if let Some(region) = region {
        check_region(region).map_err(|error| error.at(&document.origin.on_line(region.line)))?;
    }
    let selection = selected.configure("eks")?;
    let variables = [
        ("cluster", Some(name.as_str())),
        ("region", region.map(|region| region.as_str())),
        (
            "secrets-key",
            document.root.text_at("secretsEncryption.keyARN"),
        ),
    ];
    let variables = variables
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), vec![value?.to_owned()])));
    selection.variables.extend(variables);
    let root = &document.root;
    let features = network(&config, root)
        .into_iter()
        .chain(nodes(&config))
        .chain(control_plane(&config, root));
    selection
        .features
        .extend(features.map(|(name, on)| (name.to_owned(), on)));
    Roles::read(&config, document, selection)?;

    selection.workload.unseen.extend(unseen(&config, root));
    Ok(())
}

fn unseen(config: &Config, root: &Node) -> Vec<String> {
    let is_covered = |section: &str| {
        COVERED_SECTIONS
            .split(' ')
            .any(|covered| covered == section)
    };
    let others = root
        .entries()
        .iter()
        .filter(|(section, node)| !is_covered(section) && !node.is_null());
    let auto_mode = config
        .is_auto_mode()
        .then(|| "what Auto Mode needs of the cluster's and its nodes' roles".to_owned());
    others
        .map(|(section, _)| format!("what eksctl needs for `{section}`"))
        .chain(auto_mode)
        .collect()
}

fn network(config: &Config, root: &Node) -> [(&'static str, bool); 5] {
    let private = config
        .private_cluster
        .as_ref()
        .filter(|private| is_on(private.enabled));
    // eksctl finds the VPC from its subnets when only they are given.
    let subnets = ["vpc.subnets.private", "vpc.subnets.public"]
        .into_iter()
        .filter_map(|path| root.at(path));
    let names_a_subnet = subnets.flat_map(Node::entries).next().is_some();
    [
        (
            "new-vpc",
            root.text_at("vpc.id").is_none() && !names_a_subnet,
        ),
        ("internet", private.is_none()),
        ("nat", root.text_at("vpc.nat.gateway") != Some("Disable")),
        (
            "vpc-endpoints",
            private.is_some_and(|private| !is_on(private.skip_endpoint_creation)),
        ),
        (
            "ipv6",
            root.text_at("kubernetesNetworkConfig.ipFamily")
                .is_some_and(|ip| ip.eq_ignore_ascii_case("IPv6")),
        ),
    ]
}

fn nodes(config: &Config) -> [(&'static str, bool); 9] {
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
            "managed-nodes",
            each(&config.managed_node_groups).next().is_some(),
        ),
        (
            "self-managed-nodes",
            each(&config.node_groups).next().is_some(),
        ),
        ("fargate", each(&config.fargate_profiles).next().is_some()),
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
            "propagate-tags",
            each(&config.managed_node_groups).any(|group| is_on(group.propagate_tags)),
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

fn control_plane(config: &Config, root: &Node) -> [(&'static str, bool); 7] {
    let nodes_need_entries = each(&config.node_groups).next().is_some()
        && root.text_at("accessConfig.authenticationMode") != Some("CONFIG_MAP");
    [
        (
            "addons",
            config.has_default_addons() || each(&config.addons).next().is_some(),
        ),
        ("oidc", config.with_oidc()),
        (
            "access-entries",
            nodes_need_entries || has(root, "accessConfig.accessEntries"),
        ),
        ("identity-providers", has(root, "identityProviders")),
        (
            "tags",
            TAGS.iter()
                .flat_map(|path| root.all_at(path))
                .any(|tags| !tags.entries().is_empty()),
        ),
        (
            "secrets-encryption",
            root.text_at("secretsEncryption.keyARN").is_some(),
        ),
        (
            "log-retention",
            root.text_at("cloudWatch.clusterLogging.logRetentionInDays")
                .is_some_and(|days| days != "0"),
        ),
    ]
}

fn has(root: &Node, path: &str) -> bool {
    !root.all_at(path).is_empty()
}

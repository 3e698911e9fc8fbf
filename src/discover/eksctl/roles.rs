//! Which roles a `ClusterConfig` has eksctl make, and which existing ones it hands to EKS.

use std::sync::Arc;

use super::config::{
    Addon, ClusterConfig, GivenArn, Iam, NodeGroup, NodeIam, PodRole, each, given, is_on,
};
use crate::catalog::{Identity, NamedPrincipal, Selection};
use crate::input::placeholder::{as_pattern, has_placeholder};
use crate::input::{Document, Spanned};
use crate::model::{Error, Result};

/// CloudFormation shortens the stack's part of a long role name; this much of it always stays.
const KEPT_PREFIX: usize = 24;
const VPC_CNI: &str = "vpc-cni";
/// Add-ons that get a role without asking for one.
const ADDONS_WITH_A_ROLE: [&str; 3] = [VPC_CNI, "aws-ebs-csi-driver", "aws-efs-csi-driver"];
const NODES: &str = "nodes";

pub struct Roles<'a> {
    selection: &'a mut Selection,
    document: &'a Document,
    /// The pattern of the names that CloudFormation makes up.
    generated: String,
}

impl<'a> Roles<'a> {
    pub fn read(
        config: &ClusterConfig,
        document: &'a Document,
        selection: &'a mut Selection,
    ) -> Result<()> {
        let prefix: String = format!("eksctl-{}-", as_pattern("", &config.metadata.name).text)
            .chars()
            .take(KEPT_PREFIX)
            .collect();
        // What follows a placeholder may be cut off.
        let prefix = prefix.split('*').next().unwrap_or_default();
        let mut roles = Self {
            selection,
            document,
            generated: format!("{prefix}*"),
        };
        roles.add("role-prefix", prefix);
        for feature in [
            "new-cluster-role",
            "new-node-role",
            "new-node-profile",
            "cni-on-nodes",
        ] {
            roles.selection.features.insert(feature.to_owned(), false);
        }
        let no_iam = Iam::default();
        let iam = config.iam.as_ref().unwrap_or(&no_iam);
        roles.cluster(iam)?;
        roles.nodes(config)?;
        roles.auto_mode(config)?;
        roles.pods(config, iam)?;
        roles.addons(config)
    }

    fn cluster(&mut self, iam: &Iam) -> Result<()> {
        match given(&iam.service_role) {
            Some(arn) => {
                self.add("cluster-role", self.name_in(arn, "role")?);
                self.bind("cluster", arn);
            }
            None => self.turn_on("new-cluster-role"),
        }
        Ok(())
    }

    fn nodes(&mut self, config: &ClusterConfig) -> Result<()> {
        for group in config.all_node_groups() {
            self.node_role(group)?;
        }
        let profile = |group: &NodeGroup| {
            group
                .iam
                .as_ref()
                .is_some_and(|iam| given(&iam.profile).is_some())
        };
        if !each(&config.node_groups).all(profile) {
            self.turn_on("new-node-profile");
        }
        Ok(())
    }

    fn node_role(&mut self, group: &NodeGroup) -> Result<()> {
        let iam = group.iam.as_ref();
        match (
            iam.and_then(|iam| given(&iam.role)),
            iam.and_then(|iam| given(&iam.profile)),
        ) {
            (Some(arn), _) => {
                // eksctl drops a node role's path, so a grant that names the path does not apply.
                self.add(
                    "node-role",
                    self.name_in(arn, "role")?
                        .rsplit('/')
                        .next()
                        .unwrap_or_default(),
                );
                self.bind_nodes(group, Some(arn));
            }
            (None, Some(profile)) => {
                self.turn_on("existing-node-profile");
                self.add("node-profile", self.name_in(profile, "instance-profile")?);
                // Only IAM knows which role is in the profile.
                self.add("node-role", "*");
                self.bind_nodes(group, None);
            }
            (None, None) => {
                self.turn_on("new-node-role");
                let name = self.create(iam.and_then(|iam| iam.instance_role_name.as_deref()));
                self.add("node-role", &name);
                if iam.is_some_and(NodeIam::has_inline_policy) {
                    self.turn_on("inline-policies");
                }
            }
        }
        Ok(())
    }

    /// Each existing node role is an identity of its own: `nodes`, then `nodes-GROUP`.
    fn bind_nodes(&mut self, group: &NodeGroup, arn: Option<&Spanned<String>>) {
        let is_bound = |(identity, named): (&String, &NamedPrincipal)| {
            identity.starts_with(NODES)
                && arn.is_some_and(|arn| named.who.as_ref() == Some(&arn.value))
        };
        if self.selection.principals.iter().any(is_bound) {
            return;
        }
        let identities = &mut Arc::make_mut(&mut self.selection.workload).identities;
        let count = identities.len();
        let Some(nodes) = identities
            .iter_mut()
            .find(|identity| identity.name == NODES)
        else {
            return;
        };
        let mut name = NODES.to_owned();
        if nodes.created.take().is_none() {
            name = format!(
                "{NODES}-{}",
                group.name.clone().unwrap_or_else(|| count.to_string())
            );
            let further = Identity {
                name: name.clone(),
                ..nodes.clone()
            };
            identities.push(further);
        }
        if let Some(arn) = arn {
            self.bind(&name, arn);
        }
    }

    fn auto_mode(&mut self, config: &ClusterConfig) -> Result<()> {
        let Some(mode) = config
            .auto_mode_config
            .as_ref()
            .filter(|mode| is_on(mode.enabled))
        else {
            return Ok(());
        };
        if given(&mode.node_role).is_some() || !mode.node_pools.as_ref().is_some_and(Vec::is_empty)
        {
            self.turn_on("auto-mode");
            let name = self.existing_or_new(&mode.node_role, None)?;
            self.add("auto-mode-role", &name);
        }
        Ok(())
    }

    fn pods(&mut self, config: &ClusterConfig, iam: &Iam) -> Result<()> {
        for account in each(&iam.service_accounts) {
            self.pod_role(account)?;
        }
        for association in each(&iam.pod_identity_associations) {
            self.association(association)?;
        }
        for profile in each(&config.fargate_profiles) {
            let arn = if given(&profile.role).is_some() {
                &profile.role
            } else {
                &iam.fargate_role
            };
            let name = self.existing_or_new(arn, None)?;
            self.add("fargate-role", &name);
        }
        Ok(())
    }

    fn addons(&mut self, config: &ClusterConfig) -> Result<()> {
        let is_cni = |addon: &Addon| addon.name.eq_ignore_ascii_case(VPC_CNI);
        let implied = config.has_default_addons()
            && !config.is_auto_mode()
            && !each(&config.addons).any(is_cni);
        let implied = implied.then(|| Addon::named(VPC_CNI));
        for addon in each(&config.addons).chain(&implied) {
            let has_role = self.addon_role(config, addon)?;
            if !is_cni(addon) {
                continue;
            }
            let is_named = |association: &PodRole| {
                given(&association.existing).is_some() || association.role_name.is_some()
            };
            if !has_role {
                self.turn_on("cni-on-nodes");
            } else if given(&addon.role).is_none()
                && !each(&addon.pod_identity_associations).any(is_named)
            {
                self.turn_on("new-cni-role");
                if let Some(boundary) = given(&addon.permissions_boundary) {
                    self.add("cni-boundary", boundary);
                }
            }
        }
        Ok(())
    }

    /// Whether the add-on gets a role of its own. The order is eksctl's.
    fn addon_role(&mut self, config: &ClusterConfig, addon: &Addon) -> Result<bool> {
        let has_recommended = ADDONS_WITH_A_ROLE
            .iter()
            .any(|name| addon.name.eq_ignore_ascii_case(name));
        let asks_for_irsa = given(&addon.role).is_some() || addon.asks_for_policies();
        let by_default = is_on(addon.use_default_pod_identity_associations)
            || config
                .addons_config
                .as_ref()
                .is_some_and(|all| is_on(all.auto_apply_pod_identity_associations));
        if each(&addon.pod_identity_associations).next().is_some() {
            for association in each(&addon.pod_identity_associations) {
                self.association(association)?;
            }
        } else if by_default && has_recommended && !asks_for_irsa {
            self.turn_on("pod-identity");
            let name = self.existing_or_new(&None, None)?;
            self.add("pod-role", &name);
        } else if config.with_oidc() && (asks_for_irsa || has_recommended) {
            self.turn_on("addon-roles");
            let name = self.existing_or_new(&addon.role, None)?;
            self.add("addon-role", &name);
            if addon.has_inline_policy() {
                self.turn_on("inline-policies");
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn association(&mut self, association: &PodRole) -> Result<()> {
        self.turn_on("pod-identity");
        let name = self.pod_role(association)?;
        self.add("pod-role", &name);
        Ok(())
    }

    fn pod_role(&mut self, role: &PodRole) -> Result<String> {
        if role.has_inline_policy() {
            self.turn_on("inline-policies");
        }
        self.existing_or_new(&role.existing, role.role_name.as_deref())
    }

    /// The name of a role other than the cluster's or a node group's. It is made unless its ARN is given.
    fn existing_or_new(&mut self, arn: &GivenArn, name: Option<&str>) -> Result<String> {
        if let Some(arn) = given(arn) {
            return self.name_in(arn, "role").map(str::to_owned);
        }
        self.turn_on("new-other-roles");
        Ok(self.create(name))
    }

    fn create(&mut self, name: Option<&str>) -> String {
        let Some(name) = name.filter(|name| !name.is_empty()) else {
            return self.generated.clone();
        };
        self.add("named-role", name);
        name.to_owned()
    }

    /// The path and name in the ARN of an IAM `role` or `instance-profile`.
    fn name_in<'t>(&self, arn: &'t Spanned<String>, kind: &str) -> Result<&'t str> {
        let name = match arn.value.splitn(6, ':').collect::<Vec<_>>().as_slice() {
            ["arn", _, "iam", "", _, resource] => resource
                .strip_prefix(kind)
                .and_then(|rest| rest.strip_prefix('/')),
            _ => None,
        };
        let open = || {
            has_placeholder(arn).then(|| {
                arn.split_once(&format!(":{kind}/"))
                    .map_or(&*arn.value, |(_, name)| name)
            })
        };
        name.or_else(open)
            .filter(|name| !name.is_empty() && !name.ends_with('/'))
            .ok_or_else(|| {
                Error::new(format!("this is not the ARN of an IAM {kind}"))
                    .cure(format!("write arn:aws:iam::ACCOUNT:{kind}/NAME"))
                    .at(&self.document.origin.on_line(arn.line))
            })
    }

    fn bind(&mut self, identity: &str, arn: &Spanned<String>) {
        let by = self.document.origin.on_line(arn.line);
        self.selection.principals.insert(
            identity.to_owned(),
            NamedPrincipal::as_written(Some(arn), by),
        );
    }

    fn turn_on(&mut self, feature: &str) {
        self.selection.features.insert(feature.to_owned(), true);
    }

    fn add(&mut self, variable: &str, value: &str) {
        self.selection.add_value(variable, value);
    }
}

//! A plan's clusters and pods → deployments.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::clusters::{Cluster, Clusters};
use super::machines::{SCALING_GROUP, role_of_group, volume_keys};
use super::pods::{ANY, PlannedPod};
use super::roles::{ROLE, label};
use super::views::{Views, list, rules_for, selects};
use crate::aws::import::terraform::CLUSTER;
use crate::catalog::{Catalog, FieldSettings, MainIdentity, Selection, Whole};
use crate::discover::chosen::ChosenWorkloads;
use crate::discover::deployment::Deployment;
use crate::discover::described::{Describer, Rules, View};
use crate::discover::pods::owners;
use crate::input::Node;
use crate::model::{Cloud, DeploymentId, Result};
use crate::terraform::ResourceInstance;

/// How rules name the one resource of a type in a role's module.
const BESIDE: &str = "related.beside.";
/// For a trust policy that does not show its issuer.
const SOME_ISSUER: &str = "(the cluster's issuer)";

pub struct Deployments<'a, 'c> {
    pub views: &'a Views<'a>,
    pub clusters: &'a Clusters<'a>,
    pub describer: &'a mut Describer<'c>,
    pub chosen: &'a mut ChosenWorkloads,
    pub named_workloads: bool,
}

impl Deployments<'_, '_> {
    pub fn of_clusters(&mut self, pods: &[PlannedPod]) -> Result<Vec<Deployment>> {
        let mut all = Vec::new();
        for (position, cluster) in self.clusters.all.iter().enumerate() {
            let parts = Vec::from_iter(cluster.parts.iter().map(|part| self.part(part)));
            let own = pods.iter().filter(|pod| pod.may_be_in(position));
            let names = own.map(|pod| pod.account.name.as_deref().filter(|name| *name != ANY));
            let names = names.map(|name| name.unwrap_or("(unknown)"));
            let mut view = self.views.view(self.attributes(cluster));
            view.relate(
                "parts",
                list(parts.iter().map(|it| it.document.root.clone())),
            );
            view.relate("accounts", list(names.map(|name| Node::of_text(0, name))));
            for rules in rules_for(CLUSTER, self.describer)? {
                let is_wanted = !self.named_workloads || self.chosen.contains(&rules.workload);
                if is_wanted && selects(&rules, &view)? {
                    let mut deployment = self.blank(&rules.workload)?;
                    let mut description = rules.describe(&view)?;
                    deployment.id = description.id.clone();
                    self.bind(&mut description.settings, &mut deployment);
                    description.add_to(&mut deployment);
                    for (part, view) in cluster.parts.iter().zip(&parts) {
                        self.add_part(part, view, &mut deployment)?;
                    }
                    // Those who run it are the deployer's business, so a principal with no identity is not for it.
                    deployment.selection.main = MainIdentity::Elsewhere;
                    all.push(deployment);
                }
            }
        }
        Ok(all)
    }

    pub fn of_pods(&mut self, mut pods: Vec<PlannedPod>) -> Result<Vec<Deployment>> {
        let names = Vec::from_iter(pods.iter().map(|pod| pod.account.name.as_deref()));
        let catalog = self.describer.catalog;
        let by_name = owners(
            Cloud::Aws,
            &names,
            self.named_workloads,
            self.chosen,
            catalog,
        )?;
        for (pod, owner) in pods.iter_mut().zip(by_name) {
            pod.owner = pod.owner.take().or(owner);
        }
        let mut namesakes = HashMap::<_, Vec<&PlannedPod>>::new();
        for pod in &pods {
            namesakes.entry(pod.account_name()).or_default().push(pod);
        }
        let mut all = Vec::new();
        for pod in &pods {
            let namesakes = namesakes.get(&pod.account_name()).into_iter().flatten();
            let rivals = Vec::from_iter(namesakes.copied().filter(|it| pod.is_rival_of(it)));
            all.extend(self.of_pod(pod, &rivals)?);
        }
        Ok(all)
    }

    fn of_pod(&mut self, pod: &PlannedPod, rivals: &[&PlannedPod]) -> Result<Option<Deployment>> {
        let cluster = pod.cluster.and_then(|it| self.clusters.all.get(it));
        let of_workload = self.of_workload(pod, rivals, cluster)?;
        let (mut deployment, identity) = match of_workload {
            Some(found) => found,
            None if self.named_workloads => return Ok(None),
            None => (Deployment::of_service_accounts(Cloud::Aws), None),
        };
        let selection = &mut deployment.selection;
        let first = selection.workload.pod_identities().next();
        let Some(identity) = identity.or(first.map(|it| it.name.clone())) else {
            return Ok(None);
        };
        let role = self.role(pod);
        let (named, guess) = self.views.principal(pod.role.as_deref());
        selection.principals.insert(identity.clone(), named);
        selection.pods.insert(identity, pod.account.clone());
        let issuer = cluster.and_then(|it| it.issuer.as_deref());
        let issuer = issuer.or(pod.issuer.as_deref());
        // Only of a role in the plan is it known that nothing will tell the issuer.
        let issuer = issuer.or(role.map(|_| SOME_ISSUER));
        let region = role.and_then(|role| self.views.plan.region_of(role));
        for (variable, value) in [
            ("cluster", cluster.and_then(|it| it.name.as_deref())),
            ("region", cluster.and_then(|it| it.region).or(region)),
            (
                "oidc-issuer",
                issuer.filter(|_| !pod.account.is_by_association),
            ),
        ] {
            if let Some(value) = value.filter(|_| !selection.variables.contains_key(variable)) {
                selection.patterns.remove(variable);
                selection.add_value(variable, value);
            }
        }
        if !self.named_workloads {
            selection.main = MainIdentity::Elsewhere;
        }
        deployment.assumptions.extend(guess);
        deployment.origin = Some(self.views.plan.origin.clone());
        deployment.id = self.id(pod, cluster, !rivals.is_empty());
        Ok(Some(deployment))
    }

    /// With the identity that the pod is, where that is said. `None` if only its role's trust can be checked.
    fn of_workload(
        &mut self,
        pod: &PlannedPod,
        rivals: &[&PlannedPod],
        cluster: Option<&Cluster<'_>>,
    ) -> Result<Option<(Deployment, Option<String>)>> {
        let Some(owner) = &pod.owner else {
            return Ok(None);
        };
        let is_named_for_it = |pod: &PlannedPod| {
            let role = self
                .role(pod)
                .map(|it| format!("{} {}", it.address, label(it)));
            role.is_some_and(|words| words.replace('_', "-").contains(&owner.workload))
        };
        let is_outdone = !is_named_for_it(pod) && rivals.iter().any(|it| is_named_for_it(it));
        if (pod.is_only_trusted && is_outdone)
            || (self.named_workloads && !self.chosen.contains(&owner.workload))
        {
            return Ok(None);
        }
        let mut settings = FieldSettings::default();
        let all = rules_for(ROLE, self.describer)?;
        let rules = all.iter().find(|it| it.workload == owner.workload);
        if let (Some(rules), Some(role)) = (rules, self.role(pod)) {
            // Of several roles for one account, some are for another kind of cluster.
            let view = self.role_view(role, rules, cluster.filter(|_| rivals.is_empty()));
            if !selects(rules, &view)? && !self.named_workloads {
                return Ok(None);
            }
            settings = rules.describe(&view)?.settings;
        }
        let mut deployment = self.blank(&owner.workload)?;
        if let Some(description) = pod.description.clone() {
            description.add_to(&mut deployment);
        }
        deployment.selection.fill_in(settings);
        Ok(Some((deployment, owner.identity.clone())))
    }

    fn role(&self, pod: &PlannedPod) -> Option<&ResourceInstance> {
        self.views.roles.with_arn(pod.role.as_ref()?)
    }

    fn role_view(
        &self,
        role: &ResourceInstance,
        rules: &Rules,
        cluster: Option<&Cluster<'_>>,
    ) -> View {
        let mut view = self.views.of(role);
        view.relate("grants", self.views.grants(role));
        if let Some(cluster) = cluster {
            view.relate("cluster", self.attributes(cluster));
        }
        let mut beside = Node::of_entries(0, []);
        let paths = rules.fields.paths();
        for kind in paths.filter_map(|path| path.strip_prefix(BESIDE)?.split('.').next()) {
            let all = self.views.plan.managed(&[kind]);
            if let [only] = Vec::from_iter(all.filter(|it| it.is_beside(role)))[..] {
                beside.set([kind], self.views.attributes(only));
            }
        }
        view.relate("beside", beside);
        view
    }

    /// One that is made elsewhere has only its name and region.
    fn attributes(&self, cluster: &Cluster<'_>) -> Node {
        if let Some(resource) = cluster.resource {
            return self.views.attributes(resource);
        }
        let known = [
            ("name", cluster.name.as_deref()),
            ("region", cluster.region),
        ];
        let entry = |(key, text): (_, Option<&str>)| Some((key, Node::of_text(0, text?)));
        Node::of_entries(0, known.into_iter().filter_map(entry))
    }

    fn part(&self, part: &ResourceInstance) -> View {
        let mut view = self.views.of(part);
        let keys = volume_keys(self.views.plan, part);
        if !keys.is_empty() {
            view.relate(
                "volume_keys",
                list(keys.iter().map(|key| Node::of_text(0, key))),
            );
        }
        if part.kind == SCALING_GROUP
            && let Some(role) = role_of_group(self.views.plan, part)
        {
            view.relate("role", Node::of_text(0, &self.views.roles.arn(role)));
        }
        view
    }

    fn add_part(
        &mut self,
        part: &ResourceInstance,
        view: &View,
        deployment: &mut Deployment,
    ) -> Result<()> {
        for rules in rules_for(&part.kind, self.describer)? {
            if rules.workload == deployment.selection.workload.name
                && rules.fields.part_of == Some(Whole::Cluster)
                && selects(&rules, view)?
            {
                let mut description = rules.describe(view)?;
                self.bind(&mut description.settings, deployment);
                description.add_to(deployment);
            }
        }
        Ok(())
    }

    /// Takes the principals out of the settings, since their ARNs may stand for roles of the plan.
    fn bind(&self, settings: &mut FieldSettings, deployment: &mut Deployment) {
        for (identity, arn) in settings.take_principals() {
            let (named, guess) = self.views.principal(arn.as_deref());
            let role = arn.and_then(|arn| self.views.roles.with_arn(&arn));
            let own = deployment
                .selection
                .add_principal(&identity, named, role.map(label));
            settings.move_context(&identity, &own);
            deployment.assumptions.extend(guess);
        }
    }

    fn blank(&mut self, workload: &str) -> Result<Deployment> {
        let catalog = self.describer.catalog;
        self.chosen.choose(workload, catalog)?;
        (self.chosen).blank_deployment(workload, catalog, &self.views.plan.origin)
    }

    /// Its account, after its cluster if the plan has several; or its role, where the account does not tell.
    fn id(
        &self,
        pod: &PlannedPod,
        cluster: Option<&Cluster<'_>>,
        has_rivals: bool,
    ) -> Option<DeploymentId> {
        let name = pod.account.name.as_deref().filter(|name| *name != ANY);
        let Some(name) = name.filter(|_| !has_rivals) else {
            let role = self.role(pod).map(|role| role.address.as_str());
            return role.or(name).map(DeploymentId::new);
        };
        let cluster = cluster.filter(|_| self.clusters.all.len() > 1);
        let places = [
            cluster.and_then(|it| it.name.clone()),
            pod.account.namespace.clone(),
        ];
        let within = places
            .into_iter()
            .flatten()
            .reduce(|a, b| format!("{a}/{b}"));
        Some(DeploymentId::namespaced(within.as_deref(), name))
    }
}

/// Adds the plans' deployments. One that manifests describe too takes from the plan what those leave open.
pub fn add(found: Vec<Deployment>, chosen: &mut ChosenWorkloads, catalog: &Catalog) -> Result<()> {
    let mut by_workload = IndexMap::<String, Vec<Deployment>>::new();
    for deployment in found {
        let name = deployment.selection.workload.name.clone();
        by_workload.entry(name).or_default().push(deployment);
    }
    for (name, mut planned) in by_workload {
        if !chosen.contains(&name) {
            chosen.add_deployments(planned);
            continue;
        }
        let workload = chosen.choose(&name, catalog)?;
        let mut is_merged = vec![false; planned.len()];
        for described in std::mem::take(&mut workload.deployments) {
            let count = workload.deployments.len();
            for (own, is_merged) in planned.iter().zip(&mut is_merged) {
                if is_same_pod(&described.selection, &own.selection) {
                    workload.deployments.push(merged(described.clone(), own));
                    *is_merged = true;
                }
            }
            if workload.deployments.len() == count {
                workload.deployments.push(described);
            }
        }
        let mut is_merged = is_merged.into_iter();
        planned.retain(|_| is_merged.next() == Some(false));
        workload.deployments.extend(planned);
    }
    Ok(())
}

/// Whether manifests leave a pod's role open, and do not rule out that it is the planned one.
fn is_same_pod(described: &Selection, planned: &Selection) -> bool {
    planned.pods.iter().any(|(identity, pod)| {
        let own = described.pods.get(identity).cloned().unwrap_or_default();
        let agrees = |own: &Option<String>, other| own.is_none() || own == other;
        !described.principals.contains_key(identity)
            && agrees(&own.name, &pod.name)
            && agrees(&own.namespace, &pod.namespace)
    })
}

fn merged(mut described: Deployment, planned: &Deployment) -> Deployment {
    let (selection, own) = (&mut described.selection, planned.selection.clone());
    selection.principals.extend(own.principals);
    selection.pods.extend(own.pods);
    selection.main = own.main;
    for (name, is_on) in own.features {
        if !selection.undecided.contains(&name) {
            selection.features.entry(name).or_insert(is_on);
        }
    }
    for (name, values) in own.variables {
        if !selection.patterns.contains_key(&name) {
            selection.variables.entry(name).or_insert(values);
        }
    }
    described.id = planned.id.clone().or(described.id);
    described.assumptions.extend(planned.assumptions.clone());
    described
}

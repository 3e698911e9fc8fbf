//! The service accounts that a plan gives roles to.
//!
//! An association, an add-on, a ServiceAccount or a release says where a pod runs, and the role's trust is checked against
//! that. For a role that none of them takes, its trust policy is all that there is to go by.

use std::collections::{HashMap, HashSet};

use super::clusters::{Clusters, known};
use super::helm;
use super::roles::{ROLE, with_placeholders};
use super::views::{Views, rules_for, selects};
use crate::aws::import::terraform::{CLUSTER, OIDC_PROVIDER, forecast_entry};
use crate::catalog::{AUDIENCE_ANNOTATION, CHART, PodAccount, ROLE_ANNOTATION};
use crate::discover::described::{Describer, Description};
use crate::discover::pods::{Account, Owner, pod_account};
use crate::discover::resource::Resource;
use crate::model::{Cloud, Result};
use crate::terraform::{Found, ResourceInstance};

pub const ASSOCIATION: &str = "aws_eks_pod_identity_association";
const ADD_ON: &str = "aws_eks_addon";
pub const ACCOUNTS: [&str; 2] = [
    "kubernetes_service_account",
    "kubernetes_service_account_v1",
];
pub const ANNOTATIONS: &str = "metadata.0.annotations";

/// The name and namespace of an account that a trust policy does not show.
pub const ANY: &str = "*";

#[derive(Clone, Default)]
pub struct PlannedPod {
    pub account: PodAccount,
    /// An ARN that may hold placeholders.
    pub role: Option<String>,
    pub cluster: Option<usize>,
    /// The one that its role trusts.
    pub issuer: Option<String>,
    /// Nothing but its role's trust policy names it.
    pub is_only_trusted: bool,
    pub owner: Option<Owner>,
    /// What its add-on or release says.
    pub description: Option<Description>,
}

struct Finder<'a> {
    views: &'a Views<'a>,
    clusters: &'a Clusters<'a>,
    /// Those whose roles are known.
    pods: Vec<PlannedPod>,
    /// Those of add-ons and releases that give no role, or one that cannot be followed.
    waiting: Vec<PlannedPod>,
}

pub fn find(
    views: &Views<'_>,
    clusters: &Clusters<'_>,
    describer: &mut Describer<'_>,
) -> Result<Vec<PlannedPod>> {
    let mut finder = Finder {
        views,
        clusters,
        pods: Vec::new(),
        waiting: Vec::new(),
    };
    let plan = views.plan;
    for association in plan.managed(&[ASSOCIATION]) {
        finder.association(association);
    }
    for add_on in plan.managed(&[ADD_ON]) {
        finder.add_on(add_on, describer)?;
    }
    for account in plan.managed(&ACCOUNTS) {
        finder.service_account(account);
    }
    for release in plan.managed(&[helm::RELEASE]) {
        finder.release(release, describer)?;
    }
    finder.add_trusted();
    for pod in std::mem::take(&mut finder.waiting) {
        finder.join(pod);
    }
    Ok(finder.pods)
}

impl PlannedPod {
    /// The namespace and name of its account.
    pub fn account_name(&self) -> (Option<&str>, Option<&str>) {
        (
            self.account.namespace.as_deref(),
            self.account.name.as_deref(),
        )
    }

    /// Whether both may be one account of one cluster.
    fn shares_account(&self, other: &Self) -> bool {
        self.account.name.is_some()
            && self.account.name == other.account.name
            && self.account.namespace == other.account.namespace
            && (self.cluster.zip(other.cluster)).is_none_or(|(own, other)| own == other)
    }

    /// Whether it runs in this cluster, or nothing says where it does.
    pub fn may_be_in(&self, cluster: usize) -> bool {
        self.cluster
            .map_or(self.issuer.is_none(), |own| own == cluster)
    }

    /// Whether another role is for the same account, and nothing says which of them it uses.
    pub fn is_rival_of(&self, other: &Self) -> bool {
        self.role != other.role && self.issuer == other.issuer && self.shares_account(other)
    }
}

impl Finder<'_> {
    fn add(&mut self, mut pod: PlannedPod) {
        let role = pod.role.as_deref();
        if let Some(role) = role.and_then(|arn| self.views.roles.with_arn(arn))
            && let Some(trust) = self.views.roles.trust(role)
            && !pod.account.is_by_association
        {
            let mut named = trust.named_pods();
            named.retain(|it| it.service_account == pod.account.name);
            named.sort_by_key(|it| it.namespace != pod.account.namespace);
            let others = trust.issuers().filter(|it| !it.contains('*'));
            let issuers = named.into_iter().flat_map(|it| it.issuer);
            let issuers = Vec::from_iter(issuers.chain(others.map(str::to_owned)));
            let mut clusters = issuers
                .iter()
                .filter_map(|it| self.clusters.with_issuer(it));
            pod.cluster = pod.cluster.or_else(|| clusters.next());
            pod.issuer = issuers.into_iter().next();
        }
        if pod.issuer.is_none() {
            pod.cluster = pod.cluster.or_else(|| self.clusters.only());
        }
        match role.and_then(|arn| self.views.roles.who(arn)) {
            Some(_) => self.pods.push(pod),
            None => self.waiting.push(pod),
        }
    }

    fn association(&mut self, association: &ResourceInstance) {
        let text = |key| known(self.views.plan, association, key);
        let account = PodAccount {
            name: text("service_account"),
            namespace: text("namespace"),
            is_by_association: true,
            ..PodAccount::default()
        };
        let role = |key| Some(self.views.node(association, key)?.text()?.to_owned());
        let target = role("target_role_arn").filter(|arn| !arn.is_empty());
        self.add(PlannedPod {
            account,
            role: target.or_else(|| role("role_arn")),
            cluster: self.clusters.of_part(association),
            ..PlannedPod::default()
        });
    }

    fn add_on(&mut self, add_on: &ResourceInstance, describer: &mut Describer<'_>) -> Result<()> {
        let view = self.views.of(add_on);
        let blank = PlannedPod {
            cluster: self.clusters.of_part(add_on),
            ..PlannedPod::default()
        };
        let mut described = Vec::new();
        for rules in rules_for(ADD_ON, describer)? {
            if rules.fields.part_of.is_none() && selects(&rules, &view)? {
                described.extend(pods_of(&rules.describe(&view)?, &blank));
            }
        }
        for block in view.document.root.all_at("pod_identity_association") {
            let name = block.text_at("service_account");
            let own = described
                .iter()
                .position(|it| it.account.name.as_deref() == name);
            let mut pod = own.map_or_else(|| blank.clone(), |place| described.remove(place));
            pod.account = pod_account(name, pod.account.namespace.as_deref());
            pod.account.is_by_association = true;
            pod.role = block.text_at("role_arn").map(str::to_owned);
            self.add(pod);
        }
        described.into_iter().for_each(|pod| self.add(pod));
        Ok(())
    }

    fn service_account(&mut self, resource: &ResourceInstance) {
        let plan = self.views.plan;
        let annotation = |key| {
            let text = forecast_entry(plan, resource, ANNOTATIONS, key);
            let shown = text.filter(|_| !resource.is_sensitive(ANNOTATIONS));
            shown.as_ref().map(with_placeholders)
        };
        let Some(role) = annotation(ROLE_ANNOTATION) else {
            return;
        };
        let account = PodAccount {
            name: known(plan, resource, "metadata.0.name"),
            namespace: known(plan, resource, "metadata.0.namespace"),
            audience: annotation(AUDIENCE_ANNOTATION),
            ..PodAccount::default()
        };
        self.add(PlannedPod {
            account,
            role: Some(role),
            ..PlannedPod::default()
        });
    }

    fn release(
        &mut self,
        resource: &ResourceInstance,
        describer: &mut Describer<'_>,
    ) -> Result<()> {
        let Some(release) = helm::release(self.views, resource) else {
            return Ok(());
        };
        let whole = self.views.view(release.values.clone()).document;
        let view = release.view(&Resource::new(whole, None, 0));
        let chart = release.chart.as_deref().unwrap_or_default();
        let mut pods = Vec::new();
        for rules in describer.selecting(&format!("{CHART}{chart}"), &view)? {
            if rules.fields.is_for(Cloud::Aws) {
                pods.extend(pods_of(&rules.describe(&view)?, &PlannedPod::default()));
            }
        }
        let namespace = release.namespace.as_deref();
        for account in Account::in_values(&release.values, namespace, &release.origin) {
            if account.cloud == Cloud::Aws
                && pods
                    .iter()
                    .all(|it| it.role.as_ref() != Some(&account.role))
            {
                pods.push(PlannedPod {
                    account: account.pod,
                    role: Some(account.role),
                    ..PlannedPod::default()
                });
            }
        }
        pods.into_iter().for_each(|pod| self.add(pod));
        Ok(())
    }

    fn add_trusted(&mut self) {
        let (plan, roles) = (self.views.plan, self.views.roles);
        let mut by_role = HashMap::<_, Vec<&PlannedPod>>::new();
        let mut by_account = HashMap::<_, Vec<&PlannedPod>>::new();
        for pod in &self.pods {
            by_role.entry(pod.role.as_deref()).or_default().push(pod);
            by_account.entry(pod.account_name()).or_default().push(pod);
        }
        let mut only_trusted = Vec::new();
        let mut seen = HashSet::new();
        for role in plan.managed(&[ROLE]) {
            let (Some(trust), arn) = (roles.trust(role), roles.arn(role)) else {
                continue;
            };
            let mut named = trust.named_pods();
            if named.is_empty()
                && !by_role.contains_key(&Some(arn.as_str()))
                && trust.may_name_more_pods()
                && self.may_be_for_pods(role)
            {
                named.push(Default::default());
            }
            for trusted in named {
                let any = || Some(ANY.to_owned());
                let pod = PlannedPod {
                    account: PodAccount {
                        name: trusted.service_account.or_else(any),
                        namespace: trusted.namespace.or_else(any),
                        ..PodAccount::default()
                    },
                    role: Some(arn.clone()),
                    cluster: match &trusted.issuer {
                        Some(issuer) => self.clusters.with_issuer(issuer),
                        None => self.clusters.only(),
                    },
                    issuer: trusted.issuer,
                    is_only_trusted: true,
                    ..PlannedPod::default()
                };
                let mut of_role = by_role.get(&pod.role.as_deref()).into_iter().flatten();
                let mut of_account = by_account.get(&pod.account_name()).into_iter().flatten();
                let is_settled = of_role
                    .any(|it| it.account.name.is_none() || it.account.name == pod.account.name)
                    || of_account.any(|it| it.cluster == pod.cluster && it.shares_account(&pod));
                let key = (pod.role.clone(), pod.issuer.clone(), pod.account.clone());
                if !is_settled && seen.insert(key) {
                    only_trusted.push(pod);
                }
            }
        }
        self.pods.append(&mut only_trusted);
    }

    /// For a role whose trust policy is not known: whether it may be made from a cluster's issuer.
    fn may_be_for_pods(&self, role: &ResourceInstance) -> bool {
        let plan = self.views.plan;
        let Found::Later(later) = plan.follow(role, "assume_role_policy") else {
            return false;
        };
        let leads_there = ["aws_iam_policy_document", CLUSTER, OIDC_PROVIDER];
        let mut kinds = later.references.iter().map(|it| it.resource.kind.as_str());
        plan.of_kinds(&[CLUSTER, OIDC_PROVIDER]).next().is_some()
            && (later.is_opaque || kinds.any(|kind| leads_there.contains(&kind)))
    }

    /// Gives what an add-on or a release says to the pods that have a role for its account.
    fn join(&mut self, waiting: PlannedPod) {
        let mut same = Vec::from_iter(
            self.pods
                .iter_mut()
                .filter(|it| it.shares_account(&waiting)),
        );
        match same.as_mut_slice() {
            [only] if only.description.is_none() => {
                (only.owner, only.description) = (waiting.owner, waiting.description);
            }
            // Without a role it may use the nodes', or get one from elsewhere.
            [] if waiting.role.is_some() => self.pods.push(waiting),
            _ => {}
        }
    }
}

fn pods_of(description: &Description, blank: &PlannedPod) -> Vec<PlannedPod> {
    let mut pods = Vec::new();
    for names in &description.accounts {
        pods.extend(names.names.iter().map(|name| PlannedPod {
            account: pod_account(name.as_deref(), names.namespace.as_deref()),
            role: names.role.clone(),
            owner: Some(Owner {
                workload: description.workload.clone(),
                identity: names.identity.clone(),
            }),
            description: Some(description.clone()),
            ..blank.clone()
        }));
    }
    pods
}

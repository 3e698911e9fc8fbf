//! A check's files, read. The names in its flags are not yet applied, and no cloud is called.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::evidence::{self, sources};
use super::folder::Folders;
use super::spec::CheckSpec;
use crate::azure::cluster::ClusterComponent;
use crate::catalog::{AKS_CLUSTER, Catalog, FieldRules, Selection};
use crate::discover::{Deployment, Inventory, discover};
use crate::engine::{ClusterAccess, Evidence, Target, nothing_to_check};
use crate::input::{Kind, Source};
use crate::model::{Cloud, ConfigAssumption, Error, Result};

/// What is deployed, and what files say is granted.
pub struct Inputs {
    pub targets: Vec<Target>,
    /// `None` for a live check. Beside a folder of accounts, what applies to each of them.
    pub evidence: Option<Arc<Evidence>>,
    pub folders: Folders,
    pub cluster_rules: Arc<[FieldRules]>,
    /// Those that belong to no one deployment.
    pub assumptions: BTreeSet<ConfigAssumption>,
}

impl Inputs {
    pub fn read(spec: &CheckSpec) -> Result<Self> {
        // A plan says both what is deployed and what is granted.
        let (plans, files): (Vec<_>, Vec<_>) = sources(&spec.files)?
            .into_iter()
            .partition(|source| Kind::of_large_json(source) == Some(Kind::Terraform));
        let mut catalog = Catalog::open(&spec.catalogs)?;
        let inventory = Inventory::read(&files)?;
        inventory.define_workloads(&mut catalog)?;
        let discovered = discover(&spec.workloads, &inventory, &catalog)?;
        drop((inventory, files));
        let question = spec
            .question
            .as_ref()
            .map(Target::of_question)
            .transpose()?;

        let folders = Folders::find(&spec.against)?;
        let evidence = read_evidence(spec, &folders, plans)?;
        let found = discovered.settle(&clouds_given(spec, evidence.as_ref()))?;
        let mut targets: Vec<Target> = found
            .deployments
            .into_iter()
            .map(Target::of_deployment)
            .chain(question)
            .collect();
        if let Some(evidence) = &evidence
            && targets.is_empty()
        {
            for name in planned_workloads(evidence) {
                targets.push(Target::of_deployment(Deployment::new(Selection::new(
                    catalog.workload(name)?,
                ))));
            }
        }
        let plans = match &evidence {
            Some(evidence) if spec.question.is_none() => evidence.plans.as_slice(),
            _ => &[],
        };
        targets.extend(
            ClusterAccess::all(found.aws_auth, plans)?
                .into_iter()
                .map(Target::of_cluster_access),
        );
        if targets.is_empty() {
            return Err(nothing_to_check());
        }
        let mut cluster_rules = Vec::new();
        if targets.iter().any(|target| target.cloud() == Cloud::Azure) {
            cluster_rules.extend(
                catalog
                    .field_rules(AKS_CLUSTER)?
                    .into_iter()
                    .map(|(_, rules)| rules),
            );
        }
        Ok(Self {
            targets,
            cluster_rules: cluster_rules.into(),
            evidence: evidence.map(Arc::new),
            folders,
            assumptions: found.assumptions,
        })
    }
}

fn read_evidence(
    spec: &CheckSpec,
    folders: &Folders,
    plans: Vec<Source>,
) -> Result<Option<Evidence>> {
    let has_accounts = !folders.files.is_empty();
    if let Some(plan) = plans.first()
        && has_accounts
    {
        return Err(Error::new("with a folder of accounts, -f takes no plan")
            .cure("pass it with --against")
            .at(&plan.origin));
    }
    let mut grants = sources(&folders.common)?;
    grants.extend(plans);
    if has_accounts || !grants.is_empty() {
        return evidence::read(spec, grants).map(Some);
    }
    if spec.boundary.is_some() || !spec.scps.is_empty() {
        return Err(Error::new("--boundary and --scp work on files, not live")
            .cure("save the access with `iamready snapshot`, and pass that with --against"));
    }
    Ok(None)
}

/// The workloads of the clusters in a plan, for a check that names none.
fn planned_workloads(evidence: &Evidence) -> Vec<&'static str> {
    let azure = &evidence.azure;
    let planned: Vec<_> = azure
        .clusters()
        .filter(|cluster| azure.planned.clusters.contains(&cluster.id))
        .collect();
    let connector = ClusterComponent::AddOn("aciConnectorLinux".to_owned());
    let mut names = Vec::new();
    if !planned.is_empty() {
        names.push("aks");
    }
    if planned.iter().any(|cluster| cluster.has(&connector)) {
        names.push("aks-aci-connector");
    }
    names
}

/// The clouds that the files of `--against` speak of; with none, those that the flags do.
fn clouds_given(spec: &CheckSpec, evidence: Option<&Evidence>) -> BTreeSet<Cloud> {
    let is_given = |cloud: &Cloud| match (evidence, cloud) {
        (Some(files), _) => files.speaks_of(*cloud),
        (None, Cloud::Aws) => spec.profile.is_some() || spec.region.is_some(),
        (None, Cloud::Azure) => spec.azure.is_given(),
    };
    [Cloud::Aws, Cloud::Azure]
        .into_iter()
        .filter(is_given)
        .collect()
}

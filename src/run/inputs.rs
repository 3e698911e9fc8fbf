//! A check's files, read. The names in its flags are not yet applied, and no cloud is called.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::folder::Folders;
use super::spec::CheckSpec;
use super::{deployer, evidence};
use crate::aws::import::GivenPolicies;
use crate::aws::import::cloudformation::StackTemplate;
use crate::azure::Scope;
use crate::azure::cluster::ClusterComponent;
use crate::catalog::{AKS_CLUSTER, Catalog, CloudObjects, FieldRules, Selection, Tool};
use crate::discover::{
    ArmTemplate, Checkouts, Deployment, Files, Inventory, PLANNED_ASSOCIATION, Signs, Surroundings,
    discover,
};
use crate::engine::{ClusterAccess, Evidence, Target, nothing_to_check};
use crate::input::Exclusion;
use crate::model::reason::Unchecked;
use crate::model::{
    Bystander, Cloud, ConfigAssumption, Error, InputRecord, InputState, Origin, Result, Warning,
};
use crate::terraform::{Plan, SavedPlan};

/// What is deployed, and what files say is granted.
pub struct Inputs {
    pub targets: Vec<Target>,
    /// `None` for a live check. Beside a folder of accounts, what applies to each of them.
    pub evidence: Option<Arc<Evidence>>,
    pub given: Arc<GivenPolicies>,
    pub folders: Folders,
    pub cluster_rules: Arc<[FieldRules]>,
    /// Those that belong to no one deployment.
    pub assumptions: BTreeSet<ConfigAssumption>,
    pub warnings: Vec<Warning>,
    /// What became of every file and document.
    pub records: Vec<InputRecord>,
    /// The values that plans and templates mark as sensitive.
    pub secrets: Arc<BTreeSet<String>>,
    /// The globs of `--exclude` that left something out.
    pub used_exclusions: BTreeSet<String>,
}

impl Inputs {
    pub fn read(spec: &CheckSpec) -> Result<Self> {
        let mut catalog = Catalog::open(&spec.catalogs)?;
        let objects = if spec.files.is_empty() {
            CloudObjects::default()
        } else {
            CloudObjects::load()?
        };
        let exclusions = spec
            .exclude
            .iter()
            .map(|glob| Exclusion::new(glob))
            .collect::<Result<Vec<_>>>()?;
        let signs = Signs {
            objects: &objects,
            catalog: &catalog,
        };
        let Files {
            sources,
            plans,
            saved_plans,
            found_plan,
            mut records,
            used_exclusions,
        } = Files::read(&spec.files, &exclusions, signs)?;
        let inventory = Inventory::read(&sources, Checkouts::of(&spec.files), signs)?;
        drop(sources);
        let surroundings =
            Surroundings::of_process(spec.against.is_empty() && (plans.is_empty() || spec.is_live));
        let mut workloads = spec.workloads.clone();
        workloads.retain(|name| Tool::of_workload(name).is_none());
        let mut discovered = discover(
            &workloads,
            &inventory,
            &mut catalog,
            &objects,
            &surroundings,
        )?;
        drop(inventory);
        let question = spec
            .question
            .as_ref()
            .map(Target::of_question)
            .transpose()?;

        let plans_associations = plans
            .iter()
            .flat_map(|plan| &plan.resources)
            .any(|it| it.kind == PLANNED_ASSOCIATION);
        let folders = Folders::find(&spec.against)?;
        let deployed = plans.len();
        let templates = discovered
            .named_templates()
            .map(StackTemplate::new)
            .collect();
        let arm_templates = discovered.take_arm_templates()?;
        let mut evidence = read_evidence(
            spec,
            &folders,
            (plans, templates, arm_templates),
            saved_plans,
            &mut records,
        )?;
        // Those of -f come first.
        let deployed = evidence.as_ref().and_then(|it| it.plans.get(..deployed));
        let deployed = deployed.unwrap_or_default();
        if !deployer::is_all_that_is_asked(spec, deployed) {
            discovered.add_plans(deployed, !spec.workloads.is_empty(), &catalog)?;
        }
        discovered.note_files(&records);
        let mut found = discovered.settle(&clouds_given(spec, evidence.as_ref()))?;
        // The documents' records are by far the most, so they stay where they are.
        let of_files = std::mem::replace(&mut records, std::mem::take(&mut found.records));
        records.splice(0..0, of_files);
        let applied = deployer::add(
            spec,
            deployed,
            evidence.as_ref(),
            &catalog,
            &mut found,
            &mut records,
        )?;
        let has_no_deployer = applied.is_empty()
            && found
                .warnings
                .iter()
                .any(|it| matches!(it, Warning::DeployerNotChecked(_)));
        let deployed: Vec<Origin> = deployed.iter().map(|plan| plan.origin.clone()).collect();
        let of_arm = evidence.iter().flat_map(|it| &it.arm_templates);
        let deployed = [deployed, of_arm.map(|(it, _)| it.origin.clone()).collect()].concat();
        if let Some(evidence) = &mut evidence {
            evidence.applied = applied;
        }
        let given = evidence::given(spec, evidence.as_ref(), &mut records)?;
        settle_records(&mut records, evidence.as_ref());
        if let Some(plan) = found_plan
            && spec.against.is_empty()
            && !spec.is_live
        {
            found.warnings.push(Warning::PlanMakesOffline(plan));
        }
        let mut targets: Vec<Target> = found
            .deployments
            .into_iter()
            .map(Target::of_deployment)
            .chain(question)
            .collect();
        let is_planned = |it: &Target| it.origin().is_some_and(|file| deployed.contains(file));
        if let Some(evidence) = &evidence
            && spec.workloads.is_empty()
            && (targets.iter()).all(|it| it.is_service_account() || is_planned(it))
        {
            for name in planned_workloads(evidence) {
                targets.push(Target::of_deployment(Deployment::new(Selection::new(
                    catalog.workload(name)?,
                ))));
            }
        }
        if checks_every_credential(spec, &targets, evidence.as_ref()) {
            let every = Deployment::of_service_accounts(Cloud::Azure);
            targets.push(Target::of_deployment(every));
        }
        if spec.workloads.is_empty()
            && spec.question.is_none()
            && (plans_associations
                || (found.aws_auth.is_empty()
                    && names_an_eks_cluster(spec, &targets, evidence.as_ref())))
        {
            targets.push(Target::of_deployment(Deployment::of_service_accounts(
                Cloud::Aws,
            )));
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
        if targets.is_empty() && records.iter().all(|record| record.unchecked().is_none()) {
            return Err(if has_no_deployer {
                deployer::only_the_deployer()
            } else {
                nothing_to_check()
            });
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
        let found_templates = found
            .templates
            .iter()
            .map(|it| StackTemplate::new(&it.document));
        let mut secrets = BTreeSet::from_iter(found_templates.flat_map(|it| it.secrets()));
        secrets.extend(evidence.iter().flat_map(Evidence::secrets));
        Ok(Self {
            secrets: Arc::new(secrets),
            targets,
            cluster_rules: cluster_rules.into(),
            evidence: evidence.map(Arc::new),
            given: Arc::new(given),
            folders,
            assumptions: found.assumptions,
            warnings: found.warnings,
            records,
            used_exclusions,
        })
    }
}

fn read_evidence(
    spec: &CheckSpec,
    folders: &Folders,
    (plans, templates, arm_templates): (Vec<Plan>, Vec<StackTemplate>, Vec<ArmTemplate>),
    mut saved_plans: Vec<SavedPlan>,
    records: &mut Vec<InputRecord>,
) -> Result<Option<Evidence>> {
    let has_accounts = !folders.files.is_empty();
    let named_arm = arm_templates.iter().find(|it| !it.is_found);
    let named_arm = named_arm.map(|it| &it.template.document.origin);
    if let Some(file) = plans.first().map(|plan| &plan.origin).or(named_arm)
        && has_accounts
    {
        return Err(
            Error::new("with a folder of accounts, -f takes no plan or ARM template")
                .cure("pass it with --against")
                .at(file),
        );
    }
    // One that is only found does not take a check offline.
    let reads_arm =
        named_arm.is_some() || ((spec.is_live || spec.is_for_policy) && !arm_templates.is_empty());
    let (grants, more_saved_plans) = evidence::grants(&folders.common)?;
    saved_plans.extend(more_saved_plans);
    if has_accounts || !grants.is_empty() || !plans.is_empty() || !templates.is_empty() || reads_arm
    {
        let accounts = folders
            .files
            .iter()
            .map(|path| Origin::file(path.to_string_lossy()));
        records.extend(accounts.map(|origin| InputRecord {
            origin,
            state: InputState::Grants,
        }));
        let mut evidence =
            evidence::read(spec, grants, (plans, arm_templates), &saved_plans, records)?;
        for template in templates {
            let mut known = evidence.templates.iter().map(StackTemplate::origin);
            if known.all(|origin| origin != template.origin()) {
                evidence.templates.push(template);
            }
        }
        return Ok(Some(evidence));
    }
    evidence::attach(&saved_plans, &mut [], records)?;
    records.extend(arm_templates.iter().map(|it| InputRecord {
        origin: it.template.document.origin.clone(),
        state: InputState::Unchecked(Unchecked::ArmTemplate),
    }));
    if spec.boundary.is_some() || !spec.scps.is_empty() {
        return Err(Error::new("--boundary and --scp work on files, not live")
            .cure("save the access with `iamready snapshot`, and pass that with --against"));
    }
    Ok(None)
}

/// A plan speaks for the source files whose blocks it has, and what is among the grants is not also left out.
fn settle_records(records: &mut Vec<InputRecord>, evidence: Option<&Evidence>) {
    let path = |record: &InputRecord| record.origin.path().map(str::to_owned);
    let granting: HashSet<_> = records
        .iter()
        .filter(|record| record.state == InputState::Grants)
        .map(path)
        .collect();
    let unchecked = records.iter().filter(|it| it.unchecked().is_some());
    let unchecked: HashSet<Origin> = unchecked.map(|it| it.origin.clone()).collect();
    records.retain(|it| it.state != InputState::Checked || !unchecked.contains(&it.origin));
    records.retain(|record| {
        matches!(record.state, InputState::Grants | InputState::Checked)
            || record.origin.address.is_some()
            || !granting.contains(&path(record))
    });
    let plans = evidence.iter().flat_map(|evidence| &evidence.plans);
    let planned: Vec<HashSet<String>> = plans.map(Plan::block_names).collect();
    for record in records.iter_mut() {
        if let Some(Unchecked::TerraformSource(blocks)) = record.unchecked()
            && planned
                .iter()
                .any(|names| blocks.iter().all(|block| names.contains(block)))
        {
            record.state = InputState::Ignored(Bystander::PlannedSource);
        }
    }
    records.sort_by(|one, other| one.origin.cmp(&other.origin));
    // Overlays repeat an object.
    records.dedup();
}

/// Whether `--var cluster` names a cluster whose Pod Identity associations can be listed.
fn names_an_eks_cluster(spec: &CheckSpec, targets: &[Target], evidence: Option<&Evidence>) -> bool {
    spec.variables.contains_key("cluster")
        && targets.iter().all(|target| target.cloud() == Cloud::Aws)
        && evidence.is_none_or(|files| !files.aws_snapshots.is_empty())
}

/// Whether federated credentials are checked by themselves: a plan's always, and others when nothing else is asked.
fn checks_every_credential(
    spec: &CheckSpec,
    targets: &[Target],
    evidence: Option<&Evidence>,
) -> bool {
    if !spec.workloads.is_empty() || spec.question.is_some() || spec.is_for_policy {
        return false;
    }
    let is_all = targets.is_empty() && spec.files.is_empty();
    let is_of_aks = |value: &String| Scope::new(value).is_a("managedClusters");
    let mut clusters = spec.variables.get("cluster").into_iter().flatten();
    let mut credentials = evidence
        .into_iter()
        .flat_map(|it| it.azure.credentials_of_pods());
    (is_all && clusters.any(is_of_aks)) || credentials.any(|(_, it)| is_all || it.address.is_some())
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

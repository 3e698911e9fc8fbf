//! Whether a check covers whoever applies its plans and templates, and the deployments for that.

use std::collections::BTreeSet;

use super::spec::CheckSpec;
use crate::aws::arn::Place;
use crate::aws::import::terraform::holds_aws;
use crate::azure::Id;
use crate::azure::access::Access;
use crate::catalog::{Catalog, DEPLOYER, LIFECYCLE, MainIdentity, Tool};
use crate::discover::deployer::{
    ASSUMED_ROLE, OTHER_CREDENTIALS, SERVICE_ROLE, StackSettings, azure, of_plan, of_template,
};
use crate::discover::{Deployment, Discovery};
use crate::engine::{Evidence, PrincipalFlag};
use crate::input::Document;
use crate::model::reason::Unchecked;
use crate::model::{
    DeploymentId, Error, IdentityName, InputRecord, InputState, Origin, Result, Warning,
};
use crate::terraform::Plan;

/// Adds a deployment for each plan and template of `-f`, or else says that there is none. Gives the files that have one.
pub fn add(
    spec: &CheckSpec,
    plans: &[Plan],
    evidence: Option<&Evidence>,
    catalog: &Catalog,
    found: &mut Discovery,
    records: &mut [InputRecord],
) -> Result<BTreeSet<Origin>> {
    let mut leave_unchecked = |origin: &Origin, why| {
        let is_its =
            |it: &&mut InputRecord| it.origin == *origin && it.state == InputState::Checked;
        if let Some(record) = records.iter_mut().find(is_its) {
            record.state = InputState::Unchecked(why);
        }
    };
    for plan in plans.iter().filter(|plan| !plan.is_complete) {
        leave_unchecked(&plan.origin, Unchecked::IncompletePlan);
    }
    let arm_templates = evidence.iter().flat_map(|it| &it.arm_templates);
    if !is_asked_for(spec, &found.deployments, evidence) {
        let mut files = Vec::from_iter(
            plans
                .iter()
                .filter(|it| holds_aws(it) || azure::holds_azure(it))
                .map(|it| &it.origin),
        );
        for template in &found.templates {
            match template.found_in {
                None => files.push(&template.document.origin),
                Some(_) => leave_unchecked(&template.document.origin, Unchecked::Stack),
            }
        }
        for (template, is_found) in arm_templates {
            if *is_found {
                leave_unchecked(&template.origin, Unchecked::ArmTemplate);
            } else {
                files.push(&template.origin);
            }
        }
        let whole = files.into_iter().map(|it| Origin::file(it.file.clone()));
        found
            .warnings
            .extend(whole.map(Warning::DeployerNotChecked));
        return Ok(BTreeSet::new());
    }
    let mut all = Vec::new();
    let nothing = Default::default();
    let access = evidence.map_or(&nothing, |it| &it.azure);
    let named = principals(spec).filter_map(|flag| Id::guid(&flag.who.to_string()));
    let named = named
        .chain(access.answers.caller.as_ref().map(|it| it.id.clone()))
        .collect();
    for plan in plans {
        let flags = (spec.azure.subscription.as_ref(), &named);
        let on_azure = azure::of_plan(plan, catalog, access, flags, has_lifecycle(spec))?;
        let on_aws = of_plan(plan, catalog, has_lifecycle(spec))?;
        let is_on_both = on_aws.is_some() && on_azure.is_some();
        for mut deployment in on_aws.into_iter().chain(on_azure) {
            let cloud = deployment.selection.workload.cloud.to_string();
            deployment.id = is_on_both.then(|| DeploymentId::new(&cloud));
            all.push(deployment);
        }
        found.warnings.extend(on_newer_provider(plan));
    }
    for (template, _) in arm_templates {
        all.push(azure::of_template(
            template,
            catalog,
            &named,
            has_lifecycle(spec),
        )?);
    }
    for template in &found.templates {
        match (stack(spec, &template.document, catalog), template.found_in) {
            (Ok(deployment), _) => all.push(deployment),
            (Err(Error { cause, cure, .. }), Some(_)) => {
                leave_unchecked(
                    &template.document.origin,
                    Unchecked::Unreadable { cause, cure },
                );
            }
            (Err(error), None) => return Err(error),
        }
    }
    let is_missing = |name: &&String| {
        Tool::of_workload(name).is_some()
            && all.iter().all(|it| it.selection.workload.name != **name)
    };
    if let Some(name) = spec.workloads.iter().find(is_missing) {
        return Err(
            Error::new(format!("what `{name}` needs depends on what it applies"))
                .cure("pass the JSON of a plan, or a template, with -f"),
        );
    }
    let files = all.iter().filter_map(|it| it.origin.clone()).collect();
    found.deployments.splice(0..0, all);
    Ok(files)
}

fn has_lifecycle(spec: &CheckSpec) -> bool {
    spec.features.get(LIFECYCLE) == Some(&true)
}

fn stack(spec: &CheckSpec, template: &Document, catalog: &Catalog) -> Result<Deployment> {
    let variable = |name| spec.variables.get(name)?.first().cloned();
    let is_for_role = |flag: &&PrincipalFlag| {
        (flag.identity.as_ref()).is_some_and(|name| name.identity == SERVICE_ROLE)
    };
    let named_role = principals(spec).find(is_for_role);
    let region = spec.region.clone().or(variable("region"));
    let settings = StackSettings {
        parameters: &spec.variables,
        place: Place::new(variable("partition"), region, variable("account")),
        has_service_role: named_role.is_some()
            || variable(SERVICE_ROLE).is_some()
            || spec.identities.iter().any(|it| it.identity == SERVICE_ROLE)
            || spec.features.get(SERVICE_ROLE) == Some(&true),
        with_lifecycle: has_lifecycle(spec),
    };
    let mut deployment = of_template(template, catalog, &settings)?;
    if let Some(role) = named_role.map(|flag| flag.who.to_string()) {
        let role = role.trim_start_matches("role/");
        deployment.selection.add_value(SERVICE_ROLE, role);
    }
    Ok(deployment)
}

fn on_newer_provider(plan: &Plan) -> Option<Warning> {
    let (major, known) = (
        plan.lowest_major("aws")?,
        Tool::Terraform.table()?.version(),
    );
    (major > known.split('.').next()?.parse().ok()?).then(|| Warning::NewerProvider {
        plan: plan.origin.clone(),
        major,
        known: known.to_owned(),
    })
}

/// `others` are the deployments that the check has besides.
fn is_asked_for(spec: &CheckSpec, others: &[Deployment], evidence: Option<&Evidence>) -> bool {
    let named = principals(spec).filter_map(|flag| flag.identity.as_ref());
    let is_named = spec.identities.iter().chain(named).any(is_of_a_tool)
        || spec
            .workloads
            .iter()
            .any(|it| Tool::of_workload(it).is_some());
    let leads = others.iter().map(|deployment| &deployment.selection);
    let leads = leads.filter(|it| matches!(it.main, MainIdentity::First | MainIdentity::Each));
    let leads = Vec::from_iter(leads.filter_map(|selection| selection.identities().next()));
    let has_bare_principal = principals(spec).any(|flag| flag.identity.is_none());
    // Policy files and a snapshot's caller would otherwise be nobody's.
    let has_idle_grants = evidence.is_some_and(|files| {
        !files.policies.is_empty()
            || has_idle_roles(&files.azure)
            || (others.is_empty() && !files.aws_snapshots.is_empty())
    });
    let is_implied = (has_bare_principal && leads.iter().all(|lead| lead.is_caller()))
        || (leads.is_empty() && (spec.is_for_policy || has_idle_grants));
    spec.question.is_none()
        && (is_named || (spec.identities.is_empty() && (spec.is_live || is_implied)))
}

/// Whether a policy can only be the deployer's, so that the identities which its plans wire up need not be found.
pub fn is_all_that_is_asked(spec: &CheckSpec, plans: &[Plan]) -> bool {
    let names_more =
        !(spec.workloads.is_empty() && spec.identities.is_empty() && spec.deployments.is_empty());
    let sets_more = !spec.variables.is_empty() || spec.features.keys().any(|it| it != LIFECYCLE);
    spec.is_for_policy
        && !names_more
        && !sets_more
        && principals(spec).next().is_none()
        && plans.iter().all(holds_aws)
}

/// Whether the files hold only Azure roles, and no plan or template assigns any of them.
fn has_idle_roles(access: &Access) -> bool {
    let names_in = |source: &Access| {
        let rows = source
            .exported
            .assignments
            .iter()
            .flat_map(|all| all.iter());
        BTreeSet::from_iter(rows.filter_map(|row| Some(access.role(row).ok()?.name.clone())))
    };
    let before = access
        .planned
        .before
        .as_deref()
        .filter(|it| it.exported.bare);
    before.is_some_and(|before| names_in(before).is_disjoint(&names_in(access)))
}

/// For a check whose plans and templates hold nothing else.
pub fn only_the_deployer() -> Error {
    Error::new("nothing to check but whoever applies this, and nothing says who that is").cure(
        "add --live for the credentials in use, or --against FILE --principal WHO; `iamready policy -f` prints what it needs",
    )
}

fn principals(spec: &CheckSpec) -> impl Iterator<Item = &PrincipalFlag> {
    let in_project = spec.project.iter();
    let in_project = in_project.flat_map(|it| it.principals.iter());
    spec.principals.iter().chain(in_project)
}

fn is_of_a_tool(name: &IdentityName) -> bool {
    let is_further = |start| name.identity.starts_with(start);
    match &name.workload {
        Some(workload) => Tool::of_workload(workload).is_some(),
        None => {
            [DEPLOYER, SERVICE_ROLE].contains(&&*name.identity)
                || [ASSUMED_ROLE, OTHER_CREDENTIALS]
                    .into_iter()
                    .any(is_further)
        }
    }
}

//! The service accounts and releases to which a plan gives an identity on Azure.

use super::clusters::known;
use super::helm;
use super::pods::{ACCOUNTS, ANNOTATIONS};
use super::views::{Views, with_client_ids};
use crate::azure::import::planned_client_id;
use crate::catalog::{CHART, CLIENT_ANNOTATION, as_principal};
use crate::discover::chosen::ChosenWorkloads;
use crate::discover::configs::Configs;
use crate::discover::described::Describer;
use crate::discover::pods::{Account, MadeRoles, Pods};
use crate::discover::resource::Resource;
use crate::input::placeholder::UNKNOWN;
use crate::model::{Cloud, Result};
use crate::terraform::{Found, Plan, ResourceInstance};

/// Adds their deployments, as if they stood in manifests. Where the user `named_workloads`, no other workload's.
pub fn deploy(
    views: &Views<'_>,
    named_workloads: bool,
    chosen: &mut ChosenWorkloads,
    describer: &mut Describer<'_>,
) -> Result<()> {
    let plan = views.plan;
    let mut accounts = Vec::from_iter(plan.managed(&ACCOUNTS).filter_map(|it| account(plan, it)));
    let mut releases = Vec::new();
    for resource in plan.managed(&[helm::RELEASE]) {
        let Some(release) = helm::release(views, resource) else {
            accounts.extend(of_unread_release(plan, resource));
            continue;
        };
        let whole = views.view(release.values.clone()).document;
        let view = release.view(&Resource::new(whole, None, 0));
        let kind = format!("{CHART}{}", release.chart.as_deref().unwrap_or_default());
        let namespace = release.namespace.as_deref();
        let mut own = Account::in_values(&release.values, namespace, &release.origin);
        own.retain(|account| account.cloud == Cloud::Azure);
        if own.is_empty() && resource.is_unknown("set") {
            own.extend(of_unread_release(plan, resource));
        }
        for (rules, view) in describer.selecting_each(&kind, &view)? {
            if rules.fields.is_for(Cloud::Azure)
                && (!named_workloads || chosen.contains(&rules.workload))
            {
                let description = rules.describe(&view)?;
                Account::remove_described(&mut own, &description);
                releases.push(description);
            }
        }
        for mut account in own {
            account.release.clone_from(&release.name);
            accounts.push(account);
        }
    }
    if accounts.is_empty() && releases.is_empty() {
        return Ok(());
    }
    let pods = Pods {
        accounts,
        releases,
        made_roles: MadeRoles::default(),
        named_workloads,
        is_lone_and_named: false,
        are_bystanders: !named_workloads,
    };
    pods.deploy(Configs::default(), chosen, describer.catalog)
}

fn account(plan: &Plan, resource: &ResourceInstance) -> Option<Account> {
    let client = match plan.entry_at(resource, ANNOTATIONS, CLIENT_ANNOTATION) {
        Some(_) if resource.is_sensitive(ANNOTATIONS) => UNKNOWN.to_owned(),
        Some(pieces) => with_client_ids(&pieces).unwrap_or(UNKNOWN.to_owned()),
        None => client_by_reference(plan, resource)?,
    };
    let text = |path| known(plan, resource, path);
    Some(Account::on(
        Cloud::Azure,
        text("metadata.0.name").as_deref(),
        text("metadata.0.namespace").as_deref(),
        &as_principal(Cloud::Azure, &client),
        plan.origin.clone(),
    ))
}

/// Without its source, a plan shows at most the keys of the annotations, and what all of them refer to.
fn client_by_reference(plan: &Plan, resource: &ResourceInstance) -> Option<String> {
    let has_key = resource.keys(ANNOTATIONS).contains(CLIENT_ANNOTATION);
    if !has_key && !resource.is_unknown(ANNOTATIONS) {
        return None;
    }
    referred_client(plan, resource, ANNOTATIONS).or_else(|| has_key.then(|| UNKNOWN.to_owned()))
}

/// A release whose values cannot be read, and that hands a client id to some account.
fn of_unread_release(plan: &Plan, resource: &ResourceInstance) -> Option<Account> {
    let mut paths = ["values", "set"].into_iter();
    let client = paths.find_map(|path| referred_client(plan, resource, path))?;
    let role = as_principal(Cloud::Azure, &client);
    Some(Account {
        release: known(plan, resource, "name"),
        ..Account::on(Cloud::Azure, None, None, &role, plan.origin.clone())
    })
}

/// The client id that an expression refers to, or a placeholder if it may be one of several.
fn referred_client(plan: &Plan, resource: &ResourceInstance, path: &str) -> Option<String> {
    let Found::Later(later) = plan.follow_references(resource, path) else {
        return None;
    };
    let mut clients = later.references.iter().filter_map(planned_client_id);
    let first = clients.next()?;
    Some(if later.is_opaque || clients.next().is_some() {
        UNKNOWN.to_owned()
    } else {
        first.to_string()
    })
}

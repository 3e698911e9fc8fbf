//! An ARM template's resources, and the calls that its expressions make.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::body::{at_id, attributes, changed};
use super::grants::Assigned;
use crate::azure::applying::{Applying, OwnGrant, Timing};
use crate::azure::policy::Sent;
use crate::azure::template::ids::{ROLE_ASSIGNMENT, name_of, subscription_of};
use crate::azure::template::values::at;
use crate::azure::template::{DEPLOYER_ID, Expansion};
use crate::azure::{Id, open};
use crate::catalog::{Catalog, Tool};
use crate::discover::deployer::change::{Action, Changes};
use crate::discover::deployment::Deployment;
use crate::input::Node;
use crate::model::reason::Unchecked;
use crate::model::{Certainty, DeploymentId, Result};

/// `named` are the principals that the flags say the deployer may be.
pub fn of_template(
    template: &Expansion,
    catalog: &Catalog,
    named: &BTreeSet<Id>,
    with_lifecycle: bool,
) -> Result<Deployment> {
    let (mut changes, mut applying) = (Changes::new(catalog, Tool::Arm), Applying::default());
    let mut certainty = |origin, undecided_by: &Option<String>| match undecided_by {
        Some(open) => {
            applying.undecided.insert(origin, open.clone());
            Certainty::Possible
        }
        None => Certainty::Certain,
    };
    for resource in &template.resources {
        let (kind, origin) = (&resource.kind, &resource.origin);
        let Some(rules) = changes.rules(kind, origin)? else {
            continue;
        };
        let certainty = certainty(origin.clone(), &resource.undecided_by);
        let id = if resource.is_existing {
            where_read(template, &resource.id)
        } else {
            &resource.id
        };
        let mut attributes = attributes(kind, id, &resource.body, &rules.wanted);
        let subscription = subscription_of(&resource.id);
        (attributes.own).extend(subscription.map(|it| ("subscription", Node::of_text(0, it))));
        let changed = changed(kind, origin.clone(), attributes, certainty);
        if resource.is_existing {
            changes.add(&changed, &rules, &Action::Keep);
            continue;
        }
        changes.add(&changed, &rules, &Action::Create);
        let value = |path: &str| at(&resource.body, path).clone();
        let (name, has_tags) = (name_of(&resource.id).into(), !value("tags").is_null());
        let sent = (rules.arm_type.iter()).map(|kind| Sent::stated(kind, &name, has_tags, value));
        applying
            .sent
            .entry(origin.clone())
            .or_default()
            .extend(sent);
        if with_lifecycle {
            let set = rules.wanted.changes.iter().map(String::as_str);
            changes.add_later(&changed, &rules, set.collect());
        }
    }
    for call in &template.calls {
        let Some(operation) = &call.operation else {
            let why = Unchecked::Unresolved(call.id.clone(), open::awaited(&call.id));
            changes.unchecked.push((why, call.origin.clone()));
            continue;
        };
        let certainty = certainty(call.origin.clone(), &call.undecided_by);
        changes.add_call(&changed(
            operation,
            call.origin.clone(),
            at_id(where_read(template, &call.id)),
            certainty,
        ))?;
    }
    applying.grants = own_grants(template, named);

    let mut deployment = changes.into_deployment(&template.origin)?;
    deployment.id = (template.variant.as_ref()).map(|file| DeploymentId::new(&file.file));
    let selection = &mut deployment.selection;
    selection.applying = Arc::new(applying);
    if !template.subscription.is_zero() {
        selection.add_value("subscription", template.subscription.as_str());
    }
    for name in &template.variables {
        let workload = Arc::make_mut(&mut selection.workload);
        workload.declare_variable(name, "A parameter or the place of the template", None);
    }
    Ok(deployment)
}

/// Azure's built-in roles and policies have ids above the deployment, but reading them takes no role up there.
fn where_read<'a>(template: &'a Expansion, id: &'a str) -> &'a str {
    let lower = id.to_lowercase();
    let is_built_in = lower.contains("/providers/microsoft.authorization/roledefinitions/")
        || lower.starts_with("/providers/microsoft.authorization/policy");
    let deployment = template.resources.first().filter(|_| is_built_in);
    deployment.map_or(id, |it| &it.id)
}

fn own_grants(template: &Expansion, named: &BTreeSet<Id>) -> Vec<OwnGrant> {
    let origins = |places: BTreeSet<usize>| {
        let all = places
            .into_iter()
            .filter_map(|it| template.resources.get(it));
        all.map(|it| it.origin.clone()).collect()
    };
    let all = template.resources.iter().enumerate();
    let grants = all.filter(|(_, it)| it.makes(ROLE_ASSIGNMENT));
    let grants = grants.filter_map(|(place, resource)| {
        let assigned = Assigned {
            undecided_by: resource.undecided_by.as_deref(),
            ..Assigned::of_body(&resource.id, &resource.body)?
        };
        let principal = assigned.principal;
        // A resource's identity is not whoever deploys that resource.
        if template.properties.contains_key(principal) {
            return None;
        }
        let is_for_caller = principal == DEPLOYER_ID;
        // Telling what waits for it takes a walk of the whole template.
        let (before, after) = if is_for_caller || named.contains(&Id::new(principal)) {
            (template.waiting_for(place), template.awaited_by(place))
        } else {
            (BTreeSet::new(), [0, place].into())
        };
        Some(OwnGrant {
            assignment: assigned.row(&resource.origin, is_for_caller),
            timing: Timing::Made {
                before: origins(before),
                after: origins(after),
            },
        })
    });
    grants.collect()
}

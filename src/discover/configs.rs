//! Kubernetes objects that have field rules → descriptions, each with the objects that are its parts.

use std::collections::HashMap;

use super::claims::Claims;
use super::described::{Describer, Description, Rules, View};
use super::inventory::Inventory;
use super::nearest::ByName;
use super::resource::Resource;
use super::{cluster_api, eksctl, mounts};
use crate::catalog::Whole;
use crate::input::{Kind, Node, Value};
use crate::model::Result;

/// What objects say of deployments, by how it is to be put together.
#[derive(Default)]
pub struct Configs {
    /// Each is a deployment.
    pub wholes: Vec<Description>,
    /// Those that one copy of a controller serves are one deployment.
    pub of_controllers: Vec<Description>,
    /// Each adds to the deployments that lie nearest.
    pub of_deployments: Vec<Description>,
}

/// An object, for one workload that it concerns.
struct Selected<'a> {
    resource: &'a Resource,
    view: View,
    rules: Rules,
}

pub fn read(inventory: &Inventory, describer: &mut Describer<'_>, claims: &mut Claims) -> Configs {
    let (mut wholes, mut parts) = (Vec::new(), Vec::new());
    for resource in inventory.resources() {
        let found = claims.unless_broken(resource, select(resource, describer));
        for selected in found.into_iter().flatten() {
            match selected.rules.fields.part_of.clone() {
                Some(Whole::Referred(path)) => parts.push((path, selected)),
                _ => wholes.push(selected),
            }
        }
    }
    let mut parts_of = parts_by_whole(&wholes, &parts);
    let mut pods = None;
    let mut configs = Configs::default();
    for (place, mut whole) in wholes.into_iter().enumerate() {
        let parts = parts_of.remove(&place).unwrap_or_default();
        if whole.rules.reads_related("pods") {
            let pods = pods.get_or_insert_with(|| mounts::Mounts::new(inventory));
            whole.view.relate("pods", pods.of(whole.resource));
        }
        let Some(description) = describe(&mut whole, &parts, claims) else {
            continue;
        };
        match whole.rules.fields.part_of {
            Some(Whole::Controller) => configs.of_controllers.push(description),
            Some(Whole::Deployment) => configs.of_deployments.push(description),
            Some(Whole::Cluster | Whole::Referred(_)) | None => configs.wholes.push(description),
        }
    }
    configs
}

fn select<'a>(resource: &'a Resource, describer: &mut Describer<'_>) -> Result<Vec<Selected<'a>>> {
    let kind = resource.group_and_kind().unwrap_or_default();
    if resource.format != Some(Kind::KubernetesObject)
        || kind == eksctl::KIND
        || cluster_api::is_providers_object(&kind)
        || describer.rules(&kind)?.is_empty()
    {
        return Ok(Vec::new());
    }
    let mut view = View::new(resource.document.clone());
    if let Some(variables) = cluster_api::topology_variables(&view.document.root) {
        view.relate("variables", variables);
    }
    let selecting = describer.selecting_each(&kind, &view)?.into_iter();
    let selected = |(rules, view)| Selected {
        resource,
        view,
        rules,
    };
    Ok(selecting.map(selected).collect())
}

/// By the whole's place. A part whose whole is not here may belong to another cloud's, so it is left alone.
fn parts_by_whole<'p, 'a>(
    wholes: &[Selected<'_>],
    parts: &'p [(String, Selected<'a>)],
) -> HashMap<usize, Vec<&'p Selected<'a>>> {
    let mut index = ByName::default();
    for (place, whole) in wholes.iter().enumerate() {
        let resource = whole.resource;
        if let Some(name) = resource.name() {
            let origin = &resource.document.origin;
            index.add(name, resource.namespace(), origin, (place, whole));
        }
    }
    let mut by_whole = HashMap::<_, Vec<_>>::new();
    for (path, part) in parts {
        let document = &part.view.document;
        for reference in document.root.all_at(path) {
            let name = reference.text_at("name").unwrap_or_default();
            let kind = reference.text_at("kind");
            let fitting = |namespace| {
                let mut found = index.find(name, namespace, &document.origin);
                found.retain(|(_, whole)| {
                    whole.rules.workload == part.rules.workload
                        && kind.is_none_or(|kind| whole.resource.kind() == Some(kind))
                });
                found
            };
            let mut found = fitting(part.resource.namespace());
            // A tool may stamp a namespace on a kind that is for the whole cluster.
            if found.is_empty() && kind.is_some_and(|kind| kind.starts_with("Cluster")) {
                found = fitting(None);
            }
            for (place, _) in found {
                by_whole.entry(place).or_default().push(part);
            }
        }
    }
    by_whole
}

fn describe(
    whole: &mut Selected<'_>,
    parts: &[&Selected<'_>],
    claims: &mut Claims,
) -> Option<Description> {
    let tree = whole.view.document.root.clone();
    if whole.rules.reads_related("parts") {
        let trees = parts.iter().map(|part| part.view.document.root.clone());
        let list = Node::new(tree.line, Value::List(trees.collect()));
        whole.view.relate("parts", list);
    }
    let mut description =
        claims.checked(whole.resource, whole.rules.describe_verified(&whole.view))?;
    for part in parts {
        let mut view = part.view.clone();
        view.relate("whole", tree.clone());
        if let Some(more) = claims.checked(part.resource, part.rules.describe_verified(&view)) {
            description.absorb(more);
        }
    }
    Some(description)
}

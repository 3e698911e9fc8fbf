//! Argo CD's `Application`, alone or as the template of an `ApplicationSet`.

use std::collections::HashMap;
use std::path::Path;

use super::release::{Release, chart_name, set_keys};
use crate::discover::described::embedded_tree;
use crate::discover::inventory::Inventory;
use crate::discover::kustomize::{Folders, applications};
use crate::discover::resource::Resource;
use crate::input::Node;
use crate::model::{Origin, Result};

pub const APPLICATION: &str = "argoproj.io/Application";
pub const APPLICATION_SET: &str = "argoproj.io/ApplicationSet";

/// No chart's values are nested deeper.
const MOST_KEYS: usize = 32;

/// What an Application makes of a chart.
#[derive(Clone, Copy, PartialEq)]
pub struct Destination<'a> {
    pub release: Option<&'a str>,
    pub namespace: Option<&'a str>,
}

/// For each of the folders that Applications deploy, what all of those agree on.
pub fn by_folder<'a, 'f>(
    inventory: &'a Inventory,
    folders: &Folders<'f>,
) -> HashMap<&'f Path, Destination<'a>> {
    let mut all = HashMap::new();
    for resource in inventory.resources() {
        let root = &resource.document.root;
        let is_application = resource.group_and_kind().as_deref() == Some(APPLICATION);
        for source in sources(root).into_iter().filter(|_| is_application) {
            let own = destination(root, source);
            let named = |path| folders.named(path, &resource.document.origin);
            if let Some(&[folder]) = source.text_at("path").map(named).as_deref() {
                let known = all.entry(folder).or_insert(own);
                known.release.take_if(|it| own.release != Some(it));
                known.namespace.take_if(|it| own.namespace != Some(it));
            }
        }
    }
    all
}

pub fn releases(resource: &Resource) -> Vec<Release> {
    let (root, origin) = (&resource.document.root, &resource.document.origin);
    let Some(each) = applications(root) else {
        return releases_of(root, origin);
    };
    each.iter().flat_map(|it| releases_of(it, origin)).collect()
}

fn sources(application: &Node) -> Vec<&Node> {
    let sources = ["spec.source", "spec.sources"].map(|path| application.all_at(path));
    sources.concat()
}

fn destination<'a>(application: &'a Node, source: &'a Node) -> Destination<'a> {
    Destination {
        release: source
            .text_at("helm.releaseName")
            .or(application.text_at("metadata.name")),
        namespace: application.text_at("spec.destination.namespace"),
    }
}

fn releases_of(application: &Node, origin: &Origin) -> Vec<Release> {
    let is_chart = |source: &&Node| source.get("chart").or(source.get("helm")).is_some();
    let release = |source: &Node| {
        let place = ["chart", "path", "repoURL"]
            .into_iter()
            .filter_map(|key| source.text_at(key));
        let destination = destination(application, source);
        let files = source
            .at("helm.valueFiles")
            .filter(|all| !all.items().is_empty());
        let mut more_values = files.map(|node| ("helm.valueFiles", origin.on_line(node.line)));
        let values = values(source, origin).unwrap_or_else(|error| {
            more_values = Some(("helm.values", error.origin.unwrap_or(origin.clone())));
            // As text they are still searched for signs of a cloud.
            Node::of_entries(
                source.line,
                source
                    .at("helm.values")
                    .map(|text| ("values", text.clone())),
            )
        });
        Release {
            chart: place
                .into_iter()
                .find(|place| *place != ".")
                .and_then(chart_name),
            name: destination.release.map(str::to_owned),
            namespace: destination.namespace.map(str::to_owned),
            values,
            more_values,
            origin: origin.clone(),
        }
    };
    sources(application)
        .into_iter()
        .filter(is_chart)
        .map(release)
        .collect()
}

/// Parameters beat `valuesObject`, which takes the place of `values`.
fn values(source: &Node, file: &Origin) -> Result<Node> {
    let mut values = match source.at("helm.valuesObject").or(source.at("helm.values")) {
        Some(given) => embedded_tree(given, "helm.values", file)?,
        None => Node::of_entries(source.line, []),
    };
    for parameter in source.all_at("helm.parameters") {
        if let (Some(name), Some(value)) = (parameter.text_at("name"), parameter.get("value")) {
            let keys = set_keys(name);
            values.set(
                keys.iter().take(MOST_KEYS).map(String::as_str),
                value.clone(),
            );
        }
    }
    Ok(values)
}

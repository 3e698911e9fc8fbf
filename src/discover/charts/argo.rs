//! Argo CD's `Application`, alone or as the template of an `ApplicationSet`.

use super::{Release, chart_name};
use crate::discover::described::embedded_tree;
use crate::discover::resource::Resource;
use crate::input::Node;
use crate::model::{Origin, Result};

pub const APPLICATION: &str = "argoproj.io/Application";
pub const APPLICATION_SET: &str = "argoproj.io/ApplicationSet";

/// No chart's values are nested deeper.
const MOST_KEYS: usize = 32;

pub fn releases(resource: &Resource) -> Vec<Release> {
    let (root, origin) = (&resource.document.root, &resource.document.origin);
    let application = root.at("spec.template").unwrap_or(root);
    let sources = ["spec.source", "spec.sources"].map(|path| application.all_at(path));
    let is_chart = |source: &&Node| source.get("chart").or(source.get("helm")).is_some();
    let release = |source: &Node| {
        let place = ["chart", "path", "repoURL"]
            .into_iter()
            .filter_map(|key| source.text_at(key));
        let name = source
            .text_at("helm.releaseName")
            .or(application.text_at("metadata.name"));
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
            name: name.map(str::to_owned),
            namespace: application
                .text_at("spec.destination.namespace")
                .map(str::to_owned),
            values,
            more_values,
            origin: origin.clone(),
        }
    };
    sources
        .concat()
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
            let keys = keys_of(name);
            values.set(
                keys.iter().take(MOST_KEYS).map(String::as_str),
                value.clone(),
            );
        }
    }
    Ok(values)
}

/// The keys in a name as `helm --set` takes it: `a.b\.c[0]` has `a`, `b.c` and `0`.
fn keys_of(name: &str) -> Vec<String> {
    let (mut keys, mut key) = (Vec::new(), String::new());
    let mut letters = name.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => key.extend(letters.next()),
            '.' | '[' => keys.push(std::mem::take(&mut key)),
            ']' | '"' => {}
            _ => key.push(letter),
        }
    }
    keys.push(key);
    keys
}

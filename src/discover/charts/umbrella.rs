//! A chart in the repository that only gathers others, with a file of values for each environment.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::argo;
use super::release::Release;
use crate::discover::inventory::Inventory;
use crate::discover::kustomize::{Folders, path_of};
use crate::discover::pods::Account;
use crate::discover::resource::Resource;
use crate::input::{Node, Value};

const DEFAULTS: &str = "values.yaml";

/// Each file of values, with the releases of the charts that it configures.
pub fn releases(inventory: &Inventory) -> Vec<(&Resource, Vec<Release>)> {
    let (mut charts, mut files) = (Vec::new(), HashMap::<PathBuf, Vec<&Resource>>::new());
    for resource in inventory.resources() {
        let file = Path::new(&*resource.document.origin.file);
        let folder = || path_of(&resource.document.origin).with_file_name("");
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if name == "Chart.yaml" && resource.document.root.get("dependencies").is_some() {
            charts.push((folder(), resource));
        } else if name.contains("values") && resource.kind().is_none() {
            files.entry(folder()).or_default().push(resource);
        }
    }
    let folders = Folders::new(
        charts.iter().map(|(it, _)| it.as_path()),
        &inventory.checkouts,
    );
    let applications = argo::by_folder(inventory, &folders);
    let mut all = Vec::new();
    for (folder, chart) in &charts {
        let files = files.remove(folder).unwrap_or_default();
        let is_default =
            |file: &Resource| Path::new(&*file.document.origin.file).ends_with(DEFAULTS);
        let defaults = files.iter().find(|file| is_default(file));
        for file in &files {
            let own = &file.document.root;
            let mut values = defaults.map_or(own, |it| &it.document.root).clone();
            if !is_default(file) {
                values.move_to(own.line);
                values.overlay(own);
            }
            let application = applications.get(folder.as_path()).copied();
            let mut releases = of_dependencies(chart, file, values, application);
            // Defaults that leave the role to the environments are checked in each of those.
            for release in releases
                .iter_mut()
                .filter(|_| is_default(file) && files.len() > 1)
            {
                if Account::in_values(&release.values, None, &release.origin).is_empty() {
                    release.chart = None;
                }
            }
            all.push((*file, releases));
        }
    }
    all
}

/// The last is for the chart's own templates.
fn of_dependencies(
    chart: &Resource,
    file: &Resource,
    mut values: Node,
    application: Option<argo::Destination<'_>>,
) -> Vec<Release> {
    let release = |chart: Option<&str>, values| Release {
        chart: chart.map(str::to_owned),
        name: application.and_then(|it| it.release).map(str::to_owned),
        namespace: application.and_then(|it| it.namespace).map(str::to_owned),
        values,
        more_values: None,
        origin: file.document.origin.clone(),
    };
    let (line, mut releases) = (values.line, Vec::new());
    for dependency in chart.document.root.all_at("dependencies") {
        let name = dependency.text_at("name");
        let key = dependency.text_at("alias").or(name).unwrap_or_default();
        let switch = dependency.text_at("condition");
        let is_on = switch.and_then(|path| values.text_at(path)) != Some("false");
        let own = values.get(key).cloned();
        values.set([key], Node::new(line, Value::Null));
        if is_on {
            releases.push(release(name, own.unwrap_or(Node::of_entries(line, []))));
        }
    }
    releases.push(release(None, values));
    releases
}

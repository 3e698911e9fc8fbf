//! The charts that Kustomize inflates. Each becomes one object with all its values, which overlays then give a namespace.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::folders::{path_of, plain_path};
use super::layer::{CHART_KIND, is_chart, is_file_of_kustomize};
use super::pointer::Pointer;
use crate::discover::resource::Resource;
use crate::input::{Node, Value};

/// Where such an object is left the files of values that were not found.
pub const UNREAD_VALUES: &str = "additionalValuesFiles";
const LIST: &str = "helmCharts";

/// With an object for each entry of `helmCharts`, and without the files of values that the charts have taken in.
pub fn with_charts(resources: Vec<Resource>) -> Vec<Resource> {
    let lists_charts =
        |it: &Resource| it.document.root.get(LIST).is_some() && is_file_of_kustomize(it);
    if !resources.iter().any(|it| is_chart(it) || lists_charts(it)) {
        return resources;
    }
    let plain = resources.iter().filter(|it| it.kind().is_none());
    let files = HashMap::from_iter(plain.map(|it| (path_of(&it.document.origin), it)));
    let (mut taken_in, mut charts) = (HashSet::new(), HashMap::new());
    for resource in &resources {
        let root = &resource.document.root;
        let entries = if is_chart(resource) {
            vec![root]
        } else if lists_charts(resource) {
            root.all_at(LIST)
        } else {
            continue;
        };
        let chart = |entry| {
            let object = as_object(entry, resource, &files, &mut taken_in);
            Resource::new(resource.document.part(&object), resource.found_in, 0)
        };
        let own = Vec::from_iter(entries.into_iter().map(chart));
        charts.insert(resource.place, own);
    }
    let shared = value_files_of_argo(&resources);
    for (file, resource) in &files {
        if file.file_name().is_some_and(|it| shared.contains(it)) {
            taken_in.remove(&resource.place);
        }
    }
    let mut all = Vec::new();
    for mut resource in resources {
        let own = charts.remove(&resource.place).unwrap_or_default();
        if lists_charts(&resource) {
            let root = &mut resource.document.root;
            root.set([LIST], Node::new(root.line, Value::Null));
        }
        if !is_chart(&resource) {
            if taken_in.contains(&resource.place) {
                resource.document.root.value = Value::Map(Vec::new());
            }
            all.push(resource);
        }
        all.extend(own);
    }
    for (place, resource) in all.iter_mut().enumerate() {
        resource.place = place;
    }
    all
}

/// The names of the files of values that Argo CD uses as they are.
fn value_files_of_argo(resources: &[Resource]) -> HashSet<&OsStr> {
    let sources = resources.iter().flat_map(Pointer::sources_in);
    let listed = sources.flat_map(|it| it.all_at("helm.valueFiles"));
    listed
        .filter_map(|it| Path::new(it.text()?).file_name())
        .collect()
}

fn as_object(
    entry: &Node,
    within: &Resource,
    files: &HashMap<PathBuf, &Resource>,
    taken_in: &mut HashSet<usize>,
) -> Node {
    let (line, file) = (entry.line, path_of(&within.document.origin));
    let folder = file.parent().unwrap_or(Path::new(""));
    let mut unread = Vec::new();
    let mut values_in = |name: &Node| {
        let found = name.text().map(|it| plain_path(&folder.join(it)));
        let Some(found) = found.and_then(|path| files.get(&path)) else {
            unread.push(name.clone());
            return None;
        };
        taken_in.insert(found.place);
        let mut values = found.document.root.clone();
        values.move_to(line);
        Some(values)
    };
    let inline = entry.get("valuesInline").cloned();
    let of_file = entry.get("valuesFile").and_then(&mut values_in);
    let first = match entry.text_at("valuesMerge") {
        Some("merge") => [inline, of_file],
        Some("replace") if inline.is_some() => [inline, None],
        _ => [of_file, inline],
    };
    let further = entry
        .all_at("additionalValuesFiles")
        .into_iter()
        .map(values_in);
    let mut values = Node::of_entries(line, []);
    for more in first.into_iter().chain(further).flatten() {
        values.overlay(&more);
    }

    let text = |text| Node::of_text(line, text);
    let copied = |keys: [&'static str; 2]| {
        let given = keys.into_iter();
        given.filter_map(|key| Some((key, entry.get(key)?.clone())))
    };
    let own = [
        ("apiVersion", text("builtin")),
        ("kind", text(CHART_KIND)),
        (
            "metadata",
            Node::of_entries(line, copied(["name", "namespace"])),
        ),
        ("valuesInline", values),
        (UNREAD_VALUES, Node::new(line, Value::List(unread))),
    ];
    Node::of_entries(line, copied(["name", "releaseName"]).chain(own))
}

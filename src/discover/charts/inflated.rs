//! A chart that Kustomize inflates.

use super::release::{Release, chart_name};
use crate::discover::kustomize::UNREAD_VALUES;
use crate::discover::resource::Resource;
use crate::input::{Document, Node};

/// What `helm template` calls a release that has no name.
const UNNAMED: &str = "release-name";

pub fn release(chart: &Resource) -> Release {
    let Document { root, origin } = &chart.document;
    let values = root.get("valuesInline").cloned();
    let lacks_values = !root.all_at(UNREAD_VALUES).is_empty();
    Release {
        chart: root.text_at("name").and_then(chart_name),
        name: Some(root.text_at("releaseName").unwrap_or(UNNAMED).to_owned()),
        namespace: chart.namespace().map(str::to_owned),
        values: values.unwrap_or(Node::of_entries(root.line, [])),
        more_values: lacks_values.then(|| ("valuesFile", origin.clone())),
        origin: origin.clone(),
    }
}

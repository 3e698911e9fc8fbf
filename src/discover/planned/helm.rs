//! A `helm_release` → what the catalog's rules for its chart read.

use super::clusters::known;
use super::views::Views;
use crate::discover::charts::set_keys;
use crate::discover::charts::{Release, chart_name};
use crate::discover::described::embedded_tree;
use crate::input::placeholder::has_placeholder;
use crate::input::{Node, Value};
use crate::terraform::ResourceInstance;

pub const RELEASE: &str = "helm_release";

/// `None` unless all of its values can be read, if only as placeholders.
pub fn release(views: &Views<'_>, resource: &ResourceInstance) -> Option<Release> {
    let plan = views.plan;
    let items = |key| {
        views
            .node(resource, key)
            .unwrap_or(Node::new(0, Value::Null))
    };
    let mut values = Node::of_entries(0, []);
    for text in items("values").items() {
        let tree = embedded_tree(text, "values", &plan.origin).ok()?;
        tree.is_map().then(|| values.overlay(&tree))?;
    }
    for key in ["set", "set_list", "set_sensitive"] {
        for setting in items(key).items() {
            let name = setting.text_at("name").filter(|it| !has_placeholder(it))?;
            let keys = set_keys(name);
            let value = setting.get("value")?.clone();
            values.set(keys.iter().map(String::as_str), value);
        }
    }
    Some(Release {
        chart: chart_name(&known(plan, resource, "chart")?),
        name: known(plan, resource, "name"),
        namespace: known(plan, resource, "namespace"),
        values,
        more_values: None,
        origin: plan.origin.clone(),
    })
}

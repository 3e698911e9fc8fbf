//! Two workloads side by side, for `catalog diff`.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::Format;
use super::aside;
use crate::catalog::{ActionChange, Change, Diff, Explained};
use crate::model::text;
use crate::report::pretty_json;
use crate::report::text::page::{BOLD, PLAIN, Page};

#[derive(Serialize)]
struct Json<'a> {
    schema: &'static str,
    #[serde(flatten)]
    diff: &'a Diff,
}

pub fn diff(diff: &Diff, format: Format) -> String {
    if format == Format::Json {
        return pretty_json(&Json {
            schema: "iamready.diff/v1",
            diff,
        });
    }
    let mut page = Page::default();
    page.line(&[
        (BOLD, &format!("{} → {}", diff.old, diff.new)),
        (PLAIN, &format!(": {}", totals(diff))),
    ]);
    let state = |default: Option<bool>| default.map_or("none", |on| if on { "on" } else { "off" });
    let features = diff
        .features
        .iter()
        .map(|one| format!("{}: {} → {}", one.name, state(one.old), state(one.new)));
    page.list("Features:  ", features, usize::MAX);
    for identity in diff
        .actions
        .iter()
        .map(|change| &change.identity)
        .collect::<IndexSet<_>>()
    {
        page.gap();
        page.line(&[(BOLD, identity)]);
        entries(
            &mut page,
            diff.actions
                .iter()
                .filter(|change| change.identity == *identity),
        );
    }
    page.finish()
}

fn totals(diff: &Diff) -> String {
    if diff.actions.is_empty() {
        return "the same actions".to_owned();
    }
    let count = |wanted| {
        diff.actions
            .iter()
            .filter(|one| one.change == wanted)
            .count()
    };
    let added = text::count(count(Change::Added), "action");
    format!(
        "{added} added, {} changed, {} removed",
        count(Change::Changed),
        count(Change::Removed)
    )
}

/// Actions that change in the same way share an entry.
fn entries<'a>(page: &mut Page, changes: impl Iterator<Item = &'a ActionChange>) {
    let mut alike: BTreeMap<_, Vec<&String>> = BTreeMap::new();
    for one in changes {
        alike
            .entry((one.change, &one.new, &one.old))
            .or_default()
            .push(&one.action);
    }
    for ((change, new, old), actions) in alike {
        let (sign, old_label, new_label) = match change {
            Change::Added => ("  + ", "", "      for  "),
            Change::Changed => ("  ~ ", "      was  ", "      now  "),
            Change::Removed => ("  - ", "      for  ", ""),
        };
        page.hanging((BOLD, sign), BOLD, &text::join(actions, ", "));
        calls(page, old_label, old);
        calls(page, new_label, new);
    }
}

fn calls(page: &mut Page, label: &str, calls: &[Explained]) {
    let mut resources: BTreeMap<_, Vec<&String>> = BTreeMap::new();
    for Explained { reason, call } in calls {
        resources
            .entry((reason, &call.only, &call.context))
            .or_default()
            .extend(&call.resource);
    }
    for ((reason, only, context), resources) in resources {
        page.list(
            label,
            [format!("{reason}{}", aside(only.iter().cloned()))],
            1,
        );
        page.list("             on   ", resources, usize::MAX);
        let keys = context.iter().map(|(key, values)| match values.as_slice() {
            [] => format!("no {key}"),
            _ => format!("{key} = {}", values.join(", ")),
        });
        page.list("             with ", keys, usize::MAX);
    }
}

//! The catalog, for `catalog list`, `show` and `diff`.

mod diff;

pub use diff::diff;
use serde_json::{Value, json};

use super::pretty_json;
use super::text::page::{BOLD, DIM, PLAIN, Page};
use crate::catalog::{Identity, Rule, ValueTemplate, Workload};
use crate::model::{Phase, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn list(workloads: &[Workload], format: Format) -> String {
    if format == Format::Json {
        return pretty_json(
            &json!({ "schema": "iamready.catalog/v1", "workloads": workloads.iter().map(summary).collect::<Vec<_>>() }),
        );
    }
    let mut page = Page::default();
    let width = workloads
        .iter()
        .map(|workload| workload.name.chars().count())
        .max()
        .unwrap_or_default();
    for workload in workloads {
        let versions = if workload.versions.is_empty() {
            String::new()
        } else {
            format!("  ({})", workload.versions.join(", "))
        };
        page.line(&[
            (BOLD, &format!("{:width$}", workload.name)),
            (
                PLAIN,
                &format!("  {:5}  {}", workload.cloud, workload.about),
            ),
            (DIM, &versions),
        ]);
    }
    page.finish()
}

pub fn show(workload: &Workload, format: Format) -> String {
    if format == Format::Json {
        return pretty_json(
            &json!({ "schema": "iamready.catalog/v1", "workloads": [whole(workload)] }),
        );
    }
    let mut page = Page::default();
    let version = workload
        .version
        .as_ref()
        .map(|version| format!("@{version}"))
        .unwrap_or_default();
    page.line(&[
        (BOLD, &format!("{}{version}", workload.name)),
        (PLAIN, &format!("  {}", workload.about)),
    ]);
    page.list(
        "Versions:  ",
        Some(workload.versions.join(", ")).filter(|versions| !versions.is_empty()),
        1,
    );
    let features = workload.features.iter().map(|(name, feature)| {
        format!(
            "{name} ({}): {}",
            if feature.default { "on" } else { "off" },
            feature.about
        )
    });
    page.list("Features:  ", features, usize::MAX);
    let variables = workload.variables.iter().map(|(name, variable)| {
        format!(
            "{name}{}: {}",
            variable
                .default
                .as_ref()
                .map(|default| format!(" ({default})"))
                .unwrap_or_default(),
            variable.about
        )
    });
    page.list("Variables: ", variables, usize::MAX);
    page.list("Not seen:  ", &workload.unseen, usize::MAX);
    for identity in &workload.identities {
        show_identity(&mut page, identity);
    }
    page.finish()
}

fn show_identity(page: &mut Page, identity: &Identity) {
    page.gap();
    let facts = identity
        .principal
        .iter()
        .map(|principal| format!("by default {principal}"))
        .chain(identity.guard.describe());
    page.line(&[
        (BOLD, &identity.name),
        (PLAIN, &format!("  {}", identity.about)),
        (DIM, &aside(facts)),
    ]);
    for (kind, rule) in identity.all_rules() {
        let phases = (rule.phases != Phase::all()).then(|| text::join(&rule.phases, ", "));
        let flags = [
            rule.inferred.then_some("inferred"),
            rule.granted_by_platform
                .then_some("granted by the platform"),
        ];
        let facts = kind
            .map(|kind| format!("for {kind}"))
            .into_iter()
            .chain(rule.guard.describe())
            .chain(rule.by.as_ref().map(|who| format!("by {who}")))
            .chain(phases)
            .chain(flags.into_iter().flatten().map(str::to_owned));
        page.line(&[(PLAIN, "  "), (PLAIN, &rule.reason), (DIM, &aside(facts))]);
        page.hanging(
            (PLAIN, "      "),
            BOLD,
            &text::join(rule.actions.iter().chain(&rule.data_actions), ", "),
        );
        page.list(
            "      on   ",
            rule.resources.iter().map(ToString::to_string),
            usize::MAX,
        );
        page.list(
            "      with ",
            rule.context
                .iter()
                .map(|(key, value)| format!("{key} = {}", context_value(value))),
            usize::MAX,
        );
    }
}

fn aside(facts: impl Iterator<Item = String>) -> String {
    Some(text::join(facts, "; "))
        .filter(|facts| !facts.is_empty())
        .map(|facts| format!("  ({facts})"))
        .unwrap_or_default()
}

fn summary(workload: &Workload) -> Value {
    let identities: Vec<_> = workload
        .identities
        .iter()
        .map(|identity| json!({ "name": identity.name, "about": identity.about }))
        .collect();
    json!({ "name": workload.name, "cloud": workload.cloud, "about": workload.about, "version": workload.version, "versions": workload.versions, "identities": identities })
}

fn whole(workload: &Workload) -> Value {
    let features = workload
        .features
        .iter()
        .map(|(name, feature)| json!({ "name": name, "about": feature.about, "default": feature.default }));
    let variables = workload.variables.iter().map(|(name, variable)| json!({ "name": name, "about": variable.about, "default": variable.default.as_ref().map(ToString::to_string) }));
    let identities = workload.identities.iter().map(|identity| {
        let needs: Vec<_> = identity.all_rules().map(|(kind, rule)| need(kind, rule)).collect();
        json!({ "name": identity.name, "about": identity.about, "principal": identity.principal.as_ref().map(ToString::to_string), "only": identity.guard.describe(), "needs": needs })
    });
    let mut whole = summary(workload);
    whole["features"] = features.collect();
    whole["variables"] = variables.collect();
    whole["identities"] = identities.collect();
    whole
}

fn need(kind: Option<&str>, rule: &Rule) -> Value {
    json!({
        "reason": rule.reason,
        "kind": kind,
        "only": rule.guard.describe(),
        "actions": rule.actions,
        "data_actions": rule.data_actions,
        "resources": rule.resources.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "context": rule.context.iter().map(|(key, value)| (key.to_string(), context_value(value))).collect::<Value>(),
        "by": rule.by.as_ref().map(ToString::to_string),
        "phases": rule.phases,
        "source": rule.source,
        "inferred": rule.inferred,
    })
}

fn context_value(value: &ValueTemplate) -> Value {
    match value {
        ValueTemplate::Absent => Value::Null,
        ValueTemplate::Present => "*".into(),
        ValueTemplate::One(template) => template.to_string().into(),
        ValueTemplate::Many(templates) => templates.iter().map(ToString::to_string).collect(),
    }
}

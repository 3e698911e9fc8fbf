//! What one workload needs that another does not, for upgrades.
//!
//! Needs are compared action by action, so rewording, splitting or reordering them is no difference.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use serde::Serialize;

use super::{Rule, Selection, Template, ValueTemplate, Variables, Workload};
use crate::aws::question::takes;
use crate::aws::table;
use crate::model::{Cloud, Error, Result};

#[derive(Serialize)]
pub struct Diff {
    pub old: String,
    pub new: String,
    pub features: Vec<FeatureChange>,
    pub actions: Vec<ActionChange>,
}

/// A feature's default on each side; `None` where it does not exist.
#[derive(Serialize)]
pub struct FeatureChange {
    pub name: String,
    pub old: Option<bool>,
    pub new: Option<bool>,
}

#[derive(Serialize)]
pub struct ActionChange {
    pub identity: String,
    pub action: String,
    pub change: Change,
    /// The calls that only the old side makes.
    pub old: Vec<Explained>,
    pub new: Vec<Explained>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Changed,
    Removed,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Explained {
    pub reason: String,
    #[serde(flatten)]
    pub call: Call,
}

/// One way in which an action is called.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Call {
    /// The kind, features and fields that it depends on, in words.
    pub only: BTreeSet<String>,
    pub resource: Option<String>,
    /// The values of each condition key; none for a key that is absent.
    pub context: BTreeMap<String, Vec<String>>,
}

/// By action, each call with its reason.
type Calls = BTreeMap<String, BTreeMap<Call, String>>;

pub fn diff(old: &Workload, new: &Workload) -> Result<Diff> {
    if old.cloud != new.cloud {
        let cause = format!(
            "`{}` is for {}, and `{}` is for {}",
            old.name, old.cloud, new.name, new.cloud
        );
        return Err(Error::new(cause).cure("compare workloads of one cloud"));
    }
    let features: IndexSet<&String> = new.features.keys().chain(old.features.keys()).collect();
    let default =
        |side: &Workload, name: &str| side.features.get(name).map(|feature| feature.default);
    let features = features
        .into_iter()
        .map(|name| FeatureChange {
            name: name.clone(),
            old: default(old, name),
            new: default(new, name),
        })
        .filter(|change| change.old != change.new);

    let identities: IndexSet<&String> = new
        .identities
        .iter()
        .chain(&old.identities)
        .map(|one| &one.name)
        .collect();
    let mut actions = Vec::new();
    for identity in identities {
        actions.extend(changes(
            identity,
            &calls(old, identity)?,
            &calls(new, identity)?,
        ));
    }
    Ok(Diff {
        old: reference(old),
        new: reference(new),
        features: features.collect(),
        actions,
    })
}

fn changes(identity: &str, old: &Calls, new: &Calls) -> Vec<ActionChange> {
    let only_in = |side: &Calls, other: &Calls, action: &str| -> Vec<Explained> {
        let is_shared = |call: &Call| {
            other
                .get(action)
                .is_some_and(|calls| calls.contains_key(call))
        };
        let own = side
            .get(action)
            .into_iter()
            .flatten()
            .filter(|(call, _)| !is_shared(call));
        own.map(|(call, reason)| Explained {
            reason: reason.clone(),
            call: call.clone(),
        })
        .collect()
    };
    let actions: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let changes = actions.into_iter().map(|action| ActionChange {
        identity: identity.to_owned(),
        action: action.clone(),
        change: match (old.contains_key(action), new.contains_key(action)) {
            (false, _) => Change::Added,
            (_, false) => Change::Removed,
            _ => Change::Changed,
        },
        old: only_in(old, new, action),
        new: only_in(new, old, action),
    });
    changes
        .filter(|change| !change.old.is_empty() || !change.new.is_empty())
        .collect()
}

fn calls(workload: &Workload, identity: &str) -> Result<Calls> {
    let mut calls = Calls::new();
    let Some(identity) = workload
        .identities
        .iter()
        .find(|known| known.name == identity)
    else {
        return Ok(calls);
    };
    let selection = Selection::new(workload.clone());
    for (kind, rule) in identity.all_rules() {
        let kind = kind.map(|kind| format!("for {kind}"));
        let only: BTreeSet<String> = kind
            .into_iter()
            .chain(identity.guard.describe())
            .chain(rule.guard.describe())
            .collect();
        for name in rule.actions.iter().chain(&rule.data_actions) {
            let known = (workload.cloud == Cloud::Aws)
                .then(|| table::action(name))
                .flatten();
            let mut resources = Vec::new();
            for template in &rule.resources {
                let patterns = selection.fill(template, &Variables::new())?;
                // A need lists the resources of all its actions together.
                let is_taken = known.is_none_or(|action| {
                    patterns.iter().any(|pattern| takes(action, &pattern.text))
                });
                if is_taken {
                    resources.push(Some(template.to_string()));
                }
            }
            if resources.is_empty() {
                resources.push(None);
            }
            let of_action = calls
                .entry(known.map_or(name, |action| &action.name).clone())
                .or_default();
            for resource in resources {
                let call = Call {
                    only: only.clone(),
                    resource,
                    context: context(rule),
                };
                of_action
                    .entry(call)
                    .or_insert_with(|| rule.reason.to_string());
            }
        }
    }
    Ok(calls)
}

fn context(rule: &Rule) -> BTreeMap<String, Vec<String>> {
    let values = |value: &ValueTemplate| match value {
        ValueTemplate::Absent => Vec::new(),
        ValueTemplate::Present => vec!["*".to_owned()],
        ValueTemplate::One(template) => vec![template.to_string()],
        ValueTemplate::Many(templates) => templates.iter().map(Template::to_string).collect(),
    };
    rule.context
        .iter()
        .map(|(key, value)| (key.to_string(), values(value)))
        .collect()
}

fn reference(workload: &Workload) -> String {
    workload.version.as_ref().map_or_else(
        || workload.name.clone(),
        |version| format!("{}@{version}", workload.name),
    )
}

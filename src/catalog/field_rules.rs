//! `documents` in a workload file: which document selects the workload, and what its fields set.
//!
//! The doc comments on the written types become the JSON Schema's descriptions.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::field_test::{FieldTest, verify_path};
use crate::input::{Fields, Spanned};
use crate::model::{Origin, Result};

/// The kind of a TKG cluster config.
pub const TKG_CONFIG: &str = "tkg-config";
/// The kind of OpenShift's install-config.yaml.
pub const INSTALL_CONFIG: &str = "install-config";
/// The kind of an AKS cluster, as Resource Manager, `az aks show` or a plan describes it.
pub const AKS_CLUSTER: &str = "aks-cluster";

/// What one kind of document says of a deployment.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldRules {
    /// A document is a deployment of this workload if one of these holds. Default: every one is.
    #[serde(default)]
    select: Vec<FieldCondition>,
    /// The field that names the deployment. Default: metadata.name.
    pub id: Option<String>,
    /// A feature is on if one of its conditions holds, and off if none does.
    #[serde(default)]
    pub features: IndexMap<String, Spanned<Vec<FieldCondition>>>,
    /// Features that a field of true or false switches. Where it is not set, the default stays.
    #[serde(default)]
    pub switches: IndexMap<String, Spanned<String>>,
    #[serde(default)]
    pub variables: IndexMap<String, Spanned<FieldValue>>,
    /// Condition keys that the deployment's requests carry, by [IDENTITY/]KEY.
    #[serde(default)]
    pub context: IndexMap<String, Spanned<FieldValue>>,
    /// The top-level keys that the needs cover. If given, any other is reported as unchecked.
    pub sections: Option<Vec<String>>,
    /// What no check can see, by the field that calls for it.
    #[serde(default)]
    unseen: IndexMap<String, String>,
    /// What a check takes to be so, by the field that leaves it open.
    #[serde(default)]
    assumed: IndexMap<String, String>,
}

/// Holds when both of its keys do.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldCondition {
    /// At least one holds: PATH is set, PATH.* is a map with a key, or PATH=GLOB matches.
    #[serde(default)]
    if_field: Vec<String>,
    /// None holds.
    #[serde(default)]
    unless_field: Vec<String>,
}

/// Where values come from.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldValue {
    /// Every value of these fields.
    from: Vec<String>,
    /// The fields to take where those have none.
    #[serde(default)]
    or: Vec<String>,
    /// Only if at least one holds.
    #[serde(default)]
    if_field: Vec<String>,
    /// Only if none holds.
    #[serde(default)]
    unless_field: Vec<String>,
}

/// What a document's fields set.
#[derive(Default)]
pub struct FieldSettings {
    pub features: BTreeMap<String, bool>,
    pub variables: BTreeMap<String, Vec<String>>,
    pub context: BTreeMap<String, Vec<String>>,
    pub unseen: Vec<String>,
    pub assumed: Vec<String>,
}

impl FieldRules {
    /// Whether the document is a deployment of the workload.
    pub fn selects(&self, document: Fields<'_>) -> Result<bool> {
        Ok(self.select.is_empty() || any_holds(&self.select, document)?)
    }

    pub fn apply(&self, document: Fields<'_>) -> Result<FieldSettings> {
        let mut settings = FieldSettings {
            variables: values_by_name(&self.variables, document)?,
            context: values_by_name(&self.context, document)?,
            unseen: sentences(&self.unseen, document)?,
            assumed: sentences(&self.assumed, document)?,
            ..FieldSettings::default()
        };
        for (name, path) in &self.switches {
            if !values([&path.value], document)?.is_empty() {
                settings.features.insert(
                    name.clone(),
                    FieldTest::Matches { path, glob: "true" }.holds_in_config(document)?,
                );
            }
        }
        for (name, conditions) in &self.features {
            settings
                .features
                .insert(name.clone(), any_holds(conditions, document)?);
        }
        Ok(settings)
    }

    /// Finds a path or test that is not well formed. `rules` is where these rules start.
    pub fn verify_syntax(&self, rules: &Origin) -> Result<()> {
        let tests = |lists: [&Vec<String>; 2]| {
            lists
                .into_iter()
                .flatten()
                .try_for_each(|test| FieldTest::verify(test))
        };
        let conditions = |all: &[FieldCondition]| {
            all.iter()
                .try_for_each(|one| tests([&one.if_field, &one.unless_field]))
        };
        for rule in self.features.values() {
            conditions(rule).map_err(|error| error.at(&rules.on_line(rule.line)))?;
        }
        for path in self.switches.values() {
            verify_path(path).map_err(|error| error.at(&rules.on_line(path.line)))?;
        }
        for rule in self.variables.values().chain(self.context.values()) {
            let paths = rule
                .from
                .iter()
                .chain(&rule.or)
                .try_for_each(|path| verify_path(path));
            paths
                .and(tests([&rule.if_field, &rule.unless_field]))
                .map_err(|error| error.at(&rules.on_line(rule.line)))?;
        }
        let remarks = self
            .unseen
            .keys()
            .chain(self.assumed.keys())
            .try_for_each(|test| FieldTest::verify(test));
        conditions(&self.select)
            .and(remarks)
            .and(self.id.as_deref().map_or(Ok(()), verify_path))
            .map_err(|error| error.at(rules))
    }

    /// Every field that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let conditions = self.select.iter().chain(
            self.features
                .values()
                .flat_map(|conditions| conditions.iter()),
        );
        let of_conditions = conditions
            .flat_map(|condition| condition.if_field.iter().chain(&condition.unless_field));
        let values = self.variables.values().chain(self.context.values());
        let of_values = values
            .flat_map(|value| [&value.from, &value.or, &value.if_field, &value.unless_field])
            .flatten();
        let others = self
            .switches
            .values()
            .map(|path| &path.value)
            .chain(self.unseen.keys())
            .chain(self.assumed.keys())
            .chain(&self.id);
        of_conditions
            .chain(of_values)
            .chain(others)
            .map(|test| FieldTest::new(test).path())
    }
}

fn any_holds(conditions: &[FieldCondition], document: Fields<'_>) -> Result<bool> {
    let mut any = false;
    for condition in conditions {
        any |= holds(&condition.if_field, &condition.unless_field, document)?;
    }
    Ok(any)
}

/// Every test is run, so that a wrong value is found wherever it stands.
fn holds(if_field: &[String], unless_field: &[String], document: Fields<'_>) -> Result<bool> {
    let any = |tests: &[String]| -> Result<bool> {
        let mut any = false;
        for test in tests {
            any |= FieldTest::new(test).holds_in_config(document)?;
        }
        Ok(any)
    };
    let (is_wanted, is_excluded) = (any(if_field)?, any(unless_field)?);
    Ok((is_wanted || if_field.is_empty()) && !is_excluded)
}

fn values_by_name(
    rules: &IndexMap<String, Spanned<FieldValue>>,
    document: Fields<'_>,
) -> Result<BTreeMap<String, Vec<String>>> {
    let mut by_name = BTreeMap::new();
    for (name, rule) in rules {
        let mut found = values(&rule.from, document)?;
        if found.is_empty() {
            found = values(&rule.or, document)?;
        }
        if !found.is_empty() && holds(&rule.if_field, &rule.unless_field, document)? {
            by_name.insert(name.clone(), found);
        }
    }
    Ok(by_name)
}

/// Sorted, and each once.
fn values<'a>(
    paths: impl IntoIterator<Item = &'a String>,
    document: Fields<'_>,
) -> Result<Vec<String>> {
    let mut values = Vec::new();
    for path in paths {
        document.require_maps_above(path)?;
        for found in document.all_at(path).filter(|found| !found.node.is_null()) {
            values.push(found.scalar(path)?.trim().to_owned());
        }
    }
    values.retain(|value| !value.is_empty());
    values.sort();
    values.dedup();
    Ok(values)
}

fn sentences(by_test: &IndexMap<String, String>, document: Fields<'_>) -> Result<Vec<String>> {
    let mut sentences = Vec::new();
    for (test, sentence) in by_test {
        if FieldTest::new(test).holds_in_config(document)? {
            sentences.push(sentence.clone());
        }
    }
    Ok(sentences)
}

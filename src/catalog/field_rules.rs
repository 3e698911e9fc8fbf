//! `documents` in a workload file: which document selects the workload, and what its fields set.
//!
//! The doc comments on the written types become the JSON Schema's descriptions.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::field_reader::{FieldReader, Unset};
use super::field_settings::{AccountNames, FieldSettings};
use super::field_test::{FieldTest, verify_path};
use super::field_value::{FieldCondition, FieldValues, Found};
use super::request_rule::RequestRule;
use super::service_accounts::{as_principal, identity_annotation};
use crate::input::{Fields, Spanned};
use crate::model::reason::Unchecked;
use crate::model::{Cloud, Error, Origin, Result, Truth};

/// The kind of a TKG cluster config.
pub const TKG_CONFIG: &str = "tkg-config";
/// The kind of OpenShift's install-config.yaml.
pub const INSTALL_CONFIG: &str = "install-config";
/// The kind of an AKS cluster, as Resource Manager, `az aks show` or a plan describes it.
pub const AKS_CLUSTER: &str = "aks-cluster";
/// The kind of a release of a Helm chart is this and the chart's name.
pub const CHART: &str = "chart/";
/// The kind of a resource in a Terraform plan is this and its type.
pub const TERRAFORM: &str = "terraform/";

/// What one kind of document says of a deployment.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldRules {
    /// Their workload's, once the catalog has handed them out.
    #[serde(skip)]
    cloud: Option<Cloud>,
    /// A list, with each of whose items the document is read as if it had no other.
    pub one_for_each: Option<String>,
    /// A document concerns this workload if one of these holds. Default: every one does.
    #[serde(default)]
    select: Vec<FieldCondition>,
    /// The document is no deployment, and adds to one: `cluster`, `controller`, `deployment`, or the field that refers to it.
    #[schemars(with = "Option<String>")]
    pub part_of: Option<Whole>,
    /// The field that names the deployment. Default: metadata.name.
    pub id: Option<String>,
    /// Fields that hold YAML as text, or lists of such texts, and that rules look into.
    #[serde(default)]
    pub embedded: Vec<String>,
    /// A feature is on if one of its conditions holds, and off if none does.
    #[serde(default)]
    pub features: IndexMap<String, Spanned<Vec<FieldCondition>>>,
    /// Features that a field of true or false switches. Where it is not set, the default stays.
    #[serde(default)]
    pub switches: IndexMap<String, Spanned<String>>,
    #[serde(default)]
    pub variables: IndexMap<String, Spanned<FieldValues>>,
    /// Who each identity is.
    #[serde(default)]
    pub principals: IndexMap<String, Spanned<FieldValues>>,
    #[serde(default)]
    pub service_accounts: Vec<Spanned<AccountRule>>,
    /// Condition keys that all of the deployment's requests carry, by [IDENTITY/]KEY.
    #[serde(default)]
    pub context: IndexMap<String, Spanned<FieldValues>>,
    #[serde(default)]
    pub requests: Vec<Spanned<RequestRule>>,
    /// The top-level keys that the needs cover. If given, any other is reported as unchecked.
    pub sections: Option<Vec<String>>,
    /// Under `aks-cluster`: the add-ons that the needs cover, or that need nothing. Any other that is on is unknown.
    #[serde(default)]
    pub add_ons: Vec<String>,
    /// Parts that the needs do not cover if one of their conditions holds, by what reports call them.
    #[serde(default)]
    unchecked: IndexMap<String, Spanned<Vec<FieldCondition>>>,
    /// What no check can see, by the field that calls for it.
    #[serde(default)]
    unseen: IndexMap<String, String>,
    /// What a check takes to be so, by the field that leaves it open.
    #[serde(default)]
    assumed: IndexMap<String, String>,
}

/// What a document is a part of.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub enum Whole {
    /// The Cluster API cluster that refers to it.
    Cluster,
    /// All that one copy of the workload's controller serves.
    Controller,
    /// Each deployment of the workload that has it nearest.
    Deployment,
    /// The document that this field refers to.
    Referred(String),
}

/// The Kubernetes service account that the workload's pod runs as.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AccountRule {
    /// Default: the first identity that runs in a pod.
    pub identity: Option<String>,
    /// In a chart's values, the account's map of `create`, `name` and `annotations`. It beats the keys below.
    at: Option<String>,
    #[serde(default)]
    name: FieldValues,
    #[serde(default)]
    namespace: FieldValues,
    /// Its role. Default: the one that the other files give the account.
    #[serde(default)]
    role: FieldValues,
}

impl From<String> for Whole {
    fn from(text: String) -> Self {
        match text.as_str() {
            "cluster" => Self::Cluster,
            "controller" => Self::Controller,
            "deployment" => Self::Deployment,
            _ => Self::Referred(text),
        }
    }
}

impl AccountRule {
    fn apply<'a>(
        &self,
        reader: &mut FieldReader<'a>,
        document: Fields<'a>,
        cloud: Cloud,
    ) -> Result<AccountNames> {
        let names = self.name.find(reader, document)?.into_iter();
        let mut account = AccountNames {
            cloud,
            identity: self.identity.clone(),
            names: names.map(Found::into_text).collect(),
            namespace: self.namespace.texts(reader, document)?.pop(),
            role: self.role.texts(reader, document)?.pop(),
        };
        if let Some(at) = &self.at {
            let is_made = reader.test(&format!("{at}.create=false"), document)? != Truth::True;
            let mut text = |path: String| Ok::<_, Error>(reader.texts(&[path], document)?.pop());
            match text(format!("{at}.name"))? {
                Some(name) => account.names = vec![Some(name)],
                None if !is_made => account.names = vec![None],
                None => {}
            }
            account.namespace = account.namespace.or(text("release.namespace".to_owned())?);
            let role = text(format!("{at}.annotations.{}", identity_annotation(cloud)))?;
            let role = role.map(|value| as_principal(cloud, &value));
            account.role = role.filter(|_| is_made).or(account.role);
        }
        if account.names.is_empty() && account.role.is_some() {
            account.names.push(None);
        }
        Ok(account)
    }
}

impl FieldRules {
    pub(super) fn on(&self, cloud: Cloud) -> Self {
        Self {
            cloud: Some(cloud),
            ..self.clone()
        }
    }

    pub fn is_for(&self, cloud: Cloud) -> bool {
        self.cloud == Some(cloud)
    }

    /// Whether the document concerns the workload.
    pub fn selects(&self, document: Fields<'_>) -> Result<bool> {
        Ok(self.concerns(document)? == Truth::True)
    }

    /// The same, or unknown where a placeholder decides it.
    pub fn concerns(&self, document: Fields<'_>) -> Result<Truth> {
        if self.select.is_empty() {
            return Ok(Truth::True);
        }
        let reader = &mut FieldReader::new(document, Unset::IsDefault);
        FieldCondition::any_holds(&self.select, reader, document)
    }

    pub fn apply(&self, document: Fields<'_>, unset: Unset) -> Result<FieldSettings> {
        let mut reader = FieldReader::new(document, unset);
        let mut settings = FieldSettings::default();
        for (rules, by_name) in [
            (&self.variables, &mut settings.variables),
            (&self.context, &mut settings.context),
        ] {
            for (name, rule) in rules {
                by_name.insert(name.clone(), rule.find(&mut reader, document)?);
            }
            by_name.retain(|_, found| !found.is_empty());
        }
        for (identity, rule) in &self.principals {
            for who in rule.find(&mut reader, document)? {
                let named = settings.principals.entry((identity.clone(), who));
                named.or_insert_with(|| document.origin());
            }
        }
        for (name, path) in &self.switches {
            let is_set = !reader
                .texts(std::slice::from_ref(&path.value), document)?
                .is_empty();
            if is_set {
                let is_on = reader.test(&format!("{}=true", path.value), document)?;
                settings.features.insert(name.clone(), is_on);
            }
        }
        for (name, conditions) in &self.features {
            let is_on = FieldCondition::any_holds(conditions, &mut reader, document)?;
            settings.features.insert(name.clone(), is_on);
        }
        for rule in &self.requests {
            settings.requests.extend(rule.apply(&mut reader, document)?);
        }
        for (remarks, sentences) in [
            (&self.unseen, &mut settings.unseen),
            (&self.assumed, &mut settings.assumed),
        ] {
            for (test, sentence) in remarks {
                if reader.test(test, document)? != Truth::False {
                    sentences.insert(sentence.clone());
                }
            }
        }
        settings.unchecked = self.unchecked_parts(&mut reader, document)?;
        for (path, origin) in reader.hidden_sections {
            settings.unchecked.push((Unchecked::Hidden(path), origin));
        }
        Ok(settings)
    }

    /// The service accounts that the document names.
    pub fn accounts(&self, document: Fields<'_>, unset: Unset) -> Result<Vec<AccountNames>> {
        let reader = &mut FieldReader::new(document, unset);
        let rules = self.service_accounts.iter();
        let cloud = self.cloud.unwrap_or(Cloud::Aws);
        rules
            .map(|rule| rule.apply(reader, document, cloud))
            .collect()
    }

    fn unchecked_parts<'a>(
        &self,
        reader: &mut FieldReader<'a>,
        document: Fields<'a>,
    ) -> Result<Vec<(Unchecked, Origin)>> {
        let mut parts = Vec::new();
        if let Some(covered) = &self.sections {
            for (section, value) in document.entries() {
                if !value.node.is_null() && !covered.iter().any(|name| name == section) {
                    parts.push((Unchecked::Section(section.to_owned()), value.origin()));
                }
            }
        }
        for (name, conditions) in &self.unchecked {
            if FieldCondition::any_holds(conditions, reader, document)? != Truth::False {
                let place = document.all_at(name).next().unwrap_or(document);
                parts.push((Unchecked::Section(name.clone()), place.origin()));
            }
        }
        Ok(parts)
    }

    /// Finds a path or test that is not well formed. `rules` is where these rules start.
    pub fn verify_syntax(&self, rules: &Origin) -> Result<()> {
        let on = |line| move |error: Error| error.at(&rules.on_line(line));
        let conditions = |all: &[FieldCondition]| all.iter().try_for_each(FieldCondition::verify);
        for rule in self.features.values().chain(self.unchecked.values()) {
            conditions(rule).map_err(on(rule.line))?;
        }
        for path in self.switches.values() {
            verify_path(path).map_err(on(path.line))?;
        }
        for (line, rule) in self.values() {
            rule.verify().map_err(on(line))?;
        }
        for rule in &self.requests {
            rule.verify().map_err(on(rule.line))?;
        }
        let mut remarks = self.unseen.keys().chain(self.assumed.keys());
        let mut paths = self
            .id
            .iter()
            .chain(&self.embedded)
            .chain(&self.one_for_each);
        conditions(&self.select)
            .and(remarks.try_for_each(|test| FieldTest::verify(test)))
            .and(paths.try_for_each(|path| verify_path(path)))
            .map_err(|error| error.at(rules))
    }

    /// Every field that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let by_name = self.features.values().chain(self.unchecked.values());
        let conditions = self.select.iter().chain(by_name.flat_map(|all| all.iter()));
        conditions
            .flat_map(FieldCondition::mentions)
            .chain(self.values().flat_map(|(_, rule)| rule.mentions()))
            .chain(self.requests.iter().flat_map(|rule| rule.mentions()))
            .chain(self.switches.values().map(|path| &path.value))
            .chain(self.unseen.keys())
            .chain(self.assumed.keys())
            .chain(&self.id)
            .map(|test| FieldTest::new(test).path())
    }

    /// Each with its line.
    fn values(&self) -> impl Iterator<Item = (usize, &FieldValues)> {
        let of_account = self.service_accounts.iter().flat_map(|rule| {
            [&rule.name, &rule.namespace, &rule.role].map(|values| (rule.line, values))
        });
        [&self.variables, &self.principals, &self.context]
            .into_iter()
            .flat_map(IndexMap::values)
            .map(|rule| (rule.line, &rule.value))
            .chain(of_account)
    }
}

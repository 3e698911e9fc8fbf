//! Every name in a workload's field rules has to be one of its own.

use crate::catalog::field_rules::{AKS_CLUSTER, CHART, INSTALL_CONFIG, TERRAFORM, TKG_CONFIG};
use crate::catalog::format::Loaded;
use crate::catalog::request_rule::RequestRule;
use crate::catalog::workload::Workload;
use crate::model::{Cloud, Error, Result};

/// Those that have no API group. Any other kind without one would match no document.
const CORE_KINDS: [&str; 9] = [
    "ConfigMap",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Pod",
    "Secret",
    "Service",
    "ServiceAccount",
];

pub fn verify(loaded: &Loaded, workload: &Workload) -> Result<()> {
    for (kind, rules) in &loaded.file.documents {
        verify_kind(kind).map_err(|error| error.at(&loaded.at(rules)))?;
        rules.verify_syntax(&loaded.at(rules))?;
        let by_condition = rules
            .features
            .iter()
            .map(|(name, rule)| (name, loaded.at(rule)));
        for (name, origin) in by_condition.chain(
            rules
                .switches
                .iter()
                .map(|(name, rule)| (name, loaded.at(rule))),
        ) {
            require("feature", name, workload.feature_names())
                .map_err(|error| error.at(&origin))?;
        }
        for (name, rule) in &rules.variables {
            require("variable", name, workload.variable_names())
                .map_err(|error| error.at(&loaded.at(rule)))?;
        }
        for (key, rule) in &rules.context {
            verify_key(key, workload).map_err(|error| error.at(&loaded.at(rule)))?;
        }
        for (name, rule) in &rules.principals {
            require_identity(Some(name), workload).map_err(|error| error.at(&loaded.at(rule)))?;
        }
        for rule in &rules.service_accounts {
            require_identity(rule.identity.as_deref(), workload)
                .map_err(|error| error.at(&loaded.at(rule)))?;
        }
    }
    for rule in loaded.request_rules() {
        verify_request(rule, workload).map_err(|error| error.at(&loaded.at(rule)))?;
    }
    Ok(())
}

fn verify_request(rule: &RequestRule, workload: &Workload) -> Result<()> {
    rule.verify()?;
    for name in &rule.when {
        require("feature", name, workload.feature_names())?;
    }
    require_identity(rule.identity.as_deref(), workload)
}

fn verify_kind(kind: &str) -> Result<()> {
    let is_of_kubernetes = match kind.split_once('/') {
        Some((_, name)) => {
            name.starts_with(|c: char| c.is_ascii_uppercase()) && !name.contains('/')
        }
        None => CORE_KINDS.contains(&kind),
    };
    if is_of_kubernetes
        || kind.starts_with(CHART)
        || kind.starts_with(TERRAFORM)
        || [TKG_CONFIG, INSTALL_CONFIG, AKS_CLUSTER].contains(&kind)
    {
        return Ok(());
    }
    Err(
        Error::new(format!("`{kind}` is not a kind of document")).cure(format!(
            "write GROUP/Kind with no version, {CHART}NAME, {TERRAFORM}TYPE, {TKG_CONFIG}, {INSTALL_CONFIG} or {AKS_CLUSTER}"
        )),
    )
}

fn verify_key(text: &str, workload: &Workload) -> Result<()> {
    let (identity, key) = crate::model::split_identity(text);
    let is_attribute = workload.cloud == Cloud::Azure && key.starts_with('@');
    if !key.contains(':') && !is_attribute {
        return Err(Error::new(format!("`{text}` is not a condition key"))
            .cure("write it like ec2:InstanceType, or on Azure like @Request[location]"));
    }
    require_identity(identity, workload)
}

fn require_identity(identity: Option<&str>, workload: &Workload) -> Result<()> {
    match identity {
        Some(name) => require(
            "identity",
            name,
            workload
                .identities
                .iter()
                .map(|identity| identity.name.as_str()),
        ),
        None => Ok(()),
    }
}

fn require<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Result<()> {
    let known: Vec<&str> = known.collect();
    if known.contains(&name) {
        Ok(())
    } else {
        Err(Error::unknown(what, name, known))
    }
}

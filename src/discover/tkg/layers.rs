//! Where TKG takes each setting from: the environment, else the cluster file, else its own config.
//!
//! Source: tanzu-framework, `tkg/tkgconfigreaderwriter`. A variable that is set and empty counts.

use std::collections::BTreeSet;

use super::config::TkgConfig;
use super::installer::{CREDENTIALS, PLACE};
use crate::discover::surroundings::Surroundings;
use crate::input::{Document, Node, Value};
use crate::model::{ConfigAssumption, Origin, Result, Warning};

const OWN_CONFIG: &str = ".config/tanzu/tkg/config.yaml";

/// A cluster file as the installer would see it.
pub(super) struct Layered {
    pub document: Document,
    pub assumptions: Vec<ConfigAssumption>,
    pub warning: Option<Warning>,
    /// The environment has all the credentials that there are, so the usual chain finds the same.
    pub signs_in_as_usual: bool,
    /// Where the key that says who signs in comes from.
    pub credentials: Origin,
}

/// `keys` are those that the catalog reads.
pub(super) fn layered<'a>(
    file: &Document,
    keys: impl Iterator<Item = &'a str>,
    is_relevant: impl Fn(&&str) -> bool,
    surroundings: &Surroundings,
) -> Result<Layered> {
    let own_config = surroundings.file(None, OWN_CONFIG)?;
    let (mut entries, mut of_environment, mut of_own_config) =
        (file.root.entries().to_vec(), Vec::new(), Vec::new());
    let mut names_credentials = false;
    for key in keys
        .chain(CREDENTIALS)
        .chain(PLACE)
        .filter(&is_relevant)
        .collect::<BTreeSet<_>>()
    {
        let written = TkgConfig(file).text(key)?;
        let usual = match &own_config {
            Some(config) if !file.root.entries().iter().any(|(name, _)| name == key) => {
                TkgConfig(config).text(key)?
            }
            _ => None,
        };
        names_credentials |= CREDENTIALS.contains(&key) && (written.is_some() || usual.is_some());
        let value = match (surroundings.variables.get(key), usual) {
            (Some(set), _) if written.as_deref() == Some(set.trim()) => continue,
            (Some(set), usual) => {
                if written.is_some()
                    || usual.is_some()
                    || !(set.is_empty() || CREDENTIALS.contains(&key))
                {
                    of_environment.push(key.to_owned());
                }
                set.clone()
            }
            (None, Some(usual)) => {
                of_own_config.push(key.to_owned());
                usual
            }
            (None, None) => continue,
        };
        entries.retain(|(name, _)| name != key);
        entries.push((
            key.to_owned(),
            Node::new(file.root.line, Value::Text(value)),
        ));
    }
    let (origin, mut credentials) = (file.origin.clone(), Origin::file(file.origin.file.clone()));
    if !surroundings.is_live {
        let warning = (!of_environment.is_empty()).then_some(Warning::EnvironmentDiffers {
            keys: of_environment,
            file: origin,
        });
        return Ok(Layered {
            document: file.clone(),
            assumptions: Vec::new(),
            warning,
            signs_in_as_usual: false,
            credentials,
        });
    }
    let is_set = |key: &&str| {
        entries
            .iter()
            .any(|(name, value)| name == key && value.text().is_some_and(|text| !text.is_empty()))
    };
    if let Some(key) = ["AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AZURE_CLIENT_ID"]
        .into_iter()
        .filter(is_relevant)
        .find(is_set)
        .map(str::to_owned)
    {
        if of_environment.contains(&key)
            || (surroundings.variables.contains_key(&key) && file.root.get(&key).is_none())
        {
            credentials = Origin::file("the environment");
        } else if let Some(config) = own_config.as_ref().filter(|_| of_own_config.contains(&key)) {
            credentials = Origin::file(config.origin.file.clone());
        }
    }
    let sources = [
        (of_environment, None),
        (
            of_own_config,
            own_config.map(|config| config.origin.file.to_string()),
        ),
    ];
    let assumptions = sources
        .into_iter()
        .filter(|(keys, _)| !keys.is_empty())
        .map(|(keys, file)| ConfigAssumption::TakenFrom { keys, file });
    Ok(Layered {
        document: Document {
            origin,
            root: Node::new(file.root.line, Value::Map(entries)),
        },
        assumptions: assumptions.collect(),
        warning: None,
        signs_in_as_usual: !names_credentials,
        credentials,
    })
}

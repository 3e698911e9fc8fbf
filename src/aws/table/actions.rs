//! The action table: each action's resource types and condition keys, with our corrections applied.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, OnceLock};

use serde::Deserialize;

use super::archive::Archive;
use crate::input::Source;
use crate::model::{Error, Glob, Level, Result, text};

static ARCHIVE: Archive = Archive::new(include_bytes!("../../../data/aws-actions.zip"));
static SERVICES: LazyLock<BTreeMap<&str, OnceLock<Option<Service>>>> = LazyLock::new(|| {
    ARCHIVE
        .names()
        .map(|name| (name, OnceLock::new()))
        .collect()
});
static CORRECTIONS: LazyLock<Vec<Correction>> = LazyLock::new(|| corrections().unwrap_or_default());

pub(super) struct Service {
    /// By lower-case name.
    actions: BTreeMap<String, Action>,
    /// Condition keys, with AWS's name for their type.
    pub keys: Vec<(ListedKey, String)>,
}

/// A condition key of the table, in lower case.
#[derive(Debug, Clone)]
pub(super) enum ListedKey {
    Whole(Arc<str>),
    /// One such as `aws:requesttag/${tagkey}` stands for all that start the same way.
    Start(Arc<str>),
}

/// An action in AWS's service authorization reference.
#[derive(Debug)]
pub struct Action {
    /// With its service prefix, in AWS's spelling.
    pub name: String,
    pub types: Vec<ResourceType>,
    pub level: Level,
    /// It does nothing but add or remove tags.
    pub is_tagging: bool,
    keys: Vec<ListedKey>,
}

#[derive(Debug)]
pub struct ResourceType {
    pub name: String,
    /// ARNs with `${Holes}`. A few types have two.
    pub formats: Arc<[String]>,
    pub required: bool,
    /// Added by a correction, so the simulator may not accept the pair.
    pub corrected: bool,
    /// A condition can test its tags.
    pub has_tags: bool,
    keys: Vec<ListedKey>,
}

impl Action {
    pub fn service(&self) -> &str {
        self.name.split(':').next().unwrap_or_default()
    }

    /// Its name without the service.
    pub fn call(&self) -> &str {
        self.name.rsplit(':').next().unwrap_or_default()
    }

    pub fn has_required_type(&self) -> bool {
        self.types.iter().any(|kind| kind.required)
    }

    /// Whether the table lists a lower-case key for this action on this type.
    pub fn lists(&self, key: &str, on: Option<&ResourceType>) -> bool {
        self.keys
            .iter()
            .chain(on.iter().flat_map(|on| &on.keys))
            .any(|listed| listed.is(key))
    }

    /// Whether a request for it can carry tags, on any of its types.
    pub fn takes_tags(&self) -> bool {
        let mut keys = self
            .keys
            .iter()
            .chain(self.types.iter().flat_map(|kind| &kind.keys));
        // The table lacks the keys of a few calls that tag, and their names give them away.
        keys.any(|key| key.text().starts_with("aws:requesttag/") || key.text() == "aws:tagkeys")
            || (self.name.contains("Tag")
                && ![":Get", ":List", ":Describe"]
                    .iter()
                    .any(|verb| self.name.contains(verb)))
    }

    /// A key listed only for the action's other types is absent: a subnet has no request tags.
    pub fn lists_only_elsewhere(&self, key: &str, on: &ResourceType) -> bool {
        !on.corrected
            && self.types.len() > 1
            && !self.lists(key, Some(on))
            && (self.types.iter().flat_map(|other| &other.keys)).any(|listed| listed.is(key))
    }
}

impl ListedKey {
    fn new(key: &str) -> Self {
        let key = key.to_lowercase();
        let start = key.split_once('$').map(|(start, _)| start);
        match start.or_else(|| key.strip_suffix("tag-key")) {
            Some(start) => Self::Start(start.into()),
            None => Self::Whole(key.into()),
        }
    }

    fn text(&self) -> &str {
        let (Self::Whole(text) | Self::Start(text)) = self;
        text
    }

    /// Whether it is, or stands for, a lower-case key.
    pub fn is(&self, key: &str) -> bool {
        match self {
            Self::Whole(own) => **own == *key,
            Self::Start(start) => key.starts_with(&**start),
        }
    }
}

/// The action of this name, in any case.
pub fn action(name: &str) -> Option<&'static Action> {
    let name = name.to_ascii_lowercase();
    let (prefix, rest) = name.split_once(':')?;
    service(prefix)?.actions.get(rest)
}

/// Every action that a pattern such as `s3:Get*` covers.
pub fn actions_matching(pattern: &str) -> Vec<&'static Action> {
    let pattern = pattern.to_ascii_lowercase();
    let (prefix, rest) = pattern.split_once(':').unwrap_or((&pattern, "*"));
    let (prefix, rest) = (Glob::new(prefix), Glob::new(rest));
    let services = SERVICES
        .keys()
        .filter(|name| prefix.matches(name))
        .filter_map(|name| service(name));
    services
        .flat_map(|service| &service.actions)
        .filter(|(name, _)| rest.matches(name))
        .map(|(_, action)| action)
        .collect()
}

/// Why a name is not in the table, with the likeliest action meant.
pub fn unknown_action(name: &str) -> Error {
    if name.contains(['*', '?']) {
        return Error::new(format!("`{name}` is a wildcard"))
            .cure("list the actions that are called");
    }
    let lower = name.to_ascii_lowercase();
    let prefix = lower.split(':').next().unwrap_or_default();
    let likeliest = service(prefix).or_else(|| service(text::nearest(prefix, SERVICES.keys())?));
    let near = text::nearest(
        name,
        likeliest
            .iter()
            .flat_map(|service| service.actions.values())
            .map(|action| &action.name),
    );
    let cure = near.map_or_else(
        || "write it as service:Action; one newer than this release needs an upgrade".to_owned(),
        |near| format!("did you mean `{near}`?"),
    );
    Error::new(format!("`{name}` is not in AWS's table of actions")).cure(cure)
}

pub(super) fn service(prefix: &str) -> Option<&'static Service> {
    SERVICES.get(prefix)?.get_or_init(|| load(prefix)).as_ref()
}

/// A member of the archive, as `tools/tables.py` writes it. Numbers are indexes into `keys`.
#[derive(Deserialize)]
struct StoredService {
    keys: Vec<(String, String)>,
    formats: BTreeMap<String, Arc<[String]>>,
    tagged: BTreeSet<String>,
    actions: Vec<(String, Vec<usize>, Vec<StoredUse>, StoredLevel)>,
}

type StoredUse = (String, bool, Vec<usize>);

#[derive(Deserialize)]
enum StoredLevel {
    #[serde(rename = "r")]
    Read,
    #[serde(rename = "w")]
    Write,
    #[serde(rename = "t")]
    Tagging,
    #[serde(rename = "p")]
    PermissionManagement,
}

#[derive(Deserialize)]
struct Correction {
    actions: Vec<String>,
    types: Vec<String>,
}

fn corrections() -> Result<Vec<Correction>> {
    Source::new(
        "data/aws-corrections.yaml",
        include_str!("../../../data/aws-corrections.yaml"),
    )
    .parse()
}

fn load(prefix: &str) -> Option<Service> {
    let stored: StoredService = serde_json::from_str(&ARCHIVE.member(prefix)?).ok()?;
    let keys: Vec<(ListedKey, String)> = stored
        .keys
        .into_iter()
        .map(|(key, kind)| (ListedKey::new(&key), kind))
        .collect();
    let keys_at = |indexes: &[usize]| {
        indexes
            .iter()
            .filter_map(|index| keys.get(*index))
            .map(|(key, _)| key.clone())
            .collect()
    };
    let resource_type = |name: &str, required, keys: &[usize], corrected| {
        Some(ResourceType {
            name: name.to_owned(),
            formats: stored.formats.get(name)?.clone(),
            required,
            corrected,
            has_tags: stored.tagged.contains(name),
            keys: keys_at(keys),
        })
    };
    let actions = stored
        .actions
        .iter()
        .map(|(short_name, keys, uses, level)| {
            let name = format!("{prefix}:{short_name}");
            let corrections: Vec<_> = CORRECTIONS
                .iter()
                .filter(|correction| correction.actions.contains(&name))
                .collect();
            let listed = uses.iter().map(|(kind, required, keys)| {
                resource_type(kind, *required && corrections.is_empty(), keys, false)
            });
            let added = corrections
                .iter()
                .flat_map(|correction| &correction.types)
                .filter(|kind| !uses.iter().any(|(listed, ..)| listed == *kind));
            let types = listed
                .chain(added.map(|kind| resource_type(kind, false, &[], true)))
                .flatten()
                .collect();
            (
                short_name.to_ascii_lowercase(),
                Action {
                    name,
                    types,
                    level: match level {
                        StoredLevel::Read => Level::Read,
                        StoredLevel::Write | StoredLevel::Tagging => Level::Write,
                        StoredLevel::PermissionManagement => Level::PermissionManagement,
                    },
                    is_tagging: matches!(level, StoredLevel::Tagging),
                    keys: keys_at(keys),
                },
            )
        });
    Some(Service {
        actions: actions.collect(),
        keys,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_service_loads() {
        assert!(SERVICES.keys().all(|name| service(name).is_some()));
        assert!(actions_matching("*").len() > 20_000);
    }

    #[test]
    fn every_correction_names_real_actions_and_types() {
        for correction in corrections().unwrap() {
            for name in &correction.actions {
                let types = &action(name).unwrap().types;
                assert!(types.iter().all(|kind| !kind.required), "{name}");
                assert!(
                    correction
                        .types
                        .iter()
                        .all(|added| types.iter().any(|kind| kind.name == *added)),
                    "{name}"
                );
            }
        }
    }
}

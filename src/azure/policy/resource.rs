//! What a request says of the resource that it writes. A text may hold labels, for what is not known.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::facts::FACTS;
use crate::azure::open;
use crate::input::placeholder::{MAYBE, UNKNOWN};

const TAGGED_CHILDREN: &str = include_str!("../../../data/azure-tagged-children.txt");
const GROUP: &str = "microsoft.resources/subscriptions/resourcegroups";

/// No `Debug`: a tag may be sensitive.
#[derive(Clone)]
pub struct Sent {
    /// As it was written.
    pub kind: String,
    pub name: String,
    pub location: Option<String>,
    pub tags: Tags,
    /// Whether its type has a location and tags.
    pub is_indexed: bool,
    /// The name that it asks for the resource group that Azure makes for it.
    own_group: Option<String>,
}

#[derive(Clone, Default)]
pub struct Tags {
    /// By key in lower case. `None` for one that may or may not be there.
    pub known: BTreeMap<String, Option<String>>,
    pub may_be_more: bool,
}

/// Whether Azure holds any policy against this type.
pub fn is_evaluated(kind: &str) -> bool {
    let kind = kind.to_lowercase();
    kind == GROUP || !starts_as_any(&kind, &FACTS.never_evaluated)
}

/// Azure takes `West Europe` for `westeurope`.
pub(super) fn plain_location(text: &str) -> String {
    text.to_lowercase().replace(' ', "")
}

fn starts_as_any(kind: &str, starts: &[String]) -> bool {
    starts.iter().any(|start| kind.starts_with(start))
}

/// With a label in place of a plan's placeholder.
fn text_of(value: &Json, what: &str) -> Option<String> {
    match value {
        Json::Null => None,
        Json::String(text) if text.contains(UNKNOWN) || text.contains(MAYBE) => {
            Some(open::label(what))
        }
        Json::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

impl Sent {
    /// One of which only the type is known.
    pub fn of_type(kind: &str) -> Self {
        let lower = kind.to_lowercase();
        let is_indexed = !starts_as_any(&lower, &FACTS.unlocated)
            && (lower.matches('/').count() == 1 || FACTS.located_children.contains(&lower));
        let is_located = is_indexed || lower == GROUP;
        let location = if FACTS.global.contains(&lower) {
            "global".to_owned()
        } else {
            open::label("location")
        };
        Self {
            kind: kind.to_owned(),
            name: open::label("name"),
            location: is_located.then_some(location),
            tags: Tags {
                known: BTreeMap::new(),
                may_be_more: is_located,
            },
            is_indexed,
            own_group: None,
        }
    }

    /// One of a plan or template. `value` gives what that has at a path, and `takes_tags` says that it has a place for
    /// tags, even if empty.
    pub fn stated(kind: &str, name: &Json, takes_tags: bool, value: impl Fn(&str) -> Json) -> Self {
        let (usual, lower) = (Self::of_type(kind), kind.to_lowercase());
        let location = text_of(&value("location"), "location").filter(|it| !it.is_empty());
        let is_indexed = match (usual.is_indexed, location.is_some()) {
            _ if starts_as_any(&lower, &FACTS.unlocated) => false,
            (true, is_located) => is_located || takes_tags || FACTS.global.contains(&lower),
            // Templates often give a location to a child that has none.
            (false, is_located) => {
                is_located && (takes_tags || TAGGED_CHILDREN.lines().any(|it| it == lower))
            }
        };
        let paths = FACTS.own_groups.get(&lower).into_iter();
        let mut paths = paths.flat_map(|it| &it.named_by);
        Self {
            name: text_of(name, "name").unwrap_or(usual.name),
            location: location.or(usual.location.filter(|_| is_indexed || lower == GROUP)),
            tags: Tags::stated(&value("tags")),
            is_indexed,
            own_group: paths.find_map(|path| text_of(&value(path), path)),
            kind: usual.kind,
        }
    }

    pub fn is_group(&self) -> bool {
        self.kind.eq_ignore_ascii_case(GROUP)
    }

    /// The resource group that Azure makes for it, if it makes one. `group` is the one that it is in.
    pub fn own_group(&self, group: &str) -> Option<Self> {
        let rule = FACTS.own_groups.get(&self.kind.to_lowercase())?;
        let location = self.location.as_deref().map(plain_location);
        let usual = (rule.usual_name.replace("{group}", group))
            .replace("{name}", &self.name)
            .replace("{location}", &location.unwrap_or_default());
        Some(Self {
            kind: "Microsoft.Resources/subscriptions/resourceGroups".to_owned(),
            name: self.own_group.clone().unwrap_or(usual),
            is_indexed: false,
            own_group: None,
            ..self.clone()
        })
    }
}

impl Tags {
    fn stated(value: &Json) -> Self {
        let Some(all) = value.as_object() else {
            return Self {
                known: BTreeMap::new(),
                may_be_more: !value.is_null(),
            };
        };
        let is_open = |key: &String| open::is_open(key) || key.contains(UNKNOWN);
        let known = all.iter().filter(|(key, _)| !is_open(key));
        let known = known.filter_map(|(key, value)| {
            let text = text_of(value, "tags")?;
            Some((key.to_lowercase(), (value != MAYBE).then_some(text)))
        });
        Self {
            known: known.collect(),
            may_be_more: all.keys().any(is_open),
        }
    }
}

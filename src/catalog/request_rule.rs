//! `requests` in a workload file: the condition keys that a document's fields put on certain calls.
//!
//! The doc comments on the written types become the JSON Schema's descriptions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::field_reader::{FieldReader, Unset};
use super::field_value::{FieldValues, Found, verify_all};
use crate::aws::table;
use crate::input::Fields;
use crate::input::placeholder::{MAYBE, as_pattern, has_placeholder};
use crate::model::{ContextValue, Error, Request, Result, Truth};

/// How many requests the values of one item's keys may multiply to.
const MOST_REQUESTS: usize = 1024;

/// What some calls carry. It decides verdicts, and never becomes a condition of a policy.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequestRule {
    actions: Vec<String>,
    /// Whose calls. Default: everyone's.
    pub identity: Option<String>,
    /// All of these features are on.
    #[serde(default)]
    pub when: Vec<String>,
    /// Lists, each of whose items is a request. Paths then start at the item, or with / at the top.
    #[serde(default)]
    each: Vec<String>,
    /// Only if at least one holds.
    #[serde(default)]
    if_field: Vec<String>,
    /// Only if none holds.
    #[serde(default)]
    unless_field: Vec<String>,
    /// By condition key. Several values are several requests.
    #[serde(default)]
    context: IndexMap<String, FieldValues>,
    tags: Option<TagRule>,
}

/// All the tags of a request.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TagRule {
    /// Maps of tags, or lists of keys and values. A later one overrides.
    #[serde(default)]
    from: Vec<String>,
    /// The keys that the tool adds by itself, with * for what is not known.
    #[serde(default)]
    also: Vec<String>,
}

/// A request, and when it is made.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct DescribedRequest {
    pub identity: Option<String>,
    pub features: Vec<String>,
    pub request: Arc<Request>,
}

impl std::fmt::Debug for RequestRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.actions.fmt(f)
    }
}

impl RequestRule {
    /// The requests of one Kubernetes object.
    pub fn of_object(rules: &[Self], object: Fields<'_>) -> Result<Vec<DescribedRequest>> {
        let mut reader = FieldReader::new(object, Unset::IsDefault);
        let each = rules.iter().map(|rule| rule.apply(&mut reader, object));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    /// These rules, with the tags in a field on each call of the `tagged` actions.
    pub(super) fn with_tags(rules: Vec<Self>, tagged: BTreeSet<String>, field: &str) -> Vec<Self> {
        let tags = TagRule {
            from: vec![format!("/{field}")],
            also: Vec::new(),
        };
        let (mut all, mut undescribed) = (Vec::new(), tagged.clone());
        for rule in rules {
            undescribed.retain(|action| !rule.actions.contains(action));
            let actions = rule.actions.iter().cloned();
            let (with, without) = actions.partition(|action| tagged.contains(action));
            all.push(Self {
                actions: with,
                tags: rule.tags.clone().or(Some(tags.clone())),
                ..rule.clone()
            });
            all.push(Self {
                actions: without,
                ..rule
            });
        }
        all.push(Self {
            actions: undescribed.into_iter().collect(),
            tags: Some(tags),
            ..Self::default()
        });
        all.retain(|rule| !rule.actions.is_empty());
        all
    }

    pub(super) fn apply<'a>(
        &self,
        reader: &mut FieldReader<'a>,
        document: Fields<'a>,
    ) -> Result<Vec<DescribedRequest>> {
        let mut all = Vec::new();
        for item in reader.items(&self.each, document)? {
            if reader.holds(&self.if_field, &self.unless_field, item)? != Truth::False {
                let requests = self.requests(reader, item)?.into_iter();
                all.extend(requests.map(|request| DescribedRequest {
                    identity: self.identity.clone(),
                    features: self.when.clone(),
                    request: Arc::new(request),
                }));
            }
        }
        Ok(all)
    }

    fn requests<'a>(&self, reader: &mut FieldReader<'a>, item: Fields<'a>) -> Result<Vec<Request>> {
        let mut common = Request {
            actions: self.actions.clone(),
            ..Request::default()
        };
        if let Some(rule) = &self.tags {
            rule.add_to(&mut common, reader, item)?;
        }
        let mut requests = vec![common];
        for (key, values) in &self.context {
            let found = values.find(reader, item)?;
            if found.len() * requests.len() > MOST_REQUESTS {
                return Err(Error::new(format!(
                    "the values of {key} and the other keys make more than {MOST_REQUESTS} requests"
                ))
                .cure("check fewer at a time")
                .at(&item.origin()));
            }
            let with = |request: &Request, found: &Found| {
                let mut request = request.clone();
                let value = match found {
                    Found::Text(text) if text == MAYBE => None,
                    Found::Text(text) => Some(context_value(text)),
                    Found::Absent => Some(ContextValue::Absent),
                    Found::Unknown => None,
                };
                request
                    .context
                    .extend(value.map(|value| (key.clone(), value)));
                request
            };
            if !found.is_empty() {
                requests = requests
                    .iter()
                    .flat_map(|request| found.iter().map(|found| with(request, found)))
                    .collect();
            }
        }
        Ok(requests)
    }

    pub(super) fn verify(&self) -> Result<()> {
        if let Some(key) = self.context.keys().find(|key| !key.contains(':')) {
            return Err(Error::new(format!("`{key}` is not a condition key"))
                .cure("write it like ec2:InstanceType"));
        }
        self.context.values().try_for_each(FieldValues::verify)?;
        let of_tags = self.tags.iter().flat_map(|tags| &tags.from);
        verify_all(
            self.each.iter().chain(of_tags),
            [&self.if_field, &self.unless_field],
        )
    }

    /// The actions that AWS's table lacks. Looking them up takes time, so only lint does.
    pub(super) fn unknown_actions(&self) -> impl Iterator<Item = Error> {
        let unknown = |name: &&String| table::action(name).is_none();
        let names = self.actions.iter().filter(unknown);
        names.map(|name| table::unknown_action(name))
    }

    /// Its paths and tests.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &String> {
        [&self.each, &self.if_field, &self.unless_field]
            .into_iter()
            .chain(self.tags.iter().map(|tags| &tags.from))
            .flatten()
            .chain(self.context.values().flat_map(FieldValues::mentions))
    }
}

impl TagRule {
    fn add_to<'a>(
        &self,
        request: &mut Request,
        reader: &mut FieldReader<'a>,
        item: Fields<'a>,
    ) -> Result<()> {
        let mut tags: BTreeMap<String, ContextValue> = self
            .also
            .iter()
            .map(|key| (key.clone(), of_some_value()))
            .collect();
        for path in &self.from {
            for found in reader.all_at(path, item)? {
                tags.extend(tags_in(found));
            }
        }
        let keys: Vec<String> = tags.keys().cloned().collect();
        let is_exact = |key: &String| !key.contains('*');
        // With one key in doubt the list is, but there is a list.
        let listed = match (keys.is_empty(), keys.iter().all(is_exact)) {
            (true, _) => Some(ContextValue::Absent),
            (false, true) => Some(ContextValue::Many(keys.clone())),
            (false, false) => keys.iter().any(|key| key != "*").then(of_some_value),
        };
        let context = &mut request.context;
        context.extend(listed.map(|listed| ("aws:TagKeys".to_owned(), listed)));
        for (key, value) in tags.into_iter().filter(|(key, _)| is_exact(key)) {
            context.insert(format!("aws:RequestTag/{key}"), value);
        }
        request.tag_keys = Some(keys);
        Ok(())
    }
}

/// A map of tags, or one tag as a key and a value. What has another shape could be any tag.
fn tags_in(found: Fields<'_>) -> Vec<(String, ContextValue)> {
    let tag = |key: &str, value: Option<&str>| {
        let value = context_value(value.unwrap_or_default());
        (as_pattern("", key).text, value)
    };
    let part = |names: [&str; 2]| {
        let is_named = |key: &str| names.iter().any(|name| key.eq_ignore_ascii_case(name));
        let (_, value) = found.entries().find(|(key, _)| is_named(key))?;
        value.node.text()
    };
    match part(["key", "tagKey"]) {
        Some(key) => vec![tag(key, part(["value", "tagValue"]))],
        None if found.node.is_map() => found
            .entries()
            .map(|(key, value)| tag(key, value.node.text()))
            .collect(),
        None => vec![("*".to_owned(), of_some_value())],
    }
}

fn context_value(text: &str) -> ContextValue {
    if has_placeholder(text) {
        of_some_value()
    } else {
        ContextValue::One(text.to_owned())
    }
}

fn of_some_value() -> ContextValue {
    ContextValue::Unset {
        unset: BTreeSet::new(),
    }
}

//! Questions → the least policy that allows them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::keys::RequestKeys;
use super::policy::{KeyState, Keys};
use super::question::Question;
use super::table::{self, KeyType};
use crate::model::{Error, Glob, Result};

/// IAM's limit for a managed policy, white space not counted.
pub const MAX_POLICY_SIZE: usize = 6144;
/// IAM has been seen to refuse a policy just under its limit.
const SPLIT_SIZE: usize = MAX_POLICY_SIZE - 144;
const MAX_SID_WORDS: usize = 7;

/// By operator, then key.
type Conditions = BTreeMap<String, BTreeMap<String, Vec<String>>>;

/// One action on one resource pattern, under the conditions that its request is known to meet.
#[derive(Debug, Clone)]
pub struct ActionGrant {
    action: String,
    resource: String,
    conditions: Conditions,
    reason: String,
    /// The resource type, or empty for `*`.
    kind: String,
}

/// An identity policy that iamready writes.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct PolicyDocument {
    version: &'static str,
    pub statement: Vec<Allow>,
}

/// A statement of a [`PolicyDocument`].
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Allow {
    pub sid: String,
    effect: &'static str,
    pub action: Vec<String>,
    pub resource: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub condition: Conditions,
}

impl ActionGrant {
    pub fn new(question: &Question, keys: &RequestKeys<'_>) -> Self {
        let mut conditions = Conditions::new();
        for key in question.context.keys() {
            let (set, values) = match keys.get(&key.to_lowercase()) {
                KeyState::One(value) => ("", vec![literal(value)]),
                KeyState::Many(values) => (
                    "ForAllValues:",
                    values.iter().map(|value| literal(value)).collect(),
                ),
                KeyState::Present => {
                    conditions
                        .entry("Null".to_owned())
                        .or_default()
                        .insert(key.clone(), vec!["false".to_owned()]);
                    continue;
                }
                KeyState::Absent | KeyState::Unknown => continue,
            };
            let test = match table::key_type(key) {
                KeyType::Bool => "Bool",
                _ if values.iter().any(|value| value.contains(['*', '?'])) => "StringLike",
                _ => "StringEquals",
            };
            conditions
                .entry(format!("{set}{test}"))
                .or_default()
                .insert(key.clone(), values);
        }
        let kind = question
            .kind
            .map(|kind| kind.name.clone())
            .unwrap_or_default();
        Self {
            action: question.action.name.clone(),
            resource: literal(&question.resource.text),
            conditions,
            reason: question.need.reason.clone(),
            kind,
        }
    }

    /// For grants of the same action.
    fn covers(&self, other: &Self) -> bool {
        let also_tests = |operator, key, values| {
            other
                .conditions
                .get(operator)
                .and_then(|keys| keys.get(key))
                == Some(values)
        };
        let no_stricter = self.conditions.iter().all(|(operator, keys)| {
            keys.iter()
                .all(|(key, values)| also_tests(operator, key, values))
        });
        // A `?` here would match a `*` there as a character, though it covers far less.
        no_stricter
            && (self.resource == other.resource
                || (!self.resource.contains('?')
                    && Glob::new(&self.resource).matches(&other.resource)))
    }
}

/// Keeps a user's `${` from being read as a policy variable.
fn literal(text: &str) -> String {
    text.replace("${", "${$}{")
}

impl PolicyDocument {
    /// Actions with the same resources and conditions share a statement. The order depends only on the content.
    pub fn new(grants: Vec<ActionGrant>) -> Self {
        let mut by_action: BTreeMap<String, Vec<ActionGrant>> = BTreeMap::new();
        for grant in grants {
            let kept = by_action.entry(grant.action.clone()).or_default();
            if !kept.iter().any(|wider| wider.covers(&grant)) {
                kept.retain(|narrower| !grant.covers(narrower));
                kept.push(grant);
            }
        }
        let mut groups: BTreeMap<(BTreeSet<&String>, &Conditions), Vec<&ActionGrant>> =
            BTreeMap::new();
        for grants in by_action.values() {
            let mut by_conditions: BTreeMap<&Conditions, Vec<&ActionGrant>> = BTreeMap::new();
            for grant in grants {
                by_conditions
                    .entry(&grant.conditions)
                    .or_default()
                    .push(grant);
            }
            for (conditions, grants) in by_conditions {
                groups
                    .entry((
                        grants.iter().map(|grant| &grant.resource).collect(),
                        conditions,
                    ))
                    .or_default()
                    .extend(grants);
            }
        }
        let statements = groups
            .into_iter()
            .map(|((resources, conditions), grants)| Allow {
                sid: sid(&grants),
                effect: "Allow",
                action: grants
                    .iter()
                    .map(|grant| grant.action.clone())
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .collect(),
                resource: resources.into_iter().cloned().collect(),
                condition: conditions.clone(),
            });
        Self::of(statements.collect())
    }

    /// Numbers the Sids that would stand twice.
    fn of(mut statement: Vec<Allow>) -> Self {
        let mut taken = BTreeSet::new();
        for allow in &mut statement {
            let base = allow.sid.clone();
            for number in 2.. {
                if taken.insert(allow.sid.clone()) {
                    break;
                }
                allow.sid = format!("{base}{number}");
            }
        }
        Self {
            version: "2012-10-17",
            statement,
        }
    }

    /// Changes its resources and the values in its conditions into patterns that cover them.
    pub fn widen(&mut self, wider: &dyn Fn(&str) -> String) {
        for allow in &mut self.statement {
            let resources: BTreeSet<String> = allow.resource.iter().map(|it| wider(it)).collect();
            allow.resource = resources.into_iter().collect();
            for (operator, keys) in std::mem::take(&mut allow.condition) {
                for (key, values) in keys {
                    let patterns: Vec<String> = values.iter().map(|it| wider(it)).collect();
                    let operator = if patterns == values {
                        operator.clone()
                    } else {
                        operator.replace("Equals", "Like")
                    };
                    allow
                        .condition
                        .entry(operator)
                        .or_default()
                        .insert(key, patterns);
                }
            }
        }
    }

    pub fn to_json(&self) -> String {
        // IAM takes only Latin-1 in a policy's text, so all else is written as escapes.
        let json = serde_json::to_string_pretty(self).unwrap_or_default();
        let mut escaped = String::with_capacity(json.len());
        for unit in json.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte) if byte < 0x7f => escaped.push(byte.into()),
                _ => escaped.push_str(&format!("\\u{unit:04x}")),
            }
        }
        escaped + "\n"
    }

    /// As IAM counts it.
    pub fn size(&self) -> usize {
        self.to_json()
            .chars()
            .filter(|c| !c.is_whitespace())
            .count()
    }

    /// The same grants, as few policies as a first fit gives, each within IAM's limit.
    pub fn split(self) -> Result<Vec<Self>> {
        let mut parts: Vec<Vec<Allow>> = Vec::new();
        let mut waiting: Vec<Allow> = self.statement.into_iter().rev().collect();
        while let Some(allow) = waiting.pop() {
            let fits = |part: &[Allow]| {
                Self::of([part, std::slice::from_ref(&allow)].concat()).size() <= SPLIT_SIZE
            };
            if let Some(part) = parts.iter_mut().find(|part| fits(part)) {
                part.push(allow);
            } else if fits(&[]) {
                parts.push(vec![allow]);
            } else {
                waiting.extend(halves(allow)?);
            }
        }
        Ok(parts.into_iter().map(Self::of).collect())
    }
}

/// The second half first, for a stack.
fn halves(mut first: Allow) -> Result<[Allow; 2]> {
    let mut second = first.clone();
    let weight = |list: &[String]| {
        if list.len() > 1 {
            list.iter().map(String::len).sum()
        } else {
            0
        }
    };
    match (weight(&first.action), weight(&first.resource)) {
        (0, 0) => {
            return Err(Error::new(format!(
                "the statement {} alone is too large for a policy",
                first.sid
            ))
            .cure("shorten its resource or context"));
        }
        (actions, resources) if actions >= resources => {
            second.action = first.action.split_off(first.action.len() / 2)
        }
        _ => second.resource = first.resource.split_off(first.resource.len() / 2),
    }
    Ok([second, first])
}

/// The reason, where the statement has just one; else what it is about.
fn sid(grants: &[&ActionGrant]) -> String {
    let reasons: BTreeSet<&str> = grants.iter().map(|grant| grant.reason.as_str()).collect();
    let kinds: BTreeSet<&str> = grants
        .iter()
        .map(|grant| grant.kind.as_str())
        .filter(|kind| !kind.is_empty())
        .collect();
    let service = grants
        .first()
        .and_then(|grant| grant.action.split(':').next())
        .unwrap_or_default();
    let phrase = match reasons.first() {
        Some(reason) if reasons.len() == 1 => reason
            .split([',', ';', ':', '('])
            .next()
            .unwrap_or(reason)
            .replace('\'', ""),
        _ if kinds.is_empty() => "Actions that take no resource".to_owned(),
        _ => format!(
            "{service} on {}",
            kinds.into_iter().take(3).collect::<Vec<_>>().join(" ")
        ),
    };
    let words = phrase
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(MAX_SID_WORDS);
    let sid: String = words
        .flat_map(|word| {
            word.chars().enumerate().map(|(index, c)| {
                if index == 0 {
                    c.to_ascii_uppercase()
                } else {
                    c
                }
            })
        })
        .take(80)
        .collect();
    if sid.is_empty() {
        "Allow".to_owned()
    } else {
        sid
    }
}

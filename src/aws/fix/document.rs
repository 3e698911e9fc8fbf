//! An identity policy that iamready writes.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::grant::{ActionGrant, Conditions};
use super::merge::{Distinct, Group, Merging};
use super::sid::sid;
use crate::aws::escalation;
use crate::model::Escalation;

/// IAM's limit for a managed policy, white space not counted.
pub const MAX_POLICY_SIZE: usize = 6144;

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
    #[serde(skip_serializing_if = "Conditions::is_empty")]
    pub condition: Conditions,
    /// The ways in which it lets its holder come by more.
    #[serde(skip)]
    escalations: Vec<Escalation>,
}

impl PolicyDocument {
    /// In as few statements as grant no more. The order depends only on the content.
    pub fn new(grants: Vec<ActionGrant>) -> Self {
        let distinct = Distinct::new(grants);
        let by_service = Self::merged(&distinct, Merging::WithinServices);
        if by_service.least_size() > MAX_POLICY_SIZE || by_service.fits() {
            return by_service;
        }
        let shortest = Self::merged(&distinct, Merging::AcrossServices);
        if shortest.fits() {
            shortest
        } else {
            by_service
        }
    }

    /// With a statement for each set of resources, to hold [`Self::new`] against.
    pub fn unmerged(grants: Vec<ActionGrant>) -> Self {
        Self::merged(&Distinct::new(grants), Merging::Alike)
    }

    fn merged(distinct: &Distinct, merging: Merging) -> Self {
        Self::of(distinct.groups(merging).iter().map(Allow::new).collect())
    }

    /// However its statements are merged, each resource stands once.
    fn least_size(&self) -> usize {
        let resources = self.statement.iter().flat_map(|allow| &allow.resource);
        let distinct: HashSet<&String> = resources.collect();
        distinct.into_iter().map(size_of).sum()
    }

    /// Numbers the Sids that would stand twice.
    pub(super) fn of(mut statement: Vec<Allow>) -> Self {
        let (mut taken, mut counts) = (HashSet::new(), HashMap::<String, usize>::new());
        for allow in &mut statement {
            let base = allow.sid.clone();
            let count = counts.entry(base.clone()).or_insert(1);
            while !taken.insert(allow.sid.clone()) {
                *count += 1;
                allow.sid = format!("{base}{count}");
            }
        }
        Self {
            version: "2012-10-17",
            statement,
        }
    }

    /// The ways in which it lets its holder come by more.
    pub fn escalations(&self) -> Vec<Escalation> {
        let all = self.statement.iter().flat_map(|allow| &allow.escalations);
        Escalation::merged(all.cloned())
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
        in_ascii(&serde_json::to_string_pretty(self).unwrap_or_default()) + "\n"
    }

    /// As IAM counts it.
    pub fn size(&self) -> usize {
        size_of(self)
    }

    /// Whether IAM takes it as one managed policy.
    pub fn fits(&self) -> bool {
        self.size() <= MAX_POLICY_SIZE
    }
}

impl Allow {
    fn new(group: &Group<'_>) -> Self {
        let narrows = |key: &str| {
            let tests = group.conditions.iter().filter(|(it, _)| *it != "Null");
            let mut keys = tests.flat_map(|(_, tests)| tests.keys());
            keys.any(|own| own.to_lowercase().starts_with(key))
        };
        let escalations = group.grants.iter().filter_map(|grant| {
            let kind = escalation::through(&grant.action.name, &grant.resource, &narrows)?;
            Some(Escalation {
                variables: grant.unset.clone(),
                ..Escalation::new(kind, &grant.action.name)
            })
        });
        Self {
            sid: sid(group),
            effect: "Allow",
            action: group.actions.iter().map(ToString::to_string).collect(),
            resource: group.resources.iter().map(ToString::to_string).collect(),
            condition: group.conditions.clone(),
            escalations: Escalation::merged(escalations),
        }
    }
}

/// How many characters IAM counts for a part of a policy.
pub(super) fn size_of(part: &impl Serialize) -> usize {
    let json = in_ascii(&serde_json::to_string(part).unwrap_or_default());
    json.chars().filter(|c| !c.is_whitespace()).count()
}

/// IAM takes only Latin-1 in a policy's text, so all else is written as escapes.
fn in_ascii(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte < 0x7f => escaped.push(byte.into()),
            _ => escaped.push_str(&format!("\\u{unit:04x}")),
        }
    }
    escaped
}

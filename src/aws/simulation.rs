//! Questions for AWS's policy simulator and its answers, free of SDK types so that snapshots can keep them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::keys::RequestKeys;
use super::policy::KeyState;
use super::question::Question;
use super::table::{self, KeyType};
use crate::model::{ContextValue, Unread};

/// Sent for a key that is known to be present, so that `Null` tests come out as they do locally.
pub const STAND_IN: &str = "iamready-unknown-value";

/// Ordered so that the queries that can share a call stand together.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Query {
    /// Only values and lists: the simulator counts every other key as absent.
    pub context: Arc<BTreeMap<String, ContextValue>>,
    pub resource: String,
    pub action: String,
}

impl Query {
    /// Whether its resource, or a key or value in its context, passes the test.
    pub fn has_text(&self, test: &dyn Fn(&str) -> bool) -> bool {
        let in_value = |value: &ContextValue| match value {
            ContextValue::One(text) => test(text),
            ContextValue::Many(texts) => texts.iter().any(|text| test(text)),
            ContextValue::Absent | ContextValue::Unset { .. } => false,
        };
        test(&self.resource)
            || self
                .context
                .iter()
                .any(|(key, value)| test(key) || in_value(value))
    }
}

/// What IAM's policy simulator said of one query.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Answer {
    pub decision: Simulated,
    pub organization: Refusal,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub boundary_refuses: bool,
    /// Over-reports: it holds the keys of statements about other actions too.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub missing_keys: BTreeSet<String>,
    /// The policies that matched. Beside a Deny these may hold an Allow.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub policies: BTreeSet<String>,
}

/// The simulator's `EvalDecision`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Simulated {
    ExplicitDeny,
    ImplicitDeny,
    Allowed,
}

/// Whether the organization's SCPs refuse a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Refusal {
    /// The answer had no word on it, which is not a "no".
    Unsaid,
    No,
    /// They refuse the action on one of the call's ARNs, and the simulator does not say which.
    Perhaps,
    Yes,
}

pub type Answers = BTreeMap<Query, Result<Answer, Unread>>;

impl Query {
    pub fn new(question: &Question, keys: &RequestKeys<'_>) -> Self {
        let sent = keys.stated().filter_map(|(key, state)| {
            let value = match state {
                KeyState::One(value) => ContextValue::One(value.to_owned()),
                KeyState::Many(values) if !values.is_empty() => ContextValue::Many(values.to_vec()),
                KeyState::Present if table::key_type(key) == KeyType::List => {
                    ContextValue::Many(vec![STAND_IN.to_owned()])
                }
                KeyState::Present => ContextValue::One(STAND_IN.to_owned()),
                KeyState::Many(_) | KeyState::Absent | KeyState::Unknown => return None,
            };
            Some((key.to_owned(), value))
        });
        // The simulator would deny a corrected pair even to an administrator; `*` is the nearest that it can answer.
        let resource = if is_approximate(question) {
            "*"
        } else {
            &*question.witness
        };
        Self {
            context: Arc::new(sent.collect()),
            resource: resource.to_owned(),
            action: question.action.name.clone(),
        }
    }
}

/// Whether the simulator is asked about `*` in place of the witness.
pub fn is_approximate(question: &Question) -> bool {
    question.kind.is_some_and(|kind| kind.corrected)
}

impl Answer {
    pub fn organization_refuses(&self) -> bool {
        self.decision != Simulated::Allowed && self.organization >= Refusal::Perhaps
    }
}

//! A policy from a plan or a template, parts of which may be holes.
//!
//! A statement with a hole is widened to all that it could become and marked as doubtful. It then makes unknown just
//! those requests that it could decide.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Dialect, Policy};
use crate::input::{Source, hole};
use crate::model::Unread;

/// Snapshots store this type, so its serialized form is a released format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Draft {
    /// An object, or its JSON as text.
    pub document: Value,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_concealed: bool,
}

#[derive(Clone)]
struct Widened {
    statement: Map<String, Value>,
    doubt: Option<Unread>,
}

/// The items of a list that may be a single item, or null.
pub fn listed(value: &Value) -> &[Value] {
    value.as_array().map_or(
        if value.is_null() {
            &[]
        } else {
            std::slice::from_ref(value)
        },
        Vec::as_slice,
    )
}

impl Draft {
    pub fn new(document: Value) -> Self {
        Self {
            document,
            is_concealed: false,
        }
    }

    /// Whatever the hole stands for may allow anything, and is taken to deny nothing.
    pub fn may_allow(hole: &str) -> Self {
        Self::new(json!({ "Statement": { "Effect": "Allow", "Action": hole, "Resource": "*" } }))
    }

    /// The document as an object. One that is itself a hole has that hole as its statement.
    pub fn object(&self) -> Result<Value, Unread> {
        let text = self.document.as_str();
        let as_hole = || hole::carried(text?).map(|hole| json!({ "Statement": hole }));
        let parsed = text.map_or_else(
            || Some(self.document.clone()),
            |text| serde_json::from_str(text).ok(),
        );
        let parsed = parsed.filter(Value::is_object).or_else(as_hole);
        parsed.ok_or_else(|| Unread::Unsupported("its document is not a JSON object".to_owned()))
    }

    /// With `doubt`, it is not certain to be attached at all.
    pub fn policy(&self, doubt: Option<&Unread>) -> Result<Policy, Unread> {
        let object = self.object()?;
        let statements = listed(&object["Statement"]).iter().enumerate();
        let widened: Vec<(usize, Widened)> = statements
            .flat_map(|(index, one)| widen(one).into_iter().map(move |one| (index, one)))
            .collect();
        let written: Vec<_> = widened.iter().map(|(_, one)| &one.statement).collect();
        let text = json!({ "Version": object["Version"], "Statement": written }).to_string();
        let parsed = Source::new("policy", text)
            .documents()
            .and_then(|documents| {
                documents
                    .first()
                    .map(|document| Policy::parse(document, Dialect::Stored))
                    .transpose()
            });
        let why = |cause| {
            Unread::Unsupported(if self.is_concealed {
                "IAM would refuse it".to_owned()
            } else {
                cause
            })
        };
        let mut policy = parsed
            .map_err(|error| why(error.cause))?
            .ok_or_else(|| why("it is empty".to_owned()))?;
        for (statement, (index, widened)) in policy.statements.iter_mut().zip(widened) {
            if self.is_concealed || !widened.statement.get("Sid").is_some_and(|sid| *sid != "") {
                statement.label = format!("#{}", index + 1);
            }
            (statement.doubt, statement.is_concealed) =
                (doubt.cloned().or(widened.doubt), self.is_concealed);
        }
        Ok(policy)
    }
}

fn widen(statement: &Value) -> Vec<Widened> {
    let Some(fields) = statement.as_object() else {
        let hole = statement
            .as_str()
            .and_then(hole::carried)
            .unwrap_or_else(|| hole::unsupported("a statement is not an object"));
        return widen(&json!({ "Effect": hole, "Action": "*", "Resource": "*" }));
    };
    let mut base = Widened {
        statement: fields.clone(),
        doubt: None,
    };
    base.statement
        .retain(|key, value| !value.is_null() && (key != "Sid" || first_hole(value).is_none()));
    base.drop_open_conditions();
    ["Action", "Resource"]
        .into_iter()
        .for_each(|key| base.drop_open_exceptions(key));
    let variants = base
        .by_effect()
        .into_iter()
        .flat_map(|one| one.split("Action"))
        .flat_map(|one| one.split("Resource"));
    variants.collect()
}

impl Widened {
    fn drop_open_conditions(&mut self) {
        let Some(conditions) = self
            .statement
            .get_mut("Condition")
            .filter(|conditions| first_hole(conditions).is_some())
        else {
            return;
        };
        self.doubt = first_hole(conditions);
        let mut operators = conditions.as_object().cloned().unwrap_or_default();
        operators.retain(|operator, tests| hole::first(operator).is_none() && tests.is_object());
        for tests in operators.values_mut().filter_map(Value::as_object_mut) {
            tests.retain(|key, values| hole::first(key).or_else(|| first_hole(values)).is_none());
        }
        *conditions = operators.into();
    }

    fn drop_open_exceptions(&mut self, key: &str) {
        let negated = format!("Not{key}");
        let Some(exceptions) = self.statement.get(&negated) else {
            return;
        };
        let (open, known) = by_holes(exceptions);
        self.doubt = self
            .doubt
            .take()
            .or(open.into_iter().next().map(|(_, why)| why));
        self.statement.remove(&negated);
        if known.is_empty() {
            self.statement.insert(key.to_owned(), "*".into());
        } else {
            self.statement.insert(negated, known.into());
        }
    }

    fn by_effect(self) -> Vec<Self> {
        let Some(why) = self.statement.get("Effect").and_then(first_hole) else {
            return vec![self];
        };
        ["Allow", "Deny"]
            .map(|effect| self.with("Effect", effect.into(), Some(why.clone())))
            .into()
    }

    /// Its known items stay certain, apart from the open ones.
    fn split(self, key: &str) -> Vec<Self> {
        let Some(items) = self
            .statement
            .get(key)
            .filter(|items| !listed(items).is_empty())
        else {
            return vec![self];
        };
        let (open, known) = by_holes(items);
        let certain = (!known.is_empty()).then(|| self.with(key, known.into(), None));
        let why = open.first().map(|(_, why)| why.clone());
        let doubtful = why.map(|why| {
            self.with(
                key,
                open.into_iter().map(|(text, _)| text).collect(),
                Some(why),
            )
        });
        certain.into_iter().chain(doubtful).collect()
    }

    fn with(&self, key: &str, value: Value, doubt: Option<Unread>) -> Self {
        let mut statement = self.statement.clone();
        statement.insert(key.to_owned(), value);
        Self {
            statement,
            doubt: self.doubt.clone().or(doubt),
        }
    }
}

/// A list's open items at their widest, and its known ones.
fn by_holes(items: &Value) -> (Vec<(String, Unread)>, Vec<Value>) {
    let (mut open, mut known) = (Vec::new(), Vec::new());
    for item in listed(items) {
        match item
            .as_str()
            .map(|text| (hole::widened(text), hole::first_foreign(text)))
        {
            Some((text, Some(why))) => open.push((text, why)),
            Some((text, None)) => known.push(text.into()),
            None => known.push(item.clone()),
        }
    }
    (open, known)
}

fn first_hole(value: &Value) -> Option<Unread> {
    match value {
        Value::String(text) => hole::first(text),
        Value::Array(items) => items.iter().find_map(first_hole),
        Value::Object(entries) => entries
            .iter()
            .find_map(|(key, value)| hole::first(key).or_else(|| first_hole(value))),
        _ => None,
    }
}

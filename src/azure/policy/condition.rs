//! One rule's condition and expressions, against one resource.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::operators::Operator;
use super::resource::{Sent, plain_location};
use super::rows::Parameters;
use crate::azure::open;
use crate::azure::template::expression::Expression;
use crate::azure::template::values::entry;
use crate::model::Truth;
use crate::model::reason::PolicyField;

const MALFORMED: &str = "a condition of another form";
/// Azure takes no longer list in a `count`.
const MOST_COUNTED: usize = 100;

/// Why there is no value.
enum Lack {
    /// The resource may or may not have the field.
    Open,
    /// It takes this field or function, which is not evaluated.
    Foreign(String),
}

pub struct Evaluation<'a> {
    parameters: &'a Parameters,
    resource: Option<&'a Sent>,
    /// The item that a `count` is at.
    current: Option<Json>,
    /// The fields that were looked at, each with whether it is known.
    pub fields: BTreeSet<(PolicyField, bool)>,
    /// What was met and not evaluated.
    pub foreign: BTreeSet<String>,
}

fn foreign<T>(what: &str) -> Result<T, Lack> {
    Err(Lack::Foreign(what.to_owned()))
}

/// `None` for a field that is not evaluated.
pub fn field_named(name: &str) -> Option<PolicyField> {
    let tag = |key: &str| {
        let quoted = key.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
        PolicyField::Tag(quoted.map_or(key.to_owned(), |it| it.replace("''", "'")))
    };
    match name.to_lowercase().as_str() {
        "type" => Some(PolicyField::Type),
        "name" => Some(PolicyField::Name),
        "location" => Some(PolicyField::Location),
        "tags" => Some(PolicyField::Tags),
        lower if lower.starts_with("tags.") => name.get(5..).map(tag),
        lower if lower.starts_with("tags[") => name.get(5..)?.strip_suffix(']').map(tag),
        _ => None,
    }
}

impl<'a> Evaluation<'a> {
    pub fn new(parameters: &'a Parameters, resource: Option<&'a Sent>) -> Self {
        Self {
            parameters,
            resource,
            current: None,
            fields: BTreeSet::new(),
            foreign: BTreeSet::new(),
        }
    }

    /// A written value with its expressions evaluated, if they can be.
    pub fn resolved(&mut self, written: &Json) -> Option<Json> {
        self.value(written).ok()
    }

    /// Whether the condition comes out as `wanted`. What is not evaluated counts against that, so `True` holds whatever
    /// it is. Every part is visited, so that `foreign` is whole.
    pub fn comes_to(&mut self, condition: &Json, wanted: bool) -> Truth {
        let inner = entry(condition, "not");
        if !inner.is_null() {
            return self.comes_to(inner, !wanted);
        }
        for (key, takes_all) in [("allOf", wanted), ("anyOf", !wanted)] {
            if let Some(parts) = entry(condition, key).as_array() {
                let truths = Vec::from_iter(parts.iter().map(|it| self.comes_to(it, wanted)));
                return if takes_all {
                    Truth::all(truths)
                } else {
                    Truth::any(truths)
                };
            }
        }
        match self.comparison(condition) {
            Ok(truth) if wanted => truth,
            Ok(truth) => !truth,
            Err(Lack::Open) => Truth::Unknown,
            Err(Lack::Foreign(what)) => {
                self.foreign.insert(what);
                Truth::False
            }
        }
    }

    fn comparison(&mut self, condition: &Json) -> Result<Truth, Lack> {
        let mut entries = condition.as_object().into_iter().flatten();
        let found = entries.find_map(|(key, it)| Some((Operator::named(key)?, it)));
        let Some((operator, written)) = found else {
            return foreign(MALFORMED);
        };
        let wanted = self.value(written);
        let compare = |own: &Json, wanted: &Json| {
            operator.compare(own, wanted).map_or(foreign(MALFORMED), Ok)
        };
        let [field, value, count] = ["field", "value", "count"].map(|key| entry(condition, key));
        if !count.is_null() {
            let (counts, wanted) = (self.counts(count)?, wanted?);
            let each = counts.map(|it| compare(&it.to_string().into(), &wanted));
            let truths = each.collect::<Result<BTreeSet<_>, _>>()?;
            let only = truths.first().filter(|_| truths.len() == 1);
            return Ok(only.copied().unwrap_or(Truth::Unknown));
        }
        if !entry(condition, "source").is_null() {
            return foreign("source");
        }
        if field.is_null() {
            return compare(&self.value(value)?, &wanted?);
        }
        let name = self.value(field)?;
        let name = name.as_str().unwrap_or(MALFORMED);
        let Some(field) = field_named(name) else {
            return foreign(name);
        };
        match (field, wanted?) {
            (PolicyField::Tags, Json::String(key)) if operator.name == "containskey" => {
                let is_there = !self.field(PolicyField::Tag(key))?.is_null();
                Ok((is_there != operator.is_negated).into())
            }
            (PolicyField::Location, wanted) => {
                compare(&self.field(PolicyField::Location)?, &as_locations(wanted))
            }
            (field, wanted) => compare(&self.field(field)?, &wanted),
        }
    }

    /// How many items of a list may meet a condition.
    fn counts(&mut self, count: &Json) -> Result<std::ops::RangeInclusive<usize>, Lack> {
        if let Some(field) = entry(count, "field").as_str() {
            return foreign(field);
        }
        let items = match self.value(entry(count, "value"))? {
            Json::Array(items) if self.current.is_none() && items.len() <= MOST_COUNTED => items,
            _ => return foreign("count"),
        };
        let condition = entry(count, "where");
        if condition.is_null() {
            return Ok(items.len()..=items.len());
        }
        let (earlier, mut least, mut most) = (std::mem::take(&mut self.foreign), 0, 0);
        for item in items {
            self.current = Some(item);
            let truth = self.comes_to(condition, true);
            least += usize::from(truth == Truth::True);
            most += usize::from(truth != Truth::False);
        }
        self.current = None;
        match std::mem::replace(&mut self.foreign, earlier).first() {
            Some(what) => foreign(what),
            None => Ok(least..=most),
        }
    }

    fn field(&mut self, field: PolicyField) -> Result<Json, Lack> {
        let Some(resource) = self.resource else {
            return Err(Lack::Open);
        };
        let tags = &resource.tags;
        let value = match &field {
            PolicyField::Type => Some(resource.kind.as_str().into()),
            PolicyField::Name => Some(resource.name.as_str().into()),
            PolicyField::Location => Some(resource.location.as_deref().map(plain_location).into()),
            PolicyField::Tag(key) => match tags.known.get(&key.to_lowercase()) {
                Some(value) => value.as_deref().map(Json::from),
                None => (!tags.may_be_more).then_some(Json::Null),
            },
            PolicyField::Tags if tags.may_be_more => None,
            PolicyField::Tags if tags.known.is_empty() => Some(Json::Null),
            PolicyField::Tags => (tags.known.iter())
                .map(|(key, it)| Some((key.clone(), it.clone().filter(|it| !open::is_open(it))?)))
                .collect::<Option<Json>>(),
        };
        let is_known = (value.as_ref()).is_some_and(|it| !it.as_str().is_some_and(open::is_open));
        self.fields.insert((field, is_known));
        value.ok_or(Lack::Open)
    }

    fn value(&mut self, written: &Json) -> Result<Json, Lack> {
        match written {
            Json::String(text) => match Expression::parse(text) {
                Ok(expression) => self.expression(&expression),
                Err(_) => foreign("an expression that cannot be read"),
            },
            Json::Array(items) => items.iter().map(|it| self.value(it)).collect(),
            other => Ok(other.clone()),
        }
    }

    fn expression(&mut self, expression: &Expression) -> Result<Json, Lack> {
        match expression {
            Expression::Text(text) => Ok(text.as_str().into()),
            Expression::Number(number) => Ok(number.to_string().into()),
            Expression::Call(name, arguments) => {
                let values = arguments.iter().map(|it| self.expression(it));
                let values = values.collect::<Result<Vec<_>, _>>()?;
                self.call(name, &values)
            }
            Expression::Access(start, keys) => {
                let mut value = self.expression(start)?;
                for key in keys {
                    let key = self.expression(key)?;
                    value = entry(&value, key.as_str().unwrap_or_default()).clone();
                }
                Ok(value)
            }
        }
    }

    fn call(&mut self, name: &str, arguments: &[Json]) -> Result<Json, Lack> {
        let size = |value: &Json| match value {
            Json::String(text) if open::is_open(text) => Err(Lack::Open),
            Json::String(text) => Ok(text.chars().count()),
            Json::Array(items) => Ok(items.len()),
            other => Ok(other.as_object().map_or(0, |all| all.len())),
        };
        match (name, arguments) {
            ("parameters", [Json::String(key)]) => match self.parameters.get(&key.to_lowercase()) {
                Some(value) => Ok(value.clone()),
                None => foreign(&format!("the parameter {key}, which has no value")),
            },
            ("field", [Json::String(key)]) => match field_named(key) {
                Some(field) => self.field(field),
                None => foreign(key),
            },
            ("current", _) => self.current.clone().map_or(foreign("current()"), Ok),
            ("concat", [Json::Array(_), ..]) => {
                let lists = arguments.iter().filter_map(Json::as_array);
                Ok(lists.flatten().cloned().collect())
            }
            ("concat", _) => {
                Ok(String::from_iter(arguments.iter().filter_map(Json::as_str)).into())
            }
            ("tolower", [Json::String(text)]) => Ok(text.to_lowercase().into()),
            ("toupper", [Json::String(text)]) if open::is_open(text) => Err(Lack::Open),
            ("toupper", [Json::String(text)]) => Ok(text.to_uppercase().into()),
            ("length", [value]) => Ok(size(value)?.to_string().into()),
            ("empty", [value]) => Ok((size(value)? == 0).to_string().into()),
            _ => foreign(&format!("{name}()")),
        }
    }
}

fn as_locations(value: Json) -> Json {
    match value {
        Json::String(text) => plain_location(&text).into(),
        Json::Array(items) => items.into_iter().map(as_locations).collect(),
        other => other,
    }
}

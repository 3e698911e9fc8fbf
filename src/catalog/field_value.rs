//! Conditions on a document's fields, and values that come from them.
//!
//! The doc comments on the written types become the JSON Schema's descriptions.

use std::borrow::Cow;
use std::collections::BTreeSet;

use regex_lite::Regex;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use super::field_reader::{FieldReader, Unset};
use super::field_test::{FieldTest, verify_path};
use crate::input::Fields;
use crate::input::placeholder::has_placeholder;
use crate::model::{Error, Result, Truth};

/// Holds when both of its lists of tests do.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldCondition {
    /// Lists, of whose items one has to pass. Paths then start at the item, or with / at the top.
    #[serde(default)]
    each: Vec<String>,
    /// At least one holds: PATH is set, PATH.* is a map with a key, or PATH=GLOB matches.
    #[serde(default)]
    if_field: Vec<String>,
    /// None holds.
    #[serde(default)]
    unless_field: Vec<String>,
}

/// Ways to come by values. The first that gives any counts.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct FieldValues(Vec<FieldValue>);

/// Where values come from.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FieldValue {
    /// Lists, each of whose items gives values. Paths then start at the item, or with / at the top.
    #[serde(default)]
    each: Vec<String>,
    /// Every value of these fields.
    #[serde(default)]
    from: Vec<String>,
    /// The fields to take where those have none.
    #[serde(default)]
    or: Vec<String>,
    /// Only values that this regular expression matches in full.
    r#match: Option<Expression>,
    /// What to make of each value: $0 is all of it, and ${1} the first group of `match`.
    r#as: Option<String>,
    /// The value where the fields have none.
    value: Option<String>,
    /// What is so where the fields have none.
    otherwise: Option<Blank>,
    /// Only if at least one holds.
    #[serde(default)]
    if_field: Vec<String>,
    /// Only if none holds.
    #[serde(default)]
    unless_field: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Blank {
    /// There is no such value: a request lacks the key.
    Absent,
    /// There is one, and the files do not show it.
    Unknown,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
struct Expression(Regex);

/// What a rule found.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Found {
    /// It may hold placeholders.
    Text(String),
    Absent,
    Unknown,
}

impl TryFrom<String> for Expression {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        Regex::new(&format!("^(?:{text})$")).map(Self)
    }
}

impl JsonSchema for FieldValues {
    fn schema_name() -> Cow<'static, str> {
        "FieldValues".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let one = generator.subschema_for::<FieldValue>();
        schemars::json_schema!({
            "description": "One way to come by values, or several, of which the first that gives any counts.",
            "anyOf": [one, { "type": "array", "items": one }],
        })
    }
}

impl Found {
    pub fn into_text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Absent | Self::Unknown => None,
        }
    }
}

impl FieldCondition {
    pub(super) fn any_holds<'a>(
        conditions: &[Self],
        reader: &mut FieldReader<'a>,
        document: Fields<'a>,
    ) -> Result<Truth> {
        let mut any = Truth::False;
        for condition in conditions {
            for item in reader.items(&condition.each, document)? {
                any = any.max(reader.holds(&condition.if_field, &condition.unless_field, item)?);
            }
        }
        Ok(any)
    }

    pub(super) fn verify(&self) -> Result<()> {
        verify_all(&self.each, [&self.if_field, &self.unless_field])
    }

    /// Its paths and tests.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &String> {
        [&self.each, &self.if_field, &self.unless_field]
            .into_iter()
            .flatten()
    }
}

impl FieldValues {
    pub(super) fn find<'a>(
        &self,
        reader: &mut FieldReader<'a>,
        document: Fields<'a>,
    ) -> Result<BTreeSet<Found>> {
        let mut all = BTreeSet::new();
        for way in &self.0 {
            for item in reader.items(&way.each, document)? {
                all.extend(way.find(reader, item)?);
            }
            if !all.is_empty() {
                break;
            }
        }
        Ok(all)
    }

    pub(super) fn texts<'a>(
        &self,
        reader: &mut FieldReader<'a>,
        document: Fields<'a>,
    ) -> Result<Vec<String>> {
        let found = self.find(reader, document)?.into_iter();
        Ok(found.filter_map(Found::into_text).collect())
    }

    pub(super) fn verify(&self) -> Result<()> {
        for way in &self.0 {
            if way.from.is_empty() && way.value.is_none() && way.otherwise.is_none() {
                return Err(Error::new("nothing says where the value comes from")
                    .cure("add `from`, `value` or `otherwise`"));
            }
            let paths = way.each.iter().chain(&way.from).chain(&way.or);
            verify_all(paths, [&way.if_field, &way.unless_field])?;
        }
        Ok(())
    }

    /// Their paths and tests.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &String> {
        let lists = self.0.iter().flat_map(|way| {
            [
                &way.each,
                &way.from,
                &way.or,
                &way.if_field,
                &way.unless_field,
            ]
        });
        lists.flatten()
    }
}

impl FieldValue {
    fn find<'a>(&self, reader: &mut FieldReader<'a>, item: Fields<'a>) -> Result<Vec<Found>> {
        if self
            .from
            .iter()
            .any(|path| self.is_for_other_shape(path, item))
        {
            return Ok(Vec::new());
        }
        let mut texts = reader.texts(&self.from, item)?;
        if texts.is_empty() {
            texts = reader.texts(&self.or, item)?;
        }
        let fallback = match (&self.value, self.otherwise) {
            (None, None) => None,
            _ if reader.unset == Unset::IsUnknown => Some(Found::Unknown),
            (Some(value), _) => Some(Found::Text(value.clone())),
            (None, Some(Blank::Absent)) => Some(Found::Absent),
            (None, Some(Blank::Unknown)) => Some(Found::Unknown),
        };
        let found: Vec<Found> = if texts.is_empty() {
            fallback.into_iter().collect()
        } else {
            let shaped = texts.into_iter().filter_map(|text| self.shaped(text));
            shaped.collect()
        };
        if found.is_empty() {
            return Ok(found);
        }
        Ok(
            match reader.holds(&self.if_field, &self.unless_field, item)? {
                Truth::False => Vec::new(),
                // A rule's own value is only as certain as its condition.
                Truth::Unknown if self.from.is_empty() => vec![Found::Unknown],
                Truth::Unknown | Truth::True => found,
            },
        )
    }

    /// A field that is either a map or a list has a way for each, and a test of `PATH.*` tells them apart.
    fn is_for_other_shape(&self, path: &str, item: Fields<'_>) -> bool {
        let is_map = |test: &String| match FieldTest::new(test) {
            own @ FieldTest::HasKeys(map) if path.starts_with(map) => Some(own.holds(item)),
            _ => None,
        };
        matches!(self.if_field.as_slice(), [only] if is_map(only) == Some(false))
            || self.unless_field.iter().any(|it| is_map(it) == Some(true))
    }

    fn shaped(&self, text: String) -> Option<Found> {
        let Some(Expression(expression)) = &self.r#match else {
            let shape = self.r#as.as_ref();
            return Some(Found::Text(
                shape.map_or(text.clone(), |shape| shape.replace("$0", &text)),
            ));
        };
        let Some(groups) = expression.captures(&text) else {
            return has_placeholder(&text).then_some(Found::Unknown);
        };
        let mut shaped = String::new();
        groups.expand(self.r#as.as_deref().unwrap_or("$0"), &mut shaped);
        (!shaped.is_empty()).then_some(Found::Text(shaped))
    }
}

/// Finds a path or test that is not well formed.
pub(super) fn verify_all<'a>(
    paths: impl IntoIterator<Item = &'a String>,
    tests: [&Vec<String>; 2],
) -> Result<()> {
    paths.into_iter().try_for_each(|path| verify_path(path))?;
    let mut tests = tests.into_iter().flatten();
    tests.try_for_each(|test| FieldTest::verify(test))
}

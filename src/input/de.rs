//! Nodes → types, through serde. Errors carry a line and a suggestion, and never quote a value.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Document, Node, Value};
use crate::model::{Error, Result};

impl Document {
    /// Reads the document into a type. Errors name the line and never quote a value.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.root).map_err(|Mismatch { error, line }| {
            error.at(&self.origin.on_line(line.unwrap_or(self.root.line)))
        })
    }
}

/// A value with the line it stands on. It can be read from a node only.
#[derive(Debug, Clone)]
pub struct Spanned<T> {
    pub line: usize,
    pub value: T,
}

const SPANNED: &str = "$iamready::Spanned";

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct LineThenValue<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for LineThenValue<T> {
            type Value = Spanned<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a value with its line")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Spanned<T>, A::Error> {
                let (line, value) = map
                    .next_entry()?
                    .ok_or_else(|| de::Error::custom("a value is missing"))?;
                Ok(Spanned { line, value })
            }
        }
        deserializer.deserialize_newtype_struct(SPANNED, LineThenValue(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for Spanned<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// Why a node does not fit the type that it is read into.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Mismatch {
    error: Box<Error>,
    line: Option<usize>,
}

impl Mismatch {
    fn on(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }
}

impl From<Error> for Mismatch {
    fn from(error: Error) -> Self {
        Self {
            error: error.into(),
            line: None,
        }
    }
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Error::new(message.to_string())
            .cure("correct this value")
            .into()
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let found = match found {
            de::Unexpected::Seq => "a list",
            de::Unexpected::Map => "a map",
            de::Unexpected::Unit => "an empty value",
            _ => "a single value",
        };
        let expected = expected.to_string();
        let expected = if expected.starts_with("struct ") {
            "a map"
        } else {
            &expected
        };
        Error::new(format!("{found} does not fit here"))
            .cure(format!("write {expected}"))
            .into()
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Error::unknown("value", variant, expected).into()
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Error::unknown("key", field, expected).into()
    }

    fn missing_field(field: &'static str) -> Self {
        Error::new(format!("the key `{field}` is missing"))
            .cure("add it")
            .into()
    }
}

impl IntoDeserializer<'_, Mismatch> for &Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl Node {
    fn boolean(&self) -> Option<bool> {
        self.text()?.to_ascii_lowercase().parse().ok()
    }

    fn placed<T>(&self, result: Result<T, Mismatch>) -> Result<T, Mismatch> {
        result.map_err(|mismatch| mismatch.on(self.line))
    }
}

/// A map whose key errors point at the key's own line.
struct NodeEntries<'a> {
    rest: std::slice::Iter<'a, (String, Node)>,
    value: Option<&'a Node>,
}

impl<'de> de::MapAccess<'de> for NodeEntries<'_> {
    type Error = Mismatch;

    fn next_key_seed<K: de::DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Mismatch> {
        let Some((key, node)) = self.rest.next() else {
            return Ok(None);
        };
        self.value = Some(node);
        node.placed(seed.deserialize(key.as_str().into_deserializer()))
            .map(Some)
    }

    fn next_value_seed<V: de::DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, Mismatch> {
        let node = self
            .value
            .take()
            .ok_or_else(|| <Mismatch as de::Error>::custom("a value is missing"))?;
        node.placed(seed.deserialize(node))
    }
}

fn entries(node: &Node) -> NodeEntries<'_> {
    NodeEntries {
        rest: node.entries().iter(),
        value: None,
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            match self.text().and_then(|text| text.parse().ok()) {
                Some(number) => self.placed(visitor.$visit(number)),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Mismatch;

    /// Numbers stay text unless a number is asked for, so that none loses a digit.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.placed(match &self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bare(text) | Value::Text(text) => visitor.visit_str(text),
            Value::List(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Value::Map(_) => visitor.visit_map(entries(self)),
        })
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let wrong = || {
            Error::new("this is not a boolean")
                .cure("write true or false")
                .into()
        };
        self.placed(
            self.boolean()
                .map_or_else(|| Err(wrong()), |value| visitor.visit_bool(value)),
        )
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    /// A single value may stand for a list of one.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.placed(SeqDeserializer::new(self.items().iter()).deserialize_any(visitor))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.value {
            Value::Null | Value::Map(_) => self.placed(visitor.visit_map(entries(self))),
            Value::List(_) => {
                self.placed(Err(de::Error::invalid_type(de::Unexpected::Seq, &visitor)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.placed(if name == SPANNED {
            visitor.visit_map(MapDeserializer::new(std::iter::once((self.line, self))))
        } else {
            visitor.visit_newtype_struct(self)
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.text() {
            Some(text) => self.placed(visitor.visit_enum(text.into_deserializer())),
            None if self.is_map() => {
                self.placed(visitor.visit_enum(MapAccessDeserializer::new(entries(self))))
            }
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    numbers!(deserialize_u32 visit_u32, deserialize_u64 visit_u64, deserialize_i32 visit_i32, deserialize_i64 visit_i64, deserialize_f64 visit_f64);

    serde::forward_to_deserialize_any! {
        i8 i16 u8 u16 f32 char str string bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}

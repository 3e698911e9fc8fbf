//! When a need applies: tests of features and of a manifest's fields.

use std::fmt;

use crate::input::{Node, Value};
use crate::model::{Glob, text};

/// Open when every test holds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gate(Vec<Test>);

/// Holds when "one of `any` is so" comes out as `wanted`.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Test {
    subject: Subject,
    any: Vec<String>,
    wanted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Feature,
    Field,
}

/// What field tests are asked of.
#[derive(Clone, Copy)]
pub enum Fields<'a> {
    Of(&'a Node),
    /// An object with nothing set.
    None,
    /// Any object at all, so every field test can hold.
    Any,
}

impl Gate {
    pub(super) fn require(&mut self, subject: Subject, any: Vec<String>, wanted: bool) {
        self.0.push(Test {
            subject,
            any,
            wanted,
        });
    }

    pub(super) fn is_open(&self, feature_is_on: &dyn Fn(&str) -> bool, fields: Fields<'_>) -> bool {
        self.0.iter().all(|test| match (test.subject, fields) {
            (Subject::Feature, _) => test.any.iter().any(|name| feature_is_on(name)) == test.wanted,
            (Subject::Field, Fields::Of(object)) => {
                test.any.iter().any(|field| field_holds(field, object)) == test.wanted
            }
            (Subject::Field, Fields::None) => !test.wanted,
            (Subject::Field, Fields::Any) => true,
        })
    }

    /// Each test in words, as in "with bastion".
    pub fn describe(&self) -> Vec<String> {
        self.0.iter().map(Test::to_string).collect()
    }
}

fn field_holds(test: &str, object: &Node) -> bool {
    match test.split_once('=') {
        Some((path, pattern)) => {
            let glob = Glob::new(&pattern.to_lowercase());
            object
                .all_at(path)
                .into_iter()
                .filter_map(Node::text)
                .any(|value| glob.matches(&value.to_lowercase()))
        }
        None => object
            .all_at(test)
            .into_iter()
            .any(|node| match &node.value {
                Value::Null => false,
                Value::Bare(text) | Value::Text(text) => !text.is_empty(),
                // An empty map can switch a feature on, as `eventBridgeConfiguration: {}` does.
                Value::List(_) | Value::Map(_) => true,
            }),
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match (self.subject, self.wanted) {
            (Subject::Feature, true) => "with",
            (Subject::Feature, false) => "without",
            (Subject::Field, true) => "if",
            (Subject::Field, false) => "unless",
        };
        write!(f, "{word} {}", text::join(&self.any, " or "))
    }
}

//! When a need applies: tests of features and of a manifest's fields.

use std::fmt;

use super::field_test::FieldTest;
use crate::input::Fields;
use crate::model::{Truth, text};

/// Open when every test holds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Guard(Vec<Test>);

/// Holds when "one of `any` is so" comes out as `wanted`.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Test {
    tested: Tested,
    any: Vec<String>,
    wanted: bool,
}

/// What a test names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tested {
    Feature,
    Field,
}

/// What field tests are asked of.
#[derive(Clone, Copy)]
pub enum Manifest<'a> {
    Of(Fields<'a>),
    /// A resource of a plan or template.
    OfResource(Fields<'a>),
    /// An object with nothing set.
    None,
    /// Any object at all, so every field test can hold.
    Any,
}

impl Guard {
    pub(super) fn require(&mut self, tested: Tested, any: Vec<String>, wanted: bool) {
        self.0.push(Test {
            tested,
            any,
            wanted,
        });
    }

    /// Unknown where a resource's field is not known yet. A feature that is not decided passes either way.
    pub(super) fn opens(
        &self,
        feature_is_on: &dyn Fn(&str) -> Truth,
        fields: Manifest<'_>,
    ) -> Truth {
        let mut opens = Truth::True;
        for test in &self.0 {
            let tests = || test.any.iter().map(|field| FieldTest::new(field));
            let holds = match (test.tested, fields) {
                (Tested::Feature, _) => (test.passes(feature_is_on) == test.wanted).into(),
                (Tested::Field, Manifest::Of(object)) => tests().any(|it| it.holds(object)).into(),
                (Tested::Field, Manifest::OfResource(resource)) => {
                    Truth::any(tests().map(|it| it.will_hold(resource)))
                }
                (Tested::Field, Manifest::None) => Truth::False,
                (Tested::Field, Manifest::Any) => test.wanted.into(),
            };
            opens = opens.min(if test.wanted { holds } else { !holds });
            if opens == Truth::False {
                break;
            }
        }
        opens
    }

    /// The features that would have to be switched on to open it, the first of each choice. `None` if none would do.
    pub(super) fn lacks(&self, is_on: &dyn Fn(&str) -> Truth) -> Option<Vec<&str>> {
        let mut lacking = Vec::new();
        for test in self.0.iter().filter(|test| test.tested == Tested::Feature) {
            match test.any.as_slice() {
                _ if test.passes(is_on) => {}
                [first, ..] if test.wanted => lacking.push(first.as_str()),
                _ => return None,
            }
        }
        Some(lacking)
    }

    /// Whether switching this feature on closes it.
    pub(super) fn is_closed_by(&self, feature: &str) -> bool {
        self.0.iter().any(|test| {
            test.tested == Tested::Feature
                && !test.wanted
                && test.any.iter().any(|name| name == feature)
        })
    }

    /// The paths of the fields that it tests.
    pub(super) fn fields(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|test| test.tested == Tested::Field)
            .flat_map(|test| &test.any)
            .map(|test| FieldTest::new(test).path())
    }

    /// Each test in words, as in "with bastion".
    pub fn describe(&self) -> Vec<String> {
        self.0.iter().map(Test::to_string).collect()
    }
}

impl Test {
    /// For a test of features. One that is not decided passes either way.
    fn passes(&self, is_on: &dyn Fn(&str) -> Truth) -> bool {
        Truth::any(self.any.iter().map(|name| is_on(name))) != Truth::from(!self.wanted)
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match (self.tested, self.wanted) {
            (Tested::Feature, true) => "with",
            (Tested::Feature, false) => "without",
            (Tested::Field, true) => "if",
            (Tested::Field, false) => "unless",
        };
        write!(f, "{word} {}", text::join(&self.any, " or "))
    }
}

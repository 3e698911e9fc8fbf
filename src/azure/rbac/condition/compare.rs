//! ConditionOperator operators, such as `ForAnyOfAllValues:GuidNotEquals`.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::azure::Id;
use crate::model::{Glob, GlobBuilder, Truth};

/// An operator such as `ForAnyOfAnyValues:GuidEquals`, taken apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConditionOperator {
    /// Over the left values, then the right.
    quantifiers: (SetQuantifier, SetQuantifier),
    negated: bool,
    test: ValueTest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum SetQuantifier {
    Any,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ValueTest {
    Text { how: TextTest, ignore_case: bool },
    Bool,
    Guid,
    Number(&'static [Ordering]),
    Time(&'static [Ordering]),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum TextTest {
    Equals,
    StartsWith,
    Like,
}

impl ConditionOperator {
    pub fn named(name: &str) -> Option<Self> {
        use SetQuantifier::{All, Any};
        let name = name.to_ascii_lowercase();
        let (prefix, operator) = name
            .split_once(':')
            .map_or((None, name.as_str()), |(set, rest)| (Some(set), rest));
        let (kind, rest) = ["string", "bool", "guid", "numeric", "datetime"]
            .into_iter()
            .find_map(|kind| Some((kind, operator.strip_prefix(kind)?)))?;
        let (negated, rest) = rest
            .strip_prefix("not")
            .map_or((false, rest), |rest| (true, rest));
        let test = match (kind, rest) {
            ("string", _) => text_test(rest)?,
            ("bool", "equals") => ValueTest::Bool,
            ("guid", "equals") => ValueTest::Guid,
            ("numeric", _) => ValueTest::Number(orderings(rest)?),
            ("datetime", _) => ValueTest::Time(orderings(rest)?),
            _ => return None,
        };
        let quantifiers = match prefix {
            None if negated => (All, All),
            Some("foranyofanyvalues") => (Any, Any),
            None | Some("forallofanyvalues") => (All, Any),
            Some("foranyofallvalues") => (Any, All),
            Some("forallofallvalues") => (All, All),
            Some(_) => return None,
        };
        Some(Self {
            quantifiers,
            negated,
            test,
        })
    }

    pub fn holds(&self, left: &[String], right: &[String]) -> Truth {
        if left.is_empty() || right.is_empty() {
            // An absent attribute equals nothing. What Azure makes of its not being equal is not documented.
            return if self.negated {
                Truth::Unknown
            } else {
                Truth::False
            };
        }
        let pair = |left: &str, right: &str| {
            self.test
                .holds(left, right)
                .map_or(Truth::Unknown, |holds| (holds != self.negated).into())
        };
        let (over_left, over_right) = self.quantifiers;
        over_left.over(
            left.iter()
                .map(|left| over_right.over(right.iter().map(|right| pair(left, right)))),
        )
    }

    /// Every GUID differs from at least one of two. Real Owners carry this slip for `ForAnyOfAllValues`.
    pub fn holds_for_any_guid(&self, right: &[String]) -> bool {
        let distinct: BTreeSet<Id> = right.iter().filter_map(|value| Id::guid(value)).collect();
        self.test == ValueTest::Guid
            && self.negated
            && self.quantifiers.1 == SetQuantifier::Any
            && distinct.len() > 1
    }
}

fn text_test(name: &str) -> Option<ValueTest> {
    let (ignore_case, name) = name
        .strip_suffix("ignorecase")
        .map_or((false, name), |name| (true, name));
    let how = match name {
        "equals" => TextTest::Equals,
        "startswith" => TextTest::StartsWith,
        "like" => TextTest::Like,
        _ => return None,
    };
    Some(ValueTest::Text { how, ignore_case })
}

fn orderings(name: &str) -> Option<&'static [Ordering]> {
    use Ordering::{Equal, Greater, Less};
    Some(match name {
        "equals" => &[Equal],
        "greaterthan" => &[Greater],
        "greaterthanequals" => &[Greater, Equal],
        "lessthan" => &[Less],
        "lessthanequals" => &[Less, Equal],
        _ => return None,
    })
}

impl SetQuantifier {
    fn over(self, truths: impl Iterator<Item = Truth>) -> Truth {
        match self {
            Self::Any => Truth::any(truths),
            Self::All => Truth::all(truths),
        }
    }
}

impl ValueTest {
    /// `None` when a value is not of the operator's type.
    fn holds(self, left: &str, right: &str) -> Option<bool> {
        let boolean = |text: &str| text.to_ascii_lowercase().parse::<bool>().ok();
        let guid = |text: &str| Some(Id::ending(text)).filter(Id::is_guid);
        Some(match self {
            Self::Text {
                how,
                ignore_case: true,
            } => how.holds(&left.to_lowercase(), &right.to_lowercase()),
            Self::Text {
                how,
                ignore_case: false,
            } => how.holds(left, right),
            Self::Bool => boolean(left)? == boolean(right)?,
            Self::Guid => guid(left)? == guid(right)?,
            Self::Number(wanted) => {
                wanted.contains(&left.parse::<i128>().ok()?.cmp(&right.parse().ok()?))
            }
            Self::Time(wanted) => {
                wanted.contains(&left.parse::<Timestamp>().ok()?.cmp(&right.parse().ok()?))
            }
        })
    }
}

impl TextTest {
    fn holds(self, left: &str, right: &str) -> bool {
        match self {
            Self::Equals => left == right,
            Self::StartsWith => left.starts_with(right),
            Self::Like => like(right).matches(left),
        }
    }
}

/// `\*` and `\?` are those characters.
fn like(pattern: &str) -> Glob {
    let mut builder = GlobBuilder::default();
    let mut pieces = pattern.split('\\');
    builder.pattern(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (escaped, rest) = if piece.starts_with(['*', '?']) {
            piece.split_at(1)
        } else {
            ("\\", piece)
        };
        builder.literal(escaped);
        builder.pattern(rest);
    }
    builder.build()
}

//! The comparisons of a policy's conditions. All but `match` ignore case.

use std::cmp::Ordering;

use serde_json::Value as Json;

use crate::azure::open;
use crate::azure::template::values::entry;
use crate::input::placeholder::OPEN;
use crate::model::Truth;

const NAMES: [&str; 12] = [
    "equals",
    "in",
    "like",
    "match",
    "matchinsensitively",
    "contains",
    "containskey",
    "exists",
    "less",
    "lessorequals",
    "greater",
    "greaterorequals",
];

#[derive(Clone, Copy)]
pub struct Operator {
    pub name: &'static str,
    pub is_negated: bool,
}

impl Operator {
    pub fn named(key: &str) -> Option<Self> {
        let key = key.to_lowercase();
        let plain = key.strip_prefix("not").unwrap_or(&key);
        Some(Self {
            name: NAMES.into_iter().find(|name| *name == plain)?,
            is_negated: plain.len() < key.len(),
        })
    }

    /// `own` is null for a field that is not there. `None` where Azure would not compare the two.
    pub fn compare(self, own: &Json, wanted: &Json) -> Option<Truth> {
        let truth = match (self.name, own) {
            ("exists", _) => {
                let is_wanted: bool = wanted.as_str()?.to_lowercase().parse().ok()?;
                (own.is_null() != is_wanted).into()
            }
            ("containskey", _) => (!entry(own, wanted.as_str()?).is_null()).into(),
            ("in", _) => Truth::any(wanted.as_array()?.iter().map(|it| equals(own, it))),
            ("equals", _) => equals(own, wanted),
            ("contains", Json::Array(all)) => Truth::any(all.iter().map(|it| equals(it, wanted))),
            (_, Json::Null) => Truth::False,
            (name, _) => of_texts(name, own.as_str()?, wanted.as_str()?)?,
        };
        Some(if self.is_negated { !truth } else { truth })
    }
}

/// What comes before its first label.
fn known_start(text: &str) -> &str {
    text.split(OPEN).next().unwrap_or(text)
}

fn equals(own: &Json, wanted: &Json) -> Truth {
    let (Some(own), Some(wanted)) = (own.as_str(), wanted.as_str()) else {
        // A field that is not there equals the empty text.
        return (own == wanted || (own.is_null() && wanted == "")).into();
    };
    let (own, wanted) = (own.to_lowercase(), wanted.to_lowercase());
    let may_be = |one: &str, other: &str| open::is_open(one) && other.starts_with(known_start(one));
    if may_be(&own, &wanted) || may_be(&wanted, &own) {
        return Truth::Unknown;
    }
    (own == wanted).into()
}

fn of_texts(name: &str, own: &str, wanted: &str) -> Option<Truth> {
    let (lower, pattern) = (own.to_lowercase(), wanted.to_lowercase());
    let order = || match (own.parse::<i64>(), wanted.parse::<i64>()) {
        (Ok(own), Ok(wanted)) => own.cmp(&wanted),
        _ => lower.cmp(&pattern),
    };
    let holds = match name {
        _ if open::is_open(wanted) => return Some(Truth::Unknown),
        "like" => return like(&lower, &pattern),
        _ if open::is_open(own) => return Some(Truth::Unknown),
        "match" => fits(own, wanted),
        "matchinsensitively" => fits(&lower, &pattern),
        "contains" => lower.contains(&pattern),
        "less" => order() == Ordering::Less,
        "lessorequals" => order() != Ordering::Greater,
        "greater" => order() == Ordering::Greater,
        "greaterorequals" => order() != Ordering::Less,
        _ => return None,
    };
    Some(holds.into())
}

/// A pattern has at most one `*`.
fn like(own: &str, pattern: &str) -> Option<Truth> {
    let Some((start, end)) = pattern.split_once('*') else {
        return Some(equals(&own.into(), &pattern.into()));
    };
    let known = known_start(own);
    Some(match known.strip_prefix(start) {
        _ if end.contains('*') => return None,
        rest if !open::is_open(own) => rest.is_some_and(|it| it.ends_with(end)).into(),
        Some(_) if end.is_empty() => Truth::True,
        None if !start.starts_with(known) => Truth::False,
        _ => Truth::Unknown,
    })
}

/// `#` is a digit, `?` a letter and `.` anything.
fn fits(own: &str, pattern: &str) -> bool {
    own.chars().count() == pattern.chars().count()
        && own.chars().zip(pattern.chars()).all(|pair| match pair {
            (own, '#') => own.is_ascii_digit(),
            (own, '?') => own.is_alphabetic(),
            (own, wanted) => wanted == '.' || own == wanted,
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_with_an_open_end_is_decided_by_its_start_where_that_is_enough() {
        let partly = format!("MC_{}", open::label("x"));
        for (own, operator, wanted, truth) in [
            (&*partly, "like", "mc_*", Truth::True),
            (&partly, "notLike", "rg-*", Truth::True),
            (&partly, "like", "mc_a*", Truth::Unknown),
            (&partly, "like", "*-prod", Truth::Unknown),
            (&partly, "equals", "shop", Truth::False),
            (&partly, "notEquals", "mc_shop", Truth::Unknown),
            ("aba", "like", "ab*ba", Truth::False),
            ("rg-07", "match", "??.##", Truth::True),
            ("RG-07", "match", "rg-##", Truth::False),
            ("RG-07", "notMatchInsensitively", "rg-##", Truth::False),
            ("9", "less", "10", Truth::True),
        ] {
            let named = Operator::named(operator).unwrap();
            let found = named.compare(&own.into(), &wanted.into());
            assert_eq!(found, Some(truth), "{own} {operator} {wanted}");
        }
    }
}

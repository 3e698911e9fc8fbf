//! Condition operators by name, and how IAM reads numbers, dates and addresses.

use std::cmp::Ordering;
use std::net::IpAddr;

use ipnet::IpNet;
use jiff::civil::DateTime;
use jiff::{Timestamp, tz::TimeZone};

/// A condition operator such as `ForAnyValue:StringNotLikeIfExists`, taken apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Operator {
    pub comparison: Comparison,
    pub negated: bool,
    pub quantifier: Quantifier,
    pub if_exists: bool,
}

/// The set operator before a condition operator, if any.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantifier {
    Single,
    ForAllValues,
    ForAnyValue,
}

/// How an operator compares one value with another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equals,
    EqualsIgnoreCase,
    Like,
    Arn,
    /// Holds when the request's value stands in one of these orders to the policy's.
    Number(&'static [Ordering]),
    Date(&'static [Ordering]),
    Bool,
    Ip,
    Null,
}

const EQUAL: &[Ordering] = &[Ordering::Equal];
const LESS: &[Ordering] = &[Ordering::Less];
const AT_MOST: &[Ordering] = &[Ordering::Less, Ordering::Equal];
const GREATER: &[Ordering] = &[Ordering::Greater];
const AT_LEAST: &[Ordering] = &[Ordering::Greater, Ordering::Equal];

pub(super) const OPERATORS: [(&str, Comparison, bool); 27] = [
    ("StringEquals", Comparison::Equals, false),
    ("StringNotEquals", Comparison::Equals, true),
    (
        "StringEqualsIgnoreCase",
        Comparison::EqualsIgnoreCase,
        false,
    ),
    (
        "StringNotEqualsIgnoreCase",
        Comparison::EqualsIgnoreCase,
        true,
    ),
    ("StringLike", Comparison::Like, false),
    ("StringNotLike", Comparison::Like, true),
    ("ArnEquals", Comparison::Arn, false),
    ("ArnLike", Comparison::Arn, false),
    ("ArnNotEquals", Comparison::Arn, true),
    ("ArnNotLike", Comparison::Arn, true),
    ("NumericEquals", Comparison::Number(EQUAL), false),
    ("NumericNotEquals", Comparison::Number(EQUAL), true),
    ("NumericLessThan", Comparison::Number(LESS), false),
    ("NumericLessThanEquals", Comparison::Number(AT_MOST), false),
    ("NumericGreaterThan", Comparison::Number(GREATER), false),
    (
        "NumericGreaterThanEquals",
        Comparison::Number(AT_LEAST),
        false,
    ),
    ("DateEquals", Comparison::Date(EQUAL), false),
    ("DateNotEquals", Comparison::Date(EQUAL), true),
    ("DateLessThan", Comparison::Date(LESS), false),
    ("DateLessThanEquals", Comparison::Date(AT_MOST), false),
    ("DateGreaterThan", Comparison::Date(GREATER), false),
    ("DateGreaterThanEquals", Comparison::Date(AT_LEAST), false),
    ("Bool", Comparison::Bool, false),
    // Both sides are base64, so equal bytes are equal text.
    ("BinaryEquals", Comparison::Equals, false),
    ("IpAddress", Comparison::Ip, false),
    ("NotIpAddress", Comparison::Ip, true),
    ("Null", Comparison::Null, false),
];

impl Operator {
    /// Operator names are case-sensitive, unlike everything else in a condition.
    pub(super) fn parse(name: &str) -> Option<Self> {
        let (quantifier, name) = match name.split_once(':') {
            Some(("ForAllValues", name)) => (Quantifier::ForAllValues, name),
            Some(("ForAnyValue", name)) => (Quantifier::ForAnyValue, name),
            _ => (Quantifier::Single, name),
        };
        let base = name.strip_suffix("IfExists");
        let (_, comparison, negated) = *OPERATORS
            .iter()
            .find(|(known, ..)| *known == base.unwrap_or(name))?;
        let if_exists = base.is_some();
        (!(if_exists && comparison == Comparison::Null)).then_some(Self {
            comparison,
            negated,
            quantifier,
            if_exists,
        })
    }
}

/// A decimal as its whole part and 18 digits of fraction, so that long ids compare exactly.
pub(super) fn number(text: &str) -> Option<(i128, i128)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let fraction: i128 = format!("{fraction:0<18}").get(..18)?.parse().ok()?;
    Some((
        whole.parse().ok()?,
        if whole.starts_with('-') {
            -fraction
        } else {
            fraction
        },
    ))
}

/// Milliseconds since the epoch. Digits alone are seconds, even `2026`; no zone means UTC.
pub(super) fn date(text: &str) -> Option<i64> {
    if let Ok(seconds) = text.parse::<i64>() {
        return seconds.checked_mul(1000);
    }
    let civil = |text: &str| {
        text.parse::<DateTime>()
            .ok()?
            .to_zoned(TimeZone::UTC)
            .ok()
            .map(|time| time.timestamp())
    };
    let moment = text
        .parse::<Timestamp>()
        .ok()
        .or_else(|| civil(text))
        .or_else(|| civil(&format!("{text}-01")))?;
    Some(moment.as_millisecond())
}

pub(super) fn network(text: &str) -> Option<IpNet> {
    text.parse()
        .ok()
        .or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from))
}

/// An IPv4-mapped address compares as IPv4.
pub(super) fn address(text: &str) -> Option<IpAddr> {
    text.parse::<IpAddr>()
        .ok()
        .map(|address| address.to_canonical())
}

//! The functions that make text, as far as they can be applied to one with parts that are not known.

use std::sync::Arc;

use regex_lite::{Regex, RegexBuilder};
use serde_json::Value;

use super::term::{Order, Part, Term};

/// What `replace` and `formatlist` make grows with the product of their arguments' sizes.
const MAX_PRODUCT: usize = 1 << 20;
const MAX_REGEX_BYTES: usize = 16 << 10;

/// What `replace` or `trimprefix` takes out of a value that is not known yet.
#[derive(Clone)]
pub struct Removal(pub(super) Arc<str>);

impl Removal {
    /// What would be left of this text.
    pub fn apply(&self, text: &str) -> Option<String> {
        replaced(text, &self.0, "")
    }
}

pub fn apply(name: &str, arguments: &[Term]) -> Option<Term> {
    match (name, arguments) {
        ("jsonencode", [Term::Later(_) | Term::OneOf(_) | Term::Opaque]) => None,
        ("jsonencode", [term]) => {
            let mut parts = Vec::new();
            encode(term, &mut parts);
            Some(Term::text(parts))
        }
        ("join", [separator, Term::List(items)]) if items.order != Order::Loose => {
            let all = items.terms.iter().flat_map(|item| [separator, item]);
            Some(Term::joined(&Vec::from_iter(all.skip(1).cloned())))
        }
        ("format", [format, values @ ..]) => formatted(format.known()?, values),
        ("formatlist", [format, values @ ..]) => each_formatted(format.known()?, values),
        ("trimspace", [Term::Text(parts)]) => {
            let mut parts = parts.to_vec();
            if let Some(Part::Known(first)) = parts.first_mut() {
                *first = first.trim_start().to_owned();
            }
            if let Some(Part::Known(last)) = parts.last_mut() {
                *last = last.trim_end().to_owned();
            }
            Some(Term::text(parts))
        }
        ("replace", [Term::Later(pending), pattern, with]) if with.known() == Some("") => {
            let part = Part::Shortened(pending.clone(), pattern.known()?.into());
            Some(Term::text([part]))
        }
        ("trimprefix" | "trimsuffix", [Term::Later(pending), end]) => {
            let end = regex_lite::escape(end.known()?);
            let pattern = match name {
                "trimprefix" => format!("/^{end}/"),
                _ => format!("/{end}$/"),
            };
            Some(Term::text([Part::Shortened(
                pending.clone(),
                pattern.into(),
            )]))
        }
        _ => {
            let texts: Option<Vec<&str>> = arguments.iter().map(Term::known).collect();
            of_known(name, &texts?)
        }
    }
}

fn of_known(name: &str, arguments: &[&str]) -> Option<Term> {
    Some(match (name, arguments) {
        ("lower", [text]) => text.to_lowercase().as_str().into(),
        ("upper", [text]) => text.to_uppercase().as_str().into(),
        ("trimprefix", [text, start]) => text.strip_prefix(start).unwrap_or(text).into(),
        ("trimsuffix", [text, end]) => text.strip_suffix(end).unwrap_or(text).into(),
        ("startswith", [text, start]) => Term::Bool(text.starts_with(start)),
        ("endswith", [text, end]) => Term::Bool(text.ends_with(end)),
        ("replace", [text, pattern, with]) => replaced(text, pattern, with)?.as_str().into(),
        ("regex", [pattern, text]) => matched(pattern, text)?,
        ("split", [separator, text]) if !separator.is_empty() => {
            let stretches = text.split(separator).map(Term::from);
            Term::list(stretches.collect(), Order::Listed)
        }
        ("jsondecode", [text]) => Term::of_json(&serde_json::from_str(text).ok()?),
        _ => return None,
    })
}

/// The match, or the list of its groups. Named groups are not followed.
fn matched(pattern: &str, text: &str) -> Option<Term> {
    let regex =
        compiled(pattern).filter(|_| text.len().saturating_mul(pattern.len()) <= MAX_PRODUCT)?;
    let Some(found) = regex.captures(text) else {
        return Some(Term::Failed);
    };
    let mut parts = found
        .iter()
        .map(|part| part.map_or(Term::Null, |it| it.as_str().into()));
    if found.len() == 1 {
        return parts.next();
    }
    let is_unnamed = regex.capture_names().all(|name| name.is_none());
    is_unnamed.then(|| Term::list(parts.skip(1).collect(), Order::Listed))
}

fn compiled(pattern: &str) -> Option<Regex> {
    let mut builder = RegexBuilder::new(pattern);
    builder.size_limit(MAX_REGEX_BYTES).build().ok()
}

/// A pattern between slashes is a regular expression.
fn replaced(text: &str, pattern: &str, with: &str) -> Option<String> {
    if text.len().saturating_mul(pattern.len() + with.len()) > MAX_PRODUCT {
        return None;
    }
    let Some(inner) = pattern
        .strip_prefix('/')
        .and_then(|it| it.strip_suffix('/'))
    else {
        return Some(text.replace(pattern, with));
    };
    Some(compiled(inner)?.replace_all(text, with).into_owned())
}

/// Knows `%s`, `%d`, `%v` and `%%`.
fn formatted(format: &str, values: &[Term]) -> Option<Term> {
    let (mut terms, mut values, mut rest) = (Vec::new(), values.iter(), format);
    while let Some((before, after)) = rest.split_once('%') {
        let (verb, after) = after.split_at_checked(1)?;
        terms.push(before.into());
        terms.push(match verb {
            "%" => "%".into(),
            "s" | "d" | "v" => values.next().filter(|it| **it != Term::Null)?.clone(),
            _ => return None,
        });
        rest = after;
    }
    terms.push(rest.into());
    Some(Term::joined(&terms))
}

/// For one list among texts that are known.
fn each_formatted(format: &str, values: &[Term]) -> Option<Term> {
    let mut open = values.iter().filter(|value| value.spelled().is_none());
    let (Some(Term::List(items)), None) = (open.next(), open.next()) else {
        return None;
    };
    let others: usize = values.iter().filter_map(Term::known).map(str::len).sum();
    if (items.terms.len()).saturating_mul(format.len() + values.len() + others) > MAX_PRODUCT {
        return None;
    }
    let one = |item: &Term| {
        let chosen = |value: &Term| value.items().map_or(value, |_| item).clone();
        formatted(format, &Vec::from_iter(values.iter().map(chosen)))
    };
    let texts: Option<_> = items.terms.iter().map(one).collect();
    Some(Term::list(texts?, items.order.derived()))
}

/// A value that is not known is written as a string, whatever it will be, so that the rest can be parsed.
fn encode(term: &Term, parts: &mut Vec<Part>) {
    let known = |text: &str| Part::Known(text.to_owned());
    match term {
        Term::Null => parts.push(known("null")),
        Term::Bool(_) | Term::Number(_) => parts.extend(term.parts()),
        Term::List(items) => {
            parts.push(known("["));
            for (place, item) in items.terms.iter().enumerate() {
                parts.push(known(if place == 0 { "" } else { "," }));
                encode(item, parts);
            }
            parts.push(known("]"));
        }
        Term::Map(entries) if entries.open.iter().all(|(key, _)| *key != Term::Opaque) => {
            let closed = entries.known.iter();
            let closed = closed.map(|(key, value)| (Term::from(key.as_str()), value.clone()));
            parts.push(known("{"));
            for (place, (key, value)) in closed.chain(entries.open.clone()).enumerate() {
                parts.push(known(if place == 0 { "" } else { "," }));
                encode(&key, parts);
                parts.push(known(":"));
                encode(&value, parts);
            }
            parts.push(known("}"));
        }
        _ => {
            parts.push(known("\""));
            parts.extend(term.parts().into_iter().map(|part| match part {
                Part::Known(text) => Part::Known(escaped(text)),
                other => other,
            }));
            parts.push(known("\""));
        }
    }
}

/// As Terraform writes it between quotes.
fn escaped(text: String) -> String {
    let quoted = Value::String(text).to_string();
    let inner = quoted.get(1..quoted.len() - 1).unwrap_or_default();
    inner
        .replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('&', "\\u0026")
}

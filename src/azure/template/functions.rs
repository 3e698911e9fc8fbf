//! The template functions that depend on nothing but their arguments.

use serde_json::{Map, Value as Json, json};

use super::unique::{guid, unique_string};
use super::values::{as_text, entry, label_of, open_part};
use crate::azure::open::{self, NO_SUBSCRIPTION};

/// A whole template may be 4 MB, and nothing this long is part of an id.
const LONGEST_TEXT: usize = 1 << 20;
/// Resource Manager's own limit.
const LONGEST_RANGE: i64 = 10_000;

/// `None` where the result cannot be told: the function is not known here, or an argument is open or does not fit.
pub fn call(name: &str, arguments: &[Json]) -> Option<Json> {
    if let Some(value) = despite_labels(name, arguments) {
        return Some(value);
    }
    if arguments.iter().any(|it| label_of(it).is_some()) {
        return None;
    }
    if let Some(value) = of_shape(name, arguments) {
        return Some(value);
    }
    if arguments.iter().any(|it| open_part(it).is_some()) {
        return None;
    }
    (of_texts(name, arguments))
        .or_else(|| of_numbers(name, arguments))
        .or_else(|| of_any(name, arguments))
}

/// Those that only pass their arguments on, or that one known argument decides.
fn despite_labels(name: &str, arguments: &[Json]) -> Option<Json> {
    Some(match (name, arguments) {
        ("true", []) => true.into(),
        ("false", []) => false.into(),
        ("null", []) => Json::Null,
        ("createarray", all) => all.into(),
        ("createobject", all) => {
            let entry = |pair: &[Json]| Some((as_text(pair.first()?), pair.get(1)?.clone()));
            Json::Object(all.chunks(2).map(entry).collect::<Option<_>>()?)
        }
        ("concat", all) if all.iter().any(Json::is_array) => {
            // A label among lists stays, as an item that stands for any number of them.
            all.iter().flat_map(items).cloned().collect()
        }
        ("concat", all) => all.iter().map(as_text).collect::<String>().into(),
        ("format", [Json::String(form), rest @ ..]) => format(form, rest)?.into(),
        // Ids compare without case.
        ("tolower" | "toupper" | "trim" | "string", [Json::String(it)]) if open::is_open(it) => {
            it.as_str().into()
        }
        ("coalesce", all) => (all.iter().find(|it| !it.is_null()).cloned()).unwrap_or_default(),
        ("and", all) if all.contains(&false.into()) => false.into(),
        ("or", all) if all.contains(&true.into()) => true.into(),
        _ => return None,
    })
}

/// Those for which it is enough to know how many parts an argument has.
fn of_shape(name: &str, arguments: &[Json]) -> Option<Json> {
    let is_counted = |all: &[Json]| all.iter().all(|it| label_of(it).is_none());
    Some(match (name, arguments) {
        ("empty", [Json::Null]) => true.into(),
        ("empty", [Json::String(text)]) => text.is_empty().into(),
        ("empty", [Json::Array(all)]) => all.is_empty().into(),
        ("empty", [Json::Object(all)]) => all.is_empty().into(),
        ("length", [Json::Array(all)]) if is_counted(all) => all.len().into(),
        ("length", [Json::Object(all)]) => all.len().into(),
        ("equals", [Json::Null, other] | [other, Json::Null]) => other.is_null().into(),
        ("array", [one]) => items(one).into(),
        ("first", [Json::Array(all)]) => all.first().cloned().unwrap_or_default(),
        ("last", [Json::Array(all)]) => all.last().cloned().unwrap_or_default(),
        ("take", [Json::Array(all), count]) => all.iter().take(size(count)?).cloned().collect(),
        ("skip", [Json::Array(all), count]) => all.iter().skip(size(count)?).cloned().collect(),
        ("flatten", [Json::Array(all)]) => all.iter().flat_map(items).cloned().collect(),
        // In an id, a label stands for one name.
        ("split", [Json::String(id), Json::String(by)]) if by == "/" && id.starts_with('/') => {
            id.split('/').collect()
        }
        ("contains", [all @ Json::Object(_), Json::String(key)]) if !open::is_open(key) => {
            let mut keys = all.as_object()?.keys();
            keys.any(|own| own.eq_ignore_ascii_case(key)).into()
        }
        ("objectkeys", [Json::Object(all)]) => all.keys().map(String::as_str).collect(),
        ("items", [Json::Object(all)]) => {
            let mut all = Vec::from_iter(all);
            all.sort_by_key(|(key, _)| key.to_lowercase());
            let item = |(key, value)| json!({ "key": key, "value": value });
            all.into_iter().map(item).collect()
        }
        ("shallowmerge", [Json::Array(all)]) => {
            let maps: Vec<_> = all.iter().map(Json::as_object).collect::<Option<_>>()?;
            Json::Object(maps.into_iter().flat_map(Map::clone).collect())
        }
        ("union", all) if all.iter().any(Json::is_object) => all.iter().fold(Json::Null, merged),
        ("union", all) => {
            let mut seen = std::collections::HashSet::new();
            let all = all.iter().flat_map(items);
            all.filter(|it| seen.insert(it.to_string()))
                .cloned()
                .collect()
        }
        _ => return None,
    })
}

fn of_texts(name: &str, arguments: &[Json]) -> Option<Json> {
    let (text, rest) = arguments.split_first()?;
    let text = text.as_str()?;
    let letters = |skip, take| text.chars().skip(skip).take(take).collect::<String>();
    let lower = || text.to_lowercase();
    let place = |at: Option<usize>| {
        let before = at.and_then(|at| Some(lower().get(..at)?.chars().count()));
        before.map_or(json!(-1), Json::from)
    };
    Some(match (name, rest) {
        ("tolower", []) => lower().into(),
        ("toupper", []) => text.to_uppercase().into(),
        ("trim", []) => text.trim().into(),
        ("length", []) => text.chars().count().into(),
        ("first", []) => letters(0, 1).into(),
        ("last", []) => text.chars().last().into_iter().collect::<String>().into(),
        ("take", [count]) => letters(0, size(count)?).into(),
        ("skip" | "substring", [start]) => letters(size(start)?, usize::MAX).into(),
        ("substring", [start, count]) => letters(size(start)?, size(count)?).into(),
        ("contains", [part]) => text.contains(&as_text(part)).into(),
        ("startswith", [Json::String(it)]) => lower().starts_with(&it.to_lowercase()).into(),
        ("endswith", [Json::String(it)]) => lower().ends_with(&it.to_lowercase()).into(),
        ("indexof", [Json::String(it)]) => place(lower().find(&it.to_lowercase())),
        ("lastindexof", [Json::String(it)]) => place(lower().rfind(&it.to_lowercase())),
        ("replace", [Json::String(old), Json::String(new)]) if !old.is_empty() => {
            let growth = text.matches(old.as_str()).count().checked_mul(new.len())?;
            (growth <= LONGEST_TEXT)
                .then(|| text.replace(old, new))?
                .into()
        }
        ("split", [by]) if text.len() <= LONGEST_TEXT && items(by).len() <= 16 => {
            let mut parts = vec![text];
            for sign in items(by) {
                let sign = sign.as_str().filter(|it| !it.is_empty())?;
                parts = parts.into_iter().flat_map(|it| it.split(sign)).collect();
            }
            parts.into()
        }
        ("int", []) => text.trim().parse::<i64>().ok()?.into(),
        ("bool", []) => lower().parse::<bool>().ok()?.into(),
        ("json", []) => serde_json::from_str(text).ok()?,
        ("uniquestring" | "guid", _) => {
            let known = |it| Json::as_str(it).filter(|it| !it.contains(NO_SUBSCRIPTION));
            let parts: Vec<_> = arguments.iter().map(known).collect::<Option<_>>()?;
            let make = if name == "guid" { guid } else { unique_string };
            make(&parts).into()
        }
        _ => return None,
    })
}

fn of_numbers(name: &str, arguments: &[Json]) -> Option<Json> {
    let numbers = arguments.iter().flat_map(items).map(Json::as_i64);
    let numbers: Vec<i64> = numbers.collect::<Option<_>>()?;
    Some(match (name, numbers.as_slice()) {
        ("int", [only]) => (*only).into(),
        ("bool", [only]) => (*only != 0).into(),
        ("add", [one, other]) => one.checked_add(*other)?.into(),
        ("sub", [one, other]) => one.checked_sub(*other)?.into(),
        ("mul", [one, other]) => one.checked_mul(*other)?.into(),
        ("div", [one, other]) => one.checked_div(*other)?.into(),
        ("mod", [one, other]) => one.checked_rem(*other)?.into(),
        ("less", [one, other]) => (one < other).into(),
        ("lessorequals", [one, other]) => (one <= other).into(),
        ("greater", [one, other]) => (one > other).into(),
        ("greaterorequals", [one, other]) => (one >= other).into(),
        ("min", all) => (*all.iter().min()?).into(),
        ("max", all) => (*all.iter().max()?).into(),
        ("range", [start, count]) if *count <= LONGEST_RANGE => {
            (*start..start.checked_add(*count)?).collect()
        }
        _ => return None,
    })
}

fn of_any(name: &str, arguments: &[Json]) -> Option<Json> {
    Some(match (name, arguments) {
        ("not", [Json::Bool(it)]) => (!it).into(),
        ("bool", [Json::Bool(it)]) => (*it).into(),
        ("and", all) if all.iter().all(Json::is_boolean) => true.into(),
        ("or", all) if all.iter().all(Json::is_boolean) => false.into(),
        ("equals", [one, other]) => (one == other).into(),
        ("string", [only]) => as_text(only).into(),
        ("contains", [Json::Array(all), item]) => all.contains(item).into(),
        ("indexof", [Json::Array(all), item]) => {
            let place = all.iter().position(|it| it == item);
            place.map_or(json!(-1), Json::from)
        }
        ("join", [Json::Array(all), Json::String(by)]) => {
            let fits = all.len().checked_mul(by.len())? <= LONGEST_TEXT;
            fits.then(|| Vec::from_iter(all.iter().map(as_text)).join(by))?
                .into()
        }
        ("padleft", [value, width, rest @ ..]) => {
            let (text, sign) = (as_text(value), rest.first().map(as_text));
            let sign = sign.and_then(|it| it.chars().next()).unwrap_or(' ');
            let width = size(width).filter(|it| *it <= LONGEST_TEXT)?;
            let padding = std::iter::repeat_n(sign, width.saturating_sub(text.chars().count()));
            padding.chain(text.chars()).collect::<String>().into()
        }
        _ => return None,
    })
}

/// A list's items. Any other value is a list of one, and null of none.
fn items(value: &Json) -> &[Json] {
    match value {
        Json::Array(all) => all,
        Json::Null => &[],
        other => std::slice::from_ref(other),
    }
}

fn size(count: &Json) -> Option<usize> {
    usize::try_from(count.as_i64()?.max(0)).ok()
}

fn merged(mut under: Json, over: &Json) -> Json {
    match (under.as_object_mut(), over) {
        (Some(all), Json::Object(more)) => {
            for (key, value) in more {
                let own = all.entry(key.as_str()).or_insert(Json::Null);
                *own = merged(own.take(), value);
            }
            under
        }
        (Some(_), Json::Null) => under,
        _ => over.clone(),
    }
}

/// `{0}` and `{{`, but no alignment or number format.
fn format(form: &str, arguments: &[Json]) -> Option<String> {
    let (mut text, mut rest) = (String::new(), form);
    while let Some(at) = rest.find(['{', '}']) {
        let (before, sign) = rest.split_at_checked(at)?;
        text += before;
        if sign.starts_with("{{") || sign.starts_with("}}") {
            text += sign.get(..1)?;
            rest = sign.get(2..)?;
        } else {
            let place;
            (place, rest) = sign.strip_prefix('{')?.split_once('}')?;
            text += &as_text(arguments.get(place.parse::<usize>().ok()?)?);
        }
        (text.len() <= LONGEST_TEXT).then_some(())?;
    }
    Some(text + rest)
}

/// An entry, or null if it is sure that there is none.
pub fn try_get<'a>(value: &'a Json, key: &str) -> Option<&'a Json> {
    (label_of(value).is_none() && !open::is_open(key)).then(|| entry(value, key))
}

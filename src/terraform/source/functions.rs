//! The functions that modules pass references through. `None` is for what cannot be told, and for every other function.

use super::term::{Entries, Items, Order, Term};
use super::texts;
use super::types::primitive;

/// Longer ranges are an error in Terraform too.
const MAX_RANGE: i64 = 1024;
/// Each key that is not known is compared with all that are.
const MAX_OPEN_KEYS: usize = 64;

pub fn apply(name: &str, arguments: &[Term]) -> Option<Term> {
    match (name, arguments) {
        ("sensitive", [term]) => Some(term.concealed()),
        ("nonsensitive" | "tomap", [term]) => Some(term.clone()),
        ("tostring" | "tonumber" | "tobool", [term]) => {
            primitive(name.strip_prefix("to")?, term.clone())
        }
        ("tolist" | "toset", [term @ (Term::Null | Term::Later(_))]) => Some(term.clone()),
        ("coalesce", _) => first_filled(arguments, Term::is_blank),
        ("coalescelist", _) => first_filled(arguments, |list| Some(length(list)? == 0)),
        ("merge", _) => Some(merged(arguments)),
        ("concat", _) => concatenated(arguments),
        ("length", [term]) => i64::try_from(length(term)?).ok().map(Term::Number),
        ("keys", [map]) => Some(listed(map.entries()?.keys().map(|key| key.as_str().into()))),
        ("values", [map]) => Some(listed(map.entries()?.values().cloned())),
        ("zipmap", [keys, values]) => {
            let pairs = in_order(keys)?.iter().zip(in_order(values)?);
            let entries = pairs.map(|(key, value)| Some((key.spelled()?, value.clone())));
            entries.collect::<Option<Vec<_>>>().map(Term::object)
        }
        ("range", [end]) => range(0, end.number()?),
        ("range", [start, end]) => range(start.number()?, end.number()?),
        // JSON is YAML too.
        ("jsonencode" | "yamlencode", _) => texts::apply("jsonencode", arguments),
        (_, [Term::List(items), rest @ ..]) => of_list(name, items, rest),
        _ => texts::apply(name, arguments),
    }
}

fn of_list(name: &str, items: &Items, arguments: &[Term]) -> Option<Term> {
    let terms = items.terms.as_slice();
    let is_loose = items.order == Order::Loose;
    // Which items stay, and where, is certain only if all of them are known.
    let sifted = if is_loose || terms.iter().any(|term| term.size().has_unknown) {
        Order::Loose
    } else {
        Order::Listed
    };
    let place = |term: &Term| usize::try_from(term.number()?).ok();
    match (name, arguments) {
        ("tolist", []) => Some(Term::list(terms.to_vec(), items.order.derived())),
        ("toset", []) => Some(Term::set(terms)),
        ("one", []) => match terms {
            [] => Some(Term::Null),
            [only] => Some(only.clone()),
            _ => None,
        },
        ("element", [_]) if terms.is_empty() => Some(Term::Failed),
        ("element", [index]) => match place(index) {
            Some(index) if !is_loose => terms.get(index % terms.len()).cloned(),
            _ => Some(Term::one_of(terms.to_vec())),
        },
        ("slice", [start, end]) if !is_loose => {
            Some(listed(terms.get(place(start)?..place(end)?)?.to_vec()))
        }
        ("compact", []) => {
            let kept = terms.iter().filter(|term| term.is_blank() != Some(true));
            let is_certain = !is_loose && terms.iter().all(|term| term.is_blank().is_some());
            let order = if is_certain { Order::Listed } else { sifted };
            Some(Term::list(kept.cloned().collect(), order))
        }
        ("distinct", []) if sifted == Order::Loose => Some(Term::list(terms.to_vec(), sifted)),
        ("distinct", []) => {
            let texts: Option<indexmap::IndexSet<_>> = terms.iter().map(Term::known).collect();
            Some(listed(texts?.into_iter().map(Term::from)))
        }
        ("sort", []) => {
            let mut sorted = terms.to_vec();
            sorted.sort_by_key(Term::spelled);
            Some(Term::list(sorted, sifted))
        }
        ("flatten", []) => {
            let (mut flat, mut order) = (Vec::new(), Order::Listed);
            flatten(items, &mut flat, &mut order)?;
            Some(Term::list(flat, order))
        }
        ("contains", [wanted]) => any(terms.iter().map(|term| equal(term, wanted))).map(Term::Bool),
        ("anytrue", []) => any(terms.iter().map(Term::truth)).map(Term::Bool),
        ("alltrue", []) => {
            any(terms.iter().map(|term| Some(!term.truth()?))).map(|fails| Term::Bool(!fails))
        }
        _ => None,
    }
}

/// `==`. Values of different types are left open, as are collections: conversions that terms do not show decide those.
pub fn equal(one: &Term, other: &Term) -> Option<bool> {
    match (one, other) {
        (Term::Null, Term::Null) => Some(true),
        (Term::Null, Term::Text(_)) | (Term::Text(_), Term::Null) => Some(false),
        (Term::Null, term) | (term, Term::Null) => term.is_blank(),
        (Term::Bool(one), Term::Bool(other)) => Some(one == other),
        (Term::Number(one), Term::Number(other)) => Some(one == other),
        (Term::Text(_) | Term::Later(_), Term::Text(_) | Term::Later(_)) => {
            match (one.known(), other.known(), one, other) {
                (Some(one), Some(other), ..) => Some(one == other),
                (Some(""), _, _, open) | (_, Some(""), open, _) => open.is_blank(),
                (Some(known), _, _, open) | (_, Some(known), open, _) => {
                    (!open.could_be(known)).then_some(false)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn any(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut answer = Some(false);
    for truth in truths {
        match truth {
            Some(true) => return truth,
            Some(false) => {}
            None => answer = None,
        }
    }
    answer
}

fn listed(terms: impl IntoIterator<Item = Term>) -> Term {
    Term::list(terms.into_iter().collect(), Order::Listed)
}

fn in_order(list: &Term) -> Option<&[Term]> {
    let items = list.items().filter(|items| items.order != Order::Loose)?;
    Some(&items.terms)
}

fn length(term: &Term) -> Option<usize> {
    match term {
        Term::Map(_) => Some(term.entries()?.len()),
        // Terraform counts what a reader sees as characters.
        Term::Text(_) => term.known().filter(|text| text.is_ascii()).map(str::len),
        _ => Some(in_order(term)?.len()),
    }
}

fn range(start: i64, end: i64) -> Option<Term> {
    let is_short = (0..=MAX_RANGE).contains(&end.checked_sub(start)?);
    is_short.then(|| listed((start..end).map(Term::Number)))
}

fn first_filled(terms: &[Term], is_empty: impl Fn(&Term) -> Option<bool>) -> Option<Term> {
    for (place, term) in terms.iter().enumerate() {
        let is_last_resort = || {
            let mut rest = terms.iter().skip(place + 1);
            rest.all(|later| is_empty(later) == Some(true))
        };
        match is_empty(term) {
            Some(true) => {}
            Some(false) => return Some(term.clone()),
            None => return is_last_resort().then(|| term.clone()),
        }
    }
    Some(Term::Failed)
}

fn merged(maps: &[Term]) -> Term {
    let mut entries = Entries::default();
    for map in maps.iter().filter(|map| **map != Term::Null) {
        let Term::Map(more) = map else {
            entries.open.clear();
            entries.insert(Term::Opaque, Term::Opaque);
            continue;
        };
        if entries.open.len() + more.open.len() > MAX_OPEN_KEYS {
            return Term::Opaque;
        }
        for (key, value) in &more.open {
            entries.insert(key.clone(), value.clone());
        }
        entries.known.extend(more.known.clone());
    }
    Term::map(entries)
}

fn concatenated(lists: &[Term]) -> Option<Term> {
    let (mut terms, mut order) = (Vec::new(), Order::Listed);
    for list in lists {
        let items = list.items()?;
        terms.extend(items.terms.iter().cloned());
        if items.order == Order::Loose {
            order = Order::Loose;
        }
    }
    Some(Term::list(terms, order))
}

fn flatten(items: &Items, flat: &mut Vec<Term>, order: &mut Order) -> Option<()> {
    if items.order == Order::Loose {
        *order = Order::Loose;
    }
    for term in &items.terms {
        match term {
            Term::List(inner) => flatten(inner, flat, order)?,
            // It may be a list of any length.
            Term::Later(_) | Term::OneOf(_) | Term::Opaque if term.is_blank().is_none() => {
                return None;
            }
            _ => flat.push(term.clone()),
        }
    }
    Some(())
}

//! Text in which labels stand for what a plan or template leaves open, and the scopes that such a text may mean.
//!
//! Equal labels stand for equal values, so a grant on an open scope still covers a need on the same one.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::{Id, Scope};
use crate::input::placeholder::OPEN;
use crate::model::reason::Awaited;

const FLAG: &str = "--var ";
/// Stands for the subscription until something names it.
pub const NO_SUBSCRIPTION: &str = "00000000-0000-0000-0000-000000000000";

/// For a value that only applying will tell. It is fit to be part of a scope's segment.
pub fn label(what: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-[] ".contains(c);
    let what = what.replace('"', "").replace(|c| !is_plain(c), "_");
    format!("{OPEN}{what})")
}

/// For a value that `--var` would give.
pub fn of_variable(name: &str) -> String {
    label(&format!("{FLAG}{name}"))
}

/// For a value that is made from an open text, in a way that `how` tells from all others.
pub fn derived(from: &str, how: &str) -> String {
    let what = labels(from).next().unwrap_or("a value");
    format!("{OPEN}{what}+{})", digest(how))
}

pub fn digest(text: &str) -> String {
    let hash = Sha256::digest(text);
    let bytes = hash.iter().take(4);
    bytes.map(|byte| format!("{byte:02x}")).collect()
}

pub fn is_open(text: &str) -> bool {
    text.contains(OPEN)
}

/// Whether nothing at all is known of it, not even that it is a text.
pub fn is_label(text: &str) -> bool {
    text.starts_with(OPEN) && text.find(')') == Some(text.len() - 1)
}

pub(super) fn labels(text: &str) -> impl Iterator<Item = &str> {
    let starts = text.split(OPEN).skip(1);
    starts.filter_map(|rest| rest.split([')', '+']).next())
}

/// What its labels wait on.
pub fn awaited(text: &str) -> BTreeSet<Awaited> {
    labels(text).map(awaited_by).collect()
}

/// The same for what one label holds.
pub fn awaited_by(what: &str) -> Awaited {
    match what.strip_prefix(FLAG) {
        Some(name) => Awaited::Variable(name.to_owned()),
        None => Awaited::Value(what.to_owned()),
    }
}

/// The narrowest scope that is known to hold an id. `None` where not even its subscription is.
///
/// An id that comes only with applying is that of something in `subscription`. One that the user gives may be anywhere.
pub fn known_part(id: &str, subscription: Option<&Id>) -> Option<Scope> {
    if let Some(rest) = id.strip_prefix(OPEN) {
        let own = subscription.filter(|_| !rest.starts_with(FLAG));
        return own.map(Scope::of_subscription);
    }
    let mut known = id.strip_prefix('/')?.split('/').collect::<Vec<_>>();
    let first_open = known.iter().position(|segment| is_open(segment));
    known.truncate(first_open.unwrap_or(known.len()).min(MOST_SEGMENTS));
    while !known.is_empty() {
        if let Ok(scope) = Scope::parse(&known.join("/")) {
            return Some(scope);
        }
        known.pop();
    }
    let is_of_tenant = id == "/" || id.to_ascii_lowercase().starts_with("/providers/");
    (is_of_tenant && first_open.is_none()).then(Scope::root)
}

/// No resource is nested deeper.
const MOST_SEGMENTS: usize = 32;

/// Whether an open id could turn out to be at or below a scope.
pub fn may_be_within(id: &str, scope: &Scope) -> bool {
    let mut own = id.split('/');
    let fits = |theirs: &str| {
        own.next().is_some_and(|own| {
            let start = own.split(OPEN).next().unwrap_or(own);
            let theirs_start = theirs.get(..start.len()).filter(|_| is_open(own));
            theirs_start.unwrap_or(theirs).eq_ignore_ascii_case(start)
        })
    };
    id.starts_with(OPEN) || scope.path().split('/').all(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUBSCRIPTION: &str = "/subscriptions/11111111-1111-4111-8111-111111111111";

    #[test]
    fn an_open_id_is_known_down_to_its_first_label() {
        let own = Scope::new(SUBSCRIPTION).subscription();
        let known = |id: &str| known_part(id, own.as_ref()).map(|it| it.to_string());
        let group = format!("{SUBSCRIPTION}/resourceGroups/g");
        let name = of_variable("name");
        assert_eq!(
            known(&format!("{group}/providers/A.B/c/x-{name}/d/e")),
            Some(group)
        );
        assert_eq!(known(&label("a.id")).as_deref(), Some(SUBSCRIPTION));
        assert_eq!(known(&name), None);
        assert_eq!(known(&format!("/subscriptions/{name}")), None);
    }

    #[test]
    fn a_label_may_be_any_name_that_starts_as_its_segment_does() {
        let id = format!("{SUBSCRIPTION}/resourceGroups/app-{}", label("x"));
        let under = |rest: &str| Scope::new(&format!("{SUBSCRIPTION}/resourcegroups/{rest}"));
        assert!(may_be_within(&id, &under("APP-1")));
        assert!(!may_be_within(&id, &under("hub")));
        assert!(!may_be_within(&id, &under("app-1/providers/A.B/c/d")));
        assert!(may_be_within(&label("x"), &under("hub")));
    }
}

//! The names in a plan's scopes that only applying it will tell.

use std::collections::{BTreeMap, BTreeSet};

use super::Scope;

/// Among the parts of a path between its slashes.
const SUBSCRIPTION_PLACE: usize = 2;

/// Such a name passes through the catalog's variables and is shown in reports, so a scope holds a label in its place.
/// Only the labels that were given out here are unresolved; the same text from anywhere else is just a name.
#[derive(Debug, Clone, Default)]
pub struct UnresolvedNames {
    /// The plan's attribute that each label stands for.
    attributes: BTreeMap<String, String>,
    /// The same for the names of new resources, which are like no other.
    unique: BTreeMap<String, String>,
    /// The labels of attributes that may name nothing at all, or something of another type.
    doubtful: BTreeSet<String>,
    /// The scopes that stand for a whole id.
    whole: BTreeSet<Scope>,
}

impl UnresolvedNames {
    /// The segment for a name that a plan does not show, and that may be the same as any other.
    pub fn label(&mut self, attribute: &str) -> String {
        let label = format!("(unresolved:{attribute})");
        self.attributes.insert(label.clone(), attribute.to_owned());
        label
    }

    /// The segment for the name of a new resource.
    pub fn unique_label(&mut self, attribute: &str) -> String {
        let label = format!("({attribute})");
        self.unique.insert(label.clone(), attribute.to_owned());
        label
    }

    /// Notes that a scope of labels stands for all that their attribute holds.
    pub fn note_whole(&mut self, scope: &Scope) {
        self.whole.insert(scope.clone());
    }

    /// Notes that a gap at such a scope may be none.
    pub fn doubt(&mut self, scope: &Scope) {
        if self.whole.contains(scope) {
            self.doubtful.insert(scope.name().to_owned());
        }
    }

    /// The attribute that may not name this scope, or what it is in.
    pub fn in_doubt(&self, scope: &Scope) -> Option<&str> {
        let mut segments = scope.path().split('/');
        self.attribute(segments.find(|segment| self.doubtful.contains(*segment))?)
    }

    pub fn is_label(&self, segment: &str) -> bool {
        self.attributes.contains_key(segment) || self.unique.contains_key(segment)
    }

    /// The first attribute that any part of a scope waits on.
    pub fn first_in(&self, scope: &Scope) -> Option<&str> {
        let mut segments = scope.path().split('/');
        segments.find_map(|segment| self.attribute(segment))
    }

    /// The scope, or the nearest above it that holds no label, and that Azure can so be asked about.
    pub fn known_part(&self, scope: &Scope) -> Scope {
        let is_known = |at: &Scope| !at.path().split('/').any(|segment| self.is_label(segment));
        let mut upwards = std::iter::successors(Some(scope.clone()), Scope::parent);
        upwards.find(is_known).unwrap_or_else(Scope::root)
    }

    /// A scope that holds labels, by the attribute of the last one.
    pub fn described(&self, scope: &Scope) -> Option<String> {
        let of = |segment| self.attributes.get(segment).or(self.unique.get(segment));
        let mut segments = scope.path().rsplit('/');
        let attribute = segments.clone().find_map(of)?;
        let (name, kind) = (segments.next()?, segments.next()?);
        Some(if !self.is_label(name) {
            format!("{kind}/{name} by {attribute}")
        } else if self.whole.contains(scope) || self.unique.contains_key(name) {
            attribute.clone()
        } else {
            format!("{kind}/… of {attribute}")
        })
    }

    /// Whether two scopes are one, or would be if their unresolved names turned out right.
    pub fn may_be_same(&self, one: &Scope, other: &Scope) -> bool {
        one == other || (one.depth() == other.depth() && self.may_contain(one, other).is_some())
    }

    /// Takes over a segment that has a template's labels in it.
    pub fn adopt(&mut self, segment: &str) {
        let what = super::open::labels(segment).next().unwrap_or(segment);
        self.attributes.insert(segment.to_owned(), what.to_owned());
    }

    /// The attribute of a plan that a scope's last segment waits on.
    pub fn waits_on(&self, scope: &Scope) -> Option<&str> {
        self.attribute(scope.name())
    }

    /// Where `outer` would contain `inner` if their unresolved names turned out right: the first attribute that this
    /// waits on.
    pub fn may_contain(&self, outer: &Scope, inner: &Scope) -> Option<&str> {
        if self.attributes.is_empty() || outer.depth() > inner.depth() {
            return None;
        }
        // An id that is unresolved as a whole may also be in another subscription.
        let elsewhere = self.waits_on(inner).filter(|_| self.whole.contains(inner));
        let mut first = None;
        let pairs = outer.path().split('/').zip(inner.path().split('/'));
        for (place, (own, other)) in pairs.enumerate() {
            if !own.eq_ignore_ascii_case(other) {
                let attribute = (self.attribute(other).or_else(|| self.attribute(own)))
                    .or(elsewhere.filter(|_| place == SUBSCRIPTION_PLACE))?;
                first.get_or_insert(attribute);
            }
        }
        first
    }

    fn attribute(&self, segment: &str) -> Option<&str> {
        self.attributes.get(segment).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_a_plan_left_open_may_be_any_other() {
        let group = |name: &str| Scope::new("/subscriptions/s/resourceGroups").join(name);
        let vnet = group("net").join("providers/N/networks/v");
        let mut names = UnresolvedNames::default();
        let open = group(&names.label("a.name"));
        assert_eq!(names.waits_on(&open), Some("a.name"));
        assert_eq!(names.may_contain(&open, &vnet), Some("a.name"));
        assert_eq!(names.may_contain(&vnet, &open), None);

        let lookalike = group("(unresolved:b.name)");
        assert_eq!(names.waits_on(&lookalike), None);
        assert_eq!(names.may_contain(&lookalike, &vnet), None);
    }
}

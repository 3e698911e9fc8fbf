//! The names in a plan's scopes that only applying it will tell.

use std::collections::BTreeMap;

use super::Scope;

/// Such a name passes through the catalog's variables and is shown in reports, so a scope holds a label in its place.
/// Only the labels that were given out here are unresolved; the same text from anywhere else is just a name.
#[derive(Debug, Clone, Default)]
pub struct UnresolvedNames {
    /// The plan's attribute that each label stands for.
    attributes: BTreeMap<String, String>,
}

impl UnresolvedNames {
    /// The segment for a name that a plan does not show, and that may be the same as any other.
    pub fn label(&mut self, attribute: &str) -> String {
        let label = format!("(unresolved:{attribute})");
        self.attributes.insert(label.clone(), attribute.to_owned());
        label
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
        let mut first = None;
        for (own, other) in outer.path().split('/').zip(inner.path().split('/')) {
            if !own.eq_ignore_ascii_case(other) {
                let attribute = self.attribute(other).or_else(|| self.attribute(own))?;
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

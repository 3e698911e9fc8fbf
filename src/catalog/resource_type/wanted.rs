//! Which attributes a type's rules read. No other is followed, or copied out of a plan.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::field_test::FieldTest;
use crate::catalog::{KindRules, Template};

#[derive(Default)]
pub struct Wanted {
    /// Top-level attributes.
    pub values: BTreeSet<String>,
    /// Every role that it names, in whichever attribute.
    pub roles: bool,
    /// Those of which it matters whether they change.
    pub changes: BTreeSet<String>,
    /// Of the resources that an attribute refers to.
    pub linked: BTreeMap<String, Self>,
    /// The fields of `self`.
    pub own: BTreeSet<String>,
}

impl Wanted {
    pub(super) fn of(rules: &KindRules) -> Self {
        let mut wanted = Self::default();
        for rule in &rules.rules {
            let of_templates = rule.templates().flat_map(Template::variables);
            (rule.guard.fields().chain(of_templates)).for_each(|path| wanted.add(path));
        }
        for test in rules.requests.iter().flat_map(|rule| rule.mentions()) {
            wanted.add(FieldTest::new(test).path().trim_start_matches('/'));
        }
        wanted
    }

    pub(super) fn of_template(template: &Template) -> Self {
        let mut wanted = Self::default();
        template
            .variables()
            .into_iter()
            .for_each(|path| wanted.add(path));
        wanted
    }

    fn add(&mut self, path: &str) {
        let keys: Vec<&str> = path.split('.').collect();
        match keys.as_slice() {
            ["values" | "set", attribute, ..] => drop(self.values.insert((*attribute).to_owned())),
            ["changed", attribute, ..] => drop(self.changes.insert((*attribute).to_owned())),
            ["self", "roles"] => self.roles = true,
            ["self", field, ..] => drop(self.own.insert((*field).to_owned())),
            ["linked", rest @ ..] => self.add_linked(rest),
            _ => {}
        }
    }

    fn add_linked(&mut self, keys: &[&str]) {
        if let [attribute, rest @ ..] = keys {
            let linked = self.linked.entry((*attribute).to_owned()).or_default();
            match rest {
                ["linked", further @ ..] => linked.add_linked(further),
                [own, ..] => drop(linked.values.insert((*own).to_owned())),
                [] => {}
            }
        }
    }
}

//! What a value that is known only after apply refers to.
//!
//! A plan lists an expression's references, not the expression. So one reference is taken to be the value, and several
//! are only candidates.

use std::collections::BTreeSet;

use serde_json::Value;

use super::address::{Step, Subject, steps, subject};
use super::config::references;
use super::{Plan, Resource};
use crate::model::text;

/// How many references one value may lead through. Terraform refuses cycles, but a file may still hold one.
const MAX_HOPS: usize = 500;
const MAX_DEPTH: usize = 40;

pub enum Found<'a> {
    Absent,
    Known(&'a Value),
    /// No expression explains it: the provider fills it in, or it stands in a `dynamic` block.
    Computed,
    Later(Later<'a>),
}

#[derive(Clone, Default)]
pub struct Later<'a> {
    /// Those whose own values are not known yet.
    pub references: Vec<Reference<'a>>,
    /// It also goes through something that the plan does not show.
    pub is_opaque: bool,
    /// It also uses known values, so it may be a text built around a reference.
    pub is_mixed: bool,
}

#[derive(Clone)]
pub struct Reference<'a> {
    pub resource: &'a Resource,
    /// Such as `identity[0].principal_id`. Empty after a computed index, where the plan drops it.
    pub attribute: String,
}

impl<'a> Later<'a> {
    /// The reference, if the value can be nothing else.
    pub fn only(&self) -> Option<&Reference<'a>> {
        self.references
            .first()
            .filter(|_| self.references.len() == 1 && !self.is_opaque)
    }
}

impl Reference<'_> {
    /// The attribute as a path for [`Resource::value`].
    pub fn path(&self) -> String {
        self.attribute.replace('[', ".").replace([']', '"'], "")
    }
}

impl Resource {
    /// The sentence for a value that cannot be followed.
    pub fn unresolved(&self, path: &str) -> String {
        format!("{}.{path} is known only after apply", self.address)
    }
}

impl Plan {
    pub fn follow<'a>(&'a self, resource: &'a Resource, path: &str) -> Found<'a> {
        if !resource.is_unknown(path) {
            return match resource.value(path) {
                Value::Null => Found::Absent,
                value if *value == "" => Found::Absent,
                value => Found::Known(value),
            };
        }
        let mut trail = Trail {
            plan: self,
            later: Later::default(),
            seen: BTreeSet::new(),
            hops: 0,
        };
        let place = Place {
            module: &resource.module,
            block: self.block_of(resource),
            key: resource.step.key.as_ref(),
        };
        self.expression(resource, path)
            .into_iter()
            .for_each(|expression| trail.expression(expression, place, &[], 0));
        if trail.later.references.is_empty() && !trail.later.is_opaque {
            Found::Computed
        } else {
            Found::Later(trail.later)
        }
    }
}

/// Where an expression stands: in which instance of which resource or module call.
#[derive(Clone, Copy)]
struct Place<'p> {
    module: &'p [Step],
    block: &'p Value,
    key: Option<&'p String>,
}

struct Trail<'a> {
    plan: &'a Plan,
    later: Later<'a>,
    seen: BTreeSet<(&'a str, String)>,
    hops: usize,
}

impl<'a> Trail<'a> {
    /// `suffix` holds the attributes that the referring expression takes from this one's value.
    fn expression(&mut self, expression: &Value, place: Place<'_>, suffix: &[Step], depth: usize) {
        let written: Vec<Vec<Step>> = references(expression).into_iter().map(steps).collect();
        let own_key = place.key.filter(|_| {
            written
                .iter()
                .any(|steps| matches!(subject(steps).0, Subject::OwnKey))
        });
        self.later.is_mixed |= written.is_empty();
        for steps in &written {
            self.hops += 1;
            if self.hops > MAX_HOPS || depth > MAX_DEPTH {
                self.later.is_opaque = true;
                return;
            }
            let (subject, attributes) = subject(steps);
            self.reference(
                subject,
                &[attributes, suffix].concat(),
                place,
                own_key,
                depth + 1,
            );
        }
    }

    fn reference(
        &mut self,
        subject: Subject<'_>,
        attributes: &[Step],
        place: Place<'_>,
        key: Option<&String>,
        depth: usize,
    ) {
        let plan = self.plan;
        match (subject, place.module.split_last()) {
            (Subject::Variable(variable), Some((step, parent))) => {
                let call = plan.call(place.module);
                let outside = Place {
                    module: parent,
                    block: call,
                    key: step.key.as_ref(),
                };
                self.expression(
                    &call["expressions"][&variable.name],
                    outside,
                    attributes,
                    depth,
                );
            }
            (Subject::Module(call, Some(output)), _) => {
                let inside = plan
                    .resources
                    .iter()
                    .filter(|resource| resource.module.starts_with(place.module));
                let calls = inside
                    .filter_map(|resource| resource.module.get(place.module.len()))
                    .filter(|step| step.name == call.name);
                for instance in picked(calls.collect::<BTreeSet<_>>(), call, key, |step| step) {
                    let module = [place.module, std::slice::from_ref(instance)].concat();
                    let inside = Place {
                        module: &module,
                        block: &Value::Null,
                        key: None,
                    };
                    self.expression(
                        &plan.module(&module)["outputs"][&output.name]["expression"],
                        inside,
                        attributes,
                        depth,
                    );
                }
                // A module with no resources of its own can still pass a value on.
                let module = [place.module, std::slice::from_ref(call)].concat();
                self.later.is_opaque |= plan.module(&module)["resources"].is_null();
            }
            (
                Subject::Resource {
                    is_data,
                    kind,
                    step,
                },
                _,
            ) => {
                let is_instance = |resource: &&Resource| {
                    (
                        resource.is_data,
                        resource.kind.as_str(),
                        &resource.step.name,
                    ) == (is_data, kind, &step.name)
                        && resource.module == place.module
                };
                for resource in picked(
                    plan.resources.iter().filter(is_instance),
                    step,
                    key,
                    |resource| &resource.step,
                ) {
                    self.arrive(Reference {
                        resource,
                        attribute: text::join(attributes, "."),
                    });
                }
            }
            (Subject::EachValue, _) => {
                for steps in references(&place.block["for_each_expression"])
                    .into_iter()
                    .map(steps)
                {
                    match super::address::subject(&steps) {
                        (Subject::EachValue, _) => self.later.is_opaque = true,
                        (subject, own) => self.reference(
                            subject,
                            &[own, attributes].concat(),
                            place,
                            place.key,
                            depth,
                        ),
                    }
                }
            }
            (Subject::Local | Subject::Module(_, None), _) => self.later.is_opaque = true,
            (Subject::Variable(_) | Subject::Other, _) => self.later.is_mixed = true,
            (Subject::OwnKey, _) => {}
        }
    }

    fn arrive(&mut self, reference: Reference<'a>) {
        let path = reference.path();
        let is_known =
            !reference.resource.is_unknown(&path) && reference.resource.value(&path).is_string();
        if is_known {
            self.later.is_mixed = true;
        } else if self
            .seen
            .insert((&reference.resource.address, reference.attribute.clone()))
        {
            self.later.references.push(reference);
        }
    }
}

/// The instance that a reference names, else the one with the referrer's own key, else all.
fn picked<T>(
    all: impl IntoIterator<Item = T>,
    named: &Step,
    own_key: Option<&String>,
    step: impl Fn(&T) -> &Step,
) -> Vec<T> {
    let mut all: Vec<T> = all.into_iter().collect();
    let by_own_key =
        own_key.filter(|key| all.iter().any(|one| step(one).key.as_ref() == Some(key)));
    if let Some(key) = named.key.as_ref().or(by_own_key) {
        all.retain(|one| step(one).key.as_ref() == Some(key));
    }
    all
}

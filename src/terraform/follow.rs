//! What a value that is known only after apply refers to.
//!
//! A plan lists an expression's references, not the expression. So one reference is taken to be the value, and several
//! are only candidates. A saved plan has the expression, and then that counts.

use std::collections::BTreeSet;

use serde_json::Value;

use super::address::{Referent, Segment, referent, steps};
use super::config::references;
use super::index::BlockName;
use super::{Plan, ResourceInstance};
use crate::model::text;

/// How many references one value may lead through. Terraform refuses cycles, but a file may still hold one.
const MAX_HOPS: usize = 500;
const MAX_DEPTH: usize = 40;

/// What stands at a path of a resource.
pub enum Found<'a> {
    Absent,
    Known(&'a Value),
    /// No expression explains it: the provider fills it in, or it stands in a `dynamic` block.
    Computed,
    Later(Later<'a>),
}

/// What a value that is known only after apply is made from.
#[derive(Clone, Default)]
pub struct Later<'a> {
    /// Those whose own values are not known yet.
    pub references: Vec<Reference<'a>>,
    /// It also goes through something that the plan does not show.
    pub is_opaque: bool,
    /// It also uses known values, so it may be a text built around a reference.
    pub is_mixed: bool,
    /// The source shows that it is such a text, and so not the reference itself.
    pub is_altered: bool,
}

/// An attribute of another resource.
#[derive(Clone)]
pub struct Reference<'a> {
    pub resource: &'a ResourceInstance,
    /// Such as `identity[0].principal_id`. Empty after a computed index, where the plan drops it.
    pub attribute: String,
}

impl<'a> Later<'a> {
    /// The reference, if the value can be nothing else.
    pub fn only(&self) -> Option<&Reference<'a>> {
        match self.references.as_slice() {
            [only] if !self.is_opaque && !self.is_altered => Some(only),
            _ => None,
        }
    }
}

impl Reference<'_> {
    /// The attribute as a path for [`ResourceInstance::value`].
    pub fn path(&self) -> String {
        self.attribute.replace('[', ".").replace([']', '"'], "")
    }
}

impl ResourceInstance {
    /// The sentence for a value that cannot be followed.
    pub fn unresolved(&self, path: &str) -> String {
        format!("{}.{path} is known only after apply", self.address)
    }
}

impl Plan {
    /// The value at a path, or what it refers to through variables, outputs and `for_each`.
    pub fn follow<'a>(&'a self, resource: &'a ResourceInstance, path: &str) -> Found<'a> {
        if !resource.is_unknown(path) {
            return match resource.value(path) {
                Value::Null => Found::Absent,
                value if *value == "" => Found::Absent,
                value => Found::Known(value),
            };
        }
        match self.follow_source(resource, path) {
            // What it refers to is lost with what could not be followed, but the plan may still list candidates.
            Some(Found::Later(later)) if later.references.is_empty() => {
                let listed = match self.follow_references(resource, path) {
                    Found::Later(listed) => listed,
                    _ => later,
                };
                Found::Later(Later {
                    is_opaque: true,
                    ..listed
                })
            }
            Some(found) => found,
            None => self.follow_references(resource, path),
        }
    }

    /// By the JSON alone.
    pub fn follow_references<'a>(
        &'a self,
        resource: &'a ResourceInstance,
        path: &str,
    ) -> Found<'a> {
        let mut trail = Trail {
            plan: self,
            later: Later::default(),
            seen: BTreeSet::new(),
            hops: 0,
        };
        let enclosure = Enclosure {
            module: &resource.module,
            block: self.block_of(resource),
            key: resource.step.key.as_ref(),
        };
        if let Some(expression) = self.expression(resource, path) {
            trail.expression(expression, enclosure, &[], 0);
        }
        if trail.later.references.is_empty() && !trail.later.is_opaque {
            Found::Computed
        } else {
            Found::Later(trail.later)
        }
    }
}

/// Where an expression stands: in which instance of which resource or module call.
#[derive(Clone, Copy)]
struct Enclosure<'p> {
    module: &'p [Segment],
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
    fn expression(
        &mut self,
        expression: &Value,
        enclosure: Enclosure<'_>,
        suffix: &[Segment],
        depth: usize,
    ) {
        let written: Vec<Vec<Segment>> = references(expression).into_iter().map(steps).collect();
        let uses_own_key = written
            .iter()
            .any(|steps| matches!(referent(steps).0, Referent::OwnKey));
        let own_key = if uses_own_key { enclosure.key } else { None };
        self.later.is_mixed |= written.is_empty();
        for steps in &written {
            self.hops += 1;
            if self.hops > MAX_HOPS || depth > MAX_DEPTH {
                self.later.is_opaque = true;
                return;
            }
            let (referent, attributes) = referent(steps);
            self.reference(
                referent,
                &[attributes, suffix].concat(),
                enclosure,
                own_key,
                depth + 1,
            );
        }
    }

    fn reference(
        &mut self,
        referent: Referent<'_>,
        attributes: &[Segment],
        enclosure: Enclosure<'_>,
        key: Option<&String>,
        depth: usize,
    ) {
        let plan = self.plan;
        match (referent, enclosure.module.split_last()) {
            (Referent::Variable(variable), Some((step, parent))) => {
                let call = plan.call(enclosure.module);
                let outside = Enclosure {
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
            (Referent::Module(call, Some(output)), _) => {
                for instance in plan.index.modules(enclosure.module, call, key) {
                    let module = [enclosure.module, &[instance]].concat();
                    let inside = Enclosure {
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
                let module = [enclosure.module, std::slice::from_ref(call)].concat();
                self.later.is_opaque |= plan.module(&module)["resources"].is_null();
            }
            (
                Referent::Resource {
                    is_data,
                    kind,
                    step,
                },
                _,
            ) => {
                let block = BlockName::new(is_data, kind, &step.name);
                let positions = plan.index.resources(enclosure.module, block, step, key);
                for resource in positions.iter().filter_map(|at| plan.resources.get(*at)) {
                    self.arrive(Reference {
                        resource,
                        attribute: text::join(attributes, "."),
                    });
                }
            }
            (Referent::EachValue, _) => {
                for steps in references(&enclosure.block["for_each_expression"])
                    .into_iter()
                    .map(steps)
                {
                    match super::address::referent(&steps) {
                        (Referent::EachValue, _) => self.later.is_opaque = true,
                        (referent, own) => self.reference(
                            referent,
                            &[own, attributes].concat(),
                            enclosure,
                            enclosure.key,
                            depth,
                        ),
                    }
                }
            }
            (Referent::Local | Referent::Module(_, None), _) => self.later.is_opaque = true,
            (Referent::Variable(_) | Referent::Other, _) => self.later.is_mixed = true,
            (Referent::OwnKey, _) => {}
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

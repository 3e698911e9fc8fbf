//! What the names in an expression stand for: variables, local values, modules and the plan's resources.

use std::collections::{BTreeSet, HashMap};

use hcl_edit::expr::Expression;
use hcl_edit::structure::Body;
use serde_json::Value;

use super::evaluator::{Evaluator, Scope, key_of};
use super::module::argument;
use super::term::{Entries, Order, Part, Pending, Term};
use crate::terraform::address::Segment;
use crate::terraform::index::BlockName;
use crate::terraform::instance::child;

/// Attributes that only hand an argument on, so that what uses them waits: the type, the attribute and the argument.
const RELAYS: [(&str, &str, &str); 4] = [
    ("time_sleep", "triggers", "triggers"),
    ("null_resource", "triggers", "triggers"),
    ("terraform_data", "input", "input"),
    ("terraform_data", "output", "input"),
];
/// Types whose ids modules take apart, and how many parts those have between their slashes.
const ID_PARTS: [(&str, usize); 7] = [
    ("azurerm_application_gateway", 9),
    ("azurerm_log_analytics_workspace", 9),
    ("azurerm_private_dns_zone", 9),
    ("azurerm_resource_group", 5),
    ("azurerm_subnet", 11),
    ("azurerm_user_assigned_identity", 9),
    ("azurerm_virtual_network", 9),
];
/// More instances of a module than this are not listed.
const MAX_COUNT: i64 = 10_000;

/// A value in a resource of the plan, with its marks.
struct Planned<'a> {
    value: &'a Value,
    unknown: &'a Value,
    sensitive: &'a Value,
    path: Vec<String>,
    /// The path as a reference spells it.
    attribute: String,
}

impl<'a> Evaluator<'a> {
    /// What a reference starts with, and how many of the `names` after its `root` that takes.
    pub fn referent(&mut self, root: &str, names: &[&str], scope: &Scope<'a>) -> (Term, usize) {
        if let Some((_, term)) = scope.bound.iter().rfind(|(name, _)| *name == root) {
            return (term.clone(), 0);
        }
        let module = &*scope.module;
        let key = scope.instance.as_ref().map(|instance| instance.key.clone());
        match (root, names) {
            ("var", [name, ..]) => (self.variable(module, name), 1),
            ("local", [name, ..]) => (self.local(module, name), 1),
            ("module", [name, ..]) => (self.module_call(module, name), 1),
            ("count", ["index", ..]) | ("each", ["key", ..]) => (key.unwrap_or(Term::Opaque), 1),
            ("each", ["value", ..]) => (self.each_value(scope).unwrap_or(Term::Opaque), 1),
            ("data", [kind, name, ..]) => (self.resources(module, true, kind, name), 2),
            (kind, [name, ..]) => (self.resources(module, false, kind, name), 1),
            (_, []) => (Term::Opaque, 0),
        }
    }

    fn local(&mut self, module: &[Segment], name: &str) -> Term {
        self.named(module, format!("local.{name}"), |this| {
            let expression = this.module(module)?.local(name)?;
            Some(this.term(expression, &Scope::of(module)))
        })
    }

    fn variable(&mut self, module: &[Segment], name: &str) -> Term {
        let block = format!("var.{name}");
        self.named(module, block.clone(), |this| {
            let declared = this.module(module)?.block(&block)?;
            let given = match module.split_last() {
                None => Some(Term::of_json(this.plan.variables[name].get("value")?)),
                Some((step, parent)) => {
                    let call = format!("module.{}", step.name);
                    let body = this.module(parent)?.block(&call)?;
                    let outside = Scope::of_instance(parent, call, body, step);
                    argument(body, name).map(|given| this.term(given, &outside))
                }
            };
            let takes_null = flag(declared, "nullable") != Some(false);
            let mut term = match given {
                Some(given) if takes_null || given != Term::Null => given,
                _ => this.term(argument(declared, "default")?, &Scope::of(module)),
            };
            if let Some(constraint) = argument(declared, "type") {
                term = this.converted(term, constraint);
            }
            Some(shown(term, declared))
        })
    }

    pub fn output(&mut self, module: &[Segment], name: &str) -> Term {
        let block = format!("output.{name}");
        self.named(module, block.clone(), |this| {
            let declared = this.module(module)?.block(&block)?;
            let term = this.term(argument(declared, "value")?, &Scope::of(module));
            Some(shown(term, declared))
        })
    }

    /// The `count` or `for_each` of a block.
    fn repetition(&mut self, module: &[Segment], block: &str, written: &'a Expression) -> Term {
        self.named(module, format!("instances of {block}"), |this| {
            Some(this.term(written, &Scope::of(module)))
        })
    }

    fn each_value(&mut self, scope: &Scope<'a>) -> Option<Term> {
        let instance = scope.instance.as_ref()?;
        let written = argument(instance.body, "for_each")?;
        let all = self.repetition(&scope.module, &instance.block, written);
        // `for_each` takes a map or a set, and `toset` shows which even where its items cannot be followed.
        let call = written.as_func_call();
        if all.items().is_some() || call.is_some_and(|call| call.name.name.as_str() == "toset") {
            return Some(instance.key.clone());
        }
        Some(self.index(&all, &instance.key)).filter(|value| *value != Term::Failed)
    }

    fn module_call(&mut self, module: &[Segment], name: &str) -> Term {
        let block = format!("module.{name}");
        self.named(module, block.clone(), |this| {
            let body = this.module(module)?.block(&block)?;
            let step = |key| Segment {
                name: name.to_owned(),
                key,
            };
            let instance = |step| Term::Module([module, &[step]].concat().into());
            let Some(written) = argument(body, "count").or(argument(body, "for_each")) else {
                return Some(instance(step(None)));
            };
            let planned = this.plan.index.modules(module, &step(None), None);
            let planned: HashMap<String, Segment> = planned
                .into_iter()
                .filter_map(|step| Some((key_of(&step).spelled()?, step)))
                .collect();
            let all = this.repetition(module, &block, written);
            if let Some(count @ 0..=MAX_COUNT) = all.number() {
                let steps = (0..count).map(|index| step(Some(index.to_string())));
                return Some(Term::list(steps.map(instance).collect(), Order::Listed));
            }
            let keys: Option<Vec<String>> = all
                .pairs()
                .and_then(|(pairs, _)| pairs.iter().map(|(key, _)| key.spelled()).collect());
            let mut entries = Entries::default();
            // The plan shows only the instances that have resources, so there may be more.
            if keys.is_none() {
                entries.insert(Term::Opaque, Term::Opaque);
            }
            for key in keys.unwrap_or_else(|| planned.keys().cloned().collect()) {
                let quoted = || step(Some(Value::from(key.as_str()).to_string()));
                let step = planned.get(&key).cloned().unwrap_or_else(quoted);
                entries.known.insert(key, instance(step));
            }
            Some(Term::map(entries))
        })
    }

    /// A block's instances, as the plan has them.
    fn resources(&mut self, module: &[Segment], is_data: bool, kind: &str, name: &str) -> Term {
        let block = block_name(is_data, kind, name);
        self.named(module, block.clone(), |this| {
            let body = this.module(module)?.block(&block)?;
            let (plan, block) = (this.plan, BlockName::new(is_data, kind, name));
            let positions = plan
                .index
                .resources(module, block, &Segment::default(), None);
            let mut keyed = Vec::new();
            for position in positions {
                let key = key_of(&plan.resources.get(position)?.step);
                keyed.push((key, Term::Resource(position)));
            }
            if body.has_attribute("for_each") {
                let entry = |(key, resource): (Term, Term)| Some((key.spelled()?, resource));
                let entries: Option<Vec<_>> = keyed.into_iter().map(entry).collect();
                return entries.map(Term::object);
            }
            if !body.has_attribute("count") {
                return keyed.pop().map(|(_, only)| only);
            }
            keyed.sort_by_key(|(key, _)| key.number());
            let in_place = |(place, (key, resource)): (i64, (Term, Term))| {
                (key.number() == Some(place)).then_some(resource)
            };
            let all: Option<_> = (0..).zip(keyed).map(in_place).collect();
            Some(Term::list(all?, Order::Listed))
        })
    }

    /// An attribute of the resource at a position of the plan.
    pub fn attribute(&mut self, position: usize, name: &str) -> Term {
        let Some(resource) = self.plan.resources.get(position) else {
            return Term::Opaque;
        };
        let whole = Planned {
            value: &resource.values,
            unknown: &resource.unknown,
            sensitive: &resource.sensitive,
            path: Vec::new(),
            attribute: String::new(),
        };
        let planned = whole.child(name, name);
        if resource.values.get(name).is_none() && planned.unknown.is_null() {
            return Term::Opaque;
        }
        self.planned(position, &planned)
    }

    /// `split("/", …)` of an id that is not known yet. Each part is the id without all the others.
    pub fn id_parts(&self, id: &Pending) -> Option<Term> {
        let resource = self.plan.resources.get(id.resource)?;
        let is_its = |(kind, _): &(&str, usize)| *kind == resource.kind && &*id.attribute == "id";
        let (_, count) = ID_PARTS.into_iter().find(is_its)?;
        let part = |place: usize| match place {
            0 => Term::from(""),
            _ => {
                let others = format!("/^(?:[^/]*/){{{place}}}|/.*$/");
                Term::text([Part::Shortened(id.clone(), others.into())])
            }
        };
        Some(Term::list((0..count).map(part).collect(), Order::Listed))
    }

    fn planned(&mut self, position: usize, planned: &Planned<'a>) -> Term {
        self.deeper(|this| match planned.value {
            _ if *planned.unknown == true => this.pending(position, planned),
            _ if *planned.sensitive == true => None,
            Value::Array(items) => {
                let items = (0..items.len()).map(|index| {
                    let item = planned.child(&index.to_string(), &format!("[{index}]"));
                    this.planned(position, &item)
                });
                Some(Term::list(items.collect(), Order::Planned))
            }
            Value::Object(known) => {
                let marked = planned.unknown.as_object().into_iter().flatten();
                let keys: BTreeSet<_> = known.iter().chain(marked).map(|(key, _)| key).collect();
                Some(Term::object(keys.into_iter().map(|key| {
                    let entry = planned.child(key, &format!(".{key}"));
                    (key.clone(), this.planned(position, &entry))
                })))
            }
            value => Some(Term::of_json(value)),
        })
    }

    fn pending(&mut self, position: usize, planned: &Planned<'a>) -> Option<Term> {
        let resource = self.plan.resources.get(position)?;
        let mut path: Vec<&str> = planned.path.iter().map(String::as_str).collect();
        let first = path.first_mut()?;
        let relay = RELAYS
            .iter()
            .find(|(kind, attribute, _)| *kind == resource.kind && *attribute == *first);
        if let Some((.., argument)) = relay {
            *first = argument;
            return self.at(resource, &path);
        }
        Some(Term::Later(Pending {
            resource: position,
            attribute: planned.attribute.as_str().into(),
            may_be_missing: false,
        }))
    }
}

impl Planned<'_> {
    fn child(&self, key: &str, spelled: &str) -> Self {
        Self {
            value: child(self.value, key),
            unknown: child(self.unknown, key),
            sensitive: child(self.sensitive, key),
            path: [self.path.as_slice(), &[key.to_owned()]].concat(),
            attribute: format!("{}{spelled}", self.attribute),
        }
    }
}

/// A resource block's name in its module.
pub fn block_name(is_data: bool, kind: &str, name: &str) -> String {
    let mode = if is_data { "data." } else { "" };
    format!("{mode}{kind}.{name}")
}

fn flag(body: &Body, name: &str) -> Option<bool> {
    argument(body, name)?.as_bool()
}

/// Nothing that is declared sensitive gets into a term, so no report can quote it.
fn shown(term: Term, declared: &Body) -> Term {
    let is_marked = |name| declared.has_attribute(name) && flag(declared, name) != Some(false);
    if is_marked("sensitive") || is_marked("ephemeral") {
        term.concealed()
    } else {
        term
    }
}

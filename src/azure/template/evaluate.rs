//! Written values and expressions → values.

use std::rc::Rc;

use serde_json::{Map, Value as Json};

use super::expression::Expression;
use super::frame::{Frame, Locals, Variable};
use super::functions;
use super::parameters::{holds_secret, is_secure};
use super::values::{as_text, label_of, literal, open_part, written, written_entries};
use crate::azure::open;
use crate::input::{Node, Value};
use crate::model::{Error, Result};

/// Resource Manager's own limit.
const MOST_COPIES: i64 = 800;

/// Stands for the result of a function that cannot be worked out.
pub fn not_known(name: &str, arguments: &[Json]) -> Json {
    let from = arguments.iter().find_map(open_part);
    let own = open::label(&format!("the result of {name}"));
    let how = format!("{name}{}", Json::from(arguments));
    open::derived(from.unwrap_or(&own), &how).into()
}

impl Frame<'_> {
    pub fn value(&self, node: &Node, locals: &Locals) -> Result<Json> {
        let value = self.run.deeper(|| match &node.value {
            Value::Null | Value::Bare(_) => Ok(literal(node)),
            Value::Text(text) => {
                self.run.spend(text.len())?;
                self.evaluate(&Expression::parse(text)?, locals)
            }
            Value::List(items) => items.iter().map(|it| self.value(it, locals)).collect(),
            Value::Map(entries) => self.object(entries, &[], locals).map(Json::Object),
        });
        value.map_err(|error| error.at(&self.run.file.on_line(node.line)))
    }

    /// The text under a key, unless it is empty.
    pub fn text(&self, node: &Node, key: &str, locals: &Locals) -> Result<Option<String>> {
        let value = written(node, key).map(|it| self.value(it, locals));
        let text = value.transpose()?.map(|it| as_text(&it));
        Ok(text.filter(|it| !it.is_empty()))
    }

    /// Without the keys that are `left_out`.
    pub fn object(
        &self,
        entries: &[(String, Node)],
        left_out: &[&str],
        locals: &Locals,
    ) -> Result<Map<String, Json>> {
        let mut object = Map::new();
        for (key, node) in entries {
            let is_loop = |it: &Node| written(it, "input").is_some();
            if left_out.iter().any(|it| it.eq_ignore_ascii_case(key)) {
                continue;
            }
            if key.eq_ignore_ascii_case("copy") && node.items().iter().all(is_loop) {
                for each in node.items() {
                    let name = self.text(each, "name", locals)?.unwrap_or_default();
                    object.insert(name, self.repeated(each, locals)?);
                }
                continue;
            }
            self.run.spend(key.len())?;
            let key = Expression::parse(key).and_then(|it| self.evaluate(&it, locals))?;
            object.insert(as_text(&key), self.value(node, locals)?);
        }
        Ok(object)
    }

    /// The locals of each turn of a `copy`. Where its count is open, one turn stands for them all.
    pub fn turns(&self, copy: &Node, is_main: bool, locals: &Locals) -> Result<Vec<Locals>> {
        let count = written(copy, "count").map(|it| self.value(it, locals));
        let count = count.transpose()?.unwrap_or_default();
        let name = self.text(copy, "name", locals)?.unwrap_or_default();
        let turn = |mut locals: Locals, index: Json| {
            locals.loops.push((name.to_lowercase(), index.clone()));
            locals.loops.extend(is_main.then(|| (String::new(), index)));
            locals
        };
        if let Some(open) = open_part(&count) {
            let index = open::derived(open, &format!("{open} {name} {}", copy.line));
            return Ok(vec![turn(locals.unless_decided(open), index.into())]);
        }
        match count.as_i64().or_else(|| count.as_str()?.parse().ok()) {
            Some(count @ 0..=MOST_COPIES) => Ok((0..count)
                .map(|at| turn(locals.clone(), at.into()))
                .collect()),
            _ => Err(Error::new(format!(
                "a copy loop's `count` is not a number from 0 to {MOST_COPIES}"
            ))
            .cure("correct it; Resource Manager has the same limit")
            .at(&self.run.file.on_line(copy.line))),
        }
    }

    /// The list that a loop of a property, a variable or an output makes.
    pub fn repeated(&self, copy: &Node, locals: &Locals) -> Result<Json> {
        let is_of_output = written(copy, "name").is_none();
        let mut items = Vec::new();
        for turn in self.turns(copy, is_of_output, locals)? {
            let item = written(copy, "input").map(|it| self.value(it, &turn));
            let item = item.transpose()?.unwrap_or_default();
            if let Some(index) = turn.loops.last().filter(|it| label_of(&it.1).is_some()) {
                return Ok(not_known("copy", &[index.1.clone(), item]));
            }
            items.push(item);
        }
        Ok(items.into())
    }

    fn evaluate(&self, expression: &Expression, locals: &Locals) -> Result<Json> {
        self.run.deeper(|| {
            let value = match expression {
                Expression::Text(text) => text.as_str().into(),
                Expression::Number(number) => (*number).into(),
                Expression::Call(name, arguments) => self.call(name, arguments, locals)?,
                Expression::Access(whole, keys) => {
                    let mut value = self.evaluate(whole, locals)?;
                    for key in keys {
                        let key = self.evaluate(key, locals)?;
                        value = self.entry_of(value, key, false);
                        self.run.weigh(&value, 0)?;
                    }
                    value
                }
            };
            self.run.weigh(&value, 0)?;
            Ok(value)
        })
    }

    /// What is not there may be something that only Azure fills in, unless it is `optional`.
    fn entry_of(&self, value: Json, key: Json, optional: bool) -> Json {
        let name = as_text(&key);
        let of_resource = label_of(&value).and_then(|label| self.run.further(label, &name));
        let is_there = |it: &&Json| optional || !it.is_null() || value.get(&name).is_some();
        let own = || functions::try_get(&value, &name).filter(is_there).cloned();
        match of_resource.or_else(own) {
            Some(found) => found,
            None => not_known("a property", &[key, value]),
        }
    }

    fn call(&self, name: &str, written: &[Expression], locals: &Locals) -> Result<Json> {
        match (name, written) {
            ("if", [condition, yes, no]) => return self.choose(condition, [yes, no], locals),
            ("map" | "filter" | "toobject" | "reduce", [list, rest @ ..]) => {
                return self.over_items(name, self.evaluate(list, locals)?, rest, locals);
            }
            ("lambda", _) => return Ok(not_known(name, &[format!("{written:?}").into()])),
            _ => {}
        }
        let arguments = written.iter().map(|it| self.evaluate(it, locals));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let value = match (name, arguments.as_slice()) {
            ("parameters" | "variables" | "lambdavariables", [Json::String(own)])
                if !open::is_open(own) =>
            {
                Some(self.named(name, own, locals)?)
            }
            ("copyindex", all) => copy_index(all, locals),
            ("tryget", [whole, keys @ ..]) => {
                let step = |value, key: &Json| self.entry_of(value, key.clone(), true);
                Some(keys.iter().fold(whole.clone(), step))
            }
            _ if name.contains('.') => self.own_function(name, &arguments, locals)?,
            _ => match self.of_deployment(name, &arguments, locals)? {
                Some(value) => Some(value),
                None => functions::call(name, &arguments),
            },
        };
        Ok(value.unwrap_or_else(|| not_known(name, &arguments)))
    }

    fn choose(&self, by: &Expression, ways: [&Expression; 2], locals: &Locals) -> Result<Json> {
        let (condition, [yes, no]) = (self.evaluate(by, locals)?, ways);
        if let Some(holds) = condition.as_bool() {
            return self.evaluate(if holds { yes } else { no }, locals);
        }
        let locals = locals.unless_decided(&as_text(&condition));
        let (yes, no) = (self.evaluate(yes, &locals)?, self.evaluate(no, &locals)?);
        Ok(if yes == no {
            yes
        } else {
            not_known("if", &[condition, yes, no])
        })
    }

    fn over_items(
        &self,
        name: &str,
        list: Json,
        rest: &[Expression],
        locals: &Locals,
    ) -> Result<Json> {
        let open = |list: Json| not_known(name, &[list, format!("{rest:?}").into()]);
        let Some(items) = list.as_array() else {
            return Ok(open(list));
        };
        let (mut all, mut object) = (Vec::new(), Map::new());
        let mut sum = match (name, rest) {
            ("reduce", [start, _]) => Some(self.evaluate(start, locals)?),
            _ => None,
        };
        for (index, item) in items.iter().enumerate() {
            let apply = |lambda| self.apply(lambda, vec![item.clone(), index.into()], locals);
            match (name, rest) {
                ("map", [lambda]) => all.push(apply(lambda)?),
                ("filter", [lambda]) => match apply(lambda)? {
                    Json::Bool(keeps) => all.extend(keeps.then(|| item.clone())),
                    undecided => return Ok(open(Json::Array(vec![undecided, list.clone()]))),
                },
                ("toobject", [key, value @ ..]) => {
                    let value = value.first().map_or(Ok(item.clone()), apply)?;
                    object.insert(as_text(&apply(key)?), value);
                }
                ("reduce", [_, lambda]) => {
                    let values = vec![sum.unwrap_or_default(), item.clone(), index.into()];
                    sum = Some(self.apply(lambda, values, locals)?);
                }
                _ => return Ok(open(list.clone())),
            }
        }
        Ok(match sum {
            Some(sum) => sum,
            None if name == "toobject" => object.into(),
            None => all.into(),
        })
    }

    fn apply(&self, lambda: &Expression, values: Vec<Json>, locals: &Locals) -> Result<Json> {
        let parts = match lambda {
            Expression::Call(name, parts) if name == "lambda" => parts.split_last(),
            _ => None,
        };
        let Some((body, names)) = parts else {
            return Err(Error::new("a function is given no lambda").cure("correct the expression"));
        };
        let mut inner = locals.clone();
        for (name, value) in names.iter().zip(values) {
            let name = as_text(&self.evaluate(name, locals)?);
            inner.names.push((name, Rc::new(value)));
        }
        self.evaluate(body, &inner)
    }

    /// One from the template's `functions`.
    fn own_function(&self, name: &str, values: &[Json], locals: &Locals) -> Result<Option<Json>> {
        let (namespace, member) = name.rsplit_once('.').unwrap_or_default();
        let is_its = |it: &&Node| {
            let own = written(it, "namespace").and_then(Node::text);
            own.is_some_and(|own| own.eq_ignore_ascii_case(namespace))
        };
        let groups = written(self.template, "functions").map_or(&[][..], Node::items);
        let mut groups = groups.iter().filter(is_its);
        let Some(function) = groups.find_map(|it| written(written(it, "members")?, member)) else {
            return Ok(None);
        };
        let parameters = written(function, "parameters").map_or(&[][..], Node::items);
        let names = parameters.iter().zip(values).filter_map(|(it, value)| {
            Some((
                written(it, "name")?.text()?.to_owned(),
                Rc::new(value.clone()),
            ))
        });
        let inner = Locals {
            names: names.collect(),
            ..locals.clone()
        };
        let output = written(function, "output").and_then(|it| written(it, "value"));
        output.map(|it| self.value(it, &inner)).transpose()
    }

    fn named(&self, function: &str, name: &str, locals: &Locals) -> Result<Json> {
        let mut own = locals.names.iter().rev();
        let local = own.find(|(own, _)| own.eq_ignore_ascii_case(name));
        let lower = name.to_lowercase();
        let is_local = match function {
            "parameters" => !self.parameters.contains_key(&lower) || !locals.names.is_empty(),
            other => other == "lambdavariables",
        };
        if let Some((_, value)) = local.filter(|_| is_local) {
            return Ok(Json::clone(value));
        }
        let what = match function {
            "parameters" => "parameter",
            _ => "variable",
        };
        let key = (what, lower);
        match self.known.borrow().get(&key) {
            Some(Some(value)) => return Ok(value.clone()),
            Some(None) => {
                let error = Error::new(format!("the {what} `{name}` refers to itself"));
                return Err(error.cure("break the circle"));
            }
            None => {}
        }
        self.known.borrow_mut().insert(key.clone(), None);
        let plain = Locals {
            owner: locals.owner,
            ..Locals::default()
        };
        let value = match (
            what,
            self.parameters.get(&key.1),
            self.variables.get(&key.1),
        ) {
            ("parameter", Some(declared), _) => self.parameter(name, declared, &plain)?,
            ("variable", _, Some(Variable::Value(node))) => self.value(node, &plain)?,
            ("variable", _, Some(Variable::Loop(node))) => self.repeated(node, &plain)?,
            _ => {
                let declared = written_entries(self.template, function).iter();
                return Err(Error::unknown(what, name, declared.map(|(name, _)| name)));
            }
        };
        self.known.borrow_mut().insert(key, Some(value.clone()));
        Ok(value)
    }

    /// A secure one's value is never taken, so nothing that is made from it can be shown.
    fn parameter(&self, name: &str, declared: &Node, locals: &Locals) -> Result<Json> {
        let given = self
            .given
            .get(&name.to_lowercase())
            .filter(|it| !it.is_null());
        let is_nullable = written(declared, "nullable").and_then(Node::text) == Some("true");
        let mut keys = declared.entries().iter();
        let default = keys.find(|(key, _)| key.eq_ignore_ascii_case("defaultValue"));
        let value = match (given, default) {
            (Some(value), _) => value.clone(),
            (None, Some((_, default))) if !is_secure(declared) => self.value(default, locals)?,
            (None, None) if is_nullable && !is_secure(declared) => Json::Null,
            (None, _) if self.nesting > 0 => open::label(&format!("{}.{name}", self.name)).into(),
            (None, _) => {
                let mut all = written_entries(self.template, "parameters").iter();
                let spelled = all.find(|(own, _)| own.eq_ignore_ascii_case(name));
                open::of_variable(spelled.map_or(name, |(own, _)| own)).into()
            }
        };
        // A secret comes in at the top, and is hidden from there on.
        let has_secret =
            self.nesting == 0 && !value.is_null() && holds_secret(declared, self.template);
        if !is_secure(declared) && !has_secret {
            return Ok(value);
        }
        let hidden = open::label(&format!("the secure parameter {name}"));
        Ok(open::derived(&hidden, &format!("{} {name}", self.name)).into())
    }
}

fn copy_index(arguments: &[Json], locals: &Locals) -> Option<Json> {
    let name = arguments.first().and_then(Json::as_str).unwrap_or_default();
    let mut loops = locals.loops.iter().rev();
    let (_, index) = loops.find(|(own, _)| own.eq_ignore_ascii_case(name))?;
    let offset = arguments.last().filter(|it| *it != name).cloned();
    let sum = [index.clone(), offset.unwrap_or(0.into())];
    Some(functions::call("add", &sum).unwrap_or_else(|| not_known("add", &sum)))
}

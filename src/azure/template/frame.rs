//! The state of expanding a template: what all its deployments share, and what each has for itself.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value as Json;

use super::expansion::Expansion;
use super::parameters::{LOCATION, Settings};
use super::values::{written, written_entries};
use crate::input::Node;
use crate::model::{Error, Origin, Result};

/// In bytes of the values that are made, summed over the whole expansion.
const MOST_WORK: usize = 512 << 20;
/// What one value costs besides its text.
const VALUE_SIZE: usize = 72;
const DEEPEST_VALUE: usize = 100;
/// Expressions within values within variables within deployments.
const DEEPEST_EVALUATION: usize = 400;

/// Shared by all the deployments.
pub struct Run {
    pub found: RefCell<Expansion>,
    pub file: Origin,
    /// The outermost deployment's scope and location.
    pub scope: String,
    pub location: String,
    pub is_in_public_cloud: bool,
    work: Cell<usize>,
    depth: Cell<usize>,
}

/// One deployment that has parameters and variables of its own.
pub struct Frame<'a> {
    pub run: &'a Run,
    pub template: &'a Node,
    /// The id of what it is deployed to.
    pub scope: String,
    pub name: String,
    /// How many deployments it is within.
    pub nesting: usize,
    /// By name in lower case, as are the next three.
    pub given: HashMap<String, Json>,
    pub parameters: HashMap<String, &'a Node>,
    pub variables: HashMap<String, Variable<'a>>,
    /// Parameters and variables. `None` while one is being worked out.
    pub known: RefCell<HashMap<(&'static str, String), Option<Json>>>,
    /// Its resources, under everything that `dependsOn` and `reference` may call them, in lower case.
    pub declared: RefCell<HashMap<String, Vec<Rc<Declared<'a>>>>>,
}

#[derive(Clone, Copy)]
pub enum Variable<'a> {
    Value(&'a Node),
    Loop(&'a Node),
}

/// A resource whose id is known, and whose body may not be yet.
pub struct Declared<'a> {
    pub node: &'a Node,
    /// Among the expansion's resources.
    pub place: usize,
    pub id: String,
    pub locals: Locals,
    /// For a deployment, the id of what it deploys to.
    pub deploys_to: Option<String>,
    pub is_started: Cell<bool>,
}

/// What an expression sees besides its deployment.
#[derive(Clone, Default)]
pub struct Locals {
    /// The index of each loop by its name in lower case, the innermost last. A resource's is also under no name.
    pub loops: Vec<(String, Json)>,
    /// A lambda's variables, or the parameters of a function of the template's.
    pub names: Vec<(String, Rc<Json>)>,
    /// The place of the resource that it is part of.
    pub owner: usize,
    /// The open value that decides whether it is evaluated.
    pub undecided_by: Option<String>,
}

impl Run {
    pub fn new(found: Expansion, scope: String, settings: &Settings<'_>) -> Self {
        Self {
            file: found.origin.clone(),
            found: RefCell::new(found),
            scope,
            location: settings.value(LOCATION),
            is_in_public_cloud: settings.is_in_public_cloud,
            work: Cell::new(0),
            depth: Cell::new(0),
        }
    }

    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.work.set(self.work.get().saturating_add(bytes));
        if self.work.get() > MOST_WORK {
            let size = MOST_WORK >> 20;
            return Err(Error::new(format!("its values come to over {size} MiB"))
                .cure("check its modules one at a time"));
        }
        Ok(())
    }

    /// Counts a value that was made.
    pub fn weigh(&self, value: &Json, depth: usize) -> Result<()> {
        if depth > DEEPEST_VALUE {
            return Err(too_deep());
        }
        self.spend(VALUE_SIZE + value.as_str().map_or(0, str::len))?;
        for (key, inner) in value.as_object().into_iter().flatten() {
            self.spend(key.len())?;
            self.weigh(inner, depth + 1)?;
        }
        let mut items = value.as_array().into_iter().flatten();
        items.try_for_each(|item| self.weigh(item, depth + 1))
    }

    /// Runs a step that may lead to others.
    pub fn deeper<T>(&self, step: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.depth.get() >= DEEPEST_EVALUATION {
            return Err(too_deep());
        }
        self.spend(VALUE_SIZE)?;
        self.depth.set(self.depth.get() + 1);
        let result = step();
        self.depth.set(self.depth.get() - 1);
        result
    }
}

fn too_deep() -> Error {
    Error::new("its values are nested too deep").cure("shorten the chain that leads to this one")
}

impl<'a> Frame<'a> {
    pub fn new(run: &'a Run, template: &'a Node, scope: String, name: String) -> Self {
        let parameters = written_entries(template, "parameters").iter();
        let mut variables = HashMap::new();
        for (name, node) in written_entries(template, "variables") {
            if !name.eq_ignore_ascii_case("copy") {
                variables.insert(name.to_lowercase(), Variable::Value(node));
                continue;
            }
            for each in node.items() {
                let name = written(each, "name").and_then(Node::text);
                variables.extend(name.map(|name| (name.to_lowercase(), Variable::Loop(each))));
            }
        }
        Self {
            run,
            template,
            scope,
            name,
            nesting: 0,
            given: HashMap::new(),
            parameters: (parameters.map(|(name, it)| (name.to_lowercase(), it))).collect(),
            variables,
            known: RefCell::default(),
            declared: RefCell::default(),
        }
    }
}

impl Locals {
    pub fn unless_decided(&self, by: &str) -> Self {
        Self {
            undecided_by: self.undecided_by.clone().or(Some(by.to_owned())),
            ..self.clone()
        }
    }
}

//! The state of one question to the source, and the limits that it works within.

use std::collections::HashMap;
use std::sync::Arc;

use hcl_edit::structure::Body;

use super::memo::{Name, PlanSource};
use super::module::Module;
use super::term::Term;
use crate::terraform::Plan;
use crate::terraform::address::Segment;

/// Terraform refuses cycles and has all the time it likes, but a file may hold anything.
const MAX_STEPS: usize = 1_000_000;
const MAX_DEPTH: usize = 120;

/// Reduces expressions to terms. Its methods are in `expression`, `names` and `blocks`.
pub struct Evaluator<'a> {
    pub plan: &'a Plan,
    source: &'a PlanSource,
    terms: HashMap<Name, Term>,
    steps: usize,
    depth: usize,
    /// A limit was met, so its terms may say less than another question would find.
    is_cut_short: bool,
    /// It came to a module that cannot be read.
    lacks_source: bool,
}

/// Where an expression stands.
#[derive(Clone)]
pub struct Scope<'a> {
    pub module: Arc<[Segment]>,
    pub instance: Option<Instance<'a>>,
    /// The variables of the `for` expressions and `dynamic` blocks around it, innermost last.
    pub bound: Vec<(&'a str, Term)>,
}

/// An instance of a resource or a module call, which `each` and `count` speak of.
#[derive(Clone)]
pub struct Instance<'a> {
    /// Such as `aws_iam_role.this` or `module.eks`.
    pub block: String,
    pub body: &'a Body,
    pub key: Term,
}

impl<'a> Scope<'a> {
    pub fn of(module: &[Segment]) -> Self {
        Self {
            module: module.into(),
            instance: None,
            bound: Vec::new(),
        }
    }

    pub fn of_instance(module: &[Segment], block: String, body: &'a Body, step: &Segment) -> Self {
        let key = key_of(step);
        Self {
            instance: Some(Instance { block, body, key }),
            ..Self::of(module)
        }
    }

    #[must_use]
    pub fn with(&self, name: &'a str, term: Term) -> Self {
        let mut inner = self.clone();
        inner.bound.push((name, term));
        inner
    }
}

/// The `count` or `for_each` key in an address.
pub fn key_of(step: &Segment) -> Term {
    let key = step.key.as_deref().unwrap_or_default();
    let unescaped = key.replace("$${", "${").replace("%%{", "%{");
    serde_json::from_str(&unescaped).map_or(Term::Opaque, |key| Term::of_json(&key))
}

impl<'a> Evaluator<'a> {
    /// `None` where the plan has no source, or not all that the question leads through.
    pub fn ask<T>(plan: &'a Plan, question: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut evaluator = Self {
            plan,
            source: plan.source.as_ref()?,
            terms: HashMap::new(),
            steps: 0,
            depth: 0,
            is_cut_short: false,
            lacks_source: false,
        };
        let answer = question(&mut evaluator);
        if evaluator.lacks_source {
            return None;
        }
        if !evaluator.is_cut_short {
            evaluator.source.keep(evaluator.terms);
        }
        answer
    }

    pub fn module(&mut self, path: &[Segment]) -> Option<&'a Module> {
        let module = self.source.saved.module(path);
        self.lacks_source |= module.is_none();
        module
    }

    /// Whether there is still time for work of this size.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        self.is_cut_short |= self.steps > MAX_STEPS;
        self.steps <= MAX_STEPS
    }

    /// Every recursion that the source can steer goes through here. What `work` cannot tell is opaque.
    pub fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Option<Term>) -> Term {
        if self.depth >= MAX_DEPTH || !self.spend(1) {
            self.is_cut_short = true;
            return Term::Opaque;
        }
        self.depth += 1;
        let term = work(self);
        self.depth -= 1;
        term.unwrap_or(Term::Opaque)
    }

    /// Works out something that has a name, once. It is opaque to whatever it is itself made from.
    pub fn named(
        &mut self,
        module: &[Segment],
        name: String,
        work: impl FnOnce(&mut Self) -> Option<Term>,
    ) -> Term {
        let name = (Arc::from(module), name);
        let own = self.terms.get(&name).cloned();
        if let Some(term) = own.or_else(|| self.source.recall(&name)) {
            return term;
        }
        self.terms.insert(name.clone(), Term::Opaque);
        let term = match self.deeper(work) {
            // The plan was made, so Terraform met no error here, and no `try` further out may act on one.
            Term::Failed => Term::Opaque,
            term => term,
        };
        self.terms.insert(name, term.clone());
        term
    }
}

//! A block's arguments and nested blocks as terms, `dynamic` ones too.

use std::collections::BTreeSet;

use hcl_edit::structure::{Block, Body};

use super::evaluator::{Evaluator, Scope};
use super::module::argument;
use super::names::block_name;
use super::term::{Order, Term};
use crate::terraform::ResourceInstance;
use crate::terraform::instance::child;

impl<'a> Evaluator<'a> {
    /// What the source puts at a path of the plan's values: null where it puts nothing. `None` if it lacks the resource.
    pub fn at(&mut self, resource: &ResourceInstance, path: &[&str]) -> Option<Term> {
        let (first, rest) = path.split_first()?;
        let block = block_name(resource.is_data, &resource.kind, &resource.step.name);
        let body = self.module(&resource.module)?.block(&block)?;
        let name = format!("{first} of {}", resource.address);
        let mut term = self.named(&resource.module, name, |this| {
            let scope = Scope::of_instance(&resource.module, block, body, &resource.step);
            Some(this.member(body, first, &scope))
        });
        let (mut value, mut unknown) = (&resource.values[first], &resource.unknown[first]);
        for key in rest {
            term = match (&term, key.parse::<usize>()) {
                (Term::List(items), Ok(place)) => match value.as_array() {
                    Some(planned) => self.aligned(&items.terms, planned, unknown, place),
                    None => items.terms.get(place).cloned().unwrap_or(Term::Null),
                },
                // The plan writes a block that may stand only once as an object, in some providers.
                (Term::List(items), Err(_)) => match items.terms.as_slice() {
                    [] => Term::Null,
                    [only] => self.index(only, &(*key).into()),
                    _ => Term::Opaque,
                },
                (_, Ok(place)) => self.index(&term, &Term::Number(i64::try_from(place).ok()?)),
                (_, Err(_)) => self.index(&term, &(*key).into()),
            };
            if term == Term::Failed {
                term = Term::Null;
            }
            (value, unknown) = (child(value, key), child(unknown, key));
        }
        Some(term)
    }

    /// An argument, or the list of the blocks of one type; null if there is neither.
    pub fn member(&mut self, body: &'a Body, name: &str, scope: &Scope<'a>) -> Term {
        if let Some(expression) = argument(body, name) {
            return self.term(expression, scope);
        }
        self.deeper(|this| {
            this.spend(body.len()).then_some(())?;
            let (mut all, mut order) = (Vec::new(), Order::Listed);
            for block in body.blocks().filter(|block| kind_of(block) == name) {
                if !block.has_ident("dynamic") {
                    all.push(this.contents(&block.body, scope));
                    continue;
                }
                let iterator = match argument(&block.body, "iterator") {
                    Some(iterator) => iterator.as_variable()?.as_str(),
                    None => kind_of(block),
                };
                let content = block.body.blocks().find(|it| it.has_ident("content"))?;
                let (pairs, own) = this.pairs(argument(&block.body, "for_each")?, scope)?;
                if own == Order::Loose {
                    order = own;
                }
                for (key, value) in pairs {
                    let each = Term::object([("key".into(), key), ("value".into(), value)]);
                    all.push(this.contents(&content.body, &scope.with(iterator, each)));
                }
            }
            Some(if all.is_empty() {
                Term::Null
            } else {
                Term::list(all, order)
            })
        })
    }

    /// Every argument of a block, and its nested blocks.
    pub fn contents(&mut self, body: &'a Body, scope: &Scope<'a>) -> Term {
        self.deeper(|this| {
            this.spend(body.len().pow(2) / 16).then_some(())?;
            let arguments = body.attributes().map(|argument| argument.key.as_str());
            let names: BTreeSet<&str> = arguments.chain(body.blocks().map(kind_of)).collect();
            let member = |name: &str| (name.to_owned(), this.member(body, name, scope));
            Some(Term::object(names.into_iter().map(member)))
        })
    }
}

/// The type of the blocks that a nested block makes.
fn kind_of(block: &Block) -> &str {
    match block.labels.first() {
        Some(label) if block.has_ident("dynamic") => label.as_str(),
        _ => block.ident.as_str(),
    }
}

//! What a variable's type does to its value: it fills in optional attributes, makes sets, and converts.

use hcl_edit::expr::{Expression, Object, ObjectKey};

use super::evaluator::{Evaluator, Scope};
use super::term::Term;

impl<'a> Evaluator<'a> {
    pub fn converted(&mut self, term: Term, constraint: &'a Expression) -> Term {
        self.deeper(|this| {
            let call = match (constraint, &term) {
                (_, Term::Null | Term::Later(_) | Term::Opaque | Term::Failed) => {
                    return Some(term);
                }
                (_, Term::OneOf(choices)) => {
                    let choices = choices.terms.iter().cloned();
                    let choices = choices.map(|choice| this.converted(choice, constraint));
                    return Some(Term::one_of(choices.collect()));
                }
                (Expression::Variable(name), _) => return primitive(name.as_str(), term),
                _ => constraint.as_func_call()?,
            };
            let inner = call.args.get(0)?;
            match call.name.name.as_str() {
                "optional" => Some(this.converted(term, inner)),
                "object" => this.as_object(&term, inner.as_object()?),
                "map" => {
                    let entries = term.entries()?.clone().into_iter();
                    let entries = entries.map(|(key, value)| (key, this.converted(value, inner)));
                    Some(Term::object(entries))
                }
                kind @ ("list" | "set") => {
                    let items = term.items()?;
                    let terms = items.terms.iter().cloned();
                    let terms: Vec<_> = terms.map(|item| this.converted(item, inner)).collect();
                    Some(match kind {
                        "set" => Term::set(&terms),
                        _ => Term::list(terms, items.order.derived()),
                    })
                }
                _ => None,
            }
        })
    }

    fn as_object(&mut self, term: &Term, attributes: &'a Object) -> Option<Term> {
        let mut entries = Vec::new();
        for (key, constraint) in attributes.iter() {
            let name = match key {
                ObjectKey::Ident(name) => name.as_str(),
                ObjectKey::Expression(name) => name.as_str()?,
            };
            let optional = (constraint.expr().as_func_call())
                .filter(|call| call.name.name.as_str() == "optional");
            let value = match (self.index(term, &name.into()), optional) {
                (Term::Null | Term::Failed, Some(optional)) => match optional.args.get(1) {
                    Some(default) => self.term(default, &Scope::of(&[])),
                    None => Term::Null,
                },
                (value, _) => value,
            };
            entries.push((name.to_owned(), self.converted(value, constraint.expr())));
        }
        Some(Term::object(entries))
    }
}

/// A value as `string`, `number`, `bool` or `any`. The plan has what `-var` gave as text.
pub fn primitive(kind: &str, term: Term) -> Option<Term> {
    match (kind, &term) {
        ("any", _) | (_, Term::Null | Term::Later(_)) | ("string", Term::Text(_)) => Some(term),
        ("string", _) => Some(term.spelled()?.as_str().into()),
        ("number", _) => term.number().map(Term::Number),
        ("bool", _) => term.truth().map(Term::Bool),
        _ => None,
    }
}

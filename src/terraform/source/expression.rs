//! HCL's expressions → terms.

use std::collections::BTreeMap;

use hcl_edit::Decorated;
use hcl_edit::expr::{
    BinaryOp, BinaryOperator, Conditional, Expression, ForExpr, FuncCall, Object, ObjectKey,
    Traversal, TraversalOperator, UnaryOperator,
};
use hcl_edit::template::{Directive, Element, Strip, Template};

use super::evaluator::{Evaluator, Scope};
use super::functions::{apply, equal};
use super::term::{Entries, Order, Term};

type Operators = [Decorated<TraversalOperator>];

impl<'a> Evaluator<'a> {
    pub fn term(&mut self, expression: &'a Expression, scope: &Scope<'a>) -> Term {
        self.deeper(|this| match expression {
            Expression::Null(_) => Some(Term::Null),
            Expression::Bool(flag) => Some(Term::Bool(*flag.value())),
            Expression::Number(number) => number.value().as_i64().map(Term::Number),
            Expression::String(text) => this.paid_for(text.as_str().into()),
            Expression::Array(items) => {
                let items = items.iter().map(|item| this.term(item, scope));
                Some(Term::list(items.collect(), Order::Listed))
            }
            Expression::Object(object) => this.object(object, scope),
            Expression::StringTemplate(template) => match template.as_single_element() {
                Some(Element::Interpolation(only)) => Some(this.term(&only.expr, scope)),
                _ => this.template(template, scope),
            },
            Expression::HeredocTemplate(heredoc) => this.template(&heredoc.template, scope),
            Expression::Parenthesis(inner) => Some(this.term(inner.inner(), scope)),
            Expression::Variable(name) => Some(this.referent(name.as_str(), &[], scope).0),
            Expression::Conditional(conditional) => this.conditional(conditional, scope),
            Expression::FuncCall(call) => this.call(call, scope),
            Expression::Traversal(traversal) => this.traversal(traversal, scope),
            Expression::UnaryOp(unary) => {
                match (unary.operator.value(), this.term(&unary.expr, scope)) {
                    (_, Term::Failed) => Some(Term::Failed),
                    (UnaryOperator::Not, term) => Some(Term::Bool(!term.truth()?)),
                    (UnaryOperator::Neg, term) => term.number()?.checked_neg().map(Term::Number),
                }
            }
            Expression::BinaryOp(binary) => this.binary(binary, scope),
            Expression::ForExpr(each) => this.repeated(each, scope),
        })
    }

    /// For a term that took as long to make as it is large.
    fn paid_for(&mut self, term: Term) -> Option<Term> {
        self.spend(term.size().weight).then_some(term)
    }

    fn object(&mut self, object: &'a Object, scope: &Scope<'a>) -> Option<Term> {
        let mut entries = Entries::default();
        for (key, value) in object.iter() {
            let key = match key {
                ObjectKey::Ident(name) => name.as_str().into(),
                ObjectKey::Expression(key) => self.term(key, scope),
            };
            if key.known().is_none() && !self.spend(entries.known.len()) {
                return None;
            }
            entries.insert(key, self.term(value.expr(), scope));
        }
        Some(Term::map(entries))
    }

    /// One with `~` is not followed.
    fn template(&mut self, template: &'a Template, scope: &Scope<'a>) -> Option<Term> {
        let mut terms = Vec::new();
        for element in template.iter() {
            let term = match element {
                Element::Literal(text) => text.as_str().into(),
                Element::Interpolation(inner) if inner.strip == Strip::None => {
                    self.term(&inner.expr, scope)
                }
                Element::Directive(directive) if !strips(directive) => {
                    self.deeper(|this| this.directive(directive, scope))
                }
                _ => return None,
            };
            terms.push(self.paid_for(term)?);
        }
        Some(Term::joined(&terms))
    }

    fn directive(&mut self, directive: &'a Directive, scope: &Scope<'a>) -> Option<Term> {
        match directive {
            Directive::If(choice) => {
                let holds = self.term(&choice.if_expr.cond_expr, scope).truth()?;
                match &choice.else_expr {
                    _ if holds => self.template(&choice.if_expr.template, scope),
                    Some(otherwise) => self.template(&otherwise.template, scope),
                    None => Some("".into()),
                }
            }
            Directive::For(each) => {
                let each = &each.for_expr;
                let (pairs, _) = self.pairs(&each.collection_expr, scope)?;
                let mut terms = Vec::new();
                for (key, value) in pairs {
                    let mut inner = scope.with(each.value_var.as_str(), value);
                    if let Some(name) = &each.key_var {
                        inner.bound.push((name.as_str(), key));
                    }
                    terms.push(self.template(&each.template, &inner)?);
                }
                Some(Term::joined(&terms))
            }
        }
    }

    /// The keys and values to repeat something for.
    pub fn pairs(
        &mut self,
        collection: &'a Expression,
        scope: &Scope<'a>,
    ) -> Option<(Vec<(Term, Term)>, Order)> {
        let (pairs, order) = self.term(collection, scope).pairs()?;
        self.spend(pairs.len()).then_some((pairs, order))
    }

    fn conditional(&mut self, conditional: &'a Conditional, scope: &Scope<'a>) -> Option<Term> {
        let condition = self.term(&conditional.cond_expr, scope);
        match condition.truth() {
            Some(true) => Some(self.term(&conditional.true_expr, scope)),
            Some(false) => Some(self.term(&conditional.false_expr, scope)),
            None if condition == Term::Failed => Some(Term::Failed),
            None => {
                let both = [&conditional.true_expr, &conditional.false_expr];
                let both = both.map(|branch| self.term(branch, scope));
                self.paid_for(Term::one_of(both.into()))
            }
        }
    }

    fn binary(&mut self, binary: &'a BinaryOp, scope: &Scope<'a>) -> Option<Term> {
        let operator = *binary.operator.value();
        // The one truth value that settles `&&` or `||` whatever the other side is.
        let settling = match operator {
            BinaryOperator::And => Some(false),
            BinaryOperator::Or => Some(true),
            _ => None,
        };
        let mut sides = Vec::new();
        for side in [&binary.lhs_expr, &binary.rhs_expr] {
            match self.term(side, scope) {
                Term::Failed => return Some(Term::Failed),
                term if settling.is_some() && term.truth() == settling => {
                    return settling.map(Term::Bool);
                }
                term => sides.push(term),
            }
        }
        let (left, right) = (sides.first()?, sides.last()?);
        let numbers = left.number().zip(right.number());
        let compare = |test: fn(&i64, &i64) -> bool| numbers.map(|(a, b)| Term::Bool(test(&a, &b)));
        let reckon = |how: fn(i64, i64) -> Option<i64>| {
            numbers.and_then(|(a, b)| how(a, b)).map(Term::Number)
        };
        match operator {
            BinaryOperator::And | BinaryOperator::Or => {
                left.truth().and(right.truth()).map(Term::Bool)
            }
            BinaryOperator::Eq => equal(left, right).map(Term::Bool),
            BinaryOperator::NotEq => equal(left, right).map(|same| Term::Bool(!same)),
            BinaryOperator::Less => compare(i64::lt),
            BinaryOperator::LessEq => compare(i64::le),
            BinaryOperator::Greater => compare(i64::gt),
            BinaryOperator::GreaterEq => compare(i64::ge),
            BinaryOperator::Plus => reckon(i64::checked_add),
            BinaryOperator::Minus => reckon(i64::checked_sub),
            BinaryOperator::Mul => reckon(i64::checked_mul),
            BinaryOperator::Mod => reckon(i64::checked_rem),
            BinaryOperator::Div => None,
        }
    }

    fn repeated(&mut self, each: &'a ForExpr, scope: &Scope<'a>) -> Option<Term> {
        let (pairs, order) = self.pairs(&each.intro.collection_expr, scope)?;
        let mut items = Vec::new();
        let mut groups = BTreeMap::<String, Vec<Term>>::new();
        let mut open = Vec::new();
        for (key, value) in pairs {
            let mut inner = scope.with(each.intro.value_var.as_str(), value);
            if let Some(name) = &each.intro.key_var {
                inner.bound.push((name.as_str(), key));
            }
            if let Some(condition) = &each.cond
                && !self.term(&condition.expr, &inner).truth()?
            {
                continue;
            }
            let value = self.term(&each.value_expr, &inner);
            let key = each.key_expr.as_ref().map(|key| self.term(key, &inner));
            match key.map(|key| key.spelled().ok_or(key)) {
                None => items.push(value),
                Some(Ok(key)) => groups.entry(key).or_default().push(value),
                Some(Err(_)) if each.grouping => return None,
                Some(Err(key)) => open.push((key, value)),
            }
        }
        if each.key_expr.is_none() {
            return Some(Term::list(items, order));
        }
        // Keys may not repeat here, so an open one replaces nothing.
        let mut entries = Entries::default();
        entries.open = open;
        for (key, values) in groups {
            let value = match values.as_slice() {
                _ if each.grouping => Term::list(values, order),
                [only] => only.clone(),
                _ => return None,
            };
            entries.known.insert(key, value);
        }
        Some(Term::map(entries))
    }

    fn traversal(&mut self, traversal: &'a Traversal, scope: &Scope<'a>) -> Option<Term> {
        let operators = traversal.operators.as_slice();
        let (start, taken) = match traversal.expr.as_variable() {
            Some(root) => {
                let names = operators.iter().map_while(|step| match step.value() {
                    TraversalOperator::GetAttr(name) => Some(name.as_str()),
                    _ => None,
                });
                self.referent(root.as_str(), &Vec::from_iter(names.take(2)), scope)
            }
            None => (self.term(&traversal.expr, scope), 0),
        };
        Some(self.traversed(start, operators.get(taken..)?, scope))
    }

    fn traversed(&mut self, mut term: Term, mut rest: &'a Operators, scope: &Scope<'a>) -> Term {
        while let Some(operator) = rest.split_off_first() {
            term = match operator.value() {
                TraversalOperator::GetAttr(name) => self.index(&term, &name.as_str().into()),
                TraversalOperator::LegacyIndex(place) => {
                    let place = i64::try_from(*place.value()).map_or(Term::Opaque, Term::Number);
                    self.index(&term, &place)
                }
                TraversalOperator::Index(key) => {
                    let key = self.term(key, scope);
                    self.index(&term, &key)
                }
                TraversalOperator::FullSplat(_) => {
                    self.splat(term, std::mem::take(&mut rest), scope)
                }
                // The older `.*` reaches only as far as the dots go.
                TraversalOperator::AttrSplat(_) => {
                    let dotted = rest.iter().take_while(|step| {
                        matches!(
                            step.value(),
                            TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_)
                        )
                    });
                    let each = rest.split_off(..dotted.count()).unwrap_or_default();
                    self.splat(term, each, scope)
                }
            };
        }
        term
    }

    fn splat(&mut self, term: Term, each: &'a Operators, scope: &Scope<'a>) -> Term {
        self.deeper(|this| {
            let (items, order) = match term {
                Term::Null => (Vec::new(), Order::Listed),
                Term::List(items) => (items.terms.clone(), items.order.derived()),
                Term::Later(_) | Term::OneOf(_) | Term::Opaque => return None,
                single => (vec![single], Order::Listed),
            };
            this.spend(items.len()).then_some(())?;
            let items = items.into_iter();
            let items = items.map(|item| this.traversed(item, each, scope));
            Some(Term::list(items.collect(), order))
        })
    }

    /// An item, an entry or an attribute.
    pub fn index(&mut self, term: &Term, key: &Term) -> Term {
        self.deeper(|this| match (term, key) {
            (Term::Null | Term::Failed, _) | (_, Term::Failed | Term::Null) => Some(Term::Failed),
            (Term::Text(_) | Term::Bool(_) | Term::Number(_), _) => Some(Term::Failed),
            (Term::OneOf(choices), _) => {
                let choices = choices.terms.iter().map(|choice| this.index(choice, key));
                let any = Term::one_of(choices.collect());
                this.paid_for(any)
            }
            (Term::List(items), _) => match key.number() {
                Some(place) if items.order != Order::Loose => {
                    let item = items.terms.get(usize::try_from(place).ok()?);
                    Some(item.cloned().unwrap_or(Term::Failed))
                }
                None if key.known().is_some() => Some(Term::Failed),
                _ => this.paid_for(Term::one_of(items.terms.clone())),
            },
            (Term::Map(entries), _) => match key.spelled() {
                Some(key) => this.spend(entries.open.len()).then(|| entries.get(&key)),
                None => this.paid_for(Term::one_of(term.entries()?.values().cloned().collect())),
            },
            (Term::Resource(position), _) => Some(this.attribute(*position, key.known()?)),
            (Term::Module(path), _) => Some(this.output(path, key.known()?)),
            (Term::Later(pending), _) => {
                let step = match key {
                    Term::Number(place) => format!("[{place}]"),
                    _ => format!(".{}", key.known()?),
                };
                this.paid_for(Term::Later(pending.within(&step)))
            }
            (Term::Opaque, _) => None,
        })
    }

    fn call(&mut self, call: &'a FuncCall, scope: &Scope<'a>) -> Option<Term> {
        let name = call.name.name.as_str();
        if call.name.is_namespaced() {
            return None;
        }
        if name == "try" && !call.args.expand_final() {
            return self.first_to_succeed(call, scope);
        }
        let mut arguments: Vec<Term> = call.args.iter().map(|it| self.term(it, scope)).collect();
        if arguments.contains(&Term::Failed) {
            return Some(match name {
                "can" => Term::Bool(false),
                _ => Term::Failed,
            });
        }
        if call.args.expand_final() {
            let last = arguments.pop()?;
            let items = last.items().filter(|items| items.order != Order::Loose)?;
            arguments.extend(items.terms.iter().cloned());
        }
        match (name, arguments.as_slice()) {
            ("can", [term]) => is_sure(term).then_some(Term::Bool(true)),
            ("lookup", [map, key, default @ ..]) => {
                key.spelled()?;
                match self.index(map, key) {
                    Term::Failed => default.first().filter(|_| map.entries().is_some()).cloned(),
                    found if may_be_missing(&found) => None,
                    found => Some(found),
                }
            }
            ("split", [slash, Term::Later(id)]) if slash.known() == Some("/") => self.id_parts(id),
            ("length", _) => apply(name, &arguments),
            _ => {
                let weight = arguments.iter().map(|term| term.size().weight).sum();
                self.spend(weight).then_some(())?;
                self.paid_for(apply(name, &arguments)?)
            }
        }
    }

    fn first_to_succeed(&mut self, call: &'a FuncCall, scope: &Scope<'a>) -> Option<Term> {
        let mut arguments = call.args.iter();
        while let Some(argument) = arguments.next() {
            let term = self.term(argument, scope);
            // An error within a value that is only looked up was not this argument's.
            let is_looked_up = argument.is_traversal() || argument.is_variable();
            match &term {
                Term::Failed => continue,
                Term::List(_) | Term::Map(_) | Term::Text(_) if is_looked_up => return Some(term),
                _ if is_sure(&term) => return Some(term),
                _ => {}
            }
            // Modules guard their outputs with a blank, for when they create nothing. Any other fallback may be meant.
            let is_guard = |fallback| match self.term(fallback, scope) {
                Term::Failed => true,
                fallback => fallback.is_blank() == Some(true),
            };
            return (!term.size().has_opaque && arguments.all(is_guard)).then_some(term);
        }
        Some(Term::Failed)
    }
}

/// Whether it is known that working it out gives no error.
fn is_sure(term: &Term) -> bool {
    !term.size().has_opaque && !may_be_missing(term) && !matches!(term, Term::OneOf(_))
}

fn may_be_missing(term: &Term) -> bool {
    matches!(term, Term::Later(pending) if pending.may_be_missing)
}

fn strips(directive: &Directive) -> bool {
    let marks = match directive {
        Directive::If(choice) => [
            choice.if_expr.strip,
            (choice.else_expr.as_ref()).map_or(Strip::None, |otherwise| otherwise.strip),
            choice.endif_expr.strip,
        ],
        Directive::For(each) => [each.for_expr.strip, Strip::None, each.endfor_expr.strip],
    };
    marks != [Strip::None; 3]
}

//! Which item in the source is which in the plan.
//!
//! A set is planned in another order than it is written, and nothing says which lists are sets. So an item is told by
//! what is known of it, never by its place.

use serde_json::Value;

use super::evaluator::Evaluator;
use super::term::Term;

/// A value in the plan, and the marks of what is unknown in it.
type Marked<'v> = (&'v Value, &'v Value);

impl Evaluator<'_> {
    /// The written item that stands at a place of a planned list.
    pub fn aligned(
        &mut self,
        written: &[Term],
        planned: &[Value],
        unknown: &Value,
        place: usize,
    ) -> Term {
        let planned = marked(planned, unknown);
        let Some(wanted) = planned.get(place).copied() else {
            return Term::Opaque;
        };
        if let ([only], [_]) = (written, planned.as_slice()) {
            return only.clone();
        }
        // Items that the plan shows alike may be told in any order, so long as each is told once.
        let twins = planned.iter().filter(|item| **item == wanted).count();
        let earlier = planned.iter().take(place);
        let rank = earlier.filter(|item| **item == wanted).count();
        let mut fitting = Vec::from_iter(written.iter().filter(|term| self.fits(term, wanted)));
        if fitting.len() > twins {
            let mut sure = fitting.clone();
            sure.retain(|term| {
                let mut others = planned.iter().filter(|item| **item != wanted);
                !others.any(|item| self.fits(term, *item))
            });
            if sure.len() == twins {
                fitting = sure;
            }
        }
        match fitting.get(rank) {
            _ if fitting.len() < twins || !self.spend(1) => Term::Opaque,
            Some(term) if fitting.len() == twins => (*term).clone(),
            _ => Term::one_of(fitting.into_iter().cloned().collect()),
        }
    }

    fn fits(&mut self, term: &Term, (value, unknown): Marked<'_>) -> bool {
        match (term, value) {
            _ if !self.spend(1) => false,
            // The provider may fill in what is left null.
            (Term::Null | Term::Opaque | Term::OneOf(_), _) => true,
            // Terraform gives up on a whole collection for less than terms do.
            (Term::List(_) | Term::Map(_), _) if *unknown == true => true,
            _ if *unknown == true => term.size().has_unknown,
            (Term::List(items), Value::Array(planned)) => {
                let (written, planned) = (&items.terms, marked(planned, unknown));
                (written.iter()).all(|term| planned.iter().any(|item| self.fits(term, *item)))
                    && (planned.iter())
                        .all(|item| written.iter().any(|term| self.fits(term, *item)))
            }
            (Term::List(items), Value::Object(_)) => {
                (items.terms.iter()).all(|only| self.fits(only, (value, unknown)))
            }
            (Term::List(items), Value::Null) => items.terms.is_empty(),
            (Term::Map(entries), Value::Object(_)) => (entries.known.iter())
                .all(|(key, term)| self.fits(term, (&value[key], &unknown[key]))),
            (Term::Later(_), _) => false,
            (_, Value::String(text)) => term.could_be(text),
            (_, Value::Bool(_) | Value::Number(_)) => term.could_be(&value.to_string()),
            (_, Value::Null) => term.is_blank() != Some(false),
            _ => false,
        }
    }
}

fn marked<'v>(items: &'v [Value], unknown: &'v Value) -> Vec<Marked<'v>> {
    let places = items.iter().enumerate();
    places
        .map(|(place, item)| (item, &unknown[place]))
        .collect()
}

//! What the source says of a value that is known only after apply.

use std::collections::HashSet;

use super::evaluator::Evaluator;
use super::term::{Part, Pending, Term};
use super::texts::Removal;
use crate::terraform::follow::{Found, Later, Reference};
use crate::terraform::{Plan, ResourceInstance};

/// The shape of a value. What is within a list or a block is asked for by its own path.
pub enum Written<'a> {
    /// Null, or not written at all.
    Nothing,
    /// A reference alone is one piece, whatever its type. So is what cannot be followed.
    Text(Vec<Piece<'a>>),
    /// Of this length.
    List(usize),
    /// A block or a map.
    Object,
}

/// A stretch of a text. Nothing that is marked sensitive in the source is known.
#[derive(Clone)]
pub enum Piece<'a> {
    Known(String),
    Reference(Reference<'a>),
    /// Such as an issuer without its `https://`.
    Shortened(Reference<'a>, Removal),
    Opaque,
}

impl Plan {
    /// `None` for a value that the plan knows, and without a saved plan.
    pub fn written_at(&self, resource: &ResourceInstance, path: &str) -> Option<Written<'_>> {
        if !resource.is_unknown(path) {
            return None;
        }
        Some(match self.term_at(resource, path)? {
            Term::Null => Written::Nothing,
            Term::List(items) => Written::List(items.terms.len()),
            term if term.entries().is_some() => Written::Object,
            term => Written::Text(term.parts().into_iter().map(|it| self.piece(it)).collect()),
        })
    }

    /// The keys of a map that only the source shows, if it shows them all.
    pub fn written_keys(&self, resource: &ResourceInstance, path: &str) -> Option<Vec<String>> {
        let term = self.term_at(resource, path)?;
        Some(term.entries()?.keys().cloned().collect())
    }

    /// The text at a path: as the plan knows it, or else the known text around its references.
    ///
    /// Within `jsonencode`, a value that is not known stands between quotes, whatever its type.
    pub fn text_at(&self, resource: &ResourceInstance, path: &str) -> Option<Vec<Piece<'_>>> {
        match self.written_at(resource, path) {
            Some(Written::Text(pieces)) => Some(pieces),
            Some(_) => None,
            None => Some(vec![Piece::Known(resource.text(path)?.to_owned())]),
        }
    }

    /// The same for an entry of a map, whose key may hold dots.
    pub fn entry_at(
        &self,
        resource: &ResourceInstance,
        map: &str,
        key: &str,
    ) -> Option<Vec<Piece<'_>>> {
        if let Some(known) = resource.value(map)[key].as_str() {
            return Some(vec![Piece::Known(known.to_owned())]);
        }
        let Term::Map(entries) = self.term_at(resource, map)? else {
            return None;
        };
        let term = entries.known.get(key).filter(|it| **it != Term::Null)?;
        Some(term.parts().into_iter().map(|it| self.piece(it)).collect())
    }

    /// [`Plan::follow`], for a value that is not known. `None` without its source.
    pub(in crate::terraform) fn follow_source(
        &self,
        resource: &ResourceInstance,
        path: &str,
    ) -> Option<Found<'_>> {
        let term = self.term_at(resource, path)?;
        if term == Term::Null {
            return Some(Found::Computed);
        }
        let mut later = Later::default();
        self.gather(&term, &mut later);
        let mut seen = HashSet::new();
        (later.references).retain(|it| seen.insert((&it.resource.address, it.attribute.clone())));
        Some(Found::Later(later))
    }

    /// [`Plan::sets`]. `None` where the source does not tell.
    pub(in crate::terraform) fn source_sets(
        &self,
        resource: &ResourceInstance,
        attribute: &str,
    ) -> Option<bool> {
        Some(self.term_at(resource, attribute)? != Term::Null)
    }

    fn term_at(&self, resource: &ResourceInstance, path: &str) -> Option<Term> {
        Evaluator::ask(self, |evaluator| {
            evaluator.at(resource, &Vec::from_iter(path.split('.')))
        })
    }

    fn reference_to(&self, pending: &Pending) -> Option<Reference<'_>> {
        Some(Reference {
            resource: self.resources.get(pending.resource)?,
            attribute: pending.attribute.to_string(),
        })
    }

    fn piece(&self, part: Part) -> Piece<'_> {
        let piece = match part {
            Part::Known(text) => Some(Piece::Known(text)),
            Part::Later(pending) => self.reference_to(&pending).map(Piece::Reference),
            Part::Shortened(pending, pattern) => self
                .reference_to(&pending)
                .map(|reference| Piece::Shortened(reference, Removal(pattern))),
            Part::Opaque => None,
        };
        piece.unwrap_or(Piece::Opaque)
    }

    fn gather<'a>(&'a self, term: &Term, later: &mut Later<'a>) {
        match term {
            Term::Null => {}
            Term::Bool(_) | Term::Number(_) => later.is_mixed = true,
            Term::Later(pending) => later.references.extend(self.reference_to(pending)),
            Term::Text(parts) => {
                later.is_mixed = true;
                later.is_altered |= term.known().is_none();
                for part in parts.iter() {
                    match part {
                        Part::Known(_) => {}
                        Part::Later(pending) | Part::Shortened(pending, _) => {
                            later.references.extend(self.reference_to(pending));
                        }
                        Part::Opaque => later.is_opaque = true,
                    }
                }
            }
            Term::List(items) => items.terms.iter().for_each(|it| self.gather(it, later)),
            Term::OneOf(choices) => {
                for choice in &choices.terms {
                    // A list of references would not show that it may be something else instead.
                    later.is_opaque |= !matches!(choice, Term::Later(_));
                    self.gather(choice, later);
                }
            }
            Term::Map(entries) => {
                let open = entries.open.iter().flat_map(|(key, value)| [key, value]);
                (entries.known.values().chain(open)).for_each(|it| self.gather(it, later));
            }
            Term::Resource(_) | Term::Module(_) | Term::Opaque | Term::Failed => {
                later.is_opaque = true;
            }
        }
    }
}

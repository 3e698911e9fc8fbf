//! A plan's source, and what has been worked out from it so far.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::archive::SavedPlan;
use super::term::Term;
use crate::terraform::address::Segment;

/// A module instance, and the name of something in it.
pub type Name = (Arc<[Segment]>, String);

pub struct PlanSource {
    pub(super) saved: SavedPlan,
    terms: Mutex<HashMap<Name, Term>>,
}

impl PlanSource {
    pub(super) fn new(saved: SavedPlan) -> Self {
        Self {
            saved,
            terms: Mutex::default(),
        }
    }

    /// What a local value (`local.NAME`) or a block of a module refers to.
    pub fn mentions(&self, module: &[Segment], name: &str) -> Vec<String> {
        let module = self.saved.module(module);
        module.map(|it| it.mentions(name)).unwrap_or_default()
    }

    pub(super) fn recall(&self, name: &Name) -> Option<Term> {
        self.terms.lock().ok()?.get(name).cloned()
    }

    pub(super) fn keep(&self, terms: HashMap<Name, Term>) {
        if let Ok(mut kept) = self.terms.lock() {
            kept.extend(terms);
        }
    }
}

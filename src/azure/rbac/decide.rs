//! One verdict from all the layers.

use super::{Assignment, Deny, Lock, Operation, Registration, Role, blockers, grants};
use crate::azure::Scope;
use crate::model::{Cause, Fact, Judgement, NeedContext, Unread, Verdict, text};

pub struct Request<'a> {
    pub operation: &'a Operation,
    pub scope: &'a Scope,
    /// Attributes such as `@Request[…]`.
    pub context: &'a NeedContext,
    /// Whether attributes that are not listed are absent, rather than unknown.
    pub others_absent: bool,
}

/// The rows that may reach one principal at one scope.
#[derive(Default)]
pub struct View<'a> {
    pub held: Layer<Held<'a>>,
    pub denies: Layer<Denying<'a>>,
    /// Those above, at and below the scope.
    pub locks: Layer<&'a Lock>,
}

pub struct Layer<T> {
    pub rows: Vec<T>,
    /// Why there may be more rows.
    pub unread: Option<Unread>,
}

/// Why a row may not reach the principal or the scope after all, as a clause.
pub type Doubt = Option<String>;

pub struct Held<'a> {
    pub assignment: &'a Assignment,
    pub role: Result<&'a Role, Unread>,
    pub doubt: Doubt,
    /// Why only applying the plan will tell whether it reaches the principal there.
    pub unresolved: Option<String>,
}

pub struct Denying<'a> {
    pub deny: &'a Deny,
    pub doubt: Doubt,
}

pub struct Decision {
    pub judgement: Judgement,
    /// What the role assignments alone say; another layer may hide it.
    pub grant: Verdict,
    /// The causes of every layer that does not allow it.
    pub causes: Vec<Cause>,
}

impl<T> Default for Layer<T> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            unread: None,
        }
    }
}

impl<T> Layer<T> {
    /// A blocking layer that the files do not cover is reported as not seen, and changes no verdict.
    pub(super) fn doubt(&self, what: &str) -> Option<Judgement> {
        self.unread
            .as_ref()
            .filter(|why| **why != Unread::NotCovered)
            .map(|why| Judgement::unread(what, why))
    }
}

pub fn decide(view: &View<'_>, provider: &Fact<Registration>, request: &Request<'_>) -> Decision {
    let blocks = [
        blockers::by_denies(&view.denies, request),
        blockers::by_locks(&view.locks, request),
        blockers::by_provider(provider, request.operation),
    ];
    Decision::of(
        grants::judge(&view.held, request),
        blocks.into_iter().flatten().collect(),
    )
}

impl Decision {
    /// For a principal that has no rows yet: only the provider can be looked at.
    pub fn given(grant: Judgement, provider: &Fact<Registration>, operation: &Operation) -> Self {
        Self::of(
            grant,
            blockers::by_provider(provider, operation)
                .into_iter()
                .collect(),
        )
    }

    /// The worst verdict wins, then the first cause; the detail names every layer with that verdict.
    fn of(grant: Judgement, mut layers: Vec<Judgement>) -> Self {
        layers.push(grant.clone());
        layers.sort_by_key(|layer| (layer.verdict(), layer.cause()));
        let mut judgement = layers.first().unwrap_or(&grant).clone();
        let alike: Vec<_> = layers
            .iter()
            .filter(|layer| layer.verdict() == judgement.verdict())
            .collect();
        // Accepting unknown conditions must not wave through a layer that was never read.
        if let Some(other) = alike
            .iter()
            .find(|layer| layer.cause() != Some(Cause::Condition))
        {
            judgement = (*other).clone();
        }
        judgement.detail = text::join(alike.iter().map(|layer| &layer.detail), ". ");
        judgement.missing_keys = alike
            .iter()
            .flat_map(|layer| layer.missing_keys.iter().cloned())
            .collect();
        Self {
            judgement,
            grant: grant.verdict(),
            causes: layers.iter().filter_map(Judgement::cause).collect(),
        }
    }
}

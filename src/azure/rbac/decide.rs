//! One verdict from all the layers.

use super::{Operation, Registration, Request, View, blockers, grants};
use crate::model::{Cause, Fact, Judgement, Verdict};

pub struct Decision {
    pub judgement: Judgement,
    /// What the role assignments alone say; another layer may hide it.
    pub grant: Verdict,
    /// The causes of every layer that does not allow it.
    pub causes: Vec<Cause>,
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

    /// Takes in the refusal of a layer that is decided apart from roles.
    pub fn add_layer(&mut self, layer: Judgement) {
        self.causes.extend(layer.cause());
        let own = &mut self.judgement;
        if layer.verdict() < own.verdict() {
            *own = layer;
        } else if layer.verdict() == own.verdict() {
            let leads = layer.cause() < own.cause() || own.cause() == Some(Cause::Condition);
            let other = if leads {
                std::mem::replace(own, layer)
            } else {
                layer
            };
            own.missing_keys.extend(other.missing_keys);
            for reason in other.reasons {
                if !own.reasons.contains(&reason) {
                    own.reasons.push(reason);
                }
            }
        }
    }

    /// The worst verdict wins, then the first cause; the reasons are those of every layer with that verdict.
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
        judgement.reasons = alike
            .iter()
            .flat_map(|layer| layer.reasons.iter().cloned())
            .collect();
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

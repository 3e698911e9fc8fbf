//! Giving a saved plan's source to the plan whose JSON it is.

use serde_json::{Map, Value, json};

use super::archive::SavedPlan;
use super::evaluator::{Evaluator, Scope};
use super::memo::PlanSource;
use super::term::Term;
use crate::model::Error;
use crate::terraform::Plan;

impl SavedPlan {
    /// Gives its source to those that were made from it, and tells whether there are any.
    pub fn attach_to(&self, plans: &mut [Plan]) -> bool {
        let mut is_attached = false;
        for plan in plans.iter_mut().filter(|plan| plan.stamp == *self.stamp) {
            is_attached = true;
            if plan.source.is_none() {
                plan.source = Some(PlanSource::new(self.clone()));
                plan.settle_providers();
            }
        }
        is_attached
    }

    /// The error for one that belongs to none of these.
    pub fn without_its_json(&self, plans: &[Plan]) -> Error {
        let cause = match plans {
            [] => "this is a binary Terraform plan, which is read only beside its JSON".to_owned(),
            [only] => format!("{} was not made from this saved plan", only.origin.file),
            _ => "none of the plans in JSON was made from this saved plan".to_owned(),
        };
        let show = format!("terraform show -json {} > plan.json", self.origin.file);
        let cure = format!("run `{show}`, and pass both files");
        Error::new(cause).cure(cure).at(&self.origin)
    }
}

impl Plan {
    /// Writes into the configuration those settings of the root module's providers that only the source tells.
    fn settle_providers(&mut self) {
        let providers = self.configuration["provider_config"].as_object();
        let keys: Vec<String> = providers.iter().flat_map(|it| it.keys().cloned()).collect();
        for key in keys {
            let settings = Evaluator::ask(self, |evaluator| {
                let body = evaluator.module(&[])?.block(&format!("provider.{key}"))?;
                // With OpenTofu's `for_each`, one block is several providers.
                let is_single = !body.has_attribute("for_each");
                is_single.then(|| evaluator.contents(body, &Scope::of(&[])))
            });
            let providers = self.configuration.get_mut("provider_config");
            let provider = providers.and_then(|all| all.get_mut(&key)?.as_object_mut());
            if let (Some(settings), Some(provider)) = (settings, provider)
                && let Value::Object(written) = provider.entry("expressions").or_insert(json!({}))
            {
                written.extend(constants(&settings));
            }
        }
    }
}

/// A block's known texts and its nested blocks, as a plan's configuration writes them.
fn constants(block: &Term) -> Map<String, Value> {
    let mut expressions = Map::new();
    for (name, term) in block.entries().into_iter().flatten() {
        let nested = term.items().map(|items| items.terms.as_slice());
        if let Some(text) = term.known() {
            expressions.insert(name.clone(), json!({ "constant_value": text }));
        } else if let Some(blocks @ [Term::Map(_), ..]) = nested {
            expressions.insert(name.clone(), blocks.iter().map(constants).collect());
        }
    }
    expressions
}

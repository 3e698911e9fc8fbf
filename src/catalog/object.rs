//! One thing that an identity acts on: a Kubernetes object, or a resource of a plan or template.

use std::borrow::Cow;
use std::sync::Arc;

use super::request_rule::{DescribedRequest, RequestRule};
use super::workload::{KindRules, Rule};
use crate::input::placeholder::OWN_PLACE;
use crate::input::{Document, Fields, KeyMatch};
use crate::model::{Certainty, Error, NeedContext, Phase, Phases, Request, Result};

#[derive(Clone)]
pub struct Object {
    /// `GROUP/Kind`, or a resource type.
    pub kind: String,
    pub document: Document,
    /// The phases that its annotations leave, or that its change is in.
    pub phases: Phases,
    pub region: Option<String>,
    pub requests: Vec<DescribedRequest>,
    /// `None` for a Kubernetes object.
    pub applied: Option<Applied>,
}

/// What is particular to a resource of a plan or template.
#[derive(Clone)]
pub struct Applied {
    /// Who makes its calls.
    pub identity: Arc<str>,
    /// It is only possible where a condition that cannot be told decides whether it is made.
    pub certainty: Certainty,
    /// The condition keys of all its calls.
    pub carried: Arc<NeedContext>,
}

impl Object {
    /// The reads of every reconcile happen in every phase, even of an object that is only read.
    pub(super) fn phases_of(&self, rule: &Rule) -> Phases {
        if rule.phases.contains(&Phase::Run) {
            rule.phases.clone()
        } else {
            &self.phases & &rule.phases
        }
    }

    /// Resource Manager takes a body's keys in any case.
    pub(super) fn fields(&self) -> Fields<'_> {
        let is_of_arm = self.applied.is_some() && self.kind.contains('/');
        self.document.fields(if is_of_arm {
            KeyMatch::Loose
        } else {
            KeyMatch::Exact
        })
    }

    /// Why it cannot be checked, when its workload does not map its kind.
    pub fn unsupported(&self) -> Error {
        Error::new(format!("iamready does not know what {} needs", self.kind))
            .cure("map the kind in a workload file and pass its folder with --catalog, or leave this manifest out")
            .at(&self.document.origin)
    }

    /// With the account and region in its texts, which are known only once somebody has signed in.
    pub(super) fn placed(
        &self,
        rules: &KindRules,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Cow<'_, Self>> {
        let is_open = |text: &str| OWN_PLACE.iter().any(|(_, written)| text.contains(written));
        if self.applied.is_none() || !self.document.root.has_text(&is_open) {
            return Ok(Cow::Borrowed(self));
        }
        let mut placed = self.clone();
        for (name, written) in OWN_PLACE {
            let own = self.region.clone().filter(|_| name == "region");
            if let Some(value) = own.or_else(|| variable(name)) {
                let root = &mut placed.document.root;
                root.map_texts(&|text| text.replace(written, &value));
            }
        }
        let fields = placed.document.fields(KeyMatch::Exact);
        placed.requests = RequestRule::of_object(&rules.requests, fields)?;
        Ok(Cow::Owned(placed))
    }
}

impl Applied {
    /// Gives each of a rule's calls the keys that all carry.
    pub(super) fn carry(&self, rule: &Rule, requests: &mut Vec<Arc<Request>>) {
        if self.carried.is_empty() {
            return;
        }
        let mut actions = rule.actions.clone();
        actions.retain(|action| !requests.iter().any(|request| request.is_for(action)));
        requests.push(Arc::new(Request {
            actions,
            ..Request::default()
        }));
        for request in requests {
            let context = &mut Arc::make_mut(request).context;
            context.extend(NeedContext::clone(&self.carried));
        }
    }
}

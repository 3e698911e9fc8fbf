//! Holds one subject's writes against Azure Policy.

use std::collections::{BTreeMap, BTreeSet};

use super::bind::AzureBound;
use crate::azure::access::Access;
use crate::azure::open::{self, NO_SUBSCRIPTION};
use crate::azure::policy::{InForce, Outcome, Place, Sent, is_evaluated, judge};
use crate::azure::question::Question;
use crate::azure::rbac::{Decision, Plane};
use crate::azure::template::ids::{group_of, kind_of, name_of, subscription_of};
use crate::azure::{Id, Scope};
use crate::model::reason::{AzurePolicyReason, PolicyField, PolicyUnseen};
use crate::model::{Cause, ContextValue, Judgement, MissingContext, Phase, Reason, Verdict};

/// With these attributes the user says what a workload's writes carry.
const LOCATION: &str = "@Request[location]";
const TAG: &str = "@Request[tags:";

pub struct PolicyLayer<'a> {
    bound: &'a AzureBound,
    access: &'a Access,
    /// By the scope of the listing.
    in_force: BTreeMap<Option<&'a Scope>, InForce<'a>>,
}

/// The type of resource that a question writes, if policies bear on it.
pub fn written_type(question: &Question) -> Option<&str> {
    let operation = &question.operation;
    let (kind, _) = operation.name().rsplit_once('/')?;
    (operation.plane == Plane::Control && operation.verb() == "write" && is_evaluated(kind))
        .then_some(kind)
}

/// The narrowest scope that is known to hold what a question writes.
pub fn known_scope(bound: &AzureBound, question: &Question) -> Option<Scope> {
    let subscription = bound.subscription(question).filter(|id| !id.is_zero());
    let whole = subscription.as_ref().map(Scope::of_subscription);
    match question.scope.known() {
        Some(scope) if !scope.subscription().as_ref().is_some_and(Id::is_zero) => {
            Some(scope.clone())
        }
        _ => whole,
    }
}

impl<'a> PolicyLayer<'a> {
    pub fn new(bound: &'a AzureBound, access: &'a Access) -> Self {
        Self {
            bound,
            access,
            in_force: BTreeMap::new(),
        }
    }

    /// Adds its refusals to the decision, and gives what it left out.
    pub fn apply(
        &mut self,
        question: &Question,
        decision: &mut Decision,
    ) -> BTreeSet<PolicyUnseen> {
        let Some(kind) = written_type(question) else {
            return BTreeSet::new();
        };
        let outcome = if self.bound.subject.is_deployer() {
            self.of_stated(question, kind)
        } else {
            self.of_workload(question, kind)
        };
        for refusal in outcome.refusals {
            decision.add_layer(refusal);
        }
        outcome.unseen
    }

    /// For the resources of a plan or template that ask it.
    fn of_stated(&mut self, question: &Question, kind: &str) -> Outcome {
        let id = question.open.clone().unwrap_or(question.scope.to_string());
        let selection = self.bound.subject.target.selection();
        let stated = (question.origins.iter())
            .filter_map(|origin| selection?.applying.sent.get(origin))
            .flatten();
        let mut all = Vec::from_iter(stated.filter(|it| it.kind.eq_ignore_ascii_case(kind)));
        // The copies of a loop may share an origin.
        let is_named = |it: &&Sent| it.name.eq_ignore_ascii_case(name_of(&id));
        if all.iter().any(is_named) {
            all.retain(is_named);
        }
        let mut outcome = Outcome::default();
        for sent in all {
            self.hold(sent, &id, question, &mut outcome);
        }
        outcome
    }

    fn of_workload(&mut self, question: &Question, kind: &str) -> Outcome {
        let (bound, mut sent) = (self.bound, self.as_given(kind));
        let known = known_scope(bound, question);
        let mut id = known.as_ref().map_or(open::label("id"), Scope::to_string);
        if known
            .as_ref()
            .is_some_and(|it| it.subscription().is_some() && it.depth() == 2)
        {
            id += &format!("/resourceGroups/{}", open::label("group"));
        }
        let is_group = Scope::new(&id).is_a("resourceGroups");
        let is_itself = !is_group && kind_of(&id).is_some_and(|own| own.eq_ignore_ascii_case(kind));
        if is_itself || (is_group && sent.is_group()) {
            name_of(&id).clone_into(&mut sent.name);
        } else if is_group {
            id += &format!("/providers/{kind}/{}", sent.name);
        }
        let mut outcome = Outcome::default();
        self.hold(&sent, &id, question, &mut outcome);

        let (site, is_platforms) = (&bound.details.site, question.need.granted_by_platform);
        let is_new = bound.subject.target.is_question()
            || !(is_itself || is_platforms || site.is_planned || site.cluster_exists());
        let mut kept = Vec::new();
        for refusal in std::mem::take(&mut outcome.refusals) {
            let is_open = refusal.verdict() == Verdict::Unknown;
            match &refusal.decider.policy {
                // What exists has its tags and location, and the platform's resources take the cluster's.
                Some(name) if !is_new && is_open && refusal.cause() == Some(Cause::AzurePolicy) => {
                    outcome.unseen.insert(PolicyUnseen::OnOthers(name.clone()));
                }
                Some(_) if is_platforms && !is_open => {
                    let reason = Reason::AzurePolicy(AzurePolicyReason::OnlyIfMade);
                    kept.push(refusal.unknown_for(Cause::AzurePolicy).and([reason]));
                }
                _ => {
                    let keys = attributes_to_give(&refusal);
                    kept.push(refusal.turning_on(keys));
                }
            }
        }
        outcome.refusals = kept;
        outcome
    }

    /// With the location and tags that the user gives.
    fn as_given(&self, kind: &str) -> Sent {
        let (subject, mut sent) = (&self.bound.subject, Sent::of_type(kind));
        let Some(usual) = sent.location.clone() else {
            return sent;
        };
        for (key, value) in subject.context().iter() {
            let (key, ContextValue::One(value)) = (key.to_lowercase(), value) else {
                continue;
            };
            let tag = key.strip_prefix(&TAG.to_lowercase());
            if let Some(tag) = tag.and_then(|it| it.strip_suffix(']')) {
                sent.tags.known.insert(tag.to_owned(), Some(value.clone()));
            } else if key.eq_ignore_ascii_case(LOCATION) && open::is_open(&usual) {
                sent.location = Some(value.clone());
            }
        }
        sent.tags.may_be_more = subject.missing_context() != MissingContext::Absent;
        sent
    }

    /// Judges a resource, and the resource group that Azure makes for it.
    fn hold(&mut self, sent: &Sent, id: &str, question: &Question, outcome: &mut Outcome) {
        let access = self.access;
        let policies = &access.answers.policies;
        let unknown = open::label("subscription");
        let id = id.replace(NO_SUBSCRIPTION, &unknown);
        let known = known_scope(self.bound, question);
        let listed_at = known.as_ref().and_then(|it| policies.listed_at(it));
        let place = |id, known, is_own_group| Place {
            id,
            known,
            above: &access.exported.above,
            is_own_group,
        };
        let is_made = question.need.phases.contains(&Phase::Create)
            && !self.bound.details.site.cluster_exists();
        let own_group = sent.own_group(group_of(&id).unwrap_or(&open::label("group")));
        let own_group = own_group.filter(|_| is_made).map(|group| {
            let subscription = known.as_ref().and_then(Scope::subscription);
            let named = subscription
                .as_ref()
                .map(Id::as_str)
                .or(subscription_of(&id));
            let id = format!(
                "/subscriptions/{}/resourceGroups/{}",
                named.unwrap_or(&unknown),
                group.name
            );
            let whole = subscription.as_ref().map(Scope::of_subscription);
            (group, place(id, whole, true))
        });
        let in_force =
            (self.in_force.entry(listed_at)).or_insert_with(|| InForce::new(policies, listed_at));
        for (sent, place) in [(sent.clone(), place(id, known, false))]
            .into_iter()
            .chain(own_group)
        {
            let found = judge(in_force, &sent, &place);
            outcome.refusals.extend(found.refusals);
            outcome.unseen.extend(found.unseen);
        }
    }
}

/// The keys of `--context` that would settle it.
fn attributes_to_give(judgement: &Judgement) -> BTreeSet<String> {
    let open = judgement.reasons.iter().filter_map(|reason| match reason {
        Reason::AzurePolicy(AzurePolicyReason::Refuses {
            fields,
            is_rule_met: false,
            ..
        }) => Some(fields),
        _ => None,
    });
    let keys = open.flatten().filter_map(|field| match field {
        PolicyField::Location => Some(LOCATION.to_owned()),
        PolicyField::Tag(key) => Some(format!("{TAG}{key}]")),
        PolicyField::Type | PolicyField::Name | PolicyField::Tags => None,
    });
    keys.collect()
}

//! Access + one identity's questions → decisions.

use std::collections::BTreeMap;

use super::bind::{Binding, Subject};
use crate::aws::keys::MissingContext;
use crate::azure::access::Access;
use crate::azure::hints::{Hints, mistaken_id};
use crate::azure::question::{Place, Question};
use crate::azure::rbac::{Decision, Request, View, decide};
use crate::azure::view::Vantage;
use crate::azure::{Id, Scope};
use crate::model::{Cause, Judgement, NeedContext, Unread, Verdict, text};

pub struct Ruling<'a> {
    pub question: &'a Question,
    pub decision: Decision,
    /// An eligible role that would close the gap.
    pub to_activate: Option<String>,
    /// Why the identity's assignments there are not known.
    pub unread: Option<Unread>,
    /// The layers that no source covers there.
    pub unseen: Vec<&'static str>,
}

/// What is worked out once for each scope.
struct Spot<'a> {
    view: View<'a>,
    hints: Hints<'a>,
    eligible_unread: bool,
}

/// Nothing for an identity that is not bound.
pub fn assess<'a>(subject: &'a Subject<'_>, access: &Access) -> Vec<Ruling<'a>> {
    if matches!(
        subject.binding,
        Binding::Unbound { .. } | Binding::ClusterUnread(_)
    ) {
        return Vec::new();
    }
    // A role that nobody holds yet can be judged without knowing where it will be assigned.
    let anywhere = access.exported.bare.then(Scope::root);
    let mistaken = subject.id().and_then(|id| mistaken_id(access, id));
    let flags = subject.target.context();
    let mut spots: BTreeMap<&Scope, Spot<'_>> = BTreeMap::new();
    let mut rulings = Vec::new();
    for question in &subject.questions {
        let provider =
            access.provider(&question.operation, subject.subscription(question).as_ref());
        let judged = subject
            .id()
            .zip(question.place.scope().or(anywhere.as_ref()))
            .filter(|_| !subject.assumes(question));
        let Some((id, scope)) = judged else {
            let decision =
                Decision::given(unjudged(subject, question), &provider, &question.operation);
            rulings.push(Ruling {
                question,
                decision,
                to_activate: None,
                unread: None,
                unseen: Vec::new(),
            });
            continue;
        };
        let spot = spots
            .entry(scope)
            .or_insert_with(|| Spot::new(access, id, scope));
        let request = Request {
            operation: &question.operation,
            scope,
            context: &context(&question.need.context, &flags),
            others_absent: subject.target.job.spec.missing_context() == MissingContext::Absent,
        };
        let mut decision = decide(&spot.view, &provider, &request);
        if !subject.target.is_lead {
            // Bare, the flag would be for the main identity.
            let named = format!("--member-of {}=", subject.target.name());
            decision.judgement.detail = decision.judgement.detail.replace("--member-of ", &named);
        }
        rulings.push(spot.ruling(question, decision, mistaken.as_deref()));
    }
    rulings
}

impl<'a> Spot<'a> {
    fn new(access: &'a Access, id: &'a Id, scope: &'a Scope) -> Self {
        let vantage = Vantage::new(access, id, scope);
        let eligible_unread = vantage
            .eligible()
            .unread
            .is_some_and(|why| why != Unread::NotCovered);
        Self {
            view: vantage.view(),
            hints: Hints::new(access, &vantage, scope),
            eligible_unread,
        }
    }

    fn ruling<'q>(
        &self,
        question: &'q Question,
        mut decision: Decision,
        mistaken: Option<&str>,
    ) -> Ruling<'q> {
        let lacks_grant = decision.grant == Verdict::Denied;
        if lacks_grant {
            let hints = mistaken
                .map(str::to_owned)
                .into_iter()
                .chain(self.hints.sentences(&question.operation));
            hints.for_each(|hint| decision.judgement.detail += &format!(". {hint}"));
        }
        let layers = [
            (
                "deny assignments",
                self.view.denies.unread == Some(Unread::NotCovered),
            ),
            ("locks", self.view.locks.unread == Some(Unread::NotCovered)),
            ("eligible roles", self.eligible_unread),
        ];
        Ruling {
            question,
            decision,
            to_activate: self
                .hints
                .to_activate(&question.operation)
                .filter(|_| lacks_grant),
            unread: self.view.held.unread.clone(),
            unseen: layers
                .into_iter()
                .filter(|(_, unseen)| *unseen)
                .map(|(layer, _)| layer)
                .collect(),
        }
    }
}

/// The grant of a question that has no principal or no scope to look at.
fn unjudged(subject: &Subject<'_>, question: &Question) -> Judgement {
    match &question.place {
        _ if subject.assumes(question) => {
            Judgement::allowed("Assumed: the platform grants it when it creates the identity")
        }
        Place::Unset(pattern) => {
            let flags = text::join(
                pattern.unset.iter().map(|name| format!("--var {name}=…")),
                " ",
            );
            Judgement::unknown(
                Cause::Unbound,
                format!("Its scope is not known; pass {flags}"),
            )
        }
        Place::At(_) => Judgement::unknown(
            Cause::Unbound,
            "The identity does not exist yet, and will need a role here",
        ),
    }
}

/// Flags beat the catalog, and attributes have no case.
fn context(of_need: &NeedContext, flags: &NeedContext) -> NeedContext {
    let kept = of_need
        .iter()
        .filter(|(key, _)| !flags.keys().any(|flag| flag.eq_ignore_ascii_case(key)));
    kept.chain(flags)
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

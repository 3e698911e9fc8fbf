//! What resources' own policies add to a check: the calls that services make, and the statements that would let them in.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::access::{AwsAccess, AwsBound};
use super::assess::Rulings;
use super::bind::bind;
use super::findings::is_denied_outright;
use super::inquiry::Inquiry;
use crate::aws::access::{Attached, Organization, Principal};
use crate::aws::account::Account;
use crate::aws::arn::{EntityKind, PrincipalName};
use crate::aws::beyond::{Beyond, Surroundings, holder_of};
use crate::aws::holder::{Holder, HolderKind};
use crate::aws::import::GivenPolicies;
use crate::aws::judge::Judge;
use crate::aws::keys::{Circumstances, RequestKeys};
use crate::aws::policy::Requester;
use crate::aws::question::Question;
use crate::engine::provider::{Assessment, Purpose};
use crate::engine::roster::Roster;
use crate::model::reason::{Blocker, Blocking, PolicyLayer, PolicyReason};
use crate::model::{
    Actor, Advice, Cause, ContextValue, Fact, Finding, IdleFlag, Judgement, NeedContext, Reason,
    Result, Unseen, Verdict, Warning,
};

/// The keys that tie a service's call to the user's own resources, and so belong in a statement for it.
const CONFINING_KEYS: [(&str, &str); 4] = [
    ("aws:SourceArn", "ArnLike"),
    ("kms:EncryptionContext:aws:logs:arn", "ArnLike"),
    ("kms:GrantIsForAWSResource", "Bool"),
    ("kms:ViaService", "StringEquals"),
];

/// Lays what plans declare, and what the user gives, over an account.
pub fn lay_over(
    given: &GivenPolicies,
    roster: &Roster,
    purpose: Purpose,
    access: &mut AwsAccess,
) -> Result<()> {
    access.session.clone_from(&given.session);
    let account = &mut access.account;
    account.organization.proposed_rcps.clone_from(&given.rcps);
    account.resources.given = given.resources.clone();
    account.resources.planned = access.declared.guards.settled();
    if given.resources.is_empty() {
        return Ok(());
    }
    let inquiries = Inquiry::all(&bind(roster, access, purpose)?, access)?;
    let named = holders(&inquiries);
    let used = named
        .iter()
        .flat_map(|holder| access.account.resources.of(holder, false));
    let used: BTreeSet<String> = used.map(|(holder, _)| holder.arn.clone()).collect();
    let idle = given
        .resources
        .iter()
        .filter(|(holder, _)| !used.contains(&holder.arn));
    access.warnings.extend(
        idle.map(|(holder, _)| Warning::NoEffect(IdleFlag::ResourcePolicy(holder.arn.clone()))),
    );
    Ok(())
}

/// The resources with a policy of their own that these needs name outright.
pub fn holders(inquiries: &[Inquiry]) -> BTreeSet<Holder> {
    let questions = inquiries
        .iter()
        .flat_map(|it| it.questions.asked.iter().chain(&it.questions.of_resources));
    questions
        .filter_map(holder_of)
        .filter(Holder::is_named)
        .collect()
}

pub fn has_given_policy(question: &Question, account: &Account) -> bool {
    holder_of(question).is_some_and(|holder| account.resources.given.find(&holder).is_some())
}

/// The layers that nothing in this run shows.
pub fn standing_unseen(access: &AwsAccess) -> Vec<Unseen> {
    let Account {
        organization,
        resources,
        ..
    } = &access.account;
    let mut unseen = vec![Unseen::EndpointPolicies];
    unseen.push(if resources.is_empty() {
        Unseen::ResourcePolicies
    } else {
        Unseen::OtherResourcePolicies
    });
    if organization.rcps.unread().is_some() && organization.proposed_rcps.is_empty() {
        unseen.push(Unseen::Rcps);
    }
    if access.session.is_empty() {
        unseen.push(Unseen::SessionPolicies);
    }
    unseen
}

/// Adds the findings on the calls that only a resource's policy decides, and the advice for all that such a policy refuses.
pub fn judge(
    bound: &AwsBound,
    inquiry: &Inquiry,
    rulings: &Rulings,
    access: &AwsAccess,
    found: &mut Assessment,
) {
    let own = inquiry.surroundings(&access.account);
    let mut fixes = Fixes::default();
    found
        .unseen
        .extend(rulings.unseen.iter().cloned().map(Unseen::PolicyOf));
    found.unseen.extend(inquiry.of_default_key.unseen.clone());
    let unread = inquiry.of_default_key.findings.iter().cloned();
    found.checked.findings.extend(unread);
    for ((question, keys), ruling) in inquiry.each().zip(&rulings.each) {
        if wants_a_statement(&ruling.judgement) {
            fixes.add(
                question,
                &own.around(question, &keys),
                &inquiry.place.partition,
            );
        }
    }
    found
        .checked
        .findings
        .extend(keyless_secrets(inquiry, &own));
    for question in &inquiry.questions.of_resources {
        let caller = Caller::new(question, bound, inquiry, &access.account.organization);
        let surroundings = Surroundings {
            requester: &caller.requester,
            session: &[],
            with_planned: true,
            ..own
        };
        let mut judgements = Vec::new();
        for keys in caller
            .variants
            .iter()
            .flat_map(|it| it.each_request(question))
        {
            let beyond = surroundings.around(question, &keys);
            match caller.judge(question, &keys, &beyond) {
                Some(judgement) => {
                    if wants_a_statement(&judgement) {
                        fixes.add(question, &beyond, &inquiry.place.partition);
                    }
                    judgements.push(judgement);
                }
                None => found.unseen.extend(
                    beyond
                        .without_policy()
                        .taken_as_default()
                        .map(|it| Unseen::PolicyOf(it.to_owned())),
                ),
            }
        }
        let worst = judgements.into_iter().min_by_key(Judgement::verdict);
        let Some(mut worst) = worst.and_then(|it| it.of_need(question.need.certainty)) else {
            continue;
        };
        if let Some(Actor::Service(who)) = &question.need.by {
            let name = who.rsplit('/').next().unwrap_or(who);
            worst.reasons.insert(0, Reason::CalledBy(name.to_owned()));
        }
        let resource = question.alias.as_ref().unwrap_or(&question.resource.text);
        found.checked.findings.push(Finding {
            phases: question.phases(),
            other_origins: question.other_origins(),
            ..Finding::of_action(worst, &question.need, &question.action.name, resource)
        });
    }
    found.advice.extend(fixes.into_advice());
}

/// Another account's secrets that a workload reads, where none of its needs decrypts anything.
fn keyless_secrets(inquiry: &Inquiry, own: &Surroundings<'_>) -> Vec<Finding> {
    const DECRYPT: &str = "kms:Decrypt";
    let asked = || inquiry.questions.asked.iter();
    let (Some(variant), false) = (
        inquiry.variants().first(),
        asked().any(|it| it.action.name == DECRYPT),
    ) else {
        return Vec::new();
    };
    let reads = asked().filter(|it| {
        it.action.name == "secretsmanager:GetSecretValue"
            && !it.need.verbatim
            && own.around(it, &variant.keys_for(it)).is_foreign
    });
    let unknown = Judgement::unknown(Cause::ResourcePolicy, Reason::NeedsCustomerKey);
    reads
        .map(|it| Finding::of_action(unknown.clone(), &it.need, DECRYPT, &it.resource.text))
        .collect()
}

fn wants_a_statement(judgement: &Judgement) -> bool {
    let is_the_resource = |reason: &Reason| matches!(reason, Reason::Policy(PolicyReason::Blocked(all)) if all.iter().any(|it| it.layer == PolicyLayer::Resource));
    let is_unread = judgement.cause() == Some(Cause::ResourcePolicy)
        && matches!(judgement.reasons.first(), Some(Reason::Unread { .. }));
    is_unread || (judgement.reasons.iter().any(is_the_resource) && !is_denied_outright(judgement))
}

/// Whoever makes a call that only the resource's policy decides.
struct Caller {
    requester: Requester,
    /// A service holds no policy that bears on the user's resources; the identity itself is taken to hold all.
    principal: Principal,
    variants: Vec<Circumstances>,
}

impl Caller {
    fn new(
        question: &Question,
        bound: &AwsBound,
        inquiry: &Inquiry,
        organization: &Organization,
    ) -> Self {
        let Some(Actor::Service(name)) = &question.need.by else {
            let policies = vec![Attached::allow_all("its own policies")];
            return Self {
                requester: inquiry.requester.clone(),
                principal: Principal::holding(
                    PrincipalName::bare(&bound.subject.id.identity),
                    policies,
                ),
                variants: inquiry.variants().to_vec(),
            };
        };
        let requester = Requester::named(name);
        let who = match &requester {
            Requester::Iam(role) => PrincipalName::parse(name).unwrap_or_else(|_| PrincipalName {
                kind: Some(EntityKind::Role),
                ..PrincipalName::bare(role.name.as_deref().unwrap_or(name))
            }),
            Requester::Service(_) | Requester::Federated(_) => PrincipalName::bare(name),
        };
        let principal = Principal {
            tags: Fact::Absent,
            ..Principal::holding(who, Vec::new())
        };
        // What the user says of the identity's requests is not so of a service's, but for whose the resource is.
        let mut given = bound.subject.context();
        given.retain(|key, _| {
            ["aws:source", "aws:resource"]
                .iter()
                .any(|start| key.to_lowercase().starts_with(start))
        });
        let common = Circumstances::new(&given, bound.subject.missing_context(), &inquiry.place)
            .at(bound.subject.choices.now);
        let circumstances = match requester {
            Requester::Iam(_) => common.of(&principal, organization, false),
            Requester::Service(_) | Requester::Federated(_) => {
                common.of_service(name, organization)
            }
        };
        Self {
            requester,
            principal,
            variants: vec![circumstances],
        }
    }

    /// `None` where too little is known of the resource's policy to say anything.
    fn judge(
        &self,
        question: &Question,
        keys: &RequestKeys<'_>,
        beyond: &Beyond<'_>,
    ) -> Option<Judgement> {
        let holder = beyond.holder.as_ref()?;
        let no_scps = Organization::NOT_COVERED;
        let whole = Judge::new(&self.principal, &no_scps).judge_whole(question, keys, beyond);
        let (is_unseen, judgement) = (whole.turns_on_unseen_part(), whole.judgement);
        let is_linked_role =
            self.principal.policies.is_empty() && matches!(self.requester, Requester::Iam(_));
        if is_linked_role
            && beyond.is_foreign
            && judgement.verdict() == Verdict::Denied
            && !is_denied_outright(&judgement)
        {
            return Some(Judgement::unknown(
                Cause::ResourcePolicy,
                Reason::NeedsKmsGrant,
            ));
        }
        if beyond.policy.unread().is_some() {
            // A grant may be enough, and an RCP may forbid it, whatever the policy says.
            let is_settled = judgement.cause() == Some(Cause::Rcp)
                || (judgement.verdict() == Verdict::Allowed && self.principal.policies.is_empty());
            return if is_settled {
                Some(judgement)
            } else {
                beyond.unread()
            };
        }
        match judgement.cause() {
            Some(_) if is_unseen && beyond.is_sketchy() => None,
            Some(_)
                if judgement.verdict() == Verdict::Denied && self.principal.policies.is_empty() =>
            {
                Some(blaming_the_resource(judgement, holder))
            }
            None if question.need.by == Some(Actor::Itself) => {
                Some(Judgement::allowed(Reason::AdmittedByResource))
            }
            _ => Some(judgement),
        }
    }
}

/// Nobody can give a service a policy, so what it lacks is the resource's to give.
fn blaming_the_resource(judgement: Judgement, holder: &Holder) -> Judgement {
    let cause = judgement
        .cause()
        .filter(|it| *it == Cause::Rcp)
        .unwrap_or(Cause::ResourcePolicy);
    let mut reasons = judgement.reasons;
    for reason in &mut reasons {
        if let Reason::Policy(PolicyReason::Blocked(blockers)) = reason {
            blockers.retain(|it| it.layer != PolicyLayer::Identity);
            if blockers.is_empty() {
                let within = Some(format!("the policy of {}", holder.label()));
                blockers.push(Blocker {
                    layer: PolicyLayer::Resource,
                    how: Blocking::NoAllow { within },
                });
            }
        }
    }
    let mut reasons = reasons.into_iter();
    let first = reasons
        .next()
        .unwrap_or(Reason::Policy(PolicyReason::EveryValueFails));
    Judgement::denied(cause, first)
        .and(reasons)
        .decided_by(judgement.decider)
}

/// The statements to add: one for each resource, principal and condition.
#[derive(Default)]
struct Fixes(BTreeMap<Wanted, (BTreeSet<String>, BTreeSet<String>)>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Wanted {
    holder: Holder,
    owner: Option<String>,
    is_unread: bool,
    /// The key in `Principal`, and its value.
    principal: (&'static str, String),
    context: NeedContext,
}

impl Fixes {
    fn add(&mut self, question: &Question, beyond: &Beyond<'_>, partition: &str) {
        let Some(holder) = beyond.holder.clone() else {
            return;
        };
        let principal = match (beyond.parties().requester, &question.need.by) {
            (Requester::Service(name) | Requester::Federated(name), _) => ("Service", name.clone()),
            (Requester::Iam(who), by) => {
                let account = who.account.as_deref().unwrap_or("ACCOUNT");
                let arn = match (by, &who.arn) {
                    (Some(Actor::Service(arn)), _) => arn.replace('*', account),
                    (_, Some(arn)) => arn.clone(),
                    (_, None) => {
                        let (kind, name) = (
                            who.kind.unwrap_or(EntityKind::Role),
                            who.name.as_deref().unwrap_or("NAME"),
                        );
                        format!("arn:{partition}:iam::{account}:{kind}/{name}")
                    }
                };
                ("AWS", arn)
            }
        };
        let mut context = question.context.clone();
        context.retain(|_, _| question.need.by.is_some());
        let resource = match holder.kind {
            HolderKind::Role | HolderKind::Repository => None,
            HolderKind::Key | HolderKind::Alias | HolderKind::Secret => Some("*".to_owned()),
            _ if holder.address().is_some() => Some("*".to_owned()),
            _ => Some(question.resource.text.clone()),
        };
        let wanted = Wanted {
            holder,
            owner: beyond.owner.clone(),
            is_unread: beyond.policy.unread().is_some(),
            principal,
            context,
        };
        let (actions, resources) = self.0.entry(wanted).or_default();
        actions.insert(question.action.name.clone());
        resources.extend(resource);
    }

    fn into_advice(self) -> impl Iterator<Item = Advice> {
        self.0.into_iter().map(|(wanted, (actions, resources))| {
            let (kind, who) = wanted.principal;
            let mut statement =
                json!({ "Effect": "Allow", "Principal": { kind: who }, "Action": actions });
            if !resources.is_empty() {
                statement["Resource"] = json!(resources);
            }
            for (key, operator) in CONFINING_KEYS {
                if let Some(ContextValue::One(value)) = wanted.context.get(key) {
                    statement["Condition"][operator][key] = Value::from(value.as_str());
                }
            }
            Advice::AddToResourcePolicy {
                resource: wanted.holder.label().to_owned(),
                owner: wanted.owner,
                is_unread: wanted.is_unread,
                statement,
            }
        })
    }
}

//! The layers of a request that AWS's simulator does not see: a session policy, RCPs and the resource's own policy.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::access::{Attached, Organization};
use super::arn::{Arn, is_account_id};
use super::holder::{Holder, HolderKind};
use super::policy::{KeyState, Keys, Layer, Layers, Parties, Policy, Requester};
use super::question::Question;
use super::resources::ResourcePolicies;
use crate::model::reason::{PolicyReason, Reading};
use crate::model::{Cause, Fact, Judgement, Reason, Unread};

/// The services whose resources RCPs bind.
static UNDER_RCPS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    let services = include_str!("../../data/aws-rcp-services.txt");
    services.lines().collect()
});
/// The actions that no policy can let another account take.
const OWNER_ONLY: &str = include_str!("../../data/aws-owner-only-actions.txt");
const SERVICE_LINKED: &str = ":role/aws-service-role/";

/// What all of one requester's questions meet.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub requester: &'a Requester,
    pub session: &'a [Attached],
    pub organization: &'a Organization,
    pub resources: &'a ResourcePolicies,
    /// The account whose RCPs were read.
    pub account: Option<&'a str>,
    /// Plans have been applied. They have not for whoever applies them.
    pub with_planned: bool,
}

/// Those layers for one question.
pub struct Beyond<'a> {
    pub holder: Option<Holder>,
    /// The resource's account, where that is known.
    pub owner: Option<String>,
    pub is_foreign: bool,
    /// The other account that owns a resource for which no policy is known to speak.
    unshared_by: Option<String>,
    /// Absent where the resource is known to have none.
    pub policy: Fact<&'a Attached>,
    pub session: &'a [Attached],
    grants: Vec<&'a Attached>,
    rcps: Vec<&'a Attached>,
    rcp_fault: Option<&'a Unread>,
    known_as: Option<&'a str>,
    is_aws_managed: bool,
    requester: Requester,
}

/// Whether RCPs bind an action's resources.
pub fn is_under_rcps(question: &Question) -> bool {
    UNDER_RCPS.contains(question.action.service()) && question.action.name != "kms:RetireGrant"
}

/// The resource whose own policy has a say in a question.
pub fn holder_of(question: &Question) -> Option<Holder> {
    if let Some(alias) = &question.alias {
        return Holder::of(alias);
    }
    question.kind?;
    let holder = Holder::of(&question.arns())?;
    let has_a_say = match holder.kind {
        HolderKind::Role => question.action.service() == "sts",
        // Calls on an alias itself are IAM's alone to decide.
        HolderKind::Alias => question.kind.is_some_and(|kind| kind.name == "key"),
        _ => !matches!(
            question.action.name.as_str(),
            "s3:CreateBucket"
                | "sqs:CreateQueue"
                | "sns:CreateTopic"
                | "ecr:CreateRepository"
                | "secretsmanager:CreateSecret"
        ),
    };
    has_a_say.then_some(holder)
}

/// The account that a question's ARN names.
fn account_of(question: &Question) -> Option<String> {
    question.kind?;
    let arn = question.arns();
    let account = Arn::parse(&arn)?.account;
    is_account_id(account).then(|| account.to_owned())
}

impl<'a> Surroundings<'a> {
    pub fn around(&self, question: &Question, keys: &dyn Keys) -> Beyond<'a> {
        let holder = holder_of(question);
        let guards = holder
            .as_ref()
            .map(|it| self.resources.of(it, self.with_planned))
            .unwrap_or_default();
        let is_bucket = holder
            .as_ref()
            .is_some_and(|it| it.kind == HolderKind::Bucket);
        let stated = match (
            keys.get("aws:resourceaccount"),
            keys.get("s3:resourceaccount"),
        ) {
            (KeyState::One(id), _) => Some(id.to_owned()),
            (_, KeyState::One(id)) if is_bucket => Some(id.to_owned()),
            _ => None,
        };
        let of_guard = guards.iter().find_map(|(known, _)| known.account.clone());
        let owner = match &holder {
            Some(holder) if holder.address().is_some() => of_guard.or(stated),
            Some(holder) => holder.account.clone().or(stated).or(of_guard),
            None => stated,
        };
        let mut requester = self.requester.clone();
        if let Requester::Iam(who) = &mut requester {
            who.account = who.account.take().or_else(|| owner.clone());
        }
        let differs = |account: Option<&str>| {
            account
                .zip(owner.as_deref())
                .is_some_and(|(ours, theirs)| ours != theirs)
        };
        let is_aws_managed = guards.iter().any(|(_, guard)| guard.is_aws_managed)
            || holder
                .as_ref()
                .is_some_and(|it| it.kind == HolderKind::Alias && it.name.starts_with("aws/"));
        let is_service_linked = matches!(&requester, Requester::Iam(who)
        if who.arn.as_ref().map_or(
            who.name.as_ref().is_some_and(|name| name.starts_with("AWSServiceRoleFor")),
            |arn| arn.contains(SERVICE_LINKED),
        ));
        let (mut rcps, mut rcp_fault) = (Vec::new(), None);
        if is_under_rcps(question) && !is_service_linked && !is_aws_managed {
            rcps.extend(&self.organization.proposed_rcps);
            if !differs(self.account) {
                rcps.extend(self.organization.rcps.present().into_iter().flatten());
                rcp_fault = self
                    .organization
                    .rcps
                    .unread()
                    .filter(|why| why.is_passing());
            }
        }
        let telling = guards
            .iter()
            .find(|(_, guard)| guard.policy.unread() != Some(&Unread::NotCovered));
        let policy = telling.map_or(Fact::NOT_COVERED, |(_, guard)| guard.policy.as_ref());
        Beyond {
            is_foreign: holder.is_some() && differs(requester.account()),
            unshared_by: match self.requester.account() {
                Some(ours) if holder.is_none() => account_of(question).filter(|it| it != ours),
                _ => None,
            },
            policy: policy.and_then(|policy| match &policy.document {
                Ok(_) => Fact::Present(policy),
                Err(why) => Fact::Unread(why.clone()),
            }),
            session: self.session,
            grants: guards.iter().flat_map(|(_, guard)| &guard.grants).collect(),
            known_as: guards.iter().find_map(|(_, guard)| guard.target.as_deref()),
            holder,
            owner,
            rcps,
            rcp_fault,
            is_aws_managed,
            requester,
        }
    }
}

impl Beyond<'_> {
    /// Whether the requester's own layers decide alone.
    pub fn is_empty(&self) -> bool {
        self.session.is_empty()
            && self.rcps.is_empty()
            && self.grants.is_empty()
            && self.policy.unread().is_some()
            && self.unread().is_none()
    }

    pub fn parties(&self) -> Parties<'_> {
        Parties {
            requester: &self.requester,
            is_foreign: self.is_foreign,
            must_admit: self.holder.as_ref().is_some_and(Holder::must_admit),
            known_as: self.known_as,
        }
    }

    /// Those that were read, after the requester's own.
    pub fn after<'l>(&'l self, own: &Layers<'l>) -> Layers<'l> {
        fn read<'p>(
            policies: impl IntoIterator<Item = &'p Attached>,
        ) -> Vec<(&'p str, &'p Policy)> {
            let each = policies.into_iter();
            each.filter_map(|it| Some((it.name.as_str(), it.document.as_deref().ok()?)))
                .collect()
        }
        let mut layers = own.0.clone();
        if !self.session.is_empty() && self.session.iter().all(|it| it.document.is_ok()) {
            layers.push((Layer::Session, read(self.session)));
        }
        layers.push((Layer::Rcp, read(self.rcps.iter().copied())));
        if self.policy.unread().is_none() {
            layers.push((Layer::Resource, read(self.policy.present().copied())));
        }
        layers.push((Layer::Grant, read(self.grants.iter().copied())));
        Layers(layers)
    }

    /// The verdict on an action that only the resource's own account may take, where this is another.
    pub fn owner_only(&self, question: &Question) -> Option<Judgement> {
        let is_refused = self.is_foreign && OWNER_ONLY.lines().any(|it| it == question.action.name);
        let reason = Reason::Policy(PolicyReason::OwnerOnly);
        is_refused.then(|| Judgement::denied(Cause::ResourcePolicy, reason))
    }

    /// The verdict on what would be allowed, where a layer that may not be passed over is unread.
    pub fn unread(&self) -> Option<Judgement> {
        if let Some((name, why)) = self.session.iter().find_map(Attached::why_unread) {
            return Some(Judgement::unread(Reading::Named(name.to_owned()), why));
        }
        if let (Some(holder), Some(why)) = (&self.holder, self.policy.unread()) {
            let unread = || Judgement::unread(Reading::PolicyOf(holder.label().to_owned()), why);
            if why.is_passing() {
                return Some(unread());
            } else if self.is_foreign {
                return Some(unread().unknown_for(Cause::ResourcePolicy));
            }
        }
        if let Some(owner) = &self.unshared_by {
            let reason = Reason::Policy(PolicyReason::NotKnownToBeShared(owner.clone()));
            return Some(Judgement::unknown(Cause::ResourcePolicy, reason));
        }
        self.rcp_fault
            .map(|why| Judgement::unread(Reading::Rcps, why))
    }

    /// The resource of the requester's own account whose policy is taken to be the default.
    pub fn taken_as_default(&self) -> Option<&str> {
        let holder = self.holder.as_ref()?;
        let is_taken = holder.is_named()
            && holder.kind != HolderKind::Role
            && !self.is_foreign
            && !self.is_aws_managed;
        (is_taken && self.policy.unread().is_some()).then(|| holder.label())
    }

    /// Whether a plan hides part of the policy of a resource in the requester's own account.
    pub fn is_sketchy(&self) -> bool {
        let documents = self
            .policy
            .present()
            .into_iter()
            .flat_map(|it| &it.document);
        let mut statements = documents.flat_map(|it| &it.statements);
        !self.is_foreign && statements.any(|it| it.doubt.is_some())
    }

    /// The same, as if the resource's policy had not been read.
    #[must_use]
    pub fn without_policy(self) -> Self {
        Self {
            policy: Fact::NOT_COVERED,
            ..self
        }
    }
}

//! What to ask for one subject: its questions, and what is known of the requests behind them.

use std::collections::HashSet;

use super::access::{AwsAccess, AwsBound};
use super::place::{known_variables, place};
use super::trust;
use super::volume_key::{self, OfDefaultKey};
use crate::aws::access::{Attached, Principal};
use crate::aws::account::Account;
use crate::aws::arn::Place;
use crate::aws::beyond::Surroundings;
use crate::aws::fix::ActionGrant;
use crate::aws::keys::{Circumstances, RequestKeys};
use crate::aws::policy::{IamRequester, Requester, session_in};
use crate::aws::question::{Question, Questions};
use crate::aws::table::is_single_valued;
use crate::engine::provider::Binding;
use crate::engine::subject::PrincipalRef;
use crate::model::{ContextValue, Error, Need, NeedContext, PrincipalArg, Result};

/// How many requests the values of single-valued keys may multiply to.
const MOST_VARIANTS: usize = 256;

pub struct Inquiry {
    pub questions: Questions,
    pub requester: Requester,
    /// The session policies that limit it.
    pub session: Vec<Attached>,
    is_deployer: bool,
    /// Its grants are to hold for the cluster's own resources only.
    is_tagged: bool,
    pub place: Place,
    pub of_default_key: OfDefaultKey,
    /// One, or one for each way to choose among the values that are given for single-valued keys.
    variants: Vec<Circumstances>,
}

impl Inquiry {
    pub fn new(bound: &AwsBound, access: &AwsAccess) -> Result<Self> {
        Self::of(
            bound,
            access
                .record(bound)
                .and_then(|record| record.principal.present()),
            access,
        )
    }

    /// As asked by this principal, if it is known.
    pub fn of(bound: &AwsBound, principal: Option<&Principal>, access: &AwsAccess) -> Result<Self> {
        let (subject, account) = (&bound.subject, &access.account);
        let place = place(&subject.target, bound.principal(), account)?;
        let mut needs = subject.unnarrowed_needs(&known_variables(&place))?;
        let of_default_key = volume_key::add_needs(&mut needs, subject, &place, account)?;
        let mut needs = subject.asked.narrow(needs);
        let tags = trust::session_tags(subject, bound.principal(), account, &place);
        let circumstances = |context: &NeedContext| {
            let common = Circumstances::new(context, subject.missing_context(), &place)
                .at(subject.choices.now)
                .with_session_tags(&tags);
            match principal {
                Some(principal) => common.of(
                    principal,
                    &account.organization,
                    account.signs_with_long_term_keys(&principal.who),
                ),
                None => common,
            }
        };
        let variants = one_value_each(subject.context())?
            .iter()
            .map(circumstances)
            .collect();
        let of_association = principal.and_then(|it| trust::session_policy(subject, it, account));
        let session = match of_association {
            Some(policy) => vec![policy],
            None if subject.is_lead => access.session.clone(),
            None => Vec::new(),
        };
        let is_tagged = subject.choices.is_tagged;
        if !is_tagged {
            let levels = account.organization.levels();
            let of_principal = principal.into_iter();
            let policies = (of_principal
                .flat_map(|it| it.policies.iter().chain(it.boundary.present())))
            .chain(levels.flat_map(|level| &level.policies))
            .chain(&session);
            forget_untested_tags(&mut needs, policies);
        }
        Ok(Self {
            is_tagged,
            requester: requester(bound, principal, access, &place),
            session,
            is_deployer: subject.is_deployer(),
            questions: Questions::new(needs, &place),
            place,
            of_default_key,
            variants,
        })
    }

    /// The same requests for another need.
    pub fn about(&self, need: Need) -> Self {
        Self {
            questions: Questions::new(vec![need], &self.place),
            requester: self.requester.clone(),
            session: self.session.clone(),
            is_deployer: self.is_deployer,
            is_tagged: self.is_tagged,
            place: self.place.clone(),
            of_default_key: OfDefaultKey::default(),
            variants: self.variants.clone(),
        }
    }

    /// What its requests meet besides its own policies.
    pub fn surroundings<'a>(&'a self, account: &'a Account) -> Surroundings<'a> {
        Surroundings {
            requester: &self.requester,
            session: &self.session,
            organization: &account.organization,
            resources: &account.resources,
            account: account.home.as_ref().map(|home| home.account.as_str()),
            with_planned: !self.is_deployer,
        }
    }

    /// What the identity's own requests have in common.
    pub fn variants(&self) -> &[Circumstances] {
        &self.variants
    }

    /// One for each subject, in their order.
    pub fn all(bound: &[AwsBound], access: &AwsAccess) -> Result<Vec<Self>> {
        bound.iter().map(|bound| Self::new(bound, access)).collect()
    }

    /// Each question, with the keys of each request that it stands for.
    pub fn each(&self) -> impl Iterator<Item = (&Question, RequestKeys<'_>)> {
        self.questions.asked.iter().flat_map(|question| {
            let variants = self.variants.iter();
            let requests = variants.flat_map(|variant| variant.each_request(question));
            requests.map(move |keys| (question, keys))
        })
    }

    /// How many of [`Self::each`] a question has.
    pub fn requests_of(&self, question: &Question) -> usize {
        self.variants.len() * question.request_count()
    }

    /// The Allow for one of [`Self::each`].
    pub fn grant(&self, question: &Question, keys: &RequestKeys<'_>) -> ActionGrant {
        if self.is_tagged {
            ActionGrant::confined(question, keys)
        } else {
            ActionGrant::new(question, keys)
        }
    }
}

/// Ownership tags multiply the requests, and so the simulator's calls. They decide nothing unless a policy tests one.
fn forget_untested_tags<'a>(needs: &mut [Need], policies: impl Iterator<Item = &'a Attached>) {
    if needs.iter().all(|need| need.ownership.is_empty()) {
        return;
    }
    let documents = policies.flat_map(|policy| &policy.document);
    let conditions = (documents.flat_map(|it| &it.statements)).flat_map(|it| &it.conditions);
    let tested: HashSet<String> = conditions
        .filter_map(|it| Some(it.spelled_key.split_once('/')?.1.to_lowercase()))
        .collect();
    let mut tags = needs.iter().flat_map(|need| &need.ownership);
    if tested.is_empty() || !tags.any(|it| tested.contains(&it.tag.to_lowercase())) {
        needs.iter_mut().for_each(|need| need.ownership.clear());
    }
}

/// The subject as a resource's policy could name it.
fn requester(
    bound: &AwsBound,
    principal: Option<&Principal>,
    access: &AwsAccess,
    place: &Place,
) -> Requester {
    let mut who = principal
        .map(|it| &it.who)
        .or(bound.principal())
        .map(IamRequester::of)
        .unwrap_or_default();
    let goes_by_address = |name: &str| {
        access
            .declared
            .at_address(name)
            .is_some_and(|it| it.name == name && it.arn.is_none())
    };
    if !matches!(bound.binding, Binding::To(..)) || who.name.as_deref().is_some_and(goes_by_address)
    {
        (who.name, who.arn) = (None, None);
    }
    if let PrincipalRef::Chosen {
        who: PrincipalArg::Given(text),
        ..
    } = &bound.subject.principal
    {
        who.session = session_in(text);
    }
    who.account = who.account.or_else(|| place.account.clone());
    who.has_boundary = principal.is_some_and(|it| it.boundary.present().is_some());
    Requester::Iam(who)
}

/// A request has one instance type, so two of them are two requests.
fn one_value_each(context: NeedContext) -> Result<Vec<NeedContext>> {
    let mut variants = vec![context.clone()];
    for (key, value) in context.iter().filter(|(key, _)| is_single_valued(key)) {
        let ContextValue::Many(values) = value else {
            continue;
        };
        if variants.len() * values.len() > MOST_VARIANTS {
            return Err(Error::new(format!(
                "the values of {key} and the other keys make more than {MOST_VARIANTS} requests"
            ))
            .cure("check fewer at a time"));
        }
        let with = |variant: &NeedContext, value: &String| {
            let mut variant = variant.clone();
            variant.insert(key.clone(), ContextValue::One(value.clone()));
            variant
        };
        if !values.is_empty() {
            variants = variants
                .iter()
                .flat_map(|variant| values.iter().map(|value| with(variant, value)))
                .collect();
        }
    }
    Ok(variants)
}

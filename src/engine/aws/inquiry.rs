//! What to ask for one subject: its questions, and what is known of the requests behind them.

use super::access::{AwsAccess, AwsBound};
use super::trust;
use crate::aws::access::Principal;
use crate::aws::account::Account;
use crate::aws::arn::{Place, PrincipalName, check_region, is_account_id};
use crate::aws::keys::{Circumstances, RequestKeys};
use crate::aws::question::{Question, Questions};
use crate::aws::table::is_single_valued;
use crate::catalog::Variables;
use crate::engine::target::Target;
use crate::model::{ContextValue, Error, Need, NeedContext, Result};

/// How many requests the values of single-valued keys may multiply to.
const MOST_VARIANTS: usize = 256;

pub struct Inquiry {
    pub questions: Questions,
    place: Place,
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
            &access.account,
        )
    }

    /// As asked by this principal, if it is known.
    pub fn of(bound: &AwsBound, principal: Option<&Principal>, account: &Account) -> Result<Self> {
        let subject = &bound.subject;
        let place = place(&subject.target, bound.principal(), account)?;
        let needs = subject.needs(&known_variables(&place))?;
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
        Ok(Self {
            questions: Questions::new(needs, &place),
            place,
            variants,
        })
    }

    /// The same requests for another need.
    pub fn about(&self, need: Need) -> Self {
        Self {
            questions: Questions::new(vec![need], &self.place),
            place: self.place.clone(),
            variants: self.variants.clone(),
        }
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
        self.variants.len() * question.requests.len()
    }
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

/// What the user says beats what the principal's ARN says, which beats what the credentials or files say.
pub fn place(target: &Target, who: Option<&PrincipalName>, account: &Account) -> Result<Place> {
    let given = |name: &str| match target.values(name) {
        None => Ok(None),
        Some([only]) => Ok(Some(only.clone())),
        Some(_) => Err(
            Error::new(format!("the variable `{name}` has several values"))
                .cure("check one at a time"),
        ),
    };
    let (region, id) = (given("region")?, given("account")?);
    if let Some(region) = &region {
        check_region(region)?;
    }
    if let Some(id) = id.as_ref().filter(|id| !is_account_id(id)) {
        return Err(
            Error::new(format!("`{id}` is not an AWS account id")).cure("give all twelve digits")
        );
    }
    let home = who
        .and_then(|who| who.home.as_ref())
        .or(account.home.as_ref());
    Ok(Place::new(
        given("partition")?.or_else(|| home.map(|home| home.partition.clone())),
        region.or_else(|| account.region.clone()),
        id.or_else(|| home.map(|home| home.account.clone())),
    ))
}

/// The variables that a place gives every workload.
pub fn known_variables(place: &Place) -> Variables {
    let known = [
        ("partition", Some(place.partition.as_str())),
        ("region", place.region.as_deref()),
        ("account", place.account.as_deref()),
        ("dns-suffix", Some(place.dns_suffix())),
    ];
    known
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), vec![value?.to_owned()])))
        .collect()
}

//! What to ask for one subject: its questions, and what is known of the requests behind them.

use super::access::{AwsAccess, AwsBound};
use crate::aws::account::Account;
use crate::aws::arn::{Place, PrincipalName, check_region, is_account_id};
use crate::aws::keys::{Circumstances, RequestKeys};
use crate::aws::question::{Question, Questions};
use crate::catalog::Variables;
use crate::engine::target::Target;
use crate::model::{Error, Result};

pub struct Inquiry {
    pub questions: Questions,
    circumstances: Circumstances,
}

impl Inquiry {
    pub fn new(bound: &AwsBound, access: &AwsAccess) -> Result<Self> {
        let (subject, account) = (&bound.subject, &access.account);
        let place = place(&subject.target, bound.principal(), account)?;
        let needs = subject.needs(&known_variables(&place))?;
        let mut circumstances =
            Circumstances::new(&subject.context(), subject.missing_context(), &place);
        if let Some(principal) = access
            .record(bound)
            .and_then(|record| record.principal.present())
        {
            circumstances = circumstances.of(
                principal,
                &account.organization,
                account.signs_with_long_term_keys(&principal.who),
            );
        }
        Ok(Self {
            questions: Questions::new(needs, &place),
            circumstances,
        })
    }

    /// One for each subject, in their order.
    pub fn all(bound: &[AwsBound], access: &AwsAccess) -> Result<Vec<Self>> {
        bound.iter().map(|bound| Self::new(bound, access)).collect()
    }

    /// Each question, with the keys of its request.
    pub fn each(&self) -> impl Iterator<Item = (&Question, RequestKeys<'_>)> {
        self.questions
            .asked
            .iter()
            .map(|question| (question, self.circumstances.keys_for(question)))
    }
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

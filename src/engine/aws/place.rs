//! The partition, region and account that a target's calls go to.

use crate::aws::account::Account;
use crate::aws::arn::{Place, PrincipalName, check_region, is_account_id};
use crate::catalog::Variables;
use crate::engine::target::Target;
use crate::model::{Error, Result};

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

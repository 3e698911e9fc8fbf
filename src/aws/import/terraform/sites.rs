//! Which account each resource of a plan is in.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::aws::arn::{Arn, Home, is_account_id};
use crate::aws::import::links::Site;
use crate::terraform::{Plan, ResourceInstance};

/// The accounts in which something of each provider configuration exists already.
pub struct Sites<'a> {
    plan: &'a Plan,
    by_provider: HashMap<Option<&'a str>, BTreeSet<Home>>,
}

impl<'a> Sites<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut by_provider = HashMap::<_, BTreeSet<_>>::new();
        let own = plan.resources.iter().filter(|resource| {
            resource.kind == "aws_caller_identity"
                || (!resource.is_data && resource.kind.starts_with("aws_iam_"))
        });
        for resource in own {
            by_provider
                .entry(plan.provider_of(resource))
                .or_default()
                .extend(home_of(resource.value("arn")));
        }
        Self { plan, by_provider }
    }

    /// The plan's account, if it has just one.
    pub fn only_home(&self) -> Option<Home> {
        only(&self.by_provider.values().flatten().cloned().collect())
    }

    pub fn of(&self, resource: &ResourceInstance) -> Site {
        let provider = self.plan.provider_of(resource);
        let assumed = || home_of(&self.plan.assumed_role(provider?)?.into());
        let home = home_of(resource.value("arn"))
            .or_else(|| only(self.by_provider.get(&provider)?))
            .or_else(assumed);
        Site {
            home,
            provider: provider.map(str::to_owned),
        }
    }
}

/// The account in an ARN.
pub fn home_of(arn: &Value) -> Option<Home> {
    let arn = Arn::parse(arn.as_str()?).filter(|arn| is_account_id(arn.account))?;
    Some(Home {
        partition: arn.partition.to_owned(),
        account: arn.account.to_owned(),
    })
}

fn only(homes: &BTreeSet<Home>) -> Option<Home> {
    homes.first().filter(|_| homes.len() == 1).cloned()
}

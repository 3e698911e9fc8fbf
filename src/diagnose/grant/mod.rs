//! The policy or role for the denials that a grant can fix.

mod aws;
mod azure;

use indexmap::IndexMap;

pub(super) use self::azure::{assignment, scope};
use super::names::without_session;
use super::{Blocker, Case};
use crate::model::{Cloud, Need, NeedContext, Pattern, Phase, text};

const UNNAMED: &str = "unnamed";

pub struct Grant {
    pub cloud: Cloud,
    /// Without its session; `None` when the log does not name one.
    pub principal: Option<String>,
    /// An IAM policy or a custom role, as JSON.
    pub document: String,
    /// What to know before granting it.
    pub notes: Vec<String>,
}

impl Grant {
    /// `who` is the principal as the log gives it, its role's ARN, or its name.
    pub fn is_for(&self, who: &str) -> bool {
        let name = |principal| without_session(principal).rsplit('/').next();
        let account = |principal| str::split(principal, ':').nth(4);
        match self.principal.as_deref() {
            Some(own) => {
                name(own) == name(who) && (account(who).is_none() || account(who) == account(own))
            }
            None => who == UNNAMED,
        }
    }

    pub fn principal_or_words(&self) -> &str {
        self.principal
            .as_deref()
            .unwrap_or("a principal that the log does not name (--principal unnamed)")
    }
}

/// One for each principal: what one lacks must not be given to another.
pub(super) fn for_cases(cases: &[Case<'_>]) -> Vec<Grant> {
    let mut by_principal: IndexMap<(bool, Option<&str>), Vec<&Case<'_>>> = IndexMap::new();
    for case in cases
        .iter()
        .filter(|case| case.denial().cause.yields_to_a_grant() && case.denial().action.is_some())
    {
        let denial = case.denial();
        by_principal
            .entry((
                denial.cloud == Cloud::Aws,
                denial.principal.as_deref().map(without_session),
            ))
            .or_default()
            .push(case);
    }
    let grants = by_principal
        .into_iter()
        .filter_map(|((is_aws, principal), cases)| {
            let mut notes = doubts(&cases);
            let (cloud, document) = if is_aws {
                (Cloud::Aws, aws::policy(&cases, &mut notes)?)
            } else {
                (Cloud::Azure, azure::role(&cases, &mut notes)?)
            };
            Some(Grant {
                cloud,
                principal: principal.map(str::to_owned),
                document,
                notes,
            })
        });
    grants.collect()
}

fn doubts(cases: &[&Case<'_>]) -> Vec<String> {
    let note = |lead: &str, applies: fn(&Case<'_>) -> bool| {
        let actions = cases
            .iter()
            .filter(|case| applies(case))
            .filter_map(|case| case.denial().action.as_deref());
        listing(lead, actions)
    };
    let inferred = note("Inferred, since the log does not name the action", |case| {
        case.denial().inferred
    });
    let unstated = note(
        "The log does not say that an Allow is what is missing",
        |case| case.denial().cause == Blocker::Unstated,
    );
    inferred.into_iter().chain(unstated).collect()
}

/// "LEAD: a, b.", or nothing for no items.
fn listing<'a>(lead: &str, items: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let items: indexmap::IndexSet<&str> = items.into_iter().collect();
    (!items.is_empty()).then(|| format!("{lead}: {}.", text::some_of(items)))
}

/// The denied action as a need. It has no context: a condition from a wrongly guessed workload would void the grant.
fn need(case: &Case<'_>, resources: Vec<Pattern>) -> Need {
    let action = Vec::from_iter(case.denial().action.clone());
    let (actions, data_actions) = if case.denial().data_action {
        (Vec::new(), action)
    } else {
        (action, Vec::new())
    };
    let is_recognised = case
        .suspect
        .as_ref()
        .is_some_and(|suspect| suspect.recognised);
    Need {
        reason: case
            .reason()
            .filter(|_| is_recognised)
            .unwrap_or("Denied in the log")
            .to_owned(),
        actions,
        data_actions,
        resources,
        context: NeedContext::new(),
        region: None,
        phases: Phase::all(),
        source: None,
        inferred: case.denial().inferred,
        granted_by_platform: false,
        verbatim: case.denial().cloud == Cloud::Azure,
        origin: None,
    }
}

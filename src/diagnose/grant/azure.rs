//! Denials → a custom role, or the assignment of a built-in one.

use super::{listing, need};
use crate::azure::fix::{self, Assignee, CustomRole};
use crate::azure::question::{Question, questions};
use crate::azure::{Id, Scope};
use crate::diagnose::suspects::Suspect;
use crate::diagnose::{Case, Denial};
use crate::model::{Cloud, Fix, text};

/// Where a role can be assigned. A message gives the request's target, which may be a list or may not exist yet.
pub fn scope(denial: &Denial) -> Option<Scope> {
    let target = denial.resource.as_deref()?;
    let of_list =
        || Scope::parse(target.get(..target.to_ascii_lowercase().rfind("/providers/")?)?).ok();
    let is_write = denial
        .action
        .as_ref()
        .is_some_and(|action| action.to_lowercase().ends_with("/write"));
    match Scope::parse(target) {
        Ok(scope) if is_write && !denial.inferred => scope.parent().or(Some(scope)),
        Ok(scope) => Some(scope),
        Err(_) => of_list(),
    }
}

/// The action and any `more`; nothing if one is not well formed.
fn questions_of(case: &Case<'_>, more: &[String]) -> Vec<Question> {
    let scopes = scope(case.denial()).map(|scope| scope.to_string().as_str().into());
    let mut need = need(case, Vec::from_iter(scopes));
    need.actions.extend_from_slice(more);
    questions(&[need], None).unwrap_or_default()
}

pub fn role(cases: &[&Case<'_>], notes: &mut Vec<String>) -> Option<String> {
    let asked: Vec<Question> = cases
        .iter()
        .flat_map(|case| questions_of(case, &[]))
        .collect();
    let scopes: Vec<String> = cases
        .iter()
        .filter_map(|case| Some(scope(case.denial())?.to_string()))
        .collect();
    notes.extend(listing("Assign it at", scopes.iter().map(String::as_str)));
    let role = CustomRole::new(
        "what a failure log shows".to_owned(),
        &Vec::from_iter(&asked),
        None,
    );
    serde_json::to_string_pretty(&role)
        .ok()
        .filter(|_| !asked.is_empty())
        .map(|json| json + "\n")
}

pub(in crate::diagnose) fn assignment(case: &Case<'_>) -> Option<Fix> {
    let denial = case.denial();
    scope(denial).filter(|_| denial.cloud == Cloud::Azure && denial.cause.yields_to_a_grant())?;
    // A role that allows only the read would leave the join that follows it to fail next.
    let on_one_resource = |suspect: &&Suspect<'_>| {
        suspect.recognised
            && suspect
                .needs
                .first()
                .is_some_and(|need| need.resources.iter().any(|scope| scope.text == "*"))
    };
    let more = case
        .suspect
        .iter()
        .find(on_one_resource)
        .map_or(&[][..], |suspect| &suspect.neighbours);
    let asked = questions_of(case, more);
    let plan = fix::plan(&Vec::from_iter(&asked));
    let assignee = denial
        .principal
        .as_deref()
        .and_then(Id::guid)
        .map_or(Assignee::Unnamed, |id| Assignee::Known(id, None));
    let commands = text::join(
        plan.grants.iter().map(|grant| grant.command(&assignee)),
        " && ",
    );
    let about = "Assign the smallest built-in role for what it does there; that can take some minutes to apply";
    (!commands.is_empty()).then(|| Fix::new(about, Some(commands)))
}

//! Whether some role assignment grants a request. Grants add up, so the best answer of any one counts.

use std::cmp::Reverse;

use super::condition::{Outcome, of_blocks};
use super::{Held, Layer, Request};
use crate::model::{Cause, Decider, Judgement, Truth, Verdict};

pub fn judge(held: &Layer<Held<'_>>, request: &Request<'_>) -> Judgement {
    // Among equals, the narrowest assignment is the one to name.
    let answers = held
        .rows
        .iter()
        .filter_map(|row| Some((by_one(row, request)?, row.assignment.scope.depth())));
    let best = answers
        .min_by_key(|(answer, depth)| (Reverse(answer.verdict()), Reverse(*depth)))
        .map(|best| best.0);
    match (best, &held.unread) {
        (Some(best), _) if best.verdict() == Verdict::Allowed => best,
        (_, Some(why)) => Judgement::unread("its role assignments", why),
        (Some(best), None) => best,
        (None, None) => Judgement::denied(Cause::NoAllow, "No role assignment grants it"),
    }
}

/// `None` when the assignment has nothing to do with the request.
fn by_one(held: &Held<'_>, request: &Request<'_>) -> Option<Judgement> {
    let assignment = held.assignment;
    let own_condition = Outcome::of(assignment.condition.as_ref(), request);
    let role = match &held.role {
        Ok(role) => role,
        Err(_) if own_condition.truth == Truth::False => return None,
        Err(why) => {
            let name = assignment
                .role_name
                .as_ref()
                .map(|name| format!("{name}, "))
                .unwrap_or_default();
            let what = format!(
                "the definition of a role assigned on {} ({name}{})",
                assignment.scope, assignment.role
            );
            return Some(Judgement::unread(&what, why));
        }
    };
    let outcome = of_blocks(&role.permissions, request)?.and(own_condition);
    let grant = match assignment.scope.depth() {
        0 => role.name.clone(),
        _ => format!("{} on {}", role.name, assignment.scope),
    };
    if let Some(why) = &held.unresolved {
        let detail = format!("An assignment of {} may grant it: {why}", role.name);
        return (outcome.truth != Truth::False)
            .then(|| Judgement::unknown(Cause::Unresolved, detail));
    }
    let judgement = match (outcome.truth, &held.doubt) {
        (Truth::False, None) => Judgement::denied(
            Cause::Condition,
            format!("{grant} has a condition that is not met"),
        ),
        (Truth::False, Some(_)) => return None,
        (_, Some(doubt)) => Judgement::unknown(
            Cause::Unreadable,
            format!("{grant} grants it only if {doubt}"),
        ),
        (Truth::Unknown, None) => outcome.undecided(&grant),
        (Truth::True, None) => Judgement::allowed(format!("Granted by {grant}")),
    };
    Some(judgement.decided_by(Decider {
        policy: Some(role.name.clone()),
        statement: assignment.name.clone(),
    }))
}

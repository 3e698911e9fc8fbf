//! Azure's ways of saying that a role assignment is missing.

use super::record::{self, field};
use super::{Detail, Sighting};
use crate::diagnose::text::{Cursor, Spot, head, tail};
use crate::diagnose::{Blocker, Denial};
use crate::model::Cloud;

/// Room for the client, and for the action and scope that were allowed.
const LEAD: usize = 1500;
const MOST_LINKED: usize = 16;

/// `The client 'C' with object id 'O' does not have authorization to perform action 'A' over scope 'S'`, and the
/// second half of `LinkedAuthorizationFailed`, whose first half names an action that was allowed.
pub fn sentence(spot: Spot<'_>) -> Option<Sighting> {
    let mut cursor = spot.cursor();
    if !spot.phrase.ends_with("action") && !cursor.seek("to perform action", 50) {
        return None;
    }
    cursor.eat_any(&["(s)", "s "]);
    let actions = cursor.quoted().filter(|actions| actions.contains('/'))?;
    let scopes = take_scopes(&mut cursor).unwrap_or_default();
    // "…or an ABAC condition not fulfilled" is said whether or not there is a condition.
    let cause = if spot.phrase.contains("ABAC") {
        Blocker::Condition
    } else {
        Blocker::NoAllow
    };
    let (principal, start) = client(&spot);
    let blank = Denial::new(Cloud::Azure, cause);
    let mut denials: Vec<Denial> = pairs(actions, scopes)
        .map(|(action, scope)| blank.clone().naming(principal, Some(action), scope))
        .collect();
    cursor.eat_any(&["(respectively)"]);
    cursor.eat("or the linked scope(s) are invalid");
    if cursor.eat("and is blocked by deny assignments") {
        let blocked = take_scopes(&mut cursor).unwrap_or_default();
        // Either list may be empty.
        denials.retain(|denial| denial.resource.is_some() || blocked.is_empty());
        let blank = Denial::new(Cloud::Azure, Blocker::DenyAssignment);
        let blocked = pairs(actions, blocked).filter(|(_, scope)| scope.is_some());
        denials.extend(
            blocked.map(|(action, scope)| blank.clone().naming(principal, Some(action), scope)),
        );
    }
    Some(Sighting {
        denials,
        ..Sighting::new(Detail::Full, blank, start..spot.reached(cursor))
    })
}

fn take_scopes<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    if !cursor.seek("scope", 24) {
        return None;
    }
    cursor.eat("(s)");
    cursor.quoted()
}

/// Each action with its own scope when there are as many of each; otherwise with every scope.
fn pairs<'a>(
    actions: &'a str,
    scopes: &'a str,
) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
    let items = |list: &'a str| list.split(',').map(str::trim).take(MOST_LINKED).enumerate();
    let respectively = items(actions).count() == items(scopes).count();
    items(actions).flat_map(move |(place, action)| {
        let own =
            items(scopes).filter(move |(scope_place, _)| !respectively || *scope_place == place);
        own.map(move |(_, scope)| (action, Some(scope).filter(|scope| !scope.is_empty())))
    })
}

/// The principal that a sentence starts with, and where it starts. The client may be a name or an application id,
/// and roles are assigned to the object id.
pub fn client<'a>(spot: &Spot<'a>) -> (Option<&'a str>, usize) {
    let lead = tail(spot.before, LEAD);
    let client = Cursor::past_last(lead, "The client ");
    let object_id = Cursor::past_last(client.map_or(lead, |client| client.0), "with object id");
    let is_a_name = |name: &&str| !matches!(*name, "has" | "does" | "with");
    let principal = [object_id, client]
        .into_iter()
        .flatten()
        .find_map(|mut cursor| cursor.quoted().filter(is_a_name));
    (
        principal,
        spot.start() - client.or(object_id).map_or(0, |cursor| cursor.0.len()),
    )
}

fn refusal(principal: Option<&str>, action: Option<&str>, scope: Option<&str>) -> Denial {
    Denial::new(Cloud::Azure, Blocker::NoAllow).naming(principal, action, scope)
}

/// `Client with object id O does not have permission on the Virtual Network resource S to perform action A`.
pub fn permission_on(spot: Spot<'_>) -> Option<Sighting> {
    let mut cursor = spot.cursor();
    let scope = cursor.seek("resource ", 40).then(|| cursor.name())?;
    let action = cursor.eat("to perform action").then(|| cursor.name())?;
    let (principal, start) = client(&spot);
    Some(Sighting::new(
        Detail::Full,
        refusal(principal, action, scope),
        start..spot.reached(cursor),
    ))
}

/// Key Vault lists the caller, action and resource after its sentence.
pub fn key_vault(spot: Spot<'_>) -> Option<Sighting> {
    let mut cursor = spot.cursor();
    if !cursor.eat("to perform action on resource") {
        return None;
    }
    let details = head(cursor.0, LEAD)
        .split(spot.phrase)
        .next()
        .unwrap_or_default();
    let [principal, action, scope] =
        ["oid", "Action", "Resource"].map(|key| field(details, &[key]));
    let mut denial = Denial {
        data_action: true,
        ..refusal(principal, action, scope)
    };
    if let Some(assignment) = field(details, &["DenyAssignmentId"]) {
        (denial.cause, denial.blocked_by) = (Blocker::DenyAssignment, Some(assignment.to_owned()));
    }
    Some(Sighting::new(
        Detail::Full,
        denial,
        spot.start()..spot.reached(cursor),
    ))
}

/// `…'appid=A;oid=O;…' does not have secrets get permission on key vault 'V;location=L'`: a vault that ignores roles.
pub fn key_vault_access_policy(spot: Spot<'_>) -> Option<Sighting> {
    let lead = tail(spot.before, 400);
    let permission = Cursor::past_last(tail(lead, 50), "does not have ")?
        .0
        .trim();
    let mut cursor = spot.cursor();
    let denial = Denial {
        policy_type: Some("vault access policy"),
        ..Denial::new(Cloud::Azure, Blocker::ResourcePolicy).naming(
            field(lead, &["oid"]),
            Some(permission),
            cursor.name(),
        )
    };
    Some(Sighting::new(
        Detail::Full,
        denial,
        spot.start()..spot.reached(cursor),
    ))
}

/// Azure Red Hat OpenShift: `… does not have Network Contributor permission on vnet 'S'`.
pub fn role_wanted(spot: Spot<'_>) -> Option<Sighting> {
    let mut cursor = spot.cursor();
    Cursor::past_last(tail(spot.before, 30), "does not have ")?;
    let scope = cursor.seek("'", 24).then(|| cursor.name())?;
    Some(Sighting::new(
        Detail::Vague,
        refusal(None, None, scope),
        spot.start()..spot.reached(cursor),
    ))
}

/// AKS: `… must be given permission to read and write to custom route table S`.
pub fn route_table(spot: Spot<'_>) -> Option<Sighting> {
    let mut cursor = spot.cursor();
    let scope = cursor
        .eat("read and write to custom route table")
        .then(|| cursor.name())?;
    let lacking = |action| Denial {
        inferred: true,
        ..refusal(None, Some(action), scope)
    };
    let mut sighting = Sighting::new(
        Detail::Full,
        lacking("Microsoft.Network/routeTables/read"),
        spot.start()..spot.reached(cursor),
    );
    sighting
        .denials
        .push(lacking("Microsoft.Network/routeTables/write"));
    Some(sighting)
}

/// Storage names nothing. Without "using this permission", its firewall is as likely as a missing role.
pub fn storage(spot: Spot<'_>) -> Option<Sighting> {
    let mut cursor = spot.cursor();
    let lacks_a_role = cursor
        .eat("perform this operation")
        .then(|| cursor.eat("using this permission"))?;
    let denial = Denial::new(
        Cloud::Azure,
        if lacks_a_role {
            Blocker::NoAllow
        } else {
            Blocker::Unstated
        },
    );
    Some(Sighting::new(
        Detail::Vague,
        denial,
        spot.start()..spot.reached(cursor),
    ))
}

pub fn code(spot: Spot<'_>) -> Option<Sighting> {
    let (before, cause) = match (spot.phrase, spot.before.strip_suffix("DenyAssignment")) {
        (_, Some(before)) => (before, Blocker::DenyAssignment),
        ("RequestDisallowedByPolicy", _) => (spot.before, Blocker::AzurePolicy),
        ("AuthorizationFailure", _) => (spot.before, Blocker::Unstated),
        ("ScopeLocked", _) => (spot.before, Blocker::Lock),
        ("MissingSubscriptionRegistration", _) => (spot.before, Blocker::ProviderNotRegistered),
        _ => (
            spot.before.strip_suffix("Linked").unwrap_or(spot.before),
            Blocker::NoAllow,
        ),
    };
    // A code is only one where an error puts it; prose and metrics mention them too.
    let is_given = before.ends_with('(') && spot.after.starts_with(") ")
        || spot.after.starts_with(": ") && !before.ends_with(|c: char| c.is_ascii_alphabetic())
        || ["code", "Code", "CODE", "due to"]
            .iter()
            .any(|key| record::ends_in_key(before, key));
    is_given.then(|| {
        Sighting::new(
            Detail::Code,
            Denial::new(Cloud::Azure, cause),
            spot.start()..spot.end(),
        )
    })
}

/// How Azure's Go SDKs start any refusal.
pub fn forbidden(spot: Spot<'_>) -> Option<Sighting> {
    Some(Sighting::new(
        Detail::Code,
        Denial::new(Cloud::Azure, Blocker::Unstated),
        spot.start()..spot.end(),
    ))
}

/// An activity log's event with the status Forbidden. It names the request, which a linked check may not be about.
pub fn activity_record(spot: Spot<'_>) -> Option<Sighting> {
    let levels = if record::ends_in_key(spot.before, "statusCode")
        || record::ends_in_key(spot.before, "\"value")
    {
        2
    } else {
        spot.before.ends_with("\"Failed.").then_some(1)?
    };
    let (event, range) = record::enclosing(&spot, levels);
    let request = record::after_key(event, "authorization")?;
    let principal = field(event, &["objectidentifier"]).or_else(|| field(event, &["caller"]));
    let denial = Denial {
        inferred: true,
        ..Denial::new(Cloud::Azure, Blocker::Unstated).naming(
            principal,
            Some(field(request, &["action"])?),
            field(request, &["scope"]),
        )
    };
    Some(Sighting {
        record: Some(range),
        ..Sighting::new(Detail::Code, denial, spot.start()..spot.end())
    })
}

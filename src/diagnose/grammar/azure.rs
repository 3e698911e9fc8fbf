//! Azure's ways of saying that a role assignment is missing.

use super::part::{Completeness, MessagePart};
use crate::diagnose::text::record::{self, field, own_field};
use crate::diagnose::text::{Cursor, PhraseMatch, head, tail};
use crate::diagnose::{Denial, DenialCause, PolicyType, RequestKind};
use crate::model::Cloud;

/// Room for the client, and for the action and scope that were allowed.
const LEAD: usize = 1500;
const MOST_LINKED: usize = 16;

/// `The client 'C' with object id 'O' does not have authorization to perform action 'A' over scope 'S'`, and the
/// second half of `LinkedAuthorizationFailed`, whose first half names an action that was allowed.
pub fn sentence(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    if !matched.phrase.ends_with("action") && !cursor.seek("to perform action", 50) {
        return None;
    }
    cursor.eat_any(&["(s)", "s "]);
    let actions = cursor.quoted().filter(|actions| actions.contains('/'))?;
    let request = if head(cursor.0, 24).contains("linked") {
        RequestKind::Linked
    } else {
        RequestKind::Direct
    };
    let scopes = take_scopes(&mut cursor).unwrap_or_default();
    // "…or an ABAC condition not fulfilled" is said whether or not there is a condition.
    let cause = if matched.phrase.contains("ABAC") {
        DenialCause::Condition
    } else {
        DenialCause::NoAllow
    };
    let (principal, start) = client(&matched);
    let blank = Denial {
        request,
        ..Denial::new(Cloud::Azure, cause)
    };
    let mut denials: Vec<Denial> = pairs(actions, scopes)
        .map(|(action, scope)| blank.clone().naming(principal, Some(action), scope))
        .collect();
    cursor.eat_any(&["(respectively)"]);
    cursor.eat("or the linked scope(s) are invalid");
    if cursor.eat("and is blocked by deny assignments") {
        let blocked = take_scopes(&mut cursor).unwrap_or_default();
        // Either list may be empty.
        denials.retain(|denial| denial.resource.is_some() || blocked.is_empty());
        let blank = Denial::new(Cloud::Azure, DenialCause::DenyAssignment);
        let blocked = pairs(actions, blocked).filter(|(_, scope)| scope.is_some());
        denials.extend(
            blocked.map(|(action, scope)| blank.clone().naming(principal, Some(action), scope)),
        );
    }
    Some(MessagePart {
        denials,
        ..MessagePart::new(Completeness::Full, blank, start..matched.reached(cursor))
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
pub fn client<'a>(matched: &PhraseMatch<'a>) -> (Option<&'a str>, usize) {
    let lead = tail(matched.before, LEAD);
    let client = Cursor::past_last(lead, "The client ");
    let object_id = Cursor::past_last(client.map_or(lead, |client| client.0), "with object id");
    let is_a_name = |name: &&str| !matches!(*name, "has" | "does" | "with");
    let principal = [object_id, client]
        .into_iter()
        .flatten()
        .find_map(|mut cursor| cursor.quoted().filter(is_a_name));
    (
        principal,
        matched.start() - client.or(object_id).map_or(0, |cursor| cursor.0.len()),
    )
}

fn refusal(principal: Option<&str>, action: Option<&str>, scope: Option<&str>) -> Denial {
    Denial::new(Cloud::Azure, DenialCause::NoAllow).naming(principal, action, scope)
}

/// `Client with object id O does not have permission on the Virtual Network resource S to perform action A`.
pub fn permission_on(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    let scope = cursor.seek("resource ", 40).then(|| cursor.name())?;
    let action = cursor.eat("to perform action").then(|| cursor.name())?;
    let (principal, start) = client(&matched);
    Some(MessagePart::new(
        Completeness::Full,
        refusal(principal, action, scope),
        start..matched.reached(cursor),
    ))
}

/// Key Vault lists the caller, action and resource after its sentence.
pub fn key_vault(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    if !cursor.eat("to perform action on resource") {
        return None;
    }
    let details = head(cursor.0, LEAD)
        .split(matched.phrase)
        .next()
        .unwrap_or_default();
    let [principal, action, scope] =
        ["oid", "Action", "Resource"].map(|key| field(details, &[key]));
    let mut denial = Denial {
        data_action: true,
        ..refusal(principal, action, scope)
    };
    if let Some(assignment) = field(details, &["DenyAssignmentId"]) {
        (denial.cause, denial.blocked_by) =
            (DenialCause::DenyAssignment, Some(assignment.to_owned()));
    }
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.span_to(cursor),
    ))
}

/// `…'appid=A;oid=O;…' does not have secrets get permission on key vault 'V;location=L'`: a vault that ignores roles.
pub fn key_vault_access_policy(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let lead = tail(matched.before, 400);
    let permission = Cursor::past_last(tail(lead, 50), "does not have ")?
        .0
        .trim();
    let mut cursor = matched.cursor();
    let denial = Denial {
        policy_type: Some(PolicyType::VaultAccess),
        ..Denial::new(Cloud::Azure, DenialCause::ResourcePolicy).naming(
            field(lead, &["oid"]),
            Some(permission),
            cursor.name(),
        )
    };
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.span_to(cursor),
    ))
}

/// Azure Red Hat OpenShift: `… does not have Network Contributor permission on vnet 'S'`.
pub fn role_wanted(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    Cursor::past_last(tail(matched.before, 30), "does not have ")?;
    let scope = cursor.seek("'", 24).then(|| cursor.name())?;
    Some(MessagePart::new(
        Completeness::Vague,
        refusal(None, None, scope),
        matched.span_to(cursor),
    ))
}

/// `AADSTS70021: No matching federated identity record found…`, and 700211 to 700213, which say which claim differs.
pub fn federated_sign_in(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    cursor.0 = cursor.0.strip_prefix(['1', '2', '3']).unwrap_or(cursor.0);
    cursor.0.strip_prefix(": ")?;
    let details = head(cursor.0, LEAD / 2)
        .split(matched.phrase)
        .next()
        .unwrap_or_default();
    let claim = |labels: [&str; 2]| {
        labels
            .iter()
            .find_map(|label| Cursor::past(details, label)?.name())
    };
    let denial = Denial {
        request: RequestKind::FederatedSignIn,
        issuer: claim(["Assertion Issuer:", "assertion issuer '"]).map(str::to_owned),
        ..Denial::new(Cloud::Azure, DenialCause::Trust).naming(
            claim(["Assertion Subject:", "assertion subject '"]),
            None,
            None,
        )
    };
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.span_to(cursor),
    ))
}

/// Storage names nothing. Without "using this permission", its firewall is as likely as a missing role.
pub fn storage(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    let lacks_a_role = cursor
        .eat("perform this operation")
        .then(|| cursor.eat("using this permission"))?;
    let denial = Denial::new(
        Cloud::Azure,
        if lacks_a_role {
            DenialCause::NoAllow
        } else {
            DenialCause::Unstated
        },
    );
    Some(MessagePart::new(
        Completeness::Vague,
        denial,
        matched.span_to(cursor),
    ))
}

/// An error code without its sentence.
pub fn code(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let (before, cause) = match (
        matched.phrase,
        matched.before.strip_suffix("DenyAssignment"),
    ) {
        (_, Some(before)) => (before, DenialCause::DenyAssignment),
        ("RequestDisallowedByPolicy", _) => (matched.before, DenialCause::AzurePolicy),
        ("AuthorizationFailure", _) => (matched.before, DenialCause::Unstated),
        ("ScopeLocked", _) => (matched.before, DenialCause::Lock),
        ("MissingSubscriptionRegistration", _) => {
            (matched.before, DenialCause::ProviderNotRegistered)
        }
        _ => (
            matched
                .before
                .strip_suffix("Linked")
                .unwrap_or(matched.before),
            DenialCause::NoAllow,
        ),
    };
    // A code is only one where an error puts it; prose and metrics mention them too.
    let is_given = before.ends_with('(') && matched.after.starts_with(") ")
        || matched.after.starts_with(": ") && !before.ends_with(|c: char| c.is_ascii_alphabetic())
        || ["code", "Code", "CODE", "due to"]
            .iter()
            .any(|key| record::ends_in_key(before, key));
    is_given.then(|| {
        MessagePart::new(
            Completeness::Code,
            Denial::new(Cloud::Azure, cause),
            matched.start()..matched.end(),
        )
    })
}

/// How Azure's Go SDKs start any refusal.
pub fn forbidden(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    Some(MessagePart::new(
        Completeness::Code,
        Denial::new(Cloud::Azure, DenialCause::Unstated),
        matched.start()..matched.end(),
    ))
}

/// An activity log's event with the status Forbidden. It names the request, which a linked check may not be about.
pub fn activity_record(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let levels = if record::ends_in_key(matched.before, "statusCode")
        || record::ends_in_key(matched.before, "\"value")
    {
        2
    } else {
        matched.before.ends_with("\"Failed.").then_some(1)?
    };
    let (event, range) = record::enclosing(&matched, levels);
    let request = record::member(event, "authorization")?;
    let principal =
        own_field(event, &["objectidentifier"]).or_else(|| own_field(event, &["caller"]));
    let denial = Denial {
        inferred: true,
        ..Denial::new(Cloud::Azure, DenialCause::Unstated).naming(
            principal,
            Some(own_field(request, &["action"])?),
            own_field(request, &["scope"]),
        )
    };
    Some(MessagePart {
        record: Some(range),
        ..MessagePart::new(Completeness::Code, denial, matched.start()..matched.end())
    })
}

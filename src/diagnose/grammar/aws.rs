//! AWS's sentences, chiefly `User: WHO is not authorized to perform: ACTION on resource: WHAT because WHY`.

use super::part::{Completeness, MessagePart};
use crate::diagnose::text::{Cursor, PhraseMatch, head, record, tail};
use crate::diagnose::{ApiCall, Denial, DenialCause, PolicyType, RequestKind};
use crate::model::Cloud;

/// As AWS words each kind of policy, which that is, and the cause when it lacks an Allow and when it has a Deny.
const POLICY_TYPES: [(&str, PolicyType, DenialCause, DenialCause); 8] = [
    (
        "identity-based",
        PolicyType::IdentityBased,
        DenialCause::NoAllow,
        DenialCause::ExplicitDeny,
    ),
    (
        "resource-based",
        PolicyType::ResourceBased,
        DenialCause::ResourcePolicy,
        DenialCause::ExplicitDeny,
    ),
    (
        "service control",
        PolicyType::Scp,
        DenialCause::Scp,
        DenialCause::Scp,
    ),
    (
        "resource control",
        PolicyType::Rcp,
        DenialCause::Rcp,
        DenialCause::Rcp,
    ),
    (
        "permission",
        PolicyType::Boundary,
        DenialCause::Boundary,
        DenialCause::Boundary,
    ),
    (
        "session",
        PolicyType::Session,
        DenialCause::SessionPolicy,
        DenialCause::ExplicitDeny,
    ),
    (
        "VPC endpoint",
        PolicyType::VpcEndpoint,
        DenialCause::EndpointPolicy,
        DenialCause::ExplicitDeny,
    ),
    (
        "role trust",
        PolicyType::Trust,
        DenialCause::Trust,
        DenialCause::Trust,
    ),
];

/// IAM puts one of these before a name, where other services give an ARN.
const RESOURCE_KINDS: [&str; 7] = [
    "role ",
    "policy ",
    "user ",
    "group ",
    "instance profile ",
    "server certificate ",
    "access key ",
];

const ENCODED_MESSAGE: &str = "Encoded authorization failure message";
/// The most that STS will decode.
const MAX_ENCODED: usize = 10_240;

/// `… is not authorized to perform: …`, with as much as it has.
pub fn sentence(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let (principal, lead) = principal(matched.before);
    let mut cursor = matched.cursor();
    let performs = cursor.eat_any(&["perform", "call"]);
    let action = take_action(&mut cursor);
    let mut denial = Denial::new(Cloud::Aws, DenialCause::Unstated).naming(principal, action, None);
    if action.is_none() {
        let is_ec2s =
            performs && matched.before.ends_with("You are ") && cursor.eat("this operation");
        let operation = take_operation(&mut cursor);
        if performs && !is_ec2s {
            denial.operation = operation;
        }
        // Many programs say that someone is not authorized.
        let is_aws = is_ec2s || principal.is_some_and(|name| name.starts_with("arn:"));
        if !is_aws && !tail(matched.before, 80).contains("User with accountId") {
            return None;
        }
        cursor.eat_any(&["null", "access this resource"]);
        denial.action = named_api(matched.before).map(str::to_owned);
        take_tagging(&mut cursor, &mut denial);
    } else if !performs && principal.is_none() {
        return None;
    }
    denial.resource = take_resource(&mut cursor).map(str::to_owned);
    denial.cause = usual_cause(action);
    if denial.resource.is_some() {
        skip_to_reason(&mut cursor);
    }
    let blocked_publicly = cursor.eat_any(&["because public", "because this bucket has blocked"]);
    take_reason(&mut cursor, &mut denial);
    if cursor.seek(ENCODED_MESSAGE, 4) {
        denial.encoded = take_encoded(&mut cursor);
    }
    let completeness = if action.is_some() || principal.is_some() {
        Completeness::Full
    } else {
        Completeness::Vague
    };
    let part = MessagePart::new(
        completeness,
        denial,
        matched.start() - lead..matched.reached(cursor),
    );
    Some(if blocked_publicly {
        part.not_a_denial()
    } else {
        part
    })
}

/// `CreateLogGroup with Tags. An additional permission "logs:TagResource" is required`: only the tags were refused.
fn take_tagging(cursor: &mut Cursor<'_>, denial: &mut Denial) {
    if !cursor.eat("with Tags") {
        return;
    }
    denial.action = None;
    if cursor.eat("An additional permission") {
        denial.action = take_action(cursor).map(str::to_owned);
    }
    if denial.action.is_none() {
        denial.request = RequestKind::Tagging;
    }
}

/// CloudFormation's `API: ec2:CreateVpc You are not authorized…`.
pub fn named_api(before: &str) -> Option<&str> {
    take_action(&mut Cursor::past_last(tail(before, 100), "API: ")?)
}

/// Who the text ends by naming, and how many bytes back the sentence starts.
fn principal(before: &str) -> (Option<&str>, usize) {
    let Some(subject) = tail(before, 400).strip_suffix("is ") else {
        return (None, 0);
    };
    let last_word =
        Cursor::past_last(subject.trim_end(), " ").map_or(subject.trim_end(), |word| word.0);
    // People blank out parts of an ARN, at times with spaces.
    let labelled = Cursor::past_last(subject, "User:")
        .map(|rest| rest.0)
        .filter(|name| {
            name.trim() == last_word
                || name.starts_with(" arn:") && name.trim().split(' ').count() <= 4
        });
    let bare = || {
        last_word
            .find("arn:")
            .and_then(|start| last_word.get(start..))
    };
    match labelled.or_else(bare) {
        Some(name) => {
            let lead = name.len() + "User:is ".len();
            (
                Some(name.trim_matches([' ', '"', '\'', '`', '(', ')', ',']))
                    .filter(|name| !name.is_empty()),
                lead.min(before.len()),
            )
        }
        None => (None, 0),
    }
}

/// `service:Name`, in any case.
pub fn take_action<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let mut rest = *cursor;
    rest.run(|byte| matches!(byte, b' ' | b':' | b'"' | b'\'' | b'`' | b'[' | b'(' | b'*'));
    let start = rest.0;
    let service = rest.run(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    rest.0 = rest.0.strip_prefix(':')?;
    let name = rest.run(|byte| byte.is_ascii_alphanumeric());
    let fits =
        (2..=40).contains(&service.len()) && service != "arn" && (2..=100).contains(&name.len());
    fits.then(|| {
        *cursor = rest;
        head(start, service.len() + 1 + name.len())
    })
}

/// A name in CamelCase, with no service.
pub fn take_operation(cursor: &mut Cursor<'_>) -> Option<ApiCall> {
    let mut rest = Cursor(cursor.0.trim_start_matches([' ', ':', '"', '\'']));
    let name = rest.run(|byte| byte.is_ascii_alphanumeric());
    let fits = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.contains(|c: char| c.is_ascii_lowercase());
    (fits && name.len() <= 100).then(|| {
        *cursor = rest;
        ApiCall {
            service: None,
            name: name.to_owned(),
        }
    })
}

fn take_resource<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    if cursor.eat_any(&["on the specified resource", "on this resource"]) {
        return None;
    }
    let mut rest = *cursor;
    if rest.eat_any(&["on resources", "on resource", "on the resource"]) {
        *cursor = rest;
        if rest.eat_any(&["because ", "with an explicit", "status code"]) {
            return None;
        }
        rest.eat_any(&RESOURCE_KINDS);
    } else if !(rest.eat("on ") && Cursor(rest.0).eat("arn:")) {
        return None;
    }
    let name = rest.quoted()?;
    *cursor = rest;
    Some(name)
}

/// A resource that someone has blanked out, or that a terminal has broken, is several words.
fn skip_to_reason(cursor: &mut Cursor<'_>) {
    let mut rest = *cursor;
    for _ in 0..4 {
        if rest.0.starts_with(" because ") || rest.0.starts_with(" with an explicit") {
            *cursor = rest;
            return;
        }
        rest.run(|byte| byte == b' ');
        rest.run(|byte| byte != b' ');
    }
}

/// The cause when a message gives no reason, as older ones never did for a missing Allow.
fn usual_cause(action: Option<&str>) -> DenialCause {
    let is = |name: &str| action.is_some_and(|action| action.eq_ignore_ascii_case(name));
    if is("sts:AssumeRoleWithWebIdentity") || is("sts:AssumeRoleWithSAML") {
        // These callers have no policies of their own.
        DenialCause::Trust
    } else if action.is_none() || is("sts:AssumeRole") || is("sts:TagSession") {
        DenialCause::Unstated
    } else {
        DenialCause::NoAllow
    }
}

fn take_reason(cursor: &mut Cursor<'_>, denial: &mut Denial) {
    if cursor.eat("with an explicit deny") {
        denial.cause = DenialCause::ExplicitDeny;
        if cursor.eat_any(&["in an ", "in a ", "in the "]) {
            take_policy_type(cursor, denial, true);
            cursor.eat_any(&["policy", "s policy", "s boundary", "boundary"]);
        }
    } else if cursor.eat("because no ") {
        take_policy_type(cursor, denial, false);
        if cursor.seek("allows the", 16) {
            take_action(cursor);
            cursor.eat("action");
        }
    } else if cursor.eat("because the resource does not exist in this Region") {
        // KMS will not say which: no such key, or a key policy that does not allow it.
        (denial.cause, denial.policy_type) =
            (DenialCause::ResourcePolicy, Some(PolicyType::ResourceBased));
    }
    if cursor.eat("transitively through a ") {
        take_policy_type(cursor, denial, true);
        cursor.eat("policy");
    }
    cursor.eat("with policy ARN");
    if cursor.0.starts_with(": arn:") {
        denial.blocked_by = cursor.name().map(str::to_owned);
    }
}

fn take_policy_type(cursor: &mut Cursor<'_>, denial: &mut Denial, explicit: bool) {
    if let Some((_, policy_type, lacking, denying)) = POLICY_TYPES
        .into_iter()
        .find(|(words, ..)| cursor.eat(words))
    {
        denial.policy_type = Some(policy_type);
        denial.cause = if explicit { denying } else { lacking };
    }
}

fn take_encoded(cursor: &mut Cursor<'_>) -> Option<String> {
    cursor.0 = cursor.0.trim_start_matches([':', ' ']);
    let message =
        cursor.run(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'='));
    // CloudTrail cuts long ones short, and half of one cannot be decoded.
    ((16..=MAX_ENCODED).contains(&message.len()) && !cursor.0.starts_with("..."))
        .then(|| message.to_owned())
}

/// The end of a sentence whose start was cut off or reworded.
pub fn lone_reason(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    let mut denial = Denial::new(Cloud::Aws, DenialCause::Unstated).naming(
        None,
        Some(take_action(&mut cursor)?),
        None,
    );
    take_policy_type(
        &mut Cursor::past_last(tail(matched.before, 30), "no ")?,
        &mut denial,
        false,
    );
    denial.policy_type?;
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.span_to(cursor),
    ))
}

/// EC2's encoded explanation, without the sentence before it.
pub fn lone_encoded_message(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    let denial = Denial {
        encoded: Some(take_encoded(&mut cursor)?),
        ..Denial::new(Cloud::Aws, DenialCause::Unstated)
    };
    Some(MessagePart::new(
        Completeness::Vague,
        denial,
        matched.span_to(cursor),
    ))
}

/// Services and controllers that say in their own words which action is lacking.
pub fn loose_wording(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let lead = tail(matched.before, 160);
    let called = || Cursor::past_last(lead, "call ").and_then(|mut rest| take_action(&mut rest));
    let mut cursor = matched.cursor();
    let action = take_action_soon(&mut cursor).or_else(called)?;
    let linked_role = || Cursor::past_last(lead, "linked role:").and_then(|mut rest| rest.name());
    let resource = take_resource(&mut cursor).or_else(linked_role);
    let subject = lead
        .strip_suffix(" does ")
        .and_then(|subject| Cursor(subject.rsplit(' ').next()?).name());
    let principal = subject.filter(|name| name.starts_with("arn:"));
    let denial =
        Denial::new(Cloud::Aws, DenialCause::NoAllow).naming(principal, Some(action), resource);
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.span_to(cursor),
    ))
}

/// CloudFormation's `Access denied for operation 'X'`, where X is an action, a call, a type or a few words.
pub fn handler_refusal(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    if let Some(part) = loose_wording(matched) {
        return Some(part);
    }
    if !matched.after.starts_with(" '") {
        return None;
    }
    let mut cursor = matched.cursor();
    let operation = take_operation(&mut cursor).filter(|_| cursor.0.starts_with('\''));
    let denial = Denial {
        operation,
        ..Denial::new(Cloud::Aws, DenialCause::Unstated)
    };
    Some(MessagePart::new(
        Completeness::Vague,
        denial,
        matched.span_to(cursor),
    ))
}

/// `You are not authorized to use launch template: T`. The call itself was allowed, and the trial launch was not.
pub fn launch_template(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    let template = if cursor.0.starts_with(':') {
        cursor.name()
    } else {
        None
    };
    let denial = Denial {
        inferred: true,
        request: RequestKind::TrialLaunch,
        ..Denial::new(Cloud::Aws, DenialCause::Unstated).naming(
            None,
            Some("ec2:RunInstances"),
            template,
        )
    };
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.span_to(cursor),
    ))
}

/// An action among the next few words. Only its usual spelling will do, or `system:anonymous` would be one.
fn take_action_soon<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let well_spelled = |action: &&str| {
        action.starts_with(|c: char| c.is_ascii_lowercase())
            && action
                .split_once(':')
                .is_some_and(|(_, name)| name.starts_with(|c: char| c.is_ascii_uppercase()))
    };
    let mut rest = *cursor;
    for _ in 0..6 {
        if let Some(action) = take_action(&mut rest) {
            *cursor = rest;
            return Some(action).filter(well_spelled);
        }
        rest.run(|byte| matches!(byte, b' ' | b':'));
        rest.run(|byte| byte.is_ascii_alphabetic());
    }
    None
}

/// The OpenShift installer's own check.
pub fn installer_warning(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    // Its JSON logs sort the action before the message.
    let is_json = matched.before.ends_with("\"msg\":\"");
    let mut value = match record::after_key(head(matched.after, 120), "action") {
        Some(after) if !is_json => Cursor(after),
        _ => Cursor::past_last(tail(matched.before, 200), "\"action\"")?,
    };
    let denial = Denial::new(Cloud::Aws, DenialCause::Unstated).naming(
        None,
        Some(take_action(&mut value)?),
        None,
    );
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.start()..matched.end(),
    ))
}

/// EKS Pod Identity, when the role does not trust it.
pub fn pod_identity(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    Some(MessagePart::new(
        Completeness::Vague,
        Denial::new(Cloud::Aws, DenialCause::Trust),
        matched.start()..matched.end(),
    ))
}

//! What AKS says when it tests the cluster's identity on a resource that the cluster is given.

use super::part::{Completeness, MessagePart};
use crate::azure::Scope;
use crate::diagnose::location::resource_type;
use crate::diagnose::text::{Cursor, PhraseMatch, head, tail};
use crate::diagnose::{Denial, DenialCause, RequestKind};
use crate::model::Cloud;

const SCOPE: &str = "/subscriptions/";
const CHECK_ACCESS: &str = "Check access result not allowed";

fn refusal(action: Option<&str>, scope: Option<&str>) -> Denial {
    Denial {
        request: RequestKind::OfCluster,
        ..Denial::new(Cloud::Azure, DenialCause::NoAllow).naming(None, action, scope)
    }
}

/// `… must be given permission to read and write to custom route table S`, or `certain permissions to resource S`.
/// [`check_access`] may follow.
pub fn permission_wanted(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    let is_to_write = cursor.eat("permission to read and write to");
    if !is_to_write && !cursor.eat("certain permissions to") {
        return None;
    }
    cursor.0 = cursor.0.get(head(cursor.0, 60).find(SCOPE)?..)?;
    let scope = cursor.name();
    let kind = scope
        .filter(|_| is_to_write)
        .and_then(|scope| resource_type(&Scope::new(scope)));
    let [read, write] = ["read", "write"].map(|verb| Some(format!("{}/{verb}", kind.as_ref()?)));
    let named = if cursor.eat(CHECK_ACCESS) {
        take_action(&mut cursor)
    } else {
        None
    };
    let action = named.or(read.as_deref());
    let is_read = action.is_some_and(|action| action.ends_with("/read"));
    let denial = Denial {
        inferred: named.is_none() && read.is_some(),
        leads_to: write.filter(|_| is_read),
        ..refusal(action, scope)
    };
    Some(MessagePart::new(
        Completeness::Full,
        denial,
        matched.span_to(cursor),
    ))
}

/// `… S. Check access result not allowed for action A`, after any other words.
pub fn check_access(matched: PhraseMatch<'_>) -> Option<MessagePart> {
    let mut cursor = matched.cursor();
    let action = take_action(&mut cursor)?;
    let lead = tail(matched.before, 400);
    let scope = lead
        .rfind(SCOPE)
        .and_then(|at| Cursor(lead.get(at..)?).name());
    Some(MessagePart::new(
        Completeness::Full,
        refusal(Some(action), scope),
        matched.span_to(cursor),
    ))
}

fn take_action<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    if !cursor.eat("for action") {
        return None;
    }
    cursor.name().filter(|action| action.contains('/'))
}

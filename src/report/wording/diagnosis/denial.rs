//! What a log was found to say.

use serde_json::json;

use super::advice::into_diagnose;
use crate::diagnose::{
    Confidence, Denial, DenialCause, DiagnosedDenial, Diagnosis, KnownError, KnownErrorKind,
    LeftOut, LikelyWorkload, MissingNeed, NeedTarget, PolicyType, RequestKind,
};
use crate::model::{Cloud, Origin, text};

pub const MORE_RESOURCES: &str = "and others like them";
pub const EMPTY_LOG: &str =
    "the log is empty; if the command before the pipe printed errors, add 2>&1 to it";

/// The headline, and the rest of its line.
pub fn headline(diagnosis: &Diagnosis) -> (String, &'static str) {
    if !diagnosis.denials.is_empty() {
        let found = text::count(diagnosis.denials.len(), "denial");
        return (format!("{found} in the log"), "");
    }
    let errors = &diagnosis.known_errors;
    let rest = if errors.is_empty() {
        ". If something failed, try the log of the controller that calls the cloud"
    } else if errors
        .iter()
        .any(|error| error.kind == KnownErrorKind::Symptom)
    {
        ", but one may be hidden"
    } else {
        ", and no grant fixes what it shows"
    };
    ("No denial in the log".to_owned(), rest)
}

/// What was refused, and the rest of its line.
pub fn title(denial: &Denial) -> (String, String) {
    match (&denial.action, &denial.operation) {
        (None, _) if denial.request == RequestKind::FederatedSignIn => (
            "Signing in with a federated token".to_owned(),
            String::new(),
        ),
        (Some(action), _) if denial.request == RequestKind::TrialLaunch => (
            action.clone(),
            ", or iam:PassRole or ec2:CreateTags, in a trial launch".to_owned(),
        ),
        (Some(action), _) if !denial.inferred => (action.clone(), String::new()),
        (Some(action), Some(call)) => (
            action.clone(),
            format!(", inferred from the call {}", call.name),
        ),
        (Some(action), None) => (action.clone(), ", inferred".to_owned()),
        (None, Some(call)) if denial.request == RequestKind::Tagging => {
            (format!("The tags of the call {}", call.name), String::new())
        }
        (None, Some(call)) => (format!("The call {}", call.name), String::new()),
        (None, None) => (
            "A request that the log does not name".to_owned(),
            String::new(),
        ),
    }
}

/// How often something was seen, and where first.
pub fn seen(count: u64, origin: &Origin) -> String {
    let place = match origin.line {
        Some(line) if &*origin.file == Origin::STDIN => format!("line {line}"),
        _ => origin.to_string(),
    };
    if count == 1 {
        place
    } else {
        format!("{count} times, first at {place}")
    }
}

/// Why it was refused.
pub fn cause(denial: &Denial) -> String {
    let policy = denial.policy_type.map_or("policy", PolicyType::name);
    let sentence: &str = match denial.cause {
        DenialCause::NoAllow => match (denial.cloud, denial.policy_type) {
            (Cloud::Azure, _) => "No role assignment allows it",
            (Cloud::Aws, None) => {
                "No policy allows it; the message does not say which kind lacks it"
            }
            (Cloud::Aws, Some(_)) => &format!("No {policy} allows it"),
        },
        DenialCause::SessionPolicy | DenialCause::ResourcePolicy | DenialCause::EndpointPolicy => {
            &format!("No {policy} allows it")
        }
        DenialCause::ExplicitDeny => {
            let article = match denial.policy_type {
                None => "some",
                Some(PolicyType::IdentityBased) => "an",
                Some(_) => "a",
            };
            &format!("A Deny in {article} {policy} blocks it")
        }
        DenialCause::Boundary => "The permissions boundary blocks it",
        DenialCause::Scp => "A service control policy of the organization blocks it",
        DenialCause::Rcp => "A resource control policy of the organization blocks it",
        DenialCause::Trust if denial.request == RequestKind::FederatedSignIn => {
            "No federated credential of the identity matches the token's issuer, subject and audience"
        }
        DenialCause::Trust => "The role does not trust the caller, or does not exist",
        DenialCause::Condition => "A role assignment allows it, but its condition does not hold",
        DenialCause::DenyAssignment => "A deny assignment blocks it",
        DenialCause::Lock => "A lock blocks it",
        DenialCause::ProviderNotRegistered => {
            "The subscription has not registered the resource provider"
        }
        DenialCause::AzurePolicy => "An Azure Policy assignment does not allow the resource",
        DenialCause::Unstated => "The message gives no reason",
    };
    match &denial.blocked_by {
        Some(name) => format!("{sentence}: {name}"),
        None => sentence.to_owned(),
    }
}

/// Whose call it was, and how sure that is.
pub fn likely_workload(workload: Option<&LikelyWorkload>) -> String {
    let Some(workload) = workload else {
        return "unsure: nothing in the log points to a workload".to_owned();
    };
    let named = format!("{}, as its identity {}", workload.name, workload.identity);
    match workload.confidence {
        Confidence::Likely if workload.alternatives.is_empty() => format!("likely {named}"),
        Confidence::Likely => format!(
            "likely {named}; also needed by {}",
            text::some_of(&workload.alternatives)
        ),
        Confidence::Perhaps => format!("perhaps {named}; only the action points to it"),
        Confidence::Unsure => format!(
            "unsure: the log fits {}",
            text::some_of([&workload.name].into_iter().chain(&workload.alternatives))
        ),
    }
}

/// What to do with the lines of [`need_lines`].
pub fn not_in_catalog(entry: &DiagnosedDenial) -> String {
    match &entry.workload {
        Some(workload) if workload.confidence != Confidence::Unsure => format!(
            "The catalog lacks this action for {}. Add it to a copy of that workload, for --catalog:",
            workload.name
        ),
        _ => "The catalog lacks this action. To check it, add it to a workload file of your own:"
            .to_owned(),
    }
}

/// The need as the lines of a workload file.
pub fn need_lines(need: &MissingNeed) -> String {
    let key = if need.is_data_action {
        "data_actions"
    } else {
        "actions"
    };
    let target = match &need.target {
        Some(NeedTarget::ArnPattern(arn)) => format!("  resources: [{}]\n", json!(arn)),
        Some(NeedTarget::Scope(scope)) => format!("  scope: {}\n", json!(scope)),
        None => String::new(),
    };
    format!(
        "- reason: Seen in a failure log\n  {key}: [{}]\n{target}",
        json!(need.action)
    )
}

/// How a known error bears on permissions.
pub fn known_error_cause(kind: KnownErrorKind, log_has_denial: bool) -> Option<&'static str> {
    match kind {
        KnownErrorKind::Symptom if log_has_denial => {
            Some("Probably a result of what is denied above")
        }
        KnownErrorKind::Symptom => None,
        KnownErrorKind::NoGrant => Some("This is not a missing permission, and no grant fixes it"),
    }
}

/// Those that look for a denial, then the others.
pub fn known_error_commands(error: &KnownError) -> Vec<String> {
    let piped = error.log_commands.iter().map(|log| into_diagnose(log));
    piped.chain(error.commands.iter().cloned()).collect()
}

/// What follows "Left out:".
pub fn left_out(what: &LeftOut) -> String {
    match what {
        LeftOut::BytesThatAreNotText { file, count } => {
            format!("{file}: {count} of its bytes, which are not text")
        }
        LeftOut::PerhapsUtf16 { file } => format!(
            "{file}: perhaps some denials, since it is full of NULs, as UTF-16 without a byte-order mark is; \
             save it as UTF-8"
        ),
        LeftOut::UnreadableEnd { file, error } => {
            format!("{file}: its end, which could not be read ({error})")
        }
        LeftOut::Denials(count) => {
            format!("{count} more denials, unlike any listed; there are too many kinds to keep")
        }
        LeftOut::ResourceNames => {
            "the names of some resources, which are counted with others like them".to_owned()
        }
        LeftOut::Checks(count) => format!("the checks of {count} more principals"),
    }
}

//! What to do about a denial, besides a grant.

use super::attribution::AttributedDenial;
use super::grant::{self, BuiltInRoles};
use super::{Denial, DenialCause, RequestKind, location};
use crate::model::Cloud;

/// One thing to do about a denial. A `subscription` is the one that the denial names.
pub enum DenialAdvice {
    /// A role was not assumed, and the message does not say which side refused.
    AllowOnBothSides,
    ChangeDeny,
    WidenBoundary,
    AskOrganization,
    WidenSessionPolicy,
    WidenResourcePolicy,
    WidenEndpointPolicy,
    CorrectTrustPolicy,
    /// For the claims of the token, as far as the message gives them.
    AddFederatedCredential {
        issuer: Option<String>,
        subject: Option<String>,
    },
    MeetCondition,
    /// Go through whatever made the deny assignment.
    ChangeThroughOwner,
    RemoveLock {
        subscription: Option<String>,
    },
    RegisterProvider {
        namespace: Option<String>,
        subscription: Option<String>,
    },
    ComplyWithAzurePolicy {
        subscription: Option<String>,
    },
    /// Holds EC2's encoded explanation.
    DecodeMessage(String),
    SearchCloudTrail {
        event_name: Option<String>,
    },
    SearchActivityLog,
    /// With the name or id of the launch template.
    RepeatTrialLaunch(Option<String>),
    /// The log does not say what the action was refused on, so no grant is proposed for it.
    AllowOnItsResource,
    /// The principal is an EC2 instance's role, which a pod falls back on.
    UsePodsOwnRole,
    /// In the words of `workloads.yaml`.
    OfWorkload(String),
    AssignRoles(BuiltInRoles),
}

/// In the order in which to follow it.
pub fn for_denial(attributed: &AttributedDenial<'_>) -> Vec<DenialAdvice> {
    let denial = attributed.denial();
    let mut advice = Vec::from_iter(for_cause(denial));
    advice.extend(for_missing_details(denial));
    if let Some(principal) = &denial.principal
        && principal.contains(":assumed-role/")
        && principal.contains("/i-")
    {
        advice.push(DenialAdvice::UsePodsOwnRole);
    }
    if denial.cause.yields_to_a_grant() {
        for text in attributed
            .recognised()
            .iter()
            .flat_map(|attribution| &attribution.advice)
        {
            advice.push(DenialAdvice::OfWorkload(text.to_string()));
        }
        if denial.request != RequestKind::TrialLaunch && grant::lacks_resource(attributed) {
            advice.push(DenialAdvice::AllowOnItsResource);
        }
        if let Some(roles) = BuiltInRoles::for_denial(attributed) {
            advice.push(DenialAdvice::AssignRoles(roles));
        }
    }
    advice
}

fn for_cause(denial: &Denial) -> Option<DenialAdvice> {
    let assumes_role = denial
        .action
        .as_ref()
        .is_some_and(|action| action.to_lowercase().starts_with("sts:assumerole"));
    let subscription = location::subscription(denial).map(str::to_owned);
    Some(match denial.cause {
        DenialCause::Unstated if assumes_role => DenialAdvice::AllowOnBothSides,
        DenialCause::NoAllow | DenialCause::Unstated => return None,
        DenialCause::ExplicitDeny => DenialAdvice::ChangeDeny,
        DenialCause::Boundary => DenialAdvice::WidenBoundary,
        DenialCause::Scp | DenialCause::Rcp => DenialAdvice::AskOrganization,
        DenialCause::SessionPolicy => DenialAdvice::WidenSessionPolicy,
        DenialCause::ResourcePolicy => DenialAdvice::WidenResourcePolicy,
        DenialCause::EndpointPolicy => DenialAdvice::WidenEndpointPolicy,
        DenialCause::Trust if denial.request == RequestKind::FederatedSignIn => {
            DenialAdvice::AddFederatedCredential {
                issuer: denial.issuer.clone(),
                subject: denial.principal.clone(),
            }
        }
        DenialCause::Trust => DenialAdvice::CorrectTrustPolicy,
        DenialCause::Condition => DenialAdvice::MeetCondition,
        DenialCause::DenyAssignment => DenialAdvice::ChangeThroughOwner,
        DenialCause::Lock => DenialAdvice::RemoveLock { subscription },
        DenialCause::ProviderNotRegistered => DenialAdvice::RegisterProvider {
            namespace: denial.blocked_by.clone(),
            subscription,
        },
        DenialCause::AzurePolicy => DenialAdvice::ComplyWithAzurePolicy { subscription },
    })
}

/// Where to learn what the message leaves out.
fn for_missing_details(denial: &Denial) -> Option<DenialAdvice> {
    if let Some(message) = &denial.encoded {
        return Some(DenialAdvice::DecodeMessage(message.clone()));
    }
    if denial.request == RequestKind::TrialLaunch {
        return Some(DenialAdvice::RepeatTrialLaunch(denial.resource.clone()));
    }
    let names_action = denial.action.is_some() && !denial.inferred;
    if denial.cause != DenialCause::Unstated || denial.principal.is_some() || names_action {
        return None;
    }
    Some(match denial.cloud {
        Cloud::Aws => DenialAdvice::SearchCloudTrail {
            event_name: denial.operation.as_ref().map(|call| call.name.clone()),
        },
        Cloud::Azure => DenialAdvice::SearchActivityLog,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Catalog;
    use crate::diagnose::{Scanner, diagnose};
    use crate::model::Origin;

    fn advice(log: &str) -> Vec<DenialAdvice> {
        let mut scanner = Scanner::new().unwrap();
        scanner.read(log.as_bytes(), &Origin::file("log")).unwrap();
        let mut diagnosis = diagnose(scanner.finish(), &Catalog::default()).unwrap();
        diagnosis.denials.remove(0).advice
    }

    #[test]
    fn the_cause_comes_first_and_then_what_the_principal_gives_away() {
        let advice = advice(
            "User: arn:aws:sts::111122223333:assumed-role/nodes/i-0abc is not authorized to perform: \
             glacier:ListVaults with an explicit deny in a service control policy",
        );
        assert!(matches!(
            advice[..],
            [DenialAdvice::AskOrganization, DenialAdvice::UsePodsOwnRole]
        ));
    }

    #[test]
    fn a_message_that_names_only_the_call_leads_to_cloudtrail() {
        let advice =
            advice("An error occurred (AccessDenied) when calling the ListVaults operation");
        assert!(matches!(
            &advice[..],
            [DenialAdvice::SearchCloudTrail { event_name: Some(name) }] if name == "ListVaults"
        ));
    }
}

//! What a denial means, and what to do about it besides a grant.

use serde_json::json;

use super::names::{Blur, blurred};
use super::{Blocker, Case, Denial, grant, place};
use crate::model::text::shell_command;
use crate::model::{Cloud, Fix};

pub fn detail(denial: &Denial) -> String {
    let policy = denial
        .policy_type
        .map(|kind| format!("{} {kind}", if kind.starts_with('i') { "an" } else { "a" }));
    let sentence = match (denial.cause, denial.cloud, denial.policy_type) {
        (Blocker::NoAllow, Cloud::Azure, _) => "No role assignment allows it".to_owned(),
        (Blocker::NoAllow, _, None) => {
            "No policy allows it; the message does not say which kind lacks it".to_owned()
        }
        (Blocker::ExplicitDeny, ..) => format!(
            "A Deny in {} blocks it",
            policy.as_deref().unwrap_or("some policy")
        ),
        (Blocker::Boundary, ..) => "The permissions boundary blocks it".to_owned(),
        (Blocker::Scp, ..) => "A service control policy of the organization blocks it".to_owned(),
        (Blocker::Rcp, ..) => "A resource control policy of the organization blocks it".to_owned(),
        (Blocker::Trust, ..) => "The role does not trust the caller, or does not exist".to_owned(),
        (Blocker::Condition, ..) => {
            "A role assignment allows it, but its condition does not hold".to_owned()
        }
        (Blocker::DenyAssignment, ..) => "A deny assignment blocks it".to_owned(),
        (Blocker::Lock, ..) => "A lock blocks it".to_owned(),
        (Blocker::ProviderNotRegistered, ..) => {
            "The subscription has not registered the resource provider".to_owned()
        }
        (Blocker::AzurePolicy, ..) => {
            "An Azure Policy assignment does not allow the resource".to_owned()
        }
        (Blocker::Unstated, ..) => "The message gives no reason".to_owned(),
        (.., kind) => format!("No {} allows it", kind.unwrap_or("policy")),
    };
    denial
        .blocked_by
        .as_ref()
        .map_or(sentence.clone(), |name| format!("{sentence}: {name}"))
}

pub(super) fn steps(case: &Case<'_>) -> Vec<Fix> {
    let denial = case.denial();
    let of_workload = case
        .suspect
        .iter()
        .filter(|suspect| suspect.recognised && denial.cause.yields_to_a_grant());
    let of_workload = of_workload
        .flat_map(|suspect| &suspect.advice)
        .map(|advice| Fix::new(*advice, None));
    let of_node =
        denial.principal.as_ref().filter(|name| name.contains(":assumed-role/") && name.contains("/i-")).map(|_| {
            Fix::new("This is a node's own role. If the pod should have a role of its own, it is not using it", None)
        });
    let steps = [for_cause(denial), for_details(denial), of_node]
        .into_iter()
        .flatten();
    steps
        .chain(of_workload)
        .chain(grant::assignment(case))
        .collect()
}

fn for_cause(denial: &Denial) -> Option<Fix> {
    let assumes = denial
        .action
        .as_ref()
        .is_some_and(|action| action.to_lowercase().starts_with("sts:assumerole"));
    let blocker = denial.blocked_by.as_deref();
    let az = |words: &[&str]| {
        let subscription = place::subscription(denial)
            .into_iter()
            .flat_map(|id| ["--subscription", id]);
        Some(shell_command(
            ["az"]
                .into_iter()
                .chain(words.iter().copied())
                .chain(subscription),
        ))
    };
    let (about, command) = match denial.cause {
        Blocker::Unstated if assumes => (
            "Both sides must allow this: the caller's policies and the role's trust policy",
            None,
        ),
        Blocker::NoAllow | Blocker::Unstated => return None,
        Blocker::ExplicitDeny => (
            "No grant overrides a Deny: change that statement, or meet its condition",
            None,
        ),
        Blocker::Boundary => (
            "No grant reaches past the boundary: ask whoever owns it to allow the action",
            None,
        ),
        Blocker::Scp | Blocker::Rcp => (
            "No grant in this account helps: ask the organization's administrators, or meet the policy's condition, \
             which is often on regions or tags",
            None,
        ),
        Blocker::SessionPolicy => (
            "Add the action to the policy that is passed when the role is assumed",
            None,
        ),
        Blocker::ResourcePolicy => ("Allow the principal in the resource's own policy", None),
        Blocker::EndpointPolicy => (
            "Allow the action in the policy of the VPC endpoint that the call goes through",
            None,
        ),
        Blocker::Trust => (
            "Correct the role's trust policy; its permissions play no part. For IRSA it must name the cluster's OIDC \
             provider and this service account; for EKS Pod Identity, pods.eks.amazonaws.com with sts:AssumeRole and \
             sts:TagSession",
            None,
        ),
        Blocker::Condition => (
            "Widen that condition, or change the request to meet it",
            None,
        ),
        Blocker::DenyAssignment => (
            "No role overrides it: make the change through the deployment stack or managed service that owns the resource",
            None,
        ),
        Blocker::Lock => (
            "No role overrides a lock: remove it, or ask its owner to",
            az(&["lock", "list"]),
        ),
        Blocker::ProviderNotRegistered => (
            "Register it, once for the subscription",
            az(&[
                "provider",
                "register",
                &format!("--namespace={}", blocker.unwrap_or("NAMESPACE")),
                "--wait",
            ]),
        ),
        Blocker::AzurePolicy => (
            "No role overrides a policy: change the resource to comply, or ask for an exemption",
            az(&[
                "policy",
                "assignment",
                "list",
                "--disable-scope-strict-match",
            ]),
        ),
    };
    Some(Fix::new(about, command))
}

/// Where to learn what the message leaves out.
fn for_details(denial: &Denial) -> Option<Fix> {
    if let Some(message) = &denial.encoded {
        let decode = format!("aws sts decode-authorization-message --encoded-message={message}");
        let about = "Decode EC2's explanation, as someone in that account who has sts:DecodeAuthorizationMessage";
        return Some(Fix::new(
            about,
            Some(format!("{decode} | iamready diagnose")),
        ));
    }
    if denial.cause != Blocker::Unstated
        || denial.principal.is_some()
        || denial.action.is_some() && !denial.inferred
    {
        return None;
    }
    Some(match (denial.cloud, &denial.operation) {
        (Cloud::Aws, operation) => {
            let filter = operation.as_ref().map(|call| {
                format!(
                    " --lookup-attributes AttributeKey=EventName,AttributeValue={}",
                    call.name
                )
            });
            let filter = filter.filter(|filter| {
                filter
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || " -=,".contains(c))
            });
            let lookup = format!(
                "aws cloudtrail lookup-events{} --max-items 500",
                filter.unwrap_or_default()
            );
            Fix::new(
                "CloudTrail names the principal, unless the call was on an S3 object",
                Some(format!("{lookup} | iamready diagnose")),
            )
        }
        (Cloud::Azure, _) => Fix::new(
            "The activity log names the principal of a refused write; a storage account's or vault's firewall refuses in the same way",
            Some(
                "az monitor activity-log list --status Failed --offset 6h | iamready diagnose"
                    .to_owned(),
            ),
        ),
    })
}

/// The lines of a workload file for an action that the catalog lacks.
pub(super) fn need_to_add(case: &Case<'_>) -> Option<String> {
    let denial = case.denial();
    let is_new = case.reason().is_none() && denial.cause != Blocker::Trust;
    let action = denial
        .action
        .as_ref()
        .filter(|action| is_new && action.contains([':', '/']))?;
    let key = if denial.data_action {
        "data_actions"
    } else {
        "actions"
    };
    let mut need = format!(
        "- reason: Seen in a failure log\n  {key}: [{}]\n",
        json!(action)
    );
    match denial.cloud {
        Cloud::Aws => {
            let arn = denial
                .resource
                .as_ref()
                .filter(|name| place::is_whole_arn(name));
            need.extend(
                arn.map(|arn| format!("  resources: [{}]\n", json!(blurred(arn, Blur::Generated)))),
            );
        }
        Cloud::Azure => {
            need.extend(grant::scope(denial).map(|scope| format!("  scope: {}\n", json!(scope))))
        }
    }
    Some(need)
}

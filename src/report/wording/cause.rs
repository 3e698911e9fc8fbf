//! What each cause means, and what cures it.

use crate::model::Cause;

/// What a cause means, and what to do about it.
pub fn explained(cause: Cause) -> (&'static str, &'static str) {
    match cause {
        Cause::Scp => (
            "A service control policy blocks it",
            "Ask whoever owns the organization's policies to exempt it",
        ),
        Cause::Rcp => (
            "A resource control policy blocks it",
            "Ask whoever owns the organization's policies to exempt it",
        ),
        Cause::ResourcePolicy => (
            "The resource's own policy blocks it, or is another account's and was not read",
            "Have its owner add the statement in the report, or pass the policy with --resource-policy",
        ),
        Cause::ExplicitDeny => (
            "A Deny statement blocks it",
            "Narrow or remove that statement; no Allow overrides it",
        ),
        Cause::Boundary => (
            "The permissions boundary blocks it",
            "Add the action to the boundary as well",
        ),
        Cause::SessionPolicy => (
            "A session policy blocks it",
            "Add the action to the session policy as well",
        ),
        Cause::DenyAssignment => (
            "An Azure deny assignment blocks it",
            "Have whatever made the deny assignment exclude the identity",
        ),
        Cause::Lock => (
            "An Azure resource lock blocks it",
            "Remove the lock for the time being, or leave the phase out with --phase",
        ),
        Cause::ProviderNotRegistered => (
            "The Azure resource provider is not registered",
            "Run the `az provider register` command in the report",
        ),
        Cause::AzurePolicy => (
            "An Azure Policy assignment refuses the resource, or may",
            "Change the resource's type, name, location or tags, or ask for an exemption",
        ),
        Cause::NoAllow => (
            "Nothing grants it",
            "Grant what `iamready policy --missing` prints",
        ),
        Cause::Condition => (
            "A condition fails, or turns on a key that nobody gave",
            "Give the key with --context, or change the condition",
        ),
        Cause::NarrowerScope => (
            "It is granted on only part of what is needed",
            "Name the real resource with --var, or widen the grant",
        ),
        Cause::IdentityMissing => (
            "The user or role does not exist",
            "Create it, or name another with --principal",
        ),
        Cause::Trust => (
            "The role cannot be assumed the way that its workload runs",
            "Use the trust policy that `iamready policy --trust` prints, or on Azure the federated credential in the report",
        ),
        Cause::Mapping => (
            "It is not mapped into the cluster",
            "Correct aws-auth, or add an access entry",
        ),
        Cause::Conflict => (
            "The plan creates something that will already exist",
            "Create it first, or manage the existing one",
        ),
        Cause::Order => (
            "The plan grants it only after it is needed",
            "Make what needs the grant depend on it",
        ),
        Cause::Unbound => (
            "Nothing says which principal or scope is meant",
            "Name it with --principal or --var",
        ),
        Cause::Unreadable => (
            "The access could not be read",
            "Grant what `iamready policy iamready-aws` or `iamready-azure` prints, or add the missing file",
        ),
        Cause::Throttled => (
            "The cloud kept throttling the check",
            "Try again, with a longer --timeout or a lower --concurrency",
        ),
        Cause::Disagreement => (
            "AWS's simulator and the policies disagree",
            "Try again in case a change is still spreading; if it stays, report it",
        ),
        Cause::Unsupported => (
            "It uses a kind, action, operator or function that iamready does not know",
            "Check the spelling, or upgrade iamready",
        ),
        Cause::MayBeNeeded => (
            "It is refused, and is needed only in some cases",
            "Grant it to be sure, or accept the risk with --allow-unknown=may-be-needed",
        ),
        Cause::Unresolved => (
            "It turns on a value that is known only after apply",
            "Check again after apply, or give the value outright",
        ),
    }
}

//! Why a verdict is what it is, as data. `report::wording` puts it into words.
//!
//! No reason names the action that was asked, so that one statement that blocks forty gives forty equal reasons.

mod azure_policy;
mod binding;
mod federation;
mod mapping;
mod policy;
mod rbac;
mod trust;
mod unchecked;

use std::collections::BTreeSet;

pub use azure_policy::{AzurePolicyReason, PolicyField, PolicyUnseen};
pub use binding::{Basis, Unbound};
pub use federation::{CredentialSlip, FederationReason, OpenPart, VaultReason};
pub use mapping::{MappingFlaw, MappingReason};
pub use policy::{
    Blocker, Blocking, PartialDeny, PolicyLayer, PolicyReason, Setting, StatementRef,
};
pub use rbac::{Awaited, Doubt, Hint, ProviderState, RbacReason, RbacRow, RoleOnScope, Unapplied};
pub use trust::{TrustReason, TrustSlip, Trustee};
pub use unchecked::Unchecked;

use super::{IdentityName, Origin, Unread};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    /// What IAM's policies say, as iamready evaluates them.
    Policy(PolicyReason),
    /// What AWS's simulator says.
    Simulator(SimulatorReason),
    /// What the identity's own trust policy says.
    Trust(TrustReason),
    /// What the trust policy says of a role that the identity assumes.
    AssumedRoleTrust(TrustReason),
    /// What aws-auth and access entries say.
    Mapping(MappingReason),
    /// What Azure's assignments, locks and providers say.
    Rbac(RbacReason),
    AzurePolicy(AzurePolicyReason),
    /// What an Azure identity's federated credentials say.
    Federation(FederationReason),
    /// What a key vault's mode and access policies say.
    Vault(VaultReason),
    /// How an Azure role may have come to be missing.
    Hint(Hint),
    Unbound(Unbound),
    /// The principal does not exist.
    Missing(IdentityName),
    /// No role has the name of its instance profile.
    NoRoleNamedAsProfile(IdentityName),
    /// What a service account has for its role is no role's ARN.
    MalformedRole(String),
    /// The files do not have its role's trust policy.
    TrustUntold,
    Unread {
        what: Reading,
        why: Unread,
    },
    /// No workload maps this kind, or AWS's table has no such action. Holds the error of the lookup.
    Unsupported {
        cause: String,
        cure: Option<String>,
    },
    Unchecked(Unchecked),
    /// The action takes none of the resources that it is paired with, and is not allowed on all of its own.
    Misfit {
        takes: Vec<String>,
    },
    /// The deployment creates the principal, and is taken to grant it this.
    WillBeGranted,
    /// The session policy of the pod's Pod Identity association decides; its reasons follow.
    SessionPolicy,
    /// This service, or service-linked role, makes the call for the identity. The reasons for its verdict follow.
    CalledBy(String),
    /// A service-linked role can use another account's key only through a grant, and none was seen.
    NeedsKmsGrant,
    /// AWS's own key for secrets serves no other account.
    NeedsCustomerKey,
    /// The account's default key for EBS has this ARN, and is disabled or gone.
    DefaultKeyIsOff(String),
    /// It has this ARN, and a role that cannot be read will need it.
    DefaultKeyUnchecked(String),
    /// The resource's own policy lets the identity in, which is all that this need asks.
    AdmittedByResource,
    /// A Deny is on some of the names that the resource could have.
    NameMayBeDenied,
    /// The call is made only in some cases. Follows the reasons why it is refused.
    MayBeNeeded,
    /// The identity's needs came to no question.
    NothingAsked,
    /// The error that kept a whole account from being checked.
    AccountFailed {
        origin: Option<Origin>,
        cause: String,
        reasons: Vec<Reason>,
        cure: Option<String>,
    },
}

/// Something that a check set out to read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reading {
    /// A principal or a policy.
    Named(String),
    Boundary,
    /// Whether a service control policy blocks the request.
    ScpVerdict,
    Rcps,
    DefaultVolumeKey,
    /// The policy of the resource with this ARN.
    PolicyOf(String),
    TrustPolicy,
    /// Anything else on which assuming the role turns.
    TrustInputs,
    Cluster,
    RoleAssignments,
    RoleDefinition {
        scope: String,
        name: Option<String>,
        id: String,
    },
    ManagedIdentities,
    FederatedCredentials,
    DenyAssignments,
    Locks,
    /// Its assignments or definitions.
    AzurePolicy,
    PolicyExemptions,
    /// Whether the resource provider with this namespace is registered.
    Registration(String),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SimulatorReason {
    Allows,
    /// A Deny in one of these policies applies; the simulator may name none.
    ExplicitDeny(BTreeSet<String>),
    Boundary,
    NoAllow,
    Scp,
    /// A service control policy refuses what the policies that were read allow.
    ScpAlone,
    /// A service control policy refuses what the policies that were read refuse too.
    ScpBesides,
    /// The organization refuses it, perhaps only for want of a key that is not among those sent.
    ScpProbably {
        sent: Vec<String>,
    },
    /// It refused on another resource or in another context, and was not asked about this one.
    ScpElsewhere,
    /// It denies for want of these keys.
    LacksKeys(BTreeSet<String>),
    /// It denies, but was sent a stand-in for a key's value.
    SentStandIn,
    NoAnswer(Unread),
    /// It contradicts `local`. `denial` is empty where the simulator is the one that allows.
    Disagrees {
        denial: Vec<Reason>,
        local: Vec<Reason>,
    },
}

//! What a report says besides its findings, as data. `report::wording` puts it into words.

use super::{Cause, ConfigAssumption, ConfigUnseen, Origin, SubjectName, Unread};

/// Something that could block the deployment and was not looked at.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unseen {
    /// What a workload's file or the user's configs leave out.
    OfConfig(ConfigUnseen),
    Rcps,
    ResourcePolicies,
    SessionPolicies,
    EndpointPolicies,
    Scps,
    ScpsBesidesGiven,
    /// The simulator applied the SCPs, but only to the keys that were sent.
    ScpConditions,
    /// The simulator applied the identity's policies, but only to the keys that were sent.
    PolicyConditions,
    Boundaries,
    TrustPolicies,
    /// Trust policies that would be judged if the pod were described.
    PodTrustPolicies,
    /// Whether this principal's own policies let it assume the role.
    SourcePermission(String),
    InstanceProfiles,
    OidcProvider,
    TerraformDeployer,
    /// What a template holds that cannot be followed.
    OfTemplate(String),
    ClusterCreatorAndRbac,
    AuthenticationMode,
    AccessEntries,
    AwsAuth,
    DenyAssignments,
    Locks,
    SubscriptionLocks,
    EligibleRoles,
    ProviderRegistration,
    AzurePolicy,
    Lighthouse,
}

/// Something that was taken to be so, on which verdicts rest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    /// From reading the user's configs and manifests.
    OfConfig(ConfigAssumption),
    /// This AWS managed policy is this release's copy.
    ManagedPolicyUnchanged(String),
    /// The simulator did not answer.
    PoliciesAlone(Unread),
    /// Some policies could not be read.
    SimulatorAlone(Unread),
    PolicyFilesAddedTo(Vec<SubjectName>),
    PolicyFilesAreOf {
        holders: Vec<SubjectName>,
        unchecked: Vec<SubjectName>,
    },
    /// The SCP files hold no Allow.
    FullAwsAccess,
    BoundaryReplaced {
        boundary: String,
        principal: String,
    },
    PlatformGrants(SubjectName),
    /// The files hold roles and no assignments.
    RolesAssignedEverywhere,
    PlanHoldsAllAssignments,
    FilesListAllAssignments,
    SubscriptionUnnamed,
    BuiltInRolesUnchanged,
    ScopeWillInherit(String),
    NoRouteTable,
    /// The subnet is delegated, unless this feature is on.
    SubnetDelegated {
        unless: &'static str,
    },
    UnknownAccepted(Vec<Cause>),
    /// A later round of waiting asked only about what had failed.
    AllowedStaysAllowed,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Warning {
    RootUser,
    WaiverExpired { origin: Origin, on: String },
    WaiverUnused(Origin),
}

//! What a report says besides its findings, as data. `report::wording` puts it into words.

use super::reason::PolicyUnseen;
use super::{
    Cause, Cloud, ConfigAssumption, ConfigUnseen, IdentityName, Origin, SubjectName, Unread,
};

/// Something that could block the deployment and was not looked at.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unseen {
    /// What a workload's file or the user's configs leave out.
    OfConfig(ConfigUnseen),
    Rcps,
    ResourcePolicies,
    /// Those of the resources that no need names outright.
    OtherResourcePolicies,
    /// The policy of this resource of the principal's own account, which is taken to be the default.
    PolicyOf(String),
    /// The key that encrypts the disks for which nothing names one, and the variable that would name it.
    DefaultVolumeKey(Option<&'static str>),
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
    /// A plan has resources of this type, which grant or limit access and are not followed.
    OfPlan(String),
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
    /// Those that would be judged if the pod were described.
    FederatedCredentials,
    WorkloadIdentityWebhook,
    AzurePolicy(PolicyUnseen),
    Lighthouse,
}

impl Unseen {
    /// Whether no run on its cloud sees it, whatever it is given.
    pub fn is_standing(&self) -> bool {
        matches!(
            self,
            Self::Rcps
                | Self::ResourcePolicies
                | Self::OtherResourcePolicies
                | Self::SessionPolicies
                | Self::EndpointPolicies
                | Self::Lighthouse
        )
    }
}

/// Something that was taken to be so, on which verdicts rest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    /// From reading the user's configs and manifests.
    OfConfig(ConfigAssumption),
    /// This AWS managed policy is this release's copy.
    ManagedPolicyUnchanged(String),
    /// This policy, which a plan does not show in full, holds no Deny there.
    UnresolvedDeniesNothing(String),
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
    /// This is the only cluster in the files.
    PodsRunIn(String),
    NoRouteTable,
    /// Nothing makes the cluster wait for the plan's assignment with this address.
    AssignedInTime(String),
    /// The subnet is delegated, unless this feature is on.
    SubnetDelegated {
        unless: &'static str,
    },
    /// The user gives this variable, which only this feature uses.
    FeatureOfVariable {
        feature: String,
        variable: String,
    },
    /// This saved service control policy is attached above the account.
    ScpApplies(Origin),
    /// A template declares this principal. What else the account gives it is not the stack's.
    OtherGrantsStay(String),
    /// A project file names this address for Resource Manager.
    AzureEndpoint(String),
    /// The installer's principal was refused its own assignments.
    ReadWithUsualCredentials,
    /// Requests carry the tags in the files and their tool's usual ones.
    TagsAsInFiles,
    UnknownAccepted(Vec<Cause>),
    /// A later round of waiting asked only about what had failed.
    AllowedStaysAllowed,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Warning {
    RootUser,
    /// A workload file that was found in a folder has a built-in workload's name.
    ReplacesBuiltIn {
        name: String,
        file: Origin,
    },
    /// A plan that was found in a folder is checked in place of the cloud.
    PlanMakesOffline(Origin),
    /// This file says what is applied, and nothing asked who does that.
    DeployerNotChecked(Origin),
    /// The plan's AWS provider is of this major version at least, and the table's is `known`.
    NewerProvider {
        plan: Origin,
        major: u32,
        known: String,
    },
    NoEffect(IdleFlag),
    UnfamiliarRegion(String),
    /// Each is `NAME@VERSION`.
    ReleaseNotListed {
        asked: String,
        checked: String,
    },
    RegionClash {
        given: String,
        in_file: String,
        file: Origin,
    },
    WaiverExpired {
        origin: Origin,
        on: String,
    },
    WaiverUnused(Origin),
    /// The run failed, so its report did not replace the baseline in this file.
    BaselineKept(String),
    /// The installer would take these keys from the environment, and the check took this file as it is.
    EnvironmentDiffers {
        keys: Vec<String>,
        file: Origin,
    },
}

impl Warning {
    /// Whether "ready" would mislead without it.
    pub fn is_caveat(&self) -> bool {
        matches!(self, Self::DeployerNotChecked(_))
    }
}

/// Something that the user said, and that changes nothing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum IdleFlag {
    /// This flag is for a live check, and the run is from files.
    Offline(&'static str),
    /// This flag is for a cloud that no workload of the run is on.
    OtherCloud(&'static str, Cloud),
    /// No need that uses this variable applies.
    Variable(String),
    /// This glob matches no file.
    Exclude(String),
    /// This identity was not checked.
    Principal(IdentityName),
    /// No need names this resource, whose policy was given.
    ResourcePolicy(String),
    /// This policy file names a holder that was not checked.
    PolicyOf { file: Origin, holder: String },
}

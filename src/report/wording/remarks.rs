//! What a report says besides its findings: what was not seen, what was assumed, and warnings.

use crate::aws::trust::ASSUME_ROLE;
use crate::model::{Assumption, Excuse, Unseen, Warning, text};

/// The flag that accepts unknown verdicts.
pub const ALLOW_UNKNOWN: &str = "--allow-unknown";

/// A noun phrase.
/// For the resources whose policies were not seen, past those that are named.
pub fn further_policies(resources: usize) -> String {
    format!("the policy of each further resource that --format json lists ({resources})")
}

pub fn unseen(unseen: &Unseen) -> String {
    match unseen {
        Unseen::OfConfig(of_config) => of_config.to_string(),
        Unseen::OfTemplate(words) => words.clone(),
        Unseen::Rcps => "resource control policies".into(),
        Unseen::ResourcePolicies => "resource-based policies".into(),
        Unseen::OtherResourcePolicies => "the policies of other resources".into(),
        Unseen::PolicyOf(resource) => format!("the policy of {resource}"),
        Unseen::DefaultVolumeKey(variable) => {
            let flag = variable.map(|name| format!(" (--var {name}=ARN)")).unwrap_or_default();
            format!("whether the account's default key for EBS is your own{flag}")
        }
        Unseen::SessionPolicies => "session policies".into(),
        Unseen::EndpointPolicies => "VPC endpoint policies".into(),
        Unseen::Scps => "service control policies".into(),
        Unseen::ScpsBesidesGiven => "service control policies other than those given".into(),
        Unseen::ScpConditions => "conditions of service control policies on keys that were not sent".into(),
        Unseen::PolicyConditions => "conditions on keys that were not sent".into(),
        Unseen::Boundaries => "permissions boundaries".into(),
        Unseen::TrustPolicies => "trust policies".into(),
        Unseen::PodTrustPolicies => "trust policies (--var oidc-issuer=URL, namespace=NAME and service-account=NAME, or --with pod-identity)".into(),
        Unseen::SourcePermission(source) => format!("whether {source} may call {ASSUME_ROLE}"),
        Unseen::InstanceProfiles => "instance profiles".into(),
        Unseen::OidcProvider => "whether the OIDC provider exists".into(),
        Unseen::TerraformDeployer => "whether whoever runs `terraform apply` may create the plan's resources".into(),
        Unseen::OfPlan(kind) => format!("what the plan's {kind} resources grant or deny"),
        Unseen::ClusterCreatorAndRbac => "the cluster's creator, who needs no mapping, and what Kubernetes then lets a principal do".into(),
        Unseen::AuthenticationMode => "the cluster's authentication mode (--var authentication-mode=MODE)".into(),
        Unseen::AccessEntries => "access entries (live, --var cluster=NAME)".into(),
        Unseen::AwsAuth => "the aws-auth ConfigMap".into(),
        Unseen::DenyAssignments => "deny assignments".into(),
        Unseen::Locks => "locks".into(),
        Unseen::SubscriptionLocks => "locks on the subscription".into(),
        Unseen::EligibleRoles => "eligible roles".into(),
        Unseen::ProviderRegistration => "provider registration".into(),
        Unseen::FederatedCredentials => "federated credentials (--var namespace=NAME and service-account=NAME)".into(),
        Unseen::WorkloadIdentityWebhook => "whether pods are handed their tokens, which takes the label azure.workload.identity/use and the cluster's webhook".into(),
        Unseen::AzurePolicy(part) => super::azure_policy::unseen(part),
        Unseen::Lighthouse => "roles delegated through Azure Lighthouse".into(),
    }
}

pub fn assumption(assumption: &Assumption) -> String {
    match assumption {
        Assumption::OfConfig(of_config) => of_config.to_string(),
        Assumption::ManagedPolicyUnchanged(name) => {
            format!("The AWS managed policy {name} is as it was when this release was made")
        }
        Assumption::UnresolvedDeniesNothing(name) => {
            format!("Nothing is denied by what the plan does not show of {name}")
        }
        Assumption::PoliciesAlone(why) => {
            format!("The policies alone decide where the simulator did not answer: {why}")
        }
        Assumption::SimulatorAlone(why) => {
            format!("The simulator alone decides where policies could not be read: {why}")
        }
        Assumption::PolicyFilesAddedTo(holders) => format!(
            "The policy files are added to the policies of {}",
            text::some_of(holders)
        ),
        Assumption::PolicyFilesAreOf { holders, unchecked } => format!(
            "The policy files are those of {}, so {} went unchecked; choose with --identity",
            text::some_of(holders),
            text::some_of(unchecked)
        ),
        Assumption::FullAwsAccess => {
            "The --scp files hold no Allow, so FullAWSAccess is taken to stand beside them".into()
        }
        Assumption::BoundaryReplaced {
            boundary,
            principal,
        } => format!("--boundary replaces {boundary}, the boundary of {principal}"),
        Assumption::PlatformGrants(name) => {
            format!("The platform gives {name} its own grants when it creates it")
        }
        Assumption::RolesAssignedEverywhere => {
            "The roles in the files are assigned at every scope that needs them and that they allow"
                .into()
        }
        Assumption::PlanHoldsAllAssignments => {
            "The files hold every role assignment of these identities".into()
        }
        Assumption::FilesListAllAssignments => {
            "The files list every role assignment, as `az role assignment list --all` does".into()
        }
        Assumption::SubscriptionUnnamed => {
            "The plan does not name its subscription, so zeros stand for it".into()
        }
        Assumption::BuiltInRolesUnchanged => {
            "Built-in roles are as this release of iamready knows them".into()
        }
        Assumption::ScopeWillInherit(scope) => {
            format!("{scope} does not exist yet, so what it will inherit was checked")
        }
        Assumption::PodsRunIn(cluster) => {
            format!("The pods run in the cluster {cluster}; if not, pass --var cluster=ID")
        }
        Assumption::AssignedInTime(address) => {
            format!("{address} is made before the cluster; add it to the cluster's depends_on to be sure")
        }
        Assumption::NoRouteTable => {
            "The node subnet has no route table of your own; if it has, pass --var route-table=ID"
                .into()
        }
        Assumption::SubnetDelegated { unless } => {
            format!("The subnet is delegated to Container Instances; if not, pass --with {unless}")
        }
        Assumption::FeatureOfVariable { feature, variable } => {
            format!("The feature {feature} is on, since the variable `{variable}` is given")
        }
        Assumption::ScpApplies(file) => {
            format!("The service control policy in {file} applies to this account")
        }
        Assumption::OtherGrantsStay(principal) => format!("The policies of {principal} that the template does not name were attached outside the stack, and stay"),
        Assumption::AzureEndpoint(url) => format!("{url} is Azure Resource Manager, as the project file says"),
        Assumption::ReadWithUsualCredentials => "The installer's principal may not read role assignments, so the usual credentials read them".into(),
        Assumption::TagsAsInFiles => "Requests carry the tags in the files and their tool's usual ones; give any other with --context aws:RequestTag/KEY=VALUE".into(),
        Assumption::UnknownAccepted(causes) => format!(
            "{ALLOW_UNKNOWN} accepts what is unknown for: {}",
            text::join(causes, ", ")
        ),
        Assumption::AllowedStaysAllowed => {
            "What an earlier round of --wait found allowed was not asked again".into()
        }
    }
}

pub fn warning(warning: &Warning) -> String {
    match warning {
        Warning::RootUser => "this is the account's root user: it passes because IAM policies do not apply to it; deploy as a role instead".into(),
        Warning::ReplacesBuiltIn { name, file } => format!("{file} replaces the built-in `{name}`; if that is not meant, --exclude it"),
        Warning::PlanMakesOffline(plan) => format!("{plan} is a Terraform plan, so this check is against it and not live; if that is not meant, --exclude it"),
        Warning::DeployerNotChecked(file) => format!("Whoever applies {file} was not checked; add --live, or --principal deployer=WHO"),
        Warning::NewerProvider { plan, major, known } => format!("{plan} is for version {major} or later of the AWS provider, and was checked with the calls of {known}; upgrade iamready"),
        Warning::NoEffect(flag) => super::inputs::no_effect(flag),
        Warning::ReleaseNotListed { asked, checked } => format!("The catalog does not list {asked}, so {checked} stands for it; their needs may differ"),
        Warning::UnfamiliarRegion(region) => format!("{region} is not a region that this release knows; check its spelling"),
        Warning::RegionClash { given, in_file, file } => format!("{given} was checked, as you asked, but {file} says {in_file}, and the installer goes by the file"),
        Warning::BaselineKept(file) => format!("{file} was not written: it is this run's baseline, and the run did not pass"),
        Warning::EnvironmentDiffers { keys, file } => format!("{file} was checked as it is, but the installer would take {} from this environment", text::join(keys, ", ")),
        Warning::WaiverExpired { origin, on } => format!("{origin}: the waiver expired on {on}, and waives nothing; renew or remove it"),
        Warning::WaiverUnused(origin) => format!("{origin}: the waiver matches nothing in this run; correct or remove it"),
    }
}

/// Why a gap does not fail the run.
pub fn excuse(excuse: &Excuse) -> String {
    match excuse {
        Excuse::Waiver {
            reason,
            expires: Some(date),
            ..
        } => format!("Waived until {date}: {reason}"),
        Excuse::Waiver { reason, .. } => format!("Waived: {reason}"),
        Excuse::Baseline { file } => format!("Already in {file}"),
        Excuse::Accepted => format!("Accepted by {ALLOW_UNKNOWN}"),
    }
}

//! Why a verdict is what it is.

use super::iam::{self, TrustOwner};
use super::{azure_policy, cluster_access, federation, rbac};
use crate::model::reason::{Basis, Reading, SimulatorReason, Unbound};
use crate::model::{Error, Origin, Reason, text};

/// One sentence for each, without the last full stop.
pub fn reasons(reasons: &[Reason]) -> String {
    let mut text = String::new();
    for (index, one) in reasons.iter().enumerate() {
        match one {
            _ if index == 0 => {}
            Reason::Simulator(SimulatorReason::ScpBesides) => text += "; ",
            _ => text += ". ",
        }
        text += &reason(one);
    }
    text
}

/// Its place and its cause, with what bears it out, but not its cure.
pub fn error(error: &Error) -> String {
    failure(error.origin.as_ref(), &error.cause, &error.reasons)
}

/// The same on one line with its cure.
pub fn error_and_cure(problem: &Error) -> String {
    with_cure(error(problem), problem.cure.as_deref())
}

fn failure(origin: Option<&Origin>, cause: &str, because: &[Reason]) -> String {
    let mut text = match origin {
        Some(origin) => format!("{origin}: {cause}"),
        None => cause.to_owned(),
    };
    if !because.is_empty() {
        text += &format!(": {}", reasons(because));
    }
    text
}

fn with_cure(text: String, cure: Option<&str>) -> String {
    match cure {
        Some(cure) => format!("{text}; {cure}"),
        None => text,
    }
}

fn reason(reason: &Reason) -> String {
    match reason {
        Reason::Policy(reason) => iam::policy(reason),
        Reason::Simulator(reason) => iam::simulator(reason, reasons),
        Reason::Trust(reason) => iam::trust(reason, TrustOwner::Identity),
        Reason::AssumedRoleTrust(reason) => iam::trust(reason, TrustOwner::AssumedRole),
        Reason::Mapping(reason) => cluster_access::mapping(reason),
        Reason::Rbac(reason) => rbac::reason(reason),
        Reason::AzurePolicy(reason) => azure_policy::reason(reason),
        Reason::Federation(reason) => federation::reason(reason),
        Reason::Vault(reason) => federation::vault(reason),
        Reason::Hint(hint) => rbac::hint(hint),
        Reason::Unbound(why) => unbound(why),
        Reason::Missing(name) => {
            format!("It does not exist; create it, or name another with --principal {name}=WHO")
        }
        Reason::NoRoleNamedAsProfile(name) => format!(
            "No role has its instance profile's name; if the profile exists, name its role with --principal {name}=WHO"
        ),
        Reason::MalformedRole(text) => {
            format!("`{text}` is not the ARN of a role; write arn:aws:iam::ACCOUNT:role/NAME")
        }
        Reason::TrustUntold => {
            "Its role's trust policy is not among the files; add an export or a snapshot".into()
        }
        Reason::Unread { what, why } => format!("Could not read {}: {why}", reading(what)),
        Reason::Unsupported { cause, cure } => with_cure(cause.clone(), cure.as_deref()),
        Reason::Unchecked(why) => super::inputs::unchecked(why),
        Reason::Misfit { takes } if takes.is_empty() => {
            "The action takes no resource, so a grant of it on this one grants nothing; write \"*\""
                .into()
        }
        Reason::Misfit { takes } => format!(
            "The action cannot act on this resource, so what is needed is not known; it takes {}",
            text::some_of(takes)
        ),
        Reason::NameMayBeDenied => {
            "But its name cannot be told, and a Deny is on some that it could have".into()
        }
        Reason::MayBeNeeded => "It is needed only in some cases".into(),
        Reason::WillBeGranted => {
            "The deployment creates the role, and is taken to grant it this".into()
        }
        Reason::NeedsKmsGrant => "It can use another account's key only through a grant, and none was seen; make one with `aws kms create-grant`, and offline pass what `aws kms list-grants` prints with --against".into(),
        Reason::NeedsCustomerKey => "Another account's secret can be read only with kms:Decrypt on a customer managed key, and nothing names that key; `iamready catalog show` has its variable".into(),
        Reason::DefaultKeyIsOff(key) => format!("The account's default key for EBS, {key}, is disabled or deleted, so no disk can be made with it; enable it, or run `aws ec2 reset-ebs-default-kms-key-id`"),
        Reason::DefaultKeyUnchecked(key) => format!("The account's default key for EBS is {key}, and nothing shows that the role which launches the machines will get it; allow that role in the key's policy, or waive this"),
        Reason::AdmittedByResource => "The resource's own policy admits it".into(),
        Reason::CalledBy(who) => format!("{who} makes this call"),
        Reason::SessionPolicy => {
            "Its Pod Identity association limits it with a session policy".into()
        }
        Reason::NothingAsked => {
            "Its needs come to no action on any resource, so nothing was checked".into()
        }
        Reason::AccountFailed {
            origin,
            cause,
            reasons,
            cure,
        } => {
            let failure = failure(origin.as_ref(), cause, reasons);
            format!("Not checked: {}", with_cure(failure, cure.as_deref()))
        }
    }
}

fn reading(what: &Reading) -> String {
    match what {
        Reading::Named(name) => name.clone(),
        Reading::Boundary => "its permissions boundary".into(),
        Reading::ScpVerdict => "whether a service control policy blocks it".into(),
        Reading::Rcps => "the resource control policies".into(),
        Reading::DefaultVolumeKey => "the account's default key for EBS".into(),
        Reading::PolicyOf(resource) => format!("the policy of {resource}"),
        Reading::TrustPolicy => "its trust policy".into(),
        Reading::TrustInputs => "whether it can be assumed".into(),
        Reading::Cluster => "the cluster".into(),
        Reading::RoleAssignments => "its role assignments".into(),
        Reading::RoleDefinition {
            scope,
            name: Some(name),
            id,
        } => format!("the definition of a role assigned on {scope} ({name}, {id})"),
        Reading::RoleDefinition {
            scope,
            name: None,
            id,
        } => format!("the definition of a role assigned on {scope} ({id})"),
        Reading::ManagedIdentities => "the managed identities".into(),
        Reading::FederatedCredentials => "its federated credentials".into(),
        Reading::DenyAssignments => "the deny assignments".into(),
        Reading::AzurePolicy => "Azure Policy".into(),
        Reading::PolicyExemptions => "the policy exemptions".into(),
        Reading::Locks => "the locks".into(),
        Reading::Registration(namespace) => format!("whether {namespace} is registered"),
    }
}

fn unbound(why: &Unbound) -> String {
    match why {
        Unbound::NoDefault(name) => {
            format!("It has no default principal; name one with --principal {name}=WHO")
        }
        Unbound::NotInPolicyFiles(role) => format!(
            "It is {role}, and the policy files are not that role's; add an export or a snapshot"
        ),
        Unbound::Withheld { identity, file } => format!(
            "{file} leaves it to a placeholder or a Secret; name it with --principal {identity}=WHO"
        ),
        Unbound::DefaultNotFilled {
            identity,
            template,
            variables,
        } => format!(
            "Its default name, {template}, needs one value for {}; give it with --var, or use --principal {identity}=WHO",
            variables.join(" and ")
        ),
        Unbound::NoAwsCaller(name) => format!(
            "The files do not say who would be signed in; name them with --principal {name}=WHO, or check live"
        ),
        Unbound::NoAzureCaller => {
            "It is whoever is signed in, and no token or snapshot says who that is".into()
        }
        Unbound::NotNamedByWorkload => "The workload does not say who it is".into(),
        Unbound::NotOneObjectId(template) => {
            format!("The workload calls it {template}, which does not come to one object id")
        }
        Unbound::OnlyClientId {
            identity,
            client_id,
            config,
            lookup,
        } => {
            let why = match config {
                Some(file) => {
                    format!("{file} gives its client id, and only an object id holds roles")
                }
                None => format!(
                    "The cluster runs as the service principal with client id {client_id}, and only its object id holds roles"
                ),
            };
            format!("{why}. Pass --principal {identity}=\"$({lookup})\"")
        }
        Unbound::ClientNotFound { client_id, lookup } => format!(
            "No identity that was seen has the client id {client_id}. Check its spelling, or add the output of `az identity list` for its subscription; for an application, `{lookup}` prints the object id"
        ),
        Unbound::ClusterNotInFiles => {
            "No file shows the cluster; add the output of `az aks show`".into()
        }
        Unbound::ClusterNotNamed(part) => format!(
            "It is {part}; name the cluster with --var cluster=ID, or add the output of `az aks show`"
        ),
        Unbound::PartNotShown(part) => format!("The cluster does not show {part} yet"),
    }
}

/// How a principal was chosen, as a phrase.
pub fn basis(basis: &Basis) -> String {
    match basis {
        Basis::Flag => "named by --principal".into(),
        Basis::NamedByFile(file) => format!("named by {file}"),
        Basis::NamedInFile(file) => format!("named in {file}"),
        Basis::ProfileNamedIn(file) => format!("the name of the instance profile in {file}"),
        Basis::DefaultName => "its default name".into(),
        Basis::NamedByWorkload => "named by the workload".into(),
        Basis::PodIdentityAssociation => "its Pod Identity association".into(),
        Basis::Credentials => "the credentials in use".into(),
        Basis::Profile(profile) => format!("signed in by the profile {profile}"),
        Basis::InstallerConfig(file) => format!("signed in as {file} says"),
        Basis::ServicePrincipalIn(file) => format!("the service principal in {file}"),
        Basis::EnteredAccount => "who entered the account".into(),
        Basis::TookSnapshot => "whose credentials took the snapshot".into(),
        Basis::PolicyFiles => "the policy files".into(),
        Basis::RoleFiles => "given the roles in the files".into(),
        Basis::ClusterPart(part) => part.clone(),
        Basis::ClusterNotCreated => "the cluster does not exist yet".into(),
        Basis::NoClusterNamed => "no cluster is named".into(),
        Basis::ClientId(id) => format!("has the client id {id}"),
        Basis::FederatedCredentials => "each federated credential for a pod".into(),
        Basis::AddOnOff => "the cluster's add-on is off".into(),
    }
}

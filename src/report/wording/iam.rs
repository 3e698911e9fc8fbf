//! What IAM's policies, AWS's simulator and trust policies say.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::aws::trust::{ASSUME_ROLE, ASSUME_ROLE_WITH_WEB_IDENTITY};
use crate::model::reason::{
    Blocker, Blocking, PartialDeny, PolicyLayer, PolicyReason, Setting, SimulatorReason,
    StatementRef, TrustReason, TrustSlip, Trustee,
};
use crate::model::{Reason, text};

/// Whose trust policy a sentence speaks of.
#[derive(Clone, Copy)]
pub enum TrustOwner {
    Identity,
    AssumedRole,
}

pub fn policy(reason: &PolicyReason) -> String {
    match reason {
        PolicyReason::NeedsNoPermission => "It needs no permission".into(),
        PolicyReason::AllowedBy(by) => format!("Allowed by {}", statement(by)),
        PolicyReason::Blocked(blockers) => capital(text::join(blockers.iter().map(blocker), "; ")),
        PolicyReason::EveryValueFails => {
            "Whatever the unknown keys hold, either its Allow fails or a Deny applies".into()
        }
        PolicyReason::PartlyGranted { by, settle } => {
            let granted = match by {
                Some(by) => format!(
                    "{} grants it on only some of these resources",
                    capital(statement(by))
                ),
                None => "It is granted, at most, on some of these resources".into(),
            };
            if settle.is_empty() {
                format!(
                    "{granted}; their names are made at run time, so the grant has to cover them all"
                )
            } else {
                format!(
                    "{granted}; settle it with {}",
                    all_of(settle.iter().map(setting))
                )
            }
        }
        PolicyReason::PolicyNotKnown { policy, why } => format!("It turns on {policy}: {why}"),
        PolicyReason::MayBeNamed(by) => format!(
            "It turns on whether {} names it; settle it with --principal and the ARN of the user, role or session",
            statement(by)
        ),
        PolicyReason::NamesUniqueId(id) => format!(
            "The policy names {id}, the unique id of a user or role that was deleted; that matches nobody, even a new one of the same name"
        ),
        PolicyReason::OwnerOnly => {
            "Only the account that owns the resource may do this, whatever its policy says; use a role in that account".into()
        }
        PolicyReason::NotKnownToBeShared(owner) => format!(
            "The resource is in account {owner}, and nothing here shows that it is shared with the principal's"
        ),
        PolicyReason::UnsupportedOperator { by, operator } => {
            format!(
                "{} has a {operator} condition that iamready cannot read",
                capital(statement(by))
            )
        }
        PolicyReason::TurnsOn {
            keys,
            tested_by,
            settle,
        } => {
            let tested = tested_by
                .as_ref()
                .map(|by| format!(", tested by {}", statement(by)))
                .unwrap_or_default();
            let settings: BTreeSet<String> = settle.iter().map(setting).collect();
            format!(
                "It turns on {}{tested}; settle it with {}",
                all_of(keys),
                all_of(settings)
            )
        }
    }
}

/// The caveat on an allowed pattern of which a part is denied.
pub fn partial_deny(PartialDeny { by, resource }: &PartialDeny) -> String {
    format!("{} denies it on {resource}", capital(statement(by)))
}

fn blocker(Blocker { layer, how }: &Blocker) -> String {
    let kind = match layer {
        PolicyLayer::Scp => "the service control policy ",
        PolicyLayer::Boundary => "the permissions boundary ",
        PolicyLayer::Session => "the session policy ",
        PolicyLayer::Rcp => "the resource control policy ",
        PolicyLayer::Identity | PolicyLayer::Resource => "",
    };
    let statement = |by: &StatementRef| format!("statement {} of {kind}{}", by.label, by.policy);
    match how {
        Blocking::Deny(by) => format!("{} denies it", statement(by)),
        Blocking::FailedTest { by, operator, key } => format!(
            "{} would allow it, but its {operator} test of {key} fails",
            statement(by)
        ),
        Blocking::Reserved => "AWS keeps this name for itself, so no policy can allow it".into(),
        Blocking::NoAllow { within } => {
            let within = within.as_deref().unwrap_or_default();
            match layer {
                PolicyLayer::Scp => format!("no service control policy of {within} allows it"),
                PolicyLayer::Boundary
                | PolicyLayer::Session
                | PolicyLayer::Rcp
                | PolicyLayer::Resource => format!("{kind}{within} does not allow it"),
                PolicyLayer::Identity => "no policy allows it".into(),
            }
        }
    }
}

fn setting(setting: &Setting) -> String {
    match setting {
        Setting::Region => "--region".into(),
        Setting::ManifestField(field) => format!("a manifest that sets {field}"),
        Setting::AfterApply => "a name that is written out, or for Terraform the saved plan".into(),
        Setting::Variable(name) => format!("--var {name}=VALUE"),
        Setting::ContextKey(key) => format!("--context {key}=VALUE"),
    }
}

/// `quoted` words the two sides of a disagreement.
pub fn simulator(reason: &SimulatorReason, quoted: fn(&[Reason]) -> String) -> String {
    match reason {
        SimulatorReason::Allows => "The simulator allows it".into(),
        SimulatorReason::ExplicitDeny(policies) if policies.is_empty() => "A Deny blocks it".into(),
        SimulatorReason::ExplicitDeny(policies) => format!("A Deny in {} blocks it", text::join(policies, " or ")),
        SimulatorReason::Boundary => "The permissions boundary does not allow it".into(),
        SimulatorReason::NoAllow => "No policy allows it".into(),
        SimulatorReason::Scp => "A service control policy blocks it".into(),
        SimulatorReason::ScpAlone => "The simulator says that a service control policy blocks it".into(),
        SimulatorReason::ScpBesides => "the simulator says that a service control policy (SCP) blocks it too".into(),
        SimulatorReason::ScpProbably { sent } => format!(
            "Probably blocked by a service control policy: the simulator refuses it, but counts keys that were not sent as absent. \
             Sent: {}. Add any other that the policy tests with --context KEY=VALUE",
            sent.join(", ")
        ),
        SimulatorReason::ScpElsewhere => "The simulator said that a service control policy blocks it on another resource or in another context; check live".into(),
        SimulatorReason::LacksKeys(keys) => format!(
            "The simulator denies it for want of {}; settle it with --context KEY=VALUE, or --missing-context absent",
            text::some_of(keys)
        ),
        SimulatorReason::SentStandIn => "The simulator denies it, but a key's value waits on a variable; settle it with --var".into(),
        SimulatorReason::NoAnswer(why) => format!("The simulator did not answer: {why}"),
        SimulatorReason::Disagrees { denial, local } if denial.is_empty() => {
            format!("The simulator allows it, but the policies as read deny it ({})", quoted(local))
        }
        SimulatorReason::Disagrees { denial, local } => {
            format!("The simulator denies it ({}), but the policies as read allow it ({})", quoted(denial), quoted(local))
        }
    }
}

pub fn trust(reason: &TrustReason, owner: TrustOwner) -> String {
    let policy = match owner {
        TrustOwner::Identity => "its trust policy",
        TrustOwner::AssumedRole => "the role's trust policy",
    };
    match reason {
        TrustReason::Trusts(who) => format!("trusts {}", trustee(who)),
        TrustReason::MayTrustPod => "The role exists, and nothing that is known of the pod rules out its trust".into(),
        TrustReason::NamesCaller => "The role's trust policy names it".into(),
        TrustReason::Deny { statement, who, action } => format!("Statement {statement} of {policy} denies {} {action}", trustee(who)),
        TrustReason::FailedTest { statement, who, action, operator, key } => format!(
            "Statement {statement} of {policy} would allow {} {action}, but its {operator} test of {key} fails",
            trustee(who)
        ),
        TrustReason::NoAllow { who, action } => capital(format!("{policy} does not allow {} {action}", trustee(who))),
        TrustReason::TurnsOn { who, keys } => {
            format!("Whether it trusts {} turns on {}; settle it with --context KEY=VALUE", trustee(who), all_of(keys))
        }
        TrustReason::UnsupportedCondition => "Its trust policy has a condition that iamready cannot read".into(),
        TrustReason::Slip(mistake) => slip(mistake),
        TrustReason::SourceMissing(source) => format!("{source}, which should assume it, does not exist"),
        TrustReason::SourceRefused(source) => format!("{source} may not call {ASSUME_ROLE} on it"),
        TrustReason::NoInstanceProfile => "No instance profile holds it, so no instance can be given it; create one of the same name, and add the role".into(),
        TrustReason::AssociatedElsewhere(role) => format!("The pod's Pod Identity association gives it {role} instead"),
        TrustReason::NoOidcProvider { issuer } => format!("IAM has no OIDC provider for {issuer}; create one"),
        TrustReason::ProviderLacksAudience { issuer, audience } => {
            format!("IAM's OIDC provider for {issuer} does not take the audience {audience}; add it")
        }
    }
}

fn slip(slip: &TrustSlip) -> String {
    match slip {
        TrustSlip::WrongAction => format!("Its trust policy names the cluster's provider, but does not allow it {ASSUME_ROLE_WITH_WEB_IDENTITY}"),
        TrustSlip::WrongProvider { named, right } => format!("Its trust policy names {}, and the cluster's provider is {right}", text::some_of(named)),
        TrustSlip::PodIdentityOnly => "It trusts EKS Pod Identity and no OIDC provider; if the pod has an association, pass --with pod-identity".into(),
        TrustSlip::NoProvider => "Its trust policy names no OIDC provider".into(),
        TrustSlip::KeyHoldsArn { key, right } => format!("The condition key {key} holds the provider's ARN, so no token has it; write {right}"),
        TrustSlip::KeyHoldsScheme { key, right } => format!("The condition key {key} starts with https://, so no token has it; write {right}"),
        TrustSlip::KeyOfOtherIssuer { key, right } => format!("The condition key {key} is of another issuer; write {right}"),
        TrustSlip::WrongAudience { listed, audience } => format!("It takes the audience {}, and the pod's token is for {audience}", text::some_of(listed)),
        TrustSlip::LiteralWildcard { pattern, operator } => format!("The * in {pattern} is an ordinary character under {operator}; use StringLike"),
        TrustSlip::WrongNamespace { name, trusted, namespace, subject } => {
            format!("It trusts {name} in the namespace {trusted}, and the pod runs in {namespace}; write {subject}")
        }
        TrustSlip::WrongSubject { listed, subject } => format!("It trusts {}, and the pod is {subject}", text::some_of(listed)),
    }
}

fn trustee(who: &Trustee) -> String {
    match who {
        Trustee::Named(name) => name.clone(),
        Trustee::PodsOf(issuer) => format!("the pods of {issuer}"),
    }
}

fn statement(by: &StatementRef) -> String {
    format!("statement {} of {}", by.label, by.policy)
}

fn all_of<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    text::join(items, " and ")
}

fn capital(mut sentence: String) -> String {
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

//! Reasons why a role can or cannot be assumed.

use std::collections::BTreeSet;

/// Who wants the role.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trustee {
    /// A service, a principal or a service account.
    Named(String),
    /// Some pod of the cluster with this issuer.
    PodsOf(String),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TrustReason {
    Trusts(Trustee),
    /// It trusts the pod, if the issuer and the names that are not known are as it expects.
    MayTrustPod,
    /// Within one account, being named in the trust policy is all that a caller needs.
    NamesCaller,
    Deny {
        statement: String,
        who: Trustee,
        action: String,
    },
    FailedTest {
        statement: String,
        who: Trustee,
        action: String,
        operator: String,
        key: String,
    },
    NoAllow {
        who: Trustee,
        action: String,
    },
    TurnsOn {
        who: Trustee,
        keys: BTreeSet<String>,
    },
    UnsupportedCondition,
    Slip(TrustSlip),
    /// The role that should assume it does not exist.
    SourceMissing(String),
    /// The policies of the role that should assume it refuse; their reasons follow.
    SourceRefused(String),
    NoInstanceProfile,
    /// The pod's Pod Identity association gives it this other role.
    AssociatedElsewhere(String),
    NoOidcProvider {
        issuer: String,
    },
    ProviderLacksAudience {
        issuer: String,
        audience: String,
    },
}

/// The usual mistakes in a trust policy for a service account.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TrustSlip {
    /// It names the cluster's provider, for another action.
    WrongAction,
    WrongProvider {
        named: Vec<String>,
        right: String,
    },
    /// It is written for Pod Identity.
    PodIdentityOnly,
    NoProvider,
    KeyHoldsArn {
        key: String,
        right: String,
    },
    KeyHoldsScheme {
        key: String,
        right: String,
    },
    KeyOfOtherIssuer {
        key: String,
        right: String,
    },
    WrongAudience {
        listed: Vec<String>,
        audience: String,
    },
    /// A wildcard under an operator that takes it literally.
    LiteralWildcard {
        pattern: String,
        operator: String,
    },
    WrongNamespace {
        name: String,
        trusted: String,
        namespace: String,
        subject: String,
    },
    WrongSubject {
        listed: Vec<String>,
        subject: String,
    },
}

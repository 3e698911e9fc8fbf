//! Reasons why a pod can or cannot sign in to Azure as an identity, and what a key vault's own policies say.

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FederationReason {
    Trusts {
        credential: String,
        subject: String,
    },
    /// The identity has none for this subject, which is `None` where it is not known in full.
    NoCredential(Option<String>),
    /// The credential that comes nearest does not fit.
    Slip {
        credential: String,
        slip: CredentialSlip,
    },
    /// The credential fits as far as can be told.
    Open {
        credential: String,
        what: OpenPart,
    },
    /// The cluster with this name issues no tokens that Entra ID could verify.
    NoIssuer(String),
    /// The verdict differs between these clusters.
    WhichCluster(Vec<String>),
    /// Nothing says which service account the pod runs as.
    WhichAccount,
    /// No file has all of the identity's credentials. Holds the command that lists them, if it is a managed identity.
    CredentialsUntold(Option<String>),
    /// What a service account has for its client id is none.
    NotAClientId(String),
    /// It is the object id of the identity with this client id.
    ObjectIdOf(String),
    /// The plan deletes the identity.
    IdentityDeleted,
}

/// The mistakes in a federated credential.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CredentialSlip {
    /// The issuer is right but for the slashes at its end.
    ClosingSlash {
        written: String,
        right: String,
    },
    OtherIssuer {
        written: String,
        right: String,
    },
    /// No service account's token has this subject.
    MalformedSubject(String),
    OtherSubject {
        written: String,
        right: String,
    },
    OtherAudience {
        written: Vec<String>,
        right: String,
    },
}

/// What keeps a credential from being compared with a pod's token.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OpenPart {
    /// The credential's own field of this name is not shown.
    Field(&'static str),
    /// The cluster's issuer is not known.
    Issuer,
    /// The variable of this name would complete the pod's subject.
    Variable(&'static str),
    /// It has the audience of a national cloud, which the pod may or may not ask for.
    Audience(String),
}

/// Each names its vault.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VaultReason {
    /// Nothing shows the vault, or whether it goes by roles or by access policies.
    ModeUntold(String),
    PolicyGrants(String),
    NoPolicy(String),
    /// Only the policies of these objects grant it, and they may be groups.
    OnlyIfMember {
        vault: String,
        groups: Vec<String>,
    },
    /// A plan does not show all of a policy that may grant it.
    PolicyUnresolved(String),
    /// No permission of an access policy is known to stand for the operation.
    NoSuchPermission(String),
}

//! Why an identity is taken to be a principal, or why it cannot be.

use crate::model::{IdentityName, Origin};

/// How a principal was chosen, or why there is none yet.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Basis {
    Flag,
    /// A project file or an AWS config with this path.
    NamedByFile(String),
    /// An Azure config with this path.
    NamedInFile(String),
    /// It has the name of an instance profile that this file names.
    ProfileNamedIn(Origin),
    DefaultName,
    NamedByWorkload,
    PodIdentityAssociation,
    Credentials,
    Profile(String),
    /// It signs in as this installer's config says.
    InstallerConfig(Origin),
    ServicePrincipalIn(Origin),
    /// It is the role through which one of many accounts was entered.
    EnteredAccount,
    TookSnapshot,
    /// It is whoever holds the IAM policies that were given.
    PolicyFiles,
    /// It is whoever holds the Azure roles that were given.
    RoleFiles,
    /// It is this part of an AKS cluster.
    ClusterPart(String),
    ClusterNotCreated,
    NoClusterNamed,
    AddOnOff,
    /// It has this client id, which was given in place of an object id.
    ClientId(String),
    /// It stands for all who hold a federated credential.
    FederatedCredentials,
}

/// Why nothing says who an identity is.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unbound {
    NoDefault(IdentityName),
    /// It is this role, and the files hold nothing but the policies of others.
    NotInPolicyFiles(String),
    /// This file leaves it to a placeholder or a Secret.
    Withheld {
        identity: IdentityName,
        file: Origin,
    },
    /// Its default name waits on variables.
    DefaultNotFilled {
        identity: IdentityName,
        template: String,
        variables: Vec<String>,
    },
    /// It is whoever signs in to AWS, and the files do not say.
    NoAwsCaller(IdentityName),
    /// It is whoever signs in to Azure, and the files do not say.
    NoAzureCaller,
    NotNamedByWorkload,
    /// The workload's template for it does not come to one id.
    NotOneObjectId(String),
    /// Only a client id is known: from this config, else from the cluster. `lookup` prints the object id.
    OnlyClientId {
        identity: IdentityName,
        client_id: String,
        config: Option<Origin>,
        lookup: String,
    },
    /// No identity that was seen has its pod's client id. `lookup` prints an application's object id.
    ClientNotFound {
        client_id: String,
        lookup: String,
    },
    ClusterNotInFiles,
    /// It is this part of a cluster, and none is named.
    ClusterNotNamed(String),
    /// The cluster does not show this part.
    PartNotShown(String),
}

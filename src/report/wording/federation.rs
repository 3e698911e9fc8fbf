//! Federated credentials, and a key vault's access policies.

use crate::model::reason::{CredentialSlip, FederationReason, OpenPart, VaultReason};
use crate::model::text;

pub fn reason(reason: &FederationReason) -> String {
    match reason {
        FederationReason::Trusts { credential, subject } => format!("The federated credential {credential} trusts {subject}"),
        FederationReason::NoCredential(Some(subject)) => format!("It has no federated credential for {subject}"),
        FederationReason::NoCredential(None) => "It has no federated credential for the pod's service account".into(),
        FederationReason::Slip { credential, slip: own } => format!("The federated credential {credential} {}", slip(own)),
        FederationReason::Open { credential, what } => format!("The federated credential {credential} may trust the pod, but {}", open(what)),
        FederationReason::NoIssuer(cluster) => format!("The cluster {cluster} has its OIDC issuer off; switch it on with `az aks update --enable-oidc-issuer`, or oidc_issuer_enabled = true"),
        FederationReason::WhichCluster(names) => format!("Whether it trusts the pod differs between the clusters {}; name the pod's with --var cluster=ID", text::some_of(names)),
        FederationReason::WhichAccount => "Nothing says which service account signs in as it; add the pod's manifest or chart, or pass --var namespace=NAME --var service-account=NAME".into(),
        FederationReason::CredentialsUntold(Some(command)) => format!("The files do not list its federated credentials; add the output of `{command}`. If that is empty, it has none"),
        FederationReason::CredentialsUntold(None) => "Its federated credentials were not seen: only a managed identity's are read, and an application's in a plan".into(),
        FederationReason::NotAClientId(text) => format!("`{text}` is not a client id; write the GUID that `az identity show --query clientId` prints"),
        FederationReason::ObjectIdOf(client_id) => format!("It is the identity's object id, and its client id is {client_id}"),
        FederationReason::IdentityDeleted => "The plan deletes the identity with this client id; keep it, or give the service account another".into(),
    }
}

fn slip(slip: &CredentialSlip) -> String {
    match slip {
        CredentialSlip::ClosingSlash { written, right } => {
            format!("has the issuer {written}, which has to match to the closing slash: {right}")
        }
        CredentialSlip::OtherIssuer { written, right } => {
            format!("has the issuer {written}, and the cluster's is {right}")
        }
        CredentialSlip::MalformedSubject(written) => format!(
            "has the subject {written}, which no pod has: that is system:serviceaccount:NAMESPACE:NAME, in lower case and without wildcards"
        ),
        CredentialSlip::OtherSubject { written, right } => {
            format!("has the subject {written}, and the pod's is {right}")
        }
        CredentialSlip::OtherAudience { written, right } if written.is_empty() => {
            format!("has no audience, and the pod's is {right}")
        }
        CredentialSlip::OtherAudience { written, right } => format!(
            "has the audience {}, and the pod's is {right}",
            text::some_of(written)
        ),
    }
}

fn open(what: &OpenPart) -> String {
    match what {
        OpenPart::Field(name) => format!("its {name} is not shown; for a plan, add the saved plan or check again after apply"),
        OpenPart::Issuer => "the cluster's issuer is not known; pass --var cluster=ID with the output of `az aks show` or live, or --var oidc-issuer=URL".into(),
        OpenPart::Variable(name) => format!("no file gives the pod's {name}; pass --var {name}=NAME"),
        OpenPart::Audience(written) => format!("its audience is {written}; if the pod asks for that, pass --var audience={written}"),
    }
}

pub fn vault(reason: &VaultReason) -> String {
    match reason {
        VaultReason::ModeUntold(vault) => format!(
            "Nothing shows whether the vault {vault} goes by roles or by access policies; add the output of `az keyvault show`, or live pass --var vault=ID"
        ),
        VaultReason::PolicyGrants(vault) => format!("Granted by an access policy of {vault}"),
        VaultReason::NoPolicy(vault) => format!(
            "The vault {vault} goes by access policies and not by roles, and none grants it"
        ),
        VaultReason::OnlyIfMember { vault, groups } => format!(
            "The vault {vault} goes by access policies, and it has none that grants this, unless it is in a group among {}; if so, say it with --member-of",
            text::some_of(groups)
        ),
        VaultReason::PolicyUnresolved(vault) => {
            format!("An access policy of {vault} may grant it, and is known only after apply")
        }
        VaultReason::NoSuchPermission(vault) => format!(
            "The vault {vault} goes by access policies, and iamready does not know which of their permissions this takes"
        ),
    }
}

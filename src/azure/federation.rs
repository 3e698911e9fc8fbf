//! Whether Entra ID takes a pod's token for an identity. It compares issuer, subject and audience letter for letter. Pure.

use super::directory::Credential;
use crate::model::reason::{CredentialSlip, FederationReason, OpenPart};
use crate::model::{Cause, Judgement, Reason, Verdict};

/// What the workload identity webhook and the Key Vault provider ask for.
pub const AUDIENCE: &str = "api://AzureADTokenExchange";
const NATIONAL_AUDIENCES: [&str; 2] = [
    "api://AzureADTokenExchangeUSGov",
    "api://AzureADTokenExchangeChina",
];
const SUBJECT_START: &str = "system:serviceaccount:";
/// In the address of each issuer that AKS hosts. They all end in a slash.
const AKS_HOST: &str = ".prod-aks.azure.com/";

/// What is known of a pod's token.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub issuer: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub name: Option<&'a str>,
    /// `None` for the usual one.
    pub audience: Option<&'a str>,
}

/// One credential beside one token.
pub struct Comparison<'a> {
    pub credential: &'a Credential,
    slips: Vec<CredentialSlip>,
    open: Vec<OpenPart>,
}

impl Token<'_> {
    /// With a word in capitals for each part that is not known.
    pub fn subject(&self) -> String {
        let namespace = self.namespace.unwrap_or("NAMESPACE");
        format!("{SUBJECT_START}{namespace}:{}", self.name.unwrap_or("NAME"))
    }

    pub fn audience(&self) -> &str {
        self.audience.unwrap_or(AUDIENCE)
    }
}

/// The namespace and the name in a subject that a service account can have.
pub fn account_in(subject: &str) -> Option<(&str, &str)> {
    let is_name = |text: &str| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c);
        !text.is_empty() && text.chars().all(is_allowed)
    };
    let (namespace, name) = subject.strip_prefix(SUBJECT_START)?.split_once(':')?;
    (is_name(namespace) && is_name(name)).then_some((namespace, name))
}

/// Whether they differ at most in the slashes at their ends.
pub fn is_nearly(issuer: &str, other: &str) -> bool {
    issuer.trim_end_matches('/') == other.trim_end_matches('/')
}

/// An issuer, with the one closing slash that it has if AKS hosts it.
pub fn closed_if_of_aks(issuer: &str) -> String {
    if issuer.contains(AKS_HOST) {
        format!("{}/", issuer.trim_end_matches('/'))
    } else {
        issuer.to_owned()
    }
}

/// False for the credential of a pipeline or another cloud. `is_of_a_cluster` tells that of an issuer.
pub fn may_be_for_a_pod(credential: &Credential, is_of_a_cluster: impl Fn(&str) -> bool) -> bool {
    let (issuer, subject) = (credential.issuer.as_deref(), credential.subject.as_deref());
    issuer.is_some_and(|it| it.contains(AKS_HOST) || is_of_a_cluster(it))
        || subject.map_or(issuer.is_none(), |it| {
            it.to_ascii_lowercase().contains("serviceaccount")
        })
}

/// The credential that fits best: one that may fit, else the one that was most likely meant.
pub fn nearest<'a>(all: &'a [Credential], token: Token<'_>) -> Option<Comparison<'a>> {
    let comparisons = all.iter().map(|it| Comparison::new(it, token));
    comparisons.min_by_key(|it| (it.is_for_another_account(), it.slips.len(), it.open.len()))
}

impl<'a> Comparison<'a> {
    pub fn new(credential: &'a Credential, token: Token<'_>) -> Self {
        let mut comparison = Self {
            credential,
            slips: Vec::new(),
            open: Vec::new(),
        };
        comparison.compare_issuer(token);
        comparison.compare_subject(token);
        comparison.compare_audience(token);
        comparison
    }

    pub fn verdict(&self) -> Verdict {
        match (self.slips.is_empty(), self.open.is_empty()) {
            (false, _) => Verdict::Denied,
            (true, false) => Verdict::Unknown,
            (true, true) => Verdict::Allowed,
        }
    }

    /// Whether it may serve another pod as it is, and so is not to be changed.
    pub fn may_serve_another(&self) -> bool {
        let is_other_issuer =
            |it: &CredentialSlip| matches!(it, CredentialSlip::OtherIssuer { .. });
        self.is_for_another_account() || self.slips.iter().any(is_other_issuer)
    }

    pub fn judgement(&self) -> Judgement {
        let credential = || self.credential.label().to_owned();
        let slips = self.slips.iter().map(|slip| FederationReason::Slip {
            credential: credential(),
            slip: slip.clone(),
        });
        let mut slips = slips.map(Reason::Federation);
        if let Some(first) = slips.next() {
            return Judgement::denied(Cause::Trust, first).and(slips);
        }
        let Some(what) = self.open.first().cloned() else {
            return Judgement::allowed(Reason::Federation(FederationReason::Trusts {
                credential: credential(),
                subject: self.credential.subject.clone().unwrap_or_default(),
            }));
        };
        let cause = match (&what, &self.credential.address) {
            (OpenPart::Field(_), Some(_)) => Cause::Unresolved,
            (OpenPart::Field(_), None) => Cause::Unsupported,
            (OpenPart::Issuer | OpenPart::Variable(_) | OpenPart::Audience(_), _) => Cause::Unbound,
        };
        let credential = credential();
        Judgement::unknown(
            cause,
            Reason::Federation(FederationReason::Open { credential, what }),
        )
    }

    fn is_for_another_account(&self) -> bool {
        let mut slips = self.slips.iter();
        slips.any(|it| matches!(it, CredentialSlip::OtherSubject { .. }))
    }

    fn compare_issuer(&mut self, token: Token<'_>) {
        let Some(written) = self.credential.issuer.clone() else {
            return self.open.push(OpenPart::Field("issuer"));
        };
        let closed = closed_if_of_aks(&written);
        let right = match token.issuer {
            Some(right) => right.to_owned(),
            None if written != closed => closed,
            None => return self.open.push(OpenPart::Issuer),
        };
        if !is_nearly(&written, &right) {
            self.slips
                .push(CredentialSlip::OtherIssuer { written, right });
        } else if written != right {
            self.slips
                .push(CredentialSlip::ClosingSlash { written, right });
        }
    }

    fn compare_subject(&mut self, token: Token<'_>) {
        let Some(written) = &self.credential.subject else {
            return self.open.push(OpenPart::Field("subject"));
        };
        let other = || CredentialSlip::OtherSubject {
            written: written.clone(),
            right: token.subject(),
        };
        let Some((namespace, name)) = account_in(written) else {
            let is_near = |issuer: &str| token.issuer.is_some_and(|own| is_nearly(own, issuer));
            return self
                .slips
                .push(if may_be_for_a_pod(self.credential, is_near) {
                    CredentialSlip::MalformedSubject(written.clone())
                } else {
                    other()
                });
        };
        let parts = [
            ("service-account", token.name, name),
            ("namespace", token.namespace, namespace),
        ];
        if (parts.iter()).any(|(_, own, trusted)| own.is_some_and(|own| own != *trusted)) {
            return self.slips.push(other());
        }
        let untold = parts.iter().filter(|(_, own, _)| own.is_none());
        self.open
            .extend(untold.map(|(variable, ..)| OpenPart::Variable(variable)));
    }

    fn compare_audience(&mut self, token: Token<'_>) {
        let Some(written) = &self.credential.audiences else {
            return self.open.push(OpenPart::Field("audience"));
        };
        if written.iter().any(|it| it == token.audience()) {
            return;
        }
        let mut national = written.iter();
        match national.find(|it| NATIONAL_AUDIENCES.contains(&it.as_str())) {
            Some(own) if token.audience.is_none() => {
                self.open.push(OpenPart::Audience(own.clone()))
            }
            _ => self.slips.push(CredentialSlip::OtherAudience {
                written: written.clone(),
                right: token.audience().to_owned(),
            }),
        }
    }
}

//! Who assumes a subject's role: what the catalog, the variables and the cluster say together.

use crate::aws::account::Account;
use crate::aws::arn::PrincipalName;
use crate::aws::eks::{Association, issuer};
use crate::aws::trust::{ASSUME_ROLE, Pod};
use crate::catalog::{POD_IDENTITY, RunsOn};
use crate::engine::subject::Subject;

/// EKS Pod Identity tags the sessions that it makes.
pub const POD_IDENTITY_ACTIONS: [&str; 2] = [ASSUME_ROLE, "sts:TagSession"];

/// Whom a role's trust policy has to allow.
pub enum TrustedEntity<'a> {
    Service(&'a str),
    /// With an instance profile.
    Ec2,
    PodIdentity(Pod),
    WebIdentity(Pod),
    Role(&'a str),
}

impl<'a> TrustedEntity<'a> {
    /// `None` when nothing says.
    pub fn of(
        subject: &'a Subject,
        role: Option<&PrincipalName>,
        account: &Account,
    ) -> Option<Self> {
        if let Some(source) = subject.variable("assumed-by")
            && subject.is_lead
        {
            return Some(Self::Role(source));
        }
        match subject.runs_on()? {
            RunsOn::Service(name) => Some(Self::Service(name)),
            RunsOn::Ec2 => Some(Self::Ec2),
            RunsOn::Pod | RunsOn::EksPod => Self::of_pod(subject, role, account),
        }
    }

    fn of_pod(subject: &Subject, role: Option<&PrincipalName>, account: &Account) -> Option<Self> {
        let pod = pod(subject, account);
        if subject.is_on(POD_IDENTITY) || associated_role(subject, account).is_some() {
            return Some(Self::PodIdentity(pod));
        }
        if let (None, Some(role)) = (&pod.service_account, role)
            && let Some(association) =
                associations(subject, account).find(|association| is_role(&association.role, role))
        {
            let Association {
                namespace,
                service_account,
                ..
            } = association.clone();
            return Some(Self::PodIdentity(Pod {
                namespace: Some(namespace),
                service_account: Some(service_account),
                ..pod
            }));
        }
        (pod.subject().is_some() || subject.variable("oidc-issuer").is_some())
            .then_some(Self::WebIdentity(pod))
    }
}

/// The EKS cluster that its pod runs in.
pub fn cluster_name(subject: &Subject) -> Option<&str> {
    let name = subject.variable("cluster")?;
    (subject.declared_runs_on() == Some(&RunsOn::EksPod) && !name.contains('*')).then_some(name)
}

/// What is known of its pod.
pub fn pod(subject: &Subject, account: &Account) -> Pod {
    if !subject.runs_on().is_some_and(RunsOn::is_pod) {
        return Pod::default();
    }
    let given = |name| subject.variable(name).map(str::to_owned);
    let discovered = || {
        account
            .clusters
            .get(cluster_name(subject)?)?
            .present()?
            .issuer
            .clone()
    };
    Pod {
        issuer: subject
            .variable("oidc-issuer")
            .map(issuer)
            .or_else(discovered),
        namespace: given("namespace"),
        service_account: given("service-account"),
        audience: given("audience"),
    }
}

/// The role that Pod Identity gives to the service account that the variables name.
pub fn associated_role<'a>(subject: &Subject, account: &'a Account) -> Option<&'a str> {
    let pod = pod(subject, account);
    let (namespace, name) = (pod.namespace?, pod.service_account?);
    let own = associations(subject, account).find(|association| {
        association.namespace == namespace && association.service_account == name
    });
    Some(&own?.role)
}

/// Whether an association's role is this principal.
pub fn is_role(named: &str, who: &PrincipalName) -> bool {
    named == who.name || PrincipalName::parse(named).is_ok_and(|named| named.could_be(who))
}

fn associations<'a>(
    subject: &Subject,
    account: &'a Account,
) -> impl Iterator<Item = &'a Association> + use<'a> {
    let listed = cluster_name(subject).and_then(|name| {
        account
            .clusters
            .get(name)?
            .present()?
            .associations
            .present()
    });
    account
        .associations
        .iter()
        .chain(listed.into_iter().flatten())
}

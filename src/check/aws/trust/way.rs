//! How an identity comes by its role: what the catalog, the variables and the cluster say together.

use crate::aws::account::Account;
use crate::aws::arn::Who;
use crate::aws::eks::{Association, issuer};
use crate::aws::trust::Pod;
use crate::catalog::{POD_IDENTITY, RunsOn};
use crate::check::target::Target;

pub enum Way<'a> {
    Service(&'a str),
    /// With an instance profile.
    Ec2,
    PodIdentity(Pod),
    WebIdentity(Pod),
    Role(&'a str),
}

pub fn is_on_ec2(target: &Target<'_>) -> bool {
    target.identity.runs_on == Some(RunsOn::Ec2)
}

/// The EKS cluster that its pod runs in.
pub fn cluster_name<'a>(target: &Target<'a>) -> Option<&'a str> {
    target
        .variable("cluster")
        .filter(|name| target.identity.runs_on == Some(RunsOn::EksPod) && !name.contains('*'))
}

pub fn pod(target: &Target<'_>, account: &Account) -> Pod {
    if !target
        .selection
        .workload
        .runs_on(target.identity)
        .is_some_and(RunsOn::is_pod)
    {
        return Pod::default();
    }
    let given = |name| target.variable(name).map(str::to_owned);
    let discovered = || {
        account
            .clusters
            .get(cluster_name(target)?)?
            .present()?
            .issuer
            .clone()
    };
    Pod {
        issuer: target
            .variable("oidc-issuer")
            .map(issuer)
            .or_else(discovered),
        namespace: given("namespace"),
        service_account: given("service-account"),
        audience: given("audience"),
    }
}

fn associations<'a>(
    target: &Target<'_>,
    account: &'a Account,
) -> impl Iterator<Item = &'a Association> + use<'a> {
    let listed = cluster_name(target).and_then(|name| {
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

/// The role that Pod Identity gives to the service account that the variables name.
pub fn associated_role<'a>(target: &Target<'_>, account: &'a Account) -> Option<&'a str> {
    let pod = pod(target, account);
    let is_own = |one: &&Association| {
        pod.namespace.as_ref() == Some(&one.namespace)
            && pod.service_account.as_ref() == Some(&one.service_account)
    };
    associations(target, account)
        .find(is_own)
        .map(|one| one.role.as_str())
}

pub fn is_role(named: &str, who: &Who) -> bool {
    named == who.name || Who::parse(named).is_ok_and(|named| named.could_be(who))
}

/// `None` when nothing says.
pub fn way<'a>(target: &Target<'a>, who: Option<&Who>, account: &Account) -> Option<Way<'a>> {
    if let Some(source) = target.variable("assumed-by").filter(|_| target.is_lead) {
        return Some(Way::Role(source));
    }
    let pod = pod(target, account);
    let by_role = || {
        associations(target, account).find(|one| {
            pod.service_account.is_none() && who.is_some_and(|who| is_role(&one.role, who))
        })
    };
    Some(match target.selection.workload.runs_on(target.identity)? {
        RunsOn::Service(name) => Way::Service(name),
        RunsOn::Ec2 => Way::Ec2,
        _ if target.selection.is_on(POD_IDENTITY) || associated_role(target, account).is_some() => {
            Way::PodIdentity(pod)
        }
        _ => match by_role() {
            Some(one) => Way::PodIdentity(Pod {
                namespace: Some(one.namespace.clone()),
                service_account: Some(one.service_account.clone()),
                ..pod
            }),
            None if pod.subject().is_some() || target.variable("oidc-issuer").is_some() => {
                Way::WebIdentity(pod)
            }
            None => return None,
        },
    })
}

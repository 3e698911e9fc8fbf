//! Whether each identity's role can be assumed the way that its workload runs.

mod assume_role;
mod policy;
mod way;

pub use assume_role::{add_other_half, counterparts, involves_another_role};
pub use policy::trust_policy;
pub use way::{associated_role, cluster_name, is_on_ec2, pod};

use self::way::{Way, is_role, way};
use super::bind::Subject;
use super::inquiry::place;
use crate::aws::access::Principal;
use crate::aws::account::Account;
use crate::aws::arn::{EntityKind, Place};
use crate::aws::keys::MissingContext;
use crate::aws::trust::{ASSUME_ROLE, EC2, PODS, Pod, Request, Trust};
use crate::catalog::{POD_IDENTITY, RunsOn};
use crate::check::target::Target;
use crate::model::{Cause, Checked, Fact, Fix, Judgement, Report, Result, Unread, Verdict};

const WITH_TAGS: [&str; 2] = [ASSUME_ROLE, "sts:TagSession"];
const POD_VARIABLES: &str = "--var oidc-issuer=URL, namespace=NAME and service-account=NAME";

/// Adds a finding if the role cannot be assumed, and otherwise says what was found or not seen.
pub fn check(
    subject: &Subject<'_>,
    principal: &Principal,
    account: &Account,
    checked: &mut Checked,
    report: &mut Report,
) -> Result<()> {
    let target = &subject.target;
    if !target.is_asked_whole()
        || principal
            .who
            .kind
            .is_some_and(|kind| kind != EntityKind::Role)
    {
        return Ok(());
    }
    let (way, trust) = (
        way(target, Some(&principal.who), account),
        principal.trust.present().map(Trust::new),
    );
    let judgement = match (&way, trust) {
        (Some(_), Some(Err(why))) => Some(Judgement::unread("its trust policy", &why)),
        (Some(way), Some(Ok(trust))) => Case {
            target,
            principal,
            account,
            trust,
            place: place(target, subject.who(), account)?,
        }
        .judge(way, report)?,
        _ => None,
    };
    let judgement = match fault(target, principal, account, way.as_ref()) {
        Some(why)
            if judgement
                .as_ref()
                .is_none_or(|it| it.verdict() == Verdict::Allowed) =>
        {
            Some(Judgement::unread("whether it can be assumed", why))
        }
        _ => judgement,
    };
    let is_pod = target.identity.runs_on.as_ref().is_some_and(RunsOn::is_pod)
        || matches!(way, Some(Way::WebIdentity(_)));
    match judgement {
        None if is_pod && principal.trust.present().is_some() => {
            report.unseen.insert(format!(
                "trust policies ({POD_VARIABLES}, or --with {POD_IDENTITY})"
            ));
        }
        None => report.unseen.extend(["trust policies".to_owned()]),
        Some(judgement) if judgement.verdict() == Verdict::Allowed => {
            checked.trust = Some(judgement.detail)
        }
        Some(judgement) => report.findings.push(checked.finding(judgement)),
    }
    Ok(())
}

/// Why something that trust turns on went unread, if another run might read it.
fn fault<'a>(
    target: &Target<'_>,
    principal: &'a Principal,
    account: &'a Account,
    way: Option<&Way<'_>>,
) -> Option<&'a Unread> {
    let cluster = cluster_name(target).and_then(|name| account.clusters.get(name));
    let provider = pod(target, account)
        .issuer
        .and_then(|issuer| account.providers.get(&issuer));
    let unread = [
        way.and(principal.trust.unread()),
        principal.instance_profile.unread(),
        cluster.and_then(|cluster| {
            cluster
                .unread()
                .or_else(|| cluster.present()?.associations.unread())
        }),
        provider
            .and_then(Fact::unread)
            .filter(|_| matches!(way, Some(Way::WebIdentity(_)))),
    ];
    unread.into_iter().flatten().find(|why| why.is_passing())
}

struct Case<'a> {
    target: &'a Target<'a>,
    principal: &'a Principal,
    account: &'a Account,
    trust: Trust,
    place: Place,
}

impl Case<'_> {
    fn judge(&self, way: &Way<'_>, report: &mut Report) -> Result<Option<Judgement>> {
        let mut keys = Request::default();
        keys.others_absent = self.target.job.spec.missing_context() == MissingContext::Absent;
        keys.set("aws:SourceAccount", self.place.account.as_deref());
        let given = self.target.context();
        let (judgement, besides) = match way {
            Way::Role(source) => return self.by_role(source, report),
            Way::Service(name) => (
                Some(
                    self.trust
                        .admits_service(name, &[ASSUME_ROLE], &keys.with(&given)),
                ),
                None,
            ),
            Way::Ec2 => (
                Some(
                    self.trust
                        .admits_service(EC2, &[ASSUME_ROLE], &keys.with(&given)),
                ),
                self.instance_profile(report),
            ),
            Way::WebIdentity(pod) => (
                self.trust.admits_pod(pod, &self.place, &keys.with(&given)),
                self.provider(pod, report),
            ),
            Way::PodIdentity(pod) => {
                keys.set(
                    "aws:RequestTag/kubernetes-namespace",
                    pod.namespace.as_deref(),
                );
                keys.set(
                    "aws:RequestTag/kubernetes-service-account",
                    pod.service_account.as_deref(),
                );
                keys.set("aws:RequestTag/eks-cluster-name", cluster_name(self.target));
                let other = associated_role(self.target, self.account)
                    .filter(|role| !is_role(role, &self.principal.who));
                let other = other.map(|role| {
                    format!("The pod's Pod Identity association gives it {role} instead")
                });
                (
                    Some(
                        self.trust
                            .admits_service(PODS, &WITH_TAGS, &keys.with(&given)),
                    ),
                    other,
                )
            }
        };
        Ok(match (judgement, besides) {
            (Some(judgement), _) if judgement.verdict() == Verdict::Denied => {
                Some(self.with_right_policy(judgement, report))
            }
            (_, Some(flaw)) => Some(Judgement::denied(Cause::Trust, flaw)),
            (judgement, None) => judgement,
        })
    }

    fn with_right_policy(&self, denial: Judgement, report: &mut Report) -> Judgement {
        let about = format!("Print the trust policy that {} needs", self.target.name());
        report.suggest(Fix::new(about, self.target.command("policy", &["--trust"])));
        denial
    }

    fn instance_profile(&self, report: &mut Report) -> Option<String> {
        report.unseen.extend(
            self.principal
                .instance_profile
                .unread()
                .map(|_| "instance profiles".to_owned()),
        );
        let flaw = "No instance profile holds it, so no instance can be given it; create one of the same name, and add the role";
        (self.principal.instance_profile == Fact::Absent).then(|| flaw.to_owned())
    }

    fn provider(&self, pod: &Pod, report: &mut Report) -> Option<String> {
        let issuer = pod.issuer.as_ref()?;
        match self.account.providers.get(issuer) {
            Some(Fact::Absent) => {
                Some(format!("IAM has no OIDC provider for {issuer}; create one"))
            }
            Some(Fact::Present(audiences)) => {
                let lacks = !audiences.iter().any(|audience| audience == pod.audience());
                lacks.then(|| {
                    format!(
                        "IAM's OIDC provider for {issuer} does not take the audience {}; add it",
                        pod.audience()
                    )
                })
            }
            Some(Fact::Unread(_)) | None => {
                report
                    .unseen
                    .insert("whether the OIDC provider exists".to_owned());
                None
            }
        }
    }
}

//! Who gets into an EKS cluster: the aws-auth ConfigMap, access entries, and a plan's race to create the former.

use super::login::AwsLogin;
use crate::aws::arn::{EntityKind, PrincipalName};
use crate::aws::eks::aws_auth::AwsAuth;
use crate::aws::eks::{AuthenticationMode, Cluster};
use crate::aws::import::Declared;
use crate::aws::live::Wanted;
use crate::engine::cluster_access::ClusterAccess;
use crate::engine::provider::AccessSource;
use crate::engine::roster::Roster;
use crate::engine::runtime::block_on;
use crate::engine::subject::{PrincipalRef, Subject};
use crate::engine::target::TargetKind;
use crate::model::reason::{Basis, MappingReason};
use crate::model::{
    Advice, Cause, CheckedIdentity, Error, Evaluator, Fact, Finding, Judgement, PrincipalArg,
    Reason, Report, Result, Standing, Unread, Unseen,
};

/// All that decides who is let into one cluster.
struct Authenticator<'a> {
    access: &'a ClusterAccess,
    declared: Declared,
    mode: Option<AuthenticationMode>,
    cluster: Cluster,
}

pub fn check(roster: &Roster, source: &AccessSource<AwsLogin>) -> Result<Report> {
    let mut report = Report::default();
    for target in roster.targets() {
        if let TargetKind::ClusterAccess { access, .. } = &target.kind {
            let mut subjects = roster.subjects_of(target);
            subjects.retain(|subject| subject.is_lead || roster.choices().identities.is_empty());
            report.absorb(check_cluster(access, &subjects, roster, source)?);
        }
    }
    Ok(report)
}

fn check_cluster(
    access: &ClusterAccess,
    subjects: &[Subject],
    roster: &Roster,
    source: &AccessSource<AwsLogin>,
) -> Result<Report> {
    let mut report = Report::default();
    let Some(first) = subjects.first() else {
        return Ok(report);
    };
    let named = subjects
        .iter()
        .find_map(|subject| Some((subject, named_principal(subject, roster)?)));
    let wants_caller = matches!(named, Some((_, (PrincipalArg::Caller, _))));
    let (caller, cluster) = read(
        roster,
        source,
        first.variable(ClusterAccess::CLUSTER_VARIABLE),
        wants_caller,
    )?;
    let mut declared = Declared::default();
    for plan in source
        .evidence()
        .iter()
        .flat_map(|evidence| &evidence.plans)
    {
        declared.add_plan(plan);
    }
    let given_mode = first
        .variable(ClusterAccess::MODE_VARIABLE)
        .map(str::parse)
        .transpose()?;
    let authenticator = Authenticator {
        access,
        declared,
        mode: given_mode.or(access.planned.mode).or(cluster.mode),
        cluster,
    };
    let checked = |subject: &Subject, findings| CheckedIdentity {
        judged_by: vec![Evaluator::Local],
        origin: Some(access.origin.clone()),
        findings,
        ..subject.unchecked(Standing::Checked)
    };

    if let Some((subject, (written, basis))) = named {
        let (who, is_persons_session) = match written {
            PrincipalArg::Caller => (
                caller.ok_or_else(|| {
                    Error::new("the files do not say who is signed in").cure("name the principal")
                })?,
                false,
            ),
            PrincipalArg::Given(text) => (authenticator.principal(text)?, is_persons_session(text)),
        };
        let finding = Finding::of_identity(authenticator.admits(&who, is_persons_session));
        report.identities.push(CheckedIdentity {
            principal: Some(who.to_string()),
            basis: Some(basis.clone()),
            ..checked(subject, vec![finding])
        });
        report.unseen.insert(Unseen::ClusterCreatorAndRbac);
    }
    if let Some(subject) = subjects
        .iter()
        .find(|subject| subject.id.identity == ClusterAccess::MAPPINGS)
        && let Some(aws_auth) = &access.planned.aws_auth
    {
        let (findings, advice) = authenticator.lint(aws_auth);
        for advice in advice {
            report.advise(advice, &subject.id);
        }
        if !findings.is_empty() {
            report.identities.push(checked(subject, findings));
        }
    }
    if !report.identities.is_empty() {
        report.unseen.extend(authenticator.unseen());
    }
    Ok(report)
}

/// Beside a workload, a principal with no identity is that workload's, and a controller's role needs no mapping.
fn named_principal<'a>(
    subject: &'a Subject,
    roster: &Roster,
) -> Option<(&'a PrincipalArg, &'a Basis)> {
    let PrincipalRef::Chosen { who, basis } = &subject.principal else {
        return None;
    };
    let (id, choices) = (&subject.id, roster.choices());
    let mut flags = [&choices.principals]
        .into_iter()
        .chain(choices.project.iter().map(|project| &project.principals));
    let is_meant = roster
        .targets()
        .iter()
        .all(|target| target.is_cluster_access())
        || !choices.identities.is_empty()
        || flags.any(|flags| flags.naming(&id.workload, &id.identity).is_some());
    (is_meant && id.identity == ClusterAccess::PRINCIPAL).then_some((who, basis))
}

/// An instance's session is named by its id.
fn is_persons_session(arn: &str) -> bool {
    let role_and_session = arn
        .split_once(":assumed-role/")
        .and_then(|(_, rest)| rest.split_once('/'));
    role_and_session.is_some_and(|(_, session)| !session.starts_with("i-"))
}

/// Who is signed in, and what is known of a cluster. Without a cluster or `wants_caller`, nothing is called.
fn read(
    roster: &Roster,
    source: &AccessSource<AwsLogin>,
    name: Option<&str>,
    wants_caller: bool,
) -> Result<(Option<PrincipalName>, Cluster)> {
    match source {
        AccessSource::Files(evidence) => {
            let caller = evidence
                .aws_snapshots
                .first()
                .and_then(|(_, account)| account.caller.as_ref());
            Ok((caller.map(|caller| caller.who.clone()), Cluster::default()))
        }
        AccessSource::Live(_) if name.is_none() && !wants_caller => Ok((None, Cluster::default())),
        AccessSource::Live(login) => block_on(async {
            let (session, _) = login.open(roster).await?;
            let cluster = match name {
                None => Cluster::default(),
                Some(name) => match session
                    .cluster(
                        name,
                        Wanted {
                            associations: false,
                            access_entries: true,
                        },
                    )
                    .await
                {
                    Fact::Present(cluster) => cluster,
                    Fact::Absent => {
                        return Err(Error::new(format!("there is no EKS cluster `{name}`"))
                            .cure("check its name and --region"));
                    }
                    Fact::Unread(why) => Cluster {
                        access_entries: Fact::Unread(why),
                        ..Cluster::default()
                    },
                },
            };
            Ok((Some(session.caller.who), cluster))
        }),
    }
}

fn allowed(reason: MappingReason) -> Judgement {
    Judgement::allowed(Reason::Mapping(reason))
}

fn denied(reason: MappingReason) -> Judgement {
    Judgement::denied(Cause::Mapping, Reason::Mapping(reason))
}

impl Authenticator<'_> {
    /// By its address in a plan, or its name.
    fn principal(&self, text: &str) -> Result<PrincipalName> {
        self.declared
            .at_address(text)
            .map_or_else(|| PrincipalName::parse(text), Ok)
    }

    fn takes_entries(&self) -> bool {
        self.mode != Some(AuthenticationMode::ConfigMap)
    }

    fn reads_aws_auth(&self) -> bool {
        self.mode != Some(AuthenticationMode::Api)
    }

    fn has_entry(&self, who: &PrincipalName) -> bool {
        let mut entries = self
            .access
            .planned
            .access_entries
            .iter()
            .chain(self.cluster.access_entries.present().into_iter().flatten());
        entries.any(|entry| self.principal(entry).is_ok_and(|own| own.could_be(who)))
    }

    fn unseen(&self) -> Vec<Unseen> {
        let mut unseen = Vec::new();
        if self.mode.is_none() {
            unseen.push(Unseen::AuthenticationMode);
        }
        if self.takes_entries()
            && !self.access.is_from_plan
            && self.cluster.access_entries.present().is_none()
        {
            unseen.push(Unseen::AccessEntries);
        }
        if self.reads_aws_auth() && self.access.planned.aws_auth.is_none() {
            unseen.push(Unseen::AwsAuth);
        }
        unseen
    }

    fn admits(&self, who: &PrincipalName, is_persons_session: bool) -> Judgement {
        if self.takes_entries() && self.has_entry(who) {
            return allowed(MappingReason::HasAccessEntry);
        }
        if let Some(aws_auth) = &self.access.planned.aws_auth
            && self.reads_aws_auth()
        {
            if let Some(mapping) = aws_auth.mapping_of(who) {
                let is_person = is_persons_session || who.kind == Some(EntityKind::User);
                return if is_person && mapping.takes_only_instances() {
                    denied(MappingReason::EntryForInstances(mapping.origin.clone()))
                } else {
                    allowed(MappingReason::MappedAt(mapping.origin.clone()))
                };
            }
            if who
                .home
                .as_ref()
                .is_some_and(|home| aws_auth.accounts.contains(&home.account))
            {
                return allowed(MappingReason::AccountMapped);
            }
        }
        match self.not_known() {
            Some(why) => Judgement::unknown(
                why.cause(),
                Reason::Mapping(MappingReason::MayBeMapped(why.clone())),
            ),
            None => self.refusal(who),
        }
    }

    /// Why there may be a mapping or an entry besides those that were read.
    fn not_known(&self) -> Option<&Unread> {
        let planned = &self.access.planned;
        if let Some(why) = planned
            .aws_auth
            .as_ref()
            .and_then(|aws_auth| aws_auth.open.first())
            && self.reads_aws_auth()
        {
            return Some(why);
        }
        if !self.takes_entries() {
            return None;
        }
        let unread = self
            .cluster
            .access_entries
            .unread()
            .filter(|why| **why != Unread::NotCovered);
        planned.unresolved_entry.as_ref().or(unread)
    }

    /// Names what was probably meant to let it in.
    fn refusal(&self, who: &PrincipalName) -> Judgement {
        let mut mappings = self
            .access
            .planned
            .aws_auth
            .iter()
            .flat_map(|aws_auth| &aws_auth.mappings);
        match mappings.find(|mapping| mapping.is_meant_for(who)) {
            Some(_) if !self.reads_aws_auth() => denied(MappingReason::OnlyInConfigMap),
            _ if self.has_entry(who) => denied(MappingReason::OnlyAccessEntry),
            Some(mapping) => {
                let flaw = mapping
                    .why_it_never_matches()
                    .map(|flaw| Reason::Mapping(MappingReason::Flaw(flaw)));
                denied(MappingReason::EntryMisses(mapping.origin.clone())).and(flaw)
            }
            None => denied(MappingReason::NotMapped),
        }
    }

    /// A finding for each entry, and for the ConfigMap as a whole.
    fn lint(&self, aws_auth: &AwsAuth) -> (Vec<Finding>, Vec<Advice>) {
        let planned = &self.access.planned;
        let node_roles: Vec<PrincipalName> = planned
            .node_roles
            .iter()
            .filter_map(|role| self.principal(role).ok())
            .collect();
        let mut findings = Vec::new();
        for (index, mapping) in aws_auth.mappings.iter().enumerate() {
            let judgement = if self.reads_aws_auth() {
                aws_auth.judge(index, mapping, &node_roles)
            } else if PrincipalName::parse(&mapping.arn).is_ok_and(|who| self.has_entry(&who)) {
                allowed(MappingReason::HasAccessEntry)
            } else {
                denied(MappingReason::ConfigMapIgnored)
            };
            findings.push(Finding {
                resource: Some(mapping.arn.clone()).filter(|arn| !arn.is_empty()),
                origin: Some(mapping.origin.clone()),
                ..Finding::of_identity(judgement)
            });
        }
        if let Some(why) = aws_auth.open.first() {
            let reason = Reason::Mapping(MappingReason::EntriesNotKnown(why.clone()));
            findings.push(Finding::of_identity(Judgement::unknown(
                why.cause(),
                reason,
            )));
        }
        let mut advice = Vec::new();
        if let Some((config_map, earlier)) = &planned.clash
            && self.reads_aws_auth()
        {
            let reason = Reason::Mapping(MappingReason::CreatedTwice {
                by_eks_for: earlier.clone(),
            });
            findings.push(Finding {
                resource: Some(config_map.clone()),
                ..Finding::of_identity(Judgement::denied(Cause::Conflict, reason))
            });
            advice = vec![
                Advice::UseAccessEntries,
                Advice::PatchAwsAuth,
                Advice::CreateAwsAuthFirst {
                    config_map: config_map.clone(),
                    before: earlier.clone(),
                },
            ];
        }
        (findings, advice)
    }
}

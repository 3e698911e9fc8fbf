//! Who gets into an EKS cluster: the aws-auth ConfigMap, access entries, and a plan's race to create the former.

use super::evidence::Evidence;
use super::target::{Naming, Target};
use super::{CheckSpec, Job, aws};
use crate::aws::arn::{EntityKind, Who};
use crate::aws::eks::aws_auth::AwsAuth;
use crate::aws::eks::{AuthenticationMode, Cluster};
use crate::aws::import::Declared;
use crate::aws::import::terraform::PlannedAccess;
use crate::catalog::{Identity, Selection, Variable, Workload};
use crate::discover::Selected;
use crate::input::hole;
use crate::model::{
    Cause, Checked, Cloud, Error, Finding, Fix, Judgement, Origin, Report, Result, Standing, text,
};

const PRINCIPAL: &str = "principal";
const MAPPINGS: &str = "mappings";
const MODE: &str = "authentication-mode";

pub struct ClusterAccess {
    origin: Origin,
    planned: PlannedAccess,
    is_from_plan: bool,
}

impl ClusterAccess {
    pub const WORKLOAD: &str = "aws-auth";

    /// Adds the workload that stands for it, if the files have anything to say of it.
    pub fn select(
        spec: &CheckSpec,
        selected: &mut Selected,
        evidence: Option<&Evidence>,
    ) -> Result<Option<Self>> {
        let plans = evidence
            .iter()
            .flat_map(|evidence| &evidence.plans)
            .filter(|_| spec.ask.is_none());
        let planned = plans
            .map(|plan| Ok(PlannedAccess::new(plan)?.map(|planned| (plan.origin.clone(), planned))))
            .collect::<Result<Vec<_>>>()?;
        let mut planned = planned.into_iter().flatten().map(|(origin, planned)| Self {
            origin,
            planned,
            is_from_plan: true,
        });
        let mut access = planned.next();
        if let Some(second) = planned.next() {
            return Err(
                Error::new("a second plan also says who gets into a cluster")
                    .cure("check each in a run of its own")
                    .at(&second.origin),
            );
        }
        if let Some((origin, aws_auth)) = selected.aws_auth.take() {
            let access = access.get_or_insert(Self {
                origin: origin.clone(),
                planned: PlannedAccess::default(),
                is_from_plan: false,
            });
            (access.origin, access.planned.aws_auth) = (origin, Some(aws_auth));
        }
        let Some(access) = access else {
            return Ok(None);
        };
        let identity = |name: &str, about: &str| Identity {
            name: name.to_owned(),
            about: about.to_owned(),
            ..Identity::default()
        };
        let identities = vec![
            identity(PRINCIPAL, "Reach the cluster's API"),
            identity(MAPPINGS, "Let a principal into the cluster"),
        ];
        let mut workload = Workload::new(
            Self::WORKLOAD,
            Cloud::Aws,
            identities,
            access.origin.clone(),
        );
        let variable = |name: &str| {
            (
                name.to_owned(),
                Variable {
                    about: String::new(),
                    default: None,
                    origin: access.origin.clone(),
                    used: true,
                },
            )
        };
        workload.variables.extend([MODE, "cluster"].map(variable));
        selected.add(Selection::new(workload))?;
        Ok(Some(access))
    }

    pub fn check(&self, job: &Job) -> Result<Report> {
        let own = job
            .all_targets()
            .filter(|target| job.is_cluster_access(&target.selection.workload));
        let targets: Vec<Target<'_>> = own
            .filter(|target| target.is_lead || job.spec.identities.is_empty())
            .collect();
        let Some(first) = targets.first() else {
            return Ok(Report::default());
        };
        let named = targets
            .iter()
            .find_map(|target| named_principal(target).map(|who| (target, who)));
        let wants_caller = named.as_ref().is_some_and(|(_, (who, _))| *who == "self");
        let (caller, cluster) = aws::cluster_access(job, first.variable("cluster"), wants_caller)?;
        let mut declared = Declared::default();
        job.evidence
            .iter()
            .flat_map(|evidence| &evidence.plans)
            .for_each(|plan| declared.add_plan(plan));
        let mode = first
            .variable(MODE)
            .map(str::parse)
            .transpose()?
            .or(self.planned.mode)
            .or(cluster.mode);
        let door = Door {
            access: self,
            declared,
            mode,
            cluster,
        };

        let mut report = Report::default();
        if let Some((target, (text, by))) = named {
            let unknown =
                || Error::new("the files do not say who is signed in").cure("name the principal");
            let who = if wants_caller {
                caller.ok_or_else(unknown)?
            } else {
                door.who(text).map_or_else(|| Who::parse(text), Ok)?
            };
            let checked = Checked {
                principal: Some(who.to_string()),
                binding: Some(format!("named by {by}")),
                ..self.checked(target)
            };
            let found = Report {
                findings: vec![checked.finding(door.admits(&who, text))],
                ..Report::default()
            };
            report.add(checked, found);
            report.unseen.insert(
                "the cluster's creator, who needs no mapping, and what Kubernetes then lets a principal do".to_owned(),
            );
        }
        if let Some((target, aws_auth)) = targets
            .iter()
            .find(|target| target.identity.name == MAPPINGS)
            .zip(self.planned.aws_auth.as_ref())
        {
            let checked = self.checked(target);
            let found = door.lint(aws_auth, &checked);
            if !found.findings.is_empty() {
                report.add(checked, found);
            }
        }
        if !report.identities.is_empty() {
            report.unseen.extend(door.unseen());
        }
        Ok(report)
    }

    fn checked(&self, target: &Target<'_>) -> Checked {
        Checked {
            standing: Standing::Checked,
            judged_by: vec!["local"],
            origin: Some(self.origin.clone()),
            ..target.unbound(None)
        }
    }
}

/// Beside another workload a bare `--principal` is that one's, and a controller's role needs no mapping.
fn named_principal<'a>(target: &Target<'a>) -> Option<(&'a str, String)> {
    let Naming::Flag { who, by } = target.naming() else {
        return None;
    };
    let spec = &target.job.spec;
    let mut flags = spec
        .principals
        .iter()
        .chain(spec.project.iter().flat_map(|project| &project.principals));
    let is_meant = target.job.selections.len() == 1
        || !spec.identities.is_empty()
        || flags.any(|flag| {
            flag.identity
                .as_ref()
                .is_some_and(|name| target.is_named(name))
        });
    (is_meant && target.identity.name == PRINCIPAL).then_some((who, by))
}

/// All that decides who is let in.
struct Door<'a> {
    access: &'a ClusterAccess,
    declared: Declared,
    mode: Option<AuthenticationMode>,
    cluster: Cluster,
}

impl Door<'_> {
    fn who(&self, text: &str) -> Option<Who> {
        self.declared
            .at_address(text)
            .or_else(|| Who::parse(text).ok())
    }

    fn entries(&self) -> impl Iterator<Item = &String> {
        self.access
            .planned
            .access_entries
            .iter()
            .chain(self.cluster.access_entries.present().into_iter().flatten())
    }

    fn has_entry(&self, who: &Who) -> bool {
        self.entries()
            .any(|entry| self.who(entry).is_some_and(|own| own.could_be(who)))
    }

    fn unseen(&self) -> impl Iterator<Item = String> {
        let entries_known = self.access.is_from_plan
            || self.cluster.access_entries.present().is_some()
            || self.mode == Some(AuthenticationMode::ConfigMap);
        let unseen = [
            self.mode
                .is_none()
                .then(|| format!("the cluster's authentication mode (--var {MODE}=MODE)")),
            (!entries_known).then(|| "access entries (live, --var cluster=NAME)".to_owned()),
            (self.access.planned.aws_auth.is_none() && self.mode != Some(AuthenticationMode::Api))
                .then(|| "the aws-auth ConfigMap".to_owned()),
        ];
        unseen.into_iter().flatten()
    }

    /// `written` is the principal as the user gave it, which may name a session.
    fn admits(&self, who: &Who, written: &str) -> Judgement {
        let denied = |detail: String| Judgement::denied(Cause::Mapping, detail);
        let takes_entries = self.mode != Some(AuthenticationMode::ConfigMap);
        let aws_auth = self.access.planned.aws_auth.as_ref();
        let read = aws_auth.filter(|_| self.mode != Some(AuthenticationMode::Api));
        let is_person = who.kind == Some(EntityKind::User)
            || written
                .split_once(":assumed-role/")
                .and_then(|(_, rest)| rest.split_once('/'))
                .is_some_and(|(_, session)| !session.starts_with("i-"));
        match read.and_then(|aws_auth| aws_auth.mapping_of(who)) {
            _ if takes_entries && self.has_entry(who) => {
                return Judgement::allowed("It has an access entry");
            }
            Some(mapping) if is_person && mapping.takes_only_instances() => {
                return denied(format!(
                    "Its entry at {} uses {{{{EC2PrivateDNSName}}}}, which fails for this session",
                    mapping.origin
                ));
            }
            Some(mapping) => return Judgement::allowed(format!("Mapped at {}", mapping.origin)),
            None => {}
        }
        if read
            .zip(who.home.as_ref())
            .is_some_and(|(aws_auth, home)| aws_auth.accounts.contains(&home.account))
        {
            return Judgement::allowed("Its account is in mapAccounts, which gives it no groups");
        }
        let open_entry = self
            .entries()
            .filter(|_| takes_entries)
            .find_map(|entry| hole::first(entry));
        let unread_entries = self
            .cluster
            .access_entries
            .unread()
            .filter(|why| takes_entries && **why != crate::model::Unread::NotCovered)
            .cloned();
        if let Some(why) = read
            .and_then(|aws_auth| aws_auth.open.first().cloned())
            .or(open_entry)
            .or(unread_entries)
        {
            return Judgement::unknown(why.cause(), format!("It may be mapped: {why}"));
        }
        match aws_auth.and_then(|aws_auth| aws_auth.mappings.iter().find(|mapping| mapping.is_meant_for(who))) {
            Some(_) if read.is_none() => {
                denied("It is in aws-auth, which a cluster in the mode API ignores; give it an access entry".to_owned())
            }
            _ if self.has_entry(who) => denied(
                "It has an access entry, which a cluster in the mode CONFIG_MAP does not take; use API_AND_CONFIG_MAP"
                    .to_owned(),
            ),
            Some(mapping) => denied(format!(
                "Its entry at {} does not map it. {}",
                mapping.origin,
                mapping.why_it_never_matches().unwrap_or_default()
            )),
            None => denied("Neither aws-auth nor an access entry maps it".to_owned()),
        }
    }

    fn lint(&self, aws_auth: &AwsAuth, checked: &Checked) -> Report {
        let mut report = Report::default();
        let planned = &self.access.planned;
        let node_roles: Vec<Who> = planned
            .node_roles
            .iter()
            .filter_map(|role| self.who(role))
            .collect();
        let is_ignored = self.mode == Some(AuthenticationMode::Api);
        for (index, mapping) in aws_auth.mappings.iter().enumerate() {
            let has_entry = Who::parse(&mapping.arn).is_ok_and(|who| self.has_entry(&who));
            let judgement = match () {
                () if has_entry && is_ignored => Judgement::allowed("It has an access entry"),
                () if is_ignored => Judgement::denied(
                    Cause::Mapping,
                    "A cluster in the mode API ignores aws-auth; give it an access entry",
                ),
                () => aws_auth.judge(index, mapping, &node_roles),
            };
            let resource = Some(mapping.arn.clone()).filter(|arn| !arn.is_empty());
            report.findings.push(Finding {
                resource,
                origin: Some(mapping.origin.clone()),
                ..checked.finding(judgement)
            });
        }
        let open = aws_auth.open.first().map(|why| {
            Judgement::unknown(
                why.cause(),
                format!("The mappings cannot be checked: {why}"),
            )
        });
        report
            .findings
            .extend(open.map(|judgement| checked.finding(judgement)));
        if let Some((map, earlier)) = planned.clash.as_ref().filter(|_| !is_ignored) {
            let earlier = text::some_of(earlier);
            let detail = format!(
                "EKS creates aws-auth for {earlier}, so creating it can fail with `configmaps \"aws-auth\" already exists`. That is not a missing permission"
            );
            report.findings.push(Finding {
                resource: Some(map.clone()),
                ..checked.finding(Judgement::denied(Cause::Conflict, detail))
            });
            let cures = [
                "Use access entries (aws_eks_access_entry) in place of aws-auth".to_owned(),
                "Or change the ConfigMap that EKS makes, with kubernetes_config_map_v1_data and force = true"
                    .to_owned(),
                format!("Or, in a new cluster, give {earlier} depends_on = [{map}]; in an existing one, import it"),
            ];
            cures
                .into_iter()
                .for_each(|cure| report.suggest(Fix::new(cure, None)));
        }
        report
    }
}

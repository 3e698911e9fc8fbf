//! Reading an account from files, and laying policy files, a boundary and SCPs over it.

use super::bind::{Binding, Cover, Subject, bind, distinct};
use super::inquiry::{Inquiry, place};
use super::{Gathered, trust};
use crate::aws::access::{Attached, Principal, policy_name};
use crate::aws::account::{Account, Member};
use crate::aws::arn::{Home, Who};
use crate::aws::import::{Declared, Export, attach_policy_file, scp_level};
use crate::aws::policy::Dialect;
use crate::aws::simulation::Answer;
use crate::check::Job;
use crate::check::evidence::Evidence;
use crate::model::{Cloud, Error, Fact, Result, Unread, text};

/// What says who exists and what they hold.
enum Base<'a> {
    Export(Export<'a>),
    Snapshot(&'a Account),
    /// There are only policy files, plans or templates.
    Nothing,
}

/// The files that say who exists, with what plans and templates declare on top.
struct Files<'a> {
    base: Base<'a>,
    declared: Declared,
    declares: bool,
}

pub fn gather<'a>(job: &'a Job, evidence: &Evidence, cover: Cover) -> Result<Gathered<'a>> {
    let base = Base::new(evidence)?;
    let mut account = match &base {
        Base::Export(export) => Account::at(export.home.clone()),
        Base::Snapshot(stored) => Account {
            members: Vec::new(),
            ..(*stored).clone()
        },
        Base::Nothing => Account::at(None),
    };
    let files = Files {
        base,
        declared: declarations(job, &account)?,
        declares: evidence.declares_aws(),
    };
    account.home = account.home.or(files.declared.home.clone());
    account.region = account.region.or_else(|| {
        evidence
            .plans
            .iter()
            .find_map(|plan| Some(plan.provider_setting("aws", "region")?.to_owned()))
    });
    account
        .associations
        .clone_from(&files.declared.associations);
    let only_policies = evidence.has_bare_grants(Cloud::Aws);
    let mut subjects = bind(
        job,
        cover,
        &account,
        &files.declared,
        "whose credentials took the snapshot",
    )?;
    if only_policies {
        let unnamed = subjects
            .iter_mut()
            .filter(|subject| !subject.is_named_by_flag() || subject.who().is_none());
        unnamed.for_each(|subject| subject.binding = Binding::Holder);
    }
    let members = distinct(&subjects).into_iter().map(|(who, subject)| {
        match subject.elsewhere(&account)? {
            Some(principal) => Ok(Member::new(who.clone(), principal)),
            None => files.member(who, subject.is_named_by_flag() && job.member.is_none()),
        }
    });
    account.members = members.collect::<Result<_>>()?;
    let leads = subjects
        .iter()
        .filter(|subject| subject.target.is_lead)
        .filter_map(Subject::who);
    let holders: Vec<Who> = leads
        .filter_map(|who| Some(account.member(who)?.who().clone()))
        .collect();
    let mut assumptions = overlay(evidence, &holders, &mut account)?;
    if !evidence.policies.is_empty() {
        let (holders, others): (Vec<_>, Vec<_>) =
            job.all_targets().partition(|target| target.is_lead);
        let holders = text::some_of(holders.iter().map(|target| target.name()));
        if !only_policies {
            assumptions.push(format!(
                "The policy files are added to the policies of {holders}"
            ));
        } else if !others.is_empty() && job.spec.identities.is_empty() {
            let others = text::some_of(others.iter().map(|target| target.name()));
            assumptions.push(format!(
                "The policy files are those of {holders}, so {others} went unchecked; choose with --identity"
            ));
        }
    }
    if !only_policies
        && subjects
            .iter()
            .any(|subject| trust::involves_another_role(&subject.target))
    {
        let inquiries = subjects
            .iter()
            .map(|subject| Inquiry::new(subject, &account))
            .collect::<Result<Vec<_>>>()?;
        let others = trust::counterparts(&inquiries, &subjects, &account)
            .into_iter()
            .map(|who| files.member(&who, false));
        account.members.extend(others.collect::<Result<Vec<_>>>()?);
    }
    Ok(Gathered {
        subjects,
        account,
        assumptions,
    })
}

/// What the job's plans and templates declare. A template is taken to be deployed where the workloads are.
pub fn declarations(job: &Job, account: &Account) -> Result<Declared> {
    let mut declared = Declared::default();
    let Some((evidence, target)) = job
        .evidence
        .as_ref()
        .zip(job.targets(Cloud::Aws).first().copied())
    else {
        return Ok(declared);
    };
    let place = place(&target, None, account)?;
    declared.home = place.account.clone().map(|account| Home {
        partition: place.partition.clone(),
        account,
    });
    evidence
        .plans
        .iter()
        .for_each(|plan| declared.add_plan(plan));
    evidence
        .templates
        .iter()
        .for_each(|template| declared.add_template(template, &job.spec.variables, &place));
    declared.settle();
    Ok(declared)
}

impl Files<'_> {
    /// With `insists`, it is a mistake in the flags if no file holds it.
    fn member(&self, who: &Who, insists: bool) -> Result<Member> {
        let existing = self.base.member(who)?;
        let lookup = |arn: &str| self.base.managed(arn);
        let present = existing
            .as_ref()
            .and_then(|member| member.principal.present());
        if let Some(principal) = self.declared.principal(who, present, &lookup) {
            return Ok(Member::new(who.clone(), Fact::Present(principal)));
        }
        let unread = |why: &str| Fact::Unread(Unread::Failed(why.to_owned()));
        let (file, names, principal): (_, Vec<&str>, _) = match (&self.base, existing) {
            (
                Base::Export(export),
                Some(Member {
                    principal: Fact::Absent,
                    ..
                }),
            ) => ("export", export.names().collect(), Fact::Absent),
            (_, Some(member)) => return Ok(member),
            (Base::Snapshot(stored), None) => {
                let names = stored
                    .members
                    .iter()
                    .map(|member| member.who().name.as_str())
                    .collect();
                (
                    "snapshot",
                    names,
                    unread("the snapshot does not hold it; take one for this workload"),
                )
            }
            _ if self.declares => (
                "plan or template",
                Vec::new(),
                unread(
                    "the plan or template does not declare it; name it with --principal, or add a snapshot or an export",
                ),
            ),
            _ => {
                return Ok(Member::new(
                    who.clone(),
                    Fact::Present(Principal::holding(who.clone(), Vec::new())),
                ));
            }
        };
        if insists {
            return Err(
                Error::new(format!("the {file} holds no `{who}`")).cure(text::suggestion(
                    &who.name,
                    names.into_iter().chain(self.declared.names()),
                )),
            );
        }
        Ok(Member::new(who.clone(), principal))
    }
}

impl<'a> Base<'a> {
    fn new(evidence: &'a Evidence) -> Result<Self> {
        match (
            evidence.aws_snapshots.as_slice(),
            evidence.exports.as_slice(),
        ) {
            ([], []) if !evidence.speaks_of(Cloud::Aws) => {
                Err(Error::new("the files of --against say nothing about AWS")
                    .cure("add a snapshot, an account export or an IAM policy"))
            }
            ([], []) => Ok(Self::Nothing),
            ([], exports) => Ok(Self::Export(Export::parse(exports)?)),
            ([(_, account)], []) => Ok(Self::Snapshot(account)),
            ([.., (origin, _)], _) => Err(Error::new(
                "another snapshot or export describes an AWS account too",
            )
            .cure("pass one of them, or a folder with a file for each account")
            .at(origin)),
        }
    }

    /// `None` where the files say nothing of it.
    fn member(&self, who: &Who) -> Result<Option<Member>> {
        Ok(match (self, Principal::outside_iam(who)) {
            (Self::Nothing, _) => None,
            (_, Some(principal)) => Some(Member::new(who.clone(), principal)),
            (Self::Export(export), None) => Some(Member::new(who.clone(), export.principal(who)?)),
            (Self::Snapshot(stored), None) => stored_member(stored, who)?.map(|member| Member {
                asked_as: who.clone(),
                ..member.clone()
            }),
        })
    }

    /// A snapshot knows a managed policy by name, if one of its principals holds it.
    fn managed(&self, arn: &str) -> Option<Attached> {
        match self {
            Self::Export(export) => Some(export.managed(arn)),
            Self::Snapshot(stored) => {
                let principals = stored
                    .members
                    .iter()
                    .filter_map(|member| member.principal.present());
                let mut held = principals.flat_map(|principal| {
                    principal
                        .policies
                        .iter()
                        .chain(principal.boundary.present())
                });
                held.find(|policy| policy.name == policy_name(arn) && !arn.contains(":aws:policy/"))
                    .cloned()
            }
            Self::Nothing => None,
        }
    }
}

fn stored_member<'a>(stored: &'a Account, who: &Who) -> Result<Option<&'a Member>> {
    if let Some(member) = stored.member(who) {
        return Ok(Some(member));
    }
    // That no role has a name does not show that no user has.
    let fits = |member: &&Member| {
        member.who().could_be(who) && (who.kind.is_some() || member.principal.present().is_some())
    };
    match stored
        .members
        .iter()
        .filter(fits)
        .collect::<Vec<_>>()
        .as_slice()
    {
        [first, .., last] if first.who().kind != last.who().kind && who.kind.is_none() => {
            Err(who.names_both())
        }
        found => Ok(found.first().copied()),
    }
}

/// The policy files go to `holders` alone. Gives back what had to be assumed.
fn overlay(evidence: &Evidence, holders: &[Who], account: &mut Account) -> Result<Vec<String>> {
    let attach = |document| attach_policy_file(document, Dialect::Identity);
    let policies = evidence
        .policies
        .iter()
        .map(attach)
        .collect::<Result<Vec<_>>>()?;
    let boundary = evidence.boundary.as_ref().map(attach).transpose()?;
    let mut assumptions = Vec::new();
    if !evidence.scps.is_empty() {
        let (level, only_denies) = scp_level(&evidence.scps)?;
        assumptions.extend(only_denies.then(|| {
            "The --scp files hold no Allow, so FullAWSAccess is taken to stand beside them"
                .to_owned()
        }));
        account.organization.proposed = Some(level);
    }
    for member in &mut account.members {
        let policies = if holders.contains(member.who()) {
            policies.as_slice()
        } else {
            &[]
        };
        if policies.is_empty() && boundary.is_none() && evidence.scps.is_empty() {
            continue;
        }
        // The simulator never saw these layers, so only what it said of the organization still holds.
        member
            .answers
            .retain(|_, answer| answer.as_ref().is_ok_and(Answer::organization_refuses));
        let Fact::Present(principal) = &mut member.principal else {
            continue;
        };
        principal.policies.extend(policies.iter().cloned());
        if let Some(boundary) = &boundary {
            let replaced =
                std::mem::replace(&mut principal.boundary, Fact::Present(boundary.clone()));
            assumptions.extend(replaced.present().map(|old| {
                format!(
                    "--boundary replaces {}, the boundary of {}",
                    old.name, principal.who
                )
            }));
        }
    }
    Ok(assumptions)
}

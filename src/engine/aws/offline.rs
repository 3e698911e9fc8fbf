//! Reading an account from files.

use std::collections::BTreeSet;

use super::access::{AwsAccess, AwsBound};
use super::bind::{asked_about, bind, elsewhere, principals};
use super::inquiry::Inquiry;
use super::overlay::overlay;
use super::place::place;
use super::{future, trust};
use crate::aws::access::{Attached, Principal, policy_name};
use crate::aws::account::{Account, PrincipalRecord};
use crate::aws::arn::{Home, PrincipalName};
use crate::aws::eks::Associations;
use crate::aws::import::{Declared, Export, policy_owner};
use crate::catalog::Variables;
use crate::engine::evidence::Evidence;
use crate::engine::provider::Purpose;
use crate::engine::roster::Roster;
use crate::engine::subject::Subject;
use crate::model::reason::Basis;
use crate::model::{Assumption, Cloud, Error, Fact, Origin, Result, Unread, text};

/// What says who exists and what they hold.
enum Base<'a> {
    Export(Box<Export<'a>>),
    Snapshot(&'a Account),
    /// There are only plans or templates.
    Declarations,
    /// There are only policy files.
    Policies,
}

pub fn read(
    roster: &Roster,
    evidence: &Evidence,
    parameters: &Variables,
    purpose: Purpose,
) -> Result<AwsAccess> {
    lay_over(&Base::new(evidence)?, roster, evidence, parameters, purpose)
}

/// The files over an account that was just read, as they would be over its snapshot.
pub fn over_live(
    live: AwsAccess,
    roster: &Roster,
    evidence: &Evidence,
    parameters: &Variables,
    purpose: Purpose,
) -> Result<AwsAccess> {
    let access = lay_over(
        &Base::Snapshot(&live.account),
        roster,
        evidence,
        parameters,
        purpose,
    )?;
    Ok(AwsAccess {
        signed_in: live.signed_in,
        as_read: Some(live.account),
        ..access
    })
}

fn lay_over(
    base: &Base<'_>,
    roster: &Roster,
    evidence: &Evidence,
    parameters: &Variables,
    purpose: Purpose,
) -> Result<AwsAccess> {
    let mut account = match base {
        Base::Export(export) => Account::at(export.home.clone()),
        Base::Snapshot(stored) => stored.without_records(),
        Base::Declarations | Base::Policies => Account::at(None),
    };
    let declared = declarations(roster, evidence, parameters, &account)?;
    account.home = account.home.or(declared.home.clone());
    account.region = account.region.or_else(|| {
        evidence
            .plans
            .iter()
            .find_map(|plan| Some(plan.provider_setting("aws", "region")?.to_owned()))
    });
    account.associations = Associations::new(declared.associations.clone());
    let has_only_policies = evidence.has_only_policies();
    let has_no_account = matches!(base, Base::Declarations | Base::Policies);
    let mut access = AwsAccess {
        account,
        as_read: None,
        declared,
        signed_in: Basis::TookSnapshot,
        has_only_policies,
        holder: (has_no_account && !evidence.policies.is_empty())
            .then(|| holding_nothing(&PrincipalName::bare("the holder of the policy files"))),
        policy_owners: evidence
            .policies
            .iter()
            .filter_map(|document| Some(policy_owner(document)?.0))
            .collect(),
        boundary: None,
        session: Vec::new(),
        assumptions: Vec::new(),
        warnings: Vec::new(),
    };

    let bound = bind(roster, &access, purpose)?;
    let deployers = bound.iter().filter(|bound| bound.subject.is_deployer());
    let deployers: BTreeSet<&PrincipalName> = deployers.filter_map(AwsBound::principal).collect();
    let is_earlier = |file: &Origin| !deployers.is_empty() && !evidence.applied.contains(file);
    let earlier = declarations_of(&is_earlier, roster, evidence, parameters, &access.account)?;
    let mut records = Vec::new();
    for (who, is_chosen) in principals(&bound) {
        // What a plan grants its own deployer comes too late for that plan.
        let before = deployers
            .contains(who)
            .then(|| base.record(who, &earlier, false));
        let before = before
            .transpose()?
            .filter(|it| it.principal.present().is_some());
        let is_holder = deployers.contains(who)
            && access.holder.is_some()
            && access.declared.at_address(&who.name).is_none();
        let insists = is_chosen && !roster.choices().for_each_account;
        records.push(
            match (elsewhere(who, is_chosen, &access.account)?, before) {
                (Some(why), _) => PrincipalRecord::new(who.clone(), Fact::Unread(why)),
                (None, Some(before)) => before,
                (None, None) if is_holder && is_chosen => holding_nothing(who),
                (None, None) => base.record(who, &access.declared, insists)?,
            },
        );
    }
    for record in records.iter().filter(|record| record.is_changed) {
        if let Some(existing) = base
            .existing(&record.asked_as)?
            .as_ref()
            .and_then(|record| record.principal.present())
            && access.declared.may_own_more_of(existing)
        {
            access
                .assumptions
                .push(Assumption::OtherGrantsStay(existing.who.to_string()));
        }
    }
    access.account.records.extend(records);
    overlay(evidence, &bound, &mut access)?;
    for arn in future::boundaries_to_read(&bound, &access)? {
        let policy = access
            .declared
            .managed(&arn.as_str().into(), None, &|arn| base.managed(arn));
        access.account.boundaries.insert(arn, policy);
    }
    if evidence.policies.len() > access.policy_owners.len()
        || (has_only_policies && !evidence.policies.is_empty())
    {
        access
            .assumptions
            .extend(whose_policy_files(roster, has_only_policies));
    }

    if !has_only_policies
        && (access
            .account
            .associations
            .iter()
            .any(|it| it.target_role.is_some())
            || !access.account.clusters.is_empty()
            || bound
                .iter()
                .any(|bound| trust::involves_another_role(&bound.subject)))
    {
        for who in trust::counterparts(&Inquiry::all(&bound, &access)?, &bound, &access.account) {
            access
                .account
                .records
                .extend([base.record(&who, &access.declared, false)?]);
        }
    }
    Ok(access)
}

/// What the plans and templates declare. A template is taken to be deployed where the first workload is.
pub fn declarations(
    roster: &Roster,
    evidence: &Evidence,
    parameters: &Variables,
    account: &Account,
) -> Result<Declared> {
    declarations_of(&|_| true, roster, evidence, parameters, account)
}

fn declarations_of(
    is_wanted: &dyn Fn(&Origin) -> bool,
    roster: &Roster,
    evidence: &Evidence,
    parameters: &Variables,
    account: &Account,
) -> Result<Declared> {
    let mut declared = Declared::default();
    let Some(first) = asked_about(roster, evidence.has_only_policies()).next() else {
        return Ok(declared);
    };
    let place = place(&first.target, None, account)?;
    declared.home = place.account.clone().map(|account| Home {
        partition: place.partition.clone(),
        account,
    });
    for plan in evidence.plans.iter().filter(|it| is_wanted(&it.origin)) {
        declared.add_plan(plan);
    }
    for template in evidence
        .templates
        .iter()
        .filter(|it| is_wanted(it.origin()))
    {
        template.verify(parameters)?;
        declared.add_template(template, parameters, &place);
    }
    declared.add_manifests(&evidence.manifests);
    declared.settle();
    Ok(declared)
}

fn holding_nothing(who: &PrincipalName) -> PrincipalRecord {
    PrincipalRecord::new(
        who.clone(),
        Fact::Present(Principal::holding(who.clone(), Vec::new())),
    )
}

fn whose_policy_files(roster: &Roster, has_only_policies: bool) -> Option<Assumption> {
    let (holders, others): (Vec<Subject>, Vec<Subject>) = roster
        .all()
        .filter(|subject| subject.is_lead || subject.in_workload().is_some())
        .filter(|subject| {
            !subject.is_bystanding() && (has_only_policies || !subject.is_only_assumed())
        })
        .partition(|subject| subject.is_lead);
    let names = |subjects: Vec<Subject>| subjects.into_iter().map(|subject| subject.name).collect();
    if !has_only_policies {
        Some(Assumption::PolicyFilesAddedTo(names(holders)))
    } else if !others.is_empty() && roster.choices().identities.is_empty() {
        Some(Assumption::PolicyFilesAreOf {
            holders: names(holders),
            unchecked: names(others),
        })
    } else {
        None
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
            ([], []) if evidence.declares_aws() => Ok(Self::Declarations),
            ([], []) => Ok(Self::Policies),
            ([], exports) => Ok(Self::Export(Export::parse(exports)?.into())),
            ([(_, account)], []) => Ok(Self::Snapshot(account)),
            ([.., (origin, _)], _) => Err(Error::new(
                "another snapshot or export describes an AWS account too",
            )
            .cure("pass one of them, or a folder with a file for each account")
            .at(origin)),
        }
    }

    /// A principal with what is declared for it on top. With `insists`, it is the user's mistake if no file holds it.
    fn record(
        &self,
        who: &PrincipalName,
        declared: &Declared,
        insists: bool,
    ) -> Result<PrincipalRecord> {
        let existing = self.existing(who)?;
        let present = existing
            .as_ref()
            .and_then(|record| record.principal.present());
        if let Some(principal) = declared.principal(who, present, &|arn| self.managed(arn)) {
            let answers = existing.map(|record| record.answers).unwrap_or_default();
            return Ok(PrincipalRecord {
                asked_as: who.clone(),
                principal,
                answers,
                is_changed: true,
            });
        }
        let unread = |why: &str| Fact::Unread(Unread::Failed(why.to_owned()));
        let (file, principal) = match (self, existing) {
            (
                Self::Export(_),
                None
                | Some(PrincipalRecord {
                    principal: Fact::Absent,
                    ..
                }),
            ) => ("export", Fact::Absent),
            (_, Some(record)) => return Ok(record),
            (Self::Snapshot(_), None) => (
                "snapshot",
                unread("the snapshot does not hold it; take one for this workload"),
            ),
            (Self::Declarations, None) => (
                "plan or template",
                unread(
                    "the plan or template does not declare it; name it with --principal, or add --live, a snapshot or an export",
                ),
            ),
            (Self::Policies, None) => return Ok(holding_nothing(who)),
        };
        if insists {
            let known = self.names().into_iter().chain(declared.names());
            return Err(Error::new(format!("the {file} holds no `{who}`"))
                .cure(text::suggestion(&who.name, known)));
        }
        Ok(PrincipalRecord::new(who.clone(), principal))
    }

    /// `None` where the files say nothing of it.
    fn existing(&self, who: &PrincipalName) -> Result<Option<PrincipalRecord>> {
        Ok(match (self, Principal::outside_iam(who)) {
            (Self::Declarations | Self::Policies, _) => None,
            (_, Some(principal)) => Some(PrincipalRecord::new(who.clone(), principal)),
            (Self::Export(export), None) => {
                Some(PrincipalRecord::new(who.clone(), export.principal(who)?))
            }
            (Self::Snapshot(stored), None) => {
                stored_record(stored, who)?.map(|record| PrincipalRecord {
                    asked_as: who.clone(),
                    ..record.clone()
                })
            }
        })
    }

    fn names(&self) -> Vec<&str> {
        match self {
            Self::Export(export) => export.names().collect(),
            Self::Snapshot(stored) => stored
                .records
                .iter()
                .map(|record| record.who().name.as_str())
                .collect(),
            Self::Declarations | Self::Policies => Vec::new(),
        }
    }

    /// A snapshot knows a managed policy by name, if one of its principals holds it.
    fn managed(&self, arn: &str) -> Option<Attached> {
        match self {
            Self::Export(export) => Some(export.managed(arn)),
            Self::Snapshot(stored) if stored.boundaries.contains_key(arn) => {
                stored.boundaries.get(arn).cloned()
            }
            Self::Snapshot(stored) if !arn.contains(":aws:policy/") => {
                let principals = stored
                    .records
                    .iter()
                    .filter_map(|record| record.principal.present());
                let mut held = principals.flat_map(|principal| {
                    principal
                        .policies
                        .iter()
                        .chain(principal.boundary.present())
                });
                held.find(|policy| policy.name == policy_name(arn)).cloned()
            }
            Self::Snapshot(_) | Self::Declarations | Self::Policies => None,
        }
    }
}

fn stored_record<'a>(
    stored: &'a Account,
    who: &PrincipalName,
) -> Result<Option<&'a PrincipalRecord>> {
    if let Some(record) = stored.record(who) {
        return Ok(Some(record));
    }
    // That no role has a name does not show that no user has.
    let fits =
        |record: &&PrincipalRecord| who.kind.is_some() || record.principal.present().is_some();
    match stored
        .records
        .that_could_be(who)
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

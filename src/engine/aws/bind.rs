//! Which IAM principal each subject is, and why.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::access::{AwsAccess, AwsBound, AwsDetails};
use super::place::{known_variables, place};
use super::{associations, trust};
use crate::aws::account::Account;
use crate::aws::arn::{Arn, EntityKind, PrincipalName};
use crate::aws::import::Declared;
use crate::catalog::Variables;
use crate::discover::Installer;
use crate::engine::focus::Asked;
use crate::engine::provider::{Binding, Bound, Purpose};
use crate::engine::roster::Roster;
use crate::engine::subject::{PrincipalRef, Subject};
use crate::model::reason::{Basis, Unbound};
use crate::model::{Cloud, Error, PrincipalArg, Result, SubjectName, Unread};

/// IAM's names stop here, and a tool that builds one from parts, as ccoctl does, cuts it to fit.
const LONGEST_NAME: usize = 64;

/// How a file names a role by its instance profile. The two nearly always have one name.
const PROFILE: &str = "instance-profile/";

/// The subjects that are asked about. Policies that belong to nobody can only be the leads'.
pub fn asked_about(roster: &Roster, has_only_policies: bool) -> impl Iterator<Item = Subject> {
    let takes_all = roster.choices().identities.is_empty();
    roster.on(Cloud::Aws).filter(move |subject| {
        subject.is_lead || (takes_all && (!has_only_policies || subject.is_bystanding()))
    })
}

/// Every subject that serves the purpose and has something to ask.
pub fn bind(roster: &Roster, access: &AwsAccess, purpose: Purpose) -> Result<Vec<AwsBound>> {
    let shares_grant = purpose == Purpose::Grant && !access.has_only_policies;
    let subjects: Vec<Subject> = if shares_grant {
        roster.on(Cloud::Aws).collect()
    } else {
        asked_about(roster, access.has_only_policies).collect()
    };
    let (of_all, subjects): (Vec<_>, Vec<_>) = subjects
        .into_iter()
        .partition(Subject::is_every_association);
    let mut all = Vec::new();
    for subject in subjects {
        all.extend(bind_one(subject, access)?);
    }
    for subject in of_all {
        match associations::uncovered(&subject, &all, roster, &access.account) {
            Ok(subjects) => {
                for subject in subjects {
                    all.extend(bind_one(subject, access)?);
                }
            }
            Err(why) => all.push(Bound {
                subject,
                binding: Binding::ClusterUnread(why),
                details: AwsDetails { is_created: false },
            }),
        }
    }
    if shares_grant {
        keep_principals_of_leads(&mut all);
    }
    Ok(all)
}

/// `None` if it has nothing to ask.
fn bind_one(subject: Subject, access: &AwsAccess) -> Result<Option<AwsBound>> {
    let known = known_variables(&place(&subject.target, None, &access.account)?);
    let has_more_than_needs = subject.asked == Asked::Everything
        && (subject.is_only_assumed()
            || (subject.is_deployer() && !subject.unchecked_sections().is_empty())
            || subject.unsupported().next().is_some());
    if !subject.has_needs(&known)? && !has_more_than_needs {
        return Ok(None);
    }
    let holds_files = access.holder.is_some()
        && (access.has_only_policies || (subject.is_deployer() && subject.is_lead));
    let binding = match binding(&subject, &known, access)? {
        named @ Binding::To(..) if subject.is_chosen() => named,
        own @ Binding::Malformed(..) => own,
        own @ (Binding::Unbound(_) | Binding::Future(_)) if !subject.is_lead => own,
        Binding::To(who, _)
            if holds_files
                && !subject.is_lead
                && !access
                    .policy_owners
                    .iter()
                    .any(|owner| owner.could_be(&who)) =>
        {
            Binding::Unbound(Unbound::NotInPolicyFiles(who.to_string()))
        }
        Binding::To(who, basis)
            if !access.policy_owners.is_empty()
                && (basis != Basis::DefaultName
                    || access
                        .policy_owners
                        .iter()
                        .any(|owner| owner.could_be(&who))) =>
        {
            Binding::To(who, basis)
        }
        _ if holds_files => Binding::Holder(Basis::PolicyFiles),
        other => other,
    };
    let details = AwsDetails {
        is_created: is_created(&subject, &binding, &known)?,
    };
    Ok(Some(Bound {
        subject,
        binding,
        details,
    }))
}

/// A principal that the user names is created only if the deployment makes that very name. Otherwise it is a typo.
fn is_created(
    subject: &Subject,
    binding: &Binding<PrincipalName>,
    known: &Variables,
) -> Result<bool> {
    let (Binding::To(who, _), true) = (binding, subject.is_chosen() && subject.is_created()) else {
        return Ok(subject.is_created());
    };
    let own = match PrincipalRef::of_target(&subject.target, subject.position) {
        PrincipalRef::InFile { who, .. } => Some(who.as_str().into()),
        PrincipalRef::Default(template) => subject.default_name(&template, known)?,
        PrincipalRef::Chosen { .. }
        | PrincipalRef::Withheld(_)
        | PrincipalRef::Caller
        | PrincipalRef::Nobody => None,
    };
    Ok(own.is_some_and(|own| {
        PrincipalName::parse(&own.to_string()).is_ok_and(|own| own.could_be(who))
    }))
}

/// The roster's identities that are not among these.
pub fn left_out(roster: &Roster, bound: &[AwsBound]) -> Vec<SubjectName> {
    let covered: HashSet<&SubjectName> = bound.iter().map(|bound| &bound.subject.name).collect();
    roster
        .all()
        .filter(|subject| !subject.is_only_assumed())
        .map(|subject| subject.name)
        .filter(|name| !covered.contains(name))
        .collect()
}

fn keep_principals_of_leads(all: &mut Vec<AwsBound>) {
    let is_unknown_caller =
        |bound: &AwsBound| matches!(bound.binding, Binding::Unbound(Unbound::NoAwsCaller(_)));
    let leads = || all.iter().filter(|bound| bound.subject.is_lead);
    let caller_leads = leads().any(is_unknown_caller);
    let mut by_name = HashMap::<String, Vec<PrincipalName>>::new();
    for who in leads().filter_map(Bound::principal) {
        by_name
            .entry(who.name.to_ascii_lowercase())
            .or_default()
            .push(who.clone());
    }
    let is_a_lead = |who: &PrincipalName| {
        by_name
            .get(&who.name.to_ascii_lowercase())
            .into_iter()
            .flatten()
            .any(|lead| lead.could_be(who))
    };
    all.retain(|bound| {
        bound.subject.is_lead
            || bound.principal().is_some_and(is_a_lead)
            || (caller_leads && is_unknown_caller(bound))
    });
}

fn binding(
    subject: &Subject,
    known: &Variables,
    access: &AwsAccess,
) -> Result<Binding<PrincipalName>> {
    let identity = || subject.name.identity.clone();
    // A name that is made up when the principal is created cannot be bound yet.
    let unbound = |why| {
        Ok(if subject.is_created() {
            Binding::Future(None)
        } else {
            Binding::Unbound(why)
        })
    };
    let (who, basis) = match &subject.principal {
        PrincipalRef::Chosen { who, basis } => (who.clone(), basis.clone()),
        PrincipalRef::InFile { who, file }
            if subject.pod().is_some()
                && !is_role(who)
                && access.declared.at_address(who).is_none() =>
        {
            if has_stand_in_account(who) {
                return unbound(Unbound::Withheld {
                    identity: identity(),
                    file: file.clone(),
                });
            }
            return Ok(Binding::Malformed(who.clone(), file.clone()));
        }
        PrincipalRef::InFile { who, file } => match who.strip_prefix(PROFILE) {
            Some(name) => (
                format!("role/{name}").as_str().into(),
                Basis::ProfileNamedIn(file.clone()),
            ),
            None => (who.as_str().into(), Basis::NamedByFile(file.to_string())),
        },
        PrincipalRef::Withheld(file) => {
            return unbound(Unbound::Withheld {
                identity: identity(),
                file: file.clone(),
            });
        }
        PrincipalRef::Caller => return Ok(caller(subject, access)),
        PrincipalRef::Default(template) => match subject.default_name(template, known)? {
            Some(PrincipalArg::Given(name)) => (
                PrincipalArg::Given(within_name_limit(&name)),
                Basis::DefaultName,
            ),
            Some(PrincipalArg::Caller) => return Ok(caller(subject, access)),
            None => {
                let variables = template
                    .variables()
                    .iter()
                    .map(ToString::to_string)
                    .collect();
                return unbound(Unbound::DefaultNotFilled {
                    identity: identity(),
                    template: template.to_string(),
                    variables,
                });
            }
        },
        PrincipalRef::Nobody => match trust::associated_role(subject, &access.account) {
            Some(role) => (
                PrincipalArg::Given(role.to_owned()),
                Basis::PodIdentityAssociation,
            ),
            None => return unbound(Unbound::NoDefault(identity())),
        },
    };
    let PrincipalArg::Given(text) = who else {
        return Ok(caller(subject, access));
    };
    let mut who = parse(&text, &access.declared)?;
    if subject.choices.for_each_account
        && matches!(who.kind, Some(EntityKind::Role | EntityKind::User))
    {
        (who.home, who.arn) = (None, None);
    }
    Ok(Binding::To(who, basis))
}

/// A pod's role takes a role's ARN. `role/NAME` is what is left of one whose account is a placeholder.
fn is_role(text: &str) -> bool {
    let is_role = PrincipalName::parse(text).is_ok_and(|who| who.kind == Some(EntityKind::Role));
    is_role && !text.contains("assumed-role/")
}

/// As in an example's `123` or `ACCOUNT_ID`, which is no slip in a real account's number.
fn has_stand_in_account(text: &str) -> bool {
    Arn::parse(text).is_some_and(|arn| {
        let digits = arn.account.chars().filter(char::is_ascii_digit).count();
        arn.resource.starts_with("role/") && !arn.account.is_empty() && digits < 6
    })
}

fn caller(subject: &Subject, access: &AwsAccess) -> Binding<PrincipalName> {
    let Some(caller) = &access.account.caller else {
        return Binding::Unbound(Unbound::NoAwsCaller(subject.name.identity.clone()));
    };
    let basis = match (&access.signed_in, &subject.target.installer) {
        // Configs that name the same credentials share one session.
        (Basis::InstallerConfig(_), Some(Installer::Aws(own))) => {
            Basis::InstallerConfig(own.origin.clone())
        }
        (basis, _) => basis.clone(),
    };
    Binding::To(caller.who.clone(), basis)
}

/// An address in a plan or a template, or a name.
fn parse(text: &str, declared: &Declared) -> Result<PrincipalName> {
    if let Some(who) = declared.at_address(text) {
        return Ok(who);
    }
    match PrincipalName::parse(text) {
        Err(_) if text.contains('[') && declared.names().next().is_some() => {
            Err(Error::unknown("address", text, declared.names()))
        }
        parsed => parsed.and_then(|who| declared.require_one(&who).map(|()| who)),
    }
}

fn within_name_limit(who: &str) -> String {
    let start = who.rfind('/').map_or(0, |slash| slash + 1);
    who.get(..start + LONGEST_NAME).unwrap_or(who).to_owned()
}

/// Each principal once, with whether the user chose it as one that exists.
pub fn principals(bound: &[AwsBound]) -> BTreeMap<&PrincipalName, bool> {
    let mut principals = BTreeMap::new();
    for bound in bound {
        if let Some(who) = bound.principal() {
            *principals.entry(who).or_default() |=
                bound.subject.is_chosen() && !bound.details.is_created;
        }
    }
    principals
}

/// Why a principal of another account goes unread. That is a mistake if the user chose it, but only a limit otherwise.
pub fn elsewhere(
    who: &PrincipalName,
    is_chosen: bool,
    account: &Account,
) -> Result<Option<Unread>> {
    let why = match (&who.home, &account.home) {
        (Some(theirs), Some(ours)) if theirs != ours => format!(
            "{who} is not in the account being checked, {}",
            ours.account
        ),
        _ => return Ok(None),
    };
    if is_chosen {
        return Err(Error::new(why).cure("use credentials or files of its own account"));
    }
    Ok(Some(Unread::Failed(why)))
}

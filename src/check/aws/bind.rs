//! Which principal each identity is, and why. Checking the wrong one is as bad as checking none.

use std::sync::LazyLock;

use super::inquiry::{known_variables, place};
use crate::aws::account::Account;
use crate::aws::arn::{EntityKind, Who};
use crate::aws::import::Declared;
use crate::check::Job;
use crate::check::target::{Naming, Target};
use crate::model::{Cloud, Error, Fact, Result, Unread, text};

/// Stands for the holder of policy files when nobody says who that is.
static HOLDER: LazyLock<Who> = LazyLock::new(|| Who {
    kind: None,
    name: String::new(),
    home: None,
    arn: None,
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    Checked,
    /// The lead identities, and those that share a principal with one.
    OnePolicy,
}

pub struct Subject<'a> {
    pub target: Target<'a>,
    pub binding: Binding,
}

pub enum Binding {
    To {
        who: Who,
        how: String,
    },
    /// It holds the policy files, and nothing else is known of it.
    Holder,
    /// It is whoever signs in, and nobody has.
    Signer,
    /// Holds what would bind it.
    Unbound(String),
}

/// `signed_in` says whose credentials `account.caller` stands for.
pub fn bind<'a>(
    job: &'a Job,
    cover: Cover,
    account: &Account,
    declared: &Declared,
    signed_in: &str,
) -> Result<Vec<Subject<'a>>> {
    let widened = cover == Cover::OnePolicy && !job.has_bare_grants(Cloud::Aws);
    let targets = if widened {
        job.all_targets()
            .filter(|target| target.selection.workload.cloud == Cloud::Aws)
            .collect()
    } else {
        job.targets(Cloud::Aws)
    };
    let mut subjects = Vec::new();
    for target in targets {
        let known = known_variables(&place(&target, None, account)?);
        let has_needs = !target.needs(&known)?.is_empty();
        if has_needs
            || (target.is_asked_whole()
                && target
                    .selection
                    .unsupported(target.identity)
                    .next()
                    .is_some())
        {
            subjects.push(Subject {
                binding: binding(&target, account, declared, signed_in)?,
                target,
            });
        }
    }
    let joins_a_lead = |subject: &Subject<'_>| {
        subjects
            .iter()
            .any(|lead| lead.target.is_lead && lead.binding.is_same(&subject.binding))
    };
    let keep: Vec<bool> = subjects
        .iter()
        .map(|subject| !widened || subject.target.is_lead || joins_a_lead(subject))
        .collect();
    Ok(subjects
        .into_iter()
        .zip(keep)
        .filter_map(|(subject, keep)| keep.then_some(subject))
        .collect())
}

fn binding(
    target: &Target<'_>,
    account: &Account,
    declared: &Declared,
    signed_in: &str,
) -> Result<Binding> {
    let name = target.name();
    let (text, how) = match target.naming() {
        Naming::Flag { who, by } => (who.to_owned(), format!("named by {by}")),
        Naming::File(named) => (named.who.clone(), format!("named by {}", named.by)),
        Naming::Nobody => match super::trust::associated_role(target, account) {
            Some(role) => (role.to_owned(), "its Pod Identity association".to_owned()),
            None => {
                return Ok(Binding::Unbound(format!(
                    "It has no default principal; name one with --principal {name}=WHO"
                )));
            }
        },
        Naming::Catalog(template) => {
            match target
                .selection
                .fill(template, &known_variables(&place(target, None, account)?))?
                .as_slice()
            {
                [only] if only.unset.is_empty() => {
                    (within_name_limit(&only.text), "its default name".to_owned())
                }
                _ => {
                    let variables = text::join(template.variables(), " and ");
                    return Ok(Binding::Unbound(format!(
                        "Its default name, {template}, needs one value for {variables}; give it with --var, or use --principal {name}=WHO"
                    )));
                }
            }
        }
    };
    if text != "self" {
        let who = declared
            .at_address(&text)
            .map_or_else(|| parse(&text, declared), Ok)?;
        let is_by_name = target.job.member.is_some()
            && matches!(who.kind, Some(EntityKind::Role | EntityKind::User));
        return Ok(Binding::To {
            who: if is_by_name {
                Who {
                    home: None,
                    arn: None,
                    ..who
                }
            } else {
                who
            },
            how,
        });
    }
    Ok(account
        .caller
        .as_ref()
        .map_or(Binding::Signer, |caller| Binding::To {
            who: caller.who.clone(),
            how: signed_in.to_owned(),
        }))
}

fn parse(text: &str, declared: &Declared) -> Result<Who> {
    let is_address = text.contains('[') && declared.names().next().is_some();
    Who::parse(text).map_err(|error| {
        if is_address {
            Error::unknown("address", text, declared.names())
        } else {
            error
        }
    })
}

/// IAM's names stop at 64 characters, and a tool that builds one from parts, as ccoctl does, cuts it there.
fn within_name_limit(who: &str) -> String {
    let start = who.rfind('/').map_or(0, |slash| slash + 1);
    who.get(..start + 64).unwrap_or(who).to_owned()
}

impl Binding {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::To { who, .. }, Self::To { who: other, .. }) => who.could_be(other),
            (Self::Signer, Self::Signer) => true,
            _ => false,
        }
    }
}

impl Subject<'_> {
    /// The account's member that it is judged as.
    pub fn who(&self) -> Option<&Who> {
        match &self.binding {
            Binding::To { who, .. } => Some(who),
            Binding::Holder => Some(&HOLDER),
            Binding::Signer | Binding::Unbound(_) => None,
        }
    }

    pub fn is_named_by_flag(&self) -> bool {
        matches!(self.target.naming(), Naming::Flag { .. })
    }

    /// For a principal of another account: a mistake in a flag, but only a limit when a file names it.
    pub fn elsewhere<T>(&self, account: &Account) -> Result<Option<Fact<T>>> {
        let homes = self
            .who()
            .and_then(|who| Some((who, who.home.as_ref()?, account.home.as_ref()?)));
        let Some((who, _, home)) = homes.filter(|(_, theirs, ours)| theirs != ours) else {
            return Ok(None);
        };
        let why = format!(
            "{who} is not in the account being checked, {}",
            home.account
        );
        if self.is_named_by_flag() {
            Err(Error::new(why).cure("use credentials or files of its own account"))
        } else {
            Ok(Some(Fact::Unread(Unread::Failed(why))))
        }
    }
}

/// One subject for each principal, a flag's where there is one.
pub fn distinct<'s, 'a>(subjects: &'s [Subject<'a>]) -> Vec<(&'s Who, &'s Subject<'a>)> {
    let mut bound: Vec<_> = subjects
        .iter()
        .filter_map(|subject| Some((subject.who()?, subject)))
        .collect();
    bound.sort_by_key(|(who, subject)| (*who, !subject.is_named_by_flag()));
    bound.dedup_by_key(|(who, _)| *who);
    bound
}

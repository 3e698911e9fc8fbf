//! What the user says about identities: which to check, who they are, and what their requests carry.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use indexmap::IndexSet;

use super::focus::Focus;
use crate::model::{
    ContextValue, Error, IdentityName, MissingContext, NeedContext, Origin, Phases, PrincipalArg,
    Result, split_identity,
};

/// The choices of one check, wherever they were written.
#[derive(Clone, Default)]
pub struct Choices {
    /// None means all.
    pub identities: IdentitySet,
    pub principals: PrincipalFlags,
    pub project: Option<ProjectChoices>,
    pub context: Vec<ContextFlag>,
    pub missing_context: MissingContext,
    /// When the requests are made.
    pub now: jiff::Timestamp,
    /// None means all.
    pub phases: Phases,
    /// The check's name, where a project file has several.
    pub check: Option<String>,
    /// The file to point at for an identity that has none of its own.
    pub origin: Option<Origin>,
    /// This is one account among many, so an ARN names a principal only by its name.
    pub for_each_account: bool,
    /// A grant is to hold for the cluster's own resources only.
    pub is_tagged: bool,
    /// What a later round of waiting asks about.
    pub focus: Option<Focus>,
    /// The report need not list the findings that are plainly allowed.
    pub counts_allowed: bool,
}

/// A project file's principals, which yield to flags. One with no identity stays with the file's own `identities`.
#[derive(Clone)]
pub struct ProjectChoices {
    pub origin: Origin,
    pub principals: PrincipalFlags,
    pub identities: IdentitySet,
}

/// `[[WORKLOAD/]IDENTITY=]WHO`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PrincipalFlag {
    pub identity: Option<IdentityName>,
    pub who: PrincipalArg,
}

/// `[IDENTITY/]KEY=VALUE`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ContextFlag {
    pub identity: Option<String>,
    pub key: String,
    pub value: String,
}

/// Names of identities, with or without their workloads.
#[derive(Clone, Default)]
pub struct IdentitySet(IndexSet<IdentityName>);

/// Who each identity is said to be.
#[derive(Clone, Default)]
pub struct PrincipalFlags {
    named: HashMap<IdentityName, PrincipalArg>,
    /// For the main identities.
    bare: Option<PrincipalArg>,
}

/// The two ways to write an identity, the more exact first.
pub(super) fn spellings(workload: &str, identity: &str) -> [IdentityName; 2] {
    [Some(workload.to_owned()), None].map(|workload| IdentityName {
        workload,
        identity: identity.to_owned(),
    })
}

impl Choices {
    /// The condition keys given to an identity. Its own replace those for everyone, and a repeated key is a list.
    pub(super) fn context_of(&self, identity: &str) -> NeedContext {
        let flags = |owner: Option<&str>| -> Vec<&ContextFlag> {
            self.context
                .iter()
                .filter(|flag| flag.identity.as_deref() == owner)
                .collect()
        };
        let values = |flags: &[&ContextFlag], key: &str| -> Vec<String> {
            flags
                .iter()
                .filter(|flag| flag.key.eq_ignore_ascii_case(key))
                .map(|flag| flag.value.clone())
                .collect()
        };
        let (common, own) = (flags(None), flags(Some(identity)));
        let mut context = NeedContext::new();
        for flag in common.iter().chain(&own) {
            let mut given = values(&own, &flag.key);
            if given.is_empty() {
                given = values(&common, &flag.key);
            }
            context.insert(flag.key.clone(), ContextValue::of(given));
        }
        context
    }
}

impl IdentitySet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &IdentityName> {
        self.0.iter()
    }

    /// Whether some name means this identity of this workload.
    pub fn names(&self, workload: &str, identity: &str) -> bool {
        spellings(workload, identity)
            .iter()
            .any(|name| self.0.contains(name))
    }
}

impl From<&[IdentityName]> for IdentitySet {
    fn from(names: &[IdentityName]) -> Self {
        Self(names.iter().cloned().collect())
    }
}

impl PrincipalFlags {
    /// Who a flag that names this identity says it is.
    pub(super) fn naming(&self, workload: &str, identity: &str) -> Option<&PrincipalArg> {
        spellings(workload, identity)
            .iter()
            .find_map(|name| self.named.get(name))
    }

    /// The same, or for a main identity what a flag with no identity says.
    pub(super) fn of(
        &self,
        workload: &str,
        identity: &str,
        is_lead: bool,
    ) -> Option<&PrincipalArg> {
        match self.naming(workload, identity) {
            None if is_lead => self.bare.as_ref(),
            named => named,
        }
    }
}

impl From<&[PrincipalFlag]> for PrincipalFlags {
    fn from(flags: &[PrincipalFlag]) -> Self {
        let mut all = Self::default();
        for PrincipalFlag { identity, who } in flags.iter().cloned() {
            match identity {
                Some(name) => all.named.insert(name, who),
                None => all.bare.replace(who),
            };
        }
        all
    }
}

impl FromStr for PrincipalFlag {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // IAM's names may hold `=`, and so may the key in a Terraform address.
        let is_principal = ["arn:", "role/", "user/"]
            .iter()
            .any(|start| text.starts_with(start));
        let (identity, who) = match text.split_once('=') {
            Some((identity, who)) if !is_principal && !identity.contains('[') => {
                (Some(identity.into()), who)
            }
            _ => (None, text),
        };
        if who.is_empty() {
            return Err(Error::new(format!("`--principal {text}` names nobody"))
                .cure("give an ARN, a name, an object id, or self"));
        }
        Ok(Self {
            identity,
            who: who.into(),
        })
    }
}

impl FromStr for ContextFlag {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((key, value)) = text
            .split_once('=')
            .filter(|(key, _)| key.contains([':', '@']))
        else {
            return Err(
                Error::new(format!("`{text}` is not a condition key with its value"))
                    .cure("write it like aws:MultiFactorAuthPresent=true"),
            );
        };
        let (identity, key) = split_identity(key);

        Ok(Self {
            identity: identity.map(str::to_owned),
            key: key.to_owned(),
            value: value.to_owned(),
        })
    }
}

impl fmt::Display for PrincipalFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(identity) = &self.identity {
            write!(f, "{identity}=")?;
        }
        self.who.fmt(f)
    }
}

impl fmt::Display for ContextFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(identity) = &self.identity {
            write!(f, "{identity}/")?;
        }
        write!(f, "{}={}", self.key, self.value)
    }
}

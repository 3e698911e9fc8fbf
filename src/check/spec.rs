//! One check, as asked for.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use super::estate::EstateSpec;
use super::{Ask, AzureSpec};
use crate::aws::keys::MissingContext;
use crate::catalog::Variables;
use crate::model::{Cause, Error, Origin, Phases, Result, text};

#[derive(Debug, Clone, Default)]
pub struct CheckSpec {
    pub workloads: Vec<String>,
    pub files: Vec<PathBuf>,
    /// The question of `iamready can`, in place of workloads and files.
    pub ask: Option<Ask>,
    pub catalogs: Vec<PathBuf>,
    pub features: BTreeMap<String, bool>,
    pub variables: Variables,
    /// None means all.
    pub identities: Vec<IdentityName>,
    /// None means all.
    pub phases: Phases,

    /// None means live.
    pub against: Vec<PathBuf>,
    pub boundary: Option<PathBuf>,
    pub scps: Vec<PathBuf>,
    pub principals: Vec<PrincipalFlag>,
    pub context: Vec<ContextFlag>,
    pub missing_context: Option<MissingContext>,
    pub profile: Option<String>,
    pub region: Option<String>,
    pub timeout: Option<Duration>,
    pub concurrency: Option<usize>,
    pub azure: AzureSpec,
    pub estate: EstateSpec,

    /// The causes of `unknown` that do not fail it.
    pub allow_unknown: Vec<Cause>,
    /// The project file, if it is not the usual one.
    pub config: Option<PathBuf>,
    /// The names of the project's checks to run. None means all.
    pub only: Vec<String>,
    pub project: Option<Box<InProject>>,
}

/// What is particular to a check that a project file describes.
#[derive(Debug, Clone)]
pub struct InProject {
    pub origin: Origin,
    /// `None` when it is the only one.
    pub name: Option<String>,
    /// These yield to flags, and a bare one stays with the file's own `identities`.
    pub principals: Vec<PrincipalFlag>,
    pub identities: Vec<IdentityName>,
    /// What the command line added.
    pub flags: CheckSpec,
}

/// `[WORKLOAD/]IDENTITY`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IdentityName {
    pub workload: Option<String>,
    pub identity: String,
}

/// `[[WORKLOAD/]IDENTITY=]WHO`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PrincipalFlag {
    pub identity: Option<IdentityName>,
    pub who: String,
}

/// `[IDENTITY/]KEY=VALUE`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ContextFlag {
    pub identity: Option<String>,
    pub key: String,
    pub value: String,
}

impl CheckSpec {
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs(60))
    }

    pub fn concurrency(&self) -> usize {
        self.concurrency.unwrap_or(16)
    }

    pub fn missing_context(&self) -> MissingContext {
        self.missing_context.unwrap_or_default()
    }

    /// Its name among a project's several checks.
    pub fn label(&self) -> Option<String> {
        self.project.as_ref()?.name.clone()
    }

    /// What has to be typed to run this check alone.
    pub fn as_typed(&self) -> Self {
        match &self.project {
            Some(project) => Self {
                only: Vec::from_iter(project.name.clone()),
                ..project.flags.clone()
            },
            None => self.clone(),
        }
    }

    /// A command with these flags, ready to paste.
    pub fn command(&self, verb: &str, last: &[&str]) -> String {
        let paths = |paths: &[PathBuf]| texts(paths.iter().map(|path| path.display()));
        let features = |wanted| {
            texts(
                self.features
                    .iter()
                    .filter(|(_, on)| **on == wanted)
                    .map(|(name, _)| name),
            )
        };
        let flags = [
            ("--config", paths(self.config.as_slice())),
            ("--only", self.only.clone()),
            ("-f", paths(&self.files)),
            (
                "--resource",
                self.ask
                    .iter()
                    .flat_map(|ask| ask.resources.clone())
                    .collect(),
            ),
            ("--catalog", paths(&self.catalogs)),
            ("--with", features(true)),
            ("--without", features(false)),
            (
                "--var",
                self.variables
                    .iter()
                    .flat_map(|(name, values)| {
                        values.iter().map(move |value| format!("{name}={value}"))
                    })
                    .collect(),
            ),
            ("--phase", texts(&self.phases)),
            ("--against", paths(&self.against)),
            ("--boundary", paths(self.boundary.as_slice())),
            ("--scp", paths(&self.scps)),
            ("--principal", texts(&self.principals)),
            ("--context", texts(&self.context)),
            ("--missing-context", names(self.missing_context)),
            ("--profile", texts(&self.profile)),
            ("--region", texts(&self.region)),
        ];
        let flags: Vec<_> = flags
            .into_iter()
            .chain(self.azure.flags())
            .chain(self.estate.flags())
            .chain([("--identity", texts(&self.identities))])
            .collect();
        let operands = self
            .ask
            .as_ref()
            .map_or(&self.workloads, |ask| &ask.actions);
        let mut words = [texts(["iamready", verb]), operands.clone()].concat();
        for (flag, value) in flags
            .iter()
            .flat_map(|(flag, values)| values.iter().map(move |value| (flag, value)))
        {
            words.extend(if value.starts_with('-') && value != "-" {
                vec![format!("{flag}={value}")]
            } else {
                texts([flag, value.as_str()])
            });
        }
        text::shell_command([words, texts(last)].concat())
    }
}

/// A choice as the command line spells it.
pub(super) fn names(choice: Option<impl clap::ValueEnum>) -> Vec<String> {
    choice
        .and_then(|choice| choice.to_possible_value())
        .iter()
        .map(|value| value.get_name().to_owned())
        .collect()
}

fn texts<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

impl IdentityName {
    pub fn names(&self, workload: &str, identity: &str) -> bool {
        self.identity == identity && self.workload.as_ref().is_none_or(|name| name == workload)
    }
}

impl From<&str> for IdentityName {
    fn from(text: &str) -> Self {
        let (workload, identity) = text
            .split_once('/')
            .map_or((None, text), |(workload, identity)| {
                (Some(workload), identity)
            });
        Self {
            workload: workload.map(str::to_owned),
            identity: identity.to_owned(),
        }
    }
}

impl FromStr for PrincipalFlag {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // IAM's names may hold `=`, and so may the key in a Terraform address.
        let is_principal = ["arn:", "role/", "user/"]
            .iter()
            .any(|start| text.starts_with(start));
        let (identity, who) = text
            .split_once('=')
            .filter(|(before, _)| !is_principal && !before.contains('['))
            .map_or((None, text), |(identity, who)| (Some(identity), who));
        if who.is_empty() {
            return Err(Error::new(format!("`--principal {text}` names nobody"))
                .cure("give an ARN, a name, an object id, or self"));
        }
        Ok(Self {
            identity: identity.map(IdentityName::from),
            who: who.to_owned(),
        })
    }
}

impl FromStr for ContextFlag {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || {
            Error::new(format!("`{text}` is not a condition key with its value"))
                .cure("write it like aws:MultiFactorAuthPresent=true")
        };
        let (key, value) = text
            .split_once('=')
            .filter(|(key, _)| key.contains(':'))
            .ok_or_else(malformed)?;
        // Keys hold slashes too: aws:RequestTag/team, an OIDC issuer's, and Azure's @Request[…/…].
        let scoped = key
            .split_once('/')
            .filter(|(prefix, _)| !prefix.contains([':', '.', '@']));
        let (identity, key) = scoped.map_or((None, key), |(identity, key)| {
            (Some(identity.to_owned()), key)
        });
        Ok(Self {
            identity,
            key: key.to_owned(),
            value: value.to_owned(),
        })
    }
}

impl fmt::Display for IdentityName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.workload
            .iter()
            .try_for_each(|workload| write!(f, "{workload}/"))?;
        f.write_str(&self.identity)
    }
}

impl fmt::Display for PrincipalFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.identity
            .iter()
            .try_for_each(|identity| write!(f, "{identity}="))?;
        f.write_str(&self.who)
    }
}

impl fmt::Display for ContextFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.identity
            .iter()
            .try_for_each(|identity| write!(f, "{identity}/"))?;
        write!(f, "{}={}", self.key, self.value)
    }
}

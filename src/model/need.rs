//! What an identity is about to do.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{NeedContext, Origin, Ownership, Request};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Cloud {
    Aws,
    Azure,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Create,
    Run,
    Update,
    Delete,
}

pub type Phases = BTreeSet<Phase>;

impl Phase {
    pub fn all() -> Phases {
        [Self::Create, Self::Run, Self::Update, Self::Delete].into()
    }
}

/// A resource or scope after its variables are filled in.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    /// Holds a `*` in place of each unset variable.
    pub text: String,
    pub unset: BTreeSet<String>,
}

impl Pattern {
    /// The variables that would name its resource, and not just say where that is. Fields of manifests are none.
    pub fn unset_names(&self) -> impl Iterator<Item = &String> {
        let places = ["account", "region", "subscription"];
        (self.unset.iter()).filter(move |it| !it.contains('.') && !places.contains(&it.as_str()))
    }

    /// Whether a plan or template gives it a name that could not be told, so that a Deny on some name may be on its own.
    pub fn has_hidden_name(&self) -> bool {
        self.unset.contains("self.other")
    }
}

impl From<&str> for Pattern {
    fn from(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            unset: BTreeSet::new(),
        }
    }
}

/// How sure it is that an install stops without a call. Ordered from most to least.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Certainty {
    #[default]
    Certain,
    /// A refusal is `unknown`.
    Possible,
    /// The caller carries on if it is refused. A policy grants it, and a check does not insist.
    Tolerated,
}

/// When the lack of a grant shows. Ordered from last to first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Bite {
    /// The cluster is created without it, and something fails afterwards.
    Later,
    /// The cluster is not created without it, so it has to be granted first.
    AtCreation,
}

/// Who makes a call that no grant to the identity has a part in.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Actor {
    /// The identity itself, whose own policies are another need's concern.
    Itself,
    /// A service principal, or the ARN of a service-linked role.
    Service(String),
}

/// Actions that an identity will call, on what, and why.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Need {
    pub reason: Arc<str>,
    pub actions: Vec<String>,
    /// Azure's data plane.
    pub data_actions: Vec<String>,
    /// ARN patterns, or Azure scopes.
    pub resources: Vec<Pattern>,
    pub context: NeedContext,
    /// On AWS, who makes the call, where only the resource's own policy decides it.
    pub by: Option<Actor>,
    /// What the user's files say of its calls, and of others.
    pub requests: Vec<Arc<Request>>,
    /// The tags by which its resources are known to be the cluster's. Each bears one of them.
    pub ownership: Vec<Arc<Ownership>>,
    /// Where the call is made, when a manifest says that it is not the run's region.
    pub region: Option<String>,
    pub phases: Phases,
    pub certainty: Certainty,
    pub source: Option<Arc<str>>,
    pub inferred: bool,
    /// The platform makes this grant by itself when it creates the cluster.
    pub granted_by_platform: bool,
    pub bites: Option<Bite>,
    /// It was imported from a policy or asked by `can`, so it means these resources and no others.
    pub verbatim: bool,
    /// The user's manifest or file that causes it.
    pub origin: Option<Origin>,
}

impl Need {
    /// Whether it stands for a statement of somebody's policy.
    pub fn is_from_a_policy(&self) -> bool {
        self.verbatim && self.origin.is_some()
    }

    /// One action on one resource, and nothing else.
    pub fn asked(action: &str, resource: &str) -> Self {
        Self {
            actions: vec![action.to_owned()],
            resources: vec![resource.into()],
            verbatim: true,
            ..Self::default()
        }
    }
}

impl fmt::Display for Cloud {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Aws => "aws",
            Self::Azure => "azure",
        })
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Create => "create",
            Self::Run => "run",
            Self::Update => "update",
            Self::Delete => "delete",
        })
    }
}

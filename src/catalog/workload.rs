//! A workload at one version, with its sets written out.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

use super::request_rule::RequestRule;
use super::{Guard, POD_IDENTITY, RunsOn, TRUST_VARIABLES, Template, Tool};
use crate::model::{Bite, Certainty, Cloud, Origin, OwnedTypes, Phase, Phases, Step};

/// The feature that every workload with `kinds` has: check what any field could need, with no manifest.
pub const ALL_FIELDS: &str = "all-fields";

/// Variables that every workload of a cloud has without declaring them.
pub const AWS_VARIABLES: [&str; 4] = ["partition", "region", "account", "dns-suffix"];
const AZURE_VARIABLES: [&str; 1] = ["subscription"];

#[derive(Debug, Clone)]
pub struct Workload {
    pub name: String,
    pub cloud: Cloud,
    pub about: String,
    pub version: Option<String>,
    pub versions: Vec<String>,
    pub variables: IndexMap<String, Variable>,
    pub features: IndexMap<String, Feature>,
    /// The first is the main one.
    pub identities: Vec<Identity>,
    pub unseen: Vec<String>,
    pub after_fix: Option<Step>,
    pub origin: Origin,
    pub built_in: bool,
}

#[derive(Debug, Clone)]
pub struct Variable {
    pub about: String,
    pub default: Option<Template>,
    pub origin: Origin,
    pub used: bool,
}

#[derive(Debug, Clone)]
pub struct Feature {
    pub about: String,
    pub default: bool,
    /// `policy --tagged` switches it on.
    pub with_tagged: bool,
    pub origin: Origin,
    pub used: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Identity {
    pub name: String,
    pub about: String,
    pub principal: Option<DefaultPrincipal>,
    pub runs_on: Option<RunsOn>,
    /// Open when this deployment creates the principal.
    pub created: Option<Guard>,
    /// What the role's name will look like, where `principal` does not say.
    pub created_name: Option<Template>,
    pub created_boundary: Option<Template>,
    pub if_missing: Option<Step>,
    pub guard: Guard,
    pub rules: Vec<Rule>,
    /// By `GROUP/Kind`.
    pub kinds: IndexMap<String, KindRules>,
}

/// Who an identity is, unless a flag or a file says otherwise.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DefaultPrincipal {
    /// Whoever is signed in.
    Caller,
    Named(Template),
}

impl DefaultPrincipal {
    /// How a workload file writes [`Self::Caller`].
    pub(super) const CALLER: &str = "self";
}

impl fmt::Display for DefaultPrincipal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Caller => f.write_str(Self::CALLER),
            Self::Named(name) => name.fmt(f),
        }
    }
}

#[derive(Debug, Clone)]
pub struct KindRules {
    pub fields_unseen: bool,
    pub requests: Vec<RequestRule>,
    pub rules: Vec<Rule>,
}

/// A need before features, variables and manifests are applied. See [`crate::model::Need`] for the fields.
#[derive(Debug, Clone)]
pub struct Rule {
    pub guard: Guard,
    pub reason: Arc<str>,
    pub actions: Vec<String>,
    pub data_actions: Vec<String>,
    pub resources: Vec<Template>,
    pub context: Vec<(Template, ValueTemplate)>,
    pub by: Option<Template>,
    pub ownership: Vec<Arc<OwnershipRule>>,
    pub phases: Phases,
    pub source: Option<Arc<str>>,
    pub inferred: bool,
    pub certainty: Certainty,
    /// Its calls carry the tags of a plan's or template's resource.
    pub is_tagged: bool,
    pub granted_by_platform: bool,
    pub bites: Option<Bite>,
    pub verbatim: bool,
    pub origin: Option<Origin>,
}

/// A [`crate::model::Ownership`] before features and variables are applied.
#[derive(Debug)]
pub struct OwnershipRule {
    pub guard: Guard,
    pub tag: Template,
    pub value: Template,
    pub of: Arc<OwnedTypes>,
    pub source: Option<String>,
    pub origin: Origin,
}

#[derive(Debug, Clone)]
pub enum ValueTemplate {
    Absent,
    /// The request carries the key, with any value.
    Present,
    One(Template),
    Many(Vec<Template>),
}

impl Workload {
    /// A workload with nothing but identities, as made from a user's policy or question.
    pub fn new(name: &str, cloud: Cloud, identities: Vec<Identity>, origin: Origin) -> Self {
        Self {
            name: name.to_owned(),
            cloud,
            about: String::new(),
            version: None,
            versions: Vec::new(),
            variables: IndexMap::new(),
            features: IndexMap::new(),
            identities,
            unseen: Vec::new(),
            after_fix: None,
            origin,
            built_in: false,
        }
    }

    /// Gives a workload that has no file a variable.
    pub fn declare_variable(&mut self, name: &str, about: &str, default: Option<Template>) {
        let variable = Variable {
            about: about.to_owned(),
            default,
            origin: self.origin.clone(),
            used: true,
        };
        self.variables.insert(name.to_owned(), variable);
    }

    /// Every name that `--var` may set.
    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        let given: &[&str] = if self.cloud == Cloud::Aws {
            &AWS_VARIABLES
        } else {
            &AZURE_VARIABLES
        };
        let runs_on = || {
            self.identities
                .iter()
                .filter_map(|identity| self.runs_on(identity))
        };
        let of_trust = TRUST_VARIABLES
            .into_iter()
            .filter(|name| self.cloud == Cloud::Aws || *name != "assumed-by")
            .filter(move |_| runs_on().next().is_some());
        let cluster = (!self.variables.contains_key("cluster")
            && runs_on().any(|way| *way == RunsOn::EksPod || self.cloud == Cloud::Azure))
        .then_some("cluster");
        self.variables
            .keys()
            .map(String::as_str)
            .chain(given.iter().copied())
            .chain(of_trust)
            .chain(cluster)
    }

    /// Every name that `--with` may switch on.
    pub fn feature_names(&self) -> impl Iterator<Item = &str> {
        let has_pod = self.cloud == Cloud::Aws && self.pod_identities().next().is_some();
        self.features
            .keys()
            .map(String::as_str)
            .chain(has_pod.then_some(POD_IDENTITY))
    }

    /// An only identity that does not say may be a pod's: nothing is checked until the variables describe one.
    pub fn runs_on<'a>(&self, identity: &'a Identity) -> Option<&'a RunsOn> {
        let may_be_pod =
            self.cloud == Cloud::Aws && self.identities.len() == 1 && self.tool().is_none();
        identity
            .runs_on
            .as_ref()
            .or(may_be_pod.then_some(&RunsOn::Pod))
    }

    /// Whose deployer it is about, if a plan or template gives its needs.
    pub fn tool(&self) -> Option<Tool> {
        Tool::of_workload(&self.name)
    }

    /// The identities that are, or may be, a pod's.
    pub fn pod_identities(&self) -> impl Iterator<Item = &Identity> {
        let is_pod = |identity: &&Identity| self.runs_on(identity).is_some_and(RunsOn::is_pod);
        self.identities.iter().filter(is_pod)
    }

    /// Whether the catalog says how its resources are told from other clusters'.
    pub fn has_ownership(&self) -> bool {
        let mut rules = self.identities.iter().flat_map(Identity::all_rules);
        rules.any(|(_, rule)| !rule.ownership.is_empty())
    }

    pub fn knows_kind(&self, kind: &str) -> bool {
        self.identities
            .iter()
            .any(|identity| identity.kinds.contains_key(kind))
    }
}

impl Identity {
    /// Whether it is whoever is signed in, unless a flag or a file says otherwise.
    pub fn is_caller(&self) -> bool {
        self.principal == Some(DefaultPrincipal::Caller)
    }

    /// Whether nothing is known of what it does, so that only its role and that role's trust are checked.
    pub fn is_only_assumed(&self) -> bool {
        self.rules.is_empty()
            && self.kinds.is_empty()
            && self.runs_on.as_ref().is_some_and(RunsOn::is_pod)
    }

    /// The name that its workload gives its principal.
    pub fn principal_template(&self) -> Option<&Template> {
        match self.principal.as_ref()? {
            DefaultPrincipal::Caller => None,
            DefaultPrincipal::Named(name) => Some(name),
        }
    }

    /// Its own rules, then those of each kind with that kind's name.
    pub fn all_rules(&self) -> impl Iterator<Item = (Option<&str>, &Rule)> {
        let of_kinds = self
            .kinds
            .iter()
            .flat_map(|(kind, of)| of.rules.iter().map(|rule| (Some(kind.as_str()), rule)));
        self.rules.iter().map(|rule| (None, rule)).chain(of_kinds)
    }
}

impl Rule {
    /// A rule that always applies and means exactly these resources.
    pub fn verbatim(reason: String, actions: Vec<String>, resources: Vec<Template>) -> Self {
        Self {
            guard: Guard::default(),
            reason: reason.into(),
            actions,
            data_actions: Vec::new(),
            resources,
            context: Vec::new(),
            by: None,
            ownership: Vec::new(),
            phases: Phase::all(),
            source: None,
            inferred: false,
            certainty: Certainty::Certain,
            is_tagged: false,
            granted_by_platform: false,
            bites: None,
            verbatim: true,
            origin: None,
        }
    }
}

//! One identity of one target: what it needs, and who it is said to be.

use std::sync::Arc;

use super::choices::Choices;
use super::focus::Asked;
use super::target::{Target, TargetKind};
use crate::catalog::{
    DefaultPrincipal, Identity, MainIdentity, NamedPrincipal, Object, POD_IDENTITY, PodAccount,
    RunsOn, Selection, Template, Variables,
};
use crate::model::reason::Basis;
use crate::model::{
    CheckedIdentity, Cloud, ContextValue, Finding, IdentityName, MissingContext, Need, NeedContext,
    Origin, Pattern, Phase, PrincipalArg, Rerun, Result, Standing, Step, SubjectId, SubjectName,
    split_identity,
};

/// What is bound to a principal and judged.
#[derive(Clone)]
pub struct Subject {
    /// Without its account, which only binding tells.
    pub id: SubjectId,
    pub name: SubjectName,
    pub about: String,
    /// The user names it, or names none and it is its workload's main identity.
    pub is_lead: bool,
    pub principal: PrincipalRef,
    pub asked: Asked,
    pub target: Arc<Target>,
    pub choices: Arc<Choices>,
    /// Its place among its target's identities.
    pub(super) position: usize,
    /// Those that a principal with no identity is for.
    pub(super) main_identities: Arc<[IdentityName]>,
}

/// Who says which principal an identity is. Flags beat the project file, which beats other files, which beat the catalog.
#[derive(Clone)]
pub enum PrincipalRef {
    /// The user, by a flag or in the project file.
    Chosen {
        who: PrincipalArg,
        basis: Basis,
    },
    /// A config or a manifest.
    InFile {
        who: String,
        file: Origin,
    },
    /// The same, by a placeholder or a Secret.
    Withheld(Origin),
    /// The workload runs as whoever signs in.
    Caller,
    /// The workload has a usual name for it.
    Default(Template),
    Nobody,
}

impl PrincipalRef {
    /// What the files and the catalog say of the identity at this place in a target.
    pub(super) fn of_target(target: &Target, position: usize) -> Self {
        let selection = match &target.kind {
            TargetKind::Deployment(selection) => selection,
            TargetKind::Question { .. } => return Self::Caller,
            TargetKind::ClusterAccess { .. } => return Self::Nobody,
        };
        let Some(identity) = selection.workload.identities.get(position) else {
            return Self::Nobody;
        };
        match (
            selection.principals.get(&identity.name),
            &identity.principal,
        ) {
            (Some(NamedPrincipal { who: Some(who), by }), _) => Self::InFile {
                who: who.clone(),
                file: by.clone(),
            },
            (Some(NamedPrincipal { who: None, by }), _) => Self::Withheld(by.clone()),
            (None, Some(DefaultPrincipal::Caller)) => Self::Caller,
            (None, Some(DefaultPrincipal::Named(template))) => Self::Default(template.clone()),
            (None, None) => Self::Nobody,
        }
    }
}

impl Subject {
    /// What the catalog says of it; `None` unless it is part of a workload.
    pub fn in_workload(&self) -> Option<(&Selection, &Identity)> {
        let selection = self.target.selection()?;
        Some((selection, selection.workload.identities.get(self.position)?))
    }

    /// What is asked of it. `known` holds the variables that were discovered.
    pub fn needs(&self, known: &Variables) -> Result<Vec<Need>> {
        Ok(self.asked.narrow(self.unnarrowed_needs(known)?))
    }

    /// The same before the run's focus leaves some actions out.
    pub fn unnarrowed_needs(&self, known: &Variables) -> Result<Vec<Need>> {
        match self.asked {
            Asked::Nothing => Ok(Vec::new()),
            Asked::Everything | Asked::Actions(_) => self.needs_up_to(usize::MAX, known),
        }
    }

    /// Whether anything is asked of it.
    pub fn has_needs(&self, known: &Variables) -> Result<bool> {
        let enough = match self.asked {
            Asked::Everything | Asked::Nothing => 1,
            Asked::Actions(_) => usize::MAX,
        };
        Ok(!self
            .asked
            .narrow(self.needs_up_to(enough, known)?)
            .is_empty())
    }

    fn needs_up_to(&self, enough: usize, known: &Variables) -> Result<Vec<Need>> {
        Ok(match (&self.target.kind, self.in_workload()) {
            (TargetKind::Question { needs, .. }, _) => needs.to_vec(),
            (_, Some((selection, identity))) if self.choices.phases.is_empty() => {
                selection.needs_up_to(enough, identity, known, &Phase::all())?
            }
            (_, Some((selection, identity))) => {
                selection.needs_up_to(enough, identity, known, &self.choices.phases)?
            }
            (_, None) => Vec::new(),
        })
    }

    /// The one name that its workload's template comes to, if it does.
    pub fn default_name(
        &self,
        template: &Template,
        known: &Variables,
    ) -> Result<Option<PrincipalArg>> {
        let Some(selection) = self.target.selection() else {
            return Ok(None);
        };
        Ok(match selection.fill(template, known)?.as_slice() {
            [Pattern { text, unset }] if unset.is_empty() => Some(text.as_str().into()),
            _ => None,
        })
    }

    /// The user's value beats its service account's, unless that account is all that there is to check.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let mut of_pod = self.pod().into_iter().flat_map(PodAccount::variables);
        let own = of_pod.find_map(|(variable, value)| (variable == name).then_some(value));
        let given = self.target.variable(name);
        if self.is_only_assumed() {
            own.or(given)
        } else {
            given.or(own)
        }
    }

    pub fn is_on(&self, feature: &str) -> bool {
        let by_association = self.pod().is_some_and(|pod| pod.is_by_association);
        (feature == POD_IDENTITY && by_association)
            || self
                .target
                .selection()
                .is_some_and(|selection| selection.is_on(feature))
    }

    /// The service account that files say it runs as.
    pub fn pod(&self) -> Option<&PodAccount> {
        let (selection, identity) = self.in_workload()?;
        selection.pods.get(&identity.name)
    }

    /// Whether it has no needs, and only its role and that role's trust are checked.
    pub fn is_only_assumed(&self) -> bool {
        self.in_workload()
            .is_some_and(|(_, identity)| identity.is_only_assumed())
    }

    /// Whether it is a service account that lies among other things.
    pub fn is_bystanding(&self) -> bool {
        let selection = self.target.selection();
        selection.is_some_and(|it| it.main == MainIdentity::Elsewhere)
    }

    /// Whether it stands for all the Pod Identity associations, or federated credentials, that are found.
    pub fn is_every_association(&self) -> bool {
        self.is_only_assumed() && self.pod().is_none()
    }

    /// Whether it applies a plan or a template.
    pub fn is_deployer(&self) -> bool {
        self.target.is_of_a_tool()
    }

    /// Whether the user says who it is.
    pub fn is_chosen(&self) -> bool {
        matches!(self.principal, PrincipalRef::Chosen { .. })
    }

    /// Whether its own deployment creates its principal.
    pub fn is_created(&self) -> bool {
        self.in_workload()
            .is_some_and(|(selection, identity)| selection.creates(identity))
    }

    /// Where its workload says that it runs.
    pub fn declared_runs_on(&self) -> Option<&RunsOn> {
        self.in_workload()?.1.runs_on.as_ref()
    }

    /// The same, but a lone AWS identity that does not say may be a pod.
    pub fn runs_on(&self) -> Option<&RunsOn> {
        match (&self.target.kind, self.in_workload()) {
            (
                TargetKind::Question {
                    cloud: Cloud::Aws, ..
                },
                _,
            ) => Some(&RunsOn::Pod),
            (_, Some((selection, identity))) => selection.workload.runs_on(identity),
            (_, None) => None,
        }
    }

    /// The manifests that count against it, and whose kinds its workload does not map.
    pub fn unsupported(&self) -> impl Iterator<Item = &Object> {
        self.in_workload()
            .into_iter()
            .flat_map(|(selection, identity)| selection.unsupported(identity))
    }

    /// A finding for each section of its config that its needs do not cover. They count against the main identity.
    pub fn unchecked_sections(&self) -> Vec<Finding> {
        match self.in_workload() {
            Some((selection, identity))
                if selection
                    .identities()
                    .next()
                    .is_some_and(|main| main.name == identity.name) =>
            {
                selection
                    .unchecked
                    .iter()
                    .map(|(why, origin)| Finding::of_unchecked(why, origin))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// How its workload says to create the principal, unless the user names another.
    pub fn if_missing(&self) -> Option<Step> {
        self.in_workload()
            .filter(|_| !self.is_chosen())?
            .1
            .if_missing
            .clone()
    }

    /// What its workload says to do once its gaps are closed.
    pub fn after_fix(&self) -> Option<Step> {
        self.target.selection()?.workload.after_fix.clone()
    }

    /// The condition keys that the user gives it, over those that its config does.
    pub fn context(&self) -> NeedContext {
        let mut context = self.choices.context_of(&self.id.identity);
        let of_config = self
            .target
            .selection()
            .into_iter()
            .flat_map(|selection| &selection.context);
        let (own, common): (Vec<_>, Vec<_>) = of_config
            .map(|(key, values)| (split_identity(key), values))
            .partition(|((identity, _), _)| identity.is_some());
        for ((identity, key), values) in own.into_iter().chain(common) {
            let is_given = context.keys().any(|given| given.eq_ignore_ascii_case(key));
            if !is_given && identity.is_none_or(|name| name == self.id.identity) {
                context.insert(key.to_owned(), ContextValue::of(values.clone()));
            }
        }
        context
    }

    pub fn missing_context(&self) -> MissingContext {
        self.choices.missing_context
    }

    /// How to run its check for it alone. `None` for a question, which no other command takes.
    pub fn rerun(&self) -> Option<Rerun> {
        self.target.selection()?;
        Some(Rerun {
            check: self.id.check.clone(),
            subject: self.name.clone(),
            main_identities: (!self.is_lead).then(|| self.main_identities.clone()),
            for_each_account: self.choices.for_each_account,
        })
    }

    /// Its entry in a report, before anything is found.
    pub fn unchecked(&self, standing: Standing) -> CheckedIdentity {
        let origin = match (&self.name.deployment, &self.target.origin) {
            (Some(_), Some(own)) => Some(own.clone()),
            _ => self.choices.origin.clone(),
        };
        CheckedIdentity {
            id: self.id.clone(),
            version: self
                .target
                .selection()
                .and_then(|selection| selection.workload.version.clone()),
            about: self.about.clone(),
            principal: None,
            basis: None,
            standing,
            judged_by: Vec::new(),
            trust: Vec::new(),
            origin,
            findings: Vec::new(),
            unlisted: 0,
        }
    }
}

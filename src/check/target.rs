//! One identity of one workload, and what a job says of it.

use std::sync::Arc;

use super::{IdentityName, Job, PrincipalFlag};
use crate::catalog::{Identity, Named, Selection, Template, Variables};
use crate::model::{Checked, ContextValue, Need, NeedContext, Origin, Result, Seat, Standing};

#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub job: &'a Job,
    pub selection: &'a Selection,
    pub identity: &'a Identity,
    /// `--identity` names it, or names none and it is its workload's main one.
    pub is_lead: bool,
}

/// Who says which principal an identity is.
pub enum Naming<'a> {
    /// A flag, or the project file in its place.
    Flag {
        who: &'a str,
        by: String,
    },
    File(&'a Named),
    Catalog(&'a Template),
    Nobody,
}

impl<'a> Target<'a> {
    pub(super) fn new(job: &'a Job, selection: &'a Selection, identity: &'a Identity) -> Self {
        let target = Self {
            job,
            selection,
            identity,
            is_lead: false,
        };
        Self {
            is_lead: target.leads(&job.spec.identities),
            ..target
        }
    }

    fn leads(&self, named: &[IdentityName]) -> bool {
        if named.is_empty() {
            let main = self.selection.identities().next();
            self.selection.has_no_main_identity
                || main.is_some_and(|main| main.name == self.identity.name)
        } else {
            named.iter().any(|name| self.is_named(name))
        }
    }

    /// Flags beat the project file, which beats other files, which beat the catalog.
    pub fn naming(&self) -> Naming<'a> {
        let spec = &self.job.spec;
        let by_flag = self
            .pick(&spec.principals, self.is_lead)
            .map(|who| Naming::Flag {
                who,
                by: "--principal".to_owned(),
            });
        let by_project = || {
            let project = spec.project.as_ref()?;
            let who = self.pick(&project.principals, self.leads(&project.identities))?;
            Some(Naming::Flag {
                who,
                by: project.origin.file.to_string(),
            })
        };
        let by_file = || {
            self.selection
                .principals
                .get(&self.identity.name)
                .map(Naming::File)
        };
        let by_catalog = || self.identity.principal.as_ref().map(Naming::Catalog);
        by_flag
            .or_else(by_project)
            .or_else(by_file)
            .or_else(by_catalog)
            .unwrap_or(Naming::Nobody)
    }

    /// The most exact one wins: `WORKLOAD/IDENTITY=`, then `IDENTITY=`, then a bare one.
    fn pick(&self, flags: &'a [PrincipalFlag], takes_bare: bool) -> Option<&'a str> {
        let fitting = flags.iter().filter(|flag| {
            flag.identity
                .as_ref()
                .map_or(takes_bare, |name| self.is_named(name))
        });
        fitting
            .max_by_key(|flag| flag.identity.as_ref().map(|name| name.workload.is_some()))
            .map(|flag| flag.who.as_str())
    }

    /// What the job asks of it. `known` holds the variables that were discovered.
    pub fn needs(&self, known: &Variables) -> Result<Vec<Need>> {
        let needs = self
            .selection
            .needs(self.identity, known, &self.job.phases())?;
        Ok(match &self.job.focus {
            Some(focus) => focus.narrow(&self.selection.workload.name, &self.identity.name, needs),
            None => needs,
        })
    }

    /// The first value that a flag or a file gives a variable.
    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.selection
            .variables
            .get(name)?
            .first()
            .map(String::as_str)
    }

    /// Whether the job asks about the identity itself, and not just about some of its actions.
    pub fn is_asked_whole(&self) -> bool {
        self.job
            .focus
            .as_ref()
            .is_none_or(|focus| focus.is_whole(&self.selection.workload.name, &self.identity.name))
    }

    /// As short as tells it from the run's other identities.
    pub fn name(&self) -> IdentityName {
        let is_shared = self
            .job
            .all_targets()
            .filter(|other| other.identity.name == self.identity.name)
            .nth(1)
            .is_some();
        IdentityName {
            workload: is_shared.then(|| self.selection.workload.name.clone()),
            identity: self.identity.name.clone(),
        }
    }

    /// The keys that `--context` gives it. Its own replace those for everyone, and a repeated key is a list.
    pub fn context(&self) -> NeedContext {
        let flags = |identity: Option<&'a String>| {
            self.job
                .spec
                .context
                .iter()
                .filter(move |flag| flag.identity.as_ref() == identity)
        };
        let own = Some(&self.identity.name);
        let mut context = NeedContext::new();
        for flag in flags(None).chain(flags(own)) {
            let values_for = |identity| {
                flags(identity)
                    .filter(|other| other.key.eq_ignore_ascii_case(&flag.key))
                    .map(|other| other.value.clone())
                    .collect::<Vec<_>>()
            };
            let values = Some(values_for(own))
                .filter(|values| !values.is_empty())
                .unwrap_or_else(|| values_for(None));
            context.insert(
                flag.key.clone(),
                if let [only] = values.as_slice() {
                    ContextValue::One(only.clone())
                } else {
                    ContextValue::Many(values)
                },
            );
        }
        context
    }

    /// Its entry in the report, before it is bound.
    pub fn unbound(&self, account: Option<String>) -> Checked {
        let (workload, spec) = (&self.selection.workload, &self.job.spec);
        let seat = Seat {
            workload: workload.name.clone(),
            identity: self.identity.name.clone(),
            account,
            check: spec.label(),
        };
        let first_file = || {
            spec.files
                .iter()
                .chain(&spec.against)
                .find(|path| path.is_file())
                .map(|path| Origin::file(path.to_string_lossy()))
        };
        Checked {
            seat: Arc::new(seat),
            origin: spec
                .project
                .as_ref()
                .map(|project| project.origin.clone())
                .or_else(first_file),
            version: workload.version.clone(),
            about: self.identity.about.clone(),
            principal: None,
            binding: None,
            standing: Standing::Unbound,
            judged_by: Vec::new(),
            trust: None,
            counted: 0,
        }
    }

    /// The run's command for this identity alone. `None` for a question, which no other command takes.
    pub fn command(&self, verb: &str, last: &[&str]) -> Option<String> {
        let mut spec = self.job.spec.as_typed();
        // A bare --principal would follow --identity to whom it was never meant for.
        if !self.is_lead {
            let (bare, named): (Vec<_>, Vec<_>) = spec
                .principals
                .into_iter()
                .partition(|flag| flag.identity.is_none());
            let takes_bare = |lead: &Target<'_>| {
                lead.is_lead
                    && !named
                        .iter()
                        .flat_map(|flag| &flag.identity)
                        .any(|name| lead.is_named(name))
            };
            let spelled_out = self
                .job
                .all_targets()
                .filter(takes_bare)
                .filter_map(|lead| {
                    Some(PrincipalFlag {
                        identity: Some(lead.name()),
                        who: bare.first()?.who.clone(),
                    })
                });
            spec.principals = spelled_out.chain(named.clone()).collect();
        }
        spec.identities = vec![self.name()];
        match &self.job.member {
            _ if spec.ask.is_some() => None,
            None => Some(spec.command(verb, last)),
            // Among many accounts, each has a fix of its own.
            Some(_) if last.contains(&"--missing") => Some(spec.command(
                verb,
                &[last, &["--out", &format!("fixes/{}", self.name())]].concat(),
            )),
            Some(_) => None,
        }
    }

    pub(super) fn is_named(&self, name: &IdentityName) -> bool {
        name.names(&self.selection.workload.name, &self.identity.name)
    }
}

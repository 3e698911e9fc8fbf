//! Every name in a check's flags has to mean something, or a typo would check less than was asked.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;

use super::inputs::Inputs;
use super::spec::CheckSpec;
use crate::model::{Error, IdentityName, Result, text};

/// The names that a check's flags may use.
pub struct KnownNames {
    pub features: BTreeSet<String>,
    pub variables: BTreeSet<String>,
    /// By workload.
    by_workload: IndexMap<String, BTreeSet<String>>,
    identities: BTreeSet<String>,
}

impl KnownNames {
    pub fn of(inputs: &Inputs) -> Self {
        let (mut features, mut variables) = (BTreeSet::new(), BTreeSet::new());
        let mut by_workload = IndexMap::new();
        for target in &inputs.targets {
            // Each plan has identities of its own, and each template its parameters.
            if !by_workload.contains_key(target.workload_name()) || target.is_of_a_tool() {
                features.extend(target.feature_names().map(str::to_owned));
                variables.extend(target.variable_names().into_iter().map(str::to_owned));
                let known: &mut BTreeSet<String> = by_workload
                    .entry(target.workload_name().to_owned())
                    .or_default();
                known.extend(target.identity_names().map(str::to_owned));
            }
        }
        for template in inputs
            .evidence
            .iter()
            .flat_map(|evidence| &evidence.templates)
        {
            variables.extend(template.parameter_names().map(str::to_owned));
        }
        let of_arm = inputs.evidence.iter().flat_map(|it| it.all_arm_templates());
        variables.extend(of_arm.flat_map(|template| template.variables.clone()));
        let identities = by_workload.values().flatten().cloned().collect();
        Self {
            features,
            variables,
            by_workload,
            identities,
        }
    }

    pub fn verify(&self, spec: &CheckSpec) -> Result<()> {
        self.verify_settings(spec)?;
        let in_project = spec.project.iter().flat_map(|project| &project.principals);
        let principals = spec
            .principals
            .iter()
            .chain(&spec.azure.member_of)
            .chain(in_project);
        for name in spec
            .identities
            .iter()
            .chain(principals.filter_map(|flag| flag.identity.as_ref()))
        {
            self.verify_identity(name)?;
        }
        for name in spec
            .context
            .iter()
            .filter_map(|flag| flag.identity.as_deref())
        {
            self.verify_identity(&name.into())?;
        }
        verify_one_principal_each(spec)
    }

    pub fn has_identity(&self, name: &IdentityName) -> bool {
        self.identities_of(name)
            .is_some_and(|identities| identities.contains(&name.identity))
    }

    fn identities_of(&self, name: &IdentityName) -> Option<&BTreeSet<String>> {
        match &name.workload {
            Some(workload) => self.by_workload.get(workload),
            None => Some(&self.identities),
        }
    }

    fn verify_identity(&self, name: &IdentityName) -> Result<()> {
        match self.identities_of(name) {
            Some(identities) if identities.contains(&name.identity) => Ok(()),
            Some(identities) => Err(Error::unknown("identity", &name.identity, identities)),
            None => Err(Error::unknown(
                "workload",
                name.workload.as_deref().unwrap_or_default(),
                self.by_workload.keys(),
            )),
        }
    }

    /// Each feature and variable applies to every workload that has its name, and has to fit at least one.
    fn verify_settings(&self, spec: &CheckSpec) -> Result<()> {
        if let Some(unknown) = spec
            .features
            .keys()
            .find(|name| !self.features.contains(*name))
        {
            return Err(Error::unknown("feature", unknown, &self.features));
        }
        if let Some(unknown) = spec
            .variables
            .keys()
            .find(|name| !self.variables.contains(*name))
        {
            return Err(Error::unknown("variable", unknown, &self.variables));
        }
        if let (Some(flag), Some(variable)) = (&spec.region, spec.variables.get("region"))
            && *variable != [flag.as_str()]
        {
            let variable = text::join(variable, " and ");
            return Err(Error::new(format!(
                "--region is {flag}, and the variable `region` is {variable}"
            ))
            .cure("give one of them"));
        }
        Ok(())
    }
}

fn verify_one_principal_each(spec: &CheckSpec) -> Result<()> {
    let mut first_flags = HashMap::new();
    for flag in &spec.principals {
        let first = *first_flags.entry(&flag.identity).or_insert(flag);
        if first.who != flag.who {
            return Err(Error::new(format!(
                "`--principal {first}` and `--principal {flag}` bind the same identity"
            ))
            .cure("keep one, or write IDENTITY=WHO"));
        }
    }
    Ok(())
}

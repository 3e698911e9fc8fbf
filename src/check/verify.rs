//! Every name in a job's flags has to mean something, or a typo would check less than was asked.

use std::collections::BTreeSet;

use super::target::Target;
use super::{IdentityName, Job};
use crate::model::{Cloud, Error, Result, text};

impl Job {
    /// Each feature and variable applies to every workload that has its name, and has to fit at least one.
    pub(super) fn verify_settings(&self) -> Result<()> {
        let (spec, features, variables) = (&self.spec, self.feature_names(), self.variable_names());
        if let Some(unknown) = spec
            .features
            .keys()
            .find(|name| !features.contains(name.as_str()))
        {
            return Err(Error::unknown("feature", unknown, features));
        }
        if let Some(unknown) = spec
            .variables
            .keys()
            .find(|name| !variables.contains(name.as_str()))
        {
            return Err(Error::unknown("variable", unknown, variables));
        }
        match spec.region.as_ref().zip(spec.variables.get("region")) {
            Some((flag, variable)) if *variable != [flag.as_str()] => {
                let variable = text::join(variable, " and ");
                Err(Error::new(format!(
                    "--region is {flag}, and the variable `region` is {variable}"
                ))
                .cure("give one of them"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn require_named_identities(&self, taking_part: &[Target<'_>]) -> Result<()> {
        match self
            .spec
            .identities
            .iter()
            .find(|name| !taking_part.iter().any(|target| target.is_named(name)))
        {
            Some(off) => Err(Error::new(format!(
                "the identity `{off}` takes no part with these features"
            ))
            .cure("switch its feature on; `iamready catalog show` says which")),
            None => Ok(()),
        }
    }

    pub(super) fn verify_identities(&self) -> Result<()> {
        let spec = &self.spec;
        let of_context = spec
            .context
            .iter()
            .filter_map(|flag| flag.identity.as_deref())
            .map(IdentityName::from);
        let of_principals = spec
            .principals
            .iter()
            .chain(&spec.azure.member_of)
            .chain(spec.project.iter().flat_map(|project| &project.principals))
            .filter_map(|flag| flag.identity.clone());
        spec.identities
            .iter()
            .cloned()
            .chain(of_principals)
            .chain(of_context)
            .try_for_each(|name| self.verify_identity(&name))?;
        // Discovery may switch one of Azure's on, so there this waits until after it.
        if !self.involves(Cloud::Azure) {
            self.require_named_identities(&self.all_targets().collect::<Vec<_>>())?;
        }
        let mut pairs = spec
            .principals
            .iter()
            .flat_map(|one| spec.principals.iter().map(move |other| (one, other)));
        match pairs.find(|(one, other)| one.identity == other.identity && one.who != other.who) {
            Some((one, other)) => Err(Error::new(format!(
                "`--principal {one}` and `--principal {other}` bind the same identity"
            ))
            .cure("keep one, or write IDENTITY=WHO")),
            None => Ok(()),
        }
    }

    pub(super) fn verify_identity(&self, name: &IdentityName) -> Result<()> {
        let workloads = || self.selections.iter().map(|selection| &selection.workload);
        let meant = || {
            workloads().filter(|workload| {
                name.workload
                    .as_ref()
                    .is_none_or(|wanted| *wanted == workload.name)
            })
        };
        let identities: BTreeSet<&String> = meant()
            .flat_map(|workload| &workload.identities)
            .map(|identity| &identity.name)
            .collect();
        match &name.workload {
            Some(wanted) if identities.is_empty() => Err(Error::unknown(
                "workload",
                wanted,
                workloads().map(|workload| &workload.name),
            )),
            _ if identities.contains(&name.identity) => Ok(()),
            _ => Err(Error::unknown("identity", &name.identity, identities)),
        }
    }
}

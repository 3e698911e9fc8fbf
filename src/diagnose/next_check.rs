//! The check that finds the rest of a denied principal's gaps.

use std::collections::BTreeMap;

use super::attribution::AttributedDenial;
use super::names::without_session;
use super::{Denial, location};
use crate::azure::Scope;
use crate::catalog::Variables;
use crate::model::{Cloud, Need, text};

/// What to check, as far as the log says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NextCheck {
    pub workload: String,
    pub identity: String,
    pub principal: Option<String>,
    pub features: BTreeMap<String, bool>,
    pub variables: Variables,
    pub region: Option<String>,
    pub subscription: Option<String>,
}

/// One for each identity and principal, knowing all that their denials say.
pub(super) fn for_denials(denials: &[AttributedDenial<'_>]) -> Vec<NextCheck> {
    let mut checks: Vec<NextCheck> = Vec::new();
    for next in denials.iter().filter_map(NextCheck::new) {
        match checks
            .iter_mut()
            .find(|check| check.subject() == next.subject())
        {
            Some(check) => check.absorb(next),
            None => checks.push(next),
        }
    }
    let named: Vec<NextCheck> = checks
        .iter()
        .filter(|check| check.principal.is_some())
        .cloned()
        .collect();
    let is_named = |check: &NextCheck| {
        named
            .iter()
            .any(|named| (&named.workload, &named.identity) == (&check.workload, &check.identity))
    };
    checks.retain(|check| check.principal.is_some() || !is_named(check));
    checks
}

impl NextCheck {
    fn new(attributed: &AttributedDenial<'_>) -> Option<Self> {
        let (denial, attribution) = (attributed.denial(), attributed.attribution.as_ref()?);
        let variable =
            own_resource(denial).zip(attribution.needs.iter().find_map(whole_scope_variable));
        Some(Self {
            workload: attribution.workload.name.clone(),
            identity: attribution.identity.name.clone(),
            principal: location::checkable_principal(denial).map(str::to_owned),
            features: attribution.features.clone(),
            variables: variable
                .into_iter()
                .map(|(id, name)| (name.clone(), vec![id.to_owned()]))
                .collect(),
            region: location::region(denial).map(str::to_owned),
            subscription: match denial.cloud {
                Cloud::Aws => None,
                Cloud::Azure => location::subscription(denial).map(str::to_owned),
            },
        })
    }

    fn subject(&self) -> (&str, &str, Option<&str>) {
        (
            &self.workload,
            &self.identity,
            self.principal.as_deref().map(without_session),
        )
    }

    fn absorb(&mut self, mut other: Self) {
        self.features.append(&mut other.features);
        other.variables.append(&mut self.variables);
        self.variables = other.variables;
        self.region = self.region.take().or(other.region);
        self.subscription = self.subscription.take().or(other.subscription);
    }
}

/// The variable that is the whole of a need's scope, as in `scope: ${subnet}`.
fn whole_scope_variable(need: &Need) -> Option<&String> {
    need.resources
        .first()
        .filter(|pattern| pattern.text == "*")?
        .unset
        .first()
}

/// The refused Azure resource, if it is of the type that the action is on: a subnet for `…/subnets/join/action`.
fn own_resource(denial: &Denial) -> Option<&str> {
    let id = denial
        .resource
        .as_deref()
        .filter(|id| Scope::parse(id).is_ok())?;
    let lower = id.to_lowercase();
    let (namespace, path) = lower.rsplit_once("/providers/")?.1.split_once('/')?;
    let kind = format!(
        "{namespace}/{}/",
        text::join(path.split('/').step_by(2), "/")
    );
    let is_on_it = denial.action.as_ref()?.to_lowercase().starts_with(&kind);
    if is_on_it && namespace != "microsoft.authorization" {
        Some(id)
    } else {
        None
    }
}

//! What is known of resources' own policies, however it was learned.

use std::collections::BTreeMap;

use super::access::Attached;
use super::holder::{Holder, HolderKind};
use crate::model::Fact;

/// What one resource says of who may use it.
#[derive(Debug, Clone)]
pub struct Guard {
    pub policy: Fact<Attached>,
    /// A key's grants, each as a policy.
    pub grants: Vec<Attached>,
    /// The ARN of the key, for an alias.
    pub target: Option<String>,
    /// AWS keeps the key for one of its services. Its policy is taken to fit, and no RCP binds it.
    pub is_aws_managed: bool,
}

/// Guards by their resources.
#[derive(Debug, Clone, Default)]
pub struct Guards(BTreeMap<(HolderKind, String), Vec<(Holder, Guard)>>);

/// The policies of resources, by where they come from. Each source beats those after it.
#[derive(Debug, Clone, Default)]
pub struct ResourcePolicies {
    pub given: Guards,
    pub planned: Guards,
    pub read: Guards,
}

impl Guard {
    pub fn new(policy: Fact<Attached>) -> Self {
        Self {
            policy,
            grants: Vec::new(),
            target: None,
            is_aws_managed: false,
        }
    }
}

impl Guards {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Holder, Guard)> {
        self.0.values().flatten()
    }

    pub fn retain(&mut self, is_kept: impl Fn(&Holder) -> bool) {
        self.0.retain(|_, namesakes| {
            namesakes.retain(|(holder, _)| is_kept(holder));
            !namesakes.is_empty()
        });
    }

    /// It takes the place of an earlier one for the same ARN.
    pub fn insert(&mut self, holder: Holder, guard: Guard) {
        let namesakes = self
            .0
            .entry((holder.kind, holder.name.clone()))
            .or_default();
        namesakes.retain(|(known, _)| known.arn != holder.arn);
        namesakes.push((holder, guard));
    }

    pub fn find(&self, holder: &Holder) -> Option<&(Holder, Guard)> {
        let named = |name: &str| {
            let namesakes = self.0.get(&(holder.kind, name.to_owned()))?;
            namesakes.iter().find(|(known, _)| known.is_where(holder))
        };
        named(&holder.name).or_else(|| {
            if holder.kind != HolderKind::Secret {
                return None;
            }
            // Either side may lack the ending that AWS gives a secret.
            let stem = holder.name.strip_suffix("-*").unwrap_or(&holder.name);
            let start = format!("{stem}-");
            let longer = self
                .0
                .range((holder.kind, start.clone())..)
                .take_while(|((_, name), _)| name.starts_with(&start));
            let mut longer = longer.flat_map(|(_, namesakes)| namesakes);
            longer
                .find(|(known, _)| known.name.len() == start.len() + 6 && known.is_where(holder))
                .or_else(|| named(stem))
                .or_else(|| {
                    named(
                        holder
                            .name
                            .rsplit_once('-')
                            .filter(|(_, end)| end.len() == 6)?
                            .0,
                    )
                })
        })
    }
}

impl ResourcePolicies {
    pub fn is_empty(&self) -> bool {
        self.given.is_empty() && self.planned.is_empty() && self.read.is_empty()
    }

    /// What each source says of a resource, strongest first.
    pub fn of(&self, holder: &Holder, with_planned: bool) -> Vec<&(Holder, Guard)> {
        let sources = [
            Some(&self.given),
            with_planned.then_some(&self.planned),
            Some(&self.read),
        ];
        let in_each = |holder: &Holder| {
            Vec::from_iter(
                sources
                    .into_iter()
                    .flatten()
                    .filter_map(|guards| guards.find(holder)),
            )
        };
        let own = in_each(holder);
        let target = own
            .iter()
            .find_map(|(_, guard)| Holder::of(guard.target.as_ref()?));
        let of_target = target.map(|key| in_each(&key)).unwrap_or_default();
        of_target.into_iter().chain(own).collect()
    }
}

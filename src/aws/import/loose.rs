//! What a plan gives without showing to whom. Each identity may hold all of it, so it must be little, and made once.

use std::collections::{BTreeSet, HashSet};

use serde_json::json;

use super::declared::Declared;
use super::links::{Link, Linked};
use crate::aws::access::Attached;
use crate::aws::policy::{Draft, Effect};
use crate::model::Unread;

/// More policies than this are weighed as one, by their actions alone.
const MOST_APART: usize = 64;

impl Declared {
    /// Adds links that have no name.
    pub(super) fn add_loose(&mut self, mut links: Vec<Link>) {
        while let Some(Link { kind, site, .. }) = links.first() {
            let (kind, site) = (*kind, site.clone());
            let alike;
            (alike, links) = (links.into_iter()).partition(|it| it.kind == kind && it.site == site);
            for link in self.pooled(alike) {
                self.links.add(link);
            }
        }
    }

    /// For links of one kind and site.
    fn pooled(&self, mut links: Vec<Link>) -> Vec<Link> {
        let (mut arns, mut groups, mut has_profile) = (HashSet::new(), HashSet::new(), false);
        links.retain(|link| match &link.to {
            Linked::ManagedPolicy(arn) => arns.insert(arn.clone()),
            Linked::Group(name) => groups.insert(name.clone()),
            Linked::InstanceProfile => !std::mem::replace(&mut has_profile, true),
            Linked::InlinePolicy(..) | Linked::Doubtful(_) => true,
        });
        let is_policy =
            |link: &Link| !matches!(link.to, Linked::Group(_) | Linked::InstanceProfile);
        let (mut policies, mut others): (Vec<_>, Vec<_>) = links.into_iter().partition(is_policy);
        if policies.len() > MOST_APART {
            let as_one = self.as_one(&policies);
            policies.truncate(1);
            policies
                .iter_mut()
                .for_each(|first| first.to = Linked::Doubtful(as_one.clone()));
        }
        for link in &mut policies {
            if let Some(policy) = self.document_of(link) {
                link.to = Linked::Doubtful(policy);
            }
        }
        others.append(&mut policies);
        others
    }

    /// `None` where only the account could tell.
    fn document_of(&self, link: &Link) -> Option<Attached> {
        let doubt = doubt_of(link);
        let policy = match &link.to {
            Linked::ManagedPolicy(arn) => self.managed(arn, Some(&doubt), &|_| None),
            Linked::InlinePolicy(name, draft) => Attached::drafted(name, draft, Some(&doubt)),
            Linked::Doubtful(policy) => policy.clone(),
            Linked::Group(_) | Linked::InstanceProfile => return None,
        };
        policy.document.is_ok().then_some(policy)
    }

    /// A policy that may allow, or deny, whatever action one of these does, on any resource.
    fn as_one(&self, links: &[Link]) -> Attached {
        let (mut allowed, mut denied) = (BTreeSet::new(), BTreeSet::new());
        let any = || "*".to_owned();
        for link in links {
            let Some(Ok(policy)) = self.document_of(link).map(|it| it.document) else {
                allowed.insert(any());
                denied.insert(any());
                continue;
            };
            for statement in &policy.statements {
                let actions = match statement.effect {
                    Effect::Allow => &mut allowed,
                    Effect::Deny => &mut denied,
                };
                if statement.actions.negated {
                    actions.insert(any());
                } else {
                    actions.extend(statement.actions.written.iter().cloned());
                }
            }
        }
        let statements = [("Allow", allowed), ("Deny", denied)]
            .into_iter()
            .filter(|(_, actions)| !actions.is_empty())
            .map(
                |(effect, actions)| json!({ "Effect": effect, "Action": actions, "Resource": "*" }),
            );
        let draft = Draft {
            // Nobody wrote these statements, and those that they stand for may be sensitive.
            is_concealed: true,
            ..Draft::new(json!({ "Statement": Vec::from_iter(statements) }))
        };
        let name = format!("{} policies whose holders are not shown", links.len());
        Attached::drafted(name, &draft, links.first().map(doubt_of).as_ref())
    }
}

fn doubt_of(link: &Link) -> Unread {
    let unsaid = || Unread::Unresolved("the plan does not show whose it is".to_owned());
    link.doubt.clone().unwrap_or_else(unsaid)
}

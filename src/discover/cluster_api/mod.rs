//! Cluster API's objects → one description for each cluster.
//!
//! This finds which objects make up a cluster. What their fields mean is catalog data, by the provider's kinds.

mod kinds;
mod members;
mod patches;
mod topology;

use std::collections::HashSet;

pub use self::kinds::is_providers_object;
use self::kinds::{CLASS, CLUSTER, TEMPLATE, is_providers};
use self::members::{Index, Member, Members};
pub use self::topology::topology_variables;
use super::claims::Claims;
use super::described::{Describer, Description, Rules, View};
use super::inventory::Inventory;
use crate::catalog::Whole;
use crate::input::Node;
use crate::input::placeholder::is_final;
use crate::model::reason::Unchecked;
use crate::model::{ConfigAssumption, DeploymentId, InputState};

pub fn read(
    inventory: &Inventory,
    describer: &mut Describer<'_>,
    claims: &mut Claims,
) -> Vec<Description> {
    let index = Index::new(inventory);
    let mut reader = ClusterReader {
        describer,
        claims,
        descriptions: Vec::new(),
        seen: HashSet::new(),
    };
    // What a cluster uses is checked there, so each round leaves less to be checked alone.
    for round in [CLUSTER, CLASS] {
        for (_, resource) in index.objects.iter().filter(|(kind, _)| kind == round) {
            let has_class = resource.document.root.at("spec.topology").is_some();
            if has_class && reader.claims.has(resource) {
                reader.leave_to_its_rules(&index.members_of(resource));
            } else if !reader.seen.contains(&resource.place) {
                reader.cluster(&index.members_of(resource));
            }
        }
    }
    for takes_parts in [false, true] {
        for (kind, resource) in index.objects.iter().filter(|(kind, _)| is_providers(kind)) {
            let own = kind.strip_suffix(TEMPLATE).unwrap_or(kind);
            let rules = reader.describer.rules(own).unwrap_or_default();
            let is_due = takes_parts || rules.iter().any(|rules| !is_part(rules));
            if is_due && !rules.is_empty() && !reader.seen.contains(&resource.place) {
                reader.cluster(&index.alone(resource));
            }
        }
    }
    reader.descriptions
}

struct ClusterReader<'r, 'c> {
    describer: &'r mut Describer<'c>,
    claims: &'r mut Claims,
    descriptions: Vec<Description>,
    /// The places of the objects that some cluster has used.
    seen: HashSet<usize>,
}

impl ClusterReader<'_, '_> {
    /// A workload that knows a cluster's class, as TKG's does, speaks for what the class makes.
    fn leave_to_its_rules(&mut self, cluster: &Members<'_>) {
        let members = cluster.members.iter().map(|member| member.resource);
        for resource in members.chain(cluster.links.iter().copied()) {
            self.seen.insert(resource.place);
            self.claims.record(resource, Ok(InputState::Checked));
        }
    }

    fn cluster(&mut self, cluster: &Members<'_>) {
        let (mut wholes, mut parts) = (Vec::new(), Vec::new());
        for member in &cluster.members {
            self.seen.insert(member.resource.place);
            let selecting = self.describer.selecting(&member.kind, &member.view);
            for rules in self
                .claims
                .unless_broken(member.resource, selecting)
                .into_iter()
                .flatten()
            {
                let list = if is_part(&rules) {
                    &mut parts
                } else {
                    &mut wholes
                };
                list.push((member, rules));
            }
        }
        self.seen
            .extend(cluster.links.iter().map(|link| link.place));
        let before = self.descriptions.len();
        // Overlays that disagree each have a whole of their own.
        for (whole, rules) in &wholes {
            let own = parts
                .iter()
                .filter(|(_, part)| part.workload == rules.workload);
            self.describe(
                cluster,
                Some(whole),
                [(*whole, rules.clone())].iter().chain(own),
            );
        }
        let mut orphans: Vec<&str> = parts.iter().map(|(_, rules)| &*rules.workload).collect();
        orphans.retain(|name| !wholes.iter().any(|(_, rules)| rules.workload == *name));
        orphans.sort_unstable();
        orphans.dedup();
        for name in orphans {
            self.describe(
                cluster,
                None,
                parts.iter().filter(|(_, rules)| rules.workload == name),
            );
        }
        if self.descriptions.len() > before {
            for link in &cluster.links {
                self.claims.record(link, Ok(InputState::Checked));
            }
            for (class, part) in &cluster.unfollowed {
                let why = Unchecked::Hidden((*part).to_owned());
                self.claims.record(class, Ok(InputState::Unchecked(why)));
            }
        } else if !cluster.members.is_empty() {
            // Its infrastructure is here, and speaks for itself.
            for link in &cluster.links {
                let kind = link.kind().unwrap_or_default().to_owned();
                self.claims.record(
                    link,
                    Ok(InputState::Ignored(crate::model::Bystander::Object(kind))),
                );
            }
        }
    }

    fn describe<'m>(
        &mut self,
        cluster: &Members<'_>,
        whole: Option<&Member<'_>>,
        members: impl Iterator<Item = &'m (&'m Member<'m>, Rules)>,
    ) {
        let mut description: Option<Description> = None;
        for (member, rules) in members {
            let view = related(member, whole, cluster);
            match (
                self.claims
                    .checked(member.resource, rules.describe_verified(&view)),
                &mut description,
            ) {
                (Some(part), Some(description)) => description.absorb(part),
                (first, None) => description = first,
                (None, Some(_)) => {}
            }
        }
        let Some(mut description) = description else {
            return;
        };
        if let Some(name) = cluster.name {
            let namespace = cluster.namespace.filter(|it| is_final(it));
            description.id = is_final(name).then(|| DeploymentId::namespaced(namespace, name));
        }
        if whole.is_none() {
            let alone = ConfigAssumption::WithoutItsCluster(description.origin.clone());
            description.assumptions.insert(alone);
        }
        self.descriptions.push(description);
    }
}

fn is_part(rules: &Rules) -> bool {
    rules.fields.part_of == Some(Whole::Cluster)
}

/// A member with what the rest of its cluster says.
fn related(member: &Member<'_>, whole: Option<&Member<'_>>, cluster: &Members<'_>) -> View {
    let mut view = member.view.clone();
    let mut say = |name, text: &str| view.relate(name, Node::of_text(0, text));
    say("usedAs", member.usage.name());
    say("cluster", cluster.name.unwrap_or_default());
    say("complete", &cluster.is_complete.to_string());
    if let Some(whole) = whole {
        view.relate("whole", whole.view.document.root.clone());
    }
    view
}

//! A plan's AKS clusters: who each part runs as, and which of the plan's roles it has by when.

use std::collections::{BTreeMap, HashSet};

use super::names::{AZAPI, PlannedIds, own_id};
use super::network::is_linked;
use super::principals::{IDENTITY, RunsAs, SERVICE_PRINCIPAL, object_id_path, parts};
use super::settings::Settings;
use crate::azure::access::{Access, Planned, Timing};
use crate::azure::cluster::{Cluster, ClusterComponent, ManagedIdentity};
use crate::azure::import::aks;
use crate::azure::rbac::{Assignment, Holder, PrincipalKind, SecurityPrincipal};
use crate::azure::{Id, Scope};
use crate::input::{KeyMatch, Source};
use crate::model::{Error, Fact, Result, Truth};
use crate::terraform::ResourceInstance;

/// `rows` are the plan's assignments. It gains those that may be for an identity that the plan leaves open.
pub fn add(
    names: &PlannedIds<'_>,
    resource: &ResourceInstance,
    rows: &mut Vec<Assignment>,
    access: &mut Access,
) -> Result<()> {
    let Settings { json, unread } = Settings::of(names, resource);
    let documents = Source::new(&names.plan.origin.file, json.to_string()).documents()?;
    let document = documents
        .first()
        .ok_or_else(|| Error::new("a cluster is empty").at(&names.plan.origin))?;
    let fields = document.fields(KeyMatch::Arm);
    let mut cluster = aks::cluster(fields)?;
    let written = rows.len();
    for (part, attribute) in parts(resource) {
        if cluster.has(&part) {
            let id = object_id(
                names,
                resource,
                (&part, attribute),
                rows,
                &mut access.planned,
            );
            set_identity(&mut cluster, &part, id);
        }
    }
    if let Some((identity, _)) = names.given_identity(resource, &ClusterComponent::ControlPlane) {
        cluster.learn([("cluster-identity".to_owned(), vec![identity.to_string()])].into());
    }
    if resource.kind != AZAPI {
        cluster.features.insert("terraform".to_owned());
    }
    if let Some(zone) = fields.text("apiServerAccessProfile.privateDNSZone") {
        note_link(names, &Scope::new(zone), &mut cluster);
    }
    aks::note_registries(&mut cluster, rows.get(..written).unwrap_or_default());
    let timing = timing(names, resource, &cluster, rows, access);
    let (planned, id) = (&mut access.planned, cluster.id.clone());
    planned.timing.insert(id.clone(), timing);
    planned.unread_settings.insert(id.clone(), unread);
    planned.clusters.insert(id.clone());
    access.answers.clusters.insert(id, Fact::Present(cluster));
    Ok(())
}

/// Also notes how the code refers to it, and whether it may hold roles that the plan does not show.
fn object_id(
    names: &PlannedIds<'_>,
    cluster: &ResourceInstance,
    (part, attribute): (&ClusterComponent, &str),
    rows: &mut Vec<Assignment>,
    planned: &mut Planned,
) -> Option<Id> {
    let is_made_here = |id: &Id| {
        let mut all = names
            .managed(IDENTITY)
            .chain(names.plan.managed(&[SERVICE_PRINCIPAL]));
        all.any(|made| own_id(made, object_id_path(made)) == *id)
    };
    let (id, reference) = match names.runs_as(cluster, part, attribute) {
        RunsAs::Client => return None,
        RunsAs::Given(id, identity) => {
            if !is_made_here(&id) {
                let open = names.unresolved.borrow();
                let to_read = identity.filter(|it| !id.is_guid() && open.known_part(it) == *it);
                planned.brought.insert(id.clone(), to_read);
            }
            return Some(id);
        }
        RunsAs::Own(id) => {
            // azapi keeps only the outputs that it is asked for.
            if cluster.kind == AZAPI && !id.is_guid() && !cluster.is_unknown("id") {
                planned.brought.insert(id.clone(), None);
            }
            (id, format!("{}.{attribute}", cluster.address))
        }
        RunsAs::Unresolved(candidates, path) => {
            let reference = format!("the object id of what you give {}.{path}", cluster.address);
            let id = Id::new(&format!("{}.{path}", cluster.address));
            if !planned.open_principals.insert(id.clone()) {
                return Some(id);
            }
            if candidates.is_empty() || !candidates.iter().all(is_made_here) {
                planned.brought.insert(id.clone(), None);
            }
            rows.extend(possible_rows(
                rows,
                &candidates,
                &id,
                &cluster.unresolved(&path),
            ));
            (id, reference)
        }
    };
    planned.principal_references.insert(id.clone(), reference);
    Some(id)
}

/// The candidates' assignments, as ones that `id` may turn out to have.
fn possible_rows(rows: &[Assignment], candidates: &[Id], id: &Id, why: &str) -> Vec<Assignment> {
    let holder = Holder::from(SecurityPrincipal {
        id: id.clone(),
        kind: Some(PrincipalKind::ServicePrincipal),
        name: None,
    });
    let theirs = rows
        .iter()
        .filter(|row| row.holder.id().is_some_and(|id| candidates.contains(id)));
    let possible = |row: &Assignment| Assignment {
        holder: holder.clone(),
        unresolved: Some(why.to_owned()),
        ..row.clone()
    };
    theirs.map(possible).collect()
}

fn set_identity(cluster: &mut Cluster, part: &ClusterComponent, id: Option<Id>) {
    let place = match part {
        ClusterComponent::ControlPlane => &mut cluster.control_plane,
        ClusterComponent::Kubelet => &mut cluster.kubelet,
        ClusterComponent::AddOn(name) => cluster.add_ons.entry(name.to_lowercase()).or_default(),
    };
    *place = id.map(|object_id| ManagedIdentity {
        object_id,
        client_id: None,
    });
}

fn note_link(names: &PlannedIds<'_>, zone: &Scope, cluster: &mut Cluster) {
    let network = cluster.variables.get("vnet").and_then(|ids| ids.first());
    let feature = match network.map(|id| is_linked(names, zone, &Scope::new(id))) {
        Some(Truth::True) => "zone-linked",
        Some(Truth::Unknown) => "zone-may-be-linked",
        Some(Truth::False) if names.unresolved.borrow().in_doubt(zone).is_some() => {
            "zone-may-be-linked"
        }
        Some(Truth::False) | None => return,
    };
    cluster.features.insert(feature.to_owned());
}

/// The new assignments that may be the control plane's, and that a new cluster does not wait for.
fn timing(
    names: &PlannedIds<'_>,
    resource: &ResourceInstance,
    cluster: &Cluster,
    rows: &[Assignment],
    access: &Access,
) -> BTreeMap<String, Timing> {
    let own = cluster.control_plane.as_ref().map(|own| &own.object_id);
    let groups = Vec::from_iter(access.exported.groups_of(own));
    let may_be_own = |row: &&Assignment| {
        (row.holder.id()).is_none_or(|id| Some(id) == own || groups.contains(&id))
    };
    let addresses: HashSet<&String> = rows
        .iter()
        .filter(may_be_own)
        .flat_map(|row| &row.name)
        .collect();
    let is_made = |resource: &ResourceInstance| resource.is_new || resource.is_unknown("id");
    let of = |assignment: &ResourceInstance| {
        let timing = if names.plan.waits_for(assignment, resource) {
            Timing::AfterCluster
        } else if names.plan.waits_for(resource, assignment) {
            return None;
        } else {
            Timing::Unordered
        };
        Some((assignment.address.clone(), timing))
    };
    let granting = names
        .plan
        .resources
        .iter()
        .filter(|it| addresses.contains(&it.address));
    granting
        .filter(|it| is_made(resource) && is_made(it))
        .filter_map(of)
        .collect()
}

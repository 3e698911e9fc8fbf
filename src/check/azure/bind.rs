//! Who each identity is, and why. An identity of a cluster is never taken to be the caller or another of its parts.

use super::site::{Site, part_of};
use crate::azure::Id;
use crate::azure::access::Access;
use crate::azure::cluster::Part;
use crate::azure::fix::Assignee;
use crate::azure::hints::object_id_command;
use crate::azure::question::{Question, questions};
use crate::catalog::Variables;
use crate::check::Job;
use crate::check::target::{Naming, Target};
use crate::model::{Cloud, Error, Fact, Result, Unread};

pub struct Subject<'a> {
    pub target: Target<'a>,
    pub site: &'a Site,
    pub binding: Binding,
    pub questions: Vec<Question>,
}

pub enum Binding {
    To {
        id: Id,
        why: String,
    },
    /// AKS has yet to create it.
    Future {
        part: Part,
        why: String,
    },
    /// `command` finds what `--principal` needs.
    Unbound {
        why: String,
        command: Option<String>,
    },
    ClusterUnread(Unread),
}

/// The identities that the job asks about.
pub fn checked<'a>(job: &'a Job, sites: &'a [Site], access: &Access) -> Result<Vec<Subject<'a>>> {
    require_named_identities(job, sites)?;
    let leads_only = !job.spec.identities.is_empty() || job.has_bare_grants(Cloud::Azure);
    Ok(all(job, sites, access)?
        .into_iter()
        .filter(|subject| subject.target.is_lead || !leads_only)
        .collect())
}

/// Every identity that needs something in the job's phases.
pub fn all<'a>(job: &'a Job, sites: &'a [Site], access: &Access) -> Result<Vec<Subject<'a>>> {
    let mut subjects = Vec::new();
    for site in sites {
        for target in job.targets_of(&site.selection) {
            let needs = target.needs(&Variables::new())?;
            let questions = questions(&needs, site.subscription.as_ref())?;
            let binding = binding(&target, site, &questions, access)?;
            // Whoever applies a plan is not checked yet, and the report says so.
            let applies_the_plan = site.is_planned
                && target
                    .identity
                    .principal
                    .as_ref()
                    .is_some_and(|who| who.to_string() == "self")
                && matches!(target.naming(), Naming::Catalog(_))
                && job.spec.identities.is_empty();
            subjects.extend(
                (!questions.is_empty() && !applies_the_plan).then_some(Subject {
                    target,
                    site,
                    binding,
                    questions,
                }),
            );
        }
    }
    Ok(subjects)
}

/// Whether an identity takes part is known only after discovery.
pub fn require_named_identities(job: &Job, sites: &[Site]) -> Result<()> {
    let discovered = sites
        .iter()
        .flat_map(|site| job.targets_of(&site.selection));
    job.require_named_identities(&job.all_targets().chain(discovered).collect::<Vec<_>>())
}

fn binding(
    target: &Target<'_>,
    site: &Site,
    questions: &[Question],
    access: &Access,
) -> Result<Binding> {
    let to = |who: &str, why: String| {
        Ok(Binding::To {
            id: principal(who, access)?,
            why,
        })
    };
    let named = match target.naming() {
        Naming::Flag { who: "self", .. } => caller(access, None),
        Naming::Flag { who, by } => to(who, format!("named by {by}"))?,
        Naming::File(named) => to(&named.who, format!("named in {}", named.by))?,
        Naming::Nobody => unbound("The workload does not say who it is"),
        Naming::Catalog(template) => {
            match (
                part_of(target.identity),
                site.selection.fill(template, &Variables::new())?.as_slice(),
            ) {
                (Some(part), _) => of_cluster(part, target, site, questions),
                (None, [who]) if who.text == "self" => caller(access, Some(target.job)),
                (None, [who]) if who.unset.is_empty() => {
                    to(&who.text, "named by the workload".to_owned())?
                }
                (None, _) => unbound(&format!(
                    "The workload calls it {template}, which does not come to one object id"
                )),
            }
        }
    };
    let bare = || Binding::To {
        id: Access::anyone(),
        why: "given the roles in the files".to_owned(),
    };
    Ok(if access.exported.bare { bare() } else { named })
}

/// An object id, or a resource's address in a plan.
fn principal(who: &str, access: &Access) -> Result<Id> {
    let addresses = &access.planned.addresses;
    let by_reference = access
        .planned
        .principal_references
        .iter()
        .find(|(_, reference)| *reference == who)
        .map(|(id, _)| id);
    match addresses.get(who).or(by_reference) {
        Some(id) => Ok(id.clone()),
        None if who.contains('.') && !addresses.is_empty() => {
            Err(Error::unknown("address", who, addresses.keys()))
        }
        None => Id::object(who),
    }
}

/// With a job, it is whoever that job's installer signs in as.
fn caller(access: &Access, job: Option<&Job>) -> Binding {
    let installer = job.and_then(|job| job.azure_installer.as_ref());
    let configured =
        installer.and_then(|installer| Some((installer.client_id.as_ref()?, &installer.origin)));
    let signed_in_by_file = installer.is_some_and(|installer| installer.client_secret.is_some())
        && job.is_some_and(|job| job.evidence.is_none() && job.spec.azure.azure_auth.is_none());
    match (&access.answers.caller, configured) {
        (Some(caller), Some((client, file)))
            if signed_in_by_file || caller.client_id.as_ref() == Some(client) =>
        {
            Binding::To {
                id: caller.id.clone(),
                why: format!("the service principal in {file}"),
            }
        }
        (_, Some((client, file))) => Binding::Unbound {
            why: format!("{file} gives its client id, and only an object id holds roles"),
            command: Some(object_id_command(client)),
        },
        (Some(caller), None) => Binding::To {
            id: caller.id.clone(),
            why: "the credentials in use".to_owned(),
        },
        (None, None) => {
            unbound("It is whoever is signed in, and no token or snapshot says who that is")
        }
    }
}

fn of_cluster(part: Part, target: &Target<'_>, site: &Site, questions: &[Question]) -> Binding {
    let future = |why: &str| Binding::Future {
        part: part.clone(),
        why: why.to_owned(),
    };
    let cluster = match &site.cluster {
        Some((_, Fact::Present(cluster))) => cluster,
        Some((_, Fact::Absent)) => return future("the cluster does not exist yet"),
        Some((_, Fact::Unread(Unread::NotCovered))) => {
            return unbound("No file shows the cluster; add the output of `az aks show`");
        }
        Some((_, Fact::Unread(why))) => return Binding::ClusterUnread(why.clone()),
        None => {
            // If the check is about this identity, the cluster was more likely forgotten than not yet made.
            let can_plan = target.job.evidence.is_none()
                && questions
                    .iter()
                    .any(|question| question.place.scope().is_some());
            return if site.selection.creates(target.identity) && (can_plan || !target.is_lead) {
                future("no cluster is named")
            } else {
                unbound(&format!(
                    "It is {part}; name the cluster with --var cluster=ID, or add the output of `az aks show`"
                ))
            };
        }
    };
    match (cluster.identity(&part), &cluster.service_principal) {
        (Some(identity), _) => Binding::To {
            id: identity.object_id.clone(),
            why: part.to_string(),
        },
        (None, Some(client)) => Binding::Unbound {
            why: format!(
                "The cluster runs as the service principal with client id {client}, and only its object id holds roles"
            ),
            command: Some(object_id_command(client)),
        },
        (None, None) if !cluster.has(&part) => future("the cluster's add-on is off"),
        (None, None) => unbound(&format!("The cluster does not show {part} yet")),
    }
}

fn unbound(why: &str) -> Binding {
    Binding::Unbound {
        why: why.to_owned(),
        command: None,
    }
}

impl Subject<'_> {
    pub fn id(&self) -> Option<&Id> {
        match &self.binding {
            Binding::To { id, .. } => Some(id),
            _ => None,
        }
    }

    pub fn assignee(&self, access: &Access) -> Assignee {
        let in_cluster = self
            .site
            .cluster
            .as_ref()
            .zip(part_of(self.target.identity));
        match (&self.binding, in_cluster) {
            (Binding::To { id, .. }, _) if id.is_guid() => {
                Assignee::Known(id.clone(), access.kind_of(id))
            }
            (_, Some(((_, Fact::Present(cluster)), _))) if cluster.service_principal.is_some() => {
                Assignee::Unnamed
            }
            (_, Some(((id, _), part))) => Assignee::OfCluster(id.clone(), part),
            (_, None) => Assignee::Unnamed,
        }
    }

    /// What the platform grants is taken on trust until there is something to look at.
    pub fn assumes(&self, question: &Question) -> bool {
        let not_made = self.site.is_planned
            || matches!(self.binding, Binding::Future { .. })
            || matches!(self.site.cluster, Some((_, Fact::Absent)));
        question.need.granted_by_platform
            && (not_made || (!self.site.cluster_exists() && question.place.scope().is_none()))
    }

    /// Where the question's provider must be registered.
    pub fn subscription(&self, question: &Question) -> Option<Id> {
        question.place.scope().map_or_else(
            || self.site.subscription.clone(),
            |scope| scope.subscription(),
        )
    }
}

//! Who each subject is, and why. An identity of a cluster is never taken to be the caller or another of its parts.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::clusters::component_of;
use super::deployer;
use super::site::Site;
use super::spec::Azure;
use crate::azure::Id;
use crate::azure::access::Access;
use crate::azure::cluster::ClusterComponent;
use crate::azure::fix::Assignee;
use crate::azure::hints::object_id_command;
use crate::azure::question::{Question, questions};
use crate::catalog::{CLIENT, Variables};
use crate::discover::{AzureInstaller, Installer};
use crate::engine::provider::{Binding, Bindings, Bound, Purpose};
use crate::engine::roster::Roster;
use crate::engine::subject::{PrincipalRef, Subject};
use crate::engine::target::Target;
use crate::model::reason::{Basis, Unbound};
use crate::model::{Cloud, Error, Fact, Origin, PrincipalArg, Result, Unread};

pub type AzureBound = Bound<Id, Details>;

/// Where a subject is deployed, and what it asks there.
pub struct Details {
    pub site: Arc<Site>,
    pub questions: Vec<Question>,
}

/// The subjects that serve the purpose.
pub fn bind(
    azure: &Azure,
    roster: &Roster,
    access: &Access,
    purpose: Purpose,
) -> Result<Bindings<Id, Details>> {
    let all = all(azure, roster, access)?;
    // Roles that belong to nobody can only be the leads'.
    let leads_only = access.exported.bare || !roster.choices().identities.is_empty();
    let leads: BTreeSet<Id> = all
        .iter()
        .filter(|bound| bound.subject.is_lead)
        .filter_map(Bound::principal)
        .cloned()
        .collect();
    let (bound, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|bound| match purpose {
        Purpose::Grant if bound.subject.is_only_assumed() => false,
        _ if bound.subject.is_lead => true,
        Purpose::Check if bound.subject.is_only_assumed() => roster.choices().identities.is_empty(),
        _ if leads_only => false,
        Purpose::Check => true,
        Purpose::Grant => bound.principal().is_some_and(|id| leads.contains(id)),
    });
    Ok(Bindings {
        bound,
        left_out: others.into_iter().map(|other| other.subject.name).collect(),
    })
}

/// Every subject that needs something in the phases that are checked.
pub fn all(azure: &Azure, roster: &Roster, access: &Access) -> Result<Vec<AzureBound>> {
    let mut all = Vec::new();
    let mut targets = roster.targets().iter();
    let has_deployer = targets.any(|it| it.is_of_a_tool() && it.cloud() == Cloud::Azure);
    for site in Site::all(azure, roster, access)?.into_iter().map(Arc::new) {
        for subject in roster.subjects_of(&site.target) {
            let needs = subject.needs(&Variables::new())?;
            let mut questions = match site.target.selection().filter(|_| subject.is_deployer()) {
                Some(selection) => {
                    let named = site.subscription.as_ref().filter(|id| !id.is_zero());
                    let subscription = named.or(access.answers.subscription.as_ref());
                    deployer::questions(needs, selection, subscription)?
                }
                None => questions(&needs, site.subscription.as_ref())?,
            };
            if subject.target.is_question() {
                for question in &mut questions {
                    question.settle_plane(&access.answers.planes);
                }
            }
            let details = Details {
                site: site.clone(),
                questions,
            };
            let named = binding(azure, &subject, &details, access)?;
            // Whoever applies a plan is that plan's deployer, or else the report says that it is not checked.
            let is_caller = subject.in_workload().is_some_and(|(_, it)| it.is_caller());
            let is_unasked = matches!(subject.principal, PrincipalRef::Caller)
                && roster.choices().identities.is_empty();
            let applies_the_plan = site.is_planned && is_caller && (has_deployer || is_unasked);
            let (is_only_assumed, is_deployer) = (subject.is_only_assumed(), subject.is_deployer());
            if (is_only_assumed || is_deployer || !details.questions.is_empty())
                && !applies_the_plan
            {
                let binding = if is_bare(access, is_deployer) && !is_only_assumed {
                    Binding::Holder(Basis::RoleFiles)
                } else {
                    named
                };
                all.push(Bound {
                    subject,
                    binding,
                    details,
                });
            }
        }
    }
    Ok(all)
}

/// Whether the files hold only roles. For a deployer, the plans and templates that it applies do not count.
fn is_bare(access: &Access, for_deployer: bool) -> bool {
    let before = access.planned.before.as_deref().filter(|_| for_deployer);
    before.unwrap_or(access).exported.bare
}

/// The service principal that a target's config signs in as.
pub fn installer(target: &Target) -> Option<&AzureInstaller> {
    match target.installer.as_ref()? {
        Installer::Azure(installer) => Some(installer),
        Installer::Aws(_) => None,
    }
}

fn binding(
    azure: &Azure,
    subject: &Subject,
    details: &Details,
    access: &Access,
) -> Result<Binding<Id>> {
    let to = |who: &str, basis| {
        let id = principal(who, access)?;
        Ok(match access.object_id_of(&id).filter(|own| **own != id) {
            Some(own) => Binding::To(own.clone(), Basis::ClientId(id.to_string())),
            None => Binding::To(id, basis),
        })
    };
    if subject.is_every_association() {
        return Ok(Binding::Holder(Basis::FederatedCredentials));
    }
    match (&subject.principal, component(subject)) {
        (
            PrincipalRef::Chosen {
                who: PrincipalArg::Caller,
                ..
            },
            _,
        ) => Ok(caller(access)),
        (
            PrincipalRef::Chosen {
                who: PrincipalArg::Given(who),
                basis,
            },
            _,
        ) => to(who, basis.clone()),
        (PrincipalRef::InFile { who, file }, _) => match who.strip_prefix(CLIENT) {
            Some(client) if subject.declared_runs_on().is_some() => {
                Ok(of_pods_client(client, file, access))
            }
            Some(client) => Ok(of_client(subject, &Id::object(client)?, file, access)),
            None => to(who, Basis::NamedInFile(file.to_string())),
        },
        (PrincipalRef::Withheld(file), _) => Ok(Binding::Unbound(Unbound::Withheld {
            identity: subject.name.identity.clone(),
            file: file.clone(),
        })),
        (PrincipalRef::Caller, _) => Ok(installers_caller(azure, subject, access)),
        (PrincipalRef::Default(_), Some(part)) => {
            Ok(of_cluster(azure, &part, subject, details, access))
        }
        (PrincipalRef::Default(template), None) => {
            match subject.default_name(template, &Variables::new())? {
                Some(PrincipalArg::Caller) => Ok(installers_caller(azure, subject, access)),
                Some(PrincipalArg::Given(who)) => to(&who, Basis::NamedByWorkload),
                None => Ok(Binding::Unbound(Unbound::NotOneObjectId(
                    template.to_string(),
                ))),
            }
        }
        (PrincipalRef::Nobody, _) => Ok(Binding::Unbound(Unbound::NotNamedByWorkload)),
    }
}

/// An object id, or a resource's address in a plan.
fn principal(who: &str, access: &Access) -> Result<Id> {
    let addresses = &access.planned.addresses;
    let by_reference = || {
        access
            .planned
            .principal_references
            .iter()
            .find(|(_, reference)| *reference == who)
            .map(|(id, _)| id)
    };
    match addresses.get(who).or_else(by_reference) {
        Some(id) => Ok(id.clone()),
        None if who.contains('.') && !addresses.is_empty() => {
            Err(Error::unknown("address", who, addresses.keys()))
        }
        None => Id::object(who),
    }
}

fn caller(access: &Access) -> Binding<Id> {
    match &access.answers.caller {
        Some(caller) => Binding::To(caller.id.clone(), Basis::Credentials),
        None => Binding::Unbound(Unbound::NoAzureCaller),
    }
}

/// Whoever the subject's installer signs in as.
fn installers_caller(azure: &Azure, subject: &Subject, access: &Access) -> Binding<Id> {
    let Some(AzureInstaller {
        client_id: Some(client),
        client_secret,
        origin,
        ..
    }) = installer(&subject.target)
    else {
        return caller(access);
    };
    let signed_in_by_file = client_secret.is_some()
        && azure.source.evidence().is_none()
        && azure.spec.azure_auth.is_none();
    match &access.answers.caller {
        Some(caller) if signed_in_by_file || caller.client_id.as_ref() == Some(client) => {
            Binding::To(caller.id.clone(), Basis::ServicePrincipalIn(origin.clone()))
        }
        _ => of_client(subject, client, origin, access),
    }
}

/// The client id by which a file names a subject, unless the user names another.
pub fn client_in_file(subject: &Subject) -> Option<Id> {
    match &subject.principal {
        PrincipalRef::InFile { who, .. } => who.strip_prefix(CLIENT).map(Id::new),
        _ => None,
    }
}

/// One that no list has may be an application's, or in another subscription.
fn of_pods_client(text: &str, file: &Origin, access: &Access) -> Binding<Id> {
    let (client, directory) = (Id::new(text), &access.answers.directory);
    let is_deleted = directory.planned.deleted_clients.contains(&client);
    // What stands for a client id that only applying a plan will tell ends in its attribute.
    let is_well_formed = client.is_guid() || text.ends_with(".client_id");
    match access.object_id_of(&client).filter(|_| !is_deleted) {
        Some(id) => Binding::To(id.clone(), Basis::NamedInFile(file.to_string())),
        None if is_deleted || !is_well_formed || directory.with_object_id(&client).is_some() => {
            Binding::Malformed(text.to_owned(), file.clone())
        }
        None => Binding::Unbound(Unbound::ClientNotFound {
            client_id: client.to_string(),
            lookup: object_id_command(&client),
        }),
    }
}

/// A list of identities says which object a client id belongs to, and so does a token.
fn of_client(subject: &Subject, client: &Id, file: &Origin, access: &Access) -> Binding<Id> {
    if let Some(id) = access.object_id_of(client) {
        return Binding::To(id.clone(), Basis::ServicePrincipalIn(file.clone()));
    }
    match &access.answers.caller {
        Some(caller) if caller.client_id.as_ref() == Some(client) => {
            Binding::To(caller.id.clone(), Basis::ServicePrincipalIn(file.clone()))
        }
        _ => only_client_id(subject, client, Some(file)),
    }
}

fn of_cluster(
    azure: &Azure,
    part: &ClusterComponent,
    subject: &Subject,
    details: &Details,
    access: &Access,
) -> Binding<Id> {
    let cluster = match &details.site.cluster {
        Some((_, Fact::Present(cluster))) => cluster,
        Some((_, Fact::Absent)) => return Binding::Future(Some(Basis::ClusterNotCreated)),
        Some((_, Fact::Unread(Unread::NotCovered))) => {
            return Binding::Unbound(Unbound::ClusterNotInFiles);
        }
        Some((_, Fact::Unread(why))) => return Binding::ClusterUnread(why.clone()),
        None => {
            // If the check is about this identity, the cluster was more likely forgotten than not yet made.
            let can_plan = azure.source.evidence().is_none()
                && details
                    .questions
                    .iter()
                    .any(|question| question.scope.known().is_some());
            return if subject.is_created() && (can_plan || !subject.is_lead) {
                Binding::Future(Some(Basis::NoClusterNamed))
            } else {
                Binding::Unbound(Unbound::ClusterNotNamed(part.to_string()))
            };
        }
    };
    match (cluster.identity(part), &cluster.service_principal) {
        (Some(identity), _) => Binding::To(
            identity.object_id.clone(),
            Basis::ClusterPart(part.to_string()),
        ),
        (None, Some(client)) => match access.object_id_of(client) {
            Some(id) => Binding::To(id.clone(), Basis::ClientId(client.to_string())),
            None => only_client_id(subject, client, None),
        },
        (None, None) if !cluster.has(part) => Binding::Future(Some(Basis::AddOnOff)),
        (None, None) => Binding::Unbound(Unbound::PartNotShown(part.to_string())),
    }
}

fn only_client_id(subject: &Subject, client: &Id, config: Option<&Origin>) -> Binding<Id> {
    Binding::Unbound(Unbound::OnlyClientId {
        identity: subject.name.identity.clone(),
        client_id: client.to_string(),
        config: config.cloned(),
        lookup: object_id_command(client),
    })
}

/// The part of a cluster that a subject is.
pub fn component(subject: &Subject) -> Option<ClusterComponent> {
    component_of(subject.in_workload()?.1)
}

impl AzureBound {
    /// Whether there is someone whose access can be looked at.
    pub fn has_access(&self) -> bool {
        matches!(self.binding, Binding::To(..) | Binding::Holder(_))
    }

    /// What counts for it of all that is granted.
    pub fn own_access<'a>(&self, access: &'a Access) -> Cow<'a, Access> {
        if self.subject.is_deployer() {
            deployer::before_applying(access, self.principal())
        } else {
            Cow::Borrowed(access)
        }
    }

    /// Whether AKS has yet to create it.
    pub fn is_future(&self) -> bool {
        matches!(self.binding, Binding::Future(_))
    }

    /// How a command that assigns it a role would name it.
    pub fn assignee(&self, access: &Access) -> Assignee {
        if let Some(id) = self.principal().filter(|id| id.is_guid()) {
            return Assignee::Known(id.clone(), access.kind_of(id));
        }
        match (&self.details.site.cluster, component(&self.subject)) {
            (Some((_, Fact::Present(cluster))), _) if cluster.service_principal.is_some() => {
                Assignee::Unnamed
            }
            (Some((id, _)), Some(part)) => Assignee::OfCluster(id.clone(), part),
            (None, _) | (_, None) => Assignee::Unnamed,
        }
    }

    /// What the platform grants is taken on trust until there is something to look at.
    pub fn assumes(&self, question: &Question) -> bool {
        let site = &self.details.site;
        let not_made =
            site.is_planned || self.is_future() || matches!(site.cluster, Some((_, Fact::Absent)));
        question.need.granted_by_platform
            && (not_made || (!site.cluster_exists() && question.scope.known().is_none()))
    }

    /// Where the question's provider must be registered.
    pub fn subscription(&self, question: &Question) -> Option<Id> {
        match question.scope.known() {
            Some(scope) => scope.subscription(),
            None => self.details.site.subscription.clone(),
        }
    }
}

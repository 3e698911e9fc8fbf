//! A plan's identities with their client ids, its federated credentials, and its clusters' issuers.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::names::{PlannedIds, own_id};
use crate::azure::directory::{
    ClientIdentity, Credential, Directory, PlannedIssuer, credential_id,
};
use crate::azure::{Id, Scope};
use crate::model::Fact;
use crate::terraform::{Found, Piece, Plan, Reference, ResourceInstance};

const CLUSTER: &str = "azurerm_kubernetes_cluster";
const IDENTITY: &str = "azurerm_user_assigned_identity";
const CREDENTIAL: &str = "azurerm_federated_identity_credential";
const APPLICATIONS: [&str; 2] = ["azuread_application", "azuread_application_registration"];
pub const APPLICATION_CREDENTIAL: &str = "azuread_application_federated_identity_credential";
const ISSUER: &str = "oidc_issuer_url";
const CLIENT_ID: &str = "client_id";

pub fn add(names: &PlannedIds<'_>, directory: &mut Directory) {
    forget_former(names.plan, directory);
    add_issuers(names, directory);
    add_managed_identities(names, directory);
    add_applications(names.plan, directory);
    let applications = applications_by_object_id(names.plan);
    let identities = names
        .plan
        .managed(&[IDENTITY])
        .filter_map(|it| names.id(it));
    let managed: BTreeSet<Scope> = identities
        .chain(names.plan.managed(&APPLICATIONS).map(stand_in_for))
        .collect();
    for resource in names.plan.managed(&[CREDENTIAL, APPLICATION_CREDENTIAL]) {
        let holder = match resource.kind.as_str() {
            CREDENTIAL => managed_holder(names, resource),
            _ => application_holder(names.plan, resource, &applications),
        };
        // Code that holds an identity and some of its credentials is taken to hold them all.
        let is_managed_here = holder.as_ref().is_some_and(|it| managed.contains(it));
        let credential = credential(names, resource, directory);
        let own = directory
            .credentials
            .entry(holder.unwrap_or_else(Scope::root));
        let own = own.or_default();
        own.unread.take_if(|_| is_managed_here);
        let known = &mut own.known;
        known.retain(|it| it.address.is_some() || !it.name.eq_ignore_ascii_case(&credential.name));
        known.push(credential);
    }
}

/// The client id that a reference gives, as the directory has it.
pub fn client_id(reference: &Reference<'_>) -> Option<Id> {
    let kind = reference.resource.kind.as_str();
    (reference.attribute == CLIENT_ID && (kind == IDENTITY || kind.starts_with("azuread_")))
        .then(|| own_client_id(reference.resource))
}

/// A stand-in may end up within a chart's values, so it has no quotes or brackets.
fn own_client_id(resource: &ResourceInstance) -> Id {
    let id = own_id(resource, CLIENT_ID);
    Id::new(&id.as_str().replace(['"', ']'], "").replace('[', "/"))
}

fn forget_former(plan: &Plan, directory: &mut Directory) {
    let planned = &mut directory.planned;
    for former in &plan.former {
        let resource = &former.resource;
        if resource.kind == CREDENTIAL {
            let id = resource.text("id").map(Scope::new);
            planned.former_credentials.extend(id);
        } else if resource.kind == IDENTITY && former.is_deleted {
            let client = resource.text(CLIENT_ID).map(Id::new);
            planned.deleted_clients.extend(client);
        }
    }
    for (holder, own) in &mut directory.credentials {
        let former = &planned.former_credentials;
        own.known
            .retain(|it| !former.contains(&credential_id(holder, &it.name)));
    }
}

fn add_issuers(names: &PlannedIds<'_>, directory: &mut Directory) {
    for cluster in names.plan.of_kinds(&[CLUSTER]) {
        let stand_in = || Fact::Present(format!("https://({})/", cluster.address));
        let url = match (cluster.text(ISSUER), cluster.value("oidc_issuer_enabled")) {
            (Some(url), _) => Fact::Present(url.to_owned()),
            (None, Value::Bool(false)) => Fact::Absent,
            (None, Value::Bool(true)) => stand_in(),
            (None, _) if cluster.is_unknown("oidc_issuer_enabled") => stand_in(),
            (None, _) => Fact::NOT_COVERED,
        };
        let (reference, issuers) = (
            format!("{}.{ISSUER}", cluster.address),
            &mut directory.planned.issuers,
        );
        // A data source may read a cluster that the plan makes.
        if let Some(id) = names.id(cluster)
            && !(cluster.is_data && issuers.contains_key(&id))
        {
            issuers.insert(id, PlannedIssuer { url, reference });
        }
    }
}

fn add_managed_identities(names: &PlannedIds<'_>, directory: &mut Directory) {
    for resource in names.plan.of_kinds(&[IDENTITY]) {
        let attribute = "principal_id".to_owned();
        let principal = names.principal(&Reference {
            resource,
            attribute,
        });
        if let (Some(holder), Some(principal)) = (names.id(resource), principal) {
            let identity = ClientIdentity {
                object_id: principal.id,
                holder: Some(holder),
            };
            add_identity(resource, identity, directory);
        }
    }
}

/// Only an application that has a service principal can sign in.
fn add_applications(plan: &Plan, directory: &mut Directory) {
    let by_client: HashMap<String, &ResourceInstance> = plan
        .of_kinds(&APPLICATIONS)
        .map(|it| (own_client_id(it).to_string(), it))
        .collect();
    for principal in plan.of_kinds(&["azuread_service_principal"]) {
        let client = match plan.follow(principal, CLIENT_ID) {
            Found::Known(value) => value.as_str().map(Id::new),
            Found::Later(later) => later.only().and_then(client_id),
            Found::Absent | Found::Computed => None,
        };
        let application = client.and_then(|client| by_client.get(client.as_str()));
        let identity = ClientIdentity {
            object_id: own_id(principal, "object_id"),
            holder: application.map(|it| stand_in_for(it)),
        };
        (directory.identities).insert(own_client_id(principal), identity.clone());
        if let Some(application) = application {
            add_identity(application, identity, directory);
        }
    }
}

/// A new identity has no credentials but the plan's.
fn add_identity(resource: &ResourceInstance, identity: ClientIdentity, directory: &mut Directory) {
    if let Some(holder) = identity
        .holder
        .clone()
        .filter(|_| resource.is_new && !resource.is_data)
    {
        directory.credentials.entry(holder).or_default().unread = None;
    }
    (directory.identities).insert(own_client_id(resource), identity);
}

/// An application has no resource id.
fn stand_in_for(application: &ResourceInstance) -> Scope {
    Scope::new("/applications").join(&application.address)
}

fn applications_by_object_id(plan: &Plan) -> HashMap<&str, &ResourceInstance> {
    let all = plan.of_kinds(&APPLICATIONS);
    all.filter_map(|it| Some((it.text("object_id")?, it)))
        .collect()
}

/// The provider has had two names for the attribute.
fn managed_holder(names: &PlannedIds<'_>, credential: &ResourceInstance) -> Option<Scope> {
    let found = ["user_assigned_identity_id", "parent_id"].map(|it| names.scopes(credential, it));
    let mut certain = found.into_iter().filter(|it| it.is_certain);
    certain.find_map(|it| it.known.into_iter().next())
}

fn application_holder(
    plan: &Plan,
    credential: &ResourceInstance,
    by_object_id: &HashMap<&str, &ResourceInstance>,
) -> Option<Scope> {
    let holder = |attribute| match plan.follow(credential, attribute) {
        Found::Known(value) => {
            let id = Id::ending(value.as_str()?);
            let elsewhere = || Scope::new("/applications").join(id.as_str());
            Some((by_object_id.get(id.as_str())).map_or_else(elsewhere, |it| stand_in_for(it)))
        }
        Found::Later(later) => Some(later.only()?.resource)
            .filter(|it| APPLICATIONS.contains(&it.kind.as_str()))
            .map(stand_in_for),
        Found::Absent | Found::Computed => None,
    };
    holder("application_id").or_else(|| holder("application_object_id"))
}

fn credential(
    names: &PlannedIds<'_>,
    resource: &ResourceInstance,
    directory: &Directory,
) -> Credential {
    let text = |path: &str| text(names, resource, path, directory);
    let (name, list) = match resource.kind.as_str() {
        CREDENTIAL => ("name", "audience"),
        _ => ("display_name", "audiences"),
    };
    let audiences = (0..resource.count(list)).map(|index| text(&format!("{list}.{index}")));
    Credential {
        name: resource.text(name).unwrap_or(&resource.address).to_owned(),
        issuer: text("issuer"),
        subject: text("subject"),
        audiences: (audiences.collect::<Option<_>>()).filter(|_| !resource.is_unknown(list)),
        address: Some(resource.address.clone()),
    }
}

/// A text in which nothing is open but a cluster's issuer.
fn text(
    names: &PlannedIds<'_>,
    resource: &ResourceInstance,
    path: &str,
    directory: &Directory,
) -> Option<String> {
    let issuer = |reference: &Reference<'_>| {
        if reference.resource.kind != CLUSTER || reference.attribute != ISSUER {
            return None;
        }
        let own = (directory.planned.issuers).get(&names.id(reference.resource)?)?;
        Some(own.url.present().unwrap_or(&own.reference).clone())
    };
    let Some(pieces) = names.plan.text_at(resource, path) else {
        return match names.plan.follow(resource, path) {
            Found::Later(later) if !later.is_mixed => issuer(later.only()?),
            _ => None,
        };
    };
    let piece = |piece: Piece<'_>| match piece {
        Piece::Known(text) => Some(text),
        Piece::Reference(reference) => issuer(&reference),
        Piece::Shortened(reference, removal) => removal.apply(&issuer(&reference)?),
        Piece::Opaque => None,
    };
    pieces.into_iter().map(piece).collect()
}

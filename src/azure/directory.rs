//! Which identity has a client id, and whose tokens it takes. Snapshots store these types, so their serialized form is a
//! released format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Id, Scope};
use crate::model::{Fact, Unread};

/// The identities that pods may sign in as.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Directory {
    /// By client id.
    pub identities: BTreeMap<Id, ClientIdentity>,
    /// By [`ClientIdentity::holder`]. Under the root are those of a plan that may be anyone's.
    pub credentials: BTreeMap<Scope, Credentials>,
    /// Why a subscription's identities could not be listed.
    pub unlisted: Option<Unread>,
    #[serde(skip)]
    pub planned: PlannedDirectory,
}

/// What only a plan says.
#[derive(Debug, Clone, Default)]
pub struct PlannedDirectory {
    /// By cluster.
    pub issuers: BTreeMap<Scope, PlannedIssuer>,
    pub deleted_clients: BTreeSet<Id>,
    /// The resource ids of the credentials that it deletes or changes.
    pub former_credentials: BTreeSet<Scope>,
}

#[derive(Debug, Clone)]
pub struct PlannedIssuer {
    /// A stand-in for a new cluster's. Absent where the issuer is off.
    pub url: Fact<String>,
    /// How the code would refer to it.
    pub reference: String,
}

/// A user-assigned managed identity, or an application's service principal.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClientIdentity {
    pub object_id: Id,
    /// What its credentials belong to: its resource id, or a stand-in for a plan's application.
    pub holder: Option<Scope>,
}

/// One identity's federated credentials.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub known: Vec<Credential>,
    /// Why it may have others.
    pub unread: Option<Unread>,
}

/// A field is `None` where a plan does not show it, or an expression stands for it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Credential {
    pub name: String,
    pub issuer: Option<String>,
    pub subject: Option<String>,
    pub audiences: Option<Vec<String>>,
    /// Its address in a plan.
    #[serde(skip)]
    pub address: Option<String>,
}

impl Default for Credentials {
    fn default() -> Self {
        Self {
            known: Vec::new(),
            unread: Some(Unread::NotCovered),
        }
    }
}

impl Credential {
    /// What a report calls it.
    pub fn label(&self) -> &str {
        self.address.as_deref().unwrap_or(&self.name)
    }
}

impl Directory {
    pub fn is_empty(&self) -> bool {
        self.identities.is_empty() && self.credentials.is_empty() && self.unlisted.is_none()
    }

    /// The client id and the identity that have an object id.
    pub fn with_object_id(&self, id: &Id) -> Option<(&Id, &ClientIdentity)> {
        let mut all = self.identities.iter();
        all.find(|(_, identity)| identity.object_id == *id)
    }

    /// Each credential, with its holder.
    pub fn all_credentials(&self) -> impl Iterator<Item = (&Scope, &Credential)> {
        let all = self.credentials.iter();
        all.flat_map(|(holder, own)| own.known.iter().map(move |it| (holder, it)))
    }

    /// Takes in a listing of an identity's credentials. A plan's have the last word.
    pub fn add_listing(&mut self, holder: &Scope, listing: Fact<Vec<Credential>>) {
        let own = self.credentials.entry(holder.clone()).or_default();
        own.unread = listing.unread().cloned();
        for credential in listing.present().into_iter().flatten() {
            let id = credential_id(holder, &credential.name);
            let is_namesake = |known: &Credential| known.name.eq_ignore_ascii_case(id.name());
            if !self.planned.former_credentials.contains(&id) && !own.known.iter().any(is_namesake)
            {
                own.known.push(credential.clone());
            }
        }
        // Azure promises no order.
        own.known.sort_by(|one, other| one.name.cmp(&other.name));
    }

    /// Takes in what was read live. A plan's entries have the last word.
    pub fn lay_over(&mut self, listed: Self) {
        for (client, identity) in listed.identities {
            self.identities.entry(client).or_insert(identity);
        }
        for (holder, Credentials { known, unread }) in listed.credentials {
            self.add_listing(&holder, unread.map_or(Fact::Present(known), Fact::Unread));
        }
        self.unlisted = listed.unlisted;
    }

    /// Takes in a later snapshot's.
    pub fn absorb(&mut self, later: Self) {
        self.identities.extend(later.identities);
        self.credentials.extend(later.credentials);
        self.unlisted = later.unlisted.or(self.unlisted.take());
    }
}

pub fn credential_id(holder: &Scope, name: &str) -> Scope {
    holder.join("federatedIdentityCredentials").join(name)
}

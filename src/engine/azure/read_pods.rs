//! What a live check reads only for pods: their clusters, identities, federated credentials and key vaults.

use std::collections::BTreeSet;

use super::bind::{AzureBound, client_in_file};
use super::federation::{identity_of, is_federated};
use super::pods::{self, VAULT, VAULT_NAME};
use super::vault_access::{turns_on_mode, vault_of};
use crate::azure::access::Access;
use crate::azure::live::Live;
use crate::azure::{Id, Scope};
use crate::model::Result;

/// Whether a subscription has to be searched for it.
pub fn needs_listing(bound: &AzureBound) -> bool {
    needs_identities(bound) || !vault_names(bound).is_empty()
}

/// `bind` gives the subjects as they are with what has been read.
pub async fn read(
    live: &Live,
    bind: impl Fn(&Access) -> Result<Vec<AzureBound>>,
    access: &mut Access,
) -> Result<()> {
    let mut subjects = bind(access)?;
    subjects.retain(|bound| bound.subject.declared_runs_on().is_some());
    if subjects.is_empty() {
        return Ok(());
    }
    let (mut of_identities, mut of_vaults) = (BTreeSet::new(), BTreeSet::new());
    for bound in &subjects {
        let selection = bound.subject.target.selection();
        for id in selection.into_iter().flat_map(pods::cluster_ids) {
            live.read_cluster(&id, &mut access.answers).await?;
        }
        if needs_identities(bound) {
            of_identities.extend(subscriptions(bound));
        }
        if !vault_names(bound).is_empty() {
            of_vaults.extend(subscriptions(bound));
        }
    }
    for subscription in &of_identities {
        (live.read_identities(subscription, &mut access.answers)).await?;
    }
    let names = subjects.iter().flat_map(vault_names);
    let names = names.map(|name| name.to_lowercase()).collect();
    for subscription in &of_vaults {
        (live.find_vaults(subscription, &names, &mut access.answers)).await?;
    }

    let (mut holders, mut vaults) = (BTreeSet::new(), BTreeSet::new());
    for bound in &bind(access)? {
        if bound.subject.is_every_association() {
            let all = access.answers.directory.identities.values();
            holders.extend(all.filter_map(|it| it.holder.clone()));
        } else if is_federated(&bound.subject) {
            holders.extend(identity_of(bound, access).and_then(|it| it.holder.clone()));
        }
        let questions = bound.details.questions.iter();
        let questions = questions.filter(|it| turns_on_mode(bound, it));
        vaults.extend(questions.filter_map(|it| vault_of(it.scope.known()?, access)));
    }
    // A plan's application has only a stand-in.
    holders.retain(|holder| Scope::parse(holder.path()).is_ok());
    live.read_credentials(&holders, &mut access.answers).await?;
    for id in &vaults {
        live.read_vault_mode(id, &mut access.answers).await?;
    }
    Ok(())
}

fn needs_identities(bound: &AzureBound) -> bool {
    let subject = &bound.subject;
    subject.is_every_association()
        || is_federated(subject)
        || (subject.declared_runs_on().is_some() && client_in_file(subject).is_some())
}

/// Those whose ids are not known.
fn vault_names(bound: &AzureBound) -> &[String] {
    let target = &bound.subject.target;
    let names = target.values(VAULT_NAME);
    (names.filter(|_| target.values(VAULT).is_none())).unwrap_or_default()
}

/// Its own, and those of what it uses.
fn subscriptions(bound: &AzureBound) -> impl Iterator<Item = Id> {
    let used = bound.details.questions.iter();
    let used = used.filter_map(|it| it.scope.known()?.subscription());
    used.chain(bound.details.site.subscription.clone())
}

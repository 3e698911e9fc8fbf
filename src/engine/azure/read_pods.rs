//! What a live check reads for pods: their clusters, identities and federated credentials. And anyone's key vaults.

use std::collections::BTreeSet;

use super::bind::{AzureBound, client_in_file};
use super::federation::{identity_of, is_federated};
use super::pods::{self, KMS_VAULT, KMS_VAULT_NAME, VAULT, VAULT_NAME};
use super::vault_access::{turns_on_mode, vault_of};
use crate::azure::access::{Access, ArmAnswers};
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
    declared: &Access,
    read: &mut ArmAnswers,
) -> Result<()> {
    let mut subjects = bind(&declared.over(read))?;
    subjects.retain(|bound| {
        let uses_a_vault = (bound.details.questions.iter()).any(|it| turns_on_mode(bound, it));
        bound.subject.declared_runs_on().is_some() || uses_a_vault
    });
    if subjects.is_empty() {
        return Ok(());
    }
    let (mut of_identities, mut of_vaults) = (BTreeSet::new(), BTreeSet::new());
    for bound in &subjects {
        let selection = bound.subject.target.selection();
        for id in selection.into_iter().flat_map(pods::cluster_ids) {
            if !declared.answers.clusters.contains_key(&id) {
                live.read_cluster(&id, read).await?;
            }
        }
        if needs_identities(bound) {
            of_identities.extend(subscriptions(bound));
        }
        if !vault_names(bound).is_empty() {
            of_vaults.extend(subscriptions(bound));
        }
    }
    for subscription in &of_identities {
        (live.read_identities(subscription, read)).await?;
    }
    let names = subjects.iter().flat_map(vault_names);
    let names = names.map(|name| name.to_lowercase()).collect();
    for subscription in &of_vaults {
        (live.find_vaults(subscription, &names, read)).await?;
    }

    let (mut holders, mut vaults) = (BTreeSet::new(), BTreeSet::new());
    let access = &declared.over(read);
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
    // A plan's application has only a stand-in, and so has what it does not name yet.
    let names = &declared.planned.unresolved_names;
    let is_real = |id: &Scope| Scope::parse(id.path()).is_ok() && names.known_part(id) == *id;
    holders.retain(is_real);
    vaults.retain(|id| is_real(id) && !declared.answers.vaults.contains_key(id));
    live.read_credentials(&holders, read).await?;
    for id in &vaults {
        live.read_vault_mode(id, read).await?;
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
    let unplaced = |by_id, by_name| {
        target
            .values(by_name)
            .filter(|_| target.values(by_id).is_none())
    };
    (unplaced(VAULT, VAULT_NAME).or_else(|| unplaced(KMS_VAULT, KMS_VAULT_NAME)))
        .unwrap_or_default()
}

/// Its own, and those of what it uses.
fn subscriptions(bound: &AzureBound) -> impl Iterator<Item = Id> {
    let used = bound.details.questions.iter();
    let used = used.filter_map(|it| it.scope.known()?.subscription());
    used.chain(bound.details.site.subscription.clone())
}

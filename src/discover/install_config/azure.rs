//! `platform.azure` → the features and scopes of `openshift-azure`.

use super::config::{InstallConfig, Mode, set_features, set_variable};
use super::section::Section;
use crate::catalog::Selection;
use crate::model::{Error, Result};

pub fn select(config: &InstallConfig<'_>, selection: &mut Selection) -> Result<()> {
    if config.mode == Some(Mode::Mint) {
        let error =
            Error::new("OpenShift has no mint mode on Azure").cure("use Passthrough or Manual");
        return Err(error.at(&config.root.origin_of("credentialsMode")));
    }
    set_features(selection, [("private-cluster", config.is_private()?)]);
    identities(config, selection)?;
    disks(config, selection)
}

/// The installer makes an identity if any pool neither refuses one nor brings its own.
fn identities(config: &InstallConfig<'_>, selection: &mut Selection) -> Result<()> {
    let (mut makes_one, mut brought) = (false, Vec::new());
    for pool in &config.pools {
        let identity = pool.settings.section("identity")?;
        let listed = identity.sections("userAssignedIdentities")?;
        makes_one |=
            listed.is_empty() && matches!(identity.text("type")?, None | Some("UserAssigned"));
        for one in &listed {
            brought.push(ResourceParts::read(
                one,
                "subscription",
                "Microsoft.ManagedIdentity/userAssignedIdentities",
            )?);
        }
    }
    set_features(
        selection,
        [
            ("new-identity", makes_one),
            ("user-assigned-identity", !brought.is_empty()),
        ],
    );
    set_variable(
        selection,
        "vm-identity",
        ResourceParts::ids(&brought).unwrap_or_default(),
    );
    Ok(())
}

fn disks(config: &InstallConfig<'_>, selection: &mut Selection) -> Result<()> {
    let (mut has_plan, mut sets) = (false, Vec::new());
    for pool in &config.pools {
        let image = pool.settings.section("osImage")?;
        has_plan |= image.has("publisher")? && image.text("plan")? != Some("NoPurchasePlan");
        for path in [
            "osDisk.diskEncryptionSet",
            "osDisk.securityProfile.diskEncryptionSet",
        ] {
            let set = pool.settings.section(path)?;
            if set.exists() {
                sets.push(ResourceParts::read(
                    &set,
                    "subscriptionId",
                    "Microsoft.Compute/diskEncryptionSets",
                )?);
            }
        }
    }
    set_features(
        selection,
        [
            ("marketplace-image", has_plan),
            ("disk-encryption", !sets.is_empty()),
        ],
    );
    match ResourceParts::ids(&sets) {
        Some(ids) => set_variable(selection, "disk-encryption-set", ids),
        None => set_variable(
            selection,
            "disk-encryption-path",
            sets.into_iter().map(|set| set.path),
        ),
    }
    Ok(())
}

/// A resource that the file names by its parts.
struct ResourceParts<'a> {
    subscription: Option<&'a str>,
    /// Its id from `/resourceGroups` on.
    path: String,
}

impl<'a> ResourceParts<'a> {
    fn read(parts: &Section<'a>, subscription_key: &str, kind: &str) -> Result<Self> {
        let (Some(group), Some(name)) = (parts.text("resourceGroup")?, parts.text("name")?) else {
            let error = Error::new(format!(
                "a reference to {kind} lacks `name` or `resourceGroup`"
            ))
            .cure("give both");
            return Err(error.at(&parts.origin()));
        };
        let path = format!("/resourceGroups/{group}/providers/{kind}/{name}");
        Ok(Self {
            subscription: parts.text(subscription_key)?,
            path,
        })
    }

    /// Their ids, if each names its subscription.
    fn ids(resources: &[Self]) -> Option<Vec<String>> {
        resources
            .iter()
            .map(|one| Some(format!("/subscriptions/{}{}", one.subscription?, one.path)))
            .collect()
    }
}
